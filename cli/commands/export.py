from pathlib import Path
from typing import Literal

import click

from scnc.cli.common import (
    WRONG_USAGE,
    Failure,
    check_page_name,
    explained,
    find_file,
    is_same_file,
    outside_packages,
    packages_option,
    parse_settings,
    path_option,
    read_file,
    set_option,
)


@click.command("export")
@click.argument("file")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False), help="The page to write. By default NAME.html, in this folder."
)
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="SEAT[=NAME]",
    help="Seat a bot here to begin with. NAME is greedy (the default), random or search.",
)
@set_option
@click.option("--seed", type=int, help="Give everyone's first game the same dice.")
@click.option("--dice", type=click.Choice(["seed", "host"]), default="seed", help="`host` asks for each roll.")
@path_option
@packages_option
def command(
    file: str,
    output: str | None,
    bots: tuple[str, ...],
    settings: tuple[str, ...],
    seed: int | None,
    dice: Literal["seed", "host"],
    paths: tuple[str, ...],
    packages: Path | None,
) -> None:
    """Write a game as one web page, which plays with no Python and no network."""
    from scnc.frontends.playing.sitting.names import Refusal
    from scnc.frontends.playing.web.exported.opening import Opening
    from scnc.frontends.playing.web.exported.packing import export
    from scnc.frontends.printing.rulebook.screen import rules_on_screen
    from scnc.runtime import Game, Program
    from scnc.runtime.stored.files import write_atomically

    path = find_file(file)
    output = output or f"{path.stem}.html"
    check_page_name(output, "game")
    if is_same_file(path, output):
        raise Failure(f"Writing to {output} would overwrite the scenario", WRONG_USAGE)
    found = read_file(str(path), paths)
    if isinstance(found, Game):
        raise Failure(f"{file} is a saved game. Export its scenario, and then Load the save in the page", WRONG_USAGE)
    program, rules = (found, {}) if isinstance(found, Program) else (found.require_program(), rules_on_screen(found))
    opening = Opening(
        program=program,
        rules=rules,
        name=f"{path.stem}.save.json",
        seed=seed,
        options=parse_settings(settings),
        dice=dice,
    )
    with explained(file):
        try:
            opening = opening.with_bots(bots)
        except (ValueError, Refusal) as error:
            raise Failure(str(error), WRONG_USAGE) from None
    with outside_packages(packages) as store:
        page = export(opening, store)
    with explained(output):
        write_atomically(output, page)
    size = f"{len(page) / 1e6:.1f} MB"
    click.echo(f"Wrote {click.format_filename(output)} ({size}). It holds every secret of the game.", err=True)
