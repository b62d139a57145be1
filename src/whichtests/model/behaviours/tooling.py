"""What a language's tests are written with, and how the things that they stand in for fail."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from whichtests.model.behaviours.contacts import ContactKind, Prefixes
from whichtests.model.tree import Tree

Need = ContactKind | Literal["request", "browser", "async", "property"]


class Library(NamedTuple):
    name: str
    """As a manifest spells it."""
    need: Need
    use: str
    only_with: tuple[str, ...] = ()
    """It is of use only to a project that has one of these."""


class Failure(NamedTuple):
    callees: Prefixes
    error: str
    time_out: str = ""


class SetUp(NamedTuple):
    tool: str
    commands: list[str]
    file: str = ""
    settings: tuple[str, ...] = ()
    """The lines to add to `file`."""


class Tooling(NamedTuple):
    ecosystem: str
    usual_runner: str
    stubs: Mapping[str, str]
    """By runner: what comes with it."""
    libraries: Sequence[Library]
    suggested: Mapping[Need, str]
    """For the needs that stubs cannot meet."""
    failures: Sequence[Failure]
    usual_failures: Mapping[ContactKind, Failure]
    """For a callee that is not listed."""
    broad_errors: Mapping[str, frozenset[str] | None]
    """Each with the errors of `failures` that it takes too. None for all there are."""
    inner_errors: frozenset[str]
    """Those that come from the code's own work, and not from outside."""
    never_fail: Prefixes
    rejects_later: bool
    """An outside call's failure comes through its promise, and so passes a handler unless it is awaited."""
    mutation: Callable[[str, Sequence[str], Sequence[str], Collection[str]], SetUp | None]
    """From the runner, the source files, their test files, and all the repository's files."""
    stubbers: tuple[str, ...] = ()
    """Libraries that take the place of `stubs` in a project that has one."""
    packages: Callable[[str, Tree], set[str]] | None = None
    """Those of a project, in lower case, where projects take the place of manifests."""
