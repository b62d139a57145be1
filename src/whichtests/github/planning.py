"""Plans a pull request, or says why not."""

from collections.abc import Callable
from datetime import UTC, datetime

from whichtests.git import commits
from whichtests.github.changes import find_span
from whichtests.github.description import has_test_plan
from whichtests.github.findings import Report, Unplanned
from whichtests.github.records import PullRequest
from whichtests.github.service import GitHub
from whichtests.github.skips import coding_agent, reason_to_skip
from whichtests.model.changes import Comparison
from whichtests.planning.findings import Plan
from whichtests.project import Project

Planner = Callable[[Project, Comparison], Plan]


def plan_pull(
    project: Project, github: GitHub, pull: PullRequest, planner: Planner, *, auto: bool
) -> Report | Unplanned:
    if reason := reason_to_skip(pull):
        return Unplanned(reason)
    repository, agent = project.source.repository, ""
    span = find_span(repository, pull, github.remote.name, project.notify)
    if auto and has_test_plan(pull.body or ""):
        is_local = span.end == pull.head.sha
        messages = commits.messages(repository, span.end, span.targets) if is_local else github.commit_messages(pull)
        if not (agent := coding_agent(messages, project.settings.plan.agents)):
            return Unplanned("the description has a test plan of its own")
    comparison = project.compare_commits(span.base, span.end)
    if not comparison.changes:
        return Unplanned("it changes no file")
    # Others will read the plan's commands, at the root of their own clone.
    project.source.cwd = ""
    return Report(
        plan=planner(project, comparison),
        generated_at=_now(),
        head=pull.head.sha,
        author=pull.author,
        number=pull.number,
        title=pull.title,
        draft=pull.draft,
        agent=agent,
    )


def offline_report(project: Project, comparison: Comparison, plan: Plan) -> Report:
    head = comparison.head
    author = commits.author(project.source.repository, head) if head else ""
    return Report(plan=plan, generated_at=_now(), head=head, author=author)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
