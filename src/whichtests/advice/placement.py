"""Which test files are about some code, and where a new one would go."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from whichtests.advice.projects import is_in_a_project, new_test_in, project_name, suites_that_see, suites_to_be
from whichtests.advice.workshop import Workshop
from whichtests.languages.table import has_behaviours, language_of, usual_test_path
from whichtests.model import nodes, paths
from whichtests.model.suites import Suite
from whichtests.selection.naming import namesakes, subject

_MODELS = 4
_FACETS = ("", nodes.NEW, nodes.ALL)


class Placement(NamedTuple):
    own: list[str]
    """The test files that are about it, the likeliest first."""
    destination: str
    models: list[str]
    """Its own, and then the nearest others."""
    runner: str
    """Its framework, where a runner serves several."""
    project: str = ""
    """The one that would compile the test, where there are projects."""


def place(workshop: Workshop, path: str, symbols: Iterable[str], wanted: str | None = None) -> Placement:
    """`wanted` is a destination that the user has chosen, and so decides the project."""
    suites, users = _unit_suites(workshop), direct_users(workshop, path, symbols)
    if is_in_a_project(workshop.world, path):
        suites += suites_to_be(workshop.world)
        holding = [one for one in suites if wanted and one.build and paths.is_under(wanted, one.root)]
        return _place_in_a_project(workshop, path, holding or suites, users)
    tests = sorted({test for suite in suites for test in suite.tests if language_of(test) == language_of(path)})
    loaders = workshop.imports.loaders_of([path])
    own = _own(namesakes(path, tests, lambda test: test in loaders), users, tests)
    models = _models(path, own, tests)
    destination = own[0] if own else _new_test(workshop, path, models[0]) if models else usual_test_path(path)
    holders = [suite for suite in suites if models and models[0] in suite.tests]
    fitting = [suite for suite in suites if not suite.tests and paths.is_under(path, suite.root)]
    return Placement(own, destination, models, next((suite.runner for suite in (*holders, *fitting)), ""))


def _place_in_a_project(workshop: Workshop, path: str, suites: list[Suite], users: Counter[str]) -> Placement:
    """A test class is about one class, so one that merely uses this one is no destination."""
    world = workshop.world
    seeing = suites_that_see(world, path, suites)
    tests = [test for suite in seeing for test in suite.tests]
    # A handler's tests name only the request that is declared beside it.
    near = {*users, *workshop.imports.importers.get(path, ()), *(seeing[0].tests if seeing else ())}
    named = namesakes(path, tests, near.__contains__)
    own = _own(named, users, tests)
    suite = next((one for one in seeing if not named or named[0] in one.tests), None)
    if suite is None:
        others = [one for one in suites if one.framework and any(map(has_behaviours, one.tests))]
        usual = Counter(one.framework for one in others).most_common(1)
        return Placement([], usual_test_path(path, project_name(world, path)), [], usual[0][0] if usual else "")
    destination = named[0] if named else new_test_in(world, suite, path)
    models = _models(destination, [one for one in own if one in suite.tests], suite.tests)
    return Placement(own, destination, models, suite.framework or suite.runner, suite.build)


def _own(named: list[str], users: Counter[str], tests: Collection[str]) -> list[str]:
    return list(dict.fromkeys([*named, *(test for test, _ in users.most_common() if test in tests)]))


def _models(path: str, own: list[str], tests: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*own, *sorted(tests, key=lambda test: -_closeness(path, test))]))[:_MODELS]


def direct_users(workshop: Workshop, path: str, symbols: Iterable[str]) -> Counter[str]:
    """Test files, each with how many of its symbols use one of these, or its class."""
    _ = workshop.imports
    names = {name for symbol in symbols for name in (symbol, symbol.partition(".")[0])}
    edges = workshop.index.links.edges_into(
        [nodes.node(path, name, facet) for name in sorted(names) for facet in _FACETS]
    )
    sources = sorted({nodes.parts(source)[:2] for _, source, _ in edges})
    return Counter(test for test, _ in sources if test in workshop.world.layout.tests)


def _unit_suites(workshop: Workshop) -> list[Suite]:
    """A browser's tests are no model for a unit test."""
    return [suite for suite in workshop.world.layout.suites if not suite.end_to_end]


def _closeness(path: str, test: str) -> int:
    ours, theirs = path.split("/")[:-1], test.split("/")[:-1]
    shared = next(
        (depth for depth, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]),
        min(len(ours), len(theirs)),
    )
    return 100 * shared + 10 * len(set(ours) & set(theirs)) - len(theirs)


def _new_test(workshop: Workshop, path: str, model: str) -> str:
    """Beside its source if the model is, and otherwise beside the model."""
    tree, folder = workshop.world.tree, paths.parent(model)
    stem = paths.stem(path) if paths.stem(path) != "__init__" else paths.basename(paths.parent(path))
    found = re.fullmatch(r"(tests?[_-])?.*?([._-](?:tests?|spec))?(\.\w+)", paths.basename(model))
    prefix, suffix, extension = found.groups("") if found else ("", "", paths.extension(path))
    extension = paths.extension(path) if paths.extension(path).endswith("x") else extension.removesuffix("x")
    if _has_subject(tree.under(folder), folder, model):
        folder = paths.parent(path)
    elif _has_subject(tree.under(paths.parent(folder)), paths.parent(folder), model) and paths.parent(folder):
        folder = paths.join(paths.parent(path), paths.basename(folder))
    destination = paths.join(folder, f"{prefix}{stem.lstrip('_')}{suffix}{extension}")
    return destination if prefix or suffix or folder != paths.parent(path) else usual_test_path(path)


def _has_subject(files: Collection[str], folder: str, test: str) -> bool:
    return any(paths.parent(one) == folder and one != test and subject(one) == subject(test) for one in files)
