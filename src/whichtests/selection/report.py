"""Puts what the rules chose into one answer, with the commands that run it."""

import re
from collections import Counter
from collections.abc import Collection
from operator import attrgetter

from whichtests.model import paths
from whichtests.model.suites import Notice, Suite
from whichtests.runners.commands import command_lines
from whichtests.selection.changed_files import changed_file
from whichtests.selection.file_kinds import is_document
from whichtests.selection.findings import COULD, MUST, SHOULD, Commands, SelectedTest, Selection
from whichtests.selection.narrowing import Narrowing, narrowed
from whichtests.selection.picks import OTHER_TESTS
from whichtests.selection.selecting import Selector

_HUB_TESTS = 20


def report(selector: Selector, narrowing: Narrowing, cwd: str, without: Collection[str] = ()) -> Selection:
    """`cwd` is the folder in which the commands will be pasted. `without` are test files to leave out."""
    evidence, picks = selector.evidence, selector.picks
    all_suites = suites_in_play(selector)
    suites = narrowed(all_suites, narrowing)

    def chosen_in(suite: Suite) -> list[SelectedTest]:
        kept = (test for test in picks.chosen.get(suite.id, {}).values() if test.path not in without)
        return sorted(kept, key=attrgetter("tier", "path"))

    chosen = [(suite, chosen_in(suite)) for suite in suites]
    tests = [test for _, listed in chosen for test in listed]
    if len(chosen) > 1:
        tests.sort(key=attrgetter("tier", "path"))

    def commands(tier: int) -> list[str]:
        files = [(suite, [test.path for test in listed if test.tier <= tier]) for suite, listed in chosen]
        return command_lines(files, all_suites, cwd)

    notices = [*evidence.comparison.notices, *_standing_notices(selector, suites)]
    return Selection(
        base=evidence.comparison.base,
        graph=evidence.graph is not None,
        changed=[
            changed_file(selector, one) for one in evidence.comparison.changes if one.path not in picks.own_reports
        ],
        tests=tests,
        left_out=sum(
            test.tier <= SHOULD
            for suite_id in picks.chosen.keys() - {suite.id for suite in suites}
            for test in picks.chosen[suite_id].values()
        ),
        total_tests=sum(_count(selector, suite) for suite in suites),
        gaps=sorted(picks.gaps),
        unknowns=list(dict.fromkeys([*picks.unknowns, *notices, *_without_command(chosen)])),
        advice=_hub_advice(selector, tests),
        commands=Commands(commands(SHOULD), commands(COULD), _type_checks(selector, cwd)),
    )


def suites_in_play(selector: Selector) -> list[Suite]:
    evidence = selector.evidence
    has_others = OTHER_TESTS.id in selector.picks.chosen or (not evidence.suites_of and evidence.other_tests)
    return [*evidence.new.layout.suites, *([OTHER_TESTS] if has_others else [])]


def _standing_notices(selector: Selector, suites: list[Suite]) -> list[Notice]:
    """Those about configuration near the change. Repeating the rest on every run would teach people to skip them."""
    evidence = selector.evidence
    folders = {folder for path in evidence.changed if not is_document(path) for folder in paths.ancestors(path)}
    concerned = [suite for suite in suites if suite.root in folders or selector.picks.chosen.get(suite.id)]
    near = [notice for notice in evidence.new.layout.notices if paths.parent(notice.file) in folders]
    return near + [notice for suite in concerned for notice in suite.notices]


def _count(selector: Selector, suite: Suite) -> int:
    if suite is OTHER_TESTS:
        return len(selector.evidence.other_tests)
    return len(suite.tests) + len(
        (selector.evidence.suites_of.keys() & suite.doctests).difference(suite.tests) if suite.doctests else ()
    )


def _without_command(chosen: list[tuple[Suite, list[SelectedTest]]]) -> list[Notice]:
    return [
        Notice(tests[0].path, "has no runner that whichtests knows, so it and the tests like it are in no command")
        for suite, tests in chosen
        if tests and not suite.command
    ]


def _hub_advice(selector: Selector, tests: list[SelectedTest]) -> list[str]:
    direct = [test for test in tests if test.tier == MUST and test.path not in selector.evidence.changed]
    if len(direct) <= _HUB_TESTS:
        return []
    ends = Counter(test.reason.rpartition(" → ")[2] for test in direct if not test.reason.startswith("namesake"))
    files = Counter(found[1] for end in ends.elements() if (found := re.search(r" \((.+)\)(, which [\w ]+)?$", end)))
    # The tests may use one symbol, many symbols of one file, or have nothing in common.
    for hub, count in (*ends.most_common(1), *files.most_common(1)):
        if count > len(direct) // 2:
            name = hub.partition(", which")[0]
            return [f"{name} is a hub: {count} test files use it directly. Run them in parallel, or split it."]
    return [f"Tier 1 holds {len(direct)} test files, with no one hub. Run them in parallel, or split the change."]


def _type_checks(selector: Selector, cwd: str) -> list[str]:
    graph = selector.evidence.graph
    retyped = (
        [path for path in graph.delta.retyped if graph.delta.retyped[path] or path not in selector.seeds_by_file]
        if graph
        else []
    )
    unchecked = (*retyped, *selector.bumps.of_types, *selector.unbuilt_projects())
    files = {(paths.parent(path), paths.extension(path)): path for path in unchecked}
    if not files:
        return []
    from whichtests.runners.typecheck import type_check_command

    tree = selector.evidence.new.tree
    return sorted({command for path in files.values() if (command := type_check_command(tree, path, cwd))})
