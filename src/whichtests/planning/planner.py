"""From the analysts' findings to the plan's lists."""

from collections.abc import Callable, Iterable, Sequence

from whichtests.planning.analysts import coverage, security, surfaces
from whichtests.planning.findings import Blocked, Proposal, SetAside
from whichtests.planning.requesting import word_as_requests
from whichtests.planning.subject import Finding, Subject

Analyst = tuple[str, Callable[[Subject], Iterable[Finding]]]

MOST_PROPOSALS = 40
_OF_OVERLAP = ("race", "deadlock", "contention", "async error", "timer", "queue")
_BOUNDARIES = ("boundary", "branch", "negative", "failure", "time-out", *_OF_OVERLAP)


def analysts_for(subject: Subject, *, is_focused: bool) -> list[Analyst]:
    analysts: list[Analyst] = [("coverage", coverage.analyse), ("coverage", surfaces.analyse)]
    if is_focused:
        return analysts
    from whichtests.planning.analysts import concurrency

    if concurrency.applies(subject):
        analysts.append(("concurrency", concurrency.analyse))
    if security.applies(subject):
        analysts.append(("security", security.analyse))
    return analysts


def findings_of(subject: Subject, analysts: Sequence[Analyst]) -> list[Finding]:
    found = []
    for name, analyse in analysts:
        for finding in analyse(subject):
            finding.analyst = name
            found.append(finding)
    word_as_requests(subject, found)
    return found


def boundaries_in(findings: Iterable[Finding]) -> int:
    """The limits, conditions, errors and outside calls that the change touches, tested or not."""
    return len({(one.path, one.line, one.kind) for one in findings if one.kind in _BOUNDARIES and one.need == "now"})


def within(wanted: Sequence[Finding], ceiling: int) -> list[Finding]:
    """Security items neither count against the ceiling nor fall to it."""
    capped = [one for one in wanted if not one.is_security][: min(ceiling, MOST_PROPOSALS)]
    kept = set(map(id, capped))
    return [one for one in wanted if one.is_security or id(one) in kept]


def proposal(number: int, finding: Finding, destination: str, follow: str, framework: str) -> Proposal:
    return Proposal(
        id=f"TP-{number:03}",
        priority=finding.priority,
        analyst=finding.analyst,
        level=finding.level,
        kind=finding.kind,
        security=finding.is_security,
        title=finding.title,
        file=finding.path,
        line=finding.line,
        symbol=_symbol(finding),
        input=finding.input,
        expected=finding.expected,
        rationale=finding.rationale,
        destination=destination,
        follow=follow,
        framework=framework,
        by_model=finding.by_model,
    )


def set_aside(finding: Finding) -> SetAside:
    return SetAside(
        title=finding.title,
        analyst=finding.analyst,
        file=finding.path,
        line=finding.line,
        symbol=_symbol(finding),
        reason=finding.rationale,
        trigger=finding.trigger,
        by_model=finding.by_model,
    )


def blocked(finding: Finding, other_users: list[str]) -> Blocked:
    return Blocked(
        title=finding.title,
        priority=finding.priority,
        analyst=finding.analyst,
        security=finding.is_security,
        file=finding.path,
        line=finding.line,
        symbol=_symbol(finding),
        input=finding.input,
        rationale=finding.rationale,
        change=finding.needs_change,
        other_users=other_users,
        by_model=finding.by_model,
    )


def _symbol(finding: Finding) -> str:
    return finding.function.name if finding.function else finding.symbol
