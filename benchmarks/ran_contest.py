"""Whether RAN is a contest between bots. The figures depend on the seeds alone, and not on the machine.

python benchmarks/ran_contest.py [wins] [tricks]
"""

import functools
import sys
from collections import Counter

from targets import Figure, report

from scnc.compiler import compile_file
from scnc.playtest.bots import make_bot
from scnc.playtest.bots.base import DECLINING
from scnc.playtest.simulation.estimates import rate
from scnc.playtest.simulation.games import Match, play
from scnc.scenarios import SCENARIOS

SEED = 105  # The advice was tuned on other seeds.
GAMES = 300
TRICK_GAMES = 60
LAST_TURN = 12
PLAYERS = ("Tiro", "Jiro", "Saburo", "Ayabe", "Fujomaki")
# The campaign's own actions. Those of field and table battles need another option.
ACTIONS = (
    *("default_army", "appoint", "buy", "protect", "bribe", "assassinate", "defy", "befriend", "recognise", "hunt"),
    *("ride", "gather", "assign", "garrison", "march", "admit", "ask_to_leave", "give_battle", "withdraw"),
)
RIVALS = {"Tiro": "Jiro", "Jiro": "Tiro", "Saburo": "Tiro", "Fujomaki": "Ayabe"}


class Sitter:
    """Takes the default army, and then does only what it must. It meets a siege as the default bot does."""

    def __init__(self, seed):
        self.greedy = make_bot("greedy", seed)

    def choose(self, game, player):
        words = game.choices(player)
        idle = [word for word in ("default_army", *DECLINING) if word in words]
        return idle[0] if idle and "give_battle" not in words else self.greedy.choose(game, player)


class Assassin(Sitter):
    """Sits, but sends an assassin against its rival's lord in every turn until he is dead."""

    def choose(self, game, player):
        attempt = f"assassinate Lord{RIVALS[player]}"
        return super().choose(game, player) if game.why_not(player, attempt) else attempt


class LateAssassin(Assassin):
    """Sits until the last turn, when nobody has time to avenge the deed."""

    def choose(self, game, player):
        last = game.view(player)["variables"]["turn"] == LAST_TURN
        return super().choose(game, player) if last else Sitter.choose(self, game, player)


TRICKS = (Sitter, Assassin, LateAssassin)


@functools.cache
def program():
    return compile_file(SCENARIOS / "ran.scn")


@functools.cache
def played(games, bots=("greedy",)):
    """In how many games each player won, and each action was taken."""
    match, tally = Match(program(), bots, SEED), Counter()
    for number in range(1, games + 1):
        notes, _ = play(match, number)
        if notes.outcome is None:
            sys.exit(f"Game {number} of {bots} did not end: {notes.failure}")
        tally.update([*notes.outcome.winners, *notes.actions])
    return tally


def share(count, total):
    found = rate(count, total)
    return f"{count} of {total} = {found['rate']:.1%} ({found['low']:.1%} to {found['high']:.1%})"


def wins():
    tally = played(GAMES)
    for player in PLAYERS:
        yield Figure(f"{player} wins", share(tally[player], GAMES), "15% to 70%", 0.15 <= tally[player] / GAMES <= 0.7)
    for action in ACTIONS:
        yield Figure(f"Games with {action}", share(tally[action], GAMES), "some", tally[action] > 0)


def tricks():
    for player in RIVALS:  # Ayabe is not among them, since he gains no land without marching.
        default = played(GAMES)[player] / GAMES
        for trick in TRICKS:
            bots = tuple(f"ran_contest:{trick.__name__}" if seat == player else "greedy" for seat in PLAYERS)
            won = played(TRICK_GAMES, bots)[player]
            what = f"{player} wins as {trick.__name__}"
            yield Figure(what, share(won, TRICK_GAMES), f"{default:.0%} or less", won / TRICK_GAMES <= default)


if __name__ == "__main__":
    report(wins, tricks)
