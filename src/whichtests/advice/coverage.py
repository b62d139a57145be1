"""Reads a project's coverage reports, and lays them over its files."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from whichtests.errors import ReportError
from whichtests.gaps.findings import UsedReport
from whichtests.gaps.sources import family_of
from whichtests.languages.table import plain_source
from whichtests.model import paths
from whichtests.model.coverage import CoverageReport, FileCoverage, FileRecord
from whichtests.model.tree import Tree
from whichtests.reports.coverage.completing import completed
from whichtests.reports.coverage.finding import ReportPath, find_reports, package_folders
from whichtests.reports.coverage.fitting import misfit
from whichtests.reports.coverage.merging import merge
from whichtests.reports.coverage.placing import Placement, place
from whichtests.reports.coverage.scope import Scope
from whichtests.reports.errors import UnknownFormatError

Opener = Callable[[str], AbstractContextManager[BinaryIO]]

_CHECKOUT_SECONDS = 2
"""Files that are this close in time may have been written together."""


class _Entry(NamedTuple):
    report: CoverageReport
    record: FileRecord
    written_at: float | None


class Coverage:
    def __init__(self, tree: Tree, root: Path) -> None:
        self.scope = Scope(tree)
        self.packages = package_folders(tree)
        self.reports: list[UsedReport] = []
        self.warnings: list[str] = []
        self.stale: dict[str, str] = {}
        """Of the files asked for so far, those that the reports no longer fit, each with the reason."""
        self.files: dict[str, list[_Entry]] = {}
        self._tree = tree
        self._root = root

    def read(self, named: Sequence[ReportPath], cwd: str, opener: Opener, *, since: Tree | None = None) -> None:
        """Those that are named, or else those that the project has. None that is the same in `since`."""
        refusals = []
        for path, is_sure in named or find_reports(self._root, self.packages | {cwd}):
            name = "stdin" if path == "-" else path if named else os.path.relpath(path, self._root / cwd)
            if (not is_sure and not os.path.getsize(path)) or (since and self._is_as_in(since, path)):
                continue
            # Most plans find no report, and need not load the readers.
            from whichtests.reports.coverage.reading import read_coverage

            try:
                with opener(path) as stream:
                    report = read_coverage(stream, os.fsencode(name).decode(errors="backslashreplace"))
            except UnknownFormatError:
                if is_sure:
                    raise
                continue
            placement = self.add(report, path)
            if not placement.files:
                refusals.append(_refusal(report, placement))
        if refusals and (named or not self.reports):
            raise ReportError(refusals[0])
        self.warnings += refusals

    def _is_as_in(self, tree: Tree, file: str) -> bool:
        path = Path(os.path.relpath(file, self._root)).as_posix()
        return path in tree.files and tree.files[path] == self._tree.files.get(path)

    def add(self, report: CoverageReport, file: str) -> Placement:
        location = Path(file).resolve()
        inner = location.relative_to(self._root).as_posix() if location.is_relative_to(self._root) else ""
        placement = place(report, self._tree, self._root, self.package_of(inner))
        written_at = _written_at(location) if file != "-" else None
        for written, path in placement.files.items():
            self.files.setdefault(path, []).append(_Entry(report, report.files[written], written_at))
        if placement.files:
            self.reports.append(UsedReport(report.name, report.format, len(report.files), len(placement.files)))
            self.warnings += _left_out(report, placement)
        return placement

    def package_of(self, path: str) -> str:
        return next((folder for folder in paths.ancestors(path) if folder in self.packages), "")

    def domain_of(self, path: str) -> tuple[str, str]:
        """Its package and its family of languages, which one report is expected to cover."""
        return self.package_of(path), family_of(path)

    def of(self, path: str) -> FileCoverage:
        """Where only some reports fit the file as it is now, the others are left out."""
        judged = [(entry, self._misfit(path, entry)) for entry in self.files[path]]
        entries = [entry for entry, reason in judged if not reason]
        if not entries:
            entries, self.stale[path] = self.files[path], judged[0][1]
        listing = [entry.record for entry in entries if not entry.report.only_hits]
        partial = [self.whole(path, entry.record) for entry in entries if entry.report.only_hits]
        if not listing or not partial:
            return merge(listing or partial)
        # The tool knows best which lines count.
        known, ran = merge(listing), merge(partial).hit
        return known._replace(hit=known.hit | (known.missed & ran), missed=known.missed - ran)

    def whole(self, path: str, hits: FileRecord) -> FileRecord:
        return completed(hits, path, plain_source(self._tree.read(path) or b""), self.scope.ignored_lines(path))

    def _misfit(self, path: str, entry: _Entry) -> str:
        if reason := misfit(entry.record, self.scope.lines(path), entry.report):
            return reason
        is_newer = entry.written_at and (_written_at(self._root / path) or 0) > entry.written_at + _CHECKOUT_SECONDS
        return "it was saved after the report was written" if is_newer else ""


def _written_at(file: Path) -> float | None:
    with suppress(OSError):
        return file.stat().st_mtime
    return None


def _refusal(report: CoverageReport, placement: Placement) -> str:
    if not report.files:
        return f"{report.name} lists no file. Check that the run measured the project's source."
    if placement.ambiguous:
        return (
            f"no path in {report.name} matches just one file here: {placement.ambiguous[0]} fits several. "
            "Put the report in the package that it measures."
        )
    return (
        f"no path in {report.name} matches a file of this repository: it lists {placement.unknown[0]}. "
        "Check that it is this project's report, and that it names the source and not a build."
    )


def _left_out(report: CoverageReport, placement: Placement) -> list[str]:
    causes = (
        ([path for path in placement.unknown if "node_modules" not in path], "that this repository lacks"),
        (placement.ambiguous, "that could be any of several here"),
    )
    return [
        f"{report.name} lists {len(files):,} {'file' if len(files) == 1 else 'files'} {cause}, such as {files[0]}."
        for files, cause in causes
        if files
    ]
