"""The first player's share of the wins in The Two Towers. The figures depend on the seeds alone, not on the machine.

python benchmarks/first_player.py
"""

from strength import played, shipped
from targets import Figure, report

GAMES, SEED = 400, 7001  # Nothing was tuned on this seed.
LEAST, MOST = 0.4, 0.6


def two_towers():
    found = played(shipped("two_towers"), GAMES, seed=SEED)
    share = found["rates"]["order"]["edge"]
    measured = f"{share['count']} of {share['of']} = {share['rate']:.1%} ({share['low']:.1%} to {share['high']:.1%})"
    target = f"{LEAST:.0%} to {MOST:.0%}"
    yield Figure("The first player's share of the wins", measured, target, LEAST <= share["rate"] <= MOST)
    ended = GAMES - found["unfinished"]
    yield Figure("Games that end", f"{ended} of {GAMES}", "95%", ended >= 0.95 * GAMES)


if __name__ == "__main__":
    report(two_towers)
