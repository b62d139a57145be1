"""The command `history`, with its own commands."""

import time
from pathlib import Path

import click

from whichtests.cli import terminal
from whichtests.cli.shared import OUTPUT_FILE, json_option, open_project, show, to_seconds, verbose_option
from whichtests.errors import WhichtestsError
from whichtests.execution.recalling import merge_exports, recall, recall_test
from whichtests.history import exchange, pruning
from whichtests.views import history as views


class _ShowingByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A shell that completes the first word is offered the commands.
        is_own = args[0] in (*self.commands, "--help", "-h") if args else ctx.resilient_parsing
        return super().parse_args(ctx, args if is_own else ["show", *args])


@click.group(cls=_ShowingByDefault)
def history() -> None:
    """Failure rates, durations and time saved; export, merge, prune.

    Without a command, this is `history show`.
    """


@history.command("show")
@click.argument("test", required=False)
@json_option
@verbose_option
def show_history(test: str | None, as_json: bool, verbose: bool) -> None:
    """Failure rates, durations and time saved, or the runs of one TEST."""
    project = open_project(needs_git=False)
    if test:
        past = recall_test(project, test)
        show(past, as_json, lambda: views.past_sections(past, verbose=verbose))
    else:
        overview = recall(project)
        show(overview, as_json, lambda: views.overview_sections(overview, verbose=verbose))


@history.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--output", "-o", type=OUTPUT_FILE, help="The same as FILE.")
@click.option("--last", metavar="N", type=click.IntRange(1, 10**9), help="Only the newest N runs.")
def export(file: Path | None, output: Path | None, last: int | None) -> None:
    """Write the history as JSON Lines, to FILE or stdout."""
    project, target = open_project(needs_git=False), output or file or Path("-")
    if target.resolve() == project.history_file.resolve():
        raise WhichtestsError(f"{target} is the history itself: export to another file")
    with project.open_history(create=False) as store:
        try:
            opened = click.open_file(target, "wb", atomic=target.is_file())
        except OSError as error:
            raise WhichtestsError(f"cannot write {target}: {error.strerror}") from error
        with opened as stream:
            stream.writelines(exchange.exported_lines(store, last))


@history.command()
@click.argument("exports", nargs=-1, required=True, metavar="EXPORT...")
@json_option
def merge(exports: tuple[str, ...], as_json: bool) -> int:
    """Add the runs that other machines exported.

    Each EXPORT is a file, a folder, a glob, or - for stdin. A run that is already here is passed over.
    """
    merging = merge_exports(open_project(needs_git=False), exports)
    for message in (*merging.warnings, *(f"whichtests: {refusal}" for refusal in merging.refused)):
        terminal.notify(message)
    if merging.runs or merging.known or not merging.refused:
        show(merging, as_json, lambda: views.merging_sections(merging))
    return 2 if merging.refused else 0


@history.command()
@click.option("--keep", metavar="N", type=click.IntRange(0, 10**9), help="Keep the newest N runs.")
@click.option("--older-than", metavar="AGE", callback=to_seconds, help="Keep the runs that are younger than AGE: 90d.")
@click.option("--dry-run", is_flag=True, help="Say what would go, and remove nothing.")
@json_option
def prune(keep: int | None, older_than: float | None, dry_run: bool, as_json: bool) -> None:
    """Remove old runs for good. With both options, a run stays if either keeps it."""
    if keep is None and older_than is None:
        raise click.UsageError("say what to keep: --keep 200, or --older-than 90d")
    with open_project(needs_git=False).open_history(create=False) as store:
        pruned = pruning.prune(store, keep or 0, older_than and time.time() - older_than, dry_run=dry_run)
    show(pruned, as_json, lambda: views.pruning_sections(pruned))
