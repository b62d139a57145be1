"""Turns one file's facts into edges."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from whichtests.graph.class_links import class_edges
from whichtests.graph.fixtures import names_of
from whichtests.graph.following import Follower, Reached
from whichtests.graph.handovers import RUN, Fates
from whichtests.graph.links import Flag, Imports, Link, pattern_edges
from whichtests.graph.lookups import Lookups
from whichtests.graph.strings import named_nodes, whole_file
from whichtests.graph.values import Is, Value
from whichtests.graph.words import ANY_STAR, binding
from whichtests.graph.world import File, World
from whichtests.languages.table import is_code
from whichtests.model import chains, nodes, paths
from whichtests.model.chains import CALL, LOAD, Chain
from whichtests.model.facts import EXAMPLES, ON_LOAD, ON_RUN, Handover, Kind, Symbol, Trait
from whichtests.model.nodes import Edge, node, shared
from whichtests.model.resolving import Spelling

if TYPE_CHECKING:
    from whichtests.graph.namespaces.linker import NamespaceLinker

_ABOUT_IMPORTS = frozenset({chains.LOAD_UNLESS_ERASED, chains.TYPES, chains.MOCK})
_AS_TEXT = "?raw"
_MODULE = (node("", ON_LOAD), node("", nodes.EXPORTS))
_MISSING = f"\x1f{nodes.MISSING}"


class Linker:
    def __init__(self, world: World) -> None:
        self.world = world
        self.lookups = Lookups(world)
        self.follower = Follower(self.lookups)
        self.fates = Fates(self.follower)

    def link(self, path: str) -> Link:
        """The same world always gives the same link, whatever was linked before."""
        file = self.world.file(path)
        return (
            _FileLinker(self, file).link() if file.facts.unit is None else self._namespaces.link(file, file.facts.unit)
        )

    @cached_property
    def _namespaces(self) -> "NamespaceLinker":
        from whichtests.graph.namespaces.linker import NamespaceLinker

        return NamespaceLinker(self.world)


class _FileLinker:
    def __init__(self, linker: Linker, file: File) -> None:
        self._world, self._lookups, self._follower = linker.world, linker.lookups, linker.follower
        self._fates = linker.fates
        self._file = file
        self._path = file.path
        self._load = node(file.path, ON_LOAD)
        self._edges: set[Edge] = set()
        self._types: set[str] = set()
        self._spelled_edges: set[Edge] = set()
        """Those that come from strings, which are no imports."""
        self._by_chain: dict[tuple[str, Chain], Reached] = {}
        self._words = self._lookups.words = set()

    def link(self) -> Link:
        file, layout = self._file, self._world.layout
        for symbol in file.facts.symbols:
            if symbol.kind is not Kind.TYPE and (symbol.name != EXAMPLES or self._path in layout.doctests):
                self._symbol(symbol)
        self._data() if file.facts.is_data else self._module()
        if self._path in layout.tests or (self._path in layout.doctests and EXAMPLES in file.symbols):
            self._as_test()
        self._edges.update(pattern_edges(self._edges))
        own = f"{self._path}\x1f"
        words = sorted(word for word in self._words if not word.startswith(own) and word != self._path)
        unresolved = [] if file.facts.is_data else self._unresolved()
        edges = sorted([edge for edge in self._edges | self._spelled_edges if edge[0] != edge[1]])
        return Link(edges, words, self._imports(unresolved), unresolved)

    def _add(self, source: str, reached: Iterable[tuple[str, str]]) -> None:
        self._edges.update([(target, source, guard) for target, guard in reached])

    def _reach(self, source: str, targets: Iterable[str], guard: str = "") -> None:
        self._edges.update([(target, source, guard) for target in targets])

    def _start(self) -> Reached:
        reached = self._follower.reached = set()
        return reached

    def _uses(self, source: str, symbol: Symbol, listed: Iterable[Chain]) -> None:
        owner = symbol.owner or symbol.name
        for chain in listed:
            # What a chain means depends on the symbol only if it starts with a marker.
            key = ("" if chain[0][0] != "<" else symbol.name if chain[0] == chains.FIXTURE else owner, chain)
            if (reached := self._by_chain.get(key)) is None:
                reached = self._by_chain[key] = self._start()
                self._chain(symbol, chain)
            self._add(source, reached)

    def _chain(self, symbol: Symbol, chain: Chain) -> None:
        file, ending = self._file, chain[-1]
        if chain[0].endswith(_AS_TEXT):
            files = self._lookups.target(file, chain[0][1:]).files
            self._follower.reached.update((node(path, nodes.TEXT), "") for path in files)
        if ending in _ABOUT_IMPORTS:
            self._import(symbol, chain)
        elif len(chain) < 3 or chain[-2] != chains.HANDED or self._lookups.target(file, ending[1:]).package:
            self._follower.use(file, symbol, chain)

    def _import(self, symbol: Symbol, chain: Chain) -> None:
        file, specifier, ending = self._file, chain[0][1:], chain[-1]
        if ending == chains.MOCK:
            stand_ins = file.resolver.stand_ins(self._path, specifier, self._words)
            self._follower.reached.update((node(path, nodes.EXPORTS), "") for path in stand_ins)
        if ending == chains.MOCK or (ending != chains.TYPES and file.resolver.keeps_unused_imports(self._path)):
            self._follower.use(file, symbol, (*chain[:-1], LOAD))
        else:
            self._types.update(self._lookups.target(file, specifier).files)

    def _symbol(self, symbol: Symbol) -> None:
        path, source = self._path, node(self._path, symbol.name)
        self._uses(source, symbol, symbol.uses)
        self._reach(source, [shared(nodes.MEMBER, name) for name in symbol.members])
        if chains.COMPUTED_IMPORT in symbol.members:
            self._reach(source, [shared(nodes.UNIMPORTED, paths.parent(path))])
        if symbol.annotations and symbol.traits & Trait.ANNOTATED:
            self._uses(node(path, symbol.name, nodes.HELD), symbol, symbol.annotations)
        if symbol.strings or symbol.paths:
            edges, self._edges = self._edges, self._spelled_edges
            self._strings(source, symbol)
            self._edges = edges
        for handover in symbol.handovers:
            self._hand_over(symbol, handover)
        if symbol.kind is Kind.CLASS:
            self._class(source, symbol)
        elif symbol.name in self._file.members:
            parts = [node(path, part.name) for part in self._file.members[symbol.name].values()]
            self._reach(node(path, symbol.name, nodes.ALL), [source, *parts])
        elif symbol.traits & Trait.ROUTE:
            for (table,) in symbol.bases:
                self._edges.update((source, shared(nodes.MEMBER, label), node(path, table)) for label in symbol.labels)
        elif symbol.kind is Kind.TEST:
            self._reach(self._load, [source])
        if symbol.traits & (Trait.FIXTURE | Trait.AUTOMATIC | Trait.DECORATED):
            self._found_by_framework(source, symbol)

    def _found_by_framework(self, source: str, symbol: Symbol) -> None:
        scope = node(self._path, symbol.owner or ON_LOAD)
        if symbol.traits & Trait.FIXTURE:
            self._edges.update((source, shared(nodes.FIXTURE, name), scope) for name in names_of(symbol))
        if symbol.traits & Trait.AUTOMATIC and not symbol.owner:
            self._reach(node(self._path, nodes.HOOKS), [source])
        for name in () if symbol.owner else self._file.resolver.framework_names(self._path, symbol):
            self._edges.update((target, shared(nodes.MEMBER, name), scope) for target in self._whole(symbol))

    def _whole(self, symbol: Symbol) -> list[str]:
        reached = self._start()
        self._follower.escape_whole(Value(Is.SYMBOL, self._path, symbol.name))
        return [target for target, _ in reached]

    def _class(self, source: str, symbol: Symbol) -> None:
        lineage = self._follower.classes.lineage(self._path, symbol.name)
        self._edges.update(class_edges(lineage))
        known = {(owner.file.path, owner.symbol.name) for owner in lineage.order}
        for base in symbol.bases:
            leads = self._follower.classes.leads(self._file, base)
            if any(steps or value[1:] not in known for value, steps in leads):
                self._uses(source, symbol, [(*base, chains.COMPUTED)])
        for owner in lineage.order:
            metaclasses = self._follower.quietly(*owner, owner.symbol.metaclass) if owner.symbol.metaclass else []
            for metaclass in metaclasses:
                reached = self._start()
                self._follower.escape(metaclass)
                self._add(source, reached)
                # The project's own metaclass runs on load, and may put the class in a registry.
                if metaclass.kind is Is.SYMBOL:
                    self._reach(self._load, [node(self._path, symbol.name, nodes.NEW)])

    def _strings(self, source: str, symbol: Symbol) -> None:
        tree, path, words = self._world.tree, self._path, self._words
        for text in symbol.paths:
            self._reach(source, named_nodes(tree, path, text, words, is_path=True))
        for text in symbol.strings:
            for spelling in self._file.resolver.spelled(path, symbol.name, text, words):
                if spelling.guard != chains.COMPUTED_IMPORT or not self._is_at_hand(text, spelling.path):
                    self._spelled(source, spelling, is_for_us=symbol.kind is Kind.VALUE and self._computes_imports)
            if "." in text or "/" in text or "\\" in text:
                self._reach(source, named_nodes(tree, path, text, words, is_path=False))

    def _is_at_hand(self, word: str, module: str) -> bool:
        """A word that names the file's own package, or one that it imports, is not there to be imported."""
        is_own = paths.stem(module) in paths.FOLDER_STEMS and paths.is_under(self._path, paths.parent(module))
        return is_own or word in self._imported_packages

    @cached_property
    def _imported_packages(self) -> set[str]:
        return {chain[0][1:].partition(".")[0] for chain in self._file.facts.symbols[0].uses if chain[-1] == LOAD}

    @cached_property
    def _computes_imports(self) -> bool:
        return any(chains.COMPUTED_IMPORT in symbol.members for symbol in self._file.facts.symbols)

    def _spelled(self, source: str, spelling: Spelling, *, is_for_us: bool) -> None:
        """`is_for_us` says that the file's own code imports the name, so that we see which members it uses."""
        guard = spelling.guard and shared(nodes.MEMBER, spelling.guard)
        if spelling.is_folder:
            self._reach(source, [shared(nodes.DATA_FOLDER, spelling.path)], guard)
        elif spelling.guard == chains.COMPUTED_IMPORT:
            self._reach(source, [shared(nodes.BY_WORD, spelling.path)], guard)
        elif not spelling.steps:
            self._reach(source, whole_file(spelling.path), guard)
        else:
            reached = self._start()
            for value in self._follower.walk(Value(Is.MODULE, spelling.path), spelling.steps):
                self._follower.escape(value) if is_for_us else self._follower.escape_whole(value)
            self._reach(source, [target for target, _ in reached], guard)
            if spelling.steps == (LOAD,) or not any(target.endswith(_MISSING) for target, _ in reached):
                self._reach(source, [node(spelling.path, ON_LOAD)], guard)

    def _hand_over(self, symbol: Symbol, handover: Handover) -> None:
        source = node(self._path, symbol.name)
        if handover.decorates:
            self._decorator(source, symbol, handover.callee)
        # A class's body gives away what it refers to, which is not the class.
        handed = self._whole(symbol) if handover.decorates or symbol.kind is Kind.VALUE else [source]
        for fate in self._fates.of(self._file, symbol, handover):
            if fate is RUN:
                self._reach(self._load, handed)
            else:
                self._reach(node(fate.place, fate.name, nodes.HELD), handed, self._load)
                by_name = node(fate.place, fate.name, nodes.HELD_BY_NAME)
                self._reach(shared(nodes.MEMBER, symbol.name.rpartition(".")[2]), handed, by_name)

    def _decorator(self, source: str, symbol: Symbol, callee: Chain) -> None:
        """It runs on load, and again as the wrapper. Registering with an object does not run what that holds."""
        reached = self._start()
        self._follower.use(self._file, symbol, (*callee, CALL))
        for keeper in self._fates.keepers(self._file, callee):
            reached.discard((node(keeper.place, keeper.name, nodes.HELD), ""))
            if self._world.file(keeper.place).symbols[keeper.name].kind is not Kind.VALUE:
                reached.discard((node(keeper.place, keeper.name), ""))
        self._add(source, reached)
        self._add(self._load, reached)

    def _data(self) -> None:
        path = self._path
        self._reach(node(path, nodes.EXPORTS), [self._load])
        self._edges.add((self._load, shared(nodes.DATA_FOLDER, paths.parent(path)), ""))
        self._edges.add((self._load, shared(nodes.EXTENSION, paths.extension(path)), ""))

    def _module(self) -> None:
        file, path = self._file, self._path
        facts, exports, hooks = file.facts, node(path, nodes.EXPORTS), node(path, nodes.HOOKS)
        if enclosing := file.resolver.enclosing(path, self._words):
            self._reach(self._load, [node(enclosing, ON_LOAD)])
        self._reach(shared(nodes.CODE_FOLDER, paths.parent(path)), whole_file(path)[: 1 + (ON_RUN in file.symbols)])
        self._reach(exports, [self._load])
        if facts.fallback:
            # Importing asks it for names that no code spells, which it turns down without going further.
            self._reach(self._load, [node(path, facts.fallback, nodes.NAMED)])
        if facts.problem:
            self._reach(hooks, [self._load])
        reached = self._start()
        names = facts.exports if facts.exports is not None else [*facts.aliases, *self._top_level()]
        for name in names:
            for value in self._follower.along(self._lookups.name(path, name, exported=True), ()):
                # A module that was merely imported is not part of what its importer offers.
                if value.kind is not Is.MODULE or facts.exports is not None or paths.stem(path) in paths.FOLDER_STEMS:
                    self._follower.escape_whole(value)
        self._add(exports, reached)
        self._uses(exports, facts.symbols[0], [chains.imported(specifier) for specifier in (*facts.stars, *facts.lazy)])
        for specifier in (*facts.plugins, *(facts.stars if facts.exports is None else ())):
            self._uses(
                hooks, facts.symbols[0], [chains.imported(specifier, LOAD)] if specifier in facts.plugins else []
            )
            self._reach(hooks, [node(other, nodes.HOOKS) for other in self._lookups.target(file, specifier).files])
        if path in self._world.layout.tests or path in file.resolver.ambient(path, set()) or self._has_fixtures():
            self._imported_fixtures(hooks)

    def _top_level(self) -> list[str]:
        return [
            symbol.name for symbol in self._file.facts.symbols if not symbol.owner and symbol.kind is not Kind.BLOCK
        ]

    def _has_fixtures(self) -> bool:
        return any(symbol.traits & (Trait.FIXTURE | Trait.AUTOMATIC) for symbol in self._file.facts.symbols)

    def _imported_fixtures(self, hooks: str) -> None:
        for name in self._file.facts.aliases if self._file.facts.exports is None else ():
            for value, steps in self._lookups.name(self._path, name, exported=False):
                if value.kind is Is.SYMBOL and not steps:
                    symbol = self._world.file(value.place).symbols[value.name]
                    target = node(value.place, value.name)
                    if symbol.traits & Trait.AUTOMATIC:
                        self._reach(hooks, [target])
                    if symbol.traits & Trait.FIXTURE and name != value.name:
                        self._reach(shared(nodes.FIXTURE, name), [target], self._load)

    def _as_test(self) -> None:
        file, path, root = self._file, self._path, node(self._path, nodes.AS_TEST)
        self._reach(root, [self._load])
        for other in file.resolver.ambient(path, self._words):
            self._reach(root, [node(other, ON_LOAD), node(other, nodes.HOOKS)])
        if path in self._world.layout.doctests:
            self._reach(root, [node(path, EXAMPLES)])
            # Docstrings hold the examples, and count as part of their symbols.
            self._reach(node(path, EXAMPLES), [node(path, name, nodes.NAMED) for name in file.symbols])
        if path not in self._world.layout.tests:
            return
        for name in self._top_level():
            self._reach(root, self._whole(file.symbols[name]) if file.symbols[name].kind is not Kind.TEST else [])
        if file.facts.exports is None:
            self._reach(root, [node(path, nodes.HOOKS)])
            self._collect_imported(root)

    def _collect_imported(self, root: str) -> None:
        """The runner takes tests from among the names that a test file imports."""
        file = self._file
        names = [*file.facts.aliases]
        for specifier in file.facts.stars:
            for source in self._lookups.target(file, specifier).files:
                self._words.add(binding(source, ANY_STAR))
                names += self._world.outline(source).names
        reached = self._start()
        for name in filter(file.resolver.collects, names):
            for value, steps in self._lookups.name(self._path, name, exported=False):
                if value.kind is Is.SYMBOL and not steps and self._holds_tests(value):
                    self._follower.escape_whole(value)
                    reached.add((shared(nodes.FIXTURE, chains.ANY_MEMBER), ""))
        self._add(root, reached)

    def _holds_tests(self, value: Value) -> bool:
        symbol = self._world.file(value.place).symbols[value.name]
        if symbol.kind is not Kind.CLASS:
            return bool(symbol.traits & Trait.TEST)
        order = self._follower.classes.lineage(value.place, value.name).order
        return any(member.traits & Trait.TEST for owner in order for member in owner.members.values())

    def _unresolved(self) -> list[str]:
        symbols = self._file.facts.symbols
        loaded = {chain[0] for symbol in symbols for chain in symbol.uses if len(chain) == 2 and chain[1] == LOAD}
        return sorted(
            head[1:]
            for head in loaded
            if head[0] == chains.IMPORT and self._lookups.target(self._file, head[1:]).missing
        )

    def _imports(self, unresolved: list[str]) -> Imports:
        facts, loads, fails = self._file.facts, set(), False
        for target, source, _ in self._edges:
            if target.endswith(_MODULE):
                loads.add(target.partition("\x1f")[0])
            elif source == self._load and target.endswith(_MISSING):
                fails = True
        loads.discard(self._path)
        named = {path for target, _, _ in self._spelled_edges if is_code(path := target.partition("\x1f")[0])}
        flags = (
            Flag.EFFECTS * (facts.has_effects or fails)
            | Flag.UNPARSED * bool(facts.problem)
            | Flag.UNRESOLVED * bool(unresolved)
            | Flag.ASSERTS_TYPES * facts.asserts_types
            | Flag.DRIVES_BROWSER * facts.drives_browser
            | Flag.CALLS_URL * facts.calls_url
            | Flag.HAS_EXAMPLES * (EXAMPLES in self._file.symbols)
            | Flag.HAS_STARS * bool(facts.stars)
        )
        return Imports(tuple(sorted(loads)), tuple(sorted(self._types - loads)), flags, tuple(sorted(named)))
