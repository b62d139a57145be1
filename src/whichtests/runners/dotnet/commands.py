"""The `dotnet` commands that run chosen files of one test project. This imports no reader."""

import re
import shlex
from collections.abc import Collection, Iterable, Iterator, Sequence

from whichtests.model.facts import TITLE
from whichtests.model.suites import Suite
from whichtests.runners import shell
from whichtests.runners.dotnet.filters import terms

TRX_PLUGIN = "microsoft.testing.extensions.trxreport"
COVERAGE_PLUGINS = ("coverlet.collector", "coverlet.msbuild", "microsoft.testing.extensions.codecoverage")
RUN_SETTINGS = "runsettings"

_METHOD = re.compile(r"[\w.+]+\.\w+")
_MAX_TERMS = 500
"""Older versions of VSTest recurse once for each."""


def is_program(suite: Suite) -> bool:
    """Whether the project runs its tests itself, without `dotnet test`."""
    return suite.command[1] == "run"


def is_on_platform(suite: Suite) -> bool:
    """Whether Microsoft.Testing.Platform runs it, and not VSTest."""
    return not is_program(suite) and (suite.command[2] == "--project" or suite.command[-1] == "--")


def commands_for(suite: Suite, files: Collection[str], cwd: str) -> list[tuple[str, ...]]:
    room = shell.MAX_LINE_BYTES - len(shell.line(suite.command, suite.folder, cwd).encode(errors="replace"))
    return [(*suite.command, *options) for options in filters_for(suite, classes_in(suite, files), room)]


def classes_in(suite: Suite, files: Collection[str]) -> list[str] | None:
    """None stands for the whole project."""
    if all(path in files for path in suite.tests) or not all(map(suite.classes.get, files)):
        return None
    return list(dict.fromkeys(name for path in files for name in suite.classes[path]))


def filters_for(suite: Suite, classes: Sequence[str] | None, room: int) -> list[tuple[str, ...]]:
    """The options of each command, within `room` bytes. Where tests cannot be named, all of the project's run."""
    if classes is None or is_program(suite) or suite.framework == "tunit" or TITLE in classes:
        return [()]
    if is_on_platform(suite) and suite.framework == "xunit":
        return [("--filter-class", *batch) for batch in _batches(classes, room - len(" --filter-class"))]
    others = {name for listed in suite.classes.values() for name in listed}.difference(classes)
    found = terms(classes, others, suite.framework)
    room -= len(" --filter")
    if found is None or any(_size(term) > room for term in found):
        return [()]
    return [("--filter", "|".join(batch)) for batch in _batches(found, room)]


def command_for_cases(suite: Suite, cases: Sequence[tuple[str, str]], *, builds: bool) -> tuple[str, ...]:
    """Each is a class and a name, as a report has them. All of the project's run unless each can be named."""
    command = suite.command if builds else (*suite.command[:2], "--no-build", *suite.command[2:])
    methods = [f"{owner}.{name.partition('(')[0].rstrip()}" for owner, name in cases]
    if not (methods and all(map(_METHOD.fullmatch, methods))) or is_program(suite) or suite.framework == "tunit":
        return command
    if is_on_platform(suite) and suite.framework == "xunit":
        return (*command, "--filter-method", *methods)
    # The full names of NUnit's rows end with their arguments.
    is_exact = suite.framework in ("xunit", "mstest") or all("(" not in name for _, name in cases)
    return (*command, "--filter", "|".join(f"FullyQualifiedName{'=' if is_exact else '~'}{one}" for one in methods))


def measuring(suite: Suite) -> tuple[str, ...]:
    """The command that also writes a report of coverage."""
    collector, in_the_build, extension = (name in suite.plugins for name in COVERAGE_PLUGINS)
    if is_program(suite) or (is_on_platform(suite) and not extension):
        output = ("--output-format", "cobertura", "--output", f"{suite.name}.cobertura.xml")
        return ("dotnet-coverage", "collect", *output, "--", *suite.command)
    if is_on_platform(suite):
        return (*suite.command, "--coverage", "--coverage-output-format", "cobertura")
    if in_the_build and not collector:
        return (*suite.command, "-p:CollectCoverage=true", "-p:CoverletOutputFormat=cobertura")
    # Microsoft.NET.Test.Sdk brings a collector of its own.
    return (*suite.command, "--collect", "XPlat Code Coverage" if collector else "Code Coverage;Format=cobertura")


def _batches(words: Iterable[str], room: int) -> Iterator[list[str]]:
    batch: list[str] = []
    used = 0
    for word in words:
        if batch and (used + _size(word) > room or len(batch) == _MAX_TERMS):
            yield batch
            batch, used = [], 0
        batch.append(word)
        used += _size(word)
    yield batch


def _size(word: str) -> int:
    return len(shlex.quote(word).encode(errors="replace")) + 1
