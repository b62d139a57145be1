"""The commands `mcp` and `skill`."""

import gc
from importlib.util import find_spec
from pathlib import Path

import click

from whichtests.cli import terminal
from whichtests.errors import WhichtestsError


@click.command()
@click.option(
    "--root",
    "roots",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    help="A folder whose projects may be read (default: the project around this folder).",
)
def mcp(roots: tuple[Path, ...]) -> None:
    """Serve coding agents over MCP, on stdio.

    It needs the extra, whichtests[mcp]. Its tools only read, and never run tests.
    """
    if find_spec("mcp") is None:
        raise WhichtestsError(
            "the server needs the extra whichtests[mcp]: in your clone of whichtests, run "
            "`pip install '.[mcp]'` or `pipx install --force '.[mcp]'`"
        )
    from whichtests.mcp.roots import roots_around
    from whichtests.mcp.server import serve

    # Unlike the other commands, this one lives long.
    gc.enable()
    serve(roots_around(Path.cwd(), list(roots)))


@click.command()
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
def skill(folder: Path | None) -> None:
    """Print the Agent Skill, or install it.

    With the FOLDER in which an agent keeps its skills, this writes FOLDER/whichtests/SKILL.md.
    """
    from importlib.resources import files

    text = files("whichtests").joinpath("skills", "whichtests", "SKILL.md").read_text(encoding="utf-8")
    if folder is None:
        terminal.write(text, None)
        return
    file = folder / "whichtests" / "SKILL.md"
    if file.exists() or file.is_symlink():
        raise WhichtestsError(f"{file} exists, and is never overwritten: remove it first")
    terminal.write_new(text, file)
    terminal.notify(f"Wrote {file}.")
