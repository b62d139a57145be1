"""Sleeps, timeouts and races."""

import re
from collections.abc import Iterator
from statistics import median

from whichtests.flaky.causes.suspect import Clue, Suspect, Theory, at
from whichtests.flaky.findings import Evidence
from whichtests.model.durations import in_words

TIMED_OUT = re.compile(
    r"TimeoutError|TimeoutExpired|[Tt]imed out (in|after|waiting)|Exceeded timeout|[Tt]imeout (of )?\d+ ?m?s exceeded"
    r"|Timeout >|Timeout \(>|[Dd]eadline ?[Ee]xceeded|queue\.Empty|CancelledError|aborted due to timeout"
    r"|^(\w*Error: )?(timed out|timeout)$|changed size during iteration|not attached to the DOM|StaleElement"
    r"|TimeoutException|(Task|Operation)CanceledException|[Ee]xceeded (Timeout value|execution timeout)"
)
_RACED = re.compile(
    r"Collection was modified|must have exclusive access|A second operation was started on this context"
)
_SLOWER = 1.25
_NOTICEABLE_SECONDS = 0.025
"""Less than this may be the cost of reporting the failure."""


def theories(suspect: Suspect) -> Iterator[Theory]:
    timed_out = list(suspect.said(TIMED_OUT, 5.5))
    mechanism, in_code = _in_code(suspect)
    raced = list(suspect.said(_RACED, 5.5))
    if timed_out or raced or in_code:
        clues = [*timed_out, *raced, *in_code, *_jitter(suspect), *_durations(suspect)]
        yield Theory("timing", "timeout" if timed_out else "race" if raced else mechanism, clues)


def _in_code(suspect: Suspect) -> tuple[str, list[Clue]]:
    footprint = suspect.footprint
    waits = [sign for sign in footprint.signs if sign.kind in {"sleep", "timer"} - footprint.pinned]
    pause = next((sign for sign in waits if sign.place.file == suspect.test.file and not sign.in_set_up), None)
    others = [sign for sign in footprint.signs if sign.kind in ("thread", "timer", "sleep", "process")]
    other = next((sign for sign in others if pause and sign.place.file != pause.place.file), footprint.first("thread"))
    if pause and other:
        waiting = suspect.clue(pause, 2.5, "it waits for a fixed time")
        return "sleep", [waiting, Clue(2, at(other.place, "while work goes on at its own pace"))]
    if clock := footprint.first("stopwatch") or (footprint.first("date") if waits else None):
        measuring = suspect.clue(clock, 3, "it depends on how much time has passed")
        return "stopwatch", [measuring, *suspect.shows(("sleep", "timer", "thread"), 1, "it waits")]
    if threads := list(suspect.shows(("thread",), 3, "it starts work that runs beside it")):
        return "race", threads
    return "sleep" if pause else "race", list(suspect.shows(("sleep", "timer"), 2.5, "it depends on a delay"))


def _jitter(suspect: Suspect) -> Iterator[Clue]:
    if suspect.footprint.first("sleep", "timer"):
        yield from suspect.shows(("random",), 1.5, "a delay on its way may vary")


def _durations(suspect: Suspect) -> Iterator[Clue]:
    failing = [one.seconds for one in suspect.failing if one.seconds and one.attempts == 1]
    passing = [one.seconds for one in suspect.passing if one.seconds is not None]
    if failing and passing:
        slow, usual = median(failing), median(passing)
        if slow > max(usual * _SLOWER, usual + _NOTICEABLE_SECONDS):
            yield Clue(1, Evidence(f"it takes {in_words(slow)} when it fails, and {in_words(usual)} when it passes"))
