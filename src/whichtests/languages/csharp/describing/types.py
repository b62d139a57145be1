"""Types as the source states them."""

import re
from collections.abc import Callable, Collection

from tree_sitter import Node

from whichtests.languages.csharp.describing.reading import children, one_line, part
from whichtests.languages.csharp.spelling import last_word
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.definitions import UNSTATED, Field, Kind, Type

KEYWORDS = {"String": "string", "Boolean": "bool", "Object": "object", "Char": "char", "Decimal": "decimal"}
KEYWORDS |= {"Double": "double", "Single": "float", "Byte": "byte", "SByte": "sbyte", "Int16": "short", "Int32": "int"}
KEYWORDS |= {"Int64": "long", "UInt16": "ushort", "UInt32": "uint", "UInt64": "ulong"}
NUMBERS = ("sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "float", "double", "decimal")
"""The narrowest first."""
TASKS = ("Task", "ValueTask")
_PLAIN: dict[str, Kind] = {
    **dict.fromkeys(NUMBERS[:8], "int"),
    "float": "float",
    "double": "float",
    "decimal": "decimal",
    "BigInteger": "bigint",
    "bool": "bool",
    "string": "text",
    "object": "any",
    "dynamic": "any",
    "void": "none",
    "char": "char",
    "DateTime": "datetime",
    "DateTimeOffset": "datetime",
    "DateOnly": "date",
    "TimeSpan": "duration",
    **dict.fromkeys(names("nint nuint Task ValueTask CancellationToken Guid"), "other"),
    "Action": "function",
}
_GENERIC: dict[str, Kind] = {
    **dict.fromkeys(names("List IList ICollection IEnumerable IReadOnlyList IReadOnlyCollection"), "list"),
    **dict.fromkeys(names("HashSet ISet IReadOnlySet"), "set"),
    **dict.fromkeys(names("Dictionary IDictionary IReadOnlyDictionary"), "map"),
    **dict.fromkeys(names("Func Action Predicate"), "function"),
    **dict.fromkeys(names("Task ValueTask Expression Span ReadOnlySpan"), "other"),
}
_INTERFACE = re.compile(r"I[A-Z][A-Z0-9]*[a-z]")


def is_interface(spelled: str) -> bool:
    """By the convention, since it may be declared anywhere."""
    return bool(_INTERFACE.match(last_word(spelled)))


def role_of(type_: Type) -> str:
    """The name under which `contacts.py` knows its members."""
    word = last_word(type_.name) if type_.kind in ("named", "other") else ""
    if is_interface(word) and word.endswith("Repository"):
        return "IRepository"
    return "DbContext" if word.endswith(("DbContext", "Db")) else word


def plain(name: str) -> Type:
    return Type(_PLAIN[name], name=name)


def without_null(type_: Type) -> Type:
    return type_.arguments[0] if type_.kind == "union" else type_


def item_of(type_: Type) -> Type:
    """What indexing it gives."""
    type_ = without_null(type_)
    return type_.arguments[-1] if type_.kind in ("list", "set", "map") else UNSTATED


class Types:
    def __init__(self, path: str, variables: Collection[str], qualified: Callable[[str], str]) -> None:
        """`qualified` gives a nested type the name that it has outside its holder."""
        self._path, self._variables, self._qualified = path, variables, qualified

    def of(self, node: Node | None) -> Type:
        if node is None or node.type == "implicit_type":
            return UNSTATED
        if node.type in ("ref_type", "scoped_type"):
            return self.of(part(node, "type"))
        if node.type == "nullable_type":
            return _nullable(self.of(part(node, "type")))
        if node.type == "array_type" and "," not in one_line(part(node, "rank")):
            item = self.of(part(node, "type"))
            return Type("bytes", name="byte[]") if item.name == "byte" else Type("list", (item,), name=f"{item.name}[]")
        if node.type == "tuple_type":
            return Type("tuple", tuple(self.of(part(one, "type")) for one in children(node)), name=one_line(node))
        if node.type in ("identifier", "predefined_type", "generic_name", "qualified_name", "alias_qualified_name"):
            return self._named(node)
        return Type("other", name=one_line(node))

    def _named(self, node: Node) -> Type:
        spelled, last = one_line(node), node.child_by_field_name("name") or node
        word = KEYWORDS.get(last_word(spelled), last_word(spelled))
        if spelled in self._variables:
            return Type("any", name=spelled)
        own = self._qualified(spelled.partition("<")[0]) if last == node else ""
        given = tuple(map(self.of, children(children(last)[-1]))) if last.type == "generic_name" else ()
        if given:
            spelled = f"{spelled.partition('<')[0]}<{', '.join(one.name for one in given)}>"
        if not own and not given and word in _PLAIN:
            return plain(word)
        if not own and given and word == "Nullable":
            return _nullable(given[0])
        if not own and given and word in _GENERIC:
            results = {"Func": given[-1:], "Action": (plain("void"),), "Predicate": (plain("bool"),)}
            taken = (
                tuple(Field("", one) for one in (given[:-1] if word == "Func" else given)) if word in results else ()
            )
            return Type(_GENERIC[word], results.get(word, given), fields=taken, name=spelled)
        spelled = own + spelled[len(word) :] if own else spelled
        return Type("other" if is_interface(word) else "named", given, name=spelled, path=self._path)


def _nullable(type_: Type) -> Type:
    return Type("union", (type_, Type("none", values=(None,), name="null")), name=f"{type_.name}?")
