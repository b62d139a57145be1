"""`dotnet test`, which takes no hook. A process of ours stands in for one: it starts the command and reads the TRX."""

import shutil
import sys

import msgspec

from whichtests.drivers.dotnet.task import Task
from whichtests.drivers.job import Job, Launch
from whichtests.errors import RunnerError
from whichtests.runners.dotnet.commands import classes_in


def prepare(job: Job) -> Launch:
    suite = job.suites[0]
    command = _command(job)
    if not shutil.which(command[0]) and not shutil.which(str(job.folder / command[0])):
        raise RunnerError(
            f"{command[0]} is not on the PATH, and {suite.build or 'a test'} needs it: install the .NET SDK, "
            "or set `commands.dotnet`"
        )
    task = Task(
        root=str(job.root),
        scratch=str(job.scratch),
        events=str(job.events),
        suite=msgspec.structs.replace(suite, command=suite.command or ("dotnet", "test", "")),
        command=command,
        arguments=job.arguments,
        files=job.files,
        classes=None if job.plain or not job.files else classes_in(suite, job.files),
        fail_fast=job.fail_fast,
        retries=job.retries,
        quarantine=dict(job.quarantine),
        is_shuffled=job.seed is not None,
    )
    file = job.scratch / "task.json"
    file.write_bytes(msgspec.json.encode(task))
    # Without `-P`, the user's files could stand in for the modules that we import.
    return Launch(((sys.executable, "-P", "-m", "whichtests.drivers.dotnet.conducting", str(file)),))


def _command(job: Job) -> tuple[str, ...]:
    """One setting may serve all projects, so a `dotnet test` that names none gets the suite's."""
    own, usual = job.own_command, job.suites[0].command
    names_a_target = any(word.endswith(("proj", ".sln", ".slnx", ".slnf", ".dll")) for word in own)
    if not own or not usual or names_a_target or "test" not in own:
        return own or usual
    at = own.index("test")
    separator = ("--",) if usual[-1] == "--" and "--" not in own else ()
    return (*own[:at], *(word for word in usual[1:] if word != "--"), *own[at + 1 :], *separator)
