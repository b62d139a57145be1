"""Which old function each new one takes the place of, where overloads share a name."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from whichtests.model.behaviours.definitions import Function


def identity_of(function: Function) -> Hashable:
    is_nameless = function.route is not None and not function.is_reachable and not function.owner
    return function.name, function.binding == "setter", function.route if is_nameless else None


def counterparts(
    old: Iterable[Function], new: Iterable[Function], key: Callable[[Function], Hashable] = identity_of
) -> dict[Function, Function]:
    """By the new one. Overloads that keep their types pair off first, and then those that are most alike."""
    before: dict[Hashable, list[Function]] = defaultdict(list)
    for function in old:
        before[key(function)].append(function)
    pairs = [(one, other) for one in new for other in reversed(before.get(key(one), ()))]
    found: dict[Function, Function] = {}
    taken: set[Function] = set()
    for one, other in sorted(pairs, key=lambda pair: _distance(*pair)):
        if one not in found and (other not in taken or not one.overloads):
            found[one] = other
            taken.add(other)
    return found


def _distance(one: Function, other: Function) -> tuple[int, ...]:
    names = {each.name for each in one.parameters} ^ {each.name for each in other.parameters}
    differences = one.signature != other.signature, len(names), one.result.name != other.result.name
    return differences if one.overloads else ()
