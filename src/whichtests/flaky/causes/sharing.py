"""State that another test writes and this one reads."""

from collections.abc import Iterator
from typing import NamedTuple

from whichtests.flaky.causes.suspect import Suspect, at
from whichtests.flaky.code.footprint import FILES, Footprint, Place, State, Write
from whichtests.flaky.findings import Evidence
from whichtests.flaky.runs import TestId

MOST_TESTS = 60
"""How many other tests' code is read for one flaky test."""


class Link(NamedTuple):
    writer: TestId
    footprint: Footprint
    state: State
    write: Write
    read: Place
    closeness: int = 0
    """How surely this is the state that matters."""

    def evidence(self) -> list[Evidence]:
        what = "the whole process" if self.write.manner == "switches" else self.state.name
        verb = {"fills": "fills the cache of", "replaces": "replaces"}.get(self.write.manner, "changes")
        return [at(self.write.place, f"{self.writer.title} {verb} {what}"), at(self.read, "this test depends on that")]


def links_to(suspect: Suspect, others: list[TestId]) -> dict[TestId, Link]:
    """`others` has the likeliest first."""
    found = {}
    for other in others[:MOST_TESTS] if suspect.footprint.reads else ():
        if links := list(links_between(suspect, other)):
            found[other] = max(links, key=lambda link: link.closeness)
    return found


def links_between(suspect: Suspect, other: TestId, *, at_once: bool = False) -> Iterator[Link]:
    """Between tests that run `at_once`, neither set-up nor clean-up protects."""
    own, theirs = suspect.footprint, suspect.footprints.of(other)
    is_apart = other.file != suspect.test.file and (own.is_isolated or not suspect.is_in_its_suite(other.file))
    renewed = () if at_once else own.renewed
    for state, write in ({**theirs.undone, **theirs.writes} if at_once else theirs.writes).items():
        # A cache does harm only if it is filled with something out of the ordinary.
        if (is_apart and state.home != FILES) or (write.manner == "fills" and not _meddles(theirs)):
            continue
        for read, place in own.reads.items():
            overlaps = state.holds(read) or (read.holds(state) and (bool(read.home) or len(read.steps) > 1))
            if overlaps and not any(one.holds(read) or one.holds(state) for one in renewed):
                yield Link(other, theirs, state, write, place, _closeness(suspect, state, write, read))


def _closeness(suspect: Suspect, state: State, write: Write, read: State) -> int:
    """The test's own file names what it is about, and what it changes itself it may only add to."""
    own, file = suspect.footprint, suspect.test.file
    in_its_file = (state.home == file) + (own.reads[read].file == file)
    return 3 * (write.manner != "changes") + 2 * in_its_file + (state == read) + (state not in own.writes)


def _meddles(footprint: Footprint) -> bool:
    return footprint.patches or any(write.manner != "fills" for write in footprint.writes.values())
