"""Facts, kept by the content that they were read from."""

import sqlite3
from collections.abc import Callable, Collection, Iterable

import msgspec

from whichtests.index.workers import in_parallel
from whichtests.languages.table import PLAIN_DATA, dialect_of, read_facts
from whichtests.model.facts import Facts, Outline, outline_of
from whichtests.model.namespaces import Unit
from whichtests.model.tree import Tree

Progress = Callable[[str, int, int], None]
"""Is told the stage, how many files are done, and how many there are."""

AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a list through `as_json`, and so has no limit on its length."""

_FACTS = msgspec.msgpack.Decoder(Facts)
_OUTLINE = msgspec.msgpack.Decoder(Outline)
_SPARE_CONTENTS = 5000
"""Old versions of files that are kept, so that switching branches does not parse them again."""


class FactStore:
    def __init__(self, database: sqlite3.Connection, progress: Progress) -> None:
        self._database = database
        self._progress = progress
        self._rows: dict[str, tuple[bytes, bytes]] = {}
        self._units: dict[str, Unit | None] = {}
        self.parsed = 0

    def facts(self, tree: Tree, path: str) -> Facts:
        return _FACTS.decode(self._row(tree, path)[1]) if dialect_of(path) else PLAIN_DATA

    def outline(self, tree: Tree, path: str) -> Outline:
        return _OUTLINE.decode(self._row(tree, path)[0]) if dialect_of(path) else outline_of(PLAIN_DATA)

    def units(self, tree: Tree, paths: Iterable[str]) -> dict[str, Unit]:
        """Every run needs them all, so the rest of their facts stays on disk."""
        contents = {path: _content(tree, path) for path in paths if path in tree.files}
        known = self._units
        wanted = {content for content in contents.values() if content not in known and content not in self._rows}
        query = f"SELECT content, outline FROM facts WHERE content {AMONG}"
        for content, outline in self._database.execute(query, (as_json(wanted),)) if wanted else ():
            known[content] = _OUTLINE.decode(outline).unit
        missing = [path for path, content in contents.items() if content not in known]
        self.fetch(tree, missing)
        known.update({contents[path]: self.outline(tree, path).unit for path in missing})
        return {path: unit for path, content in contents.items() if (unit := known[content]) is not None}

    def _row(self, tree: Tree, path: str) -> tuple[bytes, bytes]:
        content = _content(tree, path)
        if content not in self._rows:
            self.fetch(tree, [path])
        return self._rows[content]

    def fetch(self, tree: Tree, paths: Iterable[str], *, digests: bool = False) -> None:
        """Bring the facts of these files into memory, parsing those that are new."""
        wanted = {_content(tree, path): path for path in paths if path in tree.files and dialect_of(path)}
        wanted = wanted if digests else {content: path for content, path in wanted.items() if content not in self._rows}
        query = f"SELECT content, outline, facts FROM facts WHERE digested >= ? AND content {AMONG}"
        for content, outline, facts in self._database.execute(query, (digests, as_json(wanted))) if wanted else ():
            self._rows[content] = (outline, facts)
            del wanted[content]
        if wanted:
            self._parse(tree, sorted(wanted.values()), digests=digests)

    def _parse(self, tree: Tree, paths: list[str], *, digests: bool) -> None:
        def parse(path: str) -> tuple[bytes, bytes]:
            facts = read_facts(tree.read(path) or b"", dialect_of(path), digests=digests)
            return msgspec.msgpack.encode(outline_of(facts)), msgspec.msgpack.encode(facts)

        for done, (path, row) in enumerate(in_parallel(parse, paths), 1):
            self._rows[_content(tree, path)] = row
            self._database.execute("REPLACE INTO facts VALUES (?, ?, ?, ?)", (_content(tree, path), digests, *row))
            self._progress("Reading", done, len(paths))
        self.parsed += len(paths)

    def prune(self, tree: Tree) -> None:
        (count,) = self._database.execute("SELECT count(*) FROM facts").fetchone()
        if count > len(tree.files) + 2 * _SPARE_CONTENTS:
            self._database.execute(
                "DELETE FROM facts WHERE rowid IN (SELECT rowid FROM facts WHERE content NOT IN "
                "(SELECT value FROM json_each(?)) ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                (as_json([_content(tree, path) for path in tree.files]), _SPARE_CONTENTS),
            )


def _content(tree: Tree, path: str) -> str:
    return tree.files[path] + dialect_of(path)


def as_json(texts: Collection[str]) -> str:
    return msgspec.json.encode(list(texts)).decode()
