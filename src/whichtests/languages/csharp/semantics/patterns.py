"""`Regex`, for the patterns and the texts on which Python's agrees with it."""

import re
from dataclasses import dataclass

from whichtests.languages.sampling import likely_matches, longest_subject
from whichtests.model.behaviours.values import UnknowableError, Value, fault

OPTIONS = {
    "None": 0,
    "Compiled": 0,
    "CultureInvariant": 1024,
    "IgnoreCase": re.I,
    "Multiline": re.M,
    "Singleline": re.S,
}
_SET = r"\[\^?(?:\\[dDwWsSnrt\W]|(?!--|&&|~~|\|\|)[^\\\[\]])+\]"
_SHARED = re.compile(rf"(?:\\[dDwWsSbAznrt\W]|{_SET}|\((?:\?(?:[:=!]|<\w+>))?(?!\?)|\{{\d+,?\d*\}}|[^\\\[({{])*+")


class Flags(int):
    """`RegexOptions`."""


@dataclass(frozen=True)
class Regex:
    compiled: re.Pattern[str]
    has_culture: bool
    """It ignores case as the current culture does."""


def regex(pattern: Value, options: Value = None) -> Regex:
    if not isinstance(options, Flags | None) or not pattern.isascii() or not _SHARED.fullmatch(pattern):
        raise UnknowableError
    flags, invariant = int(options or 0), OPTIONS["CultureInvariant"]
    text = re.sub(
        r"\\.|\(\?<\w+>", lambda found: {"\\z": "\\Z"}.get(found[0], found[0] if found[0][0] == "\\" else "("), pattern
    )
    try:
        return Regex(re.compile(text, flags & ~invariant | re.ASCII), bool(flags & re.I and not flags & invariant))
    except (re.error, OverflowError) as error:
        raise UnknowableError from error


def call(pattern: Regex, name: str, text: Value, *rest: Value) -> Value:
    if text is None:
        raise fault("ArgumentNullException")
    is_plain = text.isascii() and not (pattern.has_culture and "i" in text.lower())
    if is_plain and len(text) <= longest_subject(pattern.compiled.pattern):
        if name == "IsMatch" and not rest:
            return bool(pattern.compiled.search(text))
        # The two differ on a match of nothing that follows another match.
        if (
            name == "Replace"
            and len(rest) == 1
            and "$" not in rest[0]
            and all(one[0] for one in pattern.compiled.finditer(text))
        ):
            return pattern.compiled.sub(lambda _: rest[0], text)
    raise UnknowableError


def is_match(text: Value, pattern: Value, options: Value = None) -> Value:
    return call(regex(pattern, options), "IsMatch", text)


def replace(text: Value, pattern: Value, new: Value, options: Value = None) -> Value:
    return call(regex(pattern, options), "Replace", text, new)


def samples(value: Value) -> list[str]:
    """Text may be the source of a pattern."""
    is_a_source = isinstance(value, str) and re.search(r"\\[dws]|\][+*{]", value)
    pattern = regex(value) if is_a_source else value
    return likely_matches(pattern.compiled.pattern) if isinstance(pattern, Regex) else []
