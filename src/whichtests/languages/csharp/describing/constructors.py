"""How an instance comes by its fields."""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from whichtests.languages.csharp.describing.functions import Code, body_of
from whichtests.languages.csharp.describing.names import THIS, File
from whichtests.languages.csharp.describing.outline import FIELDS, Member, Outline
from whichtests.languages.csharp.describing.reading import at, child, children, end_of, has_token, line_of, name_of
from whichtests.languages.csharp.describing.types import plain
from whichtests.languages.csharp.spelling import modifiers
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Block
from whichtests.model.behaviours.definitions import Class, Function, Parameter

_MOST_PROPERTIES = 12


def is_stored(entry: Node) -> bool:
    """A field, or a property that is no more than one."""
    accessors = children(entry.child_by_field_name("accessors"))
    is_plain = entry.type == "property_declaration" and bool(accessors) and not any(map(body_of, accessors))
    return entry.type in (*FIELDS, "parameter") or (is_plain and "abstract" not in modifiers(entry))


class Constructors:
    def __init__(self, file: File, outline: Outline, described: Class) -> None:
        self._outline, self._type = outline, described
        self._code = Code(file, outline, is_static=False)
        self._static = Code(file, outline, is_static=True)
        self._word = outline.name.rpartition(".")[2]
        self._stored = {name: one for name, one in outline.members.items() if is_stored(one.node) and not one.is_static}
        self._overloads: list[Function] = []

    def add(self) -> Iterator[tuple[Node, Function]]:
        """Gives those that the source spells out."""
        outline, described = self._outline, self._type
        if outline.primary:
            parameters = self._code.parameters(outline.primary)
            yield outline.primary, self._made(outline.primary, parameters, lambda: self._primary(parameters))
        elif self._stored:
            described.initialiser = self._made(outline.node, (), lambda: self._fields(self._code), is_overload=False)
            described.initialiser.binding = "instance"
        for entry in (one for one in outline.entries if one.type == "constructor_declaration"):
            yield entry, self._written(entry)
        if self._overloads:
            described.constructor = min(self._overloads, key=_awkwardness)
            if described.is_value and all(one.parameters for one in self._overloads):
                # A struct can always be made without running any of its code.
                self._made(outline.node, (), lambda: (code.Unread(line=described.line, text="new()"),))
            self._add_default()
        elif outline.node.type != "interface_declaration" and "static" not in outline.modifiers:
            bare = self._made(outline.node, (), lambda: self._base_call(self._code, None, described.line))
            bare.is_implied = True
            described.constructor = self._by_properties() or bare

    def _add_default(self) -> None:
        """A struct can always be made without arguments. That skips any initial values, and so is not followed."""
        has_values = any(one.value for one in self._stored.values())
        if self._type.is_value and not has_values and all(one.parameters for one in self._overloads):
            line, types = self._type.line, {name: self._code.types.of(one.type) for name, one in self._stored.items()}
            zeros = (_assignment(name, self._code.default(type_, line), line) for name, type_ in types.items())
            self._made(self._outline.node, (), lambda: tuple(zeros)).is_implied = True

    def _made(
        self, node: Node, parameters: tuple[Parameter, ...], read: Callable[[], Block], *, is_overload: bool = True
    ) -> Function:
        made = Function(
            name=f"{self._type.name}.{self._word}",
            path=self._type.path,
            line=line_of(node),
            end_line=end_of(node),
            read_body=read,
            parameters=parameters,
            binding="constructor",
            receiver=THIS,
            owner=self._type,
            is_reachable=self._type.is_reachable,
            overloads=self._overloads,
            converts=True,
        )
        self._overloads += [made] if is_overload else []
        return made

    def _written(self, entry: Node) -> Function:
        parameters = self._code.parameters(entry.child_by_field_name("parameters"))
        if "static" in modifiers(entry):
            function = self._static.function(entry, f"{self._type.name}.{self._word}", (), plain("void"))
            function.owner, function.binding = self._type, "static"
            return function
        inner, first = self._code.inside(parameters, plain("void")), child(entry, "constructor_initializer")

        def read() -> Block:
            if first and has_token(first, "this"):
                other = code.Member(code.Name(THIS, text=THIS), self._word, line=line_of(first), text=THIS)
                start: Block = (code.Call(other, inner.arguments(child(first)), **at(first)),)
            else:
                start = self._base_call(inner, child(first), line_of(first or entry))
            return (*start, *inner.body(body_of(entry)))

        made = self._made(entry, parameters, read)
        made.line = line_of(entry.child_by_field_name("name") or entry)
        return made

    def _base_call(self, lower: Code, listed: Node | None, line: int) -> Block:
        base = code.Super(line=line, text="base")
        return (code.Call(base, lower.arguments(listed), line=line, text="base()"),) if self._outline.base else ()

    def _primary(self, parameters: tuple[Parameter, ...]) -> Block:
        inner, base = self._code.inside(parameters, plain("void")), self._outline.base
        listed = child(base, "argument_list") or (child(base.parent, "argument_list") if base else None)
        return (*self._fields(inner), *self._base_call(inner, listed, line_of(base) if base else 0))

    def _fields(self, lower: Code) -> Block:
        found = []
        for name, member in self._stored.items():
            type_, line = lower.types.of(member.type), line_of(member.node)
            if member.node.type == "parameter":
                value: code.Node = code.Name(name, line=line, text=name)
            else:
                value = lower.expression(member.value, type_) if member.value else lower.default(type_, line)
            found.append(_assignment(name, value, line))
        return tuple(found)

    def _by_properties(self) -> Function | None:
        """What an object initialiser can set, as a constructor that only tests call."""
        settable = {name: one for name, one in self._stored.items() if _is_settable(one)}
        ordered = sorted(settable, key=lambda name: "required" not in modifiers(settable[name].node))
        parameters = tuple(
            self._property(name, settable[name])
            for position, name in enumerate(ordered)
            if position < _MOST_PROPERTIES or "required" in modifiers(settable[name].node)
        )

        def read() -> Block:
            line = self._type.line
            given = (_assignment(one.name, code.Name(one.name, line=line, text=one.name), line) for one in parameters)
            return (*self._base_call(self._code, None, line), *given)

        made = self._made(self._outline.node, parameters, read, is_overload=False)
        made.is_implied = True
        return made if parameters else None

    def _property(self, name: str, member: Member) -> Parameter:
        type_ = self._code.types.of(member.type)
        is_needed = "required" in modifiers(member.node) or (
            type_.kind not in ("union", "other", "named", "function") and not member.value
        )
        kept = code.Member(code.Name(THIS, text=THIS), name, text=name)
        return Parameter(name, type_, None if is_needed else kept, "name")


def _assignment(name: str, value: code.Node, line: int) -> code.Node:
    target = code.Member(code.Name(THIS, line=line, text=THIS), name, line=line, text=name)
    return code.Assign(target, value, line=line, text=f"{name} = {value.text}")


def _is_settable(member: Member) -> bool:
    accessors = children(member.node.child_by_field_name("accessors"))
    is_open = any(name_of(one) in ("set", "init") and not modifiers(one) for one in accessors)
    return "public" in modifiers(member.node) and (is_open or "required" in modifiers(member.node))


def _awkwardness(constructor: Function) -> tuple[bool, int]:
    return not constructor.is_reachable, sum(one.type.kind in ("other", "named") for one in constructor.parameters)
