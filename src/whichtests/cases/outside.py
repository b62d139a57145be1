"""The cases that no input alone brings about: an outside call that fails, a request, a way out that was not reached."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from whichtests.cases.finder import Case, Findings
from whichtests.cases.following.attempt import Building
from whichtests.cases.following.state import Shared
from whichtests.cases.following.static_types import takes_arguments
from whichtests.cases.handlers import handlers_around, is_particular, is_same_error, takes
from whichtests.cases.surroundings import Surroundings, effect_of, ending_words, quoted, rendering_words, way_out
from whichtests.cases.traits.naming import Names
from whichtests.cases.traits.records import Contact, Traits
from whichtests.cases.traits.scanning import BOUNDARIES, traits_of
from whichtests.cases.traits.words import words_of
from whichtests.languages.table import advice_module
from whichtests.languages.vocabulary import is_among, names
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Class, Function
from whichtests.model.behaviours.tooling import Failure, Tooling
from whichtests.model.behaviours.values import Closure

_DEPTH = 2
_SHORTEST_SIGN = 12
_WRITES = names("insert update delete create save upsert write post put patch send publish charge refund remove rename")
_ONLY_LOOKS = names("is close cursor rollback release end json")
_NAMES_A_TIME_OUT = re.compile(r"time_?d?out|abort|signal|cancel+ation|cts\.Token|\bct\b", re.I)
_STATUS = re.compile(r"(?<![\w.])[1-5]\d\d\b")


@dataclass(frozen=True, kw_only=True)
class Sketch:
    """A case that is read off the source, and has a condition in place of a value."""

    function: Function
    kind: Literal["failure", "time-out", "exit", "request", "journey"]
    input: str
    expected: str
    rationale: str
    holder: Function
    """The function that has `statement`."""
    statement: Node
    """One that a test of it must run."""
    is_own_statement: bool = False
    """No other case runs it."""
    signs: tuple[str, ...] = ()
    """A test of it would spell one of these."""
    contact: Contact | None = None
    is_idle: bool = False
    """A failure that only passes through, and leaves nothing half done. A test of it would check the stub."""


class Crossing(NamedTuple):
    """A contact, with the calls that lead to it. The first is in the function itself, and the last is the contact."""

    contact: Contact
    calls: tuple[tuple[Function, code.Call], ...]


class Outsides:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self.traits = cache(self._traits)
        self._around = cache(Surroundings)
        self.crossings = cache(lambda function: list(self._crossings(function, _DEPTH)))

    def _traits(self, function: Function) -> Traits:
        module = self._shared.program.module(function.path)
        return traits_of(function, module) if module else Traits()

    def _crossings(self, function: Function, depth: int) -> Iterator[Crossing]:
        own = {(one.line, one.text): one for one in self.traits(function).contacts if one.kind in BOUNDARIES}
        for node in (one for one in self._around(function).nodes if isinstance(one, code.Call)):
            if contact := own.get((node.line, node.text)):
                yield Crossing(contact, ((function, node),))
            elif depth and (callee := self._callee(function, node)) and callee is not function:
                for inner in self._crossings(callee, depth - 1):
                    yield Crossing(inner.contact, ((function, node), *inner.calls))

    def _callee(self, function: Function, call: code.Call) -> Function | None:
        head, _, member = code.dotted(call.callee).partition(".")
        if not head or any(one.name == head for one in function.parameters):
            return None
        names = Building(self._shared, function, 0)
        if function.owner and head == function.receiver:
            classes = (one for one in names.bases(function.owner) if isinstance(one, Class))
            return _overload(next((one.methods[member] for one in classes if member in one.methods), None), call)
        module = self._shared.program.module(function.path)
        if not module or head not in module.definitions or "." in member:
            return None
        value = names.apart(function.path, call.callee)
        return _overload(value.function, call) if isinstance(value, Closure) else None

    def touched_by(self, case: Case) -> list[Contact]:
        """The contacts that a case gets as far as."""
        crossings, trace = self.crossings(case.function), case.lead.run.trace if case.lead else None
        if trace is None:
            return [one.contact for one in crossings]
        met = {doubt.site.node for doubt in trace.doubts} | trace.passed
        return [one.contact for one in crossings if one.calls[-1][1] in met]

    def failures(self, function: Function) -> Iterator[Sketch]:
        """Those that end alike are one case. What a public helper does is for that helper's tests."""
        seen = set()
        for crossing in self.crossings(function):
            for sketch in self._failures(function, crossing):
                ending, _, done = sketch.expected.partition("; by then")
                key = sketch.kind, crossing.contact.kind, ending, bool(done)
                if key not in seen:
                    seen.add(key)
                    yield sketch

    def _failures(self, function: Function, crossing: Crossing) -> Iterator[Sketch]:
        contact, (holder, call) = crossing.contact, crossing.calls[-1]
        tooling: Tooling = advice_module(function.path, "tooling").TOOLING
        name = self._outside_name(holder, call)
        has_callback = any(isinstance(one, code.Lambda) for one in call.arguments)
        verb = words_of(contact.callee.rpartition(".")[2])[:1]
        if is_among(name, tooling.never_fail) or has_callback or call.constructs or not _ONLY_LOOKS.isdisjoint(verb):
            return
        # The error of a task that is only started stays in that task.
        if any(_starts_a_task(parent) for parent, _ in self._around(holder).above(call)):
            return
        usual = tooling.usual_failures.get(contact.kind, Failure((), ""))
        failure = next((one for one in tooling.failures if is_among(name, one.callees)), usual)
        handlers, named = [], list[str]()
        for caller, step in reversed(crossing.calls):
            around = self._around(caller)
            own = list(handlers_around(step, caller, around, tooling))
            handlers += [(caller, one) for one in own]
            # What a handler names comes from the call that this one only feeds.
            if not any(
                isinstance(parent, code.Call) and part in parent.arguments for parent, part in around.above(step)
            ):
                named += [one.text for handler in own for one in handler.errors]
        named = [text for text in named if is_particular(text, failure, tooling)]
        errors = [(text, bool(_NAMES_A_TIME_OUT.search(text))) for text in named]
        # Of a library that is not known, the handler's word is better than a guess.
        may_guess = failure is not usual or not named
        if may_guess and not any(is_same_error(failure.error, text) for text in named):
            errors.append((failure.error, False))
        if may_guess and contact.kind in ("network", "process") and not any(is_late for _, is_late in errors):
            errors.append((failure.time_out, True))
        for error, is_late in errors:
            taker = next((pair for pair in handlers if takes(pair[1], error, tooling)), None)
            if sketch := self._failure(function, crossing, error, taker, is_late=is_late):
                yield sketch

    def _failure(
        self,
        function: Function,
        crossing: Crossing,
        error: str,
        taker: tuple[Function, code.Handler] | None,
        *,
        is_late: bool,
    ) -> Sketch | None:
        contact, (holder, call) = crossing.contact, crossing.calls[-1]
        done, chain = self._done_before(crossing), [one for one, _ in crossing.calls]
        helpers = [one for one in chain[1:] if one.is_public]
        is_own = taker[0] is function if taker else bool(function.route or self._done_before(crossing, steps=1))
        if helpers and not is_own:
            return None
        statement, where = self._around(holder).statement(call), f"{holder.path}:{call.line}"
        if taker:
            effect = effect_of(taker[1].body)
            expected = f"the handler at line {taker[1].line} {effect.words}"
            expected += "" if taker[0] is function else f", in {taker[0].name}"
            holder, statement = (taker[0], effect.statement) if effect.statement else (holder, statement)
            rationale = f"only a failure runs the handler around {quoted(contact.callee)}"
        else:
            expected = f"{error or 'the error'} reaches {'the framework' if function.route else 'the caller'}"
            rationale = f"no handler takes it from {quoted(contact.callee)}"
        may_hang = is_late and not _NAMES_A_TIME_OUT.search(" ".join(one.text for one in call.arguments))
        if may_hang:
            rationale += ", and the call sets no time limit of its own"
        if len(chain) > 1:
            rationale += f"; it is reached through {quoted(crossing.calls[0][1].callee.text)}"
            rationale += f", at {where}" if holder is function else ""
        how = f"times out{f' with {error}' if error else ''}" if is_late else f"raises {error}" if error else "fails"
        # Without an error of its own, a time-out ends in a handler as any failure does.
        is_new = bool(error) if taker else may_hang
        is_telling = is_new if is_late else bool(taker or done or contact.kind == "network")
        signs = ("timeout", "timed out") if is_late else (error.rpartition(".")[2],) if error else ()
        return Sketch(
            function=function,
            kind="time-out" if is_late else "failure",
            input=f"{quoted(contact.text)} {how}",
            expected=expected + (f"; by then {' and '.join(done[:3])}" if done else ""),
            rationale=rationale,
            holder=holder,
            statement=statement,
            is_own_statement=bool(taker and statement in code.walk(taker[1].body)),
            signs=signs or ("mockRejected", "Promise.reject", "side_effect", "ThrowsAsync("),
            contact=contact,
            is_idle=not is_telling,
        )

    def _outside_name(self, function: Function, call: code.Call) -> str:
        module, scheme = self._shared.program.module(function.path), advice_module(function.path, "contacts").CONTACTS
        return (
            Names(function, self._around(function).nodes, module, scheme.scheme).outside(call.callee) if module else ""
        )

    def _done_before(self, crossing: Crossing, steps: int | None = None) -> list[str]:
        done = []
        for function, call in crossing.calls[:steps]:
            traits, earlier = self.traits(function), self._around(function).before(call)
            lines = {node.line for node in earlier}
            done += [f"{quoted(one.name)} has been changed" for one in traits.changes if one.line in lines]
            writes = [one for one in traits.contacts if one.kind in BOUNDARIES and one.line in lines]
            # An empty folder is not half of anything.
            writes = [one for one in writes if not one.callee.endswith("CreateDirectory")]
            done += [f"{quoted(one.text)} has run" for one in writes if _WRITES.intersection(words_of(one.text[:60]))]
        return done

    def exits(self, findings: Findings) -> Iterator[Sketch]:
        """The raises that no case reaches, and early returns of a route, a returned function or one with contacts."""
        function, around = findings.function, self._around(findings.function)
        traces = [case.lead.run.trace for case in findings.cases if case.lead]
        reached = {trace.ending.site.node for trace in traces if trace.ending}
        reached |= {one.site.node for trace in traces for one in trace.caught}
        crossings = self.crossings(function)
        failing = {one.statement for one in self.failures(function)}
        for node in around.nodes:
            if not isinstance(node, code.Raise | code.Return) or node in reached:
                continue
            above = [parent for parent, _ in around.above(node)]
            inner = next((one for one in above if isinstance(one, code.Lambda)), None)
            is_handled = any(isinstance(one, code.Handler) and failing & set(code.walk(one.body)) for one in above)
            is_again = isinstance(node, code.Raise) and (node.error is None or code.dotted(node.error).islower())
            is_telling = self._is_result(function, inner) if inner else function.route or crossings
            is_wanted = isinstance(node, code.Raise) or is_telling
            condition = " and ".join(list(around.conditions(node))[1::-1])
            if is_handled or is_again or not is_wanted or not condition:
                continue
            lines, source = {one.line for one in around.before(node)}, ending_words(node)
            lines |= {one.test.line for one in above if isinstance(one, code.If)}
            if isinstance(node, code.Raise) and self._is_caught(around, node):
                continue
            yield Sketch(
                function=function,
                kind="exit",
                input=f"{request_of(function) or 'a call'} in which {condition}",
                expected=rendering_words(node) if function.renders else source,
                rationale=f"only this leads to that {'error' if isinstance(node, code.Raise) else 'return'}"
                + (f", in the function that it defines at line {inner.line}" if inner else ""),
                holder=function,
                statement=node,
                is_own_statement=True,
                signs=(*_STATUS.findall(source), *_texts_in(node)),
                contact=next((one.contact for one in crossings if one.calls[0][1].line in lines), None),
            )

    def _is_result(self, function: Function, inner: code.Lambda | None) -> bool:
        returned = [one.value for one in function.body if isinstance(one, code.Return)]
        return inner is not None and inner in returned

    def _is_caught(self, around: Surroundings, node: Node) -> bool:
        return any(
            isinstance(parent, code.Try) and part in parent.body and any(not one.errors for one in parent.handlers)
            for parent, part in around.above(node)
        )

    def entries(self, function: Function, *, is_entry: bool) -> Iterator[Sketch]:
        """The request that a route serves, and the run from end to end of what users start."""
        request, crossings, body = request_of(function), self.crossings(function), function.body
        if not body or not (request or is_entry):
            return
        around = self._around(function)
        returns = (node for node in code.walk(body, into_functions=False) if isinstance(node, code.Return))
        ends = [node for node in returns if not any(isinstance(one, code.Handler) for one, _ in around.above(node))]
        # The main way is the one that does most, which in a form's handler is not the last.
        passed = {
            node: [one for one in crossings if around.is_by(node, one.calls[0][1])] for node in (*ends, _last(body))
        }
        last = max(passed, key=lambda node: (len(passed[node]), node.line))
        condition = around.condition(last) and f" in which {around.condition(last)}"
        expected = _last_words(last, function)
        callees = _listed([quoted(one.contact.callee) for one in passed[last]])
        if request and not function.renders:
            yield Sketch(
                function=function,
                kind="request",
                input=f"{request}{condition}, through the application",
                expected=expected,
                rationale="only a request shows that it is routed, and that its input and response are converted",
                holder=function,
                statement=last,
            )
        writes = function.route is not None and function.route.method not in ("GET", "HEAD", "OPTIONS")
        if function.renders or (callees and (is_entry or writes)):
            start = request or f"{'open' if function.renders else 'start'} {function.name} as a user does"
            yield Sketch(
                function=function,
                kind="journey",
                input=f"{start}, in a browser" if function.renders else f"{start}{condition}, with nothing stubbed",
                expected=expected + (f", after the real {callees}" if callees else ""),
                rationale="users enter here" + (", and every other case may stub what it reaches" if callees else ""),
                holder=function,
                statement=last,
            )


