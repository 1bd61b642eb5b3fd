"""Who can be asked to act, and the bots that answer for them."""

from collections.abc import Iterable, Mapping

from scnc.frontends.playing.sitting.names import Refusal, named
from scnc.playtest.bots import Bot, make_bot
from scnc.runtime import Game

# These seats enter real dice, and report what happened away from the screen.
OFFICIALS = REFEREE, CHANCE = "referee", "chance"
DEFAULT_BOT = "greedy"
NO_BOT = "none"  # Gives a seat back to a person.


def requested_bots(game: Game, requests: Iterable[str]) -> dict[str, str]:
    """The name of each seat's bot, from each `SEAT` or `SEAT=NAME`."""
    bots: dict[str, str] = {}
    seats = [*game.players, *OFFICIALS]
    for request in requests:
        word, _, name = request.partition("=")
        try:
            seat = named(word, [*seats, "all"], "seat")
        except Refusal as refusal:
            raise Refusal(f"{refusal} (the players are {', '.join(game.players)})") from None
        bots |= dict.fromkeys([seat] if seat in seats else [*game.players, REFEREE], name or DEFAULT_BOT)
    return bots


def bot_flags(bots: Mapping[str, str]) -> list[str]:
    """What to type to seat these bots again."""
    return [f"--bot={seat}" if name == DEFAULT_BOT else f"--bot={seat}={name}" for seat, name in bots.items()]


def bot_for(game: Game, seat: str, name: str = DEFAULT_BOT) -> Bot:
    """Whatever its name, a bot that enters the dice has no say in how they fall."""
    seed = (game.seed or 0) + len(game.history) + (*game.players, *OFFICIALS).index(seat)
    return make_bot("random" if seat == CHANCE else name, seed)
