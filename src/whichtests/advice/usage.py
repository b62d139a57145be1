"""Asks the graph about many symbols at once, with nearly the reach that selection uses."""

from collections.abc import Collection, Iterable

from whichtests.config import Settings
from whichtests.graph.delta import Delta, How, Seed
from whichtests.graph.imports import ImportGraph
from whichtests.graph.usage import Place, Usage
from whichtests.graph.world import World
from whichtests.index.index import Index
from whichtests.model import nodes
from whichtests.model.changes import Base, Comparison
from whichtests.model.facts import ON_LOAD
from whichtests.model.nodes import Edge, node
from whichtests.selection.by_symbol import SymbolReach
from whichtests.selection.evidence import Evidence, Graph

_EXPORTS = node("", nodes.EXPORTS)


def read_usage(index: Index, world: World, settings: Settings, symbols: Iterable[Place]) -> Usage:
    delta, imports = Delta(), index.update(world)
    for path, symbol in symbols:
        delta.add(Seed(path, symbol, How.CHANGED), "")

    def edges_into(targets: Collection[str]) -> list[Edge]:
        return [edge for edge in index.links.edges_into(targets) if not _only_holds_a_module(edge, world)]

    graph = Graph(delta, imports, edges_into)
    unchanged = Comparison(Base("", ""), world.tree, world.tree, ())
    return usage_of(world, imports, SymbolReach(Evidence(unchanged, world, world, settings, graph, (), {}), graph))


def usage_of(world: World, imports: ImportGraph, found: SymbolReach) -> Usage:
    return Usage(world, imports, found.reach, [(path, bit) for (_, path), bit in found.bits.items()])


def _only_holds_a_module(edge: Edge, world: World) -> bool:
    """A test that patches or lists a module may be broken by any of its functions, but tests none of them."""
    if not edge[0].endswith(_EXPORTS):
        return False
    path, name, _ = nodes.parts(edge[1])
    return path in world.layout.tests and name != ON_LOAD
