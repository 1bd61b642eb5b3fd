import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from scnc.cli import common
from scnc.cli.common import HAS_ERRORS, WRONG_USAGE, Failure, explained

if TYPE_CHECKING:
    from scnc.frontends.terminal.saving import SaveFile
    from scnc.runtime import Game

colour_option = click.option(
    "--colour/--no-colour", "--color/--no-color", default=None, help="By default, only on a terminal."
)


@click.command("play")
@click.argument("file")
@click.option("--seed", type=int, help="The same seed and actions give the same game.")
@common.set_option
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="SEAT[=NAME]",
    help="Let a bot play this seat, or `all` of them. NAME is greedy (the default), random or search.",
)
@click.option("--dice", type=click.Choice(["seed", "host"]), help="`host` asks for each roll, to use real dice.")
@click.option("--save", type=click.Path(dir_okay=False, path_type=Path), help="Save to this file after every action.")
@click.option("--no-hide", is_flag=True, help="Leave one player's secrets on the screen when the next sits down.")
@colour_option
@common.path_option
@click.option("--web", is_flag=True, help="Play in the browser.")
@click.option("--private", is_flag=True, default=None, help="With --web: a private link for each seat.")
@click.option("--host", help="With --web: the address to listen on. Others can reach the table only if you set it.")
@click.option("--port", type=click.IntRange(0, 65535), help="With --web: the port to listen on.")
@click.option("--open/--no-open", "open_browser", default=None, help="With --web: whether to open a browser.")
def command(
    file: str,
    seed: int | None,
    settings: tuple[str, ...],
    bots: tuple[str, ...],
    dice: Literal["seed", "host"] | None,
    save: Path | None,
    no_hide: bool,
    colour: bool | None,
    paths: tuple[str, ...],
    web: bool,
    **table: Any,
) -> None:
    """Play a scenario or a built Program, or go on with a saved game."""
    from scnc.frontends.terminal.commands import Refusal
    from scnc.frontends.terminal.console import open_console
    from scnc.frontends.terminal.saving import SaveFile
    from scnc.frontends.terminal.session import Session, seat_bots
    from scnc.playtest.bots import BotError

    table = {name: value for name, value in table.items() if value is not None}
    if table and not web:
        raise Failure("--private, --host, --port and --open go with --web", WRONG_USAGE)
    path = common.find_file(file)
    with explained(file):
        game = _game(path, paths, seed, common.parse_settings(settings), dice)
        saves = SaveFile(game, path, save)
        try:
            if web:
                _serve(saves, paths=paths, bots=seat_bots(game, bots), **table)
                return
            console = open_console(common.wants_colour(sys.stdout) if colour is None else colour)
            sys.exit(0 if Session(game, console, saves, seat_bots(game, bots), not no_hide).run() else HAS_ERRORS)
        except (Refusal, BotError) as refusal:
            raise Failure(str(refusal), WRONG_USAGE) from None


def _game(
    path: Path, paths: tuple[str, ...], seed: int | None, options: dict[str, str], dice: Literal["seed", "host"] | None
) -> "Game":
    from scnc.runtime import Game

    opened = common.open_file(str(path), paths)
    if isinstance(opened, Game):
        if seed is not None or options or dice:
            raise Failure(f"{path} is a saved game, which keeps its own --seed, --set and --dice", WRONG_USAGE)
        return opened
    try:
        return Game(opened, seed, options, dice or "seed")
    except ValueError as error:
        raise Failure(str(error), WRONG_USAGE) from None


def _serve(saves: "SaveFile", **table: Any) -> None:
    try:
        from scnc.frontends.web import ServeError, serve
    except ModuleNotFoundError as missing:
        raise Failure(f"--web needs {missing.name}. Run: pip install 'scnc[web]'", WRONG_USAGE) from None

    source = saves.origin if saves.origin.suffix == ".scn" else None
    saves.check(saves.usual())
    try:
        serve(saves.game, save=saves.usual(), source=source, announce=click.echo, **table)
    except ServeError as error:
        raise Failure(str(error), WRONG_USAGE) from None
