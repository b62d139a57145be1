"""The XML and JSON of project files, without namespaces, comments or layout."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import pyjson5
from defusedxml.ElementTree import ParseError, fromstring

from whichtests.model.tree import Tree

_MAX_DEPTH = 50


def read_document(tree: Tree, path: str) -> Element | None:
    """None if it does not parse."""
    try:
        root: Element = fromstring(tree.read(path) or b"")
    except (ParseError, ValueError, LookupError):
        return None
    level = [root]
    for _ in range(_MAX_DEPTH):
        for element in level:
            element.tag = element.tag.rpartition("}")[2]
        level = [child for element in level for child in element]
    return None if level else root


def read_json(tree: Tree, path: str) -> Any:
    """None if it does not parse. The SDK allows comments."""
    try:
        return pyjson5.decode(tree.text(path) or "", maxdepth=_MAX_DEPTH)
    except (pyjson5.Json5Exception, ValueError):
        return None


def canonical(element: Element) -> str:
    """Equal for elements that differ only in layout, or in whether metadata is an attribute or a child."""
    is_item = not element.attrib.keys().isdisjoint(("Include", "Update"))
    simple = [child for child in element if is_item and not child.attrib and not len(child)]
    fields = [*element.attrib.items(), *((child.tag, child.text or "") for child in simple)]
    words = sorted((f"{name}={_plain(text)}" for name, text in fields if name != "Label"), key=_name)
    nested = [canonical(child) for child in element if child not in simple]
    return f"<{element.tag} {words} {_plain(element.text or '')} {nested}>"


def metadata(item: Element, name: str) -> Iterator[str]:
    """Each text that an item may have for a name in lower case."""
    yield from (text for key, text in item.attrib.items() if key.lower() == name)
    yield from ((child.text or "").strip() for child in item if child.tag.lower() == name)


def _name(field: str) -> str:
    return field.partition("=")[0]


def _plain(text: str) -> str:
    return ";".join(" ".join(part.split()) for part in text.split(";"))
