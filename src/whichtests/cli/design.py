"""The command `design`."""

from pathlib import Path

import click

from whichtests.advice.designing import QUICK, THOROUGH, design_for
from whichtests.advice.workshop import in_workshop
from whichtests.cli.shared import OUTPUT_FILE, chosen_format, json_option, open_project, show_as, verbose_option
from whichtests.execution.report_files import open_report
from whichtests.views.design import design_sections


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="PATH...")
@click.option("--all", "everything", is_flag=True, help="Examine every function and test, however long that takes.")
@click.option("--format", "form", type=click.Choice(["terminal", "markdown", "json"]), help="How to print the report.")
@json_option
@click.option("--output", "-o", type=OUTPUT_FILE, help="Write the report to this new file.")
@verbose_option
def design(
    targets: tuple[str, ...], everything: bool, form: str | None, as_json: bool, output: Path | None, verbose: bool
) -> None:
    """A test strategy for some modules or a feature.

    Each PATH is a file, a folder, FILE::NAME, or a feature's name such as "password reset". Cases that existing tests
    have are left out. Nothing is run.
    """
    form = chosen_format(form, as_json)
    if output and (output.exists() or output.is_symlink()):
        raise click.UsageError(f"{output} exists, and is never overwritten: name a new file")
    project = open_project(output, needs_git=False)
    effort = THOROUGH if everything else QUICK
    found = in_workshop(project, lambda shop: design_for(shop, targets, open_report, effort))
    show_as(form, found, lambda: design_sections(found, verbose=verbose), output)
