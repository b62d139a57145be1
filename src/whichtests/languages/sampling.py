"""Text that a regular expression is likely to match, and how much of it one can safely be run on."""

import re
from collections.abc import Iterable
from importlib import import_module
from typing import Any

_REPEATED_GROUP = re.compile(r"(?<!\\)\)[*+{]")
_LIKELY = "a1A-_. /:@x0"


def likely_matches(pattern: str, flags: int = 0) -> list[str]:
    """The shortest, and one with each optional part. Lookarounds are ignored, so the caller has to try them."""
    parsed = import_module("re._parser").parse(pattern, flags)
    return list(dict.fromkeys(_Example(is_full).of(parsed) for is_full in (False, True)))


def longest_subject(pattern: object) -> int:
    """Backtracking doubles with each character under a repeated group, and else grows by a power for each repeat."""
    text = pattern.decode("latin-1") if isinstance(pattern, bytes) else str(pattern)
    bare = re.sub(r"\\.|\[\^?\]?(?:\\.|[^\]])*\]", "x", text)
    repeats = len(re.findall(r"[*+]|\{\d*,", bare))
    if _REPEATED_GROUP.search(bare):
        return 20
    return 24 if repeats > 6 else 48 if repeats > 4 else 300 if repeats > 1 else 2000


class _Example:
    def __init__(self, is_full: bool) -> None:
        self._is_full = is_full
        self._groups: dict[int, str] = {}

    def of(self, parsed: Iterable[tuple[Any, Any]]) -> str:
        return "".join(self._piece(str(code), detail) for code, detail in parsed)[:1000]

    def _piece(self, code: str, detail: Any) -> str:
        if code == "LITERAL":
            return chr(detail)
        if code in ("ANY", "NOT_LITERAL"):
            return "b" if detail == ord("a") else "a"
        if code == "IN":
            own = [
                chr(one[0] if isinstance(one, tuple) else one)
                for kind, one in detail
                if str(kind) in ("LITERAL", "RANGE")
            ]
            return next((one for one in (*_LIKELY, *own) if _is_in(one, detail)), "")
        if code.endswith("_REPEAT"):
            least, most, inner = detail
            return self.of(inner) * min(max(least, self._is_full), most, 1000)
        if code == "SUBPATTERN":
            self._groups[detail[0]] = self.of(detail[-1])
            return self._groups[detail[0]]
        if code == "BRANCH":
            return self.of(detail[1][-1 if self._is_full else 0])
        if code == "ATOMIC_GROUP":
            return self.of(detail)
        return self._groups.get(detail, "") if code == "GROUPREF" else ""


def _is_in(character: str, members: list[tuple[Any, Any]]) -> bool:
    def has(kind: str, detail: Any) -> bool:
        if kind == "CATEGORY":
            tests = {
                "DIGIT": character.isdigit(),
                "SPACE": character.isspace(),
                "WORD": character.isalnum() or character == "_",
            }
            return tests.get(str(detail).rpartition("_")[2], False) != ("NOT" in str(detail))
        return detail[0] <= ord(character) <= detail[1] if kind == "RANGE" else bool(detail == ord(character))

    return any(has(str(kind), detail) for kind, detail in members) != (str(members[0][0]) == "NEGATE")
