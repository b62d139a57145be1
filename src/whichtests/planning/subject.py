"""What the analysts are shown, and what they hand back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from whichtests.cases.finder import Case, Findings
from whichtests.cases.following.state import Shared
from whichtests.cases.outside import Outsides, Sketch
from whichtests.cases.runs import Branch
from whichtests.cases.traits.records import Traits
from whichtests.config import Settings
from whichtests.graph.delta import Seed
from whichtests.model.behaviours.definitions import Function, Module
from whichtests.model.changes import Status
from whichtests.model.suites import Suite
from whichtests.model.tree import Tree
from whichtests.planning.findings import Level, Priority


class Layer(NamedTuple):
    name: str
    level: Level | None
    """Of its usual kind of test. None where it needs none, as tests and documents do."""
    kind: str = ""
    """Where that is not a test of its functions: `smoke run`, `lint and dry run`."""


@dataclass(eq=False, kw_only=True)
class TouchedFile:
    path: str
    status: Status
    old_path: str
    layer: Layer
    is_test: bool
    lines: Sequence[str]
    old_lines: Sequence[str]
    added: set[int]
    """The new and edited lines, without blank ones and comments. All lines, for a file that was named."""
    removed: dict[int, list[int]]
    """By the line that now stands there, the old lines that went or were edited."""
    symbols: list[str]
    """Those whose code differs. Empty where only comments, formatting or types do."""
    retyped: list[Seed] = field(default_factory=list)
    """The symbols of which only the types differ."""
    module: Module | None
    old_module: Module | None

    def first_change(self, start: int, end: int) -> int:
        """The first added line between these, or else the first from which something went. 0 if there is neither."""
        added, removed = ([line for line in lines if start <= line <= end] for lines in (self.added, self.removed))
        return min(added or removed, default=0)


@dataclass(eq=False, kw_only=True)
class Touched:
    """A function whose code is new or differs."""

    function: Function
    file: TouchedFile
    traits: Traits
    old: Function | None
    """None if it is new, or its file was named."""
    changed: set[int]
    """Never empty. A removal counts on the line that now stands there."""


@dataclass(eq=False, kw_only=True)
class Subject:
    files: list[TouchedFile]
    """After any narrowing. With tests and documents."""
    functions: list[Touched]
    is_whole: bool
    """Files were named, so all of their code counts, and nothing of it is news."""
    settings: Settings
    tree: Tree
    old_tree: Tree
    suites: Sequence[Suite]
    shared: Shared
    old_shared: Shared
    find: Callable[[Function], Findings]
    """The case finder, which remembers its answers."""
    find_before: Callable[[Function], Findings]
    """The same, for an old function."""
    readers: Callable[[str, str], list[Function]]
    """The functions that use a file's value, the nearest first."""
    type_tests: Callable[[str, str], str]
    """The likeliest test file that asserts on the types of a file's symbol. Empty if none does."""
    way_in: Callable[[Function], list[Function]]
    """From the nearest public caller down to the function itself. Empty if it is private and has no such caller."""

    @cached_property
    def outsides(self) -> Outsides:
        return Outsides(self.shared)

    @cached_property
    def sources(self) -> list[TouchedFile]:
        return [file for file in self.files if file.layer.level]


@dataclass(kw_only=True)
class Finding:
    """A test that may be needed. The sweeps decide what becomes of it."""

    priority: Priority
    level: Level
    kind: str
    title: str
    """Short, and without the function's name: `rejects qty 101`."""
    path: str
    line: int
    """A changed one."""
    input: str
    expected: str
    rationale: str
    function: Function | None = None
    """Whose test it is. If that is private, the sweeps move it to a public caller."""
    symbol: str = ""
    """For a finding without a function."""
    analyst: str = ""
    """Filled in by the planner."""
    is_security: bool = False
    by_model: bool = False

    cases: tuple[Case | Sketch, ...] = ()
    """It is already tested if tests have all of these."""
    branch: Branch | None = None
    """Or if one is followed through this."""
    marks: tuple[str, ...] = ()
    """Or if one that reaches the code has all of these in its text. With none of the three, if the change has one."""
    signs: tuple[str, ...] = ()
    """Like `marks`, but any one of them is enough."""
    is_news: bool = False
    """Only the change's own tests or a coverage report can show it, as when older tests pass either way."""

    sides: tuple[tuple[str, str], ...] = ()
    """For a limit, the input and the result of each of `cases`."""
    is_vague: bool = False
    """No input of a public function was found for it, so it only names a condition."""
    is_implied: bool = False
    """Any other request to its function shows as much."""
    needs_change: str = ""
    """What the shipped code needs before the test can pass. It is then blocked."""
    need: Literal["now", "deferred", "dropped"] = "now"
    trigger: str = ""
    """What would revive one that is not needed now. Its `rationale` says why not."""
    destination: str = ""
    """Only where the analyst knows better than the planner."""
    follow: str = ""
    merges: object = field(default=None, repr=False)
    """Findings on one function with the same value here are one test. The first of the highest priority stays."""
