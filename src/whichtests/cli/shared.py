"""The options and steps that several commands have in common."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from msgspec import Struct

from whichtests.cli import terminal
from whichtests.config import Granularity
from whichtests.errors import GitError
from whichtests.git.sources import Source
from whichtests.model.durations import parse_duration
from whichtests.project import Project, Request
from whichtests.views import data
from whichtests.views.document import Section, as_markdown, as_text

_Function = TypeVar("_Function", bound=Callable[..., Any])
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


def _options(*decorators: Callable[[Any], Any]) -> Callable[[_Function], _Function]:
    def apply(function: _Function) -> _Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


the_changed_files = _options(
    click.option("--base", metavar="REV", help="Compare with the fork point from REV, not from the default branch."),
    click.option("--staged", is_flag=True, help="Take only what is staged."),
    click.option(
        "--files", "listed", metavar="A,B", multiple=True, help="Count these whole files or folders as changed."
    ),
)
about_the_change = _options(
    the_changed_files,
    click.option(
        "--granularity", type=click.Choice(["symbol", "file"]), help="With file, select all that imports a change."
    ),
    click.option("--no-graph", is_flag=True, help="Go by names, plain imports and co-change alone."),
)
narrowing_options = _options(
    click.option("--runner", "runners", metavar="NAME", multiple=True, help="Only this runner's tests."),
    click.option(
        "--project", "projects", metavar="NAME", multiple=True, help="Only this project's, by name or folder."
    ),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
verbose_option = click.option("--verbose", "-v", is_flag=True, help="Shorten no list.")
report_options = _options(
    click.option(
        "--format",
        "form",
        type=click.Choice(["terminal", "markdown", "json", "sarif"]),
        help="How to print the report.",
    ),
    json_option,
    click.option("--output", "-o", type=OUTPUT_FILE, help="Write the report to this file."),
    verbose_option,
)
document_options = _options(
    click.option(
        "--format", "form", type=click.Choice(["terminal", "markdown", "json"]), help="How to print the report."
    ),
    json_option,
    click.option("--output", "-o", type=OUTPUT_FILE, help="Write the report to this file."),
    verbose_option,
)


def chosen_format(form: str | None, as_json: bool) -> str | None:
    if as_json and form not in (None, "json"):
        raise click.UsageError(f"choose one format, not json and {form}")
    return "json" if as_json else form


def to_seconds(ctx: click.Context, param: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    if not (seconds := parse_duration(text)):
        raise click.BadParameter(f"{text!r} is no length of time above 0, such as 90s, 2m, 1h30m or 30d")
    return seconds


def open_project(*outputs: Path | None, needs_git: bool = True) -> Project:
    """`outputs` are files that never count as changes."""
    progress = terminal.ProgressBar()
    click.get_current_context().call_on_close(progress.close)
    try:
        source = Source(Path.cwd())
    except GitError as error:
        if needs_git:
            raise
        terminal.notify(f"Going on without git: {error}")
        source = Source(Path.cwd(), with_git=False)
    return Project(source, terminal.notify, progress, [*terminal.redirected_to(), *filter(None, outputs)])


def make_request(
    base: str | None,
    staged: bool,
    listed: tuple[str, ...],
    granularity: Granularity | None,
    no_graph: bool,
    paths: tuple[str, ...] = (),
) -> Request:
    names = [
        name for text in listed for name in ([text] if Path(text).exists() else map(str.strip, text.split(","))) if name
    ]
    if "" in paths:
        raise click.UsageError("a file's name is empty: give one, or leave it out")
    if (listed and not names) or base == "":
        raise click.UsageError(f"{'--files' if listed else '--base'} is empty: give it a value, or leave it out")
    return Request(base, staged, (*paths, *names), granularity, not no_graph)


def show(findings: Struct, as_json: bool, sections: Callable[[], list[Section]], output: Path | None = None) -> None:
    colour = output is None and terminal.is_styled(sys.stdout)
    terminal.write(data.as_json(findings) if as_json else as_text(sections(), colour=colour), output)


def show_as(form: str | None, findings: Struct, sections: Callable[[], list[Section]], output: Path | None) -> None:
    if form == "markdown":
        terminal.write(as_markdown(sections()), output)
    else:
        show(findings, form == "json", sections, output)
