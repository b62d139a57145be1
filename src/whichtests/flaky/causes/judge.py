"""Picks one cause, or none."""

from msgspec.structs import replace

from whichtests.flaky.causes import environment, order, parallel, resource, timing
from whichtests.flaky.causes.suspect import Clue, Suspect, Theory

_CAUSES = (order.theories, parallel.theories, resource.theories, timing.theories, environment.theories)
_ENOUGH = 2
_LEAD = 0.25
"""By which the best theory must outweigh those of every other cause."""


def judge(suspect: Suspect) -> Theory:
    theories = sorted((one for of in _CAUSES for one in of(suspect)), key=lambda one: -one.weight)
    likely = [one for one in theories if one.weight >= _ENOUGH]
    if not likely:
        return Theory("unknown", "unknown", [])
    best = likely[0]
    rivals = {one.cause: one for one in reversed(likely) if best.weight - one.weight < _LEAD}
    if len(rivals) == 1:
        return best._replace(clues=[clue for clue in best.clues if clue.weight >= 0])
    leads = [(cause, one.clues[0].evidence) for cause, one in sorted(rivals.items())]
    return Theory(
        "unknown", "unknown", [Clue(0, replace(one, text=f"perhaps {cause}: {one.text}")) for cause, one in leads]
    )
