"""The imports of a new test file, and the names that they give to the project's code."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from whichtests.languages.javascript.semantics.notation import IDENTIFIER
from whichtests.languages.javascript.writing.manner import Manner
from whichtests.languages.vocabulary import names
from whichtests.model import paths
from whichtests.model.behaviours.scenarios import Assignment
from whichtests.model.chains import IMPORT
from whichtests.model.facts import DEFAULT_EXPORT

_RESERVED = names("""
    describe it test expect result act instance items item expected require module exports
    Array BigInt Date Error Map Number Set
    await break case catch class const continue debugger default delete do else enum export extends false finally for
    function if implements import in instanceof interface let new null package private protected public return static
    super switch this throw true try typeof var void while with yield
""")
_SPECIFIER = re.compile(
    r"""^(?:import (?!type\b)(?:\* as ([\w$]+)|[^'"]*?) from |(?:const|let|var) (?:([\w$]+)|\{[^}]*\}) = require\()"""
    r"""["']([^"'\n]+)["']""",
    re.MULTILINE,
)
_COMPILED = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}
_MAX_HOPS = 4


@dataclass
class _Source:
    whole: str = ""
    default: str = ""
    named: dict[str, str] = field(default_factory=dict)


class Imports:
    def __init__(self, assignment: Assignment, manner: Manner, quoted: Callable[[str], str]) -> None:
        self._assignment, self._manner, self._quoted = assignment, manner, quoted
        self._sources: dict[str, _Source] = {}
        self._spelled: dict[tuple[str, str], str] = {}
        self._facts = assignment.program.facts
        self._of_runner: set[str] = set()
        self._taken = set(_RESERVED)
        self._kept: set[str] = set()

    def keep(self, name: str) -> bool:
        """Whether a test can have a variable of this name. No import gets it afterwards."""
        self._kept.add(name)
        return name not in self._taken

    def of_runner(self, name: str) -> str:
        self._of_runner.add(name)
        return name

    def of_package(self, specifier: str, name: str) -> str:
        named = self._sources.setdefault(specifier, _Source()).named
        return named.get(name) or named.setdefault(name, self._free(name))

    def of_project(self, path: str, name: str) -> str:
        """The expression for a top-level name of a file."""
        if (path, name) not in self._spelled:
            self._spelled[path, name] = self._add(path, name)
        return self._spelled[path, name]

    def lines(self) -> list[str]:
        sources = sorted(self._sources.items(), key=lambda pair: pair[0].startswith("."))
        if self._manner.runner_module:
            sources.insert(0, (self._manner.runner_module, _Source(named={name: name for name in self._of_runner})))
        return [line for specifier, source in sources for line in self._lines(self._quoted(specifier), source)]

    def _lines(self, specifier: str, source: _Source) -> Iterator[str]:
        requires = self._manner.requires
        pairs = [
            (name if IDENTIFIER.fullmatch(name) else self._quoted(name), local) for name, local in source.named.items()
        ]
        listed = sorted(
            name if name == local else f"{name}{': ' if requires else ' as '}{local}" for name, local in pairs
        )
        braces = f"{{ {', '.join(listed)} }}" if listed else ""
        if requires:
            yield from (f"const {one} = require({specifier})" for one in (source.whole, source.default, braces) if one)
        else:
            clauses = (source.whole and f"* as {source.whole}", ", ".join(filter(None, (source.default, braces))))
            yield from (f"import {clause} from {specifier}" for clause in clauses if clause)

    def _add(self, path: str, name: str) -> str:
        specifier, exported, whole = next(self._as_models_do(path, name), None) or self._directly(path, name)
        source = self._sources.setdefault(specifier, _Source())
        if whole and exported != DEFAULT_EXPORT and IDENTIFIER.fullmatch(exported):
            source.whole = source.whole or self._free(whole)
            return f"{source.whole}.{exported}"
        if exported != DEFAULT_EXPORT:
            return self.of_package(specifier, exported)
        local = self._free(title_of(path, name))
        if self._manner.requires and not self._facts(path).is_its_default:
            source.named[DEFAULT_EXPORT] = local
        else:
            source.default = local
        return local

    def _as_models_do(self, path: str, name: str) -> Iterator[tuple[str, str, str]]:
        """The specifier, the exported name, and the name of the whole module if they import it so."""
        resolver, destination = self._assignment.resolver, self._assignment.destination
        for model, text in self._manner.models.items():
            for star, required, specifier in _SPECIFIER.findall(text):
                files = resolver.module(model, specifier).files
                if len(files) != 1 or not (exported := self._exported(files[0], path, name, _MAX_HOPS)):
                    continue
                if specifier.startswith(".") and paths.parent(model) != paths.parent(destination):
                    specifier = self._relative(files[0])
                is_own = DEFAULT_EXPORT in (self._facts(files[0]).exports or ())
                if resolver.module(destination, specifier).files == files:
                    yield specifier, exported, star or ("" if is_own or not self._manner.requires else required)

    def _directly(self, path: str, name: str) -> tuple[str, str, str]:
        return self._relative(path), self._exported(path, path, name, 0) or name, ""

    def _exported(self, module: str, path: str, name: str, hops: int) -> str:
        """The name under which `module` passes it on, if it does."""
        facts = self._facts(module)
        exports = facts.exports or {}
        if module == path:
            own = [exported for exported, chain in exports.items() if chain == (name,)]
            if not own and (described := self._assignment.program.module(path)):
                own = [exported for exported in exports if described.original(exported) == name]
            return name if name in own else next(iter(own), "")
        if not hops:
            return ""
        leads = [(specifier, "") for specifier in facts.stars if name not in exports]
        if chain := exports.get(name):
            head, *steps = (facts.aliases.get(chain[0]) or [chain])[0]
            leads += [(head[1:], ".".join(steps) or DEFAULT_EXPORT)] if head.startswith(IMPORT) else []
        for specifier, wanted in leads:
            files = self._assignment.resolver.module(module, specifier).files
            is_worth_reading = len(files) == 1 and (files[0] == path or paths.stem(files[0]) in ("index", "mod"))
            found = self._exported(files[0], path, name, hops - 1) if is_worth_reading else ""
            if found and (found == wanted or (not wanted and found != DEFAULT_EXPORT)):
                return name if wanted else found
        return ""

    def _relative(self, path: str) -> str:
        destination, extension = self._assignment.destination, paths.extension(path)
        full = paths.relative(path, paths.parent(destination))
        full = full if full.startswith("../") else f"./{full}"
        stem = full[: -len(extension)]
        wanted = [] if "ts" in self._manner.extension else [stem + _COMPILED.get(extension, extension)]
        if not self._manner.extension and extension in (".js", ".jsx", ".ts", ".tsx"):
            wanted = [stem, *wanted]
        return next(
            (one for one in wanted if self._assignment.resolver.module(destination, one).files == (path,)), full
        )

    def _free(self, name: str) -> str:
        name = name if IDENTIFIER.fullmatch(name) or name.isidentifier() else "subject"
        while name in self._taken or name in self._kept:
            name += "UnderTest"
        self._taken.add(name)
        return name


def title_of(path: str, name: str) -> str:
    """A default export without a name goes by its file's."""
    first, dot, rest = name.partition(".")
    if first != DEFAULT_EXPORT:
        return name
    stem = paths.stem(path)
    stem = paths.basename(paths.parent(path)) or stem if stem in paths.FOLDER_STEMS else stem
    return re.sub(r"[^\w$]+(.?)", lambda found: found[1].upper(), stem) + dot + rest
