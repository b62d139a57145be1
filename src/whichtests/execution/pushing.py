"""Decides what a pre-push hook has to test, and keeps the hook's surroundings from the tests."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from whichtests.errors import WhichtestsError
from whichtests.execution.checkouts import uncommitted
from whichtests.execution.choosing import by_change
from whichtests.git import pushes
from whichtests.git.pushes import Sent, Update
from whichtests.project import Project, Request
from whichtests.selection.narrowing import Narrowing, narrowed

_PATHS_NAMED = 3


def change_to_test(project: Project, updates: Sequence[Update], remote: str, narrowing: Narrowing) -> Request | None:
    """Only the checkout can be tested: in a copy, editable installs and workspace links would still lead here."""
    repository = project.source.repository
    head = repository.commit("HEAD")
    sent = [one for update in updates if (one := pushes.resolve(repository, update, remote))]
    bases = [one.base for one in sent if one.commit == head]
    for one in sent:
        is_on_the_way = bases and pushes.is_ancestor(repository, one.commit, head)
        if one.commit != head and one.is_news and not is_on_the_way and _affects_tests(project, one, narrowing):
            raise WhichtestsError(
                f"{one.name} is not checked out, so the tests that it affects cannot run: "
                "check it out and push it alone, or push with --no-verify"
            )
    return Request(pushes.shared_base(repository, bases), commit=head) if bases else None


def _affects_tests(project: Project, sent: Sent, narrowing: Narrowing) -> bool:
    found, _ = by_change(project, Request(sent.base, commit=sent.commit))
    if not found.tests:
        return False
    suites = {suite.id for suite in narrowed(list(found.suites), narrowing)}
    return any(one.suite.id in suites and (one.is_affected or found.base is None) for one in found.tests)


def warnings_of_edits(project: Project) -> list[str]:
    if not (paths := uncommitted(project.source)):
        return []
    more = f" and {len(paths) - _PATHS_NAMED:,} more" if paths[_PATHS_NAMED:] else ""
    return [f"The tests see uncommitted changes that the push lacks: {', '.join(paths[:_PATHS_NAMED])}{more}."]


def leave_the_hook(project: Project) -> None:
    """A test that runs git in a folder of its own would otherwise commit to the user's repository."""
    for name in pushes.repository_variables(project.source.repository):
        os.environ.pop(name, None)
    # pre-commit activates the environment that it made for us, which lacks the project's packages.
    home = Path(sys.prefix)
    if os.environ.get("PRE_COMMIT") and any(home.glob(".install_state_v*")):
        os.environ.pop("VIRTUAL_ENV", None)
        os.environ["PATH"] = os.pathsep.join(one for one in os.get_exec_path() if Path(one).parent != home)
