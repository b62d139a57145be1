"""Takes the spelling of a type apart."""

import re
from functools import cache
from typing import NamedTuple

from whichtests.languages.vocabulary import names

ARRAY, TUPLE = "[]", "()"
SPANS = names("Span ReadOnlySpan Memory ReadOnlyMemory")
SEQUENCES = names("IEnumerable ICollection IList IReadOnlyCollection IReadOnlyList")
TASKS = names("Task ValueTask")
_KEYWORDS = dict(
    pair.split(":")
    for pair in names("""
        Int16:short Int32:int Int64:long UInt16:ushort UInt32:uint UInt64:ulong Byte:byte SByte:sbyte Double:double
        Single:float Decimal:decimal Boolean:bool Char:char String:string Object:object
    """)
)
_PART_NAME = re.compile(r"(.*[^\s,])\s+(@?\w+)", re.DOTALL)


class Spelled(NamedTuple):
    head: str
    """The last word of its name, by its keyword if it has one. Or `ARRAY` or `TUPLE`."""
    arguments: tuple[str, ...] = ()
    is_nullable: bool = False
    labels: tuple[str, ...] = ()
    """The names of a tuple's parts."""

    @property
    def item(self) -> str:
        return self.arguments[-1] if self.arguments else ""


@cache
def spelled(text: str) -> Spelled:
    text = text.strip()
    if text.endswith("?"):
        return spelled(text[:-1])._replace(is_nullable=True)
    if text.endswith("[]"):
        return Spelled(ARRAY, (text[:-2],))
    if text.startswith("(") and text.endswith(")"):
        parts = [
            found.groups() if (found := _PART_NAME.fullmatch(one)) else (one, "") for one in _split(text[1:-1], ",")
        ]
        return Spelled(TUPLE, tuple(one[0] for one in parts), labels=tuple(one[1] for one in parts))
    last = _split(text.removeprefix("global::"), ".")[-1]
    head, _, rest = last.partition("<") if last.endswith(">") else (last, "", "")
    arguments = tuple(_split(rest[:-1], ",")) if rest else ()
    if head == "Nullable" and arguments:
        return spelled(arguments[0])._replace(is_nullable=True)
    return Spelled(_KEYWORDS.get(head, head), arguments)


def _split(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<([") - (character in ">)]")
        if character == separator and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]
