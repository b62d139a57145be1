"""The command `dashboard`."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import click

from whichtests.advice.gaps import GapsRequest
from whichtests.cli import terminal
from whichtests.cli.gaps import named_reports
from whichtests.cli.shared import OUTPUT_FILE, open_project
from whichtests.errors import WhichtestsError
from whichtests.execution.report_files import STDIN, open_report
from whichtests.project import Project
from whichtests.views.data import as_json

_METRICS = "/api/test-prioritization-metrics"


@click.command()
@click.argument("reports", nargs=-1, metavar="[REPORT]...")
@click.option("--output", "-o", type=OUTPUT_FILE, help="Write this file, and not .whichtests/dashboard.html.")
@click.option(
    "--plans",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Read the plans' sidecars here, and not where `plan --pr` writes them.",
)
@click.option("--serve", is_flag=True, help=f"Serve the page to this machine, with the savings at {_METRICS}.")
@click.option("--port", metavar="N", type=click.IntRange(0, 65535), help="Serve on this port. Implies --serve.")
@click.option("--no-open", is_flag=True, help="Start no browser.")
def dashboard(
    reports: tuple[str, ...], output: Path | None, plans: Path | None, serve: bool, port: int | None, no_open: bool
) -> int:
    """Gaps, flaky tests, the audit and time saved, on one page.

    The page is one HTML file that needs no network. Each REPORT is a coverage report, as for `gaps`.
    """
    from whichtests.advice.dashboard import Dashboard, gather
    from whichtests.views.dashboard.page import as_page

    serves, opens = serve or port is not None, sys.stdout.isatty() and not no_open
    if serves and STDIN in reports:
        raise click.UsageError("--serve reads the reports again for each visit, so name a file in place of -")
    request = GapsRequest(named_reports(reports, output), open_report)
    project = open_project(output, needs_git=False)
    if output and output.resolve() == project.history_file.resolve():
        raise WhichtestsError(f"{output} is the history itself: name another file")

    def look(project: Project) -> Dashboard:
        found = gather(project, request, plans)
        for panel, problem in found.problems.items():
            terminal.notify(f"The panel `{panel}` is empty: {problem}")
        for warning in found.plans.warnings if found.plans else ():
            terminal.notify(warning)
        return found

    if output or not serves:
        found, file = look(project), output or project.make_room_for_page()
        terminal.write(as_page(found), file)
        terminal.notify(f"Wrote {file}")
    if serves:
        _serve(port or 0, lambda: as_page(look(open_project(output, needs_git=False))), opens=opens)
    if opens:
        _open(file.resolve().as_uri())
    return 2 if reports and not found.gaps else 0


def _serve(port: int, make_page: Callable[[], str], *, opens: bool) -> NoReturn:
    from threading import Thread

    from whichtests.advice.dashboard import metrics
    from whichtests.cli.serving import Route, Server

    routes = {
        "/": Route("text/html", make_page),
        _METRICS: Route("application/json", lambda: as_json(metrics(open_project(needs_git=False)))),
    }
    # Other commands end before their garbage matters.
    gc.enable()
    with Server(port, routes) as server:
        terminal.write(f"{server.url}\n", None)
        terminal.notify("Serving until Ctrl-C.")
        if opens:
            # Some browsers are waited for until they close.
            Thread(target=_open, args=[server.url], daemon=True).start()
        server.serve()


def _open(url: str) -> None:
    import webbrowser

    if not webbrowser.open(url):
        terminal.notify(f"No browser started. Open {url}")
