"""The command `plan`."""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from whichtests.advice.planning import PlanOptions, make_plan
from whichtests.advice.scoping import has_no_change, whole_project
from whichtests.cli.shared import (
    chosen_format,
    document_options,
    make_request,
    open_project,
    show_as,
    the_changed_files,
)
from whichtests.errors import WhichtestsError
from whichtests.planning.findings import Plan
from whichtests.views.document import count
from whichtests.views.plan import plan_sections, summary_of

_FIND_IT = "current"


def _to_number(ctx: click.Context, param: click.Parameter, text: str | None) -> int | None:
    """Zero stands for the pull request that is to be found."""
    if text in (None, _FIND_IT):
        return None if text is None else 0
    if not (found := re.fullmatch(r"#?([1-9][0-9]{0,9})", text)):
        raise click.BadParameter(f"{text!r} is no pull request's number, such as 42")
    return int(found[1])


def _planner(model: bool, url: str | None, name: str | None, key_variable: str | None) -> Callable[..., Plan]:
    if not model:
        if (url, name, key_variable) != (None, None, None):
            raise click.UsageError("nothing is sent to a model without --model: add it, or leave out its other flags")
        return make_plan
    from whichtests.llm.endpoint import find_endpoint
    from whichtests.llm.planning import make_plan_with_model

    return partial(make_plan_with_model, endpoint=find_endpoint(url, name, key_variable), summarise=summary_of)


@click.command()
@click.argument("paths", nargs=-1, metavar="[FILE or FOLDER]...")
@the_changed_files
@click.option(
    "--focus",
    metavar="TEXT",
    default="",
    help="Only the symbols, files or tests that TEXT names. With --model, also a question.",
)
@click.option("--size", type=click.Choice(["small", "medium", "large", "dynamic"]), help="Override the rule for size.")
@click.option("--yes", "-y", is_flag=True, help="Where nothing has changed, plan the whole project without asking.")
@click.option(
    "--pr",
    metavar="[N]",
    is_flag=False,
    flag_value=_FIND_IT,
    callback=_to_number,
    help="Write the plan of pull request N, or else of the Actions event's or the current branch's.",
)
@click.option("--post", is_flag=True, help="Keep the plan as one comment on the pull request. Implies --pr.")
@click.option("--auto", is_flag=True, help="Skip a pull request that has its own test plan. Implies --pr.")
@click.option("--checklist", is_flag=True, help="Print the pull request's layout, in Markdown, without GitHub.")
@click.option("--model", is_flag=True, help="Send the changed code to a language model, and add what it finds.")
@click.option("--model-url", metavar="URL", help="The model's endpoint, in place of WHICHTESTS_MODEL_URL.")
@click.option("--model-name", metavar="NAME", help="The model's name there, in place of WHICHTESTS_MODEL_NAME.")
@click.option("--model-key-var", metavar="NAME", help="The variable with its key, in place of WHICHTESTS_MODEL_KEY.")
@document_options
def plan(
    focus: str,
    size: str | None,
    yes: bool,
    pr: int | None,
    post: bool,
    auto: bool,
    checklist: bool,
    model: bool,
    model_url: str | None,
    model_name: str | None,
    model_key_var: str | None,
    form: str | None,
    as_json: bool,
    output: Path | None,
    verbose: bool,
    **change: Any,
) -> None:
    """The tests that a change still needs. It writes no test."""
    request = make_request(granularity=None, no_graph=False, **change)
    form = chosen_format(form, as_json)
    if checklist and form:
        raise click.UsageError(f"--checklist and {'--json' if as_json else '--format'} are two layouts: give one")
    planner = _planner(model, model_url, model_name, model_key_var)
    options = PlanOptions("files" if request.files else "change", focus, size)
    if pr is not None or post or auto:
        if request.files or request.base or request.staged or checklist:
            raise click.UsageError(
                "a pull request is planned as it is: leave out files, --base, --staged and --checklist"
            )
        if output or form == "markdown":
            raise click.UsageError("a pull request's plan has files of its own: leave out --output and --format")
        from whichtests.cli.pull_request import serve_pull

        as_json = form == "json"
        serve_pull(open_project(), pr or 0, partial(planner, options=options), auto=auto, post=post, as_json=as_json)
        return
    project = open_project(output)
    comparison = project.compare(request)
    if not (request.base or request.staged or request.files) and has_no_change(comparison):
        comparison, options = whole_project(project), options._replace(scope="project")
        question = f"Nothing has changed. Plan all {count(len(comparison.changes), 'source file')}?"
        if not yes and not sys.stdin.isatty():
            raise WhichtestsError(
                "nothing has changed: name files, give --base REV, or plan the whole project with --yes"
            )
        if not yes and not click.confirm(question, err=True):
            return
    found = planner(project, comparison, options)
    if checklist:
        from whichtests.cli.pull_request import show_checklist

        show_checklist(project, comparison, found, output)
    else:
        show_as(form, found, lambda: plan_sections(found, verbose=verbose), output)
