"""Works out what a type's name stands for, and whether a value is of a type."""

from whichtests.cases.following.attempt import Building
from whichtests.model.behaviours.code import Imported
from whichtests.model.behaviours.definitions import UNSTATED, Alias, Class, Field, Type, Variable
from whichtests.model.behaviours.recipes import Callback, Construction, Made, Marker, Recipe, Reference, Unbuildable
from whichtests.model.behaviours.values import UNDEFINED, Namespace

NUMBERS = ("int", "float", "number")
_MAX_HOPS = 12
_ITEMS_CHECKED = 8


class Types:
    def __init__(self, names: Building) -> None:
        self._names = names
        self._found: dict[tuple[str, str], Type | Class] = {}

    def members(self, type_: Type, hops: int = 0) -> list[Type | Class]:
        """Those of a union, or the type alone. None of them is a name or a union."""
        found = self._named(type_) if type_.kind == "named" else type_
        if isinstance(found, Class):
            return [found]
        if hops > _MAX_HOPS:
            return [Type("other", name=type_.name)]
        if found.kind == "union":
            return [member for one in found.arguments for member in self.members(one, hops + 1)]
        return self.members(found, hops + 1) if found.kind == "named" else [found]

    def _named(self, type_: Type) -> Type | Class:
        key = type_.path, type_.name
        if key not in self._found:
            self._found[key] = unknown = Type("other", name=type_.name)
            found = self._definition(type_.path, type_.name)
            self._found[key] = self._with_bases(found) if isinstance(found, Alias) else found or unknown
        return self._found[key]

    def _with_bases(self, alias: Alias) -> Type:
        fields: dict[str, Field] = {}
        for base in (member for one in alias.bases for member in self.members(one)):
            if isinstance(base, Class) or base.kind != "record":
                return Type("other", name=alias.name)
            fields |= {field.name: field for field in base.fields}
        if not fields:
            return alias.type
        return alias.type._replace(fields=tuple((fields | {field.name: field for field in alias.type.fields}).values()))

    def _definition(self, path: str, name: str) -> Alias | Class | None:
        program, (first, *rest) = self._names.program, name.partition("<")[0].split(".")
        module = program.module(path)
        found: object = module and (module.types.get(first) or module.definitions.get(first))
        found = found or program.starred(path, first)
        if isinstance(found, Variable) and isinstance(found.value, Imported):
            rest = [*found.value.steps, *rest]
            found = program.imported(path, found.value.specifier)
        for step in rest:
            if isinstance(found, Class) and (holder := program.module(found.path)):
                found = holder.definitions.get(f"{found.name}.{step}")
            elif isinstance(found, Namespace):
                found = program.exported_type(found.path, step) or program.exported(found.path, step)
            else:
                return None
        return found if isinstance(found, Alias | Class) else None

    def admits(self, type_: Type, recipe: Recipe) -> bool:
        if not any(_fits(member, recipe) for member in self.members(type_)):
            return False
        if isinstance(recipe, Callback) and isinstance(recipe.result, bool):
            return self.admits(self.part(type_, recipe, None), recipe.result)
        ends = {0, len(recipe) - 1} if isinstance(recipe, list | tuple) and recipe else ()
        return all(self.admits(self.part(type_, recipe, index), recipe[index]) for index in ends)

    def compiles(self, type_: Type, recipe: Recipe) -> bool:
        """In a language that checks types. That it lets null through does not make null one of a type's values."""
        return isinstance(recipe, Unbuildable) or any(self._takes(member, recipe) for member in self.members(type_))

    def _takes(self, member: Type | Class, recipe: Recipe) -> bool:
        if isinstance(member, Class):
            if isinstance(recipe, Construction):
                return member in self._names.bases(recipe.of)
            return not (member.is_value or member.enumerates) if recipe is None else _fits(member, recipe)
        if not (recipe is None or _fits(member, recipe)) or not self._names.semantics.takes(member, recipe):
            return False
        content, inner = recipe.content if isinstance(recipe, Made) else recipe, member.arguments or (UNSTATED,)
        if isinstance(content, tuple) or (member.kind == "tuple" and content is not None):
            is_alike = member.kind == "tuple" and isinstance(content, tuple) and len(content) == len(inner)
            return is_alike and all(map(self.compiles, inner, content))
        if isinstance(content, dict):
            return all(self.compiles(inner[0], key) and self.compiles(inner[-1], content[key]) for key in content)
        if isinstance(content, Callback):
            return content.result is Marker.ITS_ARGUMENT or self.compiles(inner[0], content.result)
        items = [*content[:_ITEMS_CHECKED], *content[-1:]] if isinstance(content, list) else []
        return all(self.compiles(inner[-1], item) for item in items)

    def part(self, type_: Type, recipe: Recipe, key: object) -> Type:
        """The type of what a value of this type has under a key."""
        members = [one for one in self.members(type_) if isinstance(one, Type) and _fits(one, recipe)]
        for member in members:
            if member.kind == "record":
                if field := next((field for field in member.fields if field.name == key), None):
                    return (
                        Type("union", (field.type, Type("none", values=(UNDEFINED,)))) if field.optional else field.type
                    )
            elif member.kind == "tuple" and isinstance(key, int) and key < len(member.arguments):
                return member.arguments[key]
            elif member.arguments:
                return member.arguments[-1]
        return Type("any") if any(one.kind == "any" for one in members) else UNSTATED


def _fits(member: Type | Class, recipe: Recipe) -> bool:
    if isinstance(member, Class):
        if isinstance(recipe, Reference):
            return recipe.name.rpartition(".")[0] == member.name
        return isinstance(recipe, Construction)
    kind = member.kind
    if kind in ("any", "unstated"):
        return True
    if kind == "literal":
        return any(type(value) is type(recipe) and value == recipe for value in member.values)
    if kind == "none":
        return any(recipe is value for value in member.values or (None,))
    if isinstance(recipe, Made):
        return kind == recipe.kind or (kind, recipe.kind) == ("record", "object")
    kinds: dict[type, tuple[str, ...]] = {
        bool: ("bool",),
        int: NUMBERS,
        float: ("float", "number"),
        str: ("text",),
        list: ("list", "tuple"),
        tuple: ("list", "tuple"),
        dict: ("map", "record"),
        Callback: ("function",),
    }
    return kind in kinds.get(type(recipe), ())
