"""Where projects keep their coverage reports. Git usually ignores them, so the disk is asked."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from whichtests.languages.dotnet.kinds import PROJECTS
from whichtests.languages.vocabulary import names
from whichtests.model import paths
from whichtests.model.tree import Tree

_MANIFESTS = names("""
    package.json pyproject.toml setup.py setup.cfg manage.py go.mod pom.xml build.gradle build.gradle.kts composer.json
    Cargo.toml
""")
_USUAL_NAMES = names("""
    .coverage coverage.xml coverage.lcov coverage.out coverage.info coverage-final.json lcov.info clover.xml
    cobertura.xml cobertura-coverage.xml coverage.cobertura.xml jacoco.xml jacocoTestReport.xml
""")
_POSSIBLE_NAME = re.compile(
    r"^\.coverage\.|\.(lcov|coverprofile)$|^c\.out$|(cov|clover|cobertura|jacoco).*\.(xml|json|info|out|txt|dat)$", re.I
)
_FOLDERS = ("coverage", "coverage-reports", "reports", "target/site", "build/reports", "build/logs", "TestResults")
_PAGES = ("htmlcov/index.html", "coverage/index.html", "coverage/lcov-report/index.html")
_NEVER_SEARCHED = names("lcov-report node_modules html tmp .tmp")
_MAX_DEPTH = 3
_RICHEST = "coverage-final.json"
_ITS_COPIES = names("lcov.info clover.xml cobertura-coverage.xml")
_ONE_RUN_SECONDS = 30


class ReportPath(NamedTuple):
    path: str
    is_sure: bool = True
    """It must be a coverage report. Otherwise it is passed over if it is none."""


def package_folders(tree: Tree) -> set[str]:
    manifests = [path for name in _MANIFESTS for path in tree.named(name)]
    manifests += [path for path in tree.files if path.endswith(PROJECTS)]
    return {"", *(paths.parent(path) for path in manifests if "node_modules/" not in path)}


def find_reports(root: Path, folders: Iterable[str]) -> list[ReportPath]:
    found: set[str] = set()
    for folder in folders:
        found.update(_candidates(str(root / folder), 0))
        for inner in _FOLDERS:
            found.update(_candidates(str(root / folder / inner), _MAX_DEPTH))
    return [ReportPath(path, os.path.basename(path) in _USUAL_NAMES) for path in sorted(found) if not _is_copy(path)]


def find_pages(root: Path, folders: Iterable[str]) -> list[str]:
    """The folders of reports that were written for people alone."""
    pages = (paths.join(folder, page) for folder in sorted(folders) for page in _PAGES)
    return [paths.parent(page) for page in pages if (root / page).is_file()]


def _candidates(folder: str, depth: int) -> Iterator[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if depth and entry.name not in _NEVER_SEARCHED:
                    yield from _candidates(entry.path, depth - 1)
            elif (entry.name in _USUAL_NAMES or _POSSIBLE_NAME.search(entry.name)) and entry.is_file():
                yield entry.path


def _is_copy(path: str) -> bool:
    """Istanbul writes one run in several formats."""
    folder, name = os.path.split(path)
    richest = os.path.join(folder, _RICHEST)
    if name not in _ITS_COPIES or not os.path.isfile(richest):
        return False
    return abs(os.path.getmtime(path) - os.path.getmtime(richest)) < _ONE_RUN_SECONDS
