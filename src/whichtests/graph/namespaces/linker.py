"""Turns one file's facts into edges."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from whichtests.graph import words
from whichtests.graph.links import Flag, Imports, Link, pattern_edges
from whichtests.graph.namespaces.catalog import Entry, Place, Supply
from whichtests.graph.namespaces.following import Follower
from whichtests.graph.namespaces.type_links import TypeLinks
from whichtests.graph.strings import named_nodes
from whichtests.graph.world import File, World
from whichtests.model import nodes, paths
from whichtests.model.chains import Chain
from whichtests.model.facts import ON_LOAD, Kind, Symbol, Trait
from whichtests.model.namespaces import (
    COLLECTIONS,
    DERIVES,
    FINDS,
    HOSTS,
    INSPECTS_MEMBERS,
    INSPECTS_TYPES,
    LISTS_MEMBERS,
    PAGE,
    SEARCHES,
    SERVES,
    Mark,
    Unit,
)
from whichtests.model.nodes import Edge, node, shared

_PROGRAM_ENDINGS = (".dll", ".exe", ".csproj", ".fsproj")


class NamespaceLinker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._follower = Follower(world)

    def link(self, file: File, unit: Unit) -> Link:
        builds = self._world.catalog.builds_of(file.path)
        link = _FileLinker(self._world, self._follower, file, unit).link() if builds else Link()
        if any(build.path for build in builds):
            return link
        # What no project compiles may be a sample that tests read.
        ways = shared(nodes.DATA_FOLDER, paths.parent(file.path)), shared(nodes.EXTENSION, paths.extension(file.path))
        return replace(link, edges=sorted([*link.edges, *((node(file.path, nodes.TEXT), way, "") for way in ways)]))


class _FileLinker:
    def __init__(self, world: World, follower: Follower, file: File, unit: Unit) -> None:
        self._world, self._catalog, self._follower = world, world.catalog, follower
        self._file, self._path, self._unit = file, file.path, unit
        self._load = node(file.path, ON_LOAD)
        self._builds = [build.path for build in self._catalog.builds_of(file.path)]
        self._is_test_code = any(build.is_test for build in self._catalog.builds_of(file.path))
        self._edges: set[Edge] = set()
        self._by_chain: dict[tuple[str, Chain], set[str]] = {}
        self._loads: set[str] = set()
        self._words = self._catalog.words = set()

    def link(self) -> Link:
        for symbol in self._file.facts.symbols:
            self._symbol(symbol)
        for name in dict.fromkeys(one.name for one in self._unit.declared):
            self._type(name)
        self._usings()
        self._reach(shared(nodes.SOURCE_FOLDER, paths.parent(self._path)), [node(self._path, nodes.TEXT)])
        self._reach(self._load, [shared(nodes.LOADED, build) for build in self._builds])
        if self._path in self._world.layout.tests:
            self._as_test()
        self._edges.update(pattern_edges(self._edges))
        loads = tuple(sorted(self._loads - {"", self._path}))
        edges = sorted(edge for edge in self._edges if edge[0] != edge[1])
        return Link(edges, sorted(self._words), Imports(loads, flags=Flag.UNPARSED * bool(self._file.facts.problem)))

    def _reach(self, source: str, targets: Iterable[str], guard: str = "") -> None:
        self._edges.update([(target, source, guard) for target in targets])

    def _symbol(self, symbol: Symbol) -> None:
        source = node(self._path, symbol.name)
        inside = symbol.owner or (symbol.name if symbol.kind is Kind.CLASS else self._class_of_statements(symbol))
        for chain in symbol.uses:
            if (reached := self._by_chain.get((inside, chain))) is None:
                reached = self._by_chain[inside, chain] = self._follower.reached_by(self._file, inside, chain)
                self._loads.update(key.partition("\x1f")[0] for key in reached)
            self._reach(source, reached)
        self._reach(source, [shared(nodes.MEMBER, name) for name in symbol.members])
        self._reach(source, [shared(nodes.MEMBER, marker) for marker in self._reflections(symbol.members)])
        if SERVES in symbol.members:
            self._reach(source, [shared(nodes.SERVED, build) for build in self._catalog.seen_from(self._path)])
        for text in (*symbol.paths, *symbol.strings):
            self._reach(source, [*self._files(text, is_path=text in symbol.paths), *self._programs(text)])
        if symbol.kind is not Kind.CLASS:
            self._started_unasked(source, symbol)
        elif symbol.traits & Trait.ENTRY and self._is_test_code:
            for build in self._builds:
                self._reach(shared(nodes.LOADED, build), [node(self._path, symbol.name, nodes.ALL)])

    def _reflections(self, markers: Iterable[str]) -> Iterator[str]:
        """What follows from these, given where the code stands."""
        for marker in markers:
            if marker.startswith(DERIVES) and not self._catalog.named(marker.removeprefix(DERIVES)):
                yield DERIVES
            elif self._is_test_code and marker == LISTS_MEMBERS:
                yield INSPECTS_MEMBERS
            elif self._is_test_code and (marker == SEARCHES or marker.startswith(FINDS)):
                yield INSPECTS_TYPES

    def _class_of_statements(self, symbol: Symbol) -> str:
        written = (one.name for one in self._unit.declared if not one.marks & Mark.BY_FILE)
        return next(written, "") if symbol.traits & Trait.ENTRY else ""

    def _files(self, text: str, *, is_path: bool) -> Iterator[str]:
        """Compiled code loads no folder of code, though a test may read the text in one."""
        for key in named_nodes(self._world.tree, self._path, text, self._words, is_path=is_path):
            _, folder, kind = nodes.parts(key)
            if kind != nodes.CODE_FOLDER:
                yield key
            elif self._is_test_code:
                yield shared(nodes.SOURCE_FOLDER, folder)

    def _programs(self, text: str) -> list[str]:
        """A test may start another project by its file's name."""
        if not text.endswith(_PROGRAM_ENDINGS):
            return []
        name = text.replace("\\", "/").rpartition("/")[2].rpartition(".")[0]
        self._words.add(words.program(name))
        builds = self._catalog.builds.values()
        return [shared(nodes.ENTRY, build.path) for build in builds if name in words.program_names(build)]

    def _started_unasked(self, source: str, symbol: Symbol) -> None:
        around = [source, node(self._path, symbol.owner or ON_LOAD)]
        for build in self._builds:
            project, entry = shared(nodes.PROJECT, build), shared(nodes.ENTRY, build)
            if symbol.traits & Trait.AUTOMATIC:
                self._reach(shared(nodes.LOADED, build), around)
            if symbol.traits & Trait.FIXTURE:
                self._reach(shared(nodes.MEMBER, COLLECTIONS), around, project)
            if symbol.traits & Trait.ENTRY:
                self._reach(entry, around)
                self._reach(entry, [shared(nodes.PROJECT, one) for one in self._catalog.seen_from(self._path)])
                self._reach(shared(nodes.MEMBER, HOSTS), [entry], project)
        if symbol.traits & Trait.ENTRY:
            self._reach(source, around[1:])

    def _type(self, name: str) -> None:
        lineage = self._follower.lineages.of((self._path, name))
        part = next(one for one in lineage.own if one[:2] == (self._path, name))
        for build in self._builds if name == PAGE else ():
            # Layouts and imports apply to the other pages without being named.
            pages = shared(nodes.LOADED, f"the pages of {build}")
            self._reach(*((pages, [self._load]) if part.simple.startswith("_") else (self._load, [pages])))
        self._words.update(words.members(one.simple) for one in lineage.ancestors)
        self._loads.update(one.path for one in lineage.parts)
        supply = self._catalog.supply(self._path, part.simple) if lineage.ancestors else Supply.NONE
        labels = {label for one in lineage.parts if one.symbol for label in one.symbol.labels}
        # An attribute is found by its bases too.
        derived = self._catalog.ancestor_names(f"{label}Attribute" for label in labels)
        labels = {name.removesuffix("Attribute") for name in derived} - {""}
        links = TypeLinks(part, lineage, self._builds, self._file.resolver)
        self._edges.update(links.edges(labels, supply))

    def _usings(self) -> None:
        """Swapping one outside namespace for another may change what any name in the file means."""
        catalog, path = self._catalog, self._path
        self._reach(
            self._load, [shared(nodes.OUTSIDE_NAME, one) for one in catalog.opened(path) if self._is_outside(one)]
        )
        places = [place for target in catalog.opened(path) for place in catalog.types(path, target.split("."))]
        # The values of an enumeration are no members, and operators have no names.
        whole = self._parts(places, Mark.BY_FILE | Mark.VALUE)
        unasked = catalog.opened_unasked(path)
        whole += self._parts(unasked, Mark.STATIC)
        if any(one.marks & Mark.BY_FILE for one in self._unit.declared):
            uses = (chain for chain in self._file.facts.symbols[0].uses if chain[0][0] != "<")
            names = {(step, chain[:count]) for chain in uses for count, step in enumerate(chain)}
            offering = {place for name, qualifier in names for place in catalog.offering(path, name, qualifier)}
            whole += self._parts([*unasked, *offering], Mark.BY_FILE)
        self._reach(self._load, [node(other, one.name, nodes.NEW) for other, one in whole])
        self._loads.update(other for other, _ in whole)

    def _parts(self, places: Iterable[Place], marks: int) -> list[Entry]:
        return [one for place in places for one in self._catalog.parts(place) if one[1].marks & marks]

    def _is_outside(self, namespace: str) -> bool:
        self._words.add(words.namespace(namespace))
        return namespace not in self._catalog.namespace_ends

    def _as_test(self) -> None:
        root, symbols = node(self._path, nodes.AS_TEST), [one for one in self._file.facts.symbols if not one.owner]
        self._reach(root, [node(self._path, one.name, nodes.ALL * (one.kind is Kind.CLASS)) for one in symbols])
        self._reach(root, [shared(nodes.PROJECT, build) for build in self._catalog.seen_from(self._path)])
