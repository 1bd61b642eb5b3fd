"""The `scnc` command. Each subcommand is the module of the same name, and imports its work only when run."""

import importlib
import io
import pkgutil
import sys

import click

from scnc.cli import commands
from scnc.cli.completion import completing_files


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.removesuffix("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if module.name.removesuffix("_") == cmd_name:
                command: click.Command = importlib.import_module(f"{commands.__name__}.{module.name}").command
                return completing_files(command)
        return None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="scnc")
def main() -> None:
    """Write, check and play board-wargame scenarios.

    A bare file name that is not in this folder, such as two_towers.scn, means the shipped scenario.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console may not know every script that a scenario uses.
