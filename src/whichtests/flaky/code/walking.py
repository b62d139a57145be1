"""Follows a test through the functions that it calls, on every branch, keeping track of what is shared."""

from collections import ChainMap
from dataclasses import replace

from whichtests.flaky.code.footprint import Place, State
from whichtests.flaky.code.lookups import Lookups
from whichtests.flaky.code.noting import Notes, joined
from whichtests.flaky.code.things import Arguments, Frame, Thing
from whichtests.languages.vocabulary import is_among
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Block, Node
from whichtests.model.behaviours.definitions import Class, Definition, Function, Variable
from whichtests.model.behaviours.values import Namespace, Outside

_DEEPEST = 7
_MOST_CALLS = 150
_MOST_BASES = 8


class Walker:
    def __init__(self, program: Lookups, notes: Notes) -> None:
        self._program = program
        self._notes = notes
        self._variables: dict[Variable, Thing] = {}
        self._results: dict[object, Thing] = {}
        self._keeper: State | None = None
        """What is being made for many tests. The variables that it closes over last as long."""
        self._put_off: list[tuple[Node, Frame]] = []

    def run(self, block: Block, frame: Frame) -> None:
        for node in block:
            if 0 < frame.pause < first_line(node):
                self.put_off(node, frame)
            else:
                self.use(node, frame)

    def put_off(self, node: Node, frame: Frame) -> None:
        """Until the test ends. What is made for many tests outlasts it."""
        if self._notes.phase != "once":
            self._put_off.append((node, frame._replace(pause=0)))

    def tear_down(self) -> None:
        with self._notes.during("tear-down"):
            for node, frame in tuple(self._put_off):
                self.use(node, frame)

    def use(self, node: Node, frame: Frame) -> Thing:
        return self._used(self.meaning(node, frame), frame.place(node), frame)

    def lasting(self, node: Node, frame: Frame, state: State) -> Thing:
        """A value that is made once, for many tests."""
        before, self._keeper = self._keeper, state
        with self._notes.during("once"):
            made = self.meaning(node, frame)
        self._keeper = before
        return made.kept_in(state)

    def meaning(self, node: Node, frame: Frame) -> Thing:
        """To name a thing or pass it on is not yet to read it."""
        match node:
            case code.Constant(value=str() | int() | float() as value):
                return self._notes.constant(value, frame.path)
            case code.Name():
                return frame.names.get(node.name) or self._global(frame.path, node.name)
            case code.Imported():
                thing = self._thing(self._program.imported(frame.path, node.specifier))
                for step in node.steps:
                    thing = self._member(thing, step, frame)
                return thing
            case code.Member():
                return self._member(self.meaning(node.owner, frame), node.name, frame)
            case code.Index():
                return self._item(self.meaning(node.owner, frame), self.use(node.key, frame).text)
            case code.Chain() | code.Present() | code.Await() | code.Entry():
                return self.meaning(node.value, frame)
            case code.After():
                self.run(node.steps, frame)
                return self.meaning(node.value, frame)
            case code.Out():
                return self.meaning(node.target, frame)
            case code.Lambda():
                return Thing(node.function, closure=frame)
            case code.Call():
                return self._call(node, frame)
            case code.Logical():
                left, right = self.use(node.left, frame), self.use(node.right, frame)
                return left if left.state or left.is_fixed else right
            case code.Collection() | code.Comprehension():
                return self._collection(node, frame)
            case code.Operation():
                parts = [self.use(one, frame) for one in node.operands]
                self._notes.operation(node.operator, parts, frame.place(node))
                unordered = next((one.unordered for one in parts if one.unordered), None)
                return replace(joined(parts), unordered=frame.place(node) if self._joins_views(node) else unordered)
        self._step(node, frame)
        return Thing()

    def call(self, callee: Thing, function: Function, given: Arguments, depth: int) -> Thing:
        known = [(one.state, one.meaning, one.instance_of, one.tail, one.unordered) for one in given.values()]
        key = (function, self._notes.phase, callee.receiver and id(callee.receiver.fields), *known)
        if key in self._results or depth > _DEEPEST or len(self._results) > _MOST_CALLS:
            return self._results.get(key) or Thing()
        self._results[key] = Thing()
        self._notes.footprint.calls += 1
        names = callee.closure.names.new_child() if callee.closure else ChainMap[str, Thing]()
        frame = Frame(function.path, names, [], depth + 1, pause_of(function))
        if function.receiver and callee.receiver:
            names[function.receiver] = callee.receiver
        self._bind_parameters(function, given, frame)
        self.run(function.body, frame)
        telling = (one for one in frame.results if one.state or one.instance_of or one.meaning)
        result = next(telling, frame.results[0] if frame.results else Thing())
        if self._is_cached(function, frame):
            cache, place = State(function.path, (function.name,)), Place(function.path, function.line, function.name)
            self._notes.read(cache, place)
            self._notes.write(cache, place, "fills")
            result = result.kept_in(cache)
        self._results[key] = result
        return result

    def _joins_views(self, node: code.Operation) -> bool:
        callees = (one.callee for one in node.operands if isinstance(one, code.Call))
        return node.operator in ("|", "&", "-", "^") and any(
            isinstance(one, code.Member) and one.name in self._notes.known.set_views for one in callees
        )

    def _bind_parameters(self, function: Function, given: Arguments, frame: Frame) -> None:
        for position, one in enumerate(function.parameters):
            value = given.get(position) or given.get(one.name)
            if value is None and one.default is not None:
                value = self.meaning(one.default, frame)
                if self._notes.known.keeps_defaults and isinstance(one.default, code.Collection | code.Call):
                    value = value.kept_in(State(function.path, (f"{function.name}({one.name})",)))
            self._bind(one.pattern or code.Name(one.name), value or Thing(), frame)

    def _is_cached(self, function: Function, frame: Frame) -> bool:
        marks = (one.callee if isinstance(one, code.Call) else one for one in function.decorators)
        return any(is_among(self.meaning(one, frame).outside, self._notes.known.caches) for one in marks)

    def _used(self, thing: Thing, place: Place, frame: Frame) -> Thing:
        self._notes.value(thing, place)
        # Whoever is handed a function may call it.
        if isinstance(thing.meaning, Function) and self._notes.phase != "once":
            self.call(thing, thing.meaning, {}, frame.depth)
        return thing

    def _step(self, node: Node, frame: Frame) -> None:
        match node:
            case code.Assign():
                self._assign(node, frame)
            case code.Return(value=Node() as value) | code.Yield(value=value):
                frame.results.append(result := self.meaning(value, frame))
                self._notes.value(result, frame.place(value))
            case code.With():
                resource = self.use(node.resource, frame)
                if node.target:
                    self._bind(node.target, resource, frame)
                self.run(node.body, frame)
            case code.ForEach():
                self._notes.iterates(items := self.use(node.items, frame))
                self._bind(node.target, Thing(state=items.state), frame)
                self.run((*node.body, *node.otherwise), frame)
            case code.Try():
                self.run((*node.body, *node.handlers, *node.otherwise), frame)
                with self._notes.during("clean-up"):
                    self.run(node.always, frame)
            case code.Scope():
                self.run(node.body, frame.inner())
            case code.Spread():
                self._notes.iterates(self.use(node.value, frame))
            case _:
                self.run(tuple(code.children(node)), frame)

    def _assign(self, node: code.Assign, frame: Frame) -> None:
        value, target = self.meaning(node.value, frame), node.target
        place = Place(frame.path, node.line, node.text or f"{target.text} = {node.value.text}")
        if isinstance(target, code.Member | code.Index):
            owner = self.meaning(target.owner, frame)
            key = target.name if isinstance(target, code.Member) else self.use(target.key, frame).text
            is_own_field = owner.instance_of and not owner.state
            state = None if is_own_field else self._member(owner, key, frame).state if key else owner.state
            self._notes.write(state, place, renews=bool(key))
            owner.fields[key] = self._used(value, place, frame)
        elif isinstance(target, code.Name) and not node.declares:
            state = self.meaning(target, frame).state
            holder = next((names for names in frame.names.maps if target.name in names), None)
            if holder is None or (state and state.steps[-1] == target.name):
                self._notes.write(state, place, renews=True)
                value = value if self._notes.phase == "set-up" else replace(value, state=state)
            (frame.names if holder is None else holder)[target.name] = value
        else:
            self._bind(target, value, frame)

    def _bind(self, target: Node, value: Thing, frame: Frame) -> None:
        if isinstance(target, code.Name):
            frame.names[target.name] = value.kept_in(self._keeper and self._keeper.inner(target.name))
        elif isinstance(target, code.Unpack):
            for slot in target.slots:
                self._bind(slot.target, self._member(value, slot.key, frame) if slot.key else Thing(), frame)

    def _collection(self, node: code.Collection | code.Comprehension, frame: Frame) -> Thing:
        made = Thing(unordered=frame.place(node) if node.shape == "set" and self._notes.known.unordered_sets else None)
        if isinstance(node, code.Comprehension):
            self.run(node.body, frame.inner()._replace(results=[]))
            return made
        for item in node.items:
            value = self.use(item, frame)
            if isinstance(item, code.Entry) and isinstance(item.key, code.Constant):
                made.fields[str(item.key.value)] = value
        return made

    def _global(self, path: str, name: str) -> Thing:
        module = self._program.module(path)
        found = (module and module.definitions.get(name)) or self._program.starred(path, name)
        return self._thing(found) if found else self._notes.outside(name)

    def _thing(self, found: Definition | Namespace | Outside | None) -> Thing:
        if isinstance(found, Outside):
            return self._notes.outside(found.name)
        if isinstance(found, Function | Class):
            return Thing(found, state=State(found.path, (found.name,)))
        if not isinstance(found, Variable):
            return Thing(found if isinstance(found, Namespace) else None)
        if found not in self._variables:
            self._variables[found] = Thing()
            frame = Frame(found.path, ChainMap(), [])
            self._variables[found] = (
                self.meaning(found.value, frame)
                if isinstance(found.value, code.Imported)
                else self.lasting(found.value, frame, State(found.path, tuple(found.name.split("."))))
            )
        return self._variables[found]

    def _item(self, owner: Thing, key: str) -> Thing:
        return (owner.fields.get(key) or Thing()).kept_in(owner.state and owner.state.inner(key))

    def _member(self, owner: Thing, name: str, frame: Frame) -> Thing:
        if isinstance(owner.meaning, Namespace):
            return self._thing(self._program.exported(owner.meaning.path, name))
        kind = owner.meaning if isinstance(owner.meaning, Class) else owner.instance_of
        for one in self._lineage(kind) if kind and name not in owner.fields else ():
            if static := one.statics.get(name):
                # An instance's default. What the instance puts in its place is its own.
                if owner.instance_of and isinstance(static.value, code.Constant):
                    self._notes.read(self._thing(static).state, Place(static.path, static.line, static.name))
                    break
                return self._thing(static)
            if method := one.methods.get(name):
                receiver = self._thing(kind) if method.binding == "class" else owner
                bound = Thing(method, receiver, state=State(one.path, (one.name, name)))
                return self.call(bound, method, {}, frame.depth) if method.binding == "getter" else bound
        if name in owner.fields or not owner.outside:
            found = self._item(owner, name)
            return replace(found, receiver=found.receiver or owner) if found.meaning else found
        named = self._notes.outside(f"{owner.outside}.{name}")
        if owner.state and not owner.state.home:
            return named
        return Thing(outside=named.outside, state=owner.state and owner.state.inner(name), is_fixed=owner.is_fixed)

    def _lineage(self, kind: Class) -> list[Class]:
        found = [kind]
        for one in found:
            bases = (base.meaning for base in self._bases(one))
            found += [base for base in bases if isinstance(base, Class) and len(found) < _MOST_BASES]
        return found

    def _bases(self, kind: Class) -> list[Thing]:
        return [self.meaning(base, Frame(kind.path, ChainMap(), [])) for base in kind.bases if code.dotted(base)]

    def _call(self, node: code.Call, frame: Frame) -> Thing:
        if node.arguments and code.dotted(node.callee).rpartition(".")[2] in self._notes.known.finalizers:
            self.put_off(code.Call(node.arguments[0], node.arguments[1:], line=node.line, text=node.text), frame)
            return Thing()
        owner, method, place = None, "", frame.place(node)
        if isinstance(node.callee, code.Member):
            owner, method = self.meaning(node.callee.owner, frame), node.callee.name
        callee = self._member(owner, method, frame) if owner else self.meaning(node.callee, frame)
        given: Arguments = {
            _key(one, position): self.meaning(one, frame) for position, one in enumerate(node.arguments)
        }
        if owner and not callee.meaning and len(added := self._program.extensions(frame.path, method)) == 1:
            shifted = {key + 1 if isinstance(key, int) else key: one for key, one in given.items()}
            callee, given = Thing(added[0]), {0: owner, **shifted}
        if isinstance(callee.meaning, Function):
            self._notes.read(callee.state, place)
            return self.call(callee, callee.meaning, given, frame.depth)
        if isinstance(callee.meaning, Class):
            return self._construct(callee.meaning, given, place, frame)
        if owner and isinstance(owner.meaning, Namespace):
            owner, method = None, ""
        result = self._notes.call(callee, owner, method, given, place)
        for one in given.values():
            self._used(one, place, frame)
        return result

    def _construct(self, kind: Class, given: Arguments, place: Place, frame: Frame) -> Thing:
        made, lineage = Thing(instance_of=kind), self._lineage(kind)
        made.fields |= {key: value for key, value in given.items() if isinstance(key, str)}
        for one in reversed(lineage):
            for function in filter(None, (one.initialiser, one.constructor)):
                self.call(Thing(function, made), function, given, frame.depth)
        signs = len(self._notes.footprint.signs)
        for base in (base for one in lineage for base in self._bases(one) if base.outside):
            self._notes.call(base, None, "", {}, place)
        # A thread or a server calls the methods of its subclass by itself.
        for function in kind.methods.values() if len(self._notes.footprint.signs) > signs else ():
            self.call(Thing(function, made), function, {}, frame.depth)
        return made


def first_line(node: Node) -> int:
    return next((one.line for one in code.walk((node,)) if one.line), 0)


def pause_of(function: Function) -> int:
    """The line at which a fixture hands over to the test, if it goes on afterwards."""
    nodes = code.walk(function.body if function.fixture else ())
    return max((one.line for one in nodes if isinstance(one, code.Return) and one.resumes), default=0)


def _key(argument: Node, position: int) -> int | str:
    if isinstance(argument, code.Entry) and isinstance(argument.key, code.Constant):
        return str(argument.key.value)
    return position
