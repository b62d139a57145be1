"""What C# code may reach by reflection, as far as the calls themselves tell."""

import re
from collections import defaultdict
from collections.abc import Collection

from tree_sitter import Node

from whichtests.languages.csharp.spelling import dotted, last_word, string_of, word
from whichtests.languages.dotnet import known
from whichtests.languages.drafts import Draft
from whichtests.languages.literals import member_pattern
from whichtests.languages.parsing import code_children
from whichtests.model.chains import ANY_MEMBER, HANDED, Chain
from whichtests.model.namespaces import (
    DERIVES,
    FINDS,
    INSTANTIATES,
    LISTS_TYPES,
    READS_PROPERTIES,
    READS_STATICS,
    SEARCHES,
    TYPED,
)

_SPELLED_TYPE = re.compile(rb"(?:typeof\(|Attributes?<)(?:\w+\.)*(\w+)")
_IS_ABSENT = re.compile(rb"\s*(==|is)\s*(null|false)")
_OF_A_SIGNATURE = re.compile(rb"\.(Parameter|Return|Property|Field)Type\b")
_PICKS_AN_INTERFACE = re.compile(rb"typeof\(|GetGenericTypeDefinition|Contains\(")


class Reflection:
    def __init__(self, type_parameters: Collection[str]) -> None:
        self._type_parameters = type_parameters
        self._filters: dict[Draft, set[str]] = {}
        """The markers for what each symbol sifts types by."""
        self._sift_members: set[str] = set()
        """The symbols that sift by an attribute."""
        self._by_given_name: list[Draft] = []
        """Those that look up a member on a type that they are given, by a name that they are given."""

    def note_call(self, draft: Draft, name: str, call: Node, callee: Chain) -> None:
        if callee in known.CALLS_THAT_READ_PROPERTIES:
            draft.members.add(READS_PROPERTIES)
        if name in known.FILTERS_BY_BASE or name in known.FILTERS_BY_ATTRIBUTE:
            self._filter(draft, name, call)
        elif name in known.NAMES_A_MEMBER or name in known.LOOKS_UP_BY_NAME:
            self._look_up(draft, name, call, callee)
        elif (
            known.TAKES_A_TYPE.fullmatch(name) and call.children[-1].named_child_count and _has_no_type_arguments(call)
        ):
            draft.members.add(INSTANTIATES)
        elif name in ("GetFields", "GetProperties") and _may_list_statics(name, call.children[-1]):
            draft.members.add(READS_STATICS)

    def subject(self, access: Node) -> str:
        """`Cart` for `typeof(Cart).GetMethods`."""
        is_direct = access.type == "member_access_expression" and access.children[0].type == "typeof_expression"
        name = dotted(access.children[0].child_by_field_name("type")) if is_direct else ""
        return "" if name in self._type_parameters else name

    def narrow(self, drafts: Collection[Draft]) -> None:
        """Code that sifts types or methods by a base or an attribute only runs those that have it."""
        for draft in drafts:
            # The flag alone reads nothing.
            draft.members -= set() if READS_PROPERTIES in draft.members else {READS_STATICS}
        # Beside a search by attribute, such names are those that the attributes hold, which count as uses.
        for draft in () if self._sift_members else self._by_given_name:
            draft.members.add(ANY_MEMBER)
        by_own_name, by_used_name = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for draft, filters in self._filters.items():
            by_own_name[last_word(draft.name)] |= filters
            for name in _used_names(draft):
                by_used_name[name] |= filters
        for draft in drafts if self._filters else ():
            sifted = {LISTS_TYPES, ANY_MEMBER} if draft.name in self._sift_members else {LISTS_TYPES}
            if sifted.isdisjoint(draft.members):
                continue
            # Its own, its callers' and those of what it calls.
            name = last_word(draft.name)
            filters = by_used_name[name].union(*(by_own_name[one] for one in (name, *_used_names(draft))))
            # Any extension method has this attribute, though none spells it.
            if filters and f"{FINDS}Extension" not in filters:
                draft.members = draft.members - sifted | filters

    def _filter(self, draft: Draft, name: str, call: Node) -> None:
        is_idle = name == "GetInterfaces" and not _PICKS_AN_INTERFACE.search(draft.nodes[-1].text or b"")
        if is_idle or _OF_A_SIGNATURE.search(call.text or b"") or _keeps_the_others(call):
            return
        spelled = {found.decode() for found in _SPELLED_TYPE.findall(call.text or b"")}
        is_given = not spelled or not spelled.isdisjoint(self._type_parameters)
        filters = self._filters.setdefault(draft, set())
        filters.update([SEARCHES] if is_given else (FINDS + one.removesuffix("Attribute") for one in spelled))
        filters.update(DERIVES + one for one in spelled if not is_given and name in known.FILTERS_BY_BASE)
        self._sift_members.update([draft.name] if name in known.FILTERS_BY_ATTRIBUTE else [])

    def _look_up(self, draft: Draft, name: str, call: Node, callee: Chain) -> None:
        arguments = code_children(call.children[-1])
        for text in filter(None, map(string_of, arguments)):
            draft.members.update(part for part in text.split(".") if part.isidentifier())
        if not arguments or name not in known.LOOKS_UP_BY_NAME:
            return
        if "*" in (string_of(arguments[0]) or "*") and not word(arguments[0]).startswith("nameof"):
            if subject := self.subject(call.children[0]):
                draft.uses.add((TYPED, subject, HANDED))
            elif name != "GetType" and (pattern := member_pattern(string_of(arguments[0]) or "*")):
                draft.members.add(pattern)
            elif name == "GetMethod" and "GetType" not in callee and string_of(arguments[0]) is None:
                self._by_given_name.append(draft)
            elif name in ("GetField", "GetProperty") and _may_be_private(arguments[1:]):
                draft.members.add(ANY_MEMBER)
            else:
                draft.members.add(known.LOOKS_UP_BY_NAME[name])


def _used_names(draft: Draft) -> set[str]:
    return {step for chain in draft.uses for step in chain}


def _keeps_the_others(call: Node) -> bool:
    """As in `Where(type => !type.IsDefined(...))`. In a statement, such a test mostly skips the others instead."""
    parent = call.parent
    if parent is None or not (parent.children[0].type == "!" or _IS_ABSENT.fullmatch(_after(call, parent))):
        return False
    while parent.parent and parent.type in ("prefix_unary_expression", "binary_expression", "is_pattern_expression"):
        parent = parent.parent
    return parent.type in ("lambda_expression", "where_clause")


def _after(node: Node, parent: Node) -> bytes:
    return (parent.text or b"")[node.end_byte - parent.start_byte :]


def _may_list_statics(name: str, arguments: Node) -> bool:
    return b"Instance" not in (arguments.text or b"") and (name == "GetFields" or arguments.named_child_count > 0)


def _may_be_private(flags: list[Node]) -> bool:
    return any(b"NonPublic" in (one.text or b"") or b"BindingFlags." not in (one.text or b"") for one in flags)


def _has_no_type_arguments(call: Node) -> bool:
    return not (call.children[0].text or b"").endswith(b">")
