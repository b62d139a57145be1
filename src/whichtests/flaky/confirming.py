"""The shell line that makes a flaky test fail, if its cause is the one named."""

import re
from collections.abc import Callable, Sequence

from whichtests.flaky.causes.suspect import Theory
from whichtests.flaky.runs import TestId
from whichtests.model import paths
from whichtests.model.suites import Suite
from whichtests.runners import shell
from whichtests.runners.dotnet import commands as dotnet

_ZONES = ("TZ", "UTC Pacific/Kiritimati Pacific/Pago_Pago")
_VARIED = {
    "zone": _ZONES,
    "date": _ZONES,
    "locale": ("LC_ALL", "en_US.UTF-8 de_DE.UTF-8 sv_SE.UTF-8"),
    "encoding": ("LC_ALL", "C.UTF-8 en_US.ISO-8859-1"),
    "hash": ("PYTHONHASHSEED", "1 2 3 4 5 6"),
}
_CONTENDED = ("port", "database", "file")
_REGEX_SYNTAX = re.compile(r"[\\^$.*+?()[\]{}|]")


def _node_id(test: TestId, suite: Suite) -> list[str]:
    return ["::".join(filter(None, (shell.path_word(test.file, suite.folder), *test.group.split("."), test.name)))]


def _label(test: TestId, suite: Suite) -> list[str]:
    module = paths.relative(test.file, suite.folder).removesuffix(".py").replace("/", ".")
    return [".".join(filter(None, (module, test.group, test.name)))]


def _title(option: str) -> Callable[[TestId, Suite], list[str]]:
    def words(test: TestId, suite: Suite) -> list[str]:
        title = _REGEX_SYNTAX.sub(r"\\\g<0>", test.name.replace(" > ", " "))
        return [shell.path_word(test.file, suite.folder), *([f"{option}={title}$"] if title else [])]

    return words


_ONE_TEST = {
    "pytest": _node_id,
    "django": _label,
    "vitest": _title("--testNamePattern"),
    "jest": _title("--testNamePattern"),
    "playwright": _title("--grep"),
}
_COMPILED = {"dotnet": dotnet.command_for_cases}
_RUN_IN_THE_ORDER_GIVEN = ("pytest",)


def confirmation(test: TestId, theory: Theory, suite: Suite | None, cwd: str) -> str:
    if suite is None or suite.runner not in (*_ONE_TEST, *_COMPILED):
        return ""
    is_compiled = suite.runner in _COMPILED

    def running(tests: Sequence[TestId], *, builds: bool = True) -> str:
        if is_compiled:
            cases = [(one.group, one.name) for one in tests]
            return shell.line(_COMPILED[suite.runner](suite, cases, builds=builds), suite.folder, cwd)
        words = (word for one in tests for word in _ONE_TEST[suite.runner](one, suite))
        return shell.line([*suite.command, *words], suite.folder, cwd)

    alone = running([test])
    # A compiled suite's hash seed cannot be set, but is new in each process.
    if theory.mechanism in _VARIED and not (is_compiled and theory.mechanism == "hash"):
        variable, values = _VARIED[theory.mechanism]
        return f'for value in {values}; do (export {variable}="$value"; {alone}); done'
    if theory.mechanism in _CONTENDED:
        # Two builds at once would contend for their own output.
        start, one = (f"{alone}; ", running([test], builds=False)) if is_compiled else ("", alone)
        return f"{start}for attempt in $(seq 20); do {one} & {one} && wait $! || break; done; wait"
    if theory.mechanism == "leftover":
        return f"{alone}; {alone}"
    if theory.cause == "ordering":
        return alone
    if theory.related and suite.runner in _RUN_IN_THE_ORDER_GIVEN:
        return running([theory.related, test])
    if theory.cause not in ("state", "unknown"):
        return f"for attempt in $(seq 20); do {alone} || break; done"
    if is_compiled:
        # The framework alone decides the order, so the two, or else all, are run until it comes out badly.
        together = running([theory.related, test] if theory.related else [])
        return f"for attempt in $(seq 20); do {together} || break; done"
    files = dict.fromkeys(shell.path_word(one.file, cwd) for one in (test, theory.related) if one)
    named = (word for file in files for word in ("--only", file))
    return shell.line(["whichtests", "run", *named, "--repeat", "20", "--shuffle"], cwd, cwd)
