"""One suite for each test project."""

from collections.abc import Iterator

from whichtests.languages.dotnet.digests import digest_of_data
from whichtests.languages.dotnet.documents import read_json
from whichtests.languages.dotnet.files import pattern_of
from whichtests.languages.dotnet.frameworks import frameworks_in
from whichtests.languages.dotnet.projects import Project
from whichtests.languages.dotnet.workspace import Workspace, workspace_of
from whichtests.model import paths
from whichtests.model.suites import Suite
from whichtests.model.tree import Tree
from whichtests.runners import shell
from whichtests.runners.data import digest, table
from whichtests.runners.dotnet.commands import COVERAGE_PLUGINS, RUN_SETTINGS, TRX_PLUGIN
from whichtests.runners.dotnet.features import features_of

_BROWSER_DRIVERS = ("microsoft.playwright", "selenium.webdriver", "puppeteersharp", "appium.webdriver", "atata")
_BRING_A_HOST = {"microsoft.net.test.sdk", "mstest", "mstest.sdk", "xunit.runner.visualstudio", "nunit3testadapter"}
_RUNNER_FILES = ("xunit.runner.json", "testconfig.json")
_EXPECTO_ADAPTER = "yolodev.expecto.testsdk"
_PLATFORM_SWITCHES = ("enablemstestrunner", "enablenunitrunner", "enableexpectotestingplatformintegration")


def find(tree: Tree) -> Iterator[Suite]:
    workspace = workspace_of(tree)
    projects = [project for project in workspace.projects.values() if _may_have_tests(workspace, project)]
    run_settings = _run_settings(workspace, projects)
    for project in projects:
        yield _suite(workspace, project, run_settings[project.path])
    # Beside real test projects, a file that none compiles is a leftover.
    if workspace.loose and not projects:
        yield Suite(runner="dotnet", root="", name="no project", sources=tuple(workspace.loose))


def _may_have_tests(workspace: Workspace, project: Project) -> bool:
    if not project.is_readable:
        return True
    # A library of helpers references a framework too, but nothing that runs tests.
    is_declared = project.properties["istestproject"].may_be("true") or project.properties["outputtype"].may_be("exe")
    runs = is_declared or not _BRING_A_HOST.isdisjoint((*project.packages, *project.sdks))
    return workspace.is_test(project) and (runs or project.path not in workspace.referenced)


def _suite(workspace: Workspace, project: Project, run_settings: list[str]) -> Suite:
    tree, root = workspace.files.tree, paths.parent(project.path)
    own = {*project.packages, *project.sdks}
    packages = own.union(*(other.packages for other in workspace.seen_by(project)))
    frameworks = frameworks_in(own) or frameworks_in(packages)
    framework = frameworks[0] if len(frameworks) == 1 else ""
    # The SDK looks for this from where it is started, and not from the project.
    sdk_file = workspace.files.above(root, "global.json")
    folder = paths.parent(sdk_file or "")
    runner = table(read_json(tree, sdk_file) if sdk_file else None, "test").get("runner")
    plugins = packages & {TRX_PLUGIN, *COVERAGE_PLUGINS}
    plugins |= {TRX_PLUGIN, COVERAGE_PLUGINS[-1]} if {"mstest.sdk", "tunit"} & own else set()
    plugins |= {RUN_SETTINGS} if _named_run_settings(workspace, project) else set()
    beside = [path for path in (*tree.under(root), *project.contents) if path.endswith(_RUNNER_FILES)]
    features = features_of(workspace, project, packages)
    return Suite(
        runner="dotnet",
        root=root,
        name=paths.basename(project.path).rpartition(".")[0],
        tests=tuple(sorted(features)),
        features=features,
        sources=tuple(project.sources),
        end_to_end=_drives_a_browser(workspace, project),
        build=project.path,
        framework=framework,
        plugins=tuple(sorted(plugins)),
        settings=_settings(workspace, project)
        | {path: digest_of_data(tree, path) for path in (*beside, *run_settings)},
        folder=folder,
        command=_command(project, shell.path_word(project.path, folder), framework, packages, str(runner).lower()),
        notices=tuple(sorted({notice for one in (project, *workspace.needed_by(project)) for notice in one.notices})),
    )


def _drives_a_browser(workspace: Workspace, project: Project) -> bool:
    """An application that drives a browser does not make its unit tests end-to-end."""
    helpers = [other for other in workspace.seen_by(project) if other.path in project.references]
    own = [project, *filter(workspace.is_test, helpers)] if project.is_readable else [project]
    is_switched_on = project.properties["enableplaywright"].may_be("true")
    return is_switched_on or any(name.startswith(_BROWSER_DRIVERS) for one in own for name in one.packages)


def _command(project: Project, word: str, framework: str, packages: set[str], runner: str) -> tuple[str, ...]:
    def is_on(name: str) -> bool:
        return project.properties[name].may_be("true")

    if framework == "expecto" and _EXPECTO_ADAPTER not in packages:
        # `dotnet test` would find nothing to run, and pass.
        targets = project.properties["targetframeworks"].options[-1].strip("; \n").split(";")
        target = ("--framework", targets[-1].strip()) if targets[-1].strip().startswith("net") else ()
        return ("dotnet", "run", "--project", word, *target, "--")
    if runner == "microsoft.testing.platform":
        return ("dotnet", "test", "--project", word)
    is_native = framework == "tunit" or ("mstest.sdk" in project.sdks and not is_on("usevstest"))
    can_be = any(map(is_on, _PLATFORM_SWITCHES)) or any(name.startswith("xunit.v3") for name in packages)
    support = project.properties["testingplatformdotnettestsupport"]
    if (is_native and not support.may_be("false")) or (can_be and support.may_be("true")):
        return ("dotnet", "test", word, "--")
    return ("dotnet", "test", word)


def _settings(workspace: Workspace, project: Project) -> dict[str, str]:
    said: dict[str, set[str]] = {}
    for one in (project, *workspace.needed_by(project)):
        for path, part in one.settings.items():
            said.setdefault(path, set()).add(f"{one.path} {part}")
    return {path: digest(sorted(parts)) for path, parts in sorted(said.items())}


def _named_run_settings(workspace: Workspace, project: Project) -> list[str]:
    written = (text for name in ("runsettingsfilepath", "vstestsetting") for text in project.properties[name].options)
    patterns = (pattern_of(paths.parent(project.path), text) for text in written if text)
    return [path for pattern in patterns for path in workspace.files.matching(pattern) if path.endswith("settings")]


def _run_settings(workspace: Workspace, projects: list[Project]) -> dict[str, list[str]]:
    """By project. A file that no project names is given on some command line, likely to the projects nearest it."""
    found = {project.path: _named_run_settings(workspace, project) for project in projects}
    named = {path for listed in found.values() for path in listed}
    for path in workspace.files.matching("**/*.runsettings"):
        near = ([one for one in found if paths.is_under(one, folder)] for folder in paths.ancestors(path))
        for project in next(filter(None, near), []) if path not in named else ():
            found[project].append(path)
    return found
