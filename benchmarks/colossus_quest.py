"""How bots play Quest for the Colossus. The figures depend on the seeds alone, and not on the machine.

python benchmarks/colossus_quest.py
"""

import re
import sys
from collections import Counter

from targets import Figure, report

from scnc.compiler import compile_file
from scnc.playtest.simulation.estimates import rate
from scnc.playtest.simulation.games import Match, play
from scnc.scenarios import SCENARIOS

GAMES, SEED = 200, 2026  # The advice was tuned on another seed.


def facts(match, number):
    """What is true of one game."""
    played, game = play(match, number)
    if played.failure:
        sys.exit(f"Game {number}: {played.failure.message}")
    winners = played.outcome.winners if played.outcome else ()
    log = "\n".join(event.text for event in game.events(None))
    before_the_door, door, _ = log.partition(" opens the secret door")
    opener = before_the_door.split()[-1] if door else None
    owners = re.findall(r"TheColossus is now controlled by (\w+)", log)
    return {
        "ended": played.outcome is not None,
        "escaped": played.outcome is not None and played.outcome.ending == "ColossusEscapes",
        "pit": " falls down the pit" in log,
        # The pit wakes only the Behemoths, so these are woken by those who came in by a cave entrance.
        "caves": bool(re.search(r"(Gargoyle|Cyclops)\d+ wakes", before_the_door)),
        "tunnels": any(space.startswith("Tunnels.") for space in played.moves),
        "opened": opener is not None,
        "opened on foot": opener is not None and f"{opener} falls down the pit" not in before_the_door,
        "opener won": any(owner in winners for owner in owners),
        "won": bool(winners),
        "first won": played.first in winners,
    }


def share(what, count, total, least=None, most=1.0):
    found = rate(count, total)
    measured = f"{count} of {total} = {found['rate']:.1%} ({found['low']:.1%} to {found['high']:.1%})"
    if least is None:
        return Figure(what, measured)
    target = f"{least:.0%}" if most == 1 else f"{least:.0%} to {most:.0%}"
    return Figure(what, measured, target, least * total <= count <= most * total)


def quest():
    match = Match(compile_file(SCENARIOS / "colossus.scn"), seed=SEED)
    seen = Counter()
    for number in range(1, GAMES + 1):
        seen.update(fact for fact, holds in facts(match, number).items() if holds)
    yield share("Games that end", seen["ended"], GAMES, 0.8)
    yield share("The Colossus escapes", seen["escaped"], GAMES, 0.4)
    yield share("Somebody goes in by a cave entrance", seen["caves"], GAMES, 0.25)
    yield share("Somebody drops down the pit", seen["pit"], GAMES, 0.25)
    yield share("Map B7 is entered", seen["tunnels"], GAMES, 0.25)
    yield share("The door's opener came by the caves", seen["opened on foot"], seen["opened"])
    yield share("The door's opener wins", seen["opener won"], seen["opened"], 0.51)
    yield share("The first player's share of the wins", seen["first won"], seen["won"], 0.4, 0.6)


if __name__ == "__main__":
    report(quest)
