"""What every rule of concurrency knows of a function: the locks that it takes, and where it waits."""

from collections.abc import Iterator
from typing import NamedTuple

from whichtests.cases.traits.outside import is_lock
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.planning.analysts.reading import Body, Reading, bare, called

OVERLAP = ("Thread", "gather(", "TaskGroup", "Promise.all", "oncurren", "race", "WhenAll", "Parallel.")
"""A test in which calls overlap spells one of these."""


class Hold(NamedTuple):
    lock: str
    taking: Node
    inside: list[Node]
    is_manual: bool
    """It is let go by a call, and not by leaving a block."""


def releases_after(body: Body, taking: Node) -> list[code.Call]:
    return [one for one in body.calls if called(one) in body.hazards.lock_releasers and one.line > taking.line]


def holds(body: Body) -> Iterator[Hold]:
    for node in body.nodes:
        if isinstance(node, code.With) and (node.locks or is_lock(bare(node.resource), body.names, body.contacts)):
            yield Hold(node.resource.text, node.resource, list(code.walk(node.body, into_functions=False)), False)
        elif isinstance(node, code.Call) and isinstance(node.callee, code.Member):
            lock = node.callee.owner
            if called(node) == "runExclusive":
                yield Hold(lock.text, node.callee, list(code.walk(node.arguments)), False)
            elif called(node) in body.hazards.lock_takers and any(
                is_lock(one, body.names, body.contacts) for one in (lock, node.callee)
            ):
                ends = (one.line for one in releases_after(body, node))
                end = min(ends, default=body.function.end_line + 1)
                yield Hold(lock.text, node, [one for one in body.nodes if node.line < one.line < end], True)


class Scene(Reading):
    @property
    def call(self) -> str:
        """How a test sets it off."""
        function = self.function
        listed = ", ".join(one.name for one in function.parameters)
        return self.request if function.route else f"`{function.name.rpartition('.')[2]}({listed})`"

    def is_in_cleanup(self, node: Node) -> bool:
        """Whether it runs after a failure too."""
        return any(
            isinstance(parent, code.Handler)
            or (isinstance(parent, code.Try) and part in parent.always)
            or (isinstance(parent, code.Call) and called(parent) == "finally")
            for parent, part in self.around.above(node)
        )
