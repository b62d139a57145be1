"""What `run` says before the tests start, and after them."""

from whichtests.drivers.job import Job
from whichtests.execution.findings import Blame, Changed, Failure, PlannedTest, Repeat, Retried, RunReport, Shadow
from whichtests.execution.options import Mode
from whichtests.execution.planning import Plan
from whichtests.execution.supervising import BUDGET, FAILURE, SIGNAL
from whichtests.history.ordering import Strategy
from whichtests.model.durations import in_words
from whichtests.model.results import headline
from whichtests.views.document import Item, Section, count, first, table
from whichtests.views.selection import describe_base
from whichtests.views.why import flips_sections, suspect_item

_SHOWN = 10
_SHOWN_IN_BRIEF = 5
_STOPS = {FAILURE: "Stopped at the first failure", BUDGET: "Stopped at the budget", SIGNAL: "Interrupted"}


def remarks_on_plan(plan: Plan) -> list[str]:
    options, base = plan.options, plan.found.base
    remarks = [describe_base(base)] if base and options.mode is not Mode.FAILED else []
    if options.configured_in and not options.flags.mode and options.mode is not Mode.AFFECTED:
        cause = "switches ordering off" if options.mode is Mode.PLAIN else "does not set `affected_only`"
        remarks.append(f"The whole suite runs, since {options.configured_in} {cause}.")
    if options.mode is Mode.AFFECTED:
        unknowns = [f"{notice.file} {notice.reason}".strip() for notice in plan.found.unknowns]
        remarks += unknowns[:_SHOWN_IN_BRIEF]
        if len(unknowns) > _SHOWN_IN_BRIEF:
            remarks.append(f"`whichtests select` lists all {len(unknowns)} things that it could not see.")
    if shard := plan.shard:
        remarks.append(f"Shard {shard.number}/{shard.count} of split {shard.split}; every shard must name this split.")
    return [*remarks, *plan.warnings]


def remarks_on_run(plan: Plan, number: int) -> list[str]:
    repeat = plan.options.flags.repeat
    parts = [f"Run {number} of {repeat}."] if repeat else []
    parts += [] if plan.seed is None else [f"Shuffled with --seed {plan.seed}."]
    return [" ".join(parts)] if parts and (plan.order or plan.whole_suites) else []


def announcement(job: Job) -> str:
    return f"Running {count(len(job.files), 'test file') if job.files else 'any tests that it finds'} with {job.label}"


def order_sections(report: RunReport, strategy: Strategy) -> list[Section]:
    if not report.order:
        return [*_over_budget(report, None), Section(text=_nothing_to_run(report))]
    title = f"Order: {len(report.order):,} of {count(report.total_tests, 'test file')}"
    if report.seed is not None:
        items = tuple(Item(test.path) for test in report.order)
        return [Section(f"{title}, shuffled with --seed {report.seed}", items), *_over_budget(report, None)]
    if report.mode == Mode.PLAIN:
        return [Section(f"{title}, left to the runner", tuple(Item(test.path) for test in report.order))]
    if strategy.name == "weighted":
        legend = (
            f"score = {strategy.affected_weight:g} x covers + {strategy.failrate_weight:g} x failure rate "
            f"over the last {strategy.window} runs."
        )
    else:
        legend = "score = chance / seconds, affected tests first. The chance of failure joins history and nearness."
    parts = list(report.order[0].parts)
    heading = ("#", "score", *(part.replace("_", " ") for part in parts), "seconds", "tier", "test")
    rows = [_row(number, test, parts) for number, test in enumerate(report.order, 1)]
    legend += "" if all(test.timed for test in report.order) else " ~ marks a guess."
    return [Section(title, table([heading, *rows])), Section(text=legend), *_over_budget(report, None)]


def _row(number: int, test: PlannedTest, parts: list[str]) -> tuple[str, ...]:
    seconds = f"{'' if test.timed else '~'}{test.seconds:.2f}"
    shares = (f"{test.parts[part]:.3f}" for part in parts)
    return str(number), f"{test.score:.4f}", *shares, seconds, str(test.tier or "-"), test.path


def run_sections(report: RunReport, *, verbose: bool) -> list[Section]:
    limit = None if verbose else _SHOWN
    sections = []
    if report.failures or report.problems:
        items = [*(Item("", problem) for problem in report.problems), *map(failure_item, report.failures)]
        sections.append(Section("Failed", first(items, limit, "failure")))
    sections += _blame(report.blame, verbose) if report.blame else []
    if quarantined := list(map(failure_item, report.quarantined)):
        sections.append(
            Section("Failed in quarantine, which does not fail the run", first(quarantined, limit, "failure"))
        )
    if retried := list(map(_retried_item, report.retried)):
        sections.append(Section("Passed on a retry", first(retried, limit, "test")))
    sections += _repeat(report.repeat, limit) if report.repeat and report.ran else []
    sections += _over_budget(report, limit)
    over_budget = set(report.over_budget)
    if found := [Item(path) for path in report.discovered]:
        title = "Found by the runner alone, so no change selects them"
        sections.append(Section(title, first(found, limit, "file")))
    if not (report.stopped or report.problems) and (
        unrun := [Item(path) for path in report.not_run if path not in over_budget]
    ):
        sections.append(Section("Chosen, but the runner gave no result", first(unrun, limit, "file")))
    sections += _shadow(report.shadow, report, limit) if report.shadow and report.ran else []
    return [*sections, Section(text=_verdict(report))]


