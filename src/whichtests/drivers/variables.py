"""The assignments with which a command starts."""

import re

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


def without_variables(command: tuple[str, ...]) -> tuple[dict[str, str], tuple[str, ...]]:
    """Windows has no `env`."""
    start = next((index for index, word in enumerate(command) if index and not _ASSIGNMENT.match(word)), 0)
    if command[:1] != ("env",) or not start or command[start].startswith("-"):
        return {}, command
    pairs = (word.partition("=") for word in command[1:start])
    return {name: value for name, _, value in pairs}, command[start:]
