"""Facts for a file that is read as one symbol, which may use whatever its words could name."""

import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b

from whichtests.languages.dotnet import known
from whichtests.languages.dotnet.strings import note_text
from whichtests.languages.drafts import Draft
from whichtests.model.chains import UNKNOWN
from whichtests.model.facts import ON_LOAD, Facts, Kind, Symbol, Trait
from whichtests.model.namespaces import HOSTS, SOUGHT, Unit

_DOTTED = re.compile(r"(?<!\w)[^\W\d]\w*(?:\.[^\W\d]\w*){0,12}")
_AS_A_VALUE = re.compile(r"(?:\w<|\btypeof\()(?:\w+\.){0,12}(\w+)")


def facts_by_file(
    code: str, strings: Iterable[str], types: Sequence[Symbol], unit: Unit, *, lines: int, digested: str, traits: int
) -> Facts:
    """`code` is searched for names, and `digested` is all that counts as a change."""
    whole = Draft(ON_LOAD, Kind.BLOCK)
    whole.uses = {tuple(dotted.split(".")) for dotted in set(_DOTTED.findall(code))}
    words = {word for chain in whole.uses for word in chain}
    whole.uses |= {(UNKNOWN, word) for word in words}
    whole.members = {marker for word in words for marker in known.markers_of(word)}
    whole.members.update([HOSTS] if words & known.HOSTS_ITS_ARGUMENT else [])
    whole.members.update(SOUGHT + name.removesuffix("Attribute") for name in _AS_A_VALUE.findall(code))
    for text in strings:
        note_text(whole, text)
        whole.members.update([text] if text.isidentifier() and words & known.NAMES_A_MEMBER else [])
    is_automatic = not known.RUNS_FOR_THE_ASSEMBLY.isdisjoint(words) or ("assembly" in words and "assembly:" in code)
    whole.traits = traits | Trait.AUTOMATIC * is_automatic | Trait.FIXTURE * ("CollectionDefinition" in words)
    symbol = whole.finish()
    symbol.end_line = lines
    symbol.digest = int.from_bytes(blake2b(digested.encode(), digest_size=8).digest())
    return Facts([symbol, *{one.name: one for one in reversed(types)}.values()], exports={}, unit=unit)
