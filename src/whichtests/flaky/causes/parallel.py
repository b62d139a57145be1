"""State that another test changes at the same time, on another thread. To put it back afterwards does not help."""

from collections.abc import Iterator
from itertools import islice

from whichtests.flaky.causes.sharing import MOST_TESTS, links_between
from whichtests.flaky.causes.suspect import Clue, Suspect, Theory
from whichtests.flaky.findings import Evidence
from whichtests.flaky.runs import TestId, Trial


def theories(suspect: Suspect) -> Iterator[Theory]:
    if not (suspect.footprint.shares_threads and suspect.footprint.reads):
        return
    beside = [list(_beside(suspect.test, one.trial)) for one in suspect.failing]
    for other in islice(dict.fromkeys(test for tests in beside for test in tests), MOST_TESTS):
        links = links_between(suspect, other, at_once=True)
        if link := max(links, key=lambda link: link.closeness, default=None):
            runs = sum(other in tests for tests in beside)
            text = f"its class ran at the same time as that of {other.title} in {runs} of {len(beside)} failing runs"
            is_remote = suspect.footprint.is_wide and link.write.place.file != other.file
            clues = [Clue((2 if is_remote else 5.5) * runs / len(beside), Evidence(text))]
            yield Theory("state", "parallel", [*clues, *(Clue(0, one) for one in link.evidence())], other)


def _beside(test: TestId, trial: Trial) -> Iterator[TestId]:
    """The tests of the classes that started some between the first and the last of its own, or the reverse."""
    classes: dict[str, list[TestId]] = {}
    for one in sorted(trial.positions, key=trial.positions.__getitem__):
        classes.setdefault(one.group, []).append(one)
    spans = {name: (trial.positions[tests[0]], trial.positions[tests[-1]]) for name, tests in classes.items()}
    first, last = spans.pop(test.group, (0, 0))
    found = (one for name, (start, end) in spans.items() if start < last and first < end for one in classes[name])
    yield from sorted(found, key=lambda one: abs(trial.positions[one] - trial.positions.get(test, 0)))
