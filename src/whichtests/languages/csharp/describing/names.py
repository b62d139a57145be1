"""What a name in code stands for, and which type the source gives an expression."""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from tree_sitter import Node

from whichtests.languages.csharp.describing.outline import Outline, type_parameters
from whichtests.languages.csharp.describing.reading import at, children, one_line, source
from whichtests.languages.csharp.describing.types import KEYWORDS, NUMBERS, Types, plain, without_null
from whichtests.languages.csharp.spelling import last_word
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import UNSTATED, Function, Type

THIS = "this"
_CONVERTIBLE = ("int", "float", "decimal", "text", "bool")


@dataclass
class File:
    path: str
    types: Mapping[str, Sequence[Outline]]
    """Those that differ only in their type parameters share a name."""
    aliases: Mapping[str, Node]


class Naming(ABC):
    def __init__(self, file: File, owner: Outline | None, *, is_static: bool, variables: Sequence[str] = ()) -> None:
        self.file, self.owner, self.is_static = file, owner, is_static
        self.variables = [*variables, *(owner.variables if owner else ())]
        self.types = Types(file.path, self.variables, self.qualified)
        self.locals: ChainMap[str, Type] = ChainMap()
        self.inlined: dict[str, code.Node] = {}
        """Within an enumeration its members are plain numbers."""
        self.arms: set[code.Node] = set()
        """The choices that stand for the arms of a switch."""
        self._stated: dict[code.Node, Type] = {}
        self._serials = count()

    @abstractmethod
    def expression(self, node: Node, wanted: Type = UNSTATED) -> code.Node:
        """`wanted` is the type that takes the value, which gives `new()`, `[]` and `default` theirs."""

    @abstractmethod
    def closure(self, node: Node, wanted: Type = UNSTATED) -> Function: ...

    def typed(self, node: code.Node, type_: Type) -> code.Node:
        self._stated[node] = type_
        return node

    def type_of(self, node: code.Node) -> Type:
        return self._stated.get(node, UNSTATED)

    def declare(self, node: Node, type_: Type) -> code.Node:
        name = source(node).removeprefix("@")
        self.locals[name] = type_
        return self.typed(code.Name(name, **at(node)), type_)

    def kept(self, value: code.Node) -> tuple[code.Block, code.Node]:
        """What works a value out once, and what then stands for it."""
        if code.dotted(value) and not isinstance(value, code.Chain):
            return (), value
        return self.copied(value)

    def copied(self, value: code.Node) -> tuple[code.Block, code.Node]:
        name = code.Name(f"<{next(self._serials)}>", line=value.line, text=value.text)
        return (code.Assign(code.Name(name.name), value, True, line=value.line),), self.typed(name, self.type_of(value))

    def qualified(self, name: str) -> str:
        """The symbol of a type of this file, or else nothing."""
        holders = [f"{one.name}." for one in self.owner.chain()] if self.owner else []
        return next((holder + name for holder in (*holders, "") if holder + name in self.file.types), "")

    def name(self, node: Node, *, may_be_type: bool = False) -> code.Node:
        word, place = last_word(source(node)).removeprefix("@"), at(node)
        if word in self.locals:
            return self.typed(code.Name(word, **place), self.locals[word])
        if word in self.inlined:
            return self.inlined[word]
        for holder in self.owner.chain() if self.owner else ():
            if member := holder.members.get(word):
                # In `Colour Colour`, the name before a dot may be either.
                if may_be_type and last_word(source(member.type)) == word and self._is_enumeration(word):
                    break
                owner = self._holder(holder, node, member.is_static or holder is not self.owner)
                return self.typed(code.Member(owner, word, **place), self.types.of(member.type))
        if (
            self.owner
            and (self.owner.base or "partial" in self.owner.modifiers)
            and not (may_be_type and word[0].isupper())
        ):
            return code.Member(self._holder(self.owner, node, False), word, **place)
        return self.type_name(node)

    def _is_enumeration(self, word: str) -> bool:
        return any(one.node.type == "enum_declaration" for one in self.file.types.get(self.qualified(word), ()))

    def _holder(self, holder: Outline, node: Node, is_static: bool) -> code.Node:
        line = node.start_point[0] + 1
        if not is_static and not self.is_static:
            return code.Name(THIS, line=line, text=THIS)
        is_alone = len(self.file.types[holder.name]) == 1
        return (
            code.Name(holder.name, line=line, text=holder.name)
            if is_alone
            else code.Unread(line=line, text=holder.name)
        )

    def type_name(self, node: Node) -> code.Node:
        """A type as a value."""
        spelled, place = one_line(node).removeprefix("global::"), at(node)
        if node.type == "nullable_type":
            return self.type_name(children(node)[0])
        if (meant := self.file.aliases.get(spelled)) and last_word(source(meant)) != spelled:
            return self.named_type(one_line(meant), node)
        if spelled in self.variables or not last_word(spelled).isidentifier() or spelled.endswith("]"):
            return code.Unread(**place)
        return self.named_type(spelled, node)

    def named_type(self, spelled: str, node: Node) -> code.Node:
        first, *rest = spelled.partition("<")[0].split(".")
        if first in ("System", "Microsoft") and rest:
            first, rest = rest[-1], []
        if own := self.qualified(first):
            arities = [bool(type_parameters(one.node)) for one in self.file.types[own]]
            if len(arities) > 1 or (not rest and arities[0] != ("<" in spelled)):
                return code.Unread(**at(node))
        found: code.Node = code.Name(own or KEYWORDS.get(first, first), **at(node))
        for word in rest:
            found = code.Member(found, word, **at(node))
        return found

    def converted(self, value: code.Node, wanted: Type) -> code.Node:
        """A number, as the type that takes it."""
        name = without_null(wanted).name
        if without_null(wanted).kind == "named" and self.type_of(value).kind in _CONVERTIBLE:
            # That takes a conversion of the type's own.
            return self.typed(code.Unread((value,), line=value.line, text=value.text), wanted)
        is_null = isinstance(value, code.Unset) or (isinstance(value, code.Constant) and value.value is None)
        if name not in NUMBERS or is_null or without_null(self.type_of(value)).name == name:
            return value
        if name == "int" and self.type_of(value) is UNSTATED:
            # Only narrower numbers become one by themselves, and arithmetic widens those anyway.
            return value
        if name == "double" and isinstance(value, code.Constant) and isinstance(value.value, int):
            return self.typed(code.Constant(float(value.value), line=value.line, text=value.text), wanted)
        return self.operation("convert", value, name, wanted)

    def like(self, value: code.Node, other: code.Node) -> code.Node:
        """A number, as wide as another whose type is not stated."""
        if self.type_of(value).name not in NUMBERS[:-2] or self.type_of(other) is not UNSTATED:
            return value
        if isinstance(other, code.Constant) or not code.dotted(other):
            return (
                value if isinstance(other, code.Constant) else code.Unread((value,), line=value.line, text=value.text)
            )
        return code.Operation("like", (value, other), line=value.line, text=value.text)

    def operation(self, operator: str, value: code.Node, type_name: str, result: Type) -> code.Node:
        operands = value, code.Constant(type_name, line=value.line, text=type_name)
        return self.typed(code.Operation(operator, operands, line=value.line, text=value.text), result)

    def default(self, type_: Type, line: int, text: str = "default") -> code.Node:
        if type_.name in NUMBERS:
            return self.converted(self.typed(code.Constant(0, line=line, text=text), plain("int")), type_)
        is_reference = type_.kind in ("text", "list", "set", "map", "function", "bytes") or type_.name == "object"
        is_null = is_reference or (type_.kind == "union" and type_.arguments[0].name not in self.variables)
        if is_null or type_.kind == "bool":
            return code.Constant(None if is_null else False, line=line, text=text)
        return code.Unset(line=line, text=text)

    def widest(self, *values: code.Node) -> Type:
        """Of numbers, if the type of each is known."""
        found = [without_null(self.type_of(one)).name for one in values]
        if not found or not set(found) <= set(NUMBERS) or ("uint" in found and len(set(found)) > 1):
            return UNSTATED
        return plain(max(*found, "int", key=NUMBERS.index))
