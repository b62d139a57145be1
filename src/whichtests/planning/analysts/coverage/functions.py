"""The tests that one touched function needs."""

from collections.abc import Iterator

from whichtests.cases.finder import Case
from whichtests.cases.outside import Sketch
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.scenarios import Heading
from whichtests.planning.analysts.coverage import phrases
from whichtests.planning.analysts.coverage.decisions import Decisions
from whichtests.planning.analysts.coverage.deeds import plain_readings
from whichtests.planning.analysts.coverage.edits import Edit
from whichtests.planning.analysts.coverage.failures import cleanups, failures
from whichtests.planning.analysts.coverage.grounding import LONGEST_CALL, grounded
from whichtests.planning.analysts.coverage.limits import limits, past
from whichtests.planning.analysts.coverage.markup import on_screen, shown_by
from whichtests.planning.analysts.coverage.oddities import oddities
from whichtests.planning.analysts.coverage.phrases import quote
from whichtests.planning.analysts.coverage.study import Study
from whichtests.planning.analysts.coverage.tables import with_tables
from whichtests.planning.analysts.coverage.telling import Reading
from whichtests.planning.subject import Finding

_ENOUGH = 2
"""Plain edits are told until a function has this many items. Any test of it runs most of them."""


def findings_for(study: Study) -> Iterator[Finding]:
    reader, outside = Decisions(study.edits, study.teller, is_new=study.old is None), list(failures(study))
    read = {edit: list(reader.read(edit)) for edit in study.edits.all}
    decisive = [(edit, reading) for edit, readings in read.items() for reading in readings]
    handled = {one.statement for finding in outside for one in finding.cases if isinstance(one, Sketch)}
    inner = (edit for edit, reading in decisive if isinstance(edit.node, code.If) and reading.kind == "branch")
    on_the_way = {one for edit in inner for one in edit.conditions}
    bounded = dict(limits(study))
    found = list(bounded.values())
    sides = [one for finding in found for one in finding.cases if isinstance(one, Case)]
    handled |= {raised.site.node for one in sides if one.lead and (raised := one.lead.run.raised)}
    for edit, reading in decisive:
        tests = set(phrases.atoms(reading.about[0])) if reading.about else set()
        # The test of an inner branch takes the outer one too.
        is_passed = reading.kind == "branch" and bool(reading.about) and (reading.about[0], True) in on_the_way
        is_passed = is_passed and edit.kind == "added" and reading.statement in getattr(edit.node, "then", ())
        if reading.statement not in handled and not (tests and tests <= bounded.keys()) and not is_passed:
            found += _finding(study, edit, reading)
    plain = plain_readings([edit for edit in read if not read[edit]], study.edits, study.teller) if study.old else []
    for edit, reading in plain:
        is_needed = len(found) < _ENOUGH and not (decisive and edit.kind != "altered" and phrases.is_local(edit.node))
        if is_needed or reading.kind == "negative" or (reading.kind == "removal" and "raises" in reading.expected):
            found += _finding(study, edit, reading)
    calls = {one.call for one in sides}
    yield from with_tables([one for one in found if one.kind == "boundary" or one.input not in calls])
    yield from (*_defaults(study), *outside, *cleanups(study))
    # A getter or a representation is only worth a test where the change is about nothing else.
    is_slight = study.touched.traits.is_trivial and (study.subject.is_whole or len(study.subject.functions) > _ENOUGH)
    if study.old is None and not study.edits.has_moved_code and (not is_slight or _was_stored(study)):
        yield from _ordinary(study, is_alone=not found)
    yield from oddities(study)


def _was_stored(study: Study) -> bool:
    """A getter that takes the place of a field has users already."""
    owner, module = study.function.owner, study.touched.file.old_module
    old = module.definitions.get(owner.name) if owner and module else None
    return isinstance(old, Class) and study.function.name.rpartition(".")[2] in old.field_types


def _finding(study: Study, edit: Edit, reading: Reading) -> Iterator[Finding]:
    finding = grounded(study, edit, reading)
    if finding.input == reading.input and edit.former and (option := _new_option(study, reading)):
        finding.input = study.teller.a_call(edit.conditions, option)
    if told := on_screen(study, edit, reading, finding):
        yield told


def _new_option(study: Study, reading: Reading) -> str:
    """Where an expression now has a new parameter in it, that is what a test must give."""
    if study.old is None or reading.kind != "behaviour":
        return ""
    used = phrases.names_in(reading.about) - {one.name for one in study.old.parameters} - study.edits.renamed
    for one in study.function.parameters:
        if one.name in used and one.default and one.default.text:
            return f"the new parameter {quote(one.name)} is not its default, {quote(one.default.text)}"
    return ""


def _defaults(study: Study) -> Iterator[Finding]:
    before = {one.name: one.default for one in study.old.parameters} if study.old else {}
    for name, default in ((one.name, one.default) for one in study.function.parameters if one.name in before):
        if default and default.text and (old := before[name]) and study.edits.key(old) != study.edits.key(default):
            left_out = [one for one in study.cases if name not in one.arguments]
            moved = study.versions.difference(left_out) if study.versions else None
            yield study.finding(
                "behaviour",
                default.line,
                title=f"defaults {name} to {quote(default.text)}",
                input=moved.call if moved else f"{study.start} that leaves out {quote(name)}",
                expected=moved.now if moved else f"behaves as with {quote(default.text)}",
                rationale=f"the default was {quote(old.text or 'nothing')}"
                + (f", and it {past(moved.before)}" if moved else ""),
                is_news=True,
            )


def _ordinary(study: Study, *, is_alone: bool) -> Iterator[Finding]:
    """A private function's ordinary way is that of its callers."""
    function, tell = study.function, study.teller
    if study.entry is not function:
        return
    usual = next((one for one in study.cases if one.lead and not one.lead.place and one.heading is Heading.HAPPY), None)
    given, expected = study.told(usual) if usual else ("", "")
    if not expected or len(given) > LONGEST_CALL:
        given, expected = tell.a_call(()), tell.block_does(function.body[-1:])
    if function.renders and function.body:
        expected = shown_by(study, function.body[-1]) or expected
        props = given.removeprefix(f"{function.name}(").removesuffix(")") if given.startswith(function.name) else ""
        given = f"render {function.name}" + (f" with {props}" if props else "")
    if expected or is_alone:
        yield study.finding(
            "behaviour",
            function.line,
            title="handles ordinary input",
            input=given,
            expected=expected or tell.block_does(function.body) or "runs to its end",
            rationale="no test is known to take the main way through it",
            cases=(usual,) if usual else (),
            marks=() if usual else (function.name.rpartition(".")[2],),
            merges="ordinary",
        )
