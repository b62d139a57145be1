"""MSBuild's properties. Each has every text that some build could give it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from math import prod
from typing import NamedTuple

from whichtests.languages.dotnet import functions
from whichtests.languages.dotnet.files import UNKNOWN, VARIES, Files, absolute
from whichtests.languages.vocabulary import names
from whichtests.model import paths
from whichtests.model.suites import Notice

MAX_NESTING = 50
_MAX_OPTIONS = 32
_MAX_LENGTH = 20_000
_VARYING = re.compile(
    r"configuration|platform(name|target)?|os|_?target(framework|platform)(?!s$)\w*|runtimeidentifier|"
    r"msbuild(runtimetype|version|assemblyversion)|visualstudioversion|netcoresdk\w+|designtimebuild|"
    r"buildinginsidevisualstudio|continuousintegrationbuild|defineconstants"
)
_OUTSIDE = re.compile(r"msbuild(extensions|tools|bin|sdks)\w*|vstoolspath|nugetpackage\w+|pkg\w+|programfiles\w*")
_EMPTY_UNLESS_SET = names("""
    istestproject ispackable outputtype targetframeworks defaultitemexcludes defaultexcludesinprojectfolder
    implicitusings nullable langversion usewpf usewindowsforms usemaui nowarn
""")
_DEFAULTS = {
    "baseoutputpath": "bin/",
    "baseintermediateoutputpath": "obj/",
    "outputpath": f"bin/{VARIES}/",
    "outdir": f"bin/{VARIES}/",
    "intermediateoutputpath": f"obj/{VARIES}/",
    "msbuildprojectextensionspath": "obj/",
}
_HEAD = re.compile(r"\s*(\[[\w.]+\]::\w+|[\w-]+)\s*")
_METHOD = re.compile(r"\s*\.(\w+)\s*")
_QUOTES = "'\"`"


class Value(NamedTuple):
    options: tuple[str, ...]
    doubts: frozenset[Notice] = frozenset()
    """The conditions that could not be evaluated, and but for which there might be fewer options."""

    def may_be(self, *texts: str) -> bool:
        return any(option.strip().lower() in texts for option in self.options)


def combined(values: Iterable[Value], join: Callable[[list[str]], str] = "".join) -> Value:
    listed = list(values)
    choices = [value.options for value in listed]
    options = [join(list(parts)) for parts in islice(product(*choices), _MAX_OPTIONS)]
    options += [UNKNOWN] if prod(map(len, choices)) > _MAX_OPTIONS else []
    return Value(
        tuple(dict.fromkeys(option if len(option) <= _MAX_LENGTH else UNKNOWN for option in options)),
        frozenset().union(*(value.doubts for value in listed)),
    )


def closing(text: str, start: int) -> int:
    """Where the bracket or quote at `start` ends, or the end of the text. Quotes may hold `$(...)` with quotes."""
    awaited: list[str] = []
    for at in range(start, len(text)):
        letter, is_quoted = text[at], bool(awaited) and awaited[-1] != ")"
        if awaited and letter == awaited[-1]:
            awaited.pop()
            if not awaited:
                return at
        elif letter == "(" and (not is_quoted or text[at - 1] in "$@"):
            awaited.append(")")
        elif letter in _QUOTES and not is_quoted:
            awaited.append(letter)
    return len(text)


def _arguments(text: str) -> Iterator[str]:
    start = at = 0
    while text.strip() and at <= len(text):
        if at == len(text) or text[at] == ",":
            argument, start = text[start:at].strip(), at + 1
            yield argument[1:-1] if argument.startswith(tuple(_QUOTES)) else argument
        elif text[at] in _QUOTES or text[at] == "(":
            at = closing(text, at)
        at += 1


class Properties:
    def __init__(self, files: Files, project: str, is_ever_set: Callable[[str], bool]) -> None:
        self.files = files
        self.project = project
        self._is_ever_set = is_ever_set
        self._values: dict[str, Value] = {}
        name, extension = paths.basename(project), paths.extension(project)
        self._reserved = {
            "msbuildprojectdirectory": absolute(paths.parent(project)),
            "msbuildprojectfullpath": absolute(project),
            "msbuildprojectfile": name,
            "msbuildprojectextension": extension,
            "msbuildprojectname": name[: -len(extension)],
            "language": {".csproj": "C#", ".fsproj": "F#"}.get(extension, "VB"),
        }

    def __getitem__(self, name: str) -> Value:
        """What the project's own files set a name in lower case to."""
        return self._values.get(name, Value(("",)))

    def assign(self, name: str, value: Value, *, is_certain: bool) -> None:
        if not is_certain:
            former = self._values.get(name) or Value((VARIES if _VARYING.fullmatch(name) else "",))
            value = combined([Value((*former.options, *value.options), former.doubts | value.doubts)])
        self._values[name] = value

    def expand(self, text: str, file: str) -> Value:
        if "$(" not in text:
            return Value((text,))
        parts, at = [], 0
        while (start := text.find("$(", at)) >= 0:
            end = closing(text, start + 1)
            parts += [Value((text[at:start],)), self._expression(text[start + 2 : end], file)]
            at = end + 1
        return combined([*parts, Value((text[at:],))])

    def _expression(self, text: str, file: str) -> Value:
        value, at = None, 0
        while text.count("$(") <= MAX_NESTING and (step := (_METHOD if value else _HEAD).match(text, at)):
            name, at = step[1].lower(), step.end()
            if value is None and "::" not in name:
                value = self._look_up(name, file)
                continue
            arguments = [value] if value else []
            if text.startswith("(", at):
                end = closing(text, at)
                arguments += [self.expand(argument, file) for argument in _arguments(text[at + 1 : end])]
                at = end + 1
            value = self._call(name, arguments, file)
        return value if value and not text[at:].strip() else Value((UNKNOWN,))

    def _call(self, name: str, arguments: list[Value], file: str) -> Value:
        return combined(arguments, lambda texts: functions.call(name, texts, self.files, self.project, file))

    def _look_up(self, name: str, file: str) -> Value:
        return self._values.get(name) or Value((self._given(name, file),))

    def _given(self, name: str, file: str) -> str:
        match name:
            case "msbuildthisfiledirectory":
                return absolute(paths.parent(file)) + "/"
            case "msbuildthisfilefullpath":
                return absolute(file)
            case "msbuildthisfile":
                return paths.basename(file)
            case "msbuildthisfilename":
                return paths.basename(file).rpartition(".")[0]
            case "projectdir":
                return absolute(paths.parent(self.project)) + "/"
            case "assemblyname" | "rootnamespace" | "projectname":
                return self._reserved["msbuildprojectname"]
        if known := self._reserved.get(name) or _DEFAULTS.get(name):
            return known
        if _VARYING.fullmatch(name):
            return VARIES
        if _OUTSIDE.fullmatch(name):
            return "/outside/"
        # What no file ever sets can only come from the environment or the command line.
        return "" if name in _EMPTY_UNLESS_SET or self._is_ever_set(name) else UNKNOWN
