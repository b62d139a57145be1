"""Splits F# into its code and its strings, without its comments."""

import re
from typing import NamedTuple

from whichtests.languages.limits import Unreadable

_TOKEN = re.compile(
    r"""``[^\n]*?``|\(\*\)|(?P<block>\(\*)|(?P<line>//[^\n]*)|(?<![\w'])'(?:[^\\'\n]|\\[^\n][^'\n]{0,8})'"""
    r'''|(?P<text>\${0,9}""".*?"""|(?:\$@|@\$?)"(?:[^"]|"")*+"|\$?"(?:[^"\\]|\\.)*+")|(?P<open>")''',
    re.DOTALL,
)
_IN_A_COMMENT = re.compile(r'''\(\*\)|\(\*|\*\)|'"'|"(?:[^"\\\n]|\\.)*+"''')
_BRACKET = re.compile(r"``[^\n]*?``|'\\?[()\[\]{}]'|[()\[\]{}]")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_HOLE = re.compile(r"\{[^{}]*\}")


class Lexed(NamedTuple):
    code: str
    """Comments are spaces, and strings are their number in quotes, so that lines and columns mean what they did."""
    strings: list[str]
    """As they are written."""


def lex(text: str) -> Lexed:
    parts, strings, position = [], list[str](), 0
    while token := _TOKEN.search(text, position):
        parts.append(text[position : token.start()])
        position = _end_of_comment(text, token.end()) if token["block"] else token.end()
        if token["open"]:
            raise Unreadable(f"a string that starts on line {text.count(chr(10), 0, position) + 1} never ends")
        if token["text"]:
            parts.append(f'"{len(strings)}"' + "\n " * token[0].count("\n"))
            strings.append(token[0])
        elif token["block"] or token["line"]:
            parts.append(re.sub(r"[^\n]", " ", text[token.start() : position]))
        else:
            parts.append("'\\034'" if token[0] == "'\"'" else token[0])
    code = "".join([*parts, text[position:]])
    _require_balance(code)
    return Lexed(code, strings)


def _require_balance(code: str) -> None:
    """No grammar checks the file, but an edit that is half done mostly shows in its brackets."""
    unclosed: list[re.Match[str]] = []
    # Each branch of an `#if` may open or close the same bracket.
    for token in () if "#if" in code else _BRACKET.finditer(code):
        if token[0] in _CLOSERS:
            unclosed.append(token)
        elif len(token[0]) == 1 and (not unclosed or _CLOSERS[unclosed.pop()[0]] != token[0]):
            unclosed = [token]
            break
    if unclosed:
        raise Unreadable(f"syntax error near line {code.count(chr(10), 0, unclosed[-1].start()) + 1}")


def _end_of_comment(text: str, start: int) -> int:
    depth = 1
    for token in _IN_A_COMMENT.finditer(text, start):
        depth += {"(*": 1, "*)": -1}.get(token[0], 0)
        if not depth:
            return token.end()
    raise Unreadable(f"a comment that starts on line {text.count(chr(10), 0, start) + 1} never ends")


def holes(string: str) -> str:
    """The code inside an interpolated string, with the text in between, since that code may have braces too."""
    return string.partition("{")[2].rpartition("}")[0] if "$" in string[:2] else ""


def content(string: str) -> str:
    """With `*` for each part that is computed."""
    text = string.lstrip("$@").strip('"')
    return _HOLE.sub("*", text) if "$" in string[:2] else text
