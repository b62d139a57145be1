"""What the readers of a test's, fixture's or helper's code keep track of, in any language."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from tree_sitter import Node

from whichtests.languages.audits import SWALLOWED, ClockFlow, Verdict, line_of, note_touch, quote, text_of
from whichtests.model.audits import Assertion, AssertionKind, Unit


class AuditedBody(ABC):
    def __init__(self, unit: Unit, top: Node) -> None:
        self._unit = unit
        self._top = top
        self._locals: set[str] = set()
        self._is_read: dict[str, bool] = {}
        self._results: dict[str, str] = {}
        """The callee that each local got its value from."""
        self._passed: set[str] = set()
        self._mocks: set[str] = set()
        self._calls_a_mock = self._calls_real_code = False
        self._clock = ClockFlow()
        self._asserting = 0
        self._handlers: dict[str, Callable[[Node], None]] = {}

    def read(self, node: Node) -> None:
        self._handlers.get(node.type, self._inside)(node)

    def finish(self) -> None:
        unit = self._unit
        unit.reads = [name for name, is_read in self._is_read.items() if is_read and name not in self._locals]
        unit.writes = [one for one in unit.writes if one.name.partition(".")[0] not in self._locals]
        unit.calls_only_mocks = self._calls_a_mock and not self._calls_real_code

    def _inside(self, node: Node) -> None:
        for child in node.named_children:
            self.read(child)

    def _identifier(self, node: Node) -> None:
        self._is_read.setdefault(name := text_of(node), True)
        if not self._asserting:
            self._passed.add(name)

    def _note(self, verdict: Verdict, node: Node, operands: Sequence[Node] = ()) -> None:
        if self._is_swallowed(verdict[0], node):
            verdict = "idle", SWALLOWED
        self._unit.assertions.append(Assertion(verdict[0], line_of(node), quote(node), verdict[1]))
        if reading := self._clock.deciding(operands, self._passed):
            note_touch(self._unit, "clock", reading)

    @abstractmethod
    def _is_swallowed(self, kind: AssertionKind, assertion: Node) -> bool: ...
