"""What each tool takes, and the question to the library that it stands for. The fields' names are promised."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from whichtests.errors import WhichtestsError
from whichtests.library import Codebase
from whichtests.neighbourhood.findings import Direction, EdgeType, NodeType
from whichtests.neighbourhood.places import split_id

_ID = "file:PATH, function:PATH:NAME, class:PATH:NAME, method:PATH:Class.name or variable:PATH:NAME"
_Text = Annotated[str, Meta(min_length=1, pattern=r"^[^\x00]*$")]
_Offset = Annotated[int, Meta(ge=0, description="How many nodes to skip, nearest first.")]
_Limit = Annotated[int, Meta(ge=1, description="The most nodes in one page.")]
_Depth = Annotated[int, Meta(ge=0, description="How many edges away to go.")]


class Arguments(Struct, frozen=True, kw_only=True, rename="camel", forbid_unknown_fields=True):
    path: Annotated[_Text | None, Meta(description="The project's folder. By default the server's.")] = None
    mode: Annotated[Literal["summary", "detailed"], Meta(description="detailed has more keys and longer lists.")] = (
        "summary"
    )

    def ask(self, codebase: Codebase) -> Struct:
        raise NotImplementedError

    def names(self) -> list[str]:
        """Whatever may be a path."""
        return []


class Cuttable(Arguments, frozen=True, kw_only=True):
    """Of a tool whose answer is cut to size."""

    part: Annotated[_Text | None, Meta(description="Only this part of the answer, as its `cut` names it.")] = None
    offset: Annotated[int, Meta(ge=0, description="Where in `part` to go on: its `next` in `cut`.")] = 0

    def __post_init__(self) -> None:
        if self.offset and not self.part:
            raise ValueError("`offset` goes with `part`")


class Change(Cuttable, frozen=True, kw_only=True):
    base: Annotated[
        _Text | None,
        Meta(description="Compare with the fork point from this revision. HEAD means the uncommitted edits."),
    ] = None
    staged: Annotated[bool, Meta(description="Take only what is staged.")] = False
    files: Annotated[
        tuple[_Text, ...], Meta(description="Count these files or folders as changed in whole, in place of `base`.")
    ] = ()

    def names(self) -> list[str]:
        return list(self.files)


class Select(Change, frozen=True, kw_only=True):
    def ask(self, codebase: Codebase) -> Struct:
        return codebase.select(self.files, base=self.base, staged=self.staged)


class Why(Change, frozen=True, kw_only=True):
    test: Annotated[_Text, Meta(description="A test file, a test's id as its runner prints it, or a test report.")]

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.why(self.test, files=self.files, base=self.base, staged=self.staged)

    def names(self) -> list[str]:
        return [self.test, *self.files]


class Plan(Change, frozen=True, kw_only=True):
    focus: Annotated[str, Meta(description="Keep to the symbols, files or tests that this names.")] = ""

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.plan(self.files, base=self.base, staged=self.staged, focus=self.focus)


class Gaps(Cuttable, frozen=True, kw_only=True):
    reports: Annotated[
        tuple[_Text, ...], Meta(description="Coverage reports. By default the project's own, or else the graph.")
    ] = ()
    base: Annotated[_Text | None, Meta(description="Keep to the lines that changed since this revision.")] = None

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.gaps(self.reports, base=self.base)

    def names(self) -> list[str]:
        return list(self.reports)


class EdgeCases(Cuttable, frozen=True, kw_only=True):
    function: Annotated[_Text, Meta(description="FILE::NAME as in shop/cart.py::Cart.add, FILE:LINE, or a node id.")]

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.edge_cases(_as_target(self.function))

    def names(self) -> list[str]:
        return [self.function]


class Design(Cuttable, frozen=True, kw_only=True):
    targets: Annotated[
        tuple[_Text, ...], Meta(min_length=1, description="Files, folders, FILE::NAME, or features: 'password reset'.")
    ]

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.design(list(map(_as_target, self.targets)))

    def names(self) -> list[str]:
        return list(self.targets)


class Generate(Cuttable, frozen=True, kw_only=True):
    target: Annotated[_Text, Meta(description="FILE, FILE::NAME or a node id.")]

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.generate(_as_target(self.target))

    def names(self) -> list[str]:
        return [self.target]


class Flaky(Cuttable, frozen=True, kw_only=True):
    reports: Annotated[
        tuple[_Text, ...], Meta(description="Test reports, folders or globs. By default the recorded history.")
    ] = ()

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.flaky(self.reports)

    def names(self) -> list[str]:
        return list(self.reports)


class Review(Cuttable, frozen=True, kw_only=True):
    files: Annotated[tuple[_Text, ...], Meta(description="Test files or folders. By default the whole suite.")] = ()

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.review(self.files)

    def names(self) -> list[str]:
        return list(self.files)


class GetImpact(Cuttable, frozen=True, kw_only=True):
    file_path: Annotated[_Text | None, Meta(description="A file. Give this or `nodeId`.")] = None
    node_id: Annotated[_Text | None, Meta(description=_ID)] = None

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.impact(self.names()[0])

    def names(self) -> list[str]:
        if (self.file_path is None) == (self.node_id is None):
            raise WhichtestsError("give either filePath or nodeId")
        return [self.node_id or f"file:{self.file_path}"]


class QueryGraph(Arguments, frozen=True, kw_only=True):
    root_node_ids: Annotated[tuple[_Text, ...], Meta(min_length=1, description=f"Each is {_ID}.")]
    max_depth: _Depth = 3
    include_types: Annotated[tuple[NodeType, ...], Meta(description="List only these nodes, beside the roots.")] = ()
    exclude_types: Annotated[tuple[NodeType, ...], Meta(description="List none of these nodes.")] = ()
    include_edges: Annotated[tuple[EdgeType, ...], Meta(description="Follow only these edges.")] = ()
    bidirectional: Annotated[bool, Meta(description="Follow edges backwards too, to importers and callers.")] = False
    offset: _Offset = 0
    limit: _Limit = 50

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.graph(
            self.root_node_ids,
            depth=self.max_depth,
            direction="both" if self.bidirectional else "outbound",
            edges=self.include_edges,
            types=self.include_types,
            exclude_types=self.exclude_types,
            offset=self.offset,
            limit=self.limit,
        )

    def names(self) -> list[str]:
        return list(self.root_node_ids)


class GetRelationships(Arguments, frozen=True, kw_only=True):
    node_id: Annotated[_Text, Meta(description=_ID)]
    direction: Annotated[Direction, Meta(description="inbound is what uses it, and outbound what it uses.")] = "both"
    depth: _Depth = 1
    offset: _Offset = 0
    limit: _Limit = 50

    def ask(self, codebase: Codebase) -> Struct:
        return codebase.graph(
            [self.node_id], depth=self.depth, direction=self.direction, offset=self.offset, limit=self.limit
        )

    def names(self) -> list[str]:
        return [self.node_id]


def _as_target(text: str) -> str:
    """So that an id from one tool can be given to the next."""
    kind, path, name = split_id(text)
    return text if not kind else f"{path}::{name}" if name else path
