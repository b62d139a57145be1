"""A Python file's bytes to facts."""

import re
import warnings

import tree_sitter_python
from tree_sitter import Language, Node

from whichtests.languages.digests import Digester
from whichtests.languages.opaque import opaque_facts
from whichtests.languages.parsing import kind_names, parse, require_sound
from whichtests.languages.python.conventions import apply_conventions
from whichtests.languages.python.imports import search_imports
from whichtests.languages.python.module import ModuleWalker
from whichtests.languages.python.notation import NOTATION
from whichtests.languages.python.placement import note_placement
from whichtests.languages.python.repairs import repaired
from whichtests.model.facts import Facts, Kind, Trait

_LANGUAGE = Language(tree_sitter_python.language())
_KINDS = kind_names(_LANGUAGE)

_READS_TYPES = re.compile(rb"^[ \t]*(?:class |@(?!(?:functools\.)?wraps\())", re.MULTILINE)


def read(source: bytes, extension: str, *, digests: bool) -> Facts:
    source, root = parse_file(source)
    walker = ModuleWalker(source, _KINDS)
    walker.walk(root)
    apply_conventions(walker)
    facts, drafts = walker.facts, list(walker.drafts.values())
    facts.symbols = [draft.finish() for draft in drafts]
    if digests:
        note_placement(walker, root)
        walker.load.texts += _complaints(source)
        digester = Digester(NOTATION, source, drafts)
        for symbol, draft in zip(facts.symbols, drafts, strict=True):
            reads_types = symbol.kind is Kind.CLASS or symbol.traits & (Trait.DECORATED | Trait.CONSTRUCTOR)
            digester.fill(symbol, draft, types_are_code=bool(reads_types) or _evaluates_types(draft.nodes, source))
    walker.release()
    return facts


def _complaints(source: bytes) -> list[bytes]:
    """The grammar accepts much that Python does not, such as a wrong indent, and then the file no longer loads.

    Compiling runs nothing. Syntax that is newer than this Python draws the same complaint before and after an edit.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "", "exec", dont_inherit=True)
    except SyntaxError as error:
        return [re.sub(r"\d+", "", error.msg).encode(errors="replace")]
    except (ValueError, MemoryError, RecursionError):
        pass  # Too deep for the compiler, which says nothing of the syntax.
    return []


def _evaluates_types(nodes: list[Node], source: bytes) -> bool:
    """A type alias, or a function around a class or a decorated function, whose annotations may be read."""
    for node in nodes:
        body = (node.child_by_field_name("definition") or node).child_by_field_name("body")
        if node.type == "type_alias_statement" or (
            body and _READS_TYPES.search(source[body.start_byte : body.end_byte])
        ):
            return True
    return False


def parse_file(source: bytes) -> tuple[bytes, Node]:
    root = parse(_LANGUAGE, source)
    if root.has_error:
        source = repaired(source)
        root = parse(_LANGUAGE, source)
    return source, require_sound(root)


def read_broken(source: bytes, problem: str) -> Facts:
    return opaque_facts(source, problem, search_imports)
