"""The names by which a language's code comes to differ from one run to the next, beyond its `Contacts`."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from whichtests.model.behaviours.contacts import Prefixes

SignKind = (
    Literal["sleep", "timer", "thread", "stopwatch"]
    | Literal["zone", "locale", "encoding", "hash", "listing", "date", "platform", "variable", "random"]
    | Literal["network", "database", "file", "process", "queue"]
)


class Unsteady(NamedTuple):
    names: Mapping[SignKind, Prefixes]
    methods: Mapping[SignKind, frozenset[str]]
    """Whatever the receiver."""
    spellings: Mapping[SignKind, str]
    """A pattern for the text of a call."""
    pinned_by: Mapping[SignKind, str]
    """A pattern. A call whose text has it does not depend on the machine."""
    switches: Mapping[str, tuple[str, ...]]
    """What changes the whole process, each with the names and the kinds of sign that it affects."""
    undone_by: Mapping[str, frozenset[str]]
    """Of switches and patchers: the last words of the calls that take them back."""
    patchers: Prefixes
    """They replace what their arguments name, and do not put it back by themselves."""
    passing_patchers: Prefixes
    """They put it back when the test ends."""
    variables: str
    """The table of environment variables."""
    variable_readers: Prefixes
    global_objects: Prefixes
    mocks: Prefixes
    """What they make remembers its calls."""
    registries: Prefixes
    """They give the whole process the same object for the same argument."""
    writers: frozenset[str]
    """Calls that change their receiver, beside the mutators of collections."""
    advancers: Prefixes
    """Calls that change their first argument."""
    file_writers: frozenset[str]
    fresh_paths: Prefixes
    caches: Prefixes
    """Decorators."""
    once_only: frozenset[str]
    """Set-up that runs once for many tests, by the text of its call."""
    finalizers: frozenset[str]
    """Calls, by their last word, that have their first argument called with the others when the test ends."""
    set_views: frozenset[str]
    """Methods whose results give a set under an operator."""
    order_blind: Prefixes
    """Calls to which the order of their argument's items makes no difference."""
    unordered_sets: Prefixes
    """What makes a collection whose order follows the hash seed. Where there is any, literals of sets do too."""
    keeps_defaults: bool
    """A parameter's default is made once."""
    isolates_files: bool
    """Its runners give each test file its own modules."""
    runs_on_threads: bool = False
    """Its runners run tests side by side in one process."""
