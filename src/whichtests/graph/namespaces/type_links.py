"""The edges that make a type's members reachable without a receiver of that very type."""

from collections.abc import Iterator

from whichtests.graph.namespaces.catalog import Supply
from whichtests.graph.namespaces.lineages import Lineage, Part
from whichtests.model import nodes
from whichtests.model.chains import REQUEST
from whichtests.model.facts import ON_LOAD, Symbol, Trait
from whichtests.model.namespaces import (
    COLLECTIONS,
    DERIVES,
    FINDS,
    INSPECTS_MEMBERS,
    INSPECTS_TYPES,
    INSTANTIATES,
    LISTS_TYPES,
    READS_PROPERTIES,
    READS_STATICS,
    SCANS,
    SEARCHES,
    SOUGHT,
    Mark,
)
from whichtests.model.nodes import Edge, node, shared
from whichtests.model.resolving import Resolver

_STORED = Trait.SPECIAL | Trait.PROPERTY


class TypeLinks:
    """Of one part of a type. Its facet `new` is reached where an instance may exist."""

    def __init__(self, part: Part, lineage: Lineage, builds: list[str], resolver: Resolver) -> None:
        self._part = part
        self._lineage = lineage
        self._builds = builds
        self._resolver = resolver
        self._plain, self._new, self._all = (node(part.path, part.name, facet) for facet in ("", nodes.NEW, nodes.ALL))
        self._traits = 0
        for own in lineage.own:
            self._traits |= own.symbol.traits if own.symbol else 0

    def edges(self, attributes: set[str], supply: Supply) -> Iterator[Edge]:
        part, lineage = self._part, self._lineage
        yield node(part.path, ON_LOAD), self._plain, ""
        yield self._plain, self._new, ""
        yield self._new, self._all, ""
        for other in lineage.parts:
            for facet in ("", nodes.NEW, nodes.ALL):
                yield node(other.path, other.name, facet), node(part.path, part.name, facet), ""
        for name, member in part.members.items():
            yield from self._member(name, member)
        # Serialisers and initialisers go by this order.
        stored = [name for name, one in part.members.items() if one.traits & _STORED == _STORED]
        if len(stored) > 1:
            yield shared(nodes.ORDER, " ".join(stored)), self._new, ""
        yield from self._overrides()
        yield from self._called_from_outside()
        yield from self._found_by_frameworks()
        yield from self._found_by_reflection(attributes)
        is_concrete = not any(own.marks & (Mark.ABSTRACT | Mark.VALUE) for own in lineage.own)
        if supply is not Supply.NONE and is_concrete:
            yield from self._supplied(supply)

    def _member(self, name: str, member: Symbol) -> Iterator[Edge]:
        key, traits = node(self._part.path, member.name), member.traits
        guard = self._plain if traits & Trait.STATIC else self._new
        yield key, self._all, ""
        if name.isidentifier() and not traits & (Trait.CONSTRUCTOR | Trait.TEST):
            yield key, shared(nodes.MEMBER, name), guard
        if traits & Trait.ON_FIRST_USE:
            yield key, self._plain, ""
        # No framework calls an abstract member itself, and only the runner calls a test. No use names an indexer.
        if traits & (Trait.ABSTRACT | Trait.TEST) and name.isidentifier():
            return
        if traits & (Trait.SPECIAL | Trait.CONSTRUCTOR):
            yield key, self._new, ""
        elif traits & Trait.PROPERTY and traits & Trait.PUBLIC:
            yield key, shared(nodes.MEMBER, READS_STATICS if traits & Trait.STATIC else READS_PROPERTIES), guard
        is_conventional = self._traits & Trait.DECORATED or self._lineage.outside
        if traits & Trait.ROUTE or (is_conventional and traits & Trait.PUBLIC and not traits & Trait.PROPERTY):
            yield key, shared(nodes.MEMBER, REQUEST), guard

    def _overrides(self) -> Iterator[Edge]:
        """A member that can be overridden leads to each override whose type has an instance."""
        part, ancestors = self._part, self._lineage.ancestors
        # A base class may supply what another base, an interface, asks for.
        has_several = sum(len(one.symbol.bases) for one in self._lineage.own if one.symbol) > 1
        inherited = [one for one in ancestors if not one.marks & Mark.INTERFACE] if has_several else []
        for ancestor in ancestors:
            for name, above in ancestor.members.items():
                for below in (part, *(inherited if ancestor.marks & Mark.INTERFACE else ())):
                    if above.traits & Trait.VIRTUAL and (member := below.members.get(name)):
                        guard = self._plain if member.traits & Trait.STATIC else self._new
                        yield node(below.path, member.name), node(ancestor.path, above.name), guard

    def _called_from_outside(self) -> Iterator[Edge]:
        lineage = self._lineage
        calls = [self._resolver.calls_of_base(base) for base in lineage.outside]
        is_open = None in calls
        called = {name for names in calls for name in names or ()}
        introduced = {
            name
            for ancestor in lineage.ancestors
            for name, member in ancestor.members.items()
            if member.traits & (Trait.VIRTUAL | Trait.OVERRIDE) == Trait.VIRTUAL and not ancestor.marks & Mark.INTERFACE
        }
        for owner in (self._part, *(lineage.ancestors if is_open or called else ())):
            for name, member in owner.members.items():
                traits = member.traits
                implements = traits & Trait.PUBLIC and not traits & Trait.ABSTRACT and (is_open or name in called)
                if implements or (traits & Trait.OVERRIDE and (name not in introduced or lineage.outside)):
                    yield node(owner.path, member.name), self._plain if traits & Trait.STATIC else self._new, ""

    def _found_by_frameworks(self) -> Iterator[Edge]:
        lineage, traits = self._lineage, self._traits
        is_served = traits & Trait.ROUTE or any(map(self._resolver.finds_by_label, lineage.outside))
        for build in self._builds:
            project = shared(nodes.PROJECT, build)
            if is_served:
                yield self._all, shared(nodes.SERVED, build), ""
            if traits & Trait.FIXTURE:
                yield self._all, shared(nodes.MEMBER, COLLECTIONS), project
            if traits & Trait.AUTOMATIC:
                yield self._all, shared(nodes.LOADED, build), ""

    def _found_by_reflection(self, attributes: set[str]) -> Iterator[Edge]:
        """Finding a type only reads its declaration. It takes more to run its code."""
        part, lineage = self._part, self._lineage
        sought = {one.simple for one in lineage.ancestors} | {base.rpartition(".")[2] for base in lineage.outside}
        sought |= attributes
        found, declaration = (node(part.path, part.name, facet) for facet in (nodes.FOUND, nodes.NAMED))
        extends_a_library = any(not self._resolver.global_name(base).package for base in lineage.outside)
        for project in (shared(nodes.PROJECT, build) for build in self._builds):
            yield from ((found, shared(nodes.MEMBER, FINDS + name), project) for name in sought)
            yield found, shared(nodes.MEMBER, LISTS_TYPES), project
            yield declaration, shared(nodes.MEMBER, INSPECTS_TYPES), project
            if extends_a_library:
                yield found, shared(nodes.MEMBER, DERIVES), project
            if extends_a_library or (part.symbol and part.symbol.labels):
                yield self._new, shared(nodes.MEMBER, SCANS), project
        for name in sought:
            yield (
                shared(nodes.MEMBER, FINDS + name),
                shared(nodes.MEMBER, SOUGHT + name),
                shared(nodes.MEMBER, SEARCHES),
            )
        yield declaration, found, ""
        yield node(part.path, nodes.TEXT), found, shared(nodes.MEMBER, INSPECTS_MEMBERS)
        yield self._new, found, shared(nodes.MEMBER, INSTANTIATES)
        statics = [member.traits for member in part.members.values() if member.traits & Trait.STATIC]
        # Static members need no instance, and reflection names or lists them.
        if any(traits & (Trait.PUBLIC | Trait.DECORATED) for traits in statics):
            yield self._plain, found, ""

    def _supplied(self, supply: Supply) -> Iterator[Edge]:
        """A call through an ancestor may arrive here, though no code that the test reaches names this type."""
        for ancestor in self._lineage.ancestors:
            if supply is Supply.INTERFACES and not ancestor.marks & (Mark.INTERFACE | Mark.BY_FILE):
                continue
            virtual = [one.name for one in ancestor.members.values() if one.traits & Trait.VIRTUAL]
            # An interface may get all its members from outside.
            is_hollow = ancestor.marks & Mark.INTERFACE and not virtual and self._has_outside_base(ancestor)
            for name in [ancestor.name] if ancestor.marks & Mark.BY_FILE or is_hollow else virtual:
                yield from ((self._new, node(ancestor.path, name), shared(nodes.PROJECT, one)) for one in self._builds)

    def _has_outside_base(self, part: Part) -> bool:
        return part.symbol is not None and any(".".join(base) in self._lineage.outside for base in part.symbol.bases)
