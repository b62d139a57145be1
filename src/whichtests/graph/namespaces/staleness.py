"""The words that a change to namespaced code concerns."""

from collections.abc import Collection, Iterator

from whichtests.graph import words
from whichtests.graph.namespaces.catalog import Catalog, offered, simple_name
from whichtests.graph.world import World
from whichtests.model.chains import Chain
from whichtests.model.facts import Kind
from whichtests.model.namespaces import TYPED, Build, Unit

_NO_UNIT = Unit()


def regrouped_files(old: World, new: World) -> set[str]:
    """Those that other projects compile now, or that have another place in their project's order."""
    if old.layout.builds == new.layout.builds:
        return set()
    before, after = (_memberships(world.catalog) for world in (old, new))
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


def _memberships(catalog: Catalog) -> dict[str, list[object]]:
    found: dict[str, list[object]] = {}
    for build in catalog.builds.values():
        earlier = 0
        for path in build.sources:
            found.setdefault(path, []).append((build.path, build.is_test, earlier))
            earlier ^= hash(path) if build.is_ordered else 0
    return found


def concerned_words(old: World, new: World, changed: Collection[str]) -> Iterator[str]:
    before, after = old.catalog, new.catalog
    for path in before.builds.keys() | after.builds.keys():
        builds = [catalog.builds[path] for catalog in (before, after) if path in catalog.builds]
        if len(builds) == 1 or _outlook(builds[0]) != _outlook(builds[1]):
            yield words.build(path)
            yield from (words.program(name) for build in builds for name in words.program_names(build))
    if any(before.units.get(path) != after.units.get(path) for path in changed):
        yield from map(words.namespace, before.namespace_ends ^ after.namespace_ends)
    for path in changed:
        if path in before.units or path in after.units:
            yield from _unit_words(path, before, after)
            shapes = [_shapes(world, path) for world in (old, new)]
            for key in shapes[0].keys() | shapes[1].keys():
                if shapes[0].get(key) != shapes[1].get(key):
                    owner, name = key
                    yield from (words.member(owner, name), words.members(owner)) if name else [words.heading(owner)]


def _outlook(build: Build) -> object:
    return build.name, build.sees, build.usings, build.is_ordered


def _unit_words(path: str, before: Catalog, after: Catalog) -> Iterator[str]:
    old, new = before.units.get(path, _NO_UNIT), after.units.get(path, _NO_UNIT)
    homes = [[(build.path, build.is_test) for build in catalog.builds_of(path)] for catalog in (before, after)]
    has_moved = homes[0] != homes[1]
    for unit, other in ((old, new), (new, old)):
        kept = {(one.name, one.namespace, one.marks, *one.bases) for one in other.declared}
        for one in unit.declared:
            is_new = has_moved or (one.name, one.namespace, one.marks, *one.bases) not in kept
            if is_new:
                yield simple_name(path, one)
            twins = (
                []
                if is_new
                else [two for two in other.declared if (two.name, two.namespace) == (one.name, one.namespace)]
            )
            yield from {*one.extensions, *offered(one)}.difference(*(two.extensions + offered(two) for two in twins))
        for own, others in ((unit.makes, other.makes), (unit.registers, other.registers)):
            yield from map(words.making, set(own).difference(() if has_moved else others))
        if any(using.is_global and (has_moved or using not in other.usings) for using in unit.usings):
            yield from (words.build(build) for home in homes for build, _ in home)


def _shapes(world: World, path: str) -> dict[tuple[str, str], list[object]]:
    """By type and member, all that the code of other files depends on. Types are given by what they mean."""
    catalog, shapes = world.catalog, dict[tuple[str, str], list[object]]()

    def meaning(chain: Chain, inside: str) -> object:
        dotted = chain[1].split(".") if chain[:1] == (TYPED,) else chain
        return chain, dotted and (catalog.types(path, dotted, inside), catalog.aliases(path, dotted[0]))

    for symbol in world.file(path).facts.symbols if path in catalog.units else ():
        owner = (symbol.owner or symbol.name).rpartition(".")[2]
        if symbol.kind is Kind.CLASS:
            bases = [meaning(base, symbol.name.rpartition(".")[0]) for base in symbol.bases]
            shapes.setdefault((owner, ""), []).append((symbol.name, symbol.traits, symbol.labels, bases))
            for name, held in symbol.fields.items():
                shapes.setdefault((owner, name), []).append(meaning(held, symbol.name))
        elif symbol.owner:
            shape = (symbol.name, symbol.traits, meaning(symbol.result, symbol.owner))
            shapes.setdefault((owner, symbol.name[len(symbol.owner) + 1 :]), []).append(shape)
    return shapes
