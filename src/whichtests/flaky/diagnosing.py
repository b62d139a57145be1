"""From runs to findings: sorts the tests that failed, and has the flaky ones judged."""

from collections import Counter
from collections.abc import Sequence

from whichtests.config.quarantine import Quarantine
from whichtests.flaky.breakage import broken_runs
from whichtests.flaky.causes.judge import judge
from whichtests.flaky.causes.suspect import Suspect
from whichtests.flaky.code.reading import Footprints
from whichtests.flaky.confirming import confirmation
from whichtests.flaky.findings import FailingTest, Flakiness, FlakyTest, Mark, OtherTest, SeenRun
from whichtests.flaky.releasing import standings
from whichtests.flaky.remedies import fix_for
from whichtests.flaky.runs import Outcome, TestId, Trial, outcomes_of_failing
from whichtests.flaky.sorting import Flaky, Steady, sort_test
from whichtests.model.behaviours.semantics import Program
from whichtests.model.results import headline
from whichtests.model.suites import Suite


class Diagnosis:
    def __init__(self, trials: Sequence[Trial], quarantine: Quarantine) -> None:
        """`trials` has the oldest first."""
        self._trials = trials
        self._quarantine = quarantine
        self._outcomes = outcomes_of_failing(trials)
        self._broken = broken_runs(trials, self._outcomes)
        self._failures = Counter(one.trial for seen in self._outcomes.values() for one in seen if one.failed)
        sound = {test: self._sound(test) for test in self._outcomes}
        self._sorted = {test: sort_test(seen) for test, seen in sound.items() if any(one.failures for one in seen)}
        self._titles = {test.title for test in self._sorted}

    def findings(self, program: Program, suites: Sequence[Suite], cwd: str) -> Flakiness:
        footprints = Footprints(program)
        suite_of = {path: suite for suite in reversed(suites) for path in suite.tests}
        flaky = [
            self._flaky(test, kind, footprints, suite_of.get(test.file), cwd)
            for test, kind in self._sorted.items()
            if isinstance(kind, Flaky)
        ]
        return Flakiness(
            runs=[
                SeenRun(one.started, one.code.commit, one.size, self._failures[one], self._broken.get(one, ""))
                for one in self._trials
            ],
            flaky=sorted(flaky, key=_harm, reverse=True),
            always_failing=self._steady("always failing"),
            regressions=self._steady("regression"),
            fixed=self._steady("fixed"),
            quarantine=standings(self._quarantine, [one for one in self._trials if one not in self._broken]),
        )

    def _sound(self, test: TestId) -> list[Outcome]:
        return [one for one in self._outcomes[test] if not (one.failures and one.trial in self._broken)]

    def _flaky(self, test: TestId, kind: Flaky, footprints: Footprints, suite: Suite | None, cwd: str) -> FlakyTest:
        runner = suite.runner if suite else kind.outcomes[-1].trial.environment.get("runner", "")
        suspect = Suspect(
            test, kind.outcomes, footprints, runner, self._titles, frozenset(suite.tests if suite else ())
        )
        theory = judge(suspect)
        return FlakyTest(
            name=test.title,
            file=test.file,
            group=test.group,
            line=suspect.footprint.line,
            passes=sum(not one.failed for one in kind.outcomes),
            failures=sum(one.failures for one in kind.outcomes),
            red_runs=sum(one.failed and self._failures[one.trial] == 1 for one in kind.outcomes),
            confidence=kind.confidence,
            reason=kind.reason,
            cause=theory.cause,
            related=theory.related and OtherTest(theory.related.title, theory.related.file),
            evidence=[clue.evidence for clue in theory.clues],
            message=_latest_message(suspect.failing),
            fix=fix_for(theory, runner),
            confirm=confirmation(test, theory, suite, cwd),
            quarantined=self._quarantine.entry_for(test.file, test.name, test.group) is not None,
            verdicts=self._marks(test),
        )

    def _steady(self, kind: Steady) -> list[FailingTest]:
        return [self._failing(test) for test, found in self._sorted.items() if found == kind]

    def _failing(self, test: TestId) -> FailingTest:
        """The commits are those of its latest breakage."""
        seen = self._sound(test)
        last = first = max(number for number, one in enumerate(seen) if one.failed)
        while first and seen[first - 1].failed:
            first -= 1
        return FailingTest(
            name=test.title,
            file=test.file,
            group=test.group,
            failures=sum(one.failed for one in seen),
            since=seen[first].trial.code.commit,
            fixed="" if seen[-1].failed else seen[last + 1].trial.code.commit,
            message=_latest_message(seen),
            verdicts=self._marks(test),
        )

    def _marks(self, test: TestId) -> list[Mark]:
        marks = {one.trial: self._mark(one) for one in self._outcomes[test]}
        return [marks.get(trial, "absent") for trial in self._trials]

    def _mark(self, one: Outcome) -> Mark:
        if one.failed:
            return "broken" if one.trial in self._broken else "failed"
        return "retried" if one.failures else "passed"


def _harm(test: FlakyTest) -> float:
    """Its failure rate, and as much again for the runs that it alone turned red. Two passes temper a short record."""
    return (test.failures + test.red_runs) / (test.failures + test.passes + 2)


def _latest_message(seen: Sequence[Outcome]) -> str:
    return next((headline(one.message) for one in reversed(seen) if one.message), "")
