"""What kind of assertion a chain of calls is, and whether the test waits for it.

The styles of xUnit, NUnit, MSTest, FluentAssertions and Shouldly are each brought to one form, a `_Claim`.
"""

import re
from typing import NamedTuple

from tree_sitter import Node

from whichtests.languages import audits
from whichtests.languages.audits import Verdict, text_of
from whichtests.languages.csharp.auditing.chains import Chain, Link, bare
from whichtests.languages.csharp.describing.reading import FUNCTIONS
from whichtests.languages.parsing import code_children
from whichtests.languages.vocabulary import names

_RELATIONS = {
    **dict.fromkeys(names("Equal AreEqual Same AreSame EqualTo SameAs Be BeSameAs BeEquivalentTo"), "=="),
    **dict.fromkeys(names("True IsTrue BeTrue"), "true"),
    **dict.fromkeys(names("False IsFalse BeFalse"), "false"),
    **dict.fromkeys(names("NotNull IsNotNull NotBeNull"), "not null"),
    **dict.fromkeys(names("GreaterOrEqual GreaterThanOrEqualTo BeGreaterThanOrEqualTo BeGreaterOrEqualTo"), ">="),
}
_ON_A_MOCK = re.compile(
    r"Verify(All|NoOtherCalls|Get|Set|Add|Remove)?|(Received|DidNotReceive)(WithAnyArgs)?|Must(Not)?HaveHappened\w*"
)
_THROWS = re.compile(r"(Should)?Throws?(Any|Exactly|Exception)?(Async)?|Catch(Async)?")
_TAKES_SUBCLASSES = re.compile(r"((Should)?Throw|ThrowsAny|Catch)(Async)?")
_SNAPSHOTS = re.compile(r"Verify(Json|Xml|File|Directory|Tuple)?")
_CHECKS = re.compile(r"(Assert|Should|Verify|Expect|Ensure|Check)([A-Z_]|$)|\w*Assert(ions?)?$|Approvals$")
_ONLY_ENDS = names("Pass Ignore Inconclusive Skip SkipWhen SkipUnless Warn Multiple EnterMultipleScope")
_FINDS = re.compile(r"Find|First|Single|Last|Get|Lookup|Resolve|Match|Parse|Try")
"""What these look for is in their arguments, so that they found it says all."""
_VALUE: Verdict = ("value", "")


class _Claim(NamedTuple):
    relation: str
    subject: Node | None
    other: Node | None = None
    """What it is compared with, or else the message."""


def judge(chain: Chain, results: dict[str, str], own_methods: frozenset[str]) -> Verdict | None:
    """`results` has the callee that gave each local. The file's `own_methods` are read, not judged by their names."""
    links = chain.links
    called = [at for at, link in enumerate(links) if link.is_called and link.word]
    if not called or (len(links) == 1 and chain.words[0] in own_methods):
        return None
    if (at := next((at for at in called if links[at].word.startswith("Should")), None)) is not None:
        return _judge_fluent(links, at, results)
    first = called[0]
    if first and (links[first - 1].word.endswith("Assert") or links[first - 1].word == "Should"):
        return _judge_static(links[first:], results)
    if mock := next((links[at] for at in called if at and _ON_A_MOCK.fullmatch(links[at].word)), None):
        is_unfinished = mock is links[-1] and "Receive" in mock.word
        return ("idle", "it names no call to look for") if is_unfinished else ("mock", "")
    is_named_so = first_check(chain) <= called[-1]
    return _VALUE if is_named_so and links[0].node.type != "object_creation_expression" else None


def _judge_fluent(links: list[Link], at: int, results: dict[str, str]) -> Verdict:
    should, rest = links[at], links[at + 1 :]
    if should.word == "Should" and not rest:
        is_statement = should.node.parent is not None and should.node.parent.type == "expression_statement"
        return ("idle", "nothing follows its `Should()`") if is_statement else _VALUE
    matcher, *more = rest if should.word == "Should" else links[at:]
    if _THROWS.fullmatch(matcher.word):
        return _judge_expected_error(matcher, says_more=bool(more))
    relation = _RELATIONS.get(matcher.word.removeprefix("Should"), "")
    if should.is_conditional and relation == "not null":
        return "idle", "its `?.` skips the check for null"
    subject = should.node.children[0].children[0] if at and not should.is_conditional else None
    return _VALUE if more else _judge_claim(_Claim(relation, subject, *matcher.arguments[:1]), results)


