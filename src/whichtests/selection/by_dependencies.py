"""A dependency that moved selects the tests that reach it."""

from whichtests.graph.delta import How, Seed
from whichtests.manifests.names import is_manifest
from whichtests.model import nodes, paths
from whichtests.model.dependencies import ManifestChange, Package, Role
from whichtests.model.nodes import shared
from whichtests.model.suites import Notice
from whichtests.selection.by_configuration import configuration_of
from whichtests.selection.evidence import Evidence
from whichtests.selection.findings import SHOULD
from whichtests.selection.packages import Packages
from whichtests.selection.picks import Picks

_SHOWN = 3
_ANY_SOURCE = {"npm": "index.ts", "python": "__init__.py"}


class Bumps:
    """Adds seeds to the graph, so it comes before the search for chains."""

    def __init__(self, evidence: Evidence, picks: Picks, packages: Packages) -> None:
        self._evidence = evidence
        self._picks = picks
        self._packages = packages
        self.of_libraries: list[str] = []
        """The manifests that move what the application may run on."""
        self.of_types: list[str] = []
        """For each manifest that moves declarations of types, a source file that might lie in its folder."""

    def pick(self) -> None:
        evidence = self._evidence
        for path in filter(is_manifest, evidence.changed):
            if not self._packages.is_project_file(path):
                continue
            if evidence.whole_files:
                remedy = "--base REV, in place of its name, shows which versions moved"
                self._packages.widen(path, "was named without a base to compare its versions with", remedy)
                continue
            from whichtests.manifests.changes import read_change

            self._manifest(read_change(path, evidence.old.tree, evidence.new.tree))

    def _manifest(self, change: ManifestChange) -> None:
        path, picks = change.path, self._picks
        moves = sorted({package.route[-1] for package in change.packages})
        if moves:
            picks.notes[path] = ", ".join(moves[:_SHOWN]) + (
                f" and {len(moves) - _SHOWN} more" if moves[_SHOWN:] else ""
            )
        if change.unexplained:
            self._packages.widen(path, change.unexplained)
        picks.notes.setdefault(path, "no dependency moved")
        unmatched = [package for package in change.packages if not self._package(change, package)]
        if unmatched:
            named = ", ".join(package.name for package in unmatched[:_SHOWN]) + (
                " and others" if unmatched[_SHOWN:] else ""
            )
            reason = f"moves {named}, which could not be matched to an import"
            tests = self._packages.tests_for(change.folder) - self._packages.builds.tests
            picks.add_files(tests, SHOULD, f"{path} {reason}", cause=path)
            picks.unknowns.append(
                Notice(path, f"{reason}, so it selects all tests of {change.folder or 'the repository'}")
            )
        roles = {package.role for package in change.packages}
        self.of_libraries += [path] if Role.LIBRARY in roles else []
        if Role.TYPES in roles:
            self.of_types.append(paths.join(change.folder, _ANY_SOURCE[change.ecosystem]))

    def _package(self, change: ManifestChange, package: Package) -> bool:
        """Return whether all that the package may affect is known."""
        evidence, route = self._evidence, " → ".join(package.route)
        keys = [shared(nodes.PACKAGE, f"{change.ecosystem}:{name}") for name in package.imports]
        edges = list(evidence.graph.edges_into(keys)) if evidence.graph else []
        edges = [edge for edge in edges if paths.is_under(nodes.parts(edge[1])[0], change.folder)] or edges
        importers = {nodes.parts(source)[0] for _, source, _ in edges}
        is_used = bool(edges)
        for suite in evidence.new.layout.suites:
            is_installed_for = paths.is_under(suite.root, change.folder) or paths.is_under(change.folder, suite.root)
            starts_with_it = any(_is_from(module, package) for module in suite.setup_modules)
            is_its_runner = package.role is Role.RUNNER and suite.runner in (package.runners or (suite.runner,))
            is_configured_with = bool(importers) and not importers.isdisjoint(configuration_of(evidence, suite))
            if is_configured_with or (is_installed_for and (starts_with_it or is_its_runner)):
                self._picks.add_suite(
                    suite, f"{suite.runner} runs with a package that moved: {route}", cause=change.path
                )
                is_used = True
        if evidence.graph and edges:
            bump = shared(nodes.BUMP, f"{change.path} {route}")
            evidence.graph.delta.seeds[bump] = Seed(change.path, route, How.BUMPED)
            evidence.graph.delta.former_edges += [(bump, source, guard) for _, source, guard in edges]
        return is_used or package.role is not Role.LIBRARY or (package.accounted and evidence.graph is not None)


def _is_from(module: str, package: Package) -> bool:
    return any(module == name or module.startswith((f"{name}.", f"{name}/")) for name in package.imports)
