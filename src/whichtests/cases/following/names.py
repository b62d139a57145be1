"""What a name or a member stands for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from whichtests.cases.following.state import NOT_KNOWN, Frame, Names, Placeholder, State, TooLongError
from whichtests.cases.following.trace import NOWHERE, RECEIVER, Held, Trace
from whichtests.cases.following.trace import State as Field
from whichtests.model.behaviours.code import Imported, Node
from whichtests.model.behaviours.definitions import Class, Definition, Function, Variable
from whichtests.model.behaviours.values import (
    INERT,
    UNKNOWN,
    Closure,
    EnumMember,
    Instance,
    Namespace,
    Opaque,
    Outside,
    ThrownError,
    UnknowableError,
    Unknown,
    Value,
)

_GLOBALS = Outside("")
_STEPS_FOR_A_CONSTANT = 5000


@dataclass(eq=False, repr=False)
class Inherited(Opaque):
    """A receiver, as the bases after one class see it."""

    receiver: Held
    after: Class


class Naming(State):
    def global_value(self, path: str, name: str) -> Value:
        key = (path, name)
        if key not in self.shared.constants:
            module = self.program.module(path)
            found = (module and module.definitions.get(name)) or self.program.starred(path, name)
            is_builtin = isinstance(found, Outside) and not found.package
            self.shared.constants[key] = self._outside(_GLOBALS, name) if is_builtin else self.value_of(found)
            if found is None or (is_builtin and self.shared.constants[key] is UNKNOWN):
                self.shared.undeclared.add(key)
        return self.shared.constants[key]

    def imported(self, path: str, node: Imported) -> Value:
        value = self.value_of(self.program.imported(path, node.specifier))
        for step in node.steps:
            value = (
                self._outside(value, step) if isinstance(value, Outside) else self.get(node, (value, NOWHERE), step)[0]
            )
        return value

    def value_of(self, found: Definition | Namespace | Outside | None) -> Value:
        if isinstance(found, Function):
            return self.shared.constants.setdefault(found, Closure(found))
        if isinstance(found, Variable):
            return self._constant(found)
        return found if isinstance(found, Class | Namespace | Outside) else UNKNOWN

    def _outside(self, owner: Outside, name: str) -> Value:
        try:
            return self.semantics.member(owner, name, self)
        except (UnknowableError, ThrownError):
            return UNKNOWN

    def _constant(self, variable: Variable, siblings: Class | None = None) -> Value:
        constants = self.shared.constants
        if variable not in constants:
            constants[variable] = UNKNOWN
            before = [one for one in siblings.statics.values() if one.line < variable.line] if siblings else []
            names = {one.name.rpartition(".")[2]: (self._constant(one, siblings), NOWHERE) for one in before[-40:]}
            value = self.apart(variable.path, variable.value, names)
            # A logger stays one, whatever is called on it.
            constants[variable] = value if value is INERT or not variable.is_changed else UNKNOWN
        return constants[variable]

    def apart(self, path: str, node: Node, names: dict[str, Held] | None = None) -> Value:
        """The value of code that runs on load, which leaves nothing in this run's trace."""
        outer = self.frame, self.trace, self.steps_left, self.spoiled
        on_load = Function(name="", path=path, line=node.line, end_line=node.line, read_body=tuple)
        self.frame, self.trace = Frame(on_load, Names(names or {}), depth=1), Trace()
        self.steps_left, self.spoiled = _STEPS_FOR_A_CONSTANT, {}
        try:
            value = self.evaluate(node)[0]
            is_guess = any(doubt.assumed is not None for doubt in self.trace.doubts)
            return UNKNOWN if is_guess else value
        except (ThrownError, TooLongError):
            return UNKNOWN
        finally:
            self.frame, self.trace, self.steps_left, self.spoiled = outer

    def bases(self, of: Class) -> list[Class | Outside | None]:
        """The class itself first. None stands for one that is not known."""
        lineages = self.shared.lineages
        if of not in lineages:
            lineages[of] = [of, None]
            found: list[Class | Outside | None] = [of]
            for base in (self.apart(of.path, node) for node in of.bases):
                found += self.bases(base) if isinstance(base, Class) else [base if isinstance(base, Outside) else None]
            lineages[of] = list(dict.fromkeys(reversed(found)))[::-1]
        return lineages[of]

    def lineage(self, of: Class | Outside) -> Sequence[Class | Outside]:
        found = self.bases(of) if isinstance(of, Class) else [of]
        if None in found:
            raise UnknowableError
        return [one for one in found if one]

    def classes(self, of: Class | Outside, after: Class | None = None) -> Iterator[Class]:
        """Raises `UnknowableError` on coming to a base that may have any member."""
        bases: list[Class | Outside | None] = self.bases(of) if isinstance(of, Class) else [of]
        for base in bases[bases.index(after) + 1 :] if after in bases and after else bases:
            if isinstance(base, Class):
                yield base
            elif base is None or not self.semantics.is_error(base):
                raise UnknowableError

    def has_member(self, owner: Value, name: str) -> bool:
        if isinstance(owner, Instance) and name in owner.fields:
            return True
        classes = self.classes(owner.of if isinstance(owner, Instance | EnumMember) else owner)
        return any(name in one.methods or name in one.statics for one in classes)

    def member(self, owner: Value, name: str) -> Value:
        node, origins = self.in_hand
        if isinstance(owner, Instance | Class) and not self.has_member(owner, name):
            raise UnknowableError
        value, more = self.get(node, (owner, origins), name)
        self.in_hand = node, origins | more
        return value

    def get(self, node: Node, held: Held, name: str, *, is_called: bool = False) -> Held:
        owner, origins = held
        if isinstance(owner, Unknown):
            return self.doubt(node, origins) if isinstance(owner, Placeholder) else (UNKNOWN, origins)
        if owner is INERT:
            return held
        if isinstance(owner, Namespace):
            return self.value_of(self.program.exported(owner.path, name)), NOWHERE
        if isinstance(owner, Outside):
            return self._outside(owner, name), NOWHERE
        if isinstance(owner, Instance) and name in owner.fields:
            return self._field(owner, name)
        if isinstance(owner, Instance | Class | EnumMember | Inherited):
            try:
                if found := self._in_class(node, held, name):
                    return found
            except UnknowableError:
                return self.doubt(node, origins)
            if isinstance(owner, Inherited):
                return self.doubt(node, origins)
        find = self.semantics.method if is_called else self.semantics.member
        part = self.ask_or_doubt(node, f".{name}", [held], lambda: find(owner, name, self))
        is_key = isinstance(owner, dict) and (name in owner or part[0] is self.semantics.nothing)
        return (
            self.part_of(held, name, part) if is_key or name in getattr(owner, "__dict__", ()) else self.unspoiled(part)
        )

    def _field(self, owner: Instance, name: str) -> Held:
        origins = owner.origins.get(name, NOWHERE)
        if owner is self.trace.receiver:
            origins |= {(RECEIVER, Field(name))}
        return self.unspoiled((owner.fields[name], origins))

    def _in_class(self, node: Node, held: Held, name: str) -> Held | None:
        owner, after = (held[0].receiver, held[0].after) if isinstance(held[0], Inherited) else (held, None)
        is_class = isinstance(owner[0], Class)
        if not is_class and not isinstance(owner[0], Instance | EnumMember):
            raise UnknowableError
        of = owner[0] if is_class else owner[0].of
        for one in self.classes(of, after):
            if name in one.statics:
                return self._static(one, name), NOWHERE
            is_constructor = one.constructor and one.constructor.name.endswith(f".{name}")
            if method := one.constructor if is_constructor else one.methods.get(name):
                if method.binding in ("class", "static"):
                    return Closure(method, receiver=(of, NOWHERE)), NOWHERE
                if is_class:
                    return NOT_KNOWN if method.binding == "getter" else (Closure(method), NOWHERE)
                bound = Closure(method, receiver=owner), NOWHERE
                return self.invoke(node, bound, [], {}) if method.binding == "getter" else bound
            if one.enumerates:
                break
        return None

    def _static(self, of: Class, name: str) -> Value:
        value = self._constant(of.statics[name], of)
        return EnumMember(of, name, value) if of.enumerates in ("members", "both") else value

    def put(self, node: Node, owner: Held, name: str, held: Held) -> None:
        target = owner[0]
        if isinstance(target, Instance):
            known = [
                one for one in (self.bases(target.of) if isinstance(target.of, Class) else ()) if isinstance(one, Class)
            ]
            if setter := next((one.setters[name] for one in known if name in one.setters), None):
                self.invoke(node, (Closure(setter, receiver=owner), NOWHERE), [held], {})
            elif any(target is value for value in self.shared.constants.values()):
                self.doubt(node, held[1], "changes an object that all callers share")
            else:
                stated = next((one.field_types[name] for one in known if name in one.field_types), None)
                target.fields[name], target.origins[name] = self.converted(node, held, stated) if stated else held
        elif isinstance(target, Class | Namespace | Outside):
            self.doubt(node, held[1], "changes state that all callers share")
        elif target is not INERT and not isinstance(target, Closure):
            self.store(node, owner, (name, NOWHERE), held, is_member=True)

    def store(self, node: Node, owner: Held, key: Held, held: Held, *, is_member: bool) -> None:
        value = self.doubt(node, held[1])[0] if isinstance(held[0], Placeholder) else held[0]

        def work() -> None:
            self.semantics.store(owner[0], key[0], value, self, is_member=is_member)

        if self.ask_or_doubt(node, "store", [owner, key], work)[0] is UNKNOWN:
            self.spoil([owner[0]])