def _judge_static(links: list[Link], results: dict[str, str]) -> Verdict | None:
    call, given = links[0], links[0].arguments
    if call.word in _ONLY_ENDS:
        return None
    if _THROWS.fullmatch(call.word):
        return _judge_expected_error(call, says_more=len(links) > 1)
    if not given or len(links) > 1:
        return _VALUE
    if call.word not in ("That", "ThatAsync"):
        return _judge_claim(_Claim(_RELATIONS.get(call.word, ""), *given[:2]), results)
    constraint = Chain(given[1]) if len(given) > 1 else None
    if constraint is None or not constraint.words[0]:
        return _judge_claim(_Claim("true", *given[:2]), results)
    if constraint.words[0] == "Throws" and "Nothing" not in constraint.words:
        if constraint.words[1:] == ["Exception"]:
            return "vague", audits.ANY_ERROR
        named = (link.generic or link.word for link in constraint.links[1:])
        return "error", next((word for word in named if word.endswith("Exception") and word != "Exception"), "")
    relation = _RELATIONS.get("".join(constraint.words[1:]), "") if constraint.words[0] == "Is" else ""
    return _judge_claim(_Claim(relation, given[0], *[*constraint.links[-1].arguments, *given[2:]][:1]), results)


def _judge_expected_error(call: Link, *, says_more: bool) -> Verdict:
    is_kept = any(one.type == "variable_declarator" for one in list(audits.above(call.node, call.node))[:2])
    if call.generic == "Exception" and _TAKES_SUBCLASSES.fullmatch(call.word) and not (says_more or is_kept):
        return "vague", audits.ANY_ERROR
    return "error", call.generic


def _judge_claim(claim: _Claim, results: dict[str, str]) -> Verdict:
    if claim.subject is None:
        return _VALUE
    relation, subject, other = claim.relation, bare(claim.subject), text_of(claim.other)
    text = text_of(subject)
    if text == relation and subject.type == "boolean_literal":
        return "idle", audits.CONSTANT
    if relation == "==" and text == other and subject.type.endswith(("_literal", "identifier")):
        return "idle", audits.ITSELF if subject.type == "identifier" else audits.CONSTANT
    compared = f"{text} >= {other}" if relation == ">=" else text if relation == "true" else ""
    if re.fullmatch(r"[\w.!()]+\.(Count(\(\))?|Length) >= 0", compared):
        return "idle", audits.NEVER_NEGATIVE
    if relation == "true" and not other and text_of(subject.child_by_field_name("operator")) == "==":
        return "vague", audits.HIDES_VALUES
    if relation != "not null":
        return _VALUE
    callee = Chain(subject).words[-1] if subject.type == "invocation_expression" else ""
    if callee.endswith("Async") and "await" not in text_of(claim.subject):
        return "idle", "it is about the task, which is never null, and not about its result"
    is_looked_up = _FINDS.match(callee or results.get(text, "").rpartition(".")[2])
    return _VALUE if is_looked_up or subject.type == "element_access_expression" else ("presence", "")


def ends_later(chain: Chain, *, is_nunit: bool) -> bool:
    """Whether an assertion gives a task. NUnit's `ThrowsAsync` and its like wait by themselves."""
    words = chain.words
    if words[-1] in ("Wait", "GetResult") or (is_nunit and words[0] == "Assert" and words[1] != "ThatAsync"):
        return False
    if _SNAPSHOTS.fullmatch(words[words[0] == "Verifier"]):
        return True
    check = words[first_check(chain) :] or [""]
    return check[0].startswith(("Assert", "Should")) and any(word.endswith("Async") for word in check)


def first_check(chain: Chain) -> int:
    """The links before it are the code under test."""
    fluent = (at for at, word in enumerate(chain.words) if word.startswith("Should"))
    named = (at for at, word in enumerate(chain.words) if _CHECKS.match(word))
    return next(fluent, next(named, len(chain.words)))


def is_swallowed(assertion: Node, top: Node) -> bool:
    inner = assertion
    for outer in audits.above(assertion, top):
        if outer.type in FUNCTIONS:
            return False
        if outer.type == "try_statement" and inner == outer.child_by_field_name("body"):
            return any(map(_swallows, (one for one in outer.named_children if one.type == "catch_clause")))
        inner = outer
    return False


def _swallows(handler: Node) -> bool:
    *heads, body = code_children(handler)
    takes_it = all(re.fullmatch(r"\((System\.)?Exception( \w+)?\)", text_of(one)) for one in heads)
    return takes_it and all(re.match(r"[\w.]*\.(Write|Log)\w*\(", text_of(one)) for one in code_children(body))
