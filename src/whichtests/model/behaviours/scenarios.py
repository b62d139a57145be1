"""Tests that are to be written, and where. A language's `writing.write_tests(assignment)` gives the file's text."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from whichtests.model.behaviours.definitions import Function
from whichtests.model.behaviours.recipes import Arguments, Construction, Recipe, Reference
from whichtests.model.behaviours.semantics import Program
from whichtests.model.behaviours.values import Outside
from whichtests.model.resolving import Resolver
from whichtests.model.tree import Tree


class Heading(StrEnum):
    HAPPY = "happy path"
    ERROR = "error path"
    EDGE = "edge cases"
    BOUNDARY = "boundaries"


class Check(NamedTuple):
    subject: Literal["result", "receiver"]
    """The result of a generator is the list of its items, and that of a constructor the new instance."""
    member: str
    """Empty for the subject itself."""
    value: Recipe
    """A float is compared with a tolerance where it is not exact."""


class Returns(NamedTuple):
    checks: tuple[Check, ...]
    """Never empty."""
    is_awaited: bool = False
    """The call gives a promise of this, even if the function is not marked as asynchronous."""


class Raises(NamedTuple):
    error: Reference | Outside | None
    """None if a test cannot name its class. Then `message` is not empty."""
    message: str
    """The whole of it. Empty if it is not known."""
    is_awaited: bool = False


class Todo(NamedTuple):
    reason: str


@dataclass(frozen=True, kw_only=True)
class Scenario:
    title: str
    """Without the function's name, and unique among its scenarios: `rejects qty 0`."""
    heading: Heading
    function: Function
    receiver: Construction | None
    arguments: Arguments
    expected: Returns | Raises | Todo
    has_input: bool = True
    """False for a todo for which no call was found."""


@dataclass(frozen=True, kw_only=True)
class Assignment:
    scenarios: Sequence[Scenario]
    """By function, and then by heading. All are about one file."""
    destination: str
    """Imports must work from there."""
    runner: str
    """Empty if the project has none."""
    project: str = ""
    """The file of the one that compiles the destination, where there are projects."""
    models: Sequence[str]
    """Test files whose manner to follow, the nearest first. The target's own comes first, if it has one."""
    tree: Tree
    resolver: Resolver
    program: Program
