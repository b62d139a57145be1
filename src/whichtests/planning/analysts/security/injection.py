"""Injection: text that a caller sets, and that ends up in a query, a command, a path, a page or an address."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from whichtests.cases.following.state import quoted
from whichtests.cases.traits.outside import kind_among
from whichtests.cases.traits.security import SQL, asks_for_shell
from whichtests.cases.traits.words import words_of
from whichtests.languages.vocabulary import is_among, names
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.planning.analysts.reading import bare, called, options_of, texts_in
from whichtests.planning.analysts.security import sinks
from whichtests.planning.analysts.security.scene import Scene
from whichtests.planning.analysts.security.sinks import Sink
from whichtests.planning.subject import Finding

_VALUE_COMES_NEXT = re.compile(r"(?:[=<>]|\bLIKE|\bIN ?\(|\bVALUES ?\([^)]*)\s*['\"]?%?$|^['\"]?, ?['\"]?$", re.I)
# A message, or a call that binds each value of a template as a parameter.
_TAKES_NO_QUERY = re.compile(
    r"Error$|Exception$|^(log|debug|info|warn|warning|error|print|Log[A-Z]\w+)$|^(From|Execute)Sql(Interpolated)?(Async)?$"
    r"|^SqlQuery$"
)
_PLACE = re.compile(r"\{\w*\}|%s")
_TAG = re.compile(r"<[a-z][a-z0-9]*[ >]")
_FILE_SENDERS = names("send_file sendFile FileResponse PhysicalFile")
_FILE_SAVERS = names("save mv")
_REDIRECTS = names("redirect Redirect RedirectPermanent HttpResponseRedirect RedirectResponse")
_CLEANERS = {
    r"(escape|sanitize|sanitise) (html|markup|to buffer)|html escape": sinks.MARKUP,
    r"safe (join|path)|(secure|sanitize|sanitise) (file ?name|path)": sinks.PATH,
    r"(is )?(safe|allow|allowed|valid|validate) redirect( url)?|is safe url": sinks.REDIRECT,
    r"(escape|quote) shell( arg)?|shell (escape|quote)": sinks.SHELL,
}


class _Flow(NamedTuple):
    sink: Sink
    value: Node
    use: Node


def flows(scene: Scene) -> Iterator[Finding]:
    built = [one for one in scene.nodes if _is_text(one) and not _is_part_or_tagged(scene, one)]
    for sink, value, use in (*_queries(scene, built), *_calls(scene), *_pages(scene, built)):
        sent = scene.sent(value)
        origin = sent or (scene.passed(value) if sink in (sinks.QUERY, sinks.QUERY_NAME, sinks.SHELL) else "")
        if not origin or not (line := scene.new_line(value, *scene.sources(value), use)):
            continue
        check, why = scene.checks(value, use), f"{quoted(origin)} reaches {quoted(use.text)}"
        # A table's name comes from the program itself, and whoever starts a command has a shell anyway.
        is_command = any(called(one) == "command" for one in scene.function.decorators)
        is_imagined = not sent and (sink is sinks.QUERY_NAME or is_command or bool(scene.touched.file.layer.kind))
        yield scene.finding(
            "injection",
            f"{sink.title}, in {quoted(origin)}",
            line,
            given=f"{scene.request if sent else 'a call'} in which {quoted(origin)} is {sink.payload}",
            expected=sink.expected,
            why=f"{why}, and only {quoted(check.text)} stands in between" if check else f"{why} as it is",
            signs=sink.signs,
            change="" if check or is_imagined else sink.remedy.format(quoted(origin)),
            trigger=f"a caller passes a user's text as {quoted(origin)}" if is_imagined else "",
        )


def _is_text(node: Node) -> bool:
    return (isinstance(node, code.Operation) or called(node) == "format") and bool(texts_in(node))


def _is_part_or_tagged(scene: Scene, node: Node) -> bool:
    """A template's tag is handed the values apart from the text."""
    parent = scene.parent(node)
    if isinstance(parent, code.Call) and parent.text.startswith(f"{parent.callee.text}`"):
        return True
    return parent is not None and _is_text(parent)


def _queries(scene: Scene, built: list[Node]) -> Iterator[_Flow]:
    for node in built:
        whole = " ".join(text for one in (*scene.sources(node), node) for text in texts_in(one))
        if SQL.search(whole) and not _TAG.search(whole) and _is_run(scene, node):
            for before, value in _pieces(node):
                yield _Flow(sinks.QUERY if _VALUE_COMES_NEXT.search(before) else sinks.QUERY_NAME, value, node)


def _is_run(scene: Scene, node: Node) -> bool:
    """As opposed to a message that quotes a query."""
    above = [parent for parent, _ in scene.around.above(node)]
    takers = [called(one) for one in above[:2] if isinstance(one, code.Call)]
    return not any(map(_TAKES_NO_QUERY.search, takers))


