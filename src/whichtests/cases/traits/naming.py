"""What the names in a function stand for, by its own file's imports and nothing else."""

from collections.abc import Iterable, Iterator

from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Function, Module, Variable

_MAX_STEPS = 12
"""Ends names that are defined by each other."""


class Names:
    def __init__(self, function: Function, nodes: Iterable[Node], module: Module, scheme: str) -> None:
        self._module = module
        self._scheme = scheme
        self._locals: dict[str, Node | None] = dict.fromkeys(_parameters(function))
        for node in nodes:
            if isinstance(node, code.Lambda):
                self._locals |= dict.fromkeys(_parameters(node.function))
            elif isinstance(node, code.Assign) and (node.declares or code.dotted(node.target) in self._locals):
                self._bind(node.target, node.value)
            elif isinstance(node, code.With) and node.target:
                self._bind(node.target, node.resource)
            elif isinstance(node, code.ForEach | code.Handler) and node.target:
                self._bind(node.target, None)

    def _bind(self, target: Node, value: Node | None) -> None:
        for name in _targets(target):
            is_whole = isinstance(target, code.Name) and not isinstance(value, code.Constant)
            self._locals[name] = self._locals.get(name) or (value if is_whole else None)

    def is_module_variable(self, name: str) -> bool:
        found = None if name in self._locals else self._module.definitions.get(name)
        return isinstance(found, Variable) and not isinstance(found.value, code.Imported)

    def value_of(self, node: Node) -> Node:
        """What a local was first given, or else the node itself."""
        return (self._locals.get(node.name) if isinstance(node, code.Name) else None) or node

    def outside(self, node: Node, steps: int = _MAX_STEPS, *, in_module: bool = False) -> str:
        """The dotted name in the language or a package. An object that the module keeps goes by what made it."""
        if not steps:
            return ""
        if isinstance(node, code.Imported):
            path = (step for step in node.steps if step != "default")
            return ".".join((node.specifier.removeprefix(self._scheme), *path))
        if isinstance(node, code.Member) and node.owner_type:
            return f"{node.owner_type}.{node.name}"
        if isinstance(node, code.Member):
            return (owner := self.outside(node.owner, steps - 1, in_module=in_module)) and f"{owner}.{node.name}"
        if isinstance(node, code.Chain | code.Present | code.Await):
            return self.outside(node.value, steps - 1, in_module=in_module)
        if isinstance(node, code.Call) and in_module:
            return self.outside(node.callee, steps - 1, in_module=True)
        if not isinstance(node, code.Name):
            return ""
        if node.name in self._locals and not in_module:
            return self.outside(value, steps - 1) if (value := self._locals[node.name]) else ""
        if (found := self._module.definitions.get(node.name)) is None:
            return node.name
        return self.outside(found.value, steps - 1, in_module=True) if isinstance(found, Variable) else ""


def _parameters(function: Function) -> Iterator[str]:
    yield function.receiver
    for parameter in function.parameters:
        yield from _targets(parameter.pattern) if parameter.pattern else (parameter.name,)


def _targets(target: Node) -> Iterator[str]:
    if isinstance(target, code.Name):
        yield target.name
    elif isinstance(target, code.Unpack):
        for slot in target.slots:
            yield from _targets(slot.target)
