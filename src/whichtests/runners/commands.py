"""The shell lines that run chosen test files. Every run imports this, so it must not import the readers."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from whichtests.model import paths
from whichtests.model.suites import Suite
from whichtests.runners import shell
from whichtests.runners.names import is_known_to_runner

# Past this many, a few tests too many cost less than a command that nobody can read.
_MAX_EXCLUSIONS = 20
_MAX_FILES_OF_A_WHOLE_SUITE = 50
# Without paths, pytest and Django also pick up the tests of projects that are nested in theirs.
_FIND_THE_SAME_TESTS = ("jest", "playwright", "vitest")
_REGEX_SYNTAX = re.compile(r"[\\^$.*+?()[\]{}|]")
_GLOB_SYNTAX = re.compile(r"[\\*?()[\]{}!|]")


@dataclass
class _Invocation:
    folder: str
    command: tuple[str, ...]
    suites: list[Suite]
    """All that the command starts, chosen or not."""
    chosen: dict[str, Suite] = field(default_factory=dict)
    files: dict[str, None] = field(default_factory=dict)

    def words(self) -> list[str]:
        return [shell.path_word(path, self.folder) for path in self.files]

    def is_long_and_whole(self) -> bool:
        files = self.files.keys()
        is_long = len(files) > _MAX_FILES_OF_A_WHOLE_SUITE
        return is_long and all(len(files) >= len(suite.tests) and files >= set(suite.tests) for suite in self.suites)

    def projects(self) -> list[str]:
        """The chosen projects' names, if the others would otherwise run some of the same files."""
        others = (suite for suite in self.suites if suite.id not in self.chosen)
        if all(self.files.keys().isdisjoint(suite.tests) for suite in others):
            return []
        names = [suite.name for suite in self.chosen.values()]
        return names if all(map(is_known_to_runner, names)) else []


_Call = tuple[list[str], list[str]]
"""Options that every line repeats, and arguments that may be spread over several."""


def command_lines(chosen: Sequence[tuple[Suite, Sequence[str]]], suites: Sequence[Suite], cwd: str) -> list[str]:
    """Lines to paste in `cwd`. Where a runner cannot be told exact files, they run more tests and never fewer."""
    lines: list[str] = []
    for runner, invocation in _invocations(chosen, suites):
        command, folder = invocation.command, invocation.folder
        if runner == "dotnet":
            from whichtests.runners.dotnet.commands import commands_for

            chosen_files = invocation.files.keys()
            lines += [shell.line(words, folder, cwd) for words in commands_for(invocation.suites[0], chosen_files, cwd)]
            continue
        # Some of the runners behind a script take their arguments for globs.
        takes_no_files = runner not in _CALLS and (
            command[-1] != "--" or any(map(_GLOB_SYNTAX.search, invocation.files))
        )
        if takes_no_files or (runner in _FIND_THE_SAME_TESTS and invocation.is_long_and_whole()):
            lines.append(shell.line(command, folder, cwd))
            continue
        for options, arguments in _CALLS.get(runner, _plain)(invocation):
            lines += shell.lines([*command, *options], arguments, folder, cwd)
    return lines


def _invocations(
    chosen: Sequence[tuple[Suite, Sequence[str]]], suites: Sequence[Suite]
) -> list[tuple[str, _Invocation]]:
    sharing: dict[tuple[str, tuple[str, ...]], list[Suite]] = {}
    for suite in suites:
        sharing.setdefault((suite.folder, suite.command), []).append(suite)
    found: dict[tuple[str, tuple[str, ...]], tuple[str, _Invocation]] = {}
    for suite, files in chosen:
        if suite.command and files:
            key = (suite.folder, suite.command)
            _, invocation = found.setdefault(key, (suite.runner, _Invocation(*key, sharing.get(key, [suite]))))
            invocation.chosen[suite.id] = suite
            invocation.files.update(dict.fromkeys(files))
    return list(found.values())