def failure_item(failure: Failure) -> Item:
    return Item(failure.file, failure.name, tuple(filter(None, [headline(failure.message)])))


def _retried_item(test: Retried) -> Item:
    return Item(test.file, f"{test.name}, at attempt {test.attempts}", tuple(filter(None, [headline(test.message)])))


def _repeat(repeat: Repeat, limit: int | None) -> list[Section]:
    runs = count(len(repeat.runs), "run")
    if not repeat.changed:
        return [Section(text=f"No test changed its verdict in {runs}.")]
    items = [_changed_item(test, repeat) for test in repeat.changed]
    return [
        Section(f"Changed their verdict in {runs} ({len(items):,})", first(items, limit, "test")),
        Section(text="`whichtests flaky` looks for the causes."),
    ]


def _changed_item(test: Changed, repeat: Repeat) -> Item:
    name = f"{test.name} ({test.group})" if test.group else test.name or "the file itself"
    seed = repeat.runs[test.failed_in[0] - 1].seed
    where = f"first in run {test.failed_in[0]}" + ("" if seed is None else f", with --seed {seed}")
    return Item(test.file, name, (f"failed {test.failures:,} of {test.failures + test.passes:,} times, {where}",))


def _blame(blame: Blame, verbose: bool) -> list[Section]:
    if blame.suspects:
        suspects = first(list(map(suspect_item, blame.suspects)), None if verbose else _SHOWN_IN_BRIEF, "change")
        found = Section(f"Changes since {blame.base.commit[:7] or 'the base'} that could have broken it", suspects)
    else:
        found = Section(text=f"{blame.test} reaches nothing that changed. {describe_base(blame.base)}")
    return [found, *flips_sections(blame.flips)]


def _over_budget(report: RunReport, limit: int | None) -> list[Section]:
    items = [Item(path) for path in report.over_budget]
    return [Section(f"Left out to keep the budget ({len(items):,})", first(items, limit, "file"))] if items else []


def _shadow(shadow: Shadow, report: RunReport, limit: int | None) -> list[Section]:
    if report.base is None:
        return [Section(text="Shadow: the change is not known, so there was no selection to check.")]
    share = shadow.saved_seconds / shadow.total_seconds if shadow.total_seconds else 0
    saving = (
        f"Shadow: the selection runs {shadow.selected:,} of {count(len(report.ran), 'test file')}, and would have "
        f"saved {in_words(shadow.saved_seconds)} of {in_words(shadow.total_seconds)} of test time ({share:.0%})."
    )
    if not shadow.missed:
        return [Section(text=f"{saving} {'It would have missed no failure.' if report.failed else ''}".strip())]
    items = [Item(path, "it failed last time too" * (path in shadow.failed_before)) for path in shadow.missed]
    title = f"Failures that the selection would have missed ({len(items):,})"
    return [Section(text=saving), Section(title, first(items, limit, "file"))]


def _verdict(report: RunReport) -> str:
    if not (report.order or report.ran or report.problems):
        return _nothing_to_run(report)
    parts = [f"{len(report.failed):,} failed"] if report.failed else []
    parts += [f"{count(len(report.quarantined), 'quarantined failure')}"] if report.quarantined else []
    parts += [f"{count(len(report.retried), 'test')} passed on a retry"] if report.retried else []
    parts += [f"{len(report.not_run):,} not run"] if report.not_run else []
    parts += [f"first failure after {in_words(report.first_failure_seconds)}"] if report.first_failure_seconds else []
    word = _STOPS.get(report.stopped) or ("Failed" if report.status else "Passed" if report.ran else "No verdict")
    parts += [] if report.seed is None else [f"shuffled with --seed {report.seed}"]
    times = f" {count(len(report.repeat.runs), 'time')}" if report.repeat else ""
    # A project that takes no filter runs more than was asked for.
    total = max(report.total_tests, len(report.ran))
    ran = f"ran {len(report.ran):,} of {count(total, 'test file')}{times} in {in_words(report.seconds)}"
    return f"{word}: {', '.join([ran, *parts])}."


def _nothing_to_run(report: RunReport) -> str:
    if not report.total_tests:
        why = "no test files were found. `whichtests validate` shows what was read."
    elif report.over_budget:
        why = "no test fits in the budget."
    elif report.shard:
        why = "no test falls to this shard."
    elif report.mode == Mode.FAILED:
        why = "the history holds no test that failed when it last ran."
    else:
        why = "the change affects no test. `whichtests` says why, and `whichtests run --all` runs them all."
    return f"Nothing to run: {why}"
