"""A whole test file from scenarios."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from whichtests.languages.python.writing.assertions import Assertions, UnittestAssertions, holds_nan
from whichtests.languages.python.writing.bodies import Bodies, fixtures_of, is_async, is_statement, snake_case
from whichtests.languages.python.writing.imports import Imports
from whichtests.languages.python.writing.manner import read_manner
from whichtests.languages.python.writing.modules import ProjectModules
from whichtests.languages.python.writing.tables import Table, grouped, tabulate
from whichtests.model.behaviours.definitions import Function
from whichtests.model.behaviours.scenarios import Assignment, Raises, Returns, Scenario, Todo

_LONGEST_NAME = 90
_SIGNS = ((r"(?<![\w\"'])-(?=\d)", " minus "), (r"(?<=\d)\.(?=\d)", " point "), (r"\*\*", " to the "))


def write_tests(assignment: Assignment) -> str:
    return _Writer(assignment).text()


def obstacles(assignment: Assignment) -> dict[int, str]:
    """Whatever the finder has run can be spelled here."""
    return {}


def takes_fixtures(assignment: Assignment) -> bool:
    """The methods of a `TestCase` cannot ask for them."""
    return read_manner(assignment).base is None


class _Writer:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._manner = manner = read_manner(assignment)
        self._modules = ProjectModules(assignment)
        fixtures = {name for scenario in assignment.scenarios for name in fixtures_of(scenario)}
        self._imports = Imports(self._modules, manner.quote, fixtures)
        self._assertions = (UnittestAssertions if manner.base else Assertions)(self._imports)
        self._bodies = Bodies(self._imports, self._assertions, manner)
        self._names: set[str] = set()

    def text(self) -> str:
        scenarios = [self._writable(scenario) for scenario in self._assignment.scenarios]
        blocks: list[list[str]] = []
        for function, together in groupby(scenarios, lambda scenario: scenario.function):
            own = list(together)
            blocks += [self._class(function, own)] if self._manner.uses_classes else list(self._tests(own))
        marks = self._file_marks(scenarios)
        head = "\n".join([*self._imports.lines(self._manner.indent), *marks]).strip()
        return "\n\n\n".join(filter(None, [head, *map("\n".join, blocks)])) + "\n"

    def _writable(self, scenario: Scenario) -> Scenario:
        expected, function = scenario.expected, scenario.function
        if isinstance(expected, Todo):
            return scenario
        if is_async(scenario) and self._manner.awaits_by in ("", "run" if function.is_generator else ""):
            expected = Todo("it is async, and the project's tests show no way to run async code")
        elif self._manner.base and (fixtures := fixtures_of(scenario)):
            expected = Todo(f"it needs pytest's fixture {fixtures[0]}")
        elif not self._modules.dotted(function.path):
            expected = Todo(f"{function.path} has no name to import it by")
        elif isinstance(expected, Returns):
            checks = [one for one in expected.checks if isinstance(one.value, float) or not holds_nan(one.value)]
            checks = [one for one in checks if one.subject == "receiver" or not is_statement(function)]
            expected = Returns(tuple(checks)) if checks else Todo("it leaves nothing that a test can compare")
        return replace(scenario, expected=expected)

    def _file_marks(self, scenarios: Sequence[Scenario]) -> list[str]:
        paths = {scenario.function.path for scenario in scenarios if not isinstance(scenario.expected, Todo)}
        warns = any(re.search(r"\bwarn\(", self._assignment.tree.text(path) or "") for path in paths)
        if not (warns and self._manner.fails_on_warnings and self._assignment.runner == "pytest"):
            return []
        mark = f"{self._imports.module('pytest')}.mark.filterwarnings({self._imports.text('ignore')})"
        return ["# Some of this code warns, and the project's settings make that an error.", f"pytestmark = {mark}"]

    def _class(self, function: Function, scenarios: list[Scenario]) -> list[str]:
        manner = self._manner
        name = "".join(word.capitalize() for word in _subject(function).split("_"))
        base = ""
        if manner.base:
            module, base = manner.base
            awaits = any(is_async(one) and not isinstance(one.expected, Todo) for one in scenarios)
            base = "IsolatedAsyncioTestCase" if awaits and manner.awaits_by == "auto" and module == "unittest" else base
            by_name = manner.imports_base_by_name or module != "unittest"
            base = (
                f"({self._imports.library_name(module, base) if by_name else f'{self._imports.module(module)}.{base}'})"
            )
        header = f"class {manner.class_pattern.format(self._unique(name, ''))}{base}:"
        outer, self._names = self._names, set()
        lines = [line for test in self._tests(scenarios) for line in ("", *test)][1:]
        self._names = outer
        return [header, *(line and manner.indent + line for line in lines)]

    def _tests(self, scenarios: list[Scenario]) -> Iterator[list[str]]:
        for heading, together in groupby(scenarios, lambda scenario: scenario.heading):
            under = list(together)
            owner = "" if self._manner.uses_classes else f"{under[0].function.name}: "
            comment = [f"# {owner}{heading}" if owner else f"# {heading.capitalize()}"]
            for group in grouped(under) if self._manner.uses_tables else [[one] for one in under]:
                table = tabulate(group, self._imports, self._assertions)
                for test in [self._table_test(table, group)] if table else map(self._test, group):
                    yield [*comment, *test]
                    comment = []

    def _test(self, scenario: Scenario) -> list[str]:
        return self._function(scenario, scenario.title, [], self._bodies.of(scenario))

    def _table_test(self, table: Table, group: list[Scenario]) -> list[str]:
        scenario, columns, indent, text = table.scenario, table.columns, self._manner.indent, self._imports.text
        body = self._bodies.of(scenario, table.outcome)
        rejects = isinstance(scenario.expected, Raises)
        varied = " and ".join(column for column in columns if column != table.outcome)
        title = f"rejects {varied}" if rejects else f"{scenario.heading} of {varied}"
        if self._manner.base:
            rows = [f"{indent}({', '.join(row)})," if len(row) > 1 else f"{indent}{row[0]}," for row in table.rows]
            labels = ", ".join(f"{column}={column}" for column in columns if column != table.outcome)
            loop = [f"for {', '.join(columns)} in [", *rows, "]:", f"{indent}with self.subTest({labels}):"]
            return self._function(scenario, title, [], [*loop, *(indent * 2 + line for line in body)])
        pytest = self._imports.module("pytest")
        rows = [
            f"{indent * 2}{pytest}.param({', '.join(row)}, id={text(_words(one.title).replace('_', ' '))}),"
            for row, one in zip(table.rows, group, strict=True)
        ]
        names = f"({', '.join(map(text, columns))})" if len(columns) > 1 else text(columns[0])
        mark = [f"@{pytest}.mark.parametrize(", f"{indent}{names},", f"{indent}[", *rows, f"{indent}],", ")"]
        return [*mark, *self._function(scenario, title, columns, body)]

    def _function(self, scenario: Scenario, title: str, columns: list[str], body: list[str]) -> list[str]:
        manner, is_real = self._manner, not isinstance(scenario.expected, Todo)
        words = _words(title) if manner.uses_classes else f"{_subject(scenario.function)}_{_words(title)}"
        name = self._unique(f"test_{words}_"[: _LONGEST_NAME + 1].rpartition("_")[0], "_")
        name = re.sub(r"_([a-z])", lambda found: found[1].upper(), name) if manner.is_camel_case else name
        asked = [*(fixtures_of(scenario) if is_real else ()), *columns]
        if manner.is_annotated and asked:
            anything = self._imports.library_name("typing", "Any")
            asked = [f"{one}: {anything}" for one in asked]
        awaits = is_real and is_async(scenario) and manner.awaits_by != "run"
        marks = (
            [f"@{self._imports.module('pytest')}.mark.{manner.awaits_by}"]
            if awaits and manner.awaits_by != "auto"
            else []
        )
        header = f"def {name}({', '.join(['self'] * manner.uses_classes + asked)}){' -> None' * manner.is_annotated}:"
        return [*marks, "async " * awaits + header, *(manner.indent + line for line in body)]

    def _unique(self, name: str, joint: str) -> str:
        found, number = name, 1
        while found in self._names:
            found = f"{name}{joint}{(number := number + 1)}"
        self._names.add(found)
        return found


def _subject(function: Function) -> str:
    setter = "_setter" * (function.binding == "setter")
    return _words("_".join(map(snake_case, function.name.split(".")))) + setter


def _words(title: str) -> str:
    """Only ASCII letters and digits, so that nothing of the user's text can be taken for code."""
    for sign, word in _SIGNS:
        title = re.sub(sign, word, title)
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", plain.lower())) or "case"
