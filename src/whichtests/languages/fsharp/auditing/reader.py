"""The tests of an F# file, by name alone: they are counted and timed, and no rule reads their code."""

import re

from whichtests.languages.dotnet import known
from whichtests.languages.fsharp import lexing
from whichtests.model.audits import SourceFile, SuiteFile, Unit

_MARKED = re.compile(r"((?:\[<[^\n]{0,500}?>\]\s*){1,200}+)(?:let|member)\s+(?:\w+\.)?(``[^\n]+?``|[\w']+)")
_TITLED = re.compile(r'\b[fp]?test(?:Case|Property|Theory)?(?:Async|Task)?\s+"(\d+)"')


def read_source(source: bytes) -> SourceFile:
    return SourceFile([], [])


def read_suite_file(source: bytes, extension: str) -> SuiteFile:
    code, strings = lexing.lex(source.decode())
    places = [(found.start(2), found[2].strip("`")) for found in _MARKED.finditer(code) if _marks_a_test(found[1])]
    places += [(found.start(), lexing.content(strings[int(found[1])])) for found in _TITLED.finditer(code)]
    lines = [(code.count("\n", 0, start) + 1, name) for start, name in sorted(places)]
    tests = [Unit("test", name, line, line, has_fixed_name=False) for line, name in lines]
    return SuiteFile([Unit("group", "", 1, code.count("\n") + 1), *tests], separator=".", is_outline=True)


def _marks_a_test(attributes: str) -> bool:
    return any(map(known.TEST_ATTRIBUTE.fullmatch, re.findall(r"\w+", attributes)))
