"""The project's own command for checking types, which is the real test of a change to types alone."""

import re

from whichtests.languages.dotnet.kinds import PROJECTS
from whichtests.model import paths
from whichtests.model.tree import Tree
from whichtests.runners import shell
from whichtests.runners.data import read_ini, read_toml, table
from whichtests.runners.node.packages import CODE_EXTENSIONS, Packages
from whichtests.runners.node.scripts import find_calls
from whichtests.runners.python.projects import environment_runner

_SCRIPT_NAME = re.compile(r"((test|lint|check)[:_-])?(type[:_-]?check|check[:_-]?types?)|(test|lint|check)[:_-]types?")
_WATCHES = re.compile(r"--watch|tsc\b[^;&|]* -w\b")
_CHECKERS = ("tsc", "vue-tsc", "tsgo", "svelte-check")
_MYPY_TARGETS = ("files", "packages", "modules")


def type_check_command(tree: Tree, path: str, cwd: str) -> str | None:
    """A line to paste in `cwd`, or None if the project of `path` does not check types."""
    extension = paths.extension(path)
    if extension in (".py", ".pyi"):
        found = _python(tree, path)
    elif extension in (*CODE_EXTENSIONS, ".vue", ".svelte"):
        packages = Packages(tree)
        found = _script(packages, path) or _compiler(packages, path)
    elif extension in PROJECTS:
        folder = next((one for one in paths.ancestors(path) if paths.join(one, "global.json") in tree.files), "")
        found = folder, ["dotnet", "build", shell.path_word(path, folder)]
    else:
        return None
    return shell.line(found[1], found[0], cwd) if found else None


def _script(packages: Packages, path: str) -> tuple[str, list[str]] | None:
    for folder in paths.ancestors(path):
        scripts = {name: script for name, script in packages.scripts(folder).items() if not _WATCHES.search(script)}
        names = [name for name in scripts if _SCRIPT_NAME.fullmatch(name.lower())]
        # Under any other name, only a script that does nothing else: a build or a test run is not what was asked for.
        names += [
            name
            for name, call in find_calls(scripts, _CHECKERS)
            if (call.has("--noEmit") or call.program == "svelte-check")
            and not call.has("-p", "--project")
            and not re.search("[;&|]", scripts[name].removeprefix("svelte-kit sync &&"))
        ]
        if names:
            return folder, [packages.manager(folder), "run", names[0]]
    return None


def _compiler(packages: Packages, path: str) -> tuple[str, list[str]] | None:
    home = next((folder for folder in paths.ancestors(path) if packages.has(folder, "tsconfig.json")), None)
    if home is None:
        return None
    config = paths.join(home, "tsconfig.json")
    owner = packages.owner(config)
    folder = home if owner is None else owner
    is_vue = any(packages.depends_on(above, "vue-tsc") for above in paths.ancestors(config))
    words = [*packages.executor(folder, "vue-tsc" if is_vue else "typescript"), "vue-tsc" if is_vue else "tsc"]
    place = [] if home == folder else [shell.path_word(home, folder)]
    data = table(packages.json(config))
    # A file that only lists references checks nothing unless it is built.
    if data.get("references") and data.get("files") == [] and not data.get("include"):
        return folder, [*words, "--build", *place]
    return folder, [*words, "--noEmit", *(["--project", *place] if place else [])]


def _python(tree: Tree, path: str) -> tuple[str, list[str]] | None:
    for folder in paths.ancestors(path):
        if words := _python_checker(tree, folder):
            return folder, [*environment_runner(tree, folder), *words]
    return None


def _python_checker(tree: Tree, folder: str) -> list[str]:
    tools = table(read_toml(tree, paths.join(folder, "pyproject.toml")), "tool")
    first, hidden, last = (read_ini(tree, paths.join(folder, name)) for name in ("mypy.ini", ".mypy.ini", "setup.cfg"))
    for holder in (first, hidden, tools, last):
        if holder and "mypy" in holder:
            if any(key in table(holder, "mypy") for key in _MYPY_TARGETS):
                return ["mypy"]
            return ["mypy", "src" if paths.join(folder, "src") in tree.folders else "."]
    if "basedpyright" in tools:
        return ["basedpyright"]
    return ["pyright"] if "pyright" in tools or paths.join(folder, "pyrightconfig.json") in tree.files else []
