"""What one test leaves behind for another."""

from collections.abc import Iterator
from itertools import groupby

from whichtests.model.audits import Unit, Write
from whichtests.review.rules.hit import Hit, in_test
from whichtests.review.suite import Suite, Test


def shared_state(suite: Suite) -> Iterator[Hit]:
    for _, grouped in groupby(suite.running, lambda test: test.path):
        tests, seen = list(grouped), set[tuple[int, str]]()
        for test in tests:
            for write in test.unit.writes:
                owner = _owner(test, write)
                if owner is None or (id(owner), write.name) in seen or _is_undone(test, write):
                    continue
                readers = (one for one in tests if one is not test and write.name in one.unit.reads)
                if reader := next(
                    (one for one in readers if _owner(one, write) is owner and not _sets_it_too(one, write)), None
                ):
                    seen.add((id(owner), write.name))
                    name = write.name.lstrip(".")
                    message = f"It changes `{name}`, which the test at line {reader.unit.line} uses and nothing resets."
                    yield in_test(test, message, write.line, name)


def _owner(test: Test, write: Write) -> Unit | None:
    """The group or the fixture that holds the value for several tests."""
    if write.holder == "parameter":
        return next((one.unit for one in test.set_up if one.unit.name == write.name and one.unit.is_shared), None)
    is_outer = write.holder == "variable" and write.name not in test.unit.requests
    return next((group for group in test.groups if is_outer and write.name in group.variables), None)


def _sets_it_too(reader: Test, write: Write) -> bool:
    """Then the earlier value of that field is nothing to it."""
    target, sign, value = write.text.partition(" = ")
    is_a_field = bool(sign) and target != write.name and write.name not in value
    return is_a_field and any(one.text.startswith(target + sign) for one in reader.unit.writes)


def _is_undone(test: Test, write: Write) -> bool:
    around = [one.unit for one in test.set_up if not one.unit.is_shared and one.unit.name != write.name]
    return any(
        any(other.name == write.name for other in unit.writes) or (unit.kind != "helper" and write.name in unit.reads)
        for unit in (*around, *(one.unit for one in (*test.helpers, *test.set_up_helpers)))
    )


def leaked_state(suite: Suite) -> Iterator[Hit]:
    for test in suite.running:
        for write in (one for one in test.unit.writes if one.holder == "process" and not one.removes):
            if not _is_restored(test, write):
                yield in_test(test, f"`{write.text}` outlasts the test: nothing restores it.", write.line, write.name)
                break


def _is_restored(test: Test, write: Write) -> bool:
    head = write.name.partition(".")[0]
    # The code that puts a value back may spell it otherwise than the code that set it.
    units = (*test.units, *(one.unit for one in test.set_up_helpers))
    writes = [one for unit in units for one in unit.writes if one.name.partition(".")[0] == head]
    is_written_again = any(
        one is not write and (one.name == write.name or one not in test.unit.writes) for one in writes
    )
    is_replaced = any(one.line > write.line and write.name.startswith(f"{one.name}.") for one in test.unit.writes)
    has_a_teardown = any(one.unit.teardown and head in one.unit.reads for one in test.set_up)
    return is_written_again or is_replaced or has_a_teardown or test.controls("state")
