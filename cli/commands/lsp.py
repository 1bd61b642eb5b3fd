import importlib.util
from pathlib import Path

import click

from scnc.cli.common import WRONG_USAGE, Failure, path_option


@click.command("lsp")
@path_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors add it by themselves.
def command(paths: tuple[str, ...]) -> None:
    """Help a text editor with .scn files. The editor starts this; you do not need to."""
    if importlib.util.find_spec("pygls") is None:
        raise Failure('The language server needs the lsp extra. In scnc\'s folder: pip install ".[lsp]"', WRONG_USAGE)
    from scnc.frontends.lsp.server import serve

    serve([Path(path) for path in paths])
