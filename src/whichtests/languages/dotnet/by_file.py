"""Facts for a file that is read as one symbol, which may use whatever its words could name."""

import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b

from whichtests.languages.dotnet import known
from whichtests.languages.dotnet.strings import note_text
from whichtests.languages.drafts import Draft
from whichtests.model.chains import HANDED, UNKNOWN, Chain
from whichtests.model.facts import ON_LOAD, Facts, Kind, Symbol, Trait
from whichtests.model.namespaces import HOSTS, SOUGHT, TYPED, Unit

_ATTRIBUTE = re.compile(r"(?:\[<?|[;,])\s*+([A-Z][\w.]*+)")
_TYPE_ARGUMENT = re.compile(r"\b(\w++)<([\w.]++)")
_AS_A_VALUE = re.compile(r"(?:\w<|\btypeof\()(?:\w+\.){0,12}(\w+)")


def facts_by_file(
    code: str,
    strings: Iterable[str],
    types: Sequence[Symbol],
    unit: Unit,
    *,
    names: Iterable[Chain],
    lines: int,
    digested: str,
    traits: int,
) -> Facts:
    """`names` are the dotted ones in `code`, and `digested` is all that counts as a change."""
    whole = Draft(ON_LOAD, Kind.BLOCK)
    whole.uses = {chain for chain in names if chain and chain[0][0] != "<"}
    words = {word for chain in whole.uses for word in chain}
    whole.uses |= {(UNKNOWN, word) for word in words}
    whole.uses |= {(TYPED, f"{name}Attribute") for name in _ATTRIBUTE.findall(code)}
    handed = set(_TYPE_ARGUMENT.findall(code))
    whole.uses |= {(TYPED, name, HANDED) for callee, name in handed if known.CALLS_ANY_MEMBER.fullmatch(callee)}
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
