"""The part of one file that is sent: a diff whose lines have their numbers, so that they can be cited."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whichtests.gaps.changed_lines import hunks

_MOST_BYTES = 100_000
_GAP, _CUT = "...\n", "... the rest is cut\n"


class Excerpt(NamedTuple):
    text: str
    is_cut: bool
    lines: set[int]
    """Those that it shows, or shows a removal at."""


def excerpt(old: Sequence[str], new: Sequence[str], wanted: set[int]) -> Excerpt:
    rows, lines, room = list[str](), set[int](), _MOST_BYTES - len(_CUT)
    for line, row in _rows(old, new, wanted):
        text = (_GAP if lines and lines.isdisjoint((line - 1, line)) else "") + row
        if (room := room - len(text.encode())) < 0:
            return Excerpt("".join(rows) + _CUT, True, lines)
        rows.append(text)
        lines.add(line)
    return Excerpt("".join(rows), False, lines)


def _rows(old: Sequence[str], new: Sequence[str], wanted: set[int]) -> Iterator[tuple[int, str]]:
    """A removal counts on the line that now stands there."""
    added, removed = set[int](), dict[int, list[int]]()
    for before, after in hunks(old, new):
        added.update(after)
        removed.setdefault(min(after.start, len(new)), []).extend(before)
    for index in range(len(new) + 1):
        if (line := max(min(index + 1, len(new)), 1)) in wanted:
            yield from ((line, f"-| {old[gone]}\n") for gone in removed.get(index, ()))
            if index < len(new):
                yield line, f"{'+' if index in added else ' '}{line}| {new[index]}\n"
