"""Notes what C# code does with the types that it names."""

from abc import ABC, abstractmethod

from tree_sitter import Node

from whichtests.languages.csharp.reflection import Reflection
from whichtests.languages.csharp.spelling import child_of, dotted, last_word, word
from whichtests.languages.dotnet import known
from whichtests.languages.drafts import Draft
from whichtests.languages.parsing import code_children
from whichtests.model.chains import HANDED, RUN, UNKNOWN, Chain
from whichtests.model.namespaces import HOSTS, SOUGHT, TYPED

ANYTHING: Chain = (UNKNOWN,)


class Mentions(ABC):
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.makes: set[str] = set()
        self.registers: set[str] = set()
        self._type_parameters: set[str] = set()
        self.reflection = Reflection(self._type_parameters)

    @abstractmethod
    def visit_parts(self, node: Node) -> None:
        """An array's type may hold code."""

    def declare_type_parameters(self, node: Node) -> None:
        listed = child_of(node, "type_parameter_list")
        for parameter in listed.named_children if listed else ():
            self._type_parameters.add(word(parameter.child_by_field_name("name")))

    def typed(self, node: Node | None) -> Chain:
        """What is known of a value that is declared with this type."""
        name = dotted(node)
        if node is None or node.type == "implicit_type" or name == "dynamic" or name in self._type_parameters:
            return ANYTHING
        return (TYPED, name)

    def mention(self, node: Node | None, *ending: str) -> None:
        """A type that is named may be constructed, by a container, a serialiser or `new()`."""
        if node is None:
            return
        if name := dotted(node):
            self.draft.uses.add((TYPED, name, *ending))
            self._mark(last_word(name))
        self._type_arguments(node)

    def _type_arguments(self, node: Node) -> None:
        if node.type == "generic_name":
            for argument in code_children(node.children[-1]):
                self.mention(argument)
                if word(node) in known.HOSTS_ITS_ARGUMENT:
                    self._hosts(argument)
        elif node.type in ("array_type", "tuple_element", "pointer_type"):
            self.mention(node.child_by_field_name("type"))
            self.visit_parts(node.children[-1]) if node.type == "array_type" else None
        else:
            for child in node.named_children:
                self._type_arguments(child)

    def _hosts(self, argument: Node) -> None:
        if (typed := self.typed(argument)) == ANYTHING:
            self.draft.members.add(HOSTS)
        else:
            self.draft.uses.add((*typed, RUN))

    def _mark(self, name: str) -> None:
        self.draft.members.update(known.markers_of(name))

    def _handed(self, type_node: Node, callee: str) -> None:
        if not (name := dotted(type_node)):
            return
        if known.REGISTERS.fullmatch(callee):
            self.registers.add(last_word(name))
            return
        self.draft.members.add(SOUGHT + last_word(name).removesuffix("Attribute"))
        if known.CALLS_ANY_MEMBER.fullmatch(callee):
            self.draft.uses.add((TYPED, name, HANDED))
