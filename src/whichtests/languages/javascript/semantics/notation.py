"""Values as JavaScript source."""

import math
import re
from collections.abc import Mapping, Sequence

from whichtests.languages.javascript.semantics.dates import clipped, iso_text
from whichtests.languages.javascript.semantics.numbers import MAX_SAFE, is_negative, number_text
from whichtests.languages.utf16 import units
from whichtests.model.behaviours.definitions import Parameter
from whichtests.model.behaviours.recipes import Callback, Construction, Made, Marker, Recipe, Reference, Unbuildable
from whichtests.model.behaviours.values import UNDEFINED, UnknowableError

IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_NAMED_NUMBERS = {
    MAX_SAFE: "Number.MAX_SAFE_INTEGER",
    MAX_SAFE + 1: "Number.MAX_SAFE_INTEGER + 1",
    -MAX_SAFE: "Number.MIN_SAFE_INTEGER",
    1.7976931348623157e308: "Number.MAX_VALUE",
}
_RUN = re.compile(r"(.{1,4}?)\1{16,}", re.DOTALL)
_LONGEST_PLAIN_LIST = 8


class Notation:
    def __init__(self, quote: str = '"') -> None:
        self._quote = quote

    def source(self, recipe: Recipe) -> str:
        if recipe is None or recipe is UNDEFINED or isinstance(recipe, bool):
            return "null" if recipe is None else "undefined" if recipe is UNDEFINED else str(recipe).lower()
        if isinstance(recipe, int | float):
            return "-0" if recipe == 0 and is_negative(recipe) else _NAMED_NUMBERS.get(recipe) or number_text(recipe)
        if isinstance(recipe, str):
            return self._runs(recipe)
        if isinstance(recipe, list | tuple):
            return self._array(recipe)
        if isinstance(recipe, dict):
            entries = ", ".join(f"{self._key(key)}: {self.source(value)}" for key, value in recipe.items())
            return f"{{ {entries} }}" if entries else "{}"
        if isinstance(recipe, Made):
            return self._made(recipe)
        if isinstance(recipe, Callback):
            return self.callback(recipe)
        if isinstance(recipe, Construction):
            parameters = recipe.constructor.parameters if recipe.constructor else ()
            return self.call(
                f"new {self.name(Reference(recipe.of.path, recipe.of.name))}", parameters, recipe.arguments
            )
        return self.name(recipe) if isinstance(recipe, Reference) else self.unbuildable(recipe)

    def name(self, reference: Reference) -> str:
        first, *members = reference.name.split(".")
        return first + "".join(map(self.access, members))

    def access(self, member: str) -> str:
        return f".{member}" if IDENTIFIER.fullmatch(member) else f"[{self.text(member)}]"

    def unbuildable(self, recipe: Unbuildable) -> str:
        return f"<{recipe.type or 'value'}>"

    def callback(self, recipe: Callback) -> str:
        return "(value) => value" if recipe.result is Marker.ITS_ARGUMENT else self._giving(recipe.result)

    def call(self, callee: str, parameters: Sequence[Parameter], arguments: Mapping[str, Recipe]) -> str:
        present = [(at, one) for at, one in enumerate(parameters, 1) if one.name in arguments]
        given = [at for at, one in present if one.passing != "rest" or arguments[one.name]]
        written = []
        for parameter in parameters[: max(given, default=0)]:
            value = arguments.get(parameter.name, UNDEFINED)
            if parameter.passing == "rest" and len(value) > _LONGEST_PLAIN_LIST:
                written.append(f"...{self.source(value)}")
            else:
                written += [
                    self.argument(one, parameter) for one in (value if parameter.passing == "rest" else [value])
                ]
        return f"{callee}({', '.join(written)})"

    def argument(self, recipe: Recipe, parameter: Parameter) -> str:
        return self.source(recipe)

    def text(self, text: str) -> str:
        quote = self._quote
        other = "'" if quote == '"' else '"'
        quote = other if quote in text and other not in text else quote
        return quote + "".join(f"\\{one}" if one == quote else _escaped(one) for one in text) + quote

    def _runs(self, text: str) -> str:
        pieces, end = [], 0
        for run in _RUN.finditer(text):
            pieces += [self.text(text[end : run.start()])] if run.start() > end else []
            pieces.append(f"{self.text(run[1])}.repeat({len(run[0]) // len(run[1])})")
            end = run.end()
        return " + ".join([*pieces, self.text(text[end:])] if end < len(text) or not pieces else pieces)

    def _key(self, key: Recipe) -> str:
        if isinstance(key, str) and key != "__proto__":
            return key if IDENTIFIER.fullmatch(key) else self.text(key)
        return f"[{self.source(key)}]"

    def _giving(self, recipe: Recipe) -> str:
        result = self.source(recipe)
        return f"() => ({result})" if result.startswith("{") else f"() => {result}"

    def _array(self, items: Sequence[Recipe]) -> str:
        written = [self.source(item) for item in items]
        if len(written) > _LONGEST_PLAIN_LIST and len(set(written)) == 1:
            return f"Array.from({{ length: {len(written)} }}, {self._giving(items[0])})"
        if len(written) > _LONGEST_PLAIN_LIST and written == [str(at) for at in range(len(written))]:
            return f"Array.from({{ length: {len(written)} }}, (_, index) => index)"
        return f"[{', '.join(written)}]"

    def _made(self, made: Made) -> str:
        content = made.content
        if made.kind == "set":
            return f"new Set({self.source(content) if content else ''})"
        if made.kind == "keyed":
            return f"new Map({self.source([list(pair) for pair in content.items()]) if content else ''})"
        if made.kind == "bigint":
            return f"BigInt({content if abs(content) <= MAX_SAFE else self.text(str(content))})"
        if made.kind not in ("date", "datetime"):
            return self.source(content)
        time = milliseconds(made)
        try:
            return f"new Date({'NaN' if math.isnan(time) else self.text(iso_text(time))})"
        except UnknowableError:
            return f"new Date({time})"


def milliseconds(made: Made) -> int | float:
    time = made.content * (86_400_000 if made.kind == "date" else 1000)
    return clipped(round(time) if math.isfinite(time) else time)


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    # A combining mark would merge with the character before it.
    if character.isprintable() and not "\u0300" <= character <= "\u036f":
        return character
    return "".join(f"\\u{ord(unit):04x}" for unit in units(character))
