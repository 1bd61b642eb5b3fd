import click

from scnc.cli.common import WRONG_USAGE, Failure, explained, open_file, player_option, seat_named
from scnc.cli.playing import colour_option, console


@click.command("replay")
@click.argument("save")
@player_option
@click.option("--to", "last", type=click.IntRange(0), metavar="N", help="Stop after this many actions.")
@click.option("--step", is_flag=True, help="Go one action at a time, and look around in between.")
@colour_option
def command(save: str, player: str | None, last: int | None, step: bool, colour: bool | None) -> None:
    """Play a saved game again from its set-up, checking every action."""
    from scnc.frontends.playing.terminal.replay import Replay
    from scnc.frontends.shell import command_line
    from scnc.runtime import Game

    game = open_file(save)
    if not isinstance(game, Game):
        starting = command_line(["scnc", "play", save])
        raise Failure(f"{save} is a scenario, not a saved game. `{starting}` starts one", WRONG_USAGE)
    seat = seat_named(player, game.players)
    with explained(save):
        replay = Replay(game, console(colour), seat)
        if step:
            replay.step_from(last or 0)
        else:
            replay.print_to(replay.last if last is None else last)
