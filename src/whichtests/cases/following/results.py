"""From the values that a run leaves to what a test can compare them with."""

from whichtests.cases.following.state import State
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.recipes import Made, Recipe, Reference
from whichtests.model.behaviours.semantics import Semantics
from whichtests.model.behaviours.values import UNDEFINED, EnumMember, Instance, ThrownError, UnknowableError, Value

_MAX_PARTS = 400


def as_recipe(value: Value, semantics: Semantics, spoiled: frozenset[int] = frozenset()) -> Recipe:
    """Raises `UnknowableError` if any part of it cannot be written down."""
    parts = 0

    def convert(value: Value) -> Recipe:
        nonlocal parts
        parts += 1
        if parts > _MAX_PARTS or id(value) in spoiled:
            raise UnknowableError
        if value is None or value is UNDEFINED or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, EnumMember) and value.of.is_reachable:
            return Reference(value.of.path, f"{value.of.name}.{value.name}")
        if isinstance(value, Instance | Class | EnumMember):
            raise UnknowableError
        return inside(value if type(value) in (list, tuple, dict) else semantics.recipe(value))

    def inside(recipe: Recipe) -> Recipe:
        if isinstance(recipe, Made):
            return Made(recipe.kind, inside(recipe.content))
        if type(recipe) in (list, tuple):
            return type(recipe)(map(convert, recipe))
        if type(recipe) is dict:
            return {convert(key): convert(item) for key, item in recipe.items()}
        if recipe is None or type(recipe) in (bool, int, float, str):
            return recipe
        raise UnknowableError

    try:
        return convert(value)
    except (TypeError, ThrownError) as error:
        raise UnknowableError from error


def snapshot(follower: State, value: Value) -> dict[str, Recipe]:
    """What a test can read of an instance: its public fields, and its getters as far as they can be followed."""
    if not isinstance(value, Instance) or not isinstance(value.of, Class):
        return {}
    trace, found = follower.trace, {}
    classes = [one for one in follower.shared.lineages.get(value.of, [value.of]) if isinstance(one, Class)]
    private = {name for one in classes for name in one.private_fields}
    getters = [
        name
        for one in classes
        for name, method in one.methods.items()
        if method.binding == "getter" and method.is_public
    ]
    fields, spoiled = dict(value.fields), dict(follower.spoiled)
    for name in dict.fromkeys([*fields, *getters]):
        if name[0] in "_#" or name in private:
            continue
        follower.trace = type(trace)()
        try:
            recipe = as_recipe(follower.member(value, name), follower.semantics, frozenset(follower.spoiled))
            if not follower.trace.doubts:
                found[name] = recipe
        except (UnknowableError, ThrownError):
            pass
        finally:
            # A getter may have cached its answer.
            follower.trace, value.fields, follower.spoiled = trace, dict(fields), dict(spoiled)
    return found
