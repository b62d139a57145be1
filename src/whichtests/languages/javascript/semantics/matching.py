"""What strings and regular expressions do together. Positions count UTF-16 units."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from whichtests.languages.javascript.semantics.coercion import to_number, to_text
from whichtests.languages.javascript.semantics.numbers import int32
from whichtests.languages.javascript.semantics.objects import (
    Bare,
    Match,
    Native,
    Regex,
    characters,
    check_size,
    failure,
    is_function,
)
from whichtests.languages.javascript.semantics.patterns import translate
from whichtests.languages.sampling import likely_matches
from whichtests.languages.utf16 import units
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import UNDEFINED, UNKNOWN, Stream, UnknowableError, Value

_REFERENCE = re.compile(r"\$(?:[$&`']|[0-9]{1,2}|<[^>]*>)")


class _Found(NamedTuple):
    start: int
    end: int
    captures: list[Value]
    """The whole match first."""
    named: Value = UNDEFINED


def _search(regex: Regex, text: str, start: int) -> _Found | None:
    is_wide = "u" in regex.flags
    subject = text if is_wide else units(text)
    if start > len(units(text)):
        return None
    translation = translate(regex, subject)
    start = len(characters(units(text)[:start])) if is_wide else start
    found = (translation.compiled.match if "y" in regex.flags else translation.compiled.search)(subject, start)
    if found is None:
        return None
    captures: list[Value] = []
    for number, one in enumerate((found[0], *found.groups())):
        is_absent = one is None or (not one and number in translation.optional)
        captures.append(UNDEFINED if is_absent else UNKNOWN if number in translation.unsure else characters(one))
    named = Bare({name: captures[number] for name, number in translation.compiled.groupindex.items()})
    start, end = (len(units(subject[:at])) if is_wide else at for at in found.span())
    return _Found(start, end, captures, named or UNDEFINED)


def _next(regex: Regex, text: str) -> _Found | None:
    keeps_place = "g" in regex.flags or "y" in regex.flags
    found = _search(regex, text, regex.position if keeps_place else 0)
    if keeps_place:
        regex.position = found.end if found else 0
    return found


def _step(regex: Regex, text: str, position: int) -> int:
    is_pair = "u" in regex.flags and len(characters(units(text)[position : position + 2])) == 1
    return position + 1 + is_pair


def _all(regex: Regex, text: str, position: int = 0) -> Iterator[_Found]:
    check_size(len(text), 2000)
    while found := _search(regex, text, position):
        yield found
        position = found.end if found.end > found.start else _step(regex, text, found.end)


def _array(found: _Found | None, text: str) -> Match | None:
    if found is None:
        return None
    array = Match(found.captures)
    array.members = {"index": found.start, "input": text, "groups": found.named}
    return array


def samples(regex: Regex) -> list[str]:
    found = []
    with suppress(UnknowableError):
        for text in likely_matches(translate(regex).compiled.pattern):
            found += [characters(text)] if text and _search(regex, characters(text), 0) else []
    return found


def new_regex(context: Context, pattern: Value, flags: Value = UNDEFINED) -> Regex:
    if isinstance(pattern, Regex):
        pattern, flags = pattern.pattern, pattern.flags if flags is UNDEFINED else flags
    source, letters = ("" if one is UNDEFINED else to_text(one, context) for one in (pattern, flags))
    if source in ("(", "[", "*", "\\") or set(letters) - set("dgimsuvy") or len(set(letters)) < len(letters):
        raise failure("SyntaxError")
    regex = Regex(source, "".join(sorted(letters)))
    # It may be one that JavaScript refuses. Under `u` that goes for more escapes than Python minds.
    translate(regex, "")
    if "u" in letters and re.search(r"\\[^\\/^$.*+?()[\]{}|dDsSwWbBnrtpPu]", source):
        raise UnknowableError
    return regex


def _as_regex(context: Context, pattern: Value, flags: str = "") -> Regex:
    return pattern if isinstance(pattern, Regex) else new_regex(context, pattern, flags)


def _match(context: Context, text: str, pattern: Value) -> Value:
    regex = _as_regex(context, pattern)
    if "g" not in regex.flags:
        return _array(_next(regex, text), text)
    regex.position = 0
    return [found.captures[0] for found in _all(regex, text)] or None


def _match_all(context: Context, text: str, pattern: Value) -> Stream:
    regex = _as_regex(context, pattern, "g")
    if "g" not in regex.flags:
        raise failure("TypeError")
    return Stream([_array(found, text) for found in _all(regex, text, regex.position)])


def _occurrences(context: Context, text: str, pattern: Value, everywhere: bool) -> list[_Found]:
    if not isinstance(pattern, Regex):
        wanted = to_text(pattern, context)
        places = [_Found(*one.span(), [wanted]) for one in re.finditer(re.escape(units(wanted)), units(text))]
        return places if everywhere else places[:1]
    if "g" in pattern.flags:
        pattern.position = 0
        return list(_all(pattern, text))
    if everywhere:
        raise failure("TypeError")
    return list(filter(None, [_next(pattern, text)]))


def _replace(context: Context, text: str, pattern: Value, replacement: Value, everywhere: bool) -> str:
    pieces, end, wide = [], 0, units(text)
    for found in _occurrences(context, text, pattern, everywhere):
        if is_function(replacement):
            named = [] if found.named is UNDEFINED else [found.named]
            new = to_text(context.call(replacement, [*found.captures, found.start, text, *named]), context)
        else:
            new = _expanded(context, to_text(replacement, context), found, wide)
        pieces += [wide[end : found.start], new]
        end = found.end
    return characters("".join([*pieces, wide[end:]]))


def _expanded(context: Context, template: str, found: _Found, wide: str) -> str:
    def shown(value: Value) -> str:
        return "" if value is UNDEFINED else to_text(value, context)

    def expand(reference: re.Match[str]) -> str:
        key = reference[0][1:]
        if key[0] == "<":
            return reference[0] if found.named is UNDEFINED else shown(found.named.get(key[1:-1], UNDEFINED))
        if not key.isdigit():
            return {"$": "$", "&": wide[found.start : found.end], "`": wide[: found.start], "'": wide[found.end :]}[key]
        for digits in (key, key[0]):
            if 0 < int(digits) < len(found.captures):
                return shown(found.captures[int(digits)]) + key[len(digits) :]
        return reference[0]

    return _REFERENCE.sub(expand, template)


def _split(context: Context, text: str, separator: Value, limit: Value) -> list[Value]:
    count = None if limit is UNDEFINED else int32(to_number(limit, context)) % 2**32
    wide = units(text)
    if separator is UNDEFINED:
        return [text][:count]
    if not isinstance(separator, Regex):
        wanted = units(to_text(separator, context))
        pieces = wide.split(wanted) if wanted else list(wide)
        check_size(len(pieces))
        return [characters(piece) for piece in pieces[:count]]
    regex = Regex(separator.pattern, separator.flags.replace("y", ""))
    if not text:
        return [] if _search(regex, text, 0) else [text][:count]
    parts: list[Value] = []
    end = 0
    for found in _all(regex, text):
        if found.end != end and found.start < len(wide):
            parts += [characters(wide[end : found.start]), *found.captures[1:]]
            end = found.end
    return [*parts, characters(wide[end:])][:count]


OF_STRINGS: dict[str, Native] = {
    "match": _match,
    "matchAll": _match_all,
    "search": lambda context, text, pattern: (
        found.start if (found := _search(_as_regex(context, pattern), text, 0)) else -1
    ),
    "replace": lambda context, text, pattern, new: _replace(context, text, pattern, new, False),
    "replaceAll": lambda context, text, pattern, new: _replace(context, text, pattern, new, True),
    "split": _split,
}
OF_REGEXES: dict[str, Native] = {
    "test": lambda context, regex, text: _next(regex, to_text(text, context)) is not None,
    "exec": lambda context, regex, text: _array(_next(regex, to_text(text, context)), to_text(text, context)),
}
