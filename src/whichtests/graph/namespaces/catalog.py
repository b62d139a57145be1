"""Finds the types that a name can mean in a file: by its namespaces, its `using`s and what its project sees."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from whichtests.graph import words
from whichtests.model import paths
from whichtests.model.namespaces import PAGE, Build, Declared, Mark, Unit, Using

Place = tuple[str, str]
"""A file, and the name of a type's symbol in it."""
Entry = tuple[str, Declared]

_NO_UNIT = Unit()


class Supply(Enum):
    """Through which of its ancestors a call may reach a type that the caller's test does not construct."""

    NONE = auto()
    INTERFACES = auto()
    ANY_BASE = auto()


class _Scope(NamedTuple):
    builds: frozenset[str]
    sees: frozenset[str]
    enclosing: frozenset[str]
    opened: frozenset[str]
    aliases: dict[str, list[str]]
    sees_all: bool


def _page_name(path: str) -> str:
    stem = paths.stem(path).replace("-", "_")
    return stem[:1].upper() + stem[1:]


def simple_name(path: str, declared: Declared) -> str:
    return _page_name(path) if declared.name == PAGE else declared.name.rpartition(".")[2]


def full_name(path: str, declared: Declared) -> str:
    name = _page_name(path) if declared.name == PAGE else declared.name
    return f"{declared.namespace}.{name}" if declared.namespace else name


