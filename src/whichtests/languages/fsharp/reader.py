"""The facts of an F# file. It is one symbol, which its modules and types stand for."""

import re

from whichtests.languages.dotnet import known
from whichtests.languages.dotnet.by_file import facts_by_file
from whichtests.languages.fsharp import lexing
from whichtests.languages.fsharp.lexing import Lexed
from whichtests.languages.fsharp.outline import Block, read_blocks, steps
from whichtests.model.facts import Facts, Kind, Symbol, Trait
from whichtests.model.namespaces import PAGE, Declared, Mark, Unit, Using

_OPEN = re.compile(r"^[ \t]*open[ \t]+(?:type[ \t]+)?(?:global\.)?((?:``[^\n]+?``|[\w.'])+)", re.MULTILINE)
_BASE = re.compile(r"\b(?:inherit|interface)[ \t]+(?!with\b|end\b)([\w.]+)")
_CASE_OR_LABEL = re.compile(r"[|=]\s*+([A-Z][\w']*)|(?<![\w'])([\w']++)[ \t]*+:")
_MEMBER = re.compile(r"\b(?:member|let)[ \t]+(?:(?:inline|rec)[ \t]+)*(?:\w+\.)?(\w+)")
_ATTRIBUTE = re.compile(r"(?:\[<|;)[ \t]*(?:\w+\.)*(\w+?)(?:Attribute)?[ \t]*(?:>\]|[(;\"])")
_EXPECTO = re.compile(r"\[<[ \t]*(?:Expecto\.)?[FP]?Tests(?:Attribute)?[ \t]*>\]")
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
    declared = [one for block in blocks for one in _declared(block)]
    types = [
        Symbol(one.name, Kind.CLASS, block.line, block.end_line, traits=_traits(block), bases=_bases(block))
        for block in blocks
        for one in _declared(block)
    ]
    # Without a heading, a file is a module of its own name.
    if not namespaces:
        declared.append(Declared(PAGE, "", Mark.PUBLIC | Mark.BY_FILE | Mark.ABSTRACT))
        types.append(Symbol(PAGE, Kind.CLASS, 1, 1))
    opened = [".".join(steps(name)) for name in _OPEN.findall(code)]
    unit = Unit(
        declared,
        [Using(name) for name in dict.fromkeys([*opened, *filter(None, namespaces)])],
        test_titles=[_title(lexed, found.end()) for found in _EXPECTO.finditer(code)],
        sees_all=sees_all or not namespaces,
    )
    return facts_by_file(
        " ".join([code, *(hole for string in lexed.strings for hole in lexing.holes(string))]),
        map(lexing.content, lexed.strings),
        types,
        unit,
        lines=text.count("\n") + 1,
        digested="\0".join([*(line.rstrip() for line in code.split("\n") if line.strip()), *lexed.strings]),
        traits=Trait.ENTRY * ("EntryPoint" in code or not namespaces),
    )


def _declared(block: Block) -> list[Declared]:
    text = "\n".join(block.lines)
    is_extended = not block.is_module and re.search(r"\bwith\s*$", block.lines[0]) is not None
    marks = (
        Mark.PUBLIC
        | Mark.GENERIC
        | Mark.BY_FILE
        | Mark.ABSTRACT * ("AbstractClass" in block.attributes)
        | Mark.OPENED * ("AutoOpen" in block.attributes or is_extended)
        | Mark.HAS_TESTS * any(map(known.TEST_ATTRIBUTE.fullmatch, _ATTRIBUTE.findall(text)))
    )
    extensions = sorted(set(_MEMBER.findall(text))) if "Extension" in block.attributes + text else []
    offers = [] if block.is_module else sorted({case or label for case, label in _CASE_OR_LABEL.findall(text)})
    own = Declared(block.name, block.namespace, marks, [base[-1] for base in _bases(block)], extensions, offers)
    # Other languages see a module that shares its name with a type under a longer one.
    suffixed = Declared(f"{block.name}Module", block.namespace, Mark.PUBLIC | Mark.BY_FILE | Mark.ABSTRACT)
    return [own, suffixed] if block.is_module else [own]


def _bases(block: Block) -> list[tuple[str, ...]]:
    return [] if block.is_module else [tuple(name.split(".")) for name in _BASE.findall("\n".join(block.lines))]


def _traits(block: Block) -> int:
    return Trait.ROUTE * block.name.endswith("Controller") | Trait.DECORATED * bool(block.attributes)


def _title(lexed: Lexed, start: int) -> str:
    found = _TITLED.match(lexed.code, start)
    string = lexed.strings[int(found[1])] if found and int(found[1]) < len(lexed.strings) else ""
    return string[1:-1] if re.fullmatch(r'"[^"\\]+"', string) else ""
