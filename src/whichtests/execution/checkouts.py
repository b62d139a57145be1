"""What code and what machine a run is about."""

import os
import platform
import time
from collections.abc import Mapping, Sequence
from hashlib import blake2b

from whichtests.errors import GitError
from whichtests.git.sources import Source
from whichtests.languages.table import is_code
from whichtests.model.changes import Code, Comparison, FileChange, Status
from whichtests.selection.file_kinds import is_output

# Never the whole environment, which holds secrets.
_VARIABLES = {"TZ": "tz", "LANG": "lang", "LC_ALL": "lc_all", "PYTHONHASHSEED": "hash_seed", "CI": "ci"}
_VARIABLES |= {variable: variable.lower() for variable in ("LC_COLLATE", "LC_NUMERIC", "LC_TIME")}


def current_code(source: Source, *, with_data: bool = True) -> Code:
    if (comparison := _since_head(source)) is None:
        return Code()
    edits = [
        f"{change.old_path}\0{change.path}\0{comparison.new.files.get(change.path)}"
        for change in _edits(comparison)
        if with_data or is_code(change.path)
    ]
    return Code(comparison.head, blake2b("\0".join(edits).encode(), digest_size=8).hexdigest() if edits else "")


def unchanged_since(source: Source) -> float:
    """The time from which the files have been as they are now, as far as can be told."""
    comparison = _since_head(source)
    files = [source.root / change.path for change in _edits(comparison)] if comparison else []
    return max([source.head_moved_at(), *(file.lstat().st_mtime for file in files if os.path.lexists(file))])


def uncommitted(source: Source) -> list[str]:
    comparison = _since_head(source)
    return [change.path for change in _edits(comparison)] if comparison else []


def _since_head(source: Source) -> Comparison | None:
    try:
        return source.compare("HEAD", staged=False)
    except GitError:
        return None


def _edits(comparison: Comparison) -> Sequence[FileChange]:
    """Without what a run leaves behind, or no two runs would ever be about the same code."""
    return [one for one in comparison.changes if not (one.status is Status.ADDED and is_output(one.path))]


def telling_variables(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: environment[variable] for variable, name in _VARIABLES.items() if variable in environment}


def this_machine() -> dict[str, str]:
    return {
        "host": platform.node(),
        "platform": f"{platform.system()} {platform.machine()}",
        "cores": str(os.cpu_count()),
        "utc_offset": time.strftime("%z"),
        **telling_variables(os.environ),
    }
