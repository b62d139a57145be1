"""An integration test for each HTTP route that is new, or whose handler differs."""

import re
from collections.abc import Iterator
from http import HTTPStatus

from whichtests.cases.following.state import quoted
from whichtests.model import paths
from whichtests.model.behaviours.definitions import Function
from whichtests.model.changes import Status
from whichtests.planning import layers
from whichtests.planning.analysts.surfaces.wording import ending_of, last_of, listed, text_of
from whichtests.planning.routes import Served, removed_routes, routes_of
from whichtests.planning.subject import Finding, Subject, Touched, TouchedFile

_PLACEHOLDER = re.compile(r"\(\?P<(\w+)>[^)]*\)|\{(\w+)[^}]*\}|<(?:\w+:)?(\w+)>|:(\w+)\??|\[+\.*(\w+)\]+")
_NUMBERED = re.compile(r"(?i:(^|_)(id|pk|page|number|index|year))$|Id$")
_STATUS = re.compile(r"(?:status(?:_?code)?\W{1,3}|HTTP_|[)}], )([23]\d\d)(?!\d)", re.I)
_RESULTS = {"Ok": 200, "Created": 201, "Accepted": 202, "NoContent": 204}
_RESULT = re.compile(rf"(?<!\w)({'|'.join(_RESULTS)})(?:At\w+)?\(")
_BODY = re.compile(r"\b(?:req|request)\.(?:body|POST|data|form|json)(?:\.get\(|\[|\.)[\"']?(\w+)")
_NOT_A_BODY = re.compile(r"(Dep|Session|Request|Response|Context|Function|^Current\w+)$")
_SERVICE = re.compile(r"(Context|Db|Service|Client|Principal|^Http\w+)$")
_WITH_A_BODY = ("POST", "PUT", "PATCH")
_TABLES = re.compile(r"/(urls|routes?|routers?)[./]|[._-](routes?|router)\.")
_MOST_TABLES = 12


def findings(subject: Subject, files: list[TouchedFile]) -> Iterator[Finding]:
    had = {(one.method, one.address) for file in files for one in routes_of(file.old_module)}
    touched = {one.function: one for one in subject.functions if one.file in files}
    seen = set()
    for one in touched.values():
        own = [served for served in routes_of(one.file.module) if served.function is one.function]
        for served in own or _registered_elsewhere(subject, one):
            seen.add((served.method, served.address))
            is_new = one.old is None or (bool(own) and (served.method, served.address) not in had)
            yield _of_handler(subject, one, served, is_new=is_new)
    for file in files:
        for served in routes_of(file.module):
            line = file.first_change(served.line, served.end_line) or _line_that_maps(file, served)
            key = served.method, served.address
            if line and key not in seen and (key not in had or (served.handler and line in file.added)):
                yield _of_registration(file, served, line)
    yield from _of_removals(files)


def _line_that_maps(file: TouchedFile, served: Served) -> int:
    """An old function may get its route from a new line elsewhere in its file. 0 if none passes it on."""
    if not served.function:
        return 0
    passed = re.compile(rf"[(,]\s*(\w+\.)*{re.escape(served.function.name.rpartition('.')[2])}\s*[,)]")
    return min((line for line in file.added if passed.search(file.lines[line - 1])), default=0)


def _of_removals(files: list[TouchedFile]) -> Iterator[Finding]:
    """A handler that moved to another file may be mounted at its old address, and an unparsed file has lost nothing."""
    handlers = {(_handler(one), file) for file in files for one in routes_of(file.module) if _handler(one)}
    for file, served in removed_routes([one for one in files if one.module or one.status is Status.DELETED]):
        span = range(served.line, served.end_line + 1)
        line = next((now for now, gone in file.removed.items() if any(one in span for one in gone)), 0)
        if line and not any(name == _handler(served) and other is not file for name, other in handlers):
            yield Finding(
                priority="MED",
                level="integration",
                kind="removal",
                title=f"no longer answers {served.request}",
                path=file.path,
                line=line,
                input=_request(served),
                expected="status 404 or 405, or a redirect to what takes its place",
                rationale="the route is removed, and clients that still call it must not fall through to another",
                symbol=served.request,
                marks=_marks(served),
            )


def _handler(served: Served) -> str:
    return served.function.name if served.function else served.handler


