"""What a C# declaration's modifiers and attributes say about who may run it."""

from tree_sitter import Node

from whichtests.languages.csharp.spelling import attributes, child_of, modifiers, word
from whichtests.languages.dotnet import known
from whichtests.model.facts import Trait
from whichtests.model.namespaces import Mark

_HOLDS_A_VALUE = ("field_declaration", "event_field_declaration", "property_declaration", "event_declaration")
_UNNAMED = ("indexer_declaration", "destructor_declaration")
_OPERATORS = ("operator_declaration", "conversion_operator_declaration")
_RUNS_CODE = ("invocation_expression", "object_creation_expression", "implicit_object_creation_expression")
_RUNS_LATER = ("lambda_expression", "anonymous_method_expression", "attribute_list", "accessor_list")


def type_marks(node: Node) -> int:
    stated, is_interface = modifiers(node), node.type == "interface_declaration"
    return (
        Mark.PUBLIC * ("public" in stated)
        | Mark.GENERIC * bool(child_of(node, "type_parameter_list"))
        | Mark.ABSTRACT * (is_interface or "abstract" in stated or "static" in stated)
        | Mark.STATIC * ("static" in stated)
        | Mark.INTERFACE * is_interface
        | Mark.VALUE * (node.type in ("struct_declaration", "enum_declaration") or bool(child_of(node, "struct")))
    )


def type_traits(node: Node, name: str) -> int:
    stated = attributes(node) - known.INERT_ATTRIBUTES
    is_served = name.endswith(known.SERVED_ENDINGS) or stated & known.SERVED_ATTRIBUTES
    return (
        Trait.DECORATED * bool(stated)
        | Trait.ROUTE * bool(is_served and node.type == "class_declaration")
        | Trait.AUTOMATIC * bool(stated & known.RUNS_FOR_THE_ASSEMBLY)
        | Trait.FIXTURE * ("CollectionDefinition" in stated)
        | Trait.ENTRY * (name == known.STARTS_THE_TESTS)
    )


def member_traits(node: Node, name: str, *, is_interface: bool) -> int:
    kind, stated = node.type, modifiers(node)
    marked = {one for one in attributes(node) - known.INERT_ATTRIBUTES if not known.ROUTE_ATTRIBUTE.fullmatch(one)}
    is_static, holds = "static" in stated or "const" in stated, kind in _HOLDS_A_VALUE
    is_constructor = kind == "constructor_declaration"
    is_public = is_interface or "public" in stated or bool(child_of(node, "explicit_interface_specifier"))
    has_code = _has_code(node)
    is_initialised = holds and _runs_code(node)
    # Serialisers and equality see what an instance stores, with no code in between.
    is_stored = holds and not is_static and not has_code and (is_public or _is_compared_by_value(node))
    is_implicit = kind in _UNNAMED or name in known.CALLED_BY_THE_LANGUAGE or is_stored or is_initialised
    is_implicit |= name in known.CONFIGURES_A_HOST and "Startup" in word(_owner(node).child_by_field_name("name"))
    is_first = (is_static and (is_constructor or is_implicit)) or kind in _OPERATORS
    is_test = not holds and any(map(known.TEST_ATTRIBUTE.fullmatch, marked))
    marked = set() if is_test else marked
    is_found = not holds and (bool(marked) or ("partial" in stated and has_code))
    return (
        Trait.CONSTRUCTOR * is_constructor
        | Trait.SPECIAL * (not is_static and (is_implicit or (holds and bool(marked))))
        | Trait.ON_FIRST_USE * (is_first or is_found or (is_static and bool(marked)))
        | Trait.DECORATED * bool(marked)
        | Trait.PROPERTY * holds
        | Trait.STATIC * is_static
        | Trait.PUBLIC * is_public
        | Trait.VIRTUAL * (is_interface or not stated.isdisjoint(("virtual", "abstract", "override")))
        | Trait.OVERRIDE * ("override" in stated)
        | Trait.ABSTRACT * ("abstract" in stated or (is_interface and not has_code))
        | Trait.ROUTE * (name in known.CALLED_BY_A_HOST)
        | Trait.ENTRY * (is_static and name == "Main")
        | Trait.AUTOMATIC * bool(marked and _runs_for_the_assembly(node, marked))
        | Trait.TEST * is_test
    )


def _owner(member: Node) -> Node:
    return (member.parent and member.parent.parent) or member


def _is_compared_by_value(member: Node) -> bool:
    return _owner(member).type in ("record_declaration", "struct_declaration")


def _runs_for_the_assembly(node: Node, marked: set[str]) -> bool:
    lists = (child.text or b"" for child in node.children if child.type == "attribute_list")
    return bool(marked & known.RUNS_FOR_THE_ASSEMBLY) or any(map(known.HOOKS_THE_ASSEMBLY.search, lists))


def _has_code(node: Node) -> bool:
    if node.child_by_field_name("body") or child_of(node, "arrow_expression_clause"):
        return True
    accessors = node.child_by_field_name("accessors")
    return accessors is not None and any(one.child_by_field_name("body") for one in accessors.named_children)


def _runs_code(node: Node) -> bool:
    """Whether a field's or a property's first value is worked out by code, which may fail."""
    pending = [child for child in node.named_children if child.type != "arrow_expression_clause"]
    while pending:
        part = pending.pop()
        if part.type in _RUNS_CODE:
            return True
        pending += [] if part.type in _RUNS_LATER else part.named_children
    return False
