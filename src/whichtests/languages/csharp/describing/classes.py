"""Classes, structures, records, interfaces and enumerations."""

import re
from collections import defaultdict
from collections.abc import Sequence

from tree_sitter import Node

from whichtests.languages.csharp.describing import routes
from whichtests.languages.csharp.describing.constructors import Constructors, is_stored
from whichtests.languages.csharp.describing.functions import Code, body_of
from whichtests.languages.csharp.describing.names import THIS, File
from whichtests.languages.csharp.describing.outline import FIELDS, Member, Outline, type_parameters
from whichtests.languages.csharp.describing.reading import (
    at,
    child,
    children,
    end_of,
    has_token,
    line_of,
    name_of,
    part,
    source,
)
from whichtests.languages.csharp.describing.types import plain
from whichtests.languages.csharp.spelling import modifiers
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Binding, Class, Function, Parameter, Type, Variable

_METHODS = ("method_declaration", "operator_declaration", "conversion_operator_declaration", "destructor_declaration")
_CHANGE = r"\s*(?:\[[^\]\n]*\]\s*(?:[-+*/|&?]*=(?!=)|\+\+|--)"
_CHANGE += r"|\.(?:Add|Try|Remove|Clear|Insert|Push|Pop|Enqueue|Dequeue|Sort|GetOrAdd))"


