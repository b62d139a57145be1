"""Which links differ between two worlds."""

from collections.abc import Callable, Collection, Iterable, Iterator

from whichtests.graph import words
from whichtests.graph.lookups import Lookups
from whichtests.graph.world import File, World
from whichtests.model import paths
from whichtests.model.facts import Kind, Symbol, Trait, outline_of

UsersOfWords = Callable[[Collection[str]], set[str]]


def stale_files(old: World, new: World, changed: Collection[str], users_of: UsersOfWords) -> set[str]:
    """A superset of them, the changed files included. `users_of` may know the words of either world's links."""
    if old.layout is not new.layout and old.layout.resolution != new.layout.resolution:
        return old.tree.files.keys() | new.tree.files.keys()
    stale = set(changed)
    if old.layout is not new.layout:
        stale |= (old.layout.tests ^ new.layout.tests) | (old.layout.doctests ^ new.layout.doctests)
    moved = [path for path in changed if (path in old.tree.files) != (path in new.tree.files)]
    stale |= users_of(set(_moved_words(old, new, moved))) if moved else set()
    concerned: set[str] = set()
    if old.layout.builds or new.layout.builds:
        from whichtests.graph.namespaces.staleness import concerned_words, regrouped_files

        regrouped = regrouped_files(old, new)
        stale |= regrouped
        concerned.update(concerned_words(old, new, {*changed, *regrouped}))
    for path in changed:
        concerned.update(_interface_words(path, *(_file(world, path) for world in (old, new))))
    lookups = Lookups(old), Lookups(new)
    for path in stale:
        if path not in moved and (moved or path in concerned or words.binding(path, words.ANY_STAR) in concerned):
            concerned.update(_star_words(path, *lookups))
    return stale | users_of(concerned)


def _file(world: World, path: str) -> File | None:
    return world.file(path) if path in world.tree.files else None


def _moved_words(old: World, new: World, moved: Iterable[str]) -> Iterator[str]:
    for path in moved:
        yield paths.stem(path)
        for folder in paths.ancestors(path):
            yield f"/{folder}"
            if (folder in old.tree.folders) != (folder in new.tree.folders):
                yield paths.stem(folder)
        if paths.stem(path) in paths.FOLDER_STEMS:
            # It also decides whether the files beside it are modules of their own or parts of a package.
            folder = paths.parent(path)
            yield paths.stem(folder)
            beside = {paths.relative(other, folder).partition("/")[0] for other in new.tree.under(folder)}
            yield from map(paths.stem, beside)


def _interface_words(path: str, old: File | None, new: File | None) -> Iterator[str]:
    if _manner(old) != _manner(new):
        yield path
    if _stars(old) != _stars(new):
        yield words.binding(path, words.ANY_STAR)
    before, after = _bindings(old), _bindings(new)
    offered = _offered(old) ^ _offered(new)
    for name in before.keys() | after.keys():
        if before.get(name) != after.get(name):
            yield words.binding(path, name)
    if offered:
        yield from offered
        yield words.binding(path, words.ANY_STAR)
    if old and new and bool(old.facts.problem) != bool(new.facts.problem):
        yield words.ANY_STAR
    for name in old.symbols.keys() & new.symbols.keys() if old and new else ():
        if old and new and _behaviour(old.symbols[name]) != _behaviour(new.symbols[name]):
            yield words.behaviour(path, name)


def _manner(file: File | None) -> object:
    if file is None:
        return None
    facts = file.facts
    labels = [symbol.labels for symbol in facts.symbols if symbol.traits & Trait.FIXTURE and symbol.labels]
    return facts.lazy, facts.fallback, facts.is_its_default, bool(facts.problem), bool(facts.stars), labels


def _stars(file: File | None) -> object:
    return file and (file.facts.stars, file.facts.starred is None)


def _offered(file: File | None) -> set[str]:
    return set(outline_of(file.facts).names) if file else set()


def _bindings(file: File | None) -> dict[str, list[object]]:
    found: dict[str, list[object]] = {}
    for symbol in file.facts.symbols if file else ():
        shape = (symbol.name, symbol.kind, symbol.traits, symbol.bases, symbol.metaclass, symbol.fields)
        if symbol.kind is not Kind.TEST:
            found.setdefault(symbol.owner or symbol.name, []).append(shape)
    for name, meaning in (*file.facts.aliases.items(), *(file.facts.exports or {}).items()) if file else ():
        found.setdefault(name, []).append(meaning)
    return found


def _behaviour(symbol: Symbol) -> object:
    return symbol.result, symbol.passes, symbol.inner_passes


def _star_words(path: str, old: Lookups, new: Lookups) -> Iterator[str]:
    if not (old.world.file(path).facts.stars or new.world.file(path).facts.stars):
        return
    before, after = old.star_table(path), new.star_table(path)
    names = before.providers.keys() | after.providers.keys()
    # Listing its names, or ceasing to, changes which of its own stars a barrel passes on.
    passes_on = [bool(lookups.world.outline(path).stars) for lookups in (old, new)]
    is_all = passes_on[0] != passes_on[1]
    yield from (name for name in names if is_all or before.providers.get(name) != after.providers.get(name))
    if is_all or before.sources != after.sources or before.open != after.open:
        yield words.ANY_STAR
