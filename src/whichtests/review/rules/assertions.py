"""Whether tests check anything, and how well."""

import re
from collections.abc import Iterator

from whichtests.languages.audits import ITSELF
from whichtests.review.rules.hit import Hit, in_test, in_unit
from whichtests.review.suite import Suite, Test

_CHECKS = re.compile(r"(^|\.)_*(assert|expect|verify|check|should|ensure|must)|Assert|[sS]napshot|_regression\.")
_THROWS_TO_REJECT = re.compile(
    r"\.(parse|parseAsync|validate\w*|full_clean|raise_for_status|fnmatch_lines|waitFor[A-SU-Z]\w*|contains)$"
    r"|(^|\.)(get|find)(All)?By[A-Z]|^cy\.get$"
)
_ABOUT_EQUALITY = re.compile(r"(?i)eq|hash|ident|compar|reflex|same|order|nan\b")
_ABOUT_PRESENCE = re.compile(
    r"(?i)exist|defined|none|null|export|import|presen|availab|empty|truthy|\bha(s|ve)\b|_has_|(?-i:[a-z]Some)"
)
_MANY_STUBS = 4
_MANY_TYPE_TESTS = 3


def no_assertion(suite: Suite) -> Iterator[Hit]:
    for test in suite.running:
        unit = test.unit
        if not (unit.assertions or unit.expects_no_error or _is_checked_elsewhere(test) or _is_for_the_compiler(test)):
            yield in_test(test, "It asserts nothing, so only an error can fail it.")


def _is_for_the_compiler(test: Test) -> bool:
    """Among tests of types, one that only builds something says that it compiles."""
    stated = sum(any(one.kind == "type" and one.detail for one in unit.assertions) for unit in test.file.units)
    return stated >= _MANY_TYPE_TESTS and bool(test.unit.calls) and not test.unit.is_async


def _is_checked_elsewhere(test: Test) -> bool:
    helpers = [one.unit for one in test.helpers]
    teardowns = [one.unit for one in test.set_up if one.unit.teardown]
    if any(one.assertions for one in helpers):
        return True
    if any(assertion.line >= one.teardown for one in teardowns for assertion in one.assertions):
        return True
    # A group may define the handlers that its tests set off.
    if any(one.kind != "type" for one in test.groups[0].assertions):
        return True
    known = {one.name for one in helpers}
    calls = [call for one in (test.unit, *helpers) for call in one.calls if call.rpartition(".")[2] not in known]
    return any(_CHECKS.search(call) or _THROWS_TO_REJECT.search(call) for call in calls)


def cannot_fail(suite: Suite) -> Iterator[Hit]:
    for test in suite.running:
        idle = [one for one in test.unit.assertions if one.kind == "idle"]
        for why in dict.fromkeys(one.detail for one in idle):
            first, *others = (one for one in idle if one.detail == why)
            more = f" The same holds for {len(others)} more in this test." if others else ""
            if why != ITSELF or not _ABOUT_EQUALITY.search(test.symbol):
                yield in_test(test, f"`{first.text}` cannot fail: {why}.{more}", first.line, why)


def vague_assertion(suite: Suite) -> Iterator[Hit]:
    for test in suite.running:
        assertions = test.unit.assertions
        vague = [one for one in assertions if one.kind == "vague"]
        if vague and not _ABOUT_EQUALITY.search(test.symbol):
            yield in_test(test, f"`{vague[0].text}` is vague: {vague[0].detail}.", vague[0].line)
        elif assertions and all(one.kind == "presence" for one in assertions):
            is_the_point = test.unit.expects_no_error or _ABOUT_PRESENCE.search(test.unit.name)
            if not is_the_point and not _is_checked_elsewhere(test):
                message = f"It only checks that there is a value (`{assertions[0].text}`), so a wrong one passes."
                yield in_test(test, message, assertions[0].line)


def unawaited_assertion(suite: Suite) -> Iterator[Hit]:
    for path, unit in suite.placed:
        for use in unit.unawaited:
            message = f"`{use.text}` is not awaited, so the test can end before it is checked."
            yield in_unit(suite, path, unit, message, use.line, use.text)
    for test in suite.running:
        asserted = {one.line for one in test.unit.assertions}
        for use in test.unit.unawaited_calls:
            helpers = [one.unit for one in suite.callees(test.path, use.name)]
            if use.line in asserted and test.unit.is_async and _is_a_coroutine(suite, test, use.name):
                message = f"`{use.text}` asserts on a coroutine, which is always true and never runs."
                yield in_test(test, message, use.line, use.text)
            elif helpers and all(one.is_async and one.assertions for one in helpers):
                message = f"`{use.text}` is not awaited, so the test ends before its assertions are checked."
                yield in_test(test, message, use.line, use.text)


def _is_a_coroutine(suite: Suite, test: Test, call: str) -> bool:
    if imported := test.file.imports.get(call):
        return any(imported.name in source.coroutines for source in suite.evidence.loads_of(test.path))
    return "." not in call and any(one.unit.is_async for one in suite.callees(test.path, call))


def mostly_mocks(suite: Suite) -> Iterator[Hit]:
    for test in suite.running:
        unit = test.unit
        if unit.assertions and unit.calls_only_mocks:
            yield in_test(test, "It calls nothing but its own mocks, so no real code is tested.")
        elif unit.stubs >= _MANY_STUBS and unit.assertions and all(one.kind == "mock" for one in unit.assertions):
            yield in_test(test, f"It sets up {unit.stubs} stubs, and asserts only on how mocks were called.")


def private_member(suite: Suite) -> Iterator[Hit]:
    evidence = suite.evidence
    for test in suite.running:
        for use in test.unit.privates:
            is_the_suites = any(
                use.name in evidence.files[path].own_privates for path in (test.path, *evidence.helpers_of(test.path))
            )
            if not is_the_suites and any(use.name in source.privates for source in evidence.loads_of(test.path)):
                yield in_test(test, f"It depends on the private `{use.name}`.", use.line)
                break
