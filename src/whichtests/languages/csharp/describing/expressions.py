"""Expressions as shared code."""

from collections.abc import Callable

from tree_sitter import Node

from whichtests.languages.csharp.describing import literals
from whichtests.languages.csharp.describing.creation import Creation
from whichtests.languages.csharp.describing.names import THIS
from whichtests.languages.csharp.describing.patterns import is_null
from whichtests.languages.csharp.describing.reading import (
    at,
    child,
    children,
    has_token,
    line_of,
    operands,
    part,
    source,
)
from whichtests.languages.csharp.describing.types import KEYWORDS, NUMBERS, item_of, plain, role_of, without_null
from whichtests.languages.csharp.spelling import last_word
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours import code
from whichtests.model.behaviours.definitions import UNSTATED, Type

_NAMESPACES = names("""
    System Microsoft IO Net Http Sockets Text Json RegularExpressions Linq Collections Generic Concurrent Immutable
    Threading Tasks Channels Diagnostics Globalization Security Cryptography Reflection Runtime InteropServices
""")
_QUERIES = names("""
    Where Select SelectMany Include ThenInclude OrderBy OrderByDescending ThenBy Skip Take Distinct AsNoTracking GroupBy
""")
"""What these give has not yet gone to the database."""
_UNARY = {"-": "neg", "+": "pos", "~": "~", "^": "from end"}


