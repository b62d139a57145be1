"""The layout as GitHub's own Markdown parser renders it. Large plans are given as values: the caps need exact sizes."""

import html
import json
import re
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pytest
from cmarkgfm import github_flavored_markdown_to_html
from cmarkgfm.cmark import Options
from support import model_server
from support.github_server import Server, refusal
from support.product import whichtests
from support.pull_requests import FOLDER, Shop, enter_actions

from whichtests.github.findings import Report
from whichtests.model.changes import Base
from whichtests.planning.findings import Blocked, Plan, PlannedFile, Proposal
from whichtests.selection.findings import Gap
from whichtests.views.pull_request import as_comment

MARKER = "<!-- test-plan -->"
LIMIT = 65_536
MARKUP = (
    f"@team #1 GH-2 :tada: www.example.com https://example.com a@example.com {MARKER} <b>x</b> ![i](u) **b** ~~s~~ "
    "$x$ &amp; ##[error]x \\` `@user` ``` \n# Head\r\n::error::x\n/close"
)


def case(number: int, level: str = "unit", **fields: Any) -> Proposal:
    texts = dict.fromkeys(("analyst", "kind", "title", "symbol", "input", "expected", "rationale", "follow"), "text")
    usual = {"priority": "MED", "security": False, "file": "shop/cart.py", "line": 1, "destination": "tests/test.py"}
    return Proposal(id=f"TP-{number:03}", level=level, **(texts | usual | fields))


def report(text: str = "text", **fields: Any) -> Report:
    usual = {"base": Base("", ""), "scope": "change", "files": [], "size": "large", "mode": "full", "skipped": None}
    texts = dict.fromkeys(("focus", "size_reason", "risk_reason", "escalation"), text)
    plan = Plan(risk_class="one-way-door", **(usual | texts | fields))
    now = datetime(2030, 1, 2, 3, 4, tzinfo=UTC)
    return Report(plan=plan, generated_at=now, head="a" * 40, author=text, number=7, title=text, agent=text)


def rendered(markdown: str) -> str:
    return github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)


def headings(markdown: str, level: int) -> list[str]:
    return re.findall(rf"<h{level}>(?:<code>)?([^<]*)", rendered(markdown))


def listed(markdown: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?m)^- \[ \] \*\*TP-(\d+)", markdown)]


def assert_inert(markdown: str) -> None:
    assert markdown.count(MARKER) == 1
    assert not re.search(r"(?m)^\s*(::|/)|##\[|(?<!\w)@\w", markdown)
    page = rendered(markdown).replace(MARKER, "").replace("for #7", "")
    assert set(re.findall(r"<([!\w]+)", page)) <= {
        "h2",
        "h3",
        "p",
        "ul",
        "li",
        "input",
        "strong",
        "code",
        "pre",
        "blockquote",
    }
    prose = re.sub(r"(?s)<code.*?</code>", " ", page)
    assert not re.search(r"@\w|#\d|GH-\d|:tada:|<strong>b<", prose)


def test_offline_it_is_printed_in_order_and_nothing_is_written(shop: Shop, github: Server) -> None:
    result = whichtests(shop.repo, "plan", "--checklist")
    assert result.out.startswith(f"{MARKER}\n## Test plan for the local change at `{shop.head[:7]}`\n"), result.err
    assert re.findall(r"(?m)^- \*\*([\w ]+):", result.out) == ["Generated", "Author", "Scope", "Risk class"]
    assert headings(result.out, 3) == [
        f"Unit cases ({len(listed(result.out))})",
        "Integration cases (0)",
        "End-to-end cases (0)",
        "Chatbot cases (0)",
        "Coverage gaps (0)",
        "Existing tests to run (1)",
        "Rubric",
    ]
    assert "Add to: `tests/test_cart.py`" in result.out
    assert (github.requests, shop.repo.git("status", "--short")) == ([], "")


def test_a_checklist_has_ten_cases_but_every_one_of_security() -> None:
    cases = [case(n, "integration", security=True) for n in range(1, 13)] + [case(13, "integration")]
    text = as_comment(report(proposals=cases + [case(n) for n in range(14, 27)], more=5))
    assert headings(text, 3)[:2] == ["Unit cases (13)", "Integration cases (13)"]
    assert listed(text) == [*range(14, 24), *range(1, 13)]
    assert re.findall(r"<p>(\+\d+ more)</p>", rendered(text)) == ["+3 more", "+1 more"]
    assert "5 lesser cases" in text


