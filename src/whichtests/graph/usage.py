"""For many functions at once: which tests reach each, and what depends on it."""

from collections.abc import Sequence

from whichtests.graph.imports import ImportGraph
from whichtests.graph.reach import Reach
from whichtests.graph.world import World
from whichtests.languages.vocabulary import names
from whichtests.model import nodes
from whichtests.model.facts import ON_LOAD, Kind
from whichtests.model.nodes import node

Place = tuple[str, str]
"""A file and a symbol's name."""

MOST_DEPENDENTS = 100
"""Counting stops here."""
EVERYONES_MEMBERS = names("""
    get set has add pop push append extend insert remove delete discard clear copy update items keys values entries read
    write flush open close send next then catch map filter find join split replace format match encode decode
""")
"""Members that the languages' own types have too."""
_NO_CODE = (nodes.EXPORTS, nodes.HOOKS, nodes.AS_TEST, nodes.TEXT)


class Usage:
    """It answers only for the symbols that `reach` was sliced from."""

    def __init__(self, world: World, imports: ImportGraph, reach: Reach, tests: Sequence[tuple[str, int]]) -> None:
        """`tests` holds each test file with its bit."""
        self._world = world
        self._imports = imports
        self._reach = reach
        self._tests = tests
        self._callers: dict[Place, set[Place]] = {}

    def is_reached(self, path: str, symbol: str) -> bool:
        # What answers for the names that a module lacks is never named itself.
        is_fallback = symbol == self._world.file(path).facts.fallback
        return is_fallback or bool(self._reach.tests_at(node(path, symbol)))

    def tests_of(self, path: str, symbol: str) -> list[str]:
        """The test files that may run it. Like selection, this errs towards too many."""
        is_known = path in self._world.tree.files and symbol in self._world.file(path).symbols
        # A function that is attached or registered as its file loads is a part of that code.
        mask = self._reach.tests_at(node(path, symbol if is_known else ON_LOAD))
        return list(dict.fromkeys(test for test, bit in self._tests if bit & mask))

    def callers(self, path: str, symbol: str) -> set[Place]:
        """The code outside tests that uses it directly."""
        if (path, symbol) not in self._callers:
            self._callers[path, symbol] = self._find_callers(path, symbol)
        return self._callers[path, symbol]

    def dependents(self, path: str, symbol: str) -> int:
        """How many functions call it, directly or not."""
        found, level = {(path, symbol)}, {(path, symbol)}
        while level and len(found) <= MOST_DEPENDENTS:
            level = set(filter(self._is_function, {one for place in level for one in self.callers(*place)} - found))
            found |= level
        return min(len(found) - 1, MOST_DEPENDENTS)

    def _is_function(self, place: Place) -> bool:
        symbol = self._world.file(place[0]).symbols.get(place[1])
        return symbol is not None and symbol.kind in (Kind.FUNCTION, Kind.MEMBER, Kind.PART)

    def _find_callers(self, path: str, symbol: str) -> set[Place]:
        callers, pending = set[Place](), [(node(path, symbol), False)]
        seen = set(pending)
        while pending:
            key, is_by_name = pending.pop()
            for source, _ in self._reach.users.get(key, ()):
                file, name, facet = nodes.parts(source)
                if file and not facet:
                    if name not in _NO_CODE and file not in self._world.layout.tests:
                        callers.update([(file, name)] if not is_by_name or self._knows(file, path) else ())
                elif (
                    _passes_calls_on(file, name, facet, symbol)
                    and (step := (source, is_by_name or not file)) not in seen
                ):
                    seen.add(step)
                    pending.append(step)
        return callers - {(path, symbol)}

    def _knows(self, file: str, path: str) -> bool:
        """A member's name alone is no evidence in a file that does not import its class."""
        imports = self._imports.of(file)
        return file == path or path in imports.loads or path in imports.types


def _passes_calls_on(file: str, name: str, facet: str, symbol: str) -> bool:
    """Whoever holds a class may call any member, which selection must assume but is no dependence to speak of."""
    member = symbol.rpartition(".")[2]
    if not file:
        return facet == nodes.MEMBER and name == member and member not in EVERYONES_MEMBERS
    is_constructor = member in ("__init__", "__new__", "__post_init__", "constructor", name.rpartition(".")[2])
    return facet.startswith((nodes.SLOT, nodes.SUPER_SLOT)) or (facet == nodes.NEW and is_constructor)
