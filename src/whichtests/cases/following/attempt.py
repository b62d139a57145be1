"""One run: builds the inputs from their recipes, and follows the function on them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from whichtests.cases.following.results import snapshot
from whichtests.cases.following.state import LocatedError, Placeholder, Shared, TooLongError
from whichtests.cases.following.statements import Follower
from whichtests.cases.following.trace import NOWHERE, RECEIVER, Held, Origins, Place, Trace
from whichtests.model.behaviours import code
from whichtests.model.behaviours.code import Node
from whichtests.model.behaviours.definitions import Function, Parameter
from whichtests.model.behaviours.recipes import (
    Arguments,
    Callback,
    Construction,
    Made,
    Marker,
    Recipe,
    Reference,
    Unbuildable,
)
from whichtests.model.behaviours.values import UNKNOWN, Closure, Settled, Stub, UnknowableError, Value

RESULT = "<result>"
"""The key from a callback to what it gives."""
_MAX_STEPS = 12_000
_COST_OF_A_RUN = 60


class Input(NamedTuple):
    arguments: Arguments
    """With the receiver, under `RECEIVER`."""
    forced: frozenset[Node] = frozenset()


def attempt(shared: Shared, function: Function, given: Input) -> Trace:
    follower = Building(shared, function, _MAX_STEPS, given.forced)
    trace = follower.trace
    try:
        follower.follow(function, given.arguments)
    except LocatedError as thrown:
        trace.thrown, trace.ending = thrown, thrown.mishap
    except (TooLongError, RecursionError, UnknowableError):
        trace.is_cut_short = trace.is_set_up
    trace.steps = _MAX_STEPS - follower.steps_left + _COST_OF_A_RUN
    shared.steps += trace.steps
    return trace


class Building(Follower):
    _filling: tuple[Sequence[Parameter], Place] = ((), ())
    """The parameters that are being bound to inputs, and where those inputs lie."""

    def follow(self, function: Function, arguments: Arguments) -> None:
        node, trace = Node(line=function.line, text=function.name), self.trace
        receiver: Held | None = (function.owner, NOWHERE) if function.owner else None
        if RECEIVER in arguments:
            receiver = self.build(arguments[RECEIVER], (RECEIVER,))
            trace.receiver, trace.state_before = receiver[0], snapshot(self, receiver[0])
        listed, named = self._arguments(function, arguments, ())
        # What the set-up decided says nothing of the function.
        trace.decisions, trace.uses, trace.warnings, trace.caught = {}, {}, [], []
        if self.is_wrapped(function):
            trace.wrapper = function.wrapped_by
            self.doubt(node, NOWHERE, f"is wrapped by `{function.wrapped_by}`")
        trace.doubts_in_set_up = len(trace.doubts)
        trace.is_set_up, trace.last_decision, self.subject = True, None, function
        if function.name.rpartition(".")[2] in getattr(trace.receiver, "fields", ()):
            self.doubt(node, NOWHERE, "has been replaced on this instance")
        if function.binding == "constructor" and function.owner:
            held = self.construct(node, function.owner, listed, named, function)
        else:
            held = self.enter(node, Closure(function, receiver=receiver), listed, named)
        trace.is_awaited = isinstance(held[0], Settled)
        trace.result, trace.spoiled = self._settled(node, held), frozenset(self.spoiled)
        trace.state_after, trace.result_fields = snapshot(self, trace.receiver), snapshot(self, trace.result)

    def _settled(self, node: Node, held: Held) -> Value:
        is_pending = isinstance(held[0], Settled)
        return self.evaluate(code.Await(code.Constant(held[0]), line=node.line))[0] if is_pending else held[0]

    def build(self, recipe: Recipe, place: Place) -> Held:
        origins = frozenset([place])
        value: Value = recipe
        if isinstance(recipe, list | tuple):
            value = type(recipe)(self._part(item, (*place, index)) for index, item in enumerate(recipe))
        elif isinstance(recipe, dict):
            value = {self._part(key, place): self._part(item, (*place, key)) for key, item in recipe.items()}
        elif isinstance(recipe, Made):
            value = self.semantics.make(replace(recipe, content=self.build(recipe.content, place)[0]))
        elif isinstance(recipe, Reference):
            return self.referred(recipe), origins
        elif isinstance(recipe, Construction):
            return self._constructed(recipe, place), origins
        elif isinstance(recipe, Callback):
            is_identity = recipe.result is Marker.ITS_ARGUMENT
            return Stub(None if is_identity else self.build(recipe.result, (*place, RESULT))), origins
        elif isinstance(recipe, Unbuildable):
            if (value := self.semantics.stand_in(recipe)) is not UNKNOWN:
                return value, NOWHERE
            self.has_placeholders = True
            return Placeholder(), origins
        if isinstance(getattr(recipe, "content", recipe), list | dict) or (isinstance(recipe, tuple) and recipe):
            self.places[id(value)] = place, value
        return value, origins

    def _part(self, recipe: Recipe, place: Place) -> Value:
        return self.build(recipe, place)[0]

    def referred(self, reference: Reference) -> Value:
        first, *members = reference.name.split(".")
        held: Held = self.global_value(reference.path, first), NOWHERE
        for name in members:
            held = self.get(Node(), held, name)
        return held[0]

    def _constructed(self, recipe: Construction, place: Place) -> Value:
        node = Node(line=recipe.of.line, text=recipe.of.name)
        if recipe.fixture:
            held = self.fixture(recipe.fixture, self.shared.fixtures)
        else:
            listed, named = self._arguments(recipe.constructor, recipe.arguments, place)
            held = self.construct(node, recipe.of, listed, named, recipe.constructor)
        for number, step in enumerate(recipe.steps):
            listed, named = self._arguments(step.method, step.arguments, (*place, number))
            self._settled(node, self.enter(node, Closure(step.method, receiver=held), listed, named))
        return held[0]

    def fixture(self, name: str, fixtures: Mapping[str, Function], asking: tuple[str, ...] = ()) -> Held:
        function = fixtures.get(name)
        if function is None or name in asking:
            return self.doubt(Node(text=name), NOWHERE)
        # A test gets one value of each fixture, however often it asks.
        if function not in self._fixtures:
            named = {one.name: self.fixture(one.name, fixtures, (*asking, name)) for one in function.parameters}
            self._fixtures[function] = self.enter(Node(line=function.line, text=name), Closure(function), [], named)
        return self._fixtures[function]

    @cached_property
    def _fixtures(self) -> dict[Function, Held]:
        return {}

    def _arguments(
        self, function: Function | None, arguments: Arguments, place: Place
    ) -> tuple[list[Held], dict[str, Held]]:
        listed: list[Held] = []
        named: dict[str, Held] = {}
        parameters, has_gap = function.parameters if function else (), False
        for parameter in parameters:
            name = parameter.name
            if name not in arguments:
                has_gap = has_gap or parameter.passing in ("position", "either")
                listed += (
                    []
                    if self.semantics.checks_arguments or parameter.passing == "rest"
                    else [(self.semantics.nothing, frozenset([(*place, name)]))]
                )
            elif parameter.passing == "rest":
                listed += [self.build(item, (*place, name, index)) for index, item in enumerate(arguments[name])]
            elif parameter.passing == "named rest":
                named |= {key: self.build(item, (*place, name, key)) for key, item in arguments[name].items()}
            elif parameter.passing == "name" or (has_gap and self.semantics.checks_arguments):
                named[name] = self.build(arguments[name], (*place, name))
            else:
                listed.append(self.build(arguments[name], (*place, name)))
        self._filling = parameters, place
        return listed, named

    def origin_of(self, parameter: Parameter) -> Origins:
        parameters, place = self._filling
        is_input = any(parameter is one for one in parameters)
        return frozenset([(*place, parameter.name)]) if is_input else NOWHERE
