"""Works out expressions, and notes each decision that an input had a part in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from whichtests.cases.following.calls import Calling
from whichtests.cases.following.names import Inherited
from whichtests.cases.following.state import NOT_KNOWN, Names, Placeholder, TooLongError, quoted
from whichtests.cases.following.trace import NOWHERE, Decision, Held
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Class, Function, Type
from whichtests.model.behaviours.values import (
    INERT,
    UNDEFINED,
    UNKNOWN,
    Cell,
    Closure,
    Settled,
    Stream,
    UnknowableError,
    Unknown,
)

_DIVISIONS = ("/", "//", "%")


class _AbsentError(Exception):
    """Ends an optional chain."""

    def __init__(self, held: Held) -> None:
        self.held = held


class Evaluating(Calling):
    def evaluate(self, node: Node) -> Held:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise TooLongError
        held: Held = self._FORMS.get(type(node), Evaluating._unread)(self, node)
        return held

    def decide(self, node: Node, preferred: bool = True) -> bool:
        """A condition that is not known is taken to be `preferred`."""
        if isinstance(node, code.Not):
            return not self.decide(node.value, not preferred)
        if isinstance(node, code.Logical) and node.operator == "and":
            return self.decide(node.left, preferred) and self.decide(node.right, preferred)
        if isinstance(node, code.Logical) and node.operator == "or":
            return self.decide(node.left, preferred) or self.decide(node.right, preferred)
        return self.truth(node, self.evaluate(node), preferred)

    def truth(self, node: Node, held: Held, preferred: bool) -> bool:
        value, origins = held
        try:
            if isinstance(value, Unknown):
                raise UnknowableError
            is_plain = value is INERT or isinstance(value, bool | Closure | Class)
            outcome = (
                value is not False
                if is_plain
                else self.ask(node, "truth", (), lambda: self.semantics.truth(value, self))[0]
            )
        except UnknowableError:
            outcome = preferred != (node in self.forced)
            self.doubt(node, origins, assumed=outcome)
            self.trace.decide(Decision(self.site(node), outcome, origins, "assumption"))
        else:
            if not isinstance(node, code.Compare | code.Constant | code.Logical | code.Not):
                self.trace.decide(Decision(self.site(node), outcome, origins, left=held))
        return bool(outcome)

    def items(self, node: Node, held: Held) -> list[Held] | None:
        """None if they are not known."""
        found, origins = self.ask_or_doubt(node, "items", [held], lambda: self.semantics.items(held[0], self))
        if found is UNKNOWN:
            return None
        is_indexed = isinstance(held[0], list | tuple)
        return [self.part_of(held, index if is_indexed else None, (item, origins)) for index, item in enumerate(found)]

    def _name(self, node: code.Name) -> Held:
        if names := self.frame.names.holder_of(node.name):
            return self.unspoiled(names.values[node.name])
        key = self.frame.function.path, node.name
        held = self.unspoiled((self.global_value(*key), NOWHERE))
        return self.doubt(node, NOWHERE) if key in self.shared.undeclared else held

    def _super(self, node: code.Super) -> Held:
        owner = self.frame.function.owner
        return (Inherited(self.frame.receiver, owner), NOWHERE) if owner else NOT_KNOWN

    def _index(self, node: code.Index) -> Held:
        owner, key = self.evaluate(node.owner), self.evaluate(node.key)
        if isinstance(owner[0], Unknown):
            return self.doubt(node, owner[1] | key[1])
        if isinstance(owner[0], list | tuple | str) and type(key[0]) is int and (owner[1] or key[1]):
            needed = (key[0] if key[0] >= 0 else -key[0] - 1, key[1])
            self.compared(node, "index", ">", ((len(owner[0]), owner[1]), needed), len(owner[0]) > needed[0])
        part = self.ask_or_doubt(node, "index", [owner, key], lambda: self.semantics.index(owner[0], key[0], self))
        value, origins = self.part_of(owner, key[0], part)
        return value, origins | key[1]

    def _chain(self, node: code.Chain) -> Held:
        try:
            return self.evaluate(node.value)
        except _AbsentError as absent:
            return self.semantics.nothing, absent.held[1]

    def _present(self, node: code.Present) -> Held:
        held = self.evaluate(node.value)
        if not self._is_present(node.value, held):
            raise _AbsentError(held)
        return held

    def _is_present(self, node: Node, held: Held) -> bool:
        if isinstance(held[0], Unknown):
            return self.truth(node, held, True)
        outcome = held[0] is not None and held[0] is not UNDEFINED
        self.trace.decide(Decision(self.site(node), outcome, held[1], "comparison", "is not", held, (None, NOWHERE)))
        return outcome

    def _operation(self, node: code.Operation) -> Held:
        operands = [self.evaluate(one) for one in node.operands]
        values = [value for value, _ in operands]
        operator = node.operator.removesuffix("=")
        may_format = operator == "%" and isinstance(values[0], str | bytes | Unknown)
        if operator in _DIVISIONS and operands[-1][1] and not may_format:
            size = None if isinstance(values[-1], Unknown) else self.semantics.magnitude(values[-1])
            if size is not None:
                self.compared(node, "divisor", "==", (operands[-1], (0, NOWHERE)), size == 0)
        held = self.ask_or_doubt(
            node, node.operator, operands, lambda: self.semantics.operate(node.operator, values, self)
        )
        if held[0] is UNKNOWN and node.operator.endswith(("=", "del", "delete")):
            self.spoil(values[:1])
        return held

    def _compare(self, node: code.Compare) -> Held:
        left, right = self.evaluate(node.left), self.evaluate(node.right)
        values = left[0], right[0]
        held = self.ask_or_doubt(
            node, node.operator, [left, right], lambda: self.semantics.operate(node.operator, values, self)
        )
        if isinstance(held[0], bool):
            self.compared(node, "comparison", node.operator, (left, right), held[0])
        return held

    def _not(self, node: code.Not) -> Held:
        held = self.evaluate(node.value)
        return held if held[0] is UNKNOWN else (not self.truth(node.value, held, True), held[1])

    def _logical(self, node: code.Logical) -> Held:
        left = self.evaluate(node.left)
        if node.operator == "??":
            is_settled = self._is_present(node.left, left)
        else:
            is_settled = self.truth(node.left, left, True) == (node.operator == "or")
        if is_settled:
            return left
        value, origins = self.evaluate(node.right)
        return value, origins | left[1]

    def _call(self, node: code.Call) -> Held:
        if isinstance(node.callee, code.Member):
            owner = self.owner_of(node.callee)
            if found := self.extension(owner[0], node.callee.name):
                return self._call_with(node, NOT_KNOWN, found, [owner])
            is_unknown = isinstance(owner[0], Unknown)
            callee = owner if is_unknown else self.get(node.callee, owner, node.callee.name, is_called=True)
            if isinstance(closure := callee[0], Closure) and isinstance(owner[0], dict) and closure.receiver is None:
                callee = replace(closure, receiver=owner), callee[1]
            elif isinstance(callee[0], Unknown):
                self.spoil([owner[0]])
        else:
            callee = self.evaluate(node.callee)
        return self._call_with(node, callee, (), [])

    def _call_with(self, node: code.Call, callee: Held, extensions: Sequence[Function], first: list[Held]) -> Held:
        arguments, entries, is_known = self.gather(node.arguments)
        arguments = first + arguments
        if not is_known or not all(isinstance(key, str) for (key, _), _ in entries):
            return self.unknown_call(node, callee, arguments)
        named = {key: value for (key, _), value in entries}
        if extensions and (chosen := self.extension_for(extensions, arguments, named)):
            callee = Closure(chosen), NOWHERE
        held = self.invoke(node, callee, arguments, named)
        given = (one.value if isinstance(one, code.Entry) else one for one in node.arguments)
        cells = (value for value, _ in (*arguments, *named.values()) if isinstance(value, Cell))
        for out, cell in zip((one for one in given if isinstance(one, code.Out)), cells, strict=False):
            self.assign(out.target, (cell.value, held[1]), declares=out.declares)
        if isinstance(held[0], bool) and held[1] and not isinstance(callee[0], Closure):
            self.trace.decide(Decision(self.site(node), held[0], held[1], left=held))
        return held

    def gather(self, nodes: Iterable[Node]) -> tuple[list[Held], list[tuple[Held, Held]], bool]:
        """The items, the entries, and whether all that is spread is known."""
        items: list[Held] = []
        entries: list[tuple[Held, Held]] = []
        is_known = True
        for node in nodes:
            if isinstance(node, code.Entry):
                entries.append((self.evaluate(node.key), self.evaluate(node.value)))
            elif not isinstance(node, code.Spread):
                items.append(self.evaluate(node))
            elif node.by_name:
                found = self.entries(node, self.evaluate(node.value))
                entries, is_known = entries + (found or []), is_known and found is not None
            else:
                listed = self.items(node, self.evaluate(node.value))
                items, is_known = items + (listed or []), is_known and listed is not None
        return items, entries, is_known

    def entries(self, node: Node, held: Held) -> list[tuple[Held, Held]] | None:
        found, origins = self.ask_or_doubt(node, "entries", [held], lambda: self.semantics.entries(held[0], self))
        if found is UNKNOWN:
            return None
        return [((key, origins), self.part_of(held, key, (value, origins))) for key, value in found.items()]

    def _collection(self, node: code.Collection) -> Held:
        before = len(self.trace.uses)
        items, entries, is_known = self.gather(node.items)
        items += [((key[0], self._kept(node, value)), key[1] | value[1]) for key, value in entries]
        # What spreads to nothing has a part in the result too.
        spread = [
            use.operands[0][1]
            for use in list(self.trace.uses.values())[before:]
            if isinstance(use.site.node, code.Spread)
        ]
        value, origins = self.collected(node, node.shape, items) if is_known else NOT_KNOWN
        if node.stated:
            value = self.converted(node, (value, origins), Type("other", name=node.stated))[0]
        return value, origins.union(*spread, *(held[1] for held in items))

    def _kept(self, node: Node, held: Held) -> object:
        return self.doubt(node, held[1])[0] if isinstance(held[0], Placeholder) else held[0]

    def collected(self, node: Node, shape: code.Shape, items: list[Held]) -> Held:
        values, origins = [self._kept(node, held) for held in items], NOWHERE.union(*(held[1] for held in items))
        if shape == "stream":
            return Stream(values), origins
        return self.ask_or_doubt(node, shape, [], lambda: self.semantics.collect(shape, values, self))[0], origins

    def _comprehension(self, node: code.Comprehension) -> Held:
        outer, doubts, before = self.frame, len(self.trace.doubts), len(self.trace.uses)
        self.frame = frame = replace(outer, names=Names({}, outer.names), yielded=[])
        try:
            self.run_body(node.body)
        finally:
            self.frame = outer
        value, origins = self.collected(node, node.shape, frame.yielded)
        sources = [use.operands[0][1] for use in list(self.trace.uses.values())[before:] if use.operation == "items"]
        is_guess = any(doubt.assumed is not None for doubt in self.trace.doubts[doubts:])
        return UNKNOWN if is_guess else value, origins.union(*sources)

    def _await(self, node: code.Await) -> Held:
        value, origins = self.evaluate(node.value)
        if self.semantics.checks_arguments and not isinstance(value, Settled | Unknown) and value is not INERT:
            return self.doubt(node, origins, f"needs {quoted(node.value.text)} to be awaitable")
        while isinstance(value, Settled):
            if thrown := value.thrown:

                def throw() -> None:
                    raise thrown

                self.ask(node, "await", [(None, origins)], throw)
            value = value.value
        return value, origins

    def _yield(self, node: code.Yield) -> Held:
        items, _, is_known = self.gather([node.value])
        self.frame.yielded += items if is_known else [NOT_KNOWN]
        return self.semantics.nothing, NOWHERE

    def _assign(self, node: code.Assign) -> Held:
        held = self.evaluate(node.value)
        self.assign(node.target, held, declares=node.declares)
        return held

    def _after(self, node: code.After) -> Held:
        statement = self.statement
        self.run_body(node.steps)
        self.statement = statement
        return self.evaluate(node.value)

    def _out(self, node: code.Out) -> Held:
        value, origins = self.evaluate(node.target) if node.is_read else NOT_KNOWN
        return Cell(value), origins

    def _unread(self, node: Node) -> Held:
        origins = self.forget([node])
        return self.doubt(node, origins, f"has {quoted(node.text) if node.text else 'syntax'} that is not followed")

    def forget(self, block: Iterable[Node], *, only_written: bool = False) -> Any:
        """Makes unknown what these nodes may have changed. Returns the inputs that they name."""
        origins, nodes = NOWHERE, list(code.walk(tuple(block)))
        targets = [node.target for node in nodes if isinstance(node, code.Assign | code.ForEach | code.Out)]
        rebound = {name for target in targets for name in assigned_names(target)}
        owners = [
            node.callee.owner for node in nodes if isinstance(node, code.Call) and isinstance(node.callee, code.Member)
        ]
        changed = [*owners, *(target.owner for target in targets if isinstance(target, code.Member | code.Index))]
        touched = {
            node.name for node in code.walk(tuple(changed if only_written else nodes)) if isinstance(node, code.Name)
        }
        for name in sorted(rebound | touched):
            names = self.frame.names.holder_of(name)
            value, own = names.values[name] if names else NOT_KNOWN
            origins |= own
            if name in touched:
                self.spoil([value])
            if name in rebound:
                (names or self.frame.names).values[name] = UNKNOWN, own
        return origins

    _FORMS: ClassVar[dict[type[Node], Callable[[Any, Any], Held]]] = {
        code.Constant: lambda self, node: (node.value, NOWHERE),
        code.Unset: lambda self, node: NOT_KNOWN,
        code.Name: _name,
        code.Imported: lambda self, node: (self.imported(self.frame.function.path, node), NOWHERE),
        code.Super: _super,
        code.Member: lambda self, node: self.get(node, self.owner_of(node), node.name),
        code.Index: _index,
        code.Chain: _chain,
        code.Present: _present,
        code.Operation: _operation,
        code.Compare: _compare,
        code.Not: _not,
        code.Logical: _logical,
        code.Choice: lambda self, node: self.evaluate(node.then if self.decide(node.test) else node.otherwise),
        code.Call: _call,
        code.Collection: _collection,
        code.Comprehension: _comprehension,
        code.Lambda: lambda self, node: (Closure(node.function, replace(self.frame)), NOWHERE),
        code.Await: _await,
        code.Yield: _yield,
        code.Assign: _assign,
        code.After: _after,
        code.Out: _out,
    }


def assigned_names(target: Node) -> list[str]:
    if isinstance(target, code.Unpack):
        return [name for slot in target.slots for name in assigned_names(slot.target)]
    return [target.name] if isinstance(target, code.Name) else []
