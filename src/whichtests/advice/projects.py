"""Where code is compiled by projects: the one that should hold its tests, and a new file's place in it."""

import re
from collections import Counter
from collections.abc import Sequence

from whichtests.graph.world import World
from whichtests.languages.table import usual_test_path
from whichtests.model import paths
from whichtests.model.suites import Suite

_ENDING = re.compile(r"(?<=\w)[._]?(?:Tests?|Tester|Specs?|Facts|Fixture)$")
_ABOUT_TESTS = re.compile(r"[._-]?(?:unit)?[._-]?(?:tests?|specs?)$")
_SLOW = re.compile(r"integration|functional|acceptance|e2e|benchmark|perf")


def is_in_a_project(world: World, path: str) -> bool:
    return bool(world.layout.builds and world.catalog.builds_of(path))


def suites_to_be(world: World) -> list[Suite]:
    """For the test projects that have no test yet. One that others use holds their helpers."""
    builds = world.layout.builds
    taken = {suite.build for suite in world.layout.suites}.union(*(build.sees for build in builds if build.path))
    return [
        Suite(runner="", root=paths.parent(one.path), name=one.name, build=one.path, sources=one.sources)
        for one in builds
        if one.is_test and one.path not in taken
    ]


def suites_that_see(world: World, path: str, suites: Sequence[Suite]) -> list[Suite]:
    """Those whose tests can name the file's code, the likeliest first."""
    own = {build.path for build in world.catalog.builds_of(path)}
    wanted = project_name(world, path).lower()

    def rank(suite: Suite) -> tuple[object, ...]:
        name, build = suite.name.lower(), world.catalog.builds[suite.build]
        is_foreign = paths.extension(suite.build) != paths.extension(_project(world, path))
        is_namesake = _ABOUT_TESTS.sub("", name) == wanted
        shared = len(set(name.split(".")) & set(wanted.split(".")))
        return not is_namesake, is_foreign, bool(_SLOW.search(name)), -shared, len(build.sees), suite.build

    built = (suite for suite in suites if suite.build in world.catalog.builds and suite.build)
    return sorted((one for one in built if own & {one.build, *world.catalog.builds[one.build].sees}), key=rank)


def project_name(world: World, path: str) -> str:
    return paths.basename(_project(world, path)).rpartition(".")[0]


def _project(world: World, path: str) -> str:
    return next((build.path for build in world.catalog.builds_of(path)), "")


def new_test_in(world: World, suite: Suite, path: str) -> str:
    """In the folder that mirrors the source's, unless the project keeps its tests in one."""
    like = next(iter((*suite.tests, *suite.sources)), path)
    name, _, extension = paths.basename(usual_test_path(paths.stem(path) + paths.extension(like))).rpartition(".")
    endings = Counter(found[0] for test in suite.tests if (found := _ENDING.search(paths.stem(test))))
    name = paths.stem(path) + endings.most_common(1)[0][0] if endings else name
    home = paths.parent(_project(world, path))
    inner = paths.parent(path)[len(home) :].strip("/") if paths.is_under(path, home) else ""
    folders = [paths.parent(test) for test in suite.tests]
    mirror = paths.join(suite.root, inner) if inner else suite.root
    is_flat = mirror not in folders and 2 * folders.count(suite.root) > len(folders)
    return paths.join(suite.root if is_flat else mirror, f"{name}.{extension}")
