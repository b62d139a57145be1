"""Where the added lines match the content patterns of the settings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from whichtests.config import matches
from whichtests.config.plan import PatternSetting
from whichtests.planning.layers import is_written_and_shipped
from whichtests.planning.subject import Subject, TouchedFile

_SEARCHED = 1000
"""How much of a line. The rest is data, on which an expression could take long."""


class Hit(NamedTuple):
    name: str
    pattern: PatternSetting
    file: TouchedFile
    line: int


def hits(subject: Subject) -> list[Hit]:
    """Each pattern's first in each file."""
    return [
        Hit(name, pattern, file, line)
        for name, pattern in subject.settings.plan.patterns.items()
        for file in files_under(pattern.files, subject)
        if (line := first_match(pattern.match, file))
    ]


def files_under(globs: Sequence[str], subject: Subject) -> list[TouchedFile]:
    """Only globs look beyond the product's code."""
    files = (file for file in subject.files if not file.is_test)
    return [file for file in files if (matches(file.path, globs) if globs else is_written_and_shipped(file))]


def first_match(expression: str, file: TouchedFile) -> int:
    """An added line, or 0."""
    search = re.compile(expression).search
    return next((line for line in sorted(file.added) if search(file.lines[line - 1][:_SEARCHED])), 0)
