"""Each released format, as that release wrote it. Add to the folder, and never rewrite what is in it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.product import whichtests

from whichtests import History

RELEASED = Path(__file__).parent / "released"


def assert_holds(repo, export):
    """Later releases may add keys."""
    stored = [json.loads(line) for line in export.read_text(encoding="utf-8").splitlines()]
    now = [json.loads(line) for line in whichtests(repo, "history", "export").out.splitlines()]
    assert [{key: line[key] for key in old} for old, line in zip(stored, now, strict=True)][1:] == stored[1:]
    with History.open(repo.path / ".whichtests" / "history.db") as history:
        assert history.order(["test_tax.py", "test_cart.py"]) == ["test_cart.py", "test_tax.py"]


@pytest.mark.parametrize("name", ["format-1"])
def test_a_stored_history_opens_whole(repo, name):
    (repo.path / ".whichtests").mkdir()
    with closing(sqlite3.connect(repo.path / ".whichtests" / "history.db")) as database:
        database.executescript((RELEASED / f"{name}.sql").read_text(encoding="utf-8"))
    assert_holds(repo, RELEASED / f"{name}.jsonl")


@pytest.mark.parametrize("name", ["format-1"])
def test_an_export_merges_whole(repo, name):
    assert whichtests(repo, "history", "merge", str(RELEASED / f"{name}.jsonl")).status == 0
    assert_holds(repo, RELEASED / f"{name}.jsonl")
