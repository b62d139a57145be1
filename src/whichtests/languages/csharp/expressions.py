"""Walks C# code and notes what it uses. A local stands for its declared type, or for what it was given."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from whichtests.languages.csharp.implied import IMPLIED, implied_members
from whichtests.languages.csharp.mentions import ANYTHING, Mentions
from whichtests.languages.csharp.spelling import STRINGS, dotted, last_word, string_of, word
from whichtests.languages.dotnet import known
from whichtests.languages.dotnet.strings import note_text
from whichtests.languages.drafts import Draft
from whichtests.languages.literals import note_path
from whichtests.languages.parsing import code_children
from whichtests.model.chains import ANY_MEMBER, CALL, COMPUTED, HANDED, MENTION, SELF, SUPER, UNKNOWN, Chain
from whichtests.model.namespaces import TYPED

_OUTSIDE: Chain = (TYPED, "")
_MAX_STEPS = 12
_SCOPES = """
    block for_statement while_statement do_statement using_statement fixed_statement lock_statement catch_clause
    switch_section switch_expression_arm anonymous_method_expression lambda_expression accessor_declaration
    query_expression
"""
_NAMES_NOTHING = """
    comment documentation_comment modifier predefined_type implicit_type integer_literal real_literal boolean_literal
    null_literal character_literal goto_statement explicit_interface_specifier attribute_target_specifier
    preproc_region preproc_endregion preproc_pragma preproc_nullable preproc_define preproc_undef preproc_line
