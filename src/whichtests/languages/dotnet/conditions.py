"""Whether a `Condition` holds: in every build, in some, or in none."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from whichtests.languages.dotnet.files import UNKNOWN, VARIES, is_open, pattern_of
from whichtests.languages.dotnet.properties import MAX_NESTING, Properties, Value, closing, combined
from whichtests.model import paths
from whichtests.model.suites import Notice

_TOKEN = re.compile(r"\s*([=!<>]=|[<>!(),]|[$@%]\(|'|[\w.+-]+)")
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_BOOLEANS = {"true": "true", "on": "true", "yes": "true", "false": "false", "off": "false", "no": "false"}
_OF_ITEMS = re.compile(r"[@%]\(")


class Truth(NamedTuple):
    may_hold: bool
    may_fail: bool
    doubts: frozenset[Notice] = frozenset()

    def negated(self) -> "Truth":
        return Truth(self.may_fail, self.may_hold, self.doubts)

    def both(self, other: "Truth") -> "Truth":
        if not (self.may_hold and other.may_hold):
            return NEVER
        return Truth(True, self.may_fail or other.may_fail, self.doubts | other.doubts)

    def either(self, other: "Truth") -> "Truth":
        return self.negated().both(other.negated()).negated()


ALWAYS, SOMETIMES, NEVER = Truth(True, False), Truth(True, True), Truth(False, True)


def evaluate(condition: str, properties: Properties, file: str, folder: str) -> Truth:
    """`folder` is where its relative paths start."""
    if not condition.strip():
        return ALWAYS
    doubt = Notice(file, f"the condition `{' '.join(condition.split())}` cannot be evaluated, so both outcomes count")
    try:
        return _Parser(condition, properties, doubt, folder).whole()
    except (ValueError, IndexError):
        return Truth(True, True, frozenset([doubt]))


def _tokens(text: str) -> Iterator[str]:
    at, text = 0, text.rstrip()
    while at < len(text):
        found = _TOKEN.match(text, at)
        if not found:
            raise ValueError(text)
        at = found.end()
        if found[1] in ("'", "$(", "@(", "%("):
            at = closing(text, at - 1) + 1
        yield text[found.start(1) : at]


class _Parser:
    def __init__(self, condition: str, properties: Properties, doubt: Notice, folder: str) -> None:
        self._pending = list(_tokens(condition))[::-1]
        self._properties = properties
        self._doubt = doubt
        self._folder = folder

    def whole(self) -> Truth:
        if self._pending.count("(") + self._pending.count("!") > MAX_NESTING:
            raise ValueError(self._doubt)
        truth = self._any()
        if self._pending:
            raise ValueError(self._pending[-1])
        return truth

    def _take(self, *words: str) -> str:
        return self._pending.pop() if self._pending and self._pending[-1].lower() in words else ""

    def _any(self) -> Truth:
        truth = self._all()
        while self._take("or"):
            truth = truth.either(self._all())
        return truth

    def _all(self) -> Truth:
        truth = self._one()
        while self._take("and"):
            truth = truth.both(self._one())
        return truth

    def _one(self) -> Truth:
        if self._take("!"):
            return self._one().negated()
        if self._take("("):
            truth = self._any()
            self._take(")")
            return truth
        if function := self._take("exists", "hastrailingslash"):
            self._take("(")
            argument = self._operand()
            self._take(")")
            return self._judge([argument], self._exists if function.lower() == "exists" else _has_trailing_slash)
        left = self._operand()
        sign = self._take("==", "!=", *_ORDERS)
        right = self._operand() if sign else Value(("true",))
        if sign in _ORDERS:
            return self._judge([left, right], lambda one, other: _ORDERS[sign](_number(one), _number(other)))
        truth = self._judge([left, right], lambda one, other: _comparable(one) == _comparable(other))
        return truth.negated() if sign == "!=" else truth

    def _operand(self) -> Value:
        token = self._pending.pop()
        text = token[1:-1] if token.startswith("'") else token
        return Value((UNKNOWN,)) if _OF_ITEMS.search(text) else self._properties.expand(text, self._doubt.file)

    def _judge(self, operands: Iterable[Value], test: Callable[..., bool]) -> Truth:
        def outcome(texts: list[str]) -> str:
            joined = "".join(texts)
            return (UNKNOWN if UNKNOWN in joined else VARIES) if is_open(joined) else str(test(*texts))

        outcomes, doubts = combined(operands, outcome)
        if outcomes in (("True",), ("False",)):
            return ALWAYS if outcomes == ("True",) else NEVER
        return Truth(True, True, doubts | {self._doubt} if UNKNOWN in outcomes else doubts)

    def _exists(self, written: str) -> bool:
        path = pattern_of(self._folder, written) if written.strip() else None
        return path is not None and self._properties.files.exists(paths.join(path))


def _has_trailing_slash(text: str) -> bool:
    return text.endswith(("/", "\\"))


def _comparable(text: str) -> str:
    return _BOOLEANS.get(text.lower(), text.lower())


def _number(text: str) -> list[int]:
    return [*map(int, text.split(".")), 0, 0, 0][:4]
