"""The command `run`."""

import random
import re
from pathlib import Path
from typing import Any

import click
import msgspec

from whichtests.cli import terminal
from whichtests.cli.shared import (
    OUTPUT_FILE,
    about_the_change,
    json_option,
    make_request,
    narrowing_options,
    open_project,
    show,
    to_seconds,
    verbose_option,
)
from whichtests.config import Order
from whichtests.execution.concluding import planned_report
from whichtests.execution.event_log import EventLog
from whichtests.execution.options import Entry, Flags, Mode, resolve_options
from whichtests.execution.planning import Plan, make_plan
from whichtests.execution.running import Listener, execute
from whichtests.history.runs import Shard
from whichtests.project import Project, Request
from whichtests.selection.narrowing import Narrowing
from whichtests.views.running import announcement, order_sections, remarks_on_plan, remarks_on_run, run_sections

_FOR_THE_RUNNER = "whichtests.runner_arguments"
_MAX_SEED = 999_999_999
budget_option = click.option(
    "--budget", metavar="TIME", callback=to_seconds, help="Run the most valuable tests that fit in TIME: 2m."
)


class PassingOn(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        ctx.meta[_FOR_THE_RUNNER] = tuple(args[split + 1 :])
        try:
            return super().parse_args(ctx, args[:split])
        except click.NoSuchOption as error:
            raise click.UsageError(f"{error.format_message()} The runner's own options go after --") from error


def runner_arguments() -> tuple[str, ...]:
    return tuple(click.get_current_context().meta[_FOR_THE_RUNNER])


def _to_shard(ctx: click.Context, param: click.Parameter, text: str | None) -> Shard | None:
    if text is None:
        return None
    found = re.fullmatch(r"\s*(\d{1,4})\s*/\s*(\d{1,4})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"{text!r} is no shard: give NUMBER/COUNT, counted from 1, such as 2/4")
    return Shard(int(found[1]), int(found[2]))


def _to_entry(ctx: click.Context, param: click.Parameter, text: str | None) -> Entry | None:
    try:
        return None if text is None else msgspec.json.decode(text, type=Entry)
    except msgspec.DecodeError as error:
        raise click.BadParameter(f"it is no entry of `whichtests select --format matrix` ({error})") from error


@click.command(cls=PassingOn)
@click.argument("paths", nargs=-1, metavar="[FILE or FOLDER]... [-- RUNNER ARGUMENTS]")
@about_the_change
@narrowing_options
@click.option("--all", "every", is_flag=True, help="Run the whole suite, affected tests first.")
@click.option("--affected", is_flag=True, help="Run tiers 1 and 2, whatever daemon-config.json says.")
@click.option("--failed", is_flag=True, help="Run the test files that failed when they last ran.")
@click.option("--shadow", is_flag=True, help="Run everything, and report the failures that the selection misses.")
@click.option("--entry", metavar="JSON", callback=_to_entry, help="Run one entry of `select --format matrix`.")
@click.option("--only", metavar="FILE", multiple=True, help="Run just this test file. Several run in the order given.")
@click.option("--repeat", metavar="N", type=click.IntRange(1, 10_000), help="Make N runs, and compare their verdicts.")
@click.option("--retries", metavar="N", type=click.IntRange(0, 100), default=0, help="Retry a failed test N times.")
@click.option("--shuffle", is_flag=True, help="Run the files, and the tests in each, in a random order.")
@click.option("--seed", metavar="N", type=click.IntRange(0, _MAX_SEED), help="Shuffle as the run with this seed did.")
@click.option("--fail-fast/--no-fail-fast", "-x", default=None, help="Stop at the first failure.")
@budget_option
@click.option("--shard", metavar="2/4", callback=_to_shard, help="Run one of several parts of about the same length.")
@click.option("--order", type=click.Choice(["risk", "weighted"]), help="How to order the tests (default: risk).")
@click.option("--dry-run", is_flag=True, help="Print the order with each score and its parts, and run nothing.")
@click.option("--junit", type=OUTPUT_FILE, help="Write one JUnit report of all runners to this file.")
@click.option("--events", type=OUTPUT_FILE, help="Write each decision and result to this file, as JSON Lines.")
@json_option
@verbose_option
def run(
    runners: tuple[str, ...],
    projects: tuple[str, ...],
    every: bool,
    affected: bool,
    failed: bool,
    shadow: bool,
    entry: Entry | None,
    only: tuple[str, ...],
    repeat: int | None,
    retries: int,
    shuffle: bool,
    seed: int | None,
    fail_fast: bool | None,
    budget: float | None,
    shard: Shard | None,
    order: Order | None,
    dry_run: bool,
    junit: Path | None,
    events: Path | None,
    as_json: bool,
    verbose: bool,
    **change: Any,
) -> int:
    """Run the affected tests, the likeliest failure first.

    The project's own runner runs them, and gets the arguments after --. The results go into the history.
    """
    # A shadow run is of the whole suite anyway.
    modes = {Mode.ALL: every and not shadow, Mode.AFFECTED: affected, Mode.FAILED: failed, Mode.SHADOW: shadow}
    asked = [mode for mode, is_asked in (modes | {Mode.ENTRY: entry is not None, Mode.ONLY: only}).items() if is_asked]
    if len(asked) > 1:
        raise click.UsageError(f"choose one of --{asked[0]} and --{asked[1]}")
    mode = asked[0] if asked else None
    flags = Flags(
        mode=mode,
        fail_fast=fail_fast,
        order=order,
        budget=budget,
        shard=shard,
        entry=entry,
        only=only,
        repeat=repeat,
        retries=retries,
        seed=random.randrange(1, 1_000_000) if shuffle and seed is None else seed,
        arguments=runner_arguments(),
    )
    _refuse_conflicts(flags)
    project, request = open_project(junit, events, needs_git=False), make_request(**change)
    options = resolve_options(flags, project.settings, project.source.root)
    plan = make_plan(project, request, Narrowing(runners, projects), options)
    for remark in remarks_on_plan(plan):
        terminal.notify(remark)
    with EventLog(events) as log:
        if dry_run:
            plan = plan.for_run(1)
            log.planned(plan, 1)
            planned = planned_report(plan)
            show(planned, as_json, lambda: order_sections(planned, options.strategy))
            return 0
        return carry_out(project, request, plan, log, junit=junit, as_json=as_json, verbose=verbose)


def carry_out(
    project: Project,
    request: Request,
    plan: Plan,
    log: EventLog,
    *,
    junit: Path | None = None,
    as_json: bool = False,
    verbose: bool = False,
) -> int:
    if junit:
        # A wrong path shows before the tests run, and no earlier report is taken for this run's.
        terminal.write("", junit)
    listener = Listener(log, _announce_run, lambda job: terminal.notify(announcement(job)), to_stderr=as_json)
    report, runs = execute(project, request, plan, listener)
    if junit:
        from whichtests.views.junit import as_junit

        terminal.write(as_junit(runs, plan.options.quarantine), junit)
    if report.order and not as_json:
        # Apart from the runner's output, whose last line may be open.
        terminal.write("\n", None)
    show(report, as_json, lambda: run_sections(report, verbose=verbose))
    return report.status


def _announce_run(plan: Plan, number: int) -> None:
    for remark in remarks_on_run(plan, number):
        terminal.notify(remark)


def _refuse_conflicts(flags: Flags) -> None:
    if flags.mode is Mode.SHADOW and flags.repeat:
        raise click.UsageError("--shadow checks a selection once: to repeat the whole suite, use --all --repeat")
    if flags.mode is Mode.SHADOW and (flags.fail_fast or flags.budget):
        other = "--fail-fast" if flags.fail_fast else "--budget"
        raise click.UsageError(f"--shadow has to see every failure: leave out {other}")
    if flags.mode is Mode.FAILED and flags.shard:
        raise click.UsageError("each machine knows other failures, so --failed cannot go with --shard")
