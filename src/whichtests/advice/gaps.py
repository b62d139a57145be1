"""Finds the functions whose missing tests matter most."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import msgspec

from whichtests.advice.coverage import Coverage, Opener
from whichtests.advice.coverage_sources import Sources, sort_sources
from whichtests.advice.usage import read_usage
from whichtests.cases.traits.summary import FunctionSummary, summarise
from whichtests.errors import ReportError
from whichtests.gaps.changed_lines import changed_lines
from whichtests.gaps.findings import Gap, Gaps, Gate, Totals
from whichtests.gaps.ranking import rank
from whichtests.gaps.survey import Survey
from whichtests.graph.usage import Place, Usage
from whichtests.graph.world import World
from whichtests.index.index import Index
from whichtests.languages.table import has_behaviours, is_code
from whichtests.model.changes import Comparison
from whichtests.model.facts import Kind
from whichtests.project import Project, Request
from whichtests.reports.coverage.commands import coverage_commands, foreign_coverage_commands
from whichtests.reports.coverage.finding import ReportPath, find_pages

_SUMMARIES = msgspec.msgpack.Decoder(list[FunctionSummary] | None)


@dataclass(frozen=True)
class GapsRequest:
    reports: Sequence[ReportPath]
    """Empty for those that the project has."""
    opener: Opener
    base: str | None = None
    fail_under: float | None = None


def find_gaps(project: Project, request: GapsRequest) -> Gaps:
    comparison = project.compare(Request(request.base)) if request.base else None
    return project.with_world(lambda index, world: _Search(project, index, world, comparison).run(request))


def read_summaries(index: Index, world: World, files: Collection[str]) -> dict[str, list[FunctionSummary]]:
    """Of those files that can be parsed."""

    def encoded(path: str) -> bytes:
        from whichtests.graph.program import WorldProgram

        module = WorldProgram(world).module(path)
        return msgspec.msgpack.encode(module and summarise(module))

    # Workers cannot ask the database.
    index.facts.fetch(world.tree, files)
    rows = index.summaries.fetch(world.tree, list(filter(has_behaviours, files)), encoded)
    return {path: found for path, row in rows.items() if (found := _SUMMARIES.decode(row)) is not None}


class _Search:
    def __init__(self, project: Project, index: Index, world: World, comparison: Comparison | None) -> None:
        self._project = project
        self._index = index
        self._world = world
        self._comparison = comparison
        self._coverage = Coverage(world.tree, project.source.root)
        self._scope = self._coverage.scope

    def run(self, request: GapsRequest) -> Gaps:
        coverage = self._coverage
        coverage.read(request.reports, self._project.source.cwd, request.opener)
        imports = self._index.update(self._world)
        changed = {change.path for change in self._comparison.changes} if self._comparison else None
        sources = sort_sources(coverage, self._world, imports, changed)
        commands = self._commands(sources.unmeasured)
        if not coverage.reports and (cause := self._why_a_report_is_needed(request, sources)):
            remedy = f"Make one with: {'; '.join(commands)}" if commands else "Name one: whichtests gaps REPORT"
            raise ReportError(f"no coverage report found{cause}. {remedy}")
        summaries = read_summaries(self._index, self._world, sources.all)
        survey, usage = self._survey(sources, summaries)
        totals = survey.totals() if coverage.reports else None
        unparsed = [
            one for one in (*sources.omitted, *sources.unmeasured) if has_behaviours(one) and one not in summaries
        ]
        return Gaps(
            basis="coverage" if coverage.reports else "graph",
            reports=coverage.reports,
            base=self._comparison.base.description if self._comparison else None,
            coverage=totals,
            gate=_gate(totals, request.fail_under),
            gaps=self._ranked(survey, usage),
            trivial=sum(one.function.traits.is_trivial for one in survey.shortfalls),
            warnings=self._warnings(survey, [path for path in sources.unmeasured if summaries.get(path)], unparsed)
            + _undescribed(sources.unmeasured),
            commands=commands,
        )

    def _why_a_report_is_needed(self, request: GapsRequest, sources: Sources) -> str:
        if request.reports:
            return " among the files named"
        if request.fail_under is not None:
            return ", and --fail-under needs one"
        has_code = sources.unmeasured or (self._comparison and any(map(is_code, self._world.tree.files)))
        return "" if has_code else ", and no source in a language that the graph knows"

    def _survey(self, sources: Sources, summaries: dict[str, list[FunctionSummary]]) -> tuple[Survey, Usage]:
        survey = Survey(self._scope, self._changed_lines(sources.all))
        for path in sources.measured:
            survey.add_measured(path, summaries.get(path, []), self._coverage.of(path))
        for path in sources.omitted:
            survey.add_omitted(path, summaries.get(path, []))
        asked = [self._place(one.path, one.function) for one in survey.shortfalls]
        asked += [self._place(path, function) for path in sources.unmeasured for function in summaries.get(path, [])]
        usage = read_usage(self._index, self._world, self._project.settings, asked)
        for path in sources.unmeasured:
            unreached = [one for one in summaries.get(path, []) if not usage.is_reached(*self._place(path, one))]
            survey.add_unreached(path, unreached)
        return survey, usage

    def _changed_lines(self, files: Collection[str]) -> dict[str, set[int]] | None:
        if not (comparison := self._comparison):
            return None
        changes = {change.path: change for change in comparison.changes}
        return {path: changed_lines(comparison, changes[path], self._scope.lines(path)) for path in files}

    def _place(self, path: str, function: FunctionSummary) -> Place:
        """A handler that is written inside a call has no symbol of its own."""
        if not is_code(path) or function.name in (file := self._world.file(path)).symbols:
            return path, function.name
        load, *others = file.facts.symbols
        around = [one for one in others if one.kind is not Kind.BLOCK and one.line <= function.line <= one.end_line]
        return path, max(around, key=lambda one: one.line, default=load).name

    def _ranked(self, survey: Survey, usage: Usage) -> list[Gap]:
        source, found = self._project.source, [one for one in survey.shortfalls if not one.function.traits.is_trivial]
        head, files = source.commit("HEAD"), {one.path for one in found}
        together = self._index.changed_together(head, files, source.recent_commits) if head and files else {}
        gaps = []
        for one in found:
            path, symbol = self._place(one.path, one.function)
            dependents = 0 if symbol[0] == "<" else usage.dependents(path, symbol)
            gaps.append(rank(one, self._scope.lines(path), dependents, together.get(path, {}).get(path, 0)))
        gaps.sort(key=lambda gap: (-gap.risk, gap.priority, gap.file, gap.line))
        return [gap for gap in gaps if gap.untested]

    def _commands(self, unmeasured: Collection[str]) -> list[str]:
        coverage, cwd, suites = self._coverage, self._project.source.cwd, self._world.layout.suites
        if not coverage.reports:
            return [*coverage_commands(suites, cwd), *foreign_coverage_commands(self._world.tree, cwd)]
        lacking = set(map(coverage.domain_of, unmeasured))
        return coverage_commands(
            [one for one in suites if lacking.intersection(map(coverage.domain_of, one.tests))], cwd
        )

    def _warnings(self, survey: Survey, unmeasured: Sequence[str], unparsed: Sequence[str]) -> list[str]:
        coverage, warnings = self._coverage, list(self._coverage.warnings)
        outgrown = {path: f"the report has no line of {name}" for path, name in survey.outgrown.items()}
        if stale := sorted((outgrown | coverage.stale).items()):
            warnings.append(
                f"The report no longer fits {some_of([path for path, _ in stale])}: {stale[0][1]}. "
                "Gaps there may be wrong, so make the report again."
            )
        if not coverage.reports:
            pages = find_pages(self._project.source.root, coverage.packages)
            found = f"No coverage report found{f', only the HTML pages in {pages[0]}/' if pages else ''}"
            warnings.append(f"{found}, so this uses the graph: it lists the functions that no test reaches.")
        elif unmeasured:
            warnings.append(
                f"No report measures {some_of(unmeasured)}. There the graph is used, and no line is counted."
            )
        if unparsed:
            warnings.append(f"Could not parse {some_of(unparsed)}, so gaps there are not listed.")
        return warnings


def _undescribed(unmeasured: Sequence[str]) -> list[str]:
    found = [path for path in unmeasured if is_code(path) and not has_behaviours(path)]
    return [f"Only a report can show the gaps of {some_of(found)}: such functions are not read."] if found else []


def _gate(totals: Totals | None, minimum: float | None) -> Gate | None:
    if totals is None or minimum is None:
        return None
    return Gate(minimum, not totals.lines or totals.covered * 100 / totals.lines >= minimum)


def some_of(files: Sequence[str]) -> str:
    return files[0] if len(files) == 1 else f"{len(files):,} files, such as {files[0]}"
