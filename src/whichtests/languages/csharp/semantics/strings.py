"""The methods of `string`, `char` and `StringBuilder`. Positions count UTF-16 units."""

import unicodedata
from collections.abc import Callable

from whichtests.languages.csharp.semantics import texts
from whichtests.languages.csharp.semantics.comparing import folded, ignores_case, order
from whichtests.languages.csharp.semantics.numbers import Char, whole
from whichtests.languages.csharp.semantics.objects import Builder, Listed, check_size
from whichtests.languages.csharp.semantics.spelling import ARRAY
from whichtests.languages.utf16 import characters, units
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import Outside, UnknowableError, Value, fault

SPLIT_OPTIONS = {"None": 0, "RemoveEmptyEntries": 1, "TrimEntries": 2}
_BLANKS = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


class Options(int):
    """`StringSplitOptions`, which can be told from a count."""


def chars(text: str) -> list[Value]:
    return [Char(ord(one)) for one in units(text)]


def is_blank(text: Value) -> bool:
    return text is None or not text.strip(_BLANKS)


def _given(value: Value) -> str:
    if value is None:
        raise fault("ArgumentNullException")
    return chr(value) if isinstance(value, Char) else units(value)


def _within(text: str, start: Value, length: Value = None) -> slice:
    end = len(text) if length is None else whole(start) + whole(length)
    if not 0 <= whole(start) <= end <= len(text):
        raise fault("ArgumentOutOfRangeException")
    return slice(start, end)


def _compared(text: str, sought: Value, comparison: Value, *, is_ordinal: bool = False) -> tuple[str, str]:
    """Cultures are taken to agree on printable ASCII, apart from the case of `i`."""
    other = _given(sought)
    if comparison is None and (is_ordinal or isinstance(sought, Char)):
        return text, other
    name = "CurrentCulture" if comparison is None else comparison.name.rpartition(".")[2]
    if "Culture" not in name:
        return (folded(text), folded(other)) if ignores_case(comparison) else (text, other)
    if not (text + other).isascii() or not (text + other).isprintable():
        raise UnknowableError
    if not name.endswith("IgnoreCase"):
        return text, other
    return _cased(text, str.upper, name.startswith("Invariant")), _cased(other, str.upper, name.startswith("Invariant"))


def _cased(text: str, change: Callable[[str], str], is_invariant: bool) -> str:
    if not is_invariant and ("i" if change is str.upper else "I") in text:
        raise UnknowableError
    folded(text)
    return change(text)


def _index_of(text: str, sought: Value, *rest: Value) -> int:
    comparison = rest[-1] if rest and isinstance(rest[-1], Outside) else None
    text, other = _compared(text, sought, comparison)
    span = _within(text, *(rest[: len(rest) - bool(comparison)] or (0,)))
    return text.find(other, span.start, span.stop)


def _trimmed(trim: Callable[[str, str], str]) -> Callable[..., str]:
    def work(text: str, *marks: Value) -> str:
        listed = marks[0] if len(marks) == 1 and isinstance(marks[0], list) else marks
        return trim(text, "".join(map(chr, listed)) or _BLANKS)

    return work


def _padded(pad: Callable[[str, int, str], str]) -> Callable[..., str]:
    def work(text: str, width: Value, filler: Value = 32) -> str:
        if whole(width) < 0:
            raise fault("ArgumentOutOfRangeException")
        check_size(width)
        return pad(text, width, chr(filler))

    return work


def _replace(text: str, old: Value, new: Value, comparison: Value = None) -> str:
    if not _given(old):
        raise fault("ArgumentException")
    if comparison is not None and ignores_case(comparison):
        raise UnknowableError
    return text.replace(_given(old), "" if new is None else _given(new))


def _split(text: str, *arguments: Value) -> Listed:
    options = next((one for one in arguments if isinstance(one, Options)), 0)
    count = next((one for one in arguments if type(one) is int), 0)
    given = [one for one in arguments if not isinstance(one, Options) and type(one) is not int]
    separators = [
        _given(one) for one in (given[0] if given and isinstance(given[0], list) else given) if one is not None
    ]
    if (
        not separators
        or not all(separators)
        or (len(given) + bool(options) < len(arguments) and (count < 1 or options))
    ):
        raise UnknowableError
    parts, start, at = list[str](), 0, 0
    while at < len(text) and len(parts) + 1 != count:
        if found := next((one for one in separators if text.startswith(one, at)), ""):
            parts.append(text[start:at])
            start = at + len(found)
        at += len(found) or 1
    parts = [characters(one.strip(_BLANKS) if options & 2 else one) for one in (*parts, text[start:])]
    return Listed([one for one in parts if one or not options & 1], ARRAY, "string")


def are_equal(left: Value, right: Value, comparison: Value = None) -> bool:
    if left is None or right is None:
        return left is right
    return str.__eq__(*_compared(units(left), right + "", comparison, is_ordinal=True))


