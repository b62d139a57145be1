"""Follows statements."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from whichtests.cases.following.expressions import Evaluating, assigned_names
from whichtests.cases.following.state import NOT_KNOWN, LocatedError, Names, Placeholder, quoted
from whichtests.cases.following.trace import NOWHERE, Decision, Held, Origins
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Block, Node
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.values import (
    INERT,
    UNKNOWN,
    Instance,
    Outside,
    ThrownError,
    Unknown,
    Value,
    fault,
)


class Exit(NamedTuple):
    by: Node
    held: Held = NOT_KNOWN


def _leaves(block: Block) -> int:
    """How firmly a branch ends the function: most by raising."""
    last = block[-1] if block else None
    if isinstance(last, code.Scope):
        return _leaves(last.body)
    return 2 if isinstance(last, code.Raise) else isinstance(last, code.Return | code.Continue | code.Break)


class Follower(Evaluating):
    def run_body(self, body: Block) -> Held:
        ending = self.run(body)
        if self.frame.function is self.subject and body is self.frame.function.body:
            self.trace.ending = ending and self.mishap(ending.by, ending.held[1])
        return ending.held if ending else (self.semantics.nothing, NOWHERE)

    def run(self, block: Block) -> Exit | None:
        for node in block:
            self.statement = node.value if isinstance(node, code.Await) else node
            if not self.frame.depth:
                self.trace.lines.add(node.line)
            if (follow := self._STATEMENTS.get(type(node))) is None:
                self.evaluate(node)
            elif ending := follow(self, node):
                found: Exit = ending
                return found
        return None

    def assign(self, target: Node, held: Held, *, declares: bool) -> None:
        if isinstance(target, code.Name):
            names = self.frame.names if declares else self.frame.names.holder_of(target.name)
            if names:
                names.values[target.name] = held
        elif isinstance(target, code.Member):
            owner = self.evaluate(target.owner)
            self.put(target, owner, target.name, held)
            self._pass_on(target.owner, held[1])
        elif isinstance(target, code.Index):
            owner, key = self.evaluate(target.owner), self.evaluate(target.key)
            self.store(target, owner, key, held, is_member=False)
            self._pass_on(target.owner, held[1] | key[1])
        elif isinstance(target, code.Unpack):
            self._unpack(target, held, declares)
        else:
            self.evaluate(target)

    def _pass_on(self, owner: Node, origins: Origins) -> None:
        """A local container depends on what is put into it."""
        if origins and isinstance(owner, code.Name) and (names := self.frame.names.holder_of(owner.name)):
            value, own = names.values[owner.name]
            if id(value) not in self.places and not isinstance(value, Instance):
                names.values[owner.name] = value, own | origins

    def _unpack(self, target: code.Unpack, held: Held, declares: bool) -> None:
        parts = self._named_parts(target, held) if target.by_name else self._listed_parts(target, held)
        for slot, part in zip(target.slots, parts, strict=True):
            if slot.default and part[0] is self.semantics.nothing:
                part = self.evaluate(slot.default)[0], part[1]
            self.assign(slot.target, part, declares=declares)

    def _named_parts(self, target: code.Unpack, held: Held) -> list[Held]:
        parts, taken = [], {slot.key for slot in target.slots}
        for slot in target.slots:
            if not slot.takes_rest:
                parts.append(self.get(target, held, slot.key))
            elif (entries := self.entries(target, held)) is None:
                parts.append((UNKNOWN, held[1]))
            else:
                parts.append(({key[0]: value[0] for key, value in entries if key[0] not in taken}, held[1]))
        return parts

    def _listed_parts(self, target: code.Unpack, held: Held) -> list[Held]:
        slots, items = target.slots, self.items(target, held)
        if items is None:
            return [(UNKNOWN, held[1])] * len(slots)
        rest = next((index for index, slot in enumerate(slots) if slot.takes_rest), None)
        needed = len(slots) - (rest is not None)
        fits = len(items) == needed if rest is None and target.exact else len(items) >= needed
        if held[1]:
            self.compared(target, "index", ">", ((len(items), held[1]), (needed - 1, NOWHERE)), len(items) >= needed)
        if target.exact and not fits:
            self.trace.passed.discard(target)
            raise LocatedError(fault("ValueError", "wrong number of values to unpack"), self.mishap(target, held[1]))
        items += [(self.semantics.nothing, held[1])] * (needed - len(items))
        if rest is None:
            return items[:needed]
        end = len(items) - (needed - rest)
        return [*items[:rest], ([value for value, _ in items[rest:end]], held[1]), *items[end:]]

    def _scope(self, node: code.Scope) -> Exit | None:
        frame, outer = self.frame, self.frame.names
        frame.names = Names({}, outer)
        try:
            ending = self.run(node.body)
        finally:
            frame.names = outer
        return None if node.breakable and ending and isinstance(ending.by, code.Break) else ending

    def _if(self, node: code.If) -> Exit | None:
        # Where the condition is unknown, the way on shows more than the way out.
        return self.run(
            node.then if self.decide(node.test, _leaves(node.then) <= _leaves(node.otherwise)) else node.otherwise
        )

    def _return(self, node: code.Return) -> Exit:
        return Exit(node, self.evaluate(node.value) if node.value else (self.semantics.nothing, NOWHERE))

    def _raise(self, node: code.Raise) -> None:
        if node.error is None and self.frame.handling:
            raise self.frame.handling
        doubts = len(self.trace.doubts)
        error, origins = self._error(node.error) if node.error else NOT_KNOWN
        if self.frame.handling and error is self.frame.handling.error:
            raise self.frame.handling
        if isinstance(error, Instance) and not self.has_placeholders:
            # What went into the message does not change what is raised.
            if len(self.trace.doubts) > doubts:
                error.fields["message"] = UNKNOWN
            del self.trace.doubts[doubts:]
        raise LocatedError(ThrownError(error, is_fault=False), self.mishap(node, origins))

    has_placeholders = False

    def _error(self, node: Node) -> Held:
        maker = self.evaluate(node.callee)[0] if isinstance(node, code.Call) and code.dotted(node.callee) else None
        if (
            isinstance(maker, Outside)
            and not self.semantics.is_error(maker)
            and maker.name.rpartition(".")[2][:1].isupper()
        ):
            return Instance(maker), NOWHERE
        held = self.evaluate(node)
        if isinstance(held[0], Unknown) and isinstance(maker, Outside) and self.semantics.is_error(maker):
            return Instance(maker), held[1]
        return self.invoke(node, held, [], {}) if isinstance(held[0], Class | Outside) else held

    def _for_each(self, node: code.ForEach) -> Exit | None:
        held = self.evaluate(node.items)
        items = self.items(node.items, held)
        if items is None:
            self.doubt(node.items, held[1], assumed=True)
            return self._one_round(node, node.target, held[1])
        if held[1]:
            self.trace.decide(Decision(self.site(node), bool(items), held[1], left=held))
        for item in items:
            self.steps_left -= 1
            self.assign(node.target, item, declares=True)
            if (ending := self.run(node.body)) and not isinstance(ending.by, code.Continue):
                return None if isinstance(ending.by, code.Break) else ending
        return self.run(node.otherwise)

    def _while(self, node: code.While) -> Exit | None:
        is_tested = node.tests_first
        while True:
            doubts = len(self.trace.doubts)
            if is_tested and not self.decide(node.test):
                return self.run(node.otherwise)
            if any(doubt.assumed is not None for doubt in self.trace.doubts[doubts:]):
                return self._one_round(node, None, NOWHERE)
            if (ending := self.run(node.body)) and not isinstance(ending.by, code.Continue):
                return None if isinstance(ending.by, code.Break) else ending
            if any(doubt.assumed is not None for doubt in self.trace.doubts[doubts:]):
                self.forget([node], only_written=True)
                return None
            self.run(node.step)
            is_tested = True

    def _one_round(self, node: code.ForEach | code.While, target: Node | None, origins: Origins) -> Exit | None:
        """Of a loop whose rounds cannot be counted."""
        self.frame.names.values |= dict.fromkeys(assigned_names(target) if target else (), (UNKNOWN, origins))
        ending = self.run(node.body)
        self.forget([node], only_written=True)
        return ending if ending and isinstance(ending.by, code.Return) else None

    def _try(self, node: code.Try) -> Exit | None:
        try:
            ending = self._guarded(node)
        except LocatedError:
            if last := self.run(node.always):
                return last
            raise
        return self.run(node.always) or ending

    def _guarded(self, node: code.Try) -> Exit | None:
        frame = self.frame
        try:
            ending = self.run(node.body)
        except LocatedError as thrown:
            handler = next((one for one in node.handlers if self._catches(one, thrown.error)), None)
            if handler is None:
                raise
            self.trace.caught.append(thrown.mishap)
            if handler.target:
                self.assign(handler.target, (thrown.error, thrown.mishap.origins), declares=True)
            outer, frame.handling = frame.handling, thrown
            try:
                return self.run(handler.body)
            finally:
                frame.handling = outer
        return ending or self.run(node.otherwise)

    def _catches(self, handler: code.Handler, error: Value) -> bool:
        if not handler.errors:
            return True
        values = [self.evaluate(node)[0] for node in handler.errors]
        wanted = [one for value in values for one in (value if isinstance(value, tuple | list) else [value])]
        of = error.of if isinstance(error, Instance) else None
        lineage = self.bases(of) if isinstance(of, Class) else [of]
        outside = [one for one in lineage if isinstance(one, Outside)]
        for one in wanted:
            if isinstance(one, Class | Outside) and one in lineage:
                return True
            if isinstance(one, Outside) and any(self.semantics.is_error(base, one) for base in outside):
                return True
        if None in lineage or not all(map(self.semantics.is_error, outside)) or any(one is UNKNOWN for one in wanted):
            self.doubt(handler, NOWHERE, f"may catch the error at line {handler.line}")
        return False

    def _with(self, node: code.With) -> Exit | None:
        value, origins = self.evaluate(node.resource)
        if value is not INERT and not node.locks:
            is_doubted = value is UNKNOWN and self.trace.doubts and not isinstance(value, Placeholder)
            value = (
                UNKNOWN if is_doubted else self.doubt(node.resource, origins, f"enters {quoted(node.resource.text)}")[0]
            )
        if node.target:
            self.assign(node.target, (value, origins), declares=True)
        return self.run(node.body)

    _STATEMENTS: ClassVar[dict[type[Node], Callable[[Any, Any], Exit | None]]] = {
        code.Scope: _scope,
        code.If: _if,
        code.Return: _return,
        code.Raise: _raise,
        code.ForEach: _for_each,
        code.While: _while,
        code.Break: lambda self, node: Exit(node),
        code.Continue: lambda self, node: Exit(node),
        code.Try: _try,
        code.With: _with,
    }
