"""Races: a second call that comes in between a read and the write that relies on it."""

import re
from collections.abc import Iterator

from whichtests.cases.concurrency import races
from whichtests.cases.following.state import quoted
from whichtests.cases.surroundings import ending_words, way_out
from whichtests.languages.table import has_threads
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Function
from whichtests.planning.analysts.concurrency.scene import OVERLAP, Scene, holds
from whichtests.planning.analysts.reading import bare, called, names_in, says
from whichtests.planning.subject import Finding

_FINDS = names("find get first filter exists query select scalar")
_CREATES = names("create insert add save")
_SAVES = names("save commit update")
_CACHES = names("cache caches cached memo")
_SERIALISED = re.compile(
    r"for_update|FOR UPDATE|\bF\(|\$inc|IntegrityError|get_or_create|upsert|Serializable|11000|ConcurrencyException"
)
_STORE = re.compile(r"^(?:session|db|crud)\.|\.query\b")
_UNIQUE = re.compile(r"\b(?:email|username|slug)\b", re.I)


def in_memory(scene: Scene) -> Iterator[Finding]:
    for race in races(scene.module, scene.function) if scene.touched.traits.changes else ():
        state, writes = race.state, _writes(scene, race.state)
        update = next((one for one in writes if _relies_on(scene, one, state)), None)
        check, decided = _check_before(scene, writes, state)
        if not (write := update or decided):
            continue
        read = check or next((one for one in scene.sources(write) if _reads(one, state)), write)
        hold = next((one for one in holds(scene) if write in one.inside), None)
        pause = _pause(scene, read, write)
        is_threaded = has_threads(scene.function.path) and not scene.holder(write).is_async
        is_open = (pause or is_threaded) and not race.is_guarded and not _is_called_under_a_lock(scene, scene.function)
        if not (hold or is_open) or not (line := scene.new_line(write, read, hold.taking if hold else pause)):
            continue
        given = f"{scene.call} twice, " + ("from two threads" if is_threaded else "the second before the first ends")
        remedy = f"read and write {quoted(state)} under one lock{', or with no wait in between' if pause else ''}"
        seen = f"the second call's {quoted(read.text)} sees what the first one stored"
        yield scene.finding(
            "race",
            f"lets one call at a time past {quoted(hold.lock)}"
            if hold
            else f"keeps {quoted(state)} right under two calls at once",
            line,
            priority="CRIT" if update and not hold else "HIGH",
            given=given + (f", with {quoted(pause.text)} held until both have started" if pause and not hold else ""),
            expected=seen if check else f"{quoted(state)} has both updates",
            why=race.rationale,
            signs=OVERLAP,
            change="" if hold else remedy,
            trigger="" if hold else _doubt(scene, state, is_update=bool(update), is_threaded=is_threaded),
        )


def _is_called_under_a_lock(scene: Scene, function: Function, depth: int = 2) -> bool:
    """Whether it is private, and each of its callers in this file holds one."""
    name = function.name.rpartition(".")[2]
    calls = [(body, one) for body in scene.fellows for one in body.calls if called(one) == name]
    return bool(depth and calls and not function.is_public) and all(
        any(call in hold.inside for hold in holds(body)) or _is_called_under_a_lock(scene, body.function, depth - 1)
        for body, call in calls
    )


def _doubt(scene: Scene, state: str, *, is_update: bool, is_threaded: bool) -> str:
    """What would have to be so for the race to matter. Empty if it does."""
    if not is_update and says(state, _CACHES):
        return f"to work out an entry of {quoted(state)} twice becomes costly, or gives two results"
    if not state.startswith(f"{scene.function.receiver}."):
        return ""
    held = (one for fellow in scene.fellows for hold in holds(fellow) for one in hold.inside)
    if any(code.dotted(one) == state for one in held):
        return ""
    if is_threaded:
        return "" if is_update and _is_a_service(scene) else "two threads share one instance"
    return "" if is_update or _is_a_service(scene) else "two callers share one instance"


def _is_a_service(scene: Scene) -> bool:
    shared = names("cache pool client service manager store registry queue connection limiter repository provider")
    return says(scene.function.name.partition(".")[0], shared)


def _reads(node: Node, state: str) -> bool:
    return any(code.dotted(one) == state for one in code.walk((node,), into_functions=False))


def _writes(scene: Scene, state: str) -> list[Node]:
    stores = [one for one in scene.assignments if _reads(one.target, state)]
    changes = [one for one in scene.calls if called(one) in scene.contacts.mutators and _reads(one.callee, state)]
    return sorted([*stores, *changes], key=lambda node: node.line)


