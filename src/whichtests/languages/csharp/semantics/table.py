"""C#'s answers to the case finder, for the forms that `describing/module.py` lists."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from whichtests.languages.csharp.semantics import (
    comparing,
    conversions,
    errors,
    library,
    members,
    numbers,
    operators,
    patterns,
    probes,
    sequences,
    tables,
    times,
)
from whichtests.languages.csharp.semantics.notation import KINDS_OF_TIME, Notation, decimal_of, timed_of
from whichtests.languages.csharp.semantics.objects import Keyed, Listed, Pair, Timed, Zero
from whichtests.languages.csharp.semantics.spelling import ARRAY, spelled
from whichtests.languages.csharp.semantics.texts import INVARIANT
from whichtests.model.behaviours.code import Shape
from whichtests.model.behaviours.definitions import Kind, Parameter, Type
from whichtests.model.behaviours.recipes import Made, Recipe, Unbuildable
from whichtests.model.behaviours.semantics import Context, Probe, Semantics
from whichtests.model.behaviours.values import (
    INERT,
    UNKNOWN,
    Method,
    Outside,
    Stream,
    ThrownError,
    UnknowableError,
    Value,
    fault,
)

_STAND_INS = {"ILogger": INERT, "CancellationToken": library.TOKEN, "IFormatProvider": INVARIANT}
"""`writing/values.py` has their source."""


class CSharpSemantics(Semantics):
    nothing: Value = None
    checks_arguments = True
    checks_types = True

    def truth(self, value: Value, context: Context) -> bool:
        return comparing.truth(value)

    def operate(self, operator: str, operands: Sequence[Value], context: Context) -> Value:
        return operators.operate(operator, operands, context)

    def collect(self, shape: Shape, items: list[Value], context: Context) -> Value:
        if shape == "map":
            return tables.from_pairs(items, context)
        return tuple(items) if shape == "tuple" else Listed(items)

    def member(self, owner: Value, name: str, context: Context) -> Value:
        return library.member(owner, name) if isinstance(owner, Outside) else members.member(owner, name, context)

    def method(self, owner: Value, name: str, context: Context) -> Value:
        members.check_owner(owner, name)
        return Method(owner, name)

    def index(self, owner: Value, key: Value, context: Context) -> Value:
        return members.index(owner, key, context)

    def store(self, owner: Value, key: Value, value: Value, context: Context, *, is_member: bool) -> None:
        members.store(owner, key, value, context, is_member=is_member)

    def items(self, value: Value, context: Context) -> list[Value]:
        return sequences.items(value)

    def entries(self, value: Value, context: Context) -> dict[Value, Value]:
        raise UnknowableError

    def call(
        self,
        callee: Value,
        arguments: Sequence[Value],
        named: Mapping[str, Value],
        context: Context,
        *,
        constructs: bool,
    ) -> Value:
        if callee is None:
            raise fault("NullReferenceException")
        if isinstance(callee, Outside):
            return library.call(callee.name, arguments, named, context)
        if named or not isinstance(callee, Method):
            raise UnknowableError
        return members.call(callee.owner, callee.name, arguments, context)

    def conform(self, value: Value, type_: Type, context: Context) -> Value:
        return conversions.implicit(value, type_.name, context)

    def takes(self, type_: Type, recipe: Recipe) -> bool:
        name = spelled(type_.name).head
        if type_.kind in ("any", "unstated"):
            # All the arguments for one type parameter must agree, so it is always `int`.
            is_int = type(recipe) is int and recipe in numbers.WHOLE["int"][1]
            return is_int or (name == "object" and (recipe is None or type(recipe) in (bool, float, str)))
        if recipe is None:
            return type_.kind == "none" or probes.can_be_null(type_)
        if type_.kind == "int" and name in numbers.WHOLE:
            return recipe in numbers.WHOLE[name][1]
        if isinstance(recipe, Made) and recipe.kind != "set":
            try:
                self.make(recipe)
            except (UnknowableError, ThrownError, ArithmeticError, ValueError):
                return False
        return True

    def stand_in(self, recipe: Unbuildable) -> Value:
        return _STAND_INS.get(spelled(recipe.type).head, UNKNOWN)

    def is_error(self, of: Outside, base: Outside | None = None) -> bool:
        return errors.is_error(of.name, base.name if base else "Exception")

    def is_passive(self, base: Outside) -> bool:
        return spelled(base.name).head == "object"

    def make(self, made: Made) -> Value:
        if made.kind in KINDS_OF_TIME:
            return timed_of(made)
        if made.kind == "decimal" and abs(made.content) <= numbers.MAX_DECIMAL:
            return decimal_of(made.content)
        if made.kind == "char" and made.content in numbers.WHOLE["char"][1]:
            return numbers.Char(made.content)
        if made.kind == "bytes":
            return Listed((numbers.converted(one, "byte") for one in made.content.encode()), ARRAY, "byte")
        if made.kind != "set":
            raise UnknowableError
        return made.content

    def recipe(self, value: Value) -> Recipe:
        if isinstance(value, numbers.Char):
            return Made("char", int(value))
        if isinstance(value, Decimal) and decimal_of(number := _plain(value)) == value:
            return Made("decimal", number)
        if isinstance(value, Zero) or (numbers.type_of(value) and not isinstance(value, Decimal)):
            return _plain(value)
        if isinstance(value, Timed):
            kind = next(kind for kind, name in KINDS_OF_TIME.items() if name == value.kind)
            if timed_of(made := Made(kind, self.magnitude(value))) == value:  # type: ignore[arg-type]
                return made
        if isinstance(value, Keyed):
            pairs = list(value.pairs.values())
            if value.is_set:
                return Made("set", [key for key, _ in pairs])
            if len(entries := dict(pairs)) == len(pairs):
                return entries
        if isinstance(value, tuple) and not isinstance(value, Pair):
            return tuple(value)
        if isinstance(value, Listed | Stream):
            return sequences.items(value)
        raise UnknowableError

    def magnitude(self, value: Value) -> int | float | None:
        if isinstance(value, Timed):
            return _plain(Decimal(value.ticks) / times.TICKS["Days" if value.kind == times.DAY else "Seconds"])
        return _plain(value) if numbers.type_of(value) else None

    def probes(self, operation: str, operands: Sequence[Value]) -> Iterable[Probe]:
        return probes.probes(operation, operands)

    def edges_of(self, type_: Type) -> Sequence[Probe] | None:
        return probes.edges_of(type_)

    def implied_kind(self, operation: str, operand: int) -> Kind | None:
        return None

    def samples(self, value: Value) -> Sequence[Recipe]:
        return patterns.samples(value)

    def source(self, recipe: Recipe) -> str:
        return Notation().source(recipe)

    def call_source(self, callee: str, parameters: Sequence[Parameter], arguments: Mapping[str, Recipe]) -> str:
        return Notation().call(callee, parameters, arguments)


def _plain(number: Value) -> int | float:
    return float(number) if isinstance(number, float) or number != int(number) else int(number)


SEMANTICS = CSharpSemantics()
