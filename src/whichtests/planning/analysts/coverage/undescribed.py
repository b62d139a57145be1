"""Changed code whose functions cannot be described, of which only the lines are known."""

from collections.abc import Iterator

from whichtests.languages.table import has_behaviours, is_code
from whichtests.planning.analysts.coverage.phrases import quote
from whichtests.planning.subject import Finding, TouchedFile


def changed_lines(file: TouchedFile) -> Iterator[Finding]:
    """One for the file."""
    if not (file.symbols and file.added and file.layer.level) or has_behaviours(file.path) or not is_code(file.path):
        return
    line, others = min(file.added), len(file.added) - 1
    if not file.old_lines:
        given, expected = "an ordinary use of what the file offers", "the result that its callers rely on"
    else:
        given = f"a use that runs {quote(file.lines[line - 1].strip())}"
        given += f", and the {others} other changed lines" if others > 1 else ""
        expected = "a result that the old code would not give"
    yield Finding(
        priority="MED",
        level=file.layer.level,
        kind="behaviour",
        title="does what its changed lines say",
        path=file.path,
        line=line,
        symbol=next((one for one in file.symbols if not one.startswith("<")), ""),
        input=given,
        expected=expected,
        rationale="the functions of this kind of file are not read, so no input is worked out",
    )
