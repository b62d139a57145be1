"""Finds the files that MSBuild's paths and globs name. Case is ignored, as it is where most of them are written."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable
from fnmatch import translate
from functools import cache
from urllib.parse import unquote

from whichtests.model import paths
from whichtests.model.tree import Tree

ROOT = "/repository"
"""Stands for the checkout in absolute paths."""
UNKNOWN = "\0"
"""In a text, a part that could not be worked out."""
VARIES = "\1"
"""A part that differs from build to build by design, such as the configuration."""

_OPEN = re.compile("[*?\0\1]")


def is_open(text: str) -> bool:
    return UNKNOWN in text or VARIES in text


def is_pattern(text: str) -> bool:
    return bool(_OPEN.search(text))


def absolute(path: str) -> str:
    return f"{ROOT}/{path}" if path else ROOT


def full_path(folder: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(absolute(folder), written.strip().replace("\\", "/")))


def pattern_of(folder: str, written: str) -> str | None:
    """A path or glob from the root, or None if it lies outside. After an unknown part, it may lie anywhere."""
    written = written.replace("\\", "/").replace(VARIES, "*")
    if UNKNOWN in written:
        first, *rest = written.rpartition(UNKNOWN)[2].split("/")
        return "/".join(["**", *(part for part in (f"*{first}", *rest) if part not in ("", ".", ".."))]).replace(
            "**/*/", "**/"
        )
    path = full_path(folder, unquote(written))
    return path[len(ROOT) + 1 :] if paths.is_under(path, ROOT) else None


@cache
def matcher(pattern: str) -> Callable[[str], bool]:
    """Of paths in lower case."""
    parts = pattern.lower().replace("*.*", "*").split("/")
    parts += ["*"] if parts[-1] == "**" else []
    steps = [None if part == "**" else re.compile(translate(part.replace("[", "[[]"))).match for part in parts]
    last = steps.pop()

    def matches(path: str) -> bool:
        *folders, name = path.split("/")
        if not last or not last(name):
            return False
        reached = {0}
        for step in steps:
            if step:
                reached = {at + 1 for at in reached if at < len(folders) and step(folders[at])}
            elif reached:
                reached = set(range(min(reached), len(folders) + 1))
        return len(folders) in reached

    return matches


class Files:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._spellings: dict[str, list[str]] = {}
        for path in tree.sorted_paths:
            self._spellings.setdefault(path.lower(), []).append(path)
        self._sorted = sorted(self._spellings)

    def matching(self, pattern: str | None) -> list[str]:
        if pattern is None:
            return []
        lowered = pattern.lower()
        wildcard = _OPEN.search(lowered)
        if not wildcard:
            return [pattern] if pattern in self.tree.files else self._spellings.get(lowered, [])
        matches = matcher(pattern)
        found = filter(matches, self._under(paths.parent(lowered[: wildcard.start()])))
        return [path for key in found for path in self._spellings[key]]

    def exists(self, path: str) -> bool:
        return path.lower() in self._spellings or bool(self._under(path.lower()))

    def above(self, folder: str, name: str) -> str | None:
        """The nearest file of that name, in `folder` or above it."""
        places = (paths.join(place, name) for place in (folder, *paths.ancestors(folder)))
        return next((path for place in places for path in self.matching(place)), None)

    def _under(self, folder: str) -> list[str]:
        if not folder:
            return self._sorted
        return self._sorted[bisect_left(self._sorted, folder + "/") : bisect_left(self._sorted, folder + "0")]
