"""The repository's code as the case finder sees it: each file's description, joined by the graph's look-ups."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from whichtests.graph.lookups import Lookups
from whichtests.graph.values import Is, Lead, Value
from whichtests.graph.world import World
from whichtests.languages.table import advice_module, has_behaviours, plain_source
from whichtests.model.behaviours.definitions import Alias, Definition, Function, Module
from whichtests.model.behaviours.semantics import Semantics
from whichtests.model.behaviours.values import Namespace, Outside
from whichtests.model.chains import LOAD
from whichtests.model.facts import Facts

if TYPE_CHECKING:
    from whichtests.graph.namespaces.definitions import Definitions


class WorldProgram:
    def __init__(self, world: World) -> None:
        self._world = world
        self._lookups = Lookups(world)
        self._modules: dict[str, Module | None] = {}

    def module(self, path: str) -> Module | None:
        module = self._described(path)
        return self._by_namespace.module(path) if module and self.facts(path).unit else module

    @cached_property
    def _by_namespace(self) -> "Definitions":
        from whichtests.graph.namespaces.definitions import Definitions

        return Definitions(self._world.catalog, self._described)

    def _described(self, path: str) -> Module | None:
        if path not in self._modules:
            is_readable = has_behaviours(path) and path in self._world.tree.files and not self.facts(path).problem
            source = plain_source(self._world.tree.read(path) or b"") if is_readable else None
            self._modules[path] = (
                None if source is None else advice_module(path, "describing.module").describe(path, source)
            )
        return self._modules[path]

    def facts(self, path: str) -> Facts:
        return self._world.file(path).facts

    def semantics(self, path: str) -> Semantics:
        semantics: Semantics = advice_module(path, "semantics.table").SEMANTICS
        return semantics

    def imported(self, path: str, specifier: str) -> Namespace | Outside | None:
        values = self._lookups.module(self._world.file(path), specifier)
        if values[0].kind in (Is.OUTSIDE, Is.STANDARD):
            return Outside(specifier, specifier)
        return Namespace(values[0].place) if values[0].kind in (Is.MODULE, Is.FOLDER) else None

    def exported(self, module: str, name: str) -> Definition | Namespace | Outside | None:
        return self._meant(self._exports(module, name))

    def starred(self, path: str, name: str) -> Definition | Namespace | Outside | None:
        if self.facts(path).unit:
            return self._by_namespace.type(path, name)
        leads = self._lookups.name(path, name, exported=False)
        value = leads[0][0]
        is_global = value.kind is Is.MISSING or (value.kind is Is.STANDARD and not self._world.file(path).facts.stars)
        return Outside(name) if is_global or value.name.startswith("builtins.") else self._meant(leads)

    def extensions(self, path: str, name: str) -> Sequence[Function]:
        return self._by_namespace.extensions(path, name) if self._modules.get(path) and self.facts(path).unit else ()

    def exported_type(self, module: str, name: str) -> Alias | None:
        for value, steps in self._exports(module, name):
            if value.kind is Is.SYMBOL and not steps and (described := self.module(value.place)):
                return described.types.get(value.name)
        return None

    def fixtures(self, test: str) -> Mapping[str, Function]:
        if not has_behaviours(test) or (test in self._world.tree.files and self.facts(test).unit):
            return {}
        nearest_first = [test, *self._world.resolvers.of(test).ambient(test, set())]
        modules = filter(None, map(self.module, reversed(nearest_first)))
        return {one.fixture: one for module in modules for one in module.functions if one.fixture and not one.owner}

    def _exports(self, module: str, name: str) -> list[Lead]:
        if module in self._world.tree.files:
            return self._lookups.name(module, name, exported=True)
        return self._lookups.child(Value(Is.FOLDER, module), name)

    def _meant(self, leads: list[Lead]) -> Definition | Namespace | Outside | None:
        """Nothing, unless it is one thing."""
        meanings = {lead for lead in leads if lead[1] != (LOAD,) and lead[0].kind is not Is.ORDER}
        if len(meanings) != 1:
            return None
        value, steps = meanings.pop()
        if steps:
            return None
        if value.kind in (Is.OUTSIDE, Is.STANDARD):
            return Outside(value.name, value.name.rpartition(".")[0] or value.name)
        if value.kind in (Is.MODULE, Is.FOLDER):
            return Namespace(value.place)
        module = self.module(value.place) if value.kind is Is.SYMBOL else None
        return module.definitions.get(value.name) if module else None
