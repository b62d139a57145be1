"""Finds the repository's files behind the paths in a report.

A report may come from another machine, or from one package of a monorepo. One path alone is often ambiguous, but the
paths of one run share a way into the repository, so they are matched together.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from whichtests.model import paths
from whichtests.model.tree import Tree

_ABSOLUTE = re.compile(r"/|~/|[A-Za-z]:/")
_MAX_PATH = 4096


class _Shift(NamedTuple):
    """What a written path loses at its front, and then gains, to become a repository's path."""

    lost: str
    gained: str


_Options = dict[_Shift, str]


def normalised(written: str) -> str:
    path = unquote(re.sub(r"^file://(/(?=[A-Za-z]:))?", "", written)) if written.startswith("file://") else written
    return posixpath.normpath(path.strip().replace("\\", "/"))


def _is_beside(shift: _Shift, usual: _Shift) -> bool:
    """Both are for relative paths, or both for paths in the same checkout."""
    return shift.lost.startswith(usual.lost) if usual.lost else not shift.lost


class PathMatcher:
    def __init__(self, tree: Tree, root: Path, preferred: Collection[str] = ()) -> None:
        """Where a path fits several files, those in `preferred` win."""
        self._tree = tree
        self._root = root.as_posix().rstrip("/") + "/"
        self._preferred = preferred
        self._endings: dict[str, dict[str, list[str]]] = {}

    def match(self, written: Iterable[str], folder: str = "") -> dict[str, list[str]]:
        """The files that each path of one run may mean. `folder` is where the run started, if the report tells."""
        folder = self._start(folder) if folder else ""
        options = {path: self._options(self.local(path), folder) for path in written}
        fitting = [found for found in options.values() if found]
        votes = Counter(shift for found in fitting for shift in found)
        usual = max(votes, key=votes.__getitem__, default=None)
        if usual and (2 * votes[usual] <= len(fitting) or usual.gained):
            usual = None
        common = {shift for shift, count in votes.items() if count == len(fitting)}
        return {path: self._best(found, common, usual) for path, found in options.items()}

    def local(self, written: str) -> str:
        """Relative to the root, if it lies in this checkout."""
        return normalised(written).removeprefix(self._root)

    def _options(self, path: str, folder: str) -> _Options:
        if len(path) > _MAX_PATH:
            return {}
        if _ABSOLUTE.match(path):
            return self._from_elsewhere(path)
        if path.startswith("../") and folder:
            return self._options(paths.join(folder, path), "")
        path = re.sub(r"^(?:\.\./)+", "", path)
        options = {_Shift("", file.removesuffix(path)): file for file in self.ending_in(path)}
        if not folder:
            return options
        start = _Shift("", f"{folder}/")
        if start in options:
            return {start: options[start]}
        return {shift: file for shift, file in options.items() if not shift.gained or file.startswith(start.gained)}

    def _start(self, written: str) -> str:
        """The repository's folder that a run started in. Empty for the root, and where it cannot be told."""
        # GitHub checks out into `work/NAME/NAME`, and the repository may well have a folder of its own name.
        folder = re.sub(r"^.*/(?:work|a|__w)/([^/]+)/\1/", "", f"{normalised(written)}/".removeprefix(self._root))
        parts = folder.rstrip("/").split("/")
        endings = ("/".join(parts[index:]) for index in range(len(parts)))
        # Of a path from elsewhere, the last name alone is as likely the checkout's.
        return next((end for end in endings if end in self._tree.folders and ("/" in end or len(parts) == 1)), "")

    def _from_elsewhere(self, path: str) -> _Options:
        parts = path.split("/")
        splits = [("/".join(parts[:index]) + "/", "/".join(parts[index:])) for index in range(1, len(parts))]
        if whole := {_Shift(lost, ""): rest for lost, rest in splits if rest in self._tree.files}:
            return whole
        # A container may hold one folder of the repository under another name. A file's name alone is too little.
        for lost, rest in splits[:-1]:
            if files := self.ending_in(rest):
                shifts = {_Shift(lost, file.removesuffix(rest)): file for file in files}
                # With the same top folder on both sides, it is a sibling package that this tree lacks.
                return {shift: file for shift, file in shifts.items() if shift.gained.split("/")[0] not in parts}
        return {}

    def ending_in(self, path: str) -> list[str]:
        """The files whose last parts are those of `path`."""
        name = paths.basename(path)
        if name not in self._endings:
            endings = self._endings[name] = {}
            for file in self._tree.named(name):
                parts = file.split("/")
                for index in range(len(parts)):
                    endings.setdefault("/".join(parts[index:]), []).append(file)
        return self._endings[name].get(path, [])

    def _best(self, options: _Options, common: set[_Shift], usual: _Shift | None) -> list[str]:
        shifts = [shift for shift in options if shift in common] or list(options)
        if usual and usual not in options:
            # The run's other paths show where this one would be, and it is not there.
            shifts = [shift for shift in shifts if not _is_beside(shift, usual)]
        elif usual and not common:
            shifts = [usual]
        if direct := [shift for shift in shifts if not shift.gained]:
            return [options[min(direct, key=lambda shift: len(shift.lost))]]
        files = [options[shift] for shift in shifts]
        return [file for file in files if file in self._preferred] or files
