"""Collects what lies within some steps of the starting nodes, and cuts it into pages."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import get_args

from msgspec.structs import replace

from whichtests.errors import WhichtestsError
from whichtests.neighbourhood.findings import Direction, Edge, EdgeType, Neighbourhood, NodeType, Pagination, Stats
from whichtests.neighbourhood.places import Place
from whichtests.neighbourhood.relations import Relation, Relations

_CLOSENESS = {name: rank for rank, name in enumerate(get_args(EdgeType))}


@dataclass(frozen=True)
class Walk:
    depth: int
    direction: Direction
    edges: Collection[EdgeType]
    """Those to follow. Empty for all."""
    types: Collection[NodeType]
    """Those to list. Empty for all. The others are still walked through."""
    exclude_types: Collection[NodeType]
    offset: int
    limit: int | None

    def __post_init__(self) -> None:
        if self.depth < 0 or self.offset < 0 or (self.limit is not None and self.limit < 1):
            raise WhichtestsError("the depth and the offset must be 0 or more, and the limit 1 or more")
        for given, known in (
            ([self.direction], get_args(Direction)),
            (self.edges, get_args(EdgeType)),
            ([*self.types, *self.exclude_types], get_args(NodeType)),
        ):
            if wrong := [one for one in given if one not in known]:
                raise WhichtestsError(f"{wrong[0]!r} is none of {', '.join(known)}")

    def lists(self, kind: NodeType) -> bool:
        return (not self.types or kind in self.types) and kind not in self.exclude_types


def neighbourhood(relations: Relations, starts: Sequence[Place], walk: Walk) -> Neighbourhood:
    places = relations.places
    depths, followed = _spread(relations, starts, walk)
    listed = [place for place, depth in depths.items() if not depth or walk.lists(places.type_of(place))]
    position = {place: index for index, place in enumerate(listed)}
    kept = [one for one in followed if one.source in position and one.target in position]
    limit = walk.limit or len(listed)
    page = range(walk.offset, walk.offset + limit)
    return Neighbourhood(
        nodes=[places.node(place, depths[place]) for place in listed[page.start : page.stop]],
        edges=[
            Edge(places.id_of(one.source), places.id_of(one.target), one.type, one.inferred, one.commits)
            for one in kept
            if max(position[one.source], position[one.target]) in page
        ],
        stats=Stats(
            nodes=len(listed),
            edges=len(kept),
            depth_reached=depths[listed[-1]],
            node_types=dict(Counter[str](map(places.type_of, listed)).most_common()),
            edge_types=dict(Counter[str](one.type for one in kept).most_common()),
        ),
        pagination=Pagination(walk.offset, limit, len(listed), page.stop < len(listed)),
    )


def shortened(page: Neighbourhood, limit: int) -> Neighbourhood:
    """The page as a lower limit would have given it."""
    later = {one.id for one in page.nodes[limit:]}
    return replace(
        page,
        nodes=page.nodes[:limit],
        edges=[one for one in page.edges if one.source not in later and one.target not in later],
        pagination=replace(page.pagination, limit=limit, has_more=page.pagination.has_more or bool(later)),
    )


def _spread(relations: Relations, starts: Sequence[Place], walk: Walk) -> tuple[dict[Place, int], list[Relation]]:
    depths, level = dict.fromkeys(starts, 0), list(dict.fromkeys(starts))
    followed: dict[tuple[object, ...], Relation] = {}
    while level and (depth := depths[level[0]] + 1) <= walk.depth:
        current, level = level, []
        for other, relation in sorted(
            (step for place in current for step in _steps(relations, place, walk)), key=_rank
        ):
            ends = relation[:2]
            followed.setdefault((relation.type, *(sorted(ends) if relation.commits else ends)), relation)
            if other not in depths:
                depths[other] = depth
                level.append(other)
    return depths, list(followed.values())


def _steps(relations: Relations, place: Place, walk: Walk) -> list[tuple[Place, Relation]]:
    steps = [] if walk.direction == "inbound" else [(one.target, one) for one in relations.outbound(place)]
    steps += [] if walk.direction == "outbound" else [(one.source, one) for one in relations.inbound(place)]
    return [step for step in steps if not walk.edges or step[1].type in walk.edges]


def _rank(step: tuple[Place, Relation]) -> tuple[int, bool, int, Place]:
    other, relation = step
    return _CLOSENESS[relation.type], relation.inferred, -relation.commits, other
