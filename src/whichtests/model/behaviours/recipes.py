"""Values as a test would write them. Null, booleans, numbers, text, lists, tuples and mappings stand for themselves."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal

from whichtests.model.behaviours.definitions import Class, Function

Recipe = Any
Arguments = dict[str, Recipe]
"""By parameter, in their order. One that is left out has no entry, and a rest has a list or a mapping."""


@dataclass(frozen=True)
class Made:
    """A value of the language's library, from plain content.

    `set` holds a list; `keyed` and `object` a mapping; `bytes` and `path` text; `decimal` and `bigint` a number; `date`
    the days since 1970; `datetime` the seconds since then, in UTC; `duration` seconds; `char` its code. `object`
    has its keys as members.
    """

    kind: (
        Literal["set", "keyed", "object", "char", "bytes", "path"]
        | Literal["decimal", "bigint", "date", "datetime", "duration"]
    )
    content: Recipe


@dataclass(frozen=True)
class Reference:
    """A name of the project, such as `Colour.RED`."""

    path: str
    name: str


@dataclass(frozen=True)
class Step:
    method: Function
    arguments: Arguments


@dataclass(frozen=True)
class Construction:
    of: Class
    constructor: Function | None
    """Its own, or the one that it inherits."""
    arguments: Arguments = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    """Calls that then bring it into a state. Only a receiver has any."""
    fixture: str = ""
    """A fixture of the project's that stands for the call of the constructor."""


class Marker(Enum):
    ITS_ARGUMENT = "its argument"


@dataclass(frozen=True)
class Callback:
    """A function that takes any arguments."""

    result: Recipe = Marker.ITS_ARGUMENT
    """`ITS_ARGUMENT` gives the first one back."""


@dataclass(frozen=True)
class Unbuildable:
    """A test may pass null in its place, as long as the code never touches it."""

    type: str
    """As the source spells it. Empty if it has none."""
