"""A contract test for each new public function, and for the names that a package newly passes on."""

import re
from collections.abc import Iterator

from whichtests.cases.finder import Case
from whichtests.cases.following.state import quoted
from whichtests.model import paths
from whichtests.model.behaviours.definitions import Class, Function
from whichtests.model.behaviours.scenarios import Heading, Returns
from whichtests.planning.analysts.surfaces.wording import ending_of, listed
from whichtests.planning.interfaces import Side, offered_functions, public_names
from whichtests.planning.subject import Finding, Subject, Touched, TouchedFile


def findings(subject: Subject, files: list[TouchedFile]) -> Iterator[Finding]:
    if subject.is_whole:
        return
    side = Side(subject.tree, subject.shared)
    # What only moves to another file is not new.
    known = {one.name for file in files if file.old_module for one in file.old_module.functions if one.is_public}
    known -= {one.name for file in files if file.module and file.old_module for one in _kept(file)}
    new = [one for one in subject.functions if one.old is None and one.function.name not in known]
    for file in files:
        own = [one for one in new if one.file is file and _has_a_contract(one)]
        public = offered_functions(file.module, side) if own and file.module else ()
        yield from (_contract(subject, one) for one in own if one.function in public)
        yield from _passed_on(subject, file, {one.function.name.partition(".")[0] for one in new})


def _kept(file: TouchedFile) -> list[Function]:
    names = {one.name for one in file.module.functions} if file.module else set()
    return [one for one in file.old_module.functions if one.name in names] if file.old_module else []


def _has_a_contract(touched: Touched) -> bool:
    """A route and a component have tests of their own kind, and any test of a class runs its plain members."""
    function = touched.function
    is_plain_member = function.owner and touched.traits.is_trivial
    return bool(function.body) and not (function.route or function.renders or is_plain_member)


def _contract(subject: Subject, touched: Touched) -> Finding:
    function, case = touched.function, _ordinary(subject.find(touched.function).cases)
    parameters = ", ".join(one.name for one in function.parameters)
    is_known = case and isinstance(case.expected, Returns) and case.outcome.startswith("returns")
    return Finding(
        priority="LOW" if touched.traits.is_cosmetic or touched.traits.is_trivial else "HIGH",
        level="integration" if touched.file.layer.level == "integration" else "unit",
        kind="contract",
        title="keeps its contract on ordinary input",
        path=function.path,
        line=min(touched.changed),
        input=case.call if case else f"{function.name}({parameters})",
        expected=case.outcome if case and is_known else ending_of(function),
        rationale=f"{quoted(f'{function.name}({parameters})')} is new public API, and callers will rely on this result",
        function=function,
        cases=(case,) if case else (),
        merges="ordinary",
    )


def _ordinary(cases: list[Case]) -> Case | None:
    happy = (case for case in cases if case.heading is Heading.HAPPY)
    return min(happy, key=lambda case: bool(case.parameter), default=None)


def _passed_on(subject: Subject, file: TouchedFile, new: set[str]) -> Iterator[Finding]:
    """Names whose code is old, so that only the way to it is new."""
    if not (file.module and file.old_module and file.added) or paths.stem(file.path) not in paths.FOLDER_STEMS:
        return
    lines = {}
    for name in public_names(file.module, Side(subject.tree, subject.shared)):
        if name in file.old_module.exports or name in new:
            continue
        spelled = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        line = min((line for line in file.added if spelled.search(file.lines[line - 1])), default=0)
        if line and isinstance(found := subject.shared.program.exported(file.path, name), Function | Class):
            lines[name] = line, found.path
    if lines:
        names, (first, (line, _)) = listed([quoted(name) for name in lines]), next(iter(lines.items()))
        yield Finding(
            priority="MED",
            level="unit",
            kind="contract",
            title=f"exports {names}",
            path=file.path,
            line=line,
            input=f"import {names} from {file.path}",
            expected=f"gives what {listed([path for _, path in lines.values()])} defines",
            rationale="the export is new public API, and a test that imports the inner file would not miss it",
            symbol=first,
            marks=tuple(lines),
        )
