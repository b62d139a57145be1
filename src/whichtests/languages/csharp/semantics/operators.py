"""What each `Operation` and `Compare` does."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from whichtests.languages.csharp.semantics import conversions, numbers, texts, times
from whichtests.languages.csharp.semantics.comparing import defines, equals, is_null, plain, truth
from whichtests.languages.csharp.semantics.objects import Between, FromEnd, Listed, Timed, Unlisted, check_size
from whichtests.languages.csharp.semantics.patterns import Flags
from whichtests.languages.csharp.semantics.spelling import ARRAY
from whichtests.languages.csharp.semantics.strings import Options
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import EnumMember, Instance, UnknowableError, Value, fault

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SIGNS = {"neg": "-", "pos": "+"}
_LOGICAL: dict[str, Callable[[Any, Any], Any]] = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


def operate(spelling: str, operands: Sequence[Value], context: Context) -> Value:
    _, mode, symbol = spelling.rpartition("checked ")
    is_checked = spelling.startswith("checked ")
    if symbol == "cast":
        return conversions.cast(operands[0], operands[1], context, is_checked=is_checked)
    if form := _FORMS.get(symbol):
        return form(context, *operands)
    if symbol == "==" and isinstance(operands[1], Class):
        return conversions.is_a(operands[0], operands[1], context)
    symbol = _SIGNS.get(symbol, symbol)
    for owner in operands:
        if defines(owner, f"operator {symbol}", context):
            if owner.of.is_value and any(one is None for one in operands):
                break
            return context.call(context.member(owner, f"operator {symbol}"), operands)
    if symbol in _COMPARISONS:
        return _compare(symbol, operands[0], operands[1], context)
    if len(operands) == 1:
        return _unary(symbol, operands[0], is_checked, context)
    result = _binary(symbol, operands[0], operands[1], is_checked, context)
    is_whole = all(isinstance(one, int) for one in (*operands, result))
    if is_whole and not mode and numbers.exact(symbol, *operands) not in (None, result):
        context.warn("wraps around", looks_ordinary=True)
    return result


def _compare(symbol: str, left: Value, right: Value, context: Context) -> bool:
    if left is None or right is None:
        return symbol in ("==", "!=") and (is_null(left) and is_null(right)) == (symbol == "==")
    left, right = plain(left), plain(right)
    if numbers.type_of(left) and numbers.type_of(right):
        if isinstance(left, float) or isinstance(right, float):
            left, right = (numbers.converted(one, numbers.common_type(left, right)) for one in (left, right))
        return bool(_COMPARISONS[symbol](left, right))
    if isinstance(left, Timed) and isinstance(right, Timed):
        return bool(_COMPARISONS[symbol](left.ticks, right.ticks))
    if symbol not in ("==", "!=") or isinstance(left, Instance) != isinstance(right, Instance):
        raise UnknowableError
    if isinstance(left, Instance) and not (isinstance(left.of, Class) and left.of.is_record):
        if defines(left, "operator implicit", context):
            raise UnknowableError
        return (left is right) == (symbol == "==")
    if isinstance(left, tuple):
        return all(truth(operate("==", pair, context)) for pair in zip(left, right, strict=True)) == (symbol == "==")
    return equals(left, right, context) == (symbol == "==")


def _unary(symbol: str, value: Value, is_checked: bool, context: Context) -> Value:
    if isinstance(value, Timed) and symbol == "-":
        return times.timed(value.kind, -value.ticks)
    if isinstance(value, EnumMember | Unlisted):
        return conversions.member_of(value.of, numbers.unary(symbol, value.value, is_checked=False), context)
    return None if value is None else numbers.unary(symbol, value, is_checked=is_checked)


def _binary(symbol: str, left: Value, right: Value, is_checked: bool, context: Context) -> Value:
    if symbol == "+" and (isinstance(left, str) or isinstance(right, str)):
        return texts.joined((left, right), context)
    if left is None or right is None:
        # Null may be text, which `+` takes for empty, or a `bool?`, which has a logic of its own.
        if symbol == "+" or symbol in _LOGICAL or isinstance(right if left is None else left, Instance):
            raise UnknowableError
        return None
    if isinstance(left, Options | Flags) and symbol == "|":
        return type(left)(left | right)
    if isinstance(left, bool) and isinstance(right, bool):
        return _LOGICAL[symbol](left, right)
    if isinstance(left, Timed) or isinstance(right, Timed):
        return times.binary(symbol, left, right)
    if enumerations := [one.of for one in (left, right) if isinstance(one, EnumMember | Unlisted)]:
        number = numbers.binary(symbol, plain(left), plain(right))
        is_distance = symbol == "-" and len(enumerations) == 2
        return number if is_distance else conversions.member_of(enumerations[0], number, context)
    result = numbers.binary(symbol, left, right, is_checked=is_checked)
    if isinstance(result, float) and not math.isfinite(result) and math.isfinite(left) and math.isfinite(right):
        context.warn("gives NaN" if math.isnan(result) else "gives infinity")
    return result


def _array(context: Context, length: Value, item: Value) -> Listed:
    if numbers.whole(length) < 0:
        raise fault("OverflowException")
    check_size(length)
    return Listed([item] * length, ARRAY, numbers.type_of(item))


def _like(context: Context, value: Value, other: Value) -> Value:
    name = numbers.type_of(other)
    if not name:
        raise UnknowableError
    return numbers.converted(value, name) if name in ("long", "float", "double", "decimal") else value


def _value(context: Context, value: Value) -> Value:
    if value is None:
        raise fault("InvalidOperationException")
    return value


_FORMS: dict[str, Callable[..., Value]] = {
    "is": lambda context, value, null: is_null(value),
    "is not": lambda context, value, null: not is_null(value),
    "is type": lambda context, value, of: conversions.is_a(value, of, context),
    "convert": lambda context, value, name: conversions.implicit(value, name, context),
    "like": _like,
    "value": _value,
    "format": lambda context, *parts: texts.joined(parts, context),
    "formatted": lambda context, value, pattern: texts.text_of(value, context, pattern),
    "from end": lambda context, places: FromEnd(numbers.whole(places)),
    "range": lambda context, start, end: Between(start, end),
    "array": _array,
}
