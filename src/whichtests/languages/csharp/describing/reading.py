"""What all parts of a description ask of a node."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from tree_sitter import Node

from whichtests.languages.csharp.spelling import last_word
from whichtests.languages.parsing import code_children

FUNCTIONS = ("lambda_expression", "anonymous_method_expression", "local_function_statement")
_LINE_BREAK = re.compile(r"[ \t]*+\n\s*+(\??\.(?!\.))?")
_ALIGNMENT = re.compile(r"(?<=\() | +(?= =)")
_LONGEST_TEXT = 2000


class Place(TypedDict):
    line: int
    text: str


class Attribute(NamedTuple):
    name: str
    """Its last word, without `Attribute`."""
    node: Node
    listed: list[Node]
    named: dict[str, Node]


def source(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def name_of(node: Node) -> str:
    return source(node.child_by_field_name("name")).removeprefix("@")


def children(node: Node | None, *kinds: str) -> list[Node]:
    found = code_children(node) if node else []
    return [one for one in found if one.type in kinds] if kinds else found


def child(node: Node | None, *kinds: str) -> Node | None:
    return next(iter(children(node, *kinds)), None)


def operands(node: Node) -> list[Node]:
    """`this` and `base` are tokens to the grammar."""
    return [one for one in node.children if (one.is_named and not one.is_extra) or one.type in ("this", "base")]


def part(node: Node, field: str) -> Node:
    found = node.child_by_field_name(field)
    assert found is not None, f"{node.type} has no {field}"
    return found


def has_token(node: Node, *tokens: str) -> bool:
    return any(one.type in tokens for one in node.children)


def after_token(node: Node, token: str) -> Node | None:
    found = [one for one in node.children if not one.is_extra]
    return next((found[at + 1] for at, one in enumerate(found[:-1]) if one.type == token), None)


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def end_of(node: Node) -> int:
    return node.end_point[0] + 1


def one_line(node: Node) -> str:
    text = source(node)[:_LONGEST_TEXT]
    if "\n" not in text:
        return text
    return _ALIGNMENT.sub("", _LINE_BREAK.sub(lambda found: found[1] or " ", text))


def at(node: Node) -> Place:
    return {"line": line_of(node), "text": one_line(node)}


def arguments_of(call: Node) -> list[Node]:
    return [operands(one)[-1] for one in children(child(call, "argument_list"))]


def within(node: Node) -> Iterator[Node]:
    """In the order of the source, without what nested functions hold."""
    pending = children(node)[::-1]
    while pending:
        yield (inner := pending.pop())
        if inner.type not in FUNCTIONS:
            pending += children(inner)[::-1]


def attributes(node: Node) -> list[Attribute]:
    found = []
    for one in (one for listed in children(node, "attribute_list") for one in children(listed, "attribute")):
        given = [(name_of(each), operands(each)[-1]) for each in children(child(one, "attribute_argument_list"))]
        listed, named = [value for name, value in given if not name], {name: value for name, value in given if name}
        found.append(Attribute(last_word(name_of(one)).removesuffix("Attribute"), one, listed, named))
    return found
