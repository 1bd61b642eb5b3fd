"""Prints how often the attacker wins under rules/dbr.scn, beside the figures that the rules were designed to give.

    python benchmarks/battles.py [BATTLES] [--field]

Exits with status 1 if a quick-battle rate is out by more than sampling error. With --field, greedy bots fight on the
hexes. Those rates depend on the bot, so they are only printed.
"""

import argparse
import math
from pathlib import Path
from typing import NamedTuple

from scnc.compiler import compile_file
from scnc.playtest.bots import make_bot
from scnc.runtime import Game

SCENARIO = Path(__file__).with_suffix(".scn")
DESIGN_BATTLES = 4000
TOLERANCE = 3


class Match(NamedTuple):
    """Two armies of battles.scn, and the attacker's designed share of wins, to the nearest whole percent."""

    attacker: str
    defender: str
    quick: float
    field: float


MATCHES = (
    Match("Standard", "Standard", 0.51, 0.45),
    Match("Triple", "Triple", 0.51, 0.48),
    Match("OneAndAHalf", "Standard", 0.98, 0.85),
    Match("Double", "Standard", 0.99, 0.97),
    Match("Guard", "Standard", 0.005, 0.08),  # "Under 1%"
    Match("Guard", "Half", 0.23, 0.41),
    Match("AllFast", "Standard", 0.72, 0.60),
    Match("AllShot", "Standard", 0.68, 0.78),
    Match("AllLancers", "Standard", 0.05, 0.21),
)


def fight(program, match, seed, battles="quick"):
    game = Game(
        program, seed=seed, options={"attacker": match.attacker, "defender": match.defender, "battles": battles}
    )
    bot = make_bot("greedy", seed)
    while not game.over:
        game.apply(game.to_act[0], bot.choose(game, game.to_act[0]))
    return game


def win_rate(program, match, count, battles="quick"):
    return sum(fight(program, match, seed, battles).outcome.winners == ("Red",) for seed in range(count)) / count


def standard_errors(rate, count, designed):
    """How far a rate is from the designed one, which is itself a rounded sample."""
    pooled = (rate * count + designed * DESIGN_BATTLES) / (count + DESIGN_BATTLES)
    error = math.sqrt(pooled * (1 - pooled) * (1 / count + 1 / DESIGN_BATTLES))
    return max(0, abs(rate - designed) - 0.005) / error


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("battles", nargs="?", type=int, default=DESIGN_BATTLES)
    parser.add_argument("--field", action="store_true")
    arguments, program, misses = parser.parse_args(), compile_file(SCENARIO), 0
    print(f"{'Attacker v defender':<26}{'Measured':>9}{'Designed':>10}" + "  Standard errors" * (not arguments.field))
    for match in MATCHES:
        rate = win_rate(program, match, arguments.battles, "field" if arguments.field else "quick")
        line = f"{f'{match.attacker} v {match.defender}':<26}{rate:>9.1%}"
        if arguments.field:
            print(f"{line}{match.field:>10.1%}", flush=True)
            continue
        distance = standard_errors(rate, arguments.battles, match.quick)
        misses += distance > TOLERANCE
        print(f"{line}{match.quick:>10.1%}{distance:>17.1f}" + "  MISSED" * (distance > TOLERANCE), flush=True)
    return int(misses > 0)


if __name__ == "__main__":
    raise SystemExit(main())
