"""What every rule of security knows of a function: whether it serves requests, and which values a client sets."""

import re
from collections.abc import Iterator
from functools import cached_property

from whichtests.cases.traits.words import words_of
from whichtests.languages.vocabulary import is_among, names
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Parameter, Type
from whichtests.planning.analysts.reading import Reading, bare, called, names_in
from whichtests.planning.analysts.security.refusals import Refusal, refusals
from whichtests.planning.findings import Level

_REQUESTS = names("request req")
_TEXTUAL = names("unstated any text path")
_CARRIERS = names("""
    str String format join resolve normalize normpath abspath Path get getlist strip lstrip rstrip lower upper trim
    toLowerCase toUpperCase toString replace split decode encode read decodeURIComponent decodeURI unquote loads parse
    b64decode concat slice dedent text
""")
"""What these give is still the client's text. What any other call gives is its own."""
_GIVEN_BY_FRAMEWORK = re.compile(r"Depends|Security|Dep\b|Session|Request|Response|Current|Context")
_GIVEN_BY_TYPE = re.compile(r"(Context|Service|Client|Principal|Options|^Http\w+)\b")


class Scene(Reading):
    is_security = True

    @property
    def level(self) -> Level:
        return "integration" if self.is_handler else super().level

    @cached_property
    def refusals(self) -> list[Refusal]:
        return list(refusals(self))

    @cached_property
    def is_handler(self) -> bool:
        # Where types are stated, a `request` is as often a plain record.
        parameters = [] if self.function.converts else [one.name for one in self.function.parameters]
        return bool(
            self.function.route or _REQUESTS.intersection(parameters[:1]) or any(map(self._is_sent, self.nodes))
        )

    def _is_sent(self, node: Node) -> bool:
        return isinstance(node, code.Member) and is_among(
            code.dotted(node).removeprefix(f"{self.function.receiver}."), self.hazards.requests
        )

    @cached_property
    def sent_parameters(self) -> list[Parameter]:
        """Those that a framework fills from the address or the body."""
        function = self.function
        first = function.parameters[0].name if function.parameters else ""
        is_view = first == "request" and bool(function.decorators) and not function.route
        route = function.route
        is_bound = route and (function.converts or any(route.address in one.text for one in function.decorators))
        if not is_view and not is_bound:
            return []
        return [
            one
            for one in function.parameters
            if one.name not in _REQUESTS
            and not (_GIVEN_BY_TYPE if function.converts else _GIVEN_BY_FRAMEWORK).search(
                f"{one.type.name} {one.default.text if one.default else ''}"
            )
            and words_of(one.name)[-1:] not in (("user",), ("db",), ("session",))
        ]

    def sent(self, node: Node) -> str:
        """The part of a request whose text is in this value, as the source spells it. Empty if there is none."""
        given = {one.name for one in self.sent_parameters if _holds_text(one.type) or _is_a_model(one.type)}
        return next(self._origins(node, given, set()), "")

    def passed(self, node: Node) -> str:
        """The same for a parameter."""
        given = {one.name for one in self.function.parameters if _holds_text(one.type) and not one.pattern}
        given -= _REQUESTS
        return next(self._origins(node, given, set()), "")

    def _origins(self, node: Node, given: set[str], seen: set[Node]) -> Iterator[str]:
        node = bare(node)
        head = node.callee if isinstance(node, code.Call) else node.owner if isinstance(node, code.Index) else node
        if self._is_sent(head) and not re.search(r"type=(int|float)", node.text):
            yield node.text
        elif isinstance(node, code.Name):
            earlier = [one for one, bound in self.bindings if node.name in bound and one.line <= node.line]
            earlier = [one for one in earlier if one not in seen]
            # A value that is cleaned under its own name is clean from there on.
            if earlier and node.name in names_in(earlier[-1].value):
                earlier = earlier[-1:]
            elif node.name in given:
                yield node.name
            for one in earlier:
                seen.add(one)
                for origin in self._origins(one.value, given, seen):
                    yield f"{origin}.{node.name}" if isinstance(one.target, code.Unpack) else origin
        elif isinstance(node, code.Member):
            for origin in self._origins(node.owner, given, seen):
                yield f"{origin}.{node.name}"
        else:
            for part in _carried(node, self.hazards.carriers):
                yield from self._origins(part, given, seen)

    def checks(self, value: Node, before: Node) -> Node | None:
        """A condition above `before` that looks at what the value is made of, beyond whether it is there."""
        own = {one.text for one in code.walk((value, *self.sources(value))) if self.passed(one) or self.sent(one)}
        own |= {value.text}
        for node in self.nodes:
            if isinstance(node, code.If | code.Choice) and node.test.line <= before.line:
                parts = list(code.walk((node.test,)))
                for part in parts if before not in parts else ():
                    is_check = isinstance(part, code.Call) or (
                        isinstance(part, code.Compare) and part.operator in ("in", "not in")
                    )
                    if is_check and any(one.text in own for one in code.walk((part,)) if one is not part):
                        return node.test
        return None


def _carried(node: Node, carriers: frozenset[str]) -> tuple[Node, ...]:
    if isinstance(node, code.Call):
        callee = bare(node.callee)
        owner = (callee.owner,) if isinstance(callee, code.Member) else ()
        # What `table.get(key)` gives is the table's.
        return (
            ()
            if called(node) not in _CARRIERS | carriers
            else owner
            if called(node) == "get"
            else (*owner, *node.arguments)
        )
    if isinstance(node, code.Index):
        return (node.owner,)
    if isinstance(node, code.Choice):
        return node.then, node.otherwise
    is_carrier = isinstance(node, code.Operation | code.Logical | code.Collection | code.Entry | code.Spread)
    return tuple(code.children(node)) if is_carrier else ()


def _holds_text(stated: Type) -> bool:
    return any(map(_holds_text, stated.arguments)) if stated.kind == "union" else stated.kind in _TEXTUAL


def _is_a_model(stated: Type) -> bool:
    return stated.kind == "named" and "uuid" not in stated.name.lower()
