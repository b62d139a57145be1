"""The command `why`."""

from typing import Any

import click

from whichtests.cli.shared import about_the_change, json_option, make_request, open_project, show, verbose_option
from whichtests.execution.explaining import explain_named
from whichtests.views.why import explanation_sections


@click.command()
@click.argument("test")
@about_the_change
@json_option
@verbose_option
def why(test: str, as_json: bool, verbose: bool, **change: Any) -> None:
    """What could have broken a test, or why it was left out.

    TEST is a test file, a test's name, its id as its runner prints it, or a report, which stands for its failures.
    Where nothing differs from the base, the change is everything since the test's last recorded pass.
    """
    explanation = explain_named(open_project(), test, make_request(**change))
    show(explanation, as_json, lambda: explanation_sections(explanation, verbose=verbose))