def _remove(text: str, *span: Value) -> str:
    cut = _within(text, *span)
    if cut.start == len(text):
        raise UnknowableError  # An error before .NET 6.
    return text[: cut.start] + text[cut.stop :]


_METHODS: dict[str, Callable[..., Value]] = {
    "Substring": lambda text, *span: text[_within(text, *span)],
    "Remove": _remove,
    "Insert": lambda text, at, new: text[: _within(text, at).start] + _given(new) + text[at:],
    "Contains": lambda text, sought, how=None: str.__contains__(*_compared(text, sought, how, is_ordinal=True)),
    "StartsWith": lambda text, sought, how=None: str.startswith(*_compared(text, sought, how)),
    "EndsWith": lambda text, sought, how=None: str.endswith(*_compared(text, sought, how)),
    "IndexOf": _index_of,
    "LastIndexOf": lambda text, sought, how=None: str.rfind(*_compared(text, sought, how)),
    "Equals": are_equal,
    "Trim": _trimmed(str.strip),
    "TrimStart": _trimmed(str.lstrip),
    "TrimEnd": _trimmed(str.rstrip),
    "PadLeft": _padded(str.rjust),
    "PadRight": _padded(str.ljust),
    "ToUpper": lambda text, culture=None: _cased(text, str.upper, culture == texts.INVARIANT),
    "ToLower": lambda text, culture=None: _cased(text, str.lower, culture == texts.INVARIANT),
    "ToUpperInvariant": lambda text: _cased(text, str.upper, True),
    "ToLowerInvariant": lambda text: _cased(text, str.lower, True),
    "Replace": _replace,
    "Split": _split,
    "ToCharArray": lambda text: Listed(chars(text), ARRAY, "char"),
}
METHODS = frozenset(_METHODS)


def call(text: str, name: str, *arguments: Value) -> Value:
    result = _METHODS[name](units(text), *arguments)
    if isinstance(result, str):
        check_size(len(result))
        return characters(result)
    return result


def new_string(*arguments: Value) -> str:
    if len(arguments) == 1:
        return characters("".join(map(chr, arguments[0])))
    letter, count = arguments
    if whole(count) < 0:
        raise fault("ArgumentOutOfRangeException")
    check_size(count)
    return characters(chr(letter) * count)


def compare(context: Context, left: Value, right: Value, comparison: Value = None) -> int:
    """Only the sign of any other result is defined."""
    found = order(left, right, context, comparison)
    if found and comparison is not None:
        raise UnknowableError
    return found


def _is_of(*categories: str) -> Callable[[Value], bool]:
    return lambda one: unicodedata.category(chr(one)).startswith(categories)


def _cased_char(change: Callable[[str], str], is_invariant: bool) -> Callable[[Value], Value]:
    return lambda one: Char(ord(_cased(chr(one), change, is_invariant)))


OF_CHAR: dict[str, Callable[[Value], Value]] = {
    "IsDigit": _is_of("Nd"),
    "IsNumber": _is_of("N"),
    "IsLetter": _is_of("L"),
    "IsLetterOrDigit": _is_of("L", "Nd"),
    "IsUpper": _is_of("Lu"),
    "IsLower": _is_of("Ll"),
    "IsPunctuation": _is_of("P"),
    "IsControl": _is_of("Cc"),
    "IsWhiteSpace": lambda one: chr(one) in _BLANKS,
    "IsAscii": lambda one: chr(one).isascii(),
    "IsAsciiDigit": lambda one: "0" <= chr(one) <= "9",
    "IsAsciiLetter": lambda one: chr(one).isascii() and chr(one).isalpha(),
    "IsAsciiLetterOrDigit": lambda one: chr(one).isascii() and chr(one).isalnum(),
    "ToUpper": _cased_char(str.upper, False),
    "ToLower": _cased_char(str.lower, False),
    "ToUpperInvariant": _cased_char(str.upper, True),
    "ToLowerInvariant": _cased_char(str.lower, True),
}


def build(builder: Builder, name: str, context: Context, *arguments: Value) -> Builder:
    """`AppendLine` is not here, since its line end depends on the system."""
    if name == "Clear":
        builder.text = ""
    elif name == "Append" and len(arguments) == 2 and isinstance(arguments[0], Char):
        builder.text = texts.joined((builder.text, new_string(*arguments)), context)
    elif name == "Append" and len(arguments) == 1:
        builder.text = texts.joined((builder.text, *arguments), context)
    elif name == "AppendFormat":
        builder.text = texts.joined((builder.text, texts.formatted(context, *arguments)), context)
    elif name == "Insert":
        at, value = arguments
        builder.text = call(builder.text, name, at, texts.text_of(value, context))
    else:
        raise UnknowableError
    return builder
