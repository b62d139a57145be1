"""What the analysis cannot see widens the selection, and is reported."""

import re

import pytest
from support.product import affected, after_change, must_or_should, reasons, select, tiers, whichtests
from support.projects import NET_CHANGES, PRICES, SHOP, SHOP_TESTS, manifest, vitest_file


def package(name, **fields):
    return {
        f"packages/{name}/package.json": manifest(name=name, main="index.ts", **fields),
        f"packages/{name}/index.ts": f"export const {name} = () => 1\n",
        f"packages/{name}/own.test.ts": vitest_file("./index", name),
    }


MONOREPO = {
    "package.json": manifest(workspaces=["packages/*"], scripts={"test": "vitest"}),
    **package("core"),
    **package("declares", dependencies={"core": "*"}),
    **package("further", dependencies={"declares": "*"}),
    **package("imports"),
    **package("apart"),
    "packages/imports/index.ts": "export { core as imports } from '../core'\n",
}


@pytest.mark.parametrize(
    ("path", "packages"),
    [
        ("packages/core/blob.bin", "core declares further imports"),
        ("packages/further/blob.bin", "further"),
        ("blob.bin", "core declares further imports apart"),
    ],
)
def test_an_unexplained_file_selects_its_package_and_the_dependents(repo, path, packages):
    answer = after_change(repo, MONOREPO, {path: b"\0"})
    assert tiers(answer) == {f"packages/{name}/own.test.ts": 2 for name in packages.split()}
    assert [notice["file"] for notice in answer["unknowns"]] == [path]


def test_python_packages_widen_by_their_requirements(repo):
    needs = {"my_core": "", "api": '"My-Core>=1"', "apart": '"my-core-extras"'}
    files = {
        f"{name}/pyproject.toml": f'[project]\nname = "{name}"\ndependencies = [{needs[name]}]\n' for name in needs
    }
    files |= {f"{name}/tests/test_{name}.py": "" for name in needs}
    assert affected(repo, files, {"my_core/blob.bin": b"\0"}) == {
        "my_core/tests/test_my_core.py",
        "api/tests/test_api.py",
    }


@pytest.mark.parametrize("path", ["blob.bin", 'odd "name" [é].bin'])
def test_the_setting_in_the_notice_quiets_it(shop, path):
    shop.write({path: b"\0"})
    setting = re.search(r"Could not see\n.*; (ignore = \[.*\]), or ", whichtests(shop).out)[1]
    shop.write({"whichtests.toml": setting})
    answer = select(shop)
    assert (answer["tests"], answer["unknowns"]) == ([], [])


@pytest.mark.parametrize("name", ["shop/letter.html", "README.md"])
def test_data_and_documents_select_the_code_that_names_them(repo, name):
    files = SHOP | {"shop/mail.py": f"def send():\n    return open('{name}')\n", name: "Dear"}
    answer = after_change(repo, files, {name: "Hello"})
    assert reasons(answer) == {"checks/test_send.py": f"test_send → send (shop/mail.py) → {name}"}
    assert (tiers(answer), answer["unknowns"]) == ({"checks/test_send.py": 2}, [])


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (PRICES + "def broken(:\n", "syntax error near line"),
        (f"# café\n{PRICES}".encode("latin-1"), "not in UTF-8"),
        (PRICES.encode("utf-16"), "not in UTF-8"),
        (b"\0\1\2", "binary"),
        (PRICES + "#" * 2_000_000, "larger than 2 MB"),
    ],
    ids=["syntax", "latin-1", "utf-16", "binary", "huge"],
)
def test_an_unreadable_file_is_one_symbol(shop, content, problem):
    shop.write({"shop/prices.py": content})
    answer = select(shop)
    assert must_or_should(answer) == SHOP_TESTS - {"checks/test_send.py"}
    assert [(one["file"], problem in one["reason"]) for one in answer["unknowns"]] == [("shop/prices.py", True)]


def test_what_other_programs_leave_lying_about_selects_nothing(repo):
    assert affected(repo, SHOP, {".coverage": b"\0", "tests/.DS_Store": b"\0"}) == set()


def test_a_change_is_followed_through_an_unreadable_file(repo):
    answer = after_change(repo, SHOP | {"shop/cart.py": SHOP["shop/cart.py"] + "def broken(:\n"}, NET_CHANGES)
    assert "checks/test_total.py" in must_or_should(answer)
    assert [notice["file"] for notice in answer["unknowns"]] == ["shop/cart.py"]


def test_unpacking_in_a_bare_tuple_is_no_syntax_error(shop):
    prices = "def net():\n    return 'é', *(one for one in [1]), *[label]\n\n\ndef label():\n    return 'price'\n"
    shop.commit("Unpack", {"shop/prices.py": prices})
    shop.write({"shop/prices.py": prices.replace("[1]", "[2]")})
    answer = select(shop)
    assert (answer["changed"][0]["symbols"], answer["unknowns"]) == (["net"], [])
