"""What the shell offers when Tab is pressed."""

import glob
from pathlib import Path

import click
from click.shell_completion import CompletionItem, PowerShellComplete, add_completion_class

from scnc.scenarios import RULE_SETS, SCENARIOS

_FILE_PARAMETERS = ("file", "files", "save", "record", "source", "against")


def _shipped(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.scn") if not path.name.endswith(".test.scn"))


def shipped_rule_sets() -> list[str]:
    return [path.stem for path in _shipped(RULE_SETS)]


def rule_sets(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in shipped_rule_sets() if name.startswith(typed)]


class _FileName(click.types.StringParamType):
    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        """The shell's own list of files, or where that would be empty, the shipped scenarios."""
        shipped = [CompletionItem(path.name) for path in _shipped(SCENARIOS) if path.name.startswith(incomplete)]
        is_local = any(glob.iglob(glob.escape(incomplete) + "*"))
        return shipped if shipped and not is_local else [CompletionItem(incomplete, type="file")]


def completing_files(command: click.Command) -> click.Command:
    """Commands take a file as plain text, since it may name a shipped scenario. This has Tab complete it."""
    for parameter in command.params:
        if parameter.name in _FILE_PARAMETERS and parameter.type is click.STRING:
            parameter.type = _FileName()
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            completing_files(subcommand)
    return command


@add_completion_class
class _PowerShell(PowerShellComplete):
    def get_completions(self, args: list[str], incomplete: str) -> list[CompletionItem]:
        """Offered nothing, PowerShell lists the files itself. Unlike click's script, it quotes their names."""
        return [item for item in super().get_completions(args, incomplete) if item.type == "plain"]
