"""The command `graph`."""

from pathlib import Path
from typing import Any, get_args

import click

from whichtests.advice.neighbours import neighbourhood_of
from whichtests.cli import terminal
from whichtests.cli.shared import OUTPUT_FILE, chosen_format, json_option, open_project
from whichtests.neighbourhood.findings import Direction, EdgeType, NodeType
from whichtests.neighbourhood.walking import Walk
from whichtests.views.data import as_json as json_text
from whichtests.views.neighbourhood import as_dot, as_mermaid

_NODE_TYPE = click.Choice(get_args(NodeType))


@click.command()
@click.argument("nodes", nargs=-1, required=True, metavar="NODE...")
@click.option("--depth", metavar="N", type=click.IntRange(0), default=1, help="Go up to N edges away (default: 1).")
@click.option(
    "--direction",
    type=click.Choice(get_args(Direction)),
    default="both",
    help="inbound is what uses a node, and outbound what it uses (default: both).",
)
@click.option("--edge", "edges", type=click.Choice(get_args(EdgeType)), multiple=True, help="Follow only these edges.")
@click.option("--type", "types", type=_NODE_TYPE, multiple=True, help="List only these nodes.")
@click.option("--exclude-type", "exclude_types", type=_NODE_TYPE, multiple=True, help="List none of these nodes.")
@click.option("--offset", metavar="N", type=click.IntRange(0), default=0, help="Skip the N nearest nodes.")
@click.option("--limit", metavar="N", type=click.IntRange(1), help="List at most N nodes.")
@click.option("--format", "form", type=click.Choice(["json", "mermaid", "dot"]), help="How to print (default: json).")
@json_option
@click.option("--output", "-o", type=OUTPUT_FILE, help="Write it to this file.")
def graph(nodes: tuple[str, ...], form: str | None, as_json: bool, output: Path | None, **walk: Any) -> None:
    """What is around a file or symbol: JSON, Mermaid or DOT.

    Each NODE is a file, FILE::NAME, FILE:LINE, a bare name, or an id such as method:shop/cart.py:Cart.add. Nothing
    is run.
    """
    form = chosen_format(form, as_json)
    found = neighbourhood_of(open_project(output, needs_git=False), nodes, Walk(**walk))
    if form in (None, "json"):
        terminal.write(json_text(found), output)
        return
    terminal.write(as_mermaid(found) if form == "mermaid" else as_dot(found), output)
    if len(found.nodes) < found.pagination.total:
        terminal.notify(f"Drew {len(found.nodes):,} of {found.pagination.total:,} nodes.")
