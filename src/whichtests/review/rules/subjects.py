"""Source without tests, and tests without source."""

import re
from collections.abc import Iterator

from whichtests.cases.traits.records import RaisedError
from whichtests.model.audits import Unit
from whichtests.review.evidence import Evidence, Function
from whichtests.review.rules.hit import Hit, in_test
from whichtests.review.suite import Suite

_NO_ERROR_TO_PROVOKE = re.compile(
    r"NotImplemented|NotSupportedE|ArgumentNull|Assertion|Stop|Exit|Interrupt|Unreachable"
)
_SEEN_AS_AN_ANSWER = re.compile(r"\b[45]\d\d\b|(?i:err|exit|exception|fail|invalid|throw|raise|reject|warn)")
"""A test may meet an error as a status, an exit code or a message."""
_MOST_CALLERS = 12
_CONSTRUCTORS = ("__init__", "__post_init__", "constructor")


def untested_api(suite: Suite) -> Iterator[Hit]:
    for one in public_functions(suite.evidence):
        if not is_run(suite.evidence, one):
            verb = "runs" if one.path in suite.evidence.coverage else "reaches"
            yield Hit(one.path, one.summary.line, one.summary.name, f"It is public, and no test {verb} it.")


def public_functions(evidence: Evidence) -> list[Function]:
    return [one for one in evidence.functions if one.is_public and not one.summary.traits.is_trivial]


def is_run(evidence: Evidence, function: Function) -> bool:
    """By a report, where it counts any of the function's statements."""
    lines = [line for line in function.summary.statements if line != function.summary.line]
    covered = evidence.coverage.get(function.path)
    if covered and any(line in covered.hit or line in covered.missed for line in lines):
        return not covered.hit.isdisjoint(lines)
    return function.is_reached


def unprovoked_error(suite: Suite) -> Iterator[Hit]:
    evidence, callers = suite.evidence, dict[str, list[Unit]]()
    for unit in (unit for file in evidence.files.values() for unit in file.units):
        for name in {call.rpartition(".")[2] for call in unit.calls}:
            callers.setdefault(name, []).append(unit)
    for function in (one for one in evidence.functions if one.summary.traits.errors and is_run(evidence, one)):
        covered, seen = evidence.coverage.get(function.path), set[str]()
        for error in function.summary.traits.errors:
            if not error.name or error.is_caught or error.name in seen or _NO_ERROR_TO_PROVOKE.search(error.name):
                continue
            if error.line in covered.missed if covered else _is_never_expected(evidence, function, error, callers):
                # One guard may raise several errors.
                seen.update(one.name for one in function.summary.traits.errors if one.line == error.line)
                message = f"Tests run it, but none makes it raise this {error.name}."
                yield Hit(function.path, error.line, function.summary.name, message, key=error.name)


def _is_never_expected(
    evidence: Evidence, function: Function, error: RaisedError, callers: dict[str, list[Unit]]
) -> bool:
    """Only where tests call it by name, and every way to it can be followed."""
    places = [(function.path, function.summary.name)]
    if function.summary.traits.route or not any(one.kind == "test" for one in callers.get(_called(places[0][1]), ())):
        return False
    for place in places:
        places += sorted(evidence.callers_of(*place) - set(places))
        if len(places) > _MOST_CALLERS or place[1].startswith("<") or _called(place[1]).endswith("__"):
            return False
    units = [unit for _, name in places for unit in callers.get(_called(name), ())]
    # A fixture or a hook may hand what it made to any test.
    if any(unit.kind != "test" for unit in units):
        return False
    siblings = {one.name for one in function.summary.traits.errors} - {error.name, "", "Error", "Exception"}
    return not any(_may_expect(unit, siblings) for unit in units)


def _called(symbol: str) -> str:
    *owners, name = symbol.split(".")
    return owners[-1] if owners and name in _CONSTRUCTORS else name


def _may_expect(test: Unit, other_errors: set[str]) -> bool:
    if not test.assertions or any(map(_SEEN_AS_AN_ANSWER.search, test.calls.keys() - other_errors)):
        return True
    return any(
        one.detail not in other_errors if one.kind == "error" else _SEEN_AS_AN_ANSWER.search(one.text)
        for one in test.assertions
    )


def orphaned_test(suite: Suite) -> Iterator[Hit]:
    for path in suite.evidence.tests:
        for name, line, what in suite.evidence.missing_in(path):
            head = name.partition(".")[0]
            users = [
                test
                for test in suite.tests
                if test.path == path and (name in test.unit.calls or (name == head and head in test.unit.reads))
            ]
            message = f"{what}: it was deleted or renamed."
            for test in users:
                yield in_test(test, message, test.unit.calls.get(name, 0), name)
            if not users:
                yield Hit(path, line, name, message, key=name)
