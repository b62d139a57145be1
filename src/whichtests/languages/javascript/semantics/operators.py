"""The operators that evaluate all their operands."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from whichtests.languages.javascript.semantics import members
from whichtests.languages.javascript.semantics.coercion import (
    ERRORS,
    class_name,
    error_class,
    iterate,
    own_entries,
    to_number,
    to_primitive,
    to_text,
    type_of,
)
from whichtests.languages.javascript.semantics.numbers import (
    MAX_SAFE,
    BigInt,
    Number,
    int32,
    is_negative,
    is_number,
    number,
    number_text,
)
from whichtests.languages.javascript.semantics.objects import (
    Bare,
    Date,
    Regex,
    characters,
    check_size,
    failure,
    identity,
    is_absent,
    is_function,
    is_primitive,
)
from whichtests.languages.utf16 import units
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import UNDEFINED, Instance, Outside, UnknowableError, Value

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EXACT = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_PLATFORM_CLASSES = names("""
    Array Date RegExp Map Set WeakMap WeakSet Promise String Number Boolean ArrayBuffer Uint8Array Buffer Blob File URL
    URLSearchParams Headers Request Response FormData ReadableStream DataView
""")
_MAX_BITS = 4096


def operate(symbol: str, operands: Sequence[Value], context: Context) -> Value:
    if symbol in _FORMS:
        return _FORMS[symbol](context, *operands)
    if len(operands) == 1:
        return _unary(symbol, operands[0], context)
    left, right = operands
    if symbol in ("===", "!=="):
        return is_same(left, right) == (symbol == "===")
    if symbol in ("==", "!="):
        return _is_loosely_equal(left, right, context) == (symbol == "==")
    as_text = symbol == "+"
    left, right = (to_primitive(one, context, prefers_text=as_text and isinstance(one, Date)) for one in operands)
    if symbol in _ORDERINGS:
        if isinstance(left, str) and isinstance(right, str):
            return _ORDERINGS[symbol](units(left), units(right))
        return _ORDERINGS[symbol](*_comparable(left, right, context))
    if as_text and (isinstance(left, str) or isinstance(right, str)):
        return characters(to_text(left, context) + to_text(right, context))
    if isinstance(left, BigInt) and isinstance(right, BigInt):
        return BigInt(_big(symbol, left.value, right.value))
    result = arithmetic(symbol, to_number(left, context), to_number(right, context))
    return noted(result, (left, right), context)


def noted(result: Number, operands: Sequence[Value], context: Context) -> Number:
    """Warns where this operation, and no earlier one, loses the number."""
    numbers = [one for one in operands if is_number(one)]
    if not math.isfinite(result) and all(map(math.isfinite, numbers)) and not _spells_infinity(operands):
        context.warn(f"gives {number_text(result)}")
    elif MAX_SAFE < abs(result) < math.inf and operands and all(type(one) is int for one in operands):
        context.warn("passes Number.MAX_SAFE_INTEGER, where whole numbers are no longer exact")
    return result


def _spells_infinity(operands: Sequence[Value]) -> bool:
    return any(isinstance(one, str) and one.endswith("Infinity") for one in operands)


def is_same(left: Value, right: Value) -> bool:
    if is_number(left) and is_number(right):
        return left == right
    if is_primitive(left) != is_primitive(right) and not any(isinstance(one, Outside) for one in (left, right)):
        return False
    return identity(left) == identity(right)


def _is_loosely_equal(left: Value, right: Value, context: Context) -> bool:
    if type_of(left) == type_of(right) or not (is_primitive(left) or is_primitive(right)):
        return is_same(left, right)
    if is_absent(left) or is_absent(right):
        return is_absent(left) and is_absent(right)
    left, right = (to_primitive(one, context, prefers_text=isinstance(one, Date)) for one in (left, right))
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    return bool(operator.eq(*_comparable(left, right, context)))


def _comparable(left: Value, right: Value, context: Context) -> list[Number]:
    if {type(left), type(right)} == {BigInt, str}:
        raise UnknowableError
    return [one.value if isinstance(one, BigInt) else to_number(one, context) for one in (left, right)]


def _unary(symbol: str, value: Value, context: Context) -> Value:
    value = to_primitive(value, context)
    step = {"++": 1, "--": -1, "numeric": 0}.get(symbol)
    if isinstance(value, BigInt) and symbol != "+":
        return BigInt(value.value + step if step is not None else -value.value if symbol == "-" else ~value.value)
    found = to_number(value, context)
    if symbol == "~":
        return ~int32(found)
    return noted(number(found + step if step else -float(found) if symbol == "-" else found), (value,), context)


def arithmetic(symbol: str, left: Number, right: Number) -> Number:
    if symbol in _EXACT:
        return number(_EXACT[symbol](float(left), float(right)))
    if symbol in _BITWISE:
        return int(_BITWISE[symbol](int32(left), int32(right)))
    if symbol == "/":
        if right == 0:
            return math.nan if left == 0 or left != left else math.copysign(math.inf, left) * math.copysign(1, right)
        return number(left / right)
    if symbol == "%":
        return math.nan if right == 0 or math.isinf(left) else number(math.fmod(left, right))
    if symbol == "**":
        return _power(left, right)
    bits, count = int32(left), int32(right) & 31
    return {"<<": int32(bits << count), ">>": bits >> count, ">>>": bits % 2**32 >> count}[symbol]


def _power(base: Number, exponent: Number) -> Number:
    """Engines round a power in their own ways, so only exact ones are known."""
    if exponent == 0:
        return 1
    if base != base or exponent != exponent or (-math.inf < base < 0 and math.isfinite(exponent) and exponent % 1):
        return math.nan
    if exponent in (1, 2):
        return base if exponent == 1 else arithmetic("*", base, base)
    if exponent == 0.5 and base > 0:
        return number(math.sqrt(base))
    if type(base) is int and type(exponent) is int:
        if base == 0 or (abs(base) > 1 and exponent > 1100 and not is_negative(base)):
            return 0 if base == 0 and exponent > 0 else math.inf
        if abs(exponent) <= 1100 and (base == 2 or (exponent > 0 and abs(base**exponent) <= MAX_SAFE)):
            return number(base**exponent)
    raise UnknowableError


def _big(symbol: str, left: int, right: int) -> int:
    check_size(
        left.bit_length() * (abs(right) if symbol == "**" else 1) + (abs(right) if symbol in "<<>>" else 0), _MAX_BITS
    )
    if symbol == ">>>":
        raise failure("TypeError")
    if (symbol in "/%" and right == 0) or (symbol == "**" and right < 0):
        raise failure("RangeError")
    if symbol in "/%":
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        return quotient if symbol == "/" else left - quotient * right
    others = {"**": operator.pow, "<<": operator.lshift, ">>": operator.rshift}
    return int({**_EXACT, **_BITWISE, **others}[symbol](left, right))


def _is_instance(context: Context, value: Value, of: Value) -> bool:
    if isinstance(of, Class):
        if context.has_member(of, "[Symbol.hasInstance]"):
            raise UnknowableError
        return isinstance(value, Instance) and any(one is of for one in context.lineage(value.of))
    if not isinstance(of, Outside):
        raise UnknowableError
    if is_primitive(value) or (isinstance(value, dict) and of.name != "Object"):
        return False
    if of.package or of.name not in (*_PLATFORM_CLASSES, *ERRORS, "Object", "Function"):
        raise UnknowableError
    if of.name == "Object" or is_function(value):
        return of.name in ("Object", "Function") and not isinstance(value, Bare)
    if isinstance(value, Instance):
        return bool(base := error_class(value, context)) and of.name in ("Error", base)
    return class_name(value, context) == of.name


def _has(context: Context, key: Value, owner: Value) -> bool:
    if is_primitive(owner):
        raise failure("TypeError")
    return members.has(owner, key, context)


def _rows(context: Context, table: Value) -> list[Value]:
    """The arguments that `it.each` makes of each row."""
    rows = iterate(table, context)
    return rows if all(isinstance(row, list) for row in rows) else [[row] for row in rows]


_FORMS: dict[str, Callable[..., Any]] = {
    "template": lambda context, *pieces: characters("".join(to_text(piece, context) for piece in pieces)),
    "regex": lambda context, pattern, flags: Regex(pattern, "".join(sorted(flags))),
    "typeof": lambda context, value: type_of(value),
    "void": lambda context, value: UNDEFINED,
    ",": lambda context, *values: values[-1],
    "first": lambda context, *values: values[0],
    "keys": lambda context, value: list(own_entries(value, context)),
    "instanceof": _is_instance,
    "in": _has,
    "rows": _rows,
    "items": lambda context, table: [[row] for row in iterate(table, context)],
}
