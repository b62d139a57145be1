"""Decides what becomes of each finding: a proposal, or nothing, or a place on one of the other lists."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

from whichtests.planning.evidence import Evidence, Verdict
from whichtests.planning.findings import Priority
from whichtests.planning.subject import Finding, Subject

_PRIORITIES = get_args(Priority)
_SENDS_A_REQUEST = ("boundary", "branch", "negative", "behaviour", "removal")
_VAGUE_ITEMS_EACH = 3
"""For one public function. Tests of those take most of its other ways too."""


@dataclass
class Swept:
    wanted: list[Finding] = field(default_factory=list)
    """By priority."""
    blocked: list[Finding] = field(default_factory=list)
    deferred: list[Finding] = field(default_factory=list)
    dropped: list[Finding] = field(default_factory=list)
    tested: int = 0


def sweep(subject: Subject, findings: Sequence[Finding], evidence: Evidence) -> Swept:
    swept = Swept()
    # Where a model repeats a rule's finding, the rule's stays, whatever priority the model gave its own.
    distinct = _merged(sorted(findings, key=lambda one: (one.by_model, _rank(one))))
    for finding in sorted(distinct, key=_rank):
        verdict = evidence.verdict(finding)
        if verdict is Verdict.TESTED:
            swept.tested += finding.need == "now"
            continue
        finding = _through_public_code(subject, _untested_side(finding, evidence))
        if finding.need == "now" and verdict is Verdict.UNSURE:
            reason = "the change's own tests reach it, but could not be followed to see whether they have this case"
            trigger = f"a coverage report shows line {finding.line} or one of its branches as missed"
            finding = replace(finding, need="deferred", rationale=reason, trigger=trigger)
        if finding.need != "now":
            (swept.deferred if finding.need == "deferred" else swept.dropped).append(finding)
        else:
            (swept.blocked if finding.needs_change else swept.wanted).append(finding)
    wanted, swept.wanted, vague = _merged(swept.wanted), [], Counter[object]()
    requested = {one.function for one in wanted if one.kind in _SENDS_A_REQUEST and one.level == "integration"}
    for finding in wanted:
        if finding.is_implied and finding.function in requested:
            continue
        vague[finding.function] += (is_vague := finding.is_vague and finding.kind != "negative")
        if is_vague and vague[finding.function] > _VAGUE_ITEMS_EACH:
            reason = f"only completeness asks for it, after the items above: {finding.input}"
            swept.deferred.append(replace(finding, rationale=reason, trigger="those leave its line uncovered"))
        else:
            swept.wanted.append(finding)
    return swept


def _untested_side(finding: Finding, evidence: Evidence) -> Finding:
    if len(finding.sides) < 2:
        return finding
    left = [told for case, told in zip(finding.cases, finding.sides, strict=True) if not evidence.has(finding, case)]
    if len(left) != 1:
        return finding
    limit = finding.rationale.partition("; before the change")[0].removeprefix("the two sides of ")
    given, expected = left[0]
    rationale = f"the nearest value on this side of {limit}; a test has the other side"
    return replace(finding, input=given, expected=expected or "gets past the check", rationale=rationale)


def _rank(finding: Finding) -> tuple[int, ...]:
    urgency, kind = _PRIORITIES.index(finding.priority), finding.kind
    return urgency, not finding.is_security, finding.by_model, kind == "contract", kind not in ("component", "route")


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """One test covers those with the same input, and those whose analysts say so."""
    kept, seen = [], set[object]()
    for one in findings:
        subject = one.function or (one.path, one.symbol), one.need, bool(one.needs_change)
        keys: set[object] = {(subject, "input", one.input), *([(subject, one.merges)] if one.merges else ())}
        keys |= {(one.path, one.function.name, *subject[1:], one.input, one.expected)} if one.function else set()
        # Two analysts' tests of one guard are one test.
        keys |= {(subject, one.branch)} if one.branch and one.kind != "boundary" else set()
        is_a_guard_again = one.kind == "negative" and (subject, "guard", one.line) in seen
        if seen.isdisjoint(keys) and not is_a_guard_again:
            kept.append(one)
        seen |= {(subject, "input", given) for given, _ in one.sides if given in one.input}
        seen |= keys | ({(subject, "guard", one.line)} if one.is_security and (one.cases or one.branch) else set())
    return kept


def _through_public_code(subject: Subject, finding: Finding) -> Finding:
    function = finding.function
    if function is None or (way := subject.way_in(function)) == [function]:
        return finding
    if not way:
        if finding.is_security or finding.need != "now":
            return finding
        reason = f"{function.name} is private, and no public function is known to call it"
        return replace(finding, need="dropped", rationale=reason, trigger="public code calls it")
    entry, name = way[0], function.name
    if finding.need != "now":
        return replace(finding, function=entry)
    start = next((one for one in ("a call ", "a rendering ") if finding.input.startswith(one)), "")
    condition = finding.input.removeprefix(start).removeprefix("with ordinary values").replace("in which", "when", 1)
    reaches = f"reaches {name} {condition}".strip() if start else f"leads to {finding.input}"
    is_about_it = finding.expected.removeprefix("no longer ").partition(" ")[0].endswith("s")
    return replace(
        finding,
        function=entry,
        input=f"a {'rendering' if entry.renders else 'call'} of {entry.name} that {reaches}",
        expected=f"{name} {finding.expected}" if is_about_it else finding.expected,
        rationale=f"{finding.rationale}; {name} is private, so assert on what {entry.name} makes of it",
        merges=None,
    )
