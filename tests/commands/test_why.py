import pytest
from support.product import after_change, whichtests
from support.projects import AREA, AREA_CHANGES, NET_CHANGES, PRICES, SHOP, WEB, pytest_file

CART_CHANGES = {"shop/cart.py": SHOP["shop/cart.py"].replace("net()", "net() + 1")}


def why(where, *arguments):
    return whichtests(where, "why", "--json", *arguments).json


def symbols(answer):
    return [suspect["symbol"] for suspect in answer["suspects"]]


def test_suspects_come_nearest_first_with_chain_and_line(edited):
    edited.write(CART_CHANGES)
    answer = why(edited, "checks/test_total.py")
    assert (answer["schema"], answer["selected"], answer["tier"]) == (1, True, 1)
    assert [(one["file"], one["line"], one["symbol"], one["chain"]) for one in answer["suspects"]] == [
        ("shop/cart.py", 4, "total", ["test_total", "total (shop/cart.py)"]),
        ("shop/prices.py", 1, "net", ["test_total", "total (shop/cart.py)", "net (shop/prices.py)"]),
    ]


def test_each_suspect_has_its_commit_when_there_are_several(shop):
    shop.git("switch", "--quiet", "--create", "topic")
    first = shop.commit("Raise the price", NET_CHANGES)
    assert why(shop, "test_total")["suspects"][0]["commit"] is None
    shop.commit("Add a fee", CART_CHANGES)
    shop.commit("Reword the label", {"shop/prices.py": NET_CHANGES["shop/prices.py"].replace("'price'", "'cost'")})
    assert [one["commit"]["subject"] for one in why(shop, "test_total")["suspects"]] == ["Add a fee", "Raise the price"]
    assert f"in {first[:7]} Raise the price" in whichtests(shop, "why", "test_total").out
    shop.write({"shop/cart.py": SHOP["shop/cart.py"].replace("net()", "net() + 2")})
    assert why(shop, "test_total")["suspects"][0]["commit"] is None


def test_a_deletion_comes_before_the_import_that_it_breaks(shop):
    shop.write({"shop/mail.py": None})
    first = why(shop, "test_send")["suspects"][0]
    assert (first["file"], first["symbol"], first["change"]) == ("shop/mail.py", "send", "removed")


def test_a_test_left_out_is_told_what_it_loads_and_why_that_is_harmless(shop):
    shop.write({"shop/prices.py": PRICES.replace("'price'", "'cost'")})
    answer = why(shop, "test_total")
    assert (answer["selected"], answer["suspects"]) == (False, [])
    assert whichtests(shop, "why", "test_total").out.endswith(
        "  shop/prices.py  loaded through shop/cart.py\n"
        "      label is used by test_label (checks/test_label.py), which it does not reach\n"
    )


def test_a_class_may_be_reached_without_the_member(repo):
    cart = "class Cart:\n    def total(self):\n        return 1\n"
    after_change(
        repo, {"cart.py": cart, "test_new.py": pytest_file("cart", "Cart")}, {"cart.py": cart.replace("1", "2")}
    )
    assert "it uses Cart, but nothing that it reaches uses .total" in whichtests(repo, "why", "test_new").out


@pytest.mark.parametrize(
    ("after", "flags", "words"),
    [
        ({}, [], "is not selected: nothing changed."),
        (AREA_CHANGES, [], "the test does not load it"),
        (AREA_CHANGES, ["--no-graph"], "the test neither bears its name nor imports it"),
        ({"src/area.ts": AREA.replace("width", "height")}, [], "it differs only in types"),
        ({"src/menu.ts": f"// Menu.\n{WEB['src/menu.ts']}"}, [], "it differs only in comments"),
        ({"blob.bin": b"\0"}, [], "ignored in the settings"),
    ],
)
def test_every_kind_of_change_has_its_reason_for_leaving_a_test_out(repo, after, flags, words):
    repo.commit("First", WEB | {"whichtests.toml": 'ignore = ["*.bin"]'})
    repo.write(after)
    assert words in whichtests(repo, "why", "menu.test.ts", *flags).out


def test_a_file_without_a_chain_is_a_suspect_too(shop):
    shop.write({"blob.bin": b"\0"})
    answer = why(shop, "test_send")
    assert ([one["file"] for one in answer["suspects"]], answer["unreached"]) == (["blob.bin"], [])


def test_one_case_narrows_the_suspects(repo):
    test = """
        from shop.prices import label, net
        def test_price(): net()
        def test_price_label(): label()
        def test_nothing(): pass
        class TestLabel:
            def test_it(self): label()
    """
    after_change(repo, SHOP | {"test_all.py": test}, {"shop/prices.py": PRICES.replace("return", "yield")})
    assert symbols(why(repo, "test_all.py::test_price[1-a]")) == ["net"]
    assert symbols(why(repo, "test_all.py::TestLabel::test_it")) == ["label"]
    assert symbols(why(repo, "test_price_label")) == ["label"]
    for case, remark in [("test_nothing", "itself reaches no change"), ("test_typo", "Found no test named test_typo")]:
        assert sorted(symbols(why(repo, f"test_all.py::{case}"))) == ["label", "net"]
        assert remark in whichtests(repo, "why", f"test_all.py::{case}").out


def test_a_javascript_case_goes_by_its_title(repo):
    test = """
        import { test } from 'vitest'
        import { area } from './area'
        import { menu } from './menu'
        test('measures [cm]', () => area())
        test('lists dishes', () => menu())
    """
    after_change(repo, WEB | {"src/all.test.ts": test}, AREA_CHANGES | {"src/menu.ts": "export function menu() {}"})
    assert symbols(why(repo, "all.test.ts::lists dishes")) == ["menu"]
    assert symbols(why(repo, "src/all.test.ts > a group > lists dishes")) == ["menu"]
    assert symbols(why(repo, "lists dishes")) == ["menu"]
    assert symbols(why(repo, "all.test.ts::measures [cm]")) == ["area"]


@pytest.mark.parametrize(
    "name", ["test_net.py", "checks/test_net.py", "test_net", "test_net.py:4:1", "../checks/test_net.py"]
)
def test_the_ways_to_name_a_test(edited, name):
    assert why(edited.path / "checks", name)["test"] == "checks/test_net.py"


def test_an_ambiguous_name_asks_for_the_path(shop):
    shop.write({"more/test_net.py": ""})
    status, _, err = whichtests(shop, "why", "test_net.py")
    assert status == 2
    assert "checks/test_net.py and more/test_net.py: give its path" in err
