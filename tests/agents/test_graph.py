"""The command `graph`."""

from typing import Any

from support.product import whichtests
from support.repository import Repo

WITH_TAX, TOTAL = "function:shop/tax.py:with_tax", "method:shop/cart.py:Cart.total"


def graph(repo: Repo, *arguments: str) -> Any:
    return whichtests(repo, "graph", *arguments).json


def ids(answer: Any) -> list[str]:
    return [node["id"] for node in answer["nodes"]]


def edges(answer: Any) -> list[tuple[str, str, str]]:
    return [(edge["from"], edge["type"], edge["to"]) for edge in answer["edges"]]


def test_names_each_kind_of_edge_and_both_directions_agree(shop: Repo) -> None:
    for number in range(3):
        shop.commit("Both", {"shop/rates.json": f"[{number}]", "docs/other.md": str(number)})
    whole = graph(shop, "shop/tax.py", "--depth", "20")

    assert set(edges(whole)) >= {
        ("file:shop/cart.py", "imports", "file:shop/tax.py"),
        ("file:shop/tax.py", "contains", WITH_TAX),
        ("class:shop/cart.py:Cart", "contains", TOTAL),
        (TOTAL, "calls", WITH_TAX),
        (TOTAL, "calls", "method:shop/cart.py:Cart.net"),
        ("function:tests/test_net.py:test_net", "calls", "method:shop/cart.py:Cart.__init__"),
        ("function:shop/cart.py:taxed", "references", WITH_TAX),
        (WITH_TAX, "references", "variable:shop/tax.py:RATE"),
        ("function:shop/tax.py:rates", "references", "file:shop/rates.json"),
        ("class:shop/cart.py:Gift", "inherits", "class:shop/cart.py:Cart"),
        ("method:shop/cart.py:Gift.net", "inherits", "method:shop/cart.py:Cart.net"),
    }
    assert [edge for edge in whole["edges"] if len(edge) > 3] == [
        {"from": "function:shop/cart.py:receipt", "to": TOTAL, "type": "calls", "inferred": True},
        {"from": "file:shop/rates.json", "to": "file:docs/other.md", "type": "co_changes_with", "commits": 4},
    ]
    inbound, outbound = (
        {edge for edge in edges(graph(shop, *ids(whole), "--direction", way)) if edge[1] != "co_changes_with"}
        for way in ("inbound", "outbound")
    )
    assert inbound == outbound
    assert len(inbound) + 1 == whole["stats"]["edges"]

    pages = [graph(shop, "shop/tax.py", "--depth=20", "--limit=9", f"--offset={start}") for start in (0, 9, 18)]
    assert [page["pagination"]["hasMore"] for page in pages] == [True, True, False]
    assert [one for page in pages for one in ids(page)] == ids(whole)
    assert sorted(one for page in pages for one in edges(page)) == sorted(edges(whole))


def test_keeps_to_a_depth_a_direction_and_types(shop: Repo) -> None:
    callers = graph(shop, "shop/tax.py::with_tax", "--direction=inbound", "--edge=calls")
    assert ids(callers) == [WITH_TAX, TOTAL, "function:tests/test_tax.py:test_adds"]
    assert callers["nodes"][1] == {
        "id": TOTAL,
        "type": "method",
        "path": "shop/cart.py",
        "name": "Cart.total",
        "line": 10,
        "endLine": 11,
        "depth": 1,
    }
    methods = graph(shop, "file:shop/cart.py", "--depth=2", "--edge=contains", "--type=method")
    assert methods["stats"]["nodeTypes"] == {"method": 4, "file": 1}
    assert ids(graph(shop, TOTAL, "--direction=outbound", "--exclude-type=method")) == [TOTAL, WITH_TAX]
    assert ids(whichtests(shop.path / "shop", "graph", "tax.py", "--depth=0").json) == ["file:shop/tax.py"]
    assert ids(graph(shop, "with_tax", "--depth=0")) == [WITH_TAX]
    assert ids(graph(shop, "shop/cart.py:11", "--depth=0")) == ids(graph(shop, "Cart.total", "--depth=0")) == [TOTAL]

    for name, message in {
        "shop/cart.py::total": TOTAL,
        "tax.py": "the nearest are shop/tax.py",
        "shop": "is a folder",
        "function:with_tax": "function:PATH:NAME",
        "../elsewhere.py": "outside the project",
    }.items():
        refusal = whichtests(shop, "graph", name)
        assert (refusal.status, refusal.out) == (2, "")
        assert message in refusal.err


def test_reads_csharp_into_the_same_nodes_and_edges(repo: Repo) -> None:
    repo.write(
        {
            "Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk"/>',
            "ITax.cs": "namespace Shop; public interface ITax { int Add(int cents); }",
            "Vat.cs": "namespace Shop; public class Vat : ITax { public int Add(int cents) => cents + 1; }",
            "Cart.cs": "namespace Shop; public class Cart { public int Total(ITax tax) => tax.Add(1); }",
        }
    )
    assert set(edges(graph(repo, "ITax.cs", "--depth=3"))) >= {
        ("file:Cart.cs", "imports", "file:ITax.cs"),
        ("class:Vat.cs:Vat", "inherits", "class:ITax.cs:ITax"),
        ("method:Vat.cs:Vat.Add", "inherits", "method:ITax.cs:ITax.Add"),
        ("method:Cart.cs:Cart.Total", "calls", "method:ITax.cs:ITax.Add"),
    }


def test_draws_names_as_text(repo: Repo) -> None:
    odd = 'a"]; <b>&#.ts'
    repo.write(
        {odd: "import { one } from './one'\nexport const two = () => one()\n", "one.ts": "export function one() {}"}
    )

    assert whichtests(repo, "graph", "one.ts::one", "--edge=calls", "--format=mermaid").out.splitlines() == [
        "flowchart LR",
        '    n0("one<br>one.ts")',
        '    n1("two<br>a#34;#93;#59; #60;b#62;#38;#35;.ts")',
        "    n1 -->|calls| n0",
        "    style n0 stroke-width:3px",
    ]
    assert whichtests(repo, "graph", "one.ts", "--edge=imports", "--format=dot").out.splitlines()[2:] == [
        '    n0 [label="one.ts", shape=note, penwidth=3];',
        r'    n1 [label="a\"]; <b>&amp;#.ts", shape=note];',
        '    n1 -> n0 [label="imports"];',
        "}",
    ]
