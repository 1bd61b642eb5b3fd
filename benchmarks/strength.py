"""How well the bots play. The figures depend on the seeds alone, and not on the machine.

python benchmarks/strength.py [greedy] [search] [endings]
"""

import sys

from targets import Figure, report

from scnc.compiler import compile_file
from scnc.playtest.simulation.estimates import rate
from scnc.playtest.simulation.games import Match
from scnc.playtest.simulation.study import simulate
from scnc.playtest.simulation.workers import cores, local
from scnc.scenarios import SCENARIOS


def played(name, games, bots=("greedy",), seed=1):
    with local(cores()) as workers:
        study = simulate([Match(compile_file(SCENARIOS / f"{name}.scn"), bots, seed)], games, workers)
    if study.stopped or study.has_errors:
        sys.exit(f"{name}: {study.stopped!r} {study.report['errors']}")
    return study.report


def share(what, count, total, least):
    found = rate(count, total)
    measured = f"{count} of {total} = {found['rate']:.1%} ({found['low']:.1%} to {found['high']:.1%})"
    return Figure(what, measured, f"{least:.0%}", count >= least * total)


def duel(strong, weak, games, least):
    """Half the games in each seat."""
    red = played("two_towers", games // 2, (strong, weak), seed=1)["wins"]["Red"]
    blue = played("two_towers", games // 2, (weak, strong), seed=2)["wins"]["Blue"]
    return share(f"Two Towers: {strong} beats {weak}", red + blue, games, least)


def greedy():
    yield duel("greedy", "random", 200, 0.95)


def search():
    yield duel("search", "greedy", 40, 0.6)


def endings():
    for name, games, least in (("two_towers", 200, 0.95), ("ran", 100, 0.95)):
        found = played(name, games)
        yield share(f"{found['title']}: games that end", games - found["unfinished"], games, least)


if __name__ == "__main__":
    report(greedy, search, endings)
