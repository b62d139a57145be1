"""All that is known of one flaky test, and the form in which a cause answers."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from whichtests.flaky.code.footprint import Footprint, Place, Sign
from whichtests.flaky.code.reading import Footprints
from whichtests.flaky.findings import Cause, Evidence
from whichtests.flaky.messages import Comparison, compared, error_text, line_with
from whichtests.flaky.runs import Outcome, TestId
from whichtests.model.behaviours.unsteady import SignKind

COMMON = 5
"""What this many stable tests do too is a weak explanation."""
_NEIGHBOURS = 20
_LONGEST_QUOTE = 90


class Clue(NamedTuple):
    weight: float
    """2 is a hint, 4 a likely mechanism, and 6 close to proof. A negative one speaks against."""
    evidence: Evidence


class Theory(NamedTuple):
    cause: Cause
    mechanism: str
    """Its key among the remedies."""
    clues: Sequence[Clue]
    related: TestId | None = None

    @property
    def weight(self) -> float:
        return sum(clue.weight for clue in self.clues)


@dataclass
class Suspect:
    test: TestId
    outcomes: Sequence[Outcome]
    footprints: Footprints
    runner: str
    unsteady: Collection[str]
    """The titles of all tests that ever failed."""
    suite_files: Collection[str]
    """Empty if its suite is not known."""

    def is_in_its_suite(self, file: str) -> bool:
        return not self.suite_files or file in self.suite_files

    @cached_property
    def footprint(self) -> Footprint:
        return self.footprints.of(self.test)

    @cached_property
    def failing(self) -> list[Outcome]:
        return [one for one in self.outcomes if one.failures]

    @cached_property
    def passing(self) -> list[Outcome]:
        return [one for one in self.outcomes if not one.failures]

    @cached_property
    def errors(self) -> list[str]:
        """Without the test's own name, whose words are no evidence."""
        name = re.compile(rf"(?<!\w){re.escape(self.test.title)}(?!\w)")
        return [name.sub("", error_text(one.message)) for one in reversed(self.failing) if one.message]

    @cached_property
    def comparison(self) -> Comparison | None:
        return next(filter(None, map(compared, self.errors)), None)

    def said(self, pattern: re.Pattern[str], weight: float) -> Iterator[Clue]:
        """A text that few of its failures have explains few of them."""
        lines = [line for text in self.errors if (line := line_with(pattern, text))]
        if lines:
            share = min(1, 2 * len(lines) / len(self.errors))
            yield Clue(weight * share, Evidence(f"{len(lines)} of {len(self.failing)} failures say: {lines[0]}"))

    def shows(self, kinds: tuple[SignKind, ...], weight: float, text: str) -> Iterator[Clue]:
        signs = [sign for sign in self.footprint.signs if sign.kind in kinds and sign.kind not in self.footprint.pinned]
        if signs:
            yield self.clue(max(signs, key=self._share), weight, text)

    def clue(self, sign: Sign, weight: float, text: str) -> Clue:
        return Clue(weight * self._share(sign), at(sign.place, text))

    def _share(self, sign: Sign) -> float:
        is_remote = self.footprint.is_wide and sign.place.file != self.test.file
        if is_remote or sum(sign.place in one.places for one in self._stable_neighbours) >= COMMON:
            return 0.4
        return 0.7 if sign.in_set_up else 1

    @cached_property
    def _stable_neighbours(self) -> list[Footprint]:
        others = self.footprints.others(self.test, self.failing[-1].trial.files)
        stable = (one for one in others if one.name not in self.unsteady)
        return [self.footprints.of(one) for one in islice(stable, _NEIGHBOURS)]

    def against_lasting_causes(self) -> Iterator[Clue]:
        """A retry has the same order, state and environment."""
        if 2 * sum(not one.failed for one in self.failing) > len(self.failing):
            yield Clue(-2, Evidence("it passes on a retry"))


def at(place: Place, text: str) -> Evidence:
    quote = place.text if len(place.text) <= _LONGEST_QUOTE else f"{place.text[:_LONGEST_QUOTE]}…"
    return Evidence(f"{text}: {quote}" if quote else text, place.file, place.line)
