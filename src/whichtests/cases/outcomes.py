"""How a run ends: in words, and as what a test may assert."""

import math
from typing import NamedTuple

from whichtests.cases.following.calls import GIVEN_MESSAGE
from whichtests.cases.following.results import as_recipe
from whichtests.cases.following.state import quoted
from whichtests.cases.following.trace import RECEIVER, Doubt, Mishap, Trace
from whichtests.cases.inputs.places import key_of
from whichtests.cases.runs import Run, Runs
from whichtests.model.behaviours.code import Index, Return, walk
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.recipes import Made, Recipe, Reference
from whichtests.model.behaviours.scenarios import Check, Raises, Returns, Todo
from whichtests.model.behaviours.values import UNDEFINED, Closure, Instance, Stream, UnknowableError

_OF_TYPES = ("TypeError", "AttributeError")
_LOOK_UPS = ("getitem", "delitem", "pop", "popitem", "remove")
_CHECKS = 4
_LONGEST_VALUE = 100
_LONGEST_ASSERTION = 600


class Outcome(NamedTuple):
    words: str
    expected: Returns | Raises | Todo
    error: str = ""
    """The name of what is raised."""
    is_known: bool = True
    """The words tell the result, even if no test can assert it."""


def outcome_of(runs: Runs, run: Run) -> Outcome:
    trace = run.trace
    if not run.has_ended:
        reason = "takes too many steps to follow" if trace.is_cut_short else "needs arguments that could not be built"
        return Outcome(f"not known: it {reason}", Todo(f"it {reason}"), is_known=False)
    outcome = _raising(runs, run) if trace.thrown else _returning(runs, run)
    if not isinstance(outcome.expected, Todo):
        outcome = outcome._replace(expected=outcome.expected._replace(is_awaited=trace.is_awaited))
    obstacle = _obstacle(runs, run)
    if not trace.doubts:
        return outcome._replace(expected=Todo(obstacle)) if obstacle else outcome
    own = trace.doubts[trace.doubts_in_set_up :]
    todo = Todo(obstacle or f"{'it' if own else 'its set-up'} {reason_of(runs, (own or trace.doubts)[0])}")
    assumed = [doubt for doubt in own if doubt.assumed is not None]
    if chosen := [doubt for doubt in assumed if doubt.site.node in run.given.forced]:
        return outcome._replace(words=f"{outcome.words}, if {' and '.join(map(_assumption, chosen))}", expected=todo)
    if own and (not outcome.is_known or (assumed and not outcome.error)):
        words = f"gets as far as line {own[0].site.anchor}, where it {reason_of(runs, own[0])}"
        return Outcome(words, todo, is_known=False)
    last = trace.last_decision
    condition = f", if {_assumption(assumed[-1])}" if assumed and last and last.kind == "assumption" else ""
    return outcome._replace(words=outcome.words + condition, expected=todo)


def reason_of(runs: Runs, doubt: Doubt) -> str:
    """With the helper in which it arose, since the function itself shows no such code."""
    where, own = doubt.site.function, runs.function
    is_inside = where.path == own.path and own.line <= where.line <= own.end_line
    is_placed = where.name[:1].isidentifier() and doubt.reason.endswith("`") and not is_inside
    return f"{doubt.reason} in {where.name}" if is_placed else doubt.reason


def _assumption(doubt: Doubt) -> str:
    return f"{quoted(doubt.site.node.text)} is {'true' if doubt.assumed else 'false'}"


def _obstacle(runs: Runs, run: Run) -> str:
    function, receiver = runs.function, run.arguments.get(RECEIVER)
    owner = receiver.of if receiver else function.owner
    if not function.is_reachable or (owner and not owner.is_reachable):
        return "a test cannot import it"
    if run.trace.wrapper:
        return f"it is wrapped by `{run.trace.wrapper}`"
    is_built = receiver or function.binding == "constructor"
    return f"{owner.name} is abstract" if owner and is_built and owner.is_abstract else ""


def _raising(runs: Runs, run: Run) -> Outcome:
    error = run.trace.thrown.error if run.trace.thrown else None
    if not isinstance(error, Instance):
        words = f"raises {runs.semantics.source(error)}" if isinstance(error, str) else "raises an error"
        return Outcome(words, Todo("what it raises is not known"), "an error")
    name, message = error.of.name.rpartition(".")[2], _message(runs, error)
    words = f"raises {name}" + (f": {_short(message)}" if message else "")
    if isinstance(error.of, Class):
        reference = Reference(error.of.path, error.of.name) if error.of.is_reachable else None
        return Outcome(
            words, Raises(reference, message) if reference or message else Todo(f"a test cannot import {name}"), name
        )
    return Outcome(words, Raises(error.of, "" if run.fault else message), name)


def _message(runs: Runs, error: Instance) -> str:
    message = error.fields.get("message")
    if isinstance(error.of, Class):
        classes = [one for one in runs.samples.names.bases(error.of) if isinstance(one, Class)]
        # Such a class may word it in its own way.
        if any(name.startswith("__") or name == "message" for one in classes for name in one.methods):
            return ""
        message = message if error.origins.get(GIVEN_MESSAGE) is message else ""
    return message if isinstance(message, str) else ""


