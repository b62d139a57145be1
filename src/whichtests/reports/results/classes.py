"""The test files of suites that know their classes, by the names that reports give to those."""

import re
import unicodedata
from collections.abc import Iterable

from whichtests.model.facts import TITLE
from whichtests.model.suites import Suite

_ARGUMENTS = re.compile(r"[(\[,].*", re.DOTALL)
_TYPE_ARGUMENTS = re.compile(r"`\d+|<[^+]*")


class Classes:
    def __init__(self, suites: Iterable[Suite]) -> None:
        self._declaring: dict[str, list[tuple[Suite, str]]] = {}
        self._features: list[tuple[str, Suite, str]] = []
        for suite in suites:
            self._features += [(_letters(name), suite, path) for path, name in suite.features.items()]
            for path, names in suite.classes.items():
                for name in names:
                    self._declaring.setdefault(name, []).append((suite, path))
        self.has_titles = any(name.startswith(TITLE) for name in self._declaring)

    def files(self, owner: str, assembly: str = "") -> list[str]:
        """A fixture's name may hold its arguments and types. A partial class has several files."""
        plain = _TYPE_ARGUMENTS.sub("", _ARGUMENTS.sub("", owner))
        return _nearest(self._declaring.get(owner) or self._declaring.get(plain) or self._generating(plain), assembly)

    def _generating(self, owner: str) -> list[tuple[Suite, str]]:
        name = _letters(owner) if self._features else ""
        fitting = [one for one in self._features if name.endswith(one[0])]
        longest = max((len(one[0]) for one in fitting), default=0)
        return [(suite, path) for end, suite, path in fitting if len(end) == longest]

    def files_by_title(self, name: str, assembly: str = "") -> list[str]:
        """`name` is a test's full one, which starts with the title of the list that holds it."""
        ends = [len(name), *(found.start() for found in reversed(list(re.finditer("[./]", name))))]
        listed = (self._declaring.get(TITLE + name[:end]) for end in ends if end)
        return _nearest(next(filter(None, listed), []), assembly)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).lower()


def _nearest(declaring: list[tuple[Suite, str]], assembly: str) -> list[str]:
    """Projects may use the same names, and then the path of what was built tells them apart."""
    built = "/" + assembly.replace("\\", "/").lower()
    in_folder = [one for one in declaring if f"/{one[0].root.lower()}/bin/" in built]
    named = [one for one in declaring if built.endswith(f"/{one[0].name.lower()}.dll")]
    return list(dict.fromkeys(path for _, path in in_folder or named or declaring))
