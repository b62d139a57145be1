"""Keeps the stored links true to the files, and compares them with those of another version."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from whichtests.graph.delta import Delta, How, LinkComparer, Seed
from whichtests.graph.imports import ImportGraph
from whichtests.graph.linker import Linker
from whichtests.graph.links import Imports, Link
from whichtests.graph.staleness import stale_files
from whichtests.graph.world import World
from whichtests.index.database import DamagedIndexError
from whichtests.index.facts import FactStore, Progress
from whichtests.index.layouts import LayoutStore
from whichtests.index.links import LinkStore, Rows, rows_of
from whichtests.index.summaries import SummaryStore
from whichtests.index.workers import in_parallel, worker_count
from whichtests.languages.table import is_code
from whichtests.model import nodes
from whichtests.model.facts import ON_LOAD
from whichtests.model.tree import Tree

_Shape = TypeVar("_Shape", Link, Rows)
_FILES = msgspec.msgpack.Decoder(dict[str, str])
_IMPORTS = msgspec.msgpack.Decoder(dict[str, Imports])
_COMMITS = msgspec.msgpack.Decoder(tuple[str, dict[str, bytes]])
_MAX_DRIFT = 200
"""How many files may differ from the stored list before the whole list is written again."""


class Index:
    def __init__(self, database: sqlite3.Connection, progress: Progress) -> None:
        self._database = database
        self._progress = progress
        self._layouts = LayoutStore(database)
        self.facts = FactStore(database, progress)
        self.links = LinkStore(database)
        self.summaries = SummaryStore(database, "summaries", progress)
        self.suite_files = SummaryStore(database, "suite_files", progress)
        self.source_files = SummaryStore(database, "source_files", progress)
        self.relinked = 0

    def world(self, tree: Tree) -> World:
        world = World(tree, self._layouts.layout(tree), self.facts)
        if any(suite.sources for suite in world.layout.suites):
            from whichtests.graph.namespaces.test_files import with_tests

            # Apart from the stored layout, so that editing a test does not have every configuration read again.
            suites = tuple(with_tests(one, world.catalog) if one.sources else one for one in world.layout.suites)
            # Stray files that hold no test are no suite.
            suites = tuple(one for one in suites if one.tests or one.command or not one.sources)
            world.layout = self._layouts.decode(msgspec.msgpack.encode(replace(world.layout, suites=suites)))
        return world

    def update(self, world: World) -> ImportGraph:
        """Make the links those of `world`."""
        files = world.tree.files
        listed = _FILES.decode(self._read("files") or b"\x80")
        drift = _FILES.decode(self._read("drift") or b"\x80")
        imports = _IMPORTS.decode(self._read("imports") or b"\x80")
        new_drift = {path: files.get(path, "") for path in differing(listed, files)}
        changed = {path for path in (*drift, *new_drift) if drift.get(path) != new_drift.get(path)}
        layout, indexed_layout = self._layouts.encode(world.layout), self._read("layout")
        if not changed and layout == indexed_layout:
            return ImportGraph(imports)
        self.facts.fetch(world.tree, changed)
        if indexed_layout:
            listed.update(drift)
            for path in [path for path, content in drift.items() if not content]:
                del listed[path]
            indexed = World(Tree(listed, _never_read), self._layouts.decode(indexed_layout), self.facts)
            changed = stale_files(indexed, world, changed, self.links.users_of)
        self._relink(world, changed, imports)
        if len(new_drift) > _MAX_DRIFT or not indexed_layout:
            self._write("files", msgspec.msgpack.encode(files))
            new_drift = {}
        self._write("drift", msgspec.msgpack.encode(new_drift))
        if layout != indexed_layout:
            self._write("layout", layout)
        self.facts.prune(world.tree)
        return ImportGraph(imports)

    def _relink(self, world: World, stale: Collection[str], imports: dict[str, Imports]) -> None:
        moved = []

        def links() -> Iterator[tuple[str, Rows]]:
            for path, rows in self._link_all(world, stale, rows_of, Rows):
                if imports.get(path, Imports()) != rows.imports:
                    moved.append(path)
                    imports[path] = rows.imports
                yield path, rows

        self.links.replace(links())
        self.relinked += len(stale)
        if moved:
            self._write(
                "imports", msgspec.msgpack.encode({path: one for path, one in imports.items() if one != Imports()})
            )

    def _link_all(
        self, world: World, paths: Collection[str], shape: Callable[[str, Link], _Shape], kind: type[_Shape]
    ) -> Iterator[tuple[str, _Shape]]:
        """The workers apply `shape`. A file that the world lacks gets an empty `kind`."""
        present = sorted(path for path in paths if path in world.tree.files)
        yield from ((path, kind()) for path in paths if path not in world.tree.files)
        if worker_count(len(present)) > 1:
            self.facts.fetch(world.tree, world.tree.files)
        linker, decode = Linker(world), msgspec.msgpack.Decoder(kind).decode
        encoded = in_parallel(lambda path: msgspec.msgpack.encode(shape(path, linker.link(path))), present)
        for done, (path, linked) in enumerate(encoded, 1):
            self._progress("Linking", done, len(present))
            yield path, decode(linked)

    def read_digests(self, tree: Tree, paths: Collection[str]) -> None:
        """Do this first for the files that are to be compared, and each is parsed only once."""
        self.facts.fetch(tree, filter(is_code, paths), digests=True)

    def delta(self, old: World, new: World, changed: Collection[str], imports: ImportGraph) -> Delta:
        """The links must be those of `new`."""
        delta = Delta()
        for path in sorted(changed):
            if is_code(path):
                before, after = (world.file(path).facts if path in world.tree.files else None for world in (old, new))
                delta.compare_symbols(path, before, after)
                delta.add(Seed(path, nodes.TEXT, How.DATA), "")
                if before and after and new.resolvers.of(path).breaks_outside_imports(path, before, after):
                    delta.add(Seed(path, ON_LOAD, How.REDIRECTED, 1, 1))
            else:
                delta.add(Seed(path, ON_LOAD, How.DATA))
        stale = stale_files(old, new, changed, self.links.users_of)
        links = {}
        for path, link in self._link_all(old, stale, lambda _, link: link, Link):
            pair = (link, self.links.link(path))
            if pair[0].edges != pair[1].edges:
                links[path] = pair
        LinkComparer(delta, old, new, links, imports).compare(self._imported_before(links))
        return delta

    def _imported_before(self, links: Mapping[str, tuple[Link, Link]]) -> set[str]:
        before, after = (
            {edge[0] for pair in links.values() for edge in pair[side].edges if edge[0].endswith(nodes.PACKAGE)}
            for side in (0, 1)
        )
        return before | {key for key in after - before if self.links.owners_of_edges_into(key) - links.keys()}

    def changed_together(
        self, head: str, paths: Collection[str], commits: Callable[[], list[list[str]]]
    ) -> dict[str, dict[str, int]]:
        """For each of `paths`, the other files and in how many recent commits both changed."""
        known, counts = _COMMITS.decode(self._read("commits") or b"\x92\xa0\x80")
        if known != head:
            counts = {path: msgspec.msgpack.encode(others) for path, others in _count_pairs(commits()).items()}
            self._write("commits", msgspec.msgpack.encode((head, counts)))
        return {path: msgspec.msgpack.decode(counts[path], type=dict[str, int]) for path in paths if path in counts}

    def _read(self, name: str) -> bytes:
        row = self._database.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
        return bytes(row[0]) if row else b""

    def _write(self, name: str, value: bytes) -> None:
        self._database.execute("REPLACE INTO state VALUES (?, ?)", (name, value))


def differing(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    get = old.get
    paths = [path for path, content in new.items() if get(path) != content]
    is_complete = len(new) - sum(path not in old for path in paths) == len(old)
    return paths if is_complete else paths + [path for path in old if path not in new]


def _count_pairs(commits: list[list[str]]) -> dict[str, dict[str, int]]:
    counts: dict[str, dict[str, int]] = {}
    for listed in commits:
        paths = [path for path in listed if path.isprintable()]
        for path in paths:
            others = counts.setdefault(path, {})
            for other in paths:
                others[other] = others.get(other, 0) + 1
    return {path: {other: count for other, count in others.items() if count > 1} for path, others in counts.items()}


def _never_read(path: str) -> bytes:
    raise DamagedIndexError(f"it lacks the facts of {path}")
