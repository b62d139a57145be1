"""Follows the old and the new version of a function on the same input."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from whichtests.cases.finder import Case, call_of
from whichtests.cases.following.attempt import Input
from whichtests.cases.following.trace import RECEIVER
from whichtests.cases.inputs.places import at, changed, parts
from whichtests.cases.outcomes import outcome_of
from whichtests.cases.runs import Runs
from whichtests.languages.sampling import likely_matches
from whichtests.model.behaviours.definitions import Class, Function
from whichtests.model.behaviours.recipes import Arguments, Callback, Construction, Made, Recipe, Step
from whichtests.model.behaviours.semantics import Program
from whichtests.planning.subject import Subject

_STEPS = 6000
_MOST_TRIES = 24
_LONGEST_WORD = 40
_IS_A_PATTERN = re.compile(r"[\[\\(|^$*+?]")


class Difference(NamedTuple):
    call: str
    now: str
    before: str
    case: Case | None = None


class Versions:
    def __init__(self, subject: Subject, new: Function, old: Function) -> None:
        self._subject, self._new, self._old = subject, new, old

    @cached_property
    def _now(self) -> Runs:
        return Runs(self._subject.shared, self._new, _STEPS)

    @cached_property
    def _before(self) -> Runs:
        return Runs(self._subject.old_shared, self._old, _STEPS)

    def before(self, case: Case) -> str:
        """Empty unless both versions can be followed to a known end."""
        is_ours = case.function is self._new and is_certain(case)
        return _outcome(self._before, self._subject.old_shared.program, case.arguments) if is_ours else ""

    def now(self, old_case: Case) -> str:
        return _outcome(self._now, self._subject.shared.program, old_case.arguments) if is_certain(old_case) else ""

    def difference(self, cases: Sequence[Case], words: Sequence[str] = ()) -> Difference | None:
        """On one of the cases, or else on one whose text is given one of the words that the edit spells."""
        for case in cases:
            if (was := self.before(case)) not in ("", case.outcome):
                return Difference(case.call, case.outcome, was, case)
        starts = sorted(
            (one for one in cases if self.before(one)), key=lambda one: (bool(one.error), bool(one.parameter))
        )
        for arguments in islice(_variations(starts[0].arguments, words) if starts else (), _MOST_TRIES):
            now = _outcome(self._now, self._subject.shared.program, arguments)
            if now and (was := _outcome(self._before, self._subject.old_shared.program, arguments)) not in ("", now):
                return Difference(call_of(self._now, arguments), now, was)
        return None


def is_certain(case: Case) -> bool:
    """It was followed to its end with nothing assumed, and its result is known."""
    return case.lead is not None and not case.lead.run.trace.doubts and case.lead.run.has_ended and case.is_known


def _outcome(runs: Runs, program: Program, arguments: Arguments) -> str:
    if runs.steps_left <= 0 or not {RECEIVER, *(one.name for one in runs.function.parameters)}.issuperset(arguments):
        return ""
    required = (one for one in runs.function.parameters if one.default is None and "rest" not in one.passing)
    if any(one.name not in arguments for one in required):
        return ""
    try:
        run = runs.of(Input(_translated(arguments, program)))
    except LookupError:
        return ""
    outcome = outcome_of(runs, run)
    return outcome.words if outcome.is_known and not run.trace.doubts else ""


def _variations(arguments: Arguments, words: Sequence[str]) -> Iterator[Arguments]:
    places = [place for name in arguments for place in parts(arguments, (name,)) if type(at(arguments, place)) is str]
    for word in dict.fromkeys(one for spelled in words for one in _examples(spelled) if 0 < len(one) <= _LONGEST_WORD):
        for place in places[:2]:
            text = at(arguments, place)
            for other in (word, text + word, word + text, text + word + text):
                with suppress(LookupError):
                    yield changed(arguments, place, other)


def _examples(word: str) -> list[str]:
    with suppress(re.error, RecursionError, OverflowError):
        if len(word) > 3 and _IS_A_PATTERN.search(word):
            return likely_matches(word)[::-1]
    return [word]


def _translated(recipe: Recipe, program: Program) -> Recipe:
    """Each version has its own classes."""
    if isinstance(recipe, dict):
        return {key: _translated(item, program) for key, item in recipe.items()}
    if isinstance(recipe, list | tuple):
        return type(recipe)(_translated(item, program) for item in recipe)
    if isinstance(recipe, Made):
        return replace(recipe, content=_translated(recipe.content, program))
    if isinstance(recipe, Callback):
        return Callback(_translated(recipe.result, program))
    if isinstance(recipe, Step):
        return Step(_method(recipe.method, program), _translated(recipe.arguments, program))
    if isinstance(recipe, Construction):
        constructor = recipe.constructor and _method(recipe.constructor, program)
        arguments, steps = _translated((recipe.arguments, recipe.steps), program)
        return Construction(_class(recipe.of, program), constructor, arguments, steps)
    return recipe


def _class(of: Class | None, program: Program) -> Class:
    module = program.module(of.path) if of else None
    if isinstance(found := module.definitions.get(of.name) if module and of else None, Class):
        return found
    raise LookupError(of)


def _method(method: Function, program: Program) -> Function:
    owner = _class(method.owner, program)
    found = owner.constructor if method.binding == "constructor" else owner.methods[method.name.rpartition(".")[2]]
    if found and method.overloads and not method.is_implied:
        found = next((one for one in found.overloads if one.signature == method.signature), None)
    if found is None or [one.name for one in found.parameters] != [one.name for one in method.parameters]:
        raise LookupError(method)
    return found
