"""What the system is asked to start for a command, which differs between POSIX and Windows."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from whichtests.errors import RunnerError

_BEFORE_A_QUOTE = re.compile(r'(\\*)("|\Z)')
# Nothing escapes a percent sign. An empty slice of a variable after it keeps it from starting a name.
_PERCENT = "%%cd:~,%"


def invocation(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> list[str] | str:
    """Windows would look for the program from our folder and on our PATH, and only for an `.exe`."""
    name = os.path.join(folder, command[0]) if os.path.dirname(command[0]) else command[0]
    words = [shutil.which(name, path=environment.get("PATH")) or command[0], *command[1:]]
    return batch_line(words) if os.name == "nt" and words[0].lower().endswith((".cmd", ".bat")) else words


def batch_line(words: Sequence[str]) -> str:
    """npm's programs are batch files there, and cmd.exe acts on any `&`, `|` or `^` outside quotes."""
    if broken := [word for word in words if "\n" in word or "\r" in word]:
        raise RunnerError(f"a batch file takes no argument with a line break: {broken[0]!r}")
    quoted = (_BEFORE_A_QUOTE.sub(r"\1\1\2\2", word).replace("%", _PERCENT) for word in words)
    line = " ".join(f'"{word}"' for word in quoted)
    return f'"{os.environ.get("COMSPEC", "cmd.exe")}" /e:on /v:off /d /s /c "{line}"'
