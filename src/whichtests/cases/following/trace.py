"""What was seen on the way through a function."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Function
from whichtests.model.behaviours.recipes import Recipe
from whichtests.model.behaviours.values import ThrownError, Value

Place = tuple[object, ...]
"""A parameter's name, and the keys that lead from there to a part of its value."""
Origins = frozenset[Place]
Held = tuple[Value, Origins]
"""A value, and the inputs that it was made from."""

RECEIVER = "<receiver>"
NOWHERE: Origins = frozenset()
_HITS_KEPT = 8
_HINTS_KEPT = 24


class State(NamedTuple):
    """The last key of a place that is a field of the receiver, which only a call can change."""

    field: str


class Site(NamedTuple):
    node: Node
    function: Function
    anchor: int
    """The line of the function that is being tested from which it was reached."""
    is_near: bool
    """It is in that function, or in a helper that is a part of what it does."""


class Decision(NamedTuple):
    site: Site
    outcome: bool
    origins: Origins
    kind: Literal["test", "comparison", "divisor", "index", "assumption"] = "test"
    operator: str = ""
    left: Held = (None, NOWHERE)
    right: Held = (None, NOWHERE)


class Doubt(NamedTuple):
    """A reason not to vouch for how the run ends."""

    site: Site
    origins: Origins
    reason: str
    """Follows `it`: `calls db.save`."""
    assumed: bool | None = None
    """What a condition that is not known was taken to be."""


class Use(NamedTuple):
    site: Site
    operation: str
    operands: tuple[Held, ...]


class Mishap(NamedTuple):
    """An operation that raised, or that went wrong in silence."""

    site: Site
    origins: Origins
    reason: str = ""
    is_clear: bool = True
    """Nothing unknown had touched its inputs before."""
    is_void: bool = False
    """An operand was null or empty."""
    looks_ordinary: bool = False
    """Nothing in its result shows that it went wrong."""


@dataclass
class Trace:
    decisions: dict[Node, list[Decision]] = field(default_factory=dict)
    last_decision: Decision | None = None
    """Of those near ones that an input or something unknown had a part in."""
    doubts: list[Doubt] = field(default_factory=list)
    doubts_in_set_up: int = 0
    uses: dict[Node, Use] = field(default_factory=dict)
    """The first time that each operation met an input."""
    passed: set[Node] = field(default_factory=set)
    """The operations that succeeded."""
    hints: dict[Place, list[Value]] = field(default_factory=dict)
    """The other values that each input met."""
    warnings: list[Mishap] = field(default_factory=list)
    caught: list[Mishap] = field(default_factory=list)
    lines: set[int] = field(default_factory=set)
    """Of the tested function's own statements."""
    result: Value = None
    thrown: ThrownError | None = None
    ending: Mishap | None = None
    """The statement that returned, or what raised."""
    is_set_up: bool = False
    """False if building the inputs raised."""
    wrapper: str = ""
    """A decorator that may change what the function's callers see."""
    is_cut_short: bool = False
    is_awaited: bool = False
    receiver: Value = None
    state_before: dict[str, Recipe] = field(default_factory=dict)
    """What a test can read of the receiver."""
    state_after: dict[str, Recipe] = field(default_factory=dict)
    result_fields: dict[str, Recipe] = field(default_factory=dict)
    """The same of a result that is an instance."""
    spoiled: frozenset[int] = frozenset()
    steps: int = 0

    def decide(self, decision: Decision) -> None:
        is_told = decision.origins or decision.kind == "assumption"
        if is_told and decision.site.is_near and decision.kind not in ("divisor", "index"):
            self.last_decision = decision
        hits = self.decisions.setdefault(decision.site.node, [])
        if len(hits) < _HITS_KEPT or all(hit.outcome != decision.outcome for hit in hits):
            hits.append(decision)

    def use(self, site: Site, operation: str, operands: tuple[Held, ...]) -> None:
        self.uses[site.node] = Use(site, operation, operands)
        for _, origins in operands:
            others = [value for value, theirs in operands if origins.isdisjoint(theirs)]
            for place in origins:
                if len(hints := self.hints.setdefault(place, [])) < _HINTS_KEPT:
                    hints += others

    def is_clear(self, origins: Origins) -> bool:
        roots = {place[0] for place in origins}
        return not any(not roots or roots & {place[0] for place in doubt.origins} for doubt in self.doubts)
