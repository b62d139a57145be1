"""File contents by blob id, from the cheapest place that has them."""

import hashlib
import os
import stat
import subprocess
import weakref
from contextlib import suppress
from pathlib import Path

from whichtests.errors import GitError, WhichtestsError
from whichtests.git.repository import Repository
from whichtests.model.suites import Notice

_KEPT_BYTES = 128 << 20
"""How much of the hashed content stays in memory, where a later edit cannot make it differ from its id."""
_HASHED_BYTES = 64 << 20
"""A larger file is known by its size and time, so that a stray data set does not cost seconds on every run."""


class Contents:
    def __init__(self, root: Path, repository: Repository | None = None) -> None:
        self.prefix = os.path.join(root, "")
        self.notices: list[Notice] = []
        self._algorithm = repository.algorithm if repository else "sha1"
        self._objects = _Objects(repository) if repository else None
        self._kept: dict[str, bytes] = {}
        self._room = _KEPT_BYTES
        self._only_on_disk: dict[str, str] = {}

    def blob_id(self, data: bytes) -> str:
        digest = hashlib.new(self._algorithm, b"blob %d\0" % len(data), usedforsecurity=False)
        digest.update(data)
        return digest.hexdigest()

    def keep(self, data: bytes) -> str:
        blob = self.blob_id(data)
        self._kept[blob] = data
        return blob

    def keep_empty(self, blob: str) -> str:
        """Makes an id that is no blob's, such as a submodule's commit, read as an empty file."""
        self._kept[blob] = b""
        return blob

    def add_file(self, path: str, info: os.stat_result, expected: str = "") -> str:
        """The id of a file on disk: `expected`, if line endings alone set the two apart."""
        stamp = f"\0{info.st_size} {info.st_mtime_ns} {info.st_ino}".encode()
        if info.st_size > _HASHED_BYTES:
            blob = self.blob_id(stamp)
        else:
            try:
                data = self._from_disk(path)
            except OSError as error:
                self.notices.append(Notice(path, f"could not be read ({error.strerror}), so it counts as empty"))
                return self.keep_empty(self.blob_id(b"unreadable" + stamp))
            if expected and self._matches(data, expected):
                return expected
            blob = self.blob_id(data)
            if len(data) <= self._room:
                self._room -= len(data)
                self._kept[blob] = data
                return blob
        self._only_on_disk[blob] = path
        return blob

    def read(self, path: str, blob: str) -> bytes:
        """The content with this id, which is probably that of `path` on disk."""
        if (kept := self._kept.get(blob)) is not None:
            return kept
        if blob in self._only_on_disk or self._objects is None:
            try:
                return self._from_disk(self._only_on_disk[blob])
            except OSError as error:
                raise WhichtestsError(f"could not read {path}: {error.strerror}") from error
        # The check is cheap, and without it an edit during the run would be cached under the old content's id.
        with suppress(OSError):
            info = os.lstat(self.prefix + path)
            if stat.S_ISLNK(info.st_mode) or (stat.S_ISREG(info.st_mode) and info.st_size <= _HASHED_BYTES):
                data = self.link_text(path) if stat.S_ISLNK(info.st_mode) else self._from_disk(path)
                if self._matches(data, blob):
                    return data
        return self._objects.read(path, blob)

    def link_text(self, path: str) -> bytes:
        return os.fsencode(os.readlink(self.prefix + path).replace(os.sep, "/"))

    def _matches(self, data: bytes, blob: str) -> bool:
        return self.blob_id(data) == blob or self.blob_id(data.replace(b"\r\n", b"\n")) == blob

    def _from_disk(self, path: str) -> bytes:
        with open(self.prefix + path, "rb", buffering=0) as file:
            return file.readall()


class _Objects:
    """Git's object store. Each process starts its own reader, since forked workers cannot share a pipe."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._readers: dict[int, subprocess.Popen[bytes]] = {}
        weakref.finalize(self, _stop, self._readers)

    def read(self, path: str, blob: str) -> bytes:
        if (reader := self._readers.get(os.getpid())) is None:
            reader = self._readers[os.getpid()] = self._repository.converse("cat-file", "--batch")
        assert reader.stdin
        assert reader.stdout
        with suppress(OSError):
            os.write(reader.stdin.fileno(), f"{blob}\n".encode())
            match reader.stdout.readline().split():
                case [_, b"blob", size]:
                    data = reader.stdout.read(int(size))
                    if reader.stdout.read(1):
                        return data
        raise GitError(
            f"git could not read {path} (object {blob[:12]}): a partial clone needs its remote; else run `git fsck`"
        )


def _stop(readers: dict[int, subprocess.Popen[bytes]]) -> None:
    # Closing the pipe would not end the reader while a forked worker holds a copy of it.
    if reader := readers.get(os.getpid()):
        with reader:
            reader.kill()
