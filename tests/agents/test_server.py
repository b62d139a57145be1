"""`whichtests mcp`, through the SDK's own client, which also checks each answer against its schema."""

import json
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import anyio
import pytest
import yaml
from support.product import select, whichtests
from support.repository import Repo, environment

Scenario = Callable[["Agent"], Awaitable[None]]


class Agent:
    def __init__(self, client: Any) -> None:
        self.client = client

    async def ask(self, tool: str, **arguments: object) -> Any:
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        assert len(result.content[0].text.encode()) <= 40_000
        return result.structured_content

    async def refusal(self, tool: str, **arguments: object) -> str:
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return str(result.content[0].text)


def converse(scenario: Scenario, folder: Path, mode: str, *options: str) -> None:
    # The SDK takes a second to import, which only these tests should pay.
    from mcp import Client, StdioServerParameters

    async def run() -> None:
        words = ["-P", "-m", "whichtests", "mcp", *options]
        server = StdioServerParameters(command=sys.executable, args=words, cwd=folder, env=environment())
        async with Client(server, mode=mode) as client:
            await scenario(Agent(client))

    anyio.run(run)


def test_every_tool_answers_for_the_files_as_they_are_now(shop: Repo) -> None:
    # None of this may run, whoever would import or start it.
    trap = "open('ran', 'w')"
    shop.commit("Traps", {"msgspec.py": trap, "whichtests.toml": f'commands.pytest = "python -c {trap}"'})
    tax = (shop.path / "shop/tax.py").read_text()

    async def scenario(agent: Agent) -> None:
        assert agent.client.protocol_version == "2026-07-28"
        tools = (await agent.client.list_tools()).tools
        manual = (Path(__file__).parents[2] / "docs/agents.md").read_text(encoding="utf-8")
        for tool in tools:
            assert (tool.annotations.read_only_hint, tool.annotations.open_world_hint) == (True, False)
            assert [name for name in (tool.name, *tool.input_schema["properties"]) if f"`{name}`" not in manual] == []

        before = await agent.ask("get_impact", filePath="shop/tax.py", nodeId=None)
        assert before["targetNodeId"] == "file:shop/tax.py"
        assert before["impact"]["code"] == [{"id": "file:shop/cart.py", "path": "shop/cart.py"}]

        shop.write({"shop/tax.py": tax.replace("< 0", "< 5") + "\ndef free():\n    return with_tax(5)\n"})
        assert await agent.ask("select", mode="detailed") == select(shop)
        around = await agent.ask("get_relationships", nodeId="function:shop/tax.py:free", direction="outbound")
        assert [(edge["type"], edge["to"]) for edge in around["edges"]] == [("calls", "function:shop/tax.py:with_tax")]
        assert (await agent.ask("why", test="tests/test_checkout.py"))["suspects"][0]["symbol"] == "with_tax"
        assert "with_tax" in {one["symbol"] for one in (await agent.ask("plan"))["proposals"]}
        assert "rates" in {one["symbol"] for one in (await agent.ask("gaps"))["gaps"]}
        cases = (await agent.ask("edge_cases", function="function:shop/tax.py:with_tax"))["cases"]
        assert "with_tax(4)" in {one["call"] for one in cases}
        assert (await agent.ask("design", targets=["shop/tax.py"]))["cases"]
        assert "pytest.raises(ValueError" in (await agent.ask("generate", target="shop/tax.py"))["code"]
        assert (await agent.ask("flaky"))["runs"] == []
        assert "test_net" in {one["symbol"] for one in (await agent.ask("review"))["findings"]}

    converse(scenario, shop.path, "auto")
    assert shop.git("status", "--porcelain") == "M shop/tax.py"


