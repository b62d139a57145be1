"""After any sequence of edits, renames, deletions and branch switches, a cached answer equals a fresh one."""

import os
import sqlite3
from contextlib import closing
from itertools import product
from random import Random

import pytest
from support import random_projects, random_solutions
from support.product import select

SEEDS = int(os.environ.get("PROPERTY_SEEDS", "4"))
STEPS = 14


def take_a_step(random, repo, kind):
    present = [path for path in kind.PATHS if (repo.path / path).exists()]
    path, action = random.choice(present), random.random()
    text = (repo.path / path).read_text()
    if action < 0.35 and path not in (*kind.SETTINGS, *kind.DATA):
        cut = random.choice([0, len(text)])
        repo.write({path: text[:cut] + kind.random_line(random, path) + text[cut:]})
    elif action < 0.65:
        path = random.choice(kind.PATHS)
        repo.write({path: kind.random_file(random, path)})
    elif action < 0.75:
        repo.write({path: None})
    elif action < 0.85:
        repo.write({path: None})
        repo.write({random.choice([other for other in kind.PATHS if other[-3:] == path[-3:]]): text})
    elif action < 0.92:
        repo.commit()
    else:
        repo.commit()
        repo.git("switch", "--quiet", random.choice(["main", "work"]))


def answer_and_links(repo, folder, monkeypatch):
    """A stale link may not show in this answer, but would in a later one."""
    monkeypatch.setenv("WHICHTESTS_DIR", str(folder))
    answer = select(repo, "--base", "main")
    with closing(sqlite3.connect(folder / "index.db")) as index:
        return answer, set(index.execute("SELECT * FROM edges"))


@pytest.mark.parametrize(
    ("kind", "seed"),
    [*product([random_projects], range(SEEDS)), *product([random_solutions], range(SEEDS // 2))],
    ids=lambda value: getattr(value, "__name__", None),
)
def test_a_cached_answer_equals_a_fresh_one(repo, tmp_path, monkeypatch, seed, kind):
    random, selecting = Random(seed), 0
    repo.commit("Start", {path: kind.random_file(random, path) for path in kind.PATHS if random.random() < 0.7})
    repo.git("switch", "--quiet", "--create", "work")
    for step in range(STEPS):
        take_a_step(random, repo, kind)
        cached = answer_and_links(repo, tmp_path / "cache", monkeypatch)
        fresh = answer_and_links(repo, tmp_path / f"fresh-{step}", monkeypatch)
        assert cached[1] == fresh[1], f"step {step}"
        assert cached[0] == fresh[0], f"step {step}"
        selecting += bool(fresh[0]["tests"])
    assert selecting, "the steps never selected a test, so they prove little"
