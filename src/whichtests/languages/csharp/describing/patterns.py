"""Patterns, as the conditions that they stand for."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Literal

from tree_sitter import Node

from whichtests.languages.csharp.describing.names import Naming
from whichtests.languages.csharp.describing.reading import child, children, line_of, one_line, part, source, within
from whichtests.languages.csharp.describing.types import NUMBERS, without_null
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import UNSTATED, Type

_TYPES = ("predefined_type", "generic_name", "array_type", "nullable_type")


def joined(operator: Literal["and", "or"], tests: Iterable[code.Node]) -> code.Node:
    def join(left: code.Node, right: code.Node) -> code.Node:
        text = f"{left.text} {'&&' if operator == 'and' else '||'} {right.text}"
        return code.Logical(operator, left, right, line=left.line, text=text)

    found = [one for one in tests if operator == "or" or not always_holds(one)]
    return reduce(join, found) if found else code.Constant(True, text="true")


def always_holds(test: code.Node) -> bool:
    return isinstance(test, code.Constant) and test.value is True


def is_null(subject: code.Node, line: int, *, negated: bool = False) -> code.Node:
    text = f"{subject.text} is {'not ' * negated}null"
    return code.Compare("is not" if negated else "is", subject, code.Constant(None, text="null"), line=line, text=text)


def after(steps: code.Block, value: code.Node) -> code.Node:
    return code.After(steps, value, line=value.line, text=value.text) if steps else value


class Patterns(Naming):
    def case(self, subject: code.Node, holder: Node) -> tuple[code.Node, code.Block]:
        """The test of a switch's arm or section, and what its body starts with."""
        bindings: list[code.Node] = []
        test = self.matches(subject, children(holder)[0], bindings)
        if guard := child(holder, "when_clause"):
            return joined("and", (test, after(tuple(bindings), self.expression(children(guard)[0])))), ()
        return test, tuple(bindings)

    def matches(self, subject: code.Node, node: Node, bindings: list[code.Node]) -> code.Node:
        """`bindings` gets the variables that it declares, to be assigned if it holds."""
        line, inner = line_of(node), children(node)
        text = f"{subject.text} is {one_line(node)}"
        match node.type:
            case "discard":
                return code.Constant(True, line=line, text="true")
            case "parenthesized_pattern" | "parenthesized_expression" | "constant_pattern":
                return self.matches(subject, inner[0], bindings)
            case "negated_pattern":
                return self._negated(subject, inner[0], bindings, text)
            case "and_pattern" | "or_pattern":
                tests = [self.matches(subject, one, bindings) for one in inner]
                return joined("and" if node.type == "and_pattern" else "or", tests)
            case "relational_pattern":
                operator, limit = node.children[0].type, self.expression(inner[0])
                return code.Compare(operator, subject, limit, line=line, text=f"{subject.text} {operator} {limit.text}")
            case "null_literal":
                return is_null(subject, line)
            case "type_pattern" | "declaration_pattern" | "recursive_pattern":
                return self._shaped(subject, node, bindings)
            case "tuple_expression" if isinstance(subject, code.Collection):
                return self._by_position(subject.items, [children(one)[-1] for one in inner], bindings)
            case "list_pattern" | "var_pattern" | "tuple_expression" | "invocation_expression":
                return self._unread(subject, node, bindings)
            case "identifier" if source(node) == "_":
                return code.Constant(True, line=line, text="true")
        if node.type in _TYPES or (node.type == "identifier" and not self._is_constant(source(node))):
            return self._is_of(subject, node)
        constant = self.expression(node)
        if without_null(self.type_of(subject)).kind == "any" and self.type_of(constant).name in NUMBERS:
            # An object must also be of the number's own type.
            return code.Unread((subject,), line=line, text=text)
        return code.Compare("==", subject, constant, line=line, text=text)

    def _negated(self, subject: code.Node, node: Node, bindings: list[code.Node], text: str) -> code.Node:
        if node.type in ("and_pattern", "or_pattern"):
            # The grammar lets `not` take all that follows, and the language only the first pattern.
            first, second = children(node)
            left = self._negated(subject, first, bindings, f"{subject.text} is not {one_line(first)}")
            return joined(
                "and" if node.type == "and_pattern" else "or", (left, self.matches(subject, second, bindings))
            )
        if source(node) == "null":
            return is_null(subject, line_of(node), negated=True)
        own: list[code.Node] = []
        return code.Not(self.bound(self.matches(subject, node, own), own), line=line_of(node), text=text)

    def bound(self, test: code.Node, bindings: Sequence[code.Node]) -> code.Node:
        if not bindings:
            return test
        if all(isinstance(one, code.Assign) and isinstance(one.value, code.Name) for one in bindings):
            return after(tuple(bindings), test)
        assigned = code.After(tuple(bindings), code.Constant(True), line=test.line, text=test.text)
        return code.Logical("and", test, assigned, line=test.line, text=test.text)

    def _is_constant(self, word: str) -> bool:
        return word in self.locals or any(word in one.members for one in (self.owner.chain() if self.owner else ()))

    def _is_of(self, subject: code.Node, stated: Node) -> code.Node:
        if without_null(self.type_of(subject)).name == self.types.of(stated).name:
            return is_null(subject, line_of(stated), negated=True)
        text = f"{subject.text} is {one_line(stated)}"
        is_exact = stated.type in ("identifier", "predefined_type", "qualified_name")
        kind = self.type_name(stated) if is_exact else code.Unread(line=line_of(stated), text=one_line(stated))
        return code.Operation("is type", (subject, kind), line=line_of(stated), text=text)

    def _shaped(self, subject: code.Node, node: Node, bindings: list[code.Node]) -> code.Node:
        stated, positions = node.child_by_field_name("type"), child(node, "positional_pattern_clause")
        if child(node, "parenthesized_variable_designation") or (
            positions and not isinstance(subject, code.Collection)
        ):
            return self._unread(subject, node, bindings)
        if positions and isinstance(subject, code.Collection):
            return self._by_position(subject.items, [children(one)[-1] for one in children(positions)], bindings)
        tests = (
            []
            if source(stated) == "var"
            else [self._is_of(subject, stated) if stated else is_null(subject, line_of(node), negated=True)]
        )
        for one in children(child(node, "property_pattern_clause")):
            value = subject
            for word in source(children(one)[0]).split("."):
                tests += [] if value is subject else [is_null(value, line_of(one), negated=True)]
                value = code.Member(value, word, line=line_of(one), text=f"{value.text}.{word}")
            tests.append(self.matches(value, children(one)[-1], bindings))
        if name := node.child_by_field_name("name"):
            type_: Type = self.types.of(stated) if stated and source(stated) != "var" else self.type_of(subject)
            bindings.append(code.Assign(self.declare(name, type_), subject, True, line=line_of(node)))
        return joined("and", tests)

    def _by_position(self, items: Sequence[code.Node], patterns: list[Node], bindings: list[code.Node]) -> code.Node:
        return joined("and", [self.matches(item, one, bindings) for item, one in zip(items, patterns, strict=False)])

    def _unread(self, subject: code.Node, node: Node, bindings: list[code.Node]) -> code.Node:
        holders = (one for one in (node, *within(node)) if one.type.endswith(("_pattern", "_designation")))
        for name in (name for one in holders for name in one.children_by_field_name("name")):
            bindings.append(code.Assign(self.declare(name, UNSTATED), code.Unread(), True, line=line_of(node)))
        return code.Unread((subject,), line=line_of(node), text=f"{subject.text} is {one_line(node)}")

    def subject(self, node: Node) -> tuple[code.Block, code.Node]:
        """Of a switch or of `is`. The parts of a tuple are matched one by one."""
        value = self.expression(node)
        if not isinstance(value, code.Collection) or value.shape != "tuple":
            return self.kept(value)
        parts = [self.kept(one) for one in value.items]
        whole = code.Collection("tuple", tuple(one for _, one in parts), line=value.line, text=value.text)
        return tuple(step for steps, _ in parts for step in steps), whole

    def _is_pattern_expression(self, node: Node, wanted: Type) -> code.Node:
        is_plain = node.type == "is_expression"
        steps, subject = self.subject(part(node, "left" if is_plain else "expression"))
        bindings: list[code.Node] = []
        test = self.matches(subject, part(node, "right" if is_plain else "pattern"), bindings)
        test.text = one_line(node)
        return after(steps, self.bound(test, bindings))

    _is_expression = _is_pattern_expression

    def _as_expression(self, node: Node, wanted: Type) -> code.Node:
        steps, subject = self.kept(self.expression(part(node, "left")))
        test = self._is_of(subject, part(node, "right"))
        choice = code.Choice(test, subject, code.Constant(None, text="null"), line=line_of(node), text=one_line(node))
        return self.typed(after(steps, choice), self.types.of(part(node, "right")))
