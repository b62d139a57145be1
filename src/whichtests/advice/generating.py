"""Answers `generate`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from whichtests.advice.edge_cases import unreached_in
from whichtests.advice.placement import place
from whichtests.advice.targets import find_target
from whichtests.advice.workshop import Workshop
from whichtests.cases.finder import Case, Findings, find_all
from whichtests.cases.findings import Generation, ProposedTest
from whichtests.cases.following.trace import RECEIVER
from whichtests.cases.traits.scanning import traits_of
from whichtests.errors import WhichtestsError
from whichtests.languages.table import advice_module, has_behaviours, language_of
from whichtests.model.behaviours.definitions import Function
from whichtests.model.behaviours.scenarios import Assignment, Heading, Scenario, Todo


def generate_for(workshop: Workshop, text: str, *, wants_code: bool, destination: str | None) -> Generation:
    target = find_target(workshop, text)
    path, functions = target.module.path, target.functions
    if len(functions) > 1:
        functions = [one for one in functions if not traits_of(one, target.module).is_trivial] or functions
    if not target.name:
        functions = [one for one in functions if one.is_reachable or one.route] or functions
    if not functions:
        hint = f": name a private one, as in {path}::{private[0].name}" if (private := target.module.functions) else ""
        raise WhichtestsError(f"{path} has no public function or method{hint}")
    if destination and (language_of(destination) != language_of(path) or not has_behaviours(destination)):
        raise WhichtestsError(f"{destination} cannot hold tests of {path}: give it that language's extension")
    placement = place(workshop, path, [one.name for one in functions], destination)
    destination = destination or placement.destination
    writer = advice_module(path, "writing.tests")
    assignment = Assignment(
        scenarios=[],
        destination=destination,
        runner=placement.runner,
        project=placement.project,
        models=placement.models,
        tree=workshop.world.tree,
        resolver=workshop.world.resolvers.of(path),
        program=workshop.program,
    )
    fixtures = workshop.program.fixtures(destination) if writer.takes_fixtures(assignment) else {}
    # Only those that a new file there can ask for.
    workshop.shared.fixtures = {name: one for name, one in fixtures.items() if one.path != destination}
    pairs = [pair for findings in find_all(workshop.shared, functions) for pair in _tests(findings)]
    assignment = replace(assignment, scenarios=[scenario for scenario, _ in pairs])
    obstacles = writer.obstacles(assignment) if pairs else {}
    tests = [structs.replace(test, todo=obstacles.get(index, test.todo)) for index, (_, test) in enumerate(pairs)]
    exists = placement.destination in placement.own
    written = writer.write_tests(assignment) if wants_code or exists else None
    return Generation(destination, exists, placement.runner, tests, written)


def _tests(findings: Findings) -> Iterator[tuple[Scenario, ProposedTest]]:
    function, titles, cases = findings.function, Counter[str](), list(_worth_writing(findings.cases))
    if findings.obstacle:
        yield _without_input(function, Heading.HAPPY, "handles ordinary input", findings.obstacle, function.line)
    for heading in Heading:
        for case in (one for one in cases if one.heading is heading):
            titles[case.title] += 1
            yield _test(case, case.title if titles[case.title] == 1 else f"{case.title} ({titles[case.title]})")
        for one in unreached_in(findings) if heading is Heading.ERROR else ():
            title = f"raises {one.error} at line {one.line}"
            yield _without_input(function, heading, title, "no input was found that gets there", one.line)


def _worth_writing(cases: list[Case]) -> Iterator[Case]:
    """Ordinary inputs that all stop short at the same place make one todo."""
    stops: set[str] = set()
    for case in cases:
        is_vague = case.heading is Heading.HAPPY and not case.is_known
        if not (is_vague and case.outcome in stops):
            stops |= {case.outcome} if is_vague else set()
            yield case


def _test(case: Case, title: str) -> tuple[Scenario, ProposedTest]:
    scenario = Scenario(
        title=title,
        heading=case.heading,
        function=case.function,
        receiver=case.arguments.get(RECEIVER),
        arguments={name: value for name, value in case.arguments.items() if name != RECEIVER},
        expected=case.expected,
    )
    return scenario, ProposedTest(
        symbol=case.function.name,
        heading=case.heading,
        title=title,
        call=case.call,
        expected=case.outcome,
        rationale=case.rationale,
        unguarded=case.unguarded,
        todo=case.expected.reason if isinstance(case.expected, Todo) else "",
        file=case.path,
        line=case.line,
    )


def _without_input(
    function: Function, heading: Heading, title: str, reason: str, line: int
) -> tuple[Scenario, ProposedTest]:
    scenario = Scenario(
        title=title,
        heading=heading,
        function=function,
        receiver=None,
        arguments={},
        expected=Todo(reason),
        has_input=False,
    )
    return scenario, ProposedTest(
        function.name, heading, title, "", "not known", reason, False, reason, function.path, line
    )
