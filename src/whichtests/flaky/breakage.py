"""Runs in which the machine broke: many sound tests failed at once."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from whichtests.flaky.messages import error_text, is_assertion, signature
from whichtests.flaky.runs import Outcome, Outcomes, TestId, Trial
from whichtests.model.results import headline

_OF_THE_MACHINE = re.compile(
    r"No module named|ImportError|Cannot find (module|package)|MODULE_NOT_FOUND|Failed to (resolve import|load url)"
    r"|No space left|ENOSPC|quota exceeded|Read-only file system|EROFS|Input/output error|No usable temporary"
    r"|MemoryError|out of memory|ENOMEM|Cannot allocate memory|Too many open files|EMFILE|can't start new thread"
    r"|[Ww]orker.{0,40}(crashed|exited|terminated)|SIGKILL|SIGSEGV|shared object file|NODE_MODULE_VERSION"
    r"|Executable doesn't exist|command not found|failure in name resolution|EAI_AGAIN|Network is unreachable"
    r"|Could not load file or assembly|OutOfMemoryException|DllNotFoundException|Docker is either not running"
)
_FEW, _SEVERAL, _MANY = 3, 6, 20


class _Casualty(NamedTuple):
    test: TestId
    message: str
    tests: int
    """A file that does not load takes all its cases with it."""
    fails_elsewhere: bool


def broken_runs(trials: Sequence[Trial], outcomes: Outcomes) -> dict[Trial, str]:
    """Each with the reason."""
    if not outcomes:
        return {}
    sizes: Counter[str] = Counter()
    for trial in trials:
        sizes |= {result.test: len(result.cases) for result in trial.results}
    casualties: dict[Trial, list[_Casualty]] = {}
    for test, seen in outcomes.items():
        passed_on = {one.trial.code.identity for one in seen if not one.failed}
        failures = [one for one in seen if one.failed]
        failed_on = Counter(one.trial.code.identity for one in failures)
        for one in failures if passed_on else ():
            if _is_surprising(one, passed_on, failed_on):
                tests = 1 if test.name else sizes[test.file] or 1
                casualties.setdefault(one.trial, []).append(_Casualty(test, one.message, tests, len(failures) > 1))
    reasons = {
        trial: _reason(lost, sum(sizes[file] or 1 for file in trial.files)) for trial, lost in casualties.items()
    }
    return {trial: reason for trial, reason in reasons.items() if reason}


def _is_surprising(failure: Outcome, passed_on: set[str], failed_on: Counter[str]) -> bool:
    """On code that never passed, the code is the likelier culprit."""
    code = failure.trial.code.identity
    if not code or code in passed_on:
        return True
    return failed_on[code] == 1 and bool(_OF_THE_MACHINE.search(error_text(failure.message)))


def _reason(lost: list[_Casualty], size: int) -> str:
    alike: dict[str, list[_Casualty]] = {}
    for one in lost:
        text = error_text(one.message)
        of_the_machine = not is_assertion(text) and _OF_THE_MACHINE.search(text)
        alike.setdefault(of_the_machine[0] if of_the_machine else signature(one.message), []).append(one)
    for group in sorted(alike.values(), key=_count, reverse=True):
        if _is_outage(group, size):
            return f"{_count(group):,} tests that pass in other runs failed alike: {headline(group[0].message)}"
    once = _count([one for one in lost if not one.fails_elsewhere])
    if once >= max(_SEVERAL, size / 3) and _is_widespread(lost):
        return f"{once:,} of {size:,} tests failed in this run and in no other"
    return ""


def _is_outage(group: list[_Casualty], size: int) -> bool:
    count, text = _count(group), error_text(group[0].message)
    if not text or is_assertion(text):
        return _is_widespread(group) and count >= max(_SEVERAL, size / 2)
    if _OF_THE_MACHINE.search(text):
        return count >= _FEW
    return _is_widespread(group) and count >= max(_SEVERAL, min(size / 4, _MANY))


def _is_widespread(group: list[_Casualty]) -> bool:
    """One file's tests may all hang on one flaky fixture."""
    return len({one.test.file for one in group}) > 1


def _count(group: list[_Casualty]) -> int:
    return sum(one.tests for one in group)
