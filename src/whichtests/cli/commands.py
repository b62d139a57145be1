"""The menu of commands. Each is loaded when it is asked for, parses its request and hands the answer to a view."""

from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from whichtests.errors import MissingPathError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_FIRST_WORD = "whichtests.first_word"
"""What was taken for a file, but may be a mistyped command."""
_COMMANDS = {
    "select": ("selecting", "--base origin/main"),
    "run": ("running", "run --fail-fast"),
    "why": ("explaining", "why tests/test_cart.py"),
    "plan": ("plan", "plan --base main"),
    "gaps": ("gaps", "gaps coverage.xml"),
    "edge-cases": ("cases", "edge-cases shop/cart.py::Cart.add"),
    "generate": ("cases", "generate shop/cart.py --code"),
    "design": ("design", "design shop/checkout"),
    "dashboard": ("dashboard", "dashboard --output health.html"),
    "flaky": ("flaky", "flaky test-results/"),
    "review": ("review", "review tests"),
    "graph": ("graph", "graph shop/cart.py --format mermaid"),
    "record": ("recording", "record junit.xml"),
    "inspect": ("recording", "inspect junit.xml"),
    "history": ("history", "history"),
    "scan": ("indexing", "scan"),
    "validate": ("indexing", "validate"),
    "mcp": ("mcp", "mcp --root ."),
    "skill": ("mcp", "skill .claude/skills"),
    "pre-push": ("pushing", "pre-push origin"),
    "completion": ("completion", "completion zsh"),
}
"""Each with its module and an example."""


def _command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"whichtests.cli.{_COMMANDS[name][0]}"), name.replace("-", "_"))
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command = _command(cmd_name) if cmd_name in _COMMANDS else None
        if command and ctx.resilient_parsing:
            from whichtests.cli.completion import for_completing

            return for_completing(command)
        return command

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        """From the table, since click would load every command for its summary."""
        from click.shell_completion import CompletionItem

        if incomplete.startswith("-"):
            select = _command("select")
            options = select.shell_complete(click.Context(select), incomplete)
            return [*options, *click.Command.shell_complete(self, ctx, incomplete)]
        names = [CompletionItem(name) for name in _COMMANDS if name.startswith(incomplete)]
        return names or [CompletionItem(incomplete, type="file")]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing and not args:
            return super().parse_args(ctx, args)
        is_own = bool(args) and args[0] in (*_COMMANDS, "--help", "-h", "--version")
        if args == ["help"] or (args[:1] == ["help"] and args[1] in _COMMANDS):
            return super().parse_args(ctx, [*args[1:], "--help"])
        if not (is_own or ctx.resilient_parsing) and (late := _misplaced_command(args)):
            raise click.UsageError(f"put the command before its options: whichtests {late} ...")
        if args and not is_own and args[0].replace("-", "_").isidentifier():
            ctx.meta[_FIRST_WORD] = args[0]
        return super().parse_args(ctx, args if is_own else ["select", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MissingPathError as error:
            if error.name != ctx.meta.get(_FIRST_WORD):
                raise
            from difflib import get_close_matches

            near = get_close_matches(error.name, _COMMANDS, 1, 0.7)
            hint = f"did you mean `whichtests {near[0]}`?" if near else f"the commands are {', '.join(_COMMANDS)}"
            raise click.UsageError(f"no such command, file or folder: {error.name}; {hint}") from error

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS)) + 2
        with formatter.section("Commands"):
            for name, (_, example) in _COMMANDS.items():
                formatter.write_text(f"{name:<{width}}{_command(name).get_short_help_str(76 - width)}")
                formatter.write_text(f"{'':<{width}}$ whichtests {example}")


def _misplaced_command(args: list[str]) -> str | None:
    """A command's name that is neither a file nor an option's value."""
    options = [param for param in _command("select").params if isinstance(param, click.Option)]
    with_value = {name for option in options if not option.is_flag for name in option.opts}
    words = (word for before, word in pairwise(args) if word in _COMMANDS and before not in with_value)
    return next((word for word in words if not Path(word).exists()), None)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="whichtests", message="%(prog)s %(version)s")
def commands() -> None:
    """Say which tests a change affects, and run them. Without a command, this is `whichtests select`."""
