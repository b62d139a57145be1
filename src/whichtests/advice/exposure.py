"""The public function through which a private one is tested."""

from collections.abc import Sequence
from functools import cache

from whichtests.advice.holders import holder
from whichtests.advice.workshop import Workshop
from whichtests.graph.usage import Place, Usage
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Function

_MOST_STEPS = 5
_MOST_FILES = 8


class Exposure:
    def __init__(self, workshop: Workshop, usage: Usage) -> None:
        self._world, self._program = workshop.world, workshop.program
        self._importers = workshop.imports.importers
        self._usage = usage
        self.way_in = cache(self._way_in)

    def readers(self, path: str, name: str) -> list[Function]:
        """A class's value may be known to the graph only as a part of the class."""
        files = [path, *sorted({file for file, _ in self._usage.callers(path, name)})[:_MOST_FILES]]
        return sorted(self._mentioning(files, name), key=lambda one: (one.path != path, not is_public(one)))

    def _mentioning(self, files: Sequence[str], name: str) -> list[Function]:
        word, found = name.rpartition(".")[2], []
        for path in (one for one in dict.fromkeys(files) if one not in self._world.layout.tests):
            lines = (self._world.tree.text(path) or "").split("\n")
            numbers = [number for number, line in enumerate(lines, 1) if word in line]
            module = self._program.module(path) if numbers else None
            spelling = (
                one
                for one in (module.functions if module else ())
                if any(one.line <= at <= one.end_line for at in numbers)
            )
            found += [one for one in spelling if _mentions(one, word)]
        return found

    def _way_in(self, function: Function) -> list[Function]:
        ways, seen = [[function]], {function}
        for _ in range(_MOST_STEPS + 1):
            if found := [way for way in ways if is_public(way[0])]:
                return min(found, key=lambda way: self._rank(way[0], function))
            ways = [[caller, *way] for way in ways for caller in self._callers(way[0]) if caller not in seen]
            ways = list({way[0]: way for way in ways}.values())
            seen.update(way[0] for way in ways)
        return []

    def _rank(self, caller: Function, function: Function) -> tuple[bool, bool, str, int]:
        """One that tests already call comes with a set-up to follow."""
        is_reached = self._usage.is_reached(caller.path, caller.name)
        return caller.path != function.path, not is_reached, caller.path, caller.line

    def _callers(self, function: Function) -> list[Function]:
        places = set(self._usage.callers(function.path, function.name))
        places |= {(function.path, function.name)} if function.overloads[1:] else set()
        found = [one for place in sorted(places) for one in self._functions(place, function)]
        # What a private class's methods do shows where its instances are made, as does what only a base class calls.
        if (owner := function.owner) and (not owner.is_public or (owner.bases and not found)):
            files = [owner.path, *sorted(self._importers.get(owner.path, ()))[:_MOST_FILES]]
            found += [one for one in self._mentioning(files, owner.name) if one.owner is not owner]
        return found

    def _functions(self, place: Place, called: Function) -> list[Function]:
        """A table or a route that holds a function leads on to those that use it."""
        module = self._program.module(place[0])
        if found := [one for one in module.functions if one.name == place[1]] if module else []:
            word = called.name.rpartition(".")[2]
            overloads = [one for one in found if one.overloads and one is not called and _mentions(one, word)]
            return overloads or found[-1:]
        if module and (value := holder(module, place[1].partition(".")[0])):
            return [value]
        name = called.name.rpartition(".")[2]
        holders = {one for _, one in self._usage.callers(*place)}
        return [
            one
            for one in (module.functions if module else ())
            if one.name in holders or (one.route and not one.is_reachable and _mentions(one, name))
        ]


def is_public(function: Function) -> bool:
    is_shown = function.owner is None or function.owner.is_public
    is_maker = function.binding == "constructor" and not function.overloads
    return function.route is not None or (is_shown and (function.is_public or is_maker))


def _mentions(function: Function, name: str) -> bool:
    return any(getattr(node, "name", "") == name for node in code.walk(function.body))
