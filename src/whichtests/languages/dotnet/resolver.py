"""Tells the graph about the outside types of .NET."""

import re

from whichtests.languages.dotnet import known
from whichtests.model.resolving import Resolver, Target

_INTERFACE = re.compile(r"I[A-Z]")


class DotnetResolver(Resolver):
    def global_name(self, name: str) -> Target:
        is_known = name in known.PLAIN_STATICS or name in known.CALLS_OF_INTERFACE or name in known.PLAIN_BASES
        return Target(package="dotnet:System", standard=True) if is_known else Target()

    def calls_of_base(self, dotted: str) -> frozenset[str] | None:
        """A base class can only call what is marked as an override."""
        name = dotted.rpartition(".")[2]
        return known.CALLS_OF_INTERFACE.get(name) if _INTERFACE.match(name) else frozenset()

    def finds_by_label(self, dotted: str) -> bool:
        return any(map(known.SERVED_BASE.fullmatch, dotted.split(".")))
