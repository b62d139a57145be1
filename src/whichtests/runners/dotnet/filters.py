"""VSTest's filter expressions, which can only ask whether a test's full name contains a text."""

import re
from collections.abc import Collection, Iterable

from whichtests.model.facts import TITLE

_NAME = "FullyQualifiedName"
# MSBuild, VSTest and the adapters each escape in their own way, so a name is asked for by its plain pieces. NUnit's
# adapter also ends a name at a space, and never returns from a bracket that is not closed, even an escaped one.
_PLAIN = re.compile(r"[\w.+-]+(?: +[\w.+-]+)*")
_PLAIN_FOR_NUNIT = re.compile(r"[\w.+-]+")
_ENDS_CLASSES_WITH_A_DOT = ("xunit", "mstest")
"""NUnit puts a fixture's arguments and types between its name and the dot."""


def terms(chosen: Iterable[str], others: Collection[str], framework: str) -> list[str] | None:
    """To be joined by `|`. None if some of the chosen tests cannot be named."""
    ending = "." if framework in _ENDS_CLASSES_WITH_A_DOT else ""
    plain = _PLAIN if ending or framework == "expecto" else _PLAIN_FOR_NUNIT
    strangers = {text.lower(): text for name in sorted(others) if plain.fullmatch(text := name + ending)}
    joined = "\n".join(strangers)
    found = []
    for name in chosen:
        text = name[1:] if name.startswith(TITLE) else name + ending
        conditions = [f"{_NAME}~{piece}" for piece in plain.findall(text)]
        if not conditions:
            return None
        # A title is no prefix: what it holds may well bear another file's title.
        if not name.startswith(TITLE) and text.lower() in joined:
            conditions += [f"{_NAME}!~{other}" for other in _look_alikes(text.lower(), strangers)]
        found.append(conditions[0] if len(conditions) == 1 else f"({'&'.join(conditions)})")
    return list(dict.fromkeys(found))


def _look_alikes(text: str, strangers: dict[str, str]) -> list[str]:
    """Case is ignored, so a name that differs only in that cannot be left out."""
    longer = [other for other in strangers if text in other and text != other]
    return [strangers[other] for other in longer if not any(one != other and one in other for one in longer)]
