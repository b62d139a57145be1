"""The values of literals."""

import re
from decimal import Decimal

from tree_sitter import Node

from whichtests.languages.csharp.describing.reading import source

STRINGS = ("string_literal", "verbatim_string_literal", "raw_string_literal")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{1,4}|.)")
_ESCAPED = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))
_LIMITS = {"int": 2**31, "uint": 2**32, "long": 2**63, "ulong": 2**64}
_BY_SUFFIX = {"": ("int", "uint", "long", "ulong"), "u": ("uint", "ulong"), "l": ("long", "ulong")}


def number(node: Node) -> tuple[int | float | Decimal, str]:
    """With its type."""
    text = source(node).replace("_", "").lower()
    if node.type == "real_literal":
        if text.endswith("m"):
            return Decimal(text[:-1]), "decimal"
        return float(text.rstrip("fd")), "float" if text.endswith("f") else "double"
    digits = text.rstrip("ul")
    value = int(digits, 0 if digits[:2] in ("0x", "0b") else 10)
    return value, next((one for one in _BY_SUFFIX.get(text[len(digits) :], ()) if value < _LIMITS[one]), "ulong")


def unescaped(text: str) -> str:
    def meant(found: re.Match[str]) -> str:
        return chr(min(int(found[1][1:], 16), 0x10FFFF)) if found[1][1:] else _ESCAPED.get(found[1], found[1])

    return _ESCAPE.sub(meant, text).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def plain_text(node: Node | None) -> str | None:
    """Of a literal string."""
    text = source(node)
    if node is None or node.type not in STRINGS or not text.endswith('"'):
        return None
    if node.type == "string_literal":
        return unescaped(text[1:-1])
    if node.type == "verbatim_string_literal":
        return text[2:-1].replace('""', '"')
    *lines, last = text.strip('"').split("\n")
    return "\n".join(line[len(last) :] for line in lines[1:]) if lines else last
