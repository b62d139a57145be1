"""Reads a change into what the analysts are shown: its files, and the functions that it touches."""

from collections.abc import Iterator, Sequence

from whichtests.advice.holders import holder
from whichtests.advice.workshop import Workshop
from whichtests.cases.following.state import Shared
from whichtests.cases.traits.scanning import traits_of
from whichtests.gaps.changed_lines import hunks
from whichtests.model.behaviours.definitions import Function, Module
from whichtests.model.changes import FileChange, Status
from whichtests.planning.counterparts import counterparts
from whichtests.planning.layers import DOMAIN, EXAMPLES, TESTS, layer_of
from whichtests.planning.shapes import shape_of_function
from whichtests.planning.subject import Layer, Touched, TouchedFile
from whichtests.reports.coverage.fitting import NO_CODE
from whichtests.selection.file_kinds import is_test_side
from whichtests.selection.selecting import Selector

_LARGEST_FILE = 5 << 20


def touched_files(workshop: Workshop, before: Shared, selector: Selector) -> list[TouchedFile]:
    evidence = selector.evidence
    counted = set(evidence.changed) - selector.picks.own_reports
    return [_file(workshop, before, selector, one) for one in evidence.comparison.changes if one.path in counted]


def _file(workshop: Workshop, before: Shared, selector: Selector, change: FileChange) -> TouchedFile:
    evidence, path, old_path = selector.evidence, change.path, change.old_path or change.path
    is_whole = evidence.whole_files and change.status is not Status.DELETED
    is_test = path in evidence.new.layout.tests or old_path in evidence.old.layout.tests
    layer = _layer(workshop, path, is_test=is_test)
    lines = _lines(evidence.new.tree.text(path))
    old_lines = [] if is_whole else _lines(evidence.old.tree.text(old_path))
    added, removed = set[int](), dict[int, list[int]]()
    for old, new in hunks(old_lines, lines):
        added |= {index + 1 for index in new if not NO_CODE.match(lines[index])}
        if gone := [index + 1 for index in old if not NO_CODE.match(old_lines[index])]:
            removed.setdefault(max(min(new.start + 1, len(lines)), 1), []).extend(gone)
    seeds = selector.seeds_by_file.get(path, ())
    return TouchedFile(
        path=path,
        status=change.status,
        old_path=change.old_path,
        layer=layer,
        is_test=is_test,
        lines=lines,
        old_lines=old_lines,
        added=added,
        removed=removed,
        symbols=list(dict.fromkeys(seed.symbol for seed in seeds)),
        retyped=[] if is_whole or seeds or not evidence.graph else evidence.graph.delta.retyped.get(path, []),
        module=workshop.program.module(path) if layer.level else None,
        old_module=before.program.module(old_path) if layer.level and not is_whole else None,
    )


def _layer(workshop: Workshop, path: str, *, is_test: bool) -> Layer:
    """Who imports a file can overrule its path."""
    layer, importers = layer_of(path, is_test, workshop.project.settings), workshop.imports.importers.get(path, ())
    if layer == EXAMPLES and not workshop.world.layout.tests.isdisjoint(importers):
        return layer._replace(level="unit")
    # A library's `test.py` helps its users to test, and is shipped like the rest.
    is_shipped = layer == TESTS and not is_test and not is_test_side(path) and set(importers) & set(workshop.sources)
    return DOMAIN if is_shipped else layer


def _lines(text: str | None) -> list[str]:
    if not text or len(text) > _LARGEST_FILE or "\0" in text:
        return []
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")]


def touched_functions(file: TouchedFile) -> Iterator[Touched]:
    """Not those of which only the documentation, the types or the place differ."""
    if not (file.module and file.symbols):
        return
    functions = _functions(file.module, file.symbols)
    before = counterparts(_functions(file.old_module, file.symbols), functions) if file.old_module else {}
    gone = {line: now for now, lines in file.removed.items() for line in lines}
    for function in functions:
        old, span = before.get(function), _span(function)
        changed = file.added.intersection(span)
        changed |= {min(max(gone[line], span[0]), span[-1]) for line in (_span(old) if old else ()) if line in gone}
        if old and function.route and not changed and _inherited(old) != _inherited(function):
            changed = {_nearest_change(file, function)}
        if changed and not function.is_abstract and not (old and shape_of_function(old) == shape_of_function(function)):
            yield Touched(
                function=function, file=file, traits=traits_of(function, file.module), old=old, changed=changed
            )


def _functions(module: Module, symbols: Sequence[str]) -> list[Function]:
    names = dict.fromkeys(name.partition(".")[0] for name in symbols)
    return [*module.functions, *filter(None, (holder(module, name) for name in names))]


def _inherited(function: Function) -> list[str]:
    """What its class or its group of routes puts before it."""
    return [one.text for one in function.decorators if not one.line]


def _nearest_change(file: TouchedFile, function: Function) -> int:
    return min(
        sorted(file.added | file.removed.keys()), key=lambda line: abs(line - function.line), default=function.line
    )


def _span(function: Function) -> range:
    start = min([function.line, *(one.line for one in function.decorators if one.line)])
    return range(start, max(function.end_line, start) + 1)
