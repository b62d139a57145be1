"""From what the user typed to a file and its functions."""

import re
from difflib import get_close_matches
from typing import NamedTuple

from whichtests.advice.exposure import is_public
from whichtests.advice.workshop import Workshop
from whichtests.errors import WhichtestsError
from whichtests.languages.table import has_behaviours, is_code
from whichtests.model import paths
from whichtests.model.behaviours.definitions import Function, Module
from whichtests.model.facts import Kind

_LISTED = 5
_CALLABLE = (Kind.FUNCTION, Kind.CLASS, Kind.MEMBER, Kind.PART)


class Target(NamedTuple):
    module: Module
    functions: list[Function]
    name: str = ""
    """Empty for a whole file."""


def find_target(workshop: Workshop, text: str) -> Target:
    """`FILE`, `FILE::NAME`, `FILE:LINE` or a bare name. A class stands for its methods."""
    if not text.strip():
        raise WhichtestsError("name a file or a function, as in shop/cart.py::Cart.add")
    file, name = split_target(text)
    path = _find_file(workshop, file, must_be_one=bool(name) or "/" in file or is_code(file))
    if path is None:
        path, name = find_name(workshop, file)
    module = readable(workshop, path)
    if not name:
        return Target(module, [one for one in module.functions if is_worth_testing(one)])
    name = name.replace("::", ".")
    functions = _named(module, name) or _named(module, module.original(name))
    if not functions and name.isdecimal():
        raise WhichtestsError(f"line {name} of {path} is in no function")
    if not functions:
        known = [one.name for one in module.functions]
        nearest = _nearest(name, known) or known[:_LISTED]
        hint = f"; the nearest are {', '.join(nearest)}" if nearest else ""
        raise WhichtestsError(f"{path} has no function named {name}{hint}")
    if len({one.owner for one in functions}) > 1:
        raise WhichtestsError(
            f"{name} could be any of {', '.join(f'{path}::{one.name}' for one in functions[:_LISTED])}"
        )
    return Target(module, functions, name if len(functions) > 1 else functions[0].name)


def split_target(text: str) -> tuple[str, str]:
    file, _, name = text.strip().removesuffix("()").partition("::")
    found = None if name else re.fullmatch(r"(.+\.\w+):([\w$#.]+)", file)
    return (found[1], found[2]) if found else (file, name)


def is_worth_testing(function: Function) -> bool:
    """A constructor that is not meant for other files is tested by way of the instances that it makes."""
    is_hidden = function.binding == "constructor" and not function.is_public and function.route is None
    return is_public(function) and not is_hidden and not function.is_abstract and function.binding != "setter"


def readable(workshop: Workshop, path: str) -> Module:
    if module := workshop.program.module(path):
        return module
    if is_code(path) and not has_behaviours(path):
        raise WhichtestsError(
            f"cannot read the functions of {path}: only Python, TypeScript, JavaScript and C# are followed. "
            "`whichtests select` does find its tests"
        )
    other = "it is not Python, TypeScript, JavaScript or C#"
    problem = workshop.world.file(path).facts.problem if is_code(path) else other
    raise WhichtestsError(f"cannot read {path}: {problem}")


def _named(module: Module, name: str) -> list[Function]:
    functions = [one for one in module.functions if one.binding != "setter"]
    if name.isdecimal():
        return [one for one in functions if one.line <= int(name) <= one.end_line][-1:]
    exact = [one for one in functions if one.name == name]
    # A later definition replaces an earlier one, unless they are overloads.
    exact = exact if exact and exact[-1].overloads else exact[-1:]
    methods = [
        one
        for one in functions
        if one.name.startswith(f"{name}.") and (is_worth_testing(one) or one.binding == "constructor")
    ]
    return exact or methods or [one for one in functions if one.name.endswith(f".{name}")]


def _find_file(workshop: Workshop, name: str, *, must_be_one: bool) -> str | None:
    tree = workshop.world.tree
    if exact := next((path for path in workshop.project.source.meanings(name) if path in tree.files), None):
        return exact
    if not must_be_one:
        return None
    ends = [path for path in tree.named(paths.basename(name)) if f"/{path}".endswith(f"/{name}")]
    if len(ends) == 1:
        return ends[0]
    if ends:
        raise WhichtestsError(f"{name} could be any of {', '.join(ends[:_LISTED])}")
    _refuse_a_folder(workshop, name)
    nearest = _nearest(name, workshop.sources, "/")
    raise WhichtestsError(f"no such file: {name}" + (f"; the nearest are {', '.join(nearest)}" if nearest else ""))


def find_name(workshop: Workshop, name: str) -> tuple[str, str]:
    world = workshop.world
    workshop.index.facts.fetch(world.tree, workshop.sources)
    symbols = [
        (path, one.name) for path in workshop.sources for one in world.file(path).facts.symbols if one.kind in _CALLABLE
    ]

    def in_full(path: str, symbol: str) -> str:
        return f".{path.rpartition('.')[0].replace('/', '.')}.{symbol}"

    found = [pair for pair in symbols if in_full(*pair).endswith(f".{name}")] or [
        (path, name) for path in workshop.sources if _is_second_name(workshop, path, name)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        listed = ", ".join("::".join(pair) for pair in found[: 2 * _LISTED])
        raise WhichtestsError(f"{name} could be any of {len(found)}: {listed}")
    _refuse_a_folder(workshop, name)
    close = _nearest(name, sorted({symbol for _, symbol in symbols}))
    nearest = [f"{path}::{symbol}" for one in close for path, symbol in symbols if symbol == one][:_LISTED]
    hint = f"the nearest are {', '.join(nearest)}" if nearest else "give FILE::NAME to see what a file has"
    raise WhichtestsError(f"no function is named {name}; {hint}")


def _is_second_name(workshop: Workshop, path: str, name: str) -> bool:
    facts = workshop.world.file(path).facts
    is_there = name in (facts.exports or ()) or any(one.name == name for one in facts.symbols)
    module = workshop.program.module(path) if is_there else None
    return bool(module and _named(module, module.original(name)))


def _refuse_a_folder(workshop: Workshop, name: str) -> None:
    if any(path in workshop.world.tree.folders for path in workshop.project.source.meanings(name)):
        raise WhichtestsError(f"{name} is a folder: name a file in it, or give it to `whichtests design`")


def _nearest(name: str, known: list[str], separator: str = ".") -> list[str]:
    by_end: dict[str, list[str]] = {}
    for one in known:
        by_end.setdefault(one.rpartition(separator)[2].lower(), []).append(one)
    wanted = name.rpartition(separator)[2].lower()
    close = [*get_close_matches(wanted, by_end, _LISTED), *(end for end in by_end if len(wanted) > 2 and wanted in end)]
    return [one for end in dict.fromkeys(close) for one in by_end[end]][:_LISTED]
