"""Which values are equal, and which comes first."""

import math

from whichtests.languages.csharp.semantics import numbers
from whichtests.languages.csharp.semantics.objects import Builder, Keyed, Timed, Unlisted
from whichtests.languages.utf16 import units
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import Closure, EnumMember, Instance, Outside, Stub, UnknowableError, Value

_SHARED = (list, Keyed, Builder)


def plain(value: Value) -> Value:
    """An enumeration's member as its number."""
    return value.value if isinstance(value, EnumMember | Unlisted) else value


def classes_of(value: Value, context: Context) -> list[Class]:
    lineage = context.lineage(value.of) if isinstance(value, Instance) else ()
    return [one for one in lineage if isinstance(one, Class)]


def defines(value: Value, name: str, context: Context) -> bool:
    return any(name in one.methods for one in classes_of(value, context))


def key_of(value: Value, context: Context) -> object:
    """Equal for values that `Equals` takes to be so."""
    if value is None or isinstance(value, str | Timed):
        return value
    if isinstance(value, EnumMember | Unlisted):
        return value.of, int(value.value)
    if isinstance(value, bool) or numbers.type_of(value):
        # An argument has not been converted to the type of the items, so numbers go by their size.
        return isinstance(value, bool), "NaN" if isinstance(value, float) and math.isnan(value) else value
    if isinstance(value, tuple):
        return tuple(key_of(part, context) for part in value)
    if isinstance(value, Instance) and isinstance(value.of, Class) and not defines(value, "Equals", context):
        if not (value.of.is_record or value.of.is_value):
            return id(value)
        return value.of, tuple((name, key_of(value.fields[name], context)) for name in sorted(value.fields))
    if isinstance(value, _SHARED) and getattr(value, "kind", "") in ("[]", "List", "Dictionary", "HashSet"):
        return id(value)
    raise UnknowableError


def equals(left: Value, right: Value, context: Context) -> bool:
    if right is not None and defines(left, "Equals", context):
        return truth(context.call(context.member(left, "Equals"), [right]))
    return is_null(left) and is_null(right) if left is None or right is None else _same(left, right, context)


def _same(left: Value, right: Value, context: Context) -> bool:
    return key_of(left, context) == key_of(right, context)


def is_null(value: Value) -> bool:
    known = (str, int, float, tuple, Instance, EnumMember, Unlisted, Timed, Closure, Stub, Outside, *_SHARED)
    if value is not None and not isinstance(value, known) and not numbers.type_of(value):
        raise UnknowableError
    return value is None


def truth(value: Value) -> bool:
    if not isinstance(value, bool):
        raise UnknowableError
    return value


def order(left: Value, right: Value, context: Context, comparer: Value = None) -> int:
    """As `Comparer<T>.Default` has it, or the comparer that is given."""
    if isinstance(comparer, Closure | Stub):
        return numbers.whole(context.call(comparer, [left, right]))
    if left is None or right is None:
        return is_null(right) - is_null(left)
    if isinstance(left, str) and isinstance(right, str):
        return _order_of_texts(left, right, comparer)
    if comparer is not None:
        raise UnknowableError
    if defines(left, "CompareTo", context):
        return numbers.whole(context.call(context.member(left, "CompareTo"), [right]))
    if isinstance(left, tuple) and isinstance(right, tuple):
        return next(filter(None, (order(*pair, context) for pair in zip(left, right, strict=True))), 0)
    left, right = (one.ticks if isinstance(one, Timed) else plain(one) for one in (left, right))
    if not all(isinstance(one, bool) or (numbers.type_of(one) and one == one) for one in (left, right)):
        raise UnknowableError
    return int(left > right) - int(left < right)


def _order_of_texts(left: str, right: str, comparer: Value) -> int:
    # Alphabets agree on little more than these first letters.
    is_plain = left == right or (left[:1] != right[:1] and all(one[:1] in "abcdefghimnoprstx" for one in (left, right)))
    if comparer is None and not is_plain:
        raise UnknowableError
    if comparer is not None and ignores_case(comparer):
        left, right = folded(left), folded(right)
    return (units(left) > units(right)) - (units(left) < units(right))


def ignores_case(comparison: Value) -> bool:
    """Of an ordinal comparison or comparer. Any other depends on a culture."""
    name = comparison.name.rpartition(".")[2] if isinstance(comparison, Outside) else ""
    if name not in ("Ordinal", "OrdinalIgnoreCase"):
        raise UnknowableError
    return name != "Ordinal"


def folded(text: str) -> str:
    if any(not one.isascii() and (one.upper() != one or one.lower() != one) for one in text):
        raise UnknowableError
    return text.upper()
