"""Runs one test project, and tells of its results as a hook would. It is started as a program, with a task's file."""

import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from tempfile import mkdtemp
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from whichtests.config.quarantine import Scope
from whichtests.drivers.dotnet.task import Task
from whichtests.drivers.job import Event, Finished, Ready
from whichtests.errors import ReportError
from whichtests.model.results import CaseResult, FileResult, merged
from whichtests.model.tree import Tree
from whichtests.reports.results.locating import Locator
from whichtests.reports.results.reading import read_results
from whichtests.runners.dotnet.commands import is_on_platform

_FAILED = 1
_PLATFORM_FOUND_NO_TEST = 8
_NO_CLASS = "Whichtests.NoSuchClass"
_ABORTED = b"test run was aborted"
# xUnit also logs each failing test as an error of the run.
_ERROR_OF_THE_RUN = re.compile(rb'<RunInfo [^>]*outcome="Error"[^>]*>\s*<Text>(?!\[xUnit[^\n<]*\[FAIL\])')


class _Attempt(NamedTuple):
    status: int
    results: dict[str, FileResult]
    is_reported: bool
    is_aborted: bool
    has_errors: bool
    """Beyond the tests that failed."""


class Conductor:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._root = Path(task.root)
        suite = task.suite
        tree = Tree(dict.fromkeys(suite.sources, ""), self._read)
        self._locator = Locator(tree, suite.tests, self._root, [suite])
        self._reported: set[str] = set()
        self._cases = 0
        self.is_interrupted = False

    def run(self) -> int:
        task, status, is_owed = self._task, 0, False
        if task.is_shuffled:
            _say("dotnet cannot be told an order, so only the projects are shuffled.")
        for chosen in task.filters(task.classes):
            started = time.time()
            attempt = self._with_retries(self._attempt(chosen))
            is_owed = is_owed or attempt.is_reported
            self._tell(attempt, started)
            status = status or (0 if self._is_excused(attempt) else attempt.status)
            if self.is_interrupted or (status and task.fail_fast):
                return status
        if is_owed and task.files and not self._reported and not status:
            if task.has_own_filter:
                self._write(*(Finished(str(self._root / path), time.time(), 0, filtered=True) for path in task.files))
                return 0
            _say(f"no test of {task.suite.project} ran. Does it reference Microsoft.NET.Test.Sdk and an adapter?")
            return _FAILED
        if self._reported and not task.has_own_filter and (idle := sorted(set(task.files) - self._reported)):
            _say(f"dotnet reported no test of {', '.join(idle)}.")
        return status

    def _attempt(self, chosen: tuple[str, ...]) -> _Attempt:
        folder = Path(mkdtemp(dir=self._task.scratch))
        reporting = self._task.reporting(folder)
        status = subprocess.call(self._task.line(chosen, reporting))
        # As a shell has it.
        status = status if status >= 0 else 128 - status
        parts: dict[str, list[FileResult]] = {}
        files = sorted(folder.rglob("*.trx"))
        is_aborted = bool(status) and any(_ABORTED in file.read_bytes() for file in files)
        has_errors = any(_ERROR_OF_THE_RUN.search(file.read_bytes()) for file in files)
        for file in files:
            try:
                for result in self._results_in(file, is_one_of_several=len(files) > 1):
                    parts.setdefault(result.test, []).append(result)
            except ReportError as error:
                _say(str(error))
                status, is_aborted = status or _FAILED, True
        results = {path: merged(listed) for path, listed in parts.items()}
        return _Attempt(status, results, bool(reporting), is_aborted, has_errors or is_aborted)

    def _results_in(self, file: Path, *, is_one_of_several: bool) -> Iterator[FileResult]:
        with file.open("rb") as stream:
            report = read_results(stream, file.name)
        built = PureWindowsPath(report.sections[0].place.assembly if report.sections else "")
        target = f"[{built.parent.name}] " if is_one_of_several and built.parent.name else ""
        for result in self._locator.files(report):
            cases = (
                replace(case, position=case.position + self._cases, message=case.message and target + case.message)
                for case in result.cases
            )
            yield replace(result, cases=tuple(cases))
        self._cases += report.counts.tests

    def _with_retries(self, attempt: _Attempt) -> _Attempt:
        """The whole file runs again, but only the cases that had failed take its verdict."""
        task = self._task
        for _ in range(task.retries):
            failed = [path for path, result in attempt.results.items() if result.status == "failed"]
            if not failed or attempt.is_aborted or self.is_interrupted:
                break
            listed = [task.suite.classes.get(path) for path in failed]
            classes = [name for names in listed for name in names or ()] if all(listed) else task.classes
            again = [self._attempt(chosen) for chosen in task.filters(classes)]
            results = dict(attempt.results)
            for path in failed:
                cases = [case for one in again if path in one.results for case in one.results[path].cases]
                results[path] = _retried(results[path], cases)
            attempt = attempt._replace(results=results, has_errors=any(one.has_errors for one in (attempt, *again)))
        return attempt

    def _is_excused(self, attempt: _Attempt) -> bool:
        """Whether tests that passed in the end, or that are in quarantine, explain all of a failing status."""
        cases = [(path, case) for path, result in attempt.results.items() for case in result.cases]
        failures = [(path, case) for path, case in cases if case.status == "failed"]
        if not attempt.status or attempt.has_errors or self.is_interrupted:
            return False
        if not (failures or any(case.attempts > 1 for _, case in cases)):
            return False
        if not all(self._is_in_quarantine(path, case) for path, case in failures):
            return False
        # The status is the same if the build for another target framework failed. A run of no test tells.
        chosen = self._task.filters([_NO_CLASS])[0]
        if not chosen:
            return False
        _say("running no test, to see that nothing else failed.")
        fine = (0, _PLATFORM_FOUND_NO_TEST) if is_on_platform(self._task.suite) else (0,)
        return self._attempt(chosen).status in fine

    def _is_in_quarantine(self, path: str, case: CaseResult) -> bool:
        names = self._task.quarantine.get(str(self._root / path), ())
        return any(Scope("", name, is_member=True).holds(case.name, case.group) for name in names)

    def _tell(self, attempt: _Attempt, started: float) -> None:
        events: list[Event] = [Ready()] if attempt.is_reported else []
        for number, (path, result) in enumerate(attempt.results.items()):
            # A failure of a file that only shares a class or a title with a chosen one still counts.
            is_stray = (
                self._task.classes is not None and path in self._task.suite.tests and path not in self._task.files
            )
            self._reported.add(path)
            events.append(
                Finished(
                    str(self._root / path),
                    started + number / 1e6,
                    result.seconds or 0,
                    list(result.cases),
                    result.message,
                    filtered=self._task.has_own_filter or is_stray,
                    unfinished=attempt.is_aborted,
                )
            )
        self._write(*events)

    def _write(self, *events: Event) -> None:
        with open(self._task.events, "ab") as stream:
            stream.write(msgspec.json.Encoder().encode_lines(events))

    def _read(self, path: str) -> bytes:
        file = self._root / path
        return file.read_bytes() if file.is_file() else b""


def _retried(result: FileResult, again: list[CaseResult]) -> FileResult:
    cases = []
    for case in result.cases:
        repeats = [one for one in again if (one.name, one.group) == (case.name, case.group)]
        if case.status == "failed" and repeats:
            has_passed = all(one.status == "passed" for one in repeats)
            case = replace(case, status="passed" if has_passed else "failed", attempts=case.attempts + 1)
        cases.append(case)
    has_failed = any(case.status == "failed" for case in cases)
    return replace(result, status="failed" if has_failed else "passed", cases=tuple(cases))


def _say(message: str) -> None:
    print(f"whichtests: {message}", file=sys.stderr, flush=True)


def main(task_file: str) -> int:
    conductor = Conductor(msgspec.json.decode(Path(task_file).read_bytes(), type=Task))

    def note_interruption(*_: object) -> None:
        """dotnet gets the signal too, and is waited for."""
        conductor.is_interrupted = True

    signal.signal(signal.SIGINT, note_interruption)
    return conductor.run()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
