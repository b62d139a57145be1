"""What the code of one test, hook or helper does."""

import re
from typing import NamedTuple

from tree_sitter import Node

from whichtests.languages import audits
from whichtests.languages.audited_bodies import AuditedBody
from whichtests.languages.audits import above, line_of, note_controls, note_touch, quote, text_of
from whichtests.languages.csharp.auditing import assertions, habits
from whichtests.languages.csharp.auditing.chains import CHAINS, Chain, Link, bare, last_word
from whichtests.languages.csharp.contacts import CONTACTS
from whichtests.languages.csharp.describing.reading import FUNCTIONS
from whichtests.languages.parsing import code_children
from whichtests.model.audits import AssertionKind, Holder, Unit, Use, Write

_DECLARES = ("parameter", "declaration_expression", "declaration_pattern", "catch_declaration")
_RUNS_AT_ONCE = ("Multiple", "ForEach", "Select")
"""A function that is handed to one of these is the test's own code, and no stand-in."""
_RESETS = re.compile(r"( = (null!?|default|0|false)|\.Clear\(\))$")
_PLAIN_CLIENT = re.compile(r"new( HttpClient)?\s*(\(\)|\{)")


class Surroundings(NamedTuple):
    """What the code's class and file declare."""

    methods: frozenset[str]
    members: frozenset[str]
    values: dict[str, str]
    """The text that each field is given, after the name of its type."""
    inherits: bool
    """It may have members that the file does not show."""
    is_nunit: bool


