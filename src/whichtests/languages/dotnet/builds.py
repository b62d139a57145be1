"""Which files are compiled together, read from the project files without running MSBuild."""

from whichtests.languages.dotnet.kinds import has_dotnet
from whichtests.model.namespaces import Build
from whichtests.model.suites import Notice
from whichtests.model.tree import Tree


def read_builds(tree: Tree) -> tuple[list[Build], list[Notice]]:
    if not has_dotnet(tree):
        return [], []
    from whichtests.languages.dotnet.workspace import workspace_of

    workspace = workspace_of(tree)
    builds = [
        Build(
            path=project.path,
            name=project.name,
            sources=tuple(project.sources),
            is_ordered=project.path.endswith(".fsproj") and project.is_readable,
            sees=tuple(other.path for other in workspace.seen_by(project)),
            usings=tuple(project.usings),
            is_test=workspace.is_test(project),
            tools=tuple(sorted(project.tools)),
            settings=project.settings,
            contents=tuple(project.contents),
        )
        for project in workspace.projects.values()
    ]
    if workspace.loose:
        builds.append(Build(path="", sources=tuple(workspace.loose), sees=tuple(workspace.projects)))
    return builds, sorted({notice for project in workspace.projects.values() for notice in project.notices})
