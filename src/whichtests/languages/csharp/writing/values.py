"""Values as source that has the very type that its place expects."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from whichtests.languages.csharp.describing.types import is_interface
from whichtests.languages.csharp.semantics import numbers
from whichtests.languages.csharp.semantics.conversions import is_parameter
from whichtests.languages.csharp.semantics.notation import (
    KINDS_OF_TIME,
    Notation,
    applied,
    identifier,
    initialiser,
    repeated,
)
from whichtests.languages.csharp.semantics.spelling import ARRAY, SPANS, spelled
from whichtests.languages.csharp.semantics.tables import KINDS
from whichtests.languages.csharp.writing.dialects import MOCKS
from whichtests.languages.csharp.writing.manner import Manner
from whichtests.languages.csharp.writing.names import LINQ, Names, UnwritableError
from whichtests.model.behaviours.definitions import Function, Parameter
from whichtests.model.behaviours.recipes import Arguments, Callback, Construction, Made, Marker, Recipe, Reference

_SUFFIXES = {"int": "", "long": "L", "uint": "u", "ulong": "UL"}


def _is_rival(other: Function, function: Function, count: int) -> bool:
    """The two differ only in optional parameters, of which the call leaves some out."""
    is_alike = other is not function and other.signature[:count] == function.signature[:count]
    return is_alike and count < len(function.parameters) and all(one.default for one in other.parameters[count:])


class Values(Notation):
    def __init__(self, names: Names, manner: Manner, path: str) -> None:
        self.names = names
        self.variables: list[str] = []
        """The declarations of what is passed by reference."""
        self._manner = manner
        self._path = path
        self._is_overloaded = False

    @contextmanager
    def within(self, path: str, *, is_overloaded: bool = False) -> Iterator[None]:
        """Types are spelled as in this file."""
        outer = self._path, self._is_overloaded
        self._path, self._is_overloaded = path, is_overloaded
        try:
            yield
        finally:
            self._path, self._is_overloaded = outer

    def type(self, spelling: str) -> str:
        """Without checks of nulls, only a value type may have a `?`."""
        is_marked = self._manner.checks_nulls or spelled(spelling).head in (*numbers.NUMERIC, "bool")
        return self.names.type(self._path, spelling if is_marked else spelling.removesuffix("?"))

    def source(self, recipe: Recipe, type_: str = "") -> str:
        stated = spelled(type_)
        if recipe is None:
            return "null" if stated.is_nullable or not type_ else self._forgiven("null")
        if type(recipe) is int and stated.head in numbers.WHOLE:
            text = super().source(recipe, type_)
            if text.startswith(f"{stated.head}."):
                return text
            return f"{recipe}{_SUFFIXES[stated.head]}" if stated.head in _SUFFIXES else f"({stated.head}){recipe}"
        if stated.head == "DateTimeOffset" and isinstance(recipe, Made):
            return f"new DateTimeOffset({self.made(recipe)}, TimeSpan.Zero)"
        return super().source(recipe, type_)

    def _forgiven(self, text: str) -> str:
        return text + "!" * self._manner.checks_nulls

    def argument(self, recipe: Recipe, type_: str) -> str:
        text = self.source(recipe, type_)
        is_typeless = text.startswith(("null", "default")) or isinstance(recipe, Callback)
        stated = spelled(type_)
        is_narrower = (
            stated.head == "object" or is_interface(stated.head) or (stated.is_nullable and stated.head != "string")
        )
        if self._is_overloaded and (is_typeless or is_narrower):
            return f"({self.type(type_)})" + (f"({text})" if " " in text or text[0] == "-" else text)
        return text

    def passed(self, function: Function, arguments: Arguments) -> str:
        """All that stands between the parentheses of a call."""
        if any(_is_rival(one, function, len(arguments)) for one in function.overloads):
            raise UnwritableError("the call would fit two overloads")
        with self.within(function.path, is_overloaded=sum(not one.is_implied for one in function.overloads) > 1):
            if not any(one.writes_back for one in function.parameters):
                return ", ".join(self.arguments(function.parameters, arguments))
            given = [one for one in function.parameters if one.name in arguments or one.writes_back]
            return ", ".join(
                ("" if one is function.parameters[at] else f"{identifier(one.name)}: ") + self._passed(one, arguments)
                for at, one in enumerate(given)
            )

    def operation(self, function: Function, arguments: Arguments) -> str:
        """A call of an operator that a class defines."""
        symbol = function.name.rpartition(" ")[2]
        if symbol in ("++", "--", "true", "false"):
            raise UnwritableError(f"operator {symbol} gives no value to compare")
        with self.within(function.path, is_overloaded=True):
            operands = self.arguments(function.parameters, arguments)
            return applied(f"({self.type(function.result.name)})" if symbol.isalpha() else symbol, operands)

    def _passed(self, parameter: Parameter, arguments: Arguments) -> str:
        type_ = parameter.type.name + "[]" * (parameter.passing == "rest")
        if parameter.writes_back == "out":
            return f"out {self.type(type_)} _" if self._is_overloaded else "out _"
        text = self.argument(arguments[parameter.name], type_)
        if not parameter.writes_back:
            return text
        name = f"{parameter.name}{len(self.variables) + 1}"
        self.variables.append(f"{self.type(type_)} {name} = {text};")
        return f"ref {name}"

    def name(self, reference: Reference) -> str:
        holder, _, member = reference.name.rpartition(".")
        return f"{self.names.declared(reference.path, holder)}.{identifier(member)}"

    def unbuildable(self, type_: str) -> str:
        """The first three are those that `Semantics.stand_in` knows."""
        stated, library = spelled(type_), self.names.library
        if stated.head == "ILogger":
            return library("NullLogger") + (f"<{self.type(stated.item)}>" if stated.item else "") + ".Instance"
        if stated.head == "CancellationToken":
            return f"{library(stated.head)}.None"
        if stated.head == "IFormatProvider":
            return f"{library('CultureInfo')}.InvariantCulture"
        with suppress(UnwritableError):
            if self._manner.mocks and is_interface(stated.head):
                mock = MOCKS[self._manner.mocks].format(self.type(type_.removesuffix("?")))
                self.names.usings.add(self._manner.mocks)
                return mock
        return self._forgiven("default")

    def callback(self, recipe: Callback, type_: str) -> str:
        stated = spelled(type_)
        taken = stated.arguments[:-1] if stated.head == "Func" else stated.arguments
        listed = [f"x{at + 1}" for at in range(len(taken))] if len(taken) != 1 else ["x"]
        start = "x =>" if len(taken) == 1 else f"({', '.join(listed)}) =>"
        if stated.head == "Action":
            return f"{start} {{ }}"
        if recipe.result is not Marker.ITS_ARGUMENT:
            return f"{start} {self.source(recipe.result, stated.item if stated.head == 'Func' else 'bool')}"
        if not taken or self.type(stated.item) not in (self.type(taken[0]), "object"):
            raise UnwritableError(f"no {type_} was found to pass")
        return f"{start} {listed[0]}"

    def construction(self, recipe: Construction, type_: str) -> str:
        of, constructor = recipe.of, recipe.constructor
        if constructor is None or constructor.owner is not of or not constructor.is_reachable:
            raise UnwritableError(f"{of.name} has no public constructor")
        if any(one != "int" and not is_parameter(one) for one in spelled(type_).arguments):
            raise UnwritableError(f"no {type_} was found to pass")
        if missing := self.names.required(of) - set(recipe.arguments if constructor.is_implied else ()):
            raise UnwritableError(f"{of.name} requires {', '.join(sorted(missing))}")
        if not constructor.is_implied:
            return f"new {self.names.of_class(of)}({self.passed(constructor, recipe.arguments)})"
        with self.within(of.path):
            members = [
                f"{identifier(one.name)} = {self.source(recipe.arguments[one.name], one.type.name)}"
                for one in constructor.parameters
                if one.name in recipe.arguments
            ]
        return f"new {self.names.of_class(of)}{initialiser(members) or '()'}"

    def sequence(self, items: Sequence[Recipe], type_: str) -> str:
        stated = spelled(type_)
        written, item = [self.source(one, stated.item) for one in items], self.type(stated.item)
        if run := repeated(written) if item == "int" or len(set(written)) == 1 else "":
            self.names.usings.add(LINQ)
            run = run.replace("Repeat(", f"Repeat<{item}>(", 1)
        if stated.head in (ARRAY, *SPANS):
            return f"{run}.ToArray()" if run else f"new {item}[]{initialiser(written) or ' { }'}"
        kind = f"{self.names.library(KINDS.get(stated.head, 'List'))}<{item}>"
        return f"new {kind}({run})" if run else f"new {kind}{initialiser(written) or '()'}"

    def mapping(self, entries: Mapping[Recipe, Recipe], type_: str) -> str:
        kind = f"{self.names.library('Dictionary')}<{', '.join(map(self.type, spelled(type_).arguments))}>"
        return f"new {kind}{initialiser(self.entries(entries, type_)) or '()'}"

    def made(self, made: Made) -> str:
        if made.kind in KINDS_OF_TIME:
            self.names.library(KINDS_OF_TIME[made.kind])
        return super().made(made)
