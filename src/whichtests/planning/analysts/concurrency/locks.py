"""Locks: their order, taking one twice, letting one go, and what waits while one is held."""

from collections.abc import Iterator

from whichtests.cases.following.state import quoted
from whichtests.languages.vocabulary import is_among
from whichtests.model.behaviours import code
from whichtests.planning.analysts.concurrency.scene import OVERLAP, Hold, Scene, holds, releases_after
from whichtests.planning.analysts.reading import Body, called
from whichtests.planning.subject import Finding


def _nested(body: Body) -> Iterator[tuple[Hold, Hold]]:
    held = list(holds(body))
    return ((outer, inner) for outer in held for inner in held if inner.taking in outer.inside)


def order(scene: Scene) -> Iterator[Finding]:
    parameters = {one.name for one in scene.function.parameters} | {scene.function.receiver}
    for outer, inner in _nested(scene):
        if outer.lock == inner.lock or not (line := scene.changed_line((inner.taking, outer.taking))):
            continue
        (first, _, field), (second, _, same) = outer.lock.partition("."), inner.lock.partition(".")
        both = f"{quoted(outer.lock)} and then {quoted(inner.lock)}"
        reverse = (
            one for one in scene.fellows if any((a.lock, b.lock) == (inner.lock, outer.lock) for a, b in _nested(one))
        )
        if fellow := next(reverse, None):
            other, why = quoted(fellow.function.name), f"it takes {both}, and {fellow.function.name} does the reverse"
        elif field and field == same and {first, second} <= parameters:
            other, why = f"the same with `{first}` and `{second}` swapped", f"it takes {both}, whichever they are"
        else:
            continue
        yield scene.finding(
            "deadlock",
            f"does not deadlock over {quoted(outer.lock)} and {quoted(inner.lock)}",
            line,
            priority="CRIT",
            given=f"{scene.call} and {other} at once, each holding its first lock before either takes its second",
            expected="both end",
            why=why,
            signs=("deadlock",),
            change="take the two locks in one fixed order everywhere",
        )


def reentry(scene: Scene) -> Iterator[Finding]:
    function = scene.function
    for hold in holds(scene):
        for call in (one for one in hold.inside if isinstance(one, code.Call)):
            name = code.dotted(call.callee)
            if function.owner and name.startswith(f"{function.receiver}."):
                name = function.owner.name + name.removeprefix(function.receiver)
            callee = next((one for one in scene.fellows if one.function.name == name), None)
            if not callee or all(one.lock != hold.lock for one in holds(callee)) or not _is_plain(scene, hold):
                continue
            if line := scene.changed_line((call, hold.taking)):
                yield scene.finding(
                    "deadlock",
                    f"does not wait for its own {quoted(hold.lock)}",
                    line,
                    priority="CRIT",
                    given=f"one {scene.call} that gets to {quoted(call.text)}, with a time limit",
                    expected="it ends",
                    why=f"{name} takes {quoted(hold.lock)}, which is already held and cannot be taken twice",
                    signs=("deadlock",),
                    change=f"call {quoted(call.callee.text)} outside the lock, or a form of it that takes none",
                )


def _is_plain(scene: Scene, hold: Hold) -> bool:
    made = [scene.names.outside(code.Name(hold.lock))]
    made += [scene.outside(hold.taking)] if isinstance(hold.taking, code.Call) else []
    for fellow in scene.fellows:
        given = (one.value for one in fellow.assignments if one.target.text == hold.lock)
        made += [fellow.outside(one) for one in given if isinstance(one, code.Call)]
    return any(is_among(one, scene.hazards.plain_locks) for one in made)


def releases(scene: Scene) -> Iterator[Finding]:
    for hold in (one for one in holds(scene) if one.is_manual):
        ends = releases_after(scene, hold.taking)
        work = next((one for one in hold.inside if isinstance(one, code.Call)), None)
        if ends and work and (line := scene.new_line(hold.taking, *ends, work)):
            is_safe = any(map(scene.is_in_cleanup, ends))
            yield scene.finding(
                "deadlock",
                f"lets go of {quoted(hold.lock)} after a failure",
                line,
                priority="MED" if is_safe else "HIGH",
                given=f"{quoted(work.text)} fails once; then {scene.call} again",
                expected="the second call gets the lock, and ends",
                why=f"{quoted(ends[0].text)} " + ("must run on that way too" if is_safe else "is skipped by an error"),
                signs=("locked", "release", "CurrentCount"),
                change="" if is_safe else f"move {quoted(ends[0].text)} into a `finally`",
            )


def contention(scene: Scene) -> Iterator[Finding]:
    slow = {one.text for one in scene.touched.traits.contacts if one.kind in ("network", "process")}
    for hold in holds(scene):
        calls = (one for one in hold.inside if isinstance(one, code.Call))
        wait = next((one for one in calls if one.text in slow or called(one).lower() == "sleep"), None)
        if wait and (line := scene.new_line(wait, hold.taking)):
            yield scene.finding(
                "contention",
                f"serves a second caller after a slow {quoted(wait.callee.text)}",
                line,
                priority="MED",
                given=f"{scene.call} twice at once, with the first held in {quoted(wait.text)} and then failed",
                expected=f"the second waits for {quoted(hold.lock)}, and then ends normally",
                why=f"{quoted(hold.lock)} is held for as long as that call takes",
                signs=OVERLAP,
            )
