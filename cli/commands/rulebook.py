import os
from pathlib import Path

import click

from scnc.cli.common import WRONG_USAGE, Failure, compile_scenario, explained, path_option


@click.command("rulebook")
@click.argument("file")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False), help="The .html file to write.")
@path_option
def command(file: str, output: str, paths: tuple[str, ...]) -> None:
    """Write a printable kit: rules in English, maps, charts, counters and players' briefs."""
    from scnc.frontends.printing.kit import kit
    from scnc.runtime.stored.files import write_atomically

    if Path(os.path.realpath(output)).suffix.lower() not in (".html", ".htm", ""):
        advice = "Choose a name that ends in .html. For a PDF, open that in a browser and print it"
        raise Failure(f"The kit is a web page, so it cannot be written to {output}. {advice}", WRONG_USAGE)
    if os.path.exists(output) and os.path.exists(file) and os.path.samefile(file, output):
        raise Failure(f"Writing to {output} would overwrite the scenario", WRONG_USAGE)
    compilation = compile_scenario(file, paths)
    if compilation.campaign is not None:
        raise Failure(f"{file} is a campaign. Make a kit of each scenario that its chapters play", WRONG_USAGE)
    page = kit(compilation)
    with explained(output):
        write_atomically(output, page)
    click.echo(f"Wrote {click.format_filename(output)}", err=True)
