"""One suite for each test project."""

from collections.abc import Iterator

from whichtests.languages.dotnet.workspace import workspace_of
from whichtests.model import paths
from whichtests.model.suites import Suite
from whichtests.model.tree import Tree


def find(tree: Tree) -> Iterator[Suite]:
    workspace = workspace_of(tree)
    for project in filter(workspace.is_test, workspace.projects.values()):
        yield Suite(
            runner="dotnet",
            root=paths.parent(project.path),
            name=paths.basename(project.path).rpartition(".")[0],
            sources=tuple(project.sources),
            command=("dotnet", "test", project.path),
        )
    if workspace.loose:
        yield Suite(runner="dotnet", root="", name="no project", sources=tuple(workspace.loose))
