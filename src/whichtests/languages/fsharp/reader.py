"""The facts of an F# file. It is one symbol, which its modules and types stand for."""

import re

from whichtests.languages.dotnet import known
from whichtests.languages.dotnet.by_file import facts_by_file
from whichtests.languages.fsharp import lexing
from whichtests.languages.fsharp.lexing import Lexed
from whichtests.languages.fsharp.outline import ATTRIBUTES, NAME, Block, read_blocks, steps
from whichtests.model.facts import Facts, Kind, Symbol, Trait
from whichtests.model.namespaces import PAGE, Declared, Mark, Unit, Using

_OPEN = re.compile(rf"\bopen[ \t]+(?:type[ \t]+)?({NAME}(?:\.{NAME})*+)")
_ALWAYS_OPEN = ("Microsoft.FSharp.Core", "Microsoft.FSharp.Collections", "Microsoft.FSharp.Control")
_DOTTED = re.compile(rf"{NAME}(?:\.{NAME}){{0,12}}")
_BASE = re.compile(r"\b(?:inherit|interface)[ \t]+(?!with\b|end\b)([\w.]+)")
_CASE_OR_LABEL = re.compile(
    rf"[|=]\s*+{ATTRIBUTES}(?:(?:private|internal|public)\s++)?(?![a-z\d'])({NAME})|(?<![\w'])({NAME})[ \t]*+:"
)
_MEMBER = re.compile(r"\b(?:member|let)[ \t]+(?:(?:inline|rec|public|internal)[ \t]+)*(?:\w+\.)?(\w+)")
_COMPILED_NAME = re.compile(r'CompiledName[ \t(]*"(\d+)"')
_ATTRIBUTE_LIST = re.compile(r"\[<(.{0,999}?)>\]", re.DOTALL)
_ATTRIBUTE = re.compile(r"(?:^|[;\n])[ \t]*+(?:\w++\.)*+(\w++)")
_EXPECTO = re.compile(r"[FP]?Tests")
_RUNS_A_LIST = re.compile(r"\brunTests(?:With\w+)?\b")
_STARTS = re.compile(r"EntryPoint|Create\w{0,20}Builder|WebApplication\.")
"""The last file of a program needs no attribute."""
_TITLED = re.compile(
    r"\s*let[ \t][^=\n]{1,200}=\s*(?:testSequenced\s*(?:<\||\()\s*)?"
    r'[fp]?test(?:List|Case\w*|Async|Task|Property)?\s+"(\d+)"'
)


def read(source: bytes, dialect: str, *, digests: bool) -> Facts:
    text = source.decode()
    return _facts(text, lexing.lex(text), sees_all=False)


def read_broken(source: bytes, problem: str) -> Facts:
    text = source.replace(b"\0", b"").decode(errors="replace")
    facts = _facts(text, Lexed(text, []), sees_all=True)
    facts.problem = problem
    return facts


def _facts(text: str, lexed: Lexed, *, sees_all: bool) -> Facts:
    code = lexed.code
    blocks, namespaces = read_blocks(code)
    made = [(block, one) for block in blocks for one in _declared(block, lexed.strings)]
    declared = [one for _, one in made]
    types = [
        Symbol(one.name, Kind.CLASS, block.line, block.end_line, traits=_traits(block), bases=_bases(block))
        for block, one in made
    ]
    # Without a heading, a file is a module of its own name.
    if not namespaces:
        declared.append(Declared(PAGE, "", Mark.PUBLIC | Mark.BY_FILE | Mark.ABSTRACT))
        types.append(Symbol(PAGE, Kind.CLASS, 1, 1))
    opened = [".".join(steps(name)) for name in _OPEN.findall(code)]
    unit = Unit(
        declared,
        [Using(name) for name in dict.fromkeys([*opened, *filter(None, namespaces), *_ALWAYS_OPEN])],
        test_titles=_titles(lexed, has_heading=bool(namespaces)),
        sees_all=sees_all or not namespaces,
    )
    searched = " ".join([code, *map(lexing.holes, lexed.strings)])
    return facts_by_file(
        searched,
        map(lexing.content, lexed.strings),
        types,
        unit,
        lines=text.count("\n") + 1,
        digested="\0".join([*(line.rstrip() for line in code.split("\n") if line.strip()), *lexed.strings]),
        traits=Trait.ENTRY * bool(_STARTS.search(code) or not namespaces),
        names=(tuple(steps(dotted)) for dotted in set(_DOTTED.findall(searched)) if not dotted[0].isdigit()),
    )


def _attributes(code: str) -> set[str]:
    lists = _ATTRIBUTE_LIST.findall(code)
    return {name.removesuffix("Attribute") for listed in lists for name in _ATTRIBUTE.findall(listed)}


def _has_tests(attributes: set[str]) -> bool:
    return any(map(known.TEST_ATTRIBUTE.fullmatch, attributes))


def _declared(block: Block, strings: list[str]) -> list[Declared]:
    text = "\n".join(block.lines)
    attributes = _attributes(text)
    is_extended = not block.is_module and re.search(r"\bwith\s*$", block.lines[0]) is not None
    marks = (
        Mark.PUBLIC
        | Mark.GENERIC
        | Mark.BY_FILE
        | Mark.ABSTRACT * ("AbstractClass" in block.attributes)
        | Mark.OPENED * ("AutoOpen" in block.attributes or is_extended)
        | Mark.HAS_TESTS * _has_tests(attributes)
    )
    extensions, offers = set[str](), set[str]()
    if "Extension" in block.attributes + text:
        renamed = (strings[number] for number in map(int, _COMPILED_NAME.findall(text)) if number < len(strings))
        extensions = {*_MEMBER.findall(text), *map(lexing.content, renamed)}
    if not block.is_module:
        offers = {(case or label).strip("`") for case, label in _CASE_OR_LABEL.findall(text)}
    bases = [base[-1] for base in _bases(block)]
    own = Declared(block.name, block.namespace, marks, bases, sorted(extensions), sorted(offers), sorted(attributes))
    # Other languages see a module that shares its name with a type under a longer one.
    suffixed = Declared(f"{block.name}Module", block.namespace, Mark.PUBLIC | Mark.BY_FILE | Mark.ABSTRACT)
    return [own, suffixed] if block.is_module else [own]


def _bases(block: Block) -> list[tuple[str, ...]]:
    return [] if block.is_module else list(filter(None, map(tuple, map(steps, _BASE.findall("\n".join(block.lines))))))


def _traits(block: Block) -> int:
    return Trait.ROUTE * block.name.endswith(known.SERVED_ENDINGS) | Trait.DECORATED * bool(block.attributes)


def _titles(lexed: Lexed, *, has_heading: bool) -> list[str]:
    """Of the tests that no type holds."""
    lists = _ATTRIBUTE_LIST.finditer(lexed.code)
    titles = [_title(lexed, one.end()) for one in lists if any(map(_EXPECTO.fullmatch, _attributes(one[0])))]
    is_unnamed = (not titles and _RUNS_A_LIST.search(lexed.code)) or (
        not has_heading and _has_tests(_attributes(lexed.code))
    )
    return [*titles, ""] if is_unnamed else titles


def _title(lexed: Lexed, start: int) -> str:
    found = _TITLED.match(lexed.code, start)
    string = lexed.strings[int(found[1])] if found and int(found[1]) < len(lexed.strings) else ""
    return string[1:-1] if re.fullmatch(r'"[^"\\]+"', string) else ""
