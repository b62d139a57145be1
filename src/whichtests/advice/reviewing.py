"""Audits the test suites of a repository."""

from collections.abc import Collection, Sequence
from functools import cached_property

from whichtests.advice.coverage import Coverage
from whichtests.advice.coverage_sources import Sources, sort_sources
from whichtests.advice.gaps import read_summaries, some_of
from whichtests.advice.suite_files import SuiteFiles
from whichtests.advice.usage import read_usage
from whichtests.cases.traits.summary import FunctionSummary
from whichtests.config import matches
from whichtests.errors import ReportError, WhichtestsError
from whichtests.gaps.sources import unshipped_folder
from whichtests.graph.links import Flag
from whichtests.graph.world import World
from whichtests.index.index import Index
from whichtests.languages.table import is_code, language_of
from whichtests.model.facts import EXAMPLES, ON_RUN, Kind, Trait
from whichtests.model.namespaces import Mark
from whichtests.model.results import CaseResult
from whichtests.project import Project
from whichtests.review.auditing import audit
from whichtests.review.evidence import Evidence, Function
from whichtests.review.findings import Review
from whichtests.review.silencing import Silencer

_RUNS_SEARCHED = 20
_RUNS_TIMED = 5
_Domain = tuple[str, str]
"""A package's folder and a language."""


def review_of(project: Project, paths: Sequence[str] = (), baseline: Collection[str] | None = None) -> Review:
    """`paths` are as the user spells them, and `baseline` holds the fingerprints of the findings to hide."""
    return project.with_world(lambda index, world: _Reviewer(project, index, world).review(paths, baseline))


