"""`Math`, and the static members of the types of numbers."""

import math
import sys
from collections.abc import Callable
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal
from functools import partial

from whichtests.languages.csharp.semantics import numbers
from whichtests.model.behaviours.values import Outside, UnknowableError, Value, fault

_MODES = {"ToEven": ROUND_HALF_EVEN, "AwayFromZero": ROUND_HALF_UP, "ToZero": ROUND_DOWN}
_LARGEST_SINGLE = 3.4028234663852886e38

CONSTANTS: dict[str, Value] = {
    **{f"{name}.MinValue": of(span[0]) for name, (of, span) in numbers.WHOLE.items()},
    **{f"{name}.MaxValue": of(span[-1]) for name, (of, span) in numbers.WHOLE.items()},
    **{
        f"{name}.{member}": numbers.converted(value, name)
        for name, largest, least in (("double", sys.float_info.max, 5e-324), ("float", _LARGEST_SINGLE, 1e-45))
        for member, value in (
            *(("MaxValue", largest), ("MinValue", -largest), ("Epsilon", least), ("NaN", math.nan)),
            *(("PositiveInfinity", math.inf), ("NegativeInfinity", -math.inf)),
        )
    },
    "decimal.MaxValue": Decimal(numbers.MAX_DECIMAL),
    "decimal.MinValue": Decimal(-numbers.MAX_DECIMAL),
    "decimal.Zero": Decimal(0),
    "decimal.One": Decimal(1),
    "Math.PI": math.pi,
    "Math.E": math.e,
    "Math.Tau": math.tau,
}


def _alike(*values: Value) -> list[Value]:
    kinds = set(map(numbers.type_of, values))
    name = numbers.common_type(*values)
    return list(values) if len(kinds) == 1 else [numbers.converted(one, name) for one in values]


def _extreme(choose: Callable[..., Value], left: Value, right: Value) -> Value:
    pair = _alike(left, right)
    return next((one for one in pair if one != one), None) or choose(pair)


def _clamp(value: Value, least: Value, most: Value) -> Value:
    value, least, most = _alike(value, least, most)
    if least > most:
        raise fault("ArgumentException")
    return least if value < least else most if value > most else value


def _absolute(value: Value) -> Value:
    size = value.copy_abs() if isinstance(value, Decimal) else abs(value)
    return numbers.converted(size, numbers.type_of(value), is_checked=True)


def _sign(value: Value) -> int:
    if value != value:
        raise fault("ArithmeticException")
    return int(value > 0) - int(value < 0)


def _whole(rounding: Callable[[Value], int], value: Value) -> Value:
    if isinstance(value, Decimal):
        return Decimal(rounding(value))
    return math.copysign(rounding(value), value) if math.isfinite(value) else float(value)


def _round(value: Value, *rest: Value) -> Value:
    mode = _MODES[rest[-1].name.rpartition(".")[2]] if rest and isinstance(rest[-1], Outside) else ROUND_HALF_EVEN
    digits = numbers.whole(rest[0]) if rest and not isinstance(rest[0], Outside) else 0
    if not 0 <= digits <= (28 if isinstance(value, Decimal) else 15):
        raise UnknowableError
    if isinstance(value, Decimal):
        is_short = -int(value.as_tuple().exponent) <= digits
        return value if is_short else value.quantize(Decimal(1).scaleb(-digits), mode, Context(prec=80))
    if not abs(value) < 1e16:
        return float(value)
    # It scales, rounds and scales back, with the errors that this brings.
    return float(Decimal(float(value) * 10.0**digits).to_integral_value(mode)) / 10.0**digits


def _real(function: Callable[..., float], *values: Value) -> float:
    if not all(map(numbers.type_of, values)):
        raise UnknowableError
    return function(*map(float, values))


def _logarithm(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda value: math.nan if value < 0 else function(value) if value else -math.inf


_REAL: dict[str, Callable[..., float]] = {
    "Sqrt": lambda value: math.nan if value < 0 else math.sqrt(value),
    "Pow": math.pow,
    "Exp": math.exp,
    "Log": _logarithm(math.log),
    "Log2": _logarithm(math.log2),
    "Log10": _logarithm(math.log10),
    "Sin": math.sin,
    "Cos": math.cos,
    "Tan": math.tan,
    "Tanh": math.tanh,
    "Atan2": math.atan2,
}
_ROUNDING: dict[str, Callable[..., Value]] = {
    "Round": _round,
    "Floor": partial(_whole, math.floor),
    "Ceiling": partial(_whole, math.ceil),
    "Truncate": partial(_whole, math.trunc),
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    "Math.Min": partial(_extreme, min),
    "Math.Max": partial(_extreme, max),
    "Math.Clamp": _clamp,
    "Math.Abs": _absolute,
    "Math.Sign": _sign,
    **{f"Math.{name}": partial(_real, function) for name, function in _REAL.items()},
    **{f"{owner}.{name}": function for name, function in _ROUNDING.items() for owner in ("Math", "decimal")},
    **{
        f"{owner}.{name}": partial(_real, test)
        for name, test in (("IsNaN", math.isnan), ("IsInfinity", math.isinf), ("IsFinite", math.isfinite))
        for owner in ("double", "float")
    },
}
