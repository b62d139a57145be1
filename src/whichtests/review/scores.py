"""The eight scores. Each is a share, so the counts of several projects add up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from whichtests.review.findings import DIMENSIONS, Dimension, Score, Tier
from whichtests.review.rules.hit import Hit
from whichtests.review.rules.speed import durations
from whichtests.review.rules.subjects import is_run, public_functions
from whichtests.review.rules.table import Rule
from whichtests.review.suite import Suite
from whichtests.strategy.pyramid import GUIDE

_COUNTED: dict[Dimension, str] = {
    "isolation": "tests have no finding",
    "naming": "tests have no finding",
    "fixtures": "fixtures and hooks have no finding",
    "assertions": "tests that run have no finding",
    "speed": "timed tests are within their limit",
    "determinism": "tests that run have no finding or recorded flip",
}
_NO_TESTS = "no test was found: `whichtests validate` shows where they are looked for"
_LACKING: dict[Dimension, str] = {
    "coverage": "no public source is under review: name its folder too, or give no path",
    "fixtures": "the suite has no fixture or hook: one would give it a score",
    "speed": "no durations are recorded: `whichtests run --all` or `whichtests record REPORT` gives them",
}


@dataclass
class Counts:
    levels: Counter[str] = field(default_factory=Counter)
    total: Counter[Dimension] = field(default_factory=Counter)
    faulty: Counter[Dimension] = field(default_factory=Counter)
    file_shares: list[float] = field(default_factory=list)
    reported_files: int = 0


def counts_of(suite: Suite, hits: Sequence[tuple[Rule, Hit]]) -> Counts:
    tests, running = [one.unit for one in suite.known], [one.unit for one in suite.running]
    counts = Counts(Counter(test.level for test in suite.tests))
    counts.total.update({"isolation": len(tests), "naming": len(tests), "fixtures": len(suite.fixtures)})
    counts.total.update({"assertions": len(running), "determinism": len(running)})
    counts.total["speed"] = sum(1 for _ in durations(suite))
    counts.faulty.update(dimension for dimension, _ in {(rule.dimension, id(hit.unit)) for rule, hit in hits})
    explained = {hit.path for rule, hit in hits if rule.dimension == "determinism"}
    counts.faulty["determinism"] += len(suite.evidence.flipping - explained)
    _count_files(suite, counts)
    return counts


def _count_files(suite: Suite, counts: Counts) -> None:
    evidence, reached = suite.evidence, dict[str, list[bool]]()
    measured = [one for one in evidence.coverage.values() if one.hit or one.missed]
    for one in (one for one in public_functions(evidence) if one.path not in evidence.coverage):
        reached.setdefault(one.path, []).append(is_run(evidence, one))
    counts.file_shares += [len(one.hit) / (len(one.hit) + len(one.missed)) for one in measured]
    counts.file_shares += [sum(flags) / len(flags) for flags in reached.values()]
    counts.reported_files = len(measured)


def added(parts: Iterable[Counts]) -> Counts:
    whole = Counts()
    for part in parts:
        whole.levels.update(part.levels)
        whole.total.update(part.total)
        whole.faulty.update(part.faulty)
        whole.file_shares += part.file_shares
        whole.reported_files += part.reported_files
    return whole


def tiers_of(counts: Counts) -> list[Tier]:
    total = counts.levels.total() or 1
    return [
        Tier(level, counts.levels[level], round(100 * counts.levels[level] / total), guide)
        for level, guide in GUIDE.items()
    ]


def scores_of(counts: Counts) -> dict[Dimension, Score]:
    if not counts.levels:
        return dict.fromkeys(DIMENSIONS, Score(None, _NO_TESTS))
    special = {"pyramid": _pyramid(counts), "coverage": _coverage(counts)}
    return {name: special.get(name) or _share(counts, name) for name in DIMENSIONS}


def _share(counts: Counts, name: Dimension) -> Score:
    if not counts.total["naming"] and name != "speed":
        return Score(None, "only the names of these tests are read, and not their code")
    if not (total := counts.total[name]):
        return Score(None, _LACKING.get(name, "every test is skipped: one that runs would give it a score"))
    sound = max(total - counts.faulty[name], 0)
    return Score(100 * sound // total, f"{sound:,} of {total:,} {_COUNTED[name]}")


def _pyramid(counts: Counts) -> Score:
    tiers = tiers_of(counts)
    points = sum(max(one.guide[0] - one.percent, one.percent - one.guide[1], 0) for one in tiers)
    return Score(100 - (points + 1) // 2, ", ".join(f"{one.percent}% {one.level}" for one in tiers))


def _coverage(counts: Counts) -> Score:
    if not (shares := counts.file_shares):
        return Score(None, _LACKING["coverage"])
    basis = f"{sum(share >= 0.5 for share in shares):,} of {len(shares):,} source files are at least half"
    if not counts.reported_files:
        basis += " reached, by the graph; a coverage report would be exact"
    elif graphed := len(shares) - counts.reported_files:
        basis += f" covered; {graphed:,} have no report, and go by the graph"
    else:
        basis += " covered, by the coverage report"
    return Score(int(100 * sum(shares) / len(shares)), basis)
