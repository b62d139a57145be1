"""The code, documents and other files that an edit to one file or symbol may affect."""

import re
from collections.abc import Iterator

from whichtests.graph.world import World
from whichtests.languages.table import is_code
from whichtests.model import paths
from whichtests.neighbourhood.findings import Affected, Groups
from whichtests.neighbourhood.places import Place
from whichtests.neighbourhood.relations import Relation, Relations
from whichtests.selection.file_kinds import is_foreign_source, is_prose


def symbols_in(relations: Relations, place: Place) -> list[Place]:
    """At any depth."""
    return [one for inner in relations.places.within(place) for one in (inner, *symbols_in(relations, inner))]


def groups(relations: Relations, world: World, target: Place) -> Groups:
    """All but the tests."""
    reasons: dict[Place, str] = {}
    for place, reason in (*_dependents(relations, target), *_mentions(relations, world, target)):
        reasons.setdefault(place, reason)
    # Code that only changes along with it does not depend on it.
    for one in relations.outbound(target):
        if one.commits and not _is_source(one.target.path):
            reasons.setdefault(one.target, f"changed with it in {one.commits} commits")
    found = Groups([], [], [], [])
    for place, reason in reasons.items():
        if place.path not in world.layout.tests:
            group = found.code if _is_source(place.path) else found.docs if is_prose(place.path) else found.other
            group.append(Affected(relations.places.id_of(place), place.path, reason))
    return found


def _is_source(path: str) -> bool:
    return is_code(path) or is_foreign_source(path)


def _dependents(relations: Relations, target: Place) -> Iterator[tuple[Place, str]]:
    """Files for a file, and symbols for a symbol. The nearest come first."""
    level = [target, *symbols_in(relations, target)]
    seen = set(level)
    while level:
        current, level = level, []
        steps = [step for place in current for step in _steps(relations, place)]
        for user, reason in steps if target.name else sorted(steps, key=lambda step: not step[0].name):
            place = user if target.name else Place(user.path)
            if place not in seen:
                seen.add(place)
                # What imports a file does not thereby use the symbol that the file's own code uses.
                level += [place] if place.name or not target.name else []
                yield place, reason


def _steps(relations: Relations, place: Place) -> Iterator[tuple[Place, str]]:
    users = relations.users(place) if place.name else relations.inbound(place)
    yield from ((one.source, _reason(one)) for one in sorted(users, key=lambda one: one.inferred) if not one.commits)
    if relations.places.type_of(place) == "method":
        for replaced in (one.target for one in relations.outbound(place) if one.type == "inherits"):
            callers = (one.source for one in relations.users(replaced) if one.type != "inherits")
            yield from ((caller, f"uses {replaced.name}, which {place.name} overrides") for caller in callers)


def _reason(relation: Relation) -> str:
    path, name = relation.target
    verb = "may use" if relation.inferred else relation.type
    return f"{verb} {name} ({path})" if name else f"{verb} {path}"


def _mentions(relations: Relations, world: World, target: Place) -> Iterator[tuple[Place, str]]:
    """Documents that spell a file's path, or a symbol's name as code."""
    names = [target.name] if target.name else [one.name for one in relations.places.within(target)]
    spellings = [rf"(?<=[`.~]){re.escape(one)}(?=`)|\b{re.escape(one)}(?=\()" for one in names if one[0] != "_"]
    if not target.name:
        is_unique = len(world.tree.named(paths.basename(target.path))) == 1
        spellings.insert(0, rf"(?<![\w.-]){re.escape(paths.basename(target.path) if is_unique else target.path)}\b")
    pattern = re.compile("|".join(spellings))
    for path in filter(is_prose, world.tree.sorted_paths) if spellings else ():
        if path != target.path and (found := pattern.search(text := world.tree.text(path) or "")):
            line = text.count("\n", 0, found.start()) + 1
            yield Place(path), f"names {found[0]} at line {line}"
