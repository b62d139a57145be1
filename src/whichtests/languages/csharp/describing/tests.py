"""A file's tests for xUnit, NUnit and MSTest, each with the set-up that it gets."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from whichtests.languages.csharp.describing.classes import Described
from whichtests.languages.csharp.describing.functions import Code
from whichtests.languages.csharp.describing.names import THIS, File
from whichtests.languages.csharp.describing.reading import Attribute, attributes, line_of
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Block
from whichtests.model.behaviours.definitions import Function, Test

_TESTS = ("Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod")
_ROWS = names("InlineData TestCase DataRow")
_SOURCES = names("MemberData ClassData TestCaseSource DynamicData")
_SET_UPS = (names("OneTimeSetUp"), names("SetUp TestInitialize InitializeAsync"))
_CLEAN_UPS = names("TearDown TestCleanup Dispose DisposeAsync")


def read_tests(file: File, described: Described) -> Iterator[Test]:
    marks = {function: attributes(node) for function, node in described.nodes.items()}
    if any(map(_is_skipped, attributes(described.outline.node))):
        return
    for function, found in marks.items():
        if any(one.name.endswith(_TESTS) for one in found) and not any(map(_is_skipped, found)):
            yield _test(function, described, marks, Code(file, described.outline, is_static=True))


def _is_skipped(attribute: Attribute) -> bool:
    return attribute.name in ("Ignore", "Explicit") or ("Skip" in attribute.named and attribute.name not in _ROWS)


def _test(method: Function, described: Described, marks: dict[Function, list[Attribute]], lower: Code) -> Test:
    def read() -> Block:
        hooks = (call for words in _SET_UPS for call in _hook_calls(marks, words))
        return (*_construction(described), *hooks, *_for_each_row(method, marks[method], lower))

    function = replace(method, read_body=read, parameters=(), receiver=THIS, overloads=(), converts=False)
    line = line_of(described.nodes[method])
    return Test(method.name, line, method.end_line, function, (), lambda: _hook_calls(marks, _CLEAN_UPS))


def _call(function: Function, arguments: Block = ()) -> code.Node:
    """As a closure, it shares the test's instance."""
    inner = replace(function, read_body=lambda: function.body, receiver="", overloads=(), is_async=False)
    return code.Call(code.Lambda(inner, line=function.line), arguments, line=function.line, text=function.name)


def _construction(described: Described) -> Block:
    steps = (one for one in (described.type.initialiser, described.type.constructor) if one)
    made = (next(iter(one.overloads), one) if one.binding == "constructor" else one for one in steps)
    return tuple(_call(one, tuple(code.Unset() for _ in one.parameters)) for one in made)


def _hook_calls(marks: dict[Function, list[Attribute]], words: Collection[str]) -> Block:
    return tuple(
        _call(function)
        for function, found in marks.items()
        if function.name.rpartition(".")[2] in words or any(one.name in words for one in found)
    )


def _for_each_row(method: Function, found: list[Attribute], lower: Code) -> Block:
    if not method.parameters:
        return method.body
    rows = [
        _row(method, one, lower) for one in found if one.name in _ROWS and not {"Skip", "Ignore"} & one.named.keys()
    ]
    if not rows or any(one.name in _SOURCES for one in found):
        rows.append(code.Collection("tuple", tuple(code.Unset() for _ in method.parameters)))
    target = code.Unpack(tuple(code.Slot(code.Name(one.name, text=one.name)) for one in method.parameters))
    return (code.ForEach(target, code.Collection("list", tuple(rows)), method.body, line=method.line),)


def _row(method: Function, attribute: Attribute, lower: Code) -> code.Node:
    values = [
        lower.value(attribute.listed[position], one.type)
        if position < len(attribute.listed) and one.passing != "rest"
        else one.default or code.Unset()
        for position, one in enumerate(method.parameters)
    ]
    return code.Collection("tuple", tuple(values), line=line_of(attribute.node))
