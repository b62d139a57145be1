"""What is worked out once about a touched function: its edits, its cases, and how its two versions compare."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from whichtests.cases.finder import Case
from whichtests.cases.following.trace import RECEIVER
from whichtests.cases.outside import request_of
from whichtests.cases.traits.words import security_of
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Function
from whichtests.planning.analysts.coverage.comparing import Versions
from whichtests.planning.analysts.coverage.edits import Edits, head_of
from whichtests.planning.analysts.coverage.telling import Teller
from whichtests.planning.findings import Level, Priority
from whichtests.planning.subject import Finding, Subject, Touched
from whichtests.strategy.wording import wording_of

_GUARDED = ("authentication", "authorisation", "session", "cryptography")
_JOINING = (code.Return, code.Collection, code.Operation)
_OF_LOGIC = ("boundary", "negative", "failure", "time-out", "branch")


class Study:
    def __init__(self, subject: Subject, touched: Touched, moved: Sequence[Function]) -> None:
        self.subject, self.touched = subject, touched
        self.function, self.old = function, old = touched.function, touched.old
        self.edits = Edits(function, old, moved)
        self.start = request_of(function) or ("a rendering" if function.renders else "a call")
        self.teller = Teller(function, touched.file.module, self.start)
        self.entry = next(iter(subject.way_in(function)), function)
        self.versions = Versions(subject, function, old) if old else None

    @cached_property
    def fresh(self) -> set[Node]:
        """The expressions that the old function did not have in that place."""
        fresh, key = set[Node](), self.edits.key
        for edit in (one for one in self.edits.all if one.kind != "removed"):
            before = {key(one) for one in code.walk(head_of(edit.former))} if edit.former else set()
            nodes = code.walk(head_of(edit.node), into_functions=False)
            fresh.update(one for one in nodes if not before or key(one) not in before)
        return fresh

    @cached_property
    def cases(self) -> list[Case]:
        """A public caller's come first, as far as they lead into this function."""
        own = self.subject.find(self.function).cases
        outer = self.subject.find(self.entry).cases if self.entry is not self.function else []
        return [*filter(self._enters, outer), *own]

    def _enters(self, case: Case) -> bool:
        decisions = case.lead.run.trace.decisions.values() if case.lead else ()
        return any(hits[0].site.function is self.function for hits in decisions)

    def told(self, case: Case) -> tuple[str, str]:
        """Its input, and its result if that is known."""
        given, expected = wording_of(case, self.subject.outsides, by_request=case.function.route is not None)[:2]
        values = [(name, value) for name, value in case.arguments.items() if name != RECEIVER]
        if case.function.route and values and all(type(value) in (int, float, bool, str) for _, value in values):
            # A request has no positions to pass its values by.
            named = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in values)
            _, when, conditions = given.partition(", when `")
            given = f"{request_of(case.function)} with {named}{when}{conditions}"
        return given, expected

    def finding(self, kind: str, line: int, **fields: Any) -> Finding:
        """It cites the nearest changed line, since a statement may start above its first."""
        is_joined = self.function.route or self.touched.file.layer.level == "integration"
        level: Level = "integration" if is_joined else "unit"
        line = min(self.touched.changed, key=lambda one: (one < line, abs(one - line)))
        fields.setdefault("function", self.function)
        return Finding(
            priority=self._priority(kind), level=level, kind=kind, path=self.function.path, line=line, **fields
        )

    @property
    def _is_fixed_text(self) -> bool:
        """A getter of literal text, whose test could only repeat it."""
        nodes = [one for one in code.walk(self.function.body) if not isinstance(one, _JOINING)]
        is_text = all(isinstance(one, code.Constant) and isinstance(one.value, str) for one in nodes)
        return self.function.binding == "getter" and is_text

    def _priority(self, kind: str) -> Priority:
        traits = self.touched.traits
        guards = any(one.kind in _GUARDED for one in traits.security) and security_of(self.function.name)
        if guards and kind in ("negative", "boundary"):
            return "CRIT"
        if traits.is_cosmetic or self._is_fixed_text:
            return "MED" if kind in _OF_LOGIC else "LOW"
        return "HIGH" if kind in _OF_LOGIC or (self.old and kind != "edge") else "MED"
