"""Why one test was selected, or left out."""

from collections import deque
from collections.abc import Callable

from whichtests.graph.delta import How, Seed
from whichtests.graph.imports import trail
from whichtests.languages.table import is_code
from whichtests.model import nodes
from whichtests.model.changes import Commit, FileChange
from whichtests.model.facts import ON_LOAD, TITLE, Trait
from whichtests.model.nodes import node, shared
from whichtests.selection.by_symbol import SymbolReach
from whichtests.selection.chains import describe, steps_of, symbol_name
from whichtests.selection.changed_files import changed_file
from whichtests.selection.file_kinds import is_document, is_foreign_source
from whichtests.selection.findings import SHOULD, Explanation, Suspect, Unreached
from whichtests.selection.selecting import NOT_SYMBOLS, Selector

LastCommit = Callable[[str, int, int], Commit | None]
"""The commit in the range that last touched these lines of a file."""


def explain(selector: Selector, test: str, case: str, last_commit: LastCommit) -> Explanation:
    """`case` narrows the suspects to one test in the file, if that reaches any."""
    picks = sorted(
        (chosen[test] for chosen in selector.picks.chosen.values() if test in chosen), key=lambda one: one.tier
    )
    cases = _cases(selector, test) if case else []
    others = {node(test, name) for name in cases if not _is_called(name, case)}
    ways, remark = _ways(selector, test, others), ""
    if case and len(others) == len(cases):
        ways, remark = _ways(selector, test, set()), f"Found no test named {case} in it, so this is about them all."
    elif case and not ways and (ways := _ways(selector, test, set())):
        remark = f"{case} itself reaches no change. Other tests in its file do, and may leave state behind."
    changed = set(selector.evidence.changed)
    suspects = [
        Suspect(seed.path, symbol_name(seed.symbol), seed.line, seed.how, steps, _commit(last_commit, seed))
        # An edit is likelier to blame than the untouched code whose meaning it changed.
        for seed, steps in sorted(ways.items(), key=lambda way: way[0].path not in changed)
    ]
    for cause, reason, tests in selector.picks.causes:
        if test in tests and all(suspect.file != cause for suspect in suspects):
            for seed in _seeds_behind(selector, cause, reason) or [Seed(cause, "", How.CHANGED)]:
                name = symbol_name(seed.symbol)
                suspects.append(Suspect(cause, name, seed.line, seed.how, [reason], _commit(last_commit, seed)))
    reached = {seed.path for seed in ways} | selector.picks.own_reports
    # Being a namesake selects a test without its reaching anything.
    reached |= {cause for cause, why, tests in selector.picks.causes if test in tests and not is_by_name(why)}
    return Explanation(
        test=test,
        base=selector.evidence.comparison.base,
        selected=bool(picks) and picks[0].tier <= SHOULD,
        tier=picks[0].tier if picks else None,
        reason=picks[0].reason if picks else "",
        remark=remark,
        suspects=suspects,
        unreached=_unreached(selector, test, reached),
    )


def files_defining(selector: Selector, case: str) -> list[str]:
    """The test files that have a case of just this name or title."""

    def is_it(name: str) -> bool:
        return symbol_name(name) == case or (not name.startswith(TITLE) and name.endswith(f".{case}"))

    return [test for test in selector.evidence.suites_of if is_code(test) and any(map(is_it, _cases(selector, test)))]


def is_by_name(reason: str) -> bool:
    return reason.startswith("namesake")


def _seeds_behind(selector: Selector, cause: str, reason: str) -> list[Seed]:
    graph = selector.evidence.graph
    if graph and cause not in selector.seeds_by_file:
        return graph.delta.retyped.get(cause, [])
    seeds = [] if is_by_name(reason) else selector.seeds_by_file.get(cause, [])
    return [seed for seed in seeds if seed.symbol not in NOT_SYMBOLS]


def _commit(last_commit: LastCommit, seed: Seed) -> Commit | None:
    has_lines = seed.how in (How.CHANGED, How.ADDED, How.TYPES)
    return last_commit(seed.path, seed.line if has_lines else 0, seed.end_line)


def _bits(selector: Selector, symbols: SymbolReach, test: str) -> int:
    return sum(symbols.bits.get((suite.id, test), 0) for suite in selector.evidence.suites_of.get(test, ()))


