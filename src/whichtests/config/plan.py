"""The keys of the `[plan]` table, and what each must hold."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Words = Annotated[str, Meta(pattern=r"\S")]
Globs = Annotated[tuple[Words, ...], Meta(min_length=1)]


class LayerSetting(Struct, frozen=True, forbid_unknown_fields=True):
    files: Globs
    level: Literal["unit", "integration", "e2e", "none"] | None = None
    """If it is left out, that of the default layer of the same name, or else `unit`."""
    kind: Words | None = None


class PatternSetting(Struct, frozen=True, forbid_unknown_fields=True):
    match: Words
    """A regular expression, searched for in each added line."""
    files: tuple[Words, ...] = ()
    level: Literal["unit", "integration", "e2e", "chatbot"] = "unit"
    priority: Literal["CRIT", "HIGH", "MED", "LOW"] = "MED"
    input: Words | None = None
    """For a chatbot, the user's message."""
    expected: Words | None = None


class AnalystSetting(Struct, frozen=True, forbid_unknown_fields=True):
    """One that the model plays. `files` and `match` are its trigger."""

    brief: Annotated[str, Meta(pattern=r"\S", max_length=4000)]
    files: tuple[Words, ...] = ()
    match: Words | None = None


class PlanSettings(Struct, frozen=True, forbid_unknown_fields=True):
    size: Literal["small", "medium", "large", "dynamic"] = "dynamic"
    layers: dict[str, LayerSetting] = {}
    patterns: dict[str, PatternSetting] = {}
    analysts: Annotated[dict[Words, AnalystSetting], Meta(max_length=20)] = {}
    """Bounded, since each is a request that the user pays for, and the repository may be a stranger's."""
    one_way_doors: tuple[Words, ...] = ()
    replace: tuple[Literal["layers", "patterns", "one_way_doors"], ...] = ()
    """The keys whose defaults are dropped. The others add to theirs."""
    escalation: Words = "This change is hard to undo: ask for an escalated review before merging."
    conversations: Words | None = None
    """The folder of the chatbot's saved good conversations."""
    output_dir: Annotated[str, Meta(pattern=r"\A(?!\s*\Z)[^\x00-\x1f]+\Z")] = "state/quality/test-plans"
    agents: tuple[Words, ...] = ("Claude", "Codex", "Mercury", "Copilot")


_LEVELS = '"unit", "integration", "e2e" or'
EXPECTED_OF_PLAN = {
    "size": '"small", "medium", "large" or "dynamic"',
    "layers": "a table for each layer, headed like [plan.layers.billing]",
    "patterns": "a table for each pattern, headed like [plan.patterns.search]",
    "analysts": "a table for each of at most 20 analysts, headed like [plan.analysts.money]",
    "one_way_doors": 'a list of globs, such as ["db/schema.sql"]',
    "replace": 'a list with any of "layers", "patterns" and "one_way_doors"',
    "escalation": 'a sentence, such as "Ask the data team to review this."',
    "conversations": 'a folder in the repository, such as "chatbot/good-conversations"',
    "output_dir": 'a folder, such as "state/quality/test-plans"',
    "agents": 'a list of names, such as ["Claude", "Codex"]',
}
EXPECTED_OF_LAYER = {
    "files": 'a list of globs, such as ["src/billing/**"]',
    "level": f'{_LEVELS} "none"',
    "kind": 'a few words, such as "smoke run"',
}
EXPECTED_OF_PATTERN = {
    "match": r"a regular expression in single quotes, such as 'search\('",
    "files": EXPECTED_OF_LAYER["files"],
    "level": f'{_LEVELS} "chatbot"',
    "priority": '"CRIT", "HIGH", "MED" or "LOW"',
    "input": 'text, such as "a query with no results"',
    "expected": 'text, such as "an empty list"',
}
EXPECTED_OF_ANALYST = {
    "brief": 'up to 4,000 characters on what to look for, such as "Check how amounts are rounded."',
    "files": EXPECTED_OF_LAYER["files"],
    "match": EXPECTED_OF_PATTERN["match"],
}
OWN_ANALYSTS = ("coverage", "concurrency", "security")
