"""Ordinary values of each type, and the few others that the type itself sets apart."""

import math
import re
from collections.abc import Iterator

from whichtests.cases.following.attempt import Building
from whichtests.cases.following.state import Shared, TooLongError
from whichtests.cases.following.trace import RECEIVER
from whichtests.cases.inputs.inference import OBJECT, Inference
from whichtests.cases.inputs.types import Types
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import UNSTATED, Class, Function, Parameter, Type
from whichtests.model.behaviours.recipes import (
    Arguments,
    Callback,
    Construction,
    Made,
    Marker,
    Recipe,
    Reference,
    Unbuildable,
)
from whichtests.model.behaviours.values import UNDEFINED, Instance, ThrownError, UnknowableError

_NUMBERS = (2, 3, 5, 7)
_WORDS = ("abc", "xyz", "mno", "rst")
_TEXTS = {"email": "user@example.com", "url": "https://example.com/a", "uri": "https://example.com/a", "path": "a/b"}
_TEXTS |= {"filename": "a.txt", "host": "example.com", "hostname": "example.com", "date": "2024-01-15"}
_FRACTIONS = {"rate", "ratio", "fraction", "probability", "prob", "alpha", "opacity", "factor", "weight"}
_A_DAY = 19_737
"""2024-01-15."""
_MAX_DEPTH = 4
_STEPS_FOR_A_FIXTURE = 3000


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def is_fraction(name: str) -> bool:
    return not _FRACTIONS.isdisjoint(words_of(name))


