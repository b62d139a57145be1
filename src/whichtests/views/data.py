"""Findings for programs."""

from collections.abc import Sequence
from typing import Any

import msgspec

from whichtests.selection.findings import Selection

_SCHEMA = 1


def as_json(findings: msgspec.Struct, **more: object) -> str:
    text = msgspec.json.encode({"schema": _SCHEMA, **msgspec.structs.asdict(findings), **more}).decode()
    # The same string to a parser, but no command to a CI runner that reads our output.
    return text.replace("##[", "##\\u005b") + "\n"


def as_object(findings: msgspec.Struct) -> dict[str, Any]:
    """What `as_json` would be read as."""
    return {"schema": _SCHEMA, **msgspec.json.decode(msgspec.json.encode(findings))}


def as_matrix(entries: Sequence[msgspec.Struct]) -> str:
    """Without `schema`, which GitHub would take for one more axis."""
    return msgspec.json.encode({"include": entries}).decode() + "\n"


def as_paths(selection: Selection, tier: int, end: str) -> str:
    return "".join(path + end for path in dict.fromkeys(test.path for test in selection.tests if test.tier <= tier))
