"""Layouts, kept for as long as the names of the files, and the contents of those that were read, stay the same."""

import sqlite3
from hashlib import blake2b

import msgspec

from whichtests.graph.world import Layout
from whichtests.languages.table import read_builds, read_resolution
from whichtests.model.tree import Tree

_KEPT = 8


class LayoutStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._decoded: dict[bytes, Layout] = {}
        self._last: tuple[Tree, str] | None = None

    def layout(self, tree: Tree) -> Layout:
        names = self._names(tree)
        for reads, encoded in self._database.execute("SELECT reads, layout FROM layouts WHERE names = ?", (names,)):
            if msgspec.msgpack.decode(reads, type=dict[str, str]).items() <= tree.files.items():
                return self.decode(encoded)
        layout, read = _discover(tree)
        encoded = msgspec.msgpack.encode(layout)
        self._database.execute("INSERT INTO layouts VALUES (?, ?, ?)", (names, msgspec.msgpack.encode(read), encoded))
        self._database.execute("DELETE FROM layouts WHERE rowid <= (SELECT max(rowid) FROM layouts) - ?", (_KEPT,))
        return self.decode(encoded)

    def decode(self, encoded: bytes) -> Layout:
        """Equal layouts are one object, which makes them quick to compare."""
        if encoded not in self._decoded:
            self._decoded[encoded] = msgspec.msgpack.decode(encoded, type=Layout)
        return self._decoded[encoded]

    def encode(self, layout: Layout) -> bytes:
        return next(encoded for encoded, known in self._decoded.items() if known is layout)

    def _names(self, tree: Tree) -> str:
        if self._last is None or self._last[0].files.keys() != tree.files.keys():
            self._last = tree, blake2b("\0".join(tree.sorted_paths).encode(), digest_size=16).hexdigest()
        tree.share_names(self._last[0])
        return self._last[1]


def _discover(tree: Tree) -> tuple[Layout, dict[str, str]]:
    from whichtests.runners.discovery import find_suites

    read: dict[str, str] = {}

    def load(path: str) -> bytes:
        read[path] = tree.files[path]
        return tree.read(path) or b""

    watched = Tree(tree.files, load)
    suites = find_suites(watched)
    resolution, notices = read_resolution(watched, suites)
    builds, more = read_builds(watched)
    return Layout(tuple(suites), resolution, (*notices, *more), tuple(builds)), read
