"""Lays out a new test file."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from whichtests.languages.javascript.writing.arguments import Arguments
from whichtests.languages.javascript.writing.bodies import Body
from whichtests.languages.javascript.writing.imports import title_of
from whichtests.languages.javascript.writing.manner import read_manner
from whichtests.model.behaviours.recipes import Reference
from whichtests.model.behaviours.scenarios import Assignment, Returns, Scenario, Todo

Lines = list[str]
_FEWEST_ROWS = 3
_COLUMN_KINDS = ("text", "number", "bool", "any", "unstated")
_VERB = re.compile(r"(has|does)\b|([a-z]+)ies\b|([a-z]+(?:ss|ch|sh|x))es\b|([a-z]+[^\Ws])s\b")


def write_tests(assignment: Assignment) -> str:
    return _File(assignment).text() if assignment.scenarios else ""


def obstacles(assignment: Assignment) -> dict[int, str]:
    """Whatever the finder has run can be spelled here."""
    return {}


def takes_fixtures(assignment: Assignment) -> bool:
    return False


class _File:
    def __init__(self, assignment: Assignment) -> None:
        self._scenarios = assignment.scenarios
        self._manner = read_manner(assignment, assignment.scenarios[0].function.path)
        self._notation = Arguments(assignment, self._manner)
        self._imports = self._notation.imports
        # What only a comment names is not imported.
        self._sketches = Arguments(assignment, self._manner)

    def text(self) -> str:
        parts = [self._function(list(group)) for _, group in groupby(self._scenarios, lambda one: one.function)]
        imports = [line + self._manner.end for line in self._imports.lines()]
        return "\n".join(_apart([imports, *parts])) + "\n"

    def _function(self, scenarios: Sequence[Scenario]) -> Lines:
        name = title_of(scenarios[0].function.path, scenarios[0].function.name)
        groups = [(heading, list(group)) for heading, group in groupby(scenarios, lambda one: one.heading)]
        if self._manner.groups:
            parts = [self._call("describe", heading, _apart(list(self._tests(group, "")))) for heading, group in groups]
            return self._call("describe", name, _apart(parts))
        return _apart(
            [[f"// {heading.capitalize()}", *_apart(list(self._tests(group, f"{name} ")))] for heading, group in groups]
        )

    def _tests(self, scenarios: Sequence[Scenario], prefix: str) -> Iterator[Lines]:
        for columns, group in groupby(scenarios, self._columns):
            alike = list(group)
            if columns and len(alike) >= _FEWEST_ROWS:
                yield self._table(alike, prefix)
            else:
                yield from (self._test(scenario, prefix) for scenario in alike)

    def _test(self, scenario: Scenario, prefix: str) -> Lines:
        title, test = self._title(scenario, prefix), self._manner.test
        if isinstance(scenario.expected, Todo):
            words = self._notation.text(f"{title}: {scenario.expected.reason}")
            sketch = Body(scenario, self._sketches, self._manner).sketch() if scenario.has_input else []
            return [
                *(f"// {line}" for line in sketch),
                f"{self._imports.of_runner(test)}.todo({words}){self._manner.end}",
            ]
        body = Body(scenario, self._notation, self._manner)
        return self._call(test, title, body.lines(scenario.expected), is_async=body.is_async)

    def _columns(self, scenario: Scenario) -> tuple[type, ...]:
        """The types of a row that holds the whole scenario. Empty if it needs a test of its own."""
        function, expected = scenario.function, scenario.expected
        is_simple = not (function.owner or function.is_async or function.is_generator)
        if not (self._manner.has_tables and is_simple and isinstance(expected, Returns) and len(expected.checks) == 1):
            return ()
        if expected.is_awaited:
            return ()
        parameters, check = function.parameters[: len(scenario.arguments)], expected.checks[0]
        values = [scenario.arguments.get(one.name) for one in parameters]
        fits = all(
            one.type.kind in _COLUMN_KINDS
            and not self._notation.needs_cast(value, one)
            and self._imports.keep(one.name)
            for one, value in zip(parameters, values, strict=True)
        )
        columns = tuple(map(type, (*values, check.value)))
        return columns if fits and not check.member and {bool, int, str}.issuperset(columns) else ()

    def _table(self, scenarios: Sequence[Scenario], prefix: str) -> Lines:
        function, manner, notation = scenarios[0].function, self._manner, self._notation
        names = [one.name for one in function.parameters[: len(scenarios[0].arguments)]]
        rows = [
            [self._title(one, prefix), *(one.arguments[name] for name in names), one.expected.checks[0].value]
            for one in scenarios
            if isinstance(one.expected, Returns)
        ]
        call = f"{notation.name(Reference(function.path, function.name))}({', '.join(names)})"
        return [
            f"{self._imports.of_runner(manner.test)}.each([",
            *(f"{manner.indent}[{', '.join(map(notation.source, row))}]," for row in rows),
            f"])({notation.text('%s')}, ({', '.join(('_title', *names, 'expected'))}) => {{",
            f"{manner.indent}{self._imports.of_runner('expect')}({call}).toBe(expected){manner.end}",
            f"}}){manner.end}",
        ]

    def _title(self, scenario: Scenario, prefix: str) -> str:
        verb = _VERB.match(scenario.title) if self._manner.says_should else None
        if verb is None:
            return prefix + scenario.title
        plain = {"has": "have", "does": "do"}.get(verb[1]) or (verb[2] and f"{verb[2]}y") or verb[3] or verb[4]
        return f"{prefix}should {plain}{scenario.title[verb.end() :]}"

    def _call(self, callee: str, title: str, body: Lines, *, is_async: bool = False) -> Lines:
        head = f"{self._imports.of_runner(callee)}({self._notation.text(title)}, {'async ' * is_async}() => {{"
        return [head, *(line and self._manner.indent + line for line in body), f"}}){self._manner.end}"]


def _apart(parts: Sequence[Lines]) -> Lines:
    """With an empty line between each two."""
    return [line for part in parts if part for line in ("", *part)][1:]
