"""Files and symbols, and the ids that stand for them."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import NamedTuple, get_args

from whichtests.errors import WhichtestsError
from whichtests.graph.world import World
from whichtests.languages.table import is_code
from whichtests.model import paths
from whichtests.model.facts import Kind, Symbol
from whichtests.neighbourhood.findings import Node, NodeType

_TYPES: dict[Kind, NodeType] = {
    Kind.FUNCTION: "function",
    Kind.CLASS: "class",
    Kind.MEMBER: "method",
    Kind.PART: "method",
    Kind.VALUE: "variable",
}
_SUGGESTED = 5


class Place(NamedTuple):
    path: str
    name: str = ""
    """Empty for the file."""


def split_id(text: str) -> tuple[str, str, str]:
    """The type, path and name in an id, in `PATH::NAME` or in a path. What is not given is empty."""
    kind, colon, rest = text.partition(":")
    if not colon or kind not in get_args(NodeType):
        path, _, name = text.partition("::")
        return "", path, name.replace("::", ".")
    if kind == "file":
        return kind, rest, ""
    # Either may hold a colon, but only a file with an extension has symbols.
    if not (found := re.fullmatch(r"(.+?\.\w+):(.+)", rest)):
        raise WhichtestsError(f"{text} lacks a path or a name: write {kind}:PATH:NAME")
    return kind, found[1], found[2]


class Places:
    def __init__(self, world: World) -> None:
        self._world = world
        self._symbols: dict[str, dict[str, Symbol]] = {}
        self._within: dict[Place, list[Place]] = {}

    def symbols(self, path: str) -> dict[str, Symbol]:
        """Those that are nodes. Code without a name, such as a test with a title, counts as its file's."""
        if path not in self._symbols:
            listed = self._world.file(path).facts.symbols if is_code(path) else ()
            self._symbols[path] = {one.name: one for one in listed if one.kind in _TYPES and one.name[0] != "<"}
        return self._symbols[path]

    def around(self, path: str, name: str) -> Place:
        return Place(path, name if name in self.symbols(path) else "")

    def within(self, place: Place) -> list[Place]:
        """What it contains directly."""
        if (file := Place(place.path)) not in self._within:
            self._within[file] = []
            for symbol in (Place(file.path, name) for name in self.symbols(file.path)):
                self._within.setdefault(self.owner(symbol), []).append(symbol)
        return self._within.get(place, [])

    def owner(self, symbol: Place) -> Place:
        return self.around(symbol.path, self.symbols(symbol.path)[symbol.name].owner)

    def type_of(self, place: Place) -> NodeType:
        return _TYPES[self.symbols(place.path)[place.name].kind] if place.name else "file"

    def id_of(self, place: Place) -> str:
        return f"{self.type_of(place)}:{place.path}:{place.name}" if place.name else f"file:{place.path}"

    def node(self, place: Place, depth: int) -> Node:
        symbol = self.symbols(place.path)[place.name] if place.name else None
        lines = (symbol.line, symbol.end_line) if symbol else (0, 0)
        name = place.name or paths.basename(place.path)
        return Node(self.id_of(place), self.type_of(place), place.path, name, *lines, depth)

    def find(self, text: str, meanings: Callable[[str], list[str]]) -> Place:
        """The type in a symbol's id need not be right, since source does not always show it."""
        _, file, name = split_id(text)
        if not file:
            raise WhichtestsError("name a file or a symbol, as in file:shop/cart.py or method:shop/cart.py:Cart.add")
        path = self._find_file(file, meanings(file))
        known = self.symbols(path)
        if not name or name in known:
            return Place(path, name)
        if name.isdecimal() and (around := [one for one in known.values() if one.line <= int(name) <= one.end_line]):
            return Place(path, max(around, key=lambda one: one.line).name)
        if problem := is_code(path) and self._world.file(path).facts.problem:
            raise WhichtestsError(f"cannot read {path}: {problem}")
        nearest = [one for one in known if one.endswith(f".{name}")] or get_close_matches(name, known) or list(known)
        hint = ", ".join(self.id_of(Place(path, one)) for one in nearest[:_SUGGESTED])
        raise WhichtestsError(f"{path} has no symbol named {name}" + (f"; the nearest are {hint}" if hint else ""))

    def _find_file(self, file: str, meanings: list[str]) -> str:
        tree = self._world.tree
        if path := next((one for one in meanings if one in tree.files), None):
            return path
        if not meanings:
            raise WhichtestsError(f"{file} is outside the project")
        if any(not one or one in tree.folders for one in meanings):
            raise WhichtestsError(f"{file} is a folder: name a file in it")
        hint = ", ".join(tree.named(paths.basename(file))[:_SUGGESTED])
        raise WhichtestsError(f"no such file in the project: {file}" + (f"; the nearest are {hint}" if hint else ""))
