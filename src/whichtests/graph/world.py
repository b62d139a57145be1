"""One version of the repository, as the linker sees it."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from msgspec import Struct

from whichtests.languages.table import Resolution, Resolvers
from whichtests.model.facts import Facts, Outline, Symbol
from whichtests.model.namespaces import Build, Unit
from whichtests.model.resolving import Resolver, Target
from whichtests.model.suites import Notice, Suite
from whichtests.model.tree import Tree

if TYPE_CHECKING:
    from whichtests.graph.namespaces.catalog import Catalog


class Layout(Struct, frozen=True, dict=True):
    """What a tree's configuration says."""

    suites: tuple[Suite, ...]
    resolution: Resolution
    notices: tuple[Notice, ...] = ()
    builds: tuple[Build, ...] = ()

    @cached_property
    def tests(self) -> frozenset[str]:
        return frozenset().union(*(suite.tests for suite in self.suites))

    @cached_property
    def doctests(self) -> frozenset[str]:
        return frozenset().union(*(suite.doctests for suite in self.suites))


class FactSource(Protocol):
    def facts(self, tree: Tree, path: str) -> Facts: ...

    def outline(self, tree: Tree, path: str) -> Outline: ...

    def units(self, tree: Tree, paths: Iterable[str]) -> dict[str, Unit]: ...


class File:
    def __init__(self, path: str, facts: Facts, resolver: Resolver) -> None:
        self.path = path
        self.facts = facts
        self.resolver = resolver
        self.targets: dict[str, Target] = {}
        """Where its specifiers lead, as far as they have been looked up."""
        self.symbols = {symbol.name: symbol for symbol in facts.symbols}
        self.members: dict[str, dict[str, Symbol]] = {}
        for symbol in facts.symbols:
            if symbol.owner:
                self.members.setdefault(symbol.owner, {})[symbol.name[len(symbol.owner) + 1 :]] = symbol


class Definition(NamedTuple):
    file: File
    symbol: Symbol

    @property
    def members(self) -> dict[str, Symbol]:
        return self.file.members.get(self.symbol.name, {})


class World:
    def __init__(self, tree: Tree, layout: Layout, source: FactSource) -> None:
        self.tree = tree
        self.layout = layout
        self.resolvers = Resolvers(tree, layout.resolution)
        self._source = source
        self._files: dict[str, File] = {}
        self._outlines: dict[str, Outline] = {}

    def file(self, path: str) -> File:
        if (file := self._files.get(path)) is None:
            facts = self._source.facts(self.tree, path)
            file = self._files[path] = File(path, facts, self.resolvers.of(path + facts.script_of))
        return file

    def outline(self, path: str) -> Outline:
        if (outline := self._outlines.get(path)) is None:
            outline = self._outlines[path] = self._source.outline(self.tree, path)
        return outline

    @cached_property
    def catalog(self) -> "Catalog":
        from whichtests.graph.namespaces.catalog import Catalog

        builds = self.layout.builds
        return Catalog(builds, self._source.units(self.tree, (path for build in builds for path in build.sources)))
