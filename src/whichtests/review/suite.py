"""A project's tests, each joined to the hooks, fixtures and helpers that serve it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from whichtests.cases.traits.records import Level
from whichtests.config.review import ReviewSettings
from whichtests.model.audits import Control, Unit
from whichtests.review.evidence import Evidence
from whichtests.review.levels import level_of

_RECEIVERS = ("", "self", "cls", "this")


class Placed(NamedTuple):
    path: str
    unit: Unit


class Test:
    def __init__(self, suite: "Suite", path: str, unit: Unit) -> None:
        self._suite = suite
        self.path = path
        self.unit = unit
        self.file = suite.evidence.files[path]
        self.groups = suite.groups_of(path, unit)
        self.symbol = suite.symbol_of(path, unit)
        self.is_skipped = any(one.is_skipped for one in (unit, *self.groups))

    @cached_property
    def helpers(self) -> list[Placed]:
        """What it calls, directly or not."""
        return self._suite.called_by(self.path, self.unit)

    @cached_property
    def set_up(self) -> list[Placed]:
        """The hooks and fixtures that run with it."""
        suite, named = self._suite, self._suite.named(self.path)
        found = [one for group in self.groups for one in suite.automatic_in(self.path, group)]
        found += suite.automatic_around(self.path)
        asked = [name for one in (self.unit, *self.groups, *(one.unit for one in found)) for name in one.requests]
        for name in asked:
            fixtures = [one for one in named.get(name, ()) if one.unit.kind == "fixture"][:1]
            found += fixtures
            asked += [other for one in fixtures for other in one.unit.requests if other not in asked]
        return found

    @cached_property
    def set_up_helpers(self) -> list[Placed]:
        return [helper for one in self.set_up for helper in self._suite.called_by(*one)]

    @cached_property
    def units(self) -> list[Unit]:
        return [self.unit, *(one.unit for one in (*self.helpers, *self.set_up))]

    @cached_property
    def level(self) -> Level:
        labels = [label for one in (self.unit, *self.groups) for label in one.labels]
        touches = {touch.kind for one in (*self.units, *self.groups[:-1]) for touch in one.touches}
        is_end_to_end = self.path in self._suite.evidence.end_to_end
        return level_of(self.path, labels, touches, self._suite.settings, is_end_to_end=is_end_to_end)

    def controls(self, control: Control) -> bool:
        return any(control in one.controls for one in (*self.units, *self.groups))


class Suite:
    def __init__(self, evidence: Evidence, settings: ReviewSettings) -> None:
        self.evidence = evidence
        self.settings = settings
        self._named: dict[str, dict[str, list[Placed]]] = {}
        self._automatic: dict[tuple[str, int], list[Placed]] = {}
        self._around: dict[str, list[Placed]] = {}
        self._callees: dict[tuple[str, int], list[Placed]] = {}
        self.placed = [
            Placed(path, unit) for path in (*evidence.tests, *evidence.support) for unit in evidence.files[path].units
        ]
        self.fixtures = [one for one in self.placed if one.unit.kind in ("fixture", "hook")]
        self.tests = [
            Test(self, path, unit)
            for path in evidence.tests
            for unit in evidence.files[path].units
            if unit.kind == "test"
        ]
        self.known = [test for test in self.tests if not test.file.is_outline]
        """Those whose code was read."""
        self.running = [test for test in self.known if not test.is_skipped]

    def groups_of(self, path: str, unit: Unit) -> list[Unit]:
        """The nearest first, and the file's own last."""
        units, groups = self.evidence.files[path].units, []
        while unit is not units[0]:
            groups.append(unit := units[unit.group])
        return groups

    def symbol_of(self, path: str, unit: Unit) -> str:
        separator = self.evidence.files[path].separator
        owners = [group.name for group in reversed(self.groups_of(path, unit)[:-1])] if separator else []
        return separator.join([*owners, unit.name])

    def named(self, path: str) -> dict[str, list[Placed]]:
        """The groups, helpers and fixtures that a file can get at, the nearest first."""
        if path not in self._named:
            named = self._named[path] = {}
            for file in (path, *self.evidence.helpers_of(path)):
                for unit in self.evidence.files[file].units:
                    if unit.kind != "test" or self.evidence.files[file].names_replace:
                        named.setdefault(unit.name, []).append(Placed(file, unit))
        return self._named[path]

    def automatic_in(self, path: str, group: Unit) -> list[Placed]:
        """With those that it inherits."""
        if (key := (path, id(group))) not in self._automatic:
            units = self.evidence.files[path].units
            own = [one for one in units if (one.kind == "hook" or one.is_automatic) and units[one.group] is group]
            found = self._automatic[key] = [Placed(path, one) for one in own]
            for base in group.calls if self.evidence.files[path].separator else ():
                for file, unit in self.named(path).get(base.rpartition(".")[2], ())[:1]:
                    found += self.automatic_in(file, unit) if unit is not group else []
        return self._automatic[key]

    def automatic_around(self, path: str) -> list[Placed]:
        if path not in self._around:
            files = [file for file in self.evidence.helpers_of(path) if file not in self.evidence.tests]
            tops = ((file, self.evidence.files[file].units[0]) for file in files)
            self._around[path] = [one for file, top in tops for one in self.automatic_in(file, top)]
        return self._around[path]

    def called_by(self, path: str, unit: Unit) -> list[Placed]:
        found, seen = [Placed(path, unit)], {id(unit)}
        for one in found:
            if (key := (one.path, id(one.unit))) not in self._callees:
                self._callees[key] = [callee for call in one.unit.calls for callee in self.callees(one.path, call)]
            for callee in self._callees[key]:
                if id(callee.unit) not in seen:
                    seen.add(id(callee.unit))
                    found.append(callee)
        return found[1:]

    def callees(self, path: str, call: str) -> Iterator[Placed]:
        """By name, since receivers are unknown."""
        file, (receiver, _, name) = self.evidence.files[path], call.rpartition(".")
        imported = file.imports.get(call)
        candidates = self.named(path).get(imported.name if imported and imported.name != "default" else name, ())
        own = [one for one in candidates if one.path == path and not imported]
        for one in own or candidates:
            is_a_method = bool(one.unit.group) or not self.evidence.files[one.path].separator
            if one.unit.kind != "group" and (receiver in _RECEIVERS or is_a_method or receiver in file.imports):
                yield one


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]", name)]
