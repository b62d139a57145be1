"""What the process that runs one test project is told, and the command lines that follow from it."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from whichtests.model.suites import Suite
from whichtests.runners.dotnet.commands import RUN_SETTINGS, TRX_PLUGIN, filters_for, is_on_platform, is_program
from whichtests.runners.shell import MAX_LINE_BYTES

_FILTER = "--filter"
_WRITE_FILES = ("--results-directory", "--collect", "--logger", "-l", "--blame", "--settings", "-s", "--coverage")
_ROOM_FOR_REPORTING = 500


class Task(Struct, frozen=True, kw_only=True):
    root: str
    scratch: str
    events: str
    suite: Suite
    command: tuple[str, ...]
    arguments: tuple[str, ...]
    files: list[str]
    classes: list[str] | None
    """None stands for the whole project."""
    fail_fast: bool
    retries: int
    quarantine: dict[str, list[str]]
    is_shuffled: bool

    @property
    def has_own_filter(self) -> bool:
        return any(word.startswith(_FILTER) for word in (*self.command, *self.arguments))

    def filters(self, classes: Sequence[str] | None) -> list[tuple[str, ...]]:
        taken = len(shlex.join((*self.command, *self.arguments)).encode(errors="replace"))
        return filters_for(self.suite, classes, MAX_LINE_BYTES - taken - _ROOM_FOR_REPORTING)

    def reporting(self, folder: Path) -> tuple[str, ...]:
        """The options that put a TRX file for each target framework in `folder`. Empty if there is no way."""
        suite = self.suite
        if is_program(suite):
            return ()
        given = [word.partition("=")[0].partition(":")[0] for word in (*self.command, *self.arguments)]
        if not is_on_platform(suite):
            # What else the run writes must stay where the user looks for it.
            if RUN_SETTINGS in suite.plugins or any(word.startswith(_WRITE_FILES) for word in given):
                return ("--logger", f"trx;LogFilePrefix={folder / 'results'}")
            return ("--logger", "trx", "--results-directory", str(folder))
        option = "--report-xunit-trx" if suite.framework == "xunit" else "--report-trx"
        is_possible = (suite.framework == "xunit" or TRX_PLUGIN in suite.plugins) and option not in given
        is_wanted_elsewhere = any(word.startswith((*_WRITE_FILES, "--report")) for word in given)
        return (option, "--results-directory", str(folder)) if is_possible and not is_wanted_elsewhere else ()

    def line(self, chosen: tuple[str, ...], reporting: tuple[str, ...]) -> list[str]:
        words = [*self.command, *self.arguments]
        if self.command[-1] == "--" and "--" in self.arguments:
            del words[len(self.command) - 1]
        if chosen[:1] == (_FILTER,) and (own := _take_filter(words)):
            chosen = (_FILTER, f"({chosen[1]})&({own})")
        # For VSTest, what follows `--` are run settings.
        is_closed = "--" in words and self.suite.command[-1] != "--"
        at = words.index("--") if is_closed else len(words)
        return [*words[:at], *reporting, *chosen, *words[at:]]


def _take_filter(words: list[str]) -> str:
    for at, word in enumerate(words):
        if word == _FILTER and words[at + 1 :]:
            del words[at]
            return words.pop(at)
        if word.startswith((f"{_FILTER}=", f"{_FILTER}:")):
            return words.pop(at)[len(_FILTER) + 1 :]
    return ""
