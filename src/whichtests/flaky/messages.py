"""What a failure's text says, apart from the source and the names that it quotes."""

import re
from functools import lru_cache
from typing import NamedTuple

from whichtests.model.results import headline

_LONGEST_LINE = 400
_MOST_LINES = 40
_QUOTED_SOURCE = re.compile(r"\s*(at |\u276f |File \"|>?\s*\d+\s*\||\||\u25cf |FAIL|Traceback )")
_VOLATILE = re.compile(r"0x[0-9a-f]+|[\w.:~-]*[/\\][\w./\\@~-]+|\d+(\.\d+)?")
_WRAPPER = re.compile(r'^failed on \w+ with "')
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_SERIAL = re.compile(r"(\D*)(\d+)(\D*)")
_ASSERTION = re.compile(
    r"\bassert\b|Assertion|^expected |\bexpect\(|DID NOT RAISE|\bAssert\.\w|^\s*Expected\b|^\s*should ", re.M
)
_COMPARISONS = (
    re.compile(r"^\s*Expected[\w ]*: +(?P<expected>.*)\n+\s*Received[\w ]*: +(?P<actual>.*)", re.M),
    re.compile(
        r"expected (?P<actual>.+?) to (?:be|(?:deeply |strictly )?equal|contain|include) (?P<expected>.+?)(?: //|$)",
        re.M,
    ),
    re.compile(r"to have a length of (?P<expected>\d+) but got \+?(?P<actual>\d+)"),
    re.compile(r"to be called (?P<expected>\d+) times, but got (?P<actual>\d+)"),
    re.compile(r"\bassert (?P<actual>.+?) (?:==|is) (?P<expected>.+)"),
    re.compile(r"AssertionError: (?:\w+ differ: )?(?P<actual>.+?) != (?P<expected>.+)"),
    # xUnit and NUnit, MSTest, FluentAssertions, Shouldly.
    re.compile(r"^\s*Expected: +(?P<expected>.*)\n\s*(?:Actual|But was): +(?P<actual>.*)", re.M),
    re.compile(r"Expected:<(?P<expected>.*?)>\. Actual:<(?P<actual>.*?)>\."),
    re.compile(
        r"^Expected .+? to (?:be|contain) (?P<expected>.+?)(?: item\(s\)| with a length of \d+| because .*)?, "
        r"but (?:found )?(?P<actual>.+?)(?: \(difference| differs| has a length|: \{|\.$)",
        re.M,
    ),
    re.compile(r"^\s*should be\n(?P<expected>.*)\n\s*but was\n(?P<actual>.*)", re.M),
)


class Comparison(NamedTuple):
    actual: str
    expected: str

    @property
    def is_surplus(self) -> bool:
        """It got more than it expected."""
        if all(map(_NUMBER.fullmatch, self)):
            return float(self.actual) > float(self.expected)
        actual, expected = map(_SERIAL.fullmatch, self)
        if actual and expected and actual.group(1, 3) == expected.group(1, 3):
            return int(actual[2]) > int(expected[2])
        if is_empty(self.expected):
            return not is_empty(self.actual)
        return self.actual.count(",") > self.expected.count(",")


def is_empty(value: str) -> bool:
    return value in ("", "0", "[]", "{}", "()", "set()", "None", "null", "undefined", "<null>", "<empty>", "empty")


@lru_cache(maxsize=1024)
def error_text(message: str) -> str:
    lines = [line[:_LONGEST_LINE] for line in message.splitlines()]
    said = [line[1:].strip() for line in lines if line.startswith("E  ")]
    if not said:
        is_traceback = any(line.startswith("Traceback ") for line in lines)
        said = [line for line in lines if not _QUOTED_SOURCE.match(line) and not (is_traceback and line[:1] == " ")]
    return "\n".join(said[:_MOST_LINES])


def signature(message: str) -> str:
    """The same for failures that differ only in numbers and paths."""
    return _VOLATILE.sub("#", _WRAPPER.sub("", headline(message)))


def is_assertion(text: str) -> bool:
    return bool(_ASSERTION.search(text))


def compared(text: str) -> Comparison | None:
    found = next(filter(None, (pattern.search(text) for pattern in _COMPARISONS)), None)
    return found and Comparison(found["actual"].strip("'\" +"), found["expected"].strip("'\" +"))


def line_with(pattern: re.Pattern[str], text: str) -> str:
    return next((headline(line) for line in text.splitlines() if pattern.search(line)), "")
