"""The tools, in the order in which they are listed."""

from typing import Any, NamedTuple

import msgspec

import whichtests.mcp.arguments as takes
from whichtests.errors import WhichtestsError

INSTRUCTIONS = """\
whichtests reads a repository's source and never runs it. Every answer is about the files as they are now.
After an edit, call `select` and run its `commands.quick`, not the whole suite. If a test fails, call `why`.
Before writing tests, call `plan` for a change or `edge_cases` for a function. Before changing shared code, call \
`get_impact`. An answer that has `cut` is incomplete, and says how to get the rest."""


class Tool(NamedTuple):
    title: str
    arguments: type[takes.Arguments]
    details: tuple[str, ...]
    """The keys that a summary leaves out, each with the keys above it."""
    description: str

    def parse(self, given: dict[str, Any]) -> takes.Arguments:
        """Many clients send null for an argument that is left out."""
        try:
            return msgspec.convert({key: value for key, value in given.items() if value is not None}, self.arguments)
        except msgspec.ValidationError as error:
            raise WhichtestsError(f"{error}. {self._remedy(str(error))}") from error

    def _remedy(self, complaint: str) -> str:
        fields = msgspec.structs.fields(self.arguments)
        for field in (one for one in fields if f"`$.{one.encode_name}" in complaint):
            schema = msgspec.json.schema(field.type)
            if choices := schema.get("items", schema).get("enum"):
                return f"The choices are {', '.join(choices)}"
        return f"The arguments are {', '.join(one.encode_name for one in fields)}"


_COUNTS = ("lines", "uncovered_lines", "branches", "uncovered_branches")
_OF_NODES = ("nodes.name", "nodes.path", "nodes.line", "nodes.endLine")
TOOLS = {
    "select": Tool(
        "Select tests",
        takes.Select,
        ("commands.full", "tests.runner", "tests.project"),
        "The tests that the current change affects, with the reason for each. Call it after editing, and run "
        "`commands.quick` from the project's folder in place of the whole suite: it covers tiers 1 and 2. Tier 3 is "
        "only related. `gaps` are changed symbols that no test reaches, and `unknowns` what could not be analysed. By "
        "default the change is everything since the fork from the default branch, with uncommitted edits.",
    ),
    "why": Tool(
        "Explain a test",
        takes.Why,
        ("unreached.loaded_through", "others.unreached"),
        "Which changes could have broken a test, each with its chain of calls; or why the test was not selected. "
        "`flips` counts how often its verdict changed on unchanged code.",
    ),
    "plan": Tool(
        "Plan missing tests",
        takes.Plan,
        ("files.symbols", "analysts", "dropped", "tests", "commands", "proposals.analyst", "deferred.analyst"),
        "The tests that the current change still needs, by priority, each with an input, the expected result and the "
        "test file to put it in. Call it before finishing a change. With `files`, it plans for those files in whole.",
    ),
    "gaps": Tool(
        "Find untested functions",
        takes.Gaps,
        tuple(f"gaps.{key}" for key in ("end_line", "risk", "complexity", "dependents", "commits", *_COUNTS)),
        "The untested functions that matter most, riskiest first, by a coverage report or else by the graph.",
    ),
    "edge_cases": Tool(
        "Find edge cases",
        takes.EdgeCases,
        ("cases.input", "cases.file"),
        "The inputs at which one function's code changes or breaks: its limits, errors and empty values, each with a "
        "call and its outcome. `unguarded` marks an input that the code does not handle, and so a likely bug.",
    ),
    "design": Tool(
        "Design a test strategy",
        takes.Design,
        ("surface", "mutation"),
        "A test strategy for some modules or a feature: the cases that existing tests lack, by level and priority, "
        "with properties and tools.",
    ),
    "generate": Tool(
        "Generate tests",
        takes.Generate,
        ("cases",),
        "Test code for a file or function, in the manner of the project's own tests, for the file `destination`. It "
        "writes nothing. Assertions state what the code does now, and what the source does not fix is a todo.",
    ),
    "flaky": Tool(
        "Find flaky tests",
        takes.Flaky,
        tuple(f"{group}.verdicts" for group in ("flaky", "always_failing", "regressions", "fixed")),
        "The flaky tests in recorded runs or reports, each with its cause, a fix and a command that confirms it. It "
        "tells them from regressions and from tests that always fail. Without `runs`, it had nothing to go by.",
    ),
    "review": Tool(
        "Review the test suite",
        takes.Review,
        ("projects", "findings.fingerprint", "findings.dimension", "findings.remedy"),
        "An audit of tests: what to mend first, scores out of 100, and findings such as missing assertions, sleeps "
        "and shared state. Give `files` to check tests that you have just written.",
    ),
    "get_impact": Tool(
        "Get the impact of an edit",
        takes.GetImpact,
        tuple(f"impact.{group}.reason" for group in ("tests", "docs", "code", "other")),
        "What an edit to one file or symbol would affect, nearest first: the tests to run, the docs that name it, the "
        "code that depends on it, and other files. Give `filePath` or `nodeId`. `detailed` adds each one's reason.",
    ),
    "query_graph": Tool(
        "Query the code graph",
        takes.QueryGraph,
        _OF_NODES,
        "The files and symbols within some edges of the root nodes, nearest first, in pages. An edge is on the page "
        "of the later of its nodes. An `inferred` one rests on a method's name alone. `detailed` adds lines.",
    ),
    "get_relationships": Tool(
        "Get a node's relationships",
        takes.GetRelationships,
        _OF_NODES,
        "What is around one file or symbol: its callers and callees, importers and imports, members, and the files "
        "that change with it. Paged like `query_graph`.",
    ),
}
