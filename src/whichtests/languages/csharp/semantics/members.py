"""The properties and methods of the library's values."""

from collections.abc import Sequence

from whichtests.languages.csharp.semantics import numbers, patterns, queries, sequences, strings, tables, texts, times
from whichtests.languages.csharp.semantics.comparing import equals, order, plain
from whichtests.languages.csharp.semantics.conversions import implicit, type_name
from whichtests.languages.csharp.semantics.objects import (
    QUERY,
    Builder,
    Deferred,
    Grouping,
    Keyed,
    Listed,
    Pair,
    Timed,
    Unlisted,
)
from whichtests.languages.csharp.semantics.spelling import ARRAY, SPANS
from whichtests.languages.utf16 import units
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import (
    EnumMember,
    Instance,
    Settled,
    Stream,
    UnknowableError,
    Value,
    fault,
)

_SIZES = ("Length", "Count")
_ENUMERABLE = (list, str, Keyed, Stream, Grouping)


def _is_nullable(value: Value) -> bool:
    """Whether it may stand in a `Nullable`."""
    is_plain = bool(type_name(value)) and not isinstance(value, str)
    is_struct = isinstance(value, Instance) and getattr(value.of, "is_value", False)
    return is_plain or is_struct or isinstance(value, EnumMember | Unlisted | tuple)


def member(owner: Value, name: str, context: Context) -> Value:
    if owner is None and name != "HasValue":
        # Its type would tell whether it is a `Nullable`.
        raise fault(
            "InvalidOperationException or NullReferenceException" if name == "Value" else "NullReferenceException"
        )
    if isinstance(owner, Pair) and name in owner._fields:
        return getattr(owner, name)
    if name in ("HasValue", "Value") and (owner is None or _is_nullable(owner)):
        return owner if name == "Value" else owner is not None
    if name in (*_SIZES, "IsEmpty") and isinstance(owner, str | list | Keyed | Builder):
        text = owner.text if isinstance(owner, Builder) else owner
        size = len(units(text) if isinstance(text, str) else text.pairs if isinstance(text, Keyed) else text)
        return size if name in _SIZES else not size
    if isinstance(owner, Keyed) and name in ("Keys", "Values"):
        return tables.view(owner, name)
    if isinstance(owner, tuple):
        labels = getattr(owner, "labels", ())
        return owner[labels.index(name) if name in labels else int(name.removeprefix("Item")) - 1]
    if isinstance(owner, Timed):
        return times.member(owner, name)
    if isinstance(owner, Deferred) and name == "Value":
        owner.made = owner.made or [context.call(owner.factory, [])]
        return owner.made[0]
    if isinstance(owner, Grouping) and name == "Key":
        return owner.key
    if isinstance(owner, Settled) and name == "Result" and not owner.thrown:
        return owner.value
    if isinstance(owner, Instance) and name == "Message" and isinstance(owner.fields.get("message"), str):
        return owner.fields["message"]
    raise UnknowableError


def index(owner: Value, key: Value, context: Context) -> Value:
    if isinstance(owner, Keyed):
        return tables.get(owner, key, context)
    if isinstance(owner, Instance):
        return context.call(context.member(owner, "this[]"), [key])
    return sequences.index(owner.text if isinstance(owner, Builder) else owner, key)


def store(owner: Value, key: Value, value: Value, context: Context, *, is_member: bool) -> None:
    if owner is None:
        raise fault("NullReferenceException")
    if isinstance(owner, Keyed) and not is_member:
        tables.put(owner, key, value, context)
    elif isinstance(owner, Listed) and not is_member and owner.kind:
        owner[sequences.place(owner, key)] = implicit(value, owner.item, context)
    else:
        raise UnknowableError


def check_owner(owner: Value, name: str) -> None:
    """Of a method that is about to be called."""
    if owner is None and name in queries.METHODS and name not in ("Contains", "Reverse", "Append", "ToArray"):
        raise fault("ArgumentNullException")
    if owner is None and name not in ("GetValueOrDefault", "ToString", "Equals", "GetHashCode", "AsSpan"):
        raise fault("NullReferenceException")


def call(owner: Value, name: str, arguments: Sequence[Value], context: Context) -> Value:
    if name == "GetValueOrDefault" and (_is_nullable(owner) or (owner is None and len(arguments) == 1)):
        return arguments[0] if owner is None else owner
    if owner is None:
        raise UnknowableError
    if isinstance(owner, str) and name in strings.METHODS:
        return strings.call(owner, name, *arguments)
    if name == "ToString":
        styles = [one for one in arguments if one != texts.INVARIANT]
        return texts.text_of(owner, context, *styles, is_invariant=len(styles) < len(arguments))
    if name == "Equals":
        return _equals(owner, context, *arguments)
    if name == "CompareTo" and not isinstance(owner, Instance):
        return _compare_to(owner, context, *arguments)
    if name == "HasFlag":
        return bool(plain(owner) & plain(arguments[0]) == plain(arguments[0]))
    if name == "Invoke":
        return context.call(owner, arguments)
    if isinstance(owner, Settled) and name in ("ConfigureAwait", "AsTask"):
        return owner
    if isinstance(owner, patterns.Regex):
        return patterns.call(owner, name, *arguments)
    if isinstance(owner, Builder):
        return strings.build(owner, name, context, *arguments)
    if isinstance(owner, Timed):
        return times.call(owner, name, *arguments)
    if isinstance(owner, Keyed) and name in tables.METHODS:
        return tables.call(owner, name, context, *arguments)
    if isinstance(owner, Listed) and (method := sequences.METHODS.get(owner.kind, {}).get(name)):
        return method(context, owner, *arguments)
    # A list, a span and, by the version of C#, an array reverse themselves.
    is_in_place = name == "Reverse" and getattr(owner, "kind", QUERY) in ("List", ARRAY, *SPANS)
    if isinstance(owner, _ENUMERABLE) and name in queries.METHODS and not is_in_place:
        return queries.call(owner, name, context, *arguments)
    raise UnknowableError


def _equals(owner: Value, context: Context, other: Value) -> bool:
    """Between numbers of two types it depends on which overload fits."""
    if numbers.type_of(owner) != numbers.type_of(other) and other is not None:
        raise UnknowableError
    return equals(owner, other, context)


def _compare_to(owner: Value, context: Context, other: Value) -> int:
    name = numbers.type_of(plain(owner))
    if name in ("char", "byte", "sbyte", "short", "ushort"):
        return int(plain(owner) - plain(other))
    return order(owner, other, context)
