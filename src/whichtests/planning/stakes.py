"""Whether the changed lines themselves put security or stored data at stake."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from whichtests.cases.traits.flow import nodes_of
from whichtests.cases.traits.naming import Names
from whichtests.cases.traits.records import Security
from whichtests.cases.traits.security import security_in
from whichtests.cases.traits.words import security_of, words_of
from whichtests.languages.table import advice_module
from whichtests.languages.vocabulary import names
from whichtests.model import paths
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Function, Module
from whichtests.planning import layers
from whichtests.planning.analysts import security
from whichtests.planning.migrations import steps_of
from whichtests.planning.subject import Subject, Touched, TouchedFile

PERMISSION = "authorisation"
DATA = "stored data"
_DESTROYS = names("delete destroy drop truncate purge")
_DESTROYING_QUERY = re.compile(r"\b(DELETE FROM|DROP (TABLE|COLUMN|DATABASE)|TRUNCATE)\s")
_GUARD = re.compile(r"[(,]\s*([\w.]+)\(|^\s+(\w+_(?:classes|required))\s*=")
_BY_NAME_ALONE = ("authentication", PERMISSION, "session", "cryptography")
"""A function that merely has `upload` or `secret` in its name may only pass one along."""
_HANDLES_NOTHING = names(
    "option options prompt input form field schema error exception label message email template url"
)


class Stake(NamedTuple):
    what: str
    path: str
    line: int


def stakes_in(subject: Subject) -> Iterator[Stake]:
    for touched in subject.functions:
        if not touched.file.layer.kind and not layers.is_made_by_a_tool(touched.file):
            yield from _of_function(touched)
    # A check of whose record it is, or a path from a request, has no telling name.
    for finding in security.analyse(subject):
        if finding.need == "now":
            yield Stake(
                PERMISSION if finding.kind in (PERMISSION, "isolation") else "security", finding.path, finding.line
            )
    for file in subject.sources:
        if file.module and not file.layer.kind and file.symbols and not layers.is_made_by_a_tool(file):
            yield from _of_wiring(file, file.module)
        elif file.layer.kind == layers.MIGRATIONS.kind:
            yield from (Stake(DATA, file.path, step.line) for step in steps_of(file) if step.loses_data)


def _of_wiring(file: TouchedFile, module: Module) -> Iterator[Stake]:
    """Outside functions, a guard is put before a route or named on a view: who may do what."""
    gone = [(now, old) for now, lines in file.removed.items() for old in lines]
    sides = (
        (module, file.lines, [(line, line) for line in sorted(file.added)]),
        (file.old_module, file.old_lines, gone),
    )
    for side, texts, lines in sides:
        for now, line in lines:
            guards = [found[1] or found[2] for found in _GUARD.finditer(texts[line - 1][:400])]
            is_guard = any(security_of(name) in ("authentication", PERMISSION) for name in guards)
            if side and is_guard and not any(one.line <= line <= one.end_line for one in side.functions):
                yield Stake(PERMISSION, file.path, now)


def _of_function(touched: Touched) -> Iterator[Stake]:
    file, function, start = touched.file, touched.function, min(touched.changed)
    # What a user interface hides or shows, the server has to enforce.
    if touched.traits.is_cosmetic or function.renders or not file.module:
        return
    kinds = {one.kind: one.line for one in _on_lines(function, file.module, file.added)}
    if touched.old and file.old_module:
        gone = {line for lines in file.removed.values() for line in lines}
        kinds = {one.kind: start for one in _on_lines(touched.old, file.old_module, gone)} | kinds
    words = words_of(function.name)
    if not kinds and not touched.traits.is_trivial and _HANDLES_NOTHING.isdisjoint(words[-1:]):
        folder = paths.basename(paths.parent(file.path))
        named = (security_of(name) for name in (function.name, paths.stem(file.path), folder))
        kinds = {kind: start for kind in named if kind and kind in _BY_NAME_ALONE}
    yield from (Stake(kind, file.path, line) for kind, line in kinds.items())
    for contact in touched.traits.contacts:
        destroys = not _DESTROYS.isdisjoint(words_of(contact.callee)) or _DESTROYING_QUERY.search(contact.text)
        if contact.kind == "database" and contact.line in file.added and destroys:
            yield Stake(DATA, file.path, contact.line)


def _on_lines(function: Function, module: Module, lines: Collection[int]) -> Iterator[Security]:
    known, nodes = advice_module(function.path, "contacts").CONTACTS, nodes_of(function.body)
    changed = [node for node in nodes if node.line in lines]
    found = security_in(function, changed, Names(function, nodes, module, known.scheme), known)
    yield from (one for one in found if one.line in lines and one.text != function.name)
    # `dependencies=[Depends(require_admin)]`
    for node in code.walk(function.decorators):
        if node.line in lines and (kind := security_of(code.dotted(node))):
            yield Security(kind, node.line, node.text)
