"""Errors of asynchronous work that nobody gets to see."""

import re
from collections.abc import Iterator

from whichtests.cases.following.state import quoted
from whichtests.languages.vocabulary import is_among, names
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Block, Node
from whichtests.model.behaviours.definitions import Function
from whichtests.planning.analysts.concurrency.scene import Scene
from whichtests.planning.analysts.reading import bare, called, options_of, receiver_of, says
from whichtests.planning.subject import Finding

_KIND = "async error"
_BROAD = names("Exception BaseException")
_TIDYING = names("cancel close aclose destroy dispose abort unlink rm release end")
_WRITES = re.compile(
    r"\b(save|write|delete|insert|send|upload|revoke)\w*\(|\.(update|create|remove|post|put)\w*\(", re.I
)
_FAILURES = ("reject", "Reject", "side_effect", "throw ", "raise ", "Throws", "FromException")
_POOLS = names("asyncio loop executor pool task")


def swallowed(scene: Scene) -> Iterator[Finding]:
    for work, handler in _silenced(scene):
        if line := scene.changed_line((handler,)) and scene.new_line(handler, work):
            is_tidying = says(called(bare(work)), _TIDYING)
            yield scene.finding(
                _KIND,
                f"goes on when {quoted(_name(work))} fails",
                line,
                priority="HIGH",
                given=f"{quoted(work.text)} fails after it has started",
                expected=f"{scene.call} ends without an error, and its result does not pass the work off as done",
                why=f"the handler at line {handler.line} drops the error, "
                + ("but the call only tidies up" if is_tidying else "so nothing else would show a failure"),
                signs=_FAILURES,
                trigger="later work relies on that call" if is_tidying else "",
            )


def _name(work: Node) -> str:
    work = bare(work)
    return work.callee.text if isinstance(work, code.Call) else work.text


def _silenced(scene: Scene) -> Iterator[tuple[Node, Node]]:
    for node in scene.nodes:
        if isinstance(node, code.Try):
            waits = [one for one in code.walk(node.body, into_functions=False) if isinstance(one, code.Await)]
            for handler in node.handlers if waits else ():
                if all(one.text in _BROAD for one in handler.errors) and _does_nothing(handler.body):
                    yield waits[0].value, handler
        elif isinstance(node, code.Call) and called(node) == "catch" and isinstance(node.callee, code.Member):
            given = next(iter(node.arguments), None)
            parent = scene.parent(node)
            is_unused = scene.is_discarded(parent if isinstance(parent, code.Await) else node)
            if isinstance(given, code.Lambda) and _does_nothing(given.function.body, is_unused=is_unused):
                yield node.callee.owner, given


def _does_nothing(block: Block, *, is_unused: bool = False) -> bool:
    """To give a value in place of the result is to handle the error."""
    idle = (code.Scope, code.Continue, *((code.Return, code.Constant) if is_unused else ()))
    return all(isinstance(one, idle) for one in code.walk(block))


def unwatched(scene: Scene) -> Iterator[Finding]:
    for call in scene.calls:
        work, why, change = _started(scene, call)
        if work and (line := scene.new_line(call)):
            yield scene.finding(
                _KIND,
                f"reports a failure of {quoted(_name(work))}",
                line,
                priority="HIGH",
                given=f"{quoted(work.text)} fails after a wait",
                expected="the error reaches the caller or a handler, and is not left unhandled",
                why=why,
                signs=("nhandled",),
                change=change,
            )


def unawaitable(scene: Scene) -> Iterator[Finding]:
    function = scene.function
    wait = _unhandled_wait(function) if function.is_async and function.result.name == "void" else None
    if wait and (line := scene.new_line(wait)):
        yield scene.finding(
            _KIND,
            f"reports a failure of {quoted(_name(wait))}",
            line,
            priority="HIGH",
            given=f"{quoted(wait.text)} fails after a wait",
            expected="the error reaches the caller or a handler, and does not end the process",
            why="it is asynchronous but returns nothing, so no caller can await it or catch its errors",
            signs=("nhandled",),
            change="return a task, or catch its errors",
        )


def _started(scene: Scene, call: code.Call) -> tuple[Node | None, str, str]:
    """The work that a call starts and nobody waits for, with the reason and the remedy."""
    first, name = next(iter(call.arguments), None), quoted(call.callee.text)
    if called(call) in scene.hazards.ignore_results and isinstance(first, code.Lambda) and first.function.is_async:
        return (
            _unhandled_wait(first.function),
            f"{name} does not wait for its function",
            "await that work, or catch its errors",
        )
    if not scene.is_discarded(call):
        return None, "", ""
    if called(call) in scene.hazards.spawners and (says(receiver_of(call), _POOLS) or not receiver_of(call)):
        callee = _own(scene, first.callee if isinstance(first, code.Call) else first) if first else None
        callee = first.function if isinstance(first, code.Lambda) and first.function.converts else callee
        is_handled = callee and any(isinstance(one, code.Try) and one.handlers for one in code.walk(callee.body))
        return (
            None if is_handled else first,
            f"what {name} gives is not kept",
            f"keep what {name} gives, and look at its result",
        )
    callee = _own(scene, call.callee)
    if callee and callee.is_async and not callee.is_generator and not callee.wrapped_by:
        if not scene.hazards.starts_when_called:
            return call, f"{name} is not awaited, so it never runs", f"await {name}"
        if _unhandled_wait(callee):
            return call, f"{name} is neither awaited nor given a handler", f"await {name}, or catch its errors"
    return None, "", ""


def _own(scene: Scene, callee: Node) -> Function | None:
    name, function = code.dotted(callee), scene.function
    if function.owner and name.startswith((f"{function.receiver}.", f"{function.owner.name}.")):
        return function.owner.methods.get(name.partition(".")[2])
    found = scene.module.definitions.get(name)
    return found if isinstance(found, Function) else None


def _unhandled_wait(function: Function) -> Node | None:
    nodes = list(code.walk(function.body, into_functions=False))
    handled = {one for node in nodes if isinstance(node, code.Try) and node.handlers for one in code.walk((node,))}
    waits = (one.value for one in nodes if isinstance(one, code.Await) and one not in handled)
    return next((one for one in waits if called(one) != "catch"), None)


def joined(scene: Scene) -> Iterator[Finding]:
    """Tasks that only read leave nothing behind when one of them fails."""
    for call in (one for one in scene.calls if one.arguments):
        name = scene.outside(call)
        is_joined = is_among(name, scene.hazards.joiners)
        settles = is_among(name, scene.hazards.settlers) or (is_joined and "return_exceptions" in options_of(call))
        if not (settles or (is_joined and _WRITES.search(call.text))) or not (line := scene.new_line(call)):
            continue
        tasks, parent = quoted(call.arguments[0].text), scene.parent(call)
        if not settles:
            expected, effect = "it fails with that error, and nothing is left half done", "fails while the others go on"
        elif isinstance(parent, code.Await) and scene.is_discarded(parent):
            expected, effect = "the others complete, and no error is raised", "drops their errors"
        else:
            expected, effect = (
                "the others complete, and the error is not taken for a result",
                "raises no error of theirs",
            )
        yield scene.finding(
            _KIND,
            f"copes when one task of {tasks} fails",
            line,
            priority="HIGH" if settles else "MED",
            given=f"one task of {tasks} fails while another is still running",
            expected=expected,
            why=f"{quoted(call.callee.text)} {effect}",
            signs=_FAILURES,
        )
