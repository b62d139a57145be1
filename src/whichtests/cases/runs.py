"""The runs made of one function so far. Their number is bounded by steps and not by time, so it is always the same."""

from collections.abc import Callable
from dataclasses import dataclass

from whichtests.cases.following.attempt import Input, attempt
from whichtests.cases.following.state import Shared
from whichtests.cases.following.trace import RECEIVER, Decision, Mishap, Place, Trace
from whichtests.cases.inputs.inference import INFERRED, OBJECT
from whichtests.cases.inputs.places import ABSENT, at, changed, key_of, type_at
from whichtests.cases.inputs.samples import Samples, family_of
from whichtests.model.behaviours.code import Node, walk
from whichtests.model.behaviours.definitions import UNSTATED, Function, Type
from whichtests.model.behaviours.recipes import Arguments, Construction, Recipe, Unbuildable
from whichtests.model.behaviours.values import UNDEFINED

_CONTAINERS = ("list", "set", "map", "keyed")

Branch = tuple[Node, bool]


@dataclass(eq=False)
class Run:
    given: Input
    trace: Trace
    place: Place = ()
    """Where it differs from the run that it was made from."""
    is_foreign: bool = False
    """Some value lies outside its type."""

    @property
    def arguments(self) -> Arguments:
        return self.given.arguments

    @property
    def has_ended(self) -> bool:
        return self.trace.is_set_up and not self.trace.is_cut_short

    @property
    def fault(self) -> Mishap | None:
        thrown = self.trace.thrown
        return self.trace.ending if thrown and thrown.is_fault else None

    @property
    def raised(self) -> Mishap | None:
        """By a statement that is there to raise."""
        thrown = self.trace.thrown
        return self.trace.ending if thrown and not thrown.is_fault else None

    @property
    def is_smooth(self) -> bool:
        return self.has_ended and not self.trace.thrown and not self.trace.warnings

    def hit(self, node: Node, outcome: bool | None = None) -> Decision | None:
        return next((one for one in self.trace.decisions.get(node, ()) if outcome in (None, one.outcome)), None)

    def hit_like(self, other: Decision) -> Decision | None:
        """The same comparison against the same limit, where a loop goes through a table of limits."""
        hits = self.trace.decisions.get(other.site.node, ())
        return next((one for one in hits if limit_in(one) == limit_in(other)), None)


def limit_in(decision: Decision) -> object:
    """The number on the side that no input has a part in."""
    return next(
        (value for value, origins in (decision.right, decision.left) if not origins and type(value) in (int, float)),
        None,
    )


