"""Which files are the project's own source, and what part each plays."""

import re
from collections.abc import Sequence

from whichtests.graph.world import Layout
from whichtests.languages.table import platform_of
from whichtests.languages.vocabulary import names
from whichtests.model import paths
from whichtests.selection.file_kinds import is_configuration
from whichtests.selection.naming import is_foreign_test

_TEST_FOLDERS = names("""
    test tests __test__ __tests__ spec specs e2e cypress __fixtures__ __mocks__ testdata test-data test-utils test_utils
    testutils test-helpers test_helpers
""")
_TOP_TEST_FOLDERS = names("testing unit integration fixtures")
"""Deeper down, these are as likely the product's."""
_TEST_FILE = re.compile(r"[.-](test|spec|test-d|cy|bench|stories|story)\.\w+$|^(test_.*|.*_test|tests?|conftest)\.py$")
_TOOLING = names("setup.py noxfile.py manage.py runtests.py fabfile.py gulpfile.js Gruntfile.js")
_NOT_OURS = names("node_modules vendor vendored _vendor third_party third-party __generated__ generated site-packages")
_STUB = re.compile(r"\.(d\.[cm]?ts|pyi)$")
_GENERATED_NAME = re.compile(r"\.(min\.js|pb\.go|(gen|generated)\.\w+)$|_pb2(_grpc)?\.py$|_pb\.[jt]s$")
_GENERATED = re.compile(
    r"^\W*(@generated|(this (file|code) (is|was|has been) |code )?(auto-?|automatically )?generated (by|from|with|file)"
    r"|.*\bgenerated\b.*\bdo not (edit|modify)|auto-?generated\W*$)",
    re.I,
)
_HEADER_LINES = 8
_LONGEST_WRITTEN_LINE = 2000
_UNSHIPPED = names("""
    doc docs docs_src example examples sample samples demo demos bench benchmark benchmarks playground migrations dist
    fixtures coverage htmlcov alembic
""")


def is_source(path: str, layout: Layout, setup_files: frozenset[str]) -> bool:
    """As opposed to tests and their helpers, configuration, and code that others wrote."""
    *folders, name = path.split("/")
    if path in layout.tests or path in setup_files or is_on_test_side(path):
        return False
    # `src/config.ts` is code like any other, and so is what lies beside it.
    is_tooling = name in _TOOLING or (is_configuration(path) and "src" not in folders and name.count(".") > 1)
    return not (is_tooling or _STUB.search(name) or has_generated_path(path))


def is_on_test_side(path: str) -> bool:
    """Tests, with their helpers and their data."""
    *folders, name = path.split("/")
    if _TEST_FILE.search(name) or is_foreign_test(path):
        return True
    if not _TEST_FOLDERS.isdisjoint(folders) or not _TOP_TEST_FOLDERS.isdisjoint(folders[:1]):
        return True
    return any(
        folder.endswith(("-tests", "_tests", ".Tests")) or folder.startswith(("tests_", "tests-")) for folder in folders
    )


def has_generated_path(path: str) -> bool:
    """Or is a copy of code that others wrote."""
    *folders, name = path.split("/")
    return bool(_GENERATED_NAME.search(name)) or not _NOT_OURS.isdisjoint(folders)


def is_generated(lines: Sequence[str]) -> bool:
    return any(_GENERATED.match(line[:200]) or len(line) > _LONGEST_WRITTEN_LINE for line in lines[:_HEADER_LINES])


def unshipped_folder(path: str) -> str:
    """The folder of examples, documents or the like that it lies in, if any."""
    folders = path.split("/")[:-1]
    depth = next((at for at, name in enumerate(folders, 1) if _is_unshipped(name)), 0)
    return "/".join(folders[:depth])


def _is_unshipped(folder: str) -> bool:
    """`Shop.Benchmarks` and `Demos` too."""
    return folder.rpartition(".")[2].lower() in _UNSHIPPED or folder.startswith(".")


def family_of(path: str) -> str:
    """Files of one family are measured by the same tool."""
    return platform_of(path) or paths.extension(path)
