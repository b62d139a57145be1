"""Edge cases of parameters that have types and no code."""

import math
from collections.abc import Iterator

from whichtests.cases.findings import EdgeCase
from whichtests.model.behaviours.code import Constant
from whichtests.model.behaviours.definitions import Function, Type
from whichtests.model.behaviours.recipes import Made, Recipe
from whichtests.model.behaviours.semantics import Category, Semantics

_Row = tuple[Category, Recipe, str]
_EMPTY, _BOUNDARY, _COERCION, _OVERFLOW, _UNICODE = list(Category)[:5]
_SIGNS: list[_Row] = [
    (_BOUNDARY, 0, "zero counts as false, and cannot divide"),
    (_BOUNDARY, -1, "the type allows negative values"),
]
_AS_TEXT: _Row = (_COERCION, "1", "forms, query strings and the environment give numbers as text")
_NOT_FINITE: list[_Row] = [
    (_BOUNDARY, math.nan, "every comparison with NaN is false, so it passes range checks"),
    (_OVERFLOW, math.inf, "a result that is too large becomes infinite without an error"),
]
_ROWS: dict[str, list[_Row]] = {
    "int": [*_SIGNS, _AS_TEXT, (_OVERFLOW, 2**63, "it is one more than a 64-bit column or field holds")],
    "float": [*_SIGNS, _AS_TEXT, *_NOT_FINITE],
    "number": [
        *_SIGNS,
        (_BOUNDARY, 0.5, "the type allows fractions"),
        _AS_TEXT,
        *_NOT_FINITE[:1],
        (_OVERFLOW, 2**53, "whole numbers are inexact from here on"),
    ],
    "decimal": [
        (_BOUNDARY, Made("decimal", value), reason)
        for value, reason in ((0, _SIGNS[0][2]), (-1, _SIGNS[1][2]), (0.005, "it lies halfway between two cents"))
    ],
    "bigint": [(_BOUNDARY, Made("bigint", value), reason) for _, value, reason in _SIGNS],
    "bool": [(_COERCION, "false", "as text, false counts as true")],
    "text": [
        (_EMPTY, "", "it has no first character, and counts as false"),
        (_EMPTY, " ", "it is blank, and yet counts as true"),
        (_UNICODE, "e\u0301\U0001f600", "two characters on screen are three code points and seven bytes"),
    ],
    "bytes": [(_EMPTY, Made("bytes", ""), "it has no first byte, and counts as false")],
    "date": [
        (_BOUNDARY, Made("date", 19_782), "most years lack this day"),
        (_BOUNDARY, Made("date", 20_088), "its week belongs to the next year"),
    ],
    "datetime": [
        (
            _BOUNDARY,
            Made("datetime", 19_782 * 86_400),
            "it is the first instant of a leap day, and the day before in zones to the west",
        )
    ],
    "duration": [
        (_BOUNDARY, Made("duration", 0), "it counts as false"),
        (_BOUNDARY, Made("duration", -1), "the type allows negative lengths"),
    ],
    "path": [
        (_EMPTY, Made("path", ""), "it means the working folder"),
        (_BOUNDARY, Made("path", "../a.txt"), "it leads out of the folder that it is joined to"),
        (
            _UNICODE,
            Made("path", "caf\u00e9 1.txt"),
            "file systems spell the accent in two ways, and shells split at the space",
        ),
    ],
}
_EMPTIES: dict[str, Recipe] = {"list": [], "map": {}, "set": Made("set", []), "keyed": Made("keyed", {})}
_ACCEPTED = "is of the declared type: expect a right result, or an error that names {}"
_REJECTED = "is not of the declared type: expect it to be converted, or an error that names {}"


def cases_by_type(function: Function, semantics: Semantics) -> Iterator[EdgeCase]:
    for parameter in function.parameters:
        is_optional = isinstance(parameter.default, Constant) and parameter.default.value is semantics.nothing
        rows = _rows(parameter.type, semantics)
        if semantics.checks_types and semantics.takes(parameter.type, None) and parameter.type.kind != "union":
            rows = [(_EMPTY, None, "it compiles, with a warning at most, and has no members"), *rows]
        if is_optional and all(value is not semantics.nothing for _, value, _ in rows):
            rows = [(_EMPTY, semantics.nothing, "it may be left out, and then has no members"), *rows]
        for category, value, reason in rows:
            is_foreign = category is _COERCION or reason.startswith("it is not among")
            expected = (_REJECTED if is_foreign else _ACCEPTED).format(parameter.name)
            yield EdgeCase(parameter.name, category, semantics.source(value), "", expected, reason, False, "", 0)


def _rows(type_: Type, semantics: Semantics) -> list[_Row]:
    kind = type_.kind
    if (own := semantics.edges_of(type_)) is not None:
        return [(one.category, one.value, one.reason) for one in own if one.category]
    if kind == "union":
        return [row for member in type_.arguments for row in _rows(member, semantics)]
    if kind == "none":
        return [(_EMPTY, value, "the type allows it, and it has no members") for value in type_.values or (None,)]
    if kind == "literal":
        rows = [(_BOUNDARY, value, "it is one of the values that the type lists") for value in type_.values]
        return rows + (
            [(_BOUNDARY, "other", "it is not among the values that the type lists")] if len(rows) > 1 else []
        )
    if kind == "record":
        return [(_EMPTY, {}, "all of its fields are optional")] if all(one.optional for one in type_.fields) else []
    if kind not in _EMPTIES:
        return _ROWS.get(kind, [])
    rows = [(_EMPTY, _EMPTIES[kind], "it has no first item, and a length of zero")]
    items = _rows(type_.arguments[-1], semantics) if type_.arguments else []
    inner = [row for row in items if row[0] in (_EMPTY, _BOUNDARY)]
    if kind == "list":
        rows += [(category, [value], f"of an item: {reason}") for category, value, reason in inner[:2]]
    elif kind == "map" and type_.arguments and type_.arguments[0].kind == "text":
        rows += [(category, {"a": value}, f"of a value: {reason}") for category, value, reason in inner[:2]]
        rows += (
            [(_UNICODE, {"\u00e9": inner[0][1], "e\u0301": inner[0][1]}, "the two keys look alike, and differ")]
            if inner
            else []
        )
    return rows