class Body(AuditedBody):
    def __init__(self, unit: Unit, top: Node, around: Surroundings) -> None:
        super().__init__(unit, top)
        self._around = around
        self._values = dict(around.values)
        self._locals.update(unit.requests)
        self._stubbing = 0
        self._handlers = {
            **dict.fromkeys(CHAINS, self._chain),
            **dict.fromkeys(_DECLARES, lambda node: self._locals.add(text_of(node.child_by_field_name("name")))),
            **dict.fromkeys(("postfix_unary_expression", "prefix_unary_expression"), self._unary),
            **dict.fromkeys(("implicit_parameter", "parenthesized_variable_designation"), self._binding),
            "identifier": self._identifier,
            "implicit_object_creation_expression": self._implicit_creation,
            "variable_declarator": self._declarator,
            "assignment_expression": self._assignment,
            "foreach_statement": self._binding,
            "interpolation": self._interpolation,
            "throw_statement": self._throw,
            "catch_clause": self._handler,
        }

    def _is_swallowed(self, kind: AssertionKind, assertion: Node) -> bool:
        """NUnit remembers a failure whose exception is caught."""
        is_remembered = self._around.is_nunit and text_of(assertion).startswith("Assert.")
        return kind != "error" and not is_remembered and assertions.is_swallowed(assertion, self._top)

    def _is_nested(self, node: Node) -> bool:
        functions = (outer for outer in above(node, self._top) if outer.type in FUNCTIONS)
        calls = (next((one for one in above(inner, self._top) if one.type in CHAINS), None) for inner in functions)
        return any(not call or Chain(call).words[-1] not in _RUNS_AT_ONCE for call in calls)

    def _binding(self, node: Node) -> None:
        self._locals.update(re.findall(r"\w+", text_of(node.child_by_field_name("left") or node)))
        self._inside(node)

    def _interpolation(self, node: Node) -> None:
        """To print a value is not to hand it to the code under test."""
        self._asserting += 1
        self._inside(node)
        self._asserting -= 1

    def _throw(self, node: Node) -> None:
        is_caught = any(one.type == "try_statement" for one in above(node, self._top))
        is_a_failure = re.search(r"Assert|Xunit", text_of(node).partition("(")[0])
        if is_a_failure or (self._unit.kind == "test" and not (is_caught or self._is_nested(node))):
            self._note(("value", ""), node)
        self._inside(node)

    def _handler(self, node: Node) -> None:
        if re.search(r"\bAssert\.(?!Ignore|Inconclusive)|\.Should", text_of(node)):
            self._note(("error", ""), node)
        self._inside(node)

    def _declarator(self, node: Node) -> None:
        target, *given = code_children(node)
        name = text_of(target)
        self._locals.update(re.findall(r"\w+", name))
        if not given:
            return
        self.read(given[-1])
        value = bare(given[-1])
        # Readings on both sides of a call hold its own between them, whatever the time.
        if not re.match(r"before|after", name):
            self._clock.bind(name, value)
        self._values[name] = f"{_declared_type(node)} {text_of(value)}"
        if value.type in CHAINS or value.type == "implicit_object_creation_expression":
            self._results[name] = callee = ".".join(Chain(value).words) or _declared_type(node)
            self._mocks.update([name] if habits.MAKES_A_MOCK.match(callee) else ())

    def _implicit_creation(self, node: Node) -> None:
        self._inside(node)
        is_declared = node.parent is not None and node.parent.type == "variable_declarator"
        made = _declared_type(node.parent) if node.parent and is_declared else ""
        self._note_call(Link(made, node, is_called=True), made)

    def _assignment(self, node: Node) -> None:
        target, value = node.children[0], node.children[-1]
        operator = text_of(node.child_by_field_name("operator"))
        self.read(value)
        if target.type in ("declaration_expression", "tuple_expression"):
            self.read(target)
        # What is filled only once is a cache.
        elif node.parent and node.parent.type != "initializer_expression" and operator != "??=":
            self._clock.bind(text_of(target), bare(value))
            self._write(Chain(target), node, sets=operator == "=")

    def _unary(self, node: Node) -> None:
        if {"++", "--"} & {one.type for one in node.children}:
            self._write(Chain(code_children(node)[0]), node, sets=False)
        self._inside(node)

    def _write(self, target: Chain, statement: Node, *, sets: bool) -> None:
        name, spelled = target.words[0], ".".join(link.word for link in target.links if not link.is_called)
        if not name or habits.OF_THE_TEST.search(spelled) or any(one.is_called for one in target.links[:-1]):
            return
        holder: Holder = "variable"
        is_a_type = name[0].isupper() and name not in self._around.members and not self._around.inherits
        if "." in spelled and (is_a_type or name in habits.OF_THE_PROCESS):
            holder, name = "process", spelled
        self._is_read.setdefault(name, not sets)
        resets = bool(_RESETS.search(text_of(statement)))
        self._unit.writes.append(Write(holder, name, line_of(statement), quote(statement), resets))

    def _chain(self, node: Node) -> None:
        chain, unit, before = Chain(node), self._unit, len(self._unit.assertions)
        head, last = chain.links[0], chain.links[-1]
        if head.word == "nameof":
            return
        verdict = assertions.judge(chain, self._results, self._around.methods)
        checked = assertions.first_check(chain) if verdict or head.word == "Assert" else len(chain.links)
        is_dropped = last.is_called and node.parent is not None and node.parent.type == "expression_statement"
        stubs = any(link.is_called and habits.STUBS.fullmatch(link.word) for link in chain.links[1:])
        is_about_a_mock = stubs or (verdict is not None and verdict[0] == "mock")
        if is_dropped and last.word in CONTACTS.mutators and len(chain.links) > 1 and not is_about_a_mock:
            self._write(chain, node, sets=last.word == "Clear")
        self._asserting += verdict is not None
        self._stubbing += is_about_a_mock
        if head.node.type == "identifier":
            self._identifier(head.node)
        for inner in chain.inner:
            self.read(inner)
        for at, link in enumerate(chain.links):
            spelled = ".".join(chain.words[: at + 1])
            self._note_reading(link, spelled)
            if link.is_called and at < checked:
                self._note_call(link, spelled)
        self._asserting -= verdict is not None
        self._stubbing -= is_about_a_mock
        unit.stubs += stubs
        if verdict:
            self._note(verdict, node, _operands_of(chain))
        if is_dropped:
            self._note_dropped(node, chain, is_assertion=bool(verdict), before=before)

    def _note_dropped(self, node: Node, chain: Chain, *, is_assertion: bool, before: int) -> None:
        unit, last = self._unit, chain.links[-1]
        use = Use(".".join(chain.words), line_of(node), quote(node))
        if last.word == "ForEach" or use.name == "Assert.All":
            has_await = any(re.match(r"async\b.*\bawait\b", text_of(one), re.S) for one in last.arguments)
            is_late = has_await and len(unit.assertions) > before + is_assertion
        else:
            is_late = is_assertion and assertions.ends_later(chain, is_nunit=self._around.is_nunit)
            unit.unawaited_calls += [use] if len(chain.links) == 1 and not is_assertion else []
        unit.unawaited += [use] if is_late else []

    def _note_reading(self, link: Link, spelled: str) -> None:
        receiver = self._results.get(spelled.rpartition(".")[0], "")
        if habits.NOW.fullmatch(spelled) or (link.word.startswith("Elapsed") and "Stopwatch" in receiver):
            self._clock.readings[link.node.id] = link.node

    def _note_call(self, link: Link, spelled: str) -> None:
        unit, head, given = self._unit, spelled.partition(".")[0], link.arguments
        passed = [text_of(one) for one in given if text_of(one) in self._around.methods]
        for called in filter(None, (spelled, *passed)):
            unit.calls.setdefault(called, line_of(link.node))
        if self._stubbing:
            return
        note_controls(unit, spelled, habits.CONTROLS)
        if head in self._mocks:
            self._calls_a_mock = True
        elif not habits.MAKES_A_MOCK.match(spelled):
            self._calls_real_code = True
        if link.word in habits.REFLECTS and given and "NonPublic" in text_of(link.node.children[-1]):
            named = re.findall(r"\w+", text_of(given[0]))[-1:]
            unit.privates += [Use(one, line_of(link.node), quote(link.node)) for one in named]
        if changed := habits.PROCESS_CHANGES.search(spelled):
            name = f"{changed[0]}({text_of(given[0])})" if len(given) > 1 else changed[0]
            removes = len(given) > 1 and text_of(given[1]) == "null"
            unit.writes.append(Write("process", name, line_of(link.node), quote(link.node), removes))
        self._note_touch(link.node, spelled, given)

    def _note_touch(self, call: Node, spelled: str, given: list[Node]) -> None:
        unit, first = self._unit, text_of(given[0]) if given else ""
        receiver, _, name = spelled.rpartition(".")
        if habits.WAITS.search(spelled):
            # In an inner function it plays slow code, and one that is kept is a time limit.
            is_waited_for = call.parent is not None and call.parent.type not in ("argument", "variable_declarator")
            is_a_wait = is_waited_for and not self._is_nested(call) and not audits.polls(call, self._top)
            if is_a_wait and not habits.NO_WAIT.fullmatch(first):
                note_touch(unit, "sleep", call)
        elif (spelled == "Random" and not given) or spelled.startswith("Random.Shared."):
            if not self._is_nested(call) and not audits.only_makes_text(call):
                note_touch(unit, "random", call)
        elif habits.SENDS.fullmatch(name) and self._is_a_plain_client(receiver):
            words = (receiver, *re.findall(r"\w+", first))
            address = " ".join([first, *(self._values.get(word, "") for word in words)])
            note_touch(unit, "network" if audits.is_remote(address) else "service", call)
        elif habits.BROWSERS.search(spelled):
            note_touch(unit, "browser", call)
        elif habits.SERVICES.search(spelled):
            note_touch(unit, "service", call)

    def _is_a_plain_client(self, name: str) -> bool:
        """One that is given a handler most likely sends nothing."""
        value = self._values.get(name, "")
        return "HttpClient" in value and bool(_PLAIN_CLIENT.match(value.partition(" ")[2]))


def _declared_type(declarator: Node) -> str:
    return last_word(declarator.parent and declarator.parent.child_by_field_name("type"))


def _operands_of(chain: Chain) -> list[Node]:
    should = next((at for at, word in enumerate(chain.words) if word.startswith("Should")), 0)
    subject = [chain.links[should - 1].node] if should else []
    return [*subject, *(one for link in chain.links[should:] for one in link.arguments)]