def _registered_elsewhere(subject: Subject, touched: Touched) -> list[Served]:
    """A controller's function has its address in a table of routes nearby."""
    path, function = touched.file.path, touched.function
    if touched.file.layer.level != "integration" or not function.is_public:
        return []
    near = (one for one in subject.tree.under(paths.parent(paths.parent(path))) if _TABLES.search(f"/{one}"))
    tables = sorted(
        near, key=lambda one: (paths.parent(one) != paths.parent(path), paths.stem(one) != paths.stem(path))
    )
    holder, _, member = function.name.partition(".")
    spelled = re.compile(rf"(?<![\w$\"']){re.escape(holder)}(?![\w$])(?!\.(?!as_view|{re.escape(member)}\b))")
    for table in tables[:_MOST_TABLES]:
        text = subject.tree.text(table) or ""
        if holder in text and paths.stem(path) in text and layers.usual_layer(table).level:
            for served in routes_of(subject.shared.program.module(table)):
                if spelled.search(served.handler):
                    is_a_method = member.upper() in (*_WITH_A_BODY, "DELETE")
                    return [served._replace(method=member.upper()) if is_a_method else served]
    return []


def _of_handler(subject: Subject, touched: Touched, served: Served, *, is_new: bool) -> Finding:
    function, file = touched.function, touched.file
    line = min(touched.changed & file.added or touched.changed)
    source = "\n".join(file.lines[min(function.line, line) - 1 : function.end_line])
    sketches = [one for one in subject.outsides.entries(function, is_entry=False) if one.kind == "request"]
    last = last_of(function.body)
    head = "\n".join([*(one.text for one in function.decorators), text_of(last) if last else ""])
    if served.method == "ALL" and _BODY.search(source):
        served = served._replace(method="POST")
    rationale = "only a request shows that the route is served, and that its input and response are converted"
    if not is_new:
        rationale = f"the handler changed at {quoted(file.lines[line - 1].strip())}, and clients see it only by request"
    return Finding(
        priority="HIGH" if is_new else "MED",
        level="integration",
        kind="route",
        title=f"answers {served.request}",
        path=file.path,
        line=line,
        input=_request(served) + _body(served, function, source),
        expected=f"{_status(head)}, and the handler {ending_of(function)}",
        rationale=rationale,
        function=function,
        cases=tuple(sketches),
        marks=_marks(served),
        is_implied=not is_new and function.route is not None,
        merges="ordinary",
    )


def _of_registration(file: TouchedFile, served: Served, line: int) -> Finding:
    handler = _handler(served)
    return Finding(
        priority="HIGH",
        level="integration",
        kind="route",
        title=f"answers {served.request}",
        path=file.path,
        line=line,
        input=_request(served),
        expected=f"the answer of {quoted(handler) if handler else f'the handler at line {served.line}'}, and not a 404",
        rationale="only a request shows that the route is mounted, and that no earlier one takes its address",
        symbol=served.request,
        marks=_marks(served),
    )


def _status(source: str) -> str:
    if found := _STATUS.search(source):
        return f"status {found[1]}"
    if found := _RESULT.search(source):
        return f"status {_RESULTS[found[1]]}"
    named = (one.value for one in HTTPStatus if one.value // 100 == 2 and re.search(rf"\.{one.name}\b", source))
    return next(
        (f"status {one}" for one in named), "a redirect" if "redirect" in source.lower() else "a success status"
    )


def _request(served: Served) -> str:
    def sample(found: re.Match[str]) -> str:
        name = found[found.lastindex or 0]
        if found[0].startswith("{prefix of "):
            return found[0]
        is_number = _NUMBERED.search(name) or "int" in found[0].replace(name, "")
        return "1" if is_number else "user@example.com" if "email" in name.lower() else "abc"

    where = " and below wherever its router is mounted" if served.is_relative else ""
    return f"{_PLACEHOLDER.sub(sample, served.request)}, through the application{where}"


def _body(served: Served, function: Function, source: str) -> str:
    if served.method not in _WITH_A_BODY:
        return ""
    if fields := _BODY.findall(source):
        return f", with {listed([quoted(one) for one in fields])} in its body"
    models = [one.type.name for one in function.parameters if one.type.kind == "named" and one.default is None]
    models = [name for name in models if not (_SERVICE if function.converts else _NOT_A_BODY).search(name)]
    return f", with a valid {quoted(models[-1])} as its body" if models else ""


def _marks(served: Served) -> tuple[str, ...]:
    """A test spells all of the address but its placeholders."""
    parts = _PLACEHOLDER.sub("\n", served.address).split("\n")
    return tuple(filter(None, (part.rstrip("/*") for part in parts)))
