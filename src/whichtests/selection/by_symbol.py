"""The tests that reach a changed symbol, each with its chain."""

from collections.abc import Collection, Iterator
from functools import cached_property

from whichtests.graph.delta import How, Seed
from whichtests.graph.reach import Reach, slice_back
from whichtests.languages.table import is_code
from whichtests.manifests.names import is_manifest
from whichtests.model import nodes, paths
from whichtests.model.chains import COMPUTED_IMPORT
from whichtests.model.facts import ON_LOAD, ON_RUN, Trait
from whichtests.model.nodes import Edge, node, shared
from whichtests.model.suites import Suite
from whichtests.selection.chains import chain_of
from whichtests.selection.evidence import Evidence, Graph
from whichtests.selection.file_kinds import is_configuration, is_front_end, is_test_side
from whichtests.selection.findings import MUST, SHOULD
from whichtests.selection.picks import Picks

_AS_TEST = node("", nodes.AS_TEST)
_EXPORTS = node("", nodes.EXPORTS)
_BY_EXTENSION = f"\x1f{nodes.EXTENSION}"
_TOLD_STEPS = 3
_INDIRECT = (How.DATA, How.BUMPED, How.TYPES)
COMPUTED_IMPORTS = shared(nodes.MEMBER, COMPUTED_IMPORT)


