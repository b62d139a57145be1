"""`plan --pr` and `plan --checklist`."""

from pathlib import Path

from msgspec.structs import replace

from whichtests.cli import terminal
from whichtests.errors import GitHubError, WhichtestsError
from whichtests.github import actions
from whichtests.github.comments import COMMENT_LIMIT, keep_comment
from whichtests.github.findings import Delivery, Report, Unplanned
from whichtests.github.planning import Planner, offline_report, plan_pull
from whichtests.github.service import GitHub
from whichtests.model.changes import Comparison
from whichtests.planning.findings import Plan
from whichtests.project import Project
from whichtests.views import data
from whichtests.views.plan_files import as_sidecar, as_skip, as_summary
from whichtests.views.pull_request import as_comment


def show_checklist(project: Project, comparison: Comparison, plan: Plan, output: Path | None) -> None:
    text = as_skip(0, plan.skipped) if plan.skipped else as_comment(offline_report(project, comparison, plan))
    terminal.write(text, output)


def serve_pull(project: Project, number: int, planner: Planner, *, auto: bool, post: bool, as_json: bool) -> None:
    with GitHub(project.source.repository, terminal.notify) as github:
        pull = github.find_pull(number)
        report = plan_pull(project, github, pull, planner, auto=auto)
        delivery = Delivery(number=pull.number, head_sha=pull.head.sha)
        if isinstance(report, Unplanned) or report.plan.skipped:
            found = report if isinstance(report, Unplanned) else report.plan
            _show(found, delivery, as_json, as_skip(pull.number, found.skipped or ""))
            return
        delivery = _write(project, report, delivery)
        try:
            delivery = replace(delivery, comment_url=_post(github, report, delivery) if post else None)
        finally:
            _show(report.plan, delivery, as_json, as_summary(report, delivery))


def _show(found: Plan | Unplanned, delivery: Delivery, as_json: bool, summary: str) -> None:
    terminal.write(data.as_json(found, pull_request=delivery) if as_json else summary, None)


def _write(project: Project, report: Report, delivery: Delivery) -> Delivery:
    folder = project.plans_folder
    plan, sidecar = folder / f"{report.head}.md", folder / f"{report.head}.meta.json"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WhichtestsError(f"cannot make {folder}: {error.strerror}; set `output_dir` under [plan]") from error
    terminal.write(as_comment(report), plan)
    terminal.write(as_sidecar(report), sidecar)
    actions.set_outputs(plan=plan, sidecar=sidecar)
    return replace(delivery, plan_file=_from_root(project, plan), sidecar_file=_from_root(project, sidecar))


def _from_root(project: Project, file: Path) -> str:
    root = project.source.root
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()


def _post(github: GitHub, report: Report, delivery: Delivery) -> str | None:
    """The comment's address, if there is one."""
    try:
        github.client.require_token()
        # A job that is slow or is run again must not put an old plan in place of a newer one.
        if (newest := github.pull(report.number).head.sha) != report.head:
            terminal.notify(f"Not posted: #{report.number} has moved on to {newest[:7]}.")
            return None
        return keep_comment(github.client, report.number, as_comment(report, COMMENT_LIMIT)).html_url
    except GitHubError as error:
        problem = f"could not comment on #{report.number}: {error}"
        if error.status == 403:
            problem += ". That takes `pull-requests: write`, which the token of a fork's pull request never has"
        if not actions.has_summary():
            raise GitHubError(f"{problem}. The plan is kept in {delivery.plan_file}") from error
        actions.add_to_summary(as_comment(report, actions.summary_room()))
        terminal.notify(f"whichtests: {problem}. The plan is in this step's summary instead.")
        return None
