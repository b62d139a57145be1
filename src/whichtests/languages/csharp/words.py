"""Facts from words alone: for Razor pages, and for C# that cannot be parsed."""

import re
from bisect import bisect

from whichtests.languages.dotnet import known
from whichtests.languages.dotnet.by_file import facts_by_file
from whichtests.model.facts import Facts, Kind, Symbol, Trait
from whichtests.model.namespaces import PAGE, Declared, Mark, Unit, Using

_NAMESPACE = re.compile(r"\bnamespace\s+([\w.]+)")
_TYPE = re.compile(
    r"\b(?:record\s+)?(?:class|struct|interface|enum|record)\s+(\w+)(?:<[^>]{0,200}>)?(?:\([^)]{0,999}\))?"
    r"(?:\s*:([^{;]{0,300}))?|\bdelegate\s[^(;{]{0,200}?(\w+)(?:<[^>]{0,200}>)?\s*\("
)
_GLOBAL_USING = re.compile(r"\bglobal\s+using\s+(?:static\s+)?(?:(\w+)\s*=\s*)?(?:global::)?([\w.]+)")
_ALIAS = re.compile(r"\busing\s+(\w+)\s*=\s*(?:global::)?([\w.]+)")
_EXTENSION = re.compile(r"\b(\w++)\s*+(?:<[^()]{0,200}>)?\s*+\(\s*+this\b")
_ATTRIBUTE = re.compile(r"[\[,]\s*(?:\w+\.)*(\w+?)(?:Attribute)?\s*[\](,]")
_DOTTED = re.compile(r"(?<!\w)[^\W\d]\w*(?:\.[^\W\d]\w*){0,12}")
_STRING = re.compile(r'"([^"\n]{1,200})"')


def read_page(source: bytes) -> Facts:
    """The compiler makes a class of it, named after the file."""
    text = source.decode()
    declared = Declared(PAGE, "", Mark.PUBLIC | Mark.ANYWHERE | Mark.BY_FILE)
    unit = Unit([declared], test_titles=[""] * _has_tests(text), sees_all=True)
    page = Symbol(PAGE, Kind.CLASS, 1, 1, traits=Trait.ROUTE)
    return _facts(text, [page], unit, traits=0)


def read_broken(source: bytes, problem: str) -> Facts:
    # Names are mostly ASCII, so without its zero bytes any common encoding can be searched.
    text = source.replace(b"\0", b"").decode(errors="replace")
    namespaces = [(0, ""), *((found.start(), found[1]) for found in _NAMESPACE.finditer(text))]
    line_ends = [found.start() for found in re.finditer("\n", text)]
    marks = Mark.PUBLIC | Mark.GENERIC | Mark.ANYWHERE | Mark.BY_FILE | Mark.HAS_TESTS * _has_tests(text)
    extensions = sorted(set(_EXTENSION.findall(text)))
    declared, types = list[Declared](), list[Symbol]()
    for found in _TYPE.finditer(text):
        name, line = found[1] or found[3], bisect(line_ends, found.start()) + 1
        namespace = namespaces[bisect(namespaces, (found.start(), "")) - 1][1]
        bases = re.findall(r"(?:^|,)\s*(?:\w+\.)*(\w+)", found[2] or "")
        declared.append(Declared(name, namespace, marks, bases, [] if declared else extensions))
        traits = Trait.ROUTE * name.endswith(known.SERVED_ENDINGS)
        types.append(Symbol(name, Kind.CLASS, line, line, traits=traits, bases=[(base,) for base in bases]))
    usings = [Using(target, alias, is_global=True) for alias, target in _GLOBAL_USING.findall(text)]
    usings += [Using(target, alias) for alias, target in _ALIAS.findall(text)]
    may_start = not declared or "Main" in text or "CreateBuilder" in text
    facts = _facts(text, types, Unit(declared, usings, sees_all=True), traits=Trait.ENTRY * may_start)
    facts.problem = problem
    return facts


def _has_tests(text: str) -> bool:
    return any(map(known.TEST_ATTRIBUTE.fullmatch, set(_ATTRIBUTE.findall(text))))


def _facts(text: str, types: list[Symbol], unit: Unit, *, traits: int) -> Facts:
    lines = text.count("\n") + 1
    names = (tuple(dotted.split(".")) for dotted in set(_DOTTED.findall(text)))
    strings = _STRING.findall(text)
    return facts_by_file(text, strings, types, unit, names=names, lines=lines, digested=text, traits=traits)
