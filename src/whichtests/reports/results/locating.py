"""Ties the records of a report to the repository's test files. A wrong file is worse than none."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from whichtests.model import paths
from whichtests.model.results import CaseResult, FileResult, merged, verdict_of
from whichtests.model.suites import Suite
from whichtests.model.tree import Tree
from whichtests.reports.matching import PathMatcher
from whichtests.reports.results.classes import Classes
from whichtests.reports.results.declarations import Declarations
from whichtests.reports.results.report import Place, ResultReport, Section
from whichtests.reports.results.titles import Titles

UNNAMED = "(unnamed)"
"""Stands for the file of tests of which a report tells nothing but their names."""

_UNITTEST_ID = re.compile(r"\w+ \(([\w.]+)\)")
_PATH_IN_ID = re.compile(
    r"(?:(?:FAILED|ERROR|FAIL|PASS) +)?(?:\[[^\]]*\] \u203a |\|[^|]*\| )?"
    r"(.+?\.\w+)(?::\d+){0,2}(?:::| > | \u203a | \[ |$)"
)
_FRAME = re.compile(r"(?<![^\s('\"])((?:file://|[A-Za-z]:)?[^\s():'\"]+\.\w+):\d+")


class _Manifest(msgspec.Struct):
    name: str = ""


class Locator:
    def __init__(self, tree: Tree, tests: Collection[str], root: Path, suites: Iterable[Suite] = ()) -> None:
        self._classes = Classes(suites)
        self._tree = tree
        self._tests = frozenset(tests)
        self._paths = PathMatcher(tree, root, self._tests)
        self._declarations = Declarations(tree, self._tests)

    def files(self, report: ResultReport) -> list[FileResult]:
        """One for each test file, in the order run."""
        parts: dict[str, list[FileResult]] = {}
        for section, candidates in zip(report.sections, self._by_path(report.sections), strict=True):
            for result in self._results(section, candidates):
                parts.setdefault(result.test, []).append(result)
        return [_joined(parts.pop(test)) for test in list(parts)]

    def find(self, test_id: str) -> str | None:
        """The file of a test, as any runner names it."""
        test_id = test_id.strip()
        if (written := _PATH_IN_ID.match(test_id)) and (files := self._paths.match([written[1]])[written[1]]):
            return _only(files)
        if unittest := _UNITTEST_ID.match(test_id):
            test_id = unittest[1]
        name = re.split(r"[\[(#]|::| > ", test_id)[0].strip()
        for owner in (name, name.rpartition(".")[0]):
            if files := self._classes.files(owner):
                return _only(files) or self._by_method(files)(CaseResult(name.rpartition(".")[2], "passed"))
            if module := self._declarations.module(owner):
                return _only(self._paths.match([module[0]])[module[0]])
        if (go := re.match(r"(.+)[. ](Test\w*)", name)) and (tests := self._declarations.go_tests(go[1])):
            return _only(tests.get(go[2], ()))
        classes = self._declarations.classes(name) or self._declarations.classes(name.rpartition(".")[0])
        return _only(classes or self._titles.files([test_id]))

    def _by_path(self, sections: list[Section]) -> list[list[str]]:
        """The files that each section's path or module may mean."""
        runs: dict[tuple[str, str], dict[str, None]] = {}
        written = [self._written_path(section.place) for section in sections]
        for section, path in zip(sections, written, strict=True):
            if path:
                runs.setdefault((section.place.folder, section.place.package), {})[path] = None
        matches = {run: self._paths.match(listed, self._folder(*run)) for run, listed in runs.items()}
        return [
            matches[section.place.folder, section.place.package][path] if path else []
            for section, path in zip(sections, written, strict=True)
        ]

    def _written_path(self, place: Place) -> str:
        if place.path or not place.owner:
            return place.path
        module = self._declarations.module(place.owner)
        if not module:
            return ""
        # One bare word may be a suite's title, which some module bears by chance.
        return module[0] if "." in place.owner or self._tests.intersection(self._paths.ending_in(module[0])) else ""

    def _folder(self, folder: str, package: str) -> str:
        return (package and _only(self._packages.get(package, ()))) or folder or package

    def _results(self, section: Section, candidates: list[str]) -> Iterator[FileResult]:
        place = section.place
        # A Go package may be called like a file: `example.com/nats.go`.
        if not candidates and (tests := self._declarations.go_tests(place.owner or place.path)) is not None:
            yield from self._split(section, lambda case: _only(tests.get(case.name.partition("/")[0], ())))
            return
        if not candidates and not place.path:
            candidates = self._classes.files(place.owner, place.assembly)
            if not candidates and self._classes.has_titles and any(map(self._by_list(place), section.cases)):
                yield from self._split(section, self._by_list(place))
                return
            if place.owner and not candidates:
                # Surefire may give a case's class its display name, and then only the suite has the real one.
                candidates = self._declarations.classes(place.owner)
                candidates = candidates or (self._declarations.classes(place.title) if " " in place.owner else [])
            if len(candidates) > 1:
                yield from self._split(section, self._by_method(candidates))
                return
            if not candidates and place.mixed:
                yield from self._split(section, lambda case: self._by_titles([case], place, []))
                return
        if len(candidates) > 1 or not (candidates or place.path):
            file = self._by_titles(section.cases, place, candidates)
        else:
            file = _only(candidates)
        yield _result(file or self._own_name(section), section, self._regrouped(section, file))

    def _regrouped(self, section: Section, file: str | None) -> list[CaseResult]:
        """Once its module is known, a Python test's group is the classes after it."""
        module = self._declarations.module(section.place.owner) if file and file.endswith(".py") else None
        if not module:
            return section.cases
        return [case if case.group == module[1] else replace(case, group=module[1]) for case in section.cases]

    def _split(self, section: Section, locate: Callable[[CaseResult], str | None]) -> Iterator[FileResult]:
        """For a section whose cases lie in several files."""
        by_file: dict[str | None, list[CaseResult]] = {}
        for case in section.cases:
            by_file.setdefault(locate(case), []).append(case)
        lost = by_file.pop(None, [])
        for file, cases in by_file.items():
            yield _result(file or "", Section(section.place, partial=section.partial or bool(lost)), cases)
        if lost or section.message:
            yield _result(self._own_name(section), replace(section, seconds=None) if by_file else section, lost)

    def _by_method(self, files: list[str]) -> Callable[[CaseResult], str | None]:
        called = {file: set(re.findall(r"\b(\w+)\s*[(<]", self._tree.text(file) or "")) for file in files}
        return lambda case: _only([file for file in files if re.split(r"\W", case.name)[0] in called[file]])

    def _by_list(self, place: Place) -> Callable[[CaseResult], str | None]:
        """Where tests have titles, a report takes all but the last of them for a class."""

        def locate(case: CaseResult) -> str | None:
            names = (f"{place.owner}.{case.name}", case.name)
            return _only(next(filter(None, (self._classes.files_by_title(one, place.assembly) for one in names)), []))

        return locate

    def _by_titles(self, cases: list[CaseResult], place: Place, candidates: list[str]) -> str | None:
        """By the titles of the tests or, failing that, the one test file that their failures pass through."""
        files = self._titles.files([case.name for case in cases], place.owner or place.title)
        if candidates:
            files &= set(candidates)
        if len(files) == 1:
            return files.pop()
        frames = {path for case in cases for path in _FRAME.findall(case.message) if "node_modules" not in path}
        named = {file for path in frames if (file := _only(self._paths.match([path])[path])) in self._tests}
        allowed = files or set(candidates)
        return _only([file for file in named if file and (not allowed or file in allowed)])

    def _own_name(self, section: Section) -> str:
        place = section.place
        if place.path:
            return self._paths.local(place.path)
        # jest-junit's name for a file that starts with a test outside any `describe`.
        if place.title == "undefined" and section.cases:
            return place.owner or section.cases[0].name or UNNAMED
        return place.owner or place.title or UNNAMED

    @cached_property
    def _titles(self) -> Titles:
        return Titles(self._tree, self._tests)

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """The folders of the workspace's packages, by name."""
        found: dict[str, list[str]] = {}
        for file in self._tree.named("package.json"):
            try:
                name = msgspec.json.decode(self._tree.text(file) or "", type=_Manifest).name
            except (msgspec.DecodeError, RecursionError):
                continue
            found.setdefault(name, []).append(paths.parent(file))
        return found


def _only(files: Collection[str]) -> str | None:
    return next(iter(files)) if len(files) == 1 else None


def _result(test: str, section: Section, cases: list[CaseResult]) -> FileResult:
    seconds = section.seconds if section.seconds is not None else sum(case.seconds for case in cases) or None
    return FileResult(test, verdict_of([section, *cases]), seconds, tuple(cases), section.message, section.partial)


def _joined(parts: list[FileResult]) -> FileResult:
    if len(parts) == 1:
        return parts[0]
    whole = merged(parts)
    return replace(whole, cases=tuple(sorted(whole.cases, key=lambda case: case.position)))
