"""Prints the runtime's speed as ratios to the yardsticks in calibration.py.

    python benchmarks/speed.py [positions] [decisions]

`positions` needs the Titan reference data (battlelands.json, positions.jsonl) in ../shared/titan.
"""

import gc
import json
import random
import runpy
from pathlib import Path

from calibration import hex_graph, ratio, searching, seconds_each
from targets import Figure, report

from scnc.compiler import compile_file
from scnc.playtest.bots import random_action
from scnc.runtime import Game
from scnc.scenarios import SCENARIOS

ROOT = Path(__file__).parent.parent
TITAN = ROOT.parent / "shared" / "titan"
# How many times the Two Towers targets each scenario may take.
ALLOWANCES = {"two_towers": 1, "colossus": 2, "dragon_island": 2, "ran": 2}
PASSES, BATCH = 9, 50
SEEDS, DECISIONS_A_GAME = range(4), 1000


def by_listing(game, player, chance):
    return chance.choice(list(game.legal_actions(player)))


def playing(program, pick):
    """Random games from set-up, each to its end or the cap."""

    def work():
        decisions = 0
        for seed in SEEDS:
            game, chance = Game(program, seed=seed), random.Random(seed)
            for _ in range(DECISIONS_A_GAME):
                if game.over:
                    break
                player = game.to_act[0]
                game.apply(player, pick(game, player, chance))
                decisions += 1
        return decisions

    return work


def cloning(program):
    game, chance = Game(program, seed=0), random.Random(0)
    for _ in range(100):
        game.apply(game.to_act[0], random_action(game, game.to_act[0], chance))
    return lambda: len([game.clone() for _ in range(20_000)])


def position_passes(folder):
    """For each pass over all the positions, its time and the yardstick's. The first also fills each map's caches."""
    harness = runpy.run_path(str(ROOT / "tests" / "scenarios" / "conformance" / "titan.py"))
    maps = json.loads((folder / "battlelands.json").read_text("utf-8"))
    cases = [json.loads(line) for line in (folder / "positions.jsonl").read_text("utf-8").splitlines()]
    table = harness["Table"](maps, cases)
    cells = {
        land: {label: (cell["q"], cell["r"]) for label, cell in data["hexes"].items()} for land, data in maps.items()
    }
    graphs = {land: hex_graph(hexes.values()) for land, hexes in cells.items()}

    def batch(some):
        # Each position is laid out afresh and asked once, or its answers would be remembered.
        games = [(game, names[case["actor"]]) for case in some for game, names in [table.lay_out(case)]]
        actors = [(case["land"], unit["hex"]) for case in some for unit in case["units"] if unit["id"] == case["actor"]]
        gc.freeze()  # Or a collection of what set-up has made would be charged to whichever work it fell in.
        asking = seconds_each(lambda: len([game.outlook("Mover", actor) for game, actor in games]))
        return asking, seconds_each(searching([(graphs[land], cells[land][label]) for land, label in actors]))

    for _ in range(PASSES):
        asking, yardstick = zip(
            *(batch(cases[start : start + BATCH]) for start in range(0, len(cases), BATCH)), strict=True
        )
        yield sum(asking), sum(yardstick)


def figure(work, measured, target, unit):
    return Figure(work, f"{measured:.3g} {unit}", f"{target:g} {unit}", measured <= target)


def positions():
    if not (TITAN / "positions.jsonl").exists():
        yield Figure("A Titan position", "left out: no reference data")
        return
    first, *later = position_passes(TITAN)
    asking, yardstick = map(min, zip(*later, strict=True))
    ratios = [time / calibration for time, calibration in later]
    yield figure("A Titan position", asking / yardstick, 1.4, "c")
    yield Figure("  pass by pass", f"{min(ratios):.2f} to {max(ratios):.2f} c")
    yield Figure("  on the first pass, with empty caches", f"{first[0] / first[1]:.2f} c")


def decisions():
    for name, allowance in ALLOWANCES.items():
        program = compile_file(SCENARIOS / f"{name}.scn")
        for way, pick, target in (("choices and apply", random_action, 2), ("listing", by_listing, 4)):
            yield figure(f"{name}: {way}", ratio(playing(program, pick)), target * allowance, "C")
        if allowance == 1:
            yield figure(f"{name}: clone", ratio(cloning(program)), 0.2, "C")


if __name__ == "__main__":
    report(positions, decisions)
