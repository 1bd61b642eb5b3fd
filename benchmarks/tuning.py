"""What `scnc tune` gains on the three games that are built from the shelf, with all their advice taken out.

python benchmarks/tuning.py [winter_road] [border_lords] [hedgerows]

Each gets ten minutes of processor time, as from `scnc tune --minutes 10 --proof-games 0`, or else `MINUTES=M`.
Then it plays 100 fresh games, or `GAMES=N`. The target is met if any two games reach it.
"""

import functools
import os
import sys

from targets import Figure, report

from scnc.compiler.tools.building import build
from scnc.playtest.simulation.games import Match
from scnc.playtest.simulation.study import Watcher
from scnc.playtest.simulation.workers import cores, local
from scnc.playtest.tuning.proof import Proof, duel
from scnc.playtest.tuning.trials import starting_weights
from scnc.playtest.tuning.tuner import Budget, tune
from scnc.scenarios import SCENARIOS

LEAST_WINS = 0.65
MINUTES = float(os.environ.get("MINUTES", 10))
PROOF_GAMES = int(os.environ.get("GAMES", 100))
MOST_GAMES = 100_000


def tuned(name):
    match = Match(build(SCENARIOS / f"{name}.scn", advice="none").require_program())
    proof = Proof(match.program.players)
    with local(cores()) as workers:
        tuning = tune(match, starting_weights(match), Budget(MOST_GAMES, 0, 60 * MINUTES), workers, Watcher())
        found = tuning.report
        stopped = tuning.stopped or workers.gather(
            functools.partial(duel, match, found["weights"]), PROOF_GAMES, proof.add, 1
        )
    if stopped or found["failed"]:
        sys.exit(f"{name}: {stopped!r}; a rule failed in {found['failed']} games")
    wins, minutes = proof.report()["wins"], found["seconds"] / 60
    measured = f"{wins['count']} of {wins['of']} = {wins['rate']:.1%} ({wins['low']:.1%} to {wins['high']:.1%})"
    yield Figure(f"{found['title']}: tuned beats untuned", measured, f"{LEAST_WINS:.0%}", wins["rate"] >= LEAST_WINS)
    yield Figure("  learnt from", f"{found['games']} games; {minutes:.1f} core-minutes")


def winter_road():
    yield from tuned("winter_road")


def border_lords():
    yield from tuned("border_lords")


def hedgerows():
    yield from tuned("hedgerows")


if __name__ == "__main__":
    report(winter_road, border_lords, hedgerows)
