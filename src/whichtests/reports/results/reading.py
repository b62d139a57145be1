"""Recognises a report of test results by its content, and reads it."""

import re
from collections.abc import Callable
from shlex import quote
from typing import BinaryIO

from whichtests.languages.table import is_code
from whichtests.reports import json_files, xml_files
from whichtests.reports.errors import UnknownFormatError
from whichtests.reports.results.formats import ctrf, jest_json, junit, nunit, trx, xunit
from whichtests.reports.results.formats.go_json import GoStream
from whichtests.reports.results.formats.jest_log import JestLog
from whichtests.reports.results.formats.pytest_log import PytestLog
from whichtests.reports.results.formats.tap import TapStream
from whichtests.reports.results.formats.vitest_log import VitestLog
from whichtests.reports.results.report import ResultReport
from whichtests.reports.results.streams import Run, read_runs
from whichtests.reports.source import Source

_Reader = Callable[[Source, ResultReport], None]

_XML: dict[str, tuple[Callable[[xml_files.Element], bool], _Reader]] = {
    "junit": (junit.is_root, junit.read),
    "trx": (trx.is_root, trx.read),
    "nunit3": (nunit.is_root, nunit.read),
    "xunit2": (xunit.is_root, xunit.read),
}
_JSON: dict[str, tuple[re.Pattern[bytes], _Reader]] = {
    "jest-json": (jest_json.MARKER, jest_json.read),
    "ctrf": (ctrf.MARKER, ctrf.read),
}
_LINES: dict[str, type[Run]] = {
    "go-json": GoStream,
    "tap": TapStream,
    "pytest-log": PytestLog,
    "jest-log": JestLog,
    "vitest-log": VitestLog,
}


def read_results(stream: BinaryIO, name: str) -> ResultReport:
    """`stream` must be seekable, and `name` is what messages call it."""
    source = Source(stream, name)
    report = ResultReport(source)
    if root := xml_files.root_of(source):
        found = next(((kind, read) for kind, (is_root, read) in _XML.items() if is_root(root)), None)
        cause = f"its root element is <{root.tag[:80]}>"
    elif source.is_binary:
        found, cause = None, "it is compressed, binary or UTF-16, and must be unpacked or saved as UTF-8"
    else:
        marked = ((kind, read) for kind, (marker, read) in _JSON.items() if json_files.is_object_with(source, marker))
        found = next(marked, None)
        cause = "it holds no test run"
        if not found:
            read_runs(source, report, _LINES)
    if found:
        report.format, read = found
        read(source, report)
    if not report.format:
        if is_code(name):
            raise UnknownFormatError(
                f"{name} is source, not a report of results: `whichtests run --only {quote(name)} --repeat 10` "
                "runs a test file and records how it does."
            )
        known = ", ".join([*_XML, *_JSON, *_LINES])
        raise UnknownFormatError(f"{name} is of no known format: {cause}. Results are read from {known}.")
    # A file of which nothing is told did not run.
    report.sections = [section for section in report.sections if section.cases or section.status != "skipped"]
    return report
