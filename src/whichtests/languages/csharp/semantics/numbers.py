"""C#'s numbers. Python's `int` is a 32-bit `int`, and its `float` a `double`."""

import decimal
import math
import operator
import struct
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from whichtests.model.behaviours.values import UnknowableError, Value, fault


class Char(int):
    pass


class Long(int):
    pass


class Single(float):
    pass


WHOLE: dict[str, tuple[type, range]] = {
    "sbyte": (type("SByte", (int,), {}), range(-(2**7), 2**7)),
    "byte": (type("Byte", (int,), {}), range(2**8)),
    "short": (type("Short", (int,), {}), range(-(2**15), 2**15)),
    "ushort": (type("UShort", (int,), {}), range(2**16)),
    "char": (Char, range(2**16)),
    "int": (int, range(-(2**31), 2**31)),
    "uint": (type("UInt", (int,), {}), range(2**32)),
    "long": (Long, range(-(2**63), 2**63)),
    "ulong": (type("ULong", (int,), {}), range(2**64)),
}
_NAMES = {of: name for name, (of, _) in WHOLE.items()} | {float: "double", Single: "float", Decimal: "decimal"}
NUMERIC = frozenset(_NAMES.values())
MAX_DECIMAL = 2**96 - 1
_MAX_SCALE = 28
_EXACT = decimal.Context(prec=80, rounding=decimal.ROUND_HALF_EVEN)
_PLAIN: dict[str, Callable[[Any, Any], Any]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_BITWISE: dict[str, Callable[[Any, Any], Any]] = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_OF_DECIMALS = {"+": _EXACT.add, "-": _EXACT.subtract, "*": _EXACT.multiply, "/": _EXACT.divide, "%": _EXACT.remainder}


def type_of(value: Value) -> str:
    """Empty for what is no number."""
    return _NAMES.get(type(value), "")


def whole(value: Value) -> int:
    """For a count or a position."""
    if type_of(value) not in WHOLE:
        raise UnknowableError
    return int(value)


def converted(value: Value, name: str, *, is_checked: bool = False) -> Value:
    """As a cast does it."""
    if name == "double":
        return float(value)
    if name == "float":
        try:
            return Single(struct.unpack("f", struct.pack("f", float(value)))[0])
        except OverflowError:
            return Single(math.copysign(math.inf, value))
    if name == "decimal":
        return _as_decimal(value)
    of, span = WHOLE[name]
    is_finite = not isinstance(value, float) or math.isfinite(value)
    if is_finite and int(value) in span:
        return of(int(value))
    if is_checked or isinstance(value, Decimal):
        raise fault("OverflowException")
    if isinstance(value, float):
        raise UnknowableError  # It depends on the processor and on the version of .NET.
    return of((value - span.start) % (span.stop - span.start) + span.start)


def _as_decimal(value: Value) -> Decimal:
    if not isinstance(value, float):
        return value if isinstance(value, Decimal) else Decimal(int(value))
    if not math.isfinite(value):
        raise fault("OverflowException")
    return _fitted(Decimal(f"{value:.{7 if isinstance(value, Single) else 15}g}"))


def _fitted(value: Decimal) -> Decimal:
    """With as many decimals as 96 bits hold."""
    scales = range(min(_MAX_SCALE, max(0, -int(value.as_tuple().exponent))), -1, -1)
    for scale in scales if value.copy_abs() <= MAX_DECIMAL else ():
        rounded = value.quantize(Decimal(1).scaleb(-scale), context=_EXACT)
        if rounded.scaleb(scale, _EXACT).copy_abs() <= MAX_DECIMAL:
            return rounded
    raise fault("OverflowException")


def common_type(*values: Value) -> str:
    """The one in which an operator works on these."""
    names = set(map(type_of, values))
    if "" in names:
        raise UnknowableError
    if wide := next((name for name in ("decimal", "double", "float", "ulong", "long") if name in names), ""):
        return wide
    if "uint" in names and names & {"int", "short", "sbyte"}:
        raise UnknowableError  # `uint` if the other is a constant, and otherwise `long`.
    return "uint" if "uint" in names else "int"


def unary(symbol: str, value: Value, *, is_checked: bool) -> Value:
    name = common_type(value)
    if symbol == "-" and isinstance(value, Decimal):
        return value.copy_negate()
    if symbol == "-" and name in ("uint", "ulong") and value == -WHOLE[name[1:]][1].start:
        return WHOLE[name[1:]][0](-value)  # How the least `int` and `long` are spelled.
    if symbol == "-":
        return converted(-value, "long" if name == "uint" else name, is_checked=is_checked)
    return converted(value if symbol == "+" else ~value, name)


def exact(symbol: str, left: Value, right: Value) -> Value:
    """Of `+`, `-` and `*` on whole numbers, without any bound."""
    return _PLAIN[symbol](int(left), int(right)) if symbol in _PLAIN else None


def binary(symbol: str, left: Value, right: Value, *, is_checked: bool = False) -> Value:
    if symbol in ("<<", ">>", ">>>"):
        return _shifted(symbol, left, whole(right))
    name = common_type(left, right)
    left, right = converted(left, name), converted(right, name)
    if name in ("double", "float"):
        return converted(_of_doubles(symbol, left, right), name)
    if symbol in ("/", "%") and not right:
        raise fault("DivideByZeroException")
    if name == "decimal":
        return _fitted(_OF_DECIMALS[symbol](left, right))
    if symbol in ("/", "%"):
        quotient = converted(abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1), name, is_checked=True)
        return quotient if symbol == "/" else converted(left - quotient * right, name)
    return converted((_PLAIN | _BITWISE)[symbol](left, right), name, is_checked=is_checked)


def _shifted(symbol: str, value: Value, places: int) -> Value:
    name = common_type(value)
    span = WHOLE[name][1]
    size = span.stop - span.start
    places %= size.bit_length() - 1
    return converted(
        value << places if symbol == "<<" else (value % size if symbol == ">>>" else value) >> places, name
    )


def _of_doubles(symbol: str, left: float, right: float) -> float:
    if symbol == "%":
        return math.fmod(left, right) if right and math.isfinite(left) else math.nan
    if symbol != "/":
        return float(_PLAIN[symbol](left, right))
    return left / right if right else left * math.copysign(math.inf, right)
