"""What the code of one test, fixture or helper does."""

import re
from collections.abc import Mapping, Sequence

from tree_sitter import Node

from whichtests.languages import audits
from whichtests.languages.audited_bodies import AuditedBody
from whichtests.languages.audits import above, line_of, note_controls, note_touch, quote, text_of
from whichtests.languages.parsing import code_children
from whichtests.languages.python.auditing import assertions, habits
from whichtests.languages.python.contacts import CONTACTS
from whichtests.languages.python.describing.syntax import File
from whichtests.languages.vocabulary import is_among
from whichtests.model.audits import AssertionKind, Holder, Unit, Use, Write

_FUNCTIONS = ("function_definition", "lambda")
_RECEIVERS = ("self", "cls")
_NAME = re.compile(r"[^\W\d][\w.]*")


def dotted(node: Node | None) -> str:
    """`a.b.c`, of `a.b().c`. It starts with a dot where the receiver has no name."""
    if node is None or node.type not in ("identifier", "attribute", "call", "subscript"):
        return ""
    if node.type == "identifier":
        return text_of(node)
    member = f".{text_of(node.child_by_field_name('attribute'))}" if node.type == "attribute" else ""
    return dotted(node.children[0]) + member


def arguments_of(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return [] if listed is None else code_children(listed) if listed.type == "argument_list" else [listed]


class Body(AuditedBody):
    def __init__(self, unit: Unit, top: Node, file: File, constants: Mapping[str, str]) -> None:
        super().__init__(unit, top)
        self._file = file
        self._constants = dict(constants)
        self._globals: set[str] = set()
        self._handlers = {
            "assert_statement": self._assert,
            "call": self._call,
            "assignment": self._assignment,
            "augmented_assignment": self._assignment,
            "attribute": self._attribute,
            "identifier": self._identifier,
            "expression_statement": self._statement,
            "raise_statement": self._raise,
            "delete_statement": self._delete,
            "yield": self._yield,
            "except_clause": self._handler,
            "global_statement": lambda node: self._globals.update(map(text_of, code_children(node))),
            "keyword_argument": lambda node: self.read(code_children(node)[-1]),
            **dict.fromkeys(("for_statement", "for_in_clause", "as_pattern_target", "parameters"), self._binding),
            **dict.fromkeys(("function_definition", "class_definition"), self._binding),
        }

    def _binding(self, node: Node) -> None:
        bound = node.child_by_field_name("left") or node.child_by_field_name("name") or node
        self._locals.update(text_of(one) for one in audits.descendants(bound) if one.type == "identifier")
        self._inside(node)

    def _yield(self, node: Node) -> None:
        if self._unit.kind == "fixture" and not self._is_nested(node):
            self._unit.teardown = line_of(node)
        self._inside(node)

    def _is_nested(self, node: Node) -> bool:
        return any(outer.type in _FUNCTIONS for outer in above(node, self._top))

    def _is_swallowed(self, kind: AssertionKind, assertion: Node) -> bool:
        return kind != "error" and assertions.is_swallowed(assertion, self._top)

    def _assert(self, node: Node) -> None:
        test = code_children(node)[0]
        self._asserting += 1
        self.read(test)
        self._asserting -= 1
        self._note(assertions.judge_truth(test, self._results), node, assertions.operands_of(test))
        self._note_if_a_call(test, node)

    def _note_if_a_call(self, value: Node, statement: Node) -> None:
        if value.type == "call" and (name := dotted(value)).partition(".")[0] not in self._locals:
            self._unit.unawaited_calls.append(Use(name, line_of(statement), quote(statement)))

    def _raise(self, node: Node) -> None:
        is_caught = any(one.type in ("try_statement", "with_statement") for one in above(node, self._top))
        if "AssertionError" in text_of(node) or (
            self._unit.kind == "test" and not (is_caught or self._is_nested(node))
        ):
            self._note(("value", ""), node)
        self._inside(node)

    def _handler(self, node: Node) -> None:
        if re.search(r"\bassert|\bfail\(", text_of(node.parent)) and "AssertionError" not in text_of(node):
            self._note(("error", ""), node)
        self._inside(node)

    def _statement(self, node: Node) -> None:
        value = code_children(node)[0]
        name = dotted(value).rpartition(".")[2]
        if value.type == "attribute" and assertions.MOCK_ASSERTION.fullmatch(name):
            self._note(("idle", "the check is never called"), node)
        elif value.type == "call" and name in assertions.MISSPELT:
            self._note(("idle", f"a mock has no such check: it is `assert_{name}`"), node)
        elif value.type == "comparison_operator" and self._unit.kind == "test" and node.parent == self._top:
            self._note(("idle", "the comparison lacks its `assert`"), node)
        elif value.type == "call" and self._file.qualified(dotted(value)).startswith("playwright.async_api.expect."):
            self._unit.unawaited.append(Use(name, line_of(node), quote(node)))
        else:
            self._note_if_a_call(value, node)
        self._inside(node)

    def _attribute(self, node: Node) -> None:
        receiver, name = node.children[0], text_of(node.child_by_field_name("attribute"))
        if text_of(receiver) in _RECEIVERS:
            self._is_read.setdefault(f".{name}", True)
        elif name[0] == "_" and (self._asserting or (node.parent and node.parent.type == "call")):
            self._note_private(name, node)
        self.read(receiver)

    def _note_private(self, name: str, node: Node) -> None:
        if not name.endswith("__") and name not in habits.PUBLIC_IN_SPITE_OF_THE_NAME and not self._is_nested(node):
            self._unit.privates.append(Use(name, line_of(node), quote(node)))

    def _assignment(self, node: Node) -> None:
        target, value = node.children[0], node.child_by_field_name("right")
        if value is None:
            return
        self.read(value)
        name = text_of(target)
        if target.type in ("attribute", "subscript") or name in self._globals:
            self._write(target, node, sets=node.type == "assignment")
            return
        self._locals.update(text_of(one) for one in audits.descendants(target) if one.type == "identifier")
        self._clock.bind(name, value)
        if (call := code_children(value)[0] if value.type == "await" else value).type == "call":
            self._results[name] = callee = dotted(call)
            if habits.MAKES_A_MOCK.search(callee):
                self._mocks.add(name)
        elif value.type == "string":
            self._constants[name] = text_of(value)

    def _delete(self, node: Node) -> None:
        if (target := code_children(node)[0]).type in ("attribute", "subscript"):
            self._write(target, node, sets=True)

    def _write(self, target: Node, statement: Node, *, sets: bool) -> None:
        path = dotted(target)
        head, *members = path.split(".")
        holder: Holder = "parameter" if head in self._unit.requests else "variable"
        name = f".{members[0]}" if members and (head in _RECEIVERS or head.startswith("Test")) else head
        if head in self._file.origins:
            holder, name = "process", path
        self._is_read.setdefault(name, not sets)
        # An instance's own attribute ends with the test.
        is_own = self._unit.kind == "test" and sets and text_of(target) == f"self{name}"
        is_of_a_result = "(" in text_of(target).partition("[")[0]
        if head and not is_own and not is_of_a_result:
            self._unit.writes.append(Write(holder, name, line_of(statement), quote(statement)))

    def _call(self, node: Node) -> None:
        callee, arguments, unit = node.children[0], arguments_of(node), self._unit
        spelled = dotted(callee)
        head, name = spelled.partition(".")[0], spelled.rpartition(".")[2]
        full = self._file.qualified(spelled) if head not in self._locals else ""
        verdict = assertions.judge_call(node, name, arguments, self._results)
        self._note_change(node, name, full)
        self._asserting += verdict is not None
        self._inside(node)
        self._asserting -= verdict is not None
        given = [text_of(code_children(one)[-1] if one.type == "keyword_argument" else one) for one in arguments]
        for called in [*filter(_NAME.fullmatch, given), *([] if verdict else [spelled])]:
            unit.calls.setdefault(called, line_of(node))
        if verdict:
            self._note(verdict, node, arguments)
            return
        self._passed.update(one.partition(".")[0] for one in given)
        if name[:1] == "_" and callee.type == "identifier" and head in self._file.origins:
            self._note_private(name, callee)
        is_patch = bool(habits.PATCHES.search(spelled)) and not re.search(r"client|requests|httpx|app\b", spelled)
        unit.stubs += is_patch or bool(habits.MAKES_A_MOCK.search(spelled) and not self._is_an_argument(node))
        note_controls(unit, spelled + " ".join(given[:2]) * is_patch, habits.CONTROLS)
        if head in self._mocks:
            self._calls_a_mock = True
        elif not habits.MAKES_A_MOCK.search(spelled):
            self._calls_real_code = True
        self._note_touch(node, full or spelled, arguments)

    def _is_an_argument(self, node: Node) -> bool:
        return node.parent is not None and node.parent.type in ("argument_list", "keyword_argument")

    def _note_change(self, call: Node, name: str, full: str) -> None:
        callee = call.children[0]
        if habits.PROCESS_CHANGES.fullmatch(full):
            changed = full if full.count(".") == 1 else full.rpartition(".")[0]
            self._unit.writes.append(Write("process", changed, line_of(call), quote(call)))
        elif name in CONTACTS.mutators and callee.type == "attribute":
            receiver = callee.children[0]
            # A database's session has `add` too, and its fixture may well roll back.
            is_a_session = name == "add" and text_of(receiver) in self._unit.requests
            if (
                not is_a_session
                and receiver.type != "call"
                and dotted(receiver).partition(".")[0] not in self._file.origins
            ):
                self._write(receiver, call, sets=name == "clear")

    def _note_touch(self, call: Node, full: str, arguments: Sequence[Node]) -> None:
        unit, first = self._unit, text_of(arguments[0]) if arguments else ""
        is_known = dotted(call).partition(".")[0] in self._file.origins
        kind = audits.contact_of(full, CONTACTS, has_arguments=bool(arguments)) if is_known else ""
        if full in habits.SLEEPS or full.endswith(".wait_for_timeout"):
            # In an inner function it plays slow code.
            is_a_wait = not self._is_nested(call) and not audits.polls(call, self._top)
            if is_a_wait and first not in ("0", "0.0"):
                note_touch(unit, "sleep", call)
        elif kind == "clock":
            self._clock.readings[call.id] = call
        elif kind == "random" and is_among(full, habits.RANDOM) and not re.search("seed|state", full):
            is_seedable = not full.startswith(("random.Random.", "numpy.random.default_rng."))
            if is_seedable and not self._is_nested(call) and not audits.only_makes_text(call):
                note_touch(unit, "random", call)
        elif kind == "network" and habits.SENDS.fullmatch(full.rpartition(".")[2]):
            words = " ".join(map(text_of, arguments[: 2 if full.endswith(("request", "stream")) else 1]))
            address = " ".join([words, *(self._constants.get(word, "") for word in re.findall(r"\w+", words))])
            note_touch(unit, "network" if audits.is_remote(address) else "service", call)
        elif kind in ("database", "process", "queue") or habits.IN_PROCESS_CLIENTS.search(full):
            note_touch(unit, "service", call)
