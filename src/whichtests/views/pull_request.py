"""A plan as a pull request's comment. Every line opens with words of ours, and all that others wrote is escaped."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from whichtests.github.comments import MARKER
from whichtests.github.findings import Report
from whichtests.model import paths
from whichtests.planning.findings import Blocked, Level, Plan, Proposal
from whichtests.views.document import code, code_block, count, escaped
from whichtests.views.plan import about_the_model, analyst_of

LEVELS: dict[Level, str] = {"unit": "Unit", "integration": "Integration", "e2e": "End-to-end", "chatbot": "Chatbot"}
_PER_LIST = 10
_MANY_FILES = 100
_CASES_FOR_MANY_FILES = 30
_LONGEST_FIELD = 500
_LONGEST_PASSAGE = 1200
_QUOTED = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_CALL = re.compile(r"(?:\(?(?:await|new) )*[\w$.]+\(.*\)")
_RUBRIC = """
### Rubric

- Tick a case when a test gives its input and checks its result. Calling the function is not enough.
- CRIT is security, authentication or data integrity; HIGH is business logic or error handling; then MED and LOW.
- This is a proposal and blocks nothing. A line of `[skip test-plan]` in the description turns it off."""


class _Piece(NamedTuple):
    """Whole lines, which a cut keeps or drops together."""

    text: str
    rank: int = 0
    """The highest goes first, and zero stays."""


_SECURITY, _CASE, _TAIL = 1, 2, 3


def as_comment(report: Report, limit: int | None = None) -> str:
    """`limit` is in bytes, of which no character has fewer than one."""
    plan = report.plan
    pieces = [_Piece(_opening(report)), *_checklists(plan), *_blocked(plan)]
    pieces += [_Piece(text, _TAIL) for text in (*_gaps(plan), *_tests(plan), _RUBRIC)]
    if limit is not None and _size(pieces) > limit:
        pieces = _cut(pieces, limit, report.head)
    return "".join(f"{piece.text}\n" for piece in pieces)


def _cut(pieces: list[_Piece], limit: int, head: str) -> list[_Piece]:
    note = _Piece(f"\n**Cut to fit GitHub's limit.** The whole plan is in the file `{head}.md`.")
    excess, kept = _size([*pieces, note]) - limit, dict(enumerate(pieces))
    for place in sorted(kept, key=lambda place: (pieces[place].rank, place), reverse=True):
        if excess <= 0 or not pieces[place].rank:
            break
        excess -= _size([kept.pop(place)])
    return [*kept.values(), note]


def _size(pieces: list[_Piece]) -> int:
    return sum(len(piece.text.encode()) + 1 for piece in pieces)


def _opening(report: Report) -> str:
    plan = report.plan
    subject = f"#{report.number}" if report.number else "the local change"
    title = subject + (f" at `{report.head[:7]}`" if report.head else "")
    focus = f", narrowed to {_name(plan.focus)}" if plan.focus else ""
    lines = [
        MARKER,
        f"## Test plan for {title}" + (f": {escaped(_clipped(report.title))}" if report.title else ""),
        "",
        f"- **Generated:** {report.generated_at:%Y-%m-%d %H:%M} UTC" + (", for a draft" if report.draft else ""),
        f"- **Author:** {_name(report.author) if report.author else 'unknown'}",
        f"- **Scope:** {count(len(plan.files), 'file')}{focus}{_spread(plan)}. "
        f"{plan.size.capitalize()}, {plan.mode} mode: {_prose(plan.size_reason)}",
        f"- **Risk class:** `{plan.risk_class}`" + (f": {_prose(plan.risk_reason)}" if plan.risk_reason else ""),
    ]
    if plan.escalation:
        lines += ["", f"> **One-way door.** {_prose(plan.escalation)}"]
    if report.agent:
        lines += [
            "",
            f"> **Second opinion.** The description has a test plan, and {_name(report.agent)} is a co-author.",
        ]
    if (model := plan.model) and model.summary:
        label = "Summary, in the model's words" if model.reworded else "Summary"
        lines += ["", f"**{label}:** {_prose(model.summary, _LONGEST_PASSAGE)}"]
    if model and model.answer:
        lines += ["", f"**Question:** {_prose(model.question)}"]
        lines += ["", f"**The model's answer:** {_prose(model.answer, _LONGEST_PASSAGE)}"]
    if not plan.proposals and not plan.blocked:
        tested = f" Already tested: {count(plan.already_tested, 'case')}." if plan.already_tested else ""
        lines += ["", f"There is no test to propose.{tested}"]
    return "\n".join(lines)


def _spread(plan: Plan) -> str:
    if _is_wide(plan):
        groups = Counter(_folder(file.path) for file in plan.files).most_common()
        named = [f"{_name(folder)} {files}" for folder, files in groups]
    else:
        groups = Counter(file.layer for file in plan.files).most_common()
        named = [f"{_prose(layer)} {files}" for layer, files in groups]
    rest = [f"+{len(named) - _PER_LIST} more"] if len(named) > _PER_LIST else []
    return f" ({', '.join(named[:_PER_LIST] + rest)})" if named else ""


def _checklists(plan: Plan) -> Iterator[_Piece]:
    listed = _listed(plan)
    for level, name in LEVELS.items():
        total = sum(proposal.level == level for proposal in plan.proposals)
        cases = [proposal for proposal in listed if proposal.level == level]
        yield _Piece(f"\n### {name} cases ({total})" + ("" if total else "\n\nNone."))
        folders: dict[str, list[Proposal]] = {}
        for case in cases:
            folders.setdefault(_folder(case.file) if _is_wide(plan) else "", []).append(case)
        for folder, group in folders.items():
            yield _Piece(f"\n#### {_name(folder)}\n" if folder else "", min(map(_rank, group)))
            yield from (_Piece(_case(case), _rank(case)) for case in group)
        if total > len(cases):
            yield _Piece(f"\n+{total - len(cases)} more")
    if plan.more:
        yield _Piece(f"\nLeft out of these counts: {count(plan.more, 'lesser case')}, over the plan's ceiling.")


def _listed(plan: Plan) -> list[Proposal]:
    """The most urgent. Security cases use up room, but are never refused it."""
    most = _CASES_FOR_MANY_FILES if _is_wide(plan) else len(plan.proposals)
    taken = Counter(proposal.level for proposal in plan.proposals if proposal.security)
    listed = []
    for proposal in plan.proposals:
        if proposal.security:
            listed.append(proposal)
        elif taken[proposal.level] < _PER_LIST and taken.total() < most:
            listed.append(proposal)
            taken[proposal.level] += 1
    return listed


def _rank(item: Proposal | Blocked) -> int:
    return _SECURITY if item.security else _CASE


def _case(case: Proposal) -> str:
    framework = f" ({_prose(case.framework)})" if case.framework else ""
    follow = framework + (f", following {_prose(case.follow)}" if case.follow else "")
    return _entry(
        f"- [ ] **{case.id}** {case.priority} ({_prose(analyst_of(case))}): {_headline(case)}",
        ("Input", _input(case.input)),
        ("Expect", _prose(case.expected)),
        ("Why", _prose(case.rationale)),
        ("Add to", _name(case.destination) + follow if case.destination else ""),
    )


def _blocked(plan: Plan) -> Iterator[_Piece]:
    if plan.blocked:
        yield _Piece(f"\n### Blocked by a production change ({len(plan.blocked)})\n")
    for item in plan.blocked:
        users = [_name(user) for user in item.other_users[:_PER_LIST]]
        users += [f"+{rest} more"] if (rest := len(item.other_users) - len(users)) else []
        text = _entry(
            f"- **{item.priority}** ({_prose(analyst_of(item))}): {_headline(item)}",
            ("Input", _input(item.input)),
            ("Why", _prose(item.rationale)),
            ("Change", _prose(item.change)),
            ("The file's other users", ", ".join(users)),
        )
        yield _Piece(text, _rank(item))


def _entry(first_line: str, *details: tuple[str, str]) -> str:
    return "\n".join([first_line, *(f"  - {label}: {text}" for label, text in details if text)])


def _gaps(plan: Plan) -> Iterator[str]:
    remark = "No test reaches these changed symbols.\n" if plan.gaps else "None."
    yield f"\n### Coverage gaps ({len(plan.gaps)})\n\n{remark}"
    by_folder = sorted((_folder(gap.file) if _is_wide(plan) else "", gap) for gap in plan.gaps)
    for place, (folder, gaps) in enumerate(groupby(by_folder, key=lambda pair: pair[0])):
        heading = ("\n" if place else "") + f"#### {_name(folder)}\n\n" if folder else ""
        for _, gap in gaps:
            yield f"{heading}- {_name(gap.symbol or 'top level')} at {_name(f'{gap.file}:{gap.line}')}"
            heading = ""


def _tests(plan: Plan) -> Iterator[str]:
    lines = [f"- {_name(test)}" for test in plan.tests[:_PER_LIST]] or ["None reaches this change."]
    lines += [f"\n+{len(plan.tests) - _PER_LIST} more"] if len(plan.tests) > _PER_LIST else []
    yield "\n".join([f"\n### Existing tests to run ({len(plan.tests)})\n", *lines])
    if plan.commands:
        yield "\n" + code_block("sh", plan.commands)
    yield from (f"\nNote: {_prose(note)}" for note in (*about_the_model(plan), *plan.notes))


def _is_wide(plan: Plan) -> bool:
    return len(plan.files) > _MANY_FILES


def _folder(path: str) -> str:
    """Two levels tell a monorepo's packages apart, and the parts of a `src/`."""
    return ("/".join(paths.parent(path).split("/")[:2]) or ".") + "/"


def _headline(item: Proposal | Blocked) -> str:
    subject = f"{_name(item.symbol)} at " if item.symbol else ""
    return f"{subject}{_name(f'{item.file}:{item.line}')}: {_prose(item.title)}"


def _input(text: str) -> str:
    """Source text keeps its own backticks."""
    return _name(text) if _CALL.fullmatch(text) else _prose(text)


def _name(text: str) -> str:
    return code(_clipped(text))


def _prose(text: str, longest: int = _LONGEST_FIELD) -> str:
    """The plan's sentences quote code between backticks. Each part is made safe anew, so a stray one does no harm."""
    parts = _QUOTED.split(_clipped(text, longest))
    return "".join(code(part) if place % 2 else escaped(part) for place, part in enumerate(parts))


def _clipped(text: str, longest: int = _LONGEST_FIELD) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"