class Catalog:
    """Every method adds what it looked at to `words`."""

    def __init__(self, builds: Sequence[Build], units: Mapping[str, Unit]) -> None:
        self.builds = {build.path: build for build in builds}
        self.units = units
        self.words: set[str] = set()
        self._builds_of: dict[str, tuple[Build, ...]] = {}
        for build in builds:
            for path in build.sources:
                self._builds_of[path] = (*self._builds_of.get(path, ()), build)
        self._scopes: dict[str, _Scope] = {}
        self._usings: dict[str, list[Using]] = {}

    def builds_of(self, path: str) -> tuple[Build, ...]:
        return self._builds_of.get(path, ())

    def seen_from(self, path: str) -> frozenset[str]:
        """The projects whose code the file can run, its own included."""
        return self._scope(path).sees

    def types(self, path: str, dotted: Sequence[str], inside: str = "") -> list[Place]:
        """`inside` is the type in whose code the name stands."""
        scope, found = self._scope(path), list[Entry]()
        for target in scope.aliases.get(dotted[0], ()):
            found += self._matching(path, [*target.split("."), *dotted[1:]], "")
        plain = self._matching(path, dotted, inside)
        # An alias has no type parameters, so it hides no type that has some.
        generic = [entry for entry in plain if entry[1].marks & (Mark.GENERIC | Mark.BY_FILE) == Mark.GENERIC]
        return _places(found + generic if found else self._nearest(path, plain, dotted))

    def aliases(self, path: str, name: str) -> Sequence[str]:
        return self._scope(path).aliases.get(name, ())

    def opened(self, path: str) -> Iterable[str]:
        return sorted(self._scope(path).opened)

    def parts(self, place: Place) -> list[Entry]:
        """All declarations of the same type."""
        path, name = place
        own = [one for one in self.units.get(path, _NO_UNIT).declared if one.name == name]
        names, builds = {full_name(path, one) for one in own}, self._scope(path).builds
        # A page's code may lie in a file beside it.
        is_page = any(one.marks & Mark.ANYWHERE for one in own)
        return [
            (other, one)
            for other, one in self.named(simple_name(path, own[0]) if own else "")
            if (is_page or one.marks & Mark.ANYWHERE or full_name(other, one) in names)
            and any(build.path in builds for build in self.builds_of(other))
        ]

    def extensions(self, path: str, member: str) -> list[Place]:
        self.words.add(member)
        return _places(
            (other, one)
            for other, one in self._extensions.get(member, ())
            if self._sees(path, other) and (self._is_open(path, one) or self._in_scope(path, full_name(other, one)))
        )

    def offering(self, path: str, name: str, qualifier: Sequence[str] = ()) -> list[Place]:
        """The types that a name may belong to without naming them, as a case does to its union."""
        self.words.add(name)
        ending = "".join(f".{step}" for step in qualifier)
        return _places(
            (other, one)
            for other, one in self._offers.get(name, ())
            if self._sees(path, other)
            and (f".{one.namespace}".endswith(ending) if qualifier else self._is_open(path, one))
        )

    def opened_unasked(self, path: str) -> list[Place]:
        return self.offering(path, words.OPENED_UNASKED)

    def named(self, name: str) -> Sequence[Entry]:
        self.words.add(name)
        return self._by_name.get(name, ())

    def ancestor_names(self, names: Iterable[str]) -> set[str]:
        """These last words, and those of all that types of such a name derive from."""
        found = set(names)
        pending = list(found)
        while pending:
            bases = {base for _, one in self.named(pending.pop()) for base in one.bases} - found
            found |= bases
            pending += bases
        return found

    def supply(self, path: str, name: str) -> Supply:
        """Instances come from a container or from reflection if the type is registered, or never constructed."""
        self.words.add(words.making(name))
        is_shipped = not all(build.is_test for build in self.builds_of(path))
        if name in self._registered or (is_shipped and name not in self._made and name not in self._made_by_tests):
            return Supply.ANY_BASE
        return Supply.INTERFACES if is_shipped and name not in self._made else Supply.NONE

    def _matching(self, path: str, dotted: Sequence[str], inside: str) -> list[Entry]:
        found, spelled = [], "." + ".".join(dotted)
        for other, one in self.named(dotted[-1]):
            if not self._sees(path, other):
                continue
            full = "." + full_name(other, one)
            if one.marks & Mark.ANYWHERE or (full.endswith(spelled) and self._in_scope(path, full[1 : -len(spelled)])):
                found.append((other, one))
            elif "." in one.name and (inside or len(dotted) > 1):
                # A nested type is inherited too.
                around = dotted[-2:-1] or inside.split(".")
                is_ours = len(dotted) == 1 or full.endswith(spelled)
                owners = self.ancestor_names([*around, *(inside.split(".") if is_ours else ())])
                found += [(other, one)] if one.name.split(".")[-2] in owners else []
        return found

    def _nearest(self, path: str, found: list[Entry], dotted: Sequence[str]) -> list[Entry]:
        """A type of the file's own namespace hides the others, unless type parameters might tell them apart."""
        namespaces = {one.namespace for one in self.units.get(path, _NO_UNIT).declared}
        if len(found) < 2 or len(dotted) > 1 or len(namespaces) != 1:
            return found
        if any(one.marks & Mark.GENERIC or "." in one.name for _, one in found):
            return found
        near = [(other, one) for other, one in found if one.namespace in namespaces]
        return near if any(one.marks & Mark.PUBLIC or other == path for other, one in near) else found

    def _is_open(self, path: str, declared: Declared) -> bool:
        outer = f"{declared.namespace}.{declared.name}".removeprefix(".").rpartition(".")[0]
        return bool(declared.marks & Mark.ANYWHERE) or self._in_scope(path, outer)

    def _in_scope(self, path: str, prefix: str) -> bool:
        """A `using` may be relative to a namespace around it, or to another that is in scope."""
        scope = self._scope(path)
        if scope.sees_all or prefix in scope.enclosing or prefix in scope.opened:
            return True
        dots = (position for position, letter in enumerate(prefix) if letter == ".")
        return any(prefix[dot + 1 :] in scope.opened and self._in_scope(path, prefix[:dot]) for dot in dots)

    def _sees(self, path: str, other: str) -> bool:
        scope = self._scope(path)
        for build in self.builds_of(other):
            if build.is_ordered and build.path in scope.builds:
                if build.sources.index(other) <= build.sources.index(path):
                    return True
            elif build.path in scope.sees:
                return True
        return False

    def _scope(self, path: str) -> _Scope:
        if (scope := self._scopes.get(path)) is None:
            scope = self._scopes[path] = self._read_scope(path)
        self.words.update(map(words.build, scope.builds))
        return scope

    def _read_scope(self, path: str) -> _Scope:
        unit, builds = self.units.get(path, _NO_UNIT), self.builds_of(path)
        usings = [*unit.usings, *(using for build in builds for using in self._global_usings(build))]
        aliases: dict[str, list[str]] = {}
        for using in usings:
            if using.alias:
                aliases.setdefault(using.alias, []).append(using.target)
        enclosing = {""}
        for one in unit.declared:
            # The code of a file that is read as a whole may lie in any of its types.
            steps = (full_name(path, one) if one.marks & Mark.BY_FILE else one.namespace).split(".")
            enclosing.update(".".join(steps[: count + 1]) for count in range(len(steps)))
        own = frozenset(build.path for build in builds)
        opened = frozenset(using.target for using in usings if not using.alias)
        sees = own.union(*(build.sees for build in builds))
        return _Scope(own, sees, frozenset(enclosing), opened, aliases, unit.sees_all)

    def _global_usings(self, build: Build) -> list[Using]:
        if build.path not in self._usings:
            stated = (using for path in build.sources for using in self.units.get(path, _NO_UNIT).usings)
            self._usings[build.path] = [*build.usings, *(using for using in stated if using.is_global)]
        return self._usings[build.path]

    @cached_property
    def namespace_ends(self) -> set[str]:
        """All that a `using` might call one of them."""
        namespaces = {tuple(one.namespace.split(".")) for _, one in self._entries}
        return {".".join(steps[start:]) for steps in namespaces for start in range(len(steps))}

    @cached_property
    def _entries(self) -> list[Entry]:
        return [(path, one) for path in sorted(self.units) for one in self.units[path].declared]

    @cached_property
    def _by_name(self) -> dict[str, list[Entry]]:
        return _grouped((simple_name(*entry), entry) for entry in self._entries)

    @cached_property
    def _extensions(self) -> dict[str, list[Entry]]:
        return _grouped((name, entry) for entry in self._entries for name in entry[1].extensions)

    @cached_property
    def _offers(self) -> dict[str, list[Entry]]:
        return _grouped((name, entry) for entry in self._entries for name in offered(entry[1]))

    @cached_property
    def _made(self) -> set[str]:
        return self._made_in(build for build in self.builds.values() if not build.is_test)

    @cached_property
    def _made_by_tests(self) -> set[str]:
        return self._made_in(build for build in self.builds.values() if build.is_test)

    def _made_in(self, builds: Iterable[Build]) -> set[str]:
        return {name for build in builds for path in build.sources for name in self.units.get(path, _NO_UNIT).makes}

    @cached_property
    def _registered(self) -> set[str]:
        return {name for unit in self.units.values() for name in unit.registers}


def offered(declared: Declared) -> list[str]:
    return [*declared.offers, words.OPENED_UNASKED] if declared.marks & Mark.OPENED else declared.offers


def _grouped(pairs: Iterable[tuple[str, Entry]]) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for name, entry in pairs:
        found.setdefault(name, []).append(entry)
    return found


def _places(entries: Iterable[Entry]) -> list[Place]:
    return list(dict.fromkeys((path, one.name) for path, one in entries))