def _pieces(node: Node) -> list[tuple[str, Node]]:
    """Each value in a text, with the literal text in front of it."""
    if isinstance(node, code.Call) or (isinstance(node, code.Operation) and node.operator == "%-format"):
        values = (
            node.arguments if isinstance(node, code.Call) else getattr(node.operands[1], "items", node.operands[1:])
        )
        return list(zip(_PLACE.split(texts_in(node)[0]), values, strict=False))
    parts = _flat(node)
    return [(str(one.value), then) for one, then in pairwise(parts) if isinstance(one, code.Constant)]


def _flat(node: Node) -> list[Node]:
    is_joined = isinstance(node, code.Operation) and node.operator in ("+", "+=", "template", "f-string", "format")
    return [one for part in code.children(node) for one in _flat(part)] if is_joined else [node]


def _calls(scene: Scene) -> Iterator[_Flow]:
    for call in (one for one in scene.calls if one.arguments):
        name, first, made = scene.outside(call), call.arguments[0], scene.names.value_of(call.arguments[0])
        contact, is_run = kind_among(name, scene.contacts.calls), is_among(name, scene.contacts.interpreters)
        is_joined = _is_text(made) or called(made) == "join"
        if contact == "process" and (is_run or asks_for_shell(call)):
            # A whole command that is passed in is meant to be run.
            if scene.sent(first) or _is_text(made):
                yield _Flow(sinks.SHELL, first, call)
        elif is_run or is_among(name, scene.hazards.loaders):
            yield _Flow(sinks.CODE, first, call)
        elif contact == "file" or called(call) in _FILE_SENDERS or (called(call) in _FILE_SAVERS and is_joined):
            # Where an upload lies is the server's own choice.
            if "root" not in options_of(call) and not re.search(
                r"req\.files?\.(path|filename)$|\.file$", scene.sent(first)
            ):
                yield _Flow(sinks.PATH, first, call)
        elif called(call) in _REDIRECTS:
            has_status = isinstance(first, code.Constant) and isinstance(first.value, int)
            yield from _addresses(scene, sinks.REDIRECT, call.arguments[-1] if has_status else first, call)
        elif contact == "network":
            yield from _addresses(scene, sinks.FETCH, first, call)


def _addresses(scene: Scene, sink: Sink, address: Node, call: code.Call) -> Iterator[_Flow]:
    """Only how an address starts can change its host."""
    made = bare(scene.names.value_of(address))
    start = _flat(made)[0] if isinstance(made, code.Operation) else address
    is_whole = (
        not isinstance(made, code.Collection)
        and called(made) != "format"
        and getattr(made, "operator", "") != "%-format"
    )
    start = start.value if isinstance(start, code.Entry) and texts_in(start.key) == ["url"] else start
    if is_whole and not isinstance(start, code.Entry) and not re.search(r"referr?er", scene.sent(start), re.I):
        yield _Flow(sink, start, call)


def _pages(scene: Scene, built: list[Node]) -> Iterator[_Flow]:
    served = {one for call in scene.calls if called(call) in scene.hazards.raw_markup for one in call.arguments[:1]}
    if scene.function.route:
        served |= {one.value for one in scene.nodes if isinstance(one, code.Return) and one.value}
    for node in built:
        is_served = node in served or scene.kept_as(node) in {one.text for one in served}
        if is_served and any(_TAG.search(text) for text in texts_in(node)):
            yield _Flow(sinks.MARKUP, node, node)


def cleaners(scene: Scene) -> Iterator[Finding]:
    """A function whose job is to disarm text, and a new use of one on what a client sent."""
    own, parameters = " ".join(words_of(scene.function.name.rpartition(".")[2])), scene.function.parameters
    for pattern, sink in _CLEANERS.items():
        if not parameters or not re.fullmatch(pattern, own) or any(scene.new_line(one.test) for one in scene.refusals):
            continue
        if line := scene.new_line(*scene.function.body):
            yield scene.finding(
                "injection",
                f"disarms {sink.payload.partition(', ')[0]}",
                line,
                given=f"a call in which {quoted(parameters[-1 if sink is sinks.PATH else 0].name)} is {sink.payload}",
                expected="a refusal, or a result that is harmless",
                why="its callers trust whatever it lets through",
                signs=sink.signs,
            )
    for call in (one for one in scene.calls if called(one) in scene.hazards.path_cleaners):
        origin = next(filter(None, map(scene.sent, call.arguments)), "")
        if origin and (line := scene.new_line(call)):
            yield scene.finding(
                "injection",
                f"{sinks.PATH.title}, in {quoted(origin)}",
                line,
                given=f"{scene.request} in which {quoted(origin)} is {sinks.PATH.payload}",
                expected=sinks.PATH.expected,
                why=f"only {quoted(call.text)} keeps it inside",
                signs=sinks.PATH.signs,
            )