class Samples:
    def __init__(self, shared: Shared, function: Function) -> None:
        self.names = Building(shared, function, _STEPS_FOR_A_FIXTURE)
        self.types = Types(self.names)
        self._inference = Inference(self.names)
        self._parameters: dict[tuple[Function, str], Type] = {}
        self._fixtures: dict[Class, str] = {}

    def type_of(self, function: Function, parameter: Parameter) -> Type:
        """Of a rest, that of the whole."""
        key = function, parameter.name
        if key not in self._parameters:
            found = self._inference.type_of(function, parameter)
            rests = {"rest": Type("list", (found,)), "named rest": Type("map", (Type("text"), found))}
            self._parameters[key] = rests.get(parameter.passing, found)
        return self._parameters[key]

    def input_for(self, function: Function) -> Arguments:
        if function.owner and function.binding in ("instance", "getter", "setter"):
            return {RECEIVER: self.instance(self._concrete(function), 0), **self.arguments(function, 0)}
        return self.arguments(function, 0)

    def with_options(self, function: Function, arguments: Arguments) -> Arguments:
        """Also those optional parameters whose default hides what they do: an empty one, or one without bounds."""
        found = {name: value for name, value in arguments.items() if name == RECEIVER}
        for serial, parameter in enumerate(function.parameters):
            if parameter.name in arguments:
                found[parameter.name] = arguments[parameter.name]
            elif parameter.default and not self.has_real_default(function, parameter):
                value = self.value(self.type_of(function, parameter), parameter.name, serial)
                found |= {} if isinstance(value, Unbuildable | bool) else {parameter.name: value}
        return found

    def has_real_default(self, function: Function, parameter: Parameter) -> bool:
        value = self.names.apart(function.path, parameter.default) if parameter.default else None
        is_void = value is None or value is UNDEFINED or (type(value) in (list, tuple, dict) and not value)
        return not is_void and not (isinstance(value, float) and math.isinf(value))

    def arguments(self, function: Function | None, depth: int) -> Arguments:
        return {
            parameter.name: self.value(self.type_of(function, parameter), parameter.name, serial, depth)
            for serial, parameter in enumerate(function.parameters if function else ())
            if function and parameter.default is None and parameter.passing != "named rest"
        }

    def value(self, type_: Type, name: str = "", serial: int = 0, depth: int = 0) -> Recipe:
        """`serial` makes neighbours differ, so that a result shows which went where."""
        members = sorted(self.types.members(type_), key=lambda one: isinstance(one, Type) and one.kind == "none")
        first = None
        for number, member in enumerate(members):
            recipe = self._of(member, name, serial, depth)
            first = recipe if not number else first
            if not isinstance(recipe, Unbuildable) and not (number and depth < _MAX_DEPTH and _is_none(member)):
                return recipe
        return first

    def others(self, type_: Type, name: str = "") -> Iterator[Recipe]:
        """One of each member of the type, with each literal, both booleans, and the nulls."""
        for member in self.types.members(type_):
            if isinstance(member, Class):
                yield from self._enumerated(member) if member.enumerates else [self.instance(member, 1)]
            elif member.kind in ("literal", "none"):
                yield from member.values or (None,)
            elif member.kind == "bool":
                yield from (True, False)
            else:
                yield self._of(member, name, 0, 1)

    def _of(self, member: Type | Class, name: str, serial: int, depth: int) -> Recipe:
        if isinstance(member, Class):
            if member.enumerates:
                return next(iter(self._enumerated(member)), Unbuildable(member.name))
            can_be_made = depth < _MAX_DEPTH and member.is_reachable and not member.is_abstract
            return self.instance(member, depth + 1) if can_be_made else Unbuildable(member.name)
        number, word = _NUMBERS[serial % len(_NUMBERS)], _WORDS[serial % len(_WORDS)]
        match member.kind:
            case "none" | "literal":
                return next(iter(member.values), None)
            case "bool":
                return True
            case "float" | "number" if is_fraction(name):
                return 0.5
            case "int" | "number" | "any":
                return number
            case "unstated":
                return self._by_name(name, number, word)
            case "float":
                return float(number)
            case "text":
                return next((_TEXTS[one] for one in words_of(name)[-1:] if one in _TEXTS), word)
            case "decimal" | "bigint":
                return Made(member.kind, number)
            case "char":
                return Made("char", ord(word[0]))
            case "bytes" | "path":
                return Made(member.kind, word if member.kind == "bytes" else f"docs/{word}.txt")
            case "date":
                return Made("date", _A_DAY + 10 * serial)
            case "datetime":
                return Made("datetime", (_A_DAY + 10 * serial) * 86_400 + 43_200)
            case "duration":
                return Made("duration", number * 60)
            case "function":
                result = member.arguments[0] if member.arguments else UNSTATED
                is_open = all(
                    isinstance(one, Type) and one.kind in ("any", "unstated") for one in self.types.members(result)
                )
                return Callback(Marker.ITS_ARGUMENT if is_open else self.value(result, "", serial, depth + 1))
            case "other":
                return Unbuildable(member.name or name)
        if depth >= _MAX_DEPTH:
            return [] if member.kind == "list" and member.name != "tuple" else Unbuildable(member.name)
        return self._container(member, name, serial, depth + 1)

    def _by_name(self, name: str, number: int, word: str) -> Recipe:
        last = next(iter(words_of(name)[-1:]), "")
        is_text = last in (
            "name",
            "text",
            "key",
            "message",
            "msg",
            "label",
            "title",
            "prefix",
            "suffix",
            "string",
            "str",
        )
        return _TEXTS.get(last, word if is_text else number)

    def _container(self, member: Type, name: str, serial: int, depth: int) -> Recipe:
        item = member.arguments[-1] if member.arguments else UNSTATED
        if member.kind == "record":
            wanted = [field for field in member.fields if not field.optional]
            record = {
                one.name: self.value(one.type, one.name, serial + index, depth) for index, one in enumerate(wanted)
            }
            if any(isinstance(value, Unbuildable) for value in record.values()):
                return Unbuildable(member.name.strip("<>") if member.name[:1] != "<" else "")
            return Made("object", record) if member.name == OBJECT else record
        if member.kind == "tuple":
            return tuple(self.value(one, "", serial + index, depth) for index, one in enumerate(member.arguments))
        apart = 2 if item.kind == "list" else 1
        values = [self.value(item, name.removesuffix("s"), serial + index * apart, depth) for index in range(2)]
        if isinstance(values[0], Unbuildable):
            values = []
        if member.kind in ("map", "keyed"):
            key = self.value(member.arguments[0], "", 0, depth) if len(member.arguments) == 2 else _WORDS[0]
            entries = dict(zip([key if type(key) in (str, int) else _WORDS[0]], values, strict=False))
            return Made("keyed", entries) if member.kind == "keyed" else entries
        if member.kind == "set":
            return Made("set", values[:1])
        return tuple(values) if member.name == "tuple" else values

    def _enumerated(self, of: Class) -> list[Recipe]:
        return [Reference(of.path, f"{of.name}.{name}") for name in of.statics if name[0] != "_"]

    def instance(self, of: Class, depth: int, *, by_fixture: bool = True) -> Construction:
        classes = [one for one in self.names.bases(of) if isinstance(one, Class)]
        constructor = next((one.constructor for one in classes if one.constructor), None)
        if by_fixture and depth <= 1 and (fixture := self._fixture_for(of)):
            return Construction(of, constructor, fixture=fixture)
        return Construction(of, constructor, self.arguments(constructor, depth))

    def _concrete(self, method: Function) -> Class:
        """An abstract class is tested through a subclass that keeps the method."""
        of, name = method.owner, method.name.rpartition(".")[2]
        assert of is not None
        module = self.names.program.module(of.path) if of.is_abstract or not of.is_reachable else None
        for one in module.definitions.values() if module else ():
            if isinstance(one, Class) and one.is_reachable and not one.is_abstract:
                classes = (base for base in self.names.bases(one) if isinstance(base, Class))
                if next((base for base in classes if name in base.methods | base.setters), None) is of:
                    return one
        return of

    def _fixture_for(self, of: Class) -> str:
        """One of the project's that gives such an instance, and can be followed to its end."""
        if of not in self._fixtures:
            shared, short = self.names.shared, of.name.rpartition(".")[2]
            self._fixtures[of] = ""
            for name, fixture in sorted(shared.fixtures.items(), key=lambda pair: (len(pair[0]), pair[0])):
                if any(code.dotted(node).rpartition(".")[2] == short for node in code.walk(fixture.body)):
                    follower = Building(shared, fixture, _STEPS_FOR_A_FIXTURE)
                    try:
                        value = follower.fixture(name, shared.fixtures)[0]
                    except (ThrownError, TooLongError, UnknowableError):
                        continue
                    if isinstance(value, Instance) and value.of is of and not follower.trace.doubts:
                        self._fixtures[of] = name
                        break
        return self._fixtures[of]


def _is_none(member: Type | Class) -> bool:
    return isinstance(member, Type) and member.kind == "none"


def emptied(recipe: Recipe) -> Recipe | None:
    """None if it is not of a kind that can be empty."""
    if isinstance(recipe, Made):
        is_sized = recipe.kind in ("set", "keyed", "bytes")
        return Made(recipe.kind, type(recipe.content)()) if is_sized else None
    return type(recipe)() if type(recipe) in (str, list, tuple, dict) else None


def family_of(recipe: Recipe) -> object:
    return recipe.kind if isinstance(recipe, Made) else int if type(recipe) is float else type(recipe)
