"""How a test project writes its tests, as its project file and its existing tests show."""

import re
from dataclasses import dataclass

from whichtests.errors import WhichtestsError
from whichtests.languages.csharp.tooling import TOOLING, project_at
from whichtests.languages.csharp.writing.dialects import DIALECTS, FRAMEWORKS, MOCKS, Dialect, Framework
from whichtests.languages.dotnet.frameworks import frameworks_in
from whichtests.languages.table import plain_source
from whichtests.model import paths
from whichtests.model.behaviours.scenarios import Assignment

_NAMESPACE = re.compile(r"^namespace\s+([\w.]+)\s*(;?)", re.MULTILINE)
_USING = re.compile(r"^\s*using\s+(?:static\s+)?[\w.]+\s*;", re.MULTILINE)
_GLOBAL_USING = re.compile(r"^global\s+using\s+(?:global::)?([\w.]+)\s*;", re.MULTILINE)
_INDENT = re.compile(r"\{\n+(\t| {2,8})\S")
_MSTEST_VERSION = re.compile(r'(?i)"MSTest[\w.]*(?:"\s+Version="|/)(\d+)\.(\d+)')
_FIRST_WITH_THROWS_EXACTLY = (3, 8)
_SIGNS = {"FluentAssertions": ".Should()", "AwesomeAssertions": ".Should()", "Shouldly": ".ShouldBe"}


@dataclass(frozen=True, kw_only=True)
class Manner:
    framework: Framework
    dialect: Dialect
    mocks: str
    """The library. Empty if the project has none."""
    namespace: str
    is_file_scoped: bool
    has_usings_inside: bool
    opened: frozenset[str]
    """The namespaces that need no `using`."""
    checks_nulls: bool
    indent: str
    opens_on_the_line: bool


def read_manner(assignment: Assignment) -> Manner:
    tree = assignment.tree
    texts = {path: plain_source(tree.read(path) or b"").decode(errors="replace") for path in assignment.models}
    project = project_at(assignment.project, tree) if assignment.project else None
    packages = project.packages if project else set()
    runner = next(
        one for one in (assignment.runner, *frameworks_in(packages), TOOLING.usual_runner) if one not in ("", "dotnet")
    )
    if runner not in FRAMEWORKS:
        raise WhichtestsError(f"the tests use {runner}, and code can be written only for {', '.join(FRAMEWORKS)}")
    own = plain_source(tree.read(assignment.scenarios[0].function.path) or b"").decode()
    samples = [*texts.values(), own]
    nearest = next((text for text in samples if _NAMESPACE.search(text)), "")
    declared = _NAMESPACE.search(nearest)
    using = next((text for text in samples if _NAMESPACE.search(text) and _USING.search(text)), "")
    lists = (tree.text(path) or "" for path in (project.sources if project else ()) if "using" in path.lower())
    opened = {one.target for one in (project.usings if project else ()) if not one.alias}
    return Manner(
        framework=FRAMEWORKS[runner],
        dialect=DIALECTS[_dialect(assignment, runner, packages, "\n".join(texts.values()))],
        mocks=next((name for name in MOCKS if name.lower() in packages), ""),
        namespace=_namespace(assignment, texts),
        is_file_scoped=not declared or bool(declared[2]),
        has_usings_inside=bool(using) and _start(_NAMESPACE, using) < _start(_USING, using),
        opened=frozenset(opened.union(*(_GLOBAL_USING.findall(text.lstrip("\ufeff")) for text in lists))),
        checks_nulls=not project or project.properties["nullable"].may_be("enable"),
        indent=next((found[1] for text in samples if (found := _INDENT.search(text))), "    "),
        opens_on_the_line=nearest.count(") {\n") > len(re.findall(r"\)\n\s*\{\n", nearest)),
    )


def _start(pattern: re.Pattern[str], text: str) -> int:
    return next(pattern.finditer(text)).start()


def _dialect(assignment: Assignment, runner: str, packages: set[str], tests: str) -> str:
    """A library of assertions counts unless the tests at hand do without it."""
    for name, sign in _SIGNS.items():
        if name.lower() in packages and (sign in tests or "Assert." not in tests):
            return name
    if runner != "mstest" or "ThrowsExactly" in tests:
        return runner
    central = (paths.join(folder, "Directory.Packages.props") for folder in paths.ancestors(assignment.project))
    found = _MSTEST_VERSION.search("".join(assignment.tree.text(one) or "" for one in (assignment.project, *central)))
    is_old = "ThrowsException" in tests or (found and (int(found[1]), int(found[2])) < _FIRST_WITH_THROWS_EXACTLY)
    return "mstest 2" if is_old else runner


def _namespace(assignment: Assignment, texts: dict[str, str]) -> str:
    """It follows the folders, unless that of an existing test does not."""
    folder, root = paths.parent(assignment.destination), paths.parent(assignment.project)
    spaces = {path: found[1] for path, text in texts.items() if (found := _NAMESPACE.search(text))}
    if beside := next((space for path, space in spaces.items() if paths.parent(path) == folder), ""):
        return beside
    if not assignment.project or not paths.is_under(assignment.destination, root):
        return _dotted(paths.basename(folder)) or "Tests"
    for path, space in spaces.items():
        if paths.is_under(path, root):
            ending = _dotted(paths.parent(path)[len(root) :])
            if not f".{space}".endswith(f".{ending}" if ending else ""):
                return space
            return _dotted(f"{space.removesuffix(ending)}.{folder[len(root) :]}")
    return _dotted(f"{paths.basename(assignment.project).rpartition('.')[0]}.{folder[len(root) :]}")


def _dotted(text: str) -> str:
    return ".".join(re.sub(r"\W|^(?=\d)", "_", word) for word in re.split(r"[./]", text) if word)
