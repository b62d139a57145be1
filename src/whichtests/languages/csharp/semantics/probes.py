"""Values that C#'s operations and types treat in surprising ways."""

import math
from collections.abc import Iterator, Sequence

from whichtests.languages.csharp.semantics import numbers
from whichtests.languages.csharp.semantics.conversions import is_struct
from whichtests.languages.csharp.semantics.spelling import spelled
from whichtests.model.behaviours.definitions import Type
from whichtests.model.behaviours.recipes import Made, Recipe
from whichtests.model.behaviours.semantics import Category, Probe
from whichtests.model.behaviours.values import Value

EMOJI = "\U0001f600"
_EMPTY, _BOUNDARY, _COERCION, _OVERFLOW, _UNICODE = list(Category)[:5]
_NUMBERS_FROM_TEXT = (".Parse", ".TryParse", ".ToInt32", ".ToInt64", ".ToDouble", ".ToDecimal")
_NEEDS_AN_ITEM = (".First", ".Last", ".Single", ".Min", ".Max", ".Average", ".Aggregate", ".Dequeue", ".Pop", ".Peek")
_COUNTS = {"array": 0, "string": 1, ".PadLeft": 1, ".PadRight": 1, "Enumerable.Range": 1, "Enumerable.Repeat": 1}


def probes(operation: str, operands: Sequence[Value]) -> Iterator[Probe]:
    first = next(iter(operands), None)
    if isinstance(first, str):
        yield from _of_text(operation, operands)
    elif isinstance(first, list):
        yield from _of_items(operation, first)
    symbol = operation.removeprefix("checked ")
    for at, operand in enumerate(operands):
        name = numbers.type_of(operand)
        span = numbers.WHOLE[name][1] if name in ("int", "long") else None
        other = operands[1 - at] if len(operands) == 2 else None
        if span and symbol in ("+", "*") and isinstance(other, int) and other > (symbol == "*"):
            yield Probe(at, span[-1], _OVERFLOW, f"exceeds {name}.MaxValue", only_if_it_fails=False)
        elif span and operation == "Math.Abs":
            yield Probe(at, span[0], _OVERFLOW, f"throws on {name}.MinValue, which has no opposite")
        elif name and _COUNTS.get(operation) == at:
            yield Probe(at, -1, _BOUNDARY, "throws on a negative count")
        elif name and at and operation in (".Substring", ".Insert", ".RemoveAt", ".ElementAt"):
            yield from (Probe(at, place, _BOUNDARY, "throws on a place that is not there") for place in (-1, 100))
        elif name and operation in ("Math.Sqrt", "Math.Log", "Math.Log2", "Math.Log10"):
            yield Probe(at, -1, _BOUNDARY, "has no result for a negative number")
        elif name and operation.endswith((".IsNaN", ".IsInfinity", ".IsFinite")):
            yield Probe(at, math.nan if operation.endswith("NaN") else math.inf, None)
        elif name in ("double", "decimal") and operation.endswith(".Round") and len(operands) == 1:
            half = 2.5 if name == "double" else Made("decimal", 2.5)
            yield Probe(at, half, _BOUNDARY, "rounds a half to the even number", only_if_it_fails=False)


def _of_text(operation: str, operands: Sequence[Value]) -> Iterator[Probe]:
    places = [one for one in operands[1:] if type(one) is int and 0 < one <= 300]
    if operation.startswith("bool."):
        yield Probe(0, "true", None)
    elif operation.endswith(_NUMBERS_FROM_TEXT) and operation[0] != ".":
        yield Probe(0, "12", None)
        yield Probe(0, "abc", _COERCION, "cannot read a number from it")
        yield Probe(0, "9" * 30, _OVERFLOW, "throws on a number that its type cannot hold")
    elif operation == ".Length":
        yield Probe(0, EMOJI, _UNICODE, "counts UTF-16 units, and an emoji is two", only_if_it_fails=False)
    elif operation == ".Substring" and places:
        yield Probe(0, "a" * (sum(places) - 1), _BOUNDARY, "throws on text that is too short")
        yield Probe(0, "a" * sum(places), None)
        text = "a" * (sum(places) - 1) + EMOJI + "a"
        yield Probe(0, text, _UNICODE, "can cut an emoji in half", only_if_it_fails=False)


def _of_items(operation: str, items: list[Value]) -> Iterator[Probe]:
    if operation in _NEEDS_AN_ITEM:
        yield Probe(0, [], _EMPTY, "throws on an empty sequence")
    if items and type(items[0]) is int and operation == ".Sum":
        yield Probe(0, [2**31 - 1, 1], _OVERFLOW, "throws where the total exceeds int.MaxValue")
    if items and type(items[0]) in (int, str) and operation == ".ToDictionary":
        yield Probe(0, [items[0]] * 2, _BOUNDARY, "throws on a key that comes twice")


_Row = tuple[Recipe, Category, str]
_OF_KIND: dict[str, list[_Row]] = {
    "float": [
        (0, _BOUNDARY, "dividing by it gives infinity, and no error"),
        (-1, _BOUNDARY, "the type allows negative values"),
        (math.nan, _BOUNDARY, "every comparison with NaN is false, so it passes range checks"),
        (math.inf, _OVERFLOW, "a result that is too large becomes infinite without an error"),
    ],
    "decimal": [
        (Made("decimal", 0), _BOUNDARY, "it cannot divide"),
        (Made("decimal", -1), _BOUNDARY, "the type allows negative values"),
        (Made("decimal", 0.005), _BOUNDARY, "it lies halfway between two cents, and is rounded to the even one"),
        (Made("decimal", numbers.MAX_DECIMAL), _OVERFLOW, "any more throws OverflowException"),
    ],
    "char": [
        (Made("char", 0), _EMPTY, "it is the default"),
        (Made("char", 0xD83D), _UNICODE, "it is half of an emoji"),
    ],
    "text": [
        ("", _EMPTY, "it has no first character"),
        (" ", _EMPTY, "it is blank, and yet not empty"),
        (f"e\u0301{EMOJI}", _UNICODE, "two characters on screen have a Length of four"),
    ],
    "duration": [
        (Made("duration", 0), _BOUNDARY, "it is the default"),
        (Made("duration", -1), _BOUNDARY, "the type allows negative lengths"),
    ],
    "bool": [],
}
_REFERENCES = ("text", "bytes", "list", "set", "map", "function")


def edges_of(type_: Type) -> list[Probe] | None:
    name, rows = spelled(type_.name).head, _OF_KIND.get(type_.kind)
    if type_.kind == "int" and name in numbers.WHOLE:
        span = numbers.WHOLE[name][1]
        rows = [(0, _BOUNDARY, "it is the default, and cannot divide")]
        rows += [(-1, _BOUNDARY, "the type allows negative values"), (span[0], _OVERFLOW, "it has no opposite")] * (
            -1 in span
        )
        rows += [(span[-1], _OVERFLOW, "one more wraps around without an error")]
    return None if rows is None else [Probe(0, *row) for row in rows]


def can_be_null(type_: Type) -> bool:
    return type_.kind in _REFERENCES and not is_struct(spelled(type_.name))
