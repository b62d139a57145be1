"""The places where a function turns somebody away, and on what grounds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whichtests.cases.surroundings import ending_words, way_out
from whichtests.cases.traits.words import security_of, words_of
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.planning.analysts.reading import Body, bare, called, spelled
from whichtests.planning.analysts.security import grounds
from whichtests.planning.analysts.security.grounds import Ground

_DENIAL = re.compile(
    r"(?<![\d.])40[13](?!\d)|(?<!reject)Unauthori[sz]ed|Forbid(den|\(\))|FORBIDDEN|UNAUTHORIZED|PermissionDenied|AccessDenied"
    r"|NotAuthenticated|AuthenticationFailed|SecurityError|credentials_exception"
)
_ERROR = re.compile(r"(?<![\w.])4\d\d\b|BadRequest|NotFound|Http404|redirect\(|\berrors?\b")
_TO_LOGIN = re.compile(r"redirect\w*\(.{0,12}(?:log|sign)[-_]?in\b")
_FAILED_PROOF = re.compile(r"(?:!|\bnot )[\w.?]*(?:verif|valid|consume|session)", re.I)
_CREDENTIAL = re.compile(r"token|jwt|jwk|signature|credential|api_?key|csrf", re.I)
_FAILED_CHECK = re.compile(r"invalid|mismatch|expired|not_?before|issued_?at|issuer|audience|not_?allowed|bad", re.I)
_CHECKS = re.compile(r"verify|decode|check|valid|loads|unsign", re.I)
_LENGTH_TO_FIND_BY = 8
_ENDINGS = ("abort", "throw", "sendStatus", "json", "send", "end")


class Refusal(NamedTuple):
    statement: Node
    test: Node | None
    """None where it follows a failure."""
    holds: bool
    condition: str
    """In words."""
    ground: Ground | None
    is_outright: bool
    """Its answer itself says that it is a refusal."""

    @property
    def answer(self) -> Node:
        return _answer(self.statement)

    @property
    def ending(self) -> str:
        is_call = isinstance(self.statement, code.Call)
        return f"ends in {spelled(self.statement)}" if is_call else ending_words(self.statement)


def refusals(body: Body) -> Iterator[Refusal]:
    for node in body.nodes:
        is_ending = isinstance(node, code.Call) and called(node) in _ENDINGS and body.is_discarded(node)
        if is_ending or isinstance(node, code.Raise | code.Return | code.Continue):
            test, holds, condition = _cause(body, node)
            if condition and (refusal := _judged(body, node, test, holds, condition)):
                yield refusal


def _judged(body: Body, node: Node, test: Node | None, holds: bool, condition: str) -> Refusal | None:
    answer = _answer(node)
    made = body.sources(answer) if isinstance(node, code.Raise) or isinstance(answer, code.Name) else []
    said = " ".join(_own_text(one) for one in (answer, *made[-1:]))
    is_outright = bool(_DENIAL.search(said)) or _is_a_failed_credential(body, node)
    is_error = isinstance(node, code.Raise) or bool(_ERROR.search(said))
    topic = f"{body.function.name} {body.function.path} {called(answer)}"
    if test is None:
        ground = grounds.of_failure(condition, is_outright=is_outright)
        is_refusal = ground is not None and (is_error or not answer.text or isinstance(answer, code.Constant))
    else:
        verdict = verdict_in(body, test)
        asked = f"{test.text} {verdict.callee.text if isinstance(verdict, code.Call) else ''}"
        ground = grounds.of_test(test, holds, asked, topic)
        is_a_no = ground is grounds.PASSWORD and isinstance(answer, code.Constant) and not answer.value
        is_refusal = ground is not None and (is_error or is_a_no or ground in grounds.OF_ANY_ANSWER)
        is_outright &= ground is not None or not _is_a_switch_or_quota(test)
        # A form that is shown again is no refusal, though it is the form for signing in.
        is_refusal |= bool(holds and _TO_LOGIN.search(said) and _FAILED_PROOF.search(test.text))
    return Refusal(node, test, holds, condition, ground, is_outright) if is_outright or is_refusal else None


def _is_a_switch_or_quota(test: Node) -> bool:
    """These answer 403 to everybody alike."""
    is_of_a_secret = re.search("key|secret|token|password", test.text, re.I)
    return not is_of_a_secret and bool(re.search(r"\b(settings|config)\.\w+$|_limit\b|quota|_available\b", test.text))


def _own_text(node: Node) -> str:
    """What a function within it answers is not its own answer."""
    inner = next((one for one in code.walk((node,)) if isinstance(one, code.Lambda) and one.text), None)
    return node.text.partition(inner.text[:_LENGTH_TO_FIND_BY])[0] if inner else node.text


def _answer(node: Node) -> Node:
    if isinstance(node, code.Raise):
        return node.error or node
    return node.value or node if isinstance(node, code.Return) else node


def _cause(body: Body, node: Node) -> tuple[Node | None, bool, str]:
    for parent, part in body.around.above(node):
        if isinstance(parent, code.Lambda):
            break
        if isinstance(parent, code.If):
            return parent.test, part in parent.then, in_words(body, parent.test, holds=part in parent.then)
        if isinstance(parent, code.Handler):
            errors = " or ".join(one.text for one in parent.errors) or "an error"
            return None, True, f"{_attempted(body, parent)} raises {errors}"
    # Whoever may pass has left by now.
    block = body.holder(node).body
    for choice in [one for one in block if isinstance(one, code.If)][-1:] if node is block[-1] else ():
        for passed in (one for one in code.walk(choice.then) if isinstance(one, code.If | code.Return)):
            inner = passed if isinstance(passed, code.If) else choice
            if isinstance(last := way_out(inner.then), code.Return) and not _DENIAL.search(_answer(last).text):
                return inner.test, False, in_words(body, inner.test, holds=False)
    return None, True, ""


def _attempted(body: Body, handler: code.Handler) -> str:
    """The call that a handler is most likely there for."""
    attempt = body.parent(handler)
    nodes = list(code.walk(getattr(attempt, "body", ())))
    calls = [one for one in nodes if isinstance(one, code.Call)]
    checks = [one for one in calls if _CHECKS.search(called(one))]
    return next(map(spelled, checks or calls or (one for one in nodes if one.text)), "its work")


def in_words(body: Body, test: Node, *, holds: bool) -> str:
    if isinstance(verdict := verdict_in(body, test), code.Call):
        is_yes = holds != isinstance(test, code.Not)
        return f"{spelled(verdict)} gives {'something' if is_yes else 'nothing, or false'}"
    return f"{spelled(test)} is {'true' if holds else 'false'}"


def verdict_in(body: Body, test: Node) -> Node | None:
    """For `not valid`, what gave `valid`."""
    subject = test.value if isinstance(test, code.Not) else test
    return next(map(bare, body.sources(subject)[-1:]), None) if isinstance(subject, code.Name) else None


def _is_a_failed_credential(body: Body, node: Node) -> bool:
    error = called(node.error) if isinstance(node, code.Raise) and node.error else ""
    is_guard = bool(security_of(error) or security_of(body.function.name) or "verify" in words_of(body.function.name))
    return is_guard and bool(_CREDENTIAL.search(error) and _FAILED_CHECK.search(error))
