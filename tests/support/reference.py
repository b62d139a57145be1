"""docs/reference.md, made from the commands, the settings and the answers. scripts/write-reference saves it."""

from collections.abc import Iterator

import click
from msgspec import NODEFAULT, inspect, json

from whichtests.cases.findings import EdgeCases, Generation
from whichtests.cli.commands import commands
from whichtests.config import Settings
from whichtests.execution.findings import RunReport
from whichtests.execution.report_findings import Inspection, Merging, Recording
from whichtests.flaky.findings import Flakiness
from whichtests.gaps.findings import CoverageInspection, Gaps
from whichtests.github.findings import Delivery
from whichtests.history.overview import Overview, Past
from whichtests.history.pruning import Pruning
from whichtests.neighbourhood.findings import Neighbourhood
from whichtests.planning.findings import Plan
from whichtests.review.findings import Review
from whichtests.selection.findings import Explanation, Selection
from whichtests.selection.validation import IndexSize, Validation
from whichtests.strategy.findings import Design

ANSWERS = {
    "select": Selection,
    "run": RunReport,
    "why": Explanation,
    "plan": Plan,
    "plan --pr, under pull_request": Delivery,
    "gaps": Gaps,
    "edge-cases": EdgeCases,
    "generate": Generation,
    "design": Design,
    "flaky": Flakiness,
    "review": Review,
    "graph": Neighbourhood,
    "record": Recording,
    "inspect, of results": Inspection,
    "inspect, of coverage": CoverageInspection,
    "history show": Overview,
    "history show TEST": Past,
    "history merge": Merging,
    "history prune": Pruning,
    "scan": IndexSize,
    "validate": Validation,
}
_INTRODUCTION = """# Reference

Every [command](#commands), [setting](#settings) and [JSON key](#json). `scripts/write-reference` makes this page
from the code, and a test fails when they differ.

Results go to stdout, and messages to stderr. The exit status is 0 for an answer, even "nothing to run"; 1 when tests
or a check that you asked for failed; and 2 for a wrong request or input.
"""
_OF_SETTINGS = "[Settings](settings.md) says where they live and what they mean.\n"
_OF_JSON = """Each answer also holds `"schema": 1`. Paths are relative to the repository's root, with
forward slashes. Later releases may add keys and values, and remove none.
"""
_PLAIN = {inspect.StrType: "text", inspect.IntType: "integer", inspect.FloatType: "number", inspect.BoolType: "boolean"}


def all_commands(group=commands, path=()) -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from all_commands(command, (*path, name))
        elif not command.hidden:
            yield " ".join((*path, name)), command


def reference() -> str:
    parts = [_INTRODUCTION, "## Commands\n", *(_command(*one) for one in all_commands())]
    rows = ["| Key | Value | Default |", "|---|---|---|", *_settings(inspect.type_info(Settings), "")]
    parts += ["## Settings\n", _OF_SETTINGS, "\n".join(rows) + "\n", "## JSON\n", _OF_JSON]
    for name, answer in ANSWERS.items():
        rows = ["| Object | Keys |", "|---|---|", *_objects(inspect.type_info(answer), "", {})]
        parts += [f"### JSON of {name}\n", "\n".join(rows) + "\n"]
    return "\n".join(parts)


def _command(name, command):
    context = click.Context(command)
    usage = " ".join(word for word in command.collect_usage_pieces(context) if word != "[OPTIONS]")
    records = filter(None, (one.get_help_record(context) for one in command.params if isinstance(one, click.Option)))
    rows = [f"| `{_cell(flag)}` | {_cell(text)} |" for flag, text in records]
    table = "\n".join(["", "| Option | Meaning |", "|---|---|", *rows, ""]) if rows else ""
    return f"### {f'{name} {usage}'.strip()}\n\n{command.get_short_help_str(200)}\n{table}"


def _cell(text):
    return text.replace("|", "\\|")


def _inner(kind, path):
    """The objects inside a value, each with its path."""
    if isinstance(kind, inspect.StructType):
        yield kind, path
    elif isinstance(kind, inspect.CollectionType):
        yield from _inner(kind.item_type, f"{path}[]")
    elif isinstance(kind, inspect.DictType):
        yield from _inner(kind.value_type, f"{path}.NAME")
    elif isinstance(kind, inspect.UnionType):
        for one in kind.types:
            yield from _inner(one, path)


def _described(kind):
    if isinstance(kind, inspect.UnionType):
        return " or ".join(map(_described, kind.types))
    if isinstance(kind, inspect.LiteralType | inspect.EnumType):
        values = kind.values if isinstance(kind, inspect.LiteralType) else [one.value for one in kind.cls]
        return "/".join(json.encode(value).decode() for value in values)
    if isinstance(kind, inspect.TupleType):
        return f"[{', '.join(map(_described, kind.item_types))}]"
    if isinstance(kind, inspect.CollectionType):
        return f"[{_described(kind.item_type)}]"
    if isinstance(kind, inspect.DictType):
        return f"{{NAME: {_described(kind.value_type)}}}"
    return {**_PLAIN, inspect.NoneType: "null", inspect.StructType: "object"}.get(type(kind), "any")


def _objects(kind, path, seen):
    shown = f"`{path}`" if path else "The answer"
    if kind.cls in seen:
        yield f"| {shown} | As {seen[kind.cls]} |"
        return
    seen[kind.cls] = shown
    yield f"| {shown} | {', '.join(f'`{one.encode_name}` {_described(one.type)}' for one in kind.fields)} |"
    for field in kind.fields:
        for inner, inner_path in _inner(field.type, f"{path}.{field.encode_name}".removeprefix(".")):
            yield from _objects(inner, inner_path, seen)


def _settings(kind, path):
    for field in kind.fields:
        name = f"{path}.{field.encode_name}".removeprefix(".")
        if tables := list(_inner(field.type, name)):
            yield from (row for table in tables for row in _settings(*table))
        else:
            default = f"`{json.encode(field.default).decode()}`" if field.default not in (NODEFAULT, None, ()) else ""
            value = _described(field.type).removesuffix(" or null")
            yield f"| `{name}` | {value} | {'Required' if field.required else default} |"
