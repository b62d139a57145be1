"""Values on which Python's operations fail, or surprise, and what an operation says of an operand without a type."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

from whichtests.languages.python.semantics.samples import matching
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.definitions import Class, Kind
from whichtests.model.behaviours.recipes import Made
from whichtests.model.behaviours.semantics import Category, Probe
from whichtests.model.behaviours.values import Value

_PARSERS = {
    "int": ("12", "1.5"),
    "float": ("1.5", "1,5"),
    "decimal.Decimal": ("1.5", "1,5"),
    "fractions.Fraction": ("1/2", "half"),
    "json.loads": ('{"a": 1}', "{"),
    "datetime.date.fromisoformat": ("2024-01-15", "2024-02-30"),
    "datetime.datetime.fromisoformat": ("2024-01-15T12:00:00", "2024-02-30"),
    "datetime.time.fromisoformat": ("12:00:00", "25:00"),
    "uuid.UUID": ("12345678-1234-5678-1234-567812345678", "abc"),
    "bytes.fromhex": ("ab", "xyz"),
    "base64.b64decode": ("YWJj", "abc"),
    "base64.urlsafe_b64decode": ("YWJj", "abc"),
    "shlex.split": ("a b", "'"),
    "re.compile": ("a", "("),
}
"""A text that each takes, and one that it rejects."""
_NEED_ITEMS = names("""
    min max next .pop .popleft .popitem heapq.heappop statistics.mean statistics.fmean statistics.median
    statistics.stdev statistics.variance statistics.mode
