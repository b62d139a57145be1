"""Shared state that a function reads and then writes, where a second call can come in between."""

from collections.abc import Iterator
from typing import NamedTuple

from whichtests.cases.traits.records import StateChange
from whichtests.cases.traits.scanning import traits_of
from whichtests.languages.table import has_threads
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Function, Module


class Race(NamedTuple):
    state: str
    line: int
    rationale: str
    is_guarded: bool


def races(module: Module, function: Function) -> Iterator[Race]:
    traits = traits_of(function, module)
    locks = [one for one in traits.concurrency if one.kind == "lock"]
    for change in traits.changes:
        read, written = _read_and_write(function, change)
        if not read:
            continue
        waits = [one for one in traits.concurrency if one.kind == "await" and read <= one.line <= written]
        where = "there" if read == written else f"at line {written}"
        step = f"it reads {change.name} at line {read} and writes it {where}"
        if locks and locks[0].line <= read:
            yield Race(change.name, written, f"{step}, under `{locks[0].text}`", True)
        elif waits:
            yield Race(change.name, written, f"{step}; another call can run during `{waits[0].text}`", False)
        elif has_threads(function.path) and (sign := _sign_of_threads(module, function, change)):
            yield Race(change.name, written, f"{step}, without a lock, though {sign}", False)


def _read_and_write(function: Function, change: StateChange) -> tuple[int, int]:
    """The line of the first read that a write follows, and of the last write. 0 if there is no such read."""
    nodes = list(code.walk(function.body))
    targets = [node.target for node in nodes if isinstance(node, code.Assign)]
    writes = {one for target in targets for one in code.walk((target,)) if code.dotted(one) == change.name}
    callees = [node.callee for node in nodes if isinstance(node, code.Call) and isinstance(node.callee, code.Member)]
    mutations = {one.owner for one in callees if one.line == change.line and code.dotted(one.owner) == change.name}
    last = max((node.line for node in writes | mutations), default=change.line)
    # `total += 1` has one node on both sides.
    values = [one for node in nodes if isinstance(node, code.Assign) for one in code.walk((node.value,))]
    reads = [node for node in nodes if node not in writes | mutations] + values
    return min((node.line for node in reads if code.dotted(node) == change.name and node.line <= last), default=0), last


def _sign_of_threads(module: Module, function: Function, change: StateChange) -> str:
    fellows = [one for one in module.functions if change.kind == "module" or one.owner is function.owner]
    for fellow in sorted(fellows, key=lambda one: one.binding == "constructor" and one.converts):
        for sign in traits_of(fellow, module).concurrency:
            if sign.kind in ("lock", "thread"):
                return f"line {sign.line} has `{sign.text}`"
    return "every thread shares it" if change.kind == "module" and _counts(function, change) else ""


def _counts(function: Function, change: StateChange) -> bool:
    """A cache that is filled twice loses nothing. A count that is raised twice at once does."""
    return any(
        isinstance(node, code.Assign)
        and any(code.dotted(one) == change.name for one in code.walk((node.target,)))
        and any(code.dotted(one) == change.name for one in code.walk((node.value,)))
        for node in code.walk(function.body)
    )
