"""How the public types of a change differ, in a language where callers do not know which file holds a type."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whichtests.cases.following.state import quoted
from whichtests.model.behaviours.definitions import Class, Function, Module
from whichtests.planning.counterparts import counterparts, identity_of
from whichtests.planning.interfaces import signature_change


class _Offer(NamedTuple):
    type: Class
    functions: list[Function]
    """Those in the changed files."""


def differences(old: Iterable[Module], new: Iterable[Module]) -> Iterator[str]:
    had, has = _offers(old), _offers(new)
    names = {one.type.name for one in has.values()}
    for name, before in had.items():
        if name in has:
            yield from _of_functions(before, has[name])
            yield from _of_fields(before.type, has[name].type)
        elif before.type.name in names:
            yield f"{quoted(before.type.name)} moves to another namespace"
        elif before.type.is_partial:
            yield from (f"{quoted(one.name)} is removed" for one in before.functions if one.is_offered)
        else:
            yield f"the public type {quoted(before.type.name)} is removed"


def _offers(modules: Iterable[Module]) -> dict[str, _Offer]:
    found: dict[str, _Offer] = {}
    for module in modules:
        for name, own in module.exports.items():
            if isinstance(type_ := module.definitions.get(own), Class):
                functions = [one for one in module.functions if one.owner and one.owner.name == own]
                found.setdefault(name, _Offer(type_, [])).functions.extend(functions)
    return found


def _of_functions(old: _Offer, new: _Offer) -> Iterator[str]:
    pairs = counterparts(old.functions, new.functions)
    successors, kept = {before: now for now, before in pairs.items()}, set(map(identity_of, new.functions))
    for function in (one for one in old.functions if one.is_offered):
        name, now = quoted(function.name), successors.get(function)
        if now and (how := signature_change(function, now) if now.is_public and not now.is_internal else "is hidden"):
            yield f"{name} {how}"
        elif not now and identity_of(function) in kept:
            yield f"{name} loses its overload for {quoted('(' + ', '.join(function.signature) + ')')}"
        elif not now and function.name.rpartition(".")[2] not in _fields(new.type):
            yield f"{name} is removed"
    for function in (one for one in new.functions if one.is_offered and one.is_abstract and one not in pairs):
        yield f"whatever implements {quoted(new.type.name)} now needs {quoted(function.name.rpartition('.')[2])}"


def _fields(of: Class) -> dict[str, str]:
    types = {name: one.type for name, one in of.statics.items()} | of.field_types
    return {name: one.name for name, one in types.items() if name not in of.private_fields}


def _of_fields(old: Class, new: Class) -> Iterator[str]:
    now = _fields(new)
    for name, stated in _fields(old).items():
        if name not in now:
            yield f"{quoted(old.name)} loses {quoted(name)}"
        elif stated and now[name] and stated != now[name]:
            yield f"{quoted(old.name)} changes the type of {quoted(name)}"
