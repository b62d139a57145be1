"""The HTTP routes that a file declares: a controller's actions, and the endpoints of a minimal API."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from whichtests.languages.csharp.describing.literals import plain_text
from whichtests.languages.csharp.describing.outline import Outline
from whichtests.languages.csharp.describing.reading import (
    Attribute,
    after_token,
    arguments_of,
    attributes,
    children,
    name_of,
    one_line,
    part,
    source,
    within,
)
from whichtests.languages.csharp.spelling import last_word, modifiers
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Route

_VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")
_MAPPING = re.compile(rb"\.\s*(Map(?:Get|Post|Put|Patch|Delete|Methods|Hub|HealthChecks)?)\s*[(<]")
_CONTROLLERS = ("", "Controller", "ControllerBase", "ODataController")
_GUARDS = ("RequireAuthorization", "AllowAnonymous")
_MOST_GROUPS = 8


class Endpoint(NamedTuple):
    route: Route
    call: Node
    """With all that is chained to it."""
    name: Node
    handler: Node | None
    guards: list[Node]
    """The names of the calls that open or close it, the outermost group's first."""


def of_action(outline: Outline, method: Node) -> Route | None:
    own = attributes(method)
    verb = next((one for one in own if one.name.removeprefix("Http") in _VERBS and one.name[:4] == "Http"), None)
    given = [one for one in own if one is verb or one.name == "Route"]
    if not given and not _is_an_action(outline, method):
        return None
    prefixes = [one for node in outline.parts for one in attributes(node) if one.name == "Route"]
    prefix, address = _template(prefixes, outline), _template(given, outline)
    base = last_word(source(outline.base).partition("(")[0])
    if not prefixes and base not in _CONTROLLERS:
        prefix = _unknown_prefix(base)
    whole = _joined([address.lstrip("~")] if address.startswith(("/", "~/")) else [prefix, address])
    action = name_of(method).removesuffix("Async")
    whole = whole.replace("[controller]", last_word(outline.name).removesuffix("Controller")).replace(
        "[action]", action
    )
    if not prefix and not any(one.listed for one in given):
        # The convention of MVC.
        whole = _joined([last_word(outline.name).removesuffix("Controller"), action])
    return Route(verb.name[4:].upper() if verb else "ALL", whole)


def _is_an_action(outline: Outline, method: Node) -> bool:
    """A controller of MVC needs no attribute."""
    is_shown = "public" in modifiers(method) and all(one.name != "NonAction" for one in attributes(method))
    return (
        is_shown and source(outline.base) == "Controller" and "Result" in source(method.child_by_field_name("returns"))
    )


def _unknown_prefix(holder: str) -> str:
    """A description depends on its own file alone."""
    return f"{{prefix of {holder}}}"


def _template(found: Sequence[Attribute], outline: Outline) -> str:
    given = next((node for one in found for node in (*one.listed[:1], one.named.get("template")) if node), None)
    return _address(given, outline) if given else ""


def _address(node: Node, outline: Outline | None) -> str:
    """What is computed is shown as a parameter."""
    if node.type == "binary_expression":
        return "".join(_address(one, outline) for one in children(node))
    if node.type == "interpolated_string_expression":
        parts = children(node, "string_content", "interpolation")
        return "".join(
            _address(children(one)[1], outline)
            if one.type == "interpolation"
            else source(one).replace("{{", "{").replace("}}", "}")
            for one in parts
        )
    member = outline.members.get(source(node)) if outline else None
    text = plain_text(member.value if member else node)
    return f"{{{one_line(node)}}}" if text is None else text


def _joined(parts: Sequence[str]) -> str:
    return "/" + "/".join(filter(None, (one.strip("/") for one in parts)))


def guards(decorators: Sequence[code.Node]) -> tuple[code.Node, ...]:
    """`AllowAnonymous` overrides every demand to log in, and is none itself."""
    words = [code.dotted(one.callee) if isinstance(one, code.Call) else "" for one in decorators]
    dropped = ("Authorize", *_GUARDS) if "AllowAnonymous" in words else ()
    return tuple(one for one, word in zip(decorators, words, strict=True) if word not in dropped)