"""
_DECLARATIONS = "parameter receiver_parameter declaration_expression"
_TESTS_FOR_A_TYPE = "declaration_pattern recursive_pattern catch_declaration type_pattern"
_WITH_A_LABEL = "argument tuple_element"


class Walker(Mentions):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.returns = ""
        """The type that `new()` most likely stands for."""
        self._locals: dict[str, Chain] = {}
        self._before_question_mark = ANYTHING
        self._callee = ""
        """The method whose arguments are being walked."""

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer = self._locals
        self._locals = dict(outer)
        yield
        self._locals = outer

    def visit(self, node: Node) -> None:
        kind = node.type
        if kind in IMPLIED:
            self.draft.uses.update((UNKNOWN, name) for name in implied_members(node))
        if (handler := _STATEMENTS.get(kind)) is not None:
            handler(self, node)
        elif kind in _VALUES:
            self._use(self._value(node))
        else:
            for child in node.named_children:
                self.visit(child)

    def visit_parts(self, node: Node, *, but: Node | None = None) -> None:
        for child in node.named_children:
            if child != but:
                self.visit(child)

    def _use(self, chain: Chain) -> None:
        if chain[0] == UNKNOWN:
            self.draft.uses.update((UNKNOWN, step) for step in chain[1:] if step[0] != "<")
        elif len(chain) > (2 if chain[0] == TYPED else 1) or chain[0][0] != "<":
            self.draft.uses.add(chain)

    def _then(self, chain: Chain, step: str) -> Chain:
        if len(chain) >= _MAX_STEPS or step == COMPUTED:
            self._use(chain)
            return (UNKNOWN, step)
        return (*chain, step)

    def _value(self, node: Node) -> Chain:
        """Whoever asks must use the chain, or one that starts with it."""
        if (handler := _VALUES.get(node.type)) is not None:
            return handler(self, node)
        if node.type in ("this", "base"):
            return (SELF,) if node.type == "this" else (SUPER,)
        self.visit(node)
        return _OUTSIDE if node.type == "predefined_type" else ANYTHING

    def _name(self, node: Node) -> Chain:
        name = word(node)
        if node.type == "generic_name":
            self._type_arguments(node)
        if (local := self._locals.get(name)) is not None:
            return local
        self._mark(name)
        return (name,) if name else ANYTHING

    def _step(self, node: Node) -> Chain:
        is_bound = node.type == "member_binding_expression"
        owner = self._before_question_mark if is_bound else self._value(node.children[0])
        member = node.child_by_field_name("name") or node.children[-1]
        self._type_arguments(member)
        if ANY_MEMBER in known.markers_of(word(member)) and (named := self.reflection.subject(node)):
            self.draft.uses.add((TYPED, named, HANDED))
        else:
            self._mark(word(member))
        return self._then(owner, word(member))

    def _aliased(self, node: Node) -> Chain:
        self._type_arguments(node)
        return (dotted(node),)

    def _conditional(self, node: Node) -> Chain:
        parts = code_children(node)
        owner = self._value(node.children[0])
        self._use(owner)
        self._before_question_mark = owner
        return self._value(parts[-1])

    def _indexed(self, node: Node) -> Chain:
        chain = self._then(self._value(node.children[0]), COMPUTED)
        self.visit(node.children[-1])
        return chain

    def _inside(self, node: Node) -> Chain:
        return self._value(node.children[0] if node.type == "postfix_unary_expression" else _operand(node))

    def _call(self, node: Node) -> Chain:
        function, arguments = node.children[0], node.children[-1]
        callee, name_node = self._value(function), function
        while name_node.type in _ENDS_IN_A_NAME:
            name_node = name_node.children[-1]
        name = word(name_node) if name_node.type in ("identifier", "generic_name") else ""
        for argument in code_children(name_node.children[-1]) if name_node.type == "generic_name" else ():
            self._handed(argument, name)
        outer, self._callee = self._callee, name if name else self._callee
        self.visit_parts(arguments)
        self._callee = outer
        if name in ("Combine", "Join") and callee[-2:-1] == ("Path",):
            parts = code_children(arguments)
            note_path(self.draft, [string_of(part) for part in parts], word(parts[0]) if parts else "")
        self.reflection.note_call(self.draft, name, node, callee)
        return self._then(callee, CALL)

    def _type_of(self, node: Node) -> Chain:
        if named := node.child_by_field_name("type"):
            self.mention(named)
            self._handed(named, self._callee)
        return _OUTSIDE

    def _creation(self, node: Node) -> Chain:
        named = node.child_by_field_name("type")
        made = self.typed(named)
        self.mention(named)
        self.makes.add(last_word(dotted(named) if named else self.returns))
        if named and known.REGISTERS.fullmatch(self._callee):
            self._handed(named, self._callee)
        returns, self.returns = self.returns, ""
        for part in node.named_children:
            if part.type == "initializer_expression":
                self._initialiser(part, made)
            elif part != named:
                self.visit(part)
        self.returns = returns
        return made

    def _initialiser(self, node: Node, made: Chain) -> None:
        for item in code_children(node):
            target = item.children[0] if item.type == "assignment_expression" else None
            if target is None or target.type != "identifier":
                self._use((*made, "Add") if target is None else made)
                self.visit(item)
                continue
            self._use((*made, word(target)))
            value = item.children[-1]
            self._initialiser(value, ANYTHING) if value.type == "initializer_expression" else self.visit(value)

    def _cast(self, node: Node) -> Chain:
        is_cast = node.type == "cast_expression"
        named = node.child_by_field_name("type" if is_cast else "right")
        self.mention(named, *([] if is_cast else [MENTION]))
        self.visit_parts(node, but=named)
        return self.typed(named)

    def _string(self, node: Node) -> Chain:
        note_text(self.draft, string_of(node) or "")
        if node.type == "interpolated_string_expression":
            self.visit_parts(node)
        return _OUTSIDE

    def _scoped(self, node: Node) -> None:
        with self.scope():
            self.visit_parts(node)

    def _variables(self, node: Node) -> None:
        named = node.child_by_field_name("type")
        self.mention(named)
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                value = self.initial_value(declarator, named)
                is_inferred = named is None or named.type == "implicit_type"
                self._locals[word(declarator.child_by_field_name("name"))] = value if is_inferred else self.typed(named)

    def initial_value(self, declarator: Node, named: Node | None) -> Chain:
        value, name = ANYTHING, declarator.child_by_field_name("name")
        returns, self.returns = self.returns, dotted(named)
        for part in code_children(declarator):
            if part != name:
                self._use(value := self._value(part))
        self.returns = returns
        return ANYTHING if value[0] == UNKNOWN else value

    def _declaration(self, node: Node) -> None:
        named = node.child_by_field_name("type")
        self.mention(named, *([MENTION] if node.type in _TESTS_FOR_A_TYPE.split() else []))
        is_loop = node.type == "foreach_statement"
        name, body = node.child_by_field_name("left" if is_loop else "name"), node.child_by_field_name("body")
        name = name if name and name.type == "identifier" else None
        for part in node.named_children:
            if part not in (named, name, body):
                self.visit(part)
        # Only now, since in `string Status = Status.New` the name still means something else.
        self._locals.update({word(name): self.typed(named)} if name else {})
        self.visit(body) if body else None

    def _loop(self, node: Node) -> None:
        with self.scope():
            self._declaration(node)

    def _parameters(self, node: Node) -> None:
        """The parts of a `params` parameter are the list's own."""
        named = node.child_by_field_name("type")
        self._declaration(node) if named else self.visit_parts(node)

    def _untyped(self, node: Node) -> None:
        names = [node] if node.type == "implicit_parameter" else node.children_by_field_name("name")
        for part in node.named_children:
            if part == node.child_by_field_name("type"):
                self.mention(part)
            elif part not in names:
                self.visit(part)
        self._locals.update(dict.fromkeys(map(word, names), ANYTHING))

    def _function(self, node: Node) -> None:
        self.declare_type_parameters(node)
        self.mention(named := node.child_by_field_name("type"))
        with self.scope():
            for part in node.named_children:
                if part != named and part != node.child_by_field_name("name"):
                    self.visit(part)

    def _labelled(self, node: Node) -> None:
        label = node.child_by_field_name("name")
        for part in node.children:
            if part != label and (part.is_named or part.type == "this"):
                self.visit(part)

    def _named_member(self, node: Node) -> None:
        """`Total: > 0` in a pattern, and `Total = 1` after `with` or in an attribute."""
        first = node.children[0]
        is_named = len(node.children) > 2 and node.children[1].type in (":", "=")
        if is_named:
            self.draft.uses.update((UNKNOWN, name) for name in dotted(first).split(".") if name)
        self.visit_parts(node, but=first if is_named else None)

    def _attribute(self, node: Node) -> None:
        named = node.child_by_field_name("name")
        self.mention(named)
        self.draft.uses.add((TYPED, f"{dotted(named)}Attribute"))
        # A route looks like a folder.
        kept = set(self.draft.strings) if known.ROUTE_ATTRIBUTE.fullmatch(last_word(dotted(named))) else None
        outer, self._callee = self._callee, last_word(dotted(named))
        self.visit_parts(node, but=named)
        self._callee = outer
        if kept is not None:
            self.draft.strings = kept
        # As in `[MemberData("Rows")]`.
        texts = map(string_of, node.children[-1].named_children)
        self.draft.members.update(text for text in texts if text and text.isidentifier())

    def _with_type(self, node: Node) -> None:
        self.mention(named := node.child_by_field_name("type"))
        self.visit_parts(node, but=named)


