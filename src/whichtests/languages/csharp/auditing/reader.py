"""The tests, hooks, fixtures and helpers of a file, for xUnit, NUnit and MSTest."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tree_sitter import Node

from whichtests.languages import audits
from whichtests.languages.audits import line_of, note_controls, note_touch, quote, text_of
from whichtests.languages.csharp.auditing import habits
from whichtests.languages.csharp.auditing.bodies import Body, Surroundings
from whichtests.languages.csharp.auditing.chains import first_type_argument, last_word
from whichtests.languages.csharp.describing import reading
from whichtests.languages.csharp.spelling import modifiers
from whichtests.languages.csharp.syntax import first_version
from whichtests.languages.dotnet.known import TEST_ATTRIBUTE
from whichtests.languages.parsing import code_children
from whichtests.model.audits import Assertion, SourceFile, SuiteFile, Unit, UnitKind

_PRIVATE = re.compile(rb"^[ \t]*(?:private|protected) [^=;{\n]*?(\w+)(?:<[\w, ]+>)?(?:\(| *[=;{]|\r?$)", re.MULTILINE)
_COMMENT = re.compile(r"(?<!:)/[/*](?! *(ReSharper|whichtests))")
_NUNIT = re.compile(r"\bNUnit\.Framework\b|\[(Test|TestCase|TestCaseSource|TestFixture|SetUp)[\](,]")
_TYPES = ("class_declaration", "record_declaration", "struct_declaration")
_FIXTURE = re.compile(r"\w*Fixture|\w*ApplicationFactory")
_FEWEST_HOOK_LINES = 5

Attributes = Mapping[str, list[Node]]


def read_source(source: bytes) -> SourceFile:
    return SourceFile(_privates(source), [])


def read_suite_file(source: bytes, extension: str) -> SuiteFile:
    return _Reader(source).read()


def _privates(source: bytes) -> list[str]:
    return sorted({name.decode() for name in _PRIVATE.findall(source)})


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._root = first_version(source)
        self._text = source.decode()
        self._lines = self._text.split("\n")
        self._mentions = Counter(re.findall(r"\w+", self._text))
        self._is_nunit = bool(_NUNIT.search(self._text))
        self._found = SuiteFile([Unit("group", "", 1, len(self._lines))], own_privates=_privates(source), separator=".")

    def read(self) -> SuiteFile:
        for node in _types_in(self._root):
            self._type(node, 0, frozenset())
        declared = Counter(unit.name for unit in self._found.units if unit.kind == "group")
        declared.update(re.findall(r"\b(?:public|internal) (\w+)\(", self._text))
        self._found.asked = sorted(filter(_FIXTURE.fullmatch, self._mentions - declared))
        return self._found

    def _add(self, kind: UnitKind, node: Node, group: int) -> Unit:
        name = node.child_by_field_name("name") or node
        self._found.units.append(unit := Unit(kind, text_of(name), line_of(name), node.end_point[0] + 1, group))
        self._decorate(unit, _attributes(node))
        return unit

    def _type(self, node: Node, outer: int, outer_methods: frozenset[str]) -> None:
        at, group = len(self._found.units), self._add("group", node, outer)
        body = node.child_by_field_name("body")
        members = code_children(body) if body else []
        methods = [one for one in members if one.type in ("method_declaration", "constructor_declaration")]
        fields = [pair for one in members for pair in _fields(one)]
        self._note_bases(group, node)
        around = Surroundings(
            methods=outer_methods | {text_of(one.child_by_field_name("name")) for one in methods},
            members=frozenset(name for name, _ in fields),
            values={name: _value_of(one) for name, one in fields},
            inherits=bool(outer)
            or "partial" in modifiers(node)
            or any(not re.match(r"I[A-Z]", one) for one in group.calls),
            is_nunit=self._is_nunit,
        )
        has_tests = any(map(_is_test, methods))
        is_a_fixture = not has_tests and any(map(_FIXTURE.fullmatch, (group.name, *group.calls)))
        holds_hooks = (
            has_tests or "abstract" in modifiers(node) or bool(re.search(r"Tests?(Base)?$|^TestBase", group.name))
        )
        # NUnit runs all the tests of a class on one instance.
        has_one_instance = self._is_nunit and "InstancePerTestCase" not in self._text
        group.variables = [name for name, one in fields if has_one_instance or _is_static(one)]
        for method in methods:
            kind = _kind_of(method, holds_hooks=holds_hooks)
            is_its_start = is_a_fixture and method.type == "constructor_declaration" and kind == "helper"
            self._method(self._add("fixture" if is_its_start else kind, method, at), method, around)
        self._note_initialisers(group, [one for _, one in fields], around)
        self._note_unread_fields(at, node)
        self._note_overloads(at)
        for inner in (one for one in members if one.type in _TYPES):
            self._type(inner, at, around.methods)

    def _note_bases(self, group: Unit, node: Node) -> None:
        listed = [base for one in node.named_children if one.type == "base_list" for base in code_children(one)]
        for base in (one for one in listed if one.type != "argument_list"):
            name = last_word(base).partition("(")[0]
            if name == "IClassFixture":
                group.requests.append(name := first_type_argument(base))
            else:
                group.calls[name] = group.line
            if habits.BROWSERS.search(name) or habits.SERVICES.search(name):
                note_touch(group, "browser" if habits.BROWSERS.search(name) else "service", base)

    def _method(self, unit: Unit, node: Node, around: Surroundings) -> None:
        listed, attributes = node.child_by_field_name("parameters"), _attributes(node)
        body = node.child_by_field_name("body")
        unit.is_async = "async" in modifiers(node)
        if body is None:
            return
        reader = Body(unit, body, around)
        for part in filter(None, (listed, body)):
            reader.read(part)
        reader.finish()
        if unit.kind == "test":
            self._note_intent(unit, node, body)
        elif unit.kind != "helper":
            audits.measure(unit, body, "", _FEWEST_HOOK_LINES)
            is_a_constructor = node.type == "constructor_declaration"
            is_once = is_a_constructor and (self._is_nunit or "static" in modifiers(node))
            unit.is_shared = is_once or unit.kind == "fixture" or not habits.ONCE.isdisjoint(attributes)
            is_last = unit.name in habits.DISPOSERS or not habits.TEARDOWNS.isdisjoint(attributes)
            unit.teardown = unit.line if is_last else 0

    def _decorate(self, unit: Unit, attributes: Attributes) -> None:
        for name, node in ((name, node) for name, nodes in attributes.items() for node in nodes):
            text = text_of(node)
            strings = re.findall(r'"([^"]*)"', text)
            note_controls(unit, name, habits.CONTROLS)
            if name in habits.LABELS:
                unit.labels += [one.lower().replace("endtoend", "e2e") for one in strings[-1:]]
            elif name.startswith("ExpectedException") or re.search(r"\bExpectedResult *=", text):
                unit.assertions.append(Assertion("value" if "Result" in text else "error", line_of(node), quote(node)))
            elif name in ("Ignore", "Explicit") or (TEST_ATTRIBUTE.fullmatch(name) and re.search(r"\bSkip *=", text)):
                unit.is_skipped = not re.search(r"\bSkip(When|Unless|Type)\b", text)
                is_bare = re.fullmatch(r'Ignore(\(\s*("\s*")?\))?|.*\bSkip *= *"\s+".*', text)
                if is_bare and not audits.has_remark(self._lines, line_of(node), line_of(node), _COMMENT):
                    unit.bare_skip = line_of(node)

    def _note_intent(self, test: Unit, node: Node, body: Node) -> None:
        comments = (line.partition("//")[2] for line in self._lines[node.start_point[0] : test.end_line])
        remarks = " ".join([re.sub(r"(?<=[a-z])(?=[A-Z])", " ", test.name), *comments, *_passes_with(body)])
        has_a_limit = not habits.TIME_LIMITS.isdisjoint(_attributes(node))
        test.expects_no_error = has_a_limit or bool(audits.NO_ERROR.search(remarks))
        test.is_skipped |= any(
            re.match(r"Assert\.(Ignore|Inconclusive|Skip)\(", text_of(one)) for one in code_children(body)
        )
        # The runner checks what it returns.
        if not re.fullmatch(r"void|(\w+\.)*(Value)?Task", text_of(node.child_by_field_name("returns"))):
            test.assertions.append(Assertion("value", test.line, ""))

    def _note_initialisers(self, group: Unit, fields: Sequence[Node], around: Surroundings) -> None:
        """What the fields' values touch is touched by every test of the class."""
        for field in fields:
            Body(probe := Unit("hook", "", 0, 0), field, around).read(field)
            group.touches += [one for one in probe.touches if one.kind in ("service", "browser")]

    def _note_unread_fields(self, group: int, node: Node) -> None:
        """A private field that a hook fills, and that only its declaration mentions besides, is an unused fixture."""
        units = self._found.units
        hooks = [
            one for one in units[group:] if one.kind == "hook" and not one.teardown and "partial" not in modifiers(node)
        ]
        for write in (write for hook in hooks for write in hook.writes if write.text.startswith(f"{write.name} = ")):
            if self._mentions[write.name] == 2 and write.name in self._found.own_privates and write.name[0] == "_":
                units.append(Unit("fixture", write.name, write.line, write.line, group))

    def _note_overloads(self, group: int) -> None:
        """Their parameters tell them apart."""
        tests = [one for one in self._found.units[group:] if one.kind == "test"]
        counts = Counter(one.name for one in tests)
        for test in tests:
            test.has_fixed_name = counts[test.name] == 1


