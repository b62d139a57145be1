"""A runner's process and all that it starts, which end together."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from whichtests.errors import RunnerError
from whichtests.execution.programs import invocation

if TYPE_CHECKING:
    import psutil

_HAS_GROUPS = hasattr(os, "killpg")
_SECONDS_TO_TIDY_UP = 5
# If we are killed outright, the pipe closes with nothing in it.
_WATCHDOG = "import os, sys; sys.stdin.read() or os.killpg(int(sys.argv[1]), 9)"


@contextmanager
def caught_signals() -> Iterator[list[int]]:
    """Collects the signals that would end us, so that we can end the runner first and keep its results."""
    caught: list[int] = []
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    # Under nohup, a hang-up stays ignored.
    heeded = [one for one in numbers if one.name != "SIGHUP" or signal.getsignal(one) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda number, frame: caught.append(number)) for number in heeded}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _sharing_the_terminal(group: int) -> Iterator[None]:
    """The runner has a session of its own, so it hears of neither Ctrl-Z nor a new size."""
    import termios

    def tell(number: int, frame: object = None) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, number)

    def suspend(number: int, frame: object) -> None:
        tell(signal.SIGSTOP)
        os.kill(os.getpid(), signal.SIGSTOP)
        tell(signal.SIGCONT)

    modes = termios.tcgetattr(0)
    before = {one: signal.signal(one, new) for one, new in ((signal.SIGTSTP, suspend), (signal.SIGWINCH, tell))}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        # A debugger that is killed leaves the terminal without its echo.
        with suppress(termios.error):
            if _is_in_foreground():
                termios.tcsetattr(0, termios.TCSANOW, modes)


def _is_in_foreground() -> bool:
    with suppress(OSError):
        return _HAS_GROUPS and os.tcgetpgrp(0) == os.getpgrp()
    return False


class RunnerProcess:
    def __init__(self, command: Sequence[str], folder: Path, variables: Mapping[str, str], *, to_stderr: bool) -> None:
        environment = {**os.environ, **variables}
        try:
            self._process = subprocess.Popen(
                invocation(command, folder, environment),
                cwd=folder,
                env=environment,
                stdout=2 if to_stderr else None,
                start_new_session=True,
            )
        except OSError as error:
            raise RunnerError(f"cannot start {command[0]} in {folder}: {error.strerror}. Is it installed?") from error
        self._watchdog = self._watch() if _HAS_GROUPS else None
        self._terminal = ExitStack()
        if _is_in_foreground():
            self._terminal.enter_context(_sharing_the_terminal(self._process.pid))
        self._interrupted_at: float | None = None
        self._descendants: list[psutil.Process] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._interrupted_at is not None or self._process.poll() is None:
            self.kill()
        self._terminal.close()
        if self._watchdog:
            self._watchdog.communicate(b"ended")

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None while it runs."""
        if self._interrupted_at is not None and time.monotonic() - self._interrupted_at > _SECONDS_TO_TIDY_UP:
            self.kill()
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def interrupt(self) -> None:
        """As Ctrl-C would. What is left after a while is killed."""
        if self._interrupted_at is None:
            self._note_descendants()
            self._interrupted_at = time.monotonic()
            self.pass_on_ctrl_c()

    def pass_on_ctrl_c(self) -> None:
        self._signal_group("SIGINT")

    def kill(self) -> None:
        import psutil

        self._note_descendants()
        self._signal_group("SIGKILL")
        for process in self._descendants:
            with suppress(psutil.Error):
                process.kill()
        self._process.kill()
        self._process.wait()

    def _note_descendants(self) -> None:
        """Some have left the group, and cannot be found any more once their parent has ended."""
        import psutil

        if self._process.returncode is None:
            with suppress(psutil.Error):
                self._descendants += psutil.Process(self._process.pid).children(recursive=True)

    def _signal_group(self, name: str) -> None:
        # On Windows the console gives Ctrl-C to all of its processes.
        if _HAS_GROUPS:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, getattr(signal, name))

    def _watch(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(self._process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
