"""A way through the graph, in words."""

from itertools import pairwise

from whichtests.graph.delta import How, Seed
from whichtests.graph.reach import Way
from whichtests.languages.table import is_code
from whichtests.model import nodes
from whichtests.model.chains import COMPUTED_IMPORT, REQUEST
from whichtests.model.facts import EXAMPLES, ON_LOAD, ON_RUN, TITLE
from whichtests.model.namespaces import (
    COLLECTIONS,
    HOSTS,
    INSPECTS_TYPES,
    LISTS_TYPES,
    PAGE,
    READS_PROPERTIES,
    READS_STATICS,
    SCANS,
    SEARCHES,
    SERVES,
    SOUGHT,
)

_SHOWN_STEPS = 5
_BLOCKS = {
    ON_LOAD: "loading {}",
    ON_RUN: "running {}",
    PAGE: "{}",
    EXAMPLES: "the examples in {}",
    nodes.EXPORTS: "all of {}",
    nodes.TEXT: "the text of {}",
    nodes.HOOKS: "the hooks of {}",
    nodes.AS_TEST: "what applies to {}",
}
_SHARED = {
    nodes.SUITE: "the suite's setup",
    nodes.DATA_FOLDER: "the folder {}",
    nodes.CODE_FOLDER: "the folder {}",
    nodes.SOURCE_FOLDER: "the folder {}",
    nodes.EXTENSION: "any {} file",
    nodes.UNIMPORTED: "a computed import",
    nodes.LOADED: "loading {}",
    nodes.ENTRY: "starting {}",
    nodes.SERVED: "what {} serves",
}
_REDIRECTED = {
    ON_LOAD: "the imports of {0}, which now load something else",
    nodes.EXPORTS: "the names that {0} offers, which now differ",
    nodes.HOOKS: "the hooks of {0}, which now differ",
    nodes.AS_TEST: "the conftests, fixtures or mocks that apply to {0}, which now differ",
}
_MEMBERS = {
    COMPUTED_IMPORT: "a computed import",
    REQUEST: "a request",
    HOSTS: "hosting an application",
    SERVES: "the web framework",
    **dict.fromkeys((SCANS, SEARCHES, LISTS_TYPES, INSPECTS_TYPES), "a search of assemblies"),
    **dict.fromkeys((READS_PROPERTIES, READS_STATICS), "reading all properties"),
    COLLECTIONS: "the fixtures of collections",
}


def symbol_name(name: str) -> str:
    return name.removeprefix(TITLE)


def describe(path: str, name: str, own: str = "") -> str:
    """The file `own` goes without saying."""
    if not is_code(path) and name != EXAMPLES:
        return path
    if name in _BLOCKS:
        return "" if path == own else _BLOCKS[name].format(path)
    shown = f"{name}{TITLE}" if name.startswith(TITLE) else name
    return shown if path == own else f"{shown} ({path})"


def steps_of(way: list[str], seed: Seed, test: str) -> list[str]:
    steps: list[str] = []
    last_kind, last_path = "", test
    for key, following in pairwise(way):
        path, name, kind = nodes.parts(key)
        if path:
            is_passage = name in (nodes.HOOKS, nodes.AS_TEST) or kind.startswith((nodes.SLOT, nodes.SUPER_SLOT))
            # A test's own name holds that of its class.
            is_passage |= path == test and kind == nodes.ALL and following.startswith(f"{path}\x1f{name}.")
            own = last_path if path == test or name not in _BLOCKS else ""
            step = "" if is_passage else describe(path, name, own)
            last_path = path if step else last_path
        elif kind == nodes.MEMBER:
            name = SEARCHES if name[0] == SOUGHT else name
            step = _MEMBERS.get(name) or ("" if name[0] in "%=/" else "any member" if name == "*" else f"any .{name}")
        else:
            step = "" if kind == last_kind else _SHARED.get(kind, "").format(name or ".")
        last_kind = kind
        if step and not (steps and steps[-1].partition(" (")[0] == step):
            steps.append(step)
    return [*steps, _last_step(seed)]


def _last_step(seed: Seed) -> str:
    if seed.how is How.BUMPED:
        return seed.symbol
    step = describe(seed.path, seed.symbol)
    if seed.how is How.REDIRECTED:
        return _REDIRECTED.get(seed.symbol, "{1}, which now uses something else").format(seed.path, step)
    return f"{step}, which is gone" if seed.how is How.REMOVED and seed.symbol not in _BLOCKS else step


def chain_of(way: Way, seed: Seed, test: str) -> str:
    if not way.skipped:
        return " → ".join(steps_of(way.first, seed, test))
    *first, last = steps_of([*way.first, way.seed], seed, test)
    return " → ".join([*first, f"{way.skipped} more", last])


def short_chain(steps: list[str]) -> str:
    if len(steps) > _SHOWN_STEPS:
        steps = [*steps[:2], f"{len(steps) - 4} more", *steps[-2:]]
    return " → ".join(steps)
