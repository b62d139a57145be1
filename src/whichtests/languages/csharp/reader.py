"""The facts of a C# file or a Razor page."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from hashlib import blake2b
from typing import TypeVar

from msgspec.structs import replace
from tree_sitter import Node

from whichtests.languages.csharp import syntax
from whichtests.languages.csharp.declarations import Declarations
from whichtests.languages.csharp.notation import NOTATION
from whichtests.languages.csharp.words import read_broken, read_page
from whichtests.languages.digests import Digester
from whichtests.languages.drafts import Draft
from whichtests.model.facts import Facts, Symbol
from whichtests.model.namespaces import Unit

__all__ = ["read", "read_broken"]

_Item = TypeVar("_Item")
_DEFINITION = re.compile(rb"^[ \t]*#[ \t]*(?:define|undef|nullable)[ \t]+\w+", re.MULTILINE)
"""Model binding and database mappers read at run time whether a member may be null."""


def read(source: bytes, dialect: str, *, digests: bool) -> Facts:
    if dialect != ".cs":
        return read_page(source)
    versions = [_read_version(root, source, digests=digests) for root in syntax.versions(source)]
    if len(versions) == 1:
        return Facts(versions[0][0], exports={}, unit=versions[0][1])
    by_name: dict[str, list[Symbol]] = {}
    for symbols, _ in versions:
        for symbol in symbols:
            by_name.setdefault(symbol.name, []).append(symbol)
    units = [unit for _, unit in versions]
    unit = Unit(
        _union(one.declared for one in units),
        _union(one.usings for one in units),
        sorted({name for one in units for name in one.makes}),
        sorted({name for one in units for name in one.registers}),
    )
    return Facts(list(map(_merged, by_name.values())), exports={}, unit=unit)


def _read_version(root: Node, source: bytes, *, digests: bool) -> tuple[list[Symbol], Unit]:
    declarations = Declarations(root)
    drafts = list(declarations.drafts.values())
    symbols = [draft.finish() for draft in drafts]
    if digests:
        drafts[0].texts += _DEFINITION.findall(source)
        _note_conditions(drafts, source)
        digester = Digester(NOTATION, source, drafts)
        for symbol, draft in zip(symbols, drafts, strict=True):
            digester.fill(symbol, draft, types_are_code=True)
    return symbols, declarations.unit


def _note_conditions(drafts: list[Draft], source: bytes) -> None:
    """An `#if` is part of the symbols that it encloses, and of the innermost one that encloses it."""
    spans = sorted(((node, draft) for draft in drafts for node in draft.nodes), key=lambda span: span[0].start_byte)
    starts = [node.start_byte for node, _ in spans]
    begun, passed = list[tuple[Node, Draft]](), 0
    for branch in syntax.all_branches(syntax.branch_groups(source)):
        first, last = bisect_left(starts, branch.start), bisect_left(starts, branch.end)
        begun, passed = [span for span in begun + spans[passed:first] if span[0].end_byte > branch.start], first
        around, holds_any = begun[-1][1] if begun else drafts[0], last > first
        for _, draft in spans[first:last]:
            draft.texts.append(branch.conditions)
        if around.owner or (not holds_any and len(branch.conditions.split(b"#")) == 2):
            # With the code that it holds, so that moving the directive counts too.
            around.texts += [branch.conditions, b"".join(source[branch.start : branch.end].split())]
        elif not holds_any and not branch.conditions.endswith(b"#else"):
            around.texts.append(branch.conditions)


def _merged(versions: list[Symbol]) -> Symbol:
    first, traits = versions[0], 0
    for one in versions:
        traits |= one.traits
    digests = list(dict.fromkeys(one.digest for one in versions))
    return replace(
        first,
        line=min(one.line for one in versions),
        end_line=max(one.end_line for one in versions),
        traits=traits,
        uses=sorted({chain for one in versions for chain in one.uses}),
        members=sorted({name for one in versions for name in one.members}),
        strings=sorted({text for one in versions for text in one.strings}),
        paths=sorted({text for one in versions for text in one.paths}),
        result=first.result if all(one.result == first.result for one in versions) else (),
        labels=sorted({label for one in versions for label in one.labels}),
        bases=_union(one.bases for one in versions),
        fields={
            name: held if all(other.fields.get(name, held) == held for other in versions) else ()
            for one in versions
            for name, held in one.fields.items()
        },
        digest=first.digest
        if len(digests) == 1
        else int.from_bytes(blake2b(repr(digests).encode(), digest_size=8).digest()),
    )


def _union(lists: Iterable[list[_Item]]) -> list[_Item]:
    return list({repr(item): item for items in lists for item in items}.values())
