"""Bypass: the decorators, middleware and injected users that stand before a handler."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whichtests.cases.following.state import quoted
from whichtests.cases.traits.words import security_of
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Class, Definition, Function, Module, Variable
from whichtests.planning.analysts.reading import called, says
from whichtests.planning.analysts.security import grounds
from whichtests.planning.analysts.security.scene import Scene
from whichtests.planning.routes import routes_of
from whichtests.planning.subject import Finding, TouchedFile

_GATE = re.compile(
    r"(?:login|auth\w*|permission|admin|staff|roles?|jwt|token|sudo|superuser)_?(?:required|guard|middleware)"
    r"|(?:requires?|ensure|is|check|verify|must_?be)_?(?:auth|logg|login|sign|admin|role|perm|user|token|sudo|scope)"
    r"|^(?:authorize|authenticate|auth|protect|roles|jwt|basicAuth|bearerAuth)(?:_read|Token| =|$)|user_passes_test"
    r"|current_?(?:active_)?\w*user",
    re.I,
)
_OF_RANK = re.compile(r"admin|staff|role|perm|superuser|scope|passes_test", re.I)
_OPEN = names("""
    login signin signup register health healthz ping status public webhook callback reset recover recovery forgot token
    verify open docs index home about logout auth
""")
_WAYS_IN = names("auth oauth login signin callback")
_SIGNS = ("401", "403", "/login", "nauthori", "nauthenticated", "nonymous", "requires_log", "Forbid")
_FEWEST_GUARDED_FELLOWS = 2
_SUDO = grounds.Ground("authentication", "an unconfirmed session", "from a user who has not confirmed who they are")


class _Door(NamedTuple):
    name: str
    """Its route, or else its function."""
    request: str
    gates: list[str]
    lines: Sequence[int]
    """Those that declare it."""
    function: Function | None = None


def gates_of(function: Function, module: Module) -> list[str]:
    injected = [one.default for one in function.parameters if one.default and "Depends" in one.default.text]
    parts = list(code.walk((*function.decorators, *injected), into_functions=False))
    spelled = [one.name for one in parts if isinstance(one, code.Name | code.Member)]
    spelled += [one.text for one in parts if isinstance(one, code.Entry) and one.text.startswith("Roles")]
    if function.route:
        spelled += [one.type.name for one in function.parameters if one.type.name.startswith("Current")]
        own = (one for one in module.registrations if (one.method, one.address) == function.route)
        spelled += [name for one in own for name in one.middleware]
    return _among(spelled)


def _among(spelled: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(one for one in spelled if _GATE.search(one if " = " in one else one.rpartition(".")[2])))


def _doors(module: Module | None, symbols: Sequence[str]) -> dict[str, _Door]:
    if not module:
        return {}
    middleware = {one.line: one.middleware for one in module.registrations}
    doors = []
    for served in routes_of(module):
        function, lines = served.function, range(served.line, served.end_line + 1)
        found = gates_of(function, module) if function else _among(middleware[served.line])
        doors.append(_Door(served.request, served.request, found, lines[:1] if function else lines, function))
    for view in (one for one in module.functions if not one.route and one.is_public):
        if "request" in (one.name for one in view.parameters[:1]) and not view.converts:
            doors.append(_Door(view.name, f"a request to {view.name}", gates_of(view, module), [view.line], view))
    for name in dict.fromkeys(symbol.partition(".")[0] for symbol in symbols):
        if parts := list(code.walk(_before_all(module.definitions.get(name)))):
            found = _among([code.dotted(one) for one in parts])
            doors.append(_Door(name, f"a request to {name}", found, sorted({one.line for one in parts})))
    return {door.name: door for door in doors}


def _before_all(found: Definition | None) -> code.Block:
    """What a class of views, or a router, puts before all of its handlers."""
    if isinstance(found, Class):
        listed = found.statics.get("permission_classes")
        bases = [one for one in found.bases if re.search(r"View(Set)?$|(Required|Test)Mixin$", one.text)]
        return (*bases, *([listed.value] if listed else ()))
    is_router = isinstance(found, Variable) and called(found.value).endswith("Router")
    return (found.value,) if is_router and isinstance(found, Variable) else ()


def gates(file: TouchedFile, scenes: Sequence[Scene]) -> Iterator[Finding]:
    """`scenes` are those of the file."""
    doors, before = _doors(file.module, file.symbols), _doors(file.old_module, file.symbols)
    by_function = {scene.function: scene for scene in scenes}
    added: dict[str, list[tuple[_Door, int]]] = {}
    for door in doors.values():
        scene = by_function.get(door.function) if door.function else None
        if (door.function and not scene) or not (line := _changed_line(file, door, scene)):
            continue
        had = before[door.name].gates if door.name in before else None
        if scene and scene.old and had is None:
            had = gates_of(scene.old.function, scene.old.module)
        known = {one.rpartition(".")[2] for one in had or ()}
        # On the way in, `authenticate` signs somebody in and keeps nobody out.
        known |= {"authenticate", "authorize"} if says(door.name, _WAYS_IN) else set()
        new = [one for one in door.gates if one.rpartition(".")[2] not in known]
        has_own = scene and (scene.refusals or any(security_of(called(one)) for one in scene.calls))
        if new:
            added.setdefault(next((one for one in new if _OF_RANK.search(one)), new[0]), []).append((door, line))
        elif had and not has_own and not _is_a_helper(scene) and (lost := _lost(had, door.gates)):
            why = f"the change removes {quoted(lost)}, and the handler has no check of its own"
            expected = "a refusal, as before; if it is meant to be open now, an answer with nobody's private data"
            yield _finding(file, [door], line, lost, "still refuses", expected, why)
        elif had is None and not door.gates and not has_own:
            yield from _missing(file, door, line, list(doors.values()))
    for gate, rows in added.items():
        expected = f"{quoted(gate)} turns it away, and the handler does not run"
        why = f"a test with good credentials passes just as well without {quoted(gate)}"
        yield _finding(file, [door for door, _ in rows], rows[0][1], gate, "refuses", expected, why)


def _is_a_helper(scene: Scene | None) -> bool:
    """It has no route of its own, and a handler of its file calls it."""
    if scene is None or scene.function.route:
        return False
    return any(code.dotted(call.callee) == scene.function.name for one in scene.fellows for call in one.calls)


def _lost(had: list[str], has: list[str]) -> str:
    """One gate in place of another of its rank is no loss."""
    of_rank = [one for one in had if _OF_RANK.search(one)]
    return of_rank[0] if of_rank and not any(map(_OF_RANK.search, has)) else "" if has else had[0]


def _changed_line(file: TouchedFile, door: _Door, scene: Scene | None) -> int:
    if scene:
        return scene.changed_line(scene.function.decorators) or scene.nearest_change(scene.function.line)
    return next((line for line in door.lines if line in file.added or line in file.removed), 0)


def _missing(file: TouchedFile, door: _Door, line: int, doors: list[_Door]) -> Iterator[Finding]:
    def is_open(one: _Door) -> bool:
        is_signing_up = one.name.startswith("POST ") and one.name.rstrip("/").endswith("/users")
        named = f"{one.name} {one.function.name if one.function else ''}"
        return is_signing_up or says(named, _OPEN) or "/" not in one.name

    fellows = [one.gates for one in doors if one is not door and not is_open(one)]
    if len(fellows) >= _FEWEST_GUARDED_FELLOWS and all(fellows) and not is_open(door):
        gate = min((one[0] for one in fellows), key=lambda one: bool(_OF_RANK.search(one)))
        why = f"the {len(fellows)} other private routes of this file have a guard, and this one has none"
        finding = _finding(file, [door], line, gate, "refuses", "a refusal, and the handler does not run", why)
        finding.needs_change = f"put {quoted(gate)} on {door.request}"
        yield finding


def _finding(
    file: TouchedFile, doors: list[_Door], line: int, gate: str, verb: str, expected: str, why: str
) -> Finding:
    ground = _SUDO if "sudo" in gate else grounds.ROLE if _OF_RANK.search(gate) else grounds.ANONYMOUS
    return Finding(
        priority="CRIT",
        level="integration",
        kind=ground.kind,
        title=f"{verb} {ground.who}",
        path=file.path,
        line=line,
        input=f"{', '.join(door.request for door in doors)}{', each' if doors[1:] else ''} {ground.how}",
        expected=expected,
        rationale=why,
        function=doors[0].function,
        symbol=doors[0].name,
        is_security=True,
        signs=_SIGNS,
    )
