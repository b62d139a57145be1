"""What a C# file defines. The language's `Semantics` gives these forms their meaning.

Constants are `None`, `bool`, `int` (an `int`), `float` (a `double`), `Decimal` and `str`. `Unset` stands for the
default of a type that may be a struct, and for the message of a `ThrowIf` guard.

| Source | Form |
|---|---|
| `+ - * / % & ^ << >> >>> ~`, and the bar | `Operation` with that operator. `-x` is `neg`, and `+x` is `pos` |
| The same in `checked` | `checked +`, `checked -`, `checked *`, `checked neg`, `checked cast`. Likewise `unchecked` |
| `== != < <= > >=`; `x is null` | `Compare`; `is` and `is not`. A class on the right of `==` is a type pattern |
| `(long)x`, `5L`, `1f`, `'a'` | `cast` of the value and `"long"`, `"float"`, `"char"` (from its code), `"string"`... |
| `(Colour)x` | `cast` of the value and a `Class` or an `Outside` |
| A number that a stated type takes | `convert` of the value, which may be null, and the type's keyword |
| A number beside one of unstated type | `like` of both: the first, as wide as the second |
| `x is T`, `x as T`, patterns | `is type` of the value and a `Class` or an `Outside`. Interfaces are in no lineage |
| `x.Value` of a stated `int?` | `value`. `HasValue` is `is not`. Where the type is not stated they stay members |
| `$"a{x}{y:N2}"` | `format` of all parts; `formatted` of a value and its format |
| `^1`; `a..b`; `new int[n]` | `from end`; `range`, with null for an open end; `array` of a size and an item |
| Arrays, `List`, `HashSet`, `Dictionary`, `[..]`, tuples | `Collection`: `list`, `set`, `map` or `tuple` |
| Any other `new T(...)` | `Call` with `constructs`. An initialiser assigns members, or calls `Add` |
| `out x`, `ref x` | The argument is a `Cell`, whose `value` the callee sets |
| `nameof`, `default`, `ThrowIf*`, `!`, `ConfigureAwait` | Worked out here |

Names of the library have no namespace and no type arguments, and keywords are preferred: `System.Int32.Parse` is the
member `Parse` of the name `int`. LINQ's methods are members. Records are classes: nothing says how they compare.
Operators and indexers of the project are the methods `operator +` and `this[]`, and are not called from here.

`Type.name` is the source's spelling, and `T?` is a union of `T` and `none`. Interfaces, `Guid`,
`CancellationToken` and tasks are `other`; type parameters and `object` are `any`. The result of an `async` function is
what its task gives: without any it is `none`, named `Task` or `void`. A constructor that `is_implied` has the
properties that an object initialiser sets as its parameters. Only what is `public` throughout `is_reachable`.
"""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from whichtests.errors import WhichtestsError
from whichtests.languages.csharp.describing import routes
from whichtests.languages.csharp.describing.classes import Described
from whichtests.languages.csharp.describing.functions import Code
from whichtests.languages.csharp.describing.names import File
from whichtests.languages.csharp.describing.outline import Outline, namespace_of, outlines
from whichtests.languages.csharp.describing.reading import (
    FUNCTIONS,
    child,
    children,
    end_of,
    line_of,
    name_of,
    one_line,
    source,
)
from whichtests.languages.csharp.describing.tests import read_tests
from whichtests.languages.csharp.syntax import first_version
from whichtests.languages.limits import Unreadable
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Definition, Function, Module
from whichtests.model.behaviours.surfaces import Registration


def describe(path: str, source: bytes) -> Module:
    return _Describer(path, source).module()


def read_parameters(text: str) -> Function:
    try:
        functions = describe("", f"public static class C {{ public static void f({text}\n) {{}} }}".encode()).functions
    except Unreadable:
        functions = []
    if len(functions) != 1 or not functions[0].parameters or not all(one.type.name for one in functions[0].parameters):
        raise WhichtestsError(f'cannot read the parameters {text!r}: write them as in "int qty, List<string> tags"')
    function = functions[0]
    function.name, function.owner, function.binding = "f", None, "function"
    for parameter in function.parameters:
        if parameter.type.kind in ("other", "named"):
            raise WhichtestsError(
                f"the type {parameter.type.name} of {parameter.name} is not known without source: use a type of the "
                "language, such as int, string[] or Dictionary<string, int>"
            )
    return function


class _Describer:
    def __init__(self, path: str, text: bytes) -> None:
        self._text, self._root = text, first_version(text)
        self._outlines = outlines(self._root)
        by_name: dict[str, list[Outline]] = defaultdict(list)
        for outline in self._outlines:
            by_name[outline.name].append(outline)
        usings = (one for one in children(self._root, "using_directive") if name_of(one))
        self._file = File(path, dict(by_name), {name_of(one): children(one)[-1] for one in usings})
        self._types = [Described(self._file, one) for one in self._outlines]
        self._functions = [function for one in self._types for function in one.functions]
        self._definitions: dict[str, Definition] = {one.type.name: one.type for one in reversed(self._types)}

    def module(self) -> Module:
        self._add_top_level_functions()
        registrations = list(self._add_endpoints())
        return Module(
            path=self._file.path,
            definitions=self._definitions,
            functions=sorted(self._functions, key=lambda function: function.line),
            has_namespaces=True,
            read_tests=lambda: [test for one in self._types for test in read_tests(self._file, one)],
            read_exports=self._exports,
            read_registrations=lambda: registrations,
        )

    def _exports(self) -> dict[str, str]:
        shown = (one for one in self._outlines if one.own_access in ("public", "protected"))
        return {f"{namespace_of(one.node)}.{one.name}": one.name for one in shown}

    def _add_top_level_functions(self) -> None:
        for node in filter(
            None, (child(one, "local_function_statement") for one in children(self._root, "global_statement"))
        ):
            function = self._definitions[name_of(node)] = Code(self._file, None, is_static=True).closure(node)
            self._functions.append(function)

    def _add_endpoints(self) -> Iterator[Registration]:
        """Gives those whose handler is no function of this file."""
        for route, call, name, handler, guards in routes.endpoints(self._root, self._text, self._outlines):
            outline = routes.holder_of(call, self._outlines)
            marks = tuple(code.Call(code.Name(source(one)), text=source(one)) for one in guards)
            function = self._handler(handler, outline) if handler else None
            if function and not function.route:
                function.name = function.name or f"{route.method} {route.address}"
                function.route, function.decorators = route, routes.guards((*marks, *function.decorators))
            else:
                middleware = tuple(one.text for one in routes.guards(marks))
                yield Registration(
                    *route, line_of(name), end_of(call), one_line(handler) if handler else "", middleware
                )

    def _handler(self, node: Node, outline: Outline | None) -> Function | None:
        if node.type in FUNCTIONS:
            self._functions.append(Code(self._file, outline, is_static=True).closure(node))
            return self._functions[-1]
        names = (source(node), f"{outline.name}.{source(node)}" if outline else "")
        return next((one for one in self._functions if one.name in names), None)
