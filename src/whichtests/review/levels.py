"""The rule that tells unit from integration and end-to-end tests."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from whichtests.cases.traits.records import Level
from whichtests.config import matches
from whichtests.config.review import ReviewSettings
from whichtests.model.audits import TouchKind

_SPELLINGS: dict[Level, str] = {"e2e": "e2e|end[-_]to[-_]end|acceptance", "integration": "integration", "unit": "unit"}
_CAPITALISED: dict[Level, str] = {
    "e2e": "E2[Ee]|EndToEnd|Acceptance",
    "integration": r"Integration|Functional(?=\.?Tests?/)",
    "unit": "Unit",
}
"""As in `Shop.Integration.Tests/` and `CartIntegrationTests.cs`."""
_IN_A_PATH = {
    level: re.compile(
        rf"(^|/)(tests?[-_])?({words})([-_]?tests?)?/|[._-]({words})([._-](test|spec))?\.\w+$|\.({words})[.-]"
        rf"|(?<![A-Z])({_CAPITALISED[level]})(\.?Tests?(/|\.\w+$)|/)"
    )
    for level, words in _SPELLINGS.items()
}


def level_of(
    path: str, labels: Sequence[str], touches: Collection[TouchKind], settings: ReviewSettings, *, is_end_to_end: bool
) -> Level:
    if level := _set_for(path, settings.e2e, settings.integration, settings.unit):
        return level
    for level, words in _SPELLINGS.items():
        if any(re.fullmatch(words, label) for label in labels):
            return level
    if is_end_to_end or "browser" in touches:
        return "e2e"
    return _spelled_in(path) or ("integration" if "service" in touches or "network" in touches else "unit")


@lru_cache(maxsize=1)
def _set_for(path: str, *globs: tuple[str, ...]) -> Level | None:
    return next((level for level, listed in zip(_SPELLINGS, globs, strict=True) if matches(path, listed)), None)


@lru_cache(maxsize=1)
def _spelled_in(path: str) -> Level | None:
    return next((level for level, pattern in _IN_A_PATH.items() if pattern.search(path)), None)
