"""The described types that a name stands for, in a language whose names belong to namespaces."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from whichtests.graph.namespaces.catalog import Catalog
from whichtests.model.behaviours.definitions import Class, Function, Module
from whichtests.model.behaviours.values import Outside
from whichtests.model.namespaces import Mark

_MOST_EXTENDING_TYPES = 8


class Definitions:
    def __init__(self, catalog: Catalog, described: Callable[[str], Module | None]) -> None:
        self._catalog, self._described = catalog, described
        self._joined: set[Class] = set()
        self.extensions = cache(self._extensions)

    def type(self, path: str, name: str) -> Class | Outside | None:
        """Nothing, unless it is one thing."""
        places = self._catalog.types(path, [name])
        found = {self._at(*place) for place in places}
        return found.pop() if len(found) == 1 else None if found else Outside(name)

    def _at(self, path: str, name: str) -> Class | None:
        module = self.module(path)
        found = module.definitions.get(name) if module else None
        return found if isinstance(found, Class) else None

    def _extensions(self, path: str, name: str) -> list[Function]:
        places = self._catalog.extensions(path, name)
        holders = dict.fromkeys(self._at(*place) for place in places[:_MOST_EXTENDING_TYPES])
        methods = (one.methods[name] for one in holders if one and name in one.methods)
        return [one for method in methods for one in method.overloads if one.extends]

    def module(self, path: str) -> Module | None:
        """All the parts of a type have one `Class`: the first part's, whichever file was asked for first."""
        module = self._described(path)
        for own in list(module.definitions.values()) if module else ():
            if not isinstance(own, Class) or not own.is_partial or own in self._joined:
                continue
            parts = self._catalog.parts((path, own.name))
            # Each part alone leaves it to the others to say that the type is public.
            own.is_reachable &= any(declared.marks & Mark.PUBLIC for _, declared in parts)
            self._join(own.name, sorted({other for other, _ in parts} | {path}))
        return module

    def _join(self, name: str, paths: list[str]) -> None:
        modules = list(filter(None, map(self._described, paths)))
        parts = [one for module in modules if isinstance(one := module.definitions.get(name), Class)]
        self._joined.update(parts)
        whole = parts[0]
        for part in parts[1:]:
            _add(whole, part)
        if len(modules) < len(paths):
            whole.wrapped_by = "a part that is not read"
        for module in modules:
            if name in module.definitions:
                module.definitions = {**module.definitions, name: whole}
            for function in (one for one in module.functions if one.owner in parts):
                function.owner = whole
                function.is_reachable &= whole.is_reachable


def _add(whole: Class, part: Class) -> None:
    for function in _functions(part):
        function.owner = whole
    for name, method in part.methods.items():
        _share(whole.methods.setdefault(name, method), method)
    if part.constructor and not part.constructor.is_implied:
        if whole.constructor and not whole.constructor.is_implied:
            _share(whole.constructor, part.constructor)
        else:
            whole.constructor = part.constructor
    if first := whole.initialiser:
        second = part.initialiser or replace(first, read_body=tuple)
        whole.initialiser = replace(first, read_body=lambda: first.body + second.body)
    whole.initialiser = whole.initialiser or part.initialiser
    if part.bases != whole.bases:
        # A constructor calls only the base that its own part names.
        whole.bases, whole.wrapped_by = whole.bases or part.bases, "another part"
    whole.setters |= part.setters
    whole.statics |= part.statics
    whole.defaults |= part.defaults
    whole.field_types |= part.field_types
    whole.private_fields |= part.private_fields
    whole.is_reachable &= part.is_reachable
    whole.is_abstract |= part.is_abstract
    whole.wrapped_by = whole.wrapped_by or part.wrapped_by


def _share(first: Function, second: Function) -> None:
    if first is not second:
        overloads = [*first.overloads, *second.overloads]
        for one in overloads:
            one.overloads = overloads


def _functions(part: Class) -> Iterator[Function]:
    for function in filter(None, (part.constructor, part.initialiser, *part.methods.values(), *part.setters.values())):
        yield from (function, *function.overloads)