def _overload(function: Function | None, call: code.Call) -> Function | None:
    if function is None or not function.overloads[1:]:
        return function
    fitting = [one for one in function.overloads if takes_arguments(one, len(call.arguments), ())]
    return fitting[0] if len(fitting) == 1 else None


def _starts_a_task(node: Node) -> bool:
    return isinstance(node, code.Call) and node.callee.text.endswith(("create_task", "ensure_future", "Task.Run"))


def request_of(function: Function) -> str:
    route = function.route
    return f"{'GET' if route.method == 'ALL' else route.method} {route.address or '/'}" if route else ""


def _last(block: Sequence[Node]) -> Node:
    last = block[-1]
    inner = last.body if isinstance(last, code.Try | code.With | code.Scope) else ()
    return _last(inner) if inner else way_out((last,)) or last


def _last_words(last: Node, function: Function) -> str:
    if isinstance(last, code.Return | code.Raise):
        return rendering_words(last) if function.renders else ending_words(last)
    call = last.value if isinstance(last, code.Await) else last
    return f"ends with {quoted(call.text)}" if isinstance(call, code.Call) else "runs to its end"


def _texts_in(node: Node) -> Iterator[str]:
    """Messages and codes that are long enough to be this statement's alone."""
    constants = (one.value for one in code.walk((node,)) if isinstance(one, code.Constant))
    return (one for one in constants if isinstance(one, str) and len(one) >= _SHORTEST_SIGN)


def _listed(texts: list[str]) -> str:
    return " and ".join(list(dict.fromkeys(texts))[:3])
