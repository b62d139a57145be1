"""The values that JavaScript has beyond Python's own. Text is held as characters, and as UTF-16 only in passing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from whichtests.languages import utf16
from whichtests.languages.javascript.semantics.numbers import BigInt, Number, is_number
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import (
    UNDEFINED,
    UNKNOWN,
    Closure,
    Inert,
    Instance,
    Method,
    Opaque,
    Outside,
    Stub,
    ThrownError,
    UnknowableError,
    Unknown,
    Value,
)

MAX_ITEMS = 20_000
MAX_CHARACTERS = 1_100_000
_TAKES_ANY_NUMBER = 0x04
HOLE = Unknown()
"""A place in an array that was never filled. Some operations take it for undefined, and others skip it."""
Native = Callable[..., Value]
"""A function of the library. It takes the context, then a method's owner, then the arguments."""


@dataclass(slots=True)
class Keyed:
    """A `Map`, a `Set`, or a weak one of either."""

    kind: str
    pairs: dict[object, tuple[Value, Value]] = field(default_factory=dict)

    def put(self, key: Value, value: Value) -> None:
        key = 0 if is_number(key) and key == 0 else key
        self.pairs[identity(key)] = key, key if self.kind.endswith("Set") else value


@dataclass(slots=True)
class Date:
    time: Number


@dataclass(slots=True, eq=False)
class Regex:
    pattern: str
    flags: str
    position: int = 0


@dataclass(eq=False, repr=False)
class Bound(Opaque):
    """A function that the library makes."""

    run: Callable[[Context, Sequence[Value]], Value]


class Match(list[Value]):
    """An array that also has `index`, `input` and `groups`."""

    members: dict[str, Value]


class Bare(dict[str, Value]):
    """An object without a prototype."""


def known(value: Value) -> Value:
    if isinstance(value, Unknown | Inert):
        raise UnknowableError
    return value


def is_absent(value: Value) -> bool:
    return known(value) is None or value is UNDEFINED


def is_primitive(value: Value) -> bool:
    return is_absent(value) or isinstance(value, str | int | float | BigInt)


def is_function(value: Value) -> bool:
    if isinstance(known(value), Class):
        return not value.enumerates
    if isinstance(value, Outside):
        if value.package or not (is_prototype(value) or _is_library_function(value.name)):
            raise UnknowableError
        return not is_prototype(value)
    return isinstance(value, Closure | Method | Stub | Bound)


def is_prototype(value: Value) -> bool:
    return isinstance(value, Outside) and value.name.endswith(".prototype") and _is_library_function(value.name[:-10])


def _is_library_function(name: str) -> bool:
    from whichtests.languages.javascript.semantics.library import FUNCTIONS

    return name in FUNCTIONS


def identity(value: Value) -> object:
    """Equal for values that a `Map` takes for the same key."""
    if isinstance(value, Outside) and not (is_function(value) or is_prototype(value)):
        raise UnknowableError
    if isinstance(value, Outside):
        return value
    if isinstance(value, Closure) and value.scope is None:
        return value.function
    if isinstance(value, Method):
        raise UnknowableError
    if not is_primitive(value):
        return "object", id(value)
    return "number" if is_number(value) else type(value), "NaN" if value != value else value


def characters(text: str) -> str:
    check_size(len(text), MAX_CHARACTERS)
    return utf16.characters(text)


def check_size(size: Number, limit: int = MAX_ITEMS) -> None:
    if size > limit:
        raise UnknowableError


def failure(name: str, message: Any = UNKNOWN) -> ThrownError:
    """A message is given only where all versions of the engine agree on it."""
    return ThrownError(Instance(Outside(name), {"message": message}))


def apply(native: Native, *arguments: Value) -> Value:
    """Missing arguments are undefined, and further ones are ignored."""
    code = native.__code__
    padded = (*arguments, *[UNDEFINED] * (code.co_argcount - len(arguments)))
    return native(*(padded if code.co_flags & _TAKES_ANY_NUMBER else padded[: code.co_argcount]))
