"""The namespaces, modules and types of an F# file, found by its indentation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

NAME = r"(?:``[^\n]{1,300}?``|[\w']++)"
ATTRIBUTES = r"(?:\[<[^\n]{0,999}?>\][ \t]*)*+"
_DECLARATION = re.compile(
    rf"(?P<attributes>{ATTRIBUTES})(?:(?P<keyword>namespace|module|type|and|exception)[ \t]+(?P<inner>{ATTRIBUTES})"
    rf"(?:(?:rec|public|private|internal)[ \t]+)*+(?:'\w+[ \t]+)?(?P<name>{NAME}(?:\.{NAME})*+)(?P<rest>.*))?"
)
_STEP = re.compile(NAME)
_AWAITS_A_NAME = re.compile(rf"\s*+{ATTRIBUTES}(?:namespace|module|type|and)\s*+{ATTRIBUTES}(?:private|internal)?\s*+")
_GOES_ON = re.compile(r"[|{}=)]|(?:with|end)\b")
"""What belongs to a type although it starts in the column of `type`, as a union's cases may."""
_MOST_JOINED_LINES = 20


@dataclass
class Block:
    """A module or a type."""

    name: str
    """Dotted within its namespace."""
    namespace: str
    is_module: bool
    attributes: str
    line: int
    indent: int
    end_line: int = 0
    lines: list[str] = field(default_factory=list)
    """Its own, without those of the blocks inside it."""


def steps(dotted: str) -> Iterator[str]:
    names = filter(None, (step.strip("`") for step in _STEP.findall(dotted)))
    return (name for name in names if name != "global")


def _whole_lines(code: str) -> Iterator[tuple[int, str]]:
    """Joins attributes and headings that take several lines. The number is that of the last."""
    held, count = "", 0
    for number, line in enumerate(code.split("\n"), 1):
        held, count = held + line, count + 1
        is_in_attribute = held.replace("[<@", "   ").rfind("[<") > held.rfind(">]")
        if count < _MOST_JOINED_LINES and (is_in_attribute or _AWAITS_A_NAME.fullmatch(held)):
            held += ";" if is_in_attribute else " "
        else:
            yield number, held
            held, count = "", 0


def read_blocks(code: str) -> tuple[list[Block], list[str]]:
    """Also gives the namespaces."""
    blocks, namespaces, around = list[Block](), list[str](), list[Block]()
    attributes, follows_a_type = "", dict[int, bool]()
    for number, line in _whole_lines(code):
        text = line.lstrip()
        if not text or text[0] == "#":
            continue
        indent, found = len(line) - len(text), _DECLARATION.match(text)
        keyword = found["keyword"] if found else None
        while around and indent <= around[-1].indent and not _GOES_ON.match(text):
            around.pop()
        attributes += found["attributes"] + (found["inner"] or "") if found else ""
        if found and keyword == "namespace":
            namespaces.append(".".join(steps(found["name"])))
            around.clear()
        elif found and keyword and (keyword != "and" or follows_a_type.get(indent)):
            *outer, name = list(steps(found["name"])) or [found["name"]]
            is_whole_file = keyword == "module" and not namespaces and not blocks and "=" not in found["rest"]
            namespaces += [".".join(outer)] if is_whole_file else []
            name = f"{around[-1].name}.{name}" if around else name
            namespace = namespaces[-1] if namespaces else ""
            blocks.append(
                Block(name, namespace, keyword == "module", attributes, number, -1 if is_whole_file else indent)
            )
            around.append(blocks[-1])
        for block in around:
            block.end_line = number
        if around:
            around[-1].lines.append(line)
        if not found or found.end() < len(text.rstrip()) or keyword:
            attributes = ""
            if keyword != "and" and not _GOES_ON.match(text):
                follows_a_type[indent] = keyword == "type"
    return blocks, namespaces
