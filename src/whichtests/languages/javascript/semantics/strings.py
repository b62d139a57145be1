"""The methods of strings and numbers."""

import math
import unicodedata
from typing import Any

from whichtests.languages.javascript.semantics import matching
from whichtests.languages.javascript.semantics.coercion import position, to_integer, to_text
from whichtests.languages.javascript.semantics.numbers import SPACES, BigInt, Number, fixed_text, radix_text
from whichtests.languages.javascript.semantics.objects import (
    MAX_CHARACTERS,
    Native,
    Regex,
    characters,
    check_size,
    failure,
)
from whichtests.languages.utf16 import units
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import UNDEFINED, UNKNOWN, Value

_LONGER_THAN_ANY_STRING = 2**30


def _within(context: Context, text: str, value: Value, default: int = 0) -> int:
    return min(max(to_integer(value, context, default), 0), len(text))


def _wanted(context: Context, value: Value) -> str:
    if isinstance(value, Regex):
        raise failure("TypeError")
    return units(to_text(value, context))


def _unit(context: Context, text: str, value: Value) -> str:
    at = to_integer(value, context)
    return text[at] if 0 <= at < len(text) else ""


def _at(context: Context, text: str, value: Value) -> Value:
    at = to_integer(value, context)
    return text[at] if -len(text) <= at < len(text) else UNDEFINED


def _code_point(context: Context, text: str, value: Value) -> Value:
    at = to_integer(value, context)
    return ord(characters(text[at : at + 2])[0]) if 0 <= at < len(text) else UNDEFINED


def _substring(context: Context, text: str, start: Value, end: Value) -> str:
    return text[slice(*sorted((_within(context, text, start), _within(context, text, end, len(text)))))]


def _substr(context: Context, text: str, start: Value, count: Value) -> str:
    return text[position(start, len(text), context) :][: _within(context, text, count, len(text))]


def _last_index(context: Context, text: str, wanted: Value, start: Value) -> Value:
    found = units(to_text(wanted, context))
    if start is not UNDEFINED and type(start) is not int:
        return UNKNOWN
    return text.rfind(found, 0, _within(context, text, start, len(text)) + len(found))


def _padding(context: Context, text: str, length: Value, filler: Value) -> str:
    missing = max(to_integer(length, context) - len(text), 0)
    fill = " " if filler is UNDEFINED else units(to_text(filler, context))
    return _repeat(context, fill, missing // len(fill) + 1)[:missing] if fill else ""


def _repeat(context: Context, text: str, value: Value) -> str:
    count = to_integer(value, context)
    if count < 0 or value == math.inf or count * len(text) >= _LONGER_THAN_ANY_STRING:
        raise failure("RangeError")
    check_size(count * len(text), MAX_CHARACTERS)
    return text * count


def _normalize(context: Context, text: str, form: Value) -> str:
    name: Any = "NFC" if form is UNDEFINED else to_text(form, context)
    if name not in ("NFC", "NFD", "NFKC", "NFKD"):
        raise failure("RangeError")
    return unicodedata.normalize(name, text)


def _locale_compare(context: Context, text: str, other: Value, *options: Value) -> Value:
    """All locales agree on equal text, and on text of one of the first three letters."""
    second = to_text(other, context)
    is_certain = not options and (text == second or {text, second} <= {"", "a", "b", "c"})
    return (text > second) - (text < second) if is_certain else UNKNOWN


def _by_units(method: Native) -> Native:
    def run(context: Context, text: str, first: Value, second: Value) -> Value:
        result = method(*(context, units(text), first, second)[: method.__code__.co_argcount])
        return characters(result) if isinstance(result, str) else result

    return run


_BY_UNITS: dict[str, Native] = {
    "at": _at,
    "charAt": _unit,
    "charCodeAt": lambda context, text, at: ord(unit) if (unit := _unit(context, text, at)) else math.nan,
    "codePointAt": _code_point,
    "slice": lambda context, text, start, end: text[to_integer(start, context) : to_integer(end, context, len(text))],
    "substring": _substring,
    "substr": _substr,
    "indexOf": lambda context, text, wanted, at: text.find(units(to_text(wanted, context)), _within(context, text, at)),
    "lastIndexOf": _last_index,
    "includes": lambda context, text, wanted, at: _wanted(context, wanted) in text[_within(context, text, at) :],
    "startsWith": lambda context, text, wanted, at: text.startswith(
        _wanted(context, wanted), _within(context, text, at)
    ),
    "endsWith": lambda context, text, wanted, at: text[: _within(context, text, at, len(text))].endswith(
        _wanted(context, wanted)
    ),
    "padStart": lambda context, text, length, filler: _padding(context, text, length, filler) + text,
    "padEnd": lambda context, text, length, filler: text + _padding(context, text, length, filler),
    "repeat": _repeat,
}
OF_STRINGS: dict[str, Native] = {
    **{name: _by_units(method) for name, method in _BY_UNITS.items()},
    **matching.OF_STRINGS,
    **dict.fromkeys(("trimStart", "trimLeft"), lambda context, text: text.lstrip(SPACES)),
    **dict.fromkeys(("trimEnd", "trimRight"), lambda context, text: text.rstrip(SPACES)),
    "trim": lambda context, text: text.strip(SPACES),
    "toLowerCase": lambda context, text: text.lower(),
    "toUpperCase": lambda context, text: text.upper(),
    # Locales differ in the letter i, and in accents.
    "toLocaleLowerCase": lambda context, text: text.lower() if text.isascii() and "I" not in text else UNKNOWN,
    "toLocaleUpperCase": lambda context, text: text.upper() if text.isascii() and "i" not in text else UNKNOWN,
    "concat": lambda context, *pieces: characters("".join(to_text(piece, context) for piece in pieces)),
    "normalize": _normalize,
    "localeCompare": _locale_compare,
}


def _to_fixed(context: Context, value: Number, places: Value) -> str:
    if not 0 <= (count := to_integer(places, context)) <= 100:
        raise failure("RangeError")
    return fixed_text(value, count)


def _to_string(context: Context, value: Number | BigInt, radix: Value) -> Value:
    if not 2 <= (base := to_integer(radix, context, 10)) <= 36:
        raise failure("RangeError")
    whole = value.value if isinstance(value, BigInt) else value
    if base == 10 or (isinstance(whole, float) and (whole == 0 or not math.isfinite(whole))):
        return to_text(value, context)
    return radix_text(whole, base) if isinstance(whole, int) else UNKNOWN


OF_NUMBERS: dict[str, Native] = {"toFixed": _to_fixed, "toString": _to_string}
