"""What `graph` and the impact of a node answer. The fields' names, in camel case, are the keys of the JSON."""

from typing import Literal

from msgspec import Struct, field

from whichtests.model.suites import Notice

NodeType = Literal["file", "function", "class", "method", "variable"]
EdgeType = Literal["contains", "calls", "inherits", "references", "imports", "co_changes_with"]
"""From the closest tie to the loosest."""
Direction = Literal["both", "inbound", "outbound"]


class Node(Struct, frozen=True, rename="camel"):
    id: str
    type: NodeType
    path: str
    name: str
    line: int
    end_line: int
    depth: int


class Edge(Struct, frozen=True, omit_defaults=True):
    source: str = field(name="from")
    target: str = field(name="to")
    type: EdgeType
    inferred: bool = False
    commits: int = 0


class Stats(Struct, frozen=True, rename="camel"):
    """Of all pages together."""

    nodes: int
    edges: int
    depth_reached: int
    node_types: dict[str, int]
    edge_types: dict[str, int]


class Pagination(Struct, frozen=True, rename="camel"):
    offset: int
    limit: int
    total: int
    has_more: bool


class Neighbourhood(Struct, frozen=True):
    """Nodes come nearest first. Each edge is on the page of the later of its two nodes."""

    nodes: list[Node]
    edges: list[Edge]
    stats: Stats
    pagination: Pagination


class Affected(Struct, frozen=True):
    id: str
    path: str
    reason: str


class Groups(Struct, frozen=True):
    """Each has the nearest first."""

    tests: list[Affected]
    docs: list[Affected]
    code: list[Affected]
    other: list[Affected]


class Impact(Struct, frozen=True, rename="camel"):
    """What an edit to one file or symbol may affect."""

    target_node_id: str
    impact: Groups
    unknowns: list[Notice]
