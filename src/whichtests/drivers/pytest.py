"""pytest, with a plugin that prunes its walk to the chosen files, orders them and reports."""

import os
import re
import shutil
from pathlib import Path

from whichtests.drivers import python
from whichtests.drivers.job import Job, Launch
from whichtests.drivers.python import Start
from whichtests.drivers.script import spread
from whichtests.model import paths
from whichtests.runners import shell

_PLUGIN = "whichtests_pytest_entry"
_PASSED_OR_NOTHING_COLLECTED = (0, 5)
_USAGE_ERROR = 4
_ID_SYNTAX = re.compile(r"\[|::")


def prepare(job: Job) -> Launch:
    if job.own_command:
        return _with_own_command(job)
    start, command = _start(job), job.suites[0].command
    options = command[command.index("pytest") + 1 :]
    environment = _install_hook(job, start, [])
    words = (*start.words, "-p", _PLUGIN, *options, *job.arguments)
    return Launch((words,), environment, _PASSED_OR_NOTHING_COLLECTED, _USAGE_ERROR)


def _start(job: Job) -> Start:
    found = python.project_interpreter(job, "pytest") or python.interpreter_on_path(job, "pytest")
    if found is None and (program := shutil.which("pytest")) and python.answer(job, program, "--version") is not None:
        # As `python -m` would, since that is the suite's command.
        folders = filter(None, (str(job.folder), os.environ.get("PYTHONPATH")))
        return Start((program,), {"PYTHONPATH": os.pathsep.join(folders)})
    found = found or python.our_interpreter(job, "pytest")
    return Start((*found.words, "-m", "pytest"), found.environment)


def _with_own_command(job: Job) -> Launch:
    """The command has to do without the plugin where our environment does not reach, as in a container."""
    start = python.own_start(job)
    head = (*start.words, *_options_without_plugin(job), *job.arguments)
    files: dict[str, list[str]] = {}
    for path in job.files:
        files.setdefault(_word(path, job.suites[0].folder), []).append(str(job.root / path))
    commands = (head,) if job.plain else spread(head, files)
    batches = [{word: files[word] for word in command[len(head) :]} for command in commands]
    environment = _install_hook(job, start, batches)
    _offer_plugin(python.hook_folder(job))
    return Launch(commands, environment, _PASSED_OR_NOTHING_COLLECTED, _USAGE_ERROR)


def _install_hook(job: Job, start: Start, batches: list[dict[str, list[str]]]) -> dict[str, str]:
    # We may be running inside a worker of xdist ourselves.
    outer_run = os.environ.get("PYTEST_XDIST_TESTRUNUID")
    return python.install_hook(job, start, modules=_modules(job), batches=batches, outer_run=outer_run)


def _options_without_plugin(job: Job) -> tuple[str, ...]:
    """A script of the project's may take nothing but files."""
    if "--" in job.own_command[-1:] or all(Path(word).name != "pytest" for word in job.own_command):
        return ()
    return ("-x",) if job.fail_fast else () if job.plain else ("--continue-on-collection-errors",)


def _word(path: str, folder: str) -> str:
    """pytest reads `[` and `::` as part of a test's id, so such a file is reached through a folder above it."""
    word = shell.path_word(path, folder)
    found = _ID_SYNTAX.search(word)
    return paths.parent(word[: found.start()]) or "." if found else word


def _offer_plugin(folder: Path) -> None:
    """As an installed package does. Asking for it by name would be an error wherever `PYTHONPATH` gets replaced."""
    metadata = folder / f"{_PLUGIN}-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {_PLUGIN}\nVersion: 1\n", "ascii")
    (metadata / "entry_points.txt").write_text(f"[pytest11]\n{_PLUGIN} = {_PLUGIN}\n", "ascii")


def _modules(job: Job) -> list[str]:
    """The files that hold test functions, unlike those that are chosen for their examples."""
    examples = {path for suite in job.suites for path in suite.doctests}
    return [str(job.root / path) for path in job.files if path not in examples]
