import json
import sys

import click

from scnc.cli.common import HAS_ERRORS, find_file, format_option, path_option, report


@click.command("check")
@click.argument("files", nargs=-1, required=True)
@format_option
@path_option
def command(files: tuple[str, ...], output_format: str, paths: tuple[str, ...]) -> None:
    """Find the mistakes in scenarios before anyone plays."""
    from scnc.compiler.pipeline import build

    compilations = {name: build(find_file(name), paths=paths, with_tests=True) for name in files}
    diagnostics = [diagnostic for compilation in compilations.values() for diagnostic in compilation.diagnostics]
    if output_format == "json":
        click.echo(json.dumps({"diagnostics": [diagnostic.to_json() for diagnostic in diagnostics]}))
    else:
        report(diagnostics, sys.stdout)
        for name, compilation in compilations.items():
            click.echo(f"{name}: {'no mistakes found' if compilation.program else 'has errors'}")
    sys.exit(HAS_ERRORS if any(compilation.program is None for compilation in compilations.values()) else 0)
