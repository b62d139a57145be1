"""Arrays, lists, queues and stacks."""

from collections.abc import Callable
from functools import cmp_to_key
from itertools import pairwise

from whichtests.languages.csharp.semantics import strings, tables
from whichtests.languages.csharp.semantics.comparing import equals, key_of, order, truth
from whichtests.languages.csharp.semantics.conversions import implicit
from whichtests.languages.csharp.semantics.numbers import whole
from whichtests.languages.csharp.semantics.objects import Between, FromEnd, Grouping, Keyed, Listed, check_size
from whichtests.languages.csharp.semantics.spelling import ARRAY, SPANS
from whichtests.languages.utf16 import characters, units
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import Stream, UnknowableError, Value, fault


def items(value: Value) -> list[Value]:
    """What `foreach` gives."""
    if value is None:
        raise fault("NullReferenceException")
    if isinstance(value, Listed):
        for source, held in value.sources:
            if len(source) != len(held) or any(now is not then for now, then in zip(source, held, strict=True)):
                raise UnknowableError
        if value.failure and len(value.sources) > 1:
            raise UnknowableError  # Which of several steps fails first depends on how they interleave.
        if value.failure:
            raise value.failure
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, Stream | Grouping):
        return list(value.items)
    if isinstance(value, Keyed):
        return tables.items(value)
    if isinstance(value, str):
        return strings.chars(value)
    raise UnknowableError


def _position(key: Value, length: int) -> int:
    return length - key.places if isinstance(key, FromEnd) else whole(key)


def place(owner: Value, key: Value) -> int:
    length = len(units(owner) if isinstance(owner, str) else owner)
    if not 0 <= (at := _position(key, length)) < length:
        kind = ARRAY if isinstance(owner, str) else getattr(owner, "kind", "")
        if not kind:
            raise UnknowableError
        is_raw = kind in (ARRAY, "ImmutableArray", *SPANS)
        raise fault("IndexOutOfRangeException" if is_raw else "ArgumentOutOfRangeException")
    return at


def index(owner: Value, key: Value) -> Value:
    listed = items(owner)
    if not isinstance(key, Between):
        return listed[place(owner, key)]
    start = 0 if key.start is None else _position(key.start, len(listed))
    end = len(listed) if key.end is None else _position(key.end, len(listed))
    if not isinstance(owner, str) and owner.kind != ARRAY:
        raise UnknowableError  # A part of a span shares its items.
    if not 0 <= start <= end <= len(listed):
        raise fault("ArgumentOutOfRangeException")
    return (
        characters(units(owner)[start:end]) if isinstance(owner, str) else Listed(listed[start:end], ARRAY, owner.item)
    )


def index_of(context: Context, listed: Listed, sought: Value) -> int:
    sought = implicit(sought, getattr(listed, "item", ""), context)
    return next((at for at, one in enumerate(items(listed)) if equals(one, sought, context)), -1)


def sort(context: Context, listed: Listed, comparer: Value = None) -> None:
    """It is not stable, so items that tie must be alike."""
    found = sorted(listed, key=cmp_to_key(lambda left, right: order(left, right, context, comparer)))
    if any(not order(a, b, context, comparer) and key_of(a, context) != key_of(b, context) for a, b in pairwise(found)):
        raise UnknowableError
    listed[:] = found


def fill(context: Context, listed: Listed, value: Value) -> None:
    listed[:] = [implicit(value, listed.item, context)] * len(listed)


def copy(context: Context, source: Listed, *rest: Value) -> None:
    """`Array.Copy`, which has an error for each way of leaving an array."""
    given: tuple[Value, ...] = rest if len(rest) == 4 else (0, rest[0], 0, *rest[1:])
    start, target, at, count = given
    if min(map(whole, (start, at, count))) < 0 or start + count > len(source) or at + count > len(target):
        raise UnknowableError
    target[at : at + count] = [implicit(one, target.item, context) for one in source[start : start + count]]


def _insert(context: Context, listed: Listed, at: Value, *values: Value) -> None:
    if not 0 <= whole(at) <= len(listed):
        raise fault("ArgumentOutOfRangeException")
    check_size(len(listed) + len(values))
    listed[at:at] = [implicit(one, listed.item, context) for one in values]


def _add_range(context: Context, listed: Listed, others: Value) -> None:
    if others is None:
        raise fault("ArgumentNullException")
    _insert(context, listed, len(listed), *items(others))


def _remove(context: Context, listed: Listed, sought: Value) -> bool:
    if (at := index_of(context, listed, sought)) >= 0:
        del listed[at]
    return at >= 0


def _remove_all(context: Context, listed: Listed, test: Value) -> int:
    before = len(listed)
    listed[:] = [one for one in listed if not truth(context.call(test, [one]))]
    return before - len(listed)


def _next(context: Context, listed: Listed) -> Value:
    if not listed:
        raise fault("InvalidOperationException")
    return listed[0]


def _take(context: Context, listed: Listed) -> Value:
    _next(context, listed)
    return listed.pop(0)


def _for_each(context: Context, listed: Listed, action: Value) -> None:
    for one in items(listed):
        context.call(action, [one])


def _find_index(context: Context, listed: Listed, test: Value) -> int:
    return next((at for at, one in enumerate(items(listed)) if truth(context.call(test, [one]))), -1)


_OF_LIST: dict[str, Callable[..., Value]] = {
    "Add": lambda context, listed, value: _insert(context, listed, len(listed), value),
    "AddRange": _add_range,
    "Insert": _insert,
    "Remove": _remove,
    "RemoveAt": lambda context, listed, at: listed.__delitem__(place(listed, at)),
    "RemoveAll": _remove_all,
    "Clear": lambda context, listed: listed.clear(),
    "Sort": sort,
    "IndexOf": index_of,
    "FindIndex": _find_index,
    "Exists": lambda context, listed, test: _find_index(context, listed, test) >= 0,
    "ForEach": _for_each,
    "AsReadOnly": lambda context, listed: listed,
}
METHODS: dict[str, dict[str, Callable[..., Value]]] = {
    "List": _OF_LIST,
    "Queue": {"Enqueue": _OF_LIST["Add"], "Dequeue": _take, "Peek": _next, "Clear": _OF_LIST["Clear"]},
    "Stack": {
        "Push": lambda context, listed, value: _insert(context, listed, 0, value),
        "Pop": _take,
        "Peek": _next,
        "Clear": _OF_LIST["Clear"],
    },
    "ImmutableArray": {"IndexOf": index_of},
    "ImmutableList": {"IndexOf": index_of},
}
