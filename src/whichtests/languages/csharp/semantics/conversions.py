"""Implicit conversions, casts and tests of a value's type."""

import re
from decimal import Decimal

from whichtests.languages.csharp.semantics import numbers, tables, times
from whichtests.languages.csharp.semantics.comparing import classes_of, is_null, plain
from whichtests.languages.csharp.semantics.errors import is_error
from whichtests.languages.csharp.semantics.objects import Keyed, Labelled, Listed, Pair, Timed, Unlisted, Zero
from whichtests.languages.csharp.semantics.spelling import ARRAY, SEQUENCES, SPANS, TASKS, TUPLE, Spelled, spelled
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import (
    UNKNOWN,
    EnumMember,
    Instance,
    Outside,
    Settled,
    Stream,
    UnknowableError,
    Unknown,
    Value,
    fault,
)

LISTS = names("List Queue Stack ImmutableArray ImmutableList ReadOnlyCollection") | {ARRAY} | SPANS
_OPEN = names("object dynamic var void IComparable IEquatable IConvertible IFormattable") | {""}
_SIMPLE = numbers.NUMERIC | {"string", "bool"}
_STRUCTS = numbers.NUMERIC | SPANS | names("bool TimeSpan DateTime DateOnly ImmutableArray CancellationToken") | {TUPLE}


def is_struct(type_: Spelled) -> bool:
    """As far as the library's go."""
    return type_.head in _STRUCTS and not type_.is_nullable


def is_parameter(name: str) -> bool:
    """By the convention for the names of type parameters."""
    return bool(re.fullmatch(r"[A-Z]\d?|T[A-Z][a-z]\w*", name))


def implicit(value: Value, name: str, context: Context) -> Value:
    type_ = spelled(name)
    head = type_.head
    if isinstance(value, Unknown):
        return value
    if isinstance(value, Settled):
        inner = type_.item if head in TASKS else name
        return value if value.thrown else Settled(implicit(value.value, inner, context))
    if head in TASKS:
        return implicit(value, type_.item, context)
    if value is None:
        return default(name) if is_struct(type_) else None
    if isinstance(value, Instance):
        return _as_instance(value, head, context)
    if head in numbers.NUMERIC:
        return numbers.converted(value, head) if numbers.type_of(value) or isinstance(value, Zero) else _refuse()
    if head in _OPEN or is_parameter(head):
        return value
    if isinstance(value, list | dict | Stream):
        return _as_collection(value, type_, context)
    if isinstance(value, Keyed):
        value.types = value.types or (type_.arguments if value.kind == head else ())
        return value if value.kind else tables.typed(value, type_, context)
    if isinstance(value, tuple) and not isinstance(value, Pair):
        return _as_tuple(value, type_, context)
    if isinstance(value, str) and head in SPANS | SEQUENCES:
        return value
    # Any other type has a conversion of its own.
    return _refuse() if type_name(value) in _SIMPLE and type_name(value) != head else value


def _refuse() -> Value:
    raise UnknowableError


def _as_instance(value: Instance, head: str, context: Context) -> Instance:
    if not isinstance(value.of, Class):
        return value
    if value.of.name.rpartition(".")[2] != head and head not in _OPEN and not is_parameter(head):
        is_base = any(one.name.rpartition(".")[2] == head for one in classes_of(value, context))
        if not (is_base or _is_interface(head) or is_error(head)):
            raise UnknowableError
    return Instance(value.of, dict(value.fields), dict(value.origins)) if value.of.is_value else value


