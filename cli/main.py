"""The `scnc` command. Each subcommand is the module of the same name, and imports its work only when run."""

import importlib
import pkgutil

import click

from scnc.cli import commands
from scnc.cli.completion import completing_files
from scnc.cli.streams import standard_streams


class _Commands(click.Group):
    def __call__(self, *args: object, **kwargs: object) -> None:
        """Where a process begins."""
        with standard_streams():
            super().__call__(*args, **kwargs)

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
