"""The JSON Schemas of what a tool takes and gives, made from the types."""

from typing import Any

import msgspec

from whichtests.cases.findings import EdgeCases, Generation
from whichtests.flaky.findings import Flakiness
from whichtests.gaps.findings import Gaps
from whichtests.mcp.cutting import Cut
from whichtests.mcp.tools import TOOLS
from whichtests.neighbourhood.findings import Impact, Neighbourhood
from whichtests.planning.findings import Plan
from whichtests.review.findings import Review
from whichtests.selection.findings import Explanation, Selection
from whichtests.strategy.findings import Design

_ANSWERS = {
    "select": Selection,
    "why": Explanation,
    "plan": Plan,
    "gaps": Gaps,
    "edge_cases": EdgeCases,
    "design": Design,
    "generate": Generation,
    "flaky": Flakiness,
    "review": Review,
    "get_impact": Impact,
    "query_graph": Neighbourhood,
    "get_relationships": Neighbourhood,
}


def input_schema(tool: str) -> dict[str, Any]:
    """Flat, and with one type for each argument, since some models' APIs take no more."""
    schema = _object(TOOLS[tool].arguments)
    for one in schema["properties"].values():
        if one.get("default", "") is None:
            del one["default"]
            one |= one.pop("anyOf")[0]
        for text in (one, one.get("items", {})):
            text.pop("pattern", None)
            text |= {"type": "string"} if "enum" in text else {}
    return {key: schema[key] for key in ("type", "properties", "required", "additionalProperties")}


def output_schema(tool: str) -> dict[str, Any]:
    """No key is required, since a summary or a part lacks some."""
    schema = _object(_ANSWERS[tool])
    for one in (schema, *schema["$defs"].values()):
        one.pop("required", None)
    more = {"schema": {"type": "integer"}, "notices": msgspec.json.schema(list[str])}
    if _ANSWERS[tool] is not Neighbourhood:
        more |= {"cut": {"type": "array", "items": _object(Cut)}, "rest": {"type": "string"}}
    return schema | {"properties": schema["properties"] | more}


def _object(kind: type) -> dict[str, Any]:
    """Clients want an object at the top, and not a reference to one."""
    (reference,), parts = msgspec.json.schema_components([kind])
    name = reference["$ref"].rpartition("/")[2]
    top = dict(parts[name])
    if reference["$ref"] + '"' not in msgspec.json.encode(parts).decode():
        del parts[name]
    return top | {"$defs": parts}
