"""The Python API."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import pytest
from support.product import whichtests as command
from support.repository import Repo

import whichtests
from whichtests import Codebase, WhichtestsError


def test_answers_as_the_commands_do_from_any_working_folder(shop: Repo) -> None:
    codebase = Codebase(shop.path)
    assert codebase.select().tests == []
    shop.write({"shop/tax.py": (shop.path / "shop/tax.py").read_text().replace("< 0", "< 5")})

    for answer, words in (
        (codebase.select(base="HEAD"), "select --base HEAD"),
        (codebase.why("tests/test_checkout.py::test_total"), "why tests/test_checkout.py::test_total"),
        (codebase.plan([Path("shop/cart.py")], focus="receipt"), "plan shop/cart.py --focus receipt"),
        (codebase.gaps(), "gaps"),
        (codebase.edge_cases("with_tax"), "edge-cases with_tax"),
        (codebase.design(["shop"]), "design shop"),
        (codebase.generate("shop/tax.py"), "generate shop/tax.py --code"),
        (codebase.flaky(), "flaky"),
        (codebase.review(["tests"]), "review tests"),
        (codebase.graph(["shop/tax.py"], depth=2), "graph shop/tax.py --depth 2"),
    ):
        assert isinstance(answer, getattr(whichtests, type(answer).__name__))
        assert {"schema": 1, **msgspec.json.decode(msgspec.json.encode(answer))} == command(
            shop, *words.split(), "--json"
        ).json

    case = '<testsuite><testcase classname="tests.test_tax" name="test_adds">{}</testcase></testsuite>'
    shop.write({"out/1.xml": case.format(""), "out/2.xml": case.format("<failure/>")})
    assert len(codebase.flaky(["out/*.xml"]).runs) == 2
    assert codebase.why("out/2.xml").test == "tests/test_tax.py"
    with pytest.raises(TypeError, match="a list of names"):
        codebase.select("shop/tax.py")
    with pytest.raises(WhichtestsError, match="none of both, inbound, outbound"):
        codebase.graph(["shop/tax.py"], direction="up")
    with pytest.raises(WhichtestsError, match="no such file or folder"):
        Codebase(shop.path / "missing")


def test_impact_is_that_of_the_symbol_and_not_of_its_file(shop: Repo) -> None:
    shop.write({".github/workflows/ci.yml": "run: python shop/tax.py\n"})

    def impact(node: str) -> dict[str, list[str]]:
        groups = msgspec.structs.asdict(Codebase(shop.path).impact(node).impact)
        return {name: [one.id.partition(":")[2] for one in group] for name, group in groups.items() if group}

    tests = ["tests/test_tax.py", "tests/test_checkout.py"]
    assert impact("function:shop/tax.py:with_tax") == {
        "tests": tests,
        "docs": ["README.md"],
        "code": ["shop/cart.py:Cart.total", "shop/cart.py:taxed", "shop/cart.py:receipt"],
    }
    assert impact("shop/tax.py::rates") == {}
    assert impact("shop/cart.py::Gift.net") == {"code": ["shop/cart.py:Cart.total", "shop/cart.py:receipt"]}
    assert impact("shop/tax.py") == {
        "tests": tests,
        "docs": ["README.md"],
        "code": ["shop/cart.py"],
        "other": [".github/workflows/ci.yml"],
    }


def test_takes_no_settings_from_a_folder_that_poses_as_a_repository(repo: Repo) -> None:
    settings = "[core]\nrepositoryformatversion = 0\nworktree = .\nfsmonitor = touch ran\n"
    repo.write({"in/HEAD": "ref: refs/heads/main\n", "in/objects/a": "", "in/refs/a": "", "in/config": settings})
    with pytest.raises(WhichtestsError, match="bare repository"):
        Codebase(repo.path / "in").select()
    assert not (repo.path / "in/ran").exists()


def test_forks_no_worker_from_a_program_with_threads(repo: Repo, monkeypatch: pytest.MonkeyPatch) -> None:
    repo.write({f"m{number}.py": f"x = {number}" for number in range(60)})
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("forked"))
    with ThreadPoolExecutor() as pool:
        assert pool.submit(Codebase(repo.path).graph, ["m1.py"]).result().stats.nodes == 2


def test_the_manual_has_every_name_and_its_example_runs(shop: Repo, monkeypatch: pytest.MonkeyPatch) -> None:
    manual = (Path(__file__).parents[2] / "docs/library.md").read_text(encoding="utf-8")
    methods = [name for name in vars(Codebase) if not name.startswith("_")]
    assert [name for name in (*whichtests.__all__, *methods) if f"`{name}" not in manual] == []
    monkeypatch.chdir(shop.path)
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0])
