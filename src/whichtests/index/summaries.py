"""Summaries of files, each kept until its file's content changes."""

import sqlite3
from collections.abc import Callable, Collection

from whichtests.index.facts import AMONG, Progress, as_json
from whichtests.index.versions import version_of_summaries
from whichtests.index.workers import in_parallel
from whichtests.model.tree import Tree


class SummaryStore:
    def __init__(self, database: sqlite3.Connection, table: str, progress: Progress) -> None:
        self._database = database
        self._table = table
        self._progress = progress

    def fetch(self, tree: Tree, paths: Collection[str], summarise: Callable[[str], bytes]) -> dict[str, bytes]:
        """Workers call `summarise`, which must depend on the file's path and content alone."""
        rows = self._database.execute(
            f"SELECT path, content, summary FROM {self._table} WHERE path {AMONG}", (as_json(paths),)
        )
        version = f":{version_of_summaries()}"
        found = {path: summary for path, content, summary in rows if content == tree.files[path] + version}
        if stale := sorted(path for path in paths if path not in found):
            for done, (path, summary) in enumerate(in_parallel(summarise, stale), 1):
                found[path] = summary
                row = (path, tree.files[path] + version, summary)
                self._database.execute(f"REPLACE INTO {self._table} VALUES (?, ?, ?)", row)
                self._progress("Summarising", done, len(stale))
            self._database.execute(f"DELETE FROM {self._table} WHERE path NOT {AMONG}", (as_json(tree.files),))
        return found
