"""The names by which a language's code takes risks with security or with concurrency."""

from collections.abc import Mapping
from typing import NamedTuple

from whichtests.model.behaviours.contacts import Prefixes


class Hazards(NamedTuple):
    requests: Prefixes
    """What a client sent, as the source spells it."""
    path_cleaners: frozenset[str]
    """Calls after which a path cannot leave its folder."""
    raw_markup: frozenset[str]
    """Calls whose argument is served as HTML, with nothing escaped."""
    loaders: Prefixes
    """They can run code that their data names."""
    token_readers: Prefixes
    """They check a token's signature and its age."""
    token_writers: Prefixes
    blind_readers: Prefixes
    """They read a token without checking it."""
    guessable: Prefixes
    fast_hashes: Prefixes
    unsafe_options: Mapping[tuple[str, bool], str]
    """By an option and its value, what is then not checked: `certificate` or `signature`."""

    blocking: Prefixes
    """They hold up every other task of an event loop."""
    spawners: frozenset[str]
    """Calls that start work whose error nobody sees unless their result is kept."""
    joiners: Prefixes
    """They wait for several tasks, and fail with the first that fails."""
    settlers: Prefixes
    """They wait for several tasks, and give errors as results."""
    timers: Mapping[str, int]
    """They call a function later. With the position of the delay among their arguments."""
    repeaters: frozenset[str]
    timer_stoppers: frozenset[str]
    deadlines: Prefixes
    plain_locks: Prefixes
    """Whoever holds one waits for ever on taking it again."""
    ignore_results: frozenset[str]
    """They call a function and do not wait for what it gives."""
    starts_when_called: bool
    """Whether an asynchronous function runs without being awaited."""
    carriers: frozenset[str] = frozenset()
    """Calls whose result still holds the text that they were given, beyond those that languages share."""
    lock_takers: frozenset[str] = frozenset(["acquire"])
    lock_releasers: frozenset[str] = frozenset(["release"])
    waits: str = ""
    """A pattern for the source of a wait that holds up a thread until a task ends."""
    blocked: str = "the event loop"
    """What `blocking` holds up."""
