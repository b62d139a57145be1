"""The tools for some cases: the project's own, and others only where a case cannot do without."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from whichtests.languages.table import advice_module
from whichtests.manifests.names import format_of
from whichtests.manifests.reading import READ_ERRORS
from whichtests.model import paths
from whichtests.model.behaviours.tooling import Need, Tooling
from whichtests.model.tree import Tree
from whichtests.strategy.findings import Mutation, Tool

HIGH_COVERAGE = 80
_FEWEST_CASES = 5
_STUBBED: Mapping[Need, str] = {
    "network": "the network",
    "database": "the database",
    "file": "file calls",
    "process": "processes",
    "queue": "the queue",
    "clock": "the clock",
    "random": "random values",
    "environment": "the environment",
}


class Share(NamedTuple):
    """How well one file is tested."""

    path: str
    lines: tuple[int, int] | None
    """By a report: how many of its functions' lines run, and how many there are."""
    tested: int
    cases: int


def tooling_for(path: str) -> Tooling:
    tooling: Tooling = advice_module(path, "tooling").TOOLING
    return tooling


def declared_for(files: Sequence[str], tree: Tree, project: str) -> set[str]:
    """The packages that the manifests above these files ask for, or the project of their tests, in lower case."""
    if read_packages := tooling_for(files[0]).packages:
        return read_packages(project, tree) if project else set()
    from whichtests.manifests.npm.ecosystem import NPM
    from whichtests.manifests.python.ecosystem import PYTHON

    wanted = {tooling_for(path).ecosystem for path in files}
    readers = {name: read for one in (NPM, PYTHON) if one.name in wanted for name, read in one.manifests.items()}
    folders = {folder for path in files for folder in paths.ancestors(path)} | {"", "requirements", "tests"}
    found: set[str] = set()
    for path in (path for path in tree.sorted_paths if paths.parent(path) in folders):
        if read := readers.get(format_of(path) or ""):
            try:
                found |= read(path, tree).direct
            except READ_ERRORS:
                continue
    return found


def tools_for(tooling: Tooling, runner: str, needs: Collection[Need], declared: Collection[str]) -> Iterator[Tool]:
    # A project that has no test yet may have chosen its runner all the same.
    runner = runner or next((name for name in tooling.stubs if name in declared), "")
    if runner in ("", "unknown"):
        yield Tool(tooling.usual_runner, "runs the tests, since no known runner was found", False)
    else:
        yield Tool(runner, "runs the tests", True)
    met = set()
    for one in tooling.libraries:
        fits = not one.only_with or any(name in declared for name in one.only_with)
        if one.need in needs and one.need not in met and one.name.lower() in declared and fits:
            met.add(one.need)
            yield Tool(one.name, one.use, True)
    stubbed = [words for need, words in _STUBBED.items() if need in needs and need not in met]
    library = next((name for name in tooling.stubbers if name.lower() in declared), "")
    if stubbed and (stubs := library or tooling.stubs.get(runner or tooling.usual_runner)):
        yield Tool(stubs, f"stands in for {', '.join(stubbed)}", bool(runner))
    for need, name in tooling.suggested.items():
        if need in needs and need not in met:
            yield Tool(name, next(one.use for one in tooling.libraries if one.name == name), False)


def mutation_for(
    tooling: Tooling, runner: str, shares: Sequence[Share], tests: Sequence[str], tree: Tree
) -> Mutation | None:
    """Where tests leave much out, the cases come first: most mutants would survive for that reason alone."""
    reported = [(one.path, *one.lines) for one in shares if one.lines and one.lines[0]]
    counted = [(one.path, one.tested, one.cases) for one in shares if not one.lines and one.cases >= _FEWEST_CASES]
    files, reasons = [], []
    for rows, words in (
        (reported, "the coverage report has {}% of their functions' lines run"),
        (counted, "there is no coverage report, but existing tests have {}% of the cases that were found"),
    ):
        if high := [row for row in rows if 100 * row[1] >= HIGH_COVERAGE * row[2]]:
            files += [row[0] for row in high]
            reasons.append(words.format(100 * sum(row[1] for row in high) // sum(row[2] for row in high)))
    if not files or not runner or not (set_up := tooling.mutation(runner, files, tests, tree.files)):
        return None
    return Mutation(set_up.tool, "; ".join(reasons), files, set_up.file, list(set_up.settings), set_up.commands)
