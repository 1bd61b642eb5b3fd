"""What `play` and `campaign play` share: their options, and opening the terminal or the browser table."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

import click

from scnc.cli.common import HAS_ERRORS, WRONG_USAGE, Failure, require_extra, wants_colour

if TYPE_CHECKING:
    from scnc.frontends.playing.sitting.saving import SaveFile
    from scnc.frontends.playing.terminal.console import Console
    from scnc.frontends.playing.web.rulebook import Rulebook

colour_option = click.option("--colour/--no-colour", default=None, help="By default, only on a terminal.")
_OPTIONS = (
    click.option("--seed", type=int, help="The same seed and actions give the same game."),
    click.option(
        "--bot",
        "bots",
        multiple=True,
        metavar="SEAT[=NAME]",
        help="Let a bot play this seat, or `all` of them. NAME is greedy (the default), random, search or none.",
    ),
    click.option("--no-hide", is_flag=True, help="Leave one player's secrets on the screen when the next sits down."),
    colour_option,
    click.option("--web", is_flag=True, help="Play in the browser."),
    click.option("--private", is_flag=True, help="With --web: a private link for each seat."),
    click.option("--host", help="With --web: the address to listen on. Others can reach the table only if you set it."),
    click.option("--port", type=click.IntRange(0, 65535), help="With --web: the port to listen on."),
    click.option("--no-open", is_flag=True, help="With --web: print the links, and open no browser."),
)


class PlayOptions(TypedDict):
    """The values of the options above, but for `seed`."""

    bots: Sequence[str]
    no_hide: bool
    colour: bool | None
    web: bool
    private: bool
    host: str | None
    port: int | None
    no_open: bool


def play_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `seed`, and hands the rest to `play`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def console(colour: bool | None) -> Console:
    if colour is None:
        colour = wants_colour(sys.stdout)
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty():
        from scnc.frontends.playing.terminal.prompting import Terminal

        return Terminal(colour)
    from scnc.frontends.playing.terminal.console import Console

    return Console(colour)


def play(
    saves: SaveFile,
    paths: Sequence[str],
    options: PlayOptions,
    on_end: Callable[[], str] | None = None,
    source: Path | None = None,
    rulebook: Rulebook | None = None,
) -> None:
    """`source` is the file that a browser table follows. With none, it shows the `rulebook`."""
    from scnc.frontends.playing.sitting.names import Refusal
    from scnc.frontends.playing.sitting.seats import requested_bots
    from scnc.frontends.playing.terminal.session import Session
    from scnc.playtest.bots import BotError

    has_address = options["host"] is not None or options["port"] is not None
    if (has_address or options["private"] or options["no_open"]) and not options["web"]:
        raise Failure("--private, --host, --port and --no-open go with --web", WRONG_USAGE)
    try:
        bots = requested_bots(saves.game, options["bots"])
        with saves:
            saves.seating.seat_bots(bots)
            if options["web"]:
                _serve(saves, source, paths, options, on_end, rulebook)
            elif not Session(saves, console(options["colour"]), hiding=not options["no_hide"]).run():
                sys.exit(HAS_ERRORS)
    except (Refusal, BotError) as refusal:
        raise Failure(str(refusal), WRONG_USAGE) from None


def _serve(
    saves: SaveFile,
    source: Path | None,
    paths: Sequence[str],
    options: PlayOptions,
    on_end: Callable[[], str] | None,
    rulebook: Rulebook | None,
) -> None:
    require_extra("--web", "web", "starlette", "uvicorn")
    from scnc.frontends.playing.web.listening import LOOPBACK
    from scnc.frontends.playing.web.server import serve
    from scnc.frontends.printing.rulebook.screen import rules_on_screen

    host = LOOPBACK if options["host"] is None else options["host"]
    serve(
        saves,
        announce=click.echo,
        source=source,
        paths=paths,
        write_rules=rules_on_screen,
        rulebook=rulebook,
        on_end=on_end,
        private=options["private"],
        host=host,
        port=options["port"],
        no_open=options["no_open"],
    )
