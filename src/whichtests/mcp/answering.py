"""One call, answered in a process of its own: `Call` on stdin, `Reply` on stdout.

So no cache outlives a call, a crash or a cancelled call leaves the server as it was, and the index's workers are not
forked from a process that has threads.
"""

import gc
import logging
import shlex
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from whichtests.errors import WhichtestsError
from whichtests.library import Codebase
from whichtests.mcp.arguments import Change, Cuttable
from whichtests.mcp.cutting import cut_to, leave_out, size_of
from whichtests.mcp.roots import Roots
from whichtests.mcp.tools import TOOLS
from whichtests.neighbourhood.findings import Neighbourhood
from whichtests.neighbourhood.walking import shortened
from whichtests.views.data import as_object

_BYTES = {"summary": 12_000, "detailed": 40_000}
_SHARE_OF_COMMANDS = 4
_MOST_NOTICES = 10


class Call(Struct, frozen=True):
    tool: str
    arguments: dict[str, Any]
    folder: str
    roots: Roots


class Reply(Struct, frozen=True):
    answer: dict[str, Any] = {}
    error: str = ""


def _answer(call: Call) -> dict[str, Any]:
    tool = TOOLS[call.tool]
    arguments = tool.parse(call.arguments)
    codebase = Codebase(call.folder)
    call.roots.confine(Path(call.folder))
    found = arguments.ask(codebase)

    def shown(findings: Struct) -> dict[str, Any]:
        answer = as_object(findings)
        for keys in tool.details if arguments.mode == "summary" else ():
            leave_out(answer, keys.split("."))
        return answer

    # A page that was asked for by its length is only shortened where no answer may be as long.
    while isinstance(found, Neighbourhood) and len(found.nodes) > 1 and size_of(shown(found)) > _BYTES["detailed"]:
        found = shortened(found, len(found.nodes) * 3 // 4)
    answer, size = shown(found), _BYTES[arguments.mode]
    if isinstance(arguments, Change):
        _shorten_commands(answer, arguments, size // _SHARE_OF_COMMANDS)
    if not isinstance(arguments, Cuttable):
        return answer
    return {"schema": answer["schema"]} | cut_to(answer, size, arguments.part, arguments.offset)


def _shorten_commands(answer: dict[str, Any], change: Change, size: int) -> None:
    """`whichtests run` does the same as a long list of files would."""
    words = ["whichtests", "run", "--affected", *(f"--files={name}" for name in change.files)]
    words += [f"--base={change.base}"] * bool(change.base) + ["--staged"] * change.staged
    commands = answer.get("commands")
    if isinstance(commands, dict):
        if size_of(commands["quick"]) > size:
            commands["quick"] = [shlex.join(words)]
        if size_of(commands.get("full")) > size:
            commands["full"] = [shlex.join([*words[:2], "--all", *words[3:]])]
    elif size_of(commands) > size:
        answer["commands"] = [shlex.join(words)]


def _reply(call: Call) -> Reply:
    logging.getLogger("whichtests").addHandler(logging.StreamHandler(log := StringIO()))
    try:
        answer = _answer(call)
    except (WhichtestsError, OSError) as error:
        return Reply(error=str(error))
    notices = list(dict.fromkeys(log.getvalue().splitlines()))[:_MOST_NOTICES]
    return Reply(answer | {"notices": notices} if notices else answer)


def main() -> None:
    gc.disable()
    with redirect_stdout(sys.stderr):
        reply = _reply(msgspec.json.decode(sys.stdin.buffer.read(), type=Call))
    sys.stdout.buffer.write(msgspec.json.encode(reply))
    gc.freeze()


if __name__ == "__main__":
    main()
