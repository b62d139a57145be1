"""Where the files come from: the repository around the working folder, or else a plain folder."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from whichtests.errors import GitError, MissingPathError, WhichtestsError
from whichtests.git import comparing
from whichtests.git.ci import read_build
from whichtests.git.repository import Repository, find_repository
from whichtests.model import paths
from whichtests.model.changes import Base, Commit, Comparison, FileChange, Status
from whichtests.model.tree import Tree

_PROJECT_FILES = ("whichtests.toml", "pyproject.toml", "package.json", "setup.py", "pytest.ini")


class Source:
    def __init__(self, cwd: Path, *, with_git: bool = True) -> None:
        self._repository = find_repository(cwd) if with_git else None
        self._cwd = cwd.resolve()
        self.root = self._repository.root.resolve() if self._repository else _project_root(self._cwd)
        self.cwd = self._path_of(self._cwd) or ""
        self._excluded: list[str] = []

    def exclude(self, files: Sequence[Path]) -> None:
        self._excluded += [path for file in files if (path := self._path_of(file))]

    def _path_of(self, file: Path) -> str | None:
        """A link is the file that is meant, not its target."""
        absolute = Path(os.path.normpath(self._cwd / file))
        for candidate in (absolute, absolute.parent.resolve() / absolute.name, absolute.resolve()):
            if candidate.is_relative_to(self.root):
                return paths.join("", candidate.relative_to(self.root).as_posix())
        return None

    def meanings(self, name: str) -> list[str]:
        """What the user may mean: a path from the working folder, or else one from the root, as our reports give it."""
        spellings = dict.fromkeys([name, name.replace("\\", "/")])
        found = [self._path_of(start / spelling) for spelling in spellings for start in (self._cwd, self.root)]
        return [_storable(path) for path in found if path is not None]

    def working_tree(self) -> Tree:
        if self._repository:
            return _storable_tree(comparing.working_tree(self._repository, self._excluded))
        return self.files_on_disk()

    def files_on_disk(self) -> Tree:
        from whichtests.git.plain import folder_tree

        return _storable_tree(folder_tree(self.root, self._excluded))

    def compare(self, base: Base | str | None, *, staged: bool) -> Comparison:
        if self._repository is None:
            raise GitError("this is not a git repository, or git is missing: name the changed files instead")
        return _storable_all(comparing.compare(self._repository, base=base, staged=staged, excluded=self._excluded))

    def compare_commits(self, base: Base, commit: str) -> Comparison:
        return _storable_all(comparing.compare_commits(self.repository, base, commit))

    @property
    def repository(self) -> Repository:
        if self._repository is None:
            raise GitError("this is not a git repository, or git is missing: go to a clone of the project")
        return self._repository

    def named(self, names: Sequence[str]) -> Comparison:
        """Whole files as the change. One that was deleted is compared with its last commit."""
        last = self.compare("HEAD", staged=False) if self._repository and self._repository.commit("HEAD") else None
        new = last.new if last else self.working_tree()
        changes: dict[str, FileChange] = {}
        for name in names:
            for path in self.files_meant(name, new, last.old if last else new):
                is_gone = path not in new.files and last is not None and path in last.old.files
                changes[path] = FileChange(path, Status.DELETED if is_gone else Status.MODIFIED)
        gone = [path for path, change in changes.items() if change.status is Status.DELETED]
        old = new.with_files_of(last.old, gone) if last and gone else new
        listed = tuple(changes[path] for path in sorted(changes))
        return Comparison(
            Base("", "none: the named files count as changed"), old, new, listed, last.head if last else ""
        )

    def files_meant(self, name: str, *trees: Tree) -> list[str]:
        meanings = self.meanings(name)
        for path in meanings:
            if files := [file for tree in trees for file in ([path] if path in tree.files else tree.under(path))]:
                return files
        if not meanings:
            raise WhichtestsError(f"{name} is outside the project at {self.root}")
        if os.path.lexists(self.root / meanings[0]):
            raise WhichtestsError(f"{name} is empty or ignored by git, so it is no part of the project")
        if "::" in name:
            raise WhichtestsError(f"this takes whole files, not {name}: give {name.partition('::')[0]}")
        raise MissingPathError(name)

    def commit(self, revision: str) -> str:
        """The full id, or an empty string."""
        return self._repository.commit(revision) if self._repository else ""

    def renames_since(self, commit: str) -> dict[str, str]:
        """The files that have moved, each with its new path. A commit that this clone lacks stands for HEAD."""
        if not (known := (commit and self.commit(commit)) or self.commit("HEAD")):
            return {}
        changes = self.compare(Base(known, ""), staged=False).changes
        return {change.old_path: change.path for change in changes if change.old_path}

    def head_moved_at(self) -> float:
        from whichtests.git import history

        return history.head_moved_at(self._repository) if self._repository else 0.0

    def is_a_build(self) -> bool:
        build = read_build()
        return build.on_service or build.flagged

    def recent_commits(self) -> list[list[str]]:
        from whichtests.git import history

        return history.recent_commits(self._repository) if self._repository else []

    def commit_finder(self, base: Base) -> Callable[[str, int, int], Commit | None]:
        """Finds the commit that last touched some lines, where there are several after the base."""
        from whichtests.git import history

        repository = self._repository
        if repository is None or not base.commit or len(history.commits_between(repository, base.commit)) < 2:
            return lambda path, first, last: None
        return lambda path, first, last: history.last_commit(repository, base.commit, path, first, last)


def _project_root(cwd: Path) -> Path:
    """The outermost of the projects that hold the folder, so that a workspace's other packages are seen."""
    folders = [folder for folder in (cwd, *cwd.parents) if folder != Path.home() and folder != folder.parent]
    projects = [folder for folder in folders if any((folder / name).is_file() for name in _PROJECT_FILES)]
    repository = next((folder for folder in folders if (folder / ".git").exists()), None)
    # Git cannot be asked, but the root stays where the settings and the history are.
    if repository and (not projects or projects[0].is_relative_to(repository)):
        return repository
    if not projects:
        return cwd
    return next((folder for folder in projects if (folder / _PROJECT_FILES[0]).is_file()), projects[-1])


def _storable(path: str) -> str:
    """A name that is not UTF-8 gets its odd bytes spelled out, since neither the index nor JSON can hold them."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _storable_all(found: Comparison) -> Comparison:
    changes = tuple(FileChange(_storable(one.path), one.status, _storable(one.old_path)) for one in found.changes)
    return found._replace(old=_storable_tree(found.old), new=_storable_tree(found.new), changes=changes)


def _storable_tree(tree: Tree) -> Tree:
    names = "".join(tree.files)
    if names.isascii() or _storable(names) == names:
        return tree
    real = {_storable(path): path for path in tree.files}
    return Tree({path: tree.files[name] for path, name in real.items()}, lambda path: tree.read(real[path]) or b"")
