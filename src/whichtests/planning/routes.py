"""The HTTP routes of a file, at the addresses that a request would have."""

from collections.abc import Sequence
from typing import NamedTuple

from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Function, Module, Variable
from whichtests.planning.subject import TouchedFile

_PREFIXES = ("prefix", "url_prefix")


class Served(NamedTuple):
    method: str
    """`ALL` where the code does not say."""
    address: str
    line: int
    end_line: int
    function: Function | None = None
    handler: str = ""
    """As the source spells one that is written elsewhere."""
    is_relative: bool = False
    """Its router is mounted in another file, at a prefix that is not known here."""

    @property
    def request(self) -> str:
        return f"{'GET' if self.method == 'ALL' else self.method} {self.address}"


def routes_of(module: Module | None) -> list[Served]:
    if module is None:
        return []
    served = []
    for function in module.functions:
        if route := function.route:
            start = min([function.line, *(one.line for one in function.decorators if one.line)])
            address = _prefix(function, module) + route.address or "/"
            served.append(Served(route.method, address, start, function.end_line, function))
    own = {(one.method, one.address) for one in served}
    others = (one for one in module.registrations if (one.method, one.address) not in own)
    served += [Served(one.method, one.address, one.line, one.end_line, None, one.handler) for one in others]
    return [one._replace(is_relative=True) for one in served] if served and _makes_a_router(module) else served


def removed_routes(files: Sequence[TouchedFile]) -> list[tuple[TouchedFile, Served]]:
    """Those that none of these files serves any more, each with the file that did."""
    kept = {(one.method, one.address) for file in files for one in routes_of(file.module)}
    had = ((file, one) for file in files for one in routes_of(file.old_module))
    return [(file, one) for file, one in had if (one.method, one.address) not in kept]


def _makes_a_router(module: Module) -> bool:
    values = (one.value for one in module.definitions.values() if isinstance(one, Variable))
    return any(isinstance(one, code.Call) and one.callee.text.endswith(("Router", "Blueprint")) for one in values)


def _prefix(function: Function, module: Module) -> str:
    """That of a router which the same file makes."""
    for decorator in (one for one in function.decorators if isinstance(one, code.Call)):
        router = module.definitions.get(code.dotted(decorator.callee).partition(".")[0])
        given = router.value.arguments if isinstance(router, Variable) and isinstance(router.value, code.Call) else ()
        for entry in (one for one in given if isinstance(one, code.Entry)):
            if getattr(entry.key, "value", "") in _PREFIXES and isinstance(entry.value, code.Constant):
                return str(entry.value.value or "").rstrip("/")
    return ""
