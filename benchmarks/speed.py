"""Prints the runtime's speed as ratios to the yardsticks in calibration.py.

    python benchmarks/speed.py [FOLDER]

FOLDER holds the Titan reference data (battlelands.json, positions.jsonl). Without it, that row is left out.
"""

import gc
import json
import random
import runpy
import sys
from pathlib import Path

from calibration import hex_graph, ratio, searching

from scnc.compiler import compile_file
from scnc.playtest.bots import random_action
from scnc.runtime import Game
from scnc.scenarios import SCENARIOS

ROOT = Path(__file__).parent.parent
# How many times the Two Towers targets each scenario may take.
ALLOWANCES = {"two_towers": 1, "colossus": 2, "dragon_island": 2, "ran": 2}
ROUNDS = 5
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


def positions(folder):
    """Work that answers every position, and the matching yardstick."""
    harness = runpy.run_path(str(ROOT / "tests" / "conformance" / "titan.py"))
    maps = json.loads((folder / "battlelands.json").read_text("utf-8"))
    cases = [json.loads(line) for line in (folder / "positions.jsonl").read_text("utf-8").splitlines()]
    table = harness["Table"](maps, cases)
    laid_out = [
        [(game, names[case["actor"]]) for case in cases for game, names in [table.lay_out(case)]] for _ in range(ROUNDS)
    ]
    rounds = iter(laid_out)
    cells = {
        land: {label: (cell["q"], cell["r"]) for label, cell in data["hexes"].items()} for land, data in maps.items()
    }
    graphs = {land: hex_graph(hexes.values()) for land, hexes in cells.items()}
    starts = [
        (graphs[case["land"]], cells[case["land"]][unit["hex"]])
        for case in cases
        for unit in case["units"]
        if unit["id"] == case["actor"]
    ]

    gc.freeze()  # Or the collector would charge the work for walking ten thousand waiting games.

    def work():
        # Each round asks of positions that have never been asked before, or the answers would be remembered.
        return sum(game.outlook("Mover", actor) is not None for game, actor in next(rounds))

    return work, searching(starts)


def row(work, measured, target, unit):
    print(
        f"{work:<52}{measured:>7.2f} {unit}{target:>7.1f} {unit}  {'met' if measured <= target else 'MISSED'}",
        flush=True,
    )


def main():
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT.parent / "shared" / "titan"
    print(f"{'Work':<52}{'Measured':>9}{'Target':>9}")
    if (folder / "positions.jsonl").exists():
        row("A Titan position: moves, strikes, rangestrikes", ratio(*positions(folder), rounds=ROUNDS), 1.4, "c")
    for name, allowance in ALLOWANCES.items():
        program = compile_file(SCENARIOS / f"{name}.scn")
        row(
            f"{name}: a decision by choices and apply",
            ratio(playing(program, random_action), rounds=3),
            2 * allowance,
            "C",
        )
        row(
            f"{name}: a decision by listing legal_actions",
            ratio(playing(program, by_listing), rounds=3),
            4 * allowance,
            "C",
        )
        if allowance == 1:
            row(f"{name}: clone", ratio(cloning(program)), 0.2, "C")


if __name__ == "__main__":
    main()
