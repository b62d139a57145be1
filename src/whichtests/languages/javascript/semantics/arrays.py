"""The methods of arrays, maps and sets."""

from collections.abc import Iterable, Iterator
from functools import cmp_to_key
from itertools import combinations

from whichtests.languages.javascript.semantics.coercion import (
    iterate,
    joined,
    position,
    to_integer,
    to_number,
    to_text,
    truth,
)
from whichtests.languages.javascript.semantics.members import member
from whichtests.languages.javascript.semantics.objects import (
    HOLE,
    Keyed,
    Native,
    apply,
    check_size,
    failure,
    identity,
    is_absent,
    is_function,
    is_primitive,
    known,
)
from whichtests.languages.javascript.semantics.operators import is_same
from whichtests.languages.utf16 import units
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import UNDEFINED, UNKNOWN, Stream, UnknowableError, Value

Items = list[Value]
_MOST_SORTED_BY_CALLBACK = 12


def callback(function: Value) -> Value:
    if not is_function(function):
        raise failure("TypeError")
    return function


def _results(
    context: Context, items: Items, function: Value, *, backwards: bool = False
) -> Iterator[tuple[int, Value, Value]]:
    """The index, the item, and what the function makes of it."""
    callback(function)
    for at in range(len(items))[:: -1 if backwards else 1]:
        if at >= len(items) or items[at] is HOLE:
            raise UnknowableError
        item = items[at]
        yield at, item, context.call(function, [item, at, items])


def _map(context: Context, items: Items, function: Value) -> Items:
    return [result for _, _, result in _results(context, items, function)]


def _for_each(context: Context, items: Items, function: Value) -> Value:
    _map(context, items, function)
    return UNDEFINED


def _finder(*, backwards: bool, gives_index: bool) -> Native:
    def find(context: Context, items: Items, function: Value) -> Value:
        found = (one[:2] for one in _results(context, items, function, backwards=backwards) if truth(one[2]))
        return next(found, (-1, UNDEFINED))[0 if gives_index else 1]

    return find


def _reducer(step: int) -> Native:
    def reduce(context: Context, items: Items, function: Value, *start: Value) -> Value:
        callback(function)
        if any(item is HOLE for item in items):
            raise UnknowableError
        places = list(range(len(items))[::step])
        if not start and not places:
            raise failure("TypeError", "Reduce of empty array with no initial value")
        total = start[0] if start else items[places.pop(0)]
        for at in places:
            total = context.call(function, [total, items[at], at, items])
        return total

    return reduce


def _flat(items: Iterable[Value], depth: int) -> Items:
    flat: Items = []
    for item in items:
        flat += _flat(item, depth - 1) if depth > 0 and isinstance(known(item), list) else [item]
        check_size(len(flat))
    return flat


def _sorted(context: Context, items: Items, function: Value) -> Items:
    present = [item for item in items if known(item) is not UNDEFINED]
    absent = [UNDEFINED] * (len(items) - len(present))
    if function is UNDEFINED:
        return sorted(present, key=lambda item: units(to_text(item, context))) + absent
    callback(function)
    check_size(len(present), _MOST_SORTED_BY_CALLBACK)

    def sign(left: Value, right: Value) -> int:
        found = to_number(context.call(function, [left, right]), context)
        return (found > 0) - (found < 0)

    ordered = sorted(present, key=cmp_to_key(sign))
    # With a comparison that contradicts itself, the order is the engine's own.
    for first, second in combinations(ordered, 2):
        if first is not second and not 0 <= sign(second, first) == -sign(first, second):
            raise UnknowableError
    return ordered + absent


def _replaced(items: Items, content: Items) -> Items:
    check_size(len(content))
    items[:] = content
    return items


def _splice(context: Context, items: Items, *arguments: Value) -> Items:
    start = position(arguments[0], len(items), context) if arguments else len(items)
    end = start + max(to_integer(arguments[1], context), 0) if len(arguments) > 1 else len(items)
    removed, items[start:end] = items[start:end], arguments[2:]
    return removed


def _push(context: Context, items: Items, *added: Value) -> int:
    items += added
    check_size(len(items))
    return len(items)


def _fill(context: Context, items: Items, value: Value, start: Value, end: Value) -> Items:
    for at in range(position(start, len(items), context), position(end, len(items), context, len(items))):
        items[at] = value
    return items


def _index_of(context: Context, items: Items, wanted: Value, start: Value) -> int:
    places = range(position(start, len(items), context), len(items))
    return next((at for at in places if is_same(items[at], wanted)), -1)


def _last_index_of(context: Context, items: Items, wanted: Value, *start: Value) -> Value:
    return UNKNOWN if start else next((at for at in range(len(items))[::-1] if is_same(items[at], wanted)), -1)


def _at(context: Context, items: Items, value: Value) -> Value:
    at = to_integer(value, context)
    return items[at] if -len(items) <= at < len(items) else UNDEFINED