class _Reviewer:
    def __init__(self, project: Project, index: Index, world: World) -> None:
        self._project = project
        self._index = index
        self._world = world
        self._coverage = Coverage(world.tree, project.source.root)
        self._files = SuiteFiles(index, world)
        self._warnings: list[str] = []

    def review(self, paths: Sequence[str], baseline: Collection[str] | None) -> Review:
        world, settings = self._world, self._project.settings.review
        silencer = Silencer(settings, self._coverage.scope.lines)
        named = {file for path in paths for file in self._project.source.files_meant(path, world.tree)}
        tests = sorted(path for path in world.layout.tests if is_code(path) and (not paths or path in named))
        if paths and not tests:
            raise WhichtestsError(f"no test file is in {', '.join(paths)}: `whichtests validate` lists those found")
        if unread := [path for path in tests if path not in self._files.files]:
            self._warnings.append(f"Could not parse {some_of(unread)}, so the tests there are not reviewed.")
        domains: dict[_Domain, list[str]] = {}
        for path in (path for path in tests if path in self._files.files):
            domains.setdefault(self._domain_of(path), []).append(path)
        # A project's source is under review once all of its tests are.
        whole = domains.keys() - set(map(self._domain_of, world.layout.tests.difference(tests)))
        sources = self._sources()
        chosen = [path for path in sources.all if path in named or self._domain_of(path) in whole]
        projects = self._evidence(domains, list(filter(is_code, chosen)), set(sources.measured))
        return audit(projects, world.tree, settings, silencer, baseline, self._warnings)

    def _domain_of(self, path: str) -> _Domain:
        return self._compiled.get(path, self._coverage.package_of(path)), language_of(path)

    @cached_property
    def _compiled(self) -> dict[str, str]:
        """Compiled tests live apart from what they test, so all the projects that they see count as one, at the root.

        Any other compiled file stands alone, and no test is of its domain.
        """
        layout = self._world.layout
        tested = [build for build in layout.builds if not layout.tests.isdisjoint(build.sources)]
        seen = {path for build in tested for path in (build.path, *build.sees)}
        alone = {path: path for build in layout.builds for path in build.sources}
        return alone | {path: "" for build in layout.builds if build.path in seen for path in build.sources}

    def _sources(self) -> Sources:
        """A report that nobody named must not stop the review."""
        try:
            self._coverage.read((), self._project.source.cwd, lambda path: open(path, "rb"))  # noqa: SIM115
            return sort_sources(self._coverage, self._world, self._files.imports, None)
        except (ReportError, OSError) as error:
            self._warnings.append(f"Going on without coverage: {error}")
            self._coverage = Coverage(self._world.tree, self._project.source.root)
            return sort_sources(self._coverage, self._world, self._files.imports, None)

    def _evidence(self, domains: dict[_Domain, list[str]], sources: list[str], measured: set[str]) -> list[Evidence]:
        world, files = self._world, self._files
        summaries = read_summaries(self._index, world, sources)
        functions = [
            (path, one) for path in sources for one in summaries.get(path, ()) if one.name in world.file(path).symbols
        ]
        usage = read_usage(self._index, world, self._project.settings, [(path, one.name) for path, one in functions])
        covered = {path: self._coverage.of(path) for path in sources if path in measured}
        if stale := sorted(self._coverage.stale):
            self._warnings.append(f"The coverage report no longer fits {some_of(stale)}, so the graph is used there.")
        cases, flipping = self._history()
        projects = []
        for domain, tests in sorted(domains.items()):
            suites = [suite for suite in world.layout.suites if not set(suite.tests).isdisjoint(tests)]
            own = {path for path in sources if self._domain_of(path) == domain}
            end_to_end = {path for suite in suites if suite.end_to_end for path in suite.tests}
            end_to_end.update(filter(self._is_end_to_end, tests))
            # Tests that drive the application from outside reach code that the graph cannot name.
            is_from_outside = end_to_end.issuperset(tests)
            projects.append(
                Evidence(
                    root=domain[0],
                    language=domain[1],
                    runners=list(dict.fromkeys(suite.runner for suite in suites)),
                    tests=tests,
                    support=sorted({one for path in tests for one in files.helpers_of(path)} - world.layout.tests),
                    files=files.files,
                    helpers_of=files.helpers_of,
                    loads_of=files.loads_of,
                    missing_in=files.missing_in,
                    callers_of=usage.callers,
                    asked_by_settings=frozenset(name for suite in suites for name in suite.fixtures),
                    end_to_end=frozenset(end_to_end),
                    functions=[
                        self._function(path, one, is_reached=usage.is_reached(path, one.name))
                        for path, one in functions
                        if path in own and (path in covered or not (is_from_outside or self._has_examples(path, one)))
                    ],
                    coverage={path: one for path, one in covered.items() if path in own and path not in stale},
                    cases=cases,
                    flipping=frozenset(flipping.intersection(tests)),
                )
            )
        return projects

    def _is_end_to_end(self, test: str) -> bool:
        drives_browser = self._files.imports.of(test).flags & Flag.DRIVES_BROWSER
        return bool(drives_browser) or matches(test, list(self._project.settings.end_to_end))

    def _function(self, path: str, function: FunctionSummary, *, is_reached: bool) -> Function:
        """One that is kept out of coverage on purpose is not missed."""
        is_excused = not is_reached and function.line in self._coverage.scope.ignored_lines(path)
        return Function(path, function, self._is_public(path, function) and not is_excused, is_reached)

    def _has_examples(self, path: str, function: FunctionSummary) -> bool:
        """They are often run by a command that no configuration shows."""
        examples, parts = self._world.file(path).symbols.get(EXAMPLES), function.name.split(".")
        return examples is not None and (
            parts[-1] in examples.members or any(parts[-1] in one for one in examples.uses)
        )

    def _is_public(self, path: str, function: FunctionSummary) -> bool:
        file, parts = self._world.file(path), function.name.split(".")
        symbol, exports = file.symbols[function.name], file.facts.exports
        if any(part[0] in "_#<" for part in parts) or symbol.traits & Trait.SPECIAL or symbol.kind is Kind.PART:
            return False
        if unshipped_folder(path) or any(part[0] == "_" and part[1:2] != "_" for part in path.split("/")):
            return False
        if file.facts.unit:
            types = {".".join(parts[:end]) for end in range(1, len(parts))}
            open_types = {one.name for one in file.facts.unit.declared if one.marks & Mark.PUBLIC}
            return bool(symbol.traits & Trait.PUBLIC) and types <= open_types
        is_a_script = ON_RUN in file.symbols and (parts == ["main"] or path not in self._files.imports.importers)
        if is_a_script:
            return False
        if symbol.kind is Kind.MEMBER and parts[-1] in self._files.source(path).privates:
            return False
        return exports is None or any(chain[0] == parts[0] for chain in exports.values())

    def _history(self) -> tuple[dict[str, list[list[CaseResult]]], set[str]]:
        cases: dict[str, list[list[CaseResult]]] = {}
        with self._project.open_history(create=False) as store:
            for run_id, _ in store.runs(_RUNS_SEARCHED):
                for result in store.results(run_id):
                    if len(runs := cases.setdefault(result.test, [])) < _RUNS_TIMED:
                        runs.append(list(result.cases))
            return cases, {path for path, track in store.all_tracks().items() if track.flips}
