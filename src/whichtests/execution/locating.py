"""From the names that people, runners and reports have for a test to its file."""

import re
from collections.abc import Callable, Collection
from shlex import quote
from typing import TYPE_CHECKING, NamedTuple

from whichtests.errors import WhichtestsError
from whichtests.execution.choosing import every_test
from whichtests.history.queries import files_with_case
from whichtests.history.store import Store
from whichtests.languages.table import is_code
from whichtests.model import paths
from whichtests.model.tree import Tree
from whichtests.project import Project

if TYPE_CHECKING:
    from whichtests.reports.results.locating import Locator

_ARROW = " [>\u203a] "
_LABEL = re.compile(r"^\s*(?:(?:FAILED|FAIL|ERROR|PASSED|PASS):?\s+)?(?:\|[^|]+\|\s+|\[[^]]+\] \u203a )?")


class NamedTest(NamedTuple):
    path: str
    case: str = ""
    """A dotted name or a title. Empty for the whole file."""


def make_locator(project: Project) -> tuple["Locator", Tree, list[str]]:
    """With the files and the test files that it knows."""
    from whichtests.reports.results.locating import Locator

    found = every_test(project)
    tests = list(dict.fromkeys(one.path for one in found.tests))
    return Locator(found.tree, tests, project.source.root, found.suites), found.tree, tests


def case_in(name: str) -> str:
    """The part of a case's name that its source has."""
    if re.search(_ARROW, name):
        return re.split(_ARROW, name)[-1].strip()
    return name.partition("[")[0].partition(" - ")[0].replace("::", ".").strip()


def find_test(
    project: Project,
    text: str,
    tests: Collection[str],
    tree: Tree,
    store: Store,
    defining: Callable[[str], list[str]] = lambda _: [],
) -> NamedTest:
    """`text` is a file, or an id as a runner prints it in a failure, or as an editor names a line.

    `defining` gives the files whose source has a case, which the history may never have seen.
    """
    test_id = _LABEL.sub("", text)
    name, *rest = re.split(f"::|{_ARROW}", test_id, maxsplit=1)
    name, case = re.sub(r"(:\d+)+$", "", name), case_in(rest[0]) if rest else ""
    for path in project.source.meanings(name):
        if path in tests:
            return NamedTest(path, case)
    found = [path for path in tests if f"/{path}".endswith(f"/{name}") or paths.stem(path) == name]
    if not found:
        from whichtests.reports.results.locating import Locator

        if (located := Locator(tree, tests, project.source.root).find(test_id)) and located in tests:
            case = case or _method_in(test_id, located)
            return NamedTest(located, case or (test_id if located in defining(test_id) else ""))
        case = case_in(test_id)
        found = [path for path in dict.fromkeys([*files_with_case(store, test_id), *defining(case)]) if path in tests]
    if len(found) == 1:
        return NamedTest(found[0], case)
    if found:
        raise WhichtestsError(
            f"{name} could be any of {len(found)} tests, such as {found[0]} and {found[1]}: give its path"
        )
    if is_code(name) and any(path in tree.files for path in project.source.meanings(name)):
        raise WhichtestsError(
            f"{name} is not a test file of any runner; `whichtests {quote(name)}` lists the tests that reach it, and "
            "`whichtests validate -v` all those found"
        )
    raise WhichtestsError(f"{name} is not a test file of any runner; `whichtests validate -v` lists those found")


def _method_in(dotted: str, path: str) -> str:
    """Of `tests.test_cart.TestCart.test_total`, and of unittest's `test_total (tests.test_cart.TestCart)`."""
    if found := re.match(r"(\w+) \(", dotted):
        return found[1]
    return case_in(dotted).partition(f"{paths.stem(path)}.")[2] if "/" not in dotted and "\\" not in dotted else ""
