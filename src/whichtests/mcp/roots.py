"""The folders that the server may read."""

import errno
import os
import sys
import sysconfig
from pathlib import Path

from msgspec import Struct

from whichtests.errors import WhichtestsError
from whichtests.git.sources import Source
from whichtests.neighbourhood.places import split_id

_FILE_EVENTS = frozenset({"open", "os.listdir", "os.scandir", "os.mkdir", "os.remove", "sqlite3.connect"})


class Roots(Struct, frozen=True):
    folders: list[str]
    """Without links."""
    project: str
    """The one that is meant where a call names none."""

    def holds(self, path: str | Path) -> bool:
        return any(map(Path(os.path.realpath(path)).is_relative_to, self.folders))

    def folder_for(self, path: str | None, names: list[str]) -> Path:
        """That of a call, if it and all the files that the call names are within the roots."""
        folder = Path(self.project, path or "")
        named = [folder / split_id(name)[1] for name in names]
        for given, meant in zip([path, *names], [folder, *named], strict=True):
            if not self.holds(meant):
                raise WhichtestsError(f"{given} is outside the server's roots ({', '.join(self.folders)})")
        return folder

    def confine(self, folder: Path) -> None:
        """For the rest of this process's life, which must be one call's."""
        root = Source(folder).root
        if not self.holds(root):
            raise WhichtestsError(
                f"{folder} is part of a project outside the server's roots: start it with --root {root}"
            )
        store = root / ".whichtests"
        if not os.environ.get("WHICHTESTS_DIR") and (
            link := next(filter(Path.is_symlink, [store, *store.glob("*")]), None)
        ):
            raise WhichtestsError(
                f"{link} is a link, and the server writes through none: remove it, or set WHICHTESTS_DIR"
            )
        # A virtual environment in the project may be made of links.
        installed = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]

        # Settings and reports are found in many places, and globs can climb. One check on opening covers them all.
        def check(event: str, details: tuple[object, ...]) -> None:
            if event in _FILE_EVENTS and isinstance(name := details[0], str | Path):
                is_under = Path(name).absolute().is_relative_to
                if any(map(is_under, self.folders)) and not self.holds(name) and not any(map(is_under, installed)):
                    raise PermissionError(errno.EACCES, "it leads outside the server's roots", str(name))

        sys.addaudithook(check)


def roots_around(cwd: Path, named: list[Path]) -> Roots:
    """Without any that are named, the project that holds the working folder."""
    roots = Roots([os.path.realpath(one) for one in named or [Source(cwd).root]], os.path.realpath(cwd))
    return roots if roots.holds(cwd) else Roots(roots.folders, roots.folders[0])
