"""What the code of one test, hook or helper does."""

import re
from collections.abc import Callable, Mapping, Sequence

from tree_sitter import Node

from whichtests.languages import audits
from whichtests.languages.audited_bodies import AuditedBody
from whichtests.languages.audits import above, line_of, note_controls, note_touch, quote, text_of
from whichtests.languages.javascript.auditing import assertions, habits
from whichtests.languages.javascript.auditing.assertions import Chain, chain_of
from whichtests.languages.javascript.contacts import CONTACTS
from whichtests.languages.javascript.definitions import FUNCTIONS
from whichtests.languages.javascript.describing.reading import CALLABLES, arguments_of, bound_names, plain_text
from whichtests.languages.javascript.syntax import bare, children, part
from whichtests.model.audits import AssertionKind, Holder, Import, Unit, Use, Write

_RUNS_AT_ONCE = ("Promise", "map", "from", "forEach", "times", "sort")
"""A function that is handed to one of these is the test's own code, and no stand-in."""
_TIMER = re.compile(r"setTimeout\((\w+|\(\) => \{? ?\w+\(\w*\);? ?\}?), (?!0\))")


class Body(AuditedBody):
    """`claim` is offered each call and function first, and takes those that are units of their own."""

    def __init__(
        self,
        unit: Unit,
        top: Node,
        imports: Mapping[str, Import],
        constants: dict[str, str],
        claim: Callable[[Node, Chain | None], bool],
    ) -> None:
        super().__init__(unit, top)
        self._imports = imports
        self._constants = constants
        self._claim = claim
        self._handlers = {
            **dict.fromkeys(("call_expression", "new_expression", "member_expression"), self._chain),
            **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), self._assignment),
            **dict.fromkeys(("identifier", "shorthand_property_identifier"), self._identifier),
            **dict.fromkeys(
                ("type_alias_declaration", "interface_declaration", "satisfies_expression"), self._type_level
            ),
            **dict.fromkeys((*CALLABLES, "function_declaration"), self._function),
            "subscript_expression": self._chain,
            "update_expression": lambda node: self._write(children(node)[0], node, sets=False),
            "unary_expression": self._unary,
            "variable_declarator": self._declarator,
            "for_in_statement": self._loop,
            "throw_statement": self._throw,
            "catch_clause": self._handler,
            "comment": self._comment,
        }

    def _function(self, node: Node) -> None:
        if not self._claim(node, None):
            self._locals.update(parameters_of(node), filter(None, [text_of(node.child_by_field_name("name"))]))
            if self._unit.kind == "test" and node.child_by_field_name("type_parameters"):
                self._note(("type", ""), node)
            self.read(part(node, "body"))

    def _loop(self, node: Node) -> None:
        self._locals.update(bound_names(part(node, "left")))
        self._inside(node)

    def _is_nested(self, node: Node) -> bool:
        functions = (outer for outer in above(node, self._top) if outer.type in CALLABLES)
        calls = (one.parent and one.parent.parent for one in functions)
        return any(not call or chain_of(call).words[-1] not in _RUNS_AT_ONCE for call in calls)

    def _is_swallowed(self, kind: AssertionKind, assertion: Node) -> bool:
        return kind in ("value", "mock", "presence") and assertions.is_swallowed(assertion, self._top)

    def _type_level(self, node: Node) -> None:
        if node.type != "type_alias_declaration" or "<" in text_of(node) or "typeof" in text_of(node):
            self._note(("type", ""), node)
        self._inside(node)

    def _comment(self, node: Node) -> None:
        if re.search(r"@ts-expect-error|\$Expect(Type|Error)", text_of(node)):
            self._note(("type", ""), node)

    def _throw(self, node: Node) -> None:
        if not self._is_nested(node) and (self._unit.kind == "test" or self._unit.requests):
            self._note(("value", ""), node)
        self._inside(node)

    def _handler(self, node: Node) -> None:
        if re.search(r"\b(expect|assert)\b", text_of(node)):
            self._note(("error", ""), node)
        self._inside(node)

    def _declarator(self, node: Node) -> None:
        target, given = part(node, "name"), node.child_by_field_name("value")
        name, value = text_of(target), given and bare(given)
        self._locals.update(bound_names(target))
        is_rebindable = node.parent is not None and node.parent.children[0].type != "const"
        if self._unit.kind == "group" and (is_rebindable or habits.CONTAINERS.match(text_of(value))):
            self._unit.variables.append(name)
        if self._unit.kind != "group" and node.child_by_field_name("type") and self._is_only_declared(name):
            self._note(("type", ""), node)
        if given is None or value is None:
            return
        self.read(given)
        self._clock.bind(name, value)
        if (call := children(value)[0] if value.type == "await_expression" else value).type == "call_expression":
            self._results[name] = callee = ".".join(chain_of(call).words)
            if habits.MAKES_A_MOCK.match(callee):
                self._mocks.add(name)
        elif value.type in ("string", "template_string"):
            self._constants[name] = text_of(value)
        elif found := habits.COLLECTIONS.match(text_of(value)):
            self._constants[name] = found[0]

    def _is_only_declared(self, name: str) -> bool:
        """Then it is there for the compiler to check. Linters may ask for a mention that does nothing."""
        word = re.escape(name)
        text = re.sub(rf"(?m)^[ \t]*(void )?{word};?$", "", text_of(self._top))
        return len(re.findall(rf"(?<![\w$.]){word}(?![\w$])", text)) == 1

    def _assignment(self, node: Node) -> None:
        self.read(part(node, "right"))
        self._clock.bind(text_of(part(node, "left")), part(node, "right"))
        self._write(part(node, "left"), node, sets=node.type == "assignment_expression")

    def _unary(self, node: Node) -> None:
        if node.children[0].type == "delete":
            self._write(children(node)[0], node, sets=True)
        self._inside(node)

    def _write(self, target: Node, statement: Node, *, sets: bool) -> None:
        words, calls, _ = chain_of(bare(target))
        holder: Holder = "variable"
        name = words[0]
        if len(words) > 1 and (name in habits.GLOBAL_OBJECTS or name in self._imports):
            holder, name = "process", ".".join(words[:2])
            note_controls(self._unit, f":{name}", habits.CONTROLS)
        self._is_read.setdefault(name, not sets)
        is_in_the_browser = words[0] == "window" and self._is_nested(statement)
        if name and not is_in_the_browser and calls in ([], [statement]):
            self._unit.writes.append(
                Write(holder, name, line_of(statement), quote(statement), statement.type == "unary_expression")
            )

    def _chain(self, node: Node) -> None:
        chain = chain_of(node)
        if node.type == "call_expression" and self._claim(node, chain):
            return
        head, before = chain.words[0], len(self._unit.assertions)
        source = self._imports.get(head) if head not in self._locals else None
        origin = source.specifier.removeprefix(CONTACTS.scheme) if source else ""
        verdict = assertions.judge(node, chain, origin, self._results)
        is_method = node.type == "call_expression" and len(chain.calls) == 1 and len(chain.words) > 1
        changes = (
            CONTACTS.mutators if habits.COLLECTIONS.match(self._constants.get(head, "")) else habits.OF_ARRAYS_ALONE
        )
        if is_method and chain.words[-1] in changes and not source and head not in habits.GLOBAL_OBJECTS:
            self._write(node, node, sets=chain.words[-1] == "clear")
        self._asserting += verdict is not None
        self._links(node)
        self._asserting -= verdict is not None
        is_dropped = node.parent is not None and node.parent.type == "expression_statement"
        if verdict:
            self._note(verdict, node, assertions.operands_of(chain))
        if is_dropped and chain.calls:
            self._note_dropped(node, chain, origin, is_assertion=bool(verdict), before=before)
        if chain.calls:
            self._note_calls(chain, source, is_assertion=bool(verdict))

    def _links(self, node: Node) -> None:
        """Reads the parts of a chain without taking its shorter chains for expressions of their own."""
        is_called = False
        while node.type in ("call_expression", "new_expression", "member_expression", "subscript_expression"):
            inner, *rest = children(node)
            if node.type in ("member_expression", "subscript_expression") and (is_called or self._asserting):
                self._note_private(node, inner, rest[-1])
            for other in rest:
                self.read(other)
            is_called, node = node.type == "call_expression", bare(inner)
        self.read(node)

    def _note_private(self, node: Node, receiver: Node, key: Node) -> None:
        name = text_of(key) if node.type == "member_expression" else plain_text(key) or ""
        is_forced = node.type == "subscript_expression" or text_of(receiver).endswith(" as any)")
        if name and (is_forced or name[0] == "_") and receiver.type != "this" and not self._is_nested(node):
            self._unit.privates.append(Use(name, line_of(node), quote(node)))

    def _note_dropped(self, node: Node, chain: Chain, origin: str, *, is_assertion: bool, before: int) -> None:
        unit, last = self._unit, chain.words[-1]
        use = Use(".".join(chain.words), line_of(node), quote(node))
        holds_assertions = any(one.kind != "type" for one in unit.assertions[before:])
        if is_assertion:
            is_late = unit.assertions[-1].kind != "type" and assertions.ends_later(chain, origin)
        elif last == "forEach":
            is_late = holds_assertions and bool(re.match(r"\(async\b.*\bawait\b", text_of(node.children[-1]), re.S))
        else:
            # A later await may well give the callback its turn.
            after = (self._top.text or b"")[node.end_byte - self._top.start_byte :]
            is_last = not re.search(rb"\b(await|return)\b", after)
            is_deferred = last == "waitFor" or (last in ("then", "catch") and is_last and chain.words[0] != "cy")
            is_late = holds_assertions and is_deferred and not unit.requests and not self._is_nested(node)
            unit.unawaited_calls += [use] if len(chain.words) == 1 and not unit.requests else []
        unit.unawaited += [use] if is_late else []

    def _note_calls(self, chain: Chain, source: Import | None, *, is_assertion: bool) -> None:
        unit, head = self._unit, chain.words[0]
        for call in chain.calls:
            arguments, words = arguments_of(call), chain_of(call).words
            spelled = ".".join(words)
            passed = [text_of(one) for one in arguments if one.type == "identifier"]
            only_asserts = is_assertion and head in ("expect", "assert", "t")
            for called in passed if only_asserts else (spelled, *passed):
                unit.calls.setdefault(called, line_of(call))
            if only_asserts:
                continue
            self._passed.update(chain_of(one).words[0] for one in arguments)
            unit.stubs += bool(habits.STUBS.search(spelled))
            patched = f":{' '.join(map(text_of, arguments[:2]))[:80]}" if habits.PATCHES.search(spelled) else ""
            note_controls(unit, spelled + patched, habits.CONTROLS)
            if head in self._mocks:
                self._calls_a_mock |= not habits.STUBS.search(spelled)
            elif not habits.MAKES_A_MOCK.match(spelled):
                self._calls_real_code = True
            if source:
                named = [source.name] if source.name not in ("", "default") else []
                words = [source.specifier.removeprefix(CONTACTS.scheme), *named, *words[1:]]
            self._note_touch(call, ".".join(words), arguments, is_local=head in self._locals)

    def _note_touch(self, call: Node, full: str, arguments: Sequence[Node], *, is_local: bool) -> None:
        unit, first = self._unit, text_of(arguments[0]) if arguments else ""
        kind = "" if is_local else audits.contact_of(full, CONTACTS, has_arguments=bool(arguments))
        if self._waits(call, full, arguments):
            note_touch(unit, "sleep", call)
        elif kind == "clock" and full in ("Date", "Date.now", "performance.now", "dayjs", "moment"):
            self._clock.readings[call.id] = call
        elif full == "Math.random":
            is_an_id = text_of(call.parent and call.parent.parent).startswith("Math.random().toString")
            is_for_a_type = text_of(call.parent).startswith("!")
            if not (is_an_id or is_for_a_type or self._is_nested(call) or audits.only_makes_text(call)):
                note_touch(unit, "random", call)
        elif kind == "network" and habits.SENDS.search(full):
            address = " ".join([first, *(self._constants.get(word, "") for word in re.findall(r"\w+", first))])
            is_remote = audits.is_remote(address) and not self._is_nested(call)
            note_touch(unit, "network" if is_remote else "service", call)
        elif (kind in ("database", "process", "queue") and "Storage" not in full) or habits.IN_PROCESS_CLIENTS.search(
            full
        ):
            note_touch(unit, "service", call)
        elif full in ("cy.visit", "page.goto"):
            note_touch(unit, "browser", call)

    def _waits(self, call: Node, full: str, arguments: Sequence[Node]) -> bool:
        if full == "Promise":
            is_timed = len(arguments) == 1 and arguments[0].type in FUNCTIONS and bool(_TIMER.search(quote(call)))
        else:
            is_timed = bool(habits.WAITS.search(full)) and bool(re.match(r"\([1-9]", text_of(call.children[-1])))
        is_awaited = full == "cy.wait" or (call.parent is not None and call.parent.type == "await_expression")
        if not is_timed or not is_awaited:
            return False
        # In an inner function it plays slow code.
        return not self._is_nested(call) and not audits.polls(call, self._top)


def parameters_of(function: Node) -> list[str]:
    single = function.child_by_field_name("parameter")
    listed = [single] if single else children(function.child_by_field_name("parameters"))
    return [name for one in listed for name in bound_names(one.child_by_field_name("pattern") or one)]
