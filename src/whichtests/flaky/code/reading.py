"""Finds a reported test in its file, and takes its footprint with that of its fixtures and set-up."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from whichtests.flaky.code.footprint import Footprint, State
from whichtests.flaky.code.lookups import Lookups
from whichtests.flaky.code.noting import Notes
from whichtests.flaky.code.things import Frame, Thing
from whichtests.flaky.code.walking import Walker, first_line, pause_of
from whichtests.flaky.runs import TestId
from whichtests.languages.limits import Unreadable
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Block
from whichtests.model.behaviours.definitions import Function, Test
from whichtests.model.behaviours.semantics import Program

_PLACEHOLDER = re.compile(r"%[sdifjop#$]|\$\{[^}]*\}|\$[\w.]+")
_WIDE_SCOPE = re.compile(r"scope ?= ?['\"](session|package|module|class)")


class Footprints:
    def __init__(self, program: Program) -> None:
        self._program = Lookups(program)
        self._taken: dict[tuple[str, int], Footprint] = {}
        self._found: dict[TestId, Test | None] = {}
        self._names: dict[str, frozenset[str]] = {}

    def of(self, test: TestId) -> Footprint:
        """Empty where the test's code is not found."""
        if (source := self._source_of(test)) is None:
            return Footprint()
        if (key := (test.file, source.line)) not in self._taken:
            notes = Notes(test.file, self._names_in(test.file))
            notes.footprint.line = source.line
            with suppress(RecursionError, Unreadable):
                _Visit(self._program, notes, source).run()
            self._taken[key] = notes.footprint
        return self._taken[key]

    def others(self, test: TestId, files: Iterable[str]) -> Iterator[TestId]:
        """The tests that may share its process, the nearest first, for reports that do not name them."""
        own = self._source_of(test)
        for file in dict.fromkeys([test.file, *(() if self.of(test).is_isolated else files)]) if own else ():
            module = self._program.module(file)
            for one in sorted(module.tests if module else (), key=lambda one: abs(one.line - self.of(test).line)):
                yield from () if one is own else [TestId(file, "", " > ".join((*one.groups, one.title)))]

    def _source_of(self, test: TestId) -> Test | None:
        if test not in self._found:
            module = self._program.module(test.file) if test.name else None
            fits = [(fit, one) for one in (module.tests if module else ()) if (fit := _fit(test, one))]
            closest = max((fit for fit, _ in fits), default=0)
            best = [one for fit, one in fits if fit == closest]
            self._found[test] = best[0] if len(best) == 1 else None
        return self._found[test]

    def _names_in(self, path: str) -> frozenset[str]:
        if path not in self._names:
            symbols = self._program.facts(path).symbols
            used = (word for one in symbols for chain in (*one.uses, one.members) for word in chain)
            self._names[path] = frozenset(used)
        return self._names[path]


def _fit(reported: TestId, test: Test) -> int:
    """How much of the reported name the test's titles account for."""
    bare = reported.name.partition("[")[0]
    if test.title == f"{reported.group}.{bare}".removeprefix("."):
        return len(reported.name) + 1
    if test.function.owner:
        # A report may add a row's arguments to the name, and a namespace to the class.
        method = bare.partition("(")[0].rstrip()
        is_of_its_class = f".{reported.group.replace('+', '.')}.{method}".endswith(f".{test.title}")
        return 1 + len(test.title) if is_of_its_class else method == test.title.rpartition(".")[2]
    first, *rest = _PLACEHOLDER.split(test.title)
    _, found, remainder = f" {reported.name}".partition(f" {first}")
    if not found or not (reported.name.endswith(rest[-1]) if rest else f" {reported.name}".endswith(found)):
        return 0
    if not all(part in remainder for part in rest):
        return 0
    return 1 + len(first) + sum(map(len, rest)) + sum(len(group) for group in test.groups if group in reported.name)


class _Visit:
    def __init__(self, program: Lookups, notes: Notes, test: Test) -> None:
        self._notes = notes
        self._test = test
        self._walker = Walker(program, notes)
        self._module = program.module(test.function.path)
        self._fixtures: Mapping[str, Function] = program.fixtures(test.function.path)
        self._given: dict[str, Thing] = {}
        self._innermost: Frame | None = None

    def run(self) -> None:
        function = self._test.function
        frame = Frame(function.path, ChainMap(), [])
        for name, fixture in self._fixtures.items():
            if any("autouse=True" in mark.text for mark in fixture.decorators):
                self._fixture(name)
        frame.names.update({one.name: self._fixture(one.name) for one in function.parameters})
        if function.receiver:
            frame.names[function.receiver] = Thing(instance_of=function.owner)
        self._block(function.body, frame)
        for call in self._test.read_clean_up():
            self._walker.put_off(call, self._innermost or frame)
        self._walker.tear_down()

    def _fixture(self, name: str) -> Thing:
        if name in self._given:
            return self._given[name]
        self._given[name] = Thing(outside=name)
        if fixture := self._fixtures.get(name):
            frame = Frame(fixture.path, ChainMap({one.name: self._fixture(one.name) for one in fixture.parameters}), [])
            call = code.Call(code.Lambda(fixture), tuple(code.Name(one.name) for one in fixture.parameters))
            if any(_WIDE_SCOPE.search(mark.text) for mark in fixture.decorators):
                self._given[name] = self._walker.lasting(call, frame, State(fixture.path, (name,)))
            else:
                with self._notes.during("set-up"):
                    self._given[name] = self._walker.meaning(call, frame)
        return self._given[name]

    def _block(self, block: Block, frame: Frame) -> None:
        """A test's body starts with what the file declares and sets up around it."""
        self._innermost = frame
        for node in block:
            line = first_line(node)
            if self._test.line <= line <= self._test.end_line and not isinstance(node, code.Scope):
                self._walker.run((node,), frame)
            elif isinstance(node, code.Scope):
                self._block(node.body, frame.inner())
            elif isinstance(node, code.ForEach) and not self._test.function.owner:
                self._walker.run((code.ForEach(node.target, node.items, ()),), frame)
                self._block(node.body, frame)
            elif self._follows_a_yield(line):
                self._walker.put_off(node, frame)
            else:
                self._set_up(node, frame)

    def _follows_a_yield(self, line: int) -> bool:
        """In a fixture that is a method of the test's class, and so a part of its body."""
        owner = self._test.function.owner
        return any(0 < pause_of(one) < line <= one.end_line for one in (owner.methods.values() if owner else ()))

    def _set_up(self, node: code.Node, frame: Frame) -> None:
        owner = self._test.function.owner
        if isinstance(node, code.Assign) and isinstance(node.target, code.Name) and not owner:
            name = node.target.name
            found = self._module and self._module.definitions.get(name)
            is_global = getattr(found, "line", 0) == node.line
            frame.names[name] = self._walker.lasting(
                node.value, frame, State(frame.path, (name,), 0 if is_global else node.line)
            )
        elif owner and any(
            one.binding == "class" and one.line <= node.line <= one.end_line for one in owner.methods.values()
        ):
            with self._notes.during("once"):
                self._walker.run((node,), frame)
            fields = frame.names[self._test.function.receiver].fields
            fields |= {key: replace(one, state=State(owner.path, (owner.name, key))) for key, one in fields.items()}
        else:
            is_once = isinstance(node, code.Await) and node.value.text in self._notes.known.once_only
            with self._notes.during("once" if is_once else "set-up"):
                self._walker.run((node,), frame)
