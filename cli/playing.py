"""What `play` and `campaign play` share: their options, and opening the terminal or the browser table."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from scnc.cli.common import HAS_ERRORS, WRONG_USAGE, Failure, require_extra, wants_colour

if TYPE_CHECKING:
    from scnc.frontends.playing.sitting.saving import SaveFile
    from scnc.frontends.playing.terminal.console import Console

colour_option = click.option("--colour/--no-colour", default=None, help="By default, only on a terminal.")
_OPTIONS = (
    click.option("--seed", type=int, help="The same seed and actions give the same game."),
    click.option(
        "--bot",
        "bots",
        multiple=True,
        metavar="SEAT[=NAME]",
        help="Let a bot play this seat, or `all` of them. NAME is greedy (the default), random or search.",
    ),
    click.option("--no-hide", is_flag=True, help="Leave one player's secrets on the screen when the next sits down."),
    colour_option,
    click.option("--web", is_flag=True, help="Play in the browser."),
    click.option("--private", is_flag=True, help="With --web: a private link for each seat."),
    click.option("--host", help="With --web: the address to listen on. Others can reach the table only if you set it."),
    click.option("--port", type=click.IntRange(0, 65535), help="With --web: the port to listen on."),
    click.option("--no-open", is_flag=True, help="With --web: print the links, and open no browser."),
)


def play_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `seed`, and hands the rest to `play`."""
    return functools.reduce(lambda decorated, option: option(decorated), reversed(_OPTIONS), command)


def console(colour: bool | None) -> Console:
    from scnc.frontends.playing.terminal.console import open_console

    return open_console(wants_colour(sys.stdout) if colour is None else colour)


def play(
    saves: SaveFile,
    paths: Sequence[str],
    *,
    bots: Sequence[str],
    no_hide: bool,
    colour: bool | None,
    web: bool,
    on_end: Callable[[], str] | None = None,
    **table: Any,
) -> None:
    from scnc.frontends.playing.sitting.names import Refusal
    from scnc.frontends.playing.sitting.seats import requested_bots
    from scnc.frontends.playing.terminal.session import Session
    from scnc.playtest.bots import BotError

    table = {name: value for name, value in table.items() if value is not None and value is not False}
    if table and not web:
        raise Failure("--private, --host, --port and --no-open go with --web", WRONG_USAGE)
    try:
        seated = requested_bots(saves.game, bots)
        if web:
            _serve(saves, seated, paths=paths, on_end=on_end, **table)
        elif not Session(saves.game, console(colour), saves, seated, not no_hide).run():
            sys.exit(HAS_ERRORS)
    except (Refusal, BotError) as refusal:
        raise Failure(str(refusal), WRONG_USAGE) from None


def _serve(saves: SaveFile, bots: Mapping[str, str], **table: Any) -> None:
    require_extra("--web", "web", "starlette", "uvicorn")
    from scnc.frontends.playing.web.server import serve

    serve(saves, bots, announce=click.echo, **table)
