"""What a push sends, as git and pre-commit tell their hooks."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from whichtests.errors import WhichtestsError
from whichtests.git.repository import Repository
from whichtests.model.changes import Base

# Git's way to hand settings to its children on purpose, which people also use for `safe.directory`.
_THE_USERS_OWN = {"GIT_CONFIG_COUNT"}


class Update(NamedTuple):
    name: str
    sent: str
    """Zeros if the ref is deleted."""
    replaced: str = ""
    """What the remote's ref holds now. Zeros or empty if it is new."""


class Sent(NamedTuple):
    name: str
    commit: str
    base: Base
    """A commit that the remote has, or none."""
    is_news: bool
    """Whether the remote lacks the commit."""


def parse_updates(text: str) -> list[Update]:
    """The local name comes as the user typed it, and may hold spaces."""
    updates = []
    for line in filter(str.strip, text.splitlines()):
        match line.rsplit(maxsplit=3):
            case [name, sent, _, replaced] if sent.isalnum() and replaced.isalnum():
                updates.append(Update(name.removeprefix("refs/heads/").removeprefix("refs/tags/"), sent, replaced))
            case _:
                raise WhichtestsError(f"stdin should hold the refs that git gives a pre-push hook, not {line[:80]!r}")
    return updates


def updates_from_pre_commit() -> list[Update]:
    """It reads git's lines itself, and names one ref. For a whole history it gives no commits."""
    name = os.environ.get("PRE_COMMIT_LOCAL_BRANCH", "").removeprefix("refs/heads/").removeprefix("refs/tags/")
    sent = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    return [Update(name or sent, sent, os.environ.get("PRE_COMMIT_FROM_REF", ""))] if sent else []


def resolve(repository: Repository, update: Update, remote: str) -> Sent | None:
    """None if no commit is sent. Without `remote`, what any remote has counts as known."""
    if not (commit := repository.commit(update.sent)):
        return None
    replaced = update.replaced and repository.commit(update.replaced)
    known = [f"--remotes={remote}" if remote else "--remotes", *filter(None, [replaced])]
    listed = repository.start("rev-list", "--boundary", commit, "--not", *known, "--").output().split()
    if replaced:
        # No fork point: what a forced push takes away is a change too.
        base = Base(replaced, "what the remote has now")
    elif parents := [line[1:] for line in listed if line.startswith("-")]:
        latest = repository.start("merge-base", "--independent", *parents).output().split()[0]
        base = Base(latest, "the last commit that the remote has")
    else:
        base = Base("", "none, since the remote has none of these commits") if listed else Base(commit, "")
    return None if base.commit == commit else Sent(update.name, commit, base, bool(listed))


def shared_base(repository: Repository, bases: Sequence[Base]) -> Base:
    """For one commit that goes to several refs."""
    commits = sorted({base.commit for base in bases})
    if len(commits) == 1 or not commits[0]:
        return min(bases, key=lambda base: base.commit)
    shared = repository.start("merge-base", "--octopus", *commits).answer()
    return Base(shared, "what the remote's refs share" if shared else "none, since the remote's refs share nothing")


def is_ancestor(repository: Repository, commit: str, of: str) -> bool:
    return not repository.start("merge-base", "--is-ancestor", commit, of).failed()


def repository_variables(repository: Repository) -> set[str]:
    """Those by which a git command in any folder would act on this repository."""
    return set(repository.start("rev-parse", "--local-env-vars").output().split()) - _THE_USERS_OWN
