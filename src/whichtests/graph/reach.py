"""Which tests reach a change, and by which chain. Each test is one bit, so all are followed at once."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from whichtests.model import nodes, paths
from whichtests.model.chains import ANY_MEMBER, member_patterns
from whichtests.model.nodes import Edge, shared

EdgesInto = Callable[[Collection[str]], Iterable[Edge]]
Users = dict[str, list[tuple[str, str]]]
"""For each node, the sources and guards of the edges that lead to it."""

_Onward = list[list[tuple[int, int]]]
"""By a node's number, those that it leads to, each with the other node that is needed."""

_FOLDERS = (nodes.DATA_FOLDER, nodes.CODE_FOLDER, nodes.SOURCE_FOLDER, nodes.UNIMPORTED)


def slice_back(seeds: Iterable[str], edges_into: EdgesInto) -> Users:
    """All that could lead to a seed."""
    users: Users = {seed: [] for seed in seeds}
    frontier = list(users)
    patterns = _Patterns(edges_into)
    while frontier:
        found = [edge for key in frontier if key[0] == "\x1f" for edge in _implied(key, patterns)]
        found += edges_into(frontier)
        frontier = []
        for target, source, guard in found:
            users[target].append((source, guard))
            if source not in users:
                users[source] = []
                frontier.append(source)
            if guard and guard not in users:
                users[guard] = []
                frontier.append(guard)
    return users


class _Patterns:
    """The patterns of member names that some code uses. Few names match any."""

    def __init__(self, edges_into: EdgesInto) -> None:
        used = {nodes.parts(source)[1] for _, source, _ in edges_into([nodes.PATTERNS])}
        self._starts = tuple(pattern[:-1] for pattern in used if pattern.endswith("*"))
        self._ends = tuple(pattern[1:] for pattern in used if pattern.startswith("*"))

    def matching(self, name: str) -> Iterable[str]:
        return member_patterns(name, name) if name.startswith(self._starts) or name.endswith(self._ends) else ()


def _implied(key: str, patterns: _Patterns) -> Iterator[Edge]:
    """Edges that are not stored, since the node's name tells them."""
    _, name, kind = nodes.parts(key)
    if kind == nodes.MEMBER and "*" not in name and (name[0].isalpha() or name[0] in "_$"):
        yield from ((key, shared(kind, pattern), "") for pattern in (ANY_MEMBER, *patterns.matching(name)))
    elif kind == nodes.FIXTURE and name != ANY_MEMBER:
        yield key, shared(kind, ANY_MEMBER), ""
    elif kind in _FOLDERS and name:
        yield key, shared(kind, paths.parent(name)), ""


class Way(NamedTuple):
    """From a test to a seed."""

    first: list[str]
    """Its first nodes. If `skipped` is 0 they are all, and the last is the seed."""
    skipped: int
    seed: str


_Offers = dict[tuple[str, str], int]
"""For a node: the tests that can go on from it, by the next node and the seed that it leads to."""


class Reach:
    def __init__(self, users: Users, starts: dict[str, int]) -> None:
        """`starts` holds the tests that begin at each node."""
        self.users = users
        self.masks = _push(users, starts)
        self._starts = starts
        self._onward: dict[str, list[tuple[int, str, str, int]]] = {}

    def tests_at(self, key: str) -> int:
        return self.masks.get(key, 0)

    def trace(self, seeds: Iterable[str], is_step: Callable[[str], bool]) -> None:
        """Find each test's way to a seed with the fewest steps. Ties go by name, so it is always the same way."""
        masks, users = self.masks, self.users
        self._onward.clear()
        settled: dict[str, int] = {}
        level: dict[str, _Offers] = {seed: {("", seed): masks[seed]} for seed in seeds if seed in masks}
        distance, waiting = 0, -1
        while level:
            later: dict[str, _Offers] = {}
            arrived = 0
            while level:
                current, level = level, {}
                for key in sorted(current):
                    for fresh, seed in self._settle(key, current[key], settled, waiting, distance):
                        arrived |= fresh & self._starts.get(key, 0)
                        for source, guard in users[key]:
                            if bits := fresh & masks.get(source, 0) & (masks.get(guard, 0) if guard else -1):
                                offers = (later if is_step(source) else level).setdefault(source, {})
                                offers[key, seed] = offers.get((key, seed), 0) | bits
            level, distance, waiting = later, distance + 1, waiting & ~arrived

    def _settle(
        self, key: str, offers: _Offers, settled: dict[str, int], waiting: int, distance: int
    ) -> Iterable[tuple[int, str]]:
        known, by_seed = settled.get(key, 0), dict[str, int]()
        for (onto, seed), offered in sorted(offers.items()) if len(offers) > 1 else offers.items():
            if bits := offered & waiting & ~known:
                self._onward.setdefault(key, []).append((bits, onto, seed, distance))
                by_seed[seed] = by_seed.get(seed, 0) | bits
                known |= bits
        settled[key] = known
        return zip(by_seed.values(), by_seed, strict=True)

    def way(self, start: str, test: int, steps: int) -> Way | None:
        """As the last `trace` found it. One that is longer than `steps` is cut short."""
        first, key, total = list[str](), start, -1
        while hop := next((hop for hop in self._onward.get(key, ()) if hop[0] & test), None):
            _, onto, seed, distance = hop
            total = max(total, distance)
            if total > steps and total - distance > steps // 2:
                return Way(first, distance, seed)
            first.append(key)
            if not onto:
                return Way(first, 0, seed)
            key = onto
        return None


def _push(users: Users, starts: dict[str, int]) -> dict[str, int]:
    """Nodes go by number here, which halves the time that a large slice takes. Number 0 is no guard: all pass it."""
    keys = ["", *users]
    numbers = dict(zip(keys, range(len(keys)), strict=True))
    onward: _Onward = [[] for _ in keys]
    for target, edges in enumerate(users.values(), 1):
        for source_key, guard_key in edges:
            source, guard = numbers[source_key], numbers[guard_key]
            onward[source].append((target, guard))
            # An edge needs both its source and its guard, so each of the two leads on with the other as its condition.
            if guard:
                onward[guard].append((target, source))
    masks, has_grown = [-1, *(0 for _ in users)], [False] * len(keys)
    first = [numbers[key] for key in starts if key in numbers]
    for number in first:
        masks[number], has_grown[number] = starts[keys[number]], True
    order = _in_order_of_flow(onward, first)
    while any(has_grown):
        for number in order:
            if has_grown[number]:
                has_grown[number], mask = False, masks[number]
                for target, condition in onward[number]:
                    before = masks[target]
                    if (after := before | (mask & masks[condition] if condition else mask)) != before:
                        masks[target], has_grown[target] = after, True
    return starts | {keys[number]: masks[number] for number in order if masks[number]}


def _in_order_of_flow(onward: _Onward, starts: list[int]) -> list[int]:
    """All that any test may reach. Outside cycles a node follows its sources, so that few rounds are needed."""
    finished, is_seen = [], [True] + [False] * len(onward)
    for start in starts:
        is_seen[start] = True
    for start in starts:
        stack = [(start, iter(onward[start]))]
        while stack:
            for target, condition in stack[-1][1]:
                if not is_seen[target] and is_seen[condition]:
                    is_seen[target] = True
                    stack.append((target, iter(onward[target])))
                    break
            else:
                finished.append(stack.pop()[0])
    return finished[::-1]
