"""The manual stays in step with the code."""

import re
import subprocess
import sys
from pathlib import Path

import msgspec
from support.product import whichtests
from support.reference import ANSWERS, all_commands, reference

ROOT = Path(__file__).parents[2]
PAGES = {page: page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md"))}
REFERENCE = ROOT / "docs" / "reference.md"
SHOP = {
    "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n',
    "shop.py": "def fee(total):\n    return 0 if total > 50 else 5\n",
    "test_shop.py": "from shop import fee\n\ndef test_fee():\n    assert fee(1) == 5\n",
    "junit.xml": '<testsuite><testcase classname="test_shop" name="test_fee" /></testsuite>',
    "lcov.info": "SF:shop.py\nDA:1,1\nDA:2,0\nend_of_record\n",
}
REQUESTS = {
    "select": "select shop.py",
    "run": "run --all --dry-run",
    "why": "why test_shop.py",
    "plan": "plan --base HEAD",
    "edge-cases": "edge-cases shop.py::fee",
    "generate": "generate shop.py",
    "design": "design shop.py",
    "graph": "graph shop.py",
    "record": "record junit.xml",
    "inspect, of results": "inspect junit.xml",
    "inspect, of coverage": "inspect lcov.info",
    "history show TEST": "history show test_shop.py",
    "history merge": "history merge ../runs.jsonl",
    "history prune": "history prune --keep 5",
}


def test_the_reference_is_what_the_code_says():
    assert PAGES[REFERENCE] == reference(), "run scripts/write-reference"


def test_the_report_in_the_readme_is_that_of_the_demo():
    shown = re.search(r"(?s)```text\n(.*?)```", PAGES[ROOT / "README.md"])[1]
    printed = subprocess.check_output([sys.executable, ROOT / "scripts" / "demo"], encoding="utf-8")
    commit = re.compile(r"\([0-9a-f]{7}\)")
    assert commit.sub("", printed) == commit.sub("", shown)


def test_each_command_answers_with_the_keys_of_the_reference(repo):
    repo.commit("Start", SHOP)
    repo.write({"shop.py": SHOP["shop.py"].replace("50", "60")})
    with_json = {name for name, command in all_commands() if any("--json" in one.opts for one in command.params)}
    assert with_json == {re.split(r",| --| TEST", name)[0] for name in ANSWERS}
    for name, shape in ANSWERS.items():
        if name == "history merge":
            (repo.path.parent / "runs.jsonl").write_text(whichtests(repo, "history", "export").out)
        if "--pr" not in name:
            answer = whichtests(repo, *REQUESTS.get(name, name).split(), "--json").json
            assert answer == {"schema": 1, **msgspec.json.decode(msgspec.json.encode(msgspec.convert(answer, shape)))}


def test_every_setting_is_explained_beyond_the_reference():
    keys = re.findall(r"^\| `(?:\S+\.)?(\w+)` \|", PAGES[REFERENCE].split("## Settings")[1].split("## JSON")[0], re.M)
    manual = "\n".join(text for page, text in PAGES.items() if page != REFERENCE)
    assert len(keys) > 30
    assert [key for key in keys if not re.search(rf"[`.]{key}[`.\]]|^{key} =|^\[[\w.]*{key}\]", manual, re.M)] == []


def test_the_examples_use_only_options_that_exist():
    options = {
        name: {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        for name, command in all_commands()
    }
    examples = [
        found for text in PAGES.values() for found in re.findall(r"\bwhichtests ([^`|\n#;&$]*--[^`|\n#;&]*)", text)
    ]
    assert len(examples) > 30
    wrong = []
    for example in examples:
        names = (name for name in (*options, "history") if f"{example} ".startswith(f"{name} "))
        name = next(names, "select")
        known = {*options.get(name, options["history show"]), "--help", "--version"}
        wrong += [
            (example, flag) for flag in re.findall(r"(?<!\S)--[a-z-]+", example.split(" -- ")[0]) if flag not in known
        ]
    assert wrong == []


def test_every_link_leads_to_a_page_and_a_heading_and_every_page_has_one():
    linked, broken = {ROOT / "README.md"}, []
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)", re.sub(r"(?s)```.*?```", "", text)):
            target = (page.parent / path).resolve() if path else page
            headings = re.findall(r"^#+ (.+)", PAGES.get(target, ""), re.M)
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            linked.update([target] if target != page else [])
            broken += [(page.name, path, anchor)] if not target.exists() or (anchor and anchor not in anchors) else []
    assert broken == []
    assert PAGES.keys() - linked == set()
