"""What every part of the follower shares: the frame that it is in, and the trace that it leaves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from whichtests.cases.following.trace import NOWHERE, Decision, Doubt, Held, Mishap, Origins, Place, Site, Trace
from whichtests.model.behaviours.code import Block, Call, Node
from whichtests.model.behaviours.definitions import Class, Function, Type
from whichtests.model.behaviours.semantics import Context, Program
from whichtests.model.behaviours.values import (
    UNDEFINED,
    UNKNOWN,
    Cell,
    Instance,
    Opaque,
    Outside,
    Stream,
    ThrownError,
    UnknowableError,
    Unknown,
    Value,
)

NOT_KNOWN: Held = (UNKNOWN, NOWHERE)
_LONGEST_QUOTE = 60


class Placeholder(Unknown):
    """An argument that cannot be built. Code that only passes it on can still be tested."""


class TooLongError(Exception):
    """The run takes more steps, or nests deeper, than it is worth."""


class LocatedError(ThrownError):
    def __init__(self, thrown: ThrownError, mishap: Mishap) -> None:
        super().__init__(thrown.error, is_fault=thrown.is_fault)
        self.mishap = mishap


@dataclass(slots=True)
class Names:
    values: dict[str, Held]
    outer: "Names | None" = None

    def holder_of(self, name: str) -> "Names | None":
        names: Names | None = self
        while names is not None and name not in names.values:
            names = names.outer
        return names


@dataclass(slots=True)
class Frame:
    function: Function
    names: Names
    receiver: Held = field(default_factory=lambda: NOT_KNOWN)
    depth: int = 0
    """0 in the tested function, and in the functions that it defines."""
    is_near: bool = False
    anchor: int = 0
    yielded: list[Held] = field(default_factory=list)
    handling: LocatedError | None = None


@dataclass
class Shared:
    """What stays the same from run to run."""

    program: Program
    fixtures: Mapping[str, Function] = field(default_factory=dict)
    """Those that a new test can ask for."""
    constants: dict[object, Value] = field(default_factory=dict)
    lineages: dict[Class, list[Class | Outside | None]] = field(default_factory=dict)
    undeclared: set[tuple[str, str]] = field(default_factory=set)
    """Names of a file that may not exist when a test runs, so that even reading one may fail."""
    steps: int = 0


def quoted(text: str) -> str:
    return f"`{text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + '…'}`"


class State(Context, ABC):
    def __init__(
        self, shared: Shared, function: Function, max_steps: int, forced: frozenset[Node] = frozenset()
    ) -> None:
        """`forced` holds the unknown conditions that are to go the other way."""
        self.shared = shared
        self.program = shared.program
        self.semantics = shared.program.semantics(function.path)
        self.trace = Trace()
        self.frame = Frame(function, Names({}), depth=1, anchor=function.line)
        self.steps_left = max_steps
        self.forced = forced
        self.places: dict[int, tuple[Place, Value]] = {}
        """The containers among the inputs, by identity."""
        self.spoiled: dict[int, Value] = {}
        self.in_hand: tuple[Node, Origins] = (Node(), NOWHERE)
        """The operation that the language is working on, with the inputs that have gone into it."""

    @abstractmethod
    def evaluate(self, node: Node) -> Held: ...

    @abstractmethod
    def run_body(self, body: Block) -> Held: ...

    @abstractmethod
    def assign(self, target: Node, held: Held, *, declares: bool) -> None: ...

    @abstractmethod
    def invoke(self, node: Node, callee: Held, arguments: list[Held], named: dict[str, Held]) -> Held: ...

    @abstractmethod
    def converted(self, node: Node, held: Held, stated: Type) -> Held: ...

    def site(self, node: Node) -> Site:
        frame = self.frame
        return Site(node, frame.function, frame.anchor if frame.depth else node.line, frame.is_near)

    def doubt(self, node: Node, origins: Origins, reason: str = "", assumed: bool | None = None) -> Held:
        reason = reason or f"depends on {quoted(node.text) if node.text else f'line {node.line}'}"
        self.trace.doubts.append(Doubt(self.site(node), origins, reason, assumed))
        return UNKNOWN, origins

    def mishap(self, node: Node, origins: Origins, reason: str = "") -> Mishap:
        return Mishap(self.site(node), origins, reason, self.trace.is_clear(origins))

    def compared(
        self,
        node: Node,
        kind: Literal["comparison", "divisor", "index"],
        operator: str,
        operands: tuple[Held, Held],
        outcome: bool,
    ) -> None:
        left, right = operands
        self.trace.decide(Decision(self.site(node), outcome, left[1] | right[1], kind, operator, left, right))

    def ask(self, node: Node, operation: str, operands: Sequence[Held], work: Callable[[], Any]) -> Held:
        """Has the language do an operation. Raises `UnknowableError` if it cannot."""
        origins = NOWHERE.union(*(held[1] for held in operands))
        if origins and node not in self.trace.uses:
            self.trace.use(self.site(node), operation, tuple(operands))
        outer, self.in_hand, warnings = self.in_hand, (node, origins), len(self.trace.warnings)
        try:
            value = work()
            if len(self.trace.warnings) == warnings:
                self.trace.passed.add(node)
            return value, self.in_hand[1]
        except LocatedError:
            raise
        except ThrownError as thrown:
            # A method that is missing says that the value is of another type, and not that it is null.
            is_void = operation != "call" and _has_a_void(node, [value for value, _ in operands])
            raise LocatedError(thrown, self.mishap(node, origins)._replace(is_void=is_void)) from None
        except (ArithmeticError, AttributeError, LookupError, MemoryError, TypeError, ValueError) as error:
            # The language met a value that it has no rule for, which says nothing of the code.
            raise UnknowableError from error
        finally:
            self.in_hand = outer

    def ask_or_doubt(self, node: Node, operation: str, operands: Sequence[Held], work: Callable[[], Any]) -> Held:
        if not any(isinstance(value, Unknown) for value, _ in operands):
            try:
                return self.ask(node, operation, operands, work)
            except UnknowableError:
                return self.doubt(node, NOWHERE.union(*(held[1] for held in operands)))
        origins = NOWHERE.union(*(held[1] for held in operands))
        if any(isinstance(value, Placeholder) for value, _ in operands):
            self.doubt(node, origins)
        return UNKNOWN, origins

    def warn(self, reason: str, *, looks_ordinary: bool = False) -> None:
        self.trace.warnings.append(self.mishap(*self.in_hand, reason)._replace(looks_ordinary=looks_ordinary))

    def spoil(self, values: Iterable[Value]) -> None:
        """Code that we cannot follow has had these, and may have changed them."""
        for value in values:
            if isinstance(value, Cell):
                value.value = UNKNOWN
            elif isinstance(value, Instance):
                value.fields |= {name: UNKNOWN for name, one in value.fields.items() if one is None or _may_change(one)}
            elif _may_change(value):
                self.spoiled[id(value)] = value

    def unspoiled(self, held: Held) -> Held:
        return (UNKNOWN, held[1]) if self.spoiled and id(held[0]) in self.spoiled else held

    def part_of(self, owner: Held, key: object, part: Held) -> Held:
        """A part of an input is an input of its own."""
        if known := self.places.get(id(part[0])):
            return self.unspoiled((part[0], frozenset([known[0]])))
        if (known := self.places.get(id(owner[0]))) and isinstance(key, str | int):
            key = key + len(owner[0]) if isinstance(key, int) and key < 0 and isinstance(owner[0], list) else key
            return self.unspoiled((part[0], frozenset([(*known[0], key)])))
        return self.unspoiled(part)


def _has_a_void(node: Node, operands: list[Value]) -> bool:
    is_empty = isinstance(node, Call) and bool(operands) and type(operands[0]) is list and not operands[0]
    return is_empty or any(value is None or value is UNDEFINED for value in operands)


def _may_change(value: Value) -> bool:
    if isinstance(value, Opaque):
        return isinstance(value, Stream) or type(value).__module__ != Opaque.__module__
    return type(value).__hash__ is None