class SymbolReach:
    def __init__(self, evidence: Evidence, graph: Graph) -> None:
        self._evidence = evidence
        self._graph = graph
        self.seeds = graph.delta.seeds
        self._extra: dict[str, list[Edge]] = {}
        for edge in (*graph.delta.former_edges, *self._suite_edges()):
            self._extra.setdefault(edge[0], []).append(edge)
        users = slice_back(self.seeds, self._edges_into)
        self.bits: dict[tuple[str, str], int] = {}
        """By suite and path, for the tests that may reach a seed."""
        self._tests: list[tuple[Suite, str, int]] = []
        self.reach = Reach(users, self._starts(users))

    def _edges_into(self, keys: Collection[str]) -> list[Edge]:
        edges = list(self._graph.edges_into(keys))
        if self._evidence.new.layout.builds:
            edges = [edge for edge in edges if not (edge[1].endswith(_BY_EXTENSION) and _is_front_end_setting(edge))]
        for key in keys:
            if key in self._extra:
                edges += self._extra[key]
            if key.endswith(_EXPORTS) and self._computes_imports:
                edges += self._computed_imports_of(key)
        return edges

    @cached_property
    def _computes_imports(self) -> bool:
        return bool(list(self._graph.edges_into([COMPUTED_IMPORTS])))

    def _computed_imports_of(self, exports: str) -> Iterator[Edge]:
        """What the application never imports by name, it may import by a name that it computes."""
        path, tests = nodes.parts(exports)[0], self._evidence.new.layout.tests
        importers = self._graph.imports.importers.get(path, ())
        if path in tests or not is_code(path) or paths.stem(path) in ("conftest", "__main__"):
            return
        if tests.issuperset(importers):
            yield exports, shared(nodes.BY_WORD, path), ""
        if path in self._graph.imports.named:
            return
        if not importers:
            yield exports, shared(nodes.UNIMPORTED, paths.parent(path)), ""
        if (
            path in self._evidence.changed
            and tests.issuperset(importers)
            and paths.stem(path) not in paths.FOLDER_STEMS
        ):
            yield exports, shared(nodes.UNIMPORTED, paths.parent(path)) if importers else COMPUTED_IMPORTS, ""

    def _suite_edges(self) -> Iterator[Edge]:
        world = self._evidence.new
        for suite in world.layout.suites:
            start, files = (
                shared(nodes.SUITE, suite.id),
                [path for path in suite.setup_files if not is_configuration(path)],
            )
            for test in (*suite.tests[:1], *suite.doctests[:1])[:1]:
                for specifier in suite.setup_modules:
                    target = world.resolvers.of(test).module(paths.join(suite.root, paths.basename(test)), specifier)
                    files += target.files
                    yield shared(nodes.PACKAGE, target.package), start, ""
            yield from ((shared(nodes.FIXTURE, name), start, "") for name in suite.fixtures)
            for path in files:
                # A plugin's fixtures are only used where they are asked for.
                is_plugin = any(
                    symbol.traits & (Trait.FIXTURE | Trait.AUTOMATIC) for symbol in world.file(path).facts.symbols
                )
                for name in (ON_LOAD, nodes.HOOKS) if is_plugin else (nodes.EXPORTS, ON_RUN):
                    yield node(path, name), start, ""

    def _starts(self, users: Collection[str]) -> dict[str, int]:
        suites_of, starts = self._evidence.suites_of, dict[str, int]()
        whole = [suite for suite in self._evidence.new.layout.suites if shared(nodes.SUITE, suite.id) in users]
        tests = {key.partition("\x1f")[0] for key in users if key.endswith(_AS_TEST)}
        tests.update(*(suite.tests + suite.doctests for suite in whole))
        for path in sorted(tests & suites_of.keys()):
            for suite in suites_of[path]:
                bit = self.bits[suite.id, path] = 1 << len(self._tests)
                self._tests.append((suite, path, bit))
                for key in self.start_nodes(suite, path):
                    if key in users:
                        starts[key] = starts.get(key, 0) | bit
        return starts

    def start_nodes(self, suite: Suite, path: str) -> tuple[str, str]:
        return node(path, nodes.AS_TEST), shared(nodes.SUITE, suite.id)

    def is_step(self, key: str) -> bool:
        """Whether a node is other code on the way, as opposed to the test itself or a way of using a name."""
        path, name, facet = nodes.parts(key)
        is_code_between = bool(path) and facet in ("", nodes.ALL) and name != nodes.HOOKS
        return is_code_between and path not in self._evidence.new.layout.tests

    def pick(self, picks: Picks) -> None:
        edited = [key for key, seed in self.seeds.items() if seed.how not in (*_INDIRECT, How.REDIRECTED)]
        redirected = [key for key, seed in self.seeds.items() if seed.how is How.REDIRECTED]
        others = [key for key, seed in self.seeds.items() if seed.how in _INDIRECT]
        # The first reason stays, and one that ends in an edit tells the most.
        for seeds in filter(None, (edited, redirected, others)):
            self.reach.trace(seeds, self.is_step)
            for suite, path, bit in self._tests:
                own, through_suite = self.start_nodes(suite, path)
                way = self.reach.way(own, bit, _TOLD_STEPS) or self.reach.way(through_suite, bit, _TOLD_STEPS)
                if way:
                    is_near = not way.skipped and way.first[0] == own and _stays_within(way.first, path)
                    is_near = is_near and not self._is_only_by_name(way.first, path)
                    picks.ways.setdefault(path, way)
                    reason = chain_of(way, self.seeds[way.seed], path)
                    picks.add(suite, path, MUST if is_near and seeds is not others else SHOULD, reason)

    def _is_only_by_name(self, way: list[str], test: str) -> bool:
        """Where types are declared, a test that uses code directly names its type."""
        is_compiled = any(suite.sources for suite in self._evidence.suites_of[test])
        changed = nodes.parts(way[-1])[0]
        return is_compiled and changed != test and changed not in self._graph.imports.of(test).loads

    def tests_reaching(self, seed: Seed) -> int:
        return self.reach.tests_at(node(seed.path, seed.symbol)) | self.reach.tests_at(
            node(seed.path, seed.symbol, nodes.NAMED)
        )


def _stays_within(way: list[str], test: str) -> bool:
    for key in way[:-1]:
        path, name, facet = nodes.parts(key)
        if path and path != test and facet in ("", nodes.ALL) and name != nodes.HOOKS:
            return False
    return True


def _is_front_end_setting(edge: Edge) -> bool:
    """A back end that reads `*.json` does not mean the files that configure its front end."""
    path = nodes.parts(edge[0])[0]
    return (is_manifest(path) or (is_front_end(path) and path.endswith(".json"))) and not is_test_side(path)
