"""Which tests the setting `quarantine` names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whichtests.config.globs import matches
from whichtests.model.results import FileResult

_ARROW = " [>\u203a] "
_PROJECT = re.compile(f"\\|([^|]+)\\| +|\\[([^]]+)\\]{_ARROW}")
_DOTTED = re.compile(r"\w+(\.\w+)+")


class Scope(NamedTuple):
    """What an entry holds of one file. The runners' hooks get `name`, and compare it as `holds` does."""

    entry: str
    name: str = ""
    """Of a test, or of the class or block around several. Empty for the whole file."""
    is_title: bool = False
    is_member: bool = False
    """The name is any stretch of a namespace, a class and a method."""

    def holds(self, name: str, group: str) -> bool:
        if not (self.name and name):
            return not self.name
        if self.is_title:
            return any(f"{one} > ".startswith(f"{self.name} > ") for one in (name, f"[{group}] {name}"))
        dotted = f"{group}.{name}" if group else name
        if self.is_member:
            whole, part = (f".{one}".replace("+", ".") for one in (dotted, self.name))
            return f"{part}." in f"{whole}." or f"{part}(" in whole or f"{part} (" in whole
        return f"{dotted}.".startswith((f"{self.name}.", f"{self.name}["))


class Quarantine:
    def __init__(self, entries: Sequence[str]) -> None:
        self.entries = [entry for entry in entries if not entry.startswith("!")]
        self._exclusions = [entry for entry in entries if entry.startswith("!")]
        self._scopes: dict[str, list[Scope]] = {}

    def entry_for(self, path: str, name: str = "", group: str = "") -> str | None:
        """The first that holds this case. Without a name, the first that holds the whole file."""
        return next((scope.entry for scope in self.scopes(path) if scope.holds(name, group)), None)

    def excuses(self, result: FileResult) -> bool:
        """Whether it holds all that failed in this file."""
        failed = [(case.name, case.group) for case in result.cases if case.status == "failed"]
        failed += [("", "")] if result.message or not failed else []
        return all(self.entry_for(result.test, *names) for names in failed)

    def scopes(self, path: str) -> list[Scope]:
        if path not in self._scopes:
            is_excluded = any(matches(path, [glob[1:]]) for glob in self._exclusions)
            self._scopes[path] = [] if is_excluded else [one for entry in self.entries for one in _scopes(entry, path)]
        return self._scopes[path]


def _scopes(entry: str, path: str) -> Iterator[Scope]:
    project = _PROJECT.match(entry)
    file, *rest = re.split(f"(::|{_ARROW})", entry[project.end() if project else 0 :], maxsplit=1)
    if not rest:
        yield from [Scope(entry)] if matches(path, [entry]) else _by_label(entry, path)
    elif rest[1] and matches(path, [re.sub(r"(:\d+)+$", "", file)]):
        if path.endswith(".py"):
            address, bracket, parameters = rest[1].partition("[")
            yield Scope(entry, re.sub(f"::|{_ARROW}", ".", address) + bracket + parameters)
        elif path.endswith((".cs", ".fs")):
            yield Scope(entry, rest[1].replace("::", "."), is_member=True)
        else:
            title = re.sub(_ARROW, " > ", rest[1])
            yield Scope(entry, f"[{project[1] or project[2]}] {title}" if project else title, is_title=True)


def _by_label(entry: str, path: str) -> Iterator[Scope]:
    """unittest's `shop.tests.CartTests.test_total`, which counts from a folder that it does not name."""
    if _DOTTED.fullmatch(entry) and path.endswith(".py"):
        parts = path.removesuffix(".py").split("/")
        for module in (".".join(parts[start:]) for start in range(len(parts))):
            if f"{module}.".startswith(f"{entry}."):
                yield Scope(entry)
            elif entry.startswith(f"{module}.") and entry != f"{module}.py":
                yield Scope(entry, entry.removeprefix(f"{module}."))
