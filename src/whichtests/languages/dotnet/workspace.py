"""All the projects of a repository, and which depends on which."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from whichtests.languages.dotnet.evaluation import Documents
from whichtests.languages.dotnet.files import Files, is_open
from whichtests.languages.dotnet.frameworks import is_test_project
from whichtests.languages.dotnet.kinds import PROJECTS, SOURCES
from whichtests.languages.dotnet.projects import Project, read_project
from whichtests.model import paths
from whichtests.model.tree import Tree


class Workspace:
    def __init__(self, tree: Tree) -> None:
        self.files = Files(tree)
        documents = Documents(self.files)
        self.projects = {path: read_project(documents, path) for path in tree.sorted_paths if path.endswith(PROJECTS)}
        self.referenced = {path for project in self.projects.values() for path in project.references}
        self._link_by_name()
        folders = set(map(paths.parent, self.projects))
        compiled = {path for project in self.projects.values() for path in project.sources}
        self.loose = [
            path
            for path in tree.sorted_paths
            if path.endswith(SOURCES) and path not in compiled and folders.isdisjoint(paths.ancestors(path))
        ]

    def seen_by(self, project: Project) -> list[Project]:
        return self._closure(project, lambda one: one.references)

    def needed_by(self, project: Project) -> list[Project]:
        return self._closure(project, lambda one: one.references | one.tools)

    def is_test(self, project: Project) -> bool:
        return is_test_project(project, self.seen_by(project))

    def _closure(self, start: Project, onward: Callable[[Project], Iterable[str]]) -> list[Project]:
        found, pending = {start.path}, [start]
        while pending:
            new = set(onward(pending.pop())) - found
            found |= new
            pending += [self.projects[path] for path in new]
        return [self.projects[path] for path in sorted(found - {start.path})]

    def _link_by_name(self) -> None:
        """An assembly or a package that the repository builds may well be the one that is referenced."""
        makers: dict[str, set[str]] = {}
        for project in self.projects.values():
            for name in (project.name, *project.properties["packageid"].options):
                if name and not is_open(name):
                    makers.setdefault(name.lower(), set()).add(project.path)
        for project in self.projects.values():
            project.references.update(path for name in project.packages for path in makers.get(name, ()))
            if not project.is_readable:
                project.references.update(self.projects)


@lru_cache(maxsize=1)
def workspace_of(tree: Tree) -> Workspace:
    """The suites and the builds are read one after the other, from the same tree."""
    return Workspace(tree)
