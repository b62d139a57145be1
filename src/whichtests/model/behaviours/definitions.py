"""What a file defines."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from whichtests.model.behaviours.code import Block, Name, Node
from whichtests.model.behaviours.surfaces import Element, Registration

Kind = (
    Literal["unstated", "any", "none", "literal", "union", "named", "other"]
    | Literal["bool", "int", "float", "number", "bigint", "decimal", "char", "text", "bytes"]
    | Literal["list", "tuple", "set", "map", "keyed", "record", "function"]
    | Literal["date", "datetime", "duration", "path"]
)
"""`number` is whole or not. `map` is written as a literal, and `keyed` is a class such as JavaScript's `Map`.

`any` takes every value, as a type variable without a bound does. `other` is a type that we cannot make a value of.
"""


class Type(NamedTuple):
    kind: Kind
    arguments: tuple["Type", ...] = ()
    """A union's members, a tuple's or a collection's items, a mapping's key and value, or a function's result.

    A tuple of any length is `list` with the name `tuple`.
    """
    values: tuple[object, ...] = ()
    """Of `literal`. Of `none`, the null value that it stands for."""
    fields: tuple["Field", ...] = ()
    """Of `record`, which is a literal mapping with fixed keys. Of `function`, what it takes, if that is told."""
    name: str = ""
    """Of `named`, dotted as `path` spells it. Otherwise the source's text, for messages."""
    path: str = ""


UNSTATED = Type("unstated")


class Field(NamedTuple):
    name: str
    type: Type
    optional: bool = False


class Parameter(NamedTuple):
    name: str
    """One that is taken apart has a name that describes it, such as `options`."""
    type: Type = UNSTATED
    default: Node | None = None
    """An optional parameter without a default has the constant that it then holds."""
    passing: Literal["position", "either", "name", "rest", "named rest"] = "either"
    """The type of a rest is that of one item."""
    pattern: Node | None = None
    """The `Unpack` that takes it apart."""
    writes_back: Literal["", "out", "ref"] = ""
    """The caller sees what is assigned to it. An `out` is no input, so it has a default."""


class Route(NamedTuple):
    method: str
    address: str


Binding = Literal["function", "instance", "class", "static", "getter", "setter", "constructor"]


@dataclass(eq=False, kw_only=True)
class Function:
    name: str
    """Dotted within its file, as its `Symbol` is."""
    path: str
    line: int
    end_line: int
    read_body: Callable[[], Block]
    parameters: tuple[Parameter, ...] = ()
    """Without the receiver."""
    result: Type = UNSTATED
    binding: Binding = "function"
    receiver: str = ""
    """The name under which the body has its instance or class."""
    owner: "Class | None" = None
    is_async: bool = False
    is_generator: bool = False
    is_public: bool = True
    """Meant for other files: exported, or not marked as private."""
    is_reachable: bool = True
    """A test can name it, whether it should or not."""
    is_abstract: bool = False
    """Its body is only a placeholder."""
    decorators: tuple[Node, ...] = ()
    wrapped_by: str = ""
    """A decorator or the like that may change what a call does, as its source spells it."""
    wrappers: tuple[Node, ...] = ()
    """The decorators behind `wrapped_by`, where they are its only cause."""
    route: Route | None = None
    renders: bool = False
    """It returns markup, as a component of a user interface does."""
    fixture: str = ""
    """The name by which tests ask for its result."""
    overloads: "Sequence[Function]" = ()
    """Those of its class among which a call of its name chooses. Empty in a language without overloads."""
    converts: bool = False
    """Its arguments and its result are converted to their stated types."""
    extends: bool = False
    """It can be called as a method of its first argument."""
    is_internal: bool = False
    """Only its own project can use it, however public it is there."""
    overrides: bool = False
    """A base or an interface declares it."""
    is_implied: bool = False
    """A constructor that the source does not spell. Its parameters are members that are set on the new instance."""

    @property
    def is_offered(self) -> bool:
        """Whether to change its declaration is to change what other projects can call."""
        return self.is_public and not self.is_internal and not self.overrides

    @cached_property
    def signature(self) -> tuple[str, ...]:
        """What tells it from its overloads."""
        return tuple(f"{one.writes_back} {one.type.name}".strip() for one in self.parameters) if self.overloads else ()

    @cached_property
    def body(self) -> Block:
        return self.read_body()


