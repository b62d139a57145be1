"""Brings an answer down to a size, and says what is missing."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from whichtests.errors import WhichtestsError

_LEAST_SHARE = 300
_INNER_SHARE = 3
"""A list within an item of a list gets this fraction of the room."""
_WEIGHTS = dict.fromkeys(("tests", "unknowns", "suspects", "proposals", "cases", "code", "flaky", "findings"), 4)
"""What the questions are about gets more room than what stands beside it."""
_NEVER_CUT = "commands"
"""Half of them would look like all, and run too few tests."""
_HOW = "Call again with the same arguments, and with `part` and `offset` set to a `part` and `next` of `cut`."


class Cut(Struct, frozen=True):
    part: str
    next: int
    """The first item of a list, or character of a text, that was left out."""
    total: int


def size_of(value: object) -> int:
    return len(msgspec.json.encode(value))


def leave_out(value: Any, keys: Sequence[str]) -> None:
    """`keys` lead through objects, and through every item of a list."""
    for item in value if isinstance(value, list) else [value]:
        if len(keys) == 1:
            item.pop(keys[0], None)
        else:
            leave_out(item.get(keys[0], []), keys[1:])


def cut_to(answer: dict[str, Any], size: int, part: str | None, offset: int) -> dict[str, Any]:
    """Every list and text gets a share of `size`, so that short ones stay whole."""
    keys = part.split(".") if part else []

    def attempt(share: int) -> dict[str, Any]:
        cutter = _Cutter()
        kept: dict[str, Any] = cutter.only(answer, keys, 0, offset, share)
        return kept | {"cut": msgspec.to_builtins(cutter.cuts), "rest": _HOW} if cutter.cuts else kept

    shares = range(size, _LEAST_SHARE, -100)
    if size_of(whole := attempt(size)) <= size:
        return whole
    first_fit = bisect_left(shares, True, key=lambda share: size_of(attempt(share)) <= size)
    return attempt(shares[min(first_fit, len(shares) - 1)])


class _Cutter:
    def __init__(self) -> None:
        self.cuts: list[Cut] = []

    def only(self, value: Any, keys: list[str], depth: int, offset: int, share: int) -> Any:
        """What `keys` lead to, in its place."""
        if depth == len(keys):
            return self._cut(value, ".".join(keys), share, offset)
        key = keys[depth]
        if isinstance(value, dict) and key in value:
            return {key: self.only(value[key], keys, depth + 1, offset, share)}
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            return [self.only(value[int(key)], keys, depth + 1, offset, share)]
        known = f"; there are {', '.join(value)}" if isinstance(value, dict) else ""
        raise WhichtestsError(f"the answer has no part {'.'.join(keys[: depth + 1])} in this mode{known}")

    def _cut(self, value: Any, part: str, share: int, offset: int = 0) -> Any:
        if part == _NEVER_CUT:
            return value
        if isinstance(value, dict):
            return {key: self._cut(inner, f"{part}.{key}" if part else key, share) for key, inner in value.items()}
        if not isinstance(value, str | list):
            return value
        share *= _WEIGHTS.get(part, 1)
        kept = _start_of(value[offset:], share) if isinstance(value, str) else self._items(value, part, share, offset)
        if offset + len(kept) < len(value):
            self.cuts.append(Cut(part, offset + len(kept), len(value)))
        return kept

    def _items(self, items: list[Any], part: str, share: int, offset: int) -> list[Any]:
        """At least one, so that paging gets on."""
        kept: list[Any] = []
        room = share
        for index in range(offset, len(items)):
            before = len(self.cuts)
            item = self._cut(items[index], f"{part}.{index}", max(share // _INNER_SHARE, _LEAST_SHARE))
            room -= size_of(item) + 1
            if room < 0 and kept:
                del self.cuts[before:]
                break
            kept.append(item)
        return kept


def _start_of(text: str, share: int) -> str:
    """Up to the end of a line, if one is within reach."""
    return text if len(text) <= share else text[: text.rfind("\n", 0, share) + 1 or share]
