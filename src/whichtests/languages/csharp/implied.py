"""The members that C# syntax calls without naming them, and that may be extensions."""

from tree_sitter import Node

_SIZE = ("Length", "Count")
_TAKEN_APART = ("Deconstruct",)
IMPLIED = {
    "query_expression": (
        *("Select", "SelectMany", "Where", "Join", "GroupJoin", "GroupBy", "Cast"),
        *("OrderBy", "OrderByDescending", "ThenBy", "ThenByDescending"),
    ),
    "collection_expression": ("Add",),
    "await_expression": ("GetAwaiter",),
    "foreach_statement": ("GetEnumerator", "GetAsyncEnumerator"),
    "prefix_unary_expression": _SIZE,
    "range_expression": _SIZE,
    "list_pattern": _SIZE,
    "tuple_expression": _TAKEN_APART,
    "tuple_pattern": _TAKEN_APART,
    "parenthesized_variable_designation": _TAKEN_APART,
    "positional_pattern_clause": _TAKEN_APART,
}


def implied_members(node: Node) -> tuple[str, ...]:
    """For a node of one of those kinds."""
    is_other_operator = node.type == "prefix_unary_expression" and node.children[0].type != "^"
    return () if is_other_operator else IMPLIED[node.type]
