"""The types of a file and the names of their members, before any code is read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from whichtests.languages.csharp.describing.reading import after_token, child, children, has_token, name_of, source
from whichtests.languages.csharp.describing.types import is_interface
from whichtests.languages.csharp.spelling import modifiers

TYPES = tuple(f"{kind}_declaration" for kind in ("class", "struct", "record", "interface", "enum", "union"))
FIELDS = ("field_declaration", "event_field_declaration")
_NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration", "declaration_list")


@dataclass(eq=False)
class Member:
    node: Node
    type: Node | None
    """Of a method, its result."""
    is_static: bool = False
    value: Node | None = None


@dataclass(eq=False)
class Outline:
    name: str
    node: Node
    outer: "Outline | None"
    parts: list[Node] = field(default_factory=list)
    """Its declarations in this file."""

    @cached_property
    def modifiers(self) -> set[str]:
        return {word for one in self.parts for word in modifiers(one)}

    @cached_property
    def entries(self) -> list[Node]:
        found = [entry for one in self.parts for entry in children(one.child_by_field_name("body"))]
        blocks = [child(one, "extension_body") for one in found if one.type == "extension_declaration"]
        return sorted([*found, *(one for block in blocks for one in children(block))], key=lambda one: one.start_byte)

    @cached_property
    def primary(self) -> Node | None:
        return next(filter(None, (child(one, "parameter_list") for one in self.parts)), None)

    @cached_property
    def base(self) -> Node | None:
        """With its arguments, if it is given any."""
        if self.node.type not in ("class_declaration", "record_declaration") or has_token(self.node, "struct"):
            return None
        firsts = filter(None, (child(child(one, "base_list")) for one in self.parts))
        return next((one for one in firsts if not is_interface(source(one).partition("(")[0])), None)

    @cached_property
    def variables(self) -> list[str]:
        return [*type_parameters(self.node), *(self.outer.variables if self.outer else ())]

    @cached_property
    def members(self) -> dict[str, Member]:
        found = {
            name_of(one): Member(one, one.child_by_field_name("type")) for one in children(self.primary, "parameter")
        }
        for entry in self.entries:
            is_static = not modifiers(entry).isdisjoint(("static", "const")) or "static" in self.modifiers
            if entry.type in FIELDS:
                declaration = children(entry, "variable_declaration")[0]
                for one in children(declaration, "variable_declarator"):
                    stated = declaration.child_by_field_name("type")
                    found[name_of(one)] = Member(entry, stated, is_static, after_token(one, "="))
            elif entry.type == "enum_member_declaration":
                found[name_of(entry)] = Member(entry, None, True, entry.child_by_field_name("value"))
            elif entry.type in ("property_declaration", "event_declaration", "method_declaration"):
                stated, earlier = (
                    entry.child_by_field_name("type") or entry.child_by_field_name("returns"),
                    found.get(name_of(entry)),
                )
                if earlier and child(entry, "explicit_interface_specifier"):
                    continue
                if earlier and entry.type == earlier.node.type:
                    stated = stated if source(stated) == source(earlier.type) else None
                    is_static &= earlier.is_static
                found[name_of(entry)] = Member(entry, stated, is_static, after_token(entry, "="))
        return found

    def chain(self) -> Iterator["Outline"]:
        """Itself, and the types around it."""
        yield self
        yield from self.outer.chain() if self.outer else ()

    def access(self, entry: Node) -> str:
        """`public`, `protected`, `internal` or `private`: the least that a member and the types around it have."""
        is_open = self.node.type in ("interface_declaration", "enum_declaration") or entry.type == "parameter"
        return min(_access(modifiers(entry), "public" if is_open else "private"), self.own_access, key=_ACCESS.index)

    @cached_property
    def own_access(self) -> str:
        # The modifier may be on another part.
        unstated = "public" if "partial" in self.modifiers and self.name != "Program" else "internal"
        return self.outer.access(self.node) if self.outer else _access(self.modifiers, unstated)


_ACCESS = ("private", "internal", "protected", "public")


def _access(words: set[str], unstated: str) -> str:
    if {"private", "protected"} <= words:
        return "internal"
    return next((one for one in reversed(_ACCESS) if one in words), "private" if "file" in words else unstated)


def type_parameters(node: Node) -> list[str]:
    return [name_of(one) for one in children(child(node, "type_parameter_list"))]


def namespace_of(node: Node) -> str:
    names = []
    while parent := node.parent:
        names += [name_of(parent)] if parent.type == "namespace_declaration" else []
        node = parent
    return ".".join([*map(name_of, children(node, "file_scoped_namespace_declaration")), *reversed(names)])


def outlines(root: Node) -> list[Outline]:
    found: dict[tuple[str, int, int], Outline] = {}

    def visit(holder: Node | None, outer: Outline | None) -> None:
        for node in children(holder):
            if node.type in _NAMESPACES:
                visit(node, outer)
            elif node.type in TYPES:
                name = f"{outer.name}.{name_of(node)}" if outer else name_of(node)
                key = name, len(type_parameters(node)), 0 if "partial" in modifiers(node) else node.start_byte
                outline = found.setdefault(key, Outline(name, node, outer))
                outline.parts.append(node)
                visit(node.child_by_field_name("body"), outline)

    visit(root, None)
    return list(found.values())