def _types_in(node: Node) -> Iterator[Node]:
    for one in code_children(node):
        if one.type in _TYPES:
            yield one
        elif one.type.endswith("namespace_declaration") or one.type == "declaration_list":
            yield from _types_in(one)


def _attributes(node: Node) -> Attributes:
    found: dict[str, list[Node]] = {}
    for one in reading.attributes(node):
        found.setdefault(one.name, []).append(one.node)
    return found


def _is_test(method: Node) -> bool:
    return any(map(TEST_ATTRIBUTE.fullmatch, _attributes(method)))


def _kind_of(method: Node, *, holds_hooks: bool) -> UnitKind:
    if _is_test(method):
        return "test"
    name = text_of(method.child_by_field_name("name"))
    is_of_its_life = method.type == "constructor_declaration" or name in (*habits.DISPOSERS, "InitializeAsync")
    is_marked = not (habits.SET_UPS | habits.TEARDOWNS | habits.ONCE).isdisjoint(_attributes(method))
    return "hook" if is_marked or (holds_hooks and is_of_its_life) else "helper"


def _fields(member: Node) -> Iterator[tuple[str, Node]]:
    """Properties too."""
    declarations = (one for one in member.named_children if one.type == "variable_declaration")
    declarators = [one for listed in declarations for one in listed.named_children if one.type == "variable_declarator"]
    for one in [member] if member.type == "property_declaration" else declarators:
        yield text_of(one.child_by_field_name("name")), one


def _is_static(field: Node) -> bool:
    holder = field.parent and field.parent.parent if field.type == "variable_declarator" else field
    return holder is not None and "static" in modifiers(holder)


def _value_of(field: Node) -> str:
    typed = field.parent if field.type == "variable_declarator" else field
    return f"{last_word(typed and typed.child_by_field_name('type'))} {text_of(code_children(field)[-1])}"


def _passes_with(body: Node) -> list[str]:
    """The words of an `Assert.Pass` say what the test is for."""
    return re.findall(r'Assert\.Pass\(\$?"([^"]*)', text_of(body))
