"""A runner that we know only by its command. Its exit status is all that it tells."""

import shlex
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from whichtests.drivers.job import Job, Launch
from whichtests.drivers.variables import without_variables
from whichtests.runners import shell
from whichtests.runners.commands import command_lines


def prepare(job: Job) -> Launch:
    suite = job.suites[0]
    variables, command = without_variables(job.own_command or suite.command)
    # npm keeps for itself any option that comes before `--`.
    separator = ("--",) if job.arguments and command[0] == "npm" and "--" not in command else ()
    head = (*command, *separator, *job.arguments)
    if job.plain or (job.discovers and not job.own_command):
        return Launch((head,), variables)
    if job.own_command:
        return Launch(spread(head, (shell.path_word(path, suite.folder) for path in job.files)), variables)
    return Launch(tuple((*head, *words) for words in file_arguments(job, command)), variables)


def file_arguments(job: Job, command: tuple[str, ...]) -> list[list[str]]:
    """What `select` would print after `command` for the job's files, line by line."""
    suite = replace(job.suites[0], command=command)
    lines = command_lines([(suite, job.files)], [suite], suite.folder)
    return [shlex.split(line)[len(command) :] for line in lines]


def spread(head: Sequence[str], words: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    """`head` with all of `words`, in as few commands as the platform's limit allows."""
    return tuple(tuple(shlex.split(line)) for line in shell.lines(head, words, "", ""))
