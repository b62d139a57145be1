"""The graph's nodes, as text: a file, a name in it, and a facet, which is one way of using that name."""

_SEPARATOR = "\x1f"

Edge = tuple[str, str, str]
"""Target, source and guard. A test that reaches the source, and the guard if there is one, reaches the target."""

# Names that every file has.
EXPORTS = "<exports>"
"""All that the file offers, for code that takes the module as a whole."""
HOOKS = "<hooks>"
"""What the runner uses of the file without being asked."""
TEXT = "<text>"
"""The file's bytes, comments included, for code that reads it or starts it by its path."""
AS_TEST = "<test>"
"""All that happens when the file is run as a test."""

# Facets.
NEW = "new"
ALL = "all"
NAMED = "named"
"""Only the symbol's own text matters, and nothing that it uses."""
HELD = "held"
"""What whoever holds the symbol can get at: the functions registered in it, or its annotations."""
HELD_BY_NAME = "held by name"
SUBCLASSES = "subclasses"
FOUND = "found"
"""A type that reflection would come upon, if its project is loaded."""
SLOT = "slot:"
"""Prefix: a member that is looked up on the class or on any subclass."""
SUPER_SLOT = "super:"

# Kinds of nodes that belong to no file.
MEMBER = "member"
FIXTURE = "fixture"
PACKAGE = "package"
DATA_FOLDER = "data"
CODE_FOLDER = "code"
SOURCE_FOLDER = "source"
"""The text of the compiled files in a folder."""
UNIMPORTED = "unimported"
"""The modules in a folder that nothing imports by name."""
BY_WORD = "by word"
"""A module whose bare name some code holds, and may import."""
EXTENSION = "extension"
SUITE = "suite"
BUMP = "bump"
PROJECT = "project"
"""A compiled project that the test's process may load."""
LOADED = "loaded"
"""Such a project, once any of its code is used."""
ENTRY = "entry"
"""Such a project, started as a program."""
SERVED = "served"
"""What a web framework finds in such a project."""

# Kinds that nothing leads on from. They only make a link differ when what it stands for does.
MISSING = "missing"
ORDER = "order"
OUTSIDE_NAME = "outside"
DEAD_ENDS = tuple(f"{_SEPARATOR}{kind}" for kind in (MISSING, ORDER, OUTSIDE_NAME))


def node(path: str, name: str, facet: str = "") -> str:
    return f"{path}\x1f{name}\x1f{facet}"


def shared(kind: str, name: str) -> str:
    return f"\x1f{name}\x1f{kind}"


def parts(key: str) -> tuple[str, str, str]:
    """Path, name and facet; or an empty path, the name and the kind."""
    path, _, rest = key.partition(_SEPARATOR)
    name, _, facet = rest.rpartition(_SEPARATOR)
    return path, name, facet


PATTERNS = shared("patterns", "")
"""Each pattern of member names that is in use has an edge to it."""
