"""Writes down what a test's code does to the world outside the project."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from whichtests.cases.traits.outside import kind_among
from whichtests.flaky.code.footprint import FILES, Footprint, Manner, Place, Sign, State, Write
from whichtests.flaky.code.things import Arguments, Thing
from whichtests.languages.table import advice_module
from whichtests.languages.vocabulary import is_among, names
from whichtests.model.behaviours.contacts import Contacts
from whichtests.model.behaviours.unsteady import SignKind, Unsteady

Phase = Literal["test", "set-up", "once", "clean-up", "tear-down"]
"""`once` is the making of something that many tests then share. `clean-up` is a `finally`, and `tear-down` follows
the test."""

_APART = ("once", "tear-down")
"""What happens then cannot be spoilt by the test before."""
_CONTACTS: dict[str | None, SignKind] = {
    "network": "network",
    "database": "database",
    "process": "process",
    "queue": "queue",
    "clock": "date",
}
_CONCURRENCY: dict[str | None, SignKind] = {"timer": "timer", "thread": "thread"}
_CHANGING_SQL = re.compile(r"\s*(insert|update|delete|create|drop|alter|replace|truncate)\s", re.I)
_WRITING_MODE = re.compile(r"[wax][bt+x]*")
_IDENTIFIERS = re.compile(r"uuid|guid|secrets|nanoid|urandom|crypto", re.I)
_EMPTIERS = names("clear Clear cache_clear mockClear mockReset removeAllListeners")
_BY_KEY = names("get set has pop setdefault delete __delitem__ getItem setItem removeItem")
_NO_CONTACT = names("Promise.all Promise.allSettled")


class Notes:
    def __init__(self, path: str, called_in_file: frozenset[str]) -> None:
        """`called_in_file` has the names that the test's file uses, in its clean-up too."""
        self.known: Unsteady = advice_module(path, "unsteady").UNSTEADY
        self.contacts: Contacts = advice_module(path, "contacts").CONTACTS
        self.footprint = Footprint(is_isolated=self.known.isolates_files, shares_threads=self.known.runs_on_threads)
        self.phase: Phase = "test"
        self._path = path
        self._called_in_file = called_in_file

    @contextmanager
    def during(self, phase: Phase) -> Iterator[None]:
        before, self.phase = self.phase, self.phase if self.phase in _APART else phase
        try:
            yield
        finally:
            self.phase = before

    def constant(self, value: str | float, path: str) -> Thing:
        self.footprint.texts.add(str(value))
        if path == self._path:
            self.footprint.own_texts.add(str(value))
        text = value if isinstance(value, str) else ""
        return Thing(text=text, tail=text, is_fixed=True)

    def sign(self, kind: SignKind, place: Place) -> None:
        if not re.search(self.known.pinned_by.get(kind, "(?!)"), place.text):
            self.footprint.signs.append(Sign(kind, place, self.phase in ("set-up", *_APART)))
            self.read(State("", (kind,)), place)

    def read(self, state: State | None, place: Place) -> None:
        if state and self.phase not in _APART:
            self.footprint.reads.setdefault(state, place)

    def write(self, state: State | None, place: Place, manner: Manner = "changes", *, renews: bool = False) -> None:
        if state is None or self.phase == "once":
            return
        if self.phase in ("clean-up", "tear-down"):
            if manner != "fills":
                self._clean(state)
            self._switch(state.name, place)
            return
        if renews and (self.phase == "set-up" or not any(map(state.holds, self.footprint.reads))):
            self.footprint.renewed.add(state)
        self.footprint.writes.setdefault(state, Write(place, manner))
        if not state.home:
            self._switch(state.name, place)

    def _clean(self, state: State) -> None:
        self.footprint.cleaned.add(state)
        self.footprint.undone |= {one: write for one, write in self.footprint.writes.items() if state.holds(one)}
        self.footprint.writes = {one: write for one, write in self.footprint.writes.items() if not state.holds(one)}

    def outside(self, name: str) -> Thing:
        """A name of the language or a package."""
        name = name.removeprefix(self.contacts.scheme).replace(".default", "")
        for prefix in self.known.global_objects:
            name = name.removeprefix(prefix)
        return Thing(outside=name, state=State("", tuple(name.split("."))), is_fixed=True)

    def value(self, thing: Thing, place: Place) -> None:
        self.read(thing.state, place)
        if thing.state and not thing.state.home:
            if is_among(thing.state.name, (f"{self.known.variables}.",)):
                self.sign("variable", place)
            elif (kind := kind_among(thing.outside, self.known.names)) in ("platform", "zone", "locale"):
                self.sign(kind, place)
            elif kind_among(thing.outside, self.contacts.values) == "clock":
                self.sign("date", place)

    def call(self, callee: Thing, owner: Thing | None, method: str, given: Arguments, place: Place) -> Thing:
        """Of something that the project does not define. `method` is empty unless it is a member of `owner`."""
        name, first = callee.outside, given.get(0, Thing())
        for kind in self._kinds(name, method, given, place):
            self.sign(kind, place)
        self._patch(name, given, place)
        self._switch(name, place)
        if is_among(name, self.known.advancers):
            self.write(first.state, place)
        if is_among(name, self.known.variable_readers):
            self.value(self.outside(f"{self.known.variables}.{first.text}".rstrip(".")), place)
        if not is_among(name, self.known.order_blind):
            for one in given.values() if not (owner and owner.unordered) else ():
                self.iterates(one)
        if owner:
            self._method(owner, method, first, place)
        elif callee.state and callee.state.home and is_among(name, self.known.mocks) and not self._is_undone(name):
            self.write(callee.state, place)
        if not (owner and method in _BY_KEY):
            self.read(callee.state, place)
        self._file(name, owner, method, given, place)
        return self._result(name, owner, given, place)

    def operation(self, operator: str, parts: list[Thing], place: Place) -> None:
        """One reading of the clock less another is a duration, whatever the date."""
        if operator == "-" and [kind_among(one.outside, self.known.names) for one in parts] == ["date", "date"]:
            self.sign("stopwatch", place)
        # Text with formatted values in it is an operation too.
        for kind in self._spelled(place):
            self.sign(kind, place)

    def iterates(self, items: Thing) -> None:
        if items.unordered:
            self.sign("hash", items.unordered)

    def _spelled(self, place: Place) -> Iterator[SignKind]:
        return (kind for kind, pattern in self.known.spellings.items() if re.search(pattern, place.text))

    def _kinds(self, name: str, method: str, given: Arguments, place: Place) -> Iterator[SignKind]:
        yield from (kind for kind, listed in self.known.methods.items() if method in listed)
        yield from self._spelled(place)
        if own := kind_among(name, self.known.names):
            yield own
        elif is_among(name, self.contacts.harmless) or name in _NO_CONTACT:
            return
        elif concurrent := _CONCURRENCY.get(kind_among(name, self.contacts.concurrency)):
            yield concurrent
        elif not (given and is_among(name, self.contacts.only_bare)):
            contact = kind_among(name, self.contacts.calls)
            if contact == "random" and not _IDENTIFIERS.search(name):
                yield "random"
            elif contact in _CONTACTS and not (contact == "clock" and method):
                yield _CONTACTS[contact]

    def _is_undone(self, name: str) -> bool:
        return not self._called_in_file.isdisjoint(self.known.undone_by.get(name, ()))

    def _switch(self, name: str, place: Place) -> None:
        for affected in self.known.switches.get(name, ()) if self.phase != "once" else ():
            state = State("", tuple(affected.split(".")))
            if self.phase != "tear-down":
                self.footprint.pinned.add(affected)
                self.footprint.renewed.add(state)
            if self.phase in ("clean-up", "tear-down"):
                self._clean(state)
            elif self.phase == "test" and not self._is_undone(name):
                self.footprint.writes.setdefault(state, Write(place, "switches"))

    def _patch(self, name: str, given: Arguments, place: Place) -> None:
        self.footprint.patches |= is_among(name, self.known.passing_patchers)
        if f"{name}." not in self.known.patchers or 0 not in given or self._is_undone(name):
            return
        target, key = given[0], given.get(1, Thing()).text
        if target.text and not target.state:
            prefix = f"{self.known.variables}." if "Env" in name else ""
            self.write(self.outside(prefix + target.text).state, place, "replaces", renews=True)
        elif target.outside and target.state and not target.state.home:
            self.write(self.outside(f"{target.outside}.{key}").state, place, "replaces", renews=True)
        else:
            self.write(
                target.state and target.state.inner(key),
                place,
                "replaces" if name in self.known.undone_by else "changes",
                renews=True,
            )

    def _method(self, owner: Thing, method: str, first: Thing, place: Place) -> None:
        state = owner.state
        # `os.remove` does not change `os`.
        if state is None or (not state.home and len(state.steps) == 1 and method not in ("setItem", "removeItem")):
            self.read(state and state.inner(first.text if method in _BY_KEY else method), place)
            return
        state = state.inner(first.text) if method in _BY_KEY else state
        if method in self.contacts.mutators or method in self.known.writers or _CHANGING_SQL.match(first.text):
            self.write(state, place, renews=method in _EMPTIERS)
        if method not in _EMPTIERS:
            self.value(Thing(state=state), place)

    def _file(self, name: str, owner: Thing | None, method: str, given: Arguments, place: Place) -> None:
        is_library = owner is None or (owner.state is not None and not owner.state.home)
        if is_library:
            path = given.get(0) if kind_among(name, self.contacts.calls) == "file" else None
        else:
            is_of_paths = method in self.contacts.methods.get("file", ()) or method in (
                "exists",
                "open",
                "touch",
                "unlink",
            )
            path = owner if is_of_paths else None
        if path is None or not path.tail or is_among(name, self.known.fresh_paths):
            return
        self.sign("file", place)
        state = State(FILES, (path.tail.rpartition("/")[2],))
        modes = (one.text for one in given.values() if one is not path)
        if (
            name.rpartition(".")[2] in self.known.file_writers
            or method in self.known.file_writers
            or any(map(_WRITING_MODE.fullmatch, modes))
        ):
            self.write(state, place)
        self.read(state, place)

    def _result(self, name: str, owner: Thing | None, given: Arguments, place: Place) -> Thing:
        parts = [*([owner] if owner else []), *given.values()]
        varies = is_among(name, self.known.fresh_paths) or kind_among(name, self.contacts.calls) in ("random", "clock")
        made = joined(parts) if name and not varies else Thing()
        made.outside = name
        # What a shared thing hands out, such as a cursor or an entry, is a part of it.
        made.state = owner.state if owner and owner.state and owner.state.home and not _copies(place) else None
        if f"{name}." in self.known.registries:
            made.state = State(name, (given.get(0, Thing()).text or name,))
        # The type of sets may be handed to a container, as the maker of its values.
        makers = (name, *(one.outside for one in given.values() if one.state and not one.state.home))
        makes_sets = any(f"{one}." in self.known.unordered_sets for one in makers)
        if makes_sets or (owner and owner.unordered and not name.endswith("pop")):
            made.unordered = place
        elif owner:
            self.iterates(owner)
        return made


def joined(parts: list[Thing]) -> Thing:
    """What is made of these, as a path is of its parts."""
    is_fixed = all(one.is_fixed for one in parts)
    return Thing(tail=next((one.tail for one in reversed(parts) if one.tail and is_fixed), ""), is_fixed=is_fixed)


def _copies(place: Place) -> bool:
    return bool(
        re.search(r"\.(copy|slice|map|filter|concat|[tT]o[A-Z]\w+|split|keys|values|items|entries)\(", place.text)
    )
