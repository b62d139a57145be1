"""Which of a suite's sources hold tests, their own or inherited."""

import re

from msgspec.structs import replace

from whichtests.graph.namespaces.catalog import Catalog
from whichtests.model.facts import TITLE
from whichtests.model.namespaces import PAGE, Declared, Mark
from whichtests.model.suites import Suite

_NAMED_AS_TESTS = re.compile(r"(Tests?|Specs?|Facts)$")
_MAKES_A_TEST = re.compile(r"(Fact|Theory|TestMethod|Test)Attribute")


def with_tests(suite: Suite, catalog: Catalog) -> Suite:
    classes = {path: names for path in suite.sources if (names := _holders(path, catalog))}
    return replace(suite, tests=tuple(sorted({*suite.tests, *classes})), classes=classes)


def _holders(path: str, catalog: Catalog) -> tuple[str, ...]:
    if (unit := catalog.units.get(path)) is None:
        return ()
    holders = [one for one in unit.declared if one.name != PAGE and _holds_tests(path, one, catalog)]
    names = [f"{one.namespace}.{one.name.replace('.', '+')}".removeprefix(".") for one in holders]
    # The names in a file that could not be parsed are guesses, so its whole project has to run.
    is_unsure = any(one.marks & Mark.ANYWHERE for one in holders)
    return tuple(dict.fromkeys([*names, *(TITLE + title for title in unit.test_titles), *[TITLE] * is_unsure]))


def _holds_tests(path: str, declared: Declared, catalog: Catalog) -> bool:
    if declared.marks & Mark.STATIC and _has_own_tests(declared, catalog):
        return True
    if declared.marks & Mark.ABSTRACT or not (declared.bases or declared.marks & Mark.HAS_TESTS or declared.attributes):
        return False
    if len(catalog.named(declared.name.rpartition(".")[2])) > 1 and any(
        one.marks & Mark.ABSTRACT and not one.marks & Mark.GENERIC for _, one in catalog.parts((path, declared.name))
    ):
        return False
    if _has_own_tests(declared, catalog):
        return True
    ancestors = catalog.ancestor_names(declared.bases)
    inherits = any(_has_own_tests(one, catalog) for name in ancestors for _, one in catalog.named(name))
    # A package may supply tests to inherit.
    has_outside_base = any(
        _NAMED_AS_TESTS.search(name.removesuffix("Base")) and not catalog.named(name) for name in ancestors
    )
    return inherits or (has_outside_base and bool(_NAMED_AS_TESTS.search(declared.name)))


def _has_own_tests(declared: Declared, catalog: Catalog) -> bool:
    """An attribute of the project's own may derive from one that makes a test."""
    if declared.marks & Mark.HAS_TESTS:
        return True
    derived = catalog.ancestor_names(name + ending for name in declared.attributes for ending in ("", "Attribute"))
    return any(map(_MAKES_A_TEST.fullmatch, derived))
