"""What a JavaScript or TypeScript file defines."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from whichtests.errors import WhichtestsError
from whichtests.languages.javascript import components
from whichtests.languages.javascript.definitions import CLASSES, FUNCTIONS
from whichtests.languages.javascript.describing import jsdoc, markup, routes
from whichtests.languages.javascript.describing.attached import attached
from whichtests.languages.javascript.describing.changes import Changes
from whichtests.languages.javascript.describing.classes import Classes
from whichtests.languages.javascript.describing.expressions import required
from whichtests.languages.javascript.describing.functions import Functions, narrowed
from whichtests.languages.javascript.describing.reading import (
    CALLABLES,
    DECLARATIONS,
    arguments_of,
    at,
    bound_names,
    key_of,
    line_of,
    one_line,
)
from whichtests.languages.javascript.describing.tests import read_tests
from whichtests.languages.javascript.describing.types import Types
from whichtests.languages.javascript.module import ModuleWalker
from whichtests.languages.javascript.reader import parse_script
from whichtests.languages.javascript.syntax import bare, children, has_token, part, source
from whichtests.languages.limits import Unreadable
from whichtests.languages.parsing import Kinds
from whichtests.model import paths
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Alias, Definition, Function, Module, Variable
from whichtests.model.behaviours.values import INERT, UNDEFINED
from whichtests.model.chains import IMPORT
from whichtests.model.facts import DEFAULT_EXPORT

_TYPES = ("type_alias_declaration", "interface_declaration")
_TYPEDEF = re.compile(r"@typedef\s++\{.*\}\s*+([\w$]+)")


def describe(path: str, source: bytes) -> Module:
    extension = paths.extension(path)
    if extension in components.EXTENSIONS:
        script, _, extension = components.split(source)
        module = _Describer(path, *parse_script(script, extension)).module()
        module.read_markup = lambda: markup.in_template(source)
        return module
    return _Describer(path, *parse_script(source, extension)).module()


def read_parameters(text: str) -> Function:
    try:
        statements = children(parse_script(f"function f({text}\n) {{}}".encode(), ".ts")[1])
    except Unreadable:
        statements = []
    function = Functions("", Types("", (), {})).named(statements[0], "f") if len(statements) == 1 else None
    if function is None or not function.parameters:
        raise WhichtestsError(f'cannot read the parameters {text!r}: write them as in "qty:number,tags:string[]"')
    for parameter in function.parameters:
        if parameter.type.kind == "other":
            raise WhichtestsError(
                f"the type {parameter.type.name} of {parameter.name} is not known without source: use a type of the "
                "language, such as number, string[] or { id: string }"
            )
    return function


class _Describer:
    def __init__(self, path: str, text: bytes, root: Node, kinds: Kinds) -> None:
        self._path, self._text, self._root = path, text, root
        self._walker = ModuleWalker(text, kinds)
        self._walker.walk(root)
        self._statements = [one.child_by_field_name("declaration") or one for one in children(root)]
        exported = {chain[0]: name for name, chain in self._walker.exports.items() if len(chain) == 1}
        originals = _originals(self._statements)
        self._exported = {originals[own]: name for own, name in exported.items() if own in originals} | exported
        self._comments = [source(one) for one in root.children if one.type == "comment" and "@typedef" in source(one)]
        self._type_nodes = _type_nodes(self._statements)
        typedefs = _TYPEDEF.findall("\n".join(self._comments))
        self._types = Types(path, {*self._walker.drafts, *self._walker.facts.aliases, *typedefs}, self._type_nodes)
        self._functions = Functions(path, self._types)
        self._changes = Changes(root, text)
        self._classes = Classes(self._functions, self._changes)
        self._definitions: dict[str, Definition] = {}
        self._placed: list[Function] = []
        self._overloads: dict[str, list[Node]] = defaultdict(list)

    def module(self) -> Module:
        for statement in self._statements:
            self._statement(statement)
        self._fill_tables()
        self._add_imports()
        self._add_routes()
        exports = {
            name: chain[0] if chain[0] in self._definitions else "" for name, chain in self._walker.exports.items()
        }
        exports |= {f"* from {specifier}": "" for specifier in self._walker.facts.stars}
        self._walker.release()
        types = {name: self._types.alias(name) for name in self._type_nodes if " " not in name}
        for comment in self._comments:
            types |= {one.name: Alias(name=one.name, type=one.type) for one in jsdoc.typedefs(comment, self._types)}
        return Module(
            path=self._path,
            definitions={**types, **self._definitions},
            types=types,
            functions=sorted(self._placed, key=lambda function: function.line),
            read_tests=lambda: read_tests(self._root, self._functions),
            read_exports=lambda: exports,
            read_registrations=lambda: routes.registrations(self._root, self._text),
            read_markup=lambda: () if self._path.endswith(".ts") else markup.in_script(self._root),
        )

    def _statement(self, node: Node) -> None:
        name = source(node.child_by_field_name("name"))
        if node.type in DECLARATIONS:
            for declarator in children(node):
                self._declarator(declarator)
        elif node.type == "function_signature":
            self._overloads[name].append(node)
        elif node.type in FUNCTIONS or node.type in CLASSES:
            self._define(name, node, node)
        elif node.type == "enum_declaration":
            enumeration = self._definitions[name] = self._classes.enumeration(node, name)
            enumeration.is_public = enumeration.is_reachable = name in self._exported
        elif node.type == "export_statement" and has_token(node, "default", "="):
            self._export(DEFAULT_EXPORT, children(node)[-1])
        elif node.type == "expression_statement":
            self._commonjs(children(node)[0])

    def _declarator(self, node: Node) -> None:
        target, value = part(node, "name"), node.child_by_field_name("value")
        if target.type == "identifier":
            self._define(source(target), node, value and self._walker.export_targets(value)[1])
            return
        if value is None or (required(value) and all(map(self._walker.facts.aliases.get, bound_names(target)))):
            return
        unpacking = self._functions.code().block([node.parent or node])
        for name in bound_names(target):
            variable = self._variable(name, node, _after(unpacking, name, line_of(node)))
            variable.is_changed = self._changes.changes(name, value)

    def _commonjs(self, assignment: Node) -> None:
        names, value = self._walker.export_targets(assignment)
        if names == [""] and value.type == "object" and DEFAULT_EXPORT not in self._exported:
            for entry in children(value):
                if name := key_of(entry.child_by_field_name("key") or entry.child_by_field_name("name")):
                    self._export(name, entry.child_by_field_name("value") or entry)
        elif names and source(value) not in ("void 0", "undefined"):
            self._export(names[0] or DEFAULT_EXPORT, value)
        elif not names and (found := attached(assignment)):
            name, function = found[0], self._function(found[1], found[0], found[0])
            # It needs a receiver that only the file's own code knows how to make.
            function.is_reachable, function.is_public = False, not name.rpartition(".")[2].startswith("_")

    def _export(self, name: str, value: Node) -> None:
        value = bare(value)
        if value.type == "identifier":
            return
        if name == DEFAULT_EXPORT and (value.type in FUNCTIONS or value.type in CLASSES):
            name = source(value.child_by_field_name("name")) or name
        self._define(name, value, value)

    def _define(self, name: str, node: Node, value: Node | None) -> None:
        value = value and bare(value)
        is_repeated = name in self._definitions
        if value and value.type in CLASSES:
            self._definitions[name], members = self._classes.describe(value, name, is_exported=name in self._exported)
            self._placed += members
        elif value and value.type in CALLABLES:
            function = self._definitions[name] = self._function(value, name, name)
            self._type_by_annotation(function, node)
            is_repeated |= () in self._changes.writes(name)
        else:
            if value:
                self._functions_in(name, value)
            lowered = self._functions.code().expression(value) if value else code.Unread(**at(node))
            lowered = code.Constant(INERT, line=lowered.line) if _only_logs(lowered) else lowered
            self._variable(name, node, lowered).is_changed = self._changes.changes(name, value)
        if is_repeated:
            self._variable(name, node, code.Unread(line=line_of(node))).is_changed = True

    def _variable(self, name: str, node: Node, value: code.Node) -> Variable:
        stated = self._types.of(node.child_by_field_name("type"))
        variable = Variable(name=name, path=self._path, line=line_of(node), value=value, type=stated)
        self._definitions[name] = variable
        return variable

    def _function(self, node: Node, name: str, holder: str) -> Function:
        this = holder if holder != name and node.type != "arrow_function" else ""
        function = self._functions.named(node, name, this, self._overloads.pop(name, []))
        function.is_public = function.is_reachable = holder in self._exported
        function.route = routes.by_convention(self._path, self._exported.get(name, ""))
        self._placed.append(function)
        return function

    def _type_by_annotation(self, function: Function, declarator: Node) -> None:
        """`const check: Check = (value) => ...` takes the types of its parameters from `Check`."""
        stated = next(iter(children(declarator.child_by_field_name("type"))), None)
        if stated and (aliases := self._type_nodes.get(source(stated).partition("<")[0])):
            stated = aliases[0].child_by_field_name("value")
        if stated and stated.type == "function_type":
            function.parameters = narrowed(function.parameters, self._functions.parameters(stated, "", {}))

    def _functions_in(self, name: str, value: Node) -> None:
        """The methods of an object, or the function that a call wraps."""
        given = arguments_of(value) if value.type == "call_expression" else []
        # `validated(schema, async (data) => ...)`, but not `text.replace(pattern, (found) => ...)`
        is_last = given and given[-1].type in FUNCTIONS and value.children[0].type == "identifier"
        wrapped = given[-1] if is_last and given[0].type not in FUNCTIONS else next(iter(given), value)
        wrapper = one_line(value.children[0]) if wrapped is not value else ""
        if wrapped.type in FUNCTIONS and not wrapper.endswith((".map", ".filter", ".reduce", ".find", ".then")):
            self._function(wrapped, name, name).wrapped_by = wrapper
        elif wrapped.type == "object" and wrapper in ("", "Object.freeze"):
            for key, method in _methods(wrapped):
                self._function(method, f"{name}.{key}", name)

    def _fill_tables(self) -> None:
        """A table that is only changed while the file loads is a constant to its functions."""
        statements: dict[int, Node] = {}
        tables = []
        for declaration in (one for one in self._statements if one.type in DECLARATIONS and len(children(one)) == 1):
            variable = self._definitions.get(source(part(children(declaration)[0], "name")))
            if (
                isinstance(variable, Variable)
                and variable.is_changed
                and (found := self._changes.fillers(variable.name))
            ):
                statements |= {one.start_byte: one for one in (declaration, *found)}
                tables.append(variable)
        declared = (code.Assign(code.Name(one.name), code.Constant(UNDEFINED), declares=True) for one in tables)
        filling = (*declared, *self._functions.code().block([statements[at] for at in sorted(statements)]))
        for variable in tables:
            variable.value, variable.is_changed = _after(filling, variable.name, variable.line), False

    def _add_imports(self) -> None:
        for name, chains in self._walker.facts.aliases.items():
            head, *steps = chains[0]
            if name not in self._definitions and len(chains) == 1 and head.startswith(IMPORT):
                self._variable(name, self._root, code.Imported(head[1:], tuple(steps), line=1, text=name))
        if self._walker.facts.is_its_default and "exports" not in self._definitions:
            itself = code.Imported(f"./{paths.basename(self._path)}", line=1, text="exports")
            self._variable("exports", self._root, itself)
            self._variable(
                "module", self._root, code.Collection("map", (code.Entry(code.Constant("exports"), itself),))
            )

    def _add_routes(self) -> None:
        for route, handler, middleware in routes.registered(self._root, self._text):
            if handler.type != "identifier":
                placed = self._function(handler, f"{route.method} {route.address}", "")
                placed.route, placed.decorators = route, tuple(map(self._functions.code().expression, middleware))
            elif isinstance(function := self._definitions.get(source(handler)), Function):
                function.route = function.route or route


def _after(statements: code.Block, name: str, line: int) -> code.Node:
    """What a name holds after these have run in a scope of their own."""
    values = code.Comprehension("list", (*statements, code.Yield(code.Name(name, line=line, text=name))))
    return code.Index(values, code.Constant(0), line=line, text=name)


def _only_logs(value: code.Node) -> bool:
    """`isVerbose ? (...words) => console.log(...words) : () => {}`"""

    def is_silent(option: code.Node) -> bool:
        if not isinstance(option, code.Lambda):
            return code.dotted(option).startswith("console.")
        acts = (one.value if isinstance(one, code.Return) else one for one in option.function.body)
        return all(isinstance(act, code.Call) and is_silent(act.callee) for act in acts)

    return isinstance(value, code.Choice) and is_silent(value.then) and is_silent(value.otherwise)


def _methods(literal: Node) -> Iterator[tuple[str, Node]]:
    for entry in children(literal):
        key = key_of(entry.child_by_field_name("key") or entry.child_by_field_name("name"))
        value = bare(entry.child_by_field_name("value") or entry)
        if key and key.isidentifier() and value.type in CALLABLES and not has_token(value, "get", "set"):
            yield key, value


def _originals(statements: list[Node]) -> dict[str, str]:
    """`const persist = persistImpl as Persist` is a second name for the same function."""
    constants = (one for node in statements if has_token(node, "const") for one in children(node))
    values = ((one, one.child_by_field_name("value")) for one in constants if one.type == "variable_declarator")
    return {
        source(part(one, "name")): source(bare(value))
        for one, value in values
        if value and bare(value).type == "identifier"
    }


def _type_nodes(statements: list[Node]) -> dict[str, list[Node]]:
    nodes: dict[str, list[Node]] = {}
    for node in statements:
        if node.type in _TYPES:
            nodes.setdefault(source(part(node, "name")), []).append(node)
        for declarator in children(node) if node.type == "lexical_declaration" else ():
            nodes[f"typeof {source(part(declarator, 'name'))}"] = declarator.children_by_field_name("value")
    return nodes
