"""Calls of the project's functions and classes, and of everything else."""

from collections.abc import Sequence
from dataclasses import replace

from whichtests.cases.following.names import Inherited
from whichtests.cases.following.state import (
    NOT_KNOWN,
    Frame,
    LocatedError,
    Names,
    Placeholder,
    TooLongError,
    quoted,
)
from whichtests.cases.following.static_types import Typing
from whichtests.cases.following.trace import NOWHERE, Held, Origins
from whichtests.model.behaviours.code import Call, Constant, Node
from whichtests.model.behaviours.definitions import Class, Function, Parameter
from whichtests.model.behaviours.values import (
    INERT,
    UNKNOWN,
    Cell,
    Closure,
    Instance,
    Method,
    Outside,
    Settled,
    Stream,
    Stub,
    UnknowableError,
    Unknown,
    Value,
)

GIVEN_MESSAGE = "<message>"
"""Among an error's origins: the text that its base was given, which is what a test would see."""
_MAX_NESTING = 40
_NEAR_DEPTH = 2


class Calling(Typing):
    subject: Function | None = None
    """The function that is being tested."""
    statement: Node | None = None
    """The one in hand. A call that stands alone is made for its checks or its effects."""
    _nesting = 0

    def call(self, function: Value, arguments: Sequence[Value]) -> Value:
        node, origins = self.in_hand
        held = [self.part_of(NOT_KNOWN, None, (argument, origins)) for argument in arguments]
        value, more = self.invoke(node, (function, NOWHERE), held, {})
        self.in_hand = node, origins | more
        return value

    def invoke(self, node: Node, callee: Held, arguments: list[Held], named: dict[str, Held]) -> Held:
        function = callee[0]
        if isinstance(function, Closure):
            return self._enter_overload(node, function, arguments, named)
        if isinstance(function, Stub):
            return function.result or (arguments[0] if arguments else (self.semantics.nothing, NOWHERE))
        if isinstance(function, Class) and not function.enumerates:
            return self.construct(node, function, arguments, named)
        if isinstance(function, Inherited) and isinstance(function.receiver[0], Instance):
            self._initialise(node, function.receiver, function.after, arguments, named)
            return self.semantics.nothing, NOWHERE
        if function is INERT:
            return INERT, NOWHERE
        try:
            return self._call_outside(node, callee, arguments, named)
        except UnknowableError:
            return self.unknown_call(node, callee, [*arguments, *named.values()])

    def _enter_overload(self, node: Node, closure: Closure, arguments: list[Held], named: dict[str, Held]) -> Held:
        if not closure.function.overloads:
            return self.enter(node, closure, arguments, named)
        if chosen := self.overload(closure.function, arguments, named):
            return self.enter(node, replace(closure, function=chosen), arguments, named)
        if closure.function.binding == "constructor" and isinstance(
            made := (closure.receiver or NOT_KNOWN)[0], Instance
        ):
            made.fields = dict.fromkeys(made.fields, UNKNOWN)
        return self.unknown_call(node, NOT_KNOWN, [*arguments, *named.values(), *filter(None, [closure.receiver])])

    def unknown_call(self, node: Node, callee: Held, arguments: list[Held]) -> Held:
        owners = [callee[0].owner] if isinstance(callee[0], Method) else []
        self.spoil([*owners, *(value for value, _ in arguments)])
        name = node.callee.text if isinstance(node, Call) else node.text
        return self.doubt(node, callee[1].union(*(held[1] for held in arguments)), f"calls {quoted(name)}")

    def _call_outside(self, node: Node, callee: Held, arguments: list[Held], named: dict[str, Held]) -> Held:
        function = callee[0]
        if isinstance(function, Unknown) or any(
            isinstance(one, Placeholder) for one, _ in (*arguments, *named.values())
        ):
            raise UnknowableError
        values, by_name = [value for value, _ in arguments], {name: held[0] for name, held in named.items()}
        constructs = isinstance(node, Call) and node.constructs
        if isinstance(function, Method):
            operation, operands = f".{function.name}", [(function.owner, callee[1]), *arguments, *named.values()]
        else:
            operation, operands = getattr(function, "name", "call"), [*arguments, *named.values()]
            operation = "call" if function is self.semantics.nothing else operation
            operands += [] if isinstance(function, Outside) else [callee]
        held = self.ask(
            node,
            operation,
            operands,
            lambda: self.semantics.call(function, values, by_name, self, constructs=constructs),
        )
        self._note_clamp(node, operation, arguments)
        if operation in (".get", ".pop") and arguments and not isinstance(operands[0][0], list):
            value, origins = self.part_of(operands[0], values[0], held)
            return value, origins | arguments[0][1]
        return self.part_of(NOT_KNOWN, None, held)

    def _note_clamp(self, node: Node, operation: str, arguments: list[Held]) -> None:
        """`min(size, 100)` is a limit too."""
        if len(arguments) == 2 and operation.rpartition(".")[2] in ("min", "max"):
            left, right = arguments
            if all(type(value) in (int, float) for value, _ in arguments) and left[1] != right[1]:
                is_over = left[0] > right[0] if operation.endswith("min") == bool(left[1]) else left[0] < right[0]
                self.compared(node, "comparison", "clamp", (left, right), is_over)

    def construct(
        self, node: Node, of: Class, arguments: list[Held], named: dict[str, Held], by: Function | None = None
    ) -> Held:
        """`by` is the constructor, where the arguments need not choose it."""
        origins = NOWHERE.union(*(held[1] for held in (*arguments, *named.values())))
        held = (Instance(of), origins)
        known = [one for one in self.bases(of) if isinstance(one, Class)]
        for one in reversed(known):
            if one.wrapped_by:
                self.doubt(node, origins, f"uses {of.name}, which {quoted(one.wrapped_by)} may change")
            if one.initialiser:
                self.enter(node, Closure(one.initialiser, receiver=held), [], {})
        if by and by.overloads:
            self.enter(node, Closure(by, receiver=held), arguments, named)
        else:
            self._initialise(node, held, None, arguments, named)
        return held

    def _initialise(
        self, node: Node, held: Held, after: Class | None, arguments: list[Held], named: dict[str, Held]
    ) -> None:
        instance = held[0]
        bases = self.bases(instance.of) if isinstance(instance.of, Class) else []
        for base in bases[bases.index(after) + 1 :] if after and after in bases else bases:
            if isinstance(base, Class) and base.constructor:
                self._enter_overload(node, Closure(base.constructor, receiver=held), arguments, named)
            elif isinstance(base, Outside) and self.semantics.is_error(base):
                error = self.invoke(node, (base, NOWHERE), arguments, named)[0]
                if isinstance(error, Instance):
                    instance.fields = error.fields | instance.fields
                    instance.origins[GIVEN_MESSAGE] = error.fields.get("message")
            elif not isinstance(base, Class) and not (base and self.semantics.is_passive(base)):
                self.doubt(node, held[1], f"uses {instance.of.name}, whose base is not the project's")
            else:
                continue
            return
        if (arguments or named) and self.semantics.checks_arguments:
            self.doubt(node, held[1])

    def enter(self, node: Node, closure: Closure, arguments: list[Held], named: dict[str, Held]) -> Held:
        function, receiver = closure.function, closure.receiver
        origins = NOWHERE.union(*(held[1] for held in (*arguments, *named.values())))
        if not self.may_enter(function):
            return self.unknown_call(node, NOT_KNOWN, [*arguments, *named.values(), *filter(None, [receiver])])
        if receiver is None and function.receiver:
            is_given = bool(arguments) and function.owner is not None and self.semantics.checks_arguments
            receiver, arguments = (arguments[0], arguments[1:]) if is_given else (NOT_KNOWN, arguments)
        if self._nesting > _MAX_NESTING:
            raise TooLongError
        outer, statement = self.frame, self.statement
        self.frame = self._frame(node, closure, receiver)
        self._nesting += 1
        try:
            if function.receiver and receiver:
                self.frame.names.values[function.receiver] = receiver
            if not self._bind(function.parameters, arguments, dict(named)):
                self.frame = outer
                return self.doubt(node, origins)
            cells = self._take_in(node, function) if function.converts else {}
            try:
                return self._run(function, origins)
            finally:
                for name, cell in cells.items():
                    cell.value = self.frame.names.values[name][0]
        finally:
            self.frame, self.statement = outer, statement
            self._nesting -= 1

    def _take_in(self, node: Node, function: Function) -> dict[str, Cell]:
        """Gives each argument its parameter's type. Returns those that the caller reads afterwards."""
        values, cells = self.frame.names.values, {}
        for parameter in function.parameters:
            value, origins = values[parameter.name]
            if isinstance(value, Cell):
                cells[parameter.name], value = value, value.value
            if parameter.passing != "rest":
                values[parameter.name] = self.converted(node, (value, origins), parameter.type)
            elif len(value) == 1 and not self.origin_of(parameter) and isinstance(value[0], list | Unknown | None):
                # One argument may be the whole collection.
                is_whole = isinstance(value[0], list) and parameter.type.kind not in ("any", "other", "list")
                values[parameter.name] = (value[0] if is_whole else UNKNOWN), origins
        return cells

    def may_enter(self, function: Function) -> bool:
        return function is self.subject or not (function.is_abstract or self.is_wrapped(function))

    def is_wrapped(self, function: Function) -> bool:
        """A decorator of the project's that only marks or registers a function gives the same one back."""
        constants, key = self.shared.constants, (function, "is wrapped")
        if not function.wrappers:
            return bool(function.wrapped_by)
        if key not in constants:
            constants[key], bare = True, Closure(function)
            calls = (Call(wrapper, (Constant(bare),)) for wrapper in function.wrappers)
            constants[key] = any(self.apart(function.path, call) is not bare for call in calls)
        return bool(constants[key])

    def _frame(self, node: Node, closure: Closure, receiver: Held | None) -> Frame:
        function, outer, subject = closure.function, self.frame, self.subject
        made_in: Frame | None = closure.scope
        frame = Frame(function, Names({}, made_in.names if made_in else None), receiver or (made_in or outer).receiver)
        frame.anchor = outer.anchor if outer.depth else node.line
        if function is subject or (made_in and not made_in.depth):
            frame.is_near = True
        else:
            frame.depth = outer.depth + 1
            is_part = not function.is_public or node is self.statement or made_in is not None
            frame.is_near = outer.is_near and frame.depth <= _NEAR_DEPTH and is_part
        return frame

    def _run(self, function: Function, origins: Origins) -> Held:
        try:
            held = self.run_body(function.body)
        except LocatedError as thrown:
            if function.is_async and not function.is_generator:
                return Settled(thrown=thrown), origins
            if function.is_generator and function.converts and function is not self.subject:
                return self.doubt(thrown.mishap.site.node, origins, f"may not read all that {function.name} yields")
            raise
        if function.is_generator:
            items = self.frame.yielded
            return Stream([value for value, _ in items]), origins.union(*(one for _, one in items))
        if function.converts:
            held = self.converted(Node(line=function.line), held, function.result)
        if function.is_async and not isinstance(held[0], Settled):
            return Settled(held[0]), held[1]
        return held

    def _bind(self, parameters: Sequence[Parameter], arguments: list[Held], named: dict[str, Held]) -> bool:
        """False if the call does not fit, which is likelier our misreading than the code's."""
        rest, is_strict = list(arguments), self.semantics.checks_arguments
        for parameter in parameters:
            held: Held | None = None
            if parameter.passing == "rest":
                shape = tuple if is_strict and not self.frame.function.converts else list
                held, rest = self._gathered(parameter, shape, rest), []
            elif parameter.passing == "named rest":
                held, named = (
                    self._gathered(parameter, dict, [((name, one[0]), one[1]) for name, one in named.items()]),
                    {},
                )
            elif parameter.passing != "name" and rest:
                held = rest.pop(0)
            elif parameter.passing != "position":
                held = named.pop(parameter.name, None)
            if held is None or (not is_strict and held[0] is self.semantics.nothing):
                if parameter.default is None and is_strict:
                    return False
                value = self.evaluate(parameter.default)[0] if parameter.default else self.semantics.nothing
                held = value, held[1] if held else self.origin_of(parameter)
            self.frame.names.values[parameter.name] = held
            if parameter.pattern:
                self.assign(parameter.pattern, held, declares=True)
        return not (is_strict and (rest or named))

    def origin_of(self, parameter: Parameter) -> Origins:
        """Of one that is given no argument of its own."""
        return NOWHERE

    def _gathered(self, parameter: Parameter, shape: type, items: list[Held]) -> Held:
        value = shape(UNKNOWN if isinstance(value, Placeholder) else value for value, _ in items)
        origins = self.origin_of(parameter)
        if origins and value:
            self.places[id(value)] = next(iter(origins)), value
        return value, origins or NOWHERE.union(*(held[1] for held in items))