def _as_collection(value: Value, type_: Spelled, context: Context) -> Value:
    """Python's own list and mapping are inputs, which a test writes as a `List` or a `Dictionary` where it can."""
    if isinstance(value, Listed) and value.kind:
        if value.kind == type_.head and not value.item and not value.kind.startswith("Immutable"):
            value.item = type_.item
        return value
    if isinstance(value, dict):
        return tables.typed(tables.from_pairs(value.items(), context), type_, context)
    if type_.head in tables.KINDS:
        return tables.typed(tables.from_pairs(((one, one) for one in value), context), type_, context)
    items = [implicit(one, type_.item, context) for one in (value.items if isinstance(value, Stream) else value)]
    if isinstance(value, Stream):
        return Stream(items)
    if type_.head not in LISTS | SEQUENCES:
        raise UnknowableError
    chosen = "" if isinstance(value, Listed) else "List"
    return Listed(
        items[:: -1 if type_.head == "Stack" else 1], type_.head if type_.head in LISTS else chosen, type_.item
    )


def _as_tuple(value: tuple[Value, ...], type_: Spelled, context: Context) -> Value:
    if type_.head != TUPLE:
        raise UnknowableError
    parts = Labelled(implicit(*pair, context) for pair in zip(value, type_.arguments, strict=True))
    parts.labels = type_.labels
    return parts


def default(name: str) -> Value:
    type_ = spelled(name)
    if type_.is_nullable or type_.head in ("string", "object", "List", ARRAY, *SEQUENCES, *tables.KINDS):
        return None
    if type_.head in numbers.NUMERIC:
        return numbers.converted(0, type_.head)
    known = {"bool": False, "TimeSpan": Timed("TimeSpan", 0), "DateTime": times.LEAST}
    return known[type_.head] if type_.head in known else _refuse()


def member_of(of: Class, number: int, context: Context) -> Value:
    members = (context.member(of, name) for name in of.statics)
    return next((one for one in members if plain(one) == number), Unlisted(of, number))


def cast(value: Value, to: str | Class | Outside, context: Context, *, is_checked: bool) -> Value:
    name = to if isinstance(to, str) else to.name
    if value is None:
        if is_struct(spelled(name)) or (isinstance(to, Class) and to.is_value):
            raise UnknowableError  # What is raised depends on whether it was an object or a `Nullable`.
        return None
    if name in numbers.NUMERIC and numbers.type_of(plain(value)):
        return numbers.converted(plain(value), name, is_checked=is_checked)
    if isinstance(to, Class) and to.enumerates:
        return member_of(to, numbers.whole(plain(value)), context)
    if is_a(value, Outside(to) if isinstance(to, str) else to, context):
        return value
    if isinstance(value, Instance) or name not in _SIMPLE:
        raise UnknowableError  # The project may have a conversion of its own.
    raise fault("InvalidCastException")


def type_name(value: Value) -> str:
    """Empty if it is none of the library's plain types."""
    if isinstance(value, Timed):
        return value.kind
    return {str: "string", bool: "bool", Decimal: "decimal"}.get(type(value)) or numbers.type_of(value)


def is_a(value: Value, of: Class | Outside, context: Context) -> bool:
    if is_null(value) or of.name == "object":
        return value is not None
    if isinstance(of, Outside) and of.name in (*_SIMPLE, times.SPAN, times.MOMENT, times.DAY):
        return type_name(value) == of.name
    is_class = isinstance(of, Class) and not _is_interface(of.name.rpartition(".")[2])
    if isinstance(value, Instance):
        lineage = context.lineage(value.of)
        outside = [one.name for one in lineage if isinstance(one, Outside)]
        if of in lineage or any(is_error(one, of.name) for one in outside):
            return True
        if (is_class or is_error(of.name)) and all(map(is_error, outside)):
            return False
    elif is_class and (type_name(value) or isinstance(value, EnumMember | Unlisted)):
        return getattr(value, "of", None) is of
    raise UnknowableError


def _is_interface(name: str) -> bool:
    """By convention. None is in any lineage."""
    return name[:1] == "I" and name[1:2].isupper()


def default_if_known(name: str) -> Value:
    """For a value that the code may well never look at."""
    try:
        return default(name)
    except UnknowableError:
        return UNKNOWN
