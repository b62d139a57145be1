"""Named edges between files and symbols, drawn from the index's links.

Those links say what a test may reach, and so assume the worst. These keep only what the code spells out.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from whichtests.graph.imports import ImportGraph
from whichtests.graph.links import Link
from whichtests.graph.usage import EVERYONES_MEMBERS
from whichtests.graph.world import World
from whichtests.languages.table import is_code
from whichtests.model import nodes
from whichtests.model.chains import CALL
from whichtests.model.facts import ON_LOAD, Kind, Trait
from whichtests.model.nodes import node, shared
from whichtests.neighbourhood.findings import EdgeType
from whichtests.neighbourhood.places import Place, Places

_WAYS_TO_USE = ("", nodes.NEW, nodes.ALL)
_NO_CODE = (nodes.EXPORTS, nodes.HOOKS, nodes.AS_TEST)


class Relation(NamedTuple):
    source: Place
    target: Place
    type: EdgeType
    inferred: bool = False
    """It rests on a member's name, where the code does not show the receiver."""
    commits: int = 0


@dataclass(frozen=True)
class Stored:
    """What the index knows."""

    imports: ImportGraph
    link: Callable[[str], Link]
    files_using: Callable[[str], set[str]]
    changed_with: Callable[[str], Mapping[str, int]]


class _Uses(NamedTuple):
    by_source: dict[Place, list[Relation]]
    by_target: dict[Place, list[Relation]]


class Relations:
    def __init__(self, world: World, stored: Stored) -> None:
        self.places = Places(world)
        self._world = world
        self._stored = stored
        self._uses: dict[str, _Uses] = {}

    def outbound(self, place: Place) -> list[Relation]:
        found = [Relation(place, inner, "contains") for inner in self.places.within(place)]
        found += self._uses_in(place.path).by_source.get(place, ())
        if not place.name:
            found += [Relation(place, Place(path), "imports") for path in self._imported_by(place.path)]
            found += self._changes_with(place)
        return found

    def inbound(self, place: Place) -> list[Relation]:
        found = self.users(place)
        if place.name:
            return [Relation(self.places.owner(place), place, "contains"), *found]
        found += [Relation(Place(path), place, "imports") for path in self._importers.get(place.path, ())]
        return found + [one._replace(source=one.target, target=place) for one in self._changes_with(place)]

    def users(self, place: Place) -> list[Relation]:
        """What calls it, refers to it or inherits from it."""
        files = set[str]().union(*map(self._stored.files_using, self._nodes_of(place)))
        return [one for path in sorted(files) for one in self._uses_in(path).by_target.get(place, ())]

    def _nodes_of(self, place: Place) -> Iterator[str]:
        path, name = place
        if not name:
            yield from (node(path, nodes.TEXT), *([] if is_code(path) else [node(path, ON_LOAD)]))
            return
        yield from (node(path, name, facet) for facet in _WAYS_TO_USE)
        if owner := self.places.owner(place).name:
            member = name.removeprefix(f"{owner}.")
            yield from (shared(nodes.MEMBER, member), node(path, owner, nodes.NEW))
            # The edge to an override is in that one's file, which links to the class.
            yield node(path, owner)

    def _imported_by(self, path: str) -> list[str]:
        imports = self._stored.imports.of(path)
        return [one for one in (*imports.loads, *imports.types) if one in self._world.tree.files and one != path]

    @cached_property
    def _importers(self) -> dict[str, list[str]]:
        importers: dict[str, list[str]] = {}
        for path in self._world.tree.sorted_paths:
            for imported in self._imported_by(path):
                importers.setdefault(imported, []).append(path)
        return importers

    def _changes_with(self, file: Place) -> list[Relation]:
        return [
            Relation(file, Place(path), "co_changes_with", commits=commits)
            for path, commits in self._stored.changed_with(file.path).items()
            if path in self._world.tree.files
        ]

    def _uses_in(self, path: str) -> _Uses:
        """Both directions come from here, so they agree."""
        if path not in self._uses:
            uses = self._uses[path] = _Uses({}, {})
            for one in _FileUses(self.places, self._world, path, self._imported_by(path)).of(self._stored.link(path)):
                uses.by_source.setdefault(one.source, []).append(one)
                uses.by_target.setdefault(one.target, []).append(one)
        return self._uses[path]


