"""How fast `simulate` and `explore` are. `jobs` needs two idle cores.

python benchmarks/playtesting.py [games] [unadvised] [crowds] [exploring] [jobs]

`unadvised` needs moscow.scn in ../shared/cases/language.
"""

import json
import subprocess
import sys
import time
from statistics import fmean

from calibration import large_searches, seconds_each
from cases import MOSCOW
from targets import Figure, report

from scnc.compiler import compile_file, compile_text
from scnc.compiler.pipeline import build
from scnc.playtest.exploration.explorer import explore
from scnc.playtest.simulation.games import Match, play
from scnc.scenarios import SCENARIOS

GAMES = 200
# The Sea King's last trigger needs a bearer for the Cube, whom a campaign names.
EXPLORED = {name: {} for name in ("two_towers", "colossus", "dragon_island", "ran", "relics", "river_crossing")} | {
    "sea_king": {"cube_bearer": "Red"}
}
CROWD = """scn 1
scenario "A crowd"
use tactical_titan
players Red, Blue
board Field hex flat {{
  fill Plain 30 by 70
  zone West = L1..M{rows}
  zone East = Q1..R{rows}
}}
extend Creature {{
  | kind | counters |
  | Ogre | 300      |
}}
setup {{
  set first_player = Red
  place Titan, {each} Ogre for Red at West
  place Titan, {each} Ogre for Blue at East
}}
ending Slain "A Titan is slain" for titan in Titan if count(Titan) == 1: titan.owner wins
ending Both "Both are slain" if no(Titan): draw
"""


def cost_of_a_game(path, games):
    """In C, and in seconds. The yardstick is timed between games, so that both meet the same noise."""
    match, yardsticks, seconds = Match(compile_file(path)), [], 0.0
    for number in range(1, games + 1):
        started = time.process_time()
        play(match, number)
        seconds += (time.process_time() - started) / games
        if number % (games // 10) == 0:
            yardsticks.append(seconds_each(large_searches))
    return seconds / fmean(yardsticks), seconds


def games():
    cost, seconds = cost_of_a_game(SCENARIOS / "two_towers.scn", GAMES)
    measured = f"{1000 * cost:,.0f} C ({1000 * seconds:.0f} s), scaled from {GAMES}"
    yield Figure("1,000 games of Two Towers", measured, "600,000 C", 1000 * cost <= 600_000)


def unadvised():
    if MOSCOW.exists():
        cost, seconds = cost_of_a_game(MOSCOW, 10)
        yield Figure("A game of moscow.scn", f"{cost:,.0f} C ({seconds:.1f} s)", "15,000 C", cost <= 15_000)


def crowds():
    """The first decisions of two armies of Titan creatures, face to face. Only the length of the front differs."""

    def seconds_for_a_decision(rows):
        match = Match(compile_text(CROWD.format(rows=rows, each=2 * rows - 1)), max_decisions=120)
        play(match, 1)
        started = time.process_time()
        played, _ = play(match, 2)
        return (time.process_time() - started) / played.decisions

    few, many = seconds_for_a_decision(18), seconds_for_a_decision(70)
    measured = f"{many / few:.1f} times ({1000 * few:.1f} ms, {1000 * many:.1f} ms)"
    yield Figure("A decision among 280 creatures, and 72", measured)


def exploring():
    for name, options in EXPLORED.items():
        started = time.process_time()
        result = explore(build(SCENARIOS / f"{name}.scn", analyse=False), options, seed=1, seconds=57).report()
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
    report(games, unadvised, crowds, exploring, jobs)
