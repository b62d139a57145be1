"""All that leaves the machine of the user's code, and the places in it that a finding may cite."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from whichtests.advice.destinations import is_a_test
from whichtests.advice.planning import Planning
from whichtests.advice.scoping import tests_named
from whichtests.languages.table import is_code
from whichtests.llm.excerpts import Excerpt, excerpt
from whichtests.model import paths
from whichtests.model.facts import Kind
from whichtests.planning import layers
from whichtests.planning.findings import Plan
from whichtests.planning.patterns import files_under
from whichtests.planning.subject import Subject, TouchedFile
from whichtests.selection.chains import symbol_name

_MOST_BYTES_IN_ALL = 300_000
_LINES_AROUND = 3
_TEST_FILES, _TITLES_EACH, _FINDINGS = 10, 60, 60
_LONGEST_ROW = 300
_HOLDS_KEYS = r"/\.env[^/]*$|\.(env|pem|key|tfvars)$|/\.(npm|net|pypi)rc$|/id_[a-z0-9]+$"
_NAMED_FOR_KEYS = r"/\.?(secrets?|credentials?)([./]|$)"


class Place(NamedTuple):
    """A changed symbol, or a changed file that has none and so goes by its own name."""

    path: str
    symbol: str
    lines: Sequence[int]


@dataclass
class Material:
    parts: list[str] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    cut: list[str] = field(default_factory=list)
    """The files of which not all that changed is sent."""

    @property
    def text(self) -> str:
        return "\n".join(self.parts)


class _File(NamedTuple):
    path: str
    shown: Excerpt
    places: list[Place]


def gather(planning: Planning, plan: Plan, question: str) -> Material:
    material, room = Material(), _MOST_BYTES_IN_ALL
    tests = list(dict.fromkeys(_likeliest_tests(planning)))[:_TEST_FILES]
    for path, shown, places in _files(planning, [*tests, *plan.tests], question):
        symbols = ", ".join(f"{one.symbol} (lines {one.lines[0]}-{one.lines[-1]})" for one in places)
        part = f"## File {path}\nSymbols to cite: {symbols or 'none'}\n{shown.text}"
        fits = (size := len(part.encode(errors="replace"))) <= room
        material.cut += [path] if shown.is_cut or not fits else []
        if fits and shown.lines:
            material.parts.append(part)
            material.places += places
            room -= size
    titles = [title for path in tests for title in _titles(planning, path)]
    found = _found(plan, {one.path for one in material.places})
    material.parts += [_listing("Existing tests", titles), _listing("Found by the rules", found)]
    return material


def _likeliest_tests(planning: Planning) -> Iterator[str]:
    for touched in planning.subject.functions[:_FINDINGS]:
        yield from planning.tests_about(touched.function)[:1]


def _files(planning: Planning, tests: list[str], question: str) -> Iterator[_File]:
    """The product's code first, then tests, then what else may tell the intent."""
    subject = planning.subject
    files = sorted(_sendable(subject), key=lambda one: (not one.layer.level, not one.is_test))
    named = {path: _lines_of_named_tests(planning, path, question) for path in tests if question and is_code(path)}
    for file in files:
        changed = file.added.union(file.removed)
        wanted = {line + step for line in changed for step in range(-_LINES_AROUND, _LINES_AROUND + 1)}
        functions = (one.function for one in subject.functions if one.file is file)
        wanted.update(named.pop(file.path, ()), *(range(one.line, one.end_line + 1) for one in functions))
        shown = excerpt(file.old_lines, file.lines, wanted)
        yield _File(file.path, shown, list(_places(planning, file, shown.lines)))
    for path, wanted in named.items():
        if wanted:
            lines = (subject.tree.text(path) or "").split("\n")
            yield _File(path, excerpt(lines, lines, wanted), [])


def _sendable(subject: Subject) -> Iterator[TouchedFile]:
    """Configuration and data are where keys lie about, so they go only where they are prompts or a trigger's."""
    settings = subject.settings.plan
    triggers = [one.files for one in settings.analysts.values()] + [one.files for one in settings.patterns.values()]
    asked_for = {file for globs in triggers if globs for file in files_under(globs, subject)}
    for file in subject.files:
        is_text = file.layer.name == layers.DOCUMENTS.name or layers.has_form(file.path, layers.TEXT_THAT_SHIPS)
        is_named_for_keys = layers.has_form(file.path, _NAMED_FOR_KEYS) and not is_code(file.path)
        if layers.is_made_by_a_tool(file) or layers.has_form(file.path, _HOLDS_KEYS) or is_named_for_keys:
            continue
        if file.layer.level or file.is_test or is_text or file in asked_for:
            yield file


def _lines_of_named_tests(planning: Planning, path: str, question: str) -> set[int]:
    cases = tests_named(question, planning.world.file(path).facts.symbols)
    return {line for one in cases for line in range(one.line, one.end_line + 1)}


def _places(planning: Planning, file: TouchedFile, shown: set[int]) -> Iterator[Place]:
    if not layers.is_written_and_shipped(file) or not file.lines:
        return
    functions = [one.function for one in planning.subject.functions if one.file is file]
    spans = [(one.name, one.line, one.end_line) for one in functions]
    symbols = planning.world.file(file.path).facts.symbols if is_code(file.path) else []
    known = {one.name for one in functions}
    others = (one for one in symbols if one.name in file.symbols and one.name not in known and one.kind != Kind.BLOCK)
    spans += [(one.name, one.line, one.end_line) for one in others]
    for name, start, end in spans or [(paths.basename(file.path), 1, len(file.lines))]:
        if lines := [line for line in range(start, end + 1) if line in shown]:
            yield Place(file.path, name, lines)


def _titles(planning: Planning, path: str) -> list[str]:
    cases = list(filter(is_a_test, planning.world.file(path).facts.symbols))
    return [f"{path}: {symbol_name(one.name)}" for one in cases[-_TITLES_EACH:]]


def _found(plan: Plan, sent: set[str]) -> list[str]:
    """They quote their lines, so those of a file that is held back stay too."""
    rows = [
        *((one.file, one.line, f"test {one.symbol}, given {one.input}: {one.expected}") for one in plan.proposals),
        *((one.file, one.line, f"{one.symbol} fails on {one.input}, so first {one.change}") for one in plan.blocked),
        *((one.file, one.line, f"no test reaches {one.symbol}") for one in plan.gaps),
        *((one.file, one.line, f"not needed now: {one.title}") for one in (*plan.deferred, *plan.dropped)),
    ]
    return [f"{path}:{line}: {text}" for path, line, text in rows if path in sent][:_FINDINGS]


def _listing(title: str, rows: list[str]) -> str:
    return f"## {title}\n" + ("".join(f"- {row[:_LONGEST_ROW]}\n" for row in rows) or "None.\n")
