import json
from contextlib import suppress
from pathlib import Path

import click

from scnc.cli.common import WRONG_USAGE, Failure, explained, outside_packages, packages_option
from scnc.runtime.stored.files import write_atomically


@click.command("js")
@click.option(
    "-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write."
)
@packages_option
def command(output: Path, packages: Path | None) -> None:
    """Build the JavaScript package, which plays in a browser or in Node with no Python installed."""
    from scnc.frontends.javascript.building import NAME, package

    with explained(str(output)):
        if output.is_dir() and any(output.iterdir()) and _package_in(output) != NAME:
            raise Failure(f"{output} holds other files, which could be overwritten. Name a new folder", WRONG_USAGE)
    with outside_packages(packages) as store:
        files = package(store)
    with explained(str(output)):
        # The manifest goes first, so that a build that was cut short can be run again.
        for name in sorted(files, key=lambda name: name != "package.json"):
            (output / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(output / name, files[name])
    click.echo(
        f"Wrote {click.format_filename(output)}. Add it to a project with npm install, or serve it beside a page."
    )


def _package_in(folder: Path) -> object:
    with suppress(OSError, ValueError, AttributeError):
        return json.loads((folder / "package.json").read_bytes()).get("name")
    return None