def test_an_older_client_gets_long_answers_in_parts_and_nothing_from_outside(shop: Repo, tmp_path: Path) -> None:
    many = [f"tests/{'long_' * 20}/test_{number:03}.py" for number in range(140)]
    shop.write(dict.fromkeys(many, "import shop.tax\n\ndef test_it():\n    assert shop.tax.rates()\n"))
    outside = Repo(tmp_path / "outside")
    outside.write({"lcov.info": "SF:shop/tax.py\nDA:1,1\nend_of_record\n", "inner/a.py": ""})
    (shop.path / "link").symlink_to(outside.path)
    (shop.path / "lcov.info").symlink_to(outside.path / "lcov.info")

    async def scenario(agent: Agent) -> None:
        assert agent.client.protocol_version == "2025-11-25"
        for tool, arguments, message in (
            ("select", {"path": str(outside.path)}, "outside the server's roots"),
            ("select", {"path": "link"}, "outside the server's roots"),
            ("flaky", {"reports": ["../outside"]}, "outside the server's roots"),
            ("get_impact", {"nodeId": "function:link/a.py:f"}, "outside the server's roots"),
            ("select", {"path": str(outside.path / "inner")}, "part of a project outside"),
            ("gaps", {}, "lcov.info: it leads outside"),
            ("get_impact", {}, "either filePath or nodeId"),
            ("get_relationships", {"nodeId": "file:a", "direction": "up"}, "both, inbound, outbound"),
            ("query_graph", {"rootNodeIds": ["file:a"], "limit": 0}, "$.limit"),
            ("select", {"files": ["a\0"]}, "$.files"),
            ("select", {"bass": "HEAD"}, "The arguments are"),
        ):
            assert message in await agent.refusal(tool, **arguments)

        first = await agent.ask("select", files=["shop/tax.py"])
        assert len(json.dumps(first, separators=(",", ":"), ensure_ascii=False).encode()) <= 12_000
        assert first["commands"]["quick"] == ["whichtests run --affected --files=shop/tax.py"]
        (cut,) = first["cut"]
        rest = await agent.ask("select", files=["shop/tax.py"], mode="detailed", part=cut["part"], offset=cut["next"])
        assert "cut" not in rest
        assert [one["path"] for one in first["tests"] + rest["tests"]] == [
            one["path"] for one in select(shop, "shop/tax.py")["tests"]
        ]
        planned = whichtests(shop, *first["commands"]["quick"][0].split()[1:], "--dry-run")
        assert (planned.status, many[-1] in planned.out, "test_net" in planned.out) == (0, True, False)

        asked = {"rootNodeIds": ["file:shop/tax.py"], "includeEdges": ["imports"], "bidirectional": True}
        page = await agent.ask("query_graph", **asked, limit=1000)
        assert page["pagination"] == {"offset": 0, "limit": len(page["nodes"]), "total": 146, "hasMore": True}
        assert {edge[end] for edge in page["edges"] for end in ("from", "to")} == {one["id"] for one in page["nodes"]}

        (shop.path / ".whichtests/history.db").symlink_to(outside.path / "made.db")
        assert "is a link" in await agent.refusal("flaky")

    converse(scenario, tmp_path, "legacy", "--root", str(shop.path), "--root", str(outside.path / "inner"))
    assert sorted(one.name for one in outside.path.iterdir()) == [".git", "inner", "lcov.info"]


def test_says_what_to_install_without_the_sdk(repo: Repo, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "mcp", None)
    refusal = whichtests(repo, "mcp")
    assert (refusal.status, refusal.out, "whichtests[mcp]" in refusal.err) == (2, "", True)


def test_installs_a_skill_whose_commands_work(shop: Repo) -> None:
    assert whichtests(shop, "skill", ".claude/skills").status == 0
    text = (shop.path / ".claude/skills/whichtests/SKILL.md").read_text(encoding="utf-8")
    assert text == whichtests(shop, "skill").out
    assert whichtests(shop, "skill", ".claude/skills").status == 2

    head = yaml.safe_load(text.split("---\n")[1])
    assert (head["name"], 0 < len(head["description"]) <= 1024) == ("whichtests", True)
    lines = [part.split()[1:] for part in text.split("`") if part.startswith("whichtests ")]
    assert len(lines) > 10
    for words in lines:
        usage = whichtests(shop, words[0], "--help").out
        assert [word for word in (f"whichtests {words[0]}", *words) if word[0] in "w-" and word not in usage] == []
