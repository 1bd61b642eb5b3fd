import sys
from pathlib import Path

import click

from scnc.cli.common import path_option, require_extra


@click.command("lsp")
@path_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors add it by themselves.
def command(paths: tuple[str, ...]) -> None:
    """Help a text editor with .scn files. The editor starts this; you do not need to."""
    require_extra("The language server", "lsp", "pygls")
    from scnc.frontends.authoring.lsp.server import serve

    sys.exit(serve([Path(path) for path in paths]))
