"""Where the order is hidden: does a test need what another writes, or is it spoilt by it?"""

import re
from collections.abc import Iterator

from whichtests.flaky.causes.sharing import Link
from whichtests.flaky.causes.suspect import Clue, Suspect
from whichtests.flaky.findings import Evidence
from whichtests.flaky.messages import is_empty, line_with

_MISSING = re.compile(
    r"of (undefined|null)|NoneType|KeyError|IndexError|LookupError|DoesNotExist|is not (a function|defined|iterable)"
    r"|(?i:no such|not (found|initiali[sz]ed|registered|loaded|configured|connected|set)|unknown \w+|unable to find)"
    r"|ENOENT|to be (defined|truthy)|Received: (undefined|null)|not to be (null|undefined)|to be called at least once"
    r"|KeyNotFoundException|contains no (matching )?element|[Cc]ollection was empty|Value is null|not to be <null>"
)
_SURPLUS = re.compile(
    r"(?i:already|duplicate|exceeded|too many)|to not be called|\.not\.to|to throw|DID NOT RAISE|EEXIST"
    r"|Collection was not empty|collection contained \d+ items|No exception was thrown|more than one element"
)
_QUOTED = re.compile(r'^\s*"(.*)",?$', re.M)
"""The arguments of a mock's calls."""
_SHORTEST_TELLING = 3


def needs_the_writer(suspect: Suspect, links: list[Link]) -> tuple[bool, list[Clue], Link]:
    """With the clues for that answer, and the writer that suits it best."""
    closest = max(link.closeness for link in links)
    telling = [*_by_text(suspect), *_by_values(suspect, links), *_by_mocks(links), *_by_adding(suspect, links)]
    votes = [*telling, *_by_source(suspect, [link for link in links if link.closeness == closest])]
    needed = sum(vote.weight for vote in votes) > 0
    # The order of the source tells the direction, but not that the state is the cause.
    clues = [
        Clue(abs(vote.weight) / 3 * (vote in telling), vote.evidence) for vote in votes if (vote.weight > 0) == needed
    ]

    def suits(link: Link) -> tuple[bool, int, bool, int]:
        distance = link.footprint.line - suspect.footprint.line
        is_quoted = bool(_quoted(suspect, link, expected=needed))
        return is_quoted, link.closeness, (distance < 0) == needed, -abs(distance)

    return needed, clues, max(links, key=suits)


def _by_text(suspect: Suspect) -> Iterator[Clue]:
    """Here and below, a vote above 0 says that the test needs the writer."""
    text, values = "\n".join(suspect.errors[:1]), suspect.comparison
    if line := line_with(_SURPLUS, text):
        yield Clue(-2, Evidence(f"it finds something that it does not expect: {line}"))
    elif values and values.is_surplus:
        yield Clue(-1.5, Evidence(f"it finds more than it expects: {values.actual} for {values.expected}"))
    elif values and is_empty(values.actual):
        yield Clue(1.5, Evidence(f"it finds nothing: {values.actual or 'an empty text'} for {values.expected}"))
    elif line := line_with(_MISSING, text):
        yield Clue(1.5, Evidence(f"it misses something: {line}"))


def _by_values(suspect: Suspect, links: list[Link]) -> Iterator[Clue]:
    for link in links:
        if value := _quoted(suspect, link, expected=False):
            yield Clue(-2.5, Evidence(f"the value that it got, {value}, comes from {link.writer.title}"))
            return


def _by_adding(suspect: Suspect, links: list[Link]) -> Iterator[Clue]:
    """A writer that only does what this test does, as to a counter, cannot be needed to make it find less."""
    alike = all(suspect.footprint.writes.get(link.state) == link.write for link in links)
    if alike and suspect.comparison and suspect.comparison.is_surplus:
        yield Clue(-1, Evidence("both tests add to it in the same way"))


def _by_mocks(links: list[Link]) -> Iterator[Clue]:
    if link := next((link for link in links if link.write.manner in ("replaces", "switches")), None):
        yield Clue(-3, Evidence(f"nothing in the file of {link.writer.title} undoes that"))


def _quoted(suspect: Suspect, link: Link, *, expected: bool) -> str:
    """A constant of the writer's, on one side of the failed comparison alone."""
    if not (suspect.comparison or suspect.errors):
        return ""
    actual, wanted = suspect.comparison or (" ".join(_QUOTED.findall(suspect.errors[0])), "")
    side, other = (wanted, actual) if expected else (actual, wanted)
    own, theirs = suspect.footprint, link.footprint
    texts = theirs.texts if expected else (theirs.texts - own.texts) | (theirs.own_texts - own.own_texts)
    telling = (text for text in sorted(texts) if len(text) >= _SHORTEST_TELLING or text == side)
    return next((text for text in telling if text and text in side and text not in other), "")


def _by_source(suspect: Suspect, links: list[Link]) -> Iterator[Clue]:
    """Tests are written to pass in the order of their source."""
    lines = [link.footprint.line for link in links if link.writer.file == suspect.test.file]
    if lines and min(lines) > suspect.footprint.line:
        yield Clue(-2, Evidence("it is written before every test that changes this"))
    elif lines and max(lines) < suspect.footprint.line:
        yield Clue(1.75, Evidence("it is written after every test that changes this"))
    elif lines:
        yield Clue(0.5, Evidence("it is written after a test that changes this"))
