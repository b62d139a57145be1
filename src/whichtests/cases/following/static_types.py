"""What stated types do to a call: they choose among overloads, and convert values."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence

from whichtests.cases.following.names import Naming
from whichtests.cases.following.trace import NOWHERE, Held
from whichtests.model.behaviours.code import Member, Node
from whichtests.model.behaviours.definitions import Class, Function, Type
from whichtests.model.behaviours.values import (
    Cell,
    Closure,
    EnumMember,
    Instance,
    Stub,
    UnknowableError,
    Unknown,
    Value,
)

_CONVERSION = "operator implicit"
_NUMBERS = ("int", "float", "decimal", "bigint")
_KINDS: Mapping[type, Collection[str]] = {
    bool: ("bool",),
    int: _NUMBERS,
    float: ("float",),
    str: ("text",),
    list: ("list", "set", "bytes"),
    tuple: ("tuple",),
    dict: ("map", "list"),
    Closure: ("function",),
    Stub: ("function",),
}


def _without_null(type_: Type) -> Type:
    return type_.arguments[0] if type_.kind == "union" else type_


class Typing(Naming):
    @abstractmethod
    def enter(self, node: Node, closure: Closure, arguments: list[Held], named: dict[str, Held]) -> Held: ...

    def owner_of(self, node: Member) -> Held:
        """A member that is named after its type stands for the type where a static member follows."""
        if node.owner_type and isinstance(node.owner, Member) and node.owner.name == node.owner_type:
            of = self.global_value(self.frame.function.path, node.owner_type)
            method = of.methods.get(node.name) if isinstance(of, Class) else None
            is_static = method is not None and all(one.binding == "static" for one in method.overloads)
            if isinstance(of, Class) and (is_static or node.name in of.statics):
                return of, NOWHERE
        return self.evaluate(node.owner)

    def converted(self, node: Node, held: Held, stated: Type) -> Held:
        value, type_ = held[0], _without_null(stated)
        if value is None or isinstance(value, Unknown):
            return held
        if self.fits(value, type_) is False:
            if conversion := self._conversion(value, type_):
                return self.enter(node, Closure(conversion), [held], {})
            return self.doubt(node, held[1], f"converts a value to {type_.name}")
        try:
            found = self.semantics.conform(value, type_, self)
        except UnknowableError:
            return self.doubt(node, held[1], f"converts a value to {type_.name}")
        if found is not value:
            self._keep_place(value, found)
        return found, held[1]

    def _conversion(self, value: Value, wanted: Type) -> Function | None:
        """The project's own, if there is one from the very type of the value to the very one that is wanted."""
        target = self.global_value(wanted.path, wanted.name) if wanted.kind == "named" else None
        holders = (one for one in (getattr(value, "of", None), target) if isinstance(one, Class))
        found = [
            one
            for holder in holders
            for one in getattr(holder.methods.get(_CONVERSION), "overloads", ())
            if one.result.name == wanted.name and self.fits(value, one.parameters[0].type)
        ]
        return found[0] if len(found) == 1 else None

    def _keep_place(self, old: Value, new: Value) -> None:
        """An input that has been copied is still that input, and so are its items."""
        if id(old) in self.places:
            self.places[id(new)] = self.places[id(old)][0], new
            for pair in zip(old, new, strict=False) if isinstance(old, list) and isinstance(new, list) else ():
                self._keep_place(*pair)

    def fits(self, value: Value, stated: Type) -> bool | None:
        """Without a conversion of the project's own. None if that cannot be told."""
        type_ = _without_null(stated)
        if type_.kind in ("any", "unstated", "other"):
            return None if type_.kind == "other" else True
        if isinstance(value, Instance | EnumMember) and isinstance(value.of, Class):
            lineage = self.bases(value.of)
            names = {one.name.rpartition(".")[2] for one in lineage if one}
            return type_.kind == "named" and type_.name.partition("<")[0].rpartition(".")[2] in names
        if type(value) is str and type_.kind == "list":
            return None
        return type_.kind in _KINDS[type(value)] if type(value) in _KINDS else None

    def overload(self, function: Function, arguments: Sequence[Held], named: Collection[str]) -> Function | None:
        """None unless the arguments rule out all but one: the choice goes by stated types, which values do not keep."""
        found = list(function.overloads or [function])
        if function.overloads and function.owner and function.binding != "constructor":
            name = function.name.rpartition(".")[2]
            bases = (one for one in self.bases(function.owner)[1:] if isinstance(one, Class) and name in one.methods)
            for inherited in (one for base in bases for one in base.methods[name].overloads):
                # One that is only hidden is still meant where the receiver is stated to be of its class.
                is_new = all(one.signature != inherited.signature or not one.overrides for one in found)
                found += [inherited] if is_new and not inherited.is_abstract else []
        if len(found) > 1:
            found = [one for one in found if takes_arguments(one, len(arguments), named)]
        return self._only(found, arguments)

    def _only(self, found: list[Function], arguments: Sequence[Held]) -> Function | None:
        if len(found) > 1:
            found = [one for one in found if False not in self._fit(one, arguments)]
        return found[0] if len(found) == 1 else None

    def _fit(self, function: Function, arguments: Sequence[Held]) -> Iterable[bool | None]:
        for parameter, (value, _) in zip(function.parameters, arguments, strict=False):
            if parameter.passing == "rest":
                break
            yield isinstance(value, Cell) == bool(parameter.writes_back) and self.fits(value, parameter.type)

    def extension(self, owner: Value, name: str) -> Sequence[Function]:
        """The project's functions that may be meant by calling this member of a value."""
        found = () if isinstance(owner, Class) else self.program.extensions(self.frame.function.path, name)
        if found and isinstance(owner, Instance):
            try:
                return () if self.has_member(owner, name) else found
            except UnknowableError:
                return ()
        return [one for one in found if owner is None or self.fits(owner, one.parameters[0].type)]

    def extension_for(
        self, found: Sequence[Function], arguments: Sequence[Held], named: Collection[str]
    ) -> Function | None:
        """Null may be of any type, and so may have a method of that name."""
        fitting = [one for one in found if takes_arguments(one, len(arguments), named)]
        return None if arguments[0][0] is None else self._only(fitting, arguments)


def takes_arguments(function: Function, count: int, named: Collection[str]) -> bool:
    parameters = function.parameters
    left = [one for one in parameters[count:] if one.passing != "rest"]
    has_room = count <= len(parameters) or any(one.passing == "rest" for one in parameters)
    needed = {one.name for one in left if one.default is None or one.writes_back}
    return has_room and needed <= set(named) <= {one.name for one in left}
