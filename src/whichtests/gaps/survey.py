"""Goes through the source file by file, and gathers the shortfalls and the totals."""

from collections.abc import Iterable, Mapping, Sequence

from whichtests.cases.traits.summary import FunctionSummary
from whichtests.gaps.changed_lines import with_their_statements
from whichtests.gaps.findings import Totals
from whichtests.gaps.foreign import guessed_statements, outline
from whichtests.gaps.shortfalls import WHOLE_FILE, Extent, Shortfall, shortfalls_in, whole
from whichtests.languages.table import has_behaviours
from whichtests.model.coverage import FileCoverage
from whichtests.model.facts import ON_LOAD
from whichtests.reports.coverage.scope import Scope

_FEWEST_LOOSE_LINES = 8
"""Fewer lines between functions are mostly fallbacks for other platforms, and the start of a program."""


class Survey:
    def __init__(self, scope: Scope, changed: Mapping[str, set[int]] | None) -> None:
        self.shortfalls: list[Shortfall] = []
        self.outgrown: dict[str, str] = {}
        """Files with functions that their report lacks, each with the name of one."""
        self._scope = scope
        self._changed = changed
        self._lines = self._covered = 0
        self._omitted: list[str] = []

    def add_measured(self, path: str, functions: Sequence[FunctionSummary], coverage: FileCoverage) -> None:
        found, missed = [], set(coverage.missed)
        for one in shortfalls_in(path, functions, coverage, self._scope.lines(path)):
            if one.extent is Extent.UNLISTED and not one.function.traits.is_trivial:
                one = whole(path, one.function, Extent.UNLISTED, self._scope.ignored_lines(path))
                missed |= one.missed
                if one.missed:
                    self.outgrown.setdefault(path, one.function.name)
            found.append(one)
        self._add(path, found, coverage.hit, missed)

    def add_omitted(self, path: str, functions: Sequence[FunctionSummary]) -> None:
        lines, ignored = self._scope.lines(path), self._scope.ignored_lines(path)
        found = [whole(path, function, Extent.OMITTED, ignored) for function in functions]
        if not has_behaviours(path):
            found = [Shortfall(path, outline(WHOLE_FILE, 1, len(lines), lines), Extent.OMITTED)]
            found[0].missed = guessed_statements(lines)
        before = self._lines
        self._add(path, found, set(), {line for one in found for line in one.missed})
        if self._lines > before:
            self._omitted.append(path)

    def add_unreached(self, path: str, functions: Sequence[FunctionSummary]) -> None:
        found = [whole(path, function, Extent.UNREACHED, self._scope.ignored_lines(path)) for function in functions]
        self._keep(found, self._changed_in(path, {line for one in found for line in one.missed}))

    def totals(self) -> Totals:
        # Rounded down, so that 100 means all.
        percent = self._covered * 10_000 // self._lines / 100 if self._lines else 100.0
        return Totals(self._lines, self._covered, percent, self._omitted)

    def _add(self, path: str, found: Iterable[Shortfall], hit: set[int], missed: set[int]) -> None:
        changed = self._changed_in(path, hit | missed)
        self._covered += len(hit if changed is None else hit & changed)
        self._lines += len(hit | missed if changed is None else (hit | missed) & changed)
        self._keep(found, changed)

    def _changed_in(self, path: str, listed: set[int]) -> set[int] | None:
        if self._changed is None:
            return None
        return with_their_statements(self._changed[path], listed, self._scope.lines(path))

    def _keep(self, found: Iterable[Shortfall], changed: set[int] | None) -> None:
        for one in found:
            one.changed = changed
            if one.function.name == ON_LOAD:
                is_gap = len(one.uncovered_lines) >= (1 if changed else _FEWEST_LOOSE_LINES)
            else:
                is_gap = bool(one.uncovered_lines or one.uncovered_branches)
            if is_gap:
                self.shortfalls.append(one)
