"""A function as the analysts of security and of concurrency read it: what is new in it, and what its names hold."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from textwrap import shorten

from whichtests.cases.outside import request_of
from whichtests.cases.runs import Branch
from whichtests.cases.surroundings import Surroundings
from whichtests.cases.traits.naming import Names
from whichtests.cases.traits.words import words_of
from whichtests.languages.table import advice_module
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.contacts import Contacts
from whichtests.model.behaviours.definitions import Function, Module
from whichtests.model.behaviours.hazards import Hazards
from whichtests.planning.findings import Level, Priority
from whichtests.planning.subject import Finding, Subject, Touched

_LAYOUT = re.compile(r"""[\s'"`,;()]|(?<=\.)[_#]""")
_PRIVACY = re.compile(r"(?<!\w)[_#]")
_LONGEST_CONDITION = 160


class Body:
    def __init__(self, function: Function, module: Module) -> None:
        self.function, self.module = function, module
        self.around = Surroundings(function)
        self.nodes = self.around.nodes
        self.calls = [node for node in self.nodes if isinstance(node, code.Call)]
        self.assignments = [node for node in self.nodes if isinstance(node, code.Assign)]
        self.contacts: Contacts = advice_module(function.path, "contacts").CONTACTS
        self.hazards: Hazards = advice_module(function.path, "hazards").HAZARDS
        self.names = Names(function, self.nodes, module, self.contacts.scheme)

    def outside(self, call: code.Call) -> str:
        return self.names.outside(call.callee)

    def parent(self, node: Node) -> Node | None:
        return next((parent for parent, _ in self.around.above(node)), None)

    def holder(self, node: Node) -> Function:
        """The innermost function that it stands in."""
        inner = (parent for parent, _ in self.around.above(node) if isinstance(parent, code.Lambda))
        return next((one.function for one in inner), self.function)

    def is_discarded(self, node: Node) -> bool:
        return self.around.statement(node) is node

    def sources(self, node: Node) -> list[Node]:
        """The values that its locals were given above it."""
        read = names_in(node)
        return [one.value for one, bound in self.bindings if one.line <= node.line and not read.isdisjoint(bound)]

    @cached_property
    def bindings(self) -> list[tuple[code.Assign, set[str]]]:
        local = (one for one in self.assignments if isinstance(one.target, code.Name | code.Unpack))
        return [(one, names_in(one.target)) for one in local]

    def kept_as(self, node: Node) -> str:
        """The name that its value is given, through any calls and operations on it."""
        for parent, part in self.around.above(node):
            if isinstance(parent, code.Assign) and part is parent.value:
                return parent.target.text
            if isinstance(parent, code.Lambda):
                break
        return ""


class Reading(Body):
    is_security = False

    def __init__(self, touched: Touched, module: Module) -> None:
        super().__init__(touched.function, module)
        self.touched = touched

    @property
    def level(self) -> Level:
        return "integration" if self.function.route else self.touched.file.layer.level or "unit"

    @cached_property
    def old(self) -> Body | None:
        function, module = self.touched.old, self.touched.file.old_module
        return Body(function, module) if function and module else None

    @cached_property
    def fellows(self) -> list[Body]:
        return [Body(one, self.module) for one in self.module.functions if one is not self.function]

    @cached_property
    def _old_texts(self) -> set[str]:
        nodes = [*self.old.nodes, *code.walk(self.old.function.decorators)] if self.old else []
        return {plain(node.text) for node in nodes}

    def new_line(self, *nodes: Node | None) -> int:
        """A changed line of the first of these that is new, or 0. What was only moved or indented is not new."""
        for node in filter(None, nodes):
            parts = list(code.walk((node,), into_functions=False))
            if any(one.text and plain(one.text) not in self._old_texts for one in parts) and (
                line := self.changed_line(parts)
            ):
                return line
        return 0

    def changed_line(self, nodes: Iterable[Node]) -> int:
        return next((node.line for node in nodes if node.line in self.touched.changed), 0)

    def nearest_change(self, line: int) -> int:
        return min(sorted(self.touched.changed), key=lambda changed: abs(changed - line))

    @property
    def request(self) -> str:
        """What a test sends: the route, or else just a request."""
        return request_of(self.function) or "a request"

    def finding(
        self,
        kind: str,
        title: str,
        line: int,
        *,
        given: str,
        expected: str,
        why: str,
        signs: tuple[str, ...],
        priority: Priority = "CRIT",
        change: str = "",
        branch: Branch | None = None,
        trigger: str = "",
    ) -> Finding:
        return Finding(
            priority=priority,
            level=self.level,
            kind=kind,
            title=title,
            path=self.function.path,
            line=line,
            input=given,
            expected=expected,
            rationale=why,
            function=self.function,
            is_security=self.is_security,
            signs=signs,
            branch=branch,
            needs_change="" if trigger else change,
            need="deferred" if trigger else "now",
            trigger=trigger,
        )


def shipped(subject: Subject) -> Iterator[tuple[Touched, Module]]:
    """A function that was moved, or made private, is set beside its old self."""
    gone = {}
    for file in subject.files:
        kept = {one.name for one in file.module.functions} if file.module else set()
        for old in file.old_module.functions if file.old_module else ():
            if old.name not in kept:
                gone[_PRIVACY.sub("", old.name)] = old, file.old_module
    for touched in subject.functions:
        if not touched.old and (found := gone.get(_PRIVACY.sub("", touched.function.name))):
            touched = replace(touched, old=found[0], file=replace(touched.file, old_module=found[1]))
        if touched.file.module and touched.file.layer.level and not touched.file.is_test:
            yield touched, touched.file.module


def spelled(node: Node) -> str:
    """Quoted at more length than a name is, since a test is to be written from it."""
    return f"`{shorten(node.text, _LONGEST_CONDITION, placeholder=' …')}`"


def plain(text: str) -> str:
    """Without what a formatter may change."""
    return _LAYOUT.sub("", text)


def bare(node: Node) -> Node:
    return bare(node.value) if isinstance(node, code.Await | code.Chain | code.Present) else node


def called(node: Node) -> str:
    """The last name of what is called: `execute`."""
    callee = bare(node.callee) if isinstance(node, code.Call) else node
    return callee.name if isinstance(callee, code.Member | code.Name) else ""


def receiver_of(call: code.Call) -> str:
    callee = bare(call.callee)
    return code.dotted(callee.owner) if isinstance(callee, code.Member) else ""


def names_in(node: Node) -> set[str]:
    return {one.name for one in code.walk((node,)) if isinstance(one, code.Name)}


def texts_in(node: Node) -> list[str]:
    parts = code.walk((node,), into_functions=False)
    return [one.value for one in parts if isinstance(one, code.Constant) and isinstance(one.value, str)]


def options_of(node: Node) -> dict[str, Node]:
    """The arguments given by name, and the entries of mappings among the arguments."""
    entries = (one for one in code.walk((node,), into_functions=False) if isinstance(one, code.Entry))
    return {str(one.key.value): one.value for one in entries if isinstance(one.key, code.Constant)}


def says(text: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_of(text))
