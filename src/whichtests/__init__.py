"""Say which tests a change affects, and in what order to run them."""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from whichtests.cases.findings import EdgeCases, Generation
    from whichtests.errors import WhichtestsError
    from whichtests.flaky.findings import Flakiness
    from whichtests.gaps.findings import Gaps
    from whichtests.history.library import History, Outcome
    from whichtests.library import Codebase
    from whichtests.neighbourhood.findings import Impact, Neighbourhood
    from whichtests.planning.extension import ChangedFile, ChangedFunction, Suggestion
    from whichtests.planning.findings import Plan
    from whichtests.review.findings import Review
    from whichtests.selection.findings import Explanation, Selection
    from whichtests.strategy.findings import Design

__all__ = [
    "ChangedFile",
    "ChangedFunction",
    "Codebase",
    "Design",
    "EdgeCases",
    "Explanation",
    "Flakiness",
    "Gaps",
    "Generation",
    "History",
    "Impact",
    "Neighbourhood",
    "Outcome",
    "Plan",
    "Review",
    "Selection",
    "Suggestion",
    "WhichtestsError",
]

# Loaded on first use, since every command imports this package.
_HOMES = {
    "ChangedFile": "planning.extension",
    "ChangedFunction": "planning.extension",
    "Codebase": "library",
    "Design": "strategy.findings",
    "EdgeCases": "cases.findings",
    "Explanation": "selection.findings",
    "Flakiness": "flaky.findings",
    "Gaps": "gaps.findings",
    "Generation": "cases.findings",
    "History": "history.library",
    "Impact": "neighbourhood.findings",
    "Neighbourhood": "neighbourhood.findings",
    "Outcome": "history.library",
    "Plan": "planning.findings",
    "Review": "review.findings",
    "Selection": "selection.findings",
    "Suggestion": "planning.extension",
    "WhichtestsError": "errors",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
