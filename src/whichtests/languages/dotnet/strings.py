"""Which string literals may name a type, a program or a file."""

import re

from whichtests.languages.drafts import Draft
from whichtests.languages.literals import note_string
from whichtests.model.namespaces import TYPED

_TYPE = re.compile(r"([A-Z]\w*(?:[.+][A-Z]\w*)+)(?:::(\w+))?(?:[`,].*)?")


def note_text(draft: Draft, text: str) -> None:
    """`*` stands for a part that is computed."""
    # Members are only named to reflection, which the readers see for themselves.
    members, draft.members = draft.members, set()
    note_string(draft, text)
    draft.members = members
    if found := _TYPE.fullmatch(text):
        draft.uses.add((TYPED, found[1].replace("+", ".")))
        draft.members.update([found[2]] if found[2] else [])
    # An embedded resource is named by its project and folders, all joined with dots.
    if text.count(".") > 1 and text in draft.strings and "/" not in text:
        draft.strings.add(".".join(text.split(".")[-2:]))
