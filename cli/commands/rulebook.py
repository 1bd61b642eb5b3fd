import click

from scnc.cli.common import (
    WRONG_USAGE,
    Failure,
    check_page_name,
    compile_scenario,
    explained,
    is_same_file,
    path_option,
)

PARTS = ("scenario", "setup", "aid", "rules", "records", "counters", "blocks", "dice", "cards", "map", "briefs")


@click.command("rulebook")
@click.argument("file")
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False), help="The .html file to write.")
@click.option(
    "--part", "parts", multiple=True, type=click.Choice(PARTS), help="Print only this part. Give it again for more."
)
@path_option
def command(file: str, output: str, parts: tuple[str, ...], paths: tuple[str, ...]) -> None:
    """Write a kit to print: scenario card, rules, player aid, counters, cards and maps."""
    from scnc.dsl.diagnostics import printable
    from scnc.frontends.printing.kit import Kit
    from scnc.runtime.stored.files import write_atomically

    check_page_name(output, "kit", "For a PDF, open that in a browser and print it")
    if is_same_file(file, output):
        raise Failure(f"Writing to {output} would overwrite the scenario", WRONG_USAGE)
    compilation = compile_scenario(file, paths)
    if compilation.campaign is not None:
        raise Failure(f"{file} is a campaign. Make a kit of each scenario that its chapters play", WRONG_USAGE)
    kit = Kit(compilation, parts)
    if not kit.parts:
        raise Failure(f"{file} has nothing to print for {' or '.join(parts)}", WRONG_USAGE)
    with explained(output):
        write_atomically(output, kit.html())
    empty = [f"{file} has nothing to print for {part}" for part in dict.fromkeys(parts) if part not in kit.parts]
    for notice in (*kit.notices, *empty):
        click.echo(printable(notice), err=True)
    click.echo(f"Wrote {click.format_filename(output)}", err=True)
