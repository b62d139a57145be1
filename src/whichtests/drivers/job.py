"""One invocation of a runner, and what its hook tells us.

A driver is a module with `prepare(job) -> Launch`. It raises `RunnerError` if the runner is not installed. Its hook
runs inside the runner, with nothing of ours to import, and appends one line of JSON to `Job.events` for each `Event`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from whichtests.model.results import CaseResult
from whichtests.model.suites import Suite


@dataclass(frozen=True, kw_only=True)
class Job:
    root: Path
    """The repository's, absolute and resolved."""
    suites: tuple[Suite, ...]
    """All that the command starts, chosen or not. They share their runner, folder and command."""
    tests: tuple[tuple[Suite, str], ...]
    """What to run, in the order of dispatch. A file that several suites run is here once for each."""
    scratch: Path
    """An empty folder outside the repository, which is removed afterwards."""
    own_command: tuple[str, ...] = ()
    """The user's replacement for the suite's command, if any."""
    arguments: tuple[str, ...] = ()
    """What the user put after `--`."""
    fail_fast: bool = False
    retries: int = 0
    """How often a test that fails is tried again, within the runner."""
    seed: int | None = None
    """By which to shuffle the tests within each file."""
    hash_seed: int | None = None
    """For Python, unless the user has set one."""
    quarantine: Mapping[str, list[str]] = field(default_factory=dict)
    """By absolute path, the names of `config.quarantine.Scope`. The hook keeps their failures from stopping the runner
    and out of its exit status, so that this still tells of all else that goes wrong, such as too little coverage."""
    plain: bool = False
    """The runner finds and orders the tests itself, and the hook only reports."""
    discovers: bool = False
    """Files that only the runner's own search finds run too, after `tests`."""
    elsewhere: tuple[str, ...] = ()
    """Files and folders that this search leaves to other jobs."""
    spared: tuple[str, ...] = ()
    """The runner's projects that it leaves out."""

    @property
    def runner(self) -> str:
        return self.suites[0].runner

    @property
    def label(self) -> str:
        suite = self.suites[0]
        place = suite.root if suite.build else suite.folder
        return f"{self.runner} in {place}" if place else self.runner

    @property
    def folder(self) -> Path:
        return self.root / self.suites[0].folder

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(path for _, path in self.tests))

    @property
    def events(self) -> Path:
        return self.scratch / "events.jsonl"


@dataclass(frozen=True)
class Launch:
    commands: tuple[tuple[str, ...], ...]
    """Started one after another in `Job.folder`, without a shell. One, unless the files need several command lines."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """Added to our own."""
    fine_statuses: tuple[int, ...] = (0,)
    usage_status: int | None = None
    """By which the runner says that it was started wrongly, if that differs from a failing test's."""


class Ready(Struct, tag="ready", tag_field="event"):
    """The hook is loaded, so a file that it does not report did not run."""

    environment: dict[str, str] = {}
    """The versions of the runner and its interpreter, and the seed of any shuffle."""


class Finished(Struct, tag="file", tag_field="event"):
    """A file has ended, or the run ends with it half done. Cases that did not run are left out."""

    path: str
    """Absolute."""
    started: float
    """Seconds since the epoch."""
    seconds: float
    cases: list[CaseResult] = []
    """`position` counts the cases of this invocation in the order in which they ran, as far as the runner tells."""
    message: str = ""
    """Not empty if the file failed apart from its cases."""
    filtered: bool = False
    """The user's filter kept some of its cases from running."""
    unfinished: bool = False
    """The run stopped before all of its cases had run."""


class Working(Struct, tag="working", tag_field="event"):
    """A process that ends before it is `Done` was cut off, whatever its exit status."""

    process: int
    path: str = ""
    """The file whose code that process is about to run itself. Absolute."""


class Done(Struct, tag="done", tag_field="event"):
    process: int


Event = Ready | Working | Finished | Done
