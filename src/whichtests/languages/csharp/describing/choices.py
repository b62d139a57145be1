"""The expressions that choose among values, or hold code of their own."""

from collections.abc import Sequence

from tree_sitter import Node

from whichtests.languages.csharp.describing.expressions import Expressions
from whichtests.languages.csharp.describing.patterns import after, always_holds
from whichtests.languages.csharp.describing.reading import (
    at,
    child,
    children,
    line_of,
    one_line,
    operands,
    part,
    source,
)
from whichtests.languages.csharp.describing.types import NUMBERS, plain, without_null
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import UNSTATED, Type


class Choices(Expressions):
    def _unified(self, values: Sequence[code.Node], wanted: Type) -> tuple[list[code.Node], Type]:
        """Alternatives all have the type of the widest number among them."""
        given = [one for one in values if not (isinstance(one, code.After) and isinstance(one.steps[0], code.Raise))]
        stated = {self.type_of(one).name for one in given}
        type_ = self.widest(*given)
        if type_ is UNSTATED and stated <= {"", *NUMBERS}:
            type_ = next((plain(one) for one in ("decimal", "double") if one in stated), type_)
        other = next((one for one in given if self.type_of(one) is UNSTATED), None)
        if type_ is UNSTATED and wanted is UNSTATED and other:
            return [self.like(one, other) for one in values], type_
        return [self.converted(one, type_) for one in values], type_

    def _throw_expression(self, node: Node, wanted: Type) -> code.Node:
        return code.After((self.throw(node),), code.Constant(None), **at(node))

    def _conditional_expression(self, node: Node, wanted: Type) -> code.Node:
        test, ways = self.expression(part(node, "condition")), (part(node, "consequence"), part(node, "alternative"))
        throws = [(self.throw(one),) if one.type == "throw_expression" else () for one in ways]
        if any(throws):
            value = self.expression(ways[bool(throws[0])], wanted)
            check = code.If(test, throws[0], throws[1], line=test.line)
            return self.typed(code.After((check,), value, **at(node)), self.type_of(value))
        (then, otherwise), type_ = self._unified([self.expression(one, wanted) for one in ways], wanted)
        return self.typed(code.Choice(test, then, otherwise, **at(node)), type_)

    def _switch_expression(self, node: Node, wanted: Type) -> code.Node:
        steps, subject = self.subject(operands(node)[0])
        arms = [
            (*self.case(subject, arm), self.expression(operands(arm)[-1], wanted))
            for arm in children(node, "switch_expression_arm")
        ]
        values, type_ = self._unified([value for *_, value in arms], wanted)
        found: code.Node = code.Unread(line=line_of(node), text=f"{subject.text} switch")
        for (test, start, _), value in zip(reversed(arms), reversed(values), strict=True):
            then = after(start, value)
            found = (
                then
                if always_holds(test)
                else code.Choice(test, then, found, line=test.line, text=f"the other arms of {subject.text} switch")
            )
            self.arms.update([] if found is then else [found])
        if isinstance(found, code.Choice):
            found.text = one_line(node)
        return self.typed(after(steps, found), type_)

    def _lambda_expression(self, node: Node, wanted: Type) -> code.Node:
        return code.Lambda(self.closure(node, without_null(wanted)), **at(node))

    _anonymous_method_expression = _lambda_expression

    def _query_expression(self, node: Node, wanted: Type) -> code.Node:
        """One source with filters and a projection is a loop. The rest has no form."""
        first, *middle, last = clauses = children(node)
        items = self.expression(operands(first)[-1])
        self.locals = self.locals.new_child()
        for name in (
            one.child_by_field_name("name") or child(one, "identifier")
            for one in children(node, "from_clause", "let_clause", "join_clause")
        ):
            self.locals[source(name)] = UNSTATED
        if last.type == "select_clause" and all(one.type == "where_clause" for one in middle):
            body: code.Node = code.Yield(self.expression(operands(last)[0]), line=line_of(last))
            for one in reversed(middle):
                body = code.If(self.expression(operands(one)[0]), (body,), line=line_of(one))
            loop = code.ForEach(self.name(part(first, "name")), items, (body,), line=line_of(node))
            found: code.Node = code.Comprehension("list", (loop,), **at(node))
        else:
            found = code.Unread(tuple(map(self.expression, clauses)), **at(node))
        self.locals = self.locals.parents
        return found
