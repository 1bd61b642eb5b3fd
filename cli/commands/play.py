import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from scnc.cli.common import (
    HAS_ERRORS,
    WRONG_USAGE,
    Failure,
    explained,
    open_file,
    parse_settings,
    path_option,
    set_option,
    wants_colour,
)

if TYPE_CHECKING:
    from scnc.runtime import Game

colour_option = click.option(
    "--colour/--no-colour", "--color/--no-color", default=None, help="By default, only on a terminal."
)


@click.command("play")
@click.argument("file")
@click.option("--seed", type=int, help="The same seed and actions give the same game.")
@set_option
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="SEAT[=NAME]",
    help="Let a bot play this seat, or `all` of them. NAME is random (the default), greedy or search.",
)
@click.option(
    "--dice", type=click.Choice(["seed", "host"]), help="`host` asks you for each roll, so that real dice can be used."
)
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Save to this file after every action.")
@click.option(
    "--hide/--no-hide",
    default=True,
    help="Whether to clear one player's secrets from the screen before the next sits down.",
)
@colour_option
@path_option
def command(
    file: str,
    seed: int | None,
    settings: tuple[str, ...],
    bots: tuple[str, ...],
    dice: Literal["seed", "host"] | None,
    save: Path | None,
    hide: bool,
    colour: bool | None,
    paths: tuple[str, ...],
) -> None:
    """Play a scenario or a built Program, or go on with a saved game."""
    from scnc.frontends.terminal.commands import Refusal
    from scnc.frontends.terminal.console import open_console
    from scnc.frontends.terminal.saving import SaveFile
    from scnc.frontends.terminal.session import Session, seat_bots
    from scnc.playtest.bots import BotError

    with explained(file):
        game = _game(file, paths, seed, parse_settings(settings), dice)
        try:
            console = open_console(wants_colour(sys.stdout) if colour is None else colour)
            session = Session(game, console, SaveFile(game, Path(file), save), seat_bots(game, bots), bool(save), hide)
            sys.exit(0 if session.run() else HAS_ERRORS)
        except (Refusal, BotError) as refusal:
            raise Failure(str(refusal), WRONG_USAGE) from None


def _game(
    file: str, paths: tuple[str, ...], seed: int | None, options: dict[str, str], dice: Literal["seed", "host"] | None
) -> "Game":
    from scnc.runtime import Game

    opened = open_file(file, paths)
    if isinstance(opened, Game):
        if seed is not None or options or dice:
            raise Failure(f"{file} is a saved game, which keeps its own --seed, --set and --dice", WRONG_USAGE)
        return opened
    try:
        return Game(opened, seed, options, dice or "seed")
    except ValueError as error:
        raise Failure(str(error), WRONG_USAGE) from None
