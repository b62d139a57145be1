"""The namespaces, modules and types of an F# file, found by its indentation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_NAME = r"(?:``[^\n]+?``|[\w']+)"
_ATTRIBUTES = r"(?:\[<[^\n]*?>\][ \t]*)*+"
_DECLARATION = re.compile(
    rf"(?P<attributes>{_ATTRIBUTES})(?:(?P<keyword>namespace|module|type|and|exception)[ \t]+(?P<inner>{_ATTRIBUTES})"
    rf"(?:(?:rec|public|private|internal)[ \t]+)*+(?:'\w+[ \t]+)?(?P<name>{_NAME}(?:\.{_NAME})*+)(?P<rest>.*))?"
)
_STEP = re.compile(_NAME)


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
    return (step.strip("`") for step in _STEP.findall(dotted))


def read_blocks(code: str) -> tuple[list[Block], list[str]]:
    """Also gives the namespaces."""
    blocks, namespaces, around = list[Block](), list[str](), list[Block]()
    attributes, follows_a_type = "", dict[int, bool]()
    for number, line in enumerate(code.split("\n"), 1):
        text = line.lstrip()
        if not text or text[0] == "#":
            continue
        indent, found = len(line) - len(text), _DECLARATION.match(text)
        keyword = found["keyword"] if found else None
        # A union's cases and a record's braces may start in the column of `type`.
        while around and indent <= around[-1].indent and text[0] not in "|{}=)":
            around.pop()
        attributes += found["attributes"] + (found["inner"] or "") if found else ""
        if found and keyword == "namespace":
            namespaces.append(".".join(steps(found["name"])).removeprefix("global"))
            around.clear()
        elif found and keyword and (keyword != "and" or follows_a_type.get(indent)):
            *outer, name = steps(found["name"])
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
            if keyword != "and" and text[0] not in "|{}=)":
                follows_a_type[indent] = keyword == "type"
    return blocks, namespaces
