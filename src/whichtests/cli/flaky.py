"""The command `flaky`."""

from pathlib import Path

import click

from whichtests.cli.shared import chosen_format, document_options, open_project, show_as
from whichtests.execution.flakiness import diagnose
from whichtests.views.flaky import flaky_sections


@click.command()
@click.argument("reports", nargs=-1, metavar="[REPORT]...")
@document_options
def flaky(reports: tuple[str, ...], form: str | None, as_json: bool, output: Path | None, verbose: bool) -> None:
    """Find flaky tests, with the cause and the fix of each.

    Each REPORT is a report or a log of one run, a folder, a glob, or - for stdin. Without any, this reads the history,
    or else the reports in the usual folders. Nothing is stored.
    """
    form = chosen_format(form, as_json)
    found = diagnose(open_project(output, needs_git=False), reports)
    show_as(form, found, lambda: flaky_sections(found, verbose=verbose), output)
