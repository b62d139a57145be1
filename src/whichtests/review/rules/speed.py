"""Tests that take longer than their level allows."""

import re
from collections.abc import Iterator
from statistics import median_low

from whichtests.model.results import CaseResult
from whichtests.review.rules.hit import Hit, in_test
from whichtests.review.suite import Suite, Test

LIMITS = {"unit": 1, "integration": 10}
"""In seconds."""
_PLACEHOLDER = re.compile(r"%[a-z#]|\$\{[^}]*\}|\$[\w.]+")


def slow_test(suite: Suite) -> Iterator[Hit]:
    for test, seconds in durations(suite):
        if seconds > LIMITS[test.level]:
            yield in_test(
                test, f"It takes {seconds:.1f} s, and the limit for {test.level} tests is {LIMITS[test.level]} s."
            )


def durations(suite: Suite) -> Iterator[tuple[Test, float]]:
    """Of the tests that have a limit: the median of recent runs, taking the slowest of a test's cases in each."""
    by_name: dict[str, list[dict[str, list[CaseResult]]]] = {}
    for test in suite.tests:
        if test.path not in by_name:
            # A title may hold parentheses, but after a method's name they hold a row's arguments.
            row = re.compile(r" ?[\[(]" if test.file.separator else r"\[")
            by_name[test.path] = [_by_name(cases, row) for cases in suite.evidence.cases.get(test.path, ())]
        runs = [times for run in by_name[test.path] if (times := [one.seconds for one in _cases_of(test, run)])]
        if runs and test.level in LIMITS:
            yield test, median_low(map(max, runs))


def _by_name(cases: list[CaseResult], row: re.Pattern[str]) -> dict[str, list[CaseResult]]:
    found: dict[str, list[CaseResult]] = {}
    for case in (case for case in cases if case.status == "passed"):
        for name in {case.name, row.split(case.name)[0]}:
            found.setdefault(name, []).append(case)
    return found


def _cases_of(test: Test, run: dict[str, list[CaseResult]]) -> list[CaseResult]:
    """Runners join a test's titles with a space or an arrow, or give its class apart."""
    titles = [group.name for group in reversed(test.groups[:-1])]
    if test.file.separator:
        namesakes = run.get(test.unit.name, [])
        own = [one for one in namesakes if (one.group.endswith(titles[-1]) if titles else not one.group)]
        return own or [one for one in namesakes if not titles or not one.group]
    spellings = [joint.join([*titles, test.unit.name]) for joint in (" > ", " ", " \u203a ")]
    if not test.unit.has_fixed_name and (fits := _pattern_of(test.unit.name)):
        return [case for name, cases in run.items() if fits.search(name) for case in cases]
    return next((run[name] for name in (*spellings, test.unit.name) if name in run), [])


def _pattern_of(title: str) -> re.Pattern[str] | None:
    """For the titles of a table's rows. One that is nearly all placeholders would fit other tests too."""
    pieces = _PLACEHOLDER.split(title)
    # Atomic groups keep the search linear, however many placeholders there are.
    pattern = "".join(f"(?>.*?{re.escape(piece)})" for piece in pieces)
    return re.compile(f"^{pattern}") if len(pieces) > 1 and len("".join(pieces).strip()) > 3 else None
