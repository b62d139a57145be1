"""What an analyst replies, and the checks that each of its findings must pass."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, get_args

import msgspec
from msgspec import Struct

from whichtests.llm.material import Place
from whichtests.planning.conversations import closest_to, place_prompt, saved_conversations
from whichtests.planning.findings import Priority
from whichtests.planning.subject import Finding, Subject

MOST_FINDINGS = 8
LONGEST_PASSAGE = 1200
_LONGEST_FIELD = 400
_Kind = Literal["intent", "domain case", "chatbot prompt"]
_Level = Literal["unit", "integration", "e2e"]


class Report(Struct):
    findings: list[Any]
    """Each is checked alone, so that a wrong one does not take the others with it."""
    answer: str | None = None


class _Claim(Struct):
    file: str
    symbol: str
    line: int
    title: str
    input: str
    expected: str
    rationale: str
    kind: _Kind = "domain case"
    priority: Priority = "MED"
    level: _Level = "unit"
    marks: list[str] | None = None
    needs_change: str | None = None
    only_if: str | None = None


class Cited(NamedTuple):
    claim: _Claim
    place: Place


def object_schema(**properties: object) -> dict[str, Any]:
    """OpenAI's strict mode wants every key required."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def text_schema(longest: int) -> dict[str, Any]:
    """Without a bound, a small model may repeat itself until the time is up."""
    return {"type": "string", "maxLength": longest}


def report_schema(*, with_answer: bool) -> dict[str, Any]:
    text = text_schema(_LONGEST_FIELD)
    choices = {"kind": _Kind, "priority": Priority, "level": _Level}
    claim: dict[str, object] = dict.fromkeys(_Claim.__struct_fields__, text)
    claim |= {name: {"type": "string", "enum": list(get_args(kind))} for name, kind in choices.items()}
    claim |= {"line": {"type": "integer"}, "marks": {"type": "array", "items": text, "maxItems": 3}}
    findings = {"type": "array", "items": object_schema(**claim), "maxItems": MOST_FINDINGS}
    return object_schema(**({"answer": text_schema(LONGEST_PASSAGE)} if with_answer else {}), findings=findings)


def cited_in(report: Report, places: Sequence[Place]) -> list[Cited]:
    found = []
    for written in report.findings:
        with suppress(msgspec.ValidationError):
            claim = msgspec.convert(written, _Claim, strict=False)
            place = next((one for one in places if _cites(claim, one)), None)
            if place and all(map(_phrase, (claim.title, claim.input, claim.expected, claim.rationale))):
                found.append(Cited(claim, place))
    return found[:MOST_FINDINGS]


def _cites(claim: _Claim, place: Place) -> bool:
    """A member may go without its class, since the line tells which is meant."""
    is_named = claim.symbol.removesuffix("()") in (place.symbol, place.symbol.rpartition(".")[2])
    return claim.file == place.path and is_named and claim.line in place.lines


def as_findings(cited: Sequence[Cited], subject: Subject, *, is_security: bool) -> Iterator[Finding]:
    for claim, place in cited:
        own = (one.function for one in subject.functions if one.file.path == place.path)
        function = next(
            (one for one in own if one.name == place.symbol and one.line <= claim.line <= one.end_line), None
        )
        given, trigger = one_line(claim.input, _LONGEST_FIELD), _option(claim.only_if)
        # Any test of the code spells its name, and without marks any such test would count as this one.
        marks = tuple(one for one in claim.marks or () if one.strip("() ") not in place.symbol)
        finding = Finding(
            priority="CRIT" if is_security else claim.priority,
            level=claim.level,
            kind=claim.kind,
            title=_phrase(claim.title),
            path=place.path,
            line=claim.line,
            input=given,
            expected=_phrase(claim.expected),
            rationale=_phrase(claim.rationale),
            function=function,
            symbol=place.symbol,
            is_security=is_security,
            by_model=True,
            marks=marks or (given,),
            needs_change=_option(claim.needs_change),
            need="deferred" if trigger else "now",
            trigger=trigger,
        )
        if claim.kind == "chatbot prompt":
            finding.level, finding.function = "chatbot", None
            closest = closest_to(saved_conversations(subject), [given, place.symbol], [])
            place_prompt(finding, closest, finding.title, subject)
        yield finding


def one_line(text: str, longest: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def _phrase(text: str) -> str:
    """The views end their own sentences."""
    return one_line(text, _LONGEST_FIELD).rstrip(". ")


def _option(text: str | None) -> str:
    phrase = _phrase(text or "")
    return "" if phrase.lower() in ("none", "no", "null", "false", "n/a", "-") else phrase
