"""Code as values that are equal where only its formatting, its types or its place differ."""

from collections.abc import Collection
from functools import lru_cache

from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Function

Shape = tuple[object, ...]
_LONGEST_UNREAD = 200
_OF_NULL = {"is": "==", "is not": "!="}


def label_of(node: Node, renamed: Collection[str] = ()) -> object:
    """All that a node says apart from its children."""
    if isinstance(node, code.Name):
        return "name", "" if node.name in renamed else node.name
    if isinstance(node, code.Constant):
        return "constant", repr(node.value)
    if isinstance(node, code.Imported):
        return "import", node.specifier, node.steps
    if isinstance(node, code.Unread):
        return "unread", _own_text(node)
    if isinstance(node, code.Compare) and isinstance(node.right, code.Constant) and node.right.value is None:
        return "Compare", _OF_NULL.get(node.operator, node.operator)
    fields = ("operator", "name", "shape", "key", "constructs", "generic")
    return type(node).__name__, *(one for field in fields if isinstance(one := getattr(node, field, None), str | bool))


def _own_text(node: code.Unread) -> str:
    """Such as markup, without the expressions in it. One that stands for a block would differ after any edit there."""
    text = node.text
    for part in (one for one in node.parts if one.text):
        text = text.replace(part.text, "", 1)
    return "".join(text.split()) if text.startswith("<") or len(text) <= _LONGEST_UNREAD else ""


@lru_cache(maxsize=50_000)
def shape_of(node: Node, renamed: frozenset[str] = frozenset(), *, into_functions: bool = False) -> Shape:
    """The names in `renamed` all look alike."""
    nodes = code.walk((node,), into_functions=into_functions)
    return tuple((label_of(one, renamed), *_sizes(one, into_functions)) for one in nodes)


def _sizes(node: Node, into_functions: bool) -> list[int]:
    """Without them, a statement that moves out of a block would leave the order of the nodes as it was."""
    if isinstance(node, code.Lambda):
        return [len(node.function.body)] if into_functions else []
    parts = (getattr(node, field) for field in node.__struct_fields__)
    return [] if isinstance(node, code.Constant) else [len(part) for part in parts if isinstance(part, tuple)]


def shape_of_function(function: Function) -> Shape:
    parameters = [(one.name, one.passing, one.default and shape_of(one.default)) for one in function.parameters]
    patterns = [one.pattern for one in function.parameters if one.pattern]
    statements = [one for one in function.body if not isinstance(one, code.Constant)]
    parts = (*function.decorators, *patterns, *statements)
    return function.is_async, *parameters, *(shape_of(one, into_functions=True) for one in parts)
