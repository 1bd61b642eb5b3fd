import sys

import click

from scnc.cli.commands.play import colour_option
from scnc.cli.common import WRONG_USAGE, Failure, explained, open_file, wants_colour


@click.command("replay")
@click.argument("save")
@click.option(
    "--as", "seat", metavar="PLAYER", help="See what this player saw, secrets included. By default, what all saw."
)
@click.option("--to", "last", type=click.IntRange(0), metavar="N", help="Stop after this many actions.")
@click.option("--step", is_flag=True, help="Go one action at a time, and look around in between.")
@colour_option
def command(save: str, seat: str | None, last: int | None, step: bool, colour: bool | None) -> None:
    """Play a saved game again from its set-up, checking every action."""
    from scnc.frontends.terminal.commands import Refusal, named
    from scnc.frontends.terminal.console import open_console
    from scnc.frontends.terminal.replay import Replay
    from scnc.runtime import Game

    game = open_file(save)
    if not isinstance(game, Game):
        raise Failure(f"{save} is a scenario, not a saved game. `scnc play {save}` starts one", WRONG_USAGE)
    try:
        seat = seat and named(seat, (*game.players, "referee"), "player")
    except Refusal as refusal:
        raise Failure(str(refusal), WRONG_USAGE) from None
    with explained(save):
        replay = Replay(game, open_console(wants_colour(sys.stdout) if colour is None else colour), seat or None)
        if step:
            replay.step_from(last or 0)
        else:
            replay.print_to(replay.last if last is None else last)
