"""The test file in which a proposed test belongs, and the test or fixture there to follow."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache

from whichtests.advice.placement import direct_users, place
from whichtests.advice.projects import is_in_a_project
from whichtests.advice.workshop import Workshop
from whichtests.cases.traits.words import words_of
from whichtests.graph.usage import Usage
from whichtests.languages.table import is_code, language_of
from whichtests.model import paths
from whichtests.model.facts import Kind, Symbol, Trait
from whichtests.planning.routes import routes_of
from whichtests.planning.subject import Finding, Subject, TouchedFile
from whichtests.selection.chains import symbol_name
from whichtests.selection.naming import namesakes, subject

_WORD = re.compile(r"[A-Za-z_$][\w$-]{2,}")
_ASSERTS_A_TYPE = re.compile(r"\b(expectTypeOf|expectType|assertType|assert_type)\b|\bExpect<")
_REQUEST = re.compile(r"""\.(?:get|post|put|patch|delete|request)\(\s*f?["'`](?:\$?\{[\w.]+\})?(/[^"'`?\s]*)""")
_FILES_READ = 24
_LINES_AROUND = 3
_TITLE_TIMES = 3
_EXPECTS_AN_ERROR = ("raises", "assertRaises", "toThrow", "toThrowError", "rejects")
_WEIGHTS = {
    "of the change": 6,
    "requests its address": 4,
    "named after the file": 2,
    "named after the symbol": 1,
    "named after all of it": 1.5,
    "calls it": 1,
    "uses its class": 0.5,
    "words": 2,
    "changed together": 1,
}
"""What each kind of evidence weighs. Each is first scaled to the file that has most of it."""


class Destinations:
    def __init__(
        self, workshop: Workshop, planned: Subject, usage: Usage, together: Mapping[str, Mapping[str, int]]
    ) -> None:
        self._workshop = workshop
        self._usage = usage
        self._together = together
        self._files = {one.path: one for one in planned.files}
        self._changed_tests = {one.path for one in planned.files if one.is_test and one.added and not planned.is_whole}
        self._is_whole = planned.is_whole
        self._text = cache(lambda path: workshop.world.tree.text(path) or "")
        self._words = cache(lambda path: _bag(self._text(path)))
        self._requested = cache(lambda path: _REQUEST.findall(self._text(path)))
        self._bags = cache(self._bags_of)
        self.ranked = cache(self._ranked)
        suites = workshop.world.layout.suites
        self._tests = sorted({test for suite in suites if not suite.end_to_end for test in suite.tests})

    def of(self, finding: Finding) -> tuple[str, str]:
        function = finding.function
        path, symbol = (function.path, function.name) if function else (finding.path, finding.symbol)
        ranked = self.ranked(path, symbol, finding.path)
        is_request = bool(function and function.route)
        if ranked and not is_request and is_in_a_project(self._workshop.world, path):
            # Tests of any project above it may reach it, without being about it.
            placement, name = place(self._workshop, path, [symbol]), symbol.rpartition(".")[2]
            calling = (one for one in placement.own if self._words(one)[name])
            about = {placement.destination, *calling, *self._changed_tests}
            ranked = [one for one in ranked if one in about]
        if ranked:
            return ranked[0], self._to_follow(ranked[0], finding, symbol)
        placement = place(self._workshop, path, [symbol])
        # A test that sends requests is no model for a unit test, nor the other way round.
        model = min(placement.models, key=lambda one: bool(self._requested(one)) != is_request, default="")
        return placement.destination, model and self._to_follow(model, finding, symbol)

    def framework_of(self, test: str) -> str:
        suites = (one for one in self._workshop.world.layout.suites if one.build and paths.is_under(test, one.root))
        nearest = max(suites, key=lambda one: len(one.root), default=None)
        return nearest.framework if nearest and is_code(test) else ""

    def in_a_browser(self, finding: Finding) -> str:
        """The test to follow for an end-to-end item: in its destination, or else beside it."""
        suites = self._workshop.world.layout.suites if finding.level == "e2e" else ()
        specs = sorted({test for suite in suites if suite.end_to_end for test in suite.tests if ".setup." not in test})
        model = finding.destination if finding.destination in specs else next(iter(specs), "")
        return model and self._to_follow(model, finding, finding.symbol)

    def type_tests(self, path: str, symbol: str) -> str:
        dependents = self._workshop.imports.dependents_of([path])
        named = namesakes(path, self._tests, lambda test: test in dependents)
        direct = [one for one in self._tests if dependents.get(one) == path]
        tests = [one for one in dict.fromkeys([*named, *direct]) if _ASSERTS_A_TYPE.search(self._text(one))]
        likeness = self._likeness(tests, self._topic(symbol, self._files.get(path)))
        return max(tests, key=lambda one: (one in named, likeness[one]), default="")

    def _ranked(self, path: str, symbol: str, changed: str) -> list[str]:
        """The test files that are about a symbol, which exposes the change in `changed`. The likeliest first."""
        if not is_code(path):
            return []
        evidence = self._evidence(path, symbol, changed)
        scores = dict.fromkeys(evidence["words"], 0.0)
        for kind, amounts in evidence.items():
            most = max(amounts.values(), default=0) or 1
            scores = {test: score + _WEIGHTS[kind] * amounts.get(test, 0) / most for test, score in scores.items()}
        return sorted(scores, key=lambda test: (-scores[test], test))

    def _evidence(self, path: str, symbol: str, changed: str) -> dict[str, dict[str, float]]:
        loaders = self._workshop.imports.loaders_of([path])
        tests = [one for one in self._tests if language_of(one) == language_of(path)]
        named = namesakes(path, tests, lambda test: test in loaders)
        reaching = set(self._usage.tests_of(path, symbol))
        uses, together = direct_users(self._workshop, path, [symbol]), self._together.get(changed, {})
        is_tested = bool(named or uses or reaching)
        near = [one for one in tests if one in named or one in uses or one in reaching]
        near += [one for one in tests if one in loaders and one not in near and (is_tested or together.get(one, 0) > 1)]
        requests = self._requests(path, symbol, [*near, *(one for one in tests if one in loaders)][:_FILES_READ])
        near += [one for one, amount in requests.items() if amount > 1 and one not in near]
        kinship = {one: _kinship(symbol, one) for one in near}
        near.sort(key=lambda one: (one not in named, -kinship[one], -uses[one], -together.get(one, 0)))
        del near[_FILES_READ:]
        name = symbol.rpartition(".")[2]
        return {
            "of the change": {one: 1 for one in self._changed_tests if one in reaching or one in named},
            "requests its address": requests,
            "named after the file": dict.fromkeys(named, 1),
            "named after the symbol": {one: min(kinship[one], 1) for one in near},
            "named after all of it": {one: 1 for one in near if kinship[one] > 1},
            "calls it": {one: math.log1p(self._words(one)[name]) for one in near if one in uses or one in reaching},
            "uses its class": {one: math.log1p(uses[one]) for one in near},
            "words": self._likeness(near, self._topic(symbol, self._files.get(changed))),
            "changed together": {one: math.log1p(together.get(one, 0)) for one in near},
        }

    def _requests(self, path: str, symbol: str, tests: Sequence[str]) -> dict[str, float]:
        """For a route's handler: most for requests that share the steps of its address, and some for any request."""
        module = file.module if (file := self._files.get(path)) else None
        served = next((one for one in routes_of(module) if one.function and one.function.name == symbol), None)
        if served is None:
            return {}
        steps = set(served.address.split("/")) - {""}
        return {
            test: max((0.5 + len(steps.intersection(one.split("/"))) for one in self._requested(test)), default=0)
            for test in tests
        }

    def _topic(self, symbol: str, file: TouchedFile | None) -> dict[str, float]:
        """The words of the symbol's name, and of the lines that changed."""
        topic = dict.fromkeys(_bag(symbol), 3.0)
        if file is None or self._is_whole:
            return topic
        for line in file.added | file.removed.keys():
            around = file.lines[max(line - 1 - _LINES_AROUND, 0) : line + _LINES_AROUND]
            topic = dict.fromkeys(_WORD.findall("\n".join(around)), 0.5) | topic
        edited = [file.lines[line - 1] for line in file.added]
        edited += [file.old_lines[line - 1] for lines in file.removed.values() for line in lines]
        return topic | {word: max(topic.get(word, 0), 1.0) for word in _bag("\n".join(edited))}

    def _likeness(self, tests: Sequence[str], topic: Mapping[str, float]) -> dict[str, float]:
        return dict(zip(tests, _likeness([self._words(one) for one in tests], topic), strict=True))

    def _bags_of(self, test: str) -> list[Counter[str]]:
        cases, lines = filter(is_a_test, self._workshop.world.file(test).facts.symbols), self._text(test).split("\n")
        return [_bag("\n".join([*[one.name] * _TITLE_TIMES, *lines[one.line - 1 : one.end_line]])) for one in cases]

    def _to_follow(self, test: str, finding: Finding, symbol: str) -> str:
        symbols = self._workshop.world.file(test).facts.symbols
        cases = [one for one in symbols if is_a_test(one)]
        if not cases:
            fixture = next((one for one in symbols if one.traits & Trait.FIXTURE), None)
            return f"the fixture {fixture.name} ({test}:{fixture.line})" if fixture else ""
        topic = dict.fromkeys(_bag(" ".join(re.findall("`(.*?)`", finding.input + finding.expected))), 1.0)
        file = self._files.get(finding.path)
        around = file.lines[max(finding.line - 1 - _LINES_AROUND, 0) : finding.line + _LINES_AROUND] if file else ()
        topic = dict.fromkeys(_bag("\n".join(around)), 0.5) | topic
        topic |= dict.fromkeys(_EXPECTS_AN_ERROR if finding.kind == "negative" else (), 1.0)
        topic |= dict.fromkeys(_bag(symbol), 3.0)
        bags = self._bags(test)
        _, _, best = max(zip(_likeness(bags, topic), range(len(cases)), cases, strict=True))
        return f"{symbol_name(best.name)} ({test}:{best.line})"


def _kinship(symbol: str, test: str) -> float:
    """Whether a test file bears the name of a function or of its class: `test_arguments.py`, of `Argument`."""
    name, parts = _plain(subject(test)), symbol.split(".")
    stem = _plain(paths.basename(test).rpartition(".")[0].removesuffix(".test").removesuffix(".spec"))
    if stem == _plain(symbol):
        return 2
    return 1 if name in map(_plain, parts) else 0.5 * (name in map(_plain, words_of(symbol)))


def _plain(name: str) -> str:
    return "".join(words_of(name)).removesuffix("s")


def _bag(text: str) -> Counter[str]:
    """Names, and the words that they are made of."""
    bag = Counter(_WORD.findall(text))
    for name, times in list(bag.items()):
        for word in _parts(name):
            bag[word] += times
    return bag


@cache
def _parts(name: str) -> list[str]:
    return [word.removesuffix("s") for word in words_of(name) if word != name and len(word) > 2]


def is_a_test(symbol: Symbol) -> bool:
    return symbol.kind is Kind.TEST or (symbol.kind is not Kind.CLASS and bool(symbol.traits & Trait.TEST))


def _likeness(bags: Collection[Counter[str]], topic: Mapping[str, float]) -> list[float]:
    """Okapi BM25: a rare word counts for more, and a long text does not win by its length."""
    sizes = [bag.total() for bag in bags]
    usual = sum(sizes) / len(sizes) if any(sizes) else 1
    rarity = {word: math.log((len(bags) + 1) / (sum(word in bag for bag in bags) + 0.5)) for word in topic}
    return [
        sum(
            weight * rarity[word] * bag[word] / (bag[word] + 1.2 * (0.5 + 0.5 * size / usual))
            for word, weight in sorted(topic.items())
            if word in bag
        )
        for bag, size in zip(bags, sizes, strict=True)
    ]
