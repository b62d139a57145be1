"""Answers `why`, with what the history knows of the test."""

import dataclasses
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from whichtests.errors import HistoryError, WhichtestsError
from whichtests.execution.locating import NamedTest, case_in, find_test, make_locator
from whichtests.execution.renaming import follow_moves
from whichtests.execution.report_files import STDIN, ReportFile
from whichtests.history.queries import Sighting, count_flips, sightings
from whichtests.history.store import Store
from whichtests.languages.table import is_code
from whichtests.model.changes import Base, Comparison, Status
from whichtests.project import Project, Request
from whichtests.selection.file_kinds import is_output
from whichtests.selection.findings import Explanation
from whichtests.selection.selecting import Selector
from whichtests.selection.why import explain, files_defining

_FAILURES_EXPLAINED = 20
_PASSES_TRIED = 20
"""A shallow clone lacks most commits, and git is asked about each."""


def explain_named(project: Project, name: str, request: Request) -> Explanation:
    """`name` is a test file, a test's id, or a report."""
    is_file = name == STDIN or (os.path.exists(name) and not os.path.isdir(name))
    if is_file and not is_code(name) and (failures := _failures_in(project, name)):
        project.source.exclude([Path(name)])
        first, *others = explain_tests(project, failures[:_FAILURES_EXPLAINED], request)
        return replace(first, others=others, unexplained=[one.path for one in failures[_FAILURES_EXPLAINED:]])
    return explain_tests(project, [name], request)[0]


def explain_tests(project: Project, tests: Sequence[NamedTest | str], request: Request) -> list[Explanation]:
    comparison = project.compare(request)
    may_look_back = not (request.base or request.staged or request.files) and _has_no_diff(comparison)

    def answer(selector: Selector) -> list[tuple[NamedTest, Explanation]]:
        known = [*selector.evidence.suites_of, *selector.evidence.other_tests]
        follow_moves(project, store, known)
        defining = partial(files_defining, selector)
        named = [
            find_test(project, one, known, comparison.new, store, defining) if isinstance(one, str) else one
            for one in tests
        ]
        return [(test, _explain(project, selector, test)) for test in named]

    with _history(project) as store:
        explained = project.with_selector(comparison, request, answer)
        seen = [sightings(store, test.path, test.case) for test, _ in explained]
    return [
        _with_the_past(project, request, test, explanation, past, may_look_back)
        for (test, explanation), past in zip(explained, seen, strict=True)
    ]


def _explain(project: Project, selector: Selector, test: NamedTest) -> Explanation:
    return explain(selector, test.path, test.case, project.source.commit_finder(selector.evidence.comparison.base))


def _has_no_diff(comparison: Comparison) -> bool:
    return all(change.status is Status.ADDED and is_output(change.path) for change in comparison.changes)


def _with_the_past(
    project: Project, request: Request, test: NamedTest, found: Explanation, seen: list[Sighting], may_look_back: bool
) -> Explanation:
    passes = list(dict.fromkeys(one.code for one in seen if not one.failed and one.code.commit))
    commits = ((code, project.source.commit(code.commit)) for code in passes[:_PASSES_TRIED])
    code, commit = next((pair for pair in commits if pair[1]), (None, ""))
    if may_look_back and code:
        where = "the commit under the test's last recorded pass" if code.edits else "the test's last recorded pass"
        earlier = dataclasses.replace(request, base=Base(commit, where))
        found = project.with_selector(project.compare(earlier), earlier, lambda one: _explain(project, one, test))
    last_pass = commit or next((code.commit for code in passes), "")
    return replace(found, flips=count_flips(seen), failing=bool(seen) and seen[0].failed, last_pass=last_pass)


@contextmanager
def _history(project: Project) -> Iterator[Store]:
    try:
        store = project.open_history(create=False)
    except HistoryError as error:
        project.notify(f"Going on without the history: {error}")
        store = Store.open(None)
    with store:
        yield store


def _failures_in(project: Project, name: str) -> list[NamedTest]:
    """None if the file is a test itself, as a document with examples is."""
    from whichtests.reports.results.reading import read_results

    locator, tree, tests = make_locator(project)
    if not set(tests).isdisjoint(project.source.meanings(name)):
        return []
    file = ReportFile(name)
    with file.open() as stream:
        failed = [one for one in locator.files(read_results(stream, file.name)) if one.status == "failed"]
    if not failed:
        raise WhichtestsError(f"{file.name} holds no failure to explain: name a test instead")
    failures = []
    for result in failed:
        cases = {case_in(case.name) for case in result.cases if case.status == "failed"}
        if result.test in tree.files:
            failures.append(NamedTest(result.test, cases.pop() if len(cases) == 1 and not result.message else ""))
    if unmatched := [result.test for result in failed if result.test not in tree.files]:
        problem = f"{len(unmatched)} of the failures in {file.name}, such as {unmatched[0]}, lead to no file here"
        if not failures:
            raise WhichtestsError(f"{problem}: is it a report of this repository?")
        project.notify(f"{problem}.")
    return failures
