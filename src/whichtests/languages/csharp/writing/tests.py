"""Lays out a new test class."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from whichtests.errors import WhichtestsError
from whichtests.languages.csharp.semantics.notation import quoted
from whichtests.languages.csharp.writing.bodies import Body, paragraphs
from whichtests.languages.csharp.writing.manner import read_manner
from whichtests.languages.csharp.writing.names import TASKS, Names, UnwritableError
from whichtests.model import paths
from whichtests.model.behaviours.scenarios import Assignment, Scenario, Todo

Lines = list[str]
_LONGEST_NAME = 90
_SPOKEN = (
    (r"new string\('.', (\d+)\)", r"of length \1"),
    (r"(?<!\w)-(?=\d)", " minus "),
    (r"(?<=\d)\.(?=\d*[1-9])", " point "),
    (r"(?<=\d)\.0\b", ""),
    (r'" +"', "blank"),
    ("[\U0001f300-\U0001faff]", " emoji "),
    (r"(?i)\b(\w+) \1\.", r"\1 "),
)


def write_tests(assignment: Assignment) -> str:
    return _File(assignment).text() if assignment.scenarios else ""


def obstacles(assignment: Assignment) -> dict[int, str]:
    try:
        file = _File(assignment)
    except WhichtestsError:
        # A framework that is not written for is an error only once code is asked for.
        return {}
    return {index: reason for index, one in enumerate(assignment.scenarios) if (reason := file.obstacle(one))}


def takes_fixtures(assignment: Assignment) -> bool:
    return False


class _File:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._manner = read_manner(assignment)
        self._names = Names(assignment, self._manner.namespace)
        self._titles = Counter[str]()
        self._has_several_classes = len({one.function.owner for one in assignment.scenarios}) > 1

    def text(self) -> str:
        manner, framework = self._manner, self._manner.framework
        members = paragraphs(*self._members())
        declared = [*filter(None, [framework.of_class]), *self._block(f"public class {self._class_name()}", members)]
        spaces = {*self._names.usings, framework.namespace, manner.dialect.namespace} - {"", *manner.opened}
        needed = (one for one in spaces if not f"{manner.namespace}.".startswith(f"{one}."))
        usings = [self._using(one) for one in sorted(needed, key=lambda one: (one.partition(".")[0] != "System", one))]
        outside, inside = ([], usings) if manner.has_usings_inside else (usings, [])
        if manner.is_file_scoped:
            parts = [[f"namespace {manner.namespace};"], inside, declared]
        else:
            parts = [self._block(f"namespace {manner.namespace}", paragraphs(inside, declared))]
        return "\n".join(paragraphs(outside, *parts)) + "\n"

    def obstacle(self, scenario: Scenario) -> str:
        try:
            if not isinstance(scenario.expected, Todo):
                Body(scenario, self._names, self._manner).lines(scenario.expected)
        except UnwritableError as error:
            return str(error)
        return ""

    def _using(self, space: str) -> str:
        """Inside a namespace, its own words come first."""
        is_hidden = self._manner.has_usings_inside and space.partition(".")[0] in self._manner.namespace.split(".")[1:]
        return f"using {'global::' * is_hidden}{space};"

    def _class_name(self) -> str:
        """The text must also compile beside a destination that exists."""
        destination = self._assignment.destination
        name = _pascal(paths.basename(destination).rpartition(".")[0])
        return f"More{name}" if destination in self._assignment.tree.files or not name[:1].isalpha() else name

    def _members(self) -> Iterator[Lines]:
        for (function, heading), group in groupby(self._assignment.scenarios, lambda one: (one.function, one.heading)):
            yield [f"// {function.name}: {heading}"]
            yield from map(self._test, group)

    def _test(self, scenario: Scenario) -> Lines:
        expected, usings = scenario.expected, set(self._names.usings)
        if not isinstance(expected, Todo):
            try:
                lines = Body(scenario, self._names, self._manner).lines(expected)
                return [self._manner.framework.test, *self._method(scenario, lines)]
            except UnwritableError as error:
                expected = Todo(str(error))
        try:
            sketch = Body(scenario, self._names, self._manner).sketch() if scenario.has_input else []
        except UnwritableError:
            sketch = []
        # What only a comment names needs no `using`.
        self._names.usings = usings
        mark = self._manner.framework.skipped.format(reason=quoted(f"To do: {expected.reason}"))
        return [mark, *self._method(scenario, [f"// {line}" for line in sketch])]

    def _method(self, scenario: Scenario, lines: Lines) -> Lines:
        words = scenario.function.name.split(".")[-1 - self._has_several_classes :]
        title = re.sub(r" \(\d+\)$", "", scenario.title)
        for pattern, spoken in _SPOKEN:
            title = re.sub(pattern, spoken, title)
        name = "_".join(map(_pascal, (*words, title)))[:_LONGEST_NAME]
        self._titles[name] += 1
        name += f"_{self._titles[name]}" if self._titles[name] > 1 else ""
        is_async = any(re.match(r"(var \w+ = )?await ", line) for line in lines)
        self._names.usings |= {TASKS} if is_async else set()
        return self._block(f"public {'async Task' if is_async else 'void'} {name}()", lines)

    def _block(self, head: str, lines: Lines) -> Lines:
        start = [f"{head} {{"] if self._manner.opens_on_the_line else [head, "{"]
        return [*start, *(line and self._manner.indent + line for line in lines), "}"]


def _pascal(text: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", text) if f"_{word}".isidentifier())
