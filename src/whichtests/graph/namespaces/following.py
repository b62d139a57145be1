"""Takes a chain step by step through declared types, and notes which nodes the code reaches on the way."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whichtests.graph import words
from whichtests.graph.namespaces.catalog import Place
from whichtests.graph.namespaces.lineages import Lineages, Part
from whichtests.graph.world import File, World
from whichtests.model import nodes
from whichtests.model.chains import CALL, HANDED, MENTION, RUN, SELF, SUPER, UNKNOWN, Chain
from whichtests.model.facts import Trait
from whichtests.model.namespaces import HOSTS, TYPED, Mark
from whichtests.model.nodes import node, shared

_NULLABLE_VALUE = "Value"
"""Of a struct that may be null, this member is the struct itself."""


class Held(NamedTuple):
    """What a value may be. With neither part, it is of a type from outside."""

    places: tuple[Place, ...] = ()
    is_unknown: bool = False


_ANYTHING = Held(is_unknown=True)


class Follower:
    def __init__(self, world: World) -> None:
        self._world = world
        self._catalog = world.catalog
        self.lineages = Lineages(world)
        self._reached: set[str] = set()

    def reached_by(self, file: File, inside: str, chain: Chain) -> set[str]:
        """`inside` is the type whose code holds the chain."""
        reached = self._reached = set()
        head = chain[0]
        if head == UNKNOWN:
            self._steps(file, _ANYTHING, chain[1:])
        elif head == TYPED:
            self._typed(file, inside, chain[1], chain[2:])
        elif head in (SELF, SUPER):
            self._own(file, inside, chain)
        else:
            self._named(file, inside, chain)
        return reached

    def _own(self, file: File, inside: str, chain: Chain) -> None:
        lineage = self.lineages.of((file.path, inside))
        # `Result<T>` shares its symbol with its base `Result`.
        is_own_base = any(base[-1] == one.simple for one in lineage.own if one.symbol for base in one.symbol.bases)
        skipped = len(lineage.own) if chain[0] == SUPER and not is_own_base else 0
        held = self._member(lineage.offering[skipped:], chain[1:])
        self._extensions(file, chain[1])
        self._steps(file, held or _ANYTHING, _after_member(chain[1:]))

    def _typed(self, file: File, inside: str, name: str, steps: Chain) -> None:
        dotted = name.split(".")
        places = self._catalog.types(file.path, dotted, inside) if name else []
        if steps == (RUN,):
            self._host(places)
        elif not steps or steps[0] in (MENTION, HANDED):
            self._types(places, {MENTION: "", HANDED: nodes.ALL}.get(steps[0], "") if steps else nodes.NEW)
            # `a * b` and `(a) - b` can be taken for types.
            if not places and name:
                self._named(file, inside, tuple(dotted), is_a_type=True)
        else:
            self._steps(file, Held(tuple(places)), steps)

    def _host(self, places: Sequence[Place]) -> None:
        if not places:
            self._reached.add(shared(nodes.MEMBER, HOSTS))
        for path, _ in places:
            self._reached.update(shared(nodes.ENTRY, build.path) for build in self._catalog.builds_of(path))
            self._reached.update(shared(nodes.SERVED, build) for build in self._catalog.seen_from(path))

    def _types(self, places: Iterable[Place], facet: str) -> None:
        for place in places:
            self._reached.update(node(path, one.name, facet) for path, one in self._catalog.parts(place))

    def _named(self, file: File, inside: str, chain: Chain, *, is_a_type: bool = False) -> None:
        """A name may be a member of a type around the code, a type, or the start of a namespace."""
        catalog, path, head = self._catalog, file.path, chain[0]
        held = self._member(self._in_scope(file, inside), chain)
        if held:
            self._steps(file, held, _after_member(chain))
        is_found = held is not None
        for count in range(1, len(chain) + (not is_a_type)):
            if chain[count - 1][0] == "<":
                break
            if places := catalog.types(path, chain[:count], inside):
                is_found, rest = True, chain[count:]
                self._types(places, "" if rest and rest[0] != CALL else nodes.NEW)
                self._steps(file, Held(tuple(places)), rest)
        if is_found:
            return
        self._reached.update(shared(nodes.OUTSIDE_NAME, target) for target in catalog.aliases(path, head))
        if not is_a_type:
            # It may be a member of an outside base, and hold anything.
            self._steps(file, Held() if file.resolver.global_name(head).package else _ANYTHING, chain[1:])

    def _in_scope(self, file: File, inside: str) -> list[Part]:
        """The types whose members the code can name without a receiver."""
        places, path = [], file.path
        while inside:
            places.append((path, inside))
            inside = inside.rpartition(".")[0]
        for target in self._catalog.opened(path):
            places += self._catalog.types(path, target.split("."))
        return [part for place in places for part in self.lineages.of(place).offering]

    def _steps(self, file: File, held: Held, steps: Chain) -> None:
        while steps:
            step = steps[0]
            if step[0] == "<":
                held, steps = _ANYTHING, steps[1:]
                continue
            parts = [part for place in held.places for part in self.lineages.of(place).offering]
            found = self._member(parts, steps)
            is_extension = self._extensions(file, step)
            if held.is_unknown or (parts and (not found or any(part.marks & Mark.BY_FILE for part in parts))):
                self._reached.add(shared(nodes.MEMBER, step))
            places = found.places if found else ()
            if step == _NULLABLE_VALUE and any(part.marks & Mark.VALUE for part in parts):
                places = tuple(dict.fromkeys([*places, *held.places]))
            held = Held(places, held.is_unknown or is_extension or not found or found.is_unknown)
            steps = _after_member(steps)

    def _extensions(self, file: File, name: str) -> bool:
        places = self._catalog.extensions(file.path, name)
        self._types(places, "")
        self._reached.update(node(path, f"{owner}.{name}") for path, owner in places)
        return bool(places)

    def _member(self, parts: Sequence[Part], steps: Chain) -> Held | None:
        """What the first step gives, with its call if it has one. None if no part has such a member."""
        name, is_called = steps[0], steps[1:2] == (CALL,)
        results: list[tuple[Part, Chain]] = []
        for part in parts:
            self._catalog.words.add(words.member(part.simple, name))
            if (member := part.members.get(name)) and not member.traits & Trait.CONSTRUCTOR:
                self._reached.add(node(part.path, member.name))
                self._reached.update([node(part.path, part.name)] if member.traits & Trait.STATIC else [])
                results.append((part, member.result if is_called != bool(member.traits & Trait.PROPERTY) else ()))
            if part.symbol and name in part.symbol.fields:
                results.append((part, () if is_called else part.symbol.fields[name]))
        if not results:
            return None
        typed = [(part, result[1].split(".")) for part, result in results if result[1:] and result[1]]
        places = (place for part, dotted in typed for place in self._catalog.types(part.path, dotted, part.name))
        return Held(tuple(dict.fromkeys(places)), any(result[:1] != (TYPED,) for _, result in results))


def _after_member(steps: Chain) -> Chain:
    return steps[2:] if steps[1:2] == (CALL,) else steps[1:]