class _FileUses:
    def __init__(self, places: Places, world: World, path: str, imported: list[str]) -> None:
        self._places = places
        self._world = world
        self._path = path
        self._known_files = {path, *imported}
        self._found: dict[tuple[Place, Place], Relation] = {}
        self._called: dict[str, dict[str, bool]] = {}

    def of(self, link: Link) -> list[Relation]:
        by_name = []
        for target, source, guard in link.edges:
            (path, name, facet), to = nodes.parts(source), nodes.parts(target)
            if facet.startswith(nodes.SLOT) and to[0] == self._path:
                self._inherit(Place(*to[:2]), Place(path, f"{name}.{facet.removeprefix(nodes.SLOT)}"))
            elif guard and path and not facet and not to[2] and _is_same_member(name, to[1]):
                self._inherit(Place(*to[:2]), Place(path, name))
            elif facet == to[2] == nodes.ALL and not guard:
                self._inherit(Place(path, name), Place(*to[:2]))
            elif path == self._path and not facet and not guard and name not in _NO_CODE:
                if to[0] in self._world.tree.files:
                    self._use(name, *to)
                elif to[2] == nodes.MEMBER and to[1] not in EVERYONES_MEMBERS:
                    by_name.append((self._places.around(path, name), to[1]))
        # A member's name alone is no evidence, unless the file knows of one class that has it.
        members = self._known_members() if by_name else {}
        for user, member in by_name:
            if len(members.get(member, ())) == 1:
                (meant,) = members[member]
                is_read = self._places.symbols(meant.path)[meant.name].traits & Trait.PROPERTY
                self._add(Relation(user, meant, "references" if is_read else "calls", inferred=True))
        return list(self._found.values())

    def _add(self, relation: Relation) -> None:
        pair = relation.source, relation.target
        is_stronger = pair not in self._found or (self._found[pair].type == "references" and not relation.inferred)
        if relation.source != relation.target and is_stronger:
            self._found[pair] = relation

    def _inherit(self, heir: Place, ancestor: Place) -> None:
        """A class from a class, or an override from the member that it replaces."""
        pair = heir, ancestor
        if heir.path == self._path and all(one.name in self._places.symbols(one.path) for one in pair):
            is_part = heir.name == ancestor.name and not self._places.symbols(heir.path)[heir.name].bases
            kinds = set(map(self._places.type_of, pair))
            if heir != ancestor and not is_part and kinds in ({"class"}, {"method"}):
                self._found[pair] = Relation(heir, ancestor, "inherits")

    def _use(self, source: str, path: str, name: str, facet: str) -> None:
        user = self._places.around(self._path, source)
        if name == nodes.TEXT or (name == ON_LOAD and not is_code(path)):
            self._add(Relation(user, Place(path), "references"))
        symbol, target = self._places.symbols(path).get(name), Place(path, name)
        if symbol is None or facet not in _WAYS_TO_USE or user == target:
            return
        self._known_files.add(path)
        may_run = facet == nodes.NEW if symbol.kind is Kind.CLASS else symbol.kind is not Kind.VALUE
        is_called = self._called_names(source).get(name.rpartition(".")[2], may_run)
        way: EdgeType = "calls" if is_called else "references"
        self._add(Relation(user, target, way))
        for member in self._world.file(path).members.get(name, {}).values() if may_run else ():
            if member.traits & Trait.CONSTRUCTOR and member.name in self._places.symbols(path):
                self._add(Relation(user, Place(path, member.name), way))

    def _called_names(self, source: str) -> dict[str, bool]:
        """Whether a symbol calls each name that it spells. The links do not tell a call from handing a function on."""
        if source not in self._called:
            symbol = self._world.file(self._path).symbols.get(source)
            called = self._called[source] = {}
            for chain in symbol.uses if symbol else ():
                for step, following in zip_longest(chain, chain[1:]):
                    called[step] = called.get(step, False) or following == CALL
        return self._called[source]

    def _known_members(self) -> dict[str, list[Place]]:
        """Without the names that are also fields."""
        members: dict[str, list[Place]] = {}
        fields: set[str] = set()
        for path in sorted(self._known_files):
            for symbol in self._places.symbols(path).values():
                fields.update(symbol.fields)
                if symbol.kind is Kind.MEMBER:
                    members.setdefault(symbol.name.removeprefix(f"{symbol.owner}."), []).append(
                        Place(path, symbol.name)
                    )
        return {name: places for name, places in members.items() if name not in fields}


def _is_same_member(one: str, other: str) -> bool:
    return "." in one and one.rpartition(".")[2] == other.rpartition(".")[2]