class Described:
    """One type, with its functions."""

    def __init__(self, file: File, outline: Outline) -> None:
        self._file, self.outline, node = file, outline, outline.node
        self.functions: list[Function] = []
        self.nodes: dict[Function, Node] = {}
        self._overloads: dict[str, list[Function]] = defaultdict(list)
        written = (one for one in outline.entries if one.type == "constructor_declaration")
        self._static_constructors = [one for one in written if "static" in modifiers(one)]
        self._static = Code(file, outline, is_static=True)
        self.type = Class(
            name=outline.name,
            path=file.path,
            line=line_of(node),
            end_line=end_of(outline.parts[-1]),
            is_public=outline.own_access != "private",
            is_reachable=outline.own_access == "public",
            is_abstract=node.type == "interface_declaration"
            or not outline.modifiers.isdisjoint(("abstract", "static")),
            is_value=node.type == "enum_declaration" or has_token(node, "struct"),
            is_record=node.type == "record_declaration",
            is_partial="partial" in outline.modifiers,
        )
        if node.type == "enum_declaration":
            self._add_enumerated()
        else:
            self._add_members()

    def _add_enumerated(self) -> None:
        self.type.enumerates = "members"
        value: code.Node = code.Constant(0, text="0")
        for name, member in self.outline.members.items():
            if member.value:
                value = self._static.expression(member.value)
            self._static.inlined[name] = self._variable(name, member.node, value).value
            is_counted = isinstance(value, code.Constant) and isinstance(value.value, int)
            value = code.Constant(value.value + 1) if is_counted else code.Unread()  # type: ignore[attr-defined]

    def _variable(self, name: str, node: Node, value: code.Node) -> Variable:
        variable = Variable(name=f"{self.type.name}.{name}", path=self._file.path, line=line_of(node), value=value)
        self.type.statics[name] = variable
        return variable

    def _add_members(self) -> None:
        outline, described = self.outline, self.type
        if outline.base:
            described.bases = (self._static.type_name(outline.base.child_by_field_name("type") or outline.base),)
        for entry in outline.entries:
            if entry.type in _METHODS:
                self._method(entry)
            elif entry.type in ("property_declaration", "indexer_declaration") and not is_stored(entry):
                self._accessors(entry)
        for name, member in outline.members.items():
            is_captured = member.node.type == "parameter" and outline.node.type != "record_declaration"
            is_open = outline.node.type == "interface_declaration"
            is_hidden = not is_open and _word_of_access(outline, member.node) != "public"
            if is_captured or is_hidden or member.node.type == "event_field_declaration":
                described.private_fields |= {name}
            if member.is_static and is_stored(member.node):
                self._static_field(name, member)
            elif member.node.type != "method_declaration":
                self._field(name, member)
        for name in self._file.types:
            holder, _, word = name.rpartition(".")
            if holder == outline.name:
                self._nested(word, self._file.types[name][0])
        for node, constructor in Constructors(self._file, outline, described).add():
            self._place(constructor, node)
        if self._is_copied_with_changes():
            described.wrapped_by = "copying a struct"

    def _nested(self, word: str, inner: Outline) -> None:
        value = self._static.named_type(f"{word}<>" if type_parameters(inner.node) else word, part(inner.node, "name"))
        self._variable(word, inner.node, value)
        # It is offered as a type of its own.
        self.type.private_fields |= {word}

    def _field(self, name: str, member: Member) -> None:
        type_ = self.type.field_types[name] = self._static.types.of(member.type)
        if member.value and member.node.type != "parameter":
            value, line = self._static.expression(member.value, type_), line_of(member.node)
            self.type.defaults[name] = Variable(
                name=f"{self.type.name}.{name}", path=self._file.path, line=line, value=value
            )

    def _is_copied_with_changes(self) -> bool:
        outline = self.outline
        if not has_token(outline.node, "struct") or "readonly" in outline.modifiers:
            return False
        stored = (one.node for one in outline.members.values() if is_stored(one.node) and not one.is_static)
        return any(one.type != "parameter" and _can_be_set(one) for one in stored)

    def _static_field(self, name: str, member: Member) -> None:
        type_ = self._static.types.of(member.type)
        value = (
            self._static.value(member.value, type_)
            if member.value
            else code.Unread(line=line_of(member.node), text=name)
        )
        variable = self._variable(name, member.node, value)
        is_empty = isinstance(value, code.Collection) and not value.items
        is_table = not isinstance(value, code.Constant) and "const" not in modifiers(member.node)
        word = rf"\b{re.escape(name)}\b"
        is_filled = is_table and re.search(word + _CHANGE, source(self.outline.node)) is not None
        is_set_later = "const" not in modifiers(member.node) and any(
            re.search(word, source(one)) for one in self._static_constructors
        )
        variable.type, variable.is_changed = type_, _can_be_set(member.node) or is_empty or is_filled or is_set_later

    def _code(self, entry: Node) -> tuple[Code, tuple[Parameter, ...]]:
        """With the receiver that an `extension` block gives it."""
        block = entry.parent.parent if entry.parent and entry.parent.type == "extension_body" else None
        variables = [*type_parameters(entry), *(type_parameters(block) if block else ())]
        lower = Code(
            self._file, self.outline, is_static=bool(block) or "static" in modifiers(entry), variables=variables
        )
        receiver = child(block, "receiver_parameter") if "static" not in modifiers(entry) else None
        return lower, (lower.parameter(receiver),) if receiver else ()

    def _method(self, entry: Node) -> None:
        lower, receiver = self._code(entry)
        listed, name = entry.child_by_field_name("parameters"), _name_of_method(entry)
        result = lower.types.of(entry.child_by_field_name("returns") or entry.child_by_field_name("type"))
        method = lower.function(entry, f"{self.type.name}.{name}", (*receiver, *lower.parameters(listed)), result)
        method.extends = bool(receiver) or any("this" in modifiers(one) for one in children(listed)[:1])
        self._own(method, entry, "static" if lower.is_static else "instance")
        method.route = routes.of_action(self.outline, entry) if method.is_public else None
        if method.route:
            inherited = [one for node in self.outline.parts for one in lower.decorators(node)]
            for one in inherited:
                # They stand outside the method, whose lines start at its first decorator.
                one.line = 0
            method.decorators = routes.guards((*inherited, *method.decorators))
        if pattern := next((one for one in method.decorators if one.text.startswith("GeneratedRegex")), None):
            self._generate_regex(method, pattern)
        if child(entry, "explicit_interface_specifier") or entry.type == "destructor_declaration":
            method.is_reachable = False
        if child(entry, "explicit_interface_specifier"):
            method.is_public, method.overrides = self.type.is_public, True
        if body_of(entry) or "partial" not in modifiers(entry) or not self._has_body(name):
            method.overloads = self._overloads[name]
            self._overloads[name].append(method)
            self.type.methods.setdefault(name, method)

    def _generate_regex(self, method: Function, attribute: code.Node) -> None:
        maker, given = code.Name("Regex", line=attribute.line, text="Regex"), tuple(code.children(attribute))[1:3]
        made = code.Call(maker, given, True, line=attribute.line, text=attribute.text)
        method.read_body, method.is_abstract, method.decorators = (
            lambda: (code.Return(made, line=made.line),),
            False,
            (),
        )
        method.line = made.line

    def _has_body(self, name: str) -> bool:
        return any(name_of(one) == name and body_of(one) for one in self.outline.entries)

    def _accessors(self, entry: Node) -> None:
        lower, receiver = self._code(entry)
        name, type_ = name_of(entry) or "this[]", lower.types.of(part(entry, "type"))
        keys = (*receiver, *lower.parameters(entry.child_by_field_name("parameters")))
        for node in children(entry.child_by_field_name("accessors")) or [entry]:
            gets = node == entry or name_of(node) == "get"
            parameters: Sequence[Parameter] = keys if gets else (*keys, Parameter("value", type_))
            result: Type = type_ if gets else plain("void")
            accessor = lower.function(node, f"{self.type.name}.{name}", tuple(parameters), result)
            self._own(accessor, entry, "static" if lower.is_static else "getter" if gets else "setter")
            accessor.overloads = [accessor]
            if (
                receiver
                or (keys and not gets)
                or lower.is_static
                or child(entry, "explicit_interface_specifier")
                or (modifiers(node) & {"private", "protected", "internal"} and node != entry)
            ):
                accessor.is_reachable = False
            if lower.is_static and gets and not keys:
                self._variable(name, entry, code.Call(code.Lambda(accessor), **at(part(entry, "name"))))
            elif not lower.is_static and not child(entry, "explicit_interface_specifier"):
                (self.type.methods if gets else self.type.setters)[name] = accessor

    def _own(self, function: Function, entry: Node, binding: Binding) -> None:
        function.owner, function.binding = self.type, binding
        function.receiver = "" if binding == "static" else THIS
        self._place(function, entry)

    def _place(self, function: Function, entry: Node) -> None:
        access = self.outline.own_access if entry.type == "parameter_list" else self.outline.access(entry)
        function.is_public, function.is_reachable = access != "private", access == "public"
        function.is_internal, function.overrides = access == "internal", "override" in modifiers(entry)
        self.functions.append(function)
        self.nodes[function] = entry


def _word_of_access(outline: Outline, entry: Node) -> str:
    return "public" if entry.type == "parameter" or "public" in modifiers(entry) else outline.access(entry)


def _can_be_set(entry: Node) -> bool:
    if entry.type in FIELDS:
        return modifiers(entry).isdisjoint(("const", "readonly"))
    return any(name_of(one) == "set" for one in children(entry.child_by_field_name("accessors")))


def _name_of_method(entry: Node) -> str:
    if entry.type == "operator_declaration":
        return f"operator {source(part(entry, 'operator'))}"
    if entry.type == "conversion_operator_declaration":
        return f"operator {'implicit' if has_token(entry, 'implicit') else 'explicit'}"
    return f"~{name_of(entry)}" if entry.type == "destructor_declaration" else name_of(entry)
