"""LINQ. A query is worked out at once, and is unknowable wherever that could show."""

from collections.abc import Callable, Iterable, Iterator
from functools import cmp_to_key, reduce
from itertools import dropwhile, takewhile

from whichtests.languages.csharp.semantics import numbers, tables
from whichtests.languages.csharp.semantics.comparing import equals, ignores_case, key_of, order, truth
from whichtests.languages.csharp.semantics.conversions import default, implicit
from whichtests.languages.csharp.semantics.objects import QUERY, Grouping, Keyed, Listed, Zero
from whichtests.languages.csharp.semantics.sequences import items
from whichtests.languages.csharp.semantics.spelling import ARRAY
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import Closure, Outside, Stub, ThrownError, UnknowableError, Value, fault

_LISTS = {"ToList": "List", "ToArray": ARRAY, "ToImmutableList": "ImmutableList", "ToImmutableArray": "ImmutableArray"}


class _Sorted(Listed):
    criteria: tuple[Callable[[Value, Value], int], ...] = ()


class _Query:
    def __init__(self, source: Value, context: Context) -> None:
        self._source = source
        self._context = context
        self.item = "char" if isinstance(source, str) else getattr(source, "item", "")

    def all(self) -> list[Value]:
        return items(self._source)

    def some(self) -> list[Value]:
        """For what may stop before the item on which an earlier step fails."""
        if getattr(self._source, "failure", None):
            raise UnknowableError
        return self.all()

    def apply(self, function: Value, *arguments: Value) -> Value:
        if function is None:
            return arguments[0]
        if isinstance(function, Closure):
            arguments = arguments[: len(function.function.parameters)]
        elif isinstance(function, Outside):
            arguments = arguments[:1]
        return self._context.call(function, arguments)

    def holds(self, test: Value) -> Callable[[Value], bool]:
        return lambda one: test is None or truth(self._context.call(test, [one]))

    def key(self, value: Value) -> object:
        return key_of(value, self._context)

    def converted(self, value: Value) -> Value:
        return implicit(value, self.item, self._context)

    def groups(self, selector: Value = None, source: Iterable[Value] | None = None) -> list[Grouping]:
        found: dict[object, Grouping] = {}
        for one in self.all() if source is None else source:
            key = self.apply(_function(selector), one)
            found.setdefault(self.key(key), Grouping(key, [])).items.append(one)
        return list(found.values())

    def distinct(self, selector: Value = None, source: Iterable[Value] | None = None) -> Iterator[Value]:
        return (group.items[0] for group in self.groups(selector, source))

    def among(self, others: Value, *, is_wanted: bool) -> Iterator[Value]:
        keys = set(map(self.key, _others(others)))
        return (one for one in self.distinct() if (self.key(one) in keys) == is_wanted)

    def sorted(self, sign: int, selector: Value, comparer: Value, *, is_further: bool = False) -> _Sorted:
        listed = self.all()
        keys = {id(one): self.apply(_function(selector), one) for one in listed}
        criteria = (
            *(self._source.criteria if is_further else ()),
            lambda left, right: sign * order(keys[id(left)], keys[id(right)], self._context, comparer),
        )
        found = _Sorted(
            sorted(listed, key=cmp_to_key(lambda *pair: next(filter(None, (by(*pair) for by in criteria)), 0)))
        )
        found.criteria = criteria
        return found

    def one(self, name: str, test: Value = None) -> Value:
        matches = filter(self.holds(_function(test)), self.all() if name.startswith("Last") else self.some())
        found = [one for _, one in zip(range(1), matches, strict=False)] if name.startswith("First") else list(matches)
        if (len(found) > 1 and name.startswith("Single")) or not (found or name.endswith("OrDefault")):
            raise fault("InvalidOperationException")
        return found[-1] if found else default(self.item)

    def any(self, test: Value = None) -> bool:
        return any(map(self.holds(test), self.some()))

    def count(self, test: Value = None) -> int:
        return sum(map(self.holds(test), self.some() if test is None else self.all()))

    def element_at(self, at: Value) -> Value:
        if not 0 <= numbers.whole(at) < len(listed := self.some()):
            raise fault("ArgumentOutOfRangeException")
        return listed[at]

    def _values(self, selector: Value) -> list[Value]:
        """None are known only where the type of the items says what none comes to."""
        values = [self.apply(_function(selector), one) for one in self.all()]
        if any(one is None for one in values) or not (values or selector is not None or self.item in numbers.NUMERIC):
            raise UnknowableError
        return values

    def sum(self, selector: Value = None) -> Value:
        if values := self._values(selector):
            return reduce(lambda total, one: numbers.binary("+", total, one, is_checked=True), values)
        return default(self.item) if selector is None else Zero()

    def _filled(self, selector: Value) -> list[Value]:
        if values := self._values(selector):
            return values
        if selector is not None:
            raise UnknowableError  # It is null, if what is selected can be.
        raise fault("InvalidOperationException")

    def average(self, selector: Value = None) -> Value:
        values = self._filled(selector)
        name = {"decimal": "decimal", "double": "double", "int": "long"}[numbers.type_of(values[0])]
        total = reduce(lambda total, one: numbers.binary("+", total, one), values, numbers.converted(0, name))
        return numbers.binary("/", float(total) if name == "long" else total, len(values))

    def extreme(self, sign: int, selector: Value = None) -> Value:
        return reduce(lambda a, b: b if sign * order(b, a, self._context) > 0 else a, self._filled(selector))

    def aggregate(self, *arguments: Value) -> Value:
        *seed, step = arguments
        if len(seed) > 1:
            raise UnknowableError
        if not (values := [*seed, *self.all()]):
            raise fault("InvalidOperationException")
        return reduce(lambda total, one: self._context.call(step, [total, one]), values)

    def contains(self, sought: Value) -> bool:
        return any(equals(one, self.converted(sought), self._context) for one in self.some())

    def equals(self, others: Value) -> bool:
        ours, theirs = self.some(), _others(others)
        return len(ours) == len(theirs) and all(equals(*pair, self._context) for pair in zip(ours, theirs, strict=True))

    def table(self, kind: str, *arguments: Value) -> Keyed:
        selectors = [one for one in arguments if not isinstance(one, Outside)]
        table = Keyed(kind, ignores_case=len(selectors) < len(arguments) and ignores_case(arguments[-1]))
        for one in self.all():
            pair = [self.apply(_function(selector), one) for selector in selectors] or ([one] if table.is_set else one)
            key, value = (*pair, one)[:2]
            if not tables.add(table, key, value, self._context) and not table.is_set:
                raise fault("ArgumentException") if kind == "Dictionary" else UnknowableError
        return table


