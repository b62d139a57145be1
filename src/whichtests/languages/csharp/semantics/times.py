"""`TimeSpan`, `DateTime` and `DateOnly`."""

import calendar
from collections.abc import Callable
from datetime import datetime, timedelta
from fractions import Fraction
from functools import partial

from whichtests.languages.csharp.semantics import numbers
from whichtests.languages.csharp.semantics.objects import Timed
from whichtests.model.behaviours.values import UnknowableError, Value, fault

SPAN, MOMENT, DAY = "TimeSpan", "DateTime", "DateOnly"
TICKS = {"Days": 864 * 10**9, "Hours": 36 * 10**9, "Minutes": 6 * 10**8, "Seconds": 10**7, "Milliseconds": 10**4}
_IN_THE_NEXT = {"Hours": 24, "Minutes": 60, "Seconds": 60, "Milliseconds": 1000}
_EPOCH = datetime(1970, 1, 1)
_MOMENTS = range(-719_162 * TICKS["Days"], 2_932_897 * TICKS["Days"])
LEAST = Timed(MOMENT, _MOMENTS.start)


def timed(kind: str, ticks: int) -> Timed:
    if ticks not in (numbers.WHOLE["long"][1] if kind == SPAN else _MOMENTS):
        raise fault("OverflowException" if kind == SPAN else "ArgumentOutOfRangeException")
    return Timed(kind, ticks)


def _ticks(amount: Value, unit: int) -> int:
    """Versions of .NET round a part of a millisecond in different ways."""
    ticks = Fraction(amount) * unit if numbers.type_of(amount) else None
    if ticks is None or ticks % TICKS["Milliseconds"] or abs(ticks) > 2**62:
        raise UnknowableError
    return int(ticks)


def as_datetime(value: Timed) -> datetime:
    return _EPOCH + timedelta(microseconds=value.ticks // 10)


def _of_datetime(kind: str, *parts: int) -> Timed:
    try:
        moment = datetime(*parts[:6])  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        raise fault("ArgumentOutOfRangeException") from None
    return Timed(kind, (moment - _EPOCH) // timedelta(microseconds=1) * 10)


def construct(kind: str, *arguments: Value) -> Timed:
    parts = list(map(numbers.whole, arguments))
    if kind != SPAN and len(parts) in (3, 6):
        return _of_datetime(kind, *parts)
    if kind != SPAN or len(parts) not in (3, 4, 5):
        raise UnknowableError
    return Timed(SPAN, sum(map(_ticks, parts, list(TICKS.values())[len(parts) == 3 :])))


def binary(symbol: str, left: Value, right: Value) -> Timed:
    if not isinstance(left, Timed) or not isinstance(right, Timed) or symbol not in ("+", "-"):
        raise UnknowableError
    return timed(SPAN if left.kind == right.kind else left.kind, left.ticks + int(f"{symbol}1") * right.ticks)


def member(value: Timed, name: str) -> Value:
    if value.kind == SPAN and name.startswith("Total"):
        return value.ticks / TICKS[name.removeprefix("Total")]
    if value.kind == SPAN and name == "Ticks":
        return numbers.Long(value.ticks)
    if value.kind == SPAN:
        amount = abs(value.ticks) // TICKS[name]
        return amount % _IN_THE_NEXT.get(name, amount + 1) * (-1 if value.ticks < 0 else 1)
    if name in ("Date", "TimeOfDay"):
        time = value.ticks % TICKS["Days"]
        return Timed(MOMENT, value.ticks - time) if name == "Date" else Timed(SPAN, time)
    if name not in ("Year", "Month", "Day", "Hour", "Minute", "Second"):
        raise UnknowableError
    return getattr(as_datetime(value), name.lower())


def call(value: Timed, name: str, *arguments: Value) -> Timed:
    if name in ("Duration", "Negate"):
        return timed(SPAN, abs(value.ticks) if name == "Duration" else -value.ticks)
    (amount,) = arguments
    if name in ("Add", "Subtract"):
        return binary("+" if name == "Add" else "-", value, amount)
    if name not in ("AddMonths", "AddYears"):
        return timed(value.kind, value.ticks + _ticks(amount, TICKS[name.removeprefix("Add")]))
    moment = as_datetime(value)
    year, month = divmod(moment.year * 12 + moment.month - 1 + amount * (12 if name == "AddYears" else 1), 12)
    day = _of_datetime(value.kind, year, month + 1, min(moment.day, calendar.monthrange(year % 400, month + 1)[1]))
    return Timed(value.kind, day.ticks + value.ticks % TICKS["Days"])


def _span(unit: int, amount: Value) -> Timed:
    return Timed(SPAN, _ticks(amount, unit))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{f"TimeSpan.From{name}": partial(_span, unit) for name, unit in TICKS.items()},
    "DateOnly.FromDateTime": lambda moment: Timed(DAY, member(moment, "Date").ticks),
}