@pytest.mark.parametrize(("files", "cases", "folders"), [(100, 40, 0), (101, 30, 8)])
def test_over_a_hundred_files_are_grouped_by_folder(files: int, cases: int, folders: int) -> None:
    paths = [f"packages/{'ab'[n % 2]}/src/file{n}.ts" for n in range(files)]
    levels = ("unit", "integration", "e2e", "chatbot")
    proposals = [case(n, levels[n // 2 % 4], file=paths[n]) for n in range(1, 41)]
    text = as_comment(report(files=[PlannedFile(path, "added", "domain", []) for path in paths], proposals=proposals))
    assert sorted(listed(text)) == list(range(1, cases + 1))
    assert sorted(headings(text, 4)) == ["packages/a/"] * (folders // 2) + ["packages/b/"] * (folders // 2)
    assert len(listed(text)) + sum(map(int, re.findall(r"(?m)^\+(\d+) more", text))) == 40


def test_the_cut_takes_the_end_first_and_security_last() -> None:
    gaps = [Gap("shop/größe.py", line, "size") for line in range(3000)]
    text = as_comment(report(proposals=[case(1), case(2, "chatbot")], gaps=gaps, commands=["pytest"]), LIMIT)
    assert LIMIT - 100 < len(text.encode()) <= LIMIT
    assert (listed(text), headings(text, 3)[-1]) == ([1, 2], "Coverage gaps (3000)")
    assert "<p><strong>Cut to fit" in rendered(text)

    long = dict.fromkeys(("input", "expected", "rationale"), "word " * 1000)
    cases = [case(n, "e2e", security=True, **long) for n in range(1, 36)] + [case(n, **long) for n in range(36, 46)]
    text = as_comment(report(proposals=cases, gaps=gaps), LIMIT)
    assert len(text.encode()) <= LIMIT
    assert set(range(1, 36)) < set(listed(text)) < set(range(1, 46))


def test_every_field_stays_text() -> None:
    def filled(kind: Any) -> dict[str, str]:
        return {name: MARKUP for name, type_ in kind.__annotations__.items() if type_ is str and name != "id"}

    text = as_comment(
        report(
            MARKUP,
            files=[PlannedFile(MARKUP, "added", MARKUP, [])],
            proposals=[case(1, **filled(Proposal))],
            blocked=[Blocked(priority="CRIT", security=True, line=1, other_users=[MARKUP], **filled(Blocked))],
            gaps=[Gap(MARKUP, 1, MARKUP)],
            **{name: [MARKUP] for name in ("tests", "commands", "notes")},
        )
    )
    assert_inert(text)
    assert headings(text, 3)[4:6] == ["Blocked by a production change (1)", "Coverage gaps (1)"]
    title = html.unescape(headings(text, 2)[0] + rendered(text).partition("</code>")[2].partition("</h2>")[0])
    assert MARKUP.partition(" ##[")[0] in title.replace("\u2060", "")


def test_titles_paths_and_code_stay_text_in_the_comment_and_the_log(
    shop: Shop, github: Server, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    source = f"def check(name):\n    if name == {MARKUP[:70]!r}:\n        raise ValueError('@team ##[error]`x')\n"
    head = shop.repo.commit("Check", {"shop/ ::error::@team `<b>##[error]x.py": source})
    pull = github.open_pull(7, shop.head, head, title=MARKUP)
    pull["base"]["ref"] = "@team/<b>"
    enter_actions(monkeypatch, tmp_path, {"pull_request": pull})
    github.once("POST .*/comments", refusal(403, "\n::error::x ##[error]x"))
    for layout in ((), ("--json",)):
        result = whichtests(shop.repo, "plan", "--post", *layout)
        assert result.status == 0, result.err
        assert not re.search(r"(?m)^\s*::|##\[", result.out + result.err)
    assert "##[error]x.py" in result.json["files"][0]["path"]
    assert github.comments[0]["body"] == (shop.repo.path / FOLDER / f"{head}.md").read_text()
    assert "team" in github.comments[0]["body"].partition("### Unit")[2]
    assert_inert(github.comments[0]["body"])


def test_what_a_model_or_an_analysts_name_says_stays_text(shop: Shop, github: Server) -> None:
    shop.repo.write({"whichtests.toml": f'[plan.analysts.{json.dumps(MARKUP)}]\nbrief = "Look."'})
    hostile = model_server.finding(**dict.fromkeys(("title", "input", "expected", "rationale"), MARKUP))
    findings = [hostile, hostile | {"needs_change": MARKUP}]

    def reply(request: model_server.Request) -> Any:
        if request.text.startswith("## Summary"):
            return {"is_plain": False, "summary": request.text.split("\n")[1] + " @team <b>x</b> ![i](u)"}
        return {"answer": MARKUP, "findings": findings if request.text.endswith("Look.") else []}

    with closing(model_server.Server()) as model:
        model.reply = reply
        flags = ("--model", "--model-url", model.url, "--model-name", MARKUP, "--focus", MARKUP, "--size", "medium")
        result = whichtests(shop.repo, "plan", "--pr", "7", "--post", *flags)

    comment = github.comments[0]["body"]
    assert_inert(comment)
    assert (comment.count(", model):"), comment.count("**The model's answer:**")) == (2, 1)
    assert "**Summary, in the model's words:** The change" in comment
    assert "HIGH [model] " in result.out
    assert not re.search(r"(?m)^\s*(::|/)|##\[", result.out + result.err)
