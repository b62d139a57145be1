"""Dictionaries and sets."""

from collections.abc import Iterable

from whichtests.languages.csharp.semantics import conversions
from whichtests.languages.csharp.semantics.comparing import folded, key_of
from whichtests.languages.csharp.semantics.objects import Keyed, Listed, Pair, check_size
from whichtests.languages.csharp.semantics.spelling import Spelled
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import UnknowableError, Value, fault

KINDS = {
    **dict.fromkeys(names("IDictionary IReadOnlyDictionary"), "Dictionary"),
    **dict.fromkeys(names("ISet IReadOnlySet"), "HashSet"),
    **{name: name for name in names("Dictionary HashSet ConcurrentDictionary")},
    **{name: name for name in names("ImmutableDictionary ImmutableHashSet FrozenDictionary FrozenSet")},
}
_READING = names("Contains ContainsKey TryGetValue GetValueOrDefault")
METHODS = _READING | names("Add TryAdd Remove Clear UnionWith ExceptWith IsSubsetOf SetEquals Overlaps")


def from_pairs(pairs: Iterable[tuple[Value, Value]], context: Context) -> Keyed:
    """Of no type yet."""
    table = Keyed("")
    table.pairs = {key_of(key, context): (key, value) for key, value in pairs}
    return table


def typed(table: Keyed, type_: Spelled, context: Context) -> Keyed:
    if type_.head not in KINDS:
        raise UnknowableError
    found = Keyed(KINDS[type_.head], type_.arguments)
    for key, value in table.pairs.values():
        put(found, key, value, context)
    return found


def _converted(table: Keyed, value: Value, at: int, context: Context) -> Value:
    return conversions.implicit(value, table.types[at], context) if table.types else value


def _key(table: Keyed, key: Value, context: Context) -> object:
    if key is None and not table.is_set:
        raise fault("ArgumentNullException")
    key = _converted(table, key, 0, context)
    return key_of(folded(key) if table.ignores_case and key else key, context)


def get(table: Keyed, key: Value, context: Context) -> Value:
    if (found := table.pairs.get(_key(table, key, context))) is None:
        raise fault("KeyNotFoundException")
    return found[1]


def put(table: Keyed, key: Value, value: Value, context: Context) -> None:
    place = _key(table, key, context)
    check_size(len(table.pairs))
    table.is_in_order &= place in table.pairs or not table.has_gaps
    first = table.pairs[place][0] if place in table.pairs else _converted(table, key, 0, context)
    table.pairs[place] = first, _converted(table, value, -1, context)


def add(table: Keyed, key: Value, value: Value, context: Context) -> bool:
    if is_new := _key(table, key, context) not in table.pairs:
        put(table, key, value, context)
    return is_new


def items(table: Keyed) -> list[Value]:
    if not table.is_in_order and len(table.pairs) > 1:
        raise UnknowableError
    return [key if table.is_set else Pair(key, value) for key, value in table.pairs.values()]


def view(table: Keyed, name: str) -> Listed:
    """`Keys` or `Values`."""
    return Listed((getattr(pair, name[:-1]) for pair in items(table)), "view")


def call(table: Keyed, name: str, context: Context, *arguments: Value) -> Value:
    if name not in _READING and table.kind.startswith(("Immutable", "Frozen")):
        raise UnknowableError
    if name == "Clear":
        return table.pairs.clear()
    if name in ("Add", "TryAdd"):
        key, value = arguments * 2 if table.is_set else arguments
        if not (is_new := add(table, key, value, context)) and name == "Add" and not table.is_set:
            raise fault("ArgumentException")
        return is_new
    first, *rest = arguments
    if name.endswith(("With", "Of", "Equals", "laps")):
        return _with_others(table, name, items(first) if isinstance(first, Keyed) else first, context)
    if name == "Contains" and not table.is_set:
        raise UnknowableError
    found = table.pairs.get(_key(table, first, context))
    if name == "GetValueOrDefault":
        return found[1] if found else _converted(table, rest[0], -1, context) if rest else _missing(table)
    if name == "TryGetValue":
        rest[0].value = found[1] if found else _missing(table)
    elif rest:
        raise UnknowableError
    elif name == "Remove" and found:
        del table.pairs[_key(table, first, context)]
        table.has_gaps = True
    return found is not None


def _missing(table: Keyed) -> Value:
    return conversions.default_if_known(table.types[-1] if table.types else "")


def _with_others(table: Keyed, name: str, others: Value, context: Context) -> Value:
    if not isinstance(others, Listed | list) or getattr(others, "failure", None):
        raise UnknowableError
    if name.endswith("With"):
        for one in others:
            call(table, "Add" if name == "UnionWith" else "Remove", context, one)
        return None
    ours, theirs = set(table.pairs), {_key(table, one, context) for one in others}
    return {"IsSubsetOf": ours <= theirs, "SetEquals": ours == theirs, "Overlaps": bool(ours & theirs)}[name]
