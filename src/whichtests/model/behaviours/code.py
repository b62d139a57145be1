"""A function's body, in the few forms that all languages share. What does not fit is `Unread`, never left out."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from whichtests.model.behaviours.definitions import Function


class Node(Struct, kw_only=True, eq=False):
    """Nodes are told apart by identity."""

    line: int = 0
    text: str = ""
    """An expression's source, on one line. Statements need none."""


Block = tuple[Node, ...]
"""Statements. Any expression may stand as one."""


class Constant(Node):
    value: object


class Unset(Node):
    """A value that is not known, but harmless as long as nothing uses it."""


class Name(Node):
    name: str


class Imported(Node):
    """The module that a specifier names, or what `steps` lead to in it."""

    specifier: str
    steps: tuple[str, ...] = ()


class Super(Node):
    """The receiver as its base class sees it. Called, it is the base's constructor."""


class Member(Node):
    owner: Node
    name: str
    owner_type: str = ""
    """The last word of the type that the source states for the owner, if it does."""


class Index(Node):
    owner: Node
    key: Node


class Chain(Node):
    """`a?.b.c` is `Chain(Member(Member(Present(a), "b"), "c"))`."""

    value: Node


class Present(Node):
    """If the value is null, the `Chain` around it gives nothing."""

    value: Node


class Operation(Node):
    """The language's `Semantics` gives it its meaning. `/`, `//` and `%` divide by their second operand."""

    operator: str
    operands: tuple[Node, ...]


ORDERINGS = ("<", "<=", ">", ">=")
EQUALITIES = ("==", "!=", "===", "!==", "is", "is not")


class Compare(Node):
    """One of `ORDERINGS`, `EQUALITIES`, `in` and `not in`. A chain of them is joined by `Logical`."""

    operator: str
    left: Node
    right: Node


class Not(Node):
    value: Node


class Logical(Node):
    operator: Literal["and", "or", "??"]
    left: Node
    right: Node


class Choice(Node):
    test: Node
    then: Node
    otherwise: Node


class Spread(Node):
    """Among items, entries or arguments. `by_name` spreads a mapping."""

    value: Node
    by_name: bool = False


class Entry(Node):
    """Of a mapping, or an argument given by name."""

    key: Node
    value: Node


class Call(Node):
    callee: Node
    arguments: tuple[Node, ...] = ()
    constructs: bool = False
    """It is spelled with `new`."""
    generic: str = ""
    """Its type arguments, where they decide what it does."""


Shape = Literal["list", "tuple", "set", "map", "stream"]


class Collection(Node):
    shape: Shape
    items: tuple[Node, ...] = ()
    """Of a map, each an `Entry` or a `Spread`."""
    stated: str = ""
    """The spelling of its type, where that decides what it can do."""


class Comprehension(Node):
    """Runs `body` in a scope of its own, and collects what that yields. For a map it yields pairs."""

    shape: Shape
    body: Block


class Lambda(Node):
    function: "Function"


class Await(Node):
    value: Node


class Yield(Node):
    value: Node
    """A `Spread` yields each item."""


class Slot(Node):
    target: Node
    key: str = ""
    """Empty for the next item."""
    default: Node | None = None
    takes_rest: bool = False


class Unpack(Node):
    """A target that takes a value apart."""

    slots: tuple[Slot, ...]
    by_name: bool = False
    exact: bool = False
    """A wrong number of items is an error."""


class Assign(Node):
    """Gives the value. `x += 1` is `x = x + 1`."""

    target: Node
    """A `Name`, `Member`, `Index` or `Unpack`."""
    value: Node
    declares: bool = False
    """The names belong to the innermost scope. Otherwise they are those that are visible, or else the module's."""


class After(Node):
    """Statements within an expression. They run in the scope at hand, and none of them returns."""

    steps: Block
    value: Node


class Out(Node):
    """An argument that the callee assigns to. It is given as a `Cell`."""

    target: Node
    declares: bool = False
    is_read: bool = False
    """The callee also sees what it held."""


class Unread(Node):
    """Syntax without a form here. Its value is unknown, and so is all that its parts name afterwards."""

    parts: tuple[Node, ...] = ()


class Scope(Node):
    """A block whose declarations end with it. With `breakable`, `Break` leaves it, as it leaves a switch."""

    body: Block
    breakable: bool = False


class If(Node):
    test: Node
    then: Block
    otherwise: Block = ()


class Return(Node):
    value: Node | None = None
    resumes: bool = False
    """A fixture goes on from here when the test ends."""


class Raise(Node):
    error: Node | None = None
    """None for the one that is being handled."""


class ForEach(Node):
    target: Node
    """Declared."""
    items: Node
    body: Block
    otherwise: Block = ()
    """Runs if no `Break` did."""


class While(Node):
    test: Node
    body: Block
    step: Block = ()
    """Runs after each round, also after `Continue`."""
    tests_first: bool = True
    otherwise: Block = ()


class Break(Node):
    pass


class Continue(Node):
    pass


class Handler(Node):
    errors: tuple[Node, ...]
    """Empty if it catches all."""
    target: Node | None
    body: Block


class Try(Node):
    body: Block
    handlers: tuple[Handler, ...] = ()
    otherwise: Block = ()
    always: Block = ()


class With(Node):
    resource: Node
    target: Node | None
    body: Block
    locks: bool = False
    """It only holds the resource's lock."""


def children(node: Node) -> Iterator[Node]:
    if isinstance(node, Lambda):
        yield from node.function.body
    elif not isinstance(node, Constant):
        for field in node.__struct_fields__:
            value = getattr(node, field)
            if isinstance(value, Node):
                yield value
            elif isinstance(value, tuple):
                yield from (item for item in value if isinstance(item, Node))


def walk(block: Block, *, into_functions: bool = True) -> Iterator[Node]:
    """In the order of the source."""
    pending = list(reversed(block))
    while pending:
        yield (node := pending.pop())
        if into_functions or not isinstance(node, Lambda):
            pending += reversed(list(children(node)))


def dotted(node: Node) -> str:
    """`a.b.c` for a name and its members. Empty for anything else."""
    if isinstance(node, Chain | Present):
        return dotted(node.value)
    if isinstance(node, Member):
        return (owner := dotted(node.owner)) and f"{owner}.{node.name}"
    return node.name if isinstance(node, Name) else ""
