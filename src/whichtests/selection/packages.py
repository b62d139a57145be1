"""The widening for a file that no rule explains: the tests of its package, and of those that depend on it."""

import json
import re
from functools import cached_property

from whichtests.languages.table import is_code
from whichtests.manifests.names import is_manifest
from whichtests.model import paths
from whichtests.model.namespaces import Build
from whichtests.model.suites import Notice
from whichtests.selection.by_builds import Builds
from whichtests.selection.evidence import Evidence
from whichtests.selection.file_kinds import is_foreign_source, is_front_end, is_test_side
from whichtests.selection.findings import SHOULD
from whichtests.selection.picks import Picks

_MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "setup.cfg")
_NAME = re.compile(r"""^\s*"?name"?\s*[:=]\s*["']?([\w@/.-]+)""", re.MULTILINE)


class Packages:
    def __init__(self, evidence: Evidence, picks: Picks) -> None:
        self._evidence = evidence
        self._picks = picks
        self._tests: dict[str, set[str]] = {}
        self.builds = Builds(evidence)

    def widen(self, path: str, why: str, remedy: str = "") -> None:
        evidence, package = self._evidence, self.of(path)
        tests, scope = self._scope(path, package)
        # A stray shell test should not join every widening of a project that has runners.
        if is_foreign_source(path) or not evidence.suites_of:
            tests = tests | {test for test in evidence.other_tests if paths.is_under(test, package)}
        self._picks.add_any(tests, SHOULD, f"{path} {why}", cause=path)
        outcome = f"it selects {scope}" if tests else f"it would select {scope}, but there are none"
        remedy = remedy or (
            f"ignore = [{json.dumps(path, ensure_ascii=False)}], or an entry in [ties], in whichtests.toml quiets this"
        )
        self._picks.unknowns.append(Notice(path, f"{why}, so {outcome}; {remedy}"))
        self._picks.notes.setdefault(path, "could not see what uses it")

    def _scope(self, path: str, package: str) -> tuple[set[str], str]:
        """The tests, and the words for them. Compiled projects and packages each answer for their own files."""
        builds, scope = self.builds, f"the tests of {package} and of what depends on it" if package else "all tests"
        if not self._evidence.new.layout.builds:
            return self.tests_for(package), scope
        around = builds.around(path) or self._builds_alone_near(path)
        home = paths.parent(around[0].path) if around else ""
        is_package = package in self._manifests
        if is_package and (len(package) > len(home) or (is_manifest(path) and package == home)):
            around = []
        holders = [*around, *builds.naming(path), *(builds.testing_with(path) if around else ())]
        if not holders and not self._is_beyond_builds(path, package):
            return self.tests_for(package), scope
        tests = builds.tests_on(holders)
        names = sorted({build.name for build in holders})
        scopes = [f"the tests built on {names[0]}{' and others' if names[1:] else ''}"] if names else []
        if not holders or (is_package and (package == home if around else bool(package))):
            tests |= self.tests_for(package) - builds.tests
            scopes.append(scope if package else "all tests but those of compiled projects")
        return tests, " and ".join(scopes)

    def _nearest_code(self, path: str) -> tuple[str, list[str]]:
        """The nearest folder above the file that holds code, with that code. The root does not count."""
        tree = self._evidence.new.tree
        found = ((folder, list(filter(is_code, tree.under(folder)))) for folder in paths.ancestors(path) if folder)
        return next((one for one in found if one[1]), ("", []))

    def _builds_alone_near(self, path: str) -> list[Build]:
        folder, code = self._nearest_code(path)
        is_theirs = all(self.builds.compiles(file) or self.builds.around(file) for file in code)
        return self.builds.under(folder) if code and is_theirs else []

    def _is_beyond_builds(self, path: str, package: str) -> bool:
        if is_manifest(path) or is_front_end(path) or (is_code(path) and not self.builds.compiles(path)):
            return True
        folder, code = self._nearest_code(path)
        return package in self._manifests and bool(code) and not self.builds.under(folder)

    def tests_for(self, package: str) -> set[str]:
        if package not in self._tests:
            self._tests[package] = self._find_tests(package)
        return self._tests[package]

    def of(self, path: str) -> str:
        """The empty string stands for the whole repository."""
        return next((folder for folder in paths.ancestors(path) if folder in self._manifests), "")

    def is_project_file(self, manifest: str) -> bool:
        """Whether a manifest belongs to a real package, and not to a sample that tests read."""
        folder = paths.parent(manifest)
        return not is_test_side(manifest) or any(paths.is_under(test, folder) for test in self._evidence.suites_of)

    @cached_property
    def _manifests(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        tree = self._evidence.new.tree
        for path in (path for name in _MANIFESTS for path in tree.named(name)):
            is_module = path.endswith("setup.py") and paths.join(path, "../__init__.py") in tree.files
            if not is_module and self.is_project_file(path):
                found.setdefault(paths.parent(path), []).append(path)
        return found

    @cached_property
    def _texts(self) -> dict[str, str]:
        tree = self._evidence.new.tree
        texts = {
            folder: "\n".join(tree.text(path) or "" for path in listed) for folder, listed in self._manifests.items()
        }
        return {folder: text.lower().replace("_", "-").replace("{", "{\n") for folder, text in texts.items()}

    def _find_tests(self, package: str) -> set[str]:
        evidence = self._evidence
        if not package:
            return set(evidence.suites_of)
        affected, pending, loaders = {package}, [package], set[str]()
        while pending:
            folder = pending.pop()
            users = evidence.graph.imports.loaders_of(evidence.new.tree.under(folder)) if evidence.graph else {}
            loaders.update(users)
            dependents = {self.of(path) for path in users} | self._declaring(folder)
            pending += dependents - affected - {""}
            affected |= dependents
        inside = (f"{package}/",)
        return {
            test
            for test in evidence.suites_of
            if test in loaders or test.startswith(inside) or self.of(test) in affected
        }

    def _declaring(self, package: str) -> set[str]:
        name = _NAME.search(self._texts.get(package, ""))
        if name is None:
            return set()
        requirement = re.compile(rf"""(["']|^\s*){re.escape(name[1])}(["'\[<>=~!; ]|$)""", re.MULTILINE)
        # A package of the same name does not depend on this one.
        return {folder for folder, text in self._texts.items() if requirement.search(_NAME.sub("", text, count=1))}
