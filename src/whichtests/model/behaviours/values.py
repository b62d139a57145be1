"""What an expression comes to when a function is followed on one input.

Null, booleans, numbers, text, lists and literal mappings are Python's own. A language adds what else it needs.
"""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NoReturn

from whichtests.model.behaviours.definitions import Class, Function

Value = Any


class Special(Enum):
    UNDEFINED = "undefined"


UNDEFINED = Special.UNDEFINED
"""The second null of languages that have one."""


class UnknowableError(Exception):
    """The result cannot be worked out. It is always right to raise this, and never right to guess."""


class Opaque:
    """Any use that Python's own operations make of it raises, so none can give a wrong result, however deep it lies."""

    def _refuse(self, *arguments: object) -> NoReturn:
        raise UnknowableError


_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift")
for _name in (
    *("eq", "ne", "lt", "le", "gt", "ge", "hash", "bool", "len", "iter", "contains", "getitem", "setitem", "delitem"),
    *("str", "repr", "format", "int", "float", "index", "round", "neg", "pos", "abs", "invert", "fspath", "call"),
    *_ARITHMETIC,
    *(f"r{name}" for name in _ARITHMETIC),
):
    setattr(Opaque, f"__{_name}__", Opaque._refuse)


class Unknown(Opaque):
    pass


UNKNOWN = Unknown()


class Inert(Opaque):
    """Something whose every use succeeds and changes nothing that matters, such as a logger or a lock."""


INERT = Inert()


@dataclass(frozen=True)
class Outside:
    """A name of the language itself or of a package: `len`, `Math.max`, `os.path.join`, `node:path.join`."""

    name: str
    package: str = ""
    """The specifier that it was imported from. Empty for a name that needs no import."""


@dataclass(eq=False, repr=False)
class Instance(Opaque):
    """An object of one of the project's classes, or any error."""

    of: Class | Outside
    fields: dict[str, Value] = field(default_factory=dict)
    """An error of the language's own has its text under `message`."""
    origins: dict[str, Any] = field(default_factory=dict)
    """The inputs that each field came from."""


@dataclass(eq=False, repr=False)
class Closure(Opaque):
    function: Function
    scope: Any = None
    receiver: Value = None


@dataclass(eq=False, repr=False)
class Stub(Opaque):
    """A function that a test passes. Without a result it gives its first argument back."""

    result: tuple[Value, Any] | None


@dataclass(eq=False, repr=False)
class Cell(Opaque):
    """Where a callee leaves what it assigns to an argument."""

    value: Value = UNKNOWN


@dataclass(eq=False, repr=False)
class Method(Opaque):
    """A member of one of the language's own values, waiting to be called."""

    owner: Value
    name: str


@dataclass(eq=False, repr=False)
class Namespace(Opaque):
    """A module of the project."""

    path: str


@dataclass(eq=False, repr=False)
class Stream(Opaque):
    """A generator or an iterator, with the items that are still to come."""

    items: list[Value]


@dataclass(eq=False, repr=False)
class Settled(Opaque):
    """A promise or a coroutine."""

    value: Value = None
    thrown: "ThrownError | None" = None


@dataclass(frozen=True, eq=False)
class EnumMember:
    of: Class
    name: str
    value: Value

    def __eq__(self, other: object) -> bool:
        if isinstance(other, EnumMember) and other.of is self.of:
            return other.name == self.name
        return self.of.enumerates == "both" and bool(self.value == other)

    def __hash__(self) -> int:
        return hash(self.value if self.of.enumerates == "both" else self.name)


class ThrownError(Exception):
    """The code that is followed raises `error`."""

    def __init__(self, error: Value, *, is_fault: bool = True) -> None:
        self.error = error
        self.is_fault = is_fault
        """The language raised it, and no statement of the project's."""
        self.path, self.line, self.text = "", 0, ""
        """Where, which is filled in on its way out."""


def fault(name: str, message: str = "", package: str = "") -> ThrownError:
    return ThrownError(Instance(Outside(name, package), {"message": message}))
