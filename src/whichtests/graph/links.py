"""What linking one file yields."""

from collections.abc import Iterable

from msgspec import Struct

from whichtests.model import nodes
from whichtests.model.chains import ANY_MEMBER
from whichtests.model.nodes import Edge


class Flag:
    """Bits of `Imports.flags`."""

    EFFECTS = 1 << 0
    """Loading it does more than define names, or fails."""
    UNPARSED = 1 << 1
    UNRESOLVED = 1 << 2
    ASSERTS_TYPES = 1 << 3
    DRIVES_BROWSER = 1 << 4
    CALLS_URL = 1 << 5
    HAS_EXAMPLES = 1 << 6
    HAS_STARS = 1 << 7


class Imports(Struct, array_like=True, frozen=True, gc=False):
    """A file as an import graph sees it."""

    loads: tuple[str, ...] = ()
    """The files that it may load, at any time."""
    types: tuple[str, ...] = ()
    """Those from which it only takes types."""
    flags: int = 0
    named: tuple[str, ...] = ()
    """Modules that its strings name."""


class Link(Struct, array_like=True, frozen=True, gc=False):
    edges: list[Edge] = []
    words: list[str] = []
    imports: Imports = Imports()
    unresolved: list[str] = []


def pattern_edges(edges: Iterable[Edge]) -> list[Edge]:
    """Lists the patterns of member names that these edges use, so that reach need not try every possible one."""
    starred = (nodes.parts(target) for target, _, _ in edges if "*" in target)
    patterns = {name for path, name, kind in starred if not path and kind == nodes.MEMBER} - {ANY_MEMBER}
    return [(nodes.PATTERNS, nodes.shared(nodes.MEMBER, pattern), "") for pattern in patterns]
