"""Other values for one place of an input, drawn from what the code held it against."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from whichtests.cases.following.results import as_recipe
from whichtests.cases.following.trace import RECEIVER, Place, State
from whichtests.cases.inputs.places import ABSENT, at, type_at
from whichtests.cases.inputs.samples import Samples, emptied, family_of
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Class, Function
from whichtests.model.behaviours.recipes import Arguments, Callback, Construction, Made, Recipe, Reference, Step
from whichtests.model.behaviours.values import UNDEFINED, Instance, UnknowableError, Value

_MEMBERS_TRIED = 3
_MAX_STEPS = 2
_MOST_WORDS = 3
_LONGEST_CONSTANT = 60
_OTHER_TEXTS = ("other", "123", "ABC", " ", "a b", "a-1!", "Abcdef12!")
_OTHER_NUMBERS = (0, 1, -1, 1.5, 100)


def alternatives(
    samples: Samples, function: Function, arguments: Arguments, place: Place, hints: Sequence[Value]
) -> Iterator[Recipe]:
    """The likeliest to matter first. Some may lie outside the place's type."""
    type_, current = type_at(samples, function, arguments, place), at(arguments, place)
    name = str(place[-1])
    usual = samples.value(type_, name) if current is ABSENT or current is None or current is UNDEFINED else current
    for hint in hints:
        yield from _from_hint(samples, usual, hint, lambda key: _part(samples, function, arguments, (*place, key)))
    yield usual
    yield from samples.others(type_, name)
    if (empty := emptied(usual)) is not None:
        yield empty
    yield from _near(usual)


def _part(samples: Samples, function: Function, arguments: Arguments, place: Place) -> Recipe:
    return samples.value(type_at(samples, function, arguments, place), str(place[-1]))


def _from_hint(samples: Samples, usual: Recipe, hint: Value, part: Callable[[object], Recipe]) -> Iterator[Recipe]:
    semantics = samples.names.semantics
    if isinstance(hint, Class):
        yield from [] if hint.is_abstract or not hint.is_reachable else [samples.instance(hint, 1)]
        return
    try:
        yield from semantics.samples(hint)
        known = as_recipe(hint, semantics) if not isinstance(hint, Instance) else ABSENT
    except UnknowableError:
        return
    content = known.content if isinstance(known, Made) and known.kind in ("set", "keyed") else known
    if isinstance(content, list | tuple | dict):
        plain = [one for one in content if not isinstance(one, list | tuple | dict)]
        for member in plain[:_MEMBERS_TRIED]:
            yield from _around(usual, member, part) if isinstance(usual, list | dict) else [member]
        yield from [known] if family_of(known) == family_of(usual) else []
    elif known is not ABSENT and not (isinstance(known, str) and _is_prose(known)):
        yield from _around(usual, known, part)


def _is_prose(text: str) -> bool:
    """Part of a message that quotes the input, or the source of a pattern: nothing that the input should equal."""
    return len(text.split()) > _MOST_WORDS or len(text) > _LONGEST_CONSTANT


def _around(usual: Recipe, known: Recipe, part: Callable[[object], Recipe]) -> Iterator[Recipe]:
    """Values that equal a constant, hold it, or lack it."""
    if isinstance(usual, Made) and usual.kind in ("set", "keyed", "path", "object"):
        yield from (
            Made(usual.kind, one) for one in _around(usual.content, known, part) if type(one) is type(usual.content)
        )
    elif isinstance(usual, dict) and type(known) in (str, int):
        yield (
            {key: item for key, item in usual.items() if key != known}
            if known in usual
            else usual | {known: part(known)}
        )
    elif isinstance(usual, list | tuple) and known is not None:
        yield type(usual)([*usual, known])
    elif isinstance(usual, str) and family_of(known) == "char":
        yield from _around(usual, chr(known.content), part)
    elif isinstance(usual, str) and type(known) is int and 32 <= known < 127 and not chr(known).isalnum():
        # Parsers compare character codes.
        yield from _around(usual, chr(known), part)
    elif isinstance(usual, str) and isinstance(known, str) and known:
        is_mark = not known.isalnum() and len(known) <= 2
        joined = [f"{usual}{known}xyz", f"1{known}2", f"1{known}2{known}3"]
        yield from (*(joined if is_mark else ()), known, known + usual, usual + known, usual.replace(known, ""))
        return
    yield known


def _near(usual: Recipe) -> Iterator[Recipe]:
    if isinstance(usual, str):
        yield from (*_OTHER_TEXTS, 123)
    elif type(usual) in (int, float):
        yield from (usual + 1, *_OTHER_NUMBERS, str(usual), "abc")
    elif isinstance(usual, list | tuple) and usual:
        yield from (usual[:1], usual[:1] * 2, usual[::-1], type(usual)([*usual, usual[0]]), 123)
    elif isinstance(usual, Made) and type(usual.content) in (int, float):
        yield from (Made(usual.kind, one) for one in (0, -usual.content, usual.content + 1))
    elif isinstance(usual, Made) and usual.kind == "path":
        yield from (Made("path", one) for one in ("notes", "/docs/a.txt", "../a.txt"))
    elif isinstance(usual, Callback):
        yield from (Callback(False), Callback(True))
    elif isinstance(usual, Reference | dict | Construction):
        yield "other"
    yield None


def other_states(samples: Samples, function: Function, arguments: Arguments, place: Place) -> Iterator[Construction]:
    """Receivers on which a public method that writes the field has been called."""
    receiver, field = arguments.get(RECEIVER), place[-1]
    if not isinstance(receiver, Construction) or not isinstance(field, State):
        return
    if receiver.fixture:
        yield samples.instance(receiver.of, 0, by_fixture=False)
    classes = [one for one in samples.names.bases(receiver.of) if isinstance(one, Class)]
    methods = {name: method for one in reversed(classes) for name, method in one.methods.items()}
    overloads = [one for method in methods.values() for one in method.overloads or [method]]
    for method in overloads if len(receiver.steps) < _MAX_STEPS else ():
        is_plain = method.binding == "instance" and method.is_public and not method.is_generator
        if is_plain and not method.name.endswith("__") and _writes(method, field.field):
            own = {name: value for name, value in arguments.items() if name != RECEIVER}
            step = Step(method, own if method is function else samples.arguments(method, 1))
            yield replace(receiver, steps=(*receiver.steps, step))


def _writes(method: Function, field: str) -> bool:
    name = f"{method.receiver}.{field}"
    for node in code.walk(method.body):
        target = node.target if isinstance(node, code.Assign) else node.callee if isinstance(node, code.Call) else None
        is_own = isinstance(node, code.Assign) and code.dotted(node.target) == name
        if is_own or (isinstance(target, code.Member | code.Index) and code.dotted(target.owner) == name):
            return True
    return False
