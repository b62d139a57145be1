"""Finds a repository and runs git in it."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from whichtests.errors import GitError

# An order file named in the user's settings and missing from this repository is fatal even to `git status`.
# A clone can hold a folder that looks like a bare repository, whose settings would have git run commands.
_GIT = ("git", "-c", f"diff.orderFile={os.devnull}", "-c", "safe.bareRepository=explicit")
_SET = {
    "LC_ALL": "C",
    # Without this, `git status` rewrites the index and can make the user's own git command fail on the lock.
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
}
_UNSET = ("GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")

Overrides = Mapping[str, str | None]
"""Environment variables to set, or with None to remove."""


class Command:
    """A git process. It starts at once, so that several can work while the caller does something else."""

    def __init__(self, folder: Path, *args: str, feed: str | None = None, env: Overrides | None = None) -> None:
        self._name = args[0]
        self._feed = None if feed is None else os.fsencode(feed)
        self._result: tuple[bytes, bytes] | None = None
        self._process = subprocess.Popen(
            [*_GIT, *args],
            cwd=folder,
            env=_environment(env or {}),
            stdin=subprocess.DEVNULL if feed is None else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def __enter__(self) -> "Command":
        return self

    def __exit__(self, *error: object) -> None:
        if self._result is None:
            self._process.kill()
            self._finish()

    def output(self) -> str:
        if self.failed():
            raise GitError(f"git {self._name} failed: {self.reason()}")
        return self.printed()

    def answer(self) -> str:
        """The one line of a query whose failure means "there is none"."""
        return "" if self.failed() else self.printed().strip()

    def printed(self) -> str:
        # On Windows `os.fsdecode` refuses bytes that are not UTF-8.
        return self._finish()[0].decode(sys.getfilesystemencoding(), "surrogateescape")

    def failed(self) -> bool:
        self._finish()
        return self._process.returncode != 0

    def reason(self) -> str:
        words = self._finish()[1].decode(errors="replace").split()
        return " ".join(words).removeprefix("fatal: ") or f"exit status {self._process.returncode}"

    def _finish(self) -> tuple[bytes, bytes]:
        if self._result is None:
            self._result = self._process.communicate(self._feed)
        return self._result


class Repository(NamedTuple):
    root: Path
    shallow: bool = False
    algorithm: str = "sha1"

    def start(self, *args: str, feed: str | None = None, env: Overrides | None = None) -> Command:
        return Command(self.root, *args, feed=feed, env=env)

    def converse(self, *args: str) -> subprocess.Popen[bytes]:
        """A git process that answers one request after another."""
        return subprocess.Popen(
            [*_GIT, *args],
            cwd=self.root,
            env=_environment({}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def commit(self, revision: str) -> str:
        """The full id of the commit that `revision` names, or an empty string."""
        found = self.start("rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}").answer()
        # An exclusion such as `^main` passes verification.
        return found if found.isalnum() else ""


def find_repository(cwd: Path) -> Repository | None:
    """The repository that holds `cwd`. None if there is none, or if git is not installed."""
    try:
        command = Command(cwd, "rev-parse", "--is-shallow-repository", "--show-object-format", "--show-toplevel")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise GitError(f"could not start git in {cwd}: {error.strerror}") from error
    if command.failed():
        if "not a git repository (or any" in command.reason():
            return None
        raise GitError(f"git cannot read this repository: {command.reason()}")
    shallow, algorithm, root = command.output().removesuffix("\n").split("\n", 2)
    return Repository(Path(root), shallow == "true", algorithm)


def _environment(overrides: Overrides) -> dict[str, str]:
    merged = {**os.environ, **_SET, **dict.fromkeys(_UNSET), **overrides}
    # A hook in a linked worktree gets GIT_DIR alone, with which git takes any working folder for the root.
    if "GIT_WORK_TREE" not in merged:
        merged["GIT_DIR"] = None
    return {name: value for name, value in merged.items() if value is not None}
