"""Tells one function's conditions and effects in terms that a test can set up and see."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whichtests.cases.runs import Branch
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Block, Node
from whichtests.model.behaviours.definitions import Function, Module, Variable
from whichtests.planning.analysts.coverage import phrases
from whichtests.planning.analysts.coverage.edits import Condition, head_of, statements_of
from whichtests.planning.analysts.coverage.phrases import does, quote

_CONDITIONS_TOLD = 2
_LONGEST_MEANING = 90
_IS_A_FLAG = re.compile(r"ok$|(is|has)[_A-Z]")


class Reading(NamedTuple):
    """The test that an edit calls for, as far as its source says."""

    kind: str
    title: str
    input: str
    expected: str
    rationale: str
    statement: Node
    """One that the test must run."""
    branch: Branch | None = None
    about: tuple[Node, ...] = ()
    """The code whose literals and names a test of it would spell."""
    is_news: bool = False


class Teller:
    def __init__(self, function: Function, module: Module | None, start: str) -> None:
        """`start` is how a test sets the function off: `a call`, `GET /orders`."""
        self._start, self._body = start, function.body
        self._has_only_flags = function.converts
        self._statements = [node for node, _ in statements_of(function.body)]
        assigned = [one for one in code.walk(function.body) if isinstance(one, code.Assign)]
        times = Counter(one.target.text for one in assigned)
        times.update(one.name for one in function.parameters)
        values = [one for one in module.definitions.values() if isinstance(one, Variable)] if module else []
        meanings = {one.name: one.value for one in values if not one.is_changed and one.name not in times}
        meanings |= {
            one.target.text: one.value for one in assigned if phrases.is_local(one) and times[one.target.text] == 1
        }
        self._meanings = {
            name: value
            for name, value in meanings.items()
            if 0 < len(value.text) <= _LONGEST_MEANING
            and not isinstance(value, code.Lambda | code.Imported | code.Collection)
        }

    def meaning(self, node: Node) -> Node:
        """A name that is set once stands for its value."""
        return self._meanings.get(node.name, node) if isinstance(node, code.Name) else node

    def holds(self, test: Node, outcome: bool) -> str:
        if isinstance(test, code.Handler):
            return f"{' or '.join(one.text for one in test.errors) or 'an error'} is raised"
        if isinstance(test, code.Not) and test.value.text:
            return self.holds(test.value, not outcome)
        if isinstance(test, code.Logical) and test.operator != "??" and len(test.text) > phrases.LONGEST_QUOTE:
            joint = " and " if outcome == (test.operator == "and") else " or "
            return joint.join(self.holds(part, outcome) for part in (test.left, test.right))
        meant = self.meaning(test)
        meant = meant.value if isinstance(meant, code.Await) else meant
        is_a_value = isinstance(meant, code.Name | code.Member | code.Index | code.Chain) or (
            meant is not test and not isinstance(meant, code.Compare | code.Logical | code.Not)
        )
        is_a_value &= not self._has_only_flags
        words = ("set", "unset or empty") if is_a_value else ("true", "false")
        words = ("true", "false") if isinstance(meant, code.Member) and _IS_A_FLAG.match(meant.name) else words
        words = ("truthy", "falsy") if is_a_value and isinstance(meant, code.Call) else words
        return meant.text and f"{quote(meant.text)} is {words[not outcome]}"

    def a_call(self, conditions: Sequence[Condition], more: str = "", about: Sequence[Node] = ()) -> str:
        """Of a chain of `else if`, only the branch that is taken is told."""
        last = len(conditions) - 1
        outer = [self.holds(*one) for at, one in enumerate(conditions) if one[1] or (at == last and not more)]
        outer = [one for one in outer if one and "`__" not in one]
        clauses = " and ".join([*outer[-(_CONDITIONS_TOLD - bool(more)) :], *filter(None, [more])])
        return (
            f"{self._start} in which {clauses}{self._gloss(about, clauses)}"
            if clauses
            else f"{self._start} with ordinary values"
        )

    def _gloss(self, nodes: Sequence[Node], told: str) -> str:
        names = (one for one in code.walk(tuple(nodes), into_functions=False) if isinstance(one, code.Name))
        for name in (one for one in names if one.name in told and one.name in self._meanings):
            if (text := self._meanings[name.name].text) not in told:
                return f" ({quote(name.name)} is {quote(text)})"
        return ""

    def guarded_by(self, handler: code.Handler) -> str:
        attempts = (one for one in code.walk(self._body) if isinstance(one, code.Try))
        return phrases.guarded_by(next(one for one in attempts if handler in one.handlers))

    def block_does(self, block: Block) -> str:
        """Its first deed, and how it ends."""
        statements = [one for one in flat(block) if not phrases.is_logging(one) and does(one)]
        simple = [one for one in statements if head_of(one) == (one,)]
        deeds = [one for one in simple if not phrases.is_local(one)] or simple[-1:] or statements[-1:]
        if deeds and isinstance(deeds[-1], code.Continue):
            return ", then ".join([*map(does, deeds[:-1][:1]), "skips that item"])
        return ", then ".join(map(self.effect, [*deeds[:1], *deeds[1:][-1:]]))

    def effect(self, node: Node) -> str:
        """What a local name holds can only be seen where it ends up."""
        shown = next(self._uses(node), None) if phrases.is_local(node) else None
        return f"{does(node)}, which shows where it {does(shown)}" if shown else does(node)

    def _uses(self, node: Node) -> Iterator[Node]:
        carriers = _names(getattr(node, "target", node))
        for later in self._statements[self._statements.index(node) + 1 :] if node in self._statements else ():
            if carriers.isdisjoint(name for part in head_of(later) for name in _names(part)):
                continue
            is_on_itself = isinstance(later, code.Call) and code.dotted(later.callee).partition(".")[0] in carriers
            if phrases.is_local(later) or isinstance(later, code.ForEach):
                carriers |= _names(getattr(later, "target", later))
            elif does(later) and not is_on_itself and not phrases.is_logging(later) and head_of(later) == (later,):
                yield later


def _names(node: Node) -> set[str]:
    return {one.name for one in code.walk((node,), into_functions=False) if isinstance(one, code.Name)}


def flat(block: Block) -> list[Node]:
    holders = (code.Scope, code.Try, code.With)
    return [one for node in block for one in (flat(node.body) if isinstance(node, holders) else (node,))]
