"""Words: what a link looked at. A link is redone only when a change concerns one of its words.

A file's path stands for how it answers lookups in general, a bare name for every file that offers or lacks it, and
a stem or `/folder` for files that appear or vanish. The rest are made here.
"""

from whichtests.model import paths
from whichtests.model.namespaces import Build

ANY_STAR = "*"
"""Looked for a name through star imports, and did not find it."""


def binding(path: str, name: str) -> str:
    """What the name is in that file: its kind and traits, and a class's bases, members and fields."""
    return f"{path}\x1f{name}"


def behaviour(path: str, name: str) -> str:
    """What the symbol returns or holds, and what it does with its arguments."""
    return f"{path}\x1f{name}\x1f"


# Where names belong to namespaces, a bare name stands for the types and extension members of that name, and a type
# goes by its last word.

OPENED_UNASKED = "<opened>"


def heading(type_name: str) -> str:
    """Its bases and traits."""
    return f":{type_name}"


def member(type_name: str, name: str) -> str:
    return f":{type_name}.{name}"


def members(type_name: str) -> str:
    return f":{type_name}."


def making(type_name: str) -> str:
    """Whether any code constructs or registers it."""
    return f"+{type_name}"


def namespace(dotted: str) -> str:
    """Which of those with the same last word any file declares."""
    return f"::{dotted.rpartition('.')[2]}"


def build(path: str) -> str:
    """What a project sees, and the `using`s that hold for all of it."""
    return f"={path}"


def program(name: str) -> str:
    return f"=={name}"


def program_names(project: Build) -> tuple[str, str]:
    return project.name, paths.basename(project.path).rpartition(".")[0]
