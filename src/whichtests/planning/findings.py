"""What `plan` answers. The fields' names are the keys of the JSON, and so are promised."""

from typing import Literal

from msgspec import Struct

from whichtests.model.changes import Base
from whichtests.selection.findings import Gap

Priority = Literal["CRIT", "HIGH", "MED", "LOW"]
Level = Literal["unit", "integration", "e2e", "chatbot"]
Size = Literal["small", "medium", "large"]
RiskClass = Literal["one-way-door", "api-change", "refactor", "pure-additive"]


class Proposal(Struct, frozen=True, kw_only=True):
    id: str
    priority: Priority
    analyst: str
    level: Level
    kind: str
    """`boundary`, `negative`, `contract`, `smoke run` and the like."""
    security: bool
    """No cap applies to it."""
    title: str
    file: str
    line: int
    symbol: str
    """What the test calls. `file` and `line` stay on the changed code."""
    input: str
    expected: str
    rationale: str
    destination: str
    follow: str
    """A neighbouring test or fixture, with its place. Empty in a new file."""
    framework: str = ""
    """That of the destination, where its runner serves several."""
    by_model: bool = False


class SetAside(Struct, frozen=True, kw_only=True):
    title: str
    analyst: str
    file: str
    line: int
    symbol: str
    reason: str
    trigger: str
    """What would revive it."""
    by_model: bool = False


class Blocked(Struct, frozen=True, kw_only=True):
    title: str
    priority: Priority
    analyst: str
    security: bool
    file: str
    line: int
    symbol: str
    input: str
    rationale: str
    change: str
    """What the shipped code in `file` needs first."""
    other_users: list[str]
    """The other source files that load it."""
    by_model: bool = False


class PlannedFile(Struct, frozen=True):
    path: str
    status: str
    layer: str
    symbols: list[str]


class ModelPart(Struct, frozen=True, kw_only=True):
    """What a model added, beside its items."""

    name: str
    analysts: list[str] = []
    """Those whose reply could be used."""
    discarded: int = 0
    """How many of its findings were malformed, cited nothing in scope, or were too many."""
    question: str = ""
    answer: str = ""
    summary: str = ""
    """As the last pass left it. Empty if there was none, or it failed."""
    reworded: bool = False


class Plan(Struct, frozen=True, kw_only=True):
    base: Base
    scope: Literal["change", "files", "project"]
    focus: str
    files: list[PlannedFile]
    size: Size
    mode: Literal["focused", "full"]
    size_reason: str
    risk_class: RiskClass
    risk_reason: str
    escalation: str
    """For a one-way door, the line that asks for more review."""
    skipped: str | None
    analysts: list[str] = []
    proposals: list[Proposal] = []
    """By priority."""
    more: int = 0
    """How many lie past the risk class's ceiling, or past forty."""
    already_tested: int = 0
    deferred: list[SetAside] = []
    dropped: list[SetAside] = []
    blocked: list[Blocked] = []
    gaps: list[Gap] = []
    """The changed symbols that no test reaches."""
    functions: int = 0
    """How many are in scope."""
    tests: list[str] = []
    """The existing ones to run."""
    commands: list[str] = []
    notes: list[str] = []
    model: ModelPart | None = None
