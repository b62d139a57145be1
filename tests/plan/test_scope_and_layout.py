"""What a plan is about, and how it reads."""

import os
import pty
import subprocess

import pytest
from support.product import COMMAND, whichtests

LIMITED = 'def {0}(size: int) -> int:\n    if size > {1}:\n        raise ValueError("too big")\n    return size\n'
TEST = "from shop.{0} import {1}\n\n\ndef test_{1}_of_one():\n    assert {1}(1) == 1\n"
NAMES = {"boxes": "pack", "bags": "fill", "crates": "nail", "tins": "seal"}


def sources(limit):
    return {f"shop/{file}.py": LIMITED.format(name, limit) for file, name in NAMES.items()}


@pytest.fixture
def shop(repo):
    tests = {f"tests/test_{file}.py": TEST.format(file, name) for file, name in NAMES.items()}
    repo.commit("Start", {"pyproject.toml": "[tool.pytest.ini_options]\n", "shop/__init__.py": ""} | tests | sources(9))
    return repo


def symbols(repo, *arguments):
    return {one["symbol"] for one in whichtests(repo, "plan", "--json", *arguments).json["proposals"]}


def test_named_files_and_folders_count_in_whole(shop):
    answer = whichtests(shop, "plan", "--json", "shop/bags.py").json

    assert (answer["scope"], [one["input"] for one in answer["proposals"]]) == ("files", ["fill(9), and fill(10)"])
    assert symbols(shop, "shop") == set(NAMES.values())


def test_without_a_change_the_whole_project_needs_a_yes(shop):
    refused = whichtests(shop, "plan")

    assert (refused.status, refused.out) == (2, "")
    assert "--yes" in refused.err
    assert symbols(shop, "--yes") == set(NAMES.values())


def test_focus_narrows_to_a_symbol_a_file_or_a_test_and_size_is_judged_after(shop):
    shop.write(sources(20))

    assert whichtests(shop, "plan", "--json").json["size"] == "medium"
    narrowed = whichtests(shop, "plan", "--json", "--focus", "pack").json
    assert (narrowed["size"], narrowed["tests"]) == ("small", ["tests/test_boxes.py"])
    assert "test_bags" not in narrowed["commands"][0]
    assert symbols(shop, "--focus", "only pack and seal, please") == {"pack", "seal"}
    assert symbols(shop, "--focus", "shop/bags.py") == symbols(shop, "--focus", "bags") == {"fill"}
    assert symbols(shop, "--focus", "test_crates.py") == symbols(shop, "--focus", "test_nail_of_one") == {"nail"}
    missed = whichtests(shop, "plan", "--focus", "pakc")
    assert missed.status == 2
    assert "pack" in missed.err


def test_a_small_change_is_answered_in_a_few_sentences(shop):
    shop.write({"shop/bags.py": LIMITED.format("fill", 20)})
    lines = [line for line in whichtests(shop, "plan").out.splitlines() if line]

    assert len(lines) == 3
    assert lines[0].startswith("Test plan: small, focused mode (")
    assert all(part in lines[2] for part in ("TP-001", "fill(21)", "shop/bags.py:2", "tests/test_bags.py"))


def test_the_full_layout_has_its_parts_in_order(shop):
    shop.write(sources(20) | {"shop/tins.py": "def seal(sizes: list[int]) -> float:\n    return 1 / len(sizes)\n"})
    text = whichtests(shop, "plan").out

    parts = ["medium, full mode", "Summary", "biggest gap", "Start with TP-001", "Themes", "Tests to add"]
    parts += ["TP-001 HIGH [coverage]", "Blocked by a production change", "Counts", "Scope"]
    assert sorted(parts, key=text.index) == parts


def test_it_writes_nothing(shop):
    shop.write(sources(20))
    before = shop.git("status", "--porcelain")

    assert whichtests(shop, "plan").status == 0
    assert shop.git("status", "--porcelain") == before


@pytest.mark.parametrize(("typed", "is_planned"), [(b"y\n", True), (b"n\n", False)])
def test_a_terminal_is_asked_before_the_whole_project_is_planned(shop, typed, is_planned):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed)
    done = subprocess.run([*COMMAND, "plan"], cwd=shop.path, stdin=terminal, capture_output=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)

    assert b"Plan all 5 source files?" in done.stderr
    assert (done.returncode, b"TP-001" in done.stdout) == (0, is_planned)


def test_line_ends_a_mark_and_a_rename_make_no_difference(shop):
    shop.write({"shop/bags.py": LIMITED.format("fill", 20)})
    clean = whichtests(shop, "plan", "--json").json["proposals"]
    shop.write({"shop/bags.py": ("\ufeff" + LIMITED.format("fill", 20)).replace("\n", "\r\n").encode()})
    assert whichtests(shop, "plan", "--json").json["proposals"] == clean

    shop.write({"shop/bags.py": None, "shop/sacks.py": LIMITED.format("fill", 20)})
    shop.git("add", "--all")
    [item] = whichtests(shop, "plan", "--json").json["proposals"]
    assert (item["file"], item["input"]) == ("shop/sacks.py", clean[0]["input"])


def test_a_file_that_cannot_be_parsed_is_named(shop):
    shop.write({"shop/bags.py": "def fill(:\n" * 6})

    assert whichtests(shop, "plan", "--json").json["notes"] == [
        "shop/bags.py could not be parsed, so its functions have no items."
    ]
