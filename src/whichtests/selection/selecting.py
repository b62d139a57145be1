"""Applies the rules of selection, in order."""

from whichtests.graph.delta import How, Seed
from whichtests.languages.table import is_code
from whichtests.model import nodes, paths
from whichtests.model.facts import ON_RUN
from whichtests.selection import by_proximity, naming
from whichtests.selection.blind_spots import code_notices, is_named_by_tested_code
from whichtests.selection.by_configuration import pick_by_configuration
from whichtests.selection.by_dependencies import Bumps
from whichtests.selection.by_settings import pick_by_settings, pick_end_to_end
from whichtests.selection.by_symbol import SymbolReach
from whichtests.selection.chains import symbol_name
from whichtests.selection.evidence import Evidence, Graph
from whichtests.selection.fallback import Fallback
from whichtests.selection.file_kinds import is_document, is_foreign_source, is_own_report, is_test_side
from whichtests.selection.findings import MUST, SHOULD, Gap
from whichtests.selection.packages import Packages
from whichtests.selection.picks import Picks

_BUILD_SCRIPTS = ("setup.py", "hatch_build.py")
NOT_SYMBOLS = (nodes.EXPORTS, nodes.HOOKS, nodes.AS_TEST)


class Selector:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.picks = Picks(evidence)
        self.symbols: SymbolReach | None = None
        self.seeds_by_file: dict[str, list[Seed]] = {}
        """The symbols whose code, or whose meaning, differs."""
        for seed in dict.fromkeys(evidence.graph.delta.seeds.values()) if evidence.graph else ():
            if seed.how not in (How.TYPES, How.DATA) and (
                seed.symbol not in NOT_SYMBOLS or seed.path in evidence.changed
            ):
                self.seeds_by_file.setdefault(seed.path, []).append(seed)
        self._packages = Packages(evidence, self.picks)
        builds = self._packages.builds
        samples = set(filter(builds.is_sample, evidence.changed))
        self._uncompiled = samples.union(filter(builds.leaves_out, evidence.changed))
        code = [path for path in evidence.changed if is_code(path) and path not in self._uncompiled]
        self._code = [path for path in code if path in self.seeds_by_file or not evidence.graph]
        self._other = [path for path in evidence.changed if not is_code(path) or path in samples or builds.naming(path)]
        self.bumps = Bumps(evidence, self.picks, self._packages)
        self.fallback = Fallback(evidence, self.picks, self._packages)
        self._apply()

    def _apply(self) -> None:
        evidence, picks, graph = self.evidence, self.picks, self.evidence.graph
        for path in (*self._code, *self._other):
            picks.add_files([path] if path in evidence.new.layout.tests else [], MUST, "is itself changed")
        self.bumps.pick()
        if graph:
            self.symbols = SymbolReach(evidence, graph)
            self.symbols.pick(picks)
        pick_by_configuration(evidence, picks, set(self._code))
        self._packages.builds.pick(picks, self._code)
        pick_by_settings(evidence, picks, [*self._code, *self._other])
        for path in self._other:
            self._data(path)
        for path in self._uncompiled:
            picks.notes.setdefault(path, "no project compiles it")
        unlinked = set() if graph else set(self._code)
        self.fallback.pick([path for path in evidence.changed if is_foreign_source(path) or path in unlinked])
        pick_end_to_end(evidence, picks, [path for path in (*self._code, *self._other) if self._is_application(path)])
        if graph and self.symbols:
            self._with_graph(graph, self.symbols)

    def _data(self, path: str) -> None:
        evidence, picks, graph = self.evidence, self.picks, self.evidence.graph
        builds = self._packages.builds
        if path in evidence.suites_of:
            picks.add_files([path], MUST, "is itself changed")
        elif owners := naming.owners_of_data(path, evidence.suites_of):
            picks.add_files(owners, SHOULD, f"{path} is its snapshot", cause=path)
            picks.notes[path] = "a snapshot"
        elif path in picks.notes or is_foreign_source(path):
            return
        elif builds.loads_unnamed(path) and not builds.is_idle_configuration(path):
            self._packages.widen(path, "is read by a framework or by the build")
        elif graph and self.symbols and is_named_by_tested_code(evidence, graph, self.symbols, path):
            picks.notes[path] = "named by code that tests reach"
        elif self._is_own_report(path):
            picks.own_reports.add(path)
        elif builds.is_idle_configuration(path):
            picks.notes[path] = "configures no project that tests are built on"
        elif is_document(path) and not builds.naming(path):
            picks.notes[path] = "a document that no test is known to read"
        elif naming.owners_of_data(path, evidence.old.layout.tests):
            picks.notes[path] = "the snapshot of a test that is gone"
        else:
            self._packages.widen(path, "is not named by any code that tests reach" if graph else "is not source code")

    def _is_own_report(self, path: str) -> bool:
        evidence = self.evidence
        if path in evidence.old.tree.files or is_test_side(path):
            return False
        return is_own_report(evidence.new.tree.read(path) or b"", evidence.suites_of)

    def _is_application(self, path: str) -> bool:
        evidence, note = self.evidence, self.picks.notes.get(path, "")
        if path in self.bumps.of_libraries or self._packages.builds.configures_application(path):
            return True
        is_test = path in evidence.new.layout.tests or path in evidence.old.layout.tests or is_test_side(path)
        is_source = is_code(path) or is_foreign_source(path)
        is_asset = note.startswith(("named by", "could not see"))
        is_outside = note.startswith("configures") or self._packages.builds.is_idle_configuration(path)
        is_outside = is_outside or is_document(path) or naming.looks_like_a_test(path)
        return (is_source or is_asset) and not is_test and not is_outside

    def _with_graph(self, graph: Graph, symbols: SymbolReach) -> None:
        evidence, picks = self.evidence, self.picks
        for path in self._code:
            if (
                paths.basename(path) in _BUILD_SCRIPTS
                and path not in graph.imports.importers
                and path not in picks.notes
            ):
                self._packages.widen(path, "decides how its package is built and what it depends on")
        by_proximity.pick_type_tests(evidence, graph, picks, set(self._code))
        if self._code:
            by_proximity.pick_importers(evidence, graph, picks, self._code)
            by_proximity.pick_neighbours(evidence, picks, self._code)
            by_proximity.pick_changed_together(evidence, picks, self._code)
        picks.unknowns += code_notices(evidence, graph, symbols)
        for path in self._code:
            if path not in evidence.new.layout.tests and path not in picks.notes:
                picks.gaps += [
                    Gap(path, seed.line, symbol_name(seed.symbol))
                    for seed in self.seeds_by_file[path]
                    if seed.how in (How.CHANGED, How.ADDED) and not symbols.tests_reaching(seed)
                    if seed.symbol not in (ON_RUN, "__doc__") or len(self.seeds_by_file[path]) == 1
                ]

    def unbuilt_projects(self) -> list[str]:
        builds = self._packages.builds
        return builds.left_unbuilt(self.picks, {*self._code, *filter(builds.configures_application, self._other)})

    def changed_symbols(self, path: str) -> list[str]:
        graph = self.evidence.graph
        seeds = [*self.seeds_by_file.get(path, ()), *(graph.delta.retyped.get(path, ()) if graph else ())]
        return list(dict.fromkeys(symbol_name(seed.symbol) for seed in seeds if seed.symbol not in NOT_SYMBOLS))