def endpoints(root: Node, text: bytes, outlines: Sequence[Outline]) -> Iterator[Endpoint]:
    for found in _MAPPING.finditer(text):
        name = root.named_descendant_for_byte_range(*found.span(1))
        access = name and name.parent and (name.parent.parent if name.parent.type == "generic_name" else name.parent)
        call = access.parent if access and access.type == "member_access_expression" else None
        given = arguments_of(call) if call else []
        verb = found[1].decode().removeprefix("Map")
        if not (name and access and call and given) or (not verb and (plain_text(given[0]) or "")[:1] != "/"):
            continue
        outline = holder_of(call, outlines)
        prefixes, inherited = _groups(part(access, "expression"), outline, _MOST_GROUPS)
        whole, own = _chained(call)
        method = verb.upper() if verb in _VERBS else "GET" if verb == "HealthChecks" else "ALL"
        addresses, handler = given[:1], given[-1] if given[1:] and verb != "HealthChecks" else None
        if _is_a_method(given[0], outline):
            # A project's own overload, as in `MapPut(Update, "{id}")`.
            addresses, handler = given[1:2], given[0]
        route = Route(method, _joined([*prefixes, *(_address(one, outline) for one in addresses)]))
        yield Endpoint(route, whole, name, handler, inherited + own)


def _is_a_method(node: Node, outline: Outline | None) -> bool:
    member = outline.members.get(source(node)) if outline else None
    return member is not None and member.node.type == "method_declaration"


def holder_of(node: Node, outlines: Sequence[Outline]) -> Outline | None:
    holders = (
        one for one in reversed(outlines) for whole in one.parts if whole.start_byte <= node.start_byte < whole.end_byte
    )
    return next(holders, None)


def _chained(call: Node) -> tuple[Node, list[Node]]:
    found = []
    while (access := call.parent) and access.type == "member_access_expression" and access.parent:
        found += [part(access, "name")] if name_of(access) in _GUARDS else []
        call = access.parent
    return call, found


def _groups(node: Node | None, outline: Outline | None, left: int) -> tuple[list[str], list[Node]]:
    """The prefixes and guards of the `MapGroup` calls that an expression comes from."""
    if node is None or not left:
        return [], []
    if node.type == "identifier":
        declared = _declaration_of(node)
        if declared and source(declared.child_by_field_name("type")) == "RouteGroupBuilder":
            return [_unknown_prefix(source(node))], _guards_apart(node)
        prefixes, found = _groups(declared and after_token(declared, "="), outline, left - 1)
        return prefixes, found + _guards_apart(node)
    access = node.child_by_field_name("function")
    if access is None or access.type != "member_access_expression":
        return [], []
    prefixes, found = _groups(part(access, "expression"), outline, left)
    if name_of(access) == "MapGroup":
        prefixes += [_address(one, outline) for one in arguments_of(node)[:1]]
    return prefixes, found + ([part(access, "name")] if name_of(access) in _GUARDS else [])


def _guards_apart(group: Node) -> list[Node]:
    """From statements such as `group.RequireAuthorization();` that always run. They hold for earlier routes too."""
    holder, found = _body_around(group), []
    body = holder and (holder.child_by_field_name("body") or holder)
    listed = children(body) if body else []
    for statement in (*listed, *(one for top in listed if top.type == "global_statement" for one in children(top))):
        node = children(statement)[0] if statement.type == "expression_statement" else None
        called = []
        while node and (access := node.child_by_field_name("function")) and access.type == "member_access_expression":
            called.append(part(access, "name"))
            node = part(access, "expression")
        if source(node) == source(group) and not any(source(one).startswith("Map") for one in called):
            found += [one for one in called if source(one) in _GUARDS]
    return found


def _body_around(node: Node) -> Node | None:
    holder = node.parent
    while holder and holder.type not in ("method_declaration", "compilation_unit"):
        holder = holder.parent
    return holder


def _declaration_of(name: Node) -> Node | None:
    holder = _body_around(name)
    earlier = (one for one in (within(holder) if holder else ()) if one.end_byte < name.start_byte)
    declared = [
        one for one in earlier if one.type in ("variable_declarator", "parameter") and name_of(one) == source(name)
    ]
    return declared[-1] if declared else None
