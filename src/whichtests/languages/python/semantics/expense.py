"""Refuses the calls that could take long, or much memory."""

import re
from collections.abc import Sequence

from whichtests.languages.python.semantics.natives import MAX_ITEMS, MAX_TEXT
from whichtests.languages.python.semantics.operators import require_affordable
from whichtests.languages.sampling import longest_subject
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.values import UnknowableError, Value

_GROW_WITH_A_NUMBER = names("""
    ljust rjust center zfill expandtabs to_bytes bytes bytearray factorial comb perm product combinations permutations
    combinations_with_replacement islice dumps choices sample
""")
_SEARCHES = names("findall finditer fullmatch match search split sub subn")
_VAST_EXPONENT = re.compile(r"[eE][-+]?[\d_]{4}")


def require_cheap(word: str, operands: Sequence[Value], *, is_of_re: bool) -> None:
    """A method's owner is the first operand."""
    numbers = [abs(one) for one in operands[word == "to_bytes" :] if isinstance(one, int)]
    texts: list[Value] = [one for one in operands if isinstance(one, str | bytes)]
    is_dear = False
    if word in _GROW_WITH_A_NUMBER:
        is_dear = any(number > MAX_ITEMS for number in numbers)
    elif word == "round":
        is_dear = any(isinstance(digits, int) and abs(digits) > MAX_ITEMS for digits in operands[1:])
    elif word == "pow" and len(operands) == 2:
        require_affordable(word, *operands)
    elif word in ("Decimal", "Fraction"):
        is_dear = any(_VAST_EXPONENT.search(str(text)) for text in texts)
    elif word == "replace" and len(texts) == 3 and type(operands[0]) is type(texts[1]):
        is_dear = operands[0].count(texts[1]) * len(texts[2]) > MAX_TEXT
    elif word == "join" and texts and isinstance(operands[-1], list | tuple | str):
        is_dear = len(texts[0]) * len(operands[-1]) > MAX_TEXT
    elif is_of_re and word in _SEARCHES and operands:
        subjects = [one for one in operands[1:] if isinstance(one, str | bytes)]
        is_dear = bool(subjects) and len(subjects[-1]) > longest_subject(getattr(operands[0], "pattern", operands[0]))
    if is_dear:
        raise UnknowableError
