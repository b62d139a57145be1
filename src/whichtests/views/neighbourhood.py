"""A neighbourhood as a diagram. Names come from the repository, so they appear only in escaped labels."""

import re
from collections.abc import Iterator

from whichtests.neighbourhood.findings import Edge, Neighbourhood, Node
from whichtests.views.document import visible

_MERMAID_SHAPES = {"file": "[{}]", "class": "[[{}]]", "variable": "[/{}/]"}
_DOT_SHAPES = {"file": "note", "class": "box", "variable": "parallelogram"}


def as_mermaid(found: Neighbourhood) -> str:
    lines = ["flowchart LR"]
    for number, node in enumerate(found.nodes):
        label = "<br>".join(re.sub(r"[^\w ./-]", lambda one: f"#{ord(one[0])};", line) for line in _label(node))
        lines.append(f"    n{number}" + _MERMAID_SHAPES.get(node.type, "({})").format(f'"{label}"'))
    for source, target, edge in _numbered(found):
        arrow = "-.-" if edge.commits else "-.->" if edge.inferred else "-->"
        lines.append(f"    n{source} {arrow}|{edge.type}| n{target}")
    lines += [f"    style n{number} stroke-width:3px" for number, node in enumerate(found.nodes) if not node.depth]
    return "\n".join(lines) + "\n"


def as_dot(found: Neighbourhood) -> str:
    lines = ["digraph whichtests {", "    rankdir=LR;"]
    for number, node in enumerate(found.nodes):
        label = "\\n".join(re.sub(r'["\\]', r"\\\g<0>", line).replace("&", "&amp;") for line in _label(node))
        weight = "" if node.depth else ", penwidth=3"
        lines.append(f'    n{number} [label="{label}", shape={_DOT_SHAPES.get(node.type, "ellipse")}{weight}];')
    for source, target, edge in _numbered(found):
        style = ", style=dotted, dir=none" if edge.commits else ", style=dashed" if edge.inferred else ""
        lines.append(f'    n{source} -> n{target} [label="{edge.type}"{style}];')
    return "\n".join([*lines, "}"]) + "\n"


def _label(node: Node) -> list[str]:
    return list(map(visible, [node.path] if node.type == "file" else [node.name, node.path]))


def _numbered(found: Neighbourhood) -> Iterator[tuple[int, int, Edge]]:
    """Without the edges to earlier pages."""
    numbers = {node.id: number for number, node in enumerate(found.nodes)}
    for edge in found.edges:
        if edge.source in numbers and edge.target in numbers:
            yield numbers[edge.source], numbers[edge.target], edge
