"""The index's file. Whatever happens to it, the work gets a database that it can use."""

import os
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import msgspec

from whichtests.index.versions import version_of_links

_Result = TypeVar("_Result")
_WAIT_SECONDS = 120
_SCHEMA = (
    "CREATE TABLE state (name TEXT PRIMARY KEY, value BLOB)",
    "CREATE TABLE facts (content TEXT PRIMARY KEY, digested INTEGER, outline BLOB, facts BLOB)",
    "CREATE TABLE layouts (names TEXT, reads BLOB, layout BLOB)",
    "CREATE TABLE links (path TEXT PRIMARY KEY, link BLOB)",
    "CREATE TABLE edges (target, path, users, PRIMARY KEY (target, path)) WITHOUT ROWID",
    "CREATE TABLE words (word, path, PRIMARY KEY (word, path)) WITHOUT ROWID",
    *(
        f"CREATE TABLE {name} (path TEXT PRIMARY KEY, content TEXT, summary BLOB)"
        for name in ("summaries", "suite_files", "source_files")
    ),
)


class DamagedIndexError(Exception):
    """The index lacks something that it must have, or comes from another version."""


def with_database(
    folder: Path, work: Callable[[sqlite3.Connection], _Result], notify: Callable[[str], None]
) -> _Result:
    """Run `work` in one transaction, so that a second run waits and a killed one leaves nothing half done."""
    file = folder / "index.db"
    try:
        make_folder(folder)
        try:
            return _attempt(file, work, notify)
        except (sqlite3.DatabaseError, msgspec.MsgspecError, zlib.error, DamagedIndexError) as error:
            if _is_unavailable(error):
                raise
            notify(f"Rebuilding the index: {error if isinstance(error, DamagedIndexError) else 'it is damaged'}.")
            for stale in (file, folder / "index.db-journal"):
                stale.unlink(missing_ok=True)
            return _attempt(file, work, notify)
    except (OSError, sqlite3.OperationalError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        notify(
            f"Cannot write the index in {folder} ({reason}), so this run keeps it in memory. WHICHTESTS_DIR moves it."
        )
        return _attempt(":memory:", work, notify)


def _is_unavailable(error: Exception) -> bool:
    names = ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")
    return getattr(error, "sqlite_errorname", "").startswith(names)


def make_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    ignore = folder / ".gitignore"
    # A folder that the user chose may hold files of their own.
    if not ignore.exists() and all(name.startswith(("index.db", "history.db")) for name in os.listdir(folder)):
        ignore.write_bytes(b"*\n")


def _attempt(file: Path | str, work: Callable[[sqlite3.Connection], _Result], notify: Callable[[str], None]) -> _Result:
    with closing(sqlite3.connect(file, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
        database.execute("PRAGMA page_size = 8192")
        database.execute("PRAGMA cache_size = -32768")
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("BEGIN IMMEDIATE")
        _prepare(database)
        result = work(database)
        try:
            database.execute("COMMIT")
        except sqlite3.OperationalError as error:
            notify(f"Cannot write the index {file} ({error}). The answer is right, but the next run starts over.")
        return result


def _prepare(database: sqlite3.Connection) -> None:
    version = version_of_links()
    if database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0] == 0:
        for statement in _SCHEMA:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {version}")
    elif database.execute("PRAGMA user_version").fetchone()[0] != version:
        raise DamagedIndexError("another version of whichtests wrote it")
