"""The files that the user means by names, folders, globs and `-`."""

import glob
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, NamedTuple

from whichtests.errors import ReportError
from whichtests.reports.coverage.finding import ReportPath

STDIN = "-"
_NEVER_SEARCHED = {".git", ".venv", ".whichtests", "node_modules", "__pycache__"}


class ReportFile(NamedTuple):
    path: str
    folder: str = ""
    """The one in which it was found, if the user did not name it."""

    @property
    def name(self) -> str:
        return "stdin" if self.path == STDIN else os.fsencode(self.path).decode(errors="backslashreplace")

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Readers look ahead, which a pipe does not allow."""
        try:
            with sys.stdin.buffer if self.path == STDIN else open(self.path, "rb") as stream:
                if self.path != STDIN and stream.seekable():
                    yield stream
                    return
                with TemporaryFile() as copy:
                    shutil.copyfileobj(stream, copy)
                    copy.seek(0)
                    yield copy
        except OSError as error:
            raise ReportError(f"cannot read {self.name}: {error.strerror}") from error


def expand(names: Sequence[str]) -> tuple[list[ReportFile], list[str]]:
    """With a complaint for each name that leads to no file."""
    files: dict[str, ReportFile] = {}
    complaints = []
    for name in names:
        is_literal = name == STDIN or os.path.lexists(name)
        matches = [name] if is_literal else sorted(glob.glob(os.path.expanduser(name), recursive=True))
        found = [file for path in matches for file in (_inside(path) if os.path.isdir(path) else [ReportFile(path)])]
        if not found:
            complaints.append(f"{name} holds no file" if matches else f"no such file or folder: {name}")
        for file in found:
            files.setdefault(os.path.abspath(file.path), file)
    return list(files.values()), complaints


def coverage_reports(names: Sequence[str]) -> list[ReportPath]:
    files, complaints = expand(names)
    if complaints:
        raise ReportError(complaints[0])
    return [ReportPath(file.path, is_sure=not file.folder) for file in files]


def open_report(path: str) -> AbstractContextManager[BinaryIO]:
    return ReportFile(path).open()


def _inside(top: str) -> Iterator[ReportFile]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - _NEVER_SEARCHED)
        yield from (ReportFile(str(file), top) for name in sorted(names) if (file := Path(folder, name)).is_file())
