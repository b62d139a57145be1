"""Statements as shared code."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace
from tree_sitter import Node

from whichtests.languages.csharp.describing.choices import Choices
from whichtests.languages.csharp.describing.guards import checks_of
from whichtests.languages.csharp.describing.patterns import joined
from whichtests.languages.csharp.describing.reading import (
    after_token,
    at,
    child,
    children,
    has_token,
    line_of,
    name_of,
    operands,
    part,
    source,
)
from whichtests.languages.csharp.describing.types import item_of, without_null
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Block
from whichtests.model.behaviours.definitions import UNSTATED, Type


def _is_statement(node: Node) -> bool:
    return node.type == "block" or node.type.endswith("_statement")


class Statements(Choices):
    result = UNSTATED
    """What the function at hand returns."""

    def body(self, node: Node | None) -> Block:
        """Of a function."""
        if node is None or node.type == "block":
            return self.statement(node)
        value = operands(node)[0] if node.type == "arrow_expression_clause" else node
        return self.effect(value) if self.result.kind == "none" else self._returned(value, line_of(value))

    @contextmanager
    def scope(self) -> Iterator[None]:
        """No local may hide another, so scopes only tell locals from members."""
        outer, self.locals = self.locals, self.locals.new_child()
        yield
        self.locals = outer

    def block(self, statements: Sequence[Node]) -> Block:
        functions = [one for one in statements if one.type == "local_function_statement"]
        targets = [self.declare(part(one, "name"), self.types.of(part(one, "type"))) for one in functions]
        rest = self._in_order([one for one in statements if one.type != "local_function_statement"])
        # They can be called from anywhere in the block, and see all its variables.
        closures = (code.Lambda(self.closure(one), line=line_of(one), text=name_of(one)) for one in functions)
        return (*(code.Assign(*pair, True, line=pair[1].line) for pair in zip(targets, closures, strict=True)), *rest)

    def _in_order(self, statements: Sequence[Node]) -> Block:
        found: list[code.Node] = []
        for position, node in enumerate(statements):
            if node.type == "local_declaration_statement" and has_token(node, "using"):
                held = self.statement(node)
                return (*found, *_holding(held, self._in_order(statements[position + 1 :])))
            found += self.statement(node)
        return tuple(found)

    def statement(self, node: Node | None) -> Block:
        if node is None or node.type == "empty_statement":
            return ()
        lower: Callable[[Node], Block] | None = getattr(self, f"_{node.type}", None)
        if lower:
            return lower(node)
        inner = (each for one in children(node) if _is_statement(one) for each in self.statement(one))
        return (code.Unread(tuple(inner), **at(node)),)

    def _block(self, node: Node) -> Block:
        with self.scope():
            return self.block(children(node))

    def _checked_statement(self, node: Node) -> Block:
        outer, self.checking = self.checking, node.children[0].type
        block = self.statement(children(node)[0])
        self.checking = outer
        return block

    def _goto_statement(self, node: Node) -> Block:
        """Nothing is known of how the function ends from here."""
        return (code.Return(code.Unread(**at(node)), line=line_of(node)),)

    def _labeled_statement(self, node: Node) -> Block:
        return self.statement(children(node)[-1])

    def _local_declaration_statement(self, node: Node) -> Block:
        found = self._declaration(children(node, "variable_declaration")[0])
        return found if has_token(node, "using") else tuple(step for one in found for step in self._assigned(one))

    def _declaration(self, node: Node) -> Block:
        stated, found = self.types.of(part(node, "type")), []
        for one in children(node, "variable_declarator"):
            given = after_token(one, "=")
            value = self.value(given, stated) if given else code.Unset(line=line_of(one))
            type_: Type = self.type_of(value) if stated is UNSTATED else stated
            found.append(code.Assign(self.target(children(one)[0], type_, declares=True), value, True, **at(one)))
        return tuple(found)

    def _expression_statement(self, node: Node) -> Block:
        return self.effect(operands(node)[0])

    def effect(self, node: Node) -> Block:
        """Of an expression whose value nothing takes."""
        if node.type == "throw_expression":
            return (self.throw(node),)
        if node.type == "postfix_unary_expression" and not has_token(node, "!"):
            return (self.stepped(node),)
        if node.type == "assignment_expression" and source(part(node, "left")) == "_" and "_" not in self.locals:
            return self.effect(part(node, "right"))
        value = self.expression(node)
        return checks_of(value) or self._assigned(value)

    def _return_statement(self, node: Node) -> Block:
        given = operands(node)
        return self._returned(given[0], line_of(node)) if given else (code.Return(line=line_of(node)),)

    def _returned(self, node: Node, line: int) -> Block:
        value = self.expression(node, self.result)
        return self._delivered(value, lambda one: code.Return(one, line=line if one is value else one.line))

    def _assigned(self, node: code.Node) -> Block:
        if not isinstance(node, code.Assign) or not code.dotted(node.target):
            return (node,)
        return self._delivered(
            node.value, lambda one: replace(node, value=one, line=node.line if one is node.value else one.line)
        )

    def _delivered(self, value: code.Node, take: Callable[[code.Node], code.Node]) -> Block:
        """The checks and the arms of a switch within a value become statements, which advice tells apart."""
        if isinstance(value, code.After) and isinstance(value.steps[-1], code.Raise):
            return value.steps
        if isinstance(value, code.After) and (isinstance(value.steps[-1], code.If) or value.value in self.arms):
            return (*value.steps, *self._delivered(value.value, take))
        if isinstance(value, code.Choice) and value in self.arms:
            ways = self._delivered(value.then, take), self._delivered(value.otherwise, take)
            check = code.If(value.test, ways[0], line=value.test.line)
            return (check, *ways[1]) if isinstance(ways[0][-1], code.Return) else (replace(check, otherwise=ways[1]),)
        return (take(value),)

    def _throw_statement(self, node: Node) -> Block:
        return (self.throw(node),)

    def _yield_statement(self, node: Node) -> Block:
        if has_token(node, "break"):
            return (code.Return(line=line_of(node)),)
        return (code.Yield(self.value(operands(node)[0], item_of(self.result)), **at(node)),)

    def _break_statement(self, node: Node) -> Block:
        return (code.Break(line=line_of(node)),)

    def _continue_statement(self, node: Node) -> Block:
        return (code.Continue(line=line_of(node)),)

    def _if_statement(self, node: Node) -> Block:
        test, then = self.expression(part(node, "condition")), self.statement(part(node, "consequence"))
        return (code.If(test, then, self.statement(node.child_by_field_name("alternative")), line=line_of(node)),)

    def _while_statement(self, node: Node) -> Block:
        with self.scope():
            test, body = self.expression(part(node, "condition")), self.statement(part(node, "body"))
        return (code.While(test, body, tests_first=node.type == "while_statement", line=line_of(node)),)

    _do_statement = _while_statement

    def _for_statement(self, node: Node) -> Block:
        with self.scope():
            start, given = self._clause(node, "initializer"), node.child_by_field_name("condition")
            test = self.expression(given) if given else code.Constant(True)
            body = self.statement(part(node, "body"))
            return (*start, code.While(test, body, self._clause(node, "update"), line=line_of(node)))

    def _clause(self, loop: Node, field: str) -> Block:
        parts = (one for one in loop.children_by_field_name(field) if one.is_named and not one.is_extra)
        blocks = (self._declaration(one) if one.type == "variable_declaration" else self.effect(one) for one in parts)
        return tuple(one for block in blocks for one in block)

    def _foreach_statement(self, node: Node) -> Block:
        items, stated = self.expression(part(node, "right")), self.types.of(node.child_by_field_name("type"))
        whole = without_null(self.type_of(items))
        with self.scope():
            type_ = item_of(whole) if stated is UNSTATED and whole.kind != "map" else stated
            target = self.target(part(node, "left"), type_, declares=True)
            item = code.Name(code.dotted(target), line=target.line, text=target.text)
            widened = self.converted(item, type_)
            start = () if widened is item else (code.Assign(item, widened, line=item.line),)
            body = (*start, *self.statement(part(node, "body")))
        if isinstance(target, code.Name) and any(isinstance(one, code.Lambda) for one in code.walk(body)):
            # Each round has its own variable, which a function may keep.
            body = (code.Scope((code.Assign(item, item, True, line=item.line), *body), line=item.line),)
        return (code.ForEach(target, items, body, line=line_of(node)),)

    def _try_statement(self, node: Node) -> Block:
        body, clauses = self.statement(part(node, "body")), children(node, "catch_clause")
        handlers = tuple(self._handler(one, is_last=one == clauses[-1]) for one in clauses)
        return (
            code.Try(body, handlers, always=self.statement(child(child(node, "finally_clause"))), line=line_of(node)),
        )

    def _handler(self, node: Node, *, is_last: bool) -> code.Handler:
        caught, line = child(node, "catch_declaration"), line_of(node)
        with self.scope():
            name = caught.child_by_field_name("name") if caught else None
            target = self.declare(name, UNSTATED) if name else None
            test = next(map(self.expression, children(child(node, "catch_filter_clause"))), None)
            body = self.statement(part(node, "body"))
        if test:
            # A later handler may take what this one lets pass.
            passed = code.Raise(line=line) if is_last else code.Unread(line=line, text=f"when ({test.text})")
            body = (code.If(test, body, (passed,), line=line),)
        return code.Handler((self.type_name(part(caught, "type")),) if caught else (), target, body, line=line)

    def _using_statement(self, node: Node) -> Block:
        with self.scope():
            given = operands(node)[0]
            held = self._declaration(given) if given.type == "variable_declaration" else (self.expression(given),)
            return _holding(held, self.statement(part(node, "body")))

    def _lock_statement(self, node: Node) -> Block:
        gate, body = operands(node)
        return (code.With(self.expression(gate), None, self.statement(body), locks=True, line=line_of(node)),)

    def _switch_statement(self, node: Node) -> Block:
        steps, subject = self.subject(part(node, "value"))
        branches: list[tuple[code.Node, Block]] = []
        default: Block = ()
        tests: list[code.Node] = []
        start: Block = ()
        is_default = False
        with self.scope():
            for section in children(part(node, "body")):
                if has_token(section, "default"):
                    is_default = True
                else:
                    test, start = self.case(subject, section)
                    tests.append(test)
                if body := self.block([one for one in children(section) if _is_statement(one)]):
                    branches += [(joined("or", tests), (*start, *body))] if tests else []
                    default, tests, start, is_default = body if is_default else default, [], (), False
        # No section runs on into the next, so they need not be nested.
        checks = (code.If(test, body, line=test.line) for test, body in branches)
        return (code.Scope((*steps, *checks, *default), breakable=True, line=line_of(node)),)


def _holding(resources: Block, body: Block) -> Block:
    for one in reversed(resources):
        value, target = (one.value, one.target) if isinstance(one, code.Assign) else (one, None)
        body = (code.With(value, target, body, line=one.line),)
    return body
