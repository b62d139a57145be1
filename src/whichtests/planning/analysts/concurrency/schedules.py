"""Timers, time limits and queues: when work starts, how much of it runs at once, and whether it stops."""

import re
from collections.abc import Iterator

from whichtests.cases.following.state import quoted
from whichtests.cases.surroundings import effect_of
from whichtests.languages.vocabulary import is_among, names
from whichtests.model.behaviours import code
from whichtests.planning.analysts.concurrency.scene import OVERLAP, Scene
from whichtests.planning.analysts.reading import called, receiver_of, says
from whichtests.planning.subject import Finding

_RUNNING = re.compile(r"(?:pending|active|running|in_?flight|busy)(?:_?count|\.size|\.length)?\)?$", re.I)
_LIMIT = re.compile(r"concurren|max_?(?:workers|parallel|connections|active|in_?flight)", re.I)
_LIMITERS = names("Semaphore SemaphoreSlim BoundedSemaphore pLimit ThreadPoolExecutor")
_CLOCKS = ("FakeTimers", "advanceTimers", "timers.tick", "clock.tick", "freeze", "delay(", "sleep(", ".Advance(")


def timers(scene: Scene) -> Iterator[Finding]:
    for call in scene.calls:
        name, position = called(call), scene.hazards.timers.get(called(call))
        if position is None or len(call.arguments) <= max(position, 1):
            continue
        delay, work = call.arguments[position], call.arguments[0 if position else 1]
        # `setTimeout(resolve, ms)` is a sleep, and a delay of 0 only yields.
        if delay.text == "0" or re.fullmatch(r"r|res|resolve|\(\) => resolve\(\)", work.text):
            continue
        if line := scene.new_line(delay) or (not _had(scene, name) and scene.new_line(call)):
            effect = effect_of(_acts(work)).words.removesuffix(", then goes on").replace("goes on", "runs")
            repeats = name in scene.hazards.repeaters
            yield scene.finding(
                "timer",
                f"fires {'every' if repeats else 'after'} {quoted(delay.text)}",
                line,
                priority="MED",
                given=f"{scene.call} on a fake clock, moved to just before {quoted(delay.text)} and then to it",
                expected=f"nothing at first; then the timer {effect}, once{' each period' if repeats else ''}",
                why=f"{quoted(call.callee.text)} runs it after the call has returned",
                signs=_CLOCKS,
            )


def _acts(work: code.Node) -> code.Block:
    if not isinstance(work, code.Lambda):
        return (code.Call(work, text=work.text),)
    return tuple(one.value or one if isinstance(one, code.Return) else one for one in work.function.body)


def stopped_timers(scene: Scene) -> Iterator[Finding]:
    for call in (one for one in scene.calls if called(one) in scene.hazards.timer_stoppers and one.arguments):
        if line := scene.new_line(call):
            timer, condition = quoted(call.arguments[0].text), scene.around.condition(call)
            when = (
                f" and {condition}" if condition and call.arguments[0].text not in condition.partition(" ")[0] else ""
            )
            yield scene.finding(
                "timer",
                f"stops {timer}",
                line,
                priority="MED",
                given=f"{scene.call} while {timer} is pending{when}; then a fake clock moved past its delay",
                expected="the stopped timer's function does not run",
                why=f"a test that does not wait passes just as well without {quoted(call.text)}",
                signs=_CLOCKS,
            )


def _had(scene: Scene, name: str) -> bool:
    return scene.old is not None and any(called(one) == name for one in scene.old.calls)


def deadlines(scene: Scene) -> Iterator[Finding]:
    for call in scene.calls:
        is_race = called(call) == "race" and any(
            re.search("timeout|deadline", one.text, re.I) for one in call.arguments
        )
        if not (is_race or is_among(scene.outside(call), scene.hazards.deadlines)) or not call.arguments:
            continue
        if not _had(scene, called(call)) and (line := scene.new_line(call)):
            attempt = next(
                (one for one, part in scene.around.above(call) if isinstance(one, code.Try) and part in one.body), None
            )
            handler = next(iter(attempt.handlers), None) if attempt else None
            ending = (
                f"the handler at line {handler.line} {effect_of(handler.body).words}"
                if handler
                else "it ends with a time-out"
            )
            yield scene.finding(
                "time-out",
                "gives up on work that never ends",
                line,
                priority="HIGH",
                given=f"the work under {quoted(call.text)} never ends",
                expected=f"at the limit, {ending}",
                why="work that ends in time never shows whether the limit holds",
                signs=("imeout", "timed out"),
            )


