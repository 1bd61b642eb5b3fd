"""How well the bots play. The figures depend on the seeds alone, and not on the machine.

python benchmarks/strength.py [greedy] [search] [endings] [unadvised] [moscow]

The rows for moscow.scn need ../shared/cases/language.
"""

import sys
from pathlib import Path

from cases import MOSCOW
from targets import Figure, report

from scnc.compiler import compile_file
from scnc.compiler.pipeline import build
from scnc.playtest.bots import make_bot
from scnc.playtest.simulation.estimates import rate
from scnc.playtest.simulation.games import Match
from scnc.playtest.simulation.study import simulate
from scnc.playtest.simulation.workers import cores, local
from scnc.scenarios import SCENARIOS

FOR_TWO = (
    "two_towers", "river_crossing", "winter_road", "border_lords", "hedgerows", "sea_king", "dragon_island", "colossus",
)  # fmt: skip
GAMES_IN_A_SEAT = 20


def shipped(name):
    return compile_file(SCENARIOS / f"{name}.scn")


def without_advice(path):
    return build(path, analyse=False, advice="none").require_program()


def played(program, games, bots=("greedy",), seed=1):
    with local(cores()) as workers:
        study = simulate([Match(program, bots, seed)], games, workers)
    if study.stopped or study.has_errors:
        sys.exit(f"{program.title}: {study.stopped!r} {study.report['errors']}")
    return study.report


def share(what, count, total, least):
    found = rate(count, total)
    measured = f"{count} of {total} = {found['rate']:.1%} ({found['low']:.1%} to {found['high']:.1%})"
    return Figure(what, measured, f"{least:.0%}", count >= least * total)


def duel(strong, weak, games, least):
    """Half the games in each seat."""
    red = played(shipped("two_towers"), games // 2, (strong, weak), seed=1)["wins"]["Red"]
    blue = played(shipped("two_towers"), games // 2, (weak, strong), seed=2)["wins"]["Blue"]
    return share(f"Two Towers: {strong} beats {weak}", red + blue, games, least)


def greedy():
    yield duel("greedy", "random", 200, 0.95)


def search():
    yield duel("search", "greedy", 40, 0.6)


def endings():
    for name, games, least in (("two_towers", 200, 0.95), ("ran", 100, 0.95)):
        found = played(shipped(name), games)
        yield share(f"{found['title']}: games that end", games - found["unfinished"], games, least)


def unadvised():
    """Greedy against random, from each seat, with all advice taken out."""
    for path in [*(SCENARIOS / f"{name}.scn" for name in FOR_TWO), *filter(Path.exists, [MOSCOW])]:
        program = without_advice(path)
        for player, bots in zip(program.players, (("greedy", "random"), ("random", "greedy")), strict=True):
            wins = played(program, GAMES_IN_A_SEAT, bots)["wins"][player]
            yield share(f"{path.stem}, no advice: {player}", wins, GAMES_IN_A_SEAT, 0.9)


def moscow():
    """Greedy in both seats. Nothing can happen in the table's first column."""
    if not MOSCOW.exists():
        return
    match, attacks, futile, stays, departures = Match(without_advice(MOSCOW)), 0, 0, 0, 0
    for number in range(1, 11):
        game = match.start(number)
        bots = {player: make_bot("greedy", match.seed_for(number, player)) for player in game.players}
        while not game.over:
            player = game.to_act[0]
            had_it = holds_the_capital(game, player)
            rolls = [
                event.text for event in game.apply(player, bots[player].choose(game, player)) if event.kind == "roll"
            ]
            attacks += len(rolls)
            futile += sum("under 1:1" in text for text in rolls)
            # A garrison may also fall in an exchange, which is no choice to leave.
            if had_it and game.history[-1][1].split()[0] in ("march", "rail", "advance"):
                stays += 1
                departures += not holds_the_capital(game, player)
    yield Figure("Moscow: attacks that cannot gain", f"{futile} of {attacks}", "none", attacks > 0 == futile)
    yield Figure("Moscow: moves that leave it empty", f"{departures} of {stays}", "none", stays > 0 == departures)


def holds_the_capital(game, player):
    return any(piece["space"] == "1103" and piece["owner"] == player for piece in game.view(None)["pieces"])


if __name__ == "__main__":
    report(greedy, search, endings, unadvised, moscow)
