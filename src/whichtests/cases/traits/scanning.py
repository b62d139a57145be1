"""A function's traits, and the level of test that they call for."""

from collections.abc import Sequence

from msgspec.structs import replace

from whichtests.cases.traits.flow import complexity_of, errors_in, nodes_of
from whichtests.cases.traits.naming import Names
from whichtests.cases.traits.outside import changes_in, concurrency_in, contacts_in
from whichtests.cases.traits.records import Level, Security, Traits
from whichtests.cases.traits.security import security_in
from whichtests.cases.traits.words import sounds_cosmetic, words_of
from whichtests.languages.table import advice_module
from whichtests.languages.vocabulary import is_among, names
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.contacts import Contacts
from whichtests.model.behaviours.definitions import Function, Module

BOUNDARIES = names("network database file process queue")
"""The contacts that take more than a fixed value to stand in for."""

_MOST_COSMETIC_COMPLEXITY = 10
"""Past this, formatting is the product's own logic."""
_VALUES = (code.Name, code.Constant, code.Unset, code.Member, code.Chain, code.Present, code.Collection)
_PLAIN = (*_VALUES, code.Return, code.Assign)
_LOGGERS = (("log",), ("logger",))


def traits_of(function: Function, module: Module) -> Traits:
    known: Contacts = advice_module(function.path, "contacts").CONTACTS
    nodes = nodes_of(function.body)
    meanings = Names(function, nodes, module, known.scheme)
    traits = Traits(
        complexity=complexity_of(nodes),
        errors=tuple(dict.fromkeys(errors_in(function.body))),
        contacts=tuple(contacts_in(nodes, meanings, known)),
        changes=tuple(changes_in(function, nodes, meanings, known)),
        concurrency=tuple(concurrency_in(function, nodes, meanings, known)),
        security=security_in(function, nodes, meanings, known),
        route=function.route,
        renders=function.renders,
    )
    if function.name.rpartition(".")[2] in known.presenters:
        return replace(traits, security=(), is_cosmetic=True, is_trivial=True)
    # To show a login form is not to log anybody in.
    only_shows = function.renders or sounds_cosmetic(function.name)
    if only_shows and all(_is_only_a_subject(one, function) for one in traits.security):
        traits = replace(traits, security=())
    only_logs = bool(nodes) and all(_logs(node, meanings, known) for node in function.body)
    seems_cosmetic = only_logs or only_shows
    return replace(
        traits,
        is_cosmetic=seems_cosmetic and not _has_substance(traits),
        is_trivial=not traits.route and not traits.contacts and _is_trivial(function, nodes, traits),
    )


def level_of(traits: Traits, *, is_entry: bool = False) -> Level:
    """`is_entry` says that users reach it directly, as they do a page or a program's start."""
    if (traits.route or is_entry) and traits.renders:
        return "e2e"
    crosses = any(contact.kind in BOUNDARIES for contact in traits.contacts)
    if is_entry and crosses:
        return "e2e"
    return "integration" if crosses or traits.route else "unit"


def _is_only_a_subject(evidence: Security, function: Function) -> bool:
    return evidence.text == function.name and evidence.kind in ("authentication", "authorisation", "upload")


def _has_substance(traits: Traits) -> bool:
    crosses = any(contact.kind in BOUNDARIES for contact in traits.contacts)
    return bool(traits.security or traits.route or crosses or traits.complexity > _MOST_COSMETIC_COMPLEXITY)


def _logs(node: Node, meanings: Names, known: Contacts) -> bool:
    if not isinstance(node, code.Call):
        return False
    owner = code.dotted(node.callee).rpartition(".")[0]
    return is_among(meanings.outside(node.callee), known.logging) or words_of(owner)[-1:] in _LOGGERS


def _is_trivial(function: Function, nodes: Sequence[Node], traits: Traits) -> bool:
    body = function.body
    if function.is_abstract or (len(body) == 1 and isinstance(body[0], code.Raise)):
        return True
    if any(change.kind == "module" for change in traits.changes):
        return False
    if function.binding == "constructor" and function.converts:
        # It holds the initial values of the fields too.
        return not traits.errors and all(isinstance(one, code.Assign) or _is_of_the_base(one) for one in body)
    if function.binding == "constructor":
        nodes = [node for node in nodes if not _is_of_the_base(node)]
    elif len(body) > 1:
        return False
    return all(isinstance(node, _PLAIN) for node in nodes)


def _is_of_the_base(node: Node) -> bool:
    callee = node.callee if isinstance(node, code.Call) else node
    return isinstance(callee.owner if isinstance(callee, code.Member) else callee, code.Super | code.Spread)
