"""How fast `simulate` and `explore` are. `jobs` needs two idle cores.

python benchmarks/playtesting.py [games] [exploring] [jobs]
"""

import json
import subprocess
import sys
import time
from statistics import fmean

from calibration import large_searches, seconds_each
from targets import Figure, report

from scnc.compiler import compile_file
from scnc.compiler.pipeline import build
from scnc.playtest.exploration.explorer import explore
from scnc.playtest.simulation.games import Match, play
from scnc.scenarios import SCENARIOS

GAMES = 200
# The Sea King's last trigger needs a bearer for the Cube, whom a campaign names.
EXPLORED = {name: {} for name in ("two_towers", "colossus", "dragon_island", "ran", "relics", "river_crossing")} | {
    "sea_king": {"cube_bearer": "Red"}
}


def games():
    """The yardstick is timed between games, so that both meet the same noise."""
    match, yardsticks, seconds = Match(compile_file(SCENARIOS / "two_towers.scn")), [], 0.0
    for number in range(1, GAMES + 1):
        started = time.process_time()
        play(match, number)
        seconds += (time.process_time() - started) * 1000 / GAMES
        if number % 10 == 0:
            yardsticks.append(seconds_each(large_searches))
    cost = seconds / fmean(yardsticks)
    measured = f"{cost:,.0f} C ({seconds:.0f} s), scaled from {GAMES}"
    yield Figure("1,000 games of Two Towers", measured, "2,500,000 C", cost <= 2_500_000)


def exploring():
    for name, options in EXPLORED.items():
        started = time.process_time()
        result = explore(build(SCENARIOS / f"{name}.scn", analyse=False), options, seed=1, seconds=60).report()
        seconds = time.process_time() - started
        found = {kind: [goal["status"] == "found" for goal in result[kind]] for kind in ("endings", "triggers")}
        counts = ", ".join(f"{sum(flags)} of {len(flags)} {kind}" for kind, flags in found.items())
        yield Figure(f"explore {name}", f"{counts} in {seconds:.0f} s", "60 s", all(found["endings"]) and seconds <= 60)


def jobs():
    """The whole command by the clock on the wall, starting up included."""

    def timed(count):
        command = ["simulate", SCENARIOS / "two_towers.scn", "--games", "400", "--jobs", str(count), "--format", "json"]
        started = time.perf_counter()
        output = subprocess.run([sys.executable, "-m", "scnc.cli", *command], check=True, capture_output=True).stdout
        return time.perf_counter() - started, json.loads(output) | {"seconds": None}

    (one, alone), (two, shared) = timed(1), timed(2)
    yield Figure("Two jobs against one", f"{one / two:.2f} times ({one:.0f} s, {two:.0f} s)", "1.7", one / two >= 1.7)
    yield Figure("Their reports", "the same" if alone == shared else "different", "the same", alone == shared)


if __name__ == "__main__":
    report(games, exploring, jobs)
