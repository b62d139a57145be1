"""What kind of assertion a statement or a call is."""

import re
from collections.abc import Mapping, Sequence

from tree_sitter import Node

from whichtests.languages import audits
from whichtests.languages.audits import Verdict, descendants, text_of
from whichtests.languages.parsing import code_children
from whichtests.languages.vocabulary import names

_LITERALS = names("true false none integer float string")
_RAISES = re.compile(r"raises|RaisesGroup|assertRaises\w*|assert_raises\w*")
_WARNS = re.compile(r"warns|deprecated_call|assertWarns\w*")
_ON_A_MOCK = re.compile(r"\.(called|call_count|call_args\w*|mock_calls|await_count|await_args\w*|method_calls)\b")
MOCK_ASSERTION = re.compile(r"assert_(not_)?(called|awaited|any_call|any_await|has_calls|has_awaits)\w*")
MISSPELT = names("called_once called_once_with called_with not_called has_calls any_call")
"""A mock makes these up on demand, and they check nothing."""
_EQUALITIES = names("assertEqual assertEquals assertIs assertListEqual assertDictEqual assertAlmostEqual")
_VALUE: Verdict = ("value", "")
_PRESENCE: Verdict = ("presence", "")


def unwrapped(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = code_children(node)[0]
    return node


def operands_of(test: Node) -> list[Node]:
    test = unwrapped(test)
    return code_children(test) if test.type in ("comparison_operator", "not_operator") else [test]


def judge_truth(test: Node, results: Mapping[str, str]) -> Verdict:
    """`results` has the callee that each local got its value from."""
    test = unwrapped(test)
    text, parts = text_of(test), code_children(test)
    if test.type == "tuple" and parts:
        return "idle", "a tuple is always true"
    if test.type in ("generator_expression", "lambda"):
        return "idle", "a generator or a function is always true"
    if _is_literal(test):
        return _VALUE if text in ("False", "None", "0", '""', "''") else ("idle", audits.CONSTANT)
    if test.type == "boolean_operator" and text_of(test.child_by_field_name("operator")) == "or":
        is_idle = any(judge_truth(part, results)[0] == "idle" for part in parts)
        return ("idle", "one side of its `or` is always true") if is_idle else _VALUE
    if test.type == "comparison_operator" and len(parts) == 2:
        return _judge_comparison(parts[0], _operator(test), parts[1])
    if re.search(rf"\.({'|'.join(MISSPELT)})\(", text):
        return "idle", "a mock has no such check, so this is a new mock, which is always true"
    if _ON_A_MOCK.search(text):
        return "mock", ""
    if test.type == "identifier" and text in results:
        return _VALUE if audits.PREDICATE.search(text) or audits.PREDICATE.search(results[text]) else _PRESENCE
    return _VALUE


def judge_call(call: Node, name: str, arguments: Sequence[Node], results: Mapping[str, str]) -> Verdict | None:
    """`name` is the last part of the callee."""
    first = arguments[0] if arguments else None
    if _RAISES.fullmatch(name):
        return _judge_expected_error(call, name, arguments)
    if MOCK_ASSERTION.fullmatch(name):
        return "mock", ""
    if name in ("assert_type", "reveal_type"):
        return "type", name
    if name == "assertTrue" and first:
        verdict, inner = judge_truth(first, results), unwrapped(first)
        hides = verdict == _VALUE and inner.type == "comparison_operator" and _operator(inner) == "=="
        return ("vague", audits.HIDES_VALUES) if hides else verdict
    if name == "assertFalse" and text_of(first) == "False":
        return "idle", audits.CONSTANT
    if name == "assertIsNotNone":
        return _PRESENCE
    if len(arguments) > 1 and (name in _EQUALITIES or name in ("assertGreaterEqual", "assertGreater")):
        operator = "==" if name in _EQUALITIES else ">" if name == "assertGreater" else ">="
        return _judge_comparison(arguments[0], operator, arguments[1])
    return _VALUE if re.match(r"assert[A-Z]", name) or name == "fail" or _WARNS.fullmatch(name) else None


def _judge_expected_error(call: Node, name: str, arguments: Sequence[Node]) -> Verdict:
    error = text_of(arguments[0]).rpartition(".")[2] if arguments else ""
    is_examined = call.parent is not None and call.parent.type == "as_pattern"
    says_more = is_examined or name not in ("raises", "assertRaises") or "match=" in text_of(call)
    if error in ("Exception", "BaseException") and not says_more:
        return "vague", audits.ANY_ERROR
    return "error", error if error.isidentifier() else ""


def _judge_comparison(left: Node, operator: str, right: Node) -> Verdict:
    one, other = text_of(left), text_of(right)
    if operator in ("==", "is", "<=", ">=") and one == other:
        if _is_literal(left):
            return "idle", audits.CONSTANT
        if left.type == "identifier":
            return "idle", audits.ITSELF
    is_length = left.type == "call" and one.startswith("len(")
    if is_length and (operator, other) in ((">=", "0"), (">", "-1")):
        return "idle", audits.NEVER_NEGATIVE
    if _ON_A_MOCK.search(one):
        return "mock", ""
    if left.type == "call" and text_of(left.children[0]).endswith(("match", "search")):
        return _VALUE
    if (operator in ("is not", "!=") and other == "None") or (is_length and (operator, other) == (">", "0")):
        return _PRESENCE
    return _VALUE


def _operator(comparison: Node) -> str:
    return " ".join(" ".join(map(text_of, comparison.children_by_field_name("operators"))).split())


def _is_literal(node: Node) -> bool:
    return node.type in _LITERALS and all(one.type != "interpolation" for one in descendants(node))


def is_swallowed(assertion: Node, top: Node) -> bool:
    inner = assertion
    for outer in audits.above(assertion, top):
        if outer.type in ("function_definition", "lambda"):
            return False
        if outer.type == "try_statement" and inner == outer.child_by_field_name("body"):
            return any(map(_swallows, (one for one in outer.named_children if one.type == "except_clause")))
        inner = outer
    return False


def _swallows(handler: Node) -> bool:
    caught, body = text_of(handler.child_by_field_name("value")), code_children(handler)[-1]
    takes_it = not caught or re.search(r"\b(Exception|BaseException|AssertionError)\b", caught)
    return bool(takes_it) and all(re.match(r"pass$|\.\.\.$|print\(|log", text_of(one)) for one in code_children(body))
