"""Sound syntax trees for a C# file, whose `#if` branches need not fit together."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import tree_sitter_c_sharp
from tree_sitter import Language, Node

from whichtests.languages.limits import Unreadable
from whichtests.languages.parsing import parse, require_sound

MAX_VERSIONS = 12
_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif)\b[^\n]*", re.MULTILINE)
_REMARK = re.compile(
    rb'^[ \t]*#[ \t]*(?:(?:end)?region|pragma|nullable|define|undef)\b(?![^\n]*(?:\*/|";))[^\n]*', re.MULTILINE
)
_NOT_LINE_ENDS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Branch(NamedTuple):
    """From its directive up to the next one of its group."""

    start: int
    end: int
    conditions: bytes
    """The directives of its group, as far as its own."""
    groups: list[list["Branch"]]


@cache
def language() -> Language:
    return Language(tree_sitter_c_sharp.language())


def first_version(source: bytes) -> Node:
    """With the first branch of each `#if`. Raises `Unreadable`."""
    return next(versions(source))


def versions(source: bytes) -> Iterator[Node]:
    """Trees that between them hold every branch. What one leaves out is blanked, so all places stay the same."""
    groups = branch_groups(source)
    unseen = {branch.start for branch in all_branches(groups)}
    # The grammar would put these among the parts of any node.
    plain = _REMARK.sub(lambda found: b" " * len(found[0]), source)
    for _ in range(MAX_VERSIONS):
        text = bytearray(plain)
        _choose(groups, unseen, text)
        for found in _DIRECTIVE.finditer(source) if groups else ():
            _blank(text, *found.span())
        yield require_sound(parse(language(), bytes(text)))
        if not unseen:
            return
    raise Unreadable(f"has more than {MAX_VERSIONS} alternatives under #if")


def branch_groups(source: bytes) -> list[list[Branch]]:
    outermost: list[list[Branch]] = []
    open_groups: list[list[Branch]] = []
    for found in _DIRECTIVE.finditer(source) if b"#" in source else ():
        conditions = b"".join(found[0].partition(b"//")[0].split())
        if found[1] == b"if":
            group = [Branch(found.start(), 0, conditions, [])]
            (open_groups[-1][-1].groups if open_groups else outermost).append(group)
            open_groups.append(group)
        elif open_groups:
            group = open_groups.pop() if found[1] == b"endif" else open_groups[-1]
            last = group[-1] = group[-1]._replace(end=found.start())
            group += [] if found[1] == b"endif" else [Branch(found.start(), 0, last.conditions + conditions, [])]
    # What never ends is text inside a string or a comment, or else an error that the parser reports.
    return [] if open_groups else outermost


def all_branches(groups: list[list[Branch]]) -> Iterator[Branch]:
    for group in groups:
        for branch in group:
            yield branch
            yield from all_branches(branch.groups)


def _choose(groups: list[list[Branch]], unseen: set[int], text: bytearray) -> None:
    for group in groups:
        has_news = (one for one in group if any(inner.start in unseen for inner in all_branches([[one]])))
        chosen = next(has_news, group[-1])
        unseen.discard(chosen.start)
        _choose(chosen.groups, unseen, text)
        for branch in group:
            if branch is not chosen:
                _blank(text, branch.start, branch.end)


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_NOT_LINE_ENDS)
