"""The values of .NET's library that Python has no twin of."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.values import Opaque, ThrownError, UnknowableError, Value

QUERY = "query"
_MAX_SIZE = 100_000


class Listed(list[Value]):
    """An array, a list, a queue, a stack (its top first) or the result of a query."""

    def __init__(self, items: Iterable[Value] = (), kind: str = "", item: str = "") -> None:
        super().__init__(items)
        check_size(len(self))
        self.kind = kind
        """The head of its type. Empty if the compiler chooses one."""
        self.item = item
        """The type of its items, if it is known."""
        self.failure: ThrownError | None = None
        """A query is worked out at once, but raises only when it is read."""
        self.sources: list[tuple[list[Value], list[Value]]] = []
        """What a query reads, each with what it then held."""


class Keyed(Opaque):
    """A dictionary or a set."""

    def __init__(self, kind: str, types: tuple[str, ...] = (), *, ignores_case: bool = False) -> None:
        self.kind = kind
        self.types = types
        self.ignores_case = ignores_case
        self.pairs: dict[object, tuple[Value, Value]] = {}
        self.has_gaps = False
        """What is added after a removal takes a free place, and not the last."""
        self.is_in_order = not kind.startswith(("Immutable", "Frozen", "Concurrent", "Sorted"))

    @property
    def is_set(self) -> bool:
        return self.kind.endswith("Set")


class Zero(int):
    """The sum of no items, which has a type only once it is converted to one."""


class Pair(NamedTuple):
    Key: Value
    Value: Value


class Labelled(tuple[Value, ...]):
    """A tuple whose parts have names."""

    labels: tuple[str, ...] = ()


@dataclass(eq=False, repr=False)
class Grouping(Opaque):
    key: Value
    items: list[Value]


@dataclass(eq=False, repr=False)
class Builder(Opaque):
    """A `StringBuilder`."""

    text: str = ""


@dataclass(eq=False, repr=False)
class Deferred(Opaque):
    """A `Lazy`."""

    factory: Value
    made: list[Value] = field(default_factory=list)


@dataclass(frozen=True)
class Unlisted:
    """A value of an enumeration that none of its members has."""

    of: Class
    value: int


@dataclass(frozen=True)
class Timed:
    """A `TimeSpan`, or a `DateTime` or `DateOnly` as the time since 1970."""

    kind: str
    ticks: int


@dataclass(frozen=True)
class FromEnd:
    places: int


@dataclass(frozen=True)
class Between:
    start: Value
    end: Value


def check_size(size: int) -> None:
    if size > _MAX_SIZE:
        raise UnknowableError