""")
_TO_WHOLE = names("int round math.floor math.ceil math.trunc")
_SEARCHES = names("match fullmatch search findall finditer sub split")
_LAST_DAY = (date.max - date(1970, 1, 1)).days
_OPERAND_KINDS: dict[Kind, frozenset[str]] = {
    "text": names("""
        .upper .lower .casefold .title .capitalize .strip .lstrip .rstrip .split .rsplit .splitlines .startswith
        .endswith .replace .encode .partition .rpartition .isdigit .isalpha .isalnum .isspace .isupper .islower .find
        .rfind .zfill .ljust .rjust .center .removeprefix .removesuffix .format .translate .expandtabs .isidentifier ord
        json.loads textwrap.dedent textwrap.wrap textwrap.fill shlex.split shlex.quote html.escape re.escape re.compile
        urllib.parse.urlparse urllib.parse.urlsplit urllib.parse.quote urllib.parse.unquote os.path.join
        os.path.basename os.path.dirname os.path.splitext os.path.normpath pathlib.Path datetime.datetime.strptime
        datetime.date.fromisoformat datetime.datetime.fromisoformat
    """),
    "bytes": names(".decode .hex base64.b64encode base64.urlsafe_b64encode hashlib.md5 hashlib.sha1 hashlib.sha256"),
    "map": names(".items .keys .values .get .setdefault .update .popitem entries dict"),
    "list": names("""
        .append .extend .insert .sort .reverse items sum sorted reversed enumerate zip list tuple set frozenset iter any
        all len [:] statistics.mean statistics.median itertools.chain collections.Counter collections.deque
    """),
    "set": names(".add .discard .union .intersection .difference .issubset .issuperset"),
    "datetime": names(".strftime .isoformat .year .month .day .hour .minute .weekday .tzinfo"),
    "duration": names(".total_seconds .days .seconds"),
    "path": names(".suffix .stem .with_suffix .with_name .read_text .write_text .is_file .is_dir"),
    "int": names("range chr bin hex divmod // << >> .bit_length math.factorial math.gcd math.comb"),
    "number": names("- / ** abs round math.sqrt math.log math.exp math.floor math.ceil math.isnan math.isfinite"),
}


def implied_kind(operation: str, operand: int) -> Kind | None:
    if operation.startswith("re.") and operation[3:] in _SEARCHES:
        return "text"
    if operand and operation in (
        ".match",
        ".fullmatch",
        ".search",
        ".findall",
        ".finditer",
        ".sub",
        ".startswith",
        ".endswith",
    ):
        return "text"
    if operand and operation in (".join", ".extend", "map", "filter"):
        return "list"
    if operand and operation == "[:]":
        return "int"
    kind = next((kind for kind, operations in _OPERAND_KINDS.items() if operation in operations), None)
    return kind if not operand or kind in ("int", "number") or operation in ("zip", "os.path.join") else None


def probes(operation: str, operands: Sequence[Value]) -> Iterator[Probe]:
    if not operands:
        return
    first = operands[0]
    if (
        operation in _NEED_ITEMS
        and isinstance(first, list | tuple | dict)
        and (len(operands) == 1 or operation == ".pop")
    ):
        yield Probe(0, type(first)() if type(first) in (list, tuple) else {}, Category.EMPTY, "needs at least one item")
    if isinstance(first, str):
        yield from _of_text(operation, operands)
    elif isinstance(first, bytes) and operation == ".decode":
        yield Probe(0, Made("bytes", "\udcff"), Category.UNICODE, "fails on bytes that are not valid in that encoding")
    elif isinstance(first, int | float | date | timedelta):
        yield from _of_quantity(operation, operands)
    if isinstance(operands[-1], Class) and operands[-1].enumerates and isinstance(first, str | int):
        yield Probe(
            0, "unknown" if isinstance(first, str) else -1, Category.COERCION, "takes only the values of its members"
        )
    if operation == "index" and isinstance(first, Class) and first.enumerates:
        yield Probe(1, "unknown", Category.COERCION, "takes only the names of its members")
    if operation.rpartition(".")[2] in _SEARCHES and (operation.startswith("re.") or isinstance(first, re.Pattern)):
        yield from _of_pattern(operation.rpartition(".")[2], operands)


def _of_text(operation: str, operands: Sequence[Value]) -> Iterator[Probe]:
    if operation == "datetime.datetime.strptime" and isinstance(operands[-1], str):
        # Windows refuses directives that it does not know.
        with suppress(ValueError):
            yield Probe(0, datetime(2024, 1, 15, 12, 30).strftime(operands[-1]), None)
        yield Probe(0, "abc", Category.COERCION, "rejects text in any other format")
    elif operation in _PARSERS:
        good, bad = _PARSERS[operation]
        yield Probe(0, good, None)
        yield Probe(0, bad, Category.COERCION, "rejects text that it cannot parse")
    if operation in ("int", "float", "decimal.Decimal"):
        yield Probe(0, "abc", Category.COERCION, "rejects text that is not a number")
    if operation in (".isdigit", ".isnumeric", ".isdecimal"):
        yield Probe(0, "12", None)
    if operation in (".isdigit", ".isnumeric"):
        yield Probe(0, "²", Category.UNICODE, "accepts a superscript digit, which `int` rejects")
    elif operation == "float":
        yield Probe(0, "nan", Category.COERCION, "accepts `nan`, which fails every comparison", only_if_it_fails=False)
    elif operation == ".upper":
        yield Probe(0, "straße", Category.UNICODE, "turns `ß` into two letters", only_if_it_fails=False)
    elif operation == ".lower":
        yield Probe(0, "İ", Category.UNICODE, "turns `İ` into two code points", only_if_it_fails=False)
    elif operation == ".encode":
        encoding = operands[1] if len(operands) > 1 and isinstance(operands[1], str) else "utf-8"
        if encoding.lower().startswith("utf"):
            yield Probe(0, "é", Category.UNICODE, "gives two bytes for this one character", only_if_it_fails=False)
        else:
            yield Probe(
                0,
                "€" if "125" not in encoding else "日",
                Category.UNICODE,
                f"cannot write every character in {encoding}",
            )
    elif operation in ("hmac.compare_digest", "secrets.compare_digest"):
        yield from (Probe(at, "é", Category.UNICODE, "takes only ASCII text") for at in (0, 1))


def _of_quantity(operation: str, operands: Sequence[Value]) -> Iterator[Probe]:
    first, last = operands[0], operands[-1]
    if operation in _TO_WHOLE and isinstance(first, float) and len(operands) == 1:
        yield Probe(0, float("inf"), Category.OVERFLOW, "has no whole number for infinity")
    elif operation in ("math.isfinite", "math.isinf", "math.isnan"):
        yield Probe(0, float("nan" if operation.endswith("nan") else "inf"), None)
    elif operation in ("math.exp", "math.sinh", "math.cosh"):
        yield Probe(0, 1000, Category.OVERFLOW, "overflows a float")
    elif operation in ("**", "pow", "math.pow") and (float in (type(first), type(last)) or operation == "math.pow"):
        yield Probe(1, 100_000, Category.OVERFLOW, "overflows a float")
        yield Probe(0, 1e308, Category.OVERFLOW, "overflows a float")
    elif operation in ("math.log", "math.log2", "math.log10"):
        yield Probe(0, 0, Category.BOUNDARY, "is defined only above 0")
    elif operation in ("math.sqrt", "math.isqrt", "math.factorial", "chr"):
        yield Probe(0, -1, Category.BOUNDARY, "is not defined below 0")
    elif operation == "range" and len(operands) == 3:
        yield Probe(2, 0, Category.BOUNDARY, "rejects a step of 0")
    elif operation == "divmod":
        yield Probe(1, 0, Category.BOUNDARY, "divides by it")
    elif operation == "datetime.timedelta":
        yield Probe(0, 10**15, Category.OVERFLOW, "holds at most 999,999,999 days")
    elif operation in ("+", "+=") and isinstance(first, date) and isinstance(last, timedelta):
        end = Made("datetime", _LAST_DAY * 86400 + 86399) if isinstance(first, datetime) else Made("date", _LAST_DAY)
        yield Probe(0, end, Category.OVERFLOW, "cannot go past the year 9999")
    elif operation == ".replace" and isinstance(first, date):
        leap_day = Made("datetime", 19782 * 86400) if isinstance(first, datetime) else Made("date", 19782)
        yield Probe(0, leap_day, Category.BOUNDARY, "keeps the 29th of February, which other years lack")


def _of_pattern(method: str, operands: Sequence[Value]) -> Iterator[Probe]:
    at = 2 if method == "sub" else 1
    try:
        pattern: Value = re.compile(operands[0]) if isinstance(operands[0], str | bytes | re.Pattern) else None
    except (re.error, OverflowError, RecursionError):
        return
    if pattern is None or at >= len(operands):
        return
    found = matching(pattern)
    yield from (Probe(at, sample, None) for sample in found)
    if method in ("match", "fullmatch", "search"):
        yield Probe(at, "!" if isinstance(pattern.pattern, str) else Made("bytes", "!"), None)
    if not found or not isinstance(found[0], str) or pattern.flags & re.ASCII:
        return
    for escape, plain, wide, kind in ((r"\w", "a", "é", "letters"), (r"\d", "1", "\u0661", "digits")):
        if escape in pattern.pattern and plain in found[0] and pattern.search(sample := found[0].replace(plain, wide)):
            reason = f"takes {kind} of every script for `{escape}`"
            yield Probe(at, sample, Category.UNICODE, reason, only_if_it_fails=False)
