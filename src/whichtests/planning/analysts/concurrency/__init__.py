"""Tests of changed code that overlaps with itself or with other work: races, locks, lost errors, timers and queues."""

from collections.abc import Iterator

from whichtests.planning.analysts.concurrency import errors, locks, races, schedules
from whichtests.planning.analysts.concurrency.scene import Scene
from whichtests.planning.analysts.reading import shipped
from whichtests.planning.subject import Finding, Subject

_RULES = (
    races.in_memory,
    races.in_storage,
    locks.order,
    locks.reentry,
    locks.releases,
    locks.contention,
    errors.swallowed,
    errors.unwatched,
    errors.unawaitable,
    errors.joined,
    schedules.timers,
    schedules.stopped_timers,
    schedules.deadlines,
    schedules.blocking,
    schedules.waits,
    schedules.capacity,
    schedules.unfinished,
)


def applies(subject: Subject) -> bool:
    return any(touched.traits.concurrency for touched, _ in shipped(subject)) or any(analyse(subject))


def analyse(subject: Subject) -> Iterator[Finding]:
    for touched, module in shipped(subject):
        scene = Scene(touched, module)
        first: dict[str, Finding] = {}
        for finding in (one for rule in _RULES for one in rule(scene)):
            first.setdefault(finding.title, finding)
        yield from first.values()
