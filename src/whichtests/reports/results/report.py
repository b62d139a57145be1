"""What a report says, before its names are matched to the repository's files."""

import re
from collections.abc import Mapping

from msgspec import Struct, field

from whichtests.model.results import CaseResult, Verdict, shortened
from whichtests.reports import times
from whichtests.reports.source import Source
from whichtests.reports.text_files import without_colours

MAX_RECORDS = 5_000_000
MAX_SECTIONS = 400_000

SCRIPT = r"\.(?:[cm]?[jt]sx?|vue|svelte|coffee)"
"""The extension of a file that a JavaScript runner takes."""

_FILE_NAME = re.compile(
    r"\.(?:[cm]?[jt]sx?|py|vue|svelte|coffee|rb|php|phpt|go|java|kt|cs|rs|exs|dart|feature|bats|sh|t)$"
)


class Counts(Struct):
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    @property
    def tests(self) -> int:
        return self.passed + self.failed + self.skipped

    def add(self, status: Verdict, number: int = 1) -> None:
        setattr(self, status, getattr(self, status) + number)


class Place(Struct, frozen=True, gc=False):
    """All that a report tells of where some tests are."""

    path: str = ""
    owner: str = ""
    """A class, a dotted module with its classes, or a Go package."""
    title: str = ""
    """Of the suite. It names the tests where nothing else does."""
    folder: str = ""
    """Where the runner started."""
    package: str = ""
    """The name of the workspace package in which it started."""
    assembly: str = ""
    """The path of the compiled file that holds the tests."""
    mixed: bool = False
    """The tests need not be of one file."""


class Section(Struct, gc=False):
    """The records of one place."""

    place: Place
    cases: list[CaseResult] = field(default_factory=list)
    status: Verdict = "skipped"
    """What is told apart from the cases: a log shows a file as passed without naming its tests."""
    seconds: float | None = None
    message: str = ""
    partial: bool = False

    def fail(self, message: str) -> None:
        self.status = "failed"
        self.message = self.message or failure_text(message)


class ResultReport:
    def __init__(self, source: Source) -> None:
        self.format = ""
        self.counts = Counts()
        self.started: float | None = None
        self.environment: dict[str, str] = {}
        self.run_id = ""
        self.sections: list[Section] = []
        """In the order run."""
        self._source = source
        self._cases = 0

    def section(self, place: Place) -> Section:
        if len(self.sections) == MAX_SECTIONS:
            raise self._source.too_large(f"it holds over {MAX_SECTIONS:,} files or classes")
        self.sections.append(Section(place))
        return self.sections[-1]

    def case(
        self,
        name: str,
        status: Verdict,
        seconds: float | None = None,
        *,
        group: str = "",
        attempts: int = 1,
        message: str = "",
    ) -> CaseResult:
        """The next case of the run, which is neither counted nor in a section yet."""
        if self._cases == MAX_RECORDS:
            raise self._source.too_large(f"it holds over {MAX_RECORDS:,} tests")
        self._cases += 1
        attempts = attempts if 1 <= attempts <= 10_000 else 1
        name = without_colours(name)
        return CaseResult(name, status, seconds or 0.0, group, attempts, self._cases - 1, failure_text(message))

    def add(self, section: Section, case: CaseResult) -> None:
        self.counts.add(case.status)
        section.cases.append(case)

    def verdict(self, word: str, known: Mapping[str, Verdict]) -> Verdict:
        """A word that the format does not have may stand for a failure, so it is not guessed at."""
        if status := known.get(word) or known.get(word.strip().lower()):
            return status
        raise self._source.malformed(f"a test has the status {word[:40]!r}, which is none of {', '.join(known)}")

    def saw_time(self, value: str | float | None) -> None:
        """The earliest one is the run's start."""
        if value and (moment := times.moment(value)):
            self.started = min(moment, self.started or moment)

    def tell(self, **facts: str | None) -> None:
        """The first value of each fact stands."""
        for name, value in facts.items():
            if value:
                self.environment.setdefault(name, value[:200])


def failure_text(*parts: str) -> str:
    """A report's summary and trace, without the summary where the trace repeats it."""
    if not any(parts):
        return ""
    *others, last = [without_colours(part).strip() for part in parts]
    return shortened("\n".join([*(part for part in others if part not in last), last]).strip())


def is_file_name(text: str) -> bool:
    """`Node.js` is a title and `Cart.t` a class, so a bare name needs to look like a test's."""
    return bool(_FILE_NAME.search(text[-10:]) and re.search(r"[/\\]|test|spec|\.cy\.|\.e2e", text, re.I))
