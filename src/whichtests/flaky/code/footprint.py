"""What a test touches: signs of unsteadiness, and state that outlives it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from whichtests.model.behaviours.unsteady import SignKind

_DEEPEST = 4
_MANY_CALLS = 40
FILES = "<files>"
"""The home of the files at fixed paths."""


class State(NamedTuple):
    home: str
    """The file or the registry that holds it. Empty for what belongs to the process."""
    steps: tuple[str, ...]
    line: int = 0

    def inner(self, step: str) -> "State":
        return self._replace(steps=(*self.steps, step)) if step and len(self.steps) < _DEEPEST else self

    def holds(self, other: "State") -> bool:
        return (self.home, self.line, self.steps) == (other.home, other.line, other.steps[: len(self.steps)])

    @property
    def name(self) -> str:
        return ".".join(self.steps)


class Place(NamedTuple):
    file: str
    line: int
    text: str


class Sign(NamedTuple):
    kind: SignKind
    place: Place
    in_set_up: bool


Manner = Literal["changes", "fills", "replaces", "switches"]
"""A cache is filled, a mock replaces something, and a switch is thrown for the whole process."""


class Write(NamedTuple):
    place: Place
    manner: Manner


@dataclass
class Footprint:
    line: int = 0
    is_isolated: bool = True
    """Tests of other files cannot touch its modules."""
    shares_threads: bool = False
    """Tests that run at the same time do so in one process."""
    signs: list[Sign] = field(default_factory=list)
    reads: dict[State, Place] = field(default_factory=dict)
    writes: dict[State, Write] = field(default_factory=dict)
    undone: dict[State, Write] = field(default_factory=dict)
    """The changes that last only as long as it runs."""
    renewed: set[State] = field(default_factory=set)
    """What its set-up replaces or empties."""
    cleaned: set[State] = field(default_factory=set)
    """What it puts back or empties when it ends."""
    patches: bool = False
    """It replaces something for as long as it runs."""
    texts: set[str] = field(default_factory=set)
    """The constants on its way."""
    own_texts: set[str] = field(default_factory=set)
    """Those of its own file."""
    pinned: set[str] = field(default_factory=set)
    """The kinds of sign that it takes control of, as with a seed or a fake clock."""

    calls: int = 0

    @property
    def is_wide(self) -> bool:
        """In this much code, something unsteady always turns up."""
        return self.calls > _MANY_CALLS

    @cached_property
    def places(self) -> set[Place]:
        return {sign.place for sign in self.signs}

    def first(self, *kinds: SignKind) -> Sign | None:
        """One of the test's own, rather than one of its set-up."""
        found = (sign for sign in self.signs if sign.kind in kinds and sign.kind not in self.pinned)
        return min(found, key=lambda sign: sign.in_set_up, default=None)
