"""Answers `graph`, and what an edit to one node would affect."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec.structs import replace

from whichtests.advice.targets import find_name, split_target
from whichtests.advice.workshop import Workshop, in_workshop
from whichtests.errors import WhichtestsError
from whichtests.graph.delta import Delta, How, Seed
from whichtests.languages.table import is_code
from whichtests.model.changes import Base, Comparison
from whichtests.neighbourhood.findings import Affected, Impact, Neighbourhood
from whichtests.neighbourhood.impact import groups, symbols_in
from whichtests.neighbourhood.places import Place, split_id
from whichtests.neighbourhood.relations import Relations, Stored
from whichtests.neighbourhood.walking import Walk, neighbourhood
from whichtests.project import Project, Request
from whichtests.selection.by_proximity import often_with
from whichtests.selection.evidence import Evidence, Graph
from whichtests.selection.findings import SHOULD, SelectedTest
from whichtests.selection.narrowing import Narrowing
from whichtests.selection.picks import Picks
from whichtests.selection.selecting import Selector
from whichtests.selection.why import is_by_name


def neighbourhood_of(project: Project, names: Sequence[str], walk: Walk) -> Neighbourhood:
    if not names:
        raise WhichtestsError("name at least one file or symbol to start from")

    def answer(workshop: Workshop) -> Neighbourhood:
        relations = _relations(workshop)
        return neighbourhood(relations, [_find(workshop, relations, one) for one in names], walk)

    return in_workshop(project, answer)


def impact_of(project: Project, name: str) -> Impact:
    """The tests come from selection, which follows much that the named edges leave out."""

    def answer(workshop: Workshop) -> tuple[Place, Impact]:
        relations = _relations(workshop)
        target = _find(workshop, relations, name)
        found = Impact(relations.places.id_of(target), groups(relations, workshop.world, target), [])
        if not target.name:
            return target, found
        picks = _picks(workshop, [target, *symbols_in(relations, target)])
        return target, replace(_with_tests(found, _beyond_namesakes(picks)), unknowns=picks.unknowns)

    target, found = in_workshop(project, answer)
    if target.name:
        return found
    selection = project.select(Request(files=[str(project.source.root / target.path)]), Narrowing())
    return replace(_with_tests(found, selection.tests), unknowns=selection.unknowns)


def _find(workshop: Workshop, relations: Relations, text: str) -> Place:
    """Takes a function as `edge-cases` does, too: by a line, or by its bare name."""
    meanings, tree = workshop.project.source.meanings, workshop.world.tree
    if not any(not path or path in tree.files or path in tree.folders for path in meanings(text)):
        if not is_code(text) and all(map(str.isidentifier, text.split("."))) and not tree.named(text):
            text = "::".join(find_name(workshop, text))
        elif not split_id(text)[0]:
            text = "::".join(filter(None, split_target(text)))
    return relations.places.find(text, meanings)


def _relations(workshop: Workshop) -> Relations:
    index, source = workshop.index, workshop.project.source
    head = source.commit("HEAD")

    def changed_with(path: str) -> dict[str, int]:
        return often_with(index.changed_together(head, [path], source.recent_commits), path) if head else {}

    stored = Stored(workshop.imports, index.links.link, index.links.owners_of_edges_into, changed_with)
    return Relations(workshop.world, stored)


def _picks(workshop: Workshop, symbols: Sequence[Place]) -> Picks:
    """As if these symbols of one file had been edited."""
    world, delta = workshop.world, Delta()
    for path, name in symbols:
        delta.add(Seed(path, name, How.CHANGED))
    graph = Graph(delta, workshop.imports, workshop.index.links.edges_into)
    unchanged = Comparison(Base("", ""), world.tree, world.tree, ())
    settings = replace(workshop.project.settings, granularity="symbol")
    return Selector(Evidence(unchanged, world, world, settings, graph, (symbols[0].path,), {})).picks


def _beyond_namesakes(picks: Picks) -> list[SelectedTest]:
    """To be named after a file is no sign of using one symbol in it."""
    tied = set(picks.ways).union(*(tests for _, reason, tests in picks.causes if not is_by_name(reason)))
    tests = (test for chosen in picks.chosen.values() for test in chosen.values())
    return [test for test in tests if test.path in tied or not is_by_name(test.reason)]


def _with_tests(found: Impact, tests: Iterable[SelectedTest]) -> Impact:
    affected: dict[str, Affected] = {}
    for test in sorted(tests, key=attrgetter("tier", "path")):
        if test.tier <= SHOULD:
            affected.setdefault(test.path, Affected(f"file:{test.path}", test.path, test.reason))
    return replace(found, impact=replace(found.impact, tests=list(affected.values())))
