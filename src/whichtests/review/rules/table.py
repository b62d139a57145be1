"""The rules, the most harmful first."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from whichtests.review.findings import Dimension, Severity
from whichtests.review.rules import assertions, declarations, determinism, fixtures, isolation, speed, subjects
from whichtests.review.rules.hit import Hit
from whichtests.review.suite import Suite


class Rule(NamedTuple):
    find: Callable[[Suite], Iterator[Hit]]
    dimension: Dimension
    severity: Severity
    title: str
    remedy: str

    @property
    def id(self) -> str:
        return self.find.__name__.replace("_", "-")


_RULES = (
    Rule(declarations.focused_test, "coverage", "error", "Focused tests", "Remove `.only`, so that the others run."),
    Rule(declarations.shadowed_test, "naming", "error", "Tests shadowed by a namesake", "Rename it, or delete it."),
    Rule(
        subjects.orphaned_test,
        "coverage",
        "error",
        "Tests whose subject is gone",
        "Point it at the new name, or delete it.",
    ),
    Rule(assertions.unawaited_assertion, "assertions", "error", "Assertions that are not awaited", "Await it."),
    Rule(
        assertions.cannot_fail,
        "assertions",
        "error",
        "Assertions that cannot fail",
        "Assert on what the code gives, and see it fail once.",
    ),
    Rule(
        assertions.no_assertion,
        "assertions",
        "warning",
        "Tests without an assertion",
        "Assert on the result or the effect, or say in its name that it must not raise.",
    ),
    Rule(
        determinism.real_network,
        "determinism",
        "warning",
        "Calls to remote hosts",
        "Stub the call, or answer it from a local server.",
    ),
    Rule(
        isolation.shared_state,
        "isolation",
        "warning",
        "State shared between tests",
        "Make the value afresh for each test, in a fixture or a hook.",
    ),
    Rule(
        isolation.leaked_state,
        "isolation",
        "warning",
        "Global state left changed",
        "Restore it in a teardown, or use the runner's own patching if it has any.",
    ),
    Rule(
        determinism.sleep,
        "determinism",
        "warning",
        "Fixed sleeps",
        "Wait for the condition itself, or advance a fake clock.",
    ),
    Rule(
        determinism.real_clock,
        "determinism",
        "warning",
        "Verdicts that depend on the clock",
        "Freeze the clock, or pass the time in.",
    ),
    Rule(
        determinism.unseeded_random,
        "determinism",
        "warning",
        "Unseeded randomness",
        "Use fixed values, or a generator with a seed.",
    ),
    Rule(
        speed.slow_test,
        "speed",
        "warning",
        "Slow tests",
        "Take out its waits and outside calls, shrink its input, or move it up a level.",
    ),
    Rule(
        subjects.untested_api,
        "coverage",
        "warning",
        "Public functions without a test",
        "Test it, or delete it. `whichtests generate FILE::NAME` drafts the cases.",
    ),
    Rule(
        assertions.mostly_mocks,
        "assertions",
        "warning",
        "Tests mostly of mocks",
        "Use the real collaborators, and assert on a result.",
    ),
    Rule(
        assertions.vague_assertion,
        "assertions",
        "note",
        "Vague assertions",
        "Name the exact value or error that is expected.",
    ),
    Rule(
        subjects.unprovoked_error,
        "coverage",
        "note",
        "Errors that no test provokes",
        "Add a test that meets its condition and expects the error.",
    ),
    Rule(
        declarations.unexplained_skip,
        "coverage",
        "note",
        "Skips without a reason",
        "Say why it is skipped, or mend or delete it.",
    ),
    Rule(fixtures.unused_fixture, "fixtures", "note", "Unused fixtures", "Delete it."),
    Rule(
        fixtures.duplicate_fixture, "fixtures", "note", "Duplicated fixtures", "Keep one, in a place that both can use."
    ),
    Rule(
        fixtures.oversized_fixture,
        "fixtures",
        "note",
        "Oversized fixtures",
        "Split it, so that each test asks only for what it needs.",
    ),
    Rule(
        assertions.private_member,
        "isolation",
        "note",
        "Tests of private members",
        "Go through the public interface, or make the member public.",
    ),
    Rule(
        declarations.duplicate_title,
        "naming",
        "note",
        "Tests with the same title",
        "Say in the title what differs, or delete the copy.",
    ),
    Rule(declarations.vague_name, "naming", "note", "Names that say nothing", "Name the behaviour and its condition."),
)
RULES = {rule.id: rule for rule in _RULES}
