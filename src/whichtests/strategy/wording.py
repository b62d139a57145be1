"""A case in words. Where following the code gave no value, its source says what happens."""

from typing import NamedTuple

from whichtests.cases.finder import Case
from whichtests.cases.outside import Crossing, Outsides, request_of
from whichtests.cases.runs import Run
from whichtests.cases.surroundings import ending_words, quoted, rendering_words
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Function

_VALUES = ("returns", "raises", "leaves", "yields")
_WORK = (code.Call, code.If, code.Choice, code.Operation, code.Compare)
_NO_VALUES = ("returns at line", "returns a function", "raises nothing")


class Wording(NamedTuple):
    input: str
    expected: str
    """Empty if nothing can be said."""
    rationale: str
    is_value: bool


def wording_of(case: Case, outsides: Outsides, *, by_request: bool) -> Wording:
    given = _as_request(case) if by_request and case.function.route else case.call
    if case.lead is None:
        return Wording(given, case.outcome, case.rationale, True)
    run, rationale = case.lead.run, case.rationale
    if conditions := _conditions(case, run):
        given += f", when {conditions}"
        rationale = "only this leads to that error" if case.error and not case.unguarded else rationale
    outcome = case.outcome.partition(", if `")[0] if run.trace.doubts else case.outcome
    is_value = outcome.startswith(_VALUES) and not outcome.startswith(_NO_VALUES)
    return Wording(given, _expected(case, run, outcome if is_value else "", outsides), rationale, is_value)


def _as_request(case: Case) -> str:
    # A client does not construct the controller.
    _, method, passed = case.call.partition(f").{case.function.name.rpartition('.')[2]}(")
    passed = passed if method else case.call.removeprefix(case.function.name).removeprefix("(")
    values = passed.removesuffix(")").partition(", <")[0]
    return request_of(case.function) + (f" with {values}" if values and values[0] != "<" else "")


def _conditions(case: Case, run: Run) -> str:
    """What a test must bring about, since no input does."""
    assumed = [one for one in run.trace.doubts[run.trace.doubts_in_set_up :] if one.assumed is not None]
    chosen = [one for one in assumed if one.site.node in run.given.forced]
    last = run.trace.last_decision
    if (case.error or case.function.route) and last and last.kind == "assumption":
        chosen += assumed[-1:]
    return " and ".join(dict.fromkeys(f"{quoted(one.site.node.text)} is {str(one.assumed).lower()}" for one in chosen))


def _expected(case: Case, run: Run, value: str, outsides: Outsides) -> str:
    trace = run.trace
    ending = trace.ending.site.node if trace.ending else None
    if isinstance(ending, code.Raise) and isinstance(ending.error, code.Call) and ": " not in value:
        return ending_words(ending)
    if trace.thrown:
        return value
    touched = outsides.touched_by(case)
    crossings = (one for one in outsides.crossings(case.function) if one.contact in touched)
    calls = {one.calls[0][1].text: _short(one) for one in crossings}
    if isinstance(ending, code.Return) and ending.value and not value.startswith(("returns", "yields")):
        source = ending.value.text
        # A bare name, a function or a look-up says nothing, unless the calls before it do.
        if case.function.renders:
            value = rendering_words(ending)
        elif calls or not (isinstance(ending.value, code.Name | code.Lambda) or _only_looks_up(case.function)):
            value = " and ".join(filter(None, (value, ending_words(ending))))
        calls = {text: name for text, name in calls.items() if text not in source}
    if not value and not trace.doubts and case.outcome == "raises nothing":
        value = case.outcome
    made = ", ".join(map(quoted, calls if len(calls) == 1 else dict.fromkeys(calls.values())))
    return ", then ".join(filter(None, (made and f"calls {made}", value)))


def _only_looks_up(function: Function) -> bool:
    return not any(isinstance(node, _WORK) for node in code.walk(function.body))


def _short(crossing: Crossing) -> str:
    return crossing.contact.callee if len(crossing.calls) == 1 else crossing.calls[0][1].callee.text
