import os
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from scnc.cli.common import (
    WRONG_USAGE,
    Failure,
    check_page_name,
    explained,
    find_file,
    outside_packages,
    packages_option,
    require_extra,
)


@click.command("studio")
@click.argument("file", required=False)
@click.option(
    "--export",
    "page",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the studio as one .html page, which needs no Python and no network.",
)
@click.option("--port", type=click.IntRange(0, 65535), help="The port to listen on.  [default: the same as last time]")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@packages_option
def command(file: str | None, page: Path | None, port: int | None, no_open: bool, packages: Path | None) -> None:
    """Write, paint, check and play in one window of your browser.

    FILE is a .scn file or a folder, by default this one. The studio works only within that folder.
    """
    from scnc.dsl.diagnostics import printable
    from scnc.frontends.playing.sitting.names import Refusal

    if page is not None:
        _check_export(page, file, port)
        from scnc.frontends.studio.exporting import exported

        with outside_packages(packages) as store:
            _write(page, exported(store))
        return
    root, name = _project(file)
    require_extra("The studio", "web", "starlette", "uvicorn")
    from scnc.frontends.studio.server import StudioServer

    try:
        with outside_packages(packages) as store:
            server = StudioServer(root, store, port)
    except Refusal as refusal:
        raise Failure(str(refusal)) from None
    click.echo(printable(f"The studio for {root} is at:"))
    click.echo(f"  {server.link(name)}")
    if server.taken_port:
        click.echo(
            f"Its usual port, {server.taken_port}, is in use, perhaps by another scnc studio. Any typing that was left"
            " unsaved there returns when the studio next runs on that port."
        )
    click.echo("Your work is saved as you type. Ctrl-C stops.")
    if not no_open:
        threading.Thread(target=webbrowser.open, args=[server.link(name)], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()


def _project(file: str | None) -> tuple[Path, str | None]:
    """The folder, and the name of the file to open there."""
    path = Path(os.path.realpath(file or "."))
    if os.path.isdir(path):
        return path, None
    assert file is not None
    if not os.path.exists(path):
        find_file(file, quiet=True)  # It suggests a name, unless this is a shipped file's.
        raise Failure(f"There is no file {file} here. Run scnc studio, and take a copy from its gallery", WRONG_USAGE)
    if path.suffix.lower() != ".scn" or path.name.startswith("."):
        raise Failure(f"{file} is neither a .scn file nor a folder", WRONG_USAGE)
    return path.parent, path.name


def _check_export(page: Path, file: str | None, port: int | None) -> None:
    if file is not None or port is not None:
        raise Failure("The exported studio starts empty, and has no port. Give --export alone", WRONG_USAGE)
    check_page_name(page, "studio")


def _write(page: Path, html: str) -> None:
    from scnc.runtime.stored.files import write_atomically

    with explained(str(page)):
        write_atomically(page, html)
    click.echo(f"Wrote {click.format_filename(page)} ({len(html.encode()) / 1e6:.1f} MB). Open it in a browser.")
