"""Coverage and edge cases: the limits, branches, errors and results that a change brings or alters."""

from collections.abc import Iterator

from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import Function
from whichtests.planning.analysts.coverage.functions import findings_for
from whichtests.planning.analysts.coverage.study import Study
from whichtests.planning.analysts.coverage.typings import changed_types
from whichtests.planning.analysts.coverage.undescribed import changed_lines
from whichtests.planning.analysts.coverage.values import changed_values, new_members
from whichtests.planning.subject import Finding, Subject, Touched

_MOST_RELATIVES = 30
"""Each function is compared with this many others, to see whether code has only moved."""


def analyse(subject: Subject) -> Iterator[Finding]:
    """The function with most new logic comes first."""
    former = _former_functions(subject)
    new = [one.function for one in subject.functions if one.old is None] if former else []
    for touched in sorted((one for one in subject.functions if not one.file.layer.kind), key=_weight, reverse=True):
        moved = (new if touched.old else former)[:_MOST_RELATIVES]
        yield from findings_for(Study(subject, touched, moved))
    for file in (one for one in subject.sources if not one.layer.kind):
        yield from changed_values(subject, file)
        yield from new_members(file)
        yield from changed_types(subject, file)
        yield from changed_lines(file)


def _weight(touched: Touched) -> tuple[int, int]:
    kinds = (code.If, code.Choice, code.Raise, code.Handler)
    decisions = sum(isinstance(one, kinds) and one.line in touched.changed for one in code.walk(touched.function.body))
    return decisions, len(touched.changed)


def _former_functions(subject: Subject) -> list[Function]:
    """Those that have lost lines, which a new function may have taken over."""
    found = []
    for file in subject.sources:
        gone = {line for lines in file.removed.values() for line in lines}
        functions = file.old_module.functions if file.old_module else ()
        found += [one for one in functions if not gone.isdisjoint(range(one.line, one.end_line + 1))]
    return found
