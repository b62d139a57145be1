"""Values as text, and numbers from text. What differs between cultures is known only for the invariant one."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from decimal import Context as Precision

from whichtests.languages.csharp.semantics import numbers
from whichtests.languages.csharp.semantics.comparing import defines, plain
from whichtests.languages.csharp.semantics.objects import Builder, check_size
from whichtests.languages.utf16 import characters, units
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import EnumMember, Outside, UnknowableError, Value, fault

INVARIANT = Outside("CultureInfo.InvariantCulture")
_HOLE = re.compile(r"\{\{|\}\}|\{(\d+)(?:,(-?\d+))?(?::([^{}]*))?\}|[{}]")
_BLANKS = " \t\n\v\f\r"


def text_of(value: Value, context: Context, pattern: str | None = "", *, is_invariant: bool = False) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool | numbers.Char):
        return str(value) if isinstance(value, bool) else chr(value)
    if numbers.type_of(value):
        text = _number(value, pattern or "")
        if not is_invariant and not text.isalnum():
            raise UnknowableError
        return text
    if isinstance(value, Builder):
        return value.text
    if isinstance(value, EnumMember) and not pattern:
        # Which of two names for one value is given is not defined.
        if sum(plain(context.member(value.of, name)) == value.value for name in value.of.statics) == 1:
            return value.name
    elif not pattern and defines(value, "ToString", context):
        return text_of(context.call(context.member(value, "ToString"), []), context)
    raise UnknowableError


def _number(value: Value, pattern: str) -> str:
    found = re.fullmatch(r"([DdXxFf])(\d{1,2})?|0+|", pattern)
    if not found or (
        isinstance(value, float) and not (math.isfinite(value) and (value or math.copysign(1, value) > 0))
    ):
        raise UnknowableError
    letter, digits = found[1] or "", int(found[2] or pattern.count("0"))
    if letter in ("F", "f") and found[2]:
        rounded = Decimal(value).quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP, Precision(prec=400))
        is_tie = isinstance(value, float) and abs(Decimal(value) - rounded).scaleb(digits) == Decimal("0.5")
        if not is_tie and (rounded or value >= 0):
            return f"{rounded:f}"
    elif isinstance(value, int) and letter in ("", "D", "d"):
        return "-" * (value < 0) + str(abs(value)).zfill(digits)
    elif isinstance(value, int) and letter in ("X", "x") and value >= 0:
        return format(value, letter).zfill(digits)
    elif isinstance(value, Decimal) and not pattern and (value or not value.is_signed()):
        return f"{value:f}"
    elif isinstance(value, float) and not pattern and value == int(value) and abs(value) < 1e7:
        return str(int(value))
    elif type(value) is float and not pattern and 1e-4 <= abs(value) < 1e15:
        return repr(value).removesuffix(".0")
    raise UnknowableError


def joined(parts: Iterable[Value], context: Context, separator: str = "") -> str:
    text = separator.join(text_of(part, context) for part in parts)
    check_size(len(text))
    return characters(text)


def aligned(text: str, width: int) -> str:
    check_size(abs(width))
    return characters(units(text).rjust(width) if width > 0 else units(text).ljust(-width))


def formatted(context: Context, *arguments: Value) -> str:
    """`string.Format`."""
    is_invariant = arguments[0] == INVARIANT
    pattern, *values = arguments[is_invariant:]
    if not isinstance(pattern, str) or (len(values) == 1 and isinstance(values[0], list | None)):
        raise UnknowableError

    def fill(hole: re.Match[str]) -> str:
        if hole[0] in ("{{", "}}"):
            return hole[0][0]
        if hole[1] is None:
            raise UnknowableError
        if int(hole[1]) >= len(values):
            raise fault("FormatException")
        return aligned(text_of(values[int(hole[1])], context, hole[3], is_invariant=is_invariant), int(hole[2] or 0))

    return _HOLE.sub(fill, pattern)


def parse(name: str, text: Value, options: Sequence[Value]) -> Value:
    """`int.Parse` and its like."""
    if text is None:
        raise fault("ArgumentNullException")
    styles = [one.name for one in options if one is not None and one != INVARIANT]
    takes_signs = all(one.removeprefix("NumberStyles.") in ("Integer", "Float", "Number", "Any") for one in styles)
    if not isinstance(text, str) or not takes_signs or "\0" in text:
        raise UnknowableError
    text = text.strip(_BLANKS)
    if name == "bool" and text.isascii():
        if text.lower() not in ("true", "false"):
            raise fault("FormatException")
        return text.lower() == "true"
    is_whole = name in numbers.WHOLE
    if name not in numbers.NUMERIC - {"char"}:
        raise UnknowableError
    if re.fullmatch(r"-?[0-9]{1,400}", text) and text.strip("0") != "-":
        return numbers.converted(
            int(text) if name in (*numbers.WHOLE, "decimal") else float(text), name, is_checked=True
        )
    if re.fullmatch(r"-?[0-9]{1,9}\.[0-9]{1,6}", text) and INVARIANT in options and not styles[:is_whole]:
        if is_whole and text.rstrip("0")[-1] != ".":
            raise fault("FormatException")
        if name in ("double", "decimal") and "NumberStyles.Integer" not in styles:
            return float(text) if name == "double" else Decimal(text)
    is_word = not text or (re.search("[a-df-zA-DF-Z]", text) and not re.search("(?i)nan|inf", text) and not styles)
    if is_word or (is_whole and not styles and re.fullmatch(r"[ -*,./:-~]+|[0-9]+[.,/:_ ][0-9]*[1-9]", text)):
        raise fault("FormatException")
    raise UnknowableError
