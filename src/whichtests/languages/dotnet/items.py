"""The items of an evaluated project: all that some build includes, less what every build removes."""

import re
from collections.abc import Callable, Iterator

from whichtests.languages.dotnet.documents import metadata
from whichtests.languages.dotnet.evaluation import DEFAULT_ITEMS, IN_A_TARGET, Evaluation, Step
from whichtests.languages.dotnet.files import UNKNOWN, absolute, is_open, is_pattern, matcher, pattern_of
from whichtests.languages.dotnet.kinds import PAGES
from whichtests.model import paths
from whichtests.model.suites import Notice

_REFERENCE = re.compile(r"@\(\s*([\w-]+)\s*\)")
_COMPUTED = re.compile(r"[@%]\(.*\)", re.DOTALL)
_NEVER_BY_DEFAULT = ("bin/**", "obj/**", "**/.*/**", "**/node_modules/**")
_EXCLUDING = ("defaultitemexcludes", "defaultexcludesinprojectfolder")
_SDKS_WITHOUT_SOURCES = {"microsoft.build.notargets", "microsoft.build.traversal"}


class Items:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._folder = evaluation.folder
        self._found: dict[str, dict[str, Step]] = {}
        self.notices: dict[str, set[Notice]] = {}
        """By kind of item."""

    def files(self, kind: str) -> dict[str, Step]:
        """Those of a kind in lower case that are in the repository, in order, each with what included it."""
        if kind in self._found:
            return self._found[kind]
        found = self._found[kind] = {}
        for step in self._steps(kind):
            if step.element is DEFAULT_ITEMS:
                found.update(dict.fromkeys(self._by_default(kind), step))
                continue
            is_excluded = self._test(step, "Exclude")
            for written in self._texts(step, "Include"):
                matching = self._evaluation.files.matching(pattern_of(self._folder, written))
                found.update({path: step for path in matching if not is_excluded(path)})
            if "Remove" in step.element.attrib and not step.truth.may_fail:
                for path in list(filter(self._test(step, "Remove"), found)):
                    del found[path]
        return found

    def names(self, kind: str) -> list[tuple[str, Step]]:
        """For the kinds that are no files."""
        found: list[tuple[str, Step]] = []
        for step in self._steps(kind):
            found += [(name, step) for name in self._texts(step, "Include") if not is_open(name)]
            if "Remove" in step.element.attrib and not step.truth.may_fail:
                removed = {name.lower() for name in self._texts(step, "Remove")}
                found = [one for one in found if one[0].lower() not in removed]
        return found

    def copied(self) -> set[str]:
        """The files of any kind that are put beside what is built."""
        steps = (step for step in self._evaluation.items if self.metadata(step, "copytooutputdirectory"))
        written = (text for step in steps for way in ("Include", "Update") for text in self._texts(step, way))
        patterns = (pattern_of(self._folder, text) for text in written if not is_open(text))
        return {path for pattern in patterns for path in self._evaluation.files.matching(pattern)}

    def metadata(self, step: Step, name: str) -> list[str]:
        expand = self._evaluation.properties.expand
        return [text for written in metadata(step.element, name) for text in expand(written, step.file).options]

    def _steps(self, kind: str) -> Iterator[Step]:
        for step in self._evaluation.items:
            if step.element is DEFAULT_ITEMS or step.element.tag.lower() == kind:
                if step.context[:1] != IN_A_TARGET and "Update" not in step.element.attrib:
                    self.notices.setdefault(kind, set()).update(step.truth.doubts)
                yield step

    def _texts(self, step: Step, attribute: str) -> list[str]:
        """For `Include`, all that it may name. For the others, only what they name for certain."""
        written = step.element.get(attribute, "")
        options, doubts = self._evaluation.properties.expand(written, step.file)
        lists = [[part.strip() for part in self._with_items(option).split(";") if part.strip()] for option in options]
        texts = list(dict.fromkeys(text for listed in lists for text in listed))
        if step.context[:1] == IN_A_TARGET:
            # What a target computes is nearly always what it has just generated.
            return [text for text in texts if not is_open(text)]
        notices = self.notices.setdefault(step.element.tag.lower(), set())
        notices.update(doubts)
        if any(UNKNOWN in text for text in texts):
            outcome = "all that could fit counts" if attribute == "Include" else "it leaves nothing out"
            notices.add(Notice(step.file, f'`{attribute}="{written}"` cannot be evaluated, so {outcome}'))
        if attribute == "Include":
            return texts
        return [text for text in texts if not is_open(text) and all(text in listed for listed in lists)]

    def _with_items(self, text: str) -> str:
        listed = _REFERENCE.sub(lambda found: ";".join(map(absolute, self.files(found[1].lower()))), text)
        return _COMPUTED.sub(UNKNOWN, listed)

    def _test(self, step: Step, attribute: str) -> Callable[[str], bool]:
        return self._any_of(self._texts(step, attribute) if attribute in step.element.attrib else [])

    def _any_of(self, texts: list[str]) -> Callable[[str], bool]:
        patterns = [pattern for text in texts if (pattern := pattern_of(self._folder, text))]
        globs = [matcher(pattern) for pattern in patterns if is_pattern(pattern)]
        # Where case counts, a name in the wrong case leaves nothing out. Its author's machine decides.
        plain = {pattern.lower() for pattern in patterns}
        return lambda path: path.lower() in plain or any(matches(path.lower()) for matches in globs)

    def _by_default(self, kind: str) -> list[str]:
        evaluation = self._evaluation
        is_csharp = evaluation.project.endswith(".csproj") and evaluation.sdks.isdisjoint(_SDKS_WITHOUT_SOURCES)
        endings = {"compile": (".cs",), "content": PAGES}.get(kind) if is_csharp else None
        switches = [evaluation.properties[name] for name in ("enabledefaultitems", f"enabledefault{kind}items")]
        if not endings or any(all(text.lower() == "false" for text in switch.options) for switch in switches):
            return []
        self.notices.setdefault(kind, set()).update(*(switch.doubts for switch in switches))
        excluded = list(_NEVER_BY_DEFAULT)
        for options, _ in (evaluation.properties[name] for name in _EXCLUDING):
            certain = set.intersection(*(set(option.split(";")) for option in options))
            excluded += sorted(text.strip() for text in certain if text.strip() and not is_open(text))
        is_excluded = self._any_of(excluded)
        inside = evaluation.files.tree.under(paths.parent(evaluation.project))
        return [path for path in inside if path.endswith(endings) and not is_excluded(path)]
