"""The findings that the settings or a comment ask not to see."""

import re
from collections.abc import Callable, Sequence

from whichtests.config import matches
from whichtests.config.review import ReviewSettings
from whichtests.errors import SettingsError
from whichtests.model.audits import Unit
from whichtests.review.rules.hit import Hit
from whichtests.review.rules.table import RULES

_ALL = "*"
_COMMENT = re.compile(r"(?:#|//|/\*)\s*whichtests:\s*ignore(-file)?(?![\w-])(?:\s*\[([^\]]*)\])?")
_LEADS_IN = re.compile(r"\s*(#|//|/\*|@|\[[A-Z].*\]\s*(//|$))")
"""Comments, decorators and attributes, which belong to the line below them."""


class Silencer:
    def __init__(self, settings: ReviewSettings, lines_of: Callable[[str], Sequence[str]]) -> None:
        for rule in (*settings.disable, *(rule for rules in settings.silence.values() for rule in rules)):
            if rule not in RULES and rule != _ALL:
                raise SettingsError(f"[review] names the unknown rule {rule!r}; the rules are {', '.join(RULES)}")
        self._settings = settings
        self._lines_of = lines_of
        self._comments: dict[str, dict[int, set[str]]] = {}

    def silences(self, rule: str, hit: Hit, around: Sequence[Unit]) -> bool:
        """`around` holds the unit of the hit and the groups above it."""
        silent = {*self._settings.disable}
        silent.update(*(rules for glob, rules in self._settings.silence.items() if matches(hit.path, [glob])))
        if hit.path not in self._comments:
            self._comments[hit.path] = _comments_in(self._lines_of(hit.path))
        for line in (0, hit.line, *(unit.line for unit in around)):
            silent |= self._comments[hit.path].get(line, set())
        return rule in silent or _ALL in silent


def _comments_in(lines: Sequence[str]) -> dict[int, set[str]]:
    """The rules that are silent on each line. Line 0 stands for the whole file."""
    silent: dict[int, set[str]] = {}
    for number, text in enumerate(lines, 1):
        if "whichtests:" in text and (found := _COMMENT.search(text)):
            last = number
            while last < len(lines) and _LEADS_IN.match(lines[last - 1]):
                last += 1
            for line in [0] if found[1] else range(number, last + 1):
                silent.setdefault(line, set()).update((found[2] or _ALL).replace(",", " ").split())
    return silent
