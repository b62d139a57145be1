"""The library's static members and constructors."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from whichtests.languages.csharp.semantics import (
    errors,
    mathematics,
    numbers,
    patterns,
    sequences,
    strings,
    tables,
    texts,
    times,
)
from whichtests.languages.csharp.semantics.comparing import equals, ignores_case, is_null, plain
from whichtests.languages.csharp.semantics.conversions import default
from whichtests.languages.csharp.semantics.objects import (
    QUERY,
    Builder,
    Deferred,
    Keyed,
    Listed,
    Timed,
    check_size,
)
from whichtests.languages.csharp.semantics.spelling import ARRAY, spelled
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import (
    INERT,
    Instance,
    Outside,
    Settled,
    ThrownError,
    UnknowableError,
    Value,
    fault,
)

_Function = Callable[..., Value]
_WITH_NAMED_VALUES = names("StringComparison StringComparer MidpointRounding NumberStyles")
_GROWING = names("List Queue Stack")
_SILENT = names("Console.Write Console.WriteLine Debug.WriteLine Trace.WriteLine GC.SuppressFinalize")
_CONSTANTS: dict[str, Value] = {
    **mathematics.CONSTANTS,
    **{f"StringSplitOptions.{name}": strings.Options(value) for name, value in strings.SPLIT_OPTIONS.items()},
    **dict.fromkeys(("Task.CompletedTask", "ValueTask.CompletedTask"), Settled()),
    **{f"RegexOptions.{name}": patterns.Flags(value) for name, value in patterns.OPTIONS.items()},
    **{f"{kind}.Empty": Listed((), kind) for kind in ("ImmutableArray", "ImmutableList")},
    "string.Empty": "",
    "TimeSpan.Zero": Timed(times.SPAN, 0),
    "DateTime.MinValue": times.LEAST,
    texts.INVARIANT.name: texts.INVARIANT,
}
TOKEN = Outside("CancellationToken.None")
_CONSTANTS |= {TOKEN.name: TOKEN, f"{TOKEN.name}.IsCancellationRequested": False}


def _parse(name: str, context: Context, text: Value, *options: Value) -> Value:
    return texts.parse(name, text, options)


def _try_parse(name: str, context: Context, text: Value, *rest: Value) -> bool:
    try:
        value, is_read = texts.parse(name, text, rest[:-1]), True
    except ThrownError:
        value, is_read = default(name), False
    rest[-1].value = value
    return is_read


def _convert(name: str, context: Context, value: Value) -> Value:
    if isinstance(value, str):
        return texts.parse(name, value, ())
    number = int(value or 0) if isinstance(value, bool | None) else plain(value)
    is_rounded = name in numbers.WHOLE and not isinstance(number, int)
    return numbers.converted(round(number) if is_rounded else number, name, is_checked=True)


def _parts(values: Sequence[Value]) -> Sequence[Value]:
    """One sequence stands for its items."""
    if len(values) == 1 and values[0] is None:
        raise UnknowableError
    is_sequence = len(values) == 1 and not isinstance(values[0], str | tuple)
    return sequences.items(values[0]) if is_sequence else values


def _range(context: Context, start: Value, count: Value) -> Listed:
    if numbers.whole(count) < 0 or numbers.whole(start) + count > 2**31:
        raise fault("ArgumentOutOfRangeException")
    check_size(count)
    return Listed(range(start, start + count), QUERY, "int")


def _are_equal(context: Context, left: Value, right: Value) -> bool:
    """As objects, for which a number's type counts too."""
    return numbers.type_of(left) == numbers.type_of(right) and equals(left, right, context)


def _is_same(context: Context, left: Value, right: Value) -> bool:
    if left is None or right is None:
        return is_null(left) and is_null(right)
    if not all(isinstance(one, Instance) and not getattr(one.of, "is_value", False) for one in (left, right)):
        raise UnknowableError
    return left is right


def _plainly(function: _Function) -> _Function:
    return lambda context, *arguments: function(*arguments)


def _nothing(context: Context, *arguments: Value) -> None:
    return None


