"""Methods, accessors, lambdas and local functions."""

from copy import copy

from tree_sitter import Node

from whichtests.languages.csharp.describing.reading import (
    after_token,
    at,
    attributes,
    child,
    children,
    end_of,
    line_of,
    name_of,
    source,
    within,
)
from whichtests.languages.csharp.describing.statements import Statements
from whichtests.languages.csharp.describing.types import TASKS, item_of, plain
from whichtests.languages.csharp.spelling import last_word, modifiers
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import UNSTATED, Function, Parameter, Type


def body_of(node: Node) -> Node | None:
    return node.child_by_field_name("body") or child(node, "block", "arrow_expression_clause")


class Code(Statements):
    def parameters(self, listed: Node | None) -> tuple[Parameter, ...]:
        if listed and listed.type == "implicit_parameter":
            return (Parameter(source(listed).removeprefix("@")),)
        found = [self.parameter(one) for one in children(listed, "parameter")]
        if listed and name_of(listed):
            whole = self.types.of(listed.child_by_field_name("type"))
            item = item_of(whole) if whole.kind == "list" else next(iter(whole.arguments), Type("any", name="object"))
            found.append(Parameter(name_of(listed), item, passing="rest"))
        return tuple(found)

    def parameter(self, node: Node) -> Parameter:
        type_, given, words = self.types.of(node.child_by_field_name("type")), after_token(node, "="), modifiers(node)
        if "out" in words:
            return Parameter(name_of(node), type_, code.Unset(text="out _"), writes_back="out")
        default = self.value(given, type_) if given else None
        if default and any(one.name.startswith("Caller") for one in attributes(node)):
            default = code.Unset(line=default.line, text=default.text)
        return Parameter(name_of(node), type_, default, writes_back="ref" if "ref" in words else "")

    def function(self, node: Node, name: str, parameters: tuple[Parameter, ...], result: Type) -> Function:
        is_async, body = "async" in modifiers(node), body_of(node)
        if is_async and last_word(result.name) in TASKS:
            result = result.arguments[0] if result.arguments else Type("none", name=result.name)
        inner = self.inside(parameters, result)
        return Function(
            name=name,
            path=self.file.path,
            line=line_of(node.child_by_field_name("name") or node),
            end_line=end_of(node),
            read_body=lambda: inner.body(body),
            parameters=parameters,
            result=result,
            is_async=is_async,
            is_generator=bool(
                body and b"yield" in (body.text or b"") and any(one.type == "yield_statement" for one in within(body))
            ),
            is_abstract=body is None,
            decorators=self.decorators(node),
            converts=True,
        )

    def inside(self, parameters: tuple[Parameter, ...], result: Type) -> "Code":
        inner = copy(self)
        types = {one.name: Type("list", (one.type,)) if one.passing == "rest" else one.type for one in parameters}
        inner.locals, inner.result = self.locals.new_child(types), result
        return inner

    def decorators(self, node: Node) -> tuple[code.Node, ...]:
        found = []
        for one in attributes(node):
            named = (
                code.Entry(
                    code.Constant(key), self.expression(value), line=line_of(value), text=f"{key} = {source(value)}"
                )
                for key, value in one.named.items()
            )
            name = code.Name(one.name, line=line_of(one.node), text=one.name)
            found.append(code.Call(name, (*map(self.expression, one.listed), *named), **at(one.node)))
        return tuple(found)

    def closure(self, node: Node, wanted: Type = UNSTATED) -> Function:
        result = self.types.of(node.child_by_field_name("type"))
        if wanted.kind == "function" and result is UNSTATED:
            result = wanted.arguments[0] if wanted.arguments else plain("void")
        listed = self.parameters(node.child_by_field_name("parameters"))
        if len(wanted.fields) == len(listed):
            listed = tuple(one._replace(type=taken.type) for one, taken in zip(listed, wanted.fields, strict=True))
        function = self.function(node, name_of(node), listed, result)
        function.is_public = function.is_reachable = False
        # It is read now, while the locals are those that it can see.
        function.body = function.read_body()
        return function
