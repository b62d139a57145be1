"""The property functions that project files use to find files and to tell projects apart."""

import posixpath
import re
from collections.abc import Callable

from whichtests.languages.dotnet.files import UNKNOWN, VARIES, Files, absolute, full_path, is_open, pattern_of
from whichtests.model import paths

_OF_THE_PLATFORM = re.compile(r"::(isos|istargetframework|gettargetframework|gettargetplatform|osarch|processarch)")
_PURE: dict[str, Callable[..., object]] = {
    "contains": lambda text, part: part in text,
    "startswith": lambda text, part: text.startswith(part),
    "endswith": lambda text, part: text.endswith(part),
    "equals": lambda text, other: text == other,
    "replace": lambda text, old, new: text.replace(old, new),
    "tolower": str.lower,
    "tolowerinvariant": str.lower,
    "toupper": str.upper,
    "toupperinvariant": str.upper,
    "trim": str.strip,
    "trimend": str.rstrip,
    "trimstart": str.lstrip,
    "[system.string]::copy": str,
    "[system.string]::isnullorempty": lambda text: not text,
    "[system.string]::isnullorwhitespace": lambda text: not text.strip(),
    "[msbuild]::valueordefault": lambda text, default: text or default,
    "[msbuild]::ensuretrailingslash": lambda text: text and text.rstrip("/\\") + "/",
    "[system.io.path]::combine": posixpath.join,
    "[system.io.path]::getdirectoryname": lambda text: posixpath.dirname(text.replace("\\", "/")),
    "[system.io.path]::getfilename": lambda text: posixpath.basename(text.replace("\\", "/")),
}


def call(name: str, arguments: list[str], files: Files, project: str, file: str) -> str:
    """`name` is in lower case, and a method's text is its first argument. `file` holds the call."""
    if _OF_THE_PLATFORM.search(name):
        return VARIES
    if is_open(joined := "".join(arguments)):
        return UNKNOWN if UNKNOWN in joined else VARIES
    folder = paths.parent(project)
    match name, arguments:
        case "[msbuild]::getpathoffileabove", [wanted, *start]:
            found = _above(files, pattern_of(folder, start[0]) if start else paths.parent(file), wanted)
            return absolute(found) if found else ""
        case "[msbuild]::getdirectorynameoffileabove", [place, wanted]:
            found = _above(files, pattern_of(folder, place), wanted)
            return absolute(paths.parent(found)) if found else ""
        case "[msbuild]::normalizepath" | "[system.io.path]::getfullpath", [first, *rest]:
            path = posixpath.join(first, *rest)
            return full_path(folder, path) + ("/" if path.endswith(("/", "\\")) else "")
        case "[msbuild]::normalizedirectory", [first, *rest]:
            return full_path(folder, posixpath.join(first, *rest)) + "/"
    try:
        return str(_PURE[name](*arguments))
    except (KeyError, TypeError):
        return UNKNOWN


def _above(files: Files, folder: str | None, name: str) -> str | None:
    return None if folder is None else files.above(folder, name)
