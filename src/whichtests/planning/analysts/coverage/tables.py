"""Branches that each take one value of the same expression are the rows of one test."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from whichtests.model.behaviours import code
from whichtests.planning.analysts.coverage import phrases
from whichtests.planning.subject import Finding

_FEWEST_ROWS = 5
_ROWS_TOLD = 2


def with_tables(findings: Sequence[Finding]) -> list[Finding]:
    rows: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        rows[_looked_up(finding)].append(finding)
    found = []
    for finding in findings:
        alike = rows[key] if (key := _looked_up(finding)) else []
        if len(alike) < _FEWEST_ROWS:
            found.append(finding)
        elif finding is alike[0]:
            found.append(_table(key, alike))
    return found


def _looked_up(finding: Finding) -> str:
    """What its branch compares for equality, if that is all it does."""
    tests = list(phrases.atoms(finding.branch[0])) if finding.branch and finding.kind == "branch" else []
    sides = {one.left.text if isinstance(one, code.Compare) and one.operator in ("==", "===") else "" for one in tests}
    return sides.pop() if len(sides) == 1 else ""


def _table(key: str, rows: list[Finding]) -> Finding:
    told, more = rows[:_ROWS_TOLD], len(rows) - _ROWS_TOLD
    return replace(
        rows[0],
        title=f"tells {len(rows)} values of {phrases.quote(key)} apart",
        input=f"{'; '.join(one.input for one in told)}; and a row for each of the {more} other values",
        expected=f"{'; '.join(one.expected for one in told)}; and so on, down to line {max(one.line for one in rows)}",
        rationale="no test is known to take these branches, and one table of cases has them all",
        cases=tuple(case for one in rows for case in one.cases) if all(one.cases for one in rows) else (),
        branch=None,
        signs=tuple(sign for one in rows for sign in one.signs),
    )
