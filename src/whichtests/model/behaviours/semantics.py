"""What the case finder asks of a language, and of the repository."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from whichtests.model.behaviours.code import Shape
from whichtests.model.behaviours.definitions import Alias, Class, Definition, Function, Kind, Module, Parameter, Type
from whichtests.model.behaviours.recipes import Made, Recipe, Unbuildable
from whichtests.model.behaviours.values import UNKNOWN, Method, Namespace, Outside, Value
from whichtests.model.facts import Facts


class Category(StrEnum):
    EMPTY = "null/empty"
    BOUNDARY = "boundary"
    COERCION = "type coercion"
    OVERFLOW = "overflow"
    UNICODE = "unicode"
    CONCURRENT = "concurrent"


class Probe(NamedTuple):
    """A value that one of the language's operations is known to treat in a way that surprises people."""

    operand: int
    """Which one to replace. A method's owner is the first."""
    value: Recipe
    category: Category | None
    """None for a value that the operation takes well, which helps to find an input that gets past it."""
    reason: str = ""
    """Follows the operation's source in a sentence: `counts UTF-16 units, and an emoji is two`."""
    only_if_it_fails: bool = True


class Context(Protocol):
    """What the language's operations may ask of whoever follows the code."""

    def call(self, function: Value, arguments: Sequence[Value]) -> Value: ...

    def member(self, owner: Value, name: str) -> Value:
        """Also of the project's own objects. Raises `UnknowableError` where one lacks it."""

    def has_member(self, owner: Value, name: str) -> bool:
        """Of an `Instance` or a `Class`. Raises `UnknowableError` where an outside base may have it."""

    def lineage(self, of: Class | Outside) -> Sequence[Class | Outside]:
        """The class and all its bases, as far as the first outside ones. Raises `UnknowableError` if one is unknown."""

    def warn(self, reason: str, *, looks_ordinary: bool = False) -> None:
        """The operation went wrong without raising: `gives NaN`. With `looks_ordinary` its result does not show it."""


class Semantics(Protocol):
    """Each method raises `ThrownError` as the language would, or `UnknowableError`. None does any input or output."""

    nothing: Value
    """What a function gives that returns nothing."""
    checks_arguments: bool
    """Whether a call with too few or too many fails. If not, a default also replaces `nothing`."""
    checks_types: bool = False
    """Whether a compiler refuses an argument that is not of its parameter's type."""

    def truth(self, value: Value, context: Context) -> bool: ...

    def operate(self, operator: str, operands: Sequence[Value], context: Context) -> Value:
        """Of `Operation` and `Compare`."""

    def collect(self, shape: Shape, items: list[Value], context: Context) -> Value:
        """The items of a map are pairs."""

    def member(self, owner: Value, name: str, context: Context) -> Value:
        """Of anything but a class or module of the project. Of an `Instance`, only what its own classes lack."""

    def method(self, owner: Value, name: str, context: Context) -> Value:
        """The same, of a member that is about to be called."""
        return self.member(owner, name, context)

    def index(self, owner: Value, key: Value, context: Context) -> Value: ...

    def store(self, owner: Value, key: Value, value: Value, context: Context, *, is_member: bool) -> None: ...

    def items(self, value: Value, context: Context) -> list[Value]:
        """What a loop over it gives."""

    def entries(self, value: Value, context: Context) -> dict[Value, Value]:
        """What spreading it by name gives."""

    def call(
        self,
        callee: Outside | Method | Value,
        arguments: Sequence[Value],
        named: Mapping[str, Value],
        context: Context,
        *,
        constructs: bool,
    ) -> Value:
        """Of anything but the project's functions and classes, and of an enumeration's class."""

    def conform(self, value: Value, type_: Type, context: Context) -> Value:
        """What a value becomes in a place of this type."""
        return value

    def takes(self, type_: Type, recipe: Recipe) -> bool:
        """With `checks_types`: whether null, or a value of the type's kind, compiles. Its items are asked for apart."""
        return True

    def stand_in(self, recipe: Unbuildable) -> Value:
        """The harmless value that a test passes for one of the library's types, such as a logger that is silent."""
        return UNKNOWN

    def is_error(self, of: Outside, base: Outside | None = None) -> bool:
        """Whether it is a class of errors, and with `base` one that is or extends that."""

    def is_passive(self, base: Outside) -> bool:
        """Whether it only adds methods, and never calls or changes those of a class that extends it."""

    def make(self, made: Made) -> Value:
        """Its content is already made of values."""

    def recipe(self, value: Value) -> Recipe:
        """For a value of the language's own. What a container holds stays as it is, for the caller to go into."""

    def magnitude(self, value: Value) -> int | float | None:
        """Of what can be ordered, other than text, in the unit of `Made.content`."""

    def probes(self, operation: str, operands: Sequence[Value]) -> Iterable[Probe]:
        """`operation` is an operator, an outside function's name, `.member`, or `index`."""

    def edges_of(self, type_: Type) -> Sequence[Probe] | None:
        """The telling values of a type. None where they are those that most languages share."""
        return None

    def implied_kind(self, operation: str, operand: int) -> Kind | None:
        """What the operation suggests that an operand without a type is. `.upper` suggests text."""

    def samples(self, value: Value) -> Sequence[Recipe]:
        """What a check against this constant accepts: instances of a type or of a type's name, a pattern's match."""

    def source(self, recipe: Recipe) -> str:
        """One expression. Long runs are written short, as `"a" * 256`. `Unbuildable` is `<its type>`."""

    def call_source(self, callee: str, parameters: Sequence[Parameter], arguments: Mapping[str, Recipe]) -> str: ...


class Program(Protocol):
    """The repository's code. Files are described when they are first asked for."""

    def module(self, path: str) -> Module | None:
        """None if it is not code that can be read."""

    def facts(self, path: str) -> Facts: ...

    def semantics(self, path: str) -> Semantics: ...

    def imported(self, path: str, specifier: str) -> Namespace | Outside | None: ...

    def exported(self, module: str, name: str) -> Definition | Namespace | Outside | None: ...

    def starred(self, path: str, name: str) -> Definition | Namespace | Outside | None:
        """A name that the file neither defines nor imports by name. `Outside` if it is the language's own."""

    def extensions(self, path: str, name: str) -> Sequence[Function]:
        """The functions that this file can call as methods of their first argument."""

    def exported_type(self, module: str, name: str) -> Alias | None: ...

    def fixtures(self, test: str) -> Mapping[str, Function]:
        """Those that a test file at this path can ask for. It need not exist."""
