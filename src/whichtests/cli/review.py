"""The command `review`."""

from pathlib import Path

import click

from whichtests.advice.reviewing import review_of
from whichtests.cli import terminal
from whichtests.cli.shared import chosen_format, open_project, report_options, show_as
from whichtests.review.baselines import fingerprints_in
from whichtests.views.review import review_sections


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--baseline",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Show only the findings that this earlier JSON or SARIF report lacks.",
)
@report_options
def review(
    paths: tuple[str, ...], baseline: Path | None, form: str | None, as_json: bool, output: Path | None, verbose: bool
) -> None:
    """Audit the test suite: scores, findings and what to mend first.

    Each PATH is a test file or a folder. Without one, every project of the repository is reviewed. Nothing is run.
    """
    form = chosen_format(form, as_json)
    if "" in paths:
        raise click.UsageError("a path is empty: give one, or leave it out")
    if baseline and output and output.resolve() == baseline.resolve():
        raise click.UsageError(f"--output would leave only new findings in {output}: renew it without --baseline")
    known = fingerprints_in(baseline.read_bytes(), str(baseline)) if baseline else None
    found = review_of(open_project(output, needs_git=False), paths, known)
    if form == "sarif":
        from whichtests.views.sarif import review_as_sarif

        terminal.write(review_as_sarif(found), output)
    else:
        show_as(form, found, lambda: review_sections(found, verbose=verbose), output)
    if output or form in ("json", "sarif"):
        for warning in found.warnings:
            terminal.notify(warning)
