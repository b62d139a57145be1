"""Calls, and the expressions that make objects and collections."""

from tree_sitter import Node

from whichtests.languages.csharp.describing.patterns import Patterns
from whichtests.languages.csharp.describing.reading import (
    at,
    child,
    children,
    has_token,
    name_of,
    operands,
    part,
    source,
)
from whichtests.languages.csharp.describing.types import TASKS, item_of, plain, without_null
from whichtests.languages.csharp.spelling import last_word
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import UNSTATED, Type

_SHAPES: dict[str, code.Shape] = {"list": "list", "set": "set", "map": "map"}
_MADE_BY = {"CreateClient": "HttpClient", "CreateCommand": "DbCommand", "CreateConnection": "DbConnection"}


class Creation(Patterns):
    def unread(self, node: Node) -> code.Node:
        parts = (one for one in operands(node) if not one.type.endswith(("_type", "_list")))
        return code.Unread(tuple(map(self.expression, parts)), **at(node))

    def arguments(self, listed: Node | None) -> tuple[code.Node, ...]:
        return tuple(map(self._argument, children(listed, "argument")))

    def _argument(self, node: Node, wanted: Type = UNSTATED) -> code.Node:
        given = operands(node)[-1]
        if given.type == "declaration_expression" and (name := given.child_by_field_name("name")):
            value: code.Node = code.Out(self.declare(name, self.types.of(part(given, "type"))), True, **at(node))
        elif source(given) == "_" and has_token(node, "out"):
            value = code.Out(code.Name("_"), True, **at(node))
        elif has_token(node, "out", "ref"):
            value = code.Out(self.expression(given), is_read=has_token(node, "ref"), **at(node))
        else:
            value = self.expression(given, wanted)
        return code.Entry(code.Constant(name_of(node)), value, **at(node)) if name_of(node) else value

    def _invocation_expression(self, node: Node, wanted: Type) -> code.Node:
        function, listed = part(node, "function"), part(node, "arguments")
        if source(function) == "nameof":
            return self.typed(code.Constant(last_word(source(listed)[1:-1]).lstrip("@"), **at(node)), plain("string"))
        callee = self.expression(function)
        if isinstance(callee, code.Member) and callee.name == "ConfigureAwait":
            return callee.owner
        result = self.type_of(callee)
        if result.kind == "function":
            result = result.arguments[0] if result.arguments else UNSTATED
        elif isinstance(callee, code.Member) and callee.name in _MADE_BY and result is UNSTATED:
            result = Type("other", name=_MADE_BY[callee.name])
        arguments, taken = self.arguments(listed), without_null(self.type_of(callee)).fields
        if len(taken) == len(arguments) and code.dotted(callee) in self.locals:
            arguments = tuple(self.converted(one, field.type) for one, field in zip(arguments, taken, strict=True))
        generic = "".join(source(child(function.child_by_field_name("name") or function, "type_argument_list")).split())
        return self.typed(code.Call(callee, arguments, generic=generic, **at(node)), result)

    def _await_expression(self, node: Node, wanted: Type) -> code.Node:
        value = self.expression(operands(node)[-1])
        task = self.type_of(value)
        result = task.arguments[0] if last_word(task.name) in TASKS and task.arguments else UNSTATED
        return self.typed(code.Await(value, **at(node)), result)

    def _object_creation_expression(self, node: Node, wanted: Type) -> code.Node:
        stated = node.child_by_field_name("type")
        type_ = without_null(self.types.of(stated) if stated else wanted)
        arguments, entries = (
            self.arguments(child(node, "argument_list")),
            children(child(node, "initializer_expression")),
        )
        if type_.kind in _SHAPES and not arguments and not any(map(_sets_member, entries)):
            return self._collection(node, type_, entries)
        if stated:
            maker = self.type_name(stated)
        else:
            is_known = type_ is not UNSTATED and type_.name not in self.variables and type_.kind != "tuple"
            maker = self.named_type(type_.name, node) if is_known else code.Unread(**at(node))
            maker.text = type_.name or "new"
        made = self.typed(code.Call(maker, arguments, True, **at(node)), type_)
        made = self.operation("convert", made, type_.name, type_) if type_.kind in _SHAPES else made
        if not entries:
            return made
        steps, name = self.copied(made)
        return self.typed(code.After((*steps, *self._filled(name, entries)), name, **at(node)), type_)

    _implicit_object_creation_expression = _object_creation_expression

    def _filled(self, owner: code.Node, entries: list[Node]) -> code.Block:
        steps: list[code.Node] = []
        for entry in entries:
            if entry.type != "assignment_expression":
                given = children(entry) if entry.type == "initializer_expression" else [entry]
                steps.append(
                    code.Call(code.Member(owner, "Add", text="Add"), tuple(map(self.expression, given)), **at(entry))
                )
                continue
            left, right = part(entry, "left"), part(entry, "right")
            target: code.Node = code.Member(owner, source(left).removeprefix("@"), **at(left))
            if left.type != "identifier":
                target = code.Index(owner, self.expression(children(left)[0]), **at(left))
            if right.type == "initializer_expression":
                steps += self._filled(target, children(right))
            else:
                steps.append(code.Assign(target, self.expression(right), **at(entry)))
        return tuple(steps)

    def _collection(self, node: Node, type_: Type, entries: list[Node]) -> code.Node:
        item = item_of(type_)
        if type_.kind == "map":
            pairs = [children(one) for one in entries]
            if any(len(pair) != 2 for pair in pairs):
                return self.unread(node)
            keys = (children(key)[0] if key.type == "element_binding_expression" else key for key, _ in pairs)
            items: list[code.Node] = [
                code.Entry(self.value(key, type_.arguments[0]), self.value(pair[1], item), **at(key))
                for key, pair in zip(keys, pairs, strict=True)
            ]
        else:
            items = [self.value(one, item) for one in entries]
        return self.typed(code.Collection(_SHAPES.get(type_.kind, "list"), tuple(items), type_.name, **at(node)), type_)

    def value(self, node: Node, wanted: Type) -> code.Node:
        return self.converted(self.expression(node, wanted), wanted)

    def _collection_expression(self, node: Node, wanted: Type) -> code.Node:
        type_, entries = without_null(wanted), [children(one)[0] for one in children(node)]
        if last_word(type_.name) in ("ImmutableArray", "ImmutableList") and type_.arguments:
            type_ = type_._replace(kind="list")
        if type_.kind not in _SHAPES and type_ is not UNSTATED:
            return self.typed(code.Unread(tuple(map(self.expression, entries)), **at(node)), type_)
        return self._collection(node, type_, entries)

    def _expression_element(self, node: Node, wanted: Type) -> code.Node:
        return self.expression(operands(node)[0], wanted)

    def _spread_element(self, node: Node, wanted: Type) -> code.Node:
        return self.typed(code.Spread(self.expression(operands(node)[0]), **at(node)), wanted)

    def _initializer_expression(self, node: Node, wanted: Type) -> code.Node:
        is_list = without_null(wanted).kind == "list"
        return self._collection(node, without_null(wanted), children(node)) if is_list else self.unread(node)

    def _array_creation_expression(self, node: Node, wanted: Type) -> code.Node:
        stated, given = part(node, "type"), child(node, "initializer_expression")
        type_ = self.types.of(stated)
        if type_.kind != "list":
            return self.typed(self.unread(node), type_)
        if given:
            return self._collection(node, type_, children(given))
        size = child(part(stated, "rank"))
        if size is None:
            return self.typed(self.unread(node), type_)
        parts = self.expression(size), self.default(item_of(type_), size.start_point[0] + 1)
        return self.typed(code.Operation("array", parts, **at(node)), type_)

    def _implicit_array_creation_expression(self, node: Node, wanted: Type) -> code.Node:
        items = [self.expression(one) for one in children(child(node, "initializer_expression"))]
        item = self.widest(*items) if items else UNSTATED
        listed = code.Collection(
            "list", tuple(self.converted(one, item) for one in items), f"{item.name}[]", **at(node)
        )
        return self.typed(listed, Type("list", (item,)))

    def _tuple_expression(self, node: Node, wanted: Type) -> code.Node:
        given = [operands(one)[-1] for one in children(node)]
        types = wanted.arguments if wanted.kind == "tuple" else ()
        items = (self.value(one, types[at] if at < len(types) else UNSTATED) for at, one in enumerate(given))
        return code.Collection("tuple", tuple(items), **at(node))

    def _anonymous_object_creation_expression(self, node: Node, wanted: Type) -> code.Node:
        values = (one for one in children(node) if not (one.next_sibling and one.next_sibling.type == "="))
        return code.Unread(tuple(map(self.expression, values)), **at(node))

    def _with_initializer(self, node: Node, wanted: Type) -> code.Node:
        return self.expression(operands(node)[-1])


def _sets_member(entry: Node) -> bool:
    return entry.type == "assignment_expression" and part(entry, "left").type == "identifier"
