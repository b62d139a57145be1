"""The command line itself: help, and one clear line for a wrong request."""

import re
import shlex

import click
import pytest
from support.product import in_subprocess, must_or_should, select, whichtests
from support.projects import NET_CHANGES, REACH_NET

from whichtests.cli.commands import commands
from whichtests.project import Project


def test_help_is_a_menu_with_an_example_for_every_command(tmp_path):
    menu = whichtests(tmp_path, "--help").out
    listed = re.findall(r"^  ([\w-]+) .*\n +\$ whichtests ", menu, re.MULTILINE)
    assert listed == commands.list_commands(click.Context(commands))
    assert {"select", "run", "plan", "edge-cases"} < set(listed)
    assert whichtests(tmp_path, "help").out == menu
    assert whichtests(tmp_path, "help", "run").out.startswith("Usage: whichtests run ")


def test_version(tmp_path):
    assert re.fullmatch(r"whichtests \d+\.\d+\.\d+\n", whichtests(tmp_path, "--version").out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--base nowhere", "unknown revision 'nowhere'"),
        ("--base main..HEAD", "one revision, not the range"),
        ("--base=--all", "unknown revision '--all'"),
        ("--base ''", "--base is empty"),
        ("--files ,", "--files is empty"),
        ("''", "name is empty"),
        ("shop/gone.py", "no such file or folder: shop/gone.py"),
        ("selct", "no such command, file or folder: selct; did you mean `whichtests select`?"),
        ("edge_cases", "did you mean `whichtests edge-cases`?"),
        ("hello", "the commands are select, run,"),
        ("shop/prices.py::net", "this takes whole files"),
        ("gaps shop/prices.py", "`whichtests design shop/prices.py`"),
        ("flaky checks/test_net.py", "`whichtests run --only checks/test_net.py --repeat 10`"),
        ("generate shop", "shop is a folder"),
        ("plan --pr 1 --output plan.md", "leave out --output"),
        ("..", "is outside the project"),
        (".git/HEAD", "no part of the project"),
        ("shop --staged", "cannot go with --base or --staged"),
        ("--json --format markdown", "choose one format"),
        ("--tier 3", "--tier goes with --format paths"),
        ("-0 --tier 4", "--tier"),
        ("--granularity line", "'line' is not one of"),
        ("--bse main", "--base"),
        ("--output gone/report.md", "cannot write gone/report.md"),
        ("--base HEAD why test_net", "put the command before its options: whichtests why"),
        ("--base scan", "unknown revision 'scan'"),
        ("why", "Missing argument"),
        ("why ''", "is not a test file"),
        ("why shop/prices.py", "shop/prices.py is not a test file of any runner; `whichtests shop/prices.py` lists"),
    ],
)
def test_a_wrong_request_gets_one_line(shop, arguments, message):
    status, out, err = whichtests(shop, *shlex.split(arguments))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_plan_and_flaky_take_the_options_of_the_other_reports(shop):
    for request in (["plan", "--files", "shop/cart.py,shop/mail.py"], ["flaky"]):
        assert whichtests(shop, *request, "--format", "json").json == whichtests(shop, *request, "--json").json
        assert whichtests(shop, *request, "--format", "markdown", "-o", f"{request[0]}.md")[:2] == (0, "")
    assert re.match(r"#+ Test plan: .*2 files", (shop.path / "plan.md").read_text())
    assert "No test results" in (shop.path / "flaky.md").read_text()


def test_without_git_the_files_must_be_named(tmp_path):
    status, out, err = in_subprocess(tmp_path)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "name the changed files" in err


def test_the_command_for_a_shallow_clone_mends_it(shop, tmp_path):
    shop.git("switch", "--quiet", "--create", "topic")
    shop.commit("Raise the price", NET_CHANGES)
    clone = shop.clone(tmp_path / "clone", "--depth=1")
    status, _, err = whichtests(clone, "--base", "main")
    assert status == 2
    clone.git(*shlex.split(re.search("`git (.+?)`", err)[1]))
    assert must_or_should(select(clone, "--base", "main")) == REACH_NET


def test_a_fault_of_ours_is_one_line_that_says_to_run_everything(shop, monkeypatch):
    monkeypatch.setattr(Project, "select", lambda *_: 1 / 0)
    status, out, err = whichtests(shop)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "run all tests" in err
    monkeypatch.setenv("WHICHTESTS_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        whichtests(shop)
