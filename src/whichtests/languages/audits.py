"""What the readers of test files have in common."""

import re
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence

from tree_sitter import Node

from whichtests.languages.parsing import code_children
from whichtests.languages.vocabulary import is_among
from whichtests.model.audits import AssertionKind, Control, Touch, TouchKind, Unit
from whichtests.model.behaviours.contacts import Contacts

Verdict = tuple[AssertionKind, str]
"""An assertion's kind and its detail."""

CONSTANT = "it is about constants alone"
ITSELF = "it compares a value with itself"
NEVER_NEGATIVE = "a length is never negative"
SWALLOWED = "the handler around it swallows its failure"
ANY_ERROR = "any error satisfies it, even that of a typing mistake in the test"
HIDES_VALUES = "it reduces a comparison to true or false, so a failure shows neither value"
NO_ERROR = re.compile(
    r"(n[o']t|never|without|no|dont|doesnt|wont)[ _](\w+[ _]){0,2}"
    r"(rais|throw|crash|fail|error|exception|hang|warn|blow)|smoke"
    r"|types?[ _-]?(check|hint|level|safe)|annotations|assignab|inference|readonly|compiles|mypy|pyright",
    re.IGNORECASE,
)
"""Words which say that a test is there to run without an error, or to pass the type checker."""
PREDICATE = re.compile(
    r"(^|[._])(is|has|can|should|was|are|any|all|some|every)(_|[A-Z]|$)"
    r"|(?i:valid|match|search|exist|contain|includ|equal|check|verif|allow|test|ok$|success|with$|ed$|able$)"
)
"""Names whose value is probably true or false, and so is asserted exactly by its truth."""
_LONGEST_QUOTE = 90
_FEWEST_SHARED_LINES = 3
_HOST = re.compile(r"\b(?:https?|wss?|ftp)://(?:[^/@\s'\"`]*@)?([a-z0-9][\w-]*(?:\.[\w-]+)+)", re.IGNORECASE)
_LOCAL_HOST = re.compile(r"^(127\.|0\.0\.0\.0)|\.(localhost|test|invalid|local|internal)$")
_CONVERSIONS = re.compile(r"abs|int|float|round|str|Number|String|Date|Math\.\w+|(pytest\.)?approx")
_OPERATIONS = ("binary_", "parenthesized_", "comparison_", "boolean_", "not_", "unary_", "as_", "cast_")


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def quote(node: Node) -> str:
    text = " ".join(text_of(node).split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"


def descendants(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (inner := pending.pop())
        pending += inner.named_children


def above(node: Node, top: Node) -> Iterator[Node]:
    """What encloses `node` inside `top`, the nearest first."""
    while (parent := node.parent) and parent != top:
        yield (node := parent)


def measure(unit: Unit, body: Node, signature: str, fewest_lines: int = _FEWEST_SHARED_LINES) -> None:
    """Comments, spacing and the style of quotes do not count."""
    statements = [one for one in code_children(body) if text_of(one)[0] not in "\"'"]
    unit.size = sum(one.end_point[0] - one.start_point[0] + 1 for one in statements)
    if unit.size >= fewest_lines:
        text = re.sub(r"[\s;]+", "", signature + "\0".join(map(text_of, statements))).replace("'", '"')
        unit.digest = f"{zlib.crc32(text.encode()):x}:{len(text)}"


def polls(wait: Node, top: Node) -> bool:
    """Whether it is in a loop that ends once something has happened."""
    loops = (one for one in above(wait, top) if one.type.startswith(("while_", "do_", "for_", "foreach_")))
    return any(not one.type.startswith("for") or re.search(r"\b(break|return)\b", text_of(one)) for one in loops)


def has_remark(lines: Sequence[str], first: int, last: int, leader: re.Pattern[str]) -> bool:
    """Whether there is a comment on these lines, or alone on the line before or after them."""
    alone = [line.lstrip() for line in (*lines[max(first - 2, 0) : first - 1], *lines[last : last + 1])]
    return any(map(leader.match, alone)) or any(map(leader.search, lines[first - 1 : last]))


def is_remote(text: str) -> bool:
    return bool((found := _HOST.search(text)) and not _LOCAL_HOST.search(found[1]))


def contact_of(dotted: str, known: Contacts, *, has_arguments: bool) -> str:
    if is_among(dotted, known.harmless) or (has_arguments and is_among(dotted, known.only_bare)):
        return ""
    return next((kind for kind, listed in known.calls.items() if is_among(dotted, listed)), "")


def note_touch(unit: Unit, kind: TouchKind, node: Node) -> None:
    if all(one.kind != kind for one in unit.touches):
        unit.touches.append(Touch(kind, line_of(node), quote(node)))


def note_controls(unit: Unit, text: str, signs: Mapping[Control, re.Pattern[str]]) -> None:
    unit.controls += [kind for kind, sign in signs.items() if kind not in unit.controls and sign.search(text)]


class ClockFlow:
    """Whether a verdict depends on a reading of the clock. A time that is only a sample value decides nothing."""

    def __init__(self) -> None:
        self.readings: dict[int, Node] = {}
        self._locals: dict[str, Node] = {}
        self._samples: set[str] = set()
        """Locals that hold a new date and nothing more."""

    def bind(self, name: str, value: Node) -> None:
        if self.readings and (reading := self._reading_in(value)):
            self._locals[name] = reading
            self._samples.update([name] if value.type == "new_expression" else ())

    def deciding(self, operands: Sequence[Node], passed: Collection[str]) -> Node | None:
        """`passed` holds the names that were handed to other code: to get one back is no matter of time."""
        for operand in (one for one in operands if self.readings and text_of(one) not in self._samples):
            if (reading := self._reading_in(operand, passed)) or (reading := self._argument_of(operand, operands)):
                return reading
        return None

    def _reading_in(self, node: Node, passed: Collection[str] = ()) -> Node | None:
        if node.id in self.readings:
            return node
        if node.type == "identifier":
            return None if text_of(node) in passed else self._locals.get(text_of(node))
        if callee := node.child_by_field_name("function") or node.child_by_field_name("constructor"):
            converts = _CONVERSIONS.fullmatch(text_of(callee))
            parts = values_given(node) if converts else [callee]
        elif receiver := node.child_by_field_name("object") or node.child_by_field_name("expression"):
            parts = [receiver]
        else:
            parts = code_children(node) if node.type.startswith(_OPERATIONS) else []
        return next(filter(None, (self._reading_in(part, passed) for part in parts)), None)

    def _argument_of(self, node: Node, operands: Sequence[Node]) -> Node | None:
        """The present moment, handed to the code whose answer is compared with a fixed one."""
        for argument in values_given(node):
            reading = self.readings.get(argument.id) or self._locals.get(text_of(argument))
            is_repeated = sum(text_of(argument) in text_of(one) for one in operands) > 1
            if reading and reading.type != "new_expression" and not is_repeated:
                return reading
        return None


def values_given(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    given = code_children(listed) if listed else []
    return [one.children[-1] if one.type == "argument" else one for one in given]


def only_makes_text(call: Node) -> bool:
    """A random number in an address or a name is there to make it unique, and any value will do."""
    holder = call.parent
    if holder is None:
        return False
    is_joined = holder.type in ("binary_expression", "binary_operator") and any(
        part.type in ("string", "template_string", "string_literal") for part in holder.children
    )
    return is_joined or holder.type in ("interpolation", "template_substitution")
