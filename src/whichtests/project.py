"""Opens a repository, loads its settings, and wires the parts together for each question."""

import os
import re
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from whichtests.config import Granularity, load_settings, matches
from whichtests.errors import GitError, WhichtestsError
from whichtests.git.sources import Source
from whichtests.index.database import make_folder, with_database
from whichtests.index.facts import Progress
from whichtests.index.index import Index
from whichtests.languages.table import is_code
from whichtests.model.changes import Base, Comparison, FileChange
from whichtests.model.suites import Suite
from whichtests.model.tree import Tree
from whichtests.selection.evidence import Evidence, Graph
from whichtests.selection.findings import Selection
from whichtests.selection.narrowing import Narrowing
from whichtests.selection.report import report
from whichtests.selection.selecting import Selector

if TYPE_CHECKING:
    from whichtests.graph.world import World
    from whichtests.history.store import Store
    from whichtests.selection.validation import IndexSize, Validation

_Result = TypeVar("_Result")
PAGE_START = '<!doctype html><html lang="en" data-generator="whichtests dashboard">'
_PAGE = "dashboard.html"
_OWN_FILES = ("index.db", "index.db-journal", "history.db", "history.db-journal", ".gitignore", _PAGE)
_PLAN_FILE = re.compile(r"[0-9a-f]{40,64}\.(md|meta\.json)")
_RECURSION_LIMIT = 6000
"""Deep enough for any syntax tree that people write, and the same on every run."""


@dataclass(frozen=True)
class Request:
    """Which change is meant, and how closely to look."""

    base: Base | str | None = None
    staged: bool = False
    files: Sequence[str] = ()
    granularity: Granularity | None = None
    graph: bool = True
    commit: str = ""
    """Takes the place of the working files. It needs a `Base`."""


