"""Values as C# source, for people to read. `writing/` spells out the types that a compiler needs."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from whichtests.languages.csharp.semantics import numbers, times
from whichtests.languages.csharp.semantics.objects import Timed
from whichtests.languages.csharp.semantics.spelling import spelled
from whichtests.languages.utf16 import units
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.definitions import Parameter
from whichtests.model.behaviours.recipes import Callback, Construction, Made, Marker, Recipe, Reference

KINDS_OF_TIME = {"duration": times.SPAN, "datetime": times.MOMENT, "date": times.DAY}
LONGEST_PLAIN_LIST = 8
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\0"}
_NAMED_NUMBERS = {
    **{numbers.WHOLE[name][1][0]: f"{name}.MinValue" for name in ("int", "long")},
    **{numbers.WHOLE[name][1][-1]: f"{name}.MaxValue" for name in ("int", "long")},
}
_NOT_FINITE = {"nan": "NaN", "inf": "PositiveInfinity", "-inf": "NegativeInfinity"}
_RUN = re.compile(r"([\0-\ud7ff])\1{16,}")
_KEYWORDS = names("""
    abstract as base bool break byte case catch char checked class const continue decimal default delegate do double
    else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is
    lock long namespace new null object operator out override params private protected public readonly ref return sbyte
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe
    ushort using virtual void volatile while
