"""What the drivers of JavaScript runners share: finding the program, and handing a job to its hook."""

import json
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from whichtests.drivers.job import Job
from whichtests.drivers.variables import without_variables
from whichtests.errors import RunnerError
from whichtests.runners.names import is_known_to_runner

_HOOKS = Path(__file__).parent / "hooks" / "node"
_EXECUTORS = (("npx",), ("pnpm", "exec"), ("yarn", "run", "--top-level"), ("yarn",), ("bunx",))
_MANAGERS = {"npx": "npm", "npm": "npm", "pnpm": "pnpm", "yarn": "yarn", "bunx": "bun", "bun": "bun"}
_PNPM_OPTIONS_WITH_VALUES = ("--filter", "-F", "--dir", "-C")
_LONG_NAMES = {"-c": "--config", "-r": "--root"}
_PROGRAM = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class Start:
    words: tuple[str, ...]
    """The command, which takes the runner's arguments at its end."""
    environment: dict[str, str]


def start_of(job: Job) -> Start:
    variables, words = without_variables(job.own_command or job.suites[0].command)
    folders = [str(folder / "node_modules" / ".bin") for folder in (job.folder, *job.folder.parents)]
    inherited = variables.get("PATH", os.environ.get("PATH", os.defpath))
    # As a package manager would, for tests that start the project's other programs.
    variables["PATH"] = os.pathsep.join([*filter(os.path.isdir, folders), inherited])
    if not job.own_command:
        return Start(_without_overridden(_installed(job, words, variables["PATH"]), job.arguments), variables)
    return Start(_own(job, words, variables["PATH"]), {"npm_config_yes": "false"} | variables)


def with_options(words: Sequence[str], arguments: Sequence[str], options: Sequence[str]) -> tuple[str, ...]:
    """Ours come last, so that they win, but before any `--`, after which nothing is an option."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return (*words, *arguments[:end], *options, *arguments[end:])


def write_hook(job: Job, **more: object) -> Path:
    """A file that the runner can load. It knows its job without the environment, which wrappers may not pass on."""
    orders = job.scratch / "job.json"
    files = None if job.plain else _files(job)
    described: dict[str, object] = {"events": str(job.events), "failFast": job.fail_fast, "files": files}
    described |= {"retries": job.retries, "seed": job.seed, "quarantine": job.quarantine}
    if job.discovers:
        described["search"] = {"elsewhere": [str(job.root / path) for path in job.elsewhere], "spared": job.spared}
    orders.write_text(json.dumps(described | more), encoding="ascii")
    hook, argument = json.dumps(str(_HOOKS / f"{job.runner}.cjs")), json.dumps(str(orders))
    file = job.scratch / "whichtests.cjs"
    file.write_text(f"module.exports = require({hook})(require({argument}), module.parent);\n", encoding="ascii")
    return file


def _files(job: Job) -> list[tuple[str, list[str]]]:
    """Each file, with the projects under which it is not to run. A project that we cannot name runs it."""
    chosen: dict[str, set[str]] = {}
    for suite, path in job.tests:
        chosen.setdefault(path, set()).add(suite.name)
    spared: dict[str, list[str]] = {path: [] for path in chosen}
    for suite in job.suites:
        if is_known_to_runner(suite.name):
            for path in chosen.keys() & {*suite.tests, *suite.doctests}:
                spared[path] += {suite.name} - chosen[path]
    return [(str(job.root / path), names) for path, names in spared.items()]


def _without_overridden(words: tuple[str, ...], arguments: Sequence[str]) -> tuple[str, ...]:
    """Jest and Vitest refuse an option that comes twice, so the user's replaces the suite's."""
    given = {_LONG_NAMES.get(name, name) for word in arguments if (name := word.partition("=")[0]).startswith("-")}
    kept, is_overridden = [], False
    for word in words:
        # A suite's command has no files, so any other word after an option is its value.
        if word.startswith("-"):
            is_overridden = word.partition("=")[0] in given
        if not is_overridden:
            kept.append(word)
    return tuple(kept)


def _installed(job: Job, words: tuple[str, ...], path: str) -> tuple[str, ...]:
    """The program itself: a package manager takes long to start, and may download what is missing."""
    executor = next((one for one in _EXECUTORS if words[: len(one)] == one), ())
    program, *arguments = words[len(executor) :]
    if executor[:1] == ("yarn",) and _has_plug_and_play(job.folder):
        return words
    found = shutil.which(program, path=path)
    # Python's Playwright has a program of the same name, which runs no tests.
    if found is None or "node_modules" not in (*Path(found).parts, *Path(found).resolve().parts):
        manager = _MANAGERS.get(words[0], "npm")
        raise RunnerError(
            f"{program} is not installed in {job.suites[0].folder or '.'}: run `{manager} install` there, "
            f"or set `commands.{job.runner}` to the command that starts it"
        )
    if shutil.which("node", path=path) is None:
        raise RunnerError(f"{program} needs Node.js, and `node` is not on the PATH: install it")
    return (found, *arguments)


def _own(job: Job, words: tuple[str, ...], path: str) -> tuple[str, ...]:
    manager, rest = words[0], words[1:]
    if manager not in _MANAGERS or not rest:
        return words
    if manager in ("npx", "bunx"):
        return _installed(job, words, path) if _PROGRAM.fullmatch(rest[0]) else words
    if job.suites[0].command and not {"dlx", "exec", "x"}.intersection(rest) and not _has_plug_and_play(job.folder):
        # A script would only fail with the shell's "not found", which reads as a verdict on the tests.
        _installed(job, without_variables(job.suites[0].command)[1], path)
    # npm keeps options for itself unless they follow `--`. The others hand that on, and it ends the runner's options.
    if manager == "npm":
        return words if "--" in rest else (*words, "--")
    words = words[:-1] if rest[-1] == "--" else words
    return _with_pnpm_run(words) if manager == "pnpm" else words


def _with_pnpm_run(words: tuple[str, ...]) -> tuple[str, ...]:
    """`pnpm test` takes options for its own, and `pnpm run test` does not."""
    for index, word in enumerate(words[1:], 1):
        if word in ("test", "t"):
            return (*words[:index], "run", "test", *words[index + 1 :])
        if not word.startswith("-") and words[index - 1] not in _PNPM_OPTIONS_WITH_VALUES:
            break
    return words


def _has_plug_and_play(folder: Path) -> bool:
    return any((above / name).exists() for above in (folder, *folder.parents) for name in (".pnp.cjs", ".pnp.js"))