def _relies_on(scene: Scene, write: Node, state: str) -> bool:
    """Whether it stores a sum or a difference of the old value."""
    given = (write.value,) if isinstance(write, code.Assign) else getattr(write, "arguments", ())
    sums = [one for one in code.walk(given, into_functions=False) if isinstance(one, code.Operation)]
    return any(
        one.operator in ("+", "-", "+=", "-=") and any(_reads(part, state) for part in (one, *scene.sources(one)))
        for one in sums
    )


def _check_before(scene: Scene, writes: list[Node], state: str) -> tuple[Node | None, Node | None]:
    for choice in (one for one in scene.nodes if isinstance(one, code.If)):
        if any(_reads(one, state) for one in (choice.test, *scene.sources(choice.test))):
            inside = set(code.walk(choice.then + choice.otherwise))
            for write in writes:
                is_decided = write in inside or (way_out(choice.then) and write.line > choice.line)
                if is_decided and scene.holder(write) is scene.holder(choice):
                    return choice.test, write
    return None, None


def _pause(scene: Scene, read: Node, write: Node) -> Node | None:
    """A wait that lies on the way from the one to the other."""
    stored = code.walk((write,), into_functions=False)
    on_the_way = [*(one for one in scene.around.before(write) if one.line > read.line), *stored]
    is_here = scene.holder(write)
    return next((one for one in on_the_way if isinstance(one, code.Await) and scene.holder(one) is is_here), None)


def in_storage(scene: Scene) -> Iterator[Finding]:
    """Two requests share the database even where they share no memory."""
    if any(_SERIALISED.search(one.text) for one in scene.nodes) or any(holds(scene)):
        return
    stored = {one.line for one in scene.touched.traits.contacts if one.kind == "database"}
    for fetch in scene.assignments:
        value = bare(fetch.value)
        if not isinstance(value, code.Call) or not isinstance(fetch.target, code.Name):
            continue
        if says(called(value), _FINDS) and (value.line in stored or _STORE.search(value.text)):
            yield from _lost_update(scene, fetch.target.name, value)
            yield from _duplicate(scene, fetch.target.name, value)


def _lost_update(scene: Scene, record: str, fetch: code.Call) -> Iterator[Finding]:
    stored = {one.line for one in scene.touched.traits.contacts if one.kind == "database"}
    for write in scene.assignments:
        field = code.dotted(write.target)
        if not field.startswith(f"{record}.") or not _relies_on(scene, write, field):
            continue
        save = next(
            (
                one
                for one in scene.calls
                if one.line > write.line and says(called(one), _SAVES) and (called(one) in _SAVES or one.line in stored)
            ),
            None,
        )
        if save and (line := scene.new_line(write)):
            yield scene.finding(
                "race",
                f"loses no update of {quoted(field)}",
                line,
                priority="CRIT",
                given=f"{scene.call} twice for one record, both past {quoted(fetch.text)} before either saves",
                expected=f"the stored {quoted(field)} has both updates",
                why=f"{quoted(write.text)} works on a copy, and {quoted(save.text)} writes over what came in between",
                signs=OVERLAP,
                change=f"update {quoted(field)} in the database itself, or lock the row when it is read",
            )


def _duplicate(scene: Scene, record: str, fetch: code.Call) -> Iterator[Finding]:
    key = _UNIQUE.search(" ".join(one.text for one in fetch.arguments))
    for choice in (one for one in scene.nodes if isinstance(one, code.If) and one.line >= fetch.line):
        is_taken = re.fullmatch(rf"{re.escape(record)}( is not (None|null)| !==? null)?", choice.test.text)
        refusal = way_out(choice.then)
        later = (one for one in scene.calls if one.line > (refusal or choice).line and record not in names_in(one))
        create = next((one for one in later if says(called(one), _CREATES) and "dict" not in called(one)), None)
        if key and is_taken and refusal and create and (line := scene.new_line(choice.test, fetch)):
            yield scene.finding(
                "race",
                f"gives one {key[0]} to only one of two requests at once",
                line,
                priority="HIGH",
                given=f"{scene.call} twice with one {key[0]}, both past {quoted(fetch.text)} before either writes",
                expected=f"one record has it, and the other request {ending_words(refusal)}",
                why=f"nothing holds between the check and {quoted(create.text)}",
                signs=OVERLAP,
                change=f"answer the error of a unique constraint on {key[0]} as the check does",
            )
