"""Gherkin features, from which Reqnroll and SpecFlow generate test classes during the build."""

import re

from whichtests.languages.dotnet.projects import Project
from whichtests.languages.dotnet.workspace import Workspace
from whichtests.model import paths

_GENERATORS = ("reqnroll", "specflow")
_TITLE = re.compile(r"^[ \t]*[^\s#@][^:\n]*:(.*)", re.MULTILINE)
"""After the first keyword, in whichever language."""


def features_of(workspace: Workspace, project: Project, packages: set[str]) -> dict[str, str]:
    """As in `Suite.features`. Where the generated class is checked in, its file stands for the feature."""
    if not any(name.startswith(_GENERATORS) for name in packages):
        return {}
    tree, root, found = workspace.files.tree, paths.parent(project.path), {}
    for path in tree.under(root):
        if path.endswith(".feature") and not (folder := paths.parent(path)[len(root) :] + "/").startswith("/bin/"):
            title = _TITLE.search((tree.text(path) or "").removeprefix("\ufeff"))
            test = f"{path}.cs" if f"{path}.cs" in project.sources else path
            found[test] = f"{folder}{title[1] if title else ''}Feature"
    return found
