"""The command `gaps`."""

import math
from pathlib import Path

import click

from whichtests.advice.gaps import GapsRequest, find_gaps
from whichtests.cli import terminal
from whichtests.cli.shared import chosen_format, open_project, report_options, show_as
from whichtests.execution.report_files import coverage_reports, open_report
from whichtests.reports.coverage.finding import ReportPath
from whichtests.views.gaps import gaps_sections, gate_verdict


@click.command()
@click.argument("reports", nargs=-1, metavar="[REPORT]...")
@click.option("--base", metavar="REV", help="Keep to the lines that changed since the fork point from REV.")
@click.option(
    "--fail-under", metavar="PERCENT", type=click.FloatRange(0, 100), help="Exit 1 if tests run less of the lines."
)
@report_options
def gaps(
    reports: tuple[str, ...],
    base: str | None,
    fail_under: float | None,
    form: str | None,
    as_json: bool,
    output: Path | None,
    verbose: bool,
) -> int:
    """The untested functions that matter most, and why.

    Each REPORT is a coverage report, a folder, a glob, or - for stdin. Without one, the project's own reports are
    used, or else the graph.
    """
    form = chosen_format(form, as_json)
    if base == "":
        raise click.UsageError("--base is empty: give it a value, or leave it out")
    if fail_under is not None and math.isnan(fail_under):
        raise click.UsageError("--fail-under needs a number from 0 to 100")
    request = GapsRequest(named_reports(reports, output), open_report, base, fail_under)
    found = find_gaps(open_project(output, needs_git=bool(base)), request)
    if form == "sarif":
        from whichtests.views.sarif import as_sarif

        terminal.write(as_sarif(found), output)
    else:
        show_as(form, found, lambda: gaps_sections(found, reports, verbose=verbose), output)
    if output or form in ("json", "sarif"):
        for message in filter(None, (*found.warnings, gate_verdict(found))):
            terminal.notify(message)
    return 1 if found.gate and not found.gate.passed else 0


def named_reports(reports: tuple[str, ...], output: Path | None) -> list[ReportPath]:
    files = coverage_reports(reports)
    if output and output.exists() and any(Path(file.path).resolve() == output.resolve() for file in files):
        raise click.UsageError(f"--output would overwrite the report {output}: name another file")
    return files