class Expressions(Creation):
    checking = ""
    """`checked` or `unchecked`, where the source says so."""
    _conditional: code.Node | None = None
    """What the `?.` at hand goes on from."""

    def expression(self, node: Node, wanted: Type = UNSTATED) -> code.Node:
        lower: Callable[[Node, Type], code.Node] | None = getattr(self, f"_{node.type}", None)
        return lower(node, wanted) if lower else self.unread(node)

    def _identifier(self, node: Node, wanted: Type) -> code.Node:
        return self.name(node)

    _generic_name = _identifier

    def _predefined_type(self, node: Node, wanted: Type) -> code.Node:
        return self.type_name(node)

    _qualified_name = _alias_qualified_name = _predefined_type

    def _this(self, node: Node, wanted: Type) -> code.Node:
        return code.Name(THIS, **at(node))

    def _base(self, node: Node, wanted: Type) -> code.Node:
        return code.Super(**at(node))

    def _null_literal(self, node: Node, wanted: Type) -> code.Node:
        return code.Constant(None, **at(node))

    def _boolean_literal(self, node: Node, wanted: Type) -> code.Node:
        return self.typed(code.Constant(source(node) == "true", **at(node)), plain("bool"))

    def _integer_literal(self, node: Node, wanted: Type) -> code.Node:
        value, name = literals.number(node)
        constant = self.typed(code.Constant(value, **at(node)), plain(name))
        return constant if name in ("int", "double", "decimal") else self.operation("cast", constant, name, plain(name))

    _real_literal = _integer_literal

    def _character_literal(self, node: Node, wanted: Type) -> code.Node:
        unit = code.Constant(ord(literals.unescaped(source(node)[1:-1])[0]), **at(node))
        return self.operation("cast", unit, "char", plain("char"))

    def _string_literal(self, node: Node, wanted: Type) -> code.Node:
        text = literals.plain_text(node)
        return code.Unread(**at(node)) if text is None else self.typed(code.Constant(text, **at(node)), plain("string"))

    _verbatim_string_literal = _raw_string_literal = _string_literal

    def _interpolated_string_expression(self, node: Node, wanted: Type) -> code.Node:
        parts: list[code.Node] = []
        is_raw, is_verbatim = bool(child(node, "interpolation_quote")), "@" in source(node.children[0])
        for one in children(node, "string_content", "escape_sequence", "interpolation"):
            if one.type == "interpolation":
                parts.append(self._hole(one))
            else:
                text = source(one) if is_raw else source(one).replace("{{", "{").replace("}}", "}")
                text = text if is_raw else text.replace('""', '"') if is_verbatim else literals.unescaped(text)
                parts.append(code.Constant(text, **at(one)))
        # Its lines lose an indentation, which is not worked out.
        parts += [code.Unread(**at(node))] if is_raw and "\n" in source(node) else []
        return self.typed(code.Operation("format", tuple(parts or [code.Constant("")]), **at(node)), plain("string"))

    def _hole(self, node: Node) -> code.Node:
        value = self.expression(operands(node)[1])
        if child(node, "interpolation_alignment_clause"):
            return code.Unread((value,), **at(node))
        style = child(node, "interpolation_format_clause")
        return code.Operation("formatted", (value, code.Constant(source(style)[1:])), **at(node)) if style else value

    def _default_expression(self, node: Node, wanted: Type) -> code.Node:
        stated = node.child_by_field_name("type")
        return self.default(self.types.of(stated) if stated else wanted, **at(node))

    def _parenthesized_expression(self, node: Node, wanted: Type) -> code.Node:
        return self.expression(operands(node)[0], wanted)

    def _checked_expression(self, node: Node, wanted: Type) -> code.Node:
        outer, self.checking = self.checking, node.children[0].type
        value = self.expression(operands(node)[0], wanted)
        self.checking = outer
        return value

    def _cast_expression(self, node: Node, wanted: Type) -> code.Node:
        type_ = self.types.of(part(node, "type"))
        value, name = self.expression(part(node, "value"), type_), without_null(type_).name
        if name == without_null(self.type_of(value)).name and (
            type_.kind == "union" or self.type_of(value).kind != "union"
        ):
            return value
        if type_.name in KEYWORDS.values():
            kind: code.Node = code.Constant(name)
        else:
            kind = self.type_name(part(node, "type")) if type_.kind == "named" else code.Unread(**at(node))
        return self.typed(code.Operation(self._checked("cast"), (value, kind), **at(node)), type_)

    def _checked(self, operator: str) -> str:
        return f"{self.checking} {operator}".lstrip() if operator in ("+", "-", "*", "neg", "cast") else operator

    def _member_access_expression(self, node: Node, wanted: Type) -> code.Node:
        left, word = part(node, "expression"), last_word(source(part(node, "name"))).removeprefix("@")
        words = source(left).removeprefix("global::").split(".") if left.end_byte - left.start_byte < 60 else [""]
        if words[0] in ("System", "Microsoft") and _NAMESPACES.issuperset(words):
            return code.Name(KEYWORDS.get(word, word), **at(node))
        is_name = left.type in ("identifier", "generic_name")
        return self._member(self.name(left, may_be_type=True) if is_name else self.expression(left), word, node)

    def _member(self, owner: code.Node, word: str, node: Node) -> code.Node:
        stated = without_null(self.type_of(owner))
        own = self.file.types.get(stated.name.partition("<")[0], ()) if stated.name else ()
        holder = self.owner if owner.text == THIS else own[0] if len(own) == 1 else None
        member = holder.members.get(word) if holder else None
        if word == "Value" and self.type_of(owner).kind == "union" and stated.kind not in ("named", "other"):
            return self.typed(code.Operation("value", (owner,), **at(node)), stated)
        if word == "HasValue" and self.type_of(owner).kind == "union" and stated.kind not in ("named", "other"):
            return code.Compare("is not", owner, code.Constant(None, text="null"), **at(node))
        found = code.Member(owner, word, role_of(stated), **at(node))
        if (found.owner_type == "DbContext" and not word.startswith("Save")) or (
            found.owner_type == "DbSet" and word in _QUERIES
        ):
            return self.typed(found, Type("other", name="DbSet"))
        return self.typed(found, self.types.of(member.type)) if member else found

    def _element_access_expression(self, node: Node, wanted: Type) -> code.Node:
        return self._index(self.expression(part(node, "expression")), part(node, "subscript"), node)

    def _index(self, owner: code.Node, listed: Node, node: Node) -> code.Node:
        keys = self.arguments(listed)
        if len(keys) != 1:
            return code.Unread((owner, *keys), **at(node))
        is_slice = isinstance(keys[0], code.Operation) and keys[0].operator == "range"
        type_ = self.type_of(owner)
        return self.typed(code.Index(owner, keys[0], **at(node)), type_ if is_slice else item_of(type_))

    def _range_expression(self, node: Node, wanted: Type) -> code.Node:
        ends = (None if one.type == ".." else one for one in (node.children[0], node.children[-1]))
        return code.Operation(
            "range", tuple(self.expression(one) if one else code.Constant(None) for one in ends), **at(node)
        )

    def _conditional_access_expression(self, node: Node, wanted: Type) -> code.Node:
        owner = self.expression(part(node, "condition"))
        self._conditional = self.typed(
            code.Present(owner, line=owner.line, text=owner.text), without_null(self.type_of(owner))
        )
        value = self.expression(operands(node)[-1])
        return code.Chain(value.value if isinstance(value, code.Chain) else value, **at(node))

    def _member_binding_expression(self, node: Node, wanted: Type) -> code.Node:
        owner = self._conditional or code.Unread()
        found = self._member(owner, last_word(source(part(node, "name"))), node)
        found.text = f"{owner.text}?{found.text}"
        return found

    def _element_binding_expression(self, node: Node, wanted: Type) -> code.Node:
        return self._index(self._conditional or code.Unread(), node, node)

    def _binary_expression(self, node: Node, wanted: Type) -> code.Node:
        operator, left, second = part(node, "operator").type, self.expression(part(node, "left")), part(node, "right")
        if operator == "??" and second.type == "throw_expression":
            steps, kept = self.kept(left)
            check = code.If(is_null(kept, kept.line), (self.throw(second),), line=kept.line)
            return self.typed(code.After((*steps, check), kept, **at(node)), without_null(self.type_of(left)))
        beside = self.type_of(left) if operator == "??" or second.type == "default_expression" else UNSTATED
        right = self.expression(second, wanted if operator == "??" and wanted is not UNSTATED else beside)
        if operator == "??":
            type_ = without_null(self.type_of(left))
            widest = self.widest(left, right)
            return self.typed(
                code.Logical("??", self.converted(left, widest), self.converted(right, widest), **at(node)),
                type_ if widest is UNSTATED else widest,
            )
        if operator in ("&&", "||"):
            return code.Logical("and" if operator == "&&" else "or", left, right, **at(node))
        if (
            operator in ("==", "!=")
            and "object" in {without_null(self.type_of(one)).name for one in (left, right)}
            and "null" not in (left.text, right.text)
        ):
            # It compares references, which values here do not have.
            return code.Unread((left, right), **at(node))
        if operator in (*code.ORDERINGS, "==", "!="):
            return code.Compare(operator, left, right, **at(node))
        return self._arithmetic(operator, left, right, node)

    def _arithmetic(self, operator: str, left: code.Node, right: code.Node, node: Node) -> code.Node:
        # What was put into a collection kept its own type.
        parts = tuple(
            self.operation("convert", one, name, self.type_of(one))
            if isinstance(one, code.Index) and (name := self.type_of(one).name) in NUMBERS[5:]
            else one
            for one in (left, right)
        )
        type_ = self.widest(left) if operator in ("<<", ">>", ">>>") else self.widest(left, right)
        return self.typed(code.Operation(self._checked(operator), parts, **at(node)), type_)

    def _prefix_unary_expression(self, node: Node, wanted: Type) -> code.Node:
        operator = node.children[0].type
        if operator in ("++", "--"):
            return self.stepped(node)
        value = self.expression(operands(node)[0])
        if operator == "!":
            return code.Not(value, **at(node))
        if operator == "-" and isinstance(value, code.Constant) and isinstance(value.value, int | float):
            return self.typed(code.Constant(-value.value, **at(node)), self.type_of(value))
        if operator not in _UNARY:
            return code.Unread((value,), **at(node))
        type_ = UNSTATED if operator == "^" or self.type_of(value).name == "uint" else self.widest(value)
        return self.typed(code.Operation(self._checked(_UNARY[operator]), (value,), **at(node)), type_)

    def _postfix_unary_expression(self, node: Node, wanted: Type) -> code.Node:
        if has_token(node, "!"):
            return self.expression(operands(node)[0], wanted)
        steps, before = self.copied(self.expression(operands(node)[0]))
        return self.typed(code.After((*steps, self.stepped(node)), before, **at(node)), self.type_of(before))

    def stepped(self, node: Node) -> code.Node:
        one = self.typed(code.Constant(1, line=line_of(node), text="1"), plain("int"))
        return self._updated(self.expression(operands(node)[0]), "+" if has_token(node, "++") else "-", one, node)

    def _updated(self, target: code.Node, operator: str, value: code.Node, node: Node) -> code.Node:
        type_ = self.type_of(target)
        if any(isinstance(one, code.Assign | code.Call) for one in code.walk((target,))):
            return code.Unread((code.Assign(target, value),), **at(node))
        result = self._arithmetic(operator, target, value, node)
        result.text = f"{target.text} {operator} {value.text}"
        if type_.name in (*NUMBERS[:4], "char"):
            result = self.operation(self._checked("cast"), result, type_.name, type_)
        return self.typed(code.Assign(target, result, **at(node)), type_)

    def _assignment_expression(self, node: Node, wanted: Type) -> code.Node:
        left, right, operator = part(node, "left"), part(node, "right"), part(node, "operator").type
        if left.type in ("tuple_expression", "declaration_expression") or (
            source(left) == "_" and "_" not in self.locals
        ):
            stated = (self.locals.get(source(one), UNSTATED) for one in children(left))
            value = self.expression(
                right, Type("tuple", tuple(stated)) if left.type == "tuple_expression" else UNSTATED
            )
            declares = left.type != "tuple_expression" or any(
                child(one, "declaration_expression") for one in children(left)
            )
            return code.Assign(self.target(left), value, declares, **at(node))
        target = self.expression(left)
        type_ = self.type_of(target)
        if not isinstance(target, code.Member | code.Index) and code.dotted(target) not in self.locals:
            return code.Unread((target, self.expression(right)), **at(node))
        if operator not in ("=", "??="):
            return self._updated(target, operator[:-1], self.expression(right), node)
        value = self.value(right, type_)
        value = self.like(value, target) if isinstance(target, code.Name) else value
        assignment = self.typed(code.Assign(target, value, **at(node)), type_)
        return assignment if operator == "=" else code.Logical("??", target, assignment, **at(node))

    def target(self, node: Node, type_: Type = UNSTATED, *, declares: bool = False) -> code.Node:
        if node.type in ("tuple_expression", "parenthesized_variable_designation"):
            is_tuple = node.type == "tuple_expression"
            parts = (
                self.target(operands(one)[-1] if is_tuple else one, declares=not is_tuple) for one in children(node)
            )
            return code.Unpack(tuple(map(code.Slot, parts)), **at(node))
        if node.type == "declaration_expression":
            return self.target(children(node)[-1], self.types.of(part(node, "type")), declares=True)
        if source(node) == "_":
            return code.Name("_", **at(node))
        return self.declare(node, type_) if declares else self.expression(node)

    def throw(self, node: Node) -> code.Node:
        error = next(map(self.expression, operands(node)), None)
        if isinstance(error, code.After) and isinstance(made := error.steps[0], code.Assign):
            # What an initialiser adds does not change which error it is.
            error = made.value
        return code.Raise(error, line=line_of(node))