""")


def identifier(name: str) -> str:
    return f"@{name}" if name in _KEYWORDS else name


def decimal_of(content: float) -> Decimal:
    return Decimal(int(content)) if content == int(content) else Decimal(repr(content))


def timed_of(made: Made) -> Timed:
    unit = times.TICKS["Days" if made.kind == "date" else "Seconds"]
    return times.timed(KINDS_OF_TIME[made.kind], int(decimal_of(made.content) * unit))


def quoted(text: str, quote: str = '"') -> str:
    return quote + "".join(f"\\{one}" if one == quote else _escaped(one) for one in text) + quote


def _escaped(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    # A combining mark would merge with the character before it.
    if character.isprintable() and not "\u0300" <= character <= "\u036f":
        return character
    return "".join(f"\\u{ord(unit):04x}" for unit in units(character))


class Notation:
    def source(self, recipe: Recipe, type_: str = "") -> str:
        """`type_` is the one that the place expects, as its source spells it."""
        if recipe is None or isinstance(recipe, bool):
            return "null" if recipe is None else str(recipe).lower()
        if isinstance(recipe, int | float):
            return _number(recipe, spelled(type_).head)
        if isinstance(recipe, str):
            return _runs(recipe)
        if isinstance(recipe, tuple):
            types = spelled(type_).arguments or [""] * len(recipe)
            return f"({', '.join(self.source(*pair) for pair in zip(recipe, types, strict=False))})"
        if isinstance(recipe, list) or (isinstance(recipe, Made) and recipe.kind == "set"):
            return self.sequence(recipe.content if isinstance(recipe, Made) else recipe, type_)
        if isinstance(recipe, Made) and recipe.kind == "bytes":
            return self.sequence(list(recipe.content.encode()), "byte[]")
        if isinstance(recipe, dict):
            return self.mapping(recipe, type_)
        if isinstance(recipe, Made):
            return self.made(recipe)
        if isinstance(recipe, Callback):
            return self.callback(recipe, type_)
        if isinstance(recipe, Construction):
            return self.construction(recipe, type_)
        return self.name(recipe) if isinstance(recipe, Reference) else self.unbuildable(type_ or recipe.type)

    def name(self, reference: Reference) -> str:
        return reference.name

    def unbuildable(self, type_: str) -> str:
        return f"<{type_ or 'value'}>"

    def callback(self, recipe: Callback, type_: str) -> str:
        return "x => x" if recipe.result is Marker.ITS_ARGUMENT else f"_ => {self.source(recipe.result)}"

    def construction(self, recipe: Construction, type_: str) -> str:
        parameters = recipe.constructor.parameters if recipe.constructor else ()
        return self.call(f"new {recipe.of.name}", parameters, recipe.arguments)

    def sequence(self, items: Sequence[Recipe], type_: str) -> str:
        written = [self.source(one, spelled(type_).item) for one in items]
        return f"[.. {run}]" if (run := repeated(written)) else f"[{', '.join(written)}]"

    def mapping(self, entries: Mapping[Recipe, Recipe], type_: str) -> str:
        return f"new(){initialiser(self.entries(entries, type_))}"

    def entries(self, entries: Mapping[Recipe, Recipe], type_: str) -> list[str]:
        key, item = (*spelled(type_).arguments, "", "")[:2]
        return [f"[{self.source(name, key)}] = {self.source(value, item)}" for name, value in entries.items()]

    def made(self, made: Made) -> str:
        if made.kind == "char":
            return quoted(chr(made.content), "'") if made.content in range(2**16) else f"(char){made.content}"
        if made.kind == "decimal":
            return "decimal.MaxValue" if made.content == numbers.MAX_DECIMAL else f"{decimal_of(made.content):f}m"
        if made.kind == "duration":
            is_whole = made.content == int(made.content)
            return f"TimeSpan.FromSeconds({int(made.content)})" if is_whole else f"new TimeSpan({timed_of(made).ticks})"
        if made.kind not in KINDS_OF_TIME:
            return self.source(made.content)
        timed = timed_of(made)
        parts = times.as_datetime(timed).timetuple()[: 6 if timed.ticks % times.TICKS["Days"] else 3]
        rest = timed.ticks % times.TICKS["Seconds"]
        return f"new {timed.kind}({', '.join(map(str, parts))})" + (f".AddTicks({rest})" if rest else "")

    def call(self, callee: str, parameters: Sequence[Parameter], arguments: Mapping[str, Recipe]) -> str:
        listed, (_, is_operator, symbol) = self.arguments(parameters, arguments), callee.partition(".operator ")
        if is_operator and symbol.isalpha():
            return f"{symbol} conversion of {listed[0]}"
        if is_operator:
            return applied(symbol, listed)
        return f"this[{', '.join(listed)}]" if callee == "this[]" else f"{callee}({', '.join(listed)})"

    def arguments(self, parameters: Sequence[Parameter], arguments: Mapping[str, Recipe]) -> list[str]:
        written, has_gap = [], False
        for parameter in parameters:
            if parameter.name not in arguments:
                has_gap = True
                continue
            value, type_ = arguments[parameter.name], parameter.type.name
            # Without any item, or with null alone, a call may mean another overload.
            is_spread = parameter.passing == "rest" and 0 < len(value or ()) <= LONGEST_PLAIN_LIST and value != [None]
            if is_spread and not has_gap:
                written += [self.argument(one, type_) for one in value]
            else:
                label = f"{identifier(parameter.name)}: " if has_gap else ""
                written.append(label + self.argument(value, f"{type_}[]" if parameter.passing == "rest" else type_))
        return written

    def argument(self, recipe: Recipe, type_: str) -> str:
        return self.source(recipe, type_)


def applied(symbol: str, operands: Sequence[str]) -> str:
    enclosed = [f"({one})" if re.match(r"-|\".*\" \+", one) else one for one in operands]
    return f" {symbol} ".join(enclosed) if len(operands) == 2 else symbol + enclosed[0]


def initialiser(items: Iterable[str]) -> str:
    return f" {{ {listed} }}" if (listed := ", ".join(items)) else ""


def repeated(written: Sequence[str]) -> str:
    """A long list as a query. Empty if it has no such form."""
    if len(written) <= LONGEST_PLAIN_LIST:
        return ""
    if len(set(written)) == 1 and not written[0].startswith("null"):
        return f"Enumerable.Repeat({written[0]}, {len(written)})"
    return f"Enumerable.Range(0, {len(written)})" if written == [str(at) for at in range(len(written))] else ""


def _number(value: float, type_: str) -> str:
    if isinstance(value, int) and type_ not in ("double", "float"):
        return _NAMED_NUMBERS.get(value, str(value))
    if not math.isfinite(value):
        return f"{'float' if type_ == 'float' else 'double'}.{_NOT_FINITE[repr(value)]}"
    if type_ != "float":
        return repr(float(value))
    single = numbers.converted(value, "float")
    return next(
        f"{text}f"
        for digits in range(6, 10)
        if numbers.converted(float(text := f"{single:.{digits}g}"), "float") == single
    )


def _runs(text: str) -> str:
    pieces, end = [], 0
    for run in _RUN.finditer(text):
        pieces += [quoted(text[end : run.start()])] if run.start() > end else []
        pieces.append(f"""new string({quoted(run[1], "'")}, {len(run[0])})""")
        end = run.end()
    return " + ".join([*pieces, quoted(text[end:])] if end < len(text) or not pieces else pieces)