class Project:
    def __init__(
        self, source: Source, notify: Callable[[str], None], progress: Progress, outputs: Sequence[Path] = ()
    ) -> None:
        """`outputs` are files that this run writes, which never count as changes."""
        self.source = source
        self.notify = notify
        self._progress = progress
        root = self.source.root
        self._folder = Path(os.environ.get("WHICHTESTS_DIR") or root / ".whichtests").absolute()
        self.history_file = self._folder / "history.db"
        self.source.exclude([*(self._folder / name for name in _OWN_FILES), *outputs])
        self.settings = load_settings(root)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

    def select(self, request: Request, narrowing: Narrowing) -> Selection:
        comparison = self.compare(request)
        return self.with_selector(comparison, request, lambda selector: report(selector, narrowing, self.source.cwd))

    def open_history(self, *, create: bool) -> "Store":
        """Where there is none and none is to be created, an empty one."""
        from whichtests.history.store import Store

        if not create and not os.path.lexists(self.history_file):
            return Store.open(None)
        # The history then says what is wrong with the folder.
        with suppress(OSError):
            make_folder(self._folder)
        return Store.open(self.history_file)

    def make_room_for_page(self) -> Path:
        make_folder(self._folder)
        return self._folder / _PAGE

    def suites(self, tree: Tree) -> Sequence[Suite]:
        return self._with_index(lambda index: index.world(tree).layout.suites)

    def with_world(self, answer: Callable[[Index, "World"], _Result]) -> _Result:
        """The working tree. Its links are only current after `index.update`."""
        tree = self.source.working_tree()
        return self._with_index(lambda index: answer(index, index.world(tree)))

    def scan(self) -> "IndexSize":
        from whichtests.selection.validation import IndexSize

        start, tree = time.perf_counter(), self.source.working_tree()

        def build(index: Index) -> IndexSize:
            world = index.world(tree)
            index.update(world)
            return IndexSize(
                len(tree.files), len(world.layout.tests), index.links.count_links(), index.facts.parsed, index.relinked
            )

        size, file = self._with_index(build), self._folder / "index.db"
        return replace(
            size, bytes=file.stat().st_size if file.is_file() else 0, seconds=round(time.perf_counter() - start, 2)
        )

    def validate(self) -> "Validation":
        from whichtests.selection.validation import validate

        tree = self.source.working_tree()
        try:
            base_problem = ""
            if self.settings.base:
                self.compare(Request())
        except WhichtestsError as error:
            base_problem = str(error)

        def check(index: Index) -> "Validation":
            world = index.world(tree)
            return validate(world, index.update(world), index.links.link, self.settings, base_problem)

        return self._with_index(check)

    def _with_index(self, work: Callable[[Index], _Result]) -> _Result:
        return with_database(self._folder, lambda database: work(Index(database, self._progress)), self.notify)

    def with_selector(self, comparison: Comparison, request: Request, answer: Callable[[Selector], _Result]) -> _Result:
        return self.with_change(comparison, request, lambda _, selector: answer(selector))

    def with_change(
        self, comparison: Comparison, request: Request, answer: Callable[[Index, Selector], _Result]
    ) -> _Result:
        return self._with_index(lambda index: answer(index, Selector(self._evidence(index, comparison, request))))

    def compare(self, request: Request) -> Comparison:
        if request.files and (request.base or request.staged):
            raise WhichtestsError("named files count as changed in whole, so they cannot go with --base or --staged")
        if request.files:
            return self.source.named(request.files)
        if request.commit and isinstance(request.base, Base):
            return self.compare_commits(request.base, request.commit)
        return self._without_outputs(self._since_base(request))

    def compare_commits(self, base: Base, commit: str) -> Comparison:
        return self._without_outputs(self.source.compare_commits(base, commit))

    @property
    def plans_folder(self) -> Path:
        return Path(os.path.normpath(self.source.root / self.settings.plan.output_dir))

    def _without_outputs(self, comparison: Comparison) -> Comparison:
        """Our plans and pages are no changes. Plans go by name, since the user's own files may share their folder."""
        named = (one.path for one in comparison.changes if _PLAN_FILE.fullmatch(one.path.rpartition("/")[2]))
        ours = {path for path in named if (self.source.root / path).parent == self.plans_folder}
        ours |= {change.path for change in comparison.changes if _is_our_page(change, comparison)}
        if not ours:
            return comparison
        changes = tuple(change for change in comparison.changes if change.path not in ours)
        return comparison._replace(old=comparison.old.with_files_of(comparison.new, ours), changes=changes)

    def _since_base(self, request: Request) -> Comparison:
        if request.base or request.staged or not self.settings.base:
            return self.source.compare(request.base, staged=request.staged)
        try:
            comparison = self.source.compare(self.settings.base, staged=False)
        except GitError as error:
            raise GitError(f"{error} (the settings give it as `base`)") from error
        # A build of the base branch itself would be empty.
        if comparison.base.commit == comparison.head and self.source.is_a_build():
            return self.source.compare(None, staged=False)
        return comparison

    def _evidence(self, index: Index, comparison: Comparison, request: Request) -> Evidence:
        settings = replace(self.settings, granularity=request.granularity or self.settings.granularity)
        listed = {path for change in comparison.changes for path in (change.path, change.old_path) if path}
        ignored = {path for path in listed if matches(path, settings.ignore)}
        whole = bool(request.files)
        changed = tuple(sorted(listed - ignored))
        if ignored:
            comparison = comparison._replace(old=comparison.old.with_files_of(comparison.new, ignored))
        old, new = index.world(comparison.old), index.world(comparison.new)
        graph = None
        if request.graph:
            index.read_digests(new.tree, changed)
            index.read_digests(old.tree, changed)
            imports = index.update(new)
            graph = Graph(index.delta(old, new, changed, imports), imports, index.links.edges_into)
            for path in changed if whole else ():
                if is_code(path) and path in new.tree.files:
                    graph.delta.add_whole(path, new.file(path).facts)
        together = (
            index.changed_together(comparison.head, changed, self.source.recent_commits)
            if changed and comparison.head
            else {}
        )
        return Evidence(comparison, old, new, settings, graph, changed, together, whole)


def _is_our_page(change: FileChange, comparison: Comparison) -> bool:
    """One that takes the place of the user's own file is a change."""
    if change.old_path or not change.path.endswith(".html"):
        return False
    trees = [tree for tree in (comparison.old, comparison.new) if change.path in tree.files]
    return bool(trees) and all((tree.read(change.path) or b"").startswith(PAGE_START.encode()) for tree in trees)