class Runs:
    def __init__(self, shared: Shared, function: Function, max_steps: int) -> None:
        self.function = function
        self.samples = Samples(shared, function)
        self.semantics = self.samples.names.semantics
        self.all: list[Run] = []
        self.covering: dict[Branch, Run] = {}
        """The first run that took each branch."""
        self.passed: set[Node] = set()
        self.steps_left = max_steps
        self._shared = shared
        self._known: dict[object, Run] = {}

    def of(self, given: Input, place: Place = (), *, is_foreign: bool = False) -> Run:
        key = key_of(given.arguments), given.forced
        if key not in self._known:
            run = self._known[key] = Run(given, attempt(self._shared, self.function, given), place, is_foreign)
            self.steps_left -= run.trace.steps
            self.all.append(run)
            self.passed |= run.trace.passed
            for node, hits in run.trace.decisions.items():
                for hit in hits:
                    if is_foreign and not _checks(run, hit):
                        continue
                    known = self.covering.get((node, hit.outcome))
                    if known is None or (known.is_foreign and not is_foreign):
                        self.covering[node, hit.outcome] = run
        return self._known[key]

    def varied(self, run: Run, place: Place, recipe: Recipe) -> Run | None:
        """None if the place cannot hold it, or the steps are used up."""
        if self.steps_left <= 0 or isinstance(recipe, Unbuildable):
            return None
        try:
            arguments = changed(run.arguments, place, ABSENT if recipe is UNDEFINED and len(place) > 1 else recipe)
        except (LookupError, TypeError):
            return None
        if place == (RECEIVER,) and not isinstance(recipe, Construction):
            return None
        if type(recipe) is not type(at(run.arguments, place)) and not self._is_free(run, place, recipe):
            return None
        if self.semantics.checks_types and not self._compiles(run, place, recipe):
            return None
        is_foreign = run.is_foreign or not self.admits(run, place, recipe)
        return self.of(Input(arguments, run.given.forced), place, is_foreign=is_foreign)

    def _compiles(self, run: Run, place: Place, recipe: Recipe) -> bool:
        if place == (RECEIVER,):
            return True
        if isinstance(holder := at(run.arguments, place[:-1]), dict) and place[1:] and place[-1] not in holder:
            place, recipe = place[:-1], changed(holder, place[-1:], recipe)
        is_entry = isinstance(holder, dict) and len(place) > 1
        return is_entry if recipe is ABSENT else self.samples.types.compiles(self.type_at(run, place), recipe)

    def _is_free(self, run: Run, place: Place, recipe: Recipe) -> bool:
        """A receiver, a step and a rest keep their form."""
        holder = at(run.arguments, place[:-1])
        if place == (RECEIVER,) or (isinstance(holder, Construction) and isinstance(place[-1], int)):
            return False
        taker = getattr(holder, "method", None) or getattr(holder, "constructor", None) if place[1:] else self.function
        passing = next((one.passing for one in taker.parameters if one.name == place[-1]), "") if taker else ""
        return recipe is ABSENT or isinstance(recipe, {"rest": list, "named rest": dict}.get(passing, object))

    def type_at(self, run: Run, place: Place) -> Type:
        return type_at(self.samples, self.function, run.arguments, place)

    def is_stated(self, run: Run, place: Place) -> bool:
        """Whether the source says what the value there is, down to its items."""
        pending = [self.type_at(run, place[:end]) for end in range(2 if place[0] == RECEIVER else 1, len(place) + 1)]
        members = [one for type_ in pending for one in self.samples.types.members(type_) if isinstance(one, Type)]
        members += [
            item for one in members for item in one.arguments or ([UNSTATED] if one.kind in _CONTAINERS else ())
        ]
        return all(one.kind not in ("unstated", "any") and one.name not in (INFERRED, OBJECT) for one in members)

    def admits(self, run: Run, place: Place, recipe: Recipe) -> bool:
        type_, types = self.type_at(run, place), self.samples.types
        if recipe is ABSENT:
            return True
        members = [one for one in types.members(type_) if isinstance(one, Type)]
        if recipe is None or recipe is UNDEFINED:
            # That a value of no stated type might be null is true of every function, and so says nothing of this one.
            return any(one.kind == "none" and recipe in (one.values or (None,)) for one in members)
        now = at(run.arguments, place)
        if run.is_smooth and now is not ABSENT and now is not None and any(one.kind == "unstated" for one in members):
            return family_of(recipe) == family_of(now)
        if recipe == {} and any(one.kind == "record" and one.name != INFERRED for one in members):
            return all(field.optional for one in members for field in one.fields)
        if type(recipe) in (list, tuple) and (tuples := [one for one in members if one.kind == "tuple"]):
            return any(len(one.arguments) == len(recipe) for one in tuples)
        return types.admits(type_, recipe)

    def tidied(self, run: Run, usual: Run, place: Place, holds: Callable[[Run], object]) -> Run:
        """With as many of the other arguments as usual as the case allows."""
        for name in dict.fromkeys([*run.arguments, *usual.arguments]):
            ordinary = at(usual.arguments, (name,))
            if (name,) != place[:1] and key_of(ordinary) != key_of(at(run.arguments, (name,))) and self.steps_left > 0:
                arguments = changed(run.arguments, (name,), ordinary)
                other = self.of(Input(arguments, run.given.forced), place, is_foreign=run.is_foreign)
                run = other if holds(other) else run
        return run


def _checks(run: Run, hit: Decision) -> bool:
    """Whether a decision looks at the very value that is outside its type, before anything has used it."""
    if hit.origins != {run.place} or not hit.site.is_near:
        return False
    uses = [use for use in run.trace.uses.values() if any(run.place in held[1] for held in use.operands)]
    inside, line = set(walk((hit.site.node,))), hit.site.node.line
    return all(
        use.site.node in inside or use.site.node in run.trace.decisions for use in uses if use.site.node.line < line
    )