def _function(value: Value) -> Value:
    """Other overloads take a comparer or a default in its place."""
    if value is not None and not isinstance(value, Closure | Stub):
        raise UnknowableError
    return value


def _others(value: Value) -> list[Value]:
    if value is None or getattr(value, "failure", None):
        raise UnknowableError
    return items(value)


_KEEPING: dict[str, Callable[..., Iterable[Value]]] = {
    "Where": lambda query, test: (one for at, one in enumerate(query.all()) if truth(query.apply(test, one, at))),
    "Take": lambda query, count: query.some()[: max(numbers.whole(count), 0)],
    "Skip": lambda query, count: query.all()[max(numbers.whole(count), 0) :],
    "TakeLast": lambda query, count: query.some()[-count:] if numbers.whole(count) > 0 else [],
    "TakeWhile": lambda query, test: takewhile(query.holds(test), query.some()),
    "SkipWhile": lambda query, test: dropwhile(query.holds(test), query.all()),
    "Distinct": lambda query: query.distinct(),
    "DistinctBy": lambda query, selector: query.distinct(selector),
    "Concat": lambda query, others: [*query.all(), *_others(others)],
    "Union": lambda query, others: query.distinct(None, [*query.all(), *_others(others)]),
    "Except": lambda query, others: query.among(others, is_wanted=False),
    "Intersect": lambda query, others: query.among(others, is_wanted=True),
    "Append": lambda query, value: [*query.all(), query.converted(value)],
    "Prepend": lambda query, value: [query.converted(value), *query.all()],
    "Reverse": lambda query: query.all()[::-1],
    "AsEnumerable": lambda query: query.all(),
    "Order": lambda query, by=None: query.sorted(1, None, by),
    "OrderDescending": lambda query, by=None: query.sorted(-1, None, by),
    "OrderBy": lambda query, selector, by=None: query.sorted(1, selector, by),
    "OrderByDescending": lambda query, selector, by=None: query.sorted(-1, selector, by),
    "ThenBy": lambda query, selector, by=None: query.sorted(1, selector, by, is_further=True),
    "ThenByDescending": lambda query, selector, by=None: query.sorted(-1, selector, by, is_further=True),
}
"""Those whose items are of the same type as their source's."""
_LAZY: dict[str, Callable[..., Iterable[Value]]] = {
    **_KEEPING,
    "Select": lambda query, selector: (query.apply(selector, one, at) for at, one in enumerate(query.all())),
    "SelectMany": lambda query, selector: (
        part for at, one in enumerate(query.all()) for part in items(query.apply(selector, one, at))
    ),
    "GroupBy": lambda query, selector: query.groups(selector),
    "Zip": lambda query, others, selector=None: (
        pair if selector is None else query.apply(selector, *pair)
        for pair in zip(query.some(), _others(others), strict=False)
    ),
}
_EAGER: dict[str, Callable[..., Value]] = {
    "Any": _Query.any,
    "All": lambda query, test: all(map(query.holds(test), query.some())),
    "Count": _Query.count,
    "Contains": _Query.contains,
    "SequenceEqual": _Query.equals,
    "ElementAt": _Query.element_at,
    "Sum": _Query.sum,
    "Average": _Query.average,
    "Min": lambda query, *selector: query.extreme(-1, *selector),
    "Max": lambda query, *selector: query.extreme(1, *selector),
    "Aggregate": _Query.aggregate,
}
_PICKING = {f"{name}{ending}" for name in ("First", "Last", "Single") for ending in ("", "OrDefault")}
_TABLES = {f"To{kind}" for kind in tables.KINDS.values()}
METHODS = frozenset((*_LAZY, *_EAGER, *_LISTS, *_PICKING, *_TABLES))


def call(source: Value, name: str, context: Context, *arguments: Value) -> Value:
    query = _Query(source, context)
    if any(one is None for one in arguments) and name not in ("Contains", "Append", "Prepend"):
        raise UnknowableError
    if name in _LISTS:
        return Listed(query.all(), _LISTS[name], query.item)
    if name in _PICKING:
        return query.one(name, *arguments)
    if name in _TABLES:
        return query.table(name.removeprefix("To"), *arguments)
    if name in _EAGER:
        return _EAGER[name](query, *arguments)
    result = Listed()
    try:
        found = _LAZY[name](query, *arguments)
        result = found if isinstance(found, _Sorted) else Listed(found)
    except ThrownError as thrown:
        result.failure = thrown
    result.kind, result.item = QUERY, query.item if name in _KEEPING else ""
    if isinstance(source, list):
        result.sources = [*getattr(source, "sources", ()), (source, list(source))]
    return result
