"""The command `pre-push`."""

import os
import sys

import click

from whichtests.cli import terminal
from whichtests.cli.running import PassingOn, budget_option, carry_out, runner_arguments
from whichtests.cli.shared import narrowing_options, open_project
from whichtests.execution.event_log import EventLog
from whichtests.execution.options import Flags, Mode, resolve_options
from whichtests.execution.planning import make_plan
from whichtests.execution.pushing import change_to_test, leave_the_hook, warnings_of_edits
from whichtests.git.pushes import Update, parse_updates, updates_from_pre_commit
from whichtests.selection.narrowing import Narrowing
from whichtests.views.running import remarks_on_plan


@click.command("pre-push", cls=PassingOn)
@click.argument("remote", default="", metavar="[REMOTE [URL]]")
@click.argument("url", default="", metavar="[-- RUNNER ARGUMENTS]", expose_value=False)
@narrowing_options
@budget_option
def pre_push(remote: str, runners: tuple[str, ...], projects: tuple[str, ...], budget: float | None) -> int:
    """As a git hook, run the tests that a push affects.

    This is `run --fail-fast` for the pushed commits. It takes git's arguments and stdin, or pre-commit's variables.
    By hand, it takes the commits that no remote has.
    """
    project, narrowing = open_project(), Narrowing(runners, projects)
    remote = remote or os.environ.get("PRE_COMMIT_REMOTE_NAME", "")
    request = change_to_test(project, _updates(), remote, narrowing)
    if request is None:
        terminal.notify("Nothing to test in this push.")
        return 0
    flags = Flags(mode=Mode.AFFECTED, fail_fast=True, budget=budget, arguments=runner_arguments())
    plan = make_plan(project, request, narrowing, resolve_options(flags, project.settings, project.source.root))
    for remark in (*remarks_on_plan(plan), *(warnings_of_edits(project) if plan.order else ())):
        terminal.notify(remark)
    leave_the_hook(project)
    status = carry_out(project, request, plan, EventLog(None))
    if status == 1:
        terminal.notify("`git push --no-verify` pushes without the tests.")
    return status


def _updates() -> list[Update]:
    if os.environ.get("PRE_COMMIT"):
        named = updates_from_pre_commit()
    else:
        named = [] if sys.stdin.isatty() else parse_updates(os.fsdecode(sys.stdin.buffer.read()))
    # An earlier command of the hook may have read the refs, and that must not pass for an empty push.
    return named or [Update("HEAD", "HEAD")]
