"""A function's contacts with the world, its concurrency, and the state that it changes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from whichtests.cases.traits.naming import Names
from whichtests.cases.traits.records import Concurrency, Contact, StateChange
from whichtests.cases.traits.words import receiver_contact, words_of
from whichtests.languages.vocabulary import is_among
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.contacts import ContactKind, Contacts, Prefixes
from whichtests.model.behaviours.definitions import Function

_Kind = TypeVar("_Kind")
_ON_A_MODEL = re.compile(r"\bmodels?\b.*\.[A-Z]\w*\.(create|find|findAll|findByPk|destroy|paginate|countDocuments)$")
"""`User.create`, where `User` comes from the project's models."""
_LOCKS = (("lock",), ("mutex",), ("semaphore",))


def kind_among(name: str, table: Mapping[_Kind, Prefixes]) -> _Kind | None:
    return next((kind for kind, listed in table.items() if is_among(name, listed)), None) if name else None


def contacts_in(nodes: Sequence[Node], names: Names, known: Contacts) -> Iterator[Contact]:
    seen = set()
    for node in nodes:
        if isinstance(node, code.Call):
            kind, callee = _call_contact(node, names, known), node.callee
        elif isinstance(node, code.Member | code.Name):
            kind, callee = kind_among(names.outside(node), known.values), node
        else:
            continue
        if kind and (kind, node.line) not in seen:
            seen.add((kind, node.line))
            yield Contact(kind, node.line, node.text, _start_of_query(_spelled(callee)))


def _spelled(node: Node) -> str:
    """Without the arguments of the calls on the way: `connect().execute`."""
    if isinstance(node, code.Member) and node.text != node.name:
        return f"{_spelled(node.owner)}.{node.name}"
    if isinstance(node, code.Call):
        return f"{_spelled(node.callee)}()"
    return _spelled(node.value) if isinstance(node, code.Chain | code.Present | code.Await) else node.text


def _start_of_query(callee: str) -> str:
    """`db.insert`, of `db.insert().values().returning`."""
    start = callee.partition("()")[0]
    return start if receiver_contact(start) == "database" else callee


def _call_contact(call: code.Call, names: Names, known: Contacts) -> ContactKind | None:
    name, spelled = names.outside(call.callee), _spelled(call.callee)
    if name.endswith(("Error", "Exception")) or is_among(name, known.harmless):
        return None
    if kind := kind_among(name, known.calls):
        return None if call.arguments and is_among(name, known.only_bare) else kind
    if not isinstance(call.callee, code.Member):
        return None
    method = call.callee.name
    if _ON_A_MODEL.search(name):
        return "database"
    return next((kind for kind, listed in known.methods.items() if method in listed), None) or receiver_contact(spelled)


def concurrency_in(function: Function, nodes: Sequence[Node], names: Names, known: Contacts) -> Iterator[Concurrency]:
    if function.is_async:
        yield Concurrency("async", function.line, function.name)
    for node in nodes:
        if isinstance(node, code.Await):
            yield Concurrency("await", node.line, node.text)
        elif isinstance(node, code.With) and (node.locks or is_lock(node.resource, names, known)):
            yield Concurrency("lock", node.line, node.resource.text)
        elif isinstance(node, code.Call):
            if kind := kind_among(names.outside(node.callee), known.concurrency):
                yield Concurrency(kind, node.line, node.text)
            elif isinstance(node.callee, code.Member) and is_lock(node.callee.owner, names, known):
                yield Concurrency("lock", node.line, node.text)


def is_lock(node: Node, names: Names, known: Contacts) -> bool:
    return words_of(code.dotted(node))[-1:] in _LOCKS or kind_among(names.outside(node), known.concurrency) == "lock"


def changes_in(function: Function, nodes: Sequence[Node], names: Names, known: Contacts) -> Iterator[StateChange]:
    seen = set()
    for node in nodes:
        for target in _changed_by(node, known):
            head, _, rest = code.dotted(_holder(target)).partition(".")
            if head and head == function.receiver and rest and function.binding != "constructor":
                change = StateChange("field", f"{head}.{rest.partition('.')[0]}", node.line)
            elif names.is_module_variable(head):
                change = StateChange("module", head, node.line)
            elif (static := _static_field(code.dotted(_holder(target)), function)) and function.converts:
                change = StateChange("module", static, node.line)
            else:
                continue
            if change.name not in seen:
                seen.add(change.name)
                yield change


def _static_field(spelled: str, function: Function) -> str:
    """One of the function's own class."""
    owner = function.owner
    name = spelled.removeprefix(f"{owner.name}.").partition(".")[0] if owner else ""
    return f"{owner.name}.{name}" if owner and spelled.startswith(f"{owner.name}.") and name in owner.statics else ""


def _changed_by(node: Node, known: Contacts) -> list[Node]:
    if isinstance(node, code.Assign):
        return [slot.target for slot in node.target.slots] if isinstance(node.target, code.Unpack) else [node.target]
    if isinstance(node, code.Call) and isinstance(node.callee, code.Member) and node.callee.name in known.mutators:
        return [] if node.callee.owner_type.startswith(("Concurrent", "Immutable")) else [node.callee.owner]
    return []


def _holder(target: Node) -> Node:
    """`self.items` for `self.items[key].count`."""
    holder = target
    while isinstance(target, code.Member | code.Index):
        if isinstance(target, code.Index):
            holder = target.owner
        target = target.owner
    return holder
