from pathlib import Path
from typing import Literal, Unpack

import click

from scnc.cli.common import (
    WRONG_USAGE,
    Failure,
    explained,
    find_file,
    open_file,
    parse_settings,
    path_option,
    set_option,
)
from scnc.cli.playing import PlayOptions, play, play_options


@click.command("play")
@click.argument("file")
@set_option
@click.option("--dice", type=click.Choice(["seed", "host"]), help="`host` asks for each roll, to use real dice.")
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="The file to save to after every action.")
@click.option("--watch", metavar="FILE", help="With --web and a saved game: follow the rules in this .scn file.")
@play_options
@path_option
def command(
    file: str,
    settings: tuple[str, ...],
    dice: Literal["seed", "host"] | None,
    save: Path | None,
    watch: str | None,
    seed: int | None,
    paths: tuple[str, ...],
    **options: Unpack[PlayOptions],
) -> None:
    """Play a scenario or a built Program, or go on with a saved game."""
    from scnc.frontends.playing.sitting.saving import SaveFile
    from scnc.runtime import Game

    path = find_file(file)
    game = open_file(str(path), paths)
    source = path if path.suffix == ".scn" else None
    if watch is not None:
        if not (options["web"] and isinstance(game, Game)):
            raise Failure("--watch goes with --web and a saved game. A table follows its scenario anyway", WRONG_USAGE)
        source = find_file(watch)
    with explained(file):
        if not isinstance(game, Game):
            try:
                game = Game(game, seed, parse_settings(settings), dice or "seed")
            except ValueError as error:
                raise Failure(str(error), WRONG_USAGE) from None
        elif seed is not None or settings or dice:
            raise Failure(f"{path} is a saved game, which keeps its own --seed, --set and --dice", WRONG_USAGE)
        play(SaveFile(game, path, save), paths, options, source=source)
