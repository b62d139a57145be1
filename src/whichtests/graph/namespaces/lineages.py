"""A type with all its parts and ancestors."""

from typing import NamedTuple

from whichtests.graph import words
from whichtests.graph.namespaces.catalog import Place, simple_name
from whichtests.graph.world import World
from whichtests.model.facts import Symbol
from whichtests.model.namespaces import Mark

_MAX_ANCESTORS = 200


class Part(NamedTuple):
    path: str
    name: str
    simple: str
    marks: int
    symbol: Symbol | None
    """None for a type that the compiler writes."""
    members: dict[str, Symbol]


class Lineage(NamedTuple):
    own: list[Part]
    ancestors: list[Part]
    outside: list[str]
    """The bases that are not the repository's, at any depth."""
    words: set[str]

    @property
    def parts(self) -> list[Part]:
        return self.own + self.ancestors

    @property
    def offering(self) -> list[Part]:
        """The parts whose members a value of the type has. A class does not inherit those of its interfaces."""
        is_class = not any(part.marks & (Mark.INTERFACE | Mark.BY_FILE) for part in self.own)
        return [part for part in self.parts if not (is_class and part.marks & Mark.INTERFACE)]


class Lineages:
    def __init__(self, world: World) -> None:
        self._world = world
        self._catalog = world.catalog
        self._known: dict[Place, Lineage] = {}

    def of(self, place: Place) -> Lineage:
        catalog = self._catalog
        if (lineage := self._known.get(place)) is None:
            outer, catalog.words = catalog.words, set()
            lineage = self._known[place] = self._trace(place)
            catalog.words = outer
        catalog.words |= lineage.words
        return lineage

    def _trace(self, place: Place) -> Lineage:
        catalog = self._catalog
        own = self._parts(place)
        found, outside = {part[:2]: part for part in own}, dict[str, None]()
        pending = list(own)
        while pending and len(found) < _MAX_ANCESTORS:
            part = pending.pop(0)
            catalog.words.add(words.heading(part.simple))
            for base in part.symbol.bases if part.symbol else ():
                places = catalog.types(part.path, base, part.name.rpartition(".")[0])
                # `class Result<T> : Result` may mean a namesake from outside.
                if all(other in found and base[-1] == part.simple for other in places):
                    outside[".".join(catalog.aliases(part.path, base[0])[-1:] or base)] = None
                fresh = {one[:2]: one for other in places for one in self._parts(other) if one[:2] not in found}
                found |= fresh
                pending += fresh.values()
        return Lineage(own, list(found.values())[len(own) :], list(outside), catalog.words)

    def _parts(self, place: Place) -> list[Part]:
        parts: dict[Place, Part] = {}
        for path, declared in self._catalog.parts(place):
            file, key = self._world.file(path), (path, declared.name)
            marks = declared.marks
            if key in parts:
                # Types that differ only in their type parameters share a symbol.
                marks = (marks | parts[key].marks) & ~((marks ^ parts[key].marks) & (Mark.ABSTRACT | Mark.INTERFACE))
            members = file.members.get(declared.name, {})
            parts[key] = Part(*key, simple_name(path, declared), marks, file.symbols.get(declared.name), members)
        return list(parts.values())
