"""Answers `design`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from whichtests.advice.coverage import Coverage, Opener
from whichtests.advice.exposure import is_public
from whichtests.advice.gaps import read_summaries
from whichtests.advice.placement import Placement, place
from whichtests.advice.targets import find_target, is_worth_testing
from whichtests.advice.workshop import Workshop
from whichtests.cases.finder import Findings, find_cases
from whichtests.cases.outside import Outsides
from whichtests.cases.properties import properties_of
from whichtests.cases.replaying import replay
from whichtests.cases.tested import Tested
from whichtests.cases.traits.summary import FunctionSummary
from whichtests.errors import ReportError, WhichtestsError
from whichtests.gaps.ranking import priority_of
from whichtests.gaps.shortfalls import Extent, Shortfall
from whichtests.gaps.sources import is_source, unshipped_folder
from whichtests.languages.table import has_behaviours, is_code, language_of
from whichtests.model import paths
from whichtests.model.behaviours.definitions import Function
from whichtests.model.behaviours.tooling import Need
from whichtests.model.coverage import FileCoverage
from whichtests.reports.coverage.commands import coverage_commands
from whichtests.strategy.cases import Candidate, candidates_of
from whichtests.strategy.features import matches_of
from whichtests.strategy.findings import Design, Fact, Match, Mutation, ProposedProperty, Tool
from whichtests.strategy.pyramid import GUIDE, pyramid_of
from whichtests.strategy.surface import complexity_of, surface_of
from whichtests.strategy.tools import Share, declared_for, mutation_for, tooling_for, tools_for

_COST_OF_A_FILE = 2000
_STEPS_FOR_A_WAY = 300
_FEW_FUNCTIONS = 30
"""Where so few are named and none is public, the private ones are meant."""


class Effort(NamedTuple):
    """In steps, and not seconds, so that the answer is the same on every machine."""

    for_cases: int
    for_one: range
    for_tests: int
    test_files_each: int
    test_text: int


QUICK = Effort(24_000, range(2500, 15_000), 10_000, 4, 120_000)
"""Within a second."""
THOROUGH = Effort(sys.maxsize, range(2500, 40_000), sys.maxsize, 50, sys.maxsize)


class _Subject(NamedTuple):
    path: str
    summary: FunctionSummary
    is_named: bool
    """It was asked for by name, so it counts even if it is private."""


def design_for(workshop: Workshop, texts: Sequence[str], opener: Opener, effort: Effort) -> Design:
    return _Designer(workshop, opener, effort).design(texts)


class _Designer:
    def __init__(self, workshop: Workshop, opener: Opener, effort: Effort) -> None:
        self._effort = effort
        self._workshop = workshop
        self._tree = workshop.world.tree
        self._outsides = Outsides(workshop.shared)
        self._matches: list[Match] = []
        self._remarks: list[str] = []
        self._coverage = Coverage(self._tree, workshop.project.source.root)
        self._opener = opener
        self._report = cache(self._fitting_report)

    def design(self, texts: Sequence[str]) -> Design:
        named = [one for text in dict.fromkeys(texts) for one in self._subjects(text)]
        subjects = list({(one.path, one.summary.line): one for one in sorted(named, key=lambda s: s.is_named)}.values())
        if not subjects:
            raise WhichtestsError(f"{', '.join(texts)} has no function to test")
        try:
            self._coverage.read([], self._workshop.project.source.cwd, self._opener)
        except ReportError as error:
            self._remarks.append(f"No coverage report was used: {error}")
        found, unexamined = self._examine(subjects)
        files = list(dict.fromkeys(one.function.path for one, _ in found)) or [subjects[0].path]
        places = {path: place(self._workshop, path, self._names(subjects, path)) for path in files}
        tests = self._test_texts(places)
        exercised = replay(self._workshop.shared, tests, [one.function for one, _ in found], self._effort.for_tests)
        candidates = _once(one for pair in found for one in candidates_of(*pair, self._outsides))
        reports = {
            path: report for path in {*files, *(one.case.file for one in candidates)} if (report := self._report(path))
        }
        tested = Tested(exercised, reports)
        verdicts = [(one, tested.has(one.source)) for one in candidates]
        missing, had = ([one for one, has in verdicts if has is wanted] for wanted in (False, True))
        order = {one.function: number for number, (one, _) in enumerate(found)}
        missing.sort(key=lambda one: (one.case.priority, not one.case.unguarded, order[one.source.function]))
        cases = [one.case for level in GUIDE for one in missing if one.case.level == level]
        properties = list(self._properties([one for one, _ in found], "\n".join(tests.values())))
        every = [one for subject in subjects if subject.path in files and (one := self._function(subject))]
        surface = surface_of([one for one in every if _is_shown(one)] or every, every, self._outsides)
        races = (one.case for one in candidates if one.case.kind == "concurrent" and one.case.unguarded)
        race = next((Fact(one.symbol, one.rationale, one.file, one.line) for one in races), None)
        self._remark_on_evidence([one.function for one, _ in found], tested, files)
        return Design(
            files=sorted({one.path for one in subjects}),
            matches=self._matches,
            surface=surface,
            complexity=complexity_of([(one.path, one.summary) for one in subjects], surface, race),
            pyramid=pyramid_of(cases, [one.case for one in had]),
            cases=cases,
            tested=len(had),
            reports=[one.report for one in self._coverage.reports] if reports else [],
            properties=properties,
            tools=list(dict.fromkeys(self._tools(places, missing, properties))),
            mutation=list(self._mutation(places, verdicts)),
            functions=len(found),
            unexamined=unexamined,
            remarks=self._remarks,
        )

    def _subjects(self, text: str) -> list[_Subject]:
        workshop, tree = self._workshop, self._tree
        if not text.strip():
            raise WhichtestsError("a name is empty: give a file, a folder or a feature")
        meanings = workshop.project.source.meanings(text) if "::" not in text else []
        folder = next((one for one in meanings if one in tree.folders or one in ("", ".")), None)
        if folder is not None:
            inside = self._sources("" if folder == "." else folder)
            if not inside:
                raise WhichtestsError(f"{text} holds no Python, TypeScript, JavaScript or C# source other than tests")
            summaries = read_summaries(workshop.index, workshop.world, inside)
            if unread := [path for path in inside if path not in summaries]:
                self._remarks.append(f"Could not parse {', '.join(unread[:3])}{' and more' * (len(unread) > 3)}.")
            return [_Subject(path, one, False) for path in sorted(summaries) for one in summaries[path]]
        is_route = text.startswith("/") and not meanings and not paths.extension(text)
        if not is_route and (
            "::" in text or "/" in text or is_code(text) or any(one in tree.files for one in meanings)
        ):
            target = find_target(workshop, text)
            path, lines = target.module.path, {one.line for one in target.functions}
            if path in workshop.world.layout.tests:
                raise WhichtestsError(f"{path} is a test file: name the code that it tests")
            listed = read_summaries(workshop.index, workshop.world, [path]).get(path, [])
            return [_Subject(path, one, bool(target.name)) for one in listed if not target.name or one.line in lines]
        summaries = dict(sorted(read_summaries(workshop.index, workshop.world, self._sources("")).items()))
        self._matches += (matches := matches_of(text, summaries))
        return [
            _Subject(match.file, one, False)
            for match in matches
            for one in summaries[match.file]
            if match.symbol in ("", one.name)
        ]

    def _sources(self, folder: str) -> list[str]:
        """Examples and the like count only where they are asked for."""
        layout = self._workshop.world.layout
        inside = (path for path in self._workshop.sources if paths.is_under(path, folder) and has_behaviours(path))
        own = [path for path in inside if is_source(path, layout, frozenset())]
        return [path for path in own if not unshipped_folder(path[len(folder) :].lstrip("/"))] or own

    def _fitting_report(self, path: str) -> FileCoverage | None:
        report = self._coverage.of(path) if path in self._coverage.files else None
        return None if path in self._coverage.stale else report

    def _function(self, subject: _Subject) -> Function | None:
        module, summary = self._workshop.program.module(subject.path), subject.summary
        functions = module.functions if module else ()
        return next((one for one in functions if (one.name, one.line) == (summary.name, summary.line)), None)

    def _names(self, subjects: Sequence[_Subject], path: str) -> list[str]:
        return [one.summary.name for one in subjects if one.path == path]

    def _risk(self, subject: _Subject) -> tuple[bool, str, int]:
        summary = subject.summary
        priority = priority_of(Shortfall(subject.path, summary, Extent.NEVER_RUN))[0]
        report, traits = self._report(subject.path), summary.traits
        is_covered = report is not None and report.missed.isdisjoint(summary.statements)
        return is_covered, priority, -traits.complexity - 2 * len(traits.contacts) - 2 * len(traits.errors)

    def _examine(self, subjects: Sequence[_Subject]) -> tuple[list[tuple[Findings, FunctionSummary]], int]:
        """The riskiest first, for as long as the steps last. Also returns the number that are left."""
        waiting = sorted((one for one in subjects if one.is_named or not one.summary.traits.is_trivial), key=self._risk)
        shared, files, allowed = self._workshop.shared, set[str](), self._effort.for_one
        found: list[tuple[Findings, FunctionSummary]] = []
        takes_private = len(subjects) < _FEW_FUNCTIONS and not any(
            (function := self._function(one)) and _is_shown(function) for one in subjects
        )
        for number, subject in enumerate(waiting):
            left = self._effort.for_cases - shared.steps - _COST_OF_A_FILE * len(files)
            if left <= 0:
                return found, len(waiting) - number
            files.add(subject.path)
            function = self._function(subject)
            if function and (subject.is_named or takes_private or _is_shown(function)):
                fewest = min(_STEPS_FOR_A_WAY * (1 + subject.summary.traits.complexity), allowed.start)
                steps = min(max(left // (len(waiting) - number), fewest), allowed.stop)
                found.append((find_cases(shared, function, steps), subject.summary))
        return found, 0

    def _test_texts(self, places: dict[str, Placement]) -> dict[str, str]:
        """Each file's likeliest tests first. A test that only sends requests may not import what it tests."""
        tests, texts, room = self._workshop.world.layout.tests, dict[str, str](), self._effort.test_text
        each = self._effort.test_files_each
        loaders = [path for path in self._workshop.imports.loaders_of(places) if path in tests]
        ranked = [one.own[rank] for rank in range(each) for one in places.values() if rank < len(one.own)]
        served = any(
            one.route for path in places if (module := self._workshop.program.module(path)) for one in module.functions
        )
        others = [*loaders, *sorted(tests)] if served else loaders[:each]
        languages = set(map(language_of, places))
        for path in dict.fromkeys([*ranked, *others]):
            text = self._tree.text(path) or "" if language_of(path) in languages and room > 0 else ""
            if text and (len(text) <= room or not texts):
                texts[path], room = text, room - len(text)
        return texts

    def _properties(self, found: Sequence[Findings], tests: str) -> Iterator[ProposedProperty]:
        for findings in found:
            function = findings.function
            module = self._workshop.program.module(function.path)
            if self._outsides.crossings(function) or module is None:
                continue
            libraries = (one.name for one in tooling_for(function.path).libraries if one.need == "property")
            if any(name in tests for name in libraries) and f"{function.name.rpartition('.')[2]}(" in tests:
                continue
            for one in properties_of(self._workshop.shared, findings, list(filter(_is_shown, module.functions))):
                checked = "no input that was tried refutes it" if one.held_on else "it could not be followed to check"
                rationale = f"{one.rationale}; {checked}"
                yield ProposedProperty(one.kind, function.name, one.invariant, rationale, function.path, function.line)

    def _tools(
        self, places: dict[str, Placement], missing: Sequence[Candidate], properties: Sequence[ProposedProperty]
    ) -> Iterator[Tool]:
        for runner, files in _by_runner(places):
            needs: set[Need] = {"property" for one in properties if one.file in files}
            for one in (one for one in missing if one.source.function.path in files):
                function = one.source.function
                needs |= {contact.kind for contact in one.contacts}
                others = self._outsides.traits(function).contacts
                needs |= {contact.kind for contact in others if contact.kind in ("clock", "random", "environment")}
                needs.update(["request"] if function.route else [], ["async"] if function.is_async else [])
                needs.update(["browser"] if one.case.level == "e2e" and function.renders else [])
            declared = declared_for(files, self._tree, places[files[0]].project) if needs or not runner else set()
            yield from tools_for(tooling_for(files[0]), runner, needs, declared)

    def _mutation(self, places: dict[str, Placement], verdicts: Sequence[tuple[Candidate, bool]]) -> Iterator[Mutation]:
        for runner, files in _by_runner(places):
            shares = []
            for path in files:
                own = [has for one, has in verdicts if one.source.function.path == path]
                shares.append(Share(path, self._lines_run(path), sum(own), len(own)))
            tests = sorted({test for path in files for test in places[path].own})
            if mutation := mutation_for(tooling_for(files[0]), runner, shares, tests, self._tree):
                yield mutation

    def _lines_run(self, path: str) -> tuple[int, int] | None:
        """Merely loading a file runs the lines between its functions."""
        if (report := self._report(path)) is None:
            return None
        functions = read_summaries(self._workshop.index, self._workshop.world, [path]).get(path, [])
        lines = {line for one in functions for line in one.statements}
        return len(lines & report.hit), len(lines & (report.hit | report.missed))

    def _remark_on_evidence(self, functions: Sequence[Function], tested: Tested, files: Sequence[str]) -> None:
        if stale := [path for path in files if path in self._coverage.stale]:
            self._remarks.append(f"The coverage report was not used for {stale[0]}: {self._coverage.stale[stale[0]]}.")
        loaders, layout = self._workshop.imports.loaders_of, self._workshop.world.layout
        unmeasured = [path for path in files if not self._report(path)]
        is_direct = not any(map(tested.is_unsure, functions))
        has_more = len(layout.tests.intersection(loaders(unmeasured))) > self._effort.test_files_each
        if unmeasured and (not is_direct or has_more):
            suites = [
                one
                for one in layout.suites
                if any(language_of(test) == language_of(files[0]) for test in one.tests[:1])
            ]
            commands = coverage_commands(suites, self._workshop.project.source.cwd)
            remedy = f" A coverage report would show which: {commands[0]}" if commands else ""
            self._remarks.append(f"Not every test could be followed, so some of these cases may exist.{remedy}")


def _once(candidates: Iterable[Candidate]) -> list[Candidate]:
    """A helper's fault is one case, however many functions lead to it."""
    found: dict[object, Candidate] = {}
    for number, one in enumerate(candidates):
        case = one.case
        key = (case.file, case.line, case.expected) if case.unguarded else number
        if key not in found or one.source.function.line <= case.line <= one.source.function.end_line:
            found[key] = one
    return list(found.values())


def _is_shown(function: Function) -> bool:
    return is_public(function) if function.binding == "constructor" else is_worth_testing(function)


def _by_runner(places: dict[str, Placement]) -> Iterator[tuple[str, list[str]]]:
    groups: dict[tuple[str, str, str], list[str]] = {}
    for path, one in places.items():
        groups.setdefault((language_of(path), one.project, one.runner), []).append(path)
    return ((runner, files) for (*_, runner), files in groups.items())
