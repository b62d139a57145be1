"""The stored links, with their edges by target and their words, so that both can be looked up backwards."""

import sqlite3
import zlib
from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter

import msgspec

from whichtests.graph.links import Imports, Link
from whichtests.index.facts import AMONG, as_json
from whichtests.model.nodes import DEAD_ENDS, Edge

_LINK = msgspec.msgpack.Decoder(Link)
_USERS = msgspec.msgpack.Decoder(list[tuple[str, str]])

_EdgeRow = tuple[str, str, bytes]
"""A target, a file, and the sources and guards of that file's edges to it."""


class Rows(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A link as it is stored. Workers prepare it, which leaves the one process that writes little to do."""

    link: bytes = b""
    edges: list[_EdgeRow] = []
    words: list[str] = []
    imports: Imports = Imports()


def rows_of(path: str, link: Link) -> Rows:
    return Rows(zlib.compress(msgspec.msgpack.encode(link), 1), _edge_rows(path, link), link.words, link.imports)


def _edge_rows(path: str, link: Link) -> list[_EdgeRow]:
    return [
        (target, path, msgspec.msgpack.encode([edge[1:] for edge in edges]))
        for target, edges in groupby(link.edges, itemgetter(0))
        if not target.endswith(DEAD_ENDS)
    ]


class LinkStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def link(self, path: str) -> Link:
        row = self._database.execute("SELECT link FROM links WHERE path = ?", (path,)).fetchone()
        return _LINK.decode(zlib.decompress(row[0])) if row else Link()

    def edges_into(self, targets: Collection[str]) -> list[Edge]:
        # By place in the list, so that no target is copied and hashed once for each file that uses it.
        listed = sorted({*targets})
        query = "SELECT key, users FROM json_each(?) CROSS JOIN edges ON target = value"
        rows = self._database.execute(query, (as_json(listed),))
        return [(listed[place], source, guard) for place, users in rows for source, guard in _USERS.decode(users)]

    def owners_of_edges_into(self, target: str) -> set[str]:
        return {path for (path,) in self._database.execute("SELECT path FROM edges WHERE target = ?", (target,))}

    def users_of(self, words: Collection[str]) -> set[str]:
        rows = self._database.execute(f"SELECT path FROM words WHERE word {AMONG}", (as_json(words),))
        return {path for (path,) in rows}

    def count_links(self) -> int:
        """From files to the nodes that they use."""
        count: int = self._database.execute("SELECT count(*) FROM edges").fetchone()[0]
        return count

    def replace(self, links: Iterable[tuple[str, Rows]]) -> None:
        """The rows of a file that is gone are empty."""
        execute, each = self._database.execute, self._database.executemany
        for path, rows in links:
            edges, words, before = rows.edges, rows.words, self.link(path)
            if before.edges:
                old_edges, old_words = set(_edge_rows(path, before)), set(before.words)
                each(
                    "DELETE FROM edges WHERE target = ? AND path = ?", [row[:2] for row in old_edges.difference(edges)]
                )
                each(
                    "DELETE FROM words WHERE word = ? AND path = ?",
                    [(one, path) for one in old_words.difference(words)],
                )
                edges = [row for row in edges if row not in old_edges]
                words = [word for word in words if word not in old_words]
            each("INSERT INTO edges VALUES (?, ?, ?)", edges)
            execute("INSERT INTO words SELECT value, ? FROM json_each(?)", (path, as_json(words)))
            if rows.link:
                execute("REPLACE INTO links VALUES (?, ?)", (path, rows.link))
            else:
                execute("DELETE FROM links WHERE path = ?", (path,))