def _ways(selector: Selector, test: str, others: set[str]) -> dict[Seed, list[str]]:
    """The shortest chain to each seed that the test reaches, nearest first, without passing through `others`."""
    symbols = selector.symbols
    if symbols is None or not (bits := _bits(selector, symbols, test)):
        return {}
    reach, onward = symbols.reach, dict[str, list[str]]()
    for target in sorted(reach.users):
        for source, guard in reach.users[target]:
            if bits & reach.tests_at(source) & (reach.tests_at(guard) if guard else -1):
                onward.setdefault(source, []).append(target)
    starts = [key for suite in selector.evidence.suites_of[test] for key in symbols.start_nodes(suite, test)]
    queue, before, ways = deque((key, "") for key in starts), dict[str, str](), dict[Seed, list[str]]()
    while queue:
        key, source = queue.popleft()
        if key in before or key in others:
            continue
        before[key] = source
        if seed := symbols.seeds.get(key):
            ways.setdefault(seed, steps_of(trail(before, key)[::-1], seed, test))
        following = [(target, key) for target in onward.get(key, ())]
        if symbols.is_step(key):
            queue.extend(following)
        else:
            queue.extendleft(reversed(following))
    return ways


def _cases(selector: Selector, test: str) -> list[str]:
    return [
        name
        for name, symbol in selector.evidence.new.file(test).symbols.items()
        if name.startswith(TITLE) or symbol.traits & Trait.TEST or name.rpartition(".")[2].startswith("test")
    ]


def _is_called(name: str, case: str) -> bool:
    """A title may be given in part. `test_add` is not `test_add_many`, but `TestCart` is all its methods."""
    return case in symbol_name(name) if name.startswith(TITLE) else f".{case}." in f".{name}."


def _unreached(selector: Selector, test: str, reached: set[str]) -> list[Unreached]:
    graph, symbols = selector.evidence.graph, selector.symbols
    loaded = graph.imports.loaded_by([test]) if graph else {}
    found = []
    for change in selector.evidence.comparison.changes:
        path = change.path
        if path in reached or change.old_path in reached:
            continue
        seeds, through = selector.seeds_by_file.get(path, []), trail(loaded, path)[::-1] if path in loaded else []
        if symbols and through and seeds:
            bits = _bits(selector, symbols, test)
            reasons = [_why_not(symbols, seed, bits) for seed in seeds if not seed.symbol.startswith("<")]
        else:
            reasons = [_why_not_file(selector, change)]
        found.append(Unreached(path, through, reasons or ["the test uses no name whose meaning changed"]))
    return sorted(found, key=lambda one: not one.loaded_through)


def _why_not_file(selector: Selector, change: FileChange) -> str:
    evidence, path, note = selector.evidence, change.path, changed_file(selector, change).note
    if path not in evidence.changed:
        return note
    if is_foreign_source(path) or (is_code(path) and not evidence.graph):
        return "the test neither bears its name nor imports it itself"
    if path in selector.seeds_by_file:
        return "the test does not load it"
    if is_code(path) or is_document(path):
        return note.replace("only ", "it differs only in ", 1)
    return f"this test is not among those that it selects ({note})"


def _why_not(symbols: SymbolReach, seed: Seed, bits: int) -> str:
    reach, (owner, _, member) = symbols.reach, seed.symbol.rpartition(".")
    if owner and reach.tests_at(node(seed.path, owner)) & bits:
        return f"it uses {owner}, but nothing that it reaches uses .{member}"
    if owner and reach.tests_at(shared(nodes.MEMBER, member)) & bits:
        return f"it uses a .{member}, but nothing that it reaches uses {owner}"
    sources = (nodes.parts(source) for source, _ in reach.users.get(node(seed.path, seed.symbol), ()))
    users = sorted(
        {
            describe(path, name)
            for path, name, facet in sources
            if path and not facet and (name[0] != "<" or name == ON_LOAD)
        }
    )
    if not users:
        return f"nothing that it reaches uses {seed.symbol}"
    return (
        f"{seed.symbol} is used by {', '.join(users[:3])}{' and others' if users[3:] else ''}, which it does not reach"
    )
