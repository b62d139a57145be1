"""What the graph could not see: data that nothing is known to read, and code that could not be followed."""

from functools import cache, partial, reduce
from operator import or_

from whichtests.graph.delta import How
from whichtests.graph.links import Flag
from whichtests.languages.table import is_code
from whichtests.model import nodes, paths
from whichtests.model.facts import ON_LOAD
from whichtests.model.nodes import node, shared
from whichtests.model.suites import Notice
from whichtests.selection.by_symbol import COMPUTED_IMPORTS, SymbolReach
from whichtests.selection.evidence import Evidence, Graph

_VAGUE = (nodes.DATA_FOLDER, nodes.EXTENSION)


def is_named_by_tested_code(evidence: Evidence, graph: Graph, symbols: SymbolReach, path: str) -> bool:
    """A pattern such as `*.json`, or a folder that holds code too, selects its tests but does not rule out others."""
    keys = [node(path, ON_LOAD), node(path, nodes.EXPORTS), node(path, nodes.TEXT)]
    for folder in paths.ancestors(path):
        files = evidence.new.tree.under(folder)
        if not folder or any(is_code(other) and _is_in_use(evidence, graph, other) for other in files):
            break
        keys.append(shared(nodes.DATA_FOLDER, folder))
    reach = symbols.reach
    return any(
        nodes.parts(source)[2] not in _VAGUE and source not in keys and not guard and reach.tests_at(source)
        for key in keys
        for source, guard in reach.users.get(key, ())
    )


def _is_in_use(evidence: Evidence, graph: Graph, path: str) -> bool:
    return path in evidence.suites_of or path in graph.imports.importers


def code_notices(evidence: Evidence, graph: Graph, symbols: SymbolReach) -> list[Notice]:
    """Only about files that have a part in this answer."""
    notices, reach = [], symbols.reach
    affected = cache(partial(_affected_on_one_side, evidence, symbols))
    for path in graph.imports.flagged(Flag.UNPARSED):
        tests = reach.tests_at(node(path, ON_LOAD))
        if path in evidence.changed or (tests and tests & affected(evidence.new.file(path).facts.unit is not None)):
            problem = evidence.new.file(path).facts.problem
            notices.append(Notice(path, f"{problem}, so it counts as one symbol that may use all that it imports"))
    for path in dict.fromkeys(seed.path for seed in symbols.seeds.values() if seed.how is not How.BUMPED):
        users = reach.users.get(node(path, nodes.EXPORTS), ())
        computed = [source for source, _ in users if source == COMPUTED_IMPORTS or source.endswith(nodes.UNIMPORTED)]
        if any(map(reach.tests_at, computed)):
            reason = "is not imported by name, so it selects the tests that import a computed name"
            notices.append(Notice(path, reason))
    return notices


def _affected_on_one_side(evidence: Evidence, symbols: SymbolReach, is_compiled: bool) -> int:
    """In a mixed repository, members' names put both sides in the slice, though only one may have a part."""
    compiled = {suite.id for suite in evidence.new.layout.suites if suite.sources}
    if not compiled:
        return -1
    affected = reduce(or_, map(symbols.reach.tests_at, symbols.seeds), 0)
    return affected & sum(bit for (suite, _), bit in symbols.bits.items() if (suite in compiled) == is_compiled)
