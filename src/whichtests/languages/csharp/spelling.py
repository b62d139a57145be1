"""The text of C# names, types and strings."""

from tree_sitter import Node

from whichtests.languages.parsing import code_children

STRINGS = ("string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression")
_AROUND_A_NAME = ("nullable_type", "ref_type", "scoped_type", "primary_constructor_base_type")
_TEXT = ("string_literal_content", "string_content", "raw_string_content", "escape_sequence")


def word(node: Node | None) -> str:
    """An identifier, or a generic name without its arguments."""
    if node is None:
        return ""
    named = node.children[0] if node.type == "generic_name" else node
    return (named.text or b"").decode().removeprefix("@")


def dotted(node: Node | None) -> str:
    """The name of a type or a namespace. Empty for a type that has none, such as an array."""
    kind = node.type if node else ""
    if node is None or kind in ("identifier", "generic_name"):
        return word(node)
    if kind in _AROUND_A_NAME:
        return dotted(node.child_by_field_name("type"))
    if kind == "alias_qualified_name":
        return word(node.child_by_field_name("name"))
    if kind in ("qualified_name", "member_access_expression"):
        return f"{dotted(node.children[0])}.{word(node.child_by_field_name('name'))}"
    return ""


def last_word(spelled: str) -> str:
    """`List`, of `System.Collections.Generic.List<int>?`."""
    return spelled.partition("<")[0].rstrip("?").rpartition(".")[2].rpartition(":")[2]


def string_of(node: Node) -> str | None:
    """With `*` for each part that is computed. None if the expression is not visibly a string."""
    kind = node.type
    if kind in STRINGS:
        parts = (part for part in node.named_children if part.type in _TEXT or part.type == "interpolation")
        return "".join("*" if part.type == "interpolation" else (part.text or b"").decode() for part in parts)
    if kind in ("argument", "attribute_argument"):
        return string_of(code_children(node)[-1])
    return None


def modifiers(node: Node) -> set[str]:
    return {(child.text or b"").decode() for child in node.children if child.type == "modifier"}


def attributes(node: Node) -> set[str]:
    """Their last words, without `Attribute`."""
    return {
        last_word(dotted(attribute.child_by_field_name("name"))).removesuffix("Attribute")
        for child in node.children
        if child.type == "attribute_list"
        for attribute in child.named_children
        if attribute.type == "attribute"
    }


def child_of(node: Node, kind: str) -> Node | None:
    return next((child for child in node.children if child.type == kind), None)
