"""Whether tests already have what a finding asks for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from functools import cache, cached_property

from whichtests.cases.finder import Case
from whichtests.cases.outside import Sketch
from whichtests.cases.replaying import Exercised, Existing, replay
from whichtests.cases.tested import Tested
from whichtests.model.behaviours.definitions import Function
from whichtests.model.coverage import FileCoverage
from whichtests.planning.subject import Finding, Subject

_STEPS_FOR_OWN_TESTS = 15_000
_STEPS_FOR_OTHERS = 6000
_FUNCTIONS_PER_SHARE = 8
_MOST_SHARES = 10


class Verdict(Enum):
    MISSING = "missing"
    TESTED = "tested"
    UNSURE = "unsure"
    """The change's own tests reach the code, and neither following them nor their text settles it."""


class Evidence:
    def __init__(
        self,
        subject: Subject,
        functions: Sequence[Function],
        texts: Mapping[str, str],
        coverage: Mapping[str, FileCoverage],
        tests_of: Callable[[str, str], list[str]],
    ) -> None:
        """`texts` are the test files that are worth following. `tests_of` gives those that reach a symbol."""
        self._subject, self._is_whole = subject, subject.is_whole
        self._functions, self._texts, self._coverage = functions, texts, coverage
        self._tests_of = tests_of
        self._added = {} if subject.is_whole else {one.path: one for one in subject.files if one.is_test and one.added}
        own_texts = {path: "\n".join(file.lines) for path, file in self._added.items()}
        self._own = replay(subject.shared, own_texts, functions, self._steps(_STEPS_FOR_OWN_TESTS), self._is_own)
        self._by_own = Tested(self._own, coverage)
        self._added_text = cache(self._added_text_of)

    def _steps(self, usual: int) -> int:
        return usual * min(1 + len(self._functions) // _FUNCTIONS_PER_SHARE, _MOST_SHARES)

    @cached_property
    def _others(self) -> Exercised:
        steps = self._steps(_STEPS_FOR_OWN_TESTS if self._is_whole else _STEPS_FOR_OTHERS)
        return replay(self._subject.shared, self._texts, self._functions, steps, lambda one: not self._is_own(one))

    @cached_property
    def _by_others(self) -> Tested:
        """A test that is older than the code says nothing of it by its words."""
        return Tested(self._others if self._is_whole else replace(self._others, tests=[]), self._coverage)

    def _is_own(self, test: Existing) -> bool:
        file = self._added.get(test.path)
        return file is not None and not file.added.isdisjoint(range(test.test.line, test.test.end_line + 1))

    def has(self, finding: Finding, case: Case | Sketch) -> bool:
        return self._by_own.has(case) or (not finding.is_news and self._by_others.has(case))

    def verdict(self, finding: Finding) -> Verdict:
        has_cases = finding.cases and all(self.has(finding, case) for case in finding.cases)
        if has_cases or finding.branch in self._own.branches:
            return Verdict.TESTED
        if finding.branch and not finding.is_news and finding.branch in self._others.branches:
            return Verdict.TESTED
        report, text = self._coverage.get(finding.path), self._unfollowed_text(finding)
        if not text or (report and finding.line in report.missed):
            return Verdict.MISSING
        if (finding.marks and all(one in text for one in finding.marks)) or any(one in text for one in finding.signs):
            return Verdict.TESTED
        if finding.marks or finding.signs or finding.is_security or finding.needs_change:
            return Verdict.MISSING
        if finding.cases or finding.branch:
            return Verdict.MISSING if self._is_whole else Verdict.UNSURE
        return Verdict.MISSING if self._is_whole else Verdict.TESTED

    def _unfollowed_text(self, finding: Finding) -> str:
        """Of the tests that reach the code."""
        function = finding.function
        reaching = set(
            self._tests_of(*((function.path, function.name) if function else (finding.path, finding.symbol)))
        )
        if self._is_whole:
            named = [one.text for one in self._others.tests if function in one.subjects]
            return "\n".join(named if function else (self._texts.get(path, "") for path in sorted(reaching)))
        reaching |= {one.path for one in self._own.tests if function in one.subjects}
        # No test reaches a file that is gone, so any of them may show that it is.
        reaching |= {finding.destination} if finding.path in self._subject.tree.files else self._added.keys()
        is_followable = bool(finding.cases or finding.branch)
        return "\n".join(
            self._added_text(path, is_followable) for path in sorted(reaching & self._added.keys())
        ).strip()

    def _added_text_of(self, path: str, without_followed: bool) -> str:
        """A test that was followed to its end has told all that it does."""
        file, tests = self._added[path], [one for one in self._own.tests if one.path == path]
        followed = [one for one in tests if without_followed and one.followed and one.followed.issuperset(one.subjects)]
        if tests and len(followed) == len(tests):
            return ""
        told = {line for one in followed for line in range(one.test.line, one.test.end_line + 1)}
        return "\n".join(file.lines[line - 1] for line in sorted(file.added - told))
