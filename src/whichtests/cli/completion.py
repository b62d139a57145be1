"""The command `completion`, and what the shell is offered for a command's arguments."""

from copy import copy
from pathlib import Path

import click
from click.shell_completion import CompletionItem, get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
    In ~/.bashrc:   eval "$(whichtests completion bash)"
    In ~/.zshrc:    eval "$(whichtests completion zsh)"
    In config.fish: whichtests completion fish | source
    """
    root, completer = click.get_current_context().find_root(), get_completion_class(shell)
    assert completer
    # As bytes, since a shell takes no carriage returns.
    click.echo(completer(root.command, {}, "whichtests", "_WHICHTESTS_COMPLETE").source().encode())


class _Revision(click.types.StringParamType):
    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        from whichtests.git.repository import Command

        refs = Command(Path.cwd(), "for-each-ref", "--format=%(refname:short)").answer().split()
        return [CompletionItem(name) for name in ("HEAD", *refs) if name.startswith(incomplete)]


def for_completing(command: click.Command) -> click.Command:
    """A copy that knows its paths. To click they are text, since they may be globs, `FILE::NAME` or deleted files."""
    command = copy(command)
    command.params = [copy(param) for param in command.params]
    for param in command.params:
        if param.metavar == "REV":
            param.type = _Revision()
        elif param.type is click.STRING and (isinstance(param, click.Argument) or param.metavar in ("FILE", "A,B")):
            param.type = click.Path()
    if isinstance(command, click.Group):
        command.commands = {name: for_completing(inner) for name, inner in command.commands.items()}
    return command
