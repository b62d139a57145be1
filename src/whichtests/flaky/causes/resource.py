"""Ports, files, databases and services."""

import re
from collections.abc import Iterator

from whichtests.flaky.causes.suspect import Suspect, Theory
from whichtests.model.behaviours.unsteady import SignKind

_SAID: tuple[tuple[str, float, str], ...] = (
    ("port", 7, r"EADDRINUSE|EADDRNOTAVAIL|[Aa]ddress already in use|port is already|one usage of each socket address"),
    (
        "database",
        7,
        r"(database|table) is locked|SQLITE_(BUSY|LOCKED)|[Dd]eadlock (detected|found)|[Ll]ock wait timeout"
        r"|[Tt]oo many (connections|clients)|QueuePool limit|could not serialize|server has gone away"
        r"|being accessed by other users|unable to open database|readonly database",
    ),
    (
        "service",
        6.5,
        r"ECONN(REFUSED|RESET|ABORTED)|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|EPIPE|socket hang up|fetch failed"
        r"|Connection(Refused|Reset|Aborted)?Error|[Cc]onnection (refused|reset)|Connect(Timeout|Error)|BrokenPipe"
        r"|RemoteDisconnected|URLError|gaierror|net::ERR_|could not connect|Max retries exceeded|Bad Gateway"
        r"|Service Unavailable|Too Many Requests|Gateway Time-?out|(HTTP|[Ss]tatus|[Ee]rror)( code)?:? (429|50[234])\b"
        r"|actively refused|No such host is known|Name or service not known|forcibly closed|ServiceUnavailable",
    ),
    (
        "file",
        6,
        r"EBUSY|EACCES|EPERM|EMFILE|ENOSPC|EAGAIN|EWOULDBLOCK|ENOTEMPTY|EISDIR|ENOTDIR|ELOCKED|PermissionError"
        r"|BlockingIOError|(IsA|NotA)DirectoryError|Directory not empty|No space left|Too many open files"
        r"|Text file busy|used by another process|temporarily unavailable|lock.{0,200} could not be acquired"
        r"|Access to the path .{0,300} is denied",
    ),
    (
        "service",
        3,
        r"^(?!Assertion)[\w.]*(Error|Exception) ?: .*\b(busy|in use|locked|unavailable|unreachable|exhausted)\b",
    ),
    # Another test may have left the file there, or been the one to make it.
    ("file", 5, r"EEXIST|FileExistsError"),
    ("file", 3.5, r"ENOENT|FileNotFoundError|(File|Directory)NotFoundException"),
)
_PATTERNS = [(mechanism, weight, re.compile(pattern)) for mechanism, weight, pattern in _SAID]
_CONTACTS: dict[str, tuple[tuple[SignKind, ...], float, str]] = {
    "service": (("network", "queue"), 2.75, "it uses the network"),
    "file": (("file",), 2.25, "it uses a file at a fixed path"),
    "database": (("database",), 2, "it uses a database"),
    "port": (("network",), 0, "it opens a socket"),
}
_LISTENS = re.compile(r"(Server|Listener|create_server|start_server|\.listen|\.bind)\(")
_BUSY_STATUS = re.compile(r"\b(429|50[0234])\b|ReadTimeout|socket\.timeout|TimeoutError: timed out")


def theories(suspect: Suspect) -> Iterator[Theory]:
    for mechanism, weight, pattern in _PATTERNS:
        if said := list(suspect.said(pattern, weight)):
            kinds, _, text = _CONTACTS[mechanism]
            yield Theory("resource", mechanism, [*said, *suspect.shows(kinds, 1, text)])
    for mechanism, contact in _CONTACTS.items():
        if clues := list(suspect.shows(*contact)):
            busy = list(suspect.said(_BUSY_STATUS, 3)) if mechanism == "service" else []
            listens = mechanism == "service" and not busy and _LISTENS.search(clues[0].evidence.text)
            yield Theory("resource", "port" if listens else mechanism, [*clues, *busy])
