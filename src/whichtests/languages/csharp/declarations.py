"""The namespaces, types and members of one syntax tree."""

from tree_sitter import Node

from whichtests.languages.csharp.expressions import Walker
from whichtests.languages.csharp.spelling import attributes, child_of, dotted, last_word, modifiers, word
from whichtests.languages.csharp.traits import member_traits, type_marks, type_traits
from whichtests.languages.dotnet import known
from whichtests.languages.drafts import Draft, Drafts
from whichtests.languages.parsing import code_children
from whichtests.model.chains import UNKNOWN
from whichtests.model.facts import ON_LOAD, ON_RUN, Kind, Trait
from whichtests.model.namespaces import Declared, Mark, Unit, Using

_TYPES = tuple(f"{kind}_declaration" for kind in ("class", "struct", "interface", "record", "enum", "delegate"))
_NAMESPACES = ("namespace_declaration", "file_scoped_namespace_declaration")
_FIELDS = ("field_declaration", "event_field_declaration")
_PROGRAM = "Program"
"""The class that the compiler makes of top-level statements."""


class Declarations:
    def __init__(self, root: Node) -> None:
        self.drafts = Drafts()
        self._load = self.drafts[ON_LOAD] = Draft(ON_LOAD, Kind.BLOCK)
        self._walker = Walker(self._load)
        self._declared: list[Declared] = []
        self._usings: list[Using] = []
        self._namespace(root, "")
        self._walker.reflection.narrow(self.drafts.values())

    @property
    def unit(self) -> Unit:
        walker = self._walker
        return Unit(self._declared, self._usings, sorted(walker.makes - {""}), sorted(walker.registers))

    def _namespace(self, node: Node, namespace: str) -> None:
        for child in code_children(node):
            kind = child.type
            if kind in _TYPES:
                with self._walker.scope():
                    self._type(child, namespace, "")
            elif kind in _NAMESPACES:
                inner = f"{namespace}.{dotted(child.child_by_field_name('name'))}".removeprefix(".")
                self._namespace(child.child_by_field_name("body") or child, inner)
            elif kind == "using_directive":
                self._using(child)
            elif kind == "global_attribute":
                self._load.traits |= Trait.AUTOMATIC
                self._load.nodes.append(child)
                self._walk(self._load).visit_parts(child)
            elif kind == "global_statement":
                self._statement(child)

    def _walk(self, draft: Draft) -> Walker:
        self._walker.draft = draft
        return self._walker

    def _using(self, node: Node) -> None:
        target, alias = code_children(node)[-1], word(node.child_by_field_name("name"))
        is_global = node.children[0].type == "global"
        self._usings.append(Using(dotted(target), alias if child_of(node, "=") else "", is_global))
        # The arguments of a generic type are named nowhere else.
        if b"<" in (target.text or b"") or not dotted(target):
            self._load.texts.append(b"".join((node.text or b"").split()))
            self._load.traits |= Trait.AUTOMATIC * is_global
            self._walk(self._load).mention(target)

    def _statement(self, node: Node) -> None:
        if ON_RUN not in self.drafts:
            self._declared.append(Declared(_PROGRAM, ""))
        draft = self.drafts.define(ON_RUN, Kind.BLOCK, node)
        draft.traits |= Trait.ENTRY
        self._walk(draft).visit(node)

    def _type(self, node: Node, namespace: str, outer: str) -> None:
        named, walker = node.child_by_field_name("name"), self._walker
        name = f"{outer}.{word(named)}".removeprefix(".")
        draft = self.drafts.define(name, Kind.CLASS, node)
        draft.texts.append(namespace.encode())
        draft.traits |= type_traits(node, name)
        has_members = node.type not in ("enum_declaration", "delegate_declaration")
        body = node.child_by_field_name("body") if has_members else None
        self._walk(draft).declare_type_parameters(node)
        bases = self._header(node, draft, skipped=(named, body))
        declared = Declared(name, namespace, type_marks(node), [last_word(base) for base in bases])
        members = self._members(body, declared, is_interface=bool(declared.marks & Mark.INTERFACE)) if body else []
        walker.returns = ""
        on_methods = {one for member in members for one in attributes(member)} - known.INERT_ATTRIBUTES
        draft.labels = sorted({*draft.labels, *on_methods, *attributes(node)} - known.INERT_ATTRIBUTES)
        has_tests = any(map(known.TEST_ATTRIBUTE.fullmatch, on_methods))
        extensions = {_member_name(member, name) for member in members if _extends(member)}
        adds_operators = any(one.startswith("operator ") for one in extensions)
        self._declared.append(
            Declared(
                name,
                namespace,
                declared.marks | Mark.HAS_TESTS * has_tests | Mark.OPENED * adds_operators,
                declared.bases,
                sorted(extensions),
                attributes=[] if has_tests else sorted(on_methods),
            )
        )

    def _header(self, node: Node, draft: Draft, skipped: tuple[Node | None, ...]) -> list[str]:
        bases, walker = [], self._walker
        with walker.scope():
            for part in code_children(node):
                if part.type == "base_list":
                    for base in code_children(part):
                        bases += [dotted(base)] if dotted(base) else []
                        arguments = base if base.type == "argument_list" else child_of(base, "argument_list")
                        walker.mention((base.child_by_field_name("type") or base) if dotted(base) else None)
                        walker.visit(arguments) if arguments else None
                elif part.type == "parameter_list":
                    # They are fields, and the attributes of one cannot see the others.
                    for parameter in part.named_children:
                        with walker.scope():
                            walker.visit(parameter)
                elif part not in skipped:
                    walker.visit(part)
        draft.bases += [tuple(base.split(".")) for base in bases]
        listed = child_of(node, "parameter_list")
        for parameter in listed.named_children if listed else ():
            if name := word(parameter.child_by_field_name("name")):
                draft.fields[name] = [walker.typed(parameter.child_by_field_name("type"))]
        return bases

    def _members(self, body: Node, owner: Declared, *, is_interface: bool) -> list[Node]:
        """Gives those that are no fields."""
        found: list[Node] = []
        for node in code_children(body):
            with self._walker.scope():
                if node.type in _TYPES:
                    self._type(node, owner.namespace, owner.name)
                elif node.type == "extension_declaration":
                    inner = node.children[-1]
                    self._walk(self.drafts[owner.name]).declare_type_parameters(node)
                    self._walker.visit_parts(node, but=inner)
                    found += self._members(inner, owner, is_interface=False)
                elif node.type in _FIELDS:
                    self._field(node, owner.name, is_interface=is_interface)
                elif node.type.endswith("_declaration"):
                    self._member(node, owner.name, is_interface=is_interface)
                    found.append(node)
        return found

    def _define(self, name: str, owner: str, node: Node, named: Node | None, *, is_interface: bool) -> Draft:
        draft = self.drafts.define(f"{owner}.{name}", Kind.MEMBER, node, owner)
        draft.traits |= member_traits(node, name, is_interface=is_interface)
        self._walk(draft).declare_type_parameters(node)
        self._walker.mention(named)
        result = self._walker.typed(named)
        draft.results.append(None if result == (UNKNOWN,) else result)
        return draft

    def _member(self, node: Node, owner: str, *, is_interface: bool) -> None:
        named = node.child_by_field_name("returns") or node.child_by_field_name("type")
        draft = self._define(_member_name(node, owner), owner, node, named, is_interface=is_interface)
        self._walker.returns = dotted(named)
        for part in node.named_children:
            if part != named and part != node.child_by_field_name("name"):
                self._walker.visit(part)
        if known.WRITES_A_SYNCHRONOUS_TWIN in attributes(node):
            steps = {step for chain in draft.uses for step in chain if step.endswith("Async")}
            draft.uses |= {(UNKNOWN, step.removesuffix("Async")) for step in steps}
        if node.type == "property_declaration":
            self._note_order(draft)

    def _field(self, node: Node, owner: str, *, is_interface: bool) -> None:
        variables = child_of(node, "variable_declaration") or node
        named = variables.child_by_field_name("type")
        for declarator in variables.named_children:
            if declarator.type == "variable_declarator":
                name = word(declarator.child_by_field_name("name"))
                draft = self._define(name, owner, node, named, is_interface=is_interface)
                self._walker.visit_parts(node, but=variables)
                self._walker.initial_value(declarator, named)
                self._note_order(draft)

    def _note_order(self, draft: Draft) -> None:
        """A static field that is read before its own line has run is still empty."""
        if draft.traits & Trait.STATIC:
            heads = sorted({chain[0] for chain in draft.uses})
            draft.texts += [head.encode() for head in heads if self._holds_state(f"{draft.owner}.{head}", draft)]

    def _holds_state(self, name: str, reader: Draft) -> bool:
        earlier = self.drafts.get(name)
        is_initialised = bool(child_of(reader.nodes[-1], "=")) or reader.nodes[-1].type in _FIELDS
        return is_initialised and earlier is not None and bool(earlier.traits & Trait.PROPERTY)


def _member_name(node: Node, owner: str) -> str:
    kind = node.type
    if kind == "destructor_declaration":
        return f"~{last_word(owner)}"
    if kind == "indexer_declaration":
        return "this[]"
    if kind == "operator_declaration":
        return f"operator {word(node.child_by_field_name('operator'))}"
    if kind == "conversion_operator_declaration":
        return "operator implicit" if child_of(node, "implicit") else "operator explicit"
    return word(node.child_by_field_name("name"))


def _extends(member: Node) -> bool:
    if member.parent is not None and member.parent.type == "extension_body":
        return True
    listed = member.child_by_field_name("parameters")
    first = child_of(listed, "parameter") if listed else None
    return first is not None and "this" in modifiers(first)