def blocking(scene: Scene) -> Iterator[Finding]:
    for call in scene.calls:
        if (
            scene.holder(call).is_async
            and is_among(scene.outside(call), scene.hazards.blocking)
            and (line := scene.new_line(call))
        ):
            name = quoted(call.callee.text)
            yield scene.finding(
                "contention",
                f"lets other tasks run during {name}",
                line,
                priority="HIGH",
                given=f"{scene.call} beside a second task, with {name} held until that task has run",
                expected="both end",
                why=f"{name} blocks {scene.hazards.blocked}",
                signs=OVERLAP,
                change=f"await an asynchronous form of {name}, or run it in a thread",
            )


def waits(scene: Scene) -> Iterator[Finding]:
    for node in scene.nodes if scene.hazards.waits else ():
        is_wait = isinstance(node, code.Call | code.Member) and re.search(scene.hazards.waits, node.text)
        is_known_to_be_done = (
            any(re.search("WhenAll|WaitAll|IsCompleted", one.text) for one in scene.around.before(node))
            if is_wait
            else False
        )
        if is_wait and not is_known_to_be_done and (line := scene.new_line(node)):
            yield scene.finding(
                "deadlock",
                f"ends although {quoted(node.text)} has to wait",
                line,
                priority="MED",
                given=f"{scene.call} on a scheduler with one thread, with that task ending later",
                expected="it ends, and a failure of the task is raised as callers expect it",
                why=f"{quoted(node.text)} holds {scene.hazards.blocked} that the task may need",
                signs=("deadlock", "SynchronizationContext"),
            )


def capacity(scene: Scene) -> Iterator[Finding]:
    for node in scene.nodes:
        limit = None
        if isinstance(node, code.Compare) and node.operator in code.ORDERINGS:
            pairs = ((node.left, node.right), (node.right, node.left))
            limit = next(
                (most for count, most in pairs if _RUNNING.search(count.text) and _LIMIT.search(most.text)), None
            )
        elif isinstance(node, code.Call) and called(node) in _LIMITERS:
            limit = next((one.value if isinstance(one, code.Entry) else one for one in node.arguments), None)
        is_known = isinstance(node, code.Call) and _had(scene, called(node))
        if limit and limit.text != "1" and (line := scene.new_line(limit if is_known else node)):
            yield scene.finding(
                "contention",
                f"runs no more than {quoted(limit.text)} at once",
                line,
                priority="HIGH",
                given=f"one task more than {quoted(limit.text)}, each held until the test lets it go",
                expected="the last starts only when another has ended, also if that one fails",
                why=f"{quoted(node.text)} only counts when the tasks overlap",
                signs=OVERLAP,
            )


def unfinished(scene: Scene) -> Iterator[Finding]:
    """A place in a queue that is given back only when the work succeeds."""
    counted = [
        one for one in scene.assignments if _RUNNING.search(one.target.text) and isinstance(one.value, code.Operation)
    ]
    pairs: list[tuple[code.Node, code.Node]] = [
        (up, down)
        for up in counted
        for down in counted
        if up.target.text == down.target.text and "+" in up.text and "-" in down.text
    ]
    takes = [one for one in scene.calls if called(one) == "get" and says(receiver_of(one), names("queue q jobs"))]
    pairs += [(take, one) for take in takes for one in scene.calls if one.text == f"{receiver_of(take)}.task_done()"]
    for start, end in pairs:
        if any(scene.is_in_cleanup(other) for first, other in pairs if first is start):
            continue
        earlier = scene.around.before(end)
        handled = {
            one for node in earlier if isinstance(node, code.Try) and node.handlers for one in code.walk((node,))
        }
        between = (one for one in earlier if one.line > start.line and one not in handled)
        work = next((one for one in between if isinstance(one, code.Await | code.Call)), None)
        if work and (line := scene.new_line(end, start, work)):
            yield scene.finding(
                "queue",
                "goes on with the queue after a task fails",
                line,
                priority="HIGH",
                given=f"{quoted(work.text)} fails for the first of two tasks",
                expected="the second task runs, and the queue ends up idle",
                why=f"an error skips {quoted(end.text)}, so the first task counts as running for ever",
                signs=("fail",),
                change=f"move {quoted(end.text)} into a `finally`",
            )
