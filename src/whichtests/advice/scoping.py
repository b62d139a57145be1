"""What a plan is about, where that is not simply the change."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from whichtests.errors import WhichtestsError
from whichtests.graph.usage import Usage
from whichtests.graph.world import World
from whichtests.languages.table import is_code
from whichtests.model import paths
from whichtests.model.changes import Base, Comparison
from whichtests.model.facts import Symbol
from whichtests.planning.subject import Touched, TouchedFile
from whichtests.project import Project
from whichtests.selection.chains import symbol_name
from whichtests.selection.file_kinds import is_configuration, is_document, is_test_side
from whichtests.selection.naming import looks_like_a_test, namesakes

_TERM = re.compile(r"[\w$#][\w$#./:\\-]*")
_SUGGESTED = 5


def has_no_change(comparison: Comparison) -> bool:
    return not comparison.changes


def whole_project(project: Project) -> Comparison:
    everything = project.source.named([str(project.source.root)])
    others = (is_test_side, looks_like_a_test, is_document, is_configuration)
    sources = tuple(
        one
        for one in everything.changes
        if is_code(one.path) and one.path in everything.new.files and not any(test(one.path) for test in others)
    )
    if not sources:
        raise WhichtestsError("nothing has changed, and there is no Python, TypeScript or JavaScript source to plan")
    return everything._replace(base=Base("", "none: all source files count as changed"), changes=sources)


def is_a_question(focus: str) -> bool:
    """One name alone is none, so that a misspelt one is an error even with a model."""
    return bool(focus.strip()) and not _TERM.fullmatch(focus.strip().lstrip("./"))


def focused(
    text: str, files: Sequence[TouchedFile], functions: Sequence[Touched], world: World, usage: Usage
) -> tuple[list[TouchedFile], list[Touched]] | None:
    """Words that name nothing are passed over, so a sentence will do. The change's tests stay, as evidence."""
    kept_files, kept = set[str](), set[Touched]()
    for term in (one.rstrip(".:").replace("\\", "/") for one in _TERM.findall(text)):
        path, _, name = term.partition("::")
        named = [one for one in functions if _names_symbol(name or term, one.function.name)]
        kept.update(one for one in named if not name or _names_file(path, one.file.path))
        if not named and not name:
            kept_files.update(one.path for one in files if _names_file(term, one.path) and not one.is_test)
            kept_files.update(one.path for one in files if term in one.symbols and not one.is_test)
    kept.update(one for one in functions if one.file.path in kept_files)
    kept.update(filter(_is_tested_by(text, world, usage), functions))
    kept_files.update(one.file.path for one in kept)
    if not kept_files:
        return None
    narrowed = [one for one in functions if one in kept]
    for file in files:
        _narrow(file, [one for one in functions if one.file is file], kept)
    return [one for one in files if one.path in kept_files or one.is_test], narrowed


def unknown_focus(text: str, files: Sequence[TouchedFile], functions: Sequence[Touched]) -> WhichtestsError:
    known = list(dict.fromkeys([*(one.function.name for one in functions), *(one.path for one in files)]))
    nearest = get_close_matches(text, known, _SUGGESTED) or known[:_SUGGESTED]
    hint = f"; it has {', '.join(nearest)}" if nearest else ""
    return WhichtestsError(f"--focus {text!r} names no symbol, file or test within the plan's scope{hint}")


def _narrow(file: TouchedFile, functions: Sequence[Touched], kept: set[Touched]) -> None:
    """Where only some of a file's functions were named, the rest of it counts as unchanged."""
    own = [one for one in functions if one in kept]
    if own and len(own) < len(functions):
        lines, names = {line for one in own for line in one.changed}, {one.function.name for one in own}
        file.added &= lines
        file.removed = {line: gone for line, gone in file.removed.items() if line in lines}
        file.symbols = [one for one in file.symbols if one in names]


def _names_symbol(term: str, symbol: str) -> bool:
    return f".{term.lower()}." in f".{symbol.lower()}."


def _names_file(term: str, path: str) -> bool:
    term, path = term.lower().removeprefix("./").strip("/"), path.lower()
    return f"/{term}/" in f"/{path}/" or f"/{path.rpartition('.')[0]}".endswith(f"/{term.replace('.', '/')}")


def _is_tested_by(text: str, world: World, usage: Usage) -> Callable[[Touched], bool]:
    """A test file stands for what it reaches, and one test for what it names of that."""
    terms = {one.rstrip(".:") for one in _TERM.findall(text)}
    whole = {
        test
        for test in world.layout.tests
        if any(f"/{test}".endswith(f"/{term}") or paths.basename(test).rpartition(".")[0] == term for term in terms)
    }

    def is_tested(touched: Touched) -> bool:
        path, name = touched.file.path, touched.function.name
        tests = usage.tests_of(path, name)
        if whole.intersection(tests) or namesakes(path, whole):
            return True
        for test in tests:
            cases = tests_named(text, world.file(test).facts.symbols)
            lines = (world.tree.text(test) or "").split("\n") if cases else []
            if any(name.rpartition(".")[2] in "\n".join(lines[one.line - 1 : one.end_line]) for one in cases):
                return True
        return False

    return is_tested


def tests_named(text: str, symbols: Sequence[Symbol]) -> list[Symbol]:
    names = {term.rstrip(".:").rpartition("::")[2] for term in _TERM.findall(text)}
    return [one for one in symbols if _names_test(symbol_name(one.name), names, text)]


def _names_test(title: str, names: set[str], text: str) -> bool:
    if " " in title:
        return title.lower() in text.lower() or (" " in text.strip() and text.strip().lower() in title.lower())
    return title.lower().startswith("test") and title.rpartition(".")[2] in names
