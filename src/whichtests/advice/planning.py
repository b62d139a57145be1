"""Answers `plan`."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple, TypeVar

from msgspec.structs import replace

from whichtests.advice.coverage import Coverage
from whichtests.advice.destinations import Destinations
from whichtests.advice.exposure import Exposure
from whichtests.advice.scoping import focused, unknown_focus
from whichtests.advice.subjects import touched_files, touched_functions
from whichtests.advice.usage import usage_of
from whichtests.advice.workshop import Workshop
from whichtests.cases.finder import Findings, find_cases
from whichtests.cases.following.state import Shared
from whichtests.config import matches
from whichtests.errors import ReportError
from whichtests.graph.program import WorldProgram
from whichtests.index.index import Index
from whichtests.languages.table import has_behaviours, is_code
from whichtests.model.behaviours.definitions import Function
from whichtests.model.changes import Comparison
from whichtests.model.coverage import FileCoverage
from whichtests.model.facts import ON_LOAD
from whichtests.planning import planner
from whichtests.planning.evidence import Evidence
from whichtests.planning.findings import Plan, PlannedFile
from whichtests.planning.risk import ceiling, risk_of
from whichtests.planning.sizing import size_of
from whichtests.planning.skipping import reason_to_skip
from whichtests.planning.subject import Finding, Subject
from whichtests.planning.sweeps import sweep
from whichtests.project import Project, Request
from whichtests.selection.chains import symbol_name
from whichtests.selection.findings import SHOULD
from whichtests.selection.narrowing import Narrowing
from whichtests.selection.report import report
from whichtests.selection.selecting import NOT_SYMBOLS, Selector

_Result = TypeVar("_Result")
_STEPS_FOR_ONE = range(2000, 8000)
_USUAL_STEPS = 15_000
"""Shared among the functions of a change, so that a few more of them do not multiply the time."""
_MOST_STEPS = 300_000
_TEST_FILES_EACH = 2
_TEST_TEXT = 120_000
"""Characters of the tests that are followed, for each ten functions."""


class PlanOptions(NamedTuple):
    scope: Literal["change", "files", "project"] = "change"
    focus: str = ""
    size: str | None = None
    is_question: bool = False
    """`focus` is also put to a model, and so need not name anything."""


def make_plan(project: Project, comparison: Comparison, options: PlanOptions) -> Plan:
    return with_planning(project, comparison, options, Planning.plan)


def with_planning(
    project: Project, comparison: Comparison, options: PlanOptions, answer: Callable[["Planning"], _Result]
) -> _Result:
    """The index is locked until `answer` returns."""
    request = Request(
        granularity="symbol", files=[] if options.scope == "change" else [one.path for one in comparison.changes]
    )
    return project.with_change(
        comparison, request, lambda index, selector: answer(Planning(project, index, selector, options))
    )


class Planning:
    def __init__(self, project: Project, index: Index, selector: Selector, options: PlanOptions) -> None:
        evidence, reach = selector.evidence, selector.symbols
        assert reach is not None
        assert evidence.graph is not None
        self._project, self._selector, self._options = project, selector, options
        self._workshop = workshop = Workshop(project, index, evidence.new)
        workshop.imports = evidence.graph.imports
        self._usage = usage = usage_of(evidence.new, workshop.imports, reach)
        self._notes = [f"{one.file}: {one.reason}" for one in evidence.comparison.notices]
        before = Shared(WorldProgram(evidence.old))
        files = touched_files(workshop, before, selector)
        functions = [one for file in files for one in touched_functions(file)]
        narrowed = focused(options.focus, files, functions, evidence.new, usage) if options.focus else None
        if options.focus and not narrowed and not options.is_question:
            raise unknown_focus(options.focus, files, functions)
        files, functions = narrowed or (files, functions)
        self._focus, self.world = options.focus if narrowed else "", evidence.new
        exposure = Exposure(workshop, usage)
        self.subject = Subject(
            files=files,
            functions=functions,
            is_whole=evidence.whole_files,
            settings=evidence.settings,
            tree=evidence.new.tree,
            old_tree=evidence.old.tree,
            suites=evidence.new.layout.suites,
            shared=workshop.shared,
            old_shared=before,
            find=self._finder(workshop.shared, len(functions)),
            find_before=self._finder(before, len(functions)),
            type_tests=lambda path, symbol: self._destinations.type_tests(path, symbol),
            way_in=exposure.way_in,
            readers=exposure.readers,
        )
        self._destinations = Destinations(workshop, self.subject, usage, evidence.changed_together)

    def _finder(self, shared: Shared, functions: int) -> Callable[[Function], Findings]:
        steps = min(max(_USUAL_STEPS // max(functions, 1), _STEPS_FOR_ONE.start), _STEPS_FOR_ONE.stop)

        @cache
        def find(function: Function) -> Findings:
            if shared.steps < _MOST_STEPS:
                return find_cases(shared, function, steps)
            self._notes.append(
                "There is too much code to find inputs for all of it, so some items only name a condition."
            )
            return Findings(function, [], [], [])

        return find

    def plan(self, more_analysts: Sequence[planner.Analyst] = ()) -> Plan:
        subject, options = self.subject, self._options
        (size, size_reason), risk = size_of(subject, options.size), risk_of(subject)
        selection = report(self._selector, Narrowing(), self._project.source.cwd, self._tests_out_of_focus())
        symbols = {
            one.path: [symbol_name(name) for name in one.symbols if name not in NOT_SYMBOLS] for one in subject.files
        }
        outline = Plan(
            base=selection.base,
            scope=options.scope,
            focus=self._focus,
            files=[PlannedFile(one.path, one.status, one.layer.name, symbols[one.path]) for one in subject.files],
            size=size,
            mode="focused" if size == "small" else "full",
            size_reason=size_reason,
            risk_class=risk.name,
            risk_reason=risk.reason,
            escalation=risk.escalation,
            skipped=reason_to_skip(subject),
            functions=len(subject.functions),
            tests=list(dict.fromkeys(one.path for one in selection.tests if one.tier <= SHOULD)),
            commands=selection.commands.quick,
        )
        if outline.skipped:
            return outline
        layered = {one.path for one in subject.sources}
        gaps = [one for one in selection.gaps if one.file in layered and one.symbol in symbols[one.file]]
        functions = {one.function.name for one in subject.functions}
        gaps = [one for one in gaps if one.symbol in functions or not one.symbol.startswith(("_", ON_LOAD))]
        return self._filled(replace(outline, gaps=gaps), more_analysts)

    def _tests_out_of_focus(self) -> set[str]:
        """Those that reach changed symbols, but none in focus. What was selected on other grounds stays."""
        kept = {one.path: one.symbols for one in self.subject.files if not one.is_test}
        if not self._focus or not all(is_code(path) and names for path, names in kept.items()):
            return set()
        inside, outside = set[str](), set[str]()
        for path, seeds in self._selector.seeds_by_file.items():
            for name in {seed.symbol for seed in seeds} if path in self.world.tree.files and is_code(path) else ():
                (inside if name in kept.get(path, ()) else outside).update(self._usage.tests_of(path, name))
        for one in self.subject.functions:
            inside.update(self._usage.tests_of(one.file.path, one.function.name))
        return outside - inside - {one for one in outside if matches(one, self.subject.settings.always)}

    def _filled(self, outline: Plan, more_analysts: Sequence[planner.Analyst]) -> Plan:
        subject = self.subject
        analysts = planner.analysts_for(subject, is_focused=outline.mode == "focused")
        if outline.mode == "full":
            from whichtests.advice.plugins import installed

            analysts += installed(self._notes)
        analysts += more_analysts
        findings = planner.findings_of(subject, analysts)
        swept = sweep(subject, findings, self._evidence(findings))
        kept = planner.within(swept.wanted, ceiling(subject, outline.risk_class, planner.boundaries_in(findings)))
        unread = (
            one.path
            for one in subject.sources
            if has_behaviours(one.path) and one.symbols and one.lines and not one.module
        )
        self._notes += [f"{path} could not be parsed, so its functions have no items." for path in unread]
        return replace(
            outline,
            analysts=list(dict.fromkeys(name for name, _ in analysts)),
            proposals=[planner.proposal(number, one, *self._place(one)) for number, one in enumerate(kept, 1)],
            more=len(swept.wanted) - len(kept),
            already_tested=swept.tested,
            deferred=list(map(planner.set_aside, swept.deferred)),
            dropped=list(map(planner.set_aside, swept.dropped)),
            blocked=[planner.blocked(one, self._other_users(one.path)) for one in swept.blocked],
            notes=list(dict.fromkeys(self._notes)),
        )

    def _place(self, finding: Finding) -> tuple[str, str, str]:
        if finding.destination:
            destination, follow = finding.destination, finding.follow or self._destinations.in_a_browser(finding)
        else:
            destination, follow = self._destinations.of(finding)
        return destination, follow, self._destinations.framework_of(destination)

    @cached_property
    def _sources(self) -> set[str]:
        return set(self._workshop.sources)

    def _other_users(self, path: str) -> list[str]:
        importers = self._workshop.imports.importers.get(path, ())
        return sorted(self._sources.intersection(importers) - {path})

    def _entry(self, function: Function) -> Function:
        return next(iter(self.subject.way_in(function)), function)

    def tests_about(self, function: Function) -> list[str]:
        """The test files of its nearest public caller, the likeliest first."""
        entry = self._entry(function)
        return self._destinations.ranked(entry.path, entry.name, function.path)

    def _evidence(self, findings: Sequence[Finding]) -> Evidence:
        subject = self.subject
        functions = list(dict.fromkeys(one.function for one in findings if one.function))
        entries, ranked = list(map(self._entry, functions)), list(map(self.tests_about, functions))
        files = _TEST_FILES_EACH * (2 if subject.is_whole else 1)
        texts, room = dict[str, str](), _TEST_TEXT * (1 + len(functions) // 10)
        for path in dict.fromkeys(tests[rank] for rank in range(files) for tests in ranked if rank < len(tests)):
            text = subject.tree.text(path) or ""
            if len(text) <= room or not texts:
                texts[path], room = text, room - len(text)
        watched = list(dict.fromkeys([*entries, *functions]))
        return Evidence(subject, watched, texts, self._coverage(), self._usage.tests_of)

    def _coverage(self) -> dict[str, FileCoverage]:
        """Only where a report was written after the change."""
        source = self._project.source
        coverage = Coverage(self.subject.tree, source.root)
        try:
            since = None if self.subject.is_whole else self.subject.old_tree
            coverage.read([], source.cwd, lambda path: open(path, "rb"), since=since)  # noqa: SIM115
        except (ReportError, OSError) as error:
            self._notes.append(f"No coverage report was used: {error}")
            return {}
        measured = {one.path: source.root / one.path for one in self.subject.sources if one.path in coverage.files}
        # A pull request's version of a file need not be the one on disk, which the report is about.
        reports = {
            path: coverage.of(path)
            for path, file in measured.items()
            if file.is_file() and file.read_bytes() == self.subject.tree.read(path)
        }
        self._notes += [
            f"The coverage report was not used for {path}: {why}." for path, why in list(coverage.stale.items())[:1]
        ]
        return {path: one for path, one in reports.items() if path not in coverage.stale}