def _operand(node: Node) -> Node:
    return next(child for child in node.children[1:] if not child.is_extra)


_ENDS_IN_A_NAME = ("member_access_expression", "member_binding_expression", "conditional_access_expression")
_VALUES: dict[str, Callable[[Walker, Node], Chain]] = {
    "identifier": Walker._name,
    "generic_name": Walker._name,
    "member_access_expression": Walker._step,
    "member_binding_expression": Walker._step,
    "qualified_name": Walker._step,
    "alias_qualified_name": Walker._aliased,
    "conditional_access_expression": Walker._conditional,
    "element_access_expression": Walker._indexed,
    "parenthesized_expression": Walker._inside,
    "postfix_unary_expression": Walker._inside,
    "invocation_expression": Walker._call,
    "typeof_expression": Walker._type_of,
    "object_creation_expression": Walker._creation,
    "implicit_object_creation_expression": Walker._creation,
    "cast_expression": Walker._cast,
    "as_expression": Walker._cast,
    **dict.fromkeys(STRINGS, Walker._string),
}
_STATEMENTS: dict[str, Callable[[Walker, Node], None]] = {
    **dict.fromkeys(_NAMES_NOTHING.split(), lambda walker, node: None),
    **dict.fromkeys(_SCOPES.split(), Walker._scoped),
    **dict.fromkeys(f"{_DECLARATIONS} {_TESTS_FOR_A_TYPE}".split(), Walker._declaration),
    **dict.fromkeys(_WITH_A_LABEL.split(), Walker._labelled),
    **dict.fromkeys(("subpattern", "with_initializer", "attribute_argument"), Walker._named_member),
    **dict.fromkeys(("parameter_list", "bracketed_parameter_list"), Walker._parameters),
    **dict.fromkeys(
        ("implicit_parameter", "parenthesized_variable_designation", "tuple_pattern", "var_pattern"), Walker._untyped
    ),
    **dict.fromkeys(("from_clause", "join_clause", "join_into_clause", "let_clause"), Walker._untyped),
    **dict.fromkeys(
        ("array_creation_expression", "default_expression", "type_parameter_constraint"), Walker._with_type
    ),
    "variable_declaration": Walker._variables,
    "foreach_statement": Walker._loop,
    "local_function_statement": Walker._function,
    "attribute": Walker._attribute,
}
