"""Tests that are related to a changed file without reaching what changed in it."""

from collections.abc import Collection, Sequence
from functools import partial

from whichtests.graph.imports import trail
from whichtests.graph.links import Flag
from whichtests.model import paths
from whichtests.selection import naming
from whichtests.selection.chains import short_chain
from whichtests.selection.evidence import Evidence, Graph
from whichtests.selection.findings import COULD, MUST, SHOULD
from whichtests.selection.picks import Picks

_MIN_COMMITS_TOGETHER = 3


def pick_importers(evidence: Evidence, graph: Graph, picks: Picks, changed: Sequence[str]) -> None:
    """`changed` are the files whose code differs."""
    tests, loaders = evidence.suites_of, graph.imports.loaders_of(changed)
    for path in changed:
        if path not in evidence.new.layout.tests:
            named = naming.namesakes(path, tests, partial(_loads, graph, loaders, path))
            picks.add_files(named, MUST, f"namesake of {path}", cause=path)
    if evidence.settings.granularity == "file":
        for test in sorted(tests.keys() & loaders.keys()):
            way = trail(loaders, test)
            picks.add_files([test], SHOULD, f"imports {short_chain(way[1:])}", cause=way[-1])
    else:
        for path, loading in _by_origin(loaders).items():
            picks.add_files(loading, COULD, f"loads {path}")


def _by_origin(loaders: dict[str, str]) -> dict[str, list[str]]:
    """Relies on each file coming after the one that it loads."""
    origins: dict[str, str] = {}
    groups: dict[str, list[str]] = {}
    for path, onward in loaders.items():
        origin = origins[path] = origins[onward] if onward else path
        groups.setdefault(origin, []).append(path)
    return groups


def _loads(graph: Graph, loaders: dict[str, str], path: str, test: str) -> bool:
    return test in loaders and (trail(loaders, test)[-1] == path or path in graph.imports.loaded_by([test]))


def pick_type_tests(evidence: Evidence, graph: Graph, picks: Picks, with_new_code: Collection[str]) -> None:
    """A runner that checks types fails on any change to them. Other assertions on types only need a checker."""
    checked = {test for suite in evidence.new.layout.suites for test in suite.type_tests}
    for path in graph.delta.retyped:
        only_types = path not in with_new_code
        if not checked and not only_types:
            continue
        dependents = graph.imports.dependents_of([path])
        # Declarations that are global are seen without an import.
        is_global = path.endswith(".d.ts") and len(dependents) == 1
        asserting = graph.imports.flagged(Flag.ASSERTS_TYPES) if only_types else []
        tests = [test for test in (*checked, *asserting) if is_global or test in dependents]
        if only_types and path not in evidence.new.layout.tests:
            named = naming.namesakes(path, evidence.suites_of, dependents.__contains__)
            picks.add_files(named, MUST, f"namesake of {path}, whose types changed", cause=path)
        picks.add_files(tests, SHOULD, f"checks the types of {path}", cause=path)


def pick_neighbours(evidence: Evidence, picks: Picks, changed: Sequence[str]) -> None:
    by_folder: dict[str, list[str]] = {}
    for test in evidence.suites_of:
        by_folder.setdefault(test.rpartition("/")[0], []).append(test)
    now, before = evidence.new.layout.tests, evidence.old.layout.tests
    sources = {paths.parent(path): path for path in reversed(changed) if path not in now and path not in before}
    for path in sorted(sources.values()):
        near = [test for folder in naming.neighbours(path, by_folder) for test in by_folder[folder]]
        picks.add_files(near, COULD, f"sits near {path}")


def changed_with(evidence: Evidence, path: str) -> dict[str, int]:
    return often_with(evidence.changed_together, path)


def often_with(together: dict[str, dict[str, int]], path: str) -> dict[str, int]:
    counts = together.get(path, {})
    return {other: count for other, count in counts.items() if count >= _MIN_COMMITS_TOGETHER and other != path}


def pick_changed_together(evidence: Evidence, picks: Picks, changed: Sequence[str]) -> None:
    for path in changed:
        for test, count in changed_with(evidence, path).items():
            picks.add_files([test], COULD, f"changed with {path} in {count} commits")
