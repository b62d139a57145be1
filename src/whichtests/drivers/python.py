"""Finds the interpreter that a project's tests run in, and puts our hooks within its reach."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from whichtests.drivers.job import Job
from whichtests.drivers.variables import without_variables
from whichtests.errors import RunnerError

_HOOKS = Path(__file__).parent / "hooks" / "python"
_PROGRAMS = ("Scripts/python.exe", "python.exe") if os.name == "nt" else ("bin/python",)
# Their `run` would create or sync the environment. These only say where it is.
_QUESTIONS = {"poetry": ("env", "info", "--path"), "pipenv": ("--venv",)}
_INSTALLS = {"uv": "uv sync", "poetry": "poetry install", "pdm": "pdm install", "pipenv": "pipenv sync --dev"}
_IS_INSTALLED = "import importlib.util, sys; sys.exit(importlib.util.find_spec(sys.argv[1]) is None)"


@dataclass(frozen=True)
class Start:
    words: tuple[str, ...]
    environment: Mapping[str, str] = field(default_factory=dict)


def own_start(job: Job) -> Start:
    """Leading assignments join the environment, where a `PYTHONPATH` among them does not displace ours."""
    variables, words = without_variables(job.own_command)
    return Start(words, variables)


def project_interpreter(job: Job, package: str) -> Start | None:
    """That of the active environment or the project's own. No other stands in for these: it lacks their packages."""
    lacking = []
    for home in _environments(job):
        python = next((home / name for name in _PROGRAMS if (home / name).is_file()), None)
        if python is None:
            continue
        if any(home.glob(f"lib/*/site-packages/{package}/__init__.py")) or _has(str(python), package, job):
            return Start((str(python),), _activated(home, python))
        lacking.append(python)
    if lacking:
        raise not_installed(job, package, f"for {lacking[0]}")
    return None


def interpreter_on_path(job: Job, package: str) -> Start | None:
    found = filter(None, map(shutil.which, ("python", "python3")))
    return next((Start((python,)) for python in map(os.path.abspath, found) if _has(python, package, job)), None)


def our_interpreter(job: Job, package: str) -> Start:
    if not _has(sys.executable, package, job):
        raise not_installed(job, package, "for any Python on the PATH")
    return Start((sys.executable,))


def not_installed(job: Job, package: str, where: str) -> RunnerError:
    install = _INSTALLS.get(job.suites[0].command[0], f"python -m pip install {package}")
    tests = f"the tests in {folder}" if (folder := job.suites[0].folder) else "the tests"
    return RunnerError(
        f"{package} is not installed {where}, so {tests} cannot run: "
        f"install it (`{install}`), activate the environment that has it, or set `commands.{job.runner}`"
    )


def answer(job: Job, *command: str) -> str | None:
    """What a program prints in the job's folder, or None if it is missing or fails."""
    try:
        done = subprocess.run(command, cwd=job.folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else os.fsdecode(done.stdout).strip()


def hook_folder(job: Job) -> Path:
    return job.scratch / "hook"


def install_hook(job: Job, start: Start, **details: object) -> dict[str, str]:
    """Returns the environment that finds it. A copy, so that its bytecode and the job's description go with the run."""
    folder = hook_folder(job)
    # With the installed bytecode, which serves wherever the tests run in our version of Python.
    shutil.copytree(_HOOKS / job.runner, folder)
    shutil.copy2(_HOOKS / "whichtests_job.py", folder)
    before = start.environment.get("PYTHONPATH", os.environ.get("PYTHONPATH"))
    description = {
        "events": str(job.events),
        "folder": str(job.folder),
        "files": [str(job.root / path) for path in job.files],
        "fail_fast": job.fail_fast,
        "retries": job.retries,
        "seed": job.seed,
        "quarantine": job.quarantine,
        "plain": job.plain,
        "discovers": job.discovers,
        "elsewhere": [str(job.root / path) for path in job.elsewhere],
        "arguments": job.arguments,
    }
    (folder / "job.json").write_text(json.dumps(description | details), encoding="utf-8")
    is_seeded = job.hash_seed is not None and os.environ.get("PYTHONHASHSEED", "") in ("", "random")
    hashing = {"PYTHONHASHSEED": str(job.hash_seed)} if is_seeded else {}
    return {**hashing, **start.environment, "PYTHONPATH": os.pathsep.join(filter(None, (str(folder), before)))}


def _environments(job: Job) -> Iterator[Path]:
    """Folders that may hold one, the likeliest first."""
    places = [folder for folder in (job.folder, *job.folder.parents) if folder.is_relative_to(job.root)]
    # Conda activates its base in every shell, which says nothing about the project.
    names = ("VIRTUAL_ENV",) if os.environ.get("CONDA_DEFAULT_ENV") == "base" else ("VIRTUAL_ENV", "CONDA_PREFIX")
    active = [Path(value).absolute() for value in map(os.environ.get, names) if value]
    siblings = [home for home in active if home.is_relative_to(job.root) and home.parent not in places]
    yield from (home for home in active if home not in siblings)
    manager = job.suites[0].command[0]
    for place in places:
        if manager == "uv" and (chosen := os.environ.get("UV_PROJECT_ENVIRONMENT")):
            yield place / chosen
        if manager == "pdm" and (note := place / ".pdm-python").is_file():
            yield (place / os.fsdecode(note.read_bytes()).strip()).parent.parent
        yield from (place / ".venv", place / "venv")
    program = shutil.which(manager) if manager in _QUESTIONS else None
    if program and (told := answer(job, program, *_QUESTIONS[manager])):
        yield Path(told.splitlines()[-1])
    yield from siblings


def _has(python: str, package: str, job: Job) -> bool:
    return answer(job, python, "-c", _IS_INSTALLED, package) is not None


def _activated(home: Path, python: Path) -> dict[str, str]:
    """Tests start the project's own programs by name."""
    folders = os.get_exec_path()
    if str(python.parent) in folders[:1]:
        return {}
    marker = {"VIRTUAL_ENV": str(home)} if (home / "pyvenv.cfg").is_file() else {}
    return {"PATH": os.pathsep.join([str(python.parent), *folders]), **marker}
