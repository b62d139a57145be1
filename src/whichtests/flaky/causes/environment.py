"""The time zone, the locale, the platform, seeds and the date."""

import re
from collections.abc import Iterator, Mapping
from math import comb

from whichtests.flaky.causes.suspect import Clue, Suspect, Theory
from whichtests.flaky.findings import Evidence
from whichtests.flaky.messages import Comparison
from whichtests.model.behaviours.unsteady import SignKind

_IN_CODE: dict[SignKind, tuple[float, str]] = {
    "zone": (3.5, "it depends on the local time zone"),
    "locale": (3.5, "it depends on the machine's locale"),
    "hash": (3.5, "it goes through a set, or a hash, which follows the hash seed"),
    "platform": (3, "it depends on the platform"),
    "listing": (2.5, "it lists a folder, in an order that the file system chooses"),
    "date": (2.5, "it reads the real clock"),
    "random": (2.5, "it draws random numbers"),
    "variable": (2.25, "it reads an environment variable"),
    "encoding": (0, "it leaves the encoding to the locale"),
}
_SAID: dict[SignKind, re.Pattern[str]] = {
    "encoding": re.compile(r"Unicode(En|De)codeError|\u00c3[\u0080-\u00bf]"),
    "locale": re.compile(r"unsupported locale|Incorrect locale|CultureNotFound"),
    "zone": re.compile(r"ZoneInfoNotFound|TimeZoneNotFound|(NonExistent|Ambiguous)TimeError|Invalid time zone"),
    "date": re.compile(
        r"day (is|\d+ must be in) (out of )?range|(month|hour|minute) must be in|un-representable DateTime"
    ),
}
_RECORDED: dict[str, SignKind] = {
    "tz": "zone",
    "utc_offset": "zone",
    "lang": "locale",
    "lc_all": "locale",
    "hash_seed": "hash",
    **dict.fromkeys(("platform", "python", "node", "java", "go", "version", "ci"), "platform"),
}
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\b\d\d?:\d\d\b|\d\d?/\d\d?/\d\d|datetime\.|\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(\w*day)?\b"
)
_LUCK = 0.05


def theories(suspect: Suspect) -> Iterator[Theory]:
    for kind, (weight, text) in _IN_CODE.items():
        # Beside a delay, random numbers are likelier to be its length.
        if kind == "random" and suspect.footprint.first("sleep", "timer"):
            continue
        clues = [*suspect.shows((kind,), weight, text)]
        is_meant = bool(clues) or kind == "zone"
        if is_meant and suspect.comparison and (difference := _difference(kind, suspect.comparison)):
            actual, expected = suspect.comparison
            clues.append(Clue(2, Evidence(f"{difference}: it got {actual} and expected {expected}")))
        clues += [*(suspect.said(_SAID[kind], 5) if kind in _SAID else ()), *_recorded(suspect, kind)]
        if clues:
            clues += suspect.against_lasting_causes() if kind not in ("random", "date") else ()
            yield Theory("environment", kind, clues)


def _difference(kind: SignKind, values: Comparison) -> str:
    if kind in ("hash", "listing", "locale", "random") and _are_reordered(values):
        return "only the order differs"
    if kind in ("zone", "date", "locale") and all(map(_DATE.search, values)):
        return "the dates or times differ"
    if kind in ("locale", "platform") and len({re.sub(r"\\[rn]|\W", "", value) for value in values}) == 1:
        return "only the separators differ"
    return ""


def _are_reordered(values: Comparison) -> bool:
    actual, expected = (re.findall(r"\w+", value) for value in values)
    return actual != expected and sorted(actual) == sorted(expected)


def _recorded(suspect: Suspect, kind: SignKind) -> Iterator[Clue]:
    """A value that only failing runs have. Values that never repeat would always seem so."""
    for key in (key for key, meant in _RECORDED.items() if meant == kind):
        failing, passing = (
            [one.trial.environment.get(key, "") for one in side if not _is_silent(one.trial.environment, key)]
            for side in (suspect.failing, suspect.passing)
        )
        bad, good, runs = set(failing), set(passing), len(failing) + len(passing)
        if bad and good and bad.isdisjoint(good) and 2 * len(bad | good) <= max(runs, 4):
            luck = comb(len(bad | good), len(bad)) / comb(runs, len(failing))
            told = [", ".join(sorted(value or "unset" for value in values)) for values in (bad, good)]
            yield Clue(
                6 if luck <= _LUCK else 3 if luck <= 4 * _LUCK else 1,
                Evidence(f"it fails with {key} {told[0]}, and passes with {told[1]}"),
            )
            return


def _is_silent(environment: Mapping[str, str], key: str) -> bool:
    """Only our own runs, which all record the offset, tell that a variable was unset."""
    return key not in environment and "utc_offset" not in environment
