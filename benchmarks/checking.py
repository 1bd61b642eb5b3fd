"""Measures `scnc check` as whole processes: start-up, growth with the map, and refusals at the limits.

    python benchmarks/checking.py [startup] [growth] [limits]

Times are processor time, and memory is the peak resident size. Exits with 1 if a target is missed. Needs Unix.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from excesses import EXCESSES, write_excess

from scnc.scenarios import SCENARIOS

SCNC = ("-m", "scnc.cli")
ROUNDS = 15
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


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    status: int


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


def row(label, figures, met):
    print(f"{label:<42}{figures}{'' if met else '   MISSED'}", flush=True)
    return met


def startup(_):
    yardstick, check = ("-c", "import lark, attrs, click, networkx"), (*SCNC, "check", SCENARIOS / "colossus.scn")
    pairs = [(sound(*yardstick).seconds, sound(*check).seconds) for _ in range(ROUNDS)]
    imports, checking = map(min, zip(*pairs, strict=True))
    figures = f"{checking / imports:.2f} x the imports (target 2): {checking:.2f} s against {imports:.2f} s"
    return [row("scnc check colossus.scn", figures, checking <= 2 * imports)]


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


def growth(folder):
    """Linear growth means that each hex added costs no more on the way to 70,000 than on the way to 7,000."""
    costs, met, runs = [], [], {hexes: [] for hexes in SIZES}
    for hexes, shape in SIZES.items():
        (path := folder / f"front{hexes}.scn").write_text(long_front(*shape), "utf-8")
    # Means, with the sizes taking turns: a short run can slip between bursts of noise, and a long one cannot.
    for hexes in (700, 7_000, 700, 7_000, 70_000, 700, 7_000) * 3:
        runs[hexes].append(sound(*SCNC, "check", "--strict", folder / f"front{hexes}.scn"))
    for hexes, done in runs.items():
        costs.append(cost := Cost(fmean(run.seconds for run in done), max(run.megabytes for run in done), "", 0))
        figures = f"{cost.seconds:5.2f} s {cost.megabytes:5.0f} MB"
        met.append(row(f"check {hexes:,} hexes, {hexes * 6 // 70:,} pieces", figures, cost.megabytes < 1024))
    for index, what in enumerate(("time", "memory")):
        small, middle, large = (cost[index] for cost in costs)
        ratio = (large - middle) / (middle - small) / 10
        met.append(row(f"{what} of an added hex, large over small", f"{ratio:5.2f} (linear is 1)", ratio < 1.5))
    cost = sound("-c", PLAY, path)
    figures = f"{cost.seconds:5.2f} s {cost.megabytes:5.0f} MB"
    return [*met, row("check and play 20 moves on the largest", figures, cost.megabytes < 1024)]


def limits(folder):
    met = []
    for number, (name, (code, _)) in enumerate(EXCESSES.items()):
        (parent := folder / str(number)).mkdir()
        cost = run(*SCNC, "check", write_excess(name, parent), "--format", "json")
        codes = [problem["code"] for problem in json.loads(cost.output)["diagnostics"]]
        figures = f"{cost.seconds:5.2f} s {cost.megabytes:5.0f} MB  {' '.join(codes)}"
        met.append(row(name, figures, codes == [code] and cost.seconds < 5 and cost.megabytes < 1024))
    return met


def main():
    parts = {part.__name__: part for part in (startup, growth, limits)}
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, so every process gets one cache of it, whatever this checkout has.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = os.path.join(folder, "bytecode")
        sound("-c", "import networkx")
        sound(*SCNC, "check", SCENARIOS / "colossus.scn")
        met = [met for name in sys.argv[1:] or parts for met in parts[name](Path(folder))]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