OF_ARRAYS: dict[str, Native] = {
    "at": _at,
    "concat": lambda context, *parts: _flat(parts, 1),
    "entries": lambda context, items: Stream([[at, item] for at, item in enumerate(items)]),
    "every": lambda context, items, function: all(truth(one[2]) for one in _results(context, items, function)),
    "fill": _fill,
    "filter": lambda context, items, function: [one[1] for one in _results(context, items, function) if truth(one[2])],
    "find": _finder(backwards=False, gives_index=False),
    "findIndex": _finder(backwards=False, gives_index=True),
    "findLast": _finder(backwards=True, gives_index=False),
    "findLastIndex": _finder(backwards=True, gives_index=True),
    "flat": lambda context, items, depth: _flat(items, to_integer(depth, context, 1)),
    "flatMap": lambda context, items, function: _flat(_map(context, items, function), 1),
    "forEach": _for_each,
    "includes": lambda context, items, wanted, at: identity(wanted) in map(identity, items[to_integer(at, context) :]),
    "indexOf": _index_of,
    "join": lambda context, items, glue: joined(items, "," if glue is UNDEFINED else to_text(glue, context), context),
    "keys": lambda context, items: Stream(list(range(len(items)))),
    "lastIndexOf": _last_index_of,
    "map": _map,
    "pop": lambda context, items: items.pop() if items else UNDEFINED,
    "push": _push,
    "reduce": _reducer(1),
    "reduceRight": _reducer(-1),
    "reverse": lambda context, items: _replaced(items, items[::-1]),
    "shift": lambda context, items: items.pop(0) if items else UNDEFINED,
    "slice": lambda context, items, start, end: items[
        to_integer(start, context) : to_integer(end, context, len(items))
    ],
    "some": lambda context, items, function: any(truth(one[2]) for one in _results(context, items, function)),
    "sort": lambda context, items, function: _replaced(items, _sorted(context, items, function)),
    "splice": _splice,
    "toReversed": lambda context, items: items[::-1],
    "toSorted": _sorted,
    "unshift": lambda context, items, *added: len(_replaced(items, [*added, *items])),
    "values": lambda context, items: Stream(list(items)),
}


def new_array(context: Context, *arguments: Value) -> Items:
    if len(arguments) != 1 or type(known(arguments[0])) not in (int, float):
        return list(arguments)
    length = arguments[0]
    if not 0 <= length < 2**32 or length % 1:
        raise failure("RangeError", "Invalid array length")
    check_size(length)
    return [HOLE] * int(length)


def array_from(context: Context, source: Value, function: Value) -> Items:
    if is_absent(source):
        raise failure("TypeError")
    if isinstance(source, dict) or (is_primitive(source) and not isinstance(source, str)):
        length = to_integer(member(source, "length", context), context)
        if length >= 2**32:
            raise failure("RangeError")
        check_size(length)
        items = [member(source, str(at), context) for at in range(length)]
    else:
        items = iterate(source, context)
    if function is UNDEFINED:
        return items
    callback(function)
    return [context.call(function, [item, at]) for at, item in enumerate(items)]


def new_keyed(kind: str) -> Native:
    def make(context: Context, source: Value) -> Keyed:
        keyed = Keyed(kind)
        for item in [] if is_absent(source) else iterate(source, context):
            if kind.endswith("Map") and is_primitive(item):
                raise failure("TypeError")
            apply(_put, context, keyed, *(pair(item, context) if kind.endswith("Map") else [item]))
        return keyed

    return make


def pair(entry: Value, context: Context) -> Items:
    return [member(entry, "0", context), member(entry, "1", context)]


def _put(context: Context, keyed: Keyed, key: Value, value: Value) -> Keyed:
    if keyed.kind.startswith("Weak") and is_primitive(key):
        raise failure("TypeError")
    keyed.put(key, value)
    return keyed


def _clear(context: Context, keyed: Keyed) -> Value:
    keyed.pairs.clear()
    return UNDEFINED


def _for_each_pair(context: Context, keyed: Keyed, function: Value) -> Value:
    callback(function)
    for key, value in list(keyed.pairs.values()):
        context.call(function, [value, key, keyed])
    return UNDEFINED


OF_KEYED: dict[str, Native] = {
    "add": _put,
    "set": _put,
    "clear": _clear,
    "delete": lambda context, keyed, key: keyed.pairs.pop(identity(key), None) is not None,
    "entries": lambda context, keyed: Stream([list(one) for one in keyed.pairs.values()]),
    "forEach": _for_each_pair,
    "get": lambda context, keyed, key: keyed.pairs.get(identity(key), (key, UNDEFINED))[1],
    "has": lambda context, keyed, key: identity(key) in keyed.pairs,
    "keys": lambda context, keyed: Stream([key for key, _ in keyed.pairs.values()]),
    "values": lambda context, keyed: Stream([value for _, value in keyed.pairs.values()]),
}
