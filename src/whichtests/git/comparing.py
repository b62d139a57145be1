"""Compares the working files, the staged ones or a commit with a base commit."""

import re
from collections.abc import Sequence

from whichtests.git.bases import BaseFinder
from whichtests.git.checkout import EXECUTABLE, Checkout
from whichtests.git.contents import Contents
from whichtests.git.differences import list_changes
from whichtests.git.listing import Listing
from whichtests.git.repository import Repository
from whichtests.model.changes import Base, Comparison, FileChange, Status
from whichtests.model.tree import Tree

# A plumbing command, which the user's diff settings do not affect.
_DIFF = ("diff-index", "--cached", "-z", "--ignore-submodules=none")
_OLD_ENTRY = re.compile(r":(\d+) (\d+) (\w+) \w+ \w+\0([^\0]+)\0")
_RENAME = re.compile(r"R\d+\0([^\0]+)\0([^\0]+)\0")
_TREE_ENTRY = re.compile(r"(\d+) \w+ (\w+)\t([^\0]+)\0")
_FIND_RENAMES = ("--name-status", "-M", "-l200", "--diff-filter=R")


def compare(repository: Repository, *, base: Base | str | None, staged: bool, excluded: Sequence[str]) -> Comparison:
    """A revision stands for its fork point. `excluded` are paths of files and folders that are in neither tree."""
    with Checkout(repository, staged=staged) as checkout:
        finder = BaseFinder(repository)
        if isinstance(base, Base):
            chosen = base
        elif base is not None:
            chosen = finder.given(base)
        else:
            chosen = finder.last_commit() if staged else finder.usual(checkout.has_edits)
        diff = checkout.enter_context(repository.start(*_DIFF, "--raw", chosen.commit, "--")) if chosen.commit else None
        listing = checkout.read_index()
        # The base is the index with their differences undone, which spares listing it in full.
        old_listing = listing.copy() if diff else Listing(listing.contents, {})
        entries = _OLD_ENTRY.findall(diff.output() if diff else "")
        for mode, _, blob, path in entries:
            old_listing.put(path, mode, blob)
        old = old_listing.tree(excluded)
        checkout.update(listing, excluded)
    new = listing.tree(excluded)
    changes = list_changes(old.files, new.files, lambda: _renames(repository, _DIFF, chosen.commit))
    disabled = {path for was, now, _, path in entries if (was, now) == (EXECUTABLE, "100644")} | checkout.disabled
    # A script that can no longer be started has changed, although its content has not.
    if disabled := {path for path in disabled if path in new.files and old.files.get(path) == new.files[path]}:
        added = (FileChange(path, Status.MODIFIED) for path in disabled)
        changes = tuple(sorted((*changes, *added), key=lambda change: change.path))
    notices = (*finder.notices, *listing.contents.notices)
    return Comparison(chosen, old, new, changes, finder.head, notices, finder.is_guess)


def compare_commits(repository: Repository, base: Base, commit: str) -> Comparison:
    """Whatever is checked out plays no part."""
    contents, trees = Contents(repository.root, repository), []
    sides = [repository.start("ls-tree", "-rz", "--full-tree", one) if one else None for one in (base.commit, commit)]
    for command in sides:
        listing = Listing(contents, {})
        for mode, blob, path in _TREE_ENTRY.findall(command.output() if command else ""):
            listing.put(path, mode, blob)
        trees.append(listing.tree(()))
    old, new = trees
    changes = list_changes(
        old.files, new.files, lambda: _renames(repository, ("diff-tree", "-rz"), base.commit, commit)
    )
    return Comparison(base, old, new, changes, repository.commit("HEAD"))


def working_tree(repository: Repository, excluded: Sequence[str]) -> Tree:
    with Checkout(repository, staged=False) as checkout:
        listing = checkout.read_index()
        checkout.update(listing, excluded)
    return listing.tree(excluded)


def _renames(repository: Repository, diff: Sequence[str], *commits: str) -> dict[str, str]:
    found = repository.start(*diff, *_FIND_RENAMES, *commits, "--")
    return {path: old_path for old_path, path in _RENAME.findall(found.printed())}
