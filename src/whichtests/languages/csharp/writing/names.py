"""The project's types as a test file names them, and the `using`s that this takes."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from whichtests.languages.csharp.describing.outline import Outline, outlines, type_parameters
from whichtests.languages.csharp.describing.reading import children, line_of, source
from whichtests.languages.csharp.semantics import errors, numbers
from whichtests.languages.csharp.semantics.conversions import is_parameter
from whichtests.languages.csharp.spelling import last_word, modifiers
from whichtests.languages.csharp.syntax import first_version
from whichtests.languages.table import plain_source
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.definitions import Class, Function
from whichtests.model.behaviours.scenarios import Assignment

LINQ, TASKS = "System.Linq", "System.Threading.Tasks"
_LIBRARY = {
    name: space
    for space, listed in {
        "System": "DateTime DateTimeOffset DateOnly TimeSpan Guid Func Action Predicate IFormatProvider Uri Type",
        "System.Collections.Generic": """
            List IList ICollection IEnumerable IReadOnlyList IReadOnlyCollection HashSet ISet IReadOnlySet Dictionary
            IDictionary IReadOnlyDictionary KeyValuePair IComparer IEqualityComparer
        """,
        "System.Globalization": "CultureInfo",
        "System.Threading": "CancellationToken",
        LINQ: "Enumerable",
        TASKS: "Task ValueTask",
        "Microsoft.Extensions.Logging.Abstractions": "NullLogger",
    }.items()
    for name in listed.split()
}
_KEYWORDS = numbers.NUMERIC | names("bool string object dynamic")
_OFTEN_TAKEN = names(
    "Range Index Path File Timer Version Task Action Random Record Assert Is Has Does Should Mock List"
)
_NAME = re.compile(r"(?<![\w.])(?<![\w>\])?] )(?:global::)?[^\W\d][\w.]*")
_MET_BY_INT = names("struct notnull unmanaged new() IComparable IEquatable INumber IConvertible IFormattable")


class UnwritableError(Exception):
    """A test would not compile. The text says why."""


class Names:
    def __init__(self, assignment: Assignment, namespace: str) -> None:
        self._assignment = assignment
        self._around = namespace.split(".")
        self._meanings: dict[str, str] = {}
        self._outlines = cache(self._read_outlines)
        self.usings: set[str] = set()

    def _read_outlines(self, path: str) -> list[Outline]:
        return outlines(first_version(plain_source(self._assignment.tree.read(path) or b"")))

    def _outline(self, of: Class) -> Outline:
        return next(one for one in self._outlines(of.path) if (one.name, line_of(one.node)) == (of.name, of.line))

    def library(self, name: str) -> str:
        if not (space := _LIBRARY.get(name) or errors.namespace_of(name)):
            raise UnwritableError(f"the namespace of {name} is not known")
        self.usings.add(space)
        return name

    def declared(self, path: str, name: str) -> str:
        """A type of this file, or a member of one."""
        outermost, unit = name.partition(".")[0], self._assignment.program.facts(path).unit
        space = next((one.namespace for one in (unit.declared if unit else ()) if one.name == outermost), "")
        # Tests that mirror the code's folders have namespaces of the same names.
        spaces = (*self._around, *space.split(".")[1:])
        is_taken = outermost in (*spaces, *_OFTEN_TAKEN) or self._meanings.setdefault(outermost, space) != space
        if is_taken:
            return f"global::{space}{'.' * bool(space)}{name}"
        self.usings |= {space} - {""}
        return name

    def of_class(self, of: Class) -> str:
        """With `int` for each type parameter."""
        chain = [*self._outline(of).chain()][::-1]
        words = [one.name.rpartition(".")[2] + _type_arguments(one.node, of.name) for one in chain]
        return self.declared(of.path, of.name).removesuffix(of.name) + ".".join(words)

    def of_method(self, function: Function) -> str:
        name = function.name.rpartition(".")[2]
        for entry in self._outline(function.owner).entries if function.owner else ():
            if line_of(entry.child_by_field_name("name") or entry) == function.line:
                block = entry.parent.parent if entry.parent and entry.parent.type == "extension_body" else None
                both = (_type_arguments(one, name) for one in (block, entry) if one)
                return name + "".join(both).replace("><", ", ")
        return name

    def required(self, of: Class) -> set[str]:
        members = ((name, one) for base in self.lineage(of) for name, one in self._outline(base).members.items())
        return {name for name, one in members if "required" in modifiers(one.node)}

    def lineage(self, of: Class | None) -> Iterator[Class]:
        seen = set()
        while of and of not in seen:
            seen.add(of)
            yield of
            of = self.find(of.path, of.bases[0].text) if of.bases else None

    def find(self, path: str, spelling: str) -> Class | None:
        program, name = self._assignment.program, spelling.partition("<")[0].rstrip("?")
        first, *rest = name.split(".")
        module = program.module(path)
        found = (module and module.definitions.get(first)) or program.starred(path, first)
        if isinstance(found, Class) and rest and (holder := program.module(found.path)):
            found = holder.definitions.get(".".join((found.name, *rest)))
        return found if isinstance(found, Class) else None

    def type(self, path: str, spelling: str) -> str:
        def name(found: re.Match[str]) -> str:
            if found[0] in _KEYWORDS or found[0].startswith(("System.", "global::")):
                return found[0]
            if of := self.find(path, found[0]):
                if not of.is_reachable:
                    raise UnwritableError(f"{of.name} is not public")
                return self.declared(of.path, of.name)
            return "int" if is_parameter(found[0]) else self.library(found[0])

        if not spelling:
            raise UnwritableError("a type is not known")
        return _NAME.sub(name, spelling)


def _type_arguments(declaration: Node, name: str) -> str:
    for clause in children(declaration, "type_parameter_constraints_clause"):
        for one in children(clause, "type_parameter_constraint"):
            if source(one) not in _MET_BY_INT and last_word(source(one)) not in _MET_BY_INT:
                raise UnwritableError(f"{name} needs a type argument that is {source(one)}")
    count = len(type_parameters(declaration))
    return f"<{', '.join(['int'] * count)}>" if count else ""
