"""An expression such as `cart.Total().Should().Be(3)`, taken apart into its words."""

from typing import NamedTuple

from tree_sitter import Node

from whichtests.languages.audits import text_of, values_given
from whichtests.languages.csharp import spelling
from whichtests.languages.parsing import code_children

CHAINS = (
    "invocation_expression",
    "member_access_expression",
    "conditional_access_expression",
    "element_access_expression",
    "object_creation_expression",
)


class Link(NamedTuple):
    word: str
    node: Node
    """The expression as far as this word, with its arguments."""
    generic: str = ""
    """The last word of its first type argument."""
    is_called: bool = False
    is_conditional: bool = False
    """It comes after a `?.`."""

    @property
    def arguments(self) -> list[Node]:
        return values_given(self.node) if self.is_called else []


class Chain:
    def __init__(self, node: Node) -> None:
        self.links: list[Link] = []
        """The first has no word where the receiver has no name. `this` is left out."""
        self.inner: list[Node] = []
        """The expressions that it holds."""
        self._is_conditional = False
        self._follow(node)
        self.words = [link.word for link in self.links]

    def _follow(self, node: Node) -> None:
        node = bare(node)
        match node.type:
            case "identifier" | "generic_name" | "predefined_type":
                self._add(node, node)
            case "member_access_expression" | "member_binding_expression":
                if node.children[0].type not in ("this", "base", "."):
                    self._follow(node.children[0])
                self._add(node.children[-1], node)
            case "invocation_expression" | "object_creation_expression":
                if node.type == "invocation_expression":
                    self._follow(node.children[0])
                else:
                    self._add(code_children(node)[0], node)
                self.links[-1] = self.links[-1]._replace(node=node, is_called=True)
                self.inner += code_children(node)[1:]
            case "conditional_access_expression":
                self._follow(node.children[0])
                self._is_conditional = True
                self._follow(node.children[-1])
            case "element_access_expression":
                self._follow(node.children[0])
                self.inner.append(node.children[-1])
            case _:
                self.links += [] if self.links else [Link("", node)]
                self.inner.append(node)

    def _add(self, name: Node, node: Node) -> None:
        self.links.append(Link(last_word(name), node, first_type_argument(name), is_conditional=self._is_conditional))


def bare(node: Node) -> Node:
    """Without parentheses, `await` and the `!` that denies null."""
    while node.type in ("parenthesized_expression", "await_expression") or (
        node.type == "postfix_unary_expression" and node.children[-1].type == "!"
    ):
        node = next(one for one in node.children if not one.is_extra and one.type not in ("(", "await"))
    return node


def last_word(name: Node | None) -> str:
    return spelling.last_word(text_of(name))


def first_type_argument(name: Node) -> str:
    return text_of(name).partition("<")[2].partition(",")[0].partition("<")[0].rstrip(">?").rpartition(".")[2]
