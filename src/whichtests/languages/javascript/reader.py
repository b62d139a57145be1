"""A JavaScript or TypeScript file's bytes to facts."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node

from whichtests.languages.digests import Digester
from whichtests.languages.javascript import components, known
from whichtests.languages.javascript.module import ModuleWalker
from whichtests.languages.javascript.notation import NOTATION
from whichtests.languages.javascript.resolution.specifiers import jsx_runtimes
from whichtests.languages.opaque import opaque_facts
from whichtests.languages.parsing import Kinds, kind_names, parse, require_sound
from whichtests.model.chains import EXISTS, IMPORT, LOAD, Chain, imported
from whichtests.model.facts import Facts, Trait

_SPECIFIER = re.compile(rb"""(?:\bfrom|\bimport|\brequire|\.mock)\s*+\(?\s*+["']([^"'\n]{1,300})["']""")
_PRAGMA = re.compile(rb"@(jsx|jsxFrag|jsxImportSource|jsxRuntime|(?:vitest|jest)-environment[\w-]*)[ \t]+([^\s*]+)")
_FLOW_MARK = re.compile(rb"@(?:no)?flow\b|\bimport type")
_LOCAL_URL = re.compile(rb"https?://(localhost|127\.0\.0\.1)|BASE_URL|baseURL")
_REQUEST = re.compile(rb"\bfetch\(|\baxios\b|\bsupertest\b|\bgot\b|\bhttp\.(get|request)\(")
_STAND_IN = re.compile(rb"\b(msw|nock|stubGlobal|createServer)\b|\.(mock|fn|spyOn)\(")
_TYPE_ASSERTION = re.compile(rb"\b(expectTypeOf|assertType|expectType)\b|@ts-expect-error")


def read(source: bytes, extension: str, *, digests: bool) -> Facts:
    markup = None
    if extension in components.EXTENSIONS:
        source, markup, extension = components.split(source)
    source, root, kinds = parse_script(source, extension)
    walker = ModuleWalker(source, kinds)
    _read_pragmas(walker)
    walker.walk(root)
    if markup is not None:
        components.add_component(walker, markup)
    if walker.has_jsx:
        # A compiler that is set to the classic runtime keeps these.
        walker.load.uses.update((name, EXISTS) for name in ("React", "h") if name in walker.facts.aliases)
    walker.settle_imports()
    _note_outside_contact(walker)
    facts, drafts = walker.facts, list(walker.drafts.values())
    facts.symbols = [draft.finish() for draft in drafts]
    if digests:
        walker.note_undefined_names()
        digester = Digester(NOTATION, source, drafts)
        decorated = {draft.owner or draft.name for draft in drafts if draft.traits & Trait.DECORATED}
        for symbol, draft in zip(facts.symbols, drafts, strict=True):
            digester.fill(symbol, draft, types_are_code=(draft.owner or draft.name) in decorated)
    walker.release()
    return facts


def read_broken(source: bytes, problem: str) -> Facts:
    return opaque_facts(source, problem, _search_imports)


def _search_imports(source: bytes) -> Iterator[Chain]:
    return (imported(specifier.decode(errors="replace")) for specifier in _SPECIFIER.findall(source))


@cache
def _grammar(name: str) -> tuple[Language, Kinds]:
    if name == "javascript":
        import tree_sitter_javascript

        language = Language(tree_sitter_javascript.language())
    else:
        import tree_sitter_typescript as grammars

        language = Language(grammars.language_tsx() if name == "tsx" else grammars.language_typescript())
    return language, kind_names(language)


def parse_script(source: bytes, extension: str) -> tuple[bytes, Node, Kinds]:
    name = "tsx" if extension == ".tsx" else "typescript" if extension.endswith("ts") else "javascript"
    language, kinds = _grammar(name)
    root = parse(language, source)
    if root.has_error and name == "javascript":
        # Most of Flow's annotations read as TypeScript.
        language, kinds = _grammar("tsx")
    # Without the mark, `f(a: 1)` is a slip that must not pass for a type.
    if root.has_error and name == "javascript" and _FLOW_MARK.search(source):
        from whichtests.languages.javascript import flow

        plain, spans = flow.without_types(source)
        typed = parse(language, plain)
        if not typed.has_error and not flow.hides_text(typed, spans):
            return plain, typed, kinds
    if root.has_error:
        from whichtests.languages.javascript.repairs import repaired

        source = repaired(source)
        root = parse(language, source)
    return source, require_sound(root), kinds


def _read_pragmas(walker: ModuleWalker) -> None:
    """Comments that a compiler or a runner obeys."""
    factories: list[Chain] = []
    for pragma, spelled in _PRAGMA.findall(walker.source):
        value = spelled.decode()
        walker.load.texts.append(pragma + spelled)
        if pragma == b"jsxImportSource":
            runtimes = [imported(specifier) for specifier in jsx_runtimes(value)]
            factories += runtimes
            walker.load.uses.update((*runtime, LOAD) for runtime in runtimes)
        elif pragma in (b"jsx", b"jsxFrag"):
            factories.append(tuple(value.split(".")))
        elif pragma.endswith(b"environment") and value != "node":
            walker.load.uses.update((imported(value), imported(value, LOAD)))
            walker.load.strings.add(value.removeprefix("<rootDir>/"))  # Jest looks for a path from its root.
    walker.jsx_uses = factories or walker.jsx_uses


def _note_outside_contact(walker: ModuleWalker) -> None:
    facts, source = walker.facts, walker.source
    packages = {chain[0][1:] for chain in walker.load.uses if chain[0][0] == IMPORT and chain[-1] == LOAD}
    facts.drives_browser = not packages.isdisjoint(known.BROWSER_PACKAGES)
    facts.calls_url = bool(_LOCAL_URL.search(source) and _REQUEST.search(source) and not _STAND_IN.search(source))
    facts.asserts_types = bool(_TYPE_ASSERTION.search(source))