@dataclass(eq=False, kw_only=True)
class Variable:
    name: str
    path: str
    line: int
    value: Node
    """For an imported name, `Imported`."""
    type: Type = UNSTATED
    is_changed: bool = False
    """Some code rebinds it or changes what it holds, so its value at any call is unknown."""


@dataclass(eq=False, kw_only=True)
class Class:
    name: str
    path: str
    line: int
    end_line: int
    bases: tuple[Node, ...] = ()
    """Without those that add no behaviour, such as `Generic`."""
    constructor: Function | None = None
    """Also one that the language writes, as for a dataclass."""
    methods: dict[str, Function] = field(default_factory=dict)
    setters: dict[str, Function] = field(default_factory=dict)
    statics: dict[str, Variable] = field(default_factory=dict)
    """An enumeration's members too."""
    initialiser: Function | None = None
    """Gives a new instance its fields, before the constructor runs."""
    private_fields: frozenset[str] = frozenset()
    """Beyond those that start with `_` or `#`."""
    enumerates: Literal["", "members", "values", "both"] = ""
    """Whether its statics are objects of their own, plain values, or objects that also equal their values."""
    is_public: bool = True
    is_reachable: bool = True
    is_abstract: bool = False
    is_value: bool = False
    """Its instances are copied and not shared, and none is null."""
    is_record: bool = False
    """Its instances are equal where their fields are."""
    wrapped_by: str = ""
    """A decorator, metaclass or hook that may change what its instances do."""
    field_types: dict[str, Type] = field(default_factory=dict)
    """Of the fields and properties whose values are converted to them."""
    defaults: dict[str, Variable] = field(default_factory=dict)
    """The values that the declarations of such fields give to each instance."""
    is_partial: bool = False
    """Other files may hold more of it."""


@dataclass(eq=False, kw_only=True)
class Alias:
    """A name for a type: an alias, an interface, a `TypedDict`, or a type variable."""

    name: str
    type: Type
    bases: tuple[Type, ...] = ()
    """Records whose fields it has too."""


Definition = Function | Class | Variable | Alias


class Test(NamedTuple):
    title: str
    line: int
    end_line: int
    function: Function
    """Its body starts with the set-up that the file gives it, and loops over any table of cases.

    Its parameters are the fixtures that it asks for.
    """
    groups: tuple[str, ...] = ()
    """The titles of the blocks around it, where its own does not include them."""
    read_clean_up: Callable[[], Block] = tuple
    """The calls of the hooks that run after it."""


@dataclass(eq=False, kw_only=True)
class Module:
    path: str
    definitions: Mapping[str, Definition]
    """By the name that the file's own code uses. A nameless default export is `default`."""
    types: Mapping[str, Alias] = field(default_factory=dict)
    """Where a language keeps the names of types apart, so that a value may have the same name."""
    functions: Sequence[Function] = ()
    """All that have a place of their own, in the order of the source: methods, and handlers of routes, too."""
    has_namespaces: bool = False
    """Other code knows its types by their namespaces, which `exports` include, and not by this file."""
    read_tests: Callable[[], Sequence[Test]] = tuple
    read_exports: Callable[[], Mapping[str, str]] = dict
    read_registrations: Callable[[], Iterable[Registration]] = tuple
    read_markup: Callable[[], Iterable[Element]] = tuple
    read_prose: Callable[[], Collection[int]] = tuple
    """The lines that only document, though they are no comments."""

    @cached_property
    def exports(self) -> Mapping[str, str]:
        """The names that it offers, each with the file's own name for it, if any. `* from x` is one name."""
        return self.read_exports()

    def original(self, name: str) -> str:
        """The name under which the file defines what it also calls `name`, in an export or a constant."""
        own = self.exports.get(name) or name
        found = self.definitions.get(own)
        return found.value.name if isinstance(found, Variable) and isinstance(found.value, Name) else own

    @cached_property
    def registrations(self) -> Sequence[Registration]:
        return list(self.read_registrations())

    @cached_property
    def markup(self) -> Sequence[Element]:
        """In the order of the source."""
        return list(self.read_markup())

    @cached_property
    def tests(self) -> Sequence[Test]:
        return self.read_tests()
