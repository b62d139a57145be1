"""Recognises a coverage report by its content, and reads it."""

import re
from collections.abc import Callable
from shlex import quote
from typing import BinaryIO

from whichtests.languages.table import is_code
from whichtests.model.coverage import CoverageReport
from whichtests.reports import xml_files
from whichtests.reports.coverage.formats import (
    clover,
    cobertura,
    coveragepy_data,
    coveragepy_json,
    go_profile,
    istanbul_json,
    jacoco,
    lcov,
)
from whichtests.reports.errors import UnknownFormatError
from whichtests.reports.source import Source

_Reader = Callable[[Source, CoverageReport], None]

_BY_OPENING: dict[str, tuple[re.Pattern[bytes], _Reader]] = {
    "coveragepy-data": (coveragepy_data.MARKER, coveragepy_data.read),
    "lcov": (lcov.MARKER, lcov.read),
    "go-coverprofile": (go_profile.MARKER, go_profile.read),
}
_JSON: dict[str, tuple[re.Pattern[bytes], _Reader]] = {
    "coveragepy-json": (coveragepy_json.MARKER, coveragepy_json.read),
    "istanbul-json": (istanbul_json.MARKER, istanbul_json.read),
}
_XML: dict[str, tuple[Callable[[xml_files.Element], bool], _Reader]] = {
    "clover": (clover.is_root, clover.read),
    "cobertura": (cobertura.is_root, cobertura.read),
    "jacoco": (jacoco.is_root, jacoco.read),
}
KNOWN_FORMATS = f"Coverage is read from {', '.join([*_BY_OPENING, *_JSON, *_XML])}."


def read_coverage(stream: BinaryIO, name: str) -> CoverageReport:
    """`stream` must be seekable, and `name` is what messages call it."""
    source = Source(stream, name)
    if not (found := _format_of(source)):
        if is_code(name):
            raise UnknownFormatError(
                f"{name} is source, not a coverage report: `whichtests design {quote(name)}` lists the tests "
                "that it lacks."
            )
        raise UnknownFormatError(f"{name} is of no known format: {_what_it_is(source)}. {KNOWN_FORMATS}")
    report = CoverageReport(name, found[0])
    try:
        found[1](source, report)
    except (ValueError, OverflowError) as error:
        raise source.malformed(f"a line's number or count is missing or is no such number ({error})") from error
    return report


def _format_of(source: Source) -> tuple[str, _Reader] | None:
    if found := next(((kind, read) for kind, (marker, read) in _BY_OPENING.items() if marker.match(source.head)), None):
        return found
    if source.head.startswith(b"{"):
        # Jest's results may hold a whole coverage map.
        marked = ((kind, read) for kind, (marker, read) in _JSON.items() if marker.search(source.head))
        return None if b'"numTotalTests"' in source.head else next(marked, None)
    root = xml_files.root_of(source)
    return next(((kind, read) for kind, (is_root, read) in _XML.items() if root and is_root(root)), None)


def _what_it_is(source: Source) -> str:
    if re.match(rb"<!doctype html|<html", source.head, re.I):
        return "it is a page for people to read"
    if root := xml_files.root_of(source):
        return f"its root element is <{root.tag[:80]}>"
    if source.is_binary:
        return "it is compressed, binary or UTF-16, and must be unpacked or saved as UTF-8"
    return "it holds no coverage of lines"
