"""Measures `scnc check` as whole processes: start-up, growth with the map, and refusals at the limits.

    python benchmarks/checking.py [startup] [growth] [limits] [runaways]

Times are processor time, and memory is the peak resident size. Needs Unix.
"""

import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from targets import Figure, report

from scnc.scenarios import SCENARIOS

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.excesses import EXCESSES, write_excess
from support.runaways import RUNAWAYS, runaway

SCNC = ("-m", "scnc.cli")
ROUNDS = 11
SIZES = {700: (35, 20), 7_000: (100, 70), 70_000: (350, 200)}
RULES = """scn 1
scenario "A long front"
players Red, Blue
terrain Wood, Lake
piece Unit {
  var moved: flag
  | kind     |
  | Infantry |
}
forbid may_stand(space) "Nobody stands in a lake" if space has Lake
forbid may_stand(unit, space) "One unit to a hex" if any(other in Unit at space where other != unit)
movement walk(unit: Unit) {
  allowance = 4
  step_cost = if to has Wood then 2 else 1
  may_enter = may_stand(unit, space)
}
action march(unit: Unit in Unit of actor, space by walk(unit)) "March" { move unit along route }
play { repeat { for player in players { allow player to choose one of march } } }
ending Taken "The capital is taken" when a Unit enters Capital if unit.owner == Red: Red wins
board Front hex flat numbered {
  legend { . Open   T Wood   ~ Lake }
  map { DRAWING }
  zone Capital = east edge
}
"""
PLAY = """
import random, sys
from scnc.compiler import compile_file
from scnc.playtest.bots import random_action
from scnc.runtime import Game
game, chance = Game(compile_file(sys.argv[1]), seed=1), random.Random(1)
for _ in range(20):
    game.apply(game.to_act[0], random_action(game, game.to_act[0], chance))
"""
RUN_AWAY = """
import sys
from scnc.compiler.pipeline import build
from scnc.runtime import Game, RuleError
try:
    Game(build(sys.argv[1], analyse=False).require_program(), seed=1).apply("Red", "fall")
except RuleError as error:
    print(error.code, end="")
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str = ""
    status: int = 0

    def __str__(self):
        return f"{self.seconds:5.2f} s {self.megabytes:5.0f} MB"


def run(*arguments):
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(usage.ru_utime + usage.ru_stime, megabytes, output, process.returncode)


def sound(*arguments):
    cost = run(*arguments)
    if cost.status:
        sys.exit(f"{arguments} failed:\n{cost.output}")
    return cost


def startup():
    yardstick, check = ("-c", "import lark, attrs, click, networkx"), (*SCNC, "check", SCENARIOS / "colossus.scn")
    pairs = [(sound(*yardstick).seconds, sound(*check).seconds) for _ in range(ROUNDS)]
    imports, checking = map(min, zip(*pairs, strict=True))
    measured = f"{checking / imports:.2f} times the imports ({checking:.2f} s, {imports:.2f} s)"
    yield Figure("scnc check colossus.scn", measured, "3", checking <= 3 * imports)


def long_front(columns, rows):
    """A drawn map of mixed terrain, with 6 pieces for every 70 hexes, each placed by a line of its own."""
    chance = random.Random(1)
    grid = [chance.choices(".T~", (7, 2, 1), k=columns) for _ in range(rows)]
    west = [(column, row) for column in range(columns * 2 // 3) for row in range(rows) if grid[row][column] != "~"]
    digits = len(str(max(columns, rows)))
    places = (
        f"place Infantry for {('Red', 'Blue')[number % 2]} at {column + 1:0{digits}}{row + 1:0{digits}}\n"
        for number, (column, row) in enumerate(chance.sample(west, columns * rows * 6 // 70))
    )
    drawing = "\n".join(map(" ".join, grid))
    return RULES.replace("DRAWING", drawing) + "".join(places)


def growth():
    """Linear growth means that each hex added costs no more on the way to 70,000 than on the way to 7,000."""
    paths, runs = {hexes: FOLDER / f"front{hexes}.scn" for hexes in SIZES}, {hexes: [] for hexes in SIZES}
    for hexes, shape in SIZES.items():
        paths[hexes].write_text(long_front(*shape), "utf-8")
    # Means, with the sizes taking turns: a short run can slip between bursts of noise, and a long one cannot.
    for hexes in (700, 7_000, 70_000, 700, 7_000) * 2:
        runs[hexes].append(sound(*SCNC, "check", "--strict", paths[hexes]))
    costs = [Cost(fmean(run.seconds for run in done), max(run.megabytes for run in done)) for done in runs.values()]
    for hexes, cost in zip(SIZES, costs, strict=True):
        yield Figure(f"Check {hexes:,} hexes, {hexes * 6 // 70:,} pieces", str(cost), "1 GB", cost.megabytes < 1024)
    for index, what in enumerate(("Time", "Memory")):
        small, middle, large = (cost[index] for cost in costs)
        ratio = (large - middle) / (middle - small) / 10
        yield Figure(f"{what} of an added hex, large over small", f"{ratio:.2f} (linear is 1)", "1.5", ratio < 1.5)
    cost = sound("-c", PLAY, paths[70_000])
    yield Figure("Check the largest and play 20 moves", str(cost), "1 GB", cost.megabytes < 1024)


def limits():
    for number, (name, (code, _)) in enumerate(EXCESSES.items()):
        (parent := FOLDER / str(number)).mkdir()
        cost = run(*SCNC, "check", write_excess(name, parent), "--format", "json")
        codes = [problem["code"] for problem in json.loads(cost.output)["diagnostics"]]
        met = codes == [code] and cost.seconds < 5 and cost.megabytes < 1024
        yield Figure(name, f"{cost}  {' '.join(codes)}", "5 s, 1 GB", met)


def runaways():
    path = FOLDER / "runaway.scn"
    for name, (side, pieces) in itertools.product(RUNAWAYS, [(20, 50), (250, 6000)]):
        path.write_text(runaway(name, side, pieces), "utf-8")
        cost = sound("-c", RUN_AWAY, path)
        met = cost.output == "out-of-steps" and cost.seconds < 5 and cost.megabytes < 1024
        yield Figure(f"{name}, {pieces:,} pieces", f"{cost}  {cost.output}", "5 s, 1 GB", met)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        FOLDER = Path(scratch)
        # An installed package has its bytecode, so every process gets one cache of it, whatever this checkout has.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(FOLDER / "bytecode")
        sound("-c", "import lark, networkx")
        sound(*SCNC, "check", SCENARIOS / "colossus.scn")
        report(startup, growth, limits, runaways)
