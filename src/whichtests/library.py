"""A repository as other programs ask about it. Each method calls the use case of the command of that name."""

import glob
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from whichtests.errors import MissingPathError, WhichtestsError
from whichtests.execution.report_files import coverage_reports, open_report
from whichtests.git.sources import Source
from whichtests.project import Project, Request
from whichtests.selection.narrowing import Narrowing

if TYPE_CHECKING:
    from whichtests.cases.findings import EdgeCases, Generation
    from whichtests.flaky.findings import Flakiness
    from whichtests.gaps.findings import Gaps
    from whichtests.neighbourhood.findings import Direction, EdgeType, Impact, Neighbourhood, NodeType
    from whichtests.planning.findings import Plan
    from whichtests.review.findings import Review
    from whichtests.selection.findings import Explanation, Selection
    from whichtests.strategy.findings import Design

Name = str | os.PathLike[str]
_LOG = logging.getLogger("whichtests")


class Codebase:
    """The project around a folder. Each question is answered for the files as they are then, and none runs them.

    Names are taken from that folder, or else from the repository's root. A wrong request raises `WhichtestsError`.
    """

    def __init__(self, path: Name = ".") -> None:
        if not os.path.isdir(path):
            raise WhichtestsError(f"{path} is not a folder") if os.path.exists(path) else MissingPathError(str(path))
        self._folder = Path(path).resolve()

    def select(
        self,
        files: Sequence[Name] = (),
        *,
        base: str | None = None,
        staged: bool = False,
        runners: Sequence[str] = (),
        projects: Sequence[str] = (),
    ) -> "Selection":
        """The tests that the change affects. `files` count as changed in whole, in place of git's difference."""
        return self._open().select(_request(files, base, staged), Narrowing(_texts(runners), _texts(projects)))

    def why(
        self, test: Name, *, files: Sequence[Name] = (), base: str | None = None, staged: bool = False
    ) -> "Explanation":
        """What could have broken a test, or why it was left out. `test` is a test file, a test's id or a report."""
        from whichtests.execution.explaining import explain_named, explain_tests

        (name,), request = _texts([test]), _request(files, base, staged)
        if os.path.isfile(self._folder / name):
            return explain_named(self._open(), str(self._folder / name), request)
        return explain_tests(self._open(), [name], request)[0]

    def plan(
        self, files: Sequence[Name] = (), *, base: str | None = None, staged: bool = False, focus: str = ""
    ) -> "Plan":
        """The tests that the change, or else `files`, still need. `focus` keeps to the symbols or files it names."""
        from whichtests.advice.planning import PlanOptions, make_plan

        project, request = self._open(), _request(files, base, staged)
        return make_plan(project, project.compare(request), PlanOptions("files" if request.files else "change", focus))

    def gaps(self, reports: Sequence[Name] = (), *, base: str | None = None) -> "Gaps":
        """The untested functions, riskiest first. `base` keeps to the lines that changed since."""
        from whichtests.advice.gaps import GapsRequest, find_gaps

        request = GapsRequest(coverage_reports(self._on_disk(reports)), open_report, _revision(base))
        return find_gaps(self._open(), request)

    def edge_cases(self, function: str) -> "EdgeCases":
        """The inputs at which a function's code changes or breaks. It is `FILE::NAME`, `FILE:LINE` or a bare name."""
        from whichtests.advice.edge_cases import edge_cases_of
        from whichtests.advice.workshop import in_workshop

        return in_workshop(self._open(), lambda workshop: edge_cases_of(workshop, function))

    def design(self, targets: Sequence[Name]) -> "Design":
        """A test strategy. Each target is a file, a folder, `FILE::NAME` or a feature's name."""
        from whichtests.advice.designing import QUICK, design_for
        from whichtests.advice.workshop import in_workshop

        if not (texts := _texts(targets)):
            raise WhichtestsError("name at least one file, folder, function or feature")
        return in_workshop(self._open(), lambda workshop: design_for(workshop, texts, open_report, QUICK))

    def generate(self, target: Name) -> "Generation":
        """Test cases for `FILE` or `FILE::NAME`, and their code. No file is written."""
        from whichtests.advice.generating import generate_for
        from whichtests.advice.workshop import in_workshop

        text = os.fspath(target)
        return in_workshop(self._open(), lambda one: generate_for(one, text, wants_code=True, destination=None))

    def flaky(self, reports: Sequence[Name] = ()) -> "Flakiness":
        """The flaky tests in these reports, or else in the history or the reports in the usual folders."""
        from whichtests.execution.flakiness import diagnose

        return diagnose(self._open(), self._on_disk(reports))

    def review(self, paths: Sequence[Name] = ()) -> "Review":
        """An audit of these test files or folders, or else of the whole suite."""
        from whichtests.advice.reviewing import review_of

        return review_of(self._open(), _texts(paths))

    def impact(self, node: Name) -> "Impact":
        """What an edit would affect. A node is an id, a file or `FILE::NAME`."""
        from whichtests.advice.neighbours import impact_of

        return impact_of(self._open(), os.fspath(node))

    def graph(
        self,
        nodes: Sequence[Name],
        *,
        depth: int = 1,
        direction: "Direction" = "both",
        edges: "Sequence[EdgeType]" = (),
        types: "Sequence[NodeType]" = (),
        exclude_types: "Sequence[NodeType]" = (),
        offset: int = 0,
        limit: int | None = None,
    ) -> "Neighbourhood":
        """What lies within `depth` edges of the nodes. Empty `edges` and `types` stand for all."""
        from whichtests.advice.neighbours import neighbourhood_of
        from whichtests.neighbourhood.walking import Walk

        walk = Walk(depth, direction, edges, types, exclude_types, offset, limit)
        return neighbourhood_of(self._open(), _texts(nodes), walk)

    def _open(self) -> Project:
        """Anew for each question, since settings and commits change too."""
        return Project(Source(self._folder), _LOG.warning, lambda stage, done, total: None)

    def _on_disk(self, reports: Sequence[Name]) -> list[str]:
        """Reports are opened by name, and the process may work in another folder."""
        folder = str(self._folder)
        return [
            os.path.join(folder if os.path.lexists(self._folder / name) else glob.escape(folder), name)
            for name in _texts(reports)
        ]


def _texts(names: Sequence[Name]) -> list[str]:
    if isinstance(names, str):
        raise TypeError(f"give a list of names, not one name: [{names!r}]")
    texts = [os.fspath(name) for name in names]
    if "" in texts:
        raise WhichtestsError("a name is empty: give one, or leave it out")
    return texts


def _revision(base: str | None) -> str | None:
    if base == "":
        raise WhichtestsError("base is empty: give a revision, or leave it out")
    return base


def _request(files: Sequence[Name], base: str | None, staged: bool) -> Request:
    return Request(_revision(base), staged, _texts(files))
