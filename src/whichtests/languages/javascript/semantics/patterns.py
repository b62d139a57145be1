"""Regular expressions in Python's dialect, where that means exactly the same."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from whichtests.languages.javascript.semantics.numbers import SPACES
from whichtests.languages.javascript.semantics.objects import Regex
from whichtests.languages.utf16 import units
from whichtests.model.behaviours.values import UnknowableError

_ESCAPE = r"\\(?:u\{[0-9a-fA-F]+\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|c[a-zA-Z]|[pP]\{[^}]*\}|k<\w+>|[0-9]+|.)"
_TOKEN = re.compile(
    rf"{_ESCAPE}|\[(?:\\.|[^\]\\])*+\]|\(\?(?:<[A-Za-z_]\w*>|<?[=!]|:)|(?:[*+?]|\{{[0-9]+(?:,[0-9]*)?\}})\??|.",
    re.DOTALL,
)
_IN_CLASS = re.compile(rf"{_ESCAPE}|.", re.DOTALL)
_REPEAT = re.compile(r"[*+?]|\{([0-9]+)(,?)([0-9]*)\}")
_LINE_ENDS = "\n\r\u2028\u2029"
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v", "b": "\b", "0": "\0"}
_CATEGORIES = {"Letter": "L", "Number": "N", "Mark": "M", "Punctuation": "P", "Symbol": "S"}
_USUAL_CHARACTERS = "aA1 _-.$"
# The longest text that is safe, by how badly a pattern may backtrack.
_LONGEST_IF_NESTED, _LONGEST_IF_MANY, _LONGEST = 20, 300, 12_000


@dataclass
class _Group:
    first_capture: int
    is_capture: bool = False
    repeats: bool = False
    branches: bool = False
    has_option: bool = False
    tokens: list[str] = field(default_factory=list)


@dataclass
class Translation:
    compiled: re.Pattern[str]
    longest: int
    unsure: set[int]
    """Captures that JavaScript clears at each repetition, and Python keeps."""
    optional: set[int]
    """Captures that JavaScript leaves out rather than let them be empty."""


def translate(regex: Regex, text: str = _USUAL_CHARACTERS) -> Translation:
    """For use on `text` alone."""
    pattern, flags = regex.pattern, regex.flags
    is_plain = pattern.isascii() and "u" not in flags and "\\u" not in pattern and "\\x" not in pattern
    if "i" in flags and not is_plain and any(not one.isascii() and one.lower() != one.upper() for one in text):
        raise UnknowableError
    alphabet = "".join(sorted(set(text))) if re.search(r"\\[pP]\{|\[.*\\S", pattern) else ""
    found = _translate(pattern, flags, alphabet)
    if found is None or len(text) > found.longest:
        raise UnknowableError
    return found


@lru_cache(maxsize=512)
def _translate(pattern: str, flags: str, alphabet: str) -> Translation | None:
    try:
        return None if set(flags) - set("gimsuy") else _Translator(flags, alphabet).translate(pattern)
    except (re.error, UnknowableError, IndexError, ValueError, OverflowError):
        return None


class _Translator:
    def __init__(self, flags: str, alphabet: str) -> None:
        self._flags, self._alphabet = flags, alphabet
        self._groups = [_Group(0)]
        self._captures = self._repeats = 0
        self._is_nested = False
        self._unsure: set[int] = set()
        self._optional: set[int] = set()

    def translate(self, pattern: str) -> Translation:
        written, closed, was_repeat = [], None, False
        for token in _TOKEN.findall(pattern if "u" in self._flags else units(pattern)):
            repeat = _REPEAT.match(token)
            if repeat and was_repeat:
                raise UnknowableError
            if repeat:
                self._repeat(repeat, closed)
            self._groups[-1].tokens.append(token)
            closed, was_repeat = self._close() if token == ")" else None, bool(repeat)
            written.append(token if repeat or closed else self._token(token))
        compiled = re.compile("".join(written), re.ASCII | (re.IGNORECASE if "i" in self._flags else 0))
        longest = _LONGEST_IF_NESTED if self._is_nested else _LONGEST_IF_MANY if self._repeats > 1 else _LONGEST
        return Translation(compiled, longest, self._unsure, self._optional)

    def _repeat(self, repeat: re.Match[str], closed: _Group | None) -> None:
        is_many = repeat[0] in "*+" or bool(repeat[2] and repeat[3] != "1")
        may_skip = repeat[0] in "*?" or repeat[1] == "0"
        group = self._groups[-1]
        self._repeats += is_many
        group.repeats, group.has_option = group.repeats or is_many, group.has_option or may_skip
        if closed is None:
            return
        inside = range(closed.first_capture + closed.is_capture, self._captures + 1)
        self._unsure.update(inside if repeat[0] != "?" and (closed.branches or closed.has_option) else ())
        self._optional.update([closed.first_capture] if may_skip and closed.is_capture else ())
        # A separator at either end keeps the rounds of a repetition apart.
        ends = (closed.tokens[0], closed.tokens[-2]) if len(closed.tokens) > 2 else ()
        is_separated = not closed.branches and any(re.fullmatch(r"\\\W|[-/,:; _@]", end) for end in ends)
        is_separated = is_separated and not _REPEAT.match(closed.tokens[1]) and "." not in closed.tokens
        self._is_nested |= is_many and (closed.repeats or closed.branches) and not is_separated

    def _close(self) -> _Group:
        closed = self._groups.pop()
        self._groups[-1].repeats |= closed.repeats
        self._groups[-1].has_option |= closed.has_option or closed.branches
        return closed

    def _token(self, token: str) -> str:
        if token[0] == "(":
            is_named = token.endswith(">")
            self._groups.append(_Group(self._captures + 1, is_named or token == "("))
            self._captures += self._groups[-1].is_capture
            return f"(?P{token[2:]}" if is_named else token
        if token[0] == "[":
            return self._class(token)
        if token == "|":
            self._groups[-1].branches = True
            return token
        if token == ".":
            return r"[\s\S]" if "s" in self._flags else f"[^{_LINE_ENDS}]"
        if token in "^$":
            lines = {"^": f"(?<![^{_LINE_ENDS}])", "$": f"(?![^{_LINE_ENDS}])"}
            return lines[token] if "m" in self._flags else {"^": "^", "$": r"\Z"}[token]
        if token in (r"\b", r"\B"):
            return token if token == r"\b" else r"(?!\b)"
        if reference := re.fullmatch(r"\\([1-9][0-9]*)|\\k<(\w+)>", token):
            return rf"(?({reference[1]})\{reference[1]})" if reference[1] else f"(?({reference[2]})(?P={reference[2]}))"
        if token == r"\S":
            return f"[^{SPACES}]"
        members, is_single = self._members(token)
        return members if is_single or token[1] in "dDwW" else f"[{members}]" if members else "(?!)"

    def _class(self, token: str) -> str:
        if len(token) == 1:
            raise UnknowableError
        is_negated = token[1] == "^"
        tokens, written = _IN_CLASS.findall(token[1 + is_negated : -1]), ""
        while tokens:
            members, is_single = self._members(tokens.pop(0))
            if is_single and len(tokens) > 1 and tokens[0] == "-" and (last := self._members(tokens[1]))[1]:
                members, tokens = f"{members}-{last[0]}", tokens[2:]
            written += members
        return f"[{'^' * is_negated}{written}]" if written else r"[\s\S]" if is_negated else "(?!)"

    def _members(self, token: str) -> tuple[str, bool]:
        """As it would stand in a class, and whether it is one character."""
        letter, rest = token[1:2], token[2:]
        if (
            token == "\\"
            or (letter.isdigit() and token != r"\0")
            or (letter in ("c", "k") and (letter == "k" or not rest))
        ):
            raise UnknowableError
        if ("{" in rest and "u" not in self._flags) or ("u" in self._flags and re.match(r"\\u[dD][89a-fA-F]", token)):
            raise UnknowableError
        if letter and letter in "dDwWs":
            return SPACES if letter == "s" else token, False
        if letter == "S" or (letter in ("p", "P") and rest):
            return re.escape("".join(one for one in self._alphabet if _belongs(one, letter, rest[1:-1]))), False
        if rest:
            return re.escape(chr(ord(rest) % 32 if letter == "c" else int(rest.strip("{}"), 16))), True
        return re.escape(_CONTROLS.get(letter, letter) if letter else token), True


def _belongs(character: str, letter: str, name: str) -> bool:
    if letter == "S":
        return character not in SPACES
    category = _CATEGORIES.get(name, name)
    if not re.fullmatch("[LMNPSZC][a-z]?", category):
        raise UnknowableError
    return unicodedata.category(character).startswith(category) == (letter == "p")
