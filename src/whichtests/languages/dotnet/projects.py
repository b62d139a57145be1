"""What one project file comes to."""

from dataclasses import dataclass, field

from whichtests.languages.dotnet.digests import digests, digests_of_tools
from whichtests.languages.dotnet.evaluation import Documents, Evaluation, Step
from whichtests.languages.dotnet.files import is_open
from whichtests.languages.dotnet.items import Items
from whichtests.languages.dotnet.kinds import PAGES, PROJECTS
from whichtests.languages.dotnet.properties import Properties
from whichtests.languages.vocabulary import names
from whichtests.model import paths
from whichtests.model.namespaces import Using
from whichtests.model.suites import Notice

_HOSTING = "Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting"
_IMPLICIT_USINGS = {
    "": "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading "
    "System.Threading.Tasks",
    "microsoft.net.sdk.web": f"{_HOSTING} Microsoft.Extensions.Logging System.Net.Http.Json "
    "Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing",
    "microsoft.net.sdk.worker": f"{_HOSTING} Microsoft.Extensions.Logging",
    "microsoft.net.sdk.blazorwebassembly": f"{_HOSTING} Microsoft.Extensions.Logging",
    "mstest.sdk": "Microsoft.VisualStudio.TestTools.UnitTesting",
}
_LANGUAGES = {".csproj": (".cs", *PAGES), ".fsproj": (".fs", ".fsi")}
_KINDS_OF_SOURCE = ("compilebefore", "compile", "compileafter")
_KINDS_OF_CONTENT = names("content embeddedresource additionalfiles protobuf resource openapireference")
_KINDS_THAT_MATTER = (*_KINDS_OF_SOURCE, "projectreference", "using")


@dataclass(kw_only=True)
class Project:
    path: str
    name: str
    properties: Properties
    sdks: set[str]
    sources: list[str]
    contents: list[str]
    """The other files that it names."""
    usings: list[Using]
    packages: set[str]
    """In lower case, with the assemblies that it references."""
    references: set[str] = field(default_factory=set)
    tools: set[str] = field(default_factory=set)
    """Projects that it needs built but cannot name: generators, analyzers, and programs that it starts."""
    is_readable: bool
    settings: dict[str, str]
    """Each file that configures it, with a digest of what that says to this project."""
    notices: set[Notice]


def read_project(documents: Documents, path: str) -> Project:
    evaluation = Evaluation(documents, path)
    items, properties = Items(evaluation), evaluation.properties
    unreadable = [file for file, parses in evaluation.read.items() if not parses]
    kinds = ("packagereference", "globalpackagereference", "reference")
    packages = {name.partition(",")[0].lower() for kind in kinds for name, _ in items.names(kind)}
    assemblies = [name for name in properties["assemblyname"].options if name and not is_open(name)]
    sources = _sources(evaluation, items)
    project = Project(
        path=path,
        name=assemblies[0] if assemblies else paths.basename(path).rpartition(".")[0],
        properties=properties,
        sdks=evaluation.sdks,
        sources=sources,
        contents=_contents(items, sources),
        usings=_usings(evaluation, items),
        packages=packages | _hinted(items) | _from_paket(evaluation),
        is_readable=not unreadable,
        settings=digests(evaluation, packages) | digests_of_tools(evaluation.files, evaluation.folder),
        notices={
            Notice(file, "does not parse, so its projects may compile all in their folders and use any other project")
            for file in unreadable
        },
    )
    for other, step in items.files("projectreference").items():
        if other.endswith(PROJECTS) and other != path:
            is_named = not _is_always(items, step, "referenceoutputassembly", "false")
            if is_named:
                project.references.add(other)
            if not is_named or _is_a_tool(evaluation, items, step):
                project.tools.add(other)
    project.notices.update(*(items.notices.get(kind, ()) for kind in _KINDS_THAT_MATTER))
    return project


def _sources(evaluation: Evaluation, items: Items) -> list[str]:
    listed = [path for kind in _KINDS_OF_SOURCE for path in items.files(kind)]
    listed += [path for kind in ("content", "razorcomponent") for path in items.files(kind) if path.endswith(PAGES)]
    if not all(evaluation.read.values()):
        listed += evaluation.files.tree.under(evaluation.folder)
    endings = _LANGUAGES.get(paths.extension(evaluation.project), ())
    return [path for path in dict.fromkeys(listed) if path.endswith(endings)]


def _contents(items: Items, sources: list[str]) -> list[str]:
    found = {path for kind in sorted(_KINDS_OF_CONTENT) for path in items.files(kind)} | items.copied()
    return sorted(found.difference(sources))


def _usings(evaluation: Evaluation, items: Items) -> list[Using]:
    if not evaluation.project.endswith(".csproj"):
        return []
    implicit = []
    if evaluation.properties["implicitusings"].may_be("enable", "true"):
        implicit = [name for sdk in ("", *sorted(evaluation.sdks)) for name in _IMPLICIT_USINGS.get(sdk, "").split()]
    found = [Using(name, is_global=True) for name in implicit]
    for name, step in items.names("using"):
        found += [Using(name, alias, is_global=True) for alias in items.metadata(step, "alias") or [""]]
    return list(dict.fromkeys(found))


def _hinted(items: Items) -> set[str]:
    """The assemblies that are referenced by their paths."""
    written = (text for name, step in items.names("reference") for text in (name, *items.metadata(step, "hintpath")))
    files = (paths.basename(text.replace("\\", "/")).lower() for text in written)
    return {name[:-4] for name in files if name.endswith((".dll", ".exe"))}


def _from_paket(evaluation: Evaluation) -> set[str]:
    text = evaluation.files.tree.text(paths.join(evaluation.folder, "paket.references")) or ""
    return {line.split()[0].lower() for line in text.splitlines() if line.strip()}


def _is_always(items: Items, step: Step, name: str, text: str) -> bool:
    return {option.lower() for option in items.metadata(step, name)} == {text}


def _is_a_tool(evaluation: Evaluation, items: Items, step: Step) -> bool:
    is_hosted = "aspire.apphost.sdk" in evaluation.sdks or evaluation.properties["isaspirehost"].may_be("true")
    if is_hosted and not _is_always(items, step, "isaspireprojectresource", "false"):
        return True
    return "analyzer" in map(str.lower, items.metadata(step, "outputitemtype"))