_FUNCTIONS: dict[str, _Function] = {
    **{name: _plainly(function) for name, function in (mathematics.FUNCTIONS | times.FUNCTIONS).items()},
    **{f"char.{name}": _plainly(function) for name, function in strings.OF_CHAR.items()},
    **{f"{name}.Parse": partial(_parse, name) for name in (*numbers.NUMERIC, "bool")},
    **{f"{name}.TryParse": partial(_try_parse, name) for name in (*numbers.NUMERIC, "bool")},
    **{f"Convert.To{name}": partial(_convert, spelled(name).head) for name in ("Int32", "Int64", "Double", "Decimal")},
    **dict.fromkeys((*_SILENT, f"{TOKEN.name}.ThrowIfCancellationRequested"), _nothing),
    **dict.fromkeys(("Task.FromResult", "ValueTask.FromResult"), lambda context, value: Settled(value)),
    "Task.Yield": lambda context: Settled(),
    "string.IsNullOrEmpty": lambda context, text: is_null(text) or text == "",
    "string.IsNullOrWhiteSpace": _plainly(strings.is_blank),
    "string.Equals": _plainly(strings.are_equal),
    "string.Compare": strings.compare,
    "string.Format": texts.formatted,
    "string.Concat": lambda context, *values: texts.joined(_parts(values), context),
    "string.Join": lambda context, glue, *values: texts.joined(_parts(values), context, texts.text_of(glue, context)),
    **dict.fromkeys(("Equals", "object.Equals"), _are_equal),
    "ReferenceEquals": _is_same,
    "object.ReferenceEquals": _is_same,
    "Array.Copy": sequences.copy,
    "Array.Fill": sequences.fill,
    "Regex": _plainly(patterns.regex),
    "Regex.IsMatch": _plainly(patterns.is_match),
    "Regex.Replace": _plainly(patterns.replace),
    "Array.IndexOf": sequences.index_of,
    "Array.Sort": lambda context, listed: sequences.sort(context, listed),
    "Array.Reverse": lambda context, listed: listed.reverse(),
    "Array.Empty": lambda context: Listed((), ARRAY),
    "Enumerable.Empty": lambda context: Listed((), QUERY),
    "Enumerable.Range": _range,
    "Enumerable.Repeat": lambda context, value, count: Listed([value] * len(_range(context, 0, count)), QUERY),
}
_MADE = _GROWING | names("string object Lock StringBuilder Lazy") | set(tables.KINDS)
_OWNERS = {name.partition(".")[0] for name in (*_FUNCTIONS, *_CONSTANTS)} | _WITH_NAMED_VALUES | _MADE
_OWNERS |= {times.MOMENT, times.DAY}


def member(owner: Outside, name: str) -> Value:
    """Any other name may be a property, whose value could be anything."""
    dotted = f"{owner.name}.{name}".lstrip(".")
    if dotted in _CONSTANTS:
        return _CONSTANTS[dotted]
    is_type = not owner.name and (name in _OWNERS or name.endswith("Exception"))
    if is_type or dotted in _FUNCTIONS or owner.name in _WITH_NAMED_VALUES:
        return Outside(dotted)
    raise UnknowableError


def call(name: str, arguments: Sequence[Value], named: Mapping[str, Value], context: Context) -> Value:
    if errors.is_error(name):
        return errors.make_error(name, arguments, named)
    if named:
        raise UnknowableError
    if function := _FUNCTIONS.get(name):
        result = function(context, *arguments)
        if isinstance(result, float) and math.isnan(result):
            context.warn("gives NaN")
        return result
    return _construct(name, context, *arguments)


def _construct(head: str, context: Context, *arguments: Value) -> Value:
    if head in _GROWING or head in tables.KINDS:
        return _collection(head, context, *arguments)
    if head in (times.SPAN, times.MOMENT, times.DAY):
        return times.construct(head, *arguments)
    if head == "string":
        return strings.new_string(*arguments)
    if head == "StringBuilder" and all(isinstance(one, str) or numbers.whole(one) >= 0 for one in arguments):
        return Builder(next((one for one in arguments if isinstance(one, str)), ""))
    if head == "Lazy" and len(arguments) == 1:
        return Deferred(arguments[0])
    if head in ("object", "Lock"):
        return INERT
    raise UnknowableError


def _collection(head: str, context: Context, *arguments: Value) -> Value:
    """Its arguments are a capacity, what it starts with, or a comparer."""
    comparers = [one for one in arguments if isinstance(one, Outside)]
    capacities = [one for one in arguments if numbers.type_of(one)]
    sources = [one for one in arguments if not isinstance(one, Outside) and not numbers.type_of(one)]
    if any(one is None for one in sources) or len(sources) > 1 or len(capacities) > 1:
        raise UnknowableError
    if capacities and capacities[0] < 0:
        raise fault("ArgumentOutOfRangeException")
    check_size(sum(capacities))
    items = sequences.items(sources[0]) if sources else []
    if head in _GROWING:
        return Listed(items[::-1] if head == "Stack" else items, head)
    table = Keyed(head, ignores_case=any(map(ignores_case, comparers)))
    for one in items:
        tables.call(table, "Add", context, *([one] if table.is_set else one))
    return table
