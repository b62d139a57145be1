"""The audit's facts about the files of a repository, and how those files are joined."""

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property

import msgspec

from whichtests.gaps.sources import has_generated_path, is_on_test_side
from whichtests.graph.lookups import Lookups
from whichtests.graph.values import Is
from whichtests.graph.world import World
from whichtests.index.index import Index
from whichtests.languages.limits import Unreadable
from whichtests.languages.table import advice_module, is_code, plain_source
from whichtests.model import paths
from whichtests.model.audits import Import, SourceFile, SuiteFile
from whichtests.review.evidence import Missing
from whichtests.selection.file_kinds import is_configuration

_SUITE_FILE = msgspec.msgpack.Decoder(SuiteFile | None)
_SOURCE_FILE = msgspec.msgpack.Decoder(SourceFile)
_BUILT = re.compile(r"(^|[/.])_*(dist|build|out|gen|generated|version|pkg|node_modules)\b|_pb2|\.(wasm|node)$|^[#$~@]")
"""What a build makes may be absent from a clone, and an alias may be one that we do not know."""


class SuiteFiles:
    def __init__(self, index: Index, world: World) -> None:
        self._index = index
        self._world = world
        self._lookups = Lookups(world)
        self.imports = index.update(world)
        self._set_ups: dict[str, list[str]] = {}
        for suite in world.layout.suites:
            files = [path for path in suite.setup_files if not is_configuration(path)]
            for test in suite.tests:
                self._set_ups.setdefault(test, []).extend(files)
        sides = {*self._set_ups, *(path for files in self._set_ups.values() for path in files)}
        sides.update(path for suite in world.layout.suites if suite.tests for path in suite.sources)
        sides.update(path for path in world.tree.files if is_on_test_side(path) and not has_generated_path(path))
        self.files = self._read(sorted(filter(is_code, sides)))
        self.helpers_of = cache(self._helpers_of)
        self.loads_of = cache(self._loads_of)

    def _read(self, listed: Collection[str]) -> dict[str, SuiteFile]:
        def encoded(path: str) -> bytes:
            source, reader = plain_source(self._world.tree.read(path) or b""), advice_module(path, "auditing.reader")
            try:
                is_sound = not self._world.file(path).facts.problem
                return msgspec.msgpack.encode(
                    reader.read_suite_file(source, paths.extension(path)) if is_sound else None
                )
            except (Unreadable, RecursionError):
                return msgspec.msgpack.encode(None)

        # Workers cannot ask the database.
        self._index.facts.fetch(self._world.tree, listed)
        rows = self._index.suite_files.fetch(self._world.tree, listed, encoded)
        return {path: file for path in listed if (file := _SUITE_FILE.decode(rows[path]))}

    @cached_property
    def _sources(self) -> dict[str, SourceFile]:
        def encoded(path: str) -> bytes:
            return msgspec.msgpack.encode(advice_module(path, "auditing.reader").read_source(tree.read(path) or b""))

        tree = self._world.tree
        listed = [path for path in tree.files if is_code(path) and path not in self.files]
        rows = self._index.source_files.fetch(tree, listed, encoded)
        return {path: _SOURCE_FILE.decode(row) for path, row in rows.items()}

    def source(self, path: str) -> SourceFile:
        return self._sources[path]

    def _helpers_of(self, path: str) -> list[str]:
        found = [path, *self._world.resolvers.of(path).ambient(path, set()), *self._set_ups.get(path, ())]
        found = [one for one in dict.fromkeys(found) if one in self.files]
        for one in found:
            found += [other for other in self.imports.of(one).loads if other in self.files and other not in found]
        return found[1:]

    def _loads_of(self, path: str) -> list[SourceFile]:
        loaded = self.imports.loaded_by([path, *self.helpers_of(path)])
        return [self._sources[one] for one in loaded if one in self._sources]

    def missing_in(self, path: str) -> list[Missing]:
        imports = self.files[path].imports.items()
        return [one for name, source in imports if not source.is_optional for one in self._missing(path, name, source)]

    def _missing(self, path: str, bound: str, source: Import) -> Iterator[Missing]:
        target = self._lookups.target(self._world.file(path), source.specifier)
        if _BUILT.search(source.specifier) or _BUILT.search(source.name):
            return
        if target.missing or (not target.files and not target.folders and self._left_its_package(path, source)):
            yield Missing(bound, source.line, f"There is no module `{source.specifier}`")
        # A folder of tests may bear the name of the outside package that it tests against.
        if len(target.files) != 1 or target.files[0] in self.files:
            return
        module = target.files[0]
        if source.name:
            leads = self._lookups.name(module, source.name, exported=True)
            if self._lacks(module, source.name) and source.name != "default":
                yield Missing(bound, source.line, f"{module} has no `{source.name}`")
            if leads[0][0].kind is not Is.MODULE or leads[0][1]:
                return
            module = leads[0][0].place
        # A test that expects an error may ask for a name that is gone on purpose.
        units = [one for one in self.files[path].units if all(check.kind != "error" for check in one.assertions)]
        for call, line in {call: line for unit in units for call, line in unit.calls.items()}.items():
            name = call.removeprefix(f"{bound}.")
            if name != call and name.isidentifier() and self._lacks(module, name):
                yield Missing(call, line, f"{module} has no `{name}`")

    def _left_its_package(self, path: str, source: Import) -> bool:
        """A dotted name that leads nowhere passes for an outside package's, even if it starts with one of ours."""
        package, _, name = source.specifier.rpartition(".")
        if not package or "/" in source.specifier or name[:1] == "_":
            return False
        parent = self._lookups.target(self._world.file(path), package)
        if parent.package or len(parent.files) != 1 or parent.files[0] in self.files:
            return False
        is_compiled = any(
            paths.stem(one) == name for one in self._world.tree.under(paths.parent(parent.files[0])) if not is_code(one)
        )
        return not is_compiled and self._lacks(parent.files[0], name)

    def _lacks(self, module: str, name: str) -> bool:
        """A module may also get a name at run time, and then its text most likely spells it."""
        leads = self._lookups.name(module, name, exported=True)
        if name.startswith("__") or any(value.kind is not Is.MISSING for value, _ in leads):
            return False
        text = self._world.tree.text(module) or ""
        return not re.search(rf"[\"'.]{re.escape(name)}\b|\b(globals|locals|vars)\(\)|\bsetattr\(|Object\.assign", text)
