"""Which differences between two C# syntax trees are only a matter of writing."""

from tree_sitter import Node

from whichtests.languages.digests import Notation, Spelled

_LISTS = """
    initializer_expression collection_expression enum_member_declaration_list switch_expression
    anonymous_object_creation_expression with_expression
"""
_TEXTS = "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression character_literal"


def _whole(node: Node, source: bytes) -> Spelled:
    return [source[node.start_byte : node.end_byte]]


def _without_commas(node: Node, source: bytes) -> Spelled:
    return [child for child in node.children if child.type != ","]


def _named_parts(node: Node, source: bytes) -> Spelled:
    return [*node.named_children]


NOTATION = Notation(
    punctuation=("#",),
    transparent=("parenthesized_expression",),
    synonyms={},
    types=(),
    functions=(),
    respell={
        "parenthesized_expression": _named_parts,
        **dict.fromkeys(_LISTS.split(), _without_commas),
        **dict.fromkeys(_TEXTS.split(), _whole),
    },
)
