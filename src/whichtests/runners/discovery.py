"""Finds a repository's suites from its configuration alone."""

from collections import Counter

from msgspec.structs import replace

from whichtests.languages.dotnet.kinds import has_dotnet
from whichtests.model.suites import Suite
from whichtests.model.tree import Tree
from whichtests.runners.names import invented_name
from whichtests.runners.node import suites as node_suites
from whichtests.runners.python import suites as python_suites


def find_suites(tree: Tree) -> list[Suite]:
    """Every suite that has tests or a notice, sorted by id. Unreadable configuration gives defaults and a notice."""
    found = [*node_suites.find(tree), *python_suites.find(tree)]
    if has_dotnet(tree):
        from whichtests.runners.dotnet import suites as dotnet_suites

        found += dotnet_suites.find(tree)
    # The notice of an empty suite may be the only sign of tests that its unreadable patterns would have found.
    found = [suite for suite in found if suite.tests or suite.doctests or suite.sources or suite.notices]
    found.sort(key=lambda suite: (suite.id, len(suite.command), suite.command, suite.tests))
    return sorted(_with_distinct_ids(found), key=lambda suite: suite.id)


def _with_distinct_ids(suites: list[Suite]) -> list[Suite]:
    seen: Counter[str] = Counter()
    distinct = []
    for suite in suites:
        seen[suite.id] += 1
        distinct.append(suite if seen[suite.id] == 1 else replace(suite, name=invented_name(suite, seen[suite.id])))
    return distinct
