"""Compiled projects: what they are made of besides their code, and the tests that are built on them."""

from collections.abc import Collection, Iterator
from functools import cached_property

from whichtests.languages.table import configures_builds, is_loaded_unnamed, language_of
from whichtests.model import paths
from whichtests.model.namespaces import Build, Mark
from whichtests.model.suites import Suite
from whichtests.selection.evidence import Evidence
from whichtests.selection.file_kinds import is_test_side
from whichtests.selection.findings import SHOULD
from whichtests.selection.picks import Picks


class Builds:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._builds = {build.path: build for build in evidence.new.layout.builds if build.path}
        self._former = {build.path: build for build in evidence.old.layout.builds if build.path}
        self._regrouping: set[str] = set()
        """The files that change which sources an application has, or their order."""

    @cached_property
    def tests(self) -> set[str]:
        return {test for suite in self._evidence.new.layout.suites if suite.sources for test in suite.tests}

    def around(self, path: str) -> list[Build]:
        """Those in the nearest folder above the file that has any."""
        return next((self._by_folder[folder] for folder in paths.ancestors(path) if folder in self._by_folder), [])

    def under(self, folder: str) -> list[Build]:
        return [build for build in self._builds.values() if paths.is_under(build.path, folder)]

    def naming(self, path: str) -> list[Build]:
        return self._by_content.get(path, [])

    def testing_with(self, path: str) -> list[Build]:
        """The test projects in folders above the file's own. Tests of tools keep whole projects as samples."""
        above = (build for folder in paths.ancestors(paths.parent(path)) for build in self._by_folder.get(folder, ()))
        return [build for build in above if build.is_test]

    def compiles(self, path: str) -> bool:
        return path in self._sources

    def leaves_out(self, path: str) -> bool:
        """Whether it is code of their languages that none of them compiles."""
        return language_of(path) in self._languages and not self.compiles(path)

    def is_sample(self, path: str) -> bool:
        """Whether it is code of their languages that tests may read, since none can run it."""
        if self.leaves_out(path):
            is_among_tests = is_test_side(path) or any(build.is_test for build in self.around(path))
            return is_among_tests and not self._holds_tests(path)
        return path in self._untested_strays and (is_test_side(path) or not self._builds)

    @cached_property
    def _untested_strays(self) -> set[str]:
        """The sources outside every project, unless there are tests among them."""
        layouts = (self._evidence.old.layout, self._evidence.new.layout)
        if any(one.sources and one.tests and not one.build for layout in layouts for one in layout.suites):
            return set()
        return {path for layout in layouts for build in layout.builds if not build.path for path in build.sources}

    def _holds_tests(self, path: str) -> bool:
        """Such a file is left out to turn its tests off."""
        world = self._evidence.new if path in self._evidence.new.tree.files else self._evidence.old
        unit = world.file(path).facts.unit
        return unit is not None and any(one.marks & Mark.HAS_TESTS for one in unit.declared)

    def loads_unnamed(self, path: str) -> bool:
        return bool(self.around(path) or self.naming(path)) and is_loaded_unnamed(path)

    def tests_on(self, builds: Collection[Build]) -> set[str]:
        return {test for suite in self._suites_on({build.path for build in builds}) for test in suite.tests}

    def is_idle_configuration(self, path: str) -> bool:
        """For a file that no suite counts among its settings."""
        builds = (*self._builds.values(), *self._former.values())
        is_of_the_kind = bool(builds) and (any(path in build.settings for build in builds) or configures_builds(path))
        return is_of_the_kind and not self.naming(path) and not self.testing_with(path)

    def configures_application(self, path: str) -> bool:
        return path in self._regrouping or any(
            build.settings.get(path) != self._former.get(build.path, build).settings.get(path)
            for build in self._builds.values()
            if not build.is_test
        )

    def pick(self, picks: Picks, with_new_code: Collection[str]) -> None:
        for build in self._builds.values():
            if former := self._former.get(build.path):
                self._compare(picks, former, build)
        for suite in self._evidence.new.layout.suites:
            if suite.build in self._builds:
                self._pick_features(picks, suite, with_new_code)
                self._pick_by_entry_point(picks, suite, with_new_code)
        for tool, path in self._changed_tools(with_new_code):
            users = {build.path for build in self._builds.values() if tool in build.tools}
            for suite in self._suites_on(users):
                picks.add_suite(suite, f"{path} is part of {tool}, which its build or its tests run", cause=path)
                # An end-to-end suite runs for any change, and hides no gap.
                if suite.tests and not suite.end_to_end:
                    picks.notes.setdefault(path, "part of a generator or a service that tests need")

    def left_unbuilt(self, picks: Picks, changed: Collection[str]) -> list[str]:
        """The changed projects that running the affected tests would not even compile."""
        touched = [path for path, build in self._builds.items() if not {path, *build.sources}.isdisjoint(changed)]
        running = {key for key, tests in picks.chosen.items() if any(one.tier <= SHOULD for one in tests.values())}
        return [path for path in touched if running.isdisjoint(suite.id for suite in self._suites_on({path}))]

    def _compare(self, picks: Picks, former: Build, build: Build) -> None:
        """A file that comes or goes together with its entry is judged as code, and needs nothing here."""
        if former.sources == build.sources:
            return
        evidence, before, now = self._evidence, set(former.sources), set(build.sources)
        settings = [path for path in evidence.changed if path in build.settings or path in former.settings]
        cause = next(iter(settings), build.path)
        moved = {path for path in before ^ now if path in evidence.old.tree.files and path in evidence.new.tree.files}
        if picks.add_files(moved & now, SHOULD, f"{cause} now has it compiled", cause=cause):
            picks.notes[cause] = "changes which files are compiled"
        others = sorted(moved - evidence.new.layout.tests - evidence.old.layout.tests)
        kept = [[path for path in one.sources if path in before and path in now] for one in (former, build)]
        if others:
            reason = f"{cause} {'now has' if others[0] in now else 'no longer has'} {others[0]} compiled"
        elif build.is_ordered and kept[0] != kept[1]:
            reason = f"{cause} changes the order of compilation"
        else:
            return
        self._regrouping.update(() if build.is_test else [cause])
        picks.notes[cause] = "changes which files are compiled, or their order"
        for suite in self._suites_on({build.path}):
            picks.add_suite(suite, reason, cause=cause)

    def _pick_features(self, picks: Picks, suite: Suite, with_new_code: Collection[str]) -> None:
        """The rule for end-to-end tests, which the settings can narrow, answers for the application."""
        parts = (suite.build, *self._builds[suite.build].sees) if suite.features else ()
        for build in (builds[part] for part in parts for builds in (self._builds, self._former) if part in builds):
            for path in sorted(set(build.sources).intersection(with_new_code) - self._evidence.new.layout.tests):
                if build.is_test or not suite.end_to_end:
                    picks.add_files(suite.features, SHOULD, f"its steps may run {path}", cause=path)
                if build.is_test:
                    picks.notes.setdefault(path, "may run in the steps of features")

    def _pick_by_entry_point(self, picks: Picks, suite: Suite, with_new_code: Collection[str]) -> None:
        """Where order counts, a program starts in its last file, which no test can name."""
        build = self._builds[suite.build]
        for path in build.sources[-1:] if build.is_ordered else ():
            if path in with_new_code and path not in suite.tests:
                picks.add_suite(suite, f"{path} starts its tests", cause=path)
                picks.notes.setdefault(path, "starts the tests")

    def _changed_tools(self, with_new_code: Collection[str]) -> Iterator[tuple[str, str]]:
        for tool in sorted({tool for build in self._builds.values() for tool in build.tools}):
            parts = (tool, *self._builds[tool].sees)
            known = (builds[part] for builds in (self._builds, self._former) for part in parts if part in builds)
            sources = {path for build in known for path in build.sources}
            yield from ((tool, path) for path in with_new_code if path in sources)

    def _suites_on(self, projects: set[str]) -> list[Suite]:
        """The suites that need one of them built."""
        reached: set[str] = set()
        while projects:
            reached |= projects
            users = (one for one in self._builds.values() if not projects.isdisjoint((*one.sees, *one.tools)))
            projects = {one.path for one in users} - reached
        return [suite for suite in self._evidence.new.layout.suites if suite.build in reached]

    @cached_property
    def _by_folder(self) -> dict[str, list[Build]]:
        found: dict[str, list[Build]] = {}
        for build in (self._former | self._builds).values():
            found.setdefault(paths.parent(build.path), []).append(build)
        return found

    @cached_property
    def _by_content(self) -> dict[str, list[Build]]:
        found: dict[str, list[Build]] = {}
        for build in (*self._builds.values(), *self._former.values()):
            for path in build.contents:
                found.setdefault(path, []).append(build)
        return found

    @cached_property
    def _languages(self) -> set[str]:
        return {language_of(path) for build in self._builds.values() for path in build.sources[:1]}

    @cached_property
    def _sources(self) -> set[str]:
        layouts = (self._evidence.old.layout, self._evidence.new.layout)
        return {path for layout in layouts for build in layout.builds for path in build.sources}