def _plain(invocation: _Invocation) -> Iterator[_Call]:
    yield [], invocation.words()


def _pytest(invocation: _Invocation) -> Iterator[_Call]:
    """pytest reads `[` and `::` as part of a test's id, so such a file is reached through a folder above it."""
    words = dict(zip(invocation.files, invocation.words(), strict=True))
    suspects = ((path, word) for path, word in words.items() if "[" in word or "::" in word)
    awkward = {path: found.start() for path, word in suspects if (found := re.search(r"\[|::", word))}
    yield [], [word for path, word in words.items() if path not in awkward]
    if awkward:
        folders = {paths.join(invocation.folder, paths.parent(words[path][:end])) for path, end in awkward.items()}
        outermost = sorted(folder for folder in folders if folders.isdisjoint(paths.ancestors(folder)))
        others = {
            path
            for suite in invocation.suites
            for path in suite.tests
            if path not in awkward and not folders.isdisjoint(paths.ancestors(path))
        }
        ignored = [f"--ignore={shell.path_word(path, invocation.folder)}" for path in sorted(others)]
        yield _if_few(ignored), [shell.path_word(folder, invocation.folder) for folder in outermost]


def _django(invocation: _Invocation) -> Iterator[_Call]:
    """Django takes modules and folders, and refuses files."""

    def label(path: str) -> str:
        module = paths.relative(path, invocation.folder).removesuffix(".py")
        is_importable = "." not in module and not module.startswith("-")
        return module.replace("/", ".") if is_importable else shell.path_word(paths.parent(path), invocation.folder)

    yield [], list(dict.fromkeys(map(label, invocation.files)))


def _jest(invocation: _Invocation) -> Iterator[_Call]:
    yield [*(f"--selectProjects={name}" for name in invocation.projects()), "--runTestsByPath"], invocation.words()


def _playwright(invocation: _Invocation) -> Iterator[_Call]:
    """Arguments are regular expressions, searched for in absolute paths."""
    yield [], ["/" + _REGEX_SYNTAX.sub(r"\\\g<0>", path) + "$" for path in invocation.files]


def _vitest(invocation: _Invocation) -> Iterator[_Call]:
    options = [f"--project={name}" for name in invocation.projects()]
    # Each project would read `--exclude` from its own root, where it may name a chosen file.
    if len(invocation.suites) == 1 and invocation.suites[0].root == invocation.folder:
        command = invocation.command
        start = paths.join(invocation.folder, command[command.index("--dir") + 1] if "--dir" in command else ".")
        strays = _lookalikes(invocation, start)
        options += _if_few([f"--exclude={path}" for path in strays if not _GLOB_SYNTAX.search(path)])
    yield options, invocation.words()


def _lookalikes(invocation: _Invocation, start: str) -> list[str]:
    """Vitest takes an argument for a case-blind part of a path: `a.test.ts` also runs `lib/data.test.tsx`."""
    others = [paths.relative(path, start) for path in invocation.suites[0].tests if path not in invocation.files]
    if not others:
        return []
    parts = {paths.relative(path, start).lower() for path in invocation.files}
    bare = tuple(part for part in parts if "/" not in part)
    names, lengths = set(map(paths.basename, parts)), set(map(len, parts))

    def ends_in_part(path: str) -> bool:
        return path.endswith(bare) or (paths.basename(path) in names and any(path[-n:] in parts for n in lengths))

    return [path for path in others if ends_in_part(path.lower()) or ends_in_part(path.lower().removesuffix("x"))]


def _if_few(exclusions: list[str]) -> list[str]:
    return exclusions if len(exclusions) <= _MAX_EXCLUSIONS else []


_CALLS: dict[str, Callable[[_Invocation], Iterator[_Call]]] = {
    "pytest": _pytest,
    "django": _django,
    "jest": _jest,
    "playwright": _playwright,
    "vitest": _vitest,
}
"""Any other runner's command takes files only if it ends in `--`."""