def _changes(trace: Trace) -> dict[str, Recipe]:
    before, after = trace.state_before, trace.state_after
    return {name: value for name, value in after.items() if name not in before or key_of(before[name]) != key_of(value)}


def _returning(runs: Runs, run: Run) -> Outcome:
    trace, source = run.trace, runs.semantics.source
    after = _changes(trace)
    changes = list(after)
    words, checks = _result(runs, run)
    if changes and (not words or [check.value for check in checks] == [runs.semantics.nothing]):
        words, checks = "", []
    checks += [Check("receiver", name, after[name]) for name in changes[:_CHECKS]]
    phrases = [*filter(None, [words]), *(f"leaves {name} as {_short(source(after[name]))}" for name in changes[:2])]
    if checks := [check for check in checks if len(source(check.value)) <= _LONGEST_ASSERTION]:
        return Outcome(" and ".join(phrases), Returns(tuple(checks)))
    if isinstance(trace.result, Closure):
        return Outcome("returns a function", Todo("it returns a function"), is_known=False)
    if trace.receiver is not None and trace.result is trace.receiver:
        return Outcome(" and ".join(phrases), Todo("it changes nothing that a test can read"), is_known=False)
    where = f"returns at line {trace.ending.site.node.line}" if trace.ending else "runs to its end"
    reason = "its result cannot be worked out"
    return Outcome(" and ".join(phrases) or f"{where}; {reason}", Todo(reason), is_known=False)


def _result(runs: Runs, run: Run) -> tuple[str, list[Check]]:
    """Neither, if it is not known."""
    trace, source, result = run.trace, runs.semantics.source, run.trace.result
    if isinstance(result, Instance):
        fields = [] if result is trace.receiver else list(trace.result_fields.items())[:_CHECKS]
        listed = ", ".join(f"{name} {_short(source(value))}" for name, value in fields[:3])
        made = "itself" if result is trace.receiver else f"an instance of {result.of.name}"
        return f"returns {made}{listed and f' with {listed}'}", [Check("result", *field) for field in fields]
    is_stream = isinstance(result, Stream) and runs.function.is_generator
    try:
        recipe = as_recipe(list(result.items) if is_stream else result, runs.semantics, trace.spoiled)
    except UnknowableError:
        return "", []
    returns = (node for node in walk(runs.function.body, into_functions=False) if isinstance(node, Return))
    is_void = recipe is runs.semantics.nothing and not any(node.value for node in returns)
    words = "raises nothing" if is_void else f"{'yields' if is_stream else 'returns'} {_short(source(recipe))}"
    return words, [Check("result", "", recipe)]


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"


def failure_in(runs: Runs, run: Run) -> Mishap | None:
    """Where the run fails with nothing to guard it. An operation that no input gets past is our misreading."""
    if not run.has_ended or run.is_foreign or run.raised or run.given.forced:
        return None
    mishap = run.fault
    if run.trace.warnings and (mishap or _is_spoilt(runs, run)):
        mishap = run.trace.warnings[0]
    if mishap is None or not mishap.is_clear:
        return None
    is_typed = bool(mishap.origins) and all(runs.is_stated(run, place) for place in mishap.origins)
    error = run.trace.thrown.error if run.trace.thrown and mishap is run.fault else None
    if is_a_containers_answer(runs, run):
        return None
    # Where the code states no type, we may have guessed a wrong one.
    if isinstance(error, Instance) and error.of.name in _OF_TYPES and not (is_typed or mishap.is_void):
        return None
    return mishap if mishap.site.node in runs.passed or (is_typed and isinstance(mishap.site.node, Index)) else None


def is_a_containers_answer(runs: Runs, run: Run) -> bool:
    """Callers of a container's methods expect an error for what it lacks."""
    error, function = run.trace.thrown.error if run.trace.thrown else None, runs.function
    is_look_up = function.owner is not None and function.name.rpartition(".")[2].strip("_") in _LOOK_UPS
    return is_look_up and isinstance(error, Instance) and error.of.name in ("KeyError", "IndexError")


def _is_spoilt(runs: Runs, run: Run) -> bool:
    """A silent failure counts unless the code then tests for it."""
    warning, trace = run.trace.warnings[0], run.trace
    try:
        values = [as_recipe(trace.result, runs.semantics)] if not isinstance(trace.result, Instance) else []
    except UnknowableError:
        later = (
            hit for hits in trace.decisions.values() for hit in hits if hit.site.node.line >= warning.site.node.line
        )
        return not any(hit.origins & warning.origins for hit in later if hit.site.node is not warning.site.node)
    returns_it = trace.ending is not None and bool(trace.ending.origins & warning.origins)
    values = [*(values if returns_it else ()), *_changes(trace).values()]
    values += [] if trace.result is trace.receiver else trace.result_fields.values()
    return bool(values) if warning.looks_ordinary else any(map(_is_junk, values))


def _is_junk(recipe: Recipe) -> bool:
    if isinstance(recipe, Made):
        return _is_junk(recipe.content)
    if isinstance(recipe, list | tuple | dict):
        return any(map(_is_junk, recipe.values() if isinstance(recipe, dict) else recipe))
    if isinstance(recipe, str):
        return any(word in recipe for word in ("NaN", "undefined", "Infinity", "Invalid Date"))
    return recipe is UNDEFINED or (isinstance(recipe, float) and not (math.isfinite(recipe) and abs(recipe) < 2**53))
