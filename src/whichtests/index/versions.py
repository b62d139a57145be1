"""Checksums of the code that writes the index, so that nobody has to remember to raise a number."""

import os
import zlib
from collections.abc import Collection
from functools import cache

_ONLY_FOR_ADVICE = ("auditing", "behaviours", "describing", "semantics", "writing")
"""Half of the readers' code. Every run takes the first checksum, and selection needs none of this."""


@cache
def version_of_links() -> int:
    return _checksum(("model", "languages", "runners", "graph", "index"), _ONLY_FOR_ADVICE)


@cache
def version_of_summaries() -> int:
    return _checksum(("model", "languages", "cases/traits"), ())


def _checksum(writers: Collection[str], skipped: Collection[str]) -> int:
    package, checksum = os.path.dirname(os.path.dirname(__file__)), 0
    for writer in writers:
        for folder, subfolders, names in os.walk(os.path.join(package, writer)):
            subfolders[:] = sorted(name for name in subfolders if name != "__pycache__" and name not in skipped)
            for name in sorted(names):
                with open(os.path.join(folder, name), "rb", buffering=0) as source:
                    checksum = zlib.crc32(source.readall(), checksum)
    return checksum >> 1
