"""The statements that compare what a call gives with what it should."""

import math
from collections.abc import Iterator

from whichtests.languages.csharp.semantics import numbers
from whichtests.languages.csharp.semantics.conversions import LISTS, is_parameter
from whichtests.languages.csharp.semantics.spelling import ARRAY, SEQUENCES, SPANS, TUPLE, Spelled, spelled
from whichtests.languages.csharp.semantics.tables import KINDS
from whichtests.languages.csharp.writing.dialects import Dialect
from whichtests.languages.csharp.writing.names import LINQ, UnwritableError
from whichtests.languages.csharp.writing.values import Values
from whichtests.model.behaviours.recipes import Made, Recipe

_PARTS_CHECKED = 4
_EXACT_DIGITS = 6


def _is_whole(recipe: Recipe) -> bool:
    """Whether one plain equality checks it."""
    return not isinstance(recipe, list | tuple | dict) and not (isinstance(recipe, Made) and recipe.kind == "set")


def _is_exact(recipe: Recipe) -> bool:
    """The last digits of a long fraction may differ between processors."""
    return not isinstance(recipe, float) or not math.isfinite(recipe) or float(f"{recipe:.{_EXACT_DIGITS}g}") == recipe


class Assertions:
    def __init__(self, values: Values, dialect: Dialect, *, checks_nulls: bool) -> None:
        self._values = values
        self._dialect = dialect
        self._checks_nulls = checks_nulls

    def present(self, actual: str, type_: Spelled, *, is_value: bool) -> str:
        """What stands before the dot of a member."""
        return actual + "!" * (type_.is_nullable and self._checks_nulls) + ".Value" * (type_.is_nullable and is_value)

    def of(self, actual: str, expected: Recipe, type_: str) -> Iterator[str]:
        stated, dialect = spelled(type_), self._dialect
        if expected is None:
            yield dialect.null.format(actual=actual)
        elif not _is_whole(expected):
            is_value = stated.head in (TUPLE, "ImmutableArray")
            yield from self._of_parts(self.present(actual, stated, is_value=is_value), expected, stated)
        elif isinstance(expected, bool) and stated.head == "bool":
            yield (dialect.true if expected else dialect.false).format(actual=actual)
        elif type(expected) in (int, float):
            yield self._of_number(actual, expected, stated)
        elif stated.head in SPANS | SEQUENCES or is_parameter(stated.head):
            raise UnwritableError(f"a {type_} cannot be compared with what it holds")
        else:
            yield dialect.equal.format(actual=actual, expected=self._values.source(expected, type_))

    def _of_number(self, actual: str, expected: float, stated: Spelled) -> str:
        name = stated.head
        if name not in numbers.NUMERIC and not (is_parameter(name) and isinstance(expected, int)):
            self._values.names.usings.add("System")
            actual, name = f"Convert.ToDouble({actual})", "double"
        elif isinstance(expected, float):
            actual = self.present(actual, stated, is_value=True)
        text = self._values.source(expected, name)
        if _is_exact(expected):
            return self._dialect.equal.format(actual=actual, expected=text)
        digits = math.floor(math.log10(abs(expected))) - (5 if name == "float" else 9)
        return self._dialect.close.format(
            actual=actual, expected=text, tolerance=f"1e{digits}{'f' * (name == 'float')}"
        )

    def _of_parts(self, actual: str, expected: Recipe, stated: Spelled) -> Iterator[str]:
        head, source = stated.head, self._values.source
        if isinstance(expected, tuple) and head == TUPLE:
            for at, (part, type_, label) in enumerate(zip(expected, stated.arguments, stated.labels, strict=True)):
                yield from self.of(f"{actual}.{label or f'Item{at + 1}'}", part, type_)
        elif isinstance(expected, dict) and head in KINDS:
            yield from self._size(f"{actual}.Count", actual, len(expected))
            for key, value in list(expected.items())[:_PARTS_CHECKED]:
                yield from self.of(f"{actual}[{source(key, stated.arguments[0])}]", value, stated.item)
        elif isinstance(expected, Made) and head in KINDS:
            yield from self._size(f"{actual}.Count", actual, len(expected.content))
            for one in expected.content[:_PARTS_CHECKED]:
                yield self._dialect.true.format(actual=f"{actual}.Contains({source(one, stated.item)})")
        elif isinstance(expected, list) and head in LISTS | SEQUENCES:
            yield from self._of_items(actual, expected, stated)
        else:
            raise UnwritableError(f"a {head or 'value'} cannot be compared with what it holds")

    def _size(self, size: str, actual: str, expected: int) -> Iterator[str]:
        self._values.names.usings.add(LINQ)
        yield from self.of(size, expected, "int") if expected else [self._dialect.empty.format(actual=actual)]

    def _of_items(self, actual: str, expected: list[Recipe], stated: Spelled) -> Iterator[str]:
        self._values.names.usings.add(LINQ)
        listed, item = actual if stated.head in (ARRAY, "List") else f"{actual}.ToArray()", stated.item
        if expected and item != "object" and all(_is_whole(one) and _is_exact(one) for one in expected):
            yield self._dialect.same_items.format(actual=listed, expected=self._values.source(expected, f"{item}[]"))
            return
        yield from self._size(f"{listed}.{'Count' if stated.head == 'List' else 'Length'}", listed, len(expected))
        for at, one in enumerate(expected[:_PARTS_CHECKED]):
            yield from self.of(f"{listed}[{at}]", one, item)
