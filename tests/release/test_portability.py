"""As much of Windows as can be had on any system."""

import json
import subprocess
import sys

import pytest
from support.repository import environment
from support.running import NET, NET_BREAKS, QUIET_SHOP, TOTAL

from whichtests.errors import RunnerError
from whichtests.execution.programs import batch_line

WITHOUT_POSIX = """
import json, os, signal, subprocess, sys, warnings
import psutil

for name in "fork killpg getpgrp tcgetpgrp sched_getaffinity getuid mkfifo".split():
    vars(os).pop(name, None)
for name in "SIGHUP SIGTSTP SIGSTOP SIGCONT SIGWINCH SIGPIPE SIGALRM".split():
    vars(signal).pop(name, None)
sys.modules.update(dict.fromkeys("fcntl termios resource pty".split()))
warnings.filterwarnings("error", category=EncodingWarning, module="whichtests")

from whichtests.cli.main import run

print(*(run(arguments) for arguments in json.loads(sys.argv[1])), file=sys.stderr)
"""


def test_without_fork_process_groups_or_utf_8_and_with_crlf_and_backslashes(repo):
    many = {f"shop/m{number}.py": f"value = {number}\n" for number in range(60)}
    own = {"checks/test_größe→.py": "from shop.prices import net\ndef test_ü():\n    net()\n"}
    repo.git("config", "core.autocrlf", "true")
    repo.commit(
        "Start", {path: text.replace("\n", "\r\n").encode() for path, text in (QUIET_SHOP | many | own).items()}
    )
    repo.write({path: text.replace("\n", "\r\n").encode() for path, text in NET_BREAKS.items()})
    commands = [
        ["select", "--json", "--output", "../selected.json"],
        ["why", "checks\\test_größe→.py"],
        ["run", "--fail-fast", "--junit", "../junit.xml"],
        ["record", "../junit.xml"],
    ]
    done = subprocess.run(
        [sys.executable, "-X", "warn_default_encoding", "-c", WITHOUT_POSIX, json.dumps(commands)],
        cwd=repo.path,
        env=environment() | {"PYTHONIOENCODING": "cp1252", "WHICHTESTS_DEBUG": "1"},
        capture_output=True,
        timeout=120,
    )
    assert done.stderr.splitlines()[-1] == b"0 0 1 0", done.stderr.decode("cp1252")
    selected = json.loads((repo.path.parent / "selected.json").read_bytes())
    assert [(change["path"], change["symbols"]) for change in selected["changed"]] == [("shop/prices.py", ["net"])]
    assert {test["path"] for test in selected["tests"] if test["tier"] < 3} == {NET, TOTAL, *own}
    assert "test_ü → net".encode() in done.stdout


def test_arguments_stay_text_for_a_batch_file():
    line = batch_line(["C:\\my app\\jest.cmd", "/^a|b&c$/", 'say "hi"', "%PATH%", "folder\\"])
    assert line.partition(" /c ")[2] == (
        r'""C:\my app\jest.cmd" "/^a|b&c$/" "say ""hi""" "%%cd:~,%PATH%%cd:~,%" "folder\\""'
    )
    with pytest.raises(RunnerError, match="line break"):
        batch_line(["jest.cmd", "a\nb"])
