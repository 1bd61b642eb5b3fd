"""What `scnc tune` gains on the three games that are built from the shelf, with all their advice taken out.

python benchmarks/tuning.py [winter_road] [border_lords] [hedgerows]

The figures depend on the seeds alone, but for the processor time. `GAMES=N` and `PROOF_GAMES=N` change the effort.
"""

import os
import sys

from targets import Figure, report

from scnc.compiler.tools.building import build
from scnc.playtest.simulation.games import Match
from scnc.playtest.simulation.study import Watcher
from scnc.playtest.simulation.workers import cores, local
from scnc.playtest.tuning.trials import starting_weights
from scnc.playtest.tuning.tuner import Budget, tune
from scnc.scenarios import SCENARIOS

LEAST_WINS, MOST_MINUTES = 0.65, 10


def tuned(name, games):
    match = Match(build(SCENARIOS / f"{name}.scn", advice="none").require_program())
    budget = Budget(int(os.environ.get("GAMES", games)), int(os.environ.get("PROOF_GAMES", 100)))
    with local(cores()) as workers:
        tuning = tune(match, starting_weights(match), budget, workers, Watcher())
    found = tuning.report
    if tuning.stopped or found["failed"]:
        sys.exit(f"{name}: {tuning.stopped!r}; a rule failed in {found['failed']} games")
    wins, minutes = found["proof"]["wins"], found["seconds"] / 60
    measured = f"{wins['count']} of {wins['of']} = {wins['rate']:.1%} ({wins['low']:.1%} to {wins['high']:.1%})"
    yield Figure(f"{found['title']}: tuned beats untuned", measured, f"{LEAST_WINS:.0%}", wins["rate"] >= LEAST_WINS)
    spent = f"{minutes:.1f} core-minutes, proof included"
    yield Figure(f"  after {found['games']} games", spent, f"{MOST_MINUTES} at most", minutes <= MOST_MINUTES)


def winter_road():
    yield from tuned("winter_road", 200)


def border_lords():
    yield from tuned("border_lords", 200)


def hedgerows():
    yield from tuned("hedgerows", 200)


if __name__ == "__main__":
    report(winter_road, border_lords, hedgerows)
