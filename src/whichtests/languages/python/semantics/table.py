"""Python's answers to the case finder."""

from collections.abc import Iterable, Mapping, Sequence
from operator import setitem
from types import SimpleNamespace

from whichtests.languages.python.semantics import calls, library, members, objects, operators, probes, samples
from whichtests.languages.python.semantics.made import magnitude, make, recipe
from whichtests.languages.python.semantics.natives import is_foreign, natively, require_comparable, thrown
from whichtests.languages.python.semantics.spelling import Speller
from whichtests.model.behaviours.code import Shape
from whichtests.model.behaviours.definitions import Kind, Parameter
from whichtests.model.behaviours.recipes import Made, Recipe
from whichtests.model.behaviours.semantics import Context, Probe, Semantics
from whichtests.model.behaviours.values import Outside, Stream, UnknowableError, Value

_BUILDERS = {"list": list, "tuple": tuple, "set": set, "map": dict, "stream": Stream}


class PythonSemantics(Semantics):
    nothing: Value = None
    checks_arguments = True

    def truth(self, value: Value, context: Context) -> bool:
        return objects.truth(value, context)

    def operate(self, operator: str, operands: Sequence[Value], context: Context) -> Value:
        return operators.operate(operator, operands, context)

    def collect(self, shape: Shape, items: list[Value], context: Context) -> Value:
        if shape in ("set", "map"):
            require_comparable(*(items if shape == "set" else [key for key, _ in items]))
        return natively(_BUILDERS[shape], items)

    def member(self, owner: Value, name: str, context: Context) -> Value:
        return members.member(owner, name, context)

    def index(self, owner: Value, key: Value, context: Context) -> Value:
        return objects.index(owner, key, context)

    def store(self, owner: Value, key: Value, value: Value, context: Context, *, is_member: bool) -> None:
        if is_member and isinstance(owner, SimpleNamespace):
            vars(owner)[key] = value
        elif not is_member and (method := objects.special(owner, "__setitem__", context)) is not None:
            context.call(method, [key, value])
        elif is_foreign(owner) or (is_member and owner is not None):
            raise UnknowableError
        elif is_member:
            raise thrown(AttributeError(f"'NoneType' object has no attribute {key!r}"))
        else:
            require_comparable(key)
            stored = objects.items(value, context) if isinstance(key, slice) else value
            natively(lambda whole, at: setitem(whole, at, stored), owner, key)

    def items(self, value: Value, context: Context) -> list[Value]:
        return objects.items(value, context)

    def entries(self, value: Value, context: Context) -> dict[Value, Value]:
        entries: dict[Value, Value] = natively(lambda mapping: {**mapping}, value)
        return entries

    def call(
        self,
        callee: Value,
        arguments: Sequence[Value],
        named: Mapping[str, Value],
        context: Context,
        *,
        constructs: bool,
    ) -> Value:
        return calls.call(callee, arguments, named, context)

    def is_error(self, of: Outside, base: Outside | None = None) -> bool:
        known = library.error_class(of)
        if base is None or known is None:
            return known is not None or (base is not None and base.name in (of.name, "Exception", "BaseException"))
        return issubclass(known, library.error_class(base) or ())

    def is_passive(self, base: Outside) -> bool:
        return False

    def make(self, made: Made) -> Value:
        return make(made)

    def recipe(self, value: Value) -> Recipe:
        return recipe(value)

    def magnitude(self, value: Value) -> int | float | None:
        return magnitude(value)

    def probes(self, operation: str, operands: Sequence[Value]) -> Iterable[Probe]:
        return probes.probes(operation, operands)

    def implied_kind(self, operation: str, operand: int) -> Kind | None:
        return probes.implied_kind(operation, operand)

    def samples(self, value: Value) -> Sequence[Recipe]:
        return samples.samples(value)

    def source(self, recipe: Recipe) -> str:
        return Speller().source(recipe)

    def call_source(self, callee: str, parameters: Sequence[Parameter], arguments: Mapping[str, Recipe]) -> str:
        return Speller().call(callee, parameters, arguments)


SEMANTICS: Semantics = PythonSemantics()
