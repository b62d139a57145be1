"""What a file offers to other code, and how two versions of that differ."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whichtests.cases.following.state import Shared, quoted
from whichtests.model import paths
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Alias, Class, Function, Module, Parameter, Type, Variable
from whichtests.model.tree import Tree

_QUALIFIER = re.compile(r"\w+\.|\s")
_INSIDE = ("internal", "internals", "private")


class Side(NamedTuple):
    """One version of the repository."""

    tree: Tree
    shared: Shared


def public_names(module: Module, side: Side) -> dict[str, str]:
    """Its exports. Of a file that is marked as private, only those that the package around it passes on."""
    steps = [*module.path.split("/")[:-1], paths.stem(module.path)]
    hidden = next((at for at, step in enumerate(steps) if _is_marked_private(step)), None)
    if hidden is None:
        return dict(module.exports)
    beside = side.tree.under("/".join(steps[:hidden]))
    entries = (one for one in beside if one.count("/") == hidden and paths.stem(one) in paths.FOLDER_STEMS)
    passed = {name for one in entries if (entry := side.shared.program.module(one)) for name in entry.exports}
    has_all = any(name.startswith("* ") and steps[hidden] in name for name in passed)
    return {name: own for name, own in module.exports.items() if has_all or name in passed}


def _is_marked_private(name: str) -> bool:
    return (name.startswith("_") and not name.startswith("__")) or name in _INSIDE


def offered_functions(module: Module, side: Side) -> list[Function]:
    if module.has_namespaces:
        return [one for one in module.functions if one.is_offered and one.binding != "setter"]
    return list(_public_functions(module, side).values())


def _public_functions(module: Module, side: Side) -> dict[str, Function]:
    """By the name under which other code has them."""
    outer = {own: name for name, own in public_names(module, side).items()}
    found = {}
    for function in module.functions:
        holder, dot, member = function.name.partition(".")
        if function.is_public and holder in outer and function.binding != "setter":
            found[outer[holder] + dot + member] = function
    return found


def differences(old: Module, new: Module | None, before: Side, after: Side) -> Iterator[str]:
    """In words, each export that went and each signature that is another now."""
    had, has = public_names(old, before), public_names(new, after) if new else {}
    own_names = {name: own if name == "default" and own else name for name, own in had.items()}
    yield from (f"the export {quoted(own_names[name])} is removed" for name in had if name not in has)
    if new is None:
        return
    functions = _public_functions(new, after)
    for name, function in _public_functions(old, before).items():
        holder = new.definitions.get(has.get(name.partition(".")[0], ""))
        if name in functions:
            if how := signature_change(function, functions[name]):
                yield f"{quoted(function.name)} {how}"
        elif function.owner and isinstance(holder, Class) and not _may_inherit(holder, name, new):
            yield f"{quoted(function.name)} is removed"
    for name in (name for name in had if name in has):
        if how := _shape_change(old, had[name] or name, new, has[name] or name):
            yield f"{quoted(own_names[name])} {how}"


def _may_inherit(owner: Class, name: str, module: Module) -> bool:
    """An override that goes leaves the method of its base."""
    bases = (module.definitions.get(code.dotted(base)) for base in owner.bases)
    member = name.rpartition(".")[2]
    return any(
        not isinstance(base, Class)
        or member in base.methods
        or (base.line < owner.line and _may_inherit(base, name, module))
        for base in bases
    )


def _shape_change(old: Module, old_name: str, new: Module, new_name: str) -> str:
    was, now = old.definitions.get(old_name), new.definitions.get(new_name)
    if isinstance(was, Class) and isinstance(now, Class):
        if lost := [name for name in was.statics if name not in {*now.statics, *now.methods} and name[0].isalpha()]:
            return f"loses {quoted(lost[0])}"
        if was.constructor and now.constructor:
            return signature_change(was.constructor, now.constructor)
    if isinstance(was, Function) and isinstance(now, Variable) and isinstance(now.value, code.Constant):
        return "is no longer a function"
    if (alias := old.types.get(old_name)) and (other := new.types.get(new_name)):
        return _type_change(alias, other)
    return ""


def _type_change(old: Alias, new: Alias) -> str:
    """A record that only gains optional fields still takes and gives all that it did."""
    if not old.type.kind == new.type.kind == "record":
        return "" if _plain(old.type) == _plain(new.type) else "is another type"
    was, now = ({one.name: one for one in alias.type.fields} for alias in (old, new))
    for name, field in was.items():
        if name not in now:
            return f"loses the field {quoted(name)}"
        if (_plain(field.type), field.optional) != (_plain(now[name].type), now[name].optional):
            return f"changes the type of {quoted(name)}"
    needed = (name for name, field in now.items() if name not in was and not field.optional)
    return next((f"gains the required field {quoted(name)}" for name in needed), "")


def signature_change(old: Function, new: Function) -> str:
    was, now = _parameters(old), _parameters(new)
    if lost := [one.name for key, one in was.items() if key not in now]:
        return f"loses the parameter {quoted(lost[0])}"
    if gained := [one.name for key, one in now.items() if key not in was]:
        return f"gains the parameter {quoted(gained[0])}"
    if _in_order(was) != _in_order(now):
        return "takes its parameters in another order"
    for key, one in was.items():
        if how := _parameter_change(one, now[key], is_exact=old.converts):
            return f"changes {how} {quoted(one.name)}"
    if old.is_async != new.is_async and _is_unstated(old.result, new.result):
        return "is now async" if new.is_async else "is no longer async"
    if old.binding != new.binding:
        return "is called in another way"
    if old.converts and old.is_async != new.is_async:
        # One may spell out the task that the other implies.
        plain, awaited = (new, old) if old.is_async else (old, new)
        is_alike = plain.result.name == awaited.result.name and awaited.result.kind == "none"
        return "" if is_alike or f"<{awaited.result.name}>" in plain.result.name else "changes the type of its result"
    is_same = _is_same(old.result, new.result, is_exact=old.converts) and old.is_async == new.is_async
    return "" if is_same else "changes the type of its result"


def _parameters(function: Function) -> dict[object, Parameter]:
    """By what callers know of each: its name, or else its place."""
    keys = {"rest": "*", "named rest": "**"}
    return {
        place if one.passing == "position" else keys.get(one.passing, one.name): one
        for place, one in enumerate(function.parameters)
    }


def _in_order(parameters: dict[object, Parameter]) -> list[object]:
    return [key for key, one in parameters.items() if one.passing != "name"]


def _parameter_change(old: Parameter, new: Parameter, *, is_exact: bool) -> str:
    if _default(old) != _default(new):
        return "the default of"
    if _keys(old) and _keys(new) and _keys(old) != _keys(new):
        return "the keys of"
    return (
        "" if _is_same(old.type, new.type, is_exact=is_exact) and old.writes_back == new.writes_back else "the type of"
    )


def _keys(parameter: Parameter) -> set[str]:
    return {slot.key for slot in parameter.pattern.slots} if isinstance(parameter.pattern, code.Unpack) else set()


def _default(parameter: Parameter) -> str | None:
    if isinstance(parameter.default, code.Constant):
        return repr(parameter.default.value)
    return _without_style(parameter.default.text) if parameter.default else None


def _is_unstated(*types: Type) -> bool:
    return any(one.kind == "unstated" for one in types)


def _is_same(old: Type, new: Type, *, is_exact: bool) -> bool:
    """To write down a type that was not stated changes nothing. With `is_exact`, `int` is not `long`."""
    if is_exact:
        return _QUALIFIER.sub("", old.name) == _QUALIFIER.sub("", new.name)
    return _is_unstated(old, new) or _plain(old) == _plain(new)


def _plain(stated: Type) -> object:
    """Without what is only a way to spell it, such as the order of a union."""
    arguments = [_plain(one) for one in stated.arguments]
    return (
        stated.kind,
        frozenset(arguments) if stated.kind == "union" else tuple(arguments),
        frozenset(map(repr, stated.values)),
        frozenset((one.name, _plain(one.type), one.optional) for one in stated.fields),
        _without_style(stated.name).rpartition(".")[2] if stated.kind in ("named", "other") else "",
    )


def _without_style(source: str) -> str:
    return source.translate(str.maketrans("'", '"', " ,;"))
