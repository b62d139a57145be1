"""One version of a repository's files: the working tree, the staged files or a commit."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from whichtests.model import paths

_FEW_QUESTIONS = 40


class Tree:
    """Paths with an id of each one's content, and a way to read them. Equal ids mean equal bytes."""

    def __init__(self, files: Mapping[str, str], load: Callable[[str], bytes]) -> None:
        self.files = files
        self._load = load
        self._names = _Names(files)

    def read(self, path: str) -> bytes | None:
        return self._load(path) if path in self.files else None

    def text(self, path: str) -> str | None:
        data = self.read(path)
        return None if data is None else data.decode("utf-8-sig", errors="replace")

    def with_files_of(self, other: "Tree", taken: Collection[str]) -> "Tree":
        """This tree, but for the paths in `taken`, which are as in `other`: present or not."""
        files = {path: content for path, content in self.files.items() if path not in taken}
        files.update({path: other.files[path] for path in taken if path in other.files})
        return Tree(files, lambda path: (other if path in taken else self).read(path) or b"")

    def share_names(self, other: "Tree") -> None:
        """For a tree with the same paths, so that they are sorted and grouped only once."""
        self._names = other._names

    def named(self, name: str) -> list[str]:
        """The files with this base name, sorted."""
        return self._names.files_named(name)

    def folders_named(self, name: str) -> list[str]:
        return self._names.folders_by_name.get(name, [])

    def under(self, folder: str) -> list[str]:
        """The files at any depth in `folder`, sorted."""
        if not folder:
            return self.sorted_paths
        # "0" is the character after "/".
        start, end = bisect_left(self.sorted_paths, folder + "/"), bisect_left(self.sorted_paths, folder + "0")
        return self.sorted_paths[start:end]

    @property
    def sorted_paths(self) -> list[str]:
        return self._names.sorted_paths

    @property
    def folders(self) -> set[str]:
        return self._names.folders


class _Names:
    def __init__(self, files: Collection[str]) -> None:
        self._files = files
        self._questions = 0

    def files_named(self, name: str) -> list[str]:
        """A warm run mostly asks for a few names that no file has, which shows without grouping them all."""
        self._questions += 1
        if self._questions <= _FEW_QUESTIONS and f"/{name}\0" not in self._joined:
            return []
        return self._files_by_name.get(name, [])

    @cached_property
    def _joined(self) -> str:
        return "/" + "\0/".join(self._files) + "\0"

    @cached_property
    def sorted_paths(self) -> list[str]:
        return sorted(self._files)

    @cached_property
    def folders(self) -> set[str]:
        found = {path.rpartition("/")[0] for path in self._files}
        for folder in list(found):
            found.update(paths.ancestors(folder))
        return found

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        return _by_basename(self.sorted_paths)

    @cached_property
    def folders_by_name(self) -> dict[str, list[str]]:
        return _by_basename(sorted(self.folders))


def _by_basename(listed: list[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for path in listed:
        groups.setdefault(path.rpartition("/")[2], []).append(path)
    return groups
