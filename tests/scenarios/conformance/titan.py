"""Answers Titan positions with the shipped `titan.scn`, through the public API. It holds no rule of its own.

    python tests/scenarios/conformance/titan.py MAPS.json < positions.jsonl

Each line in has `id`, `land`, `units` and `actor`. Each line out is `{"id", "answer"}`.
"""

import json
import sys
from pathlib import Path

from scnc.compiler import compile_text
from scnc.runtime import Game

# The referee lays out a position. Then one phase offers everything at once, so that nothing is disturbed.
TABLE = """scn 1
scenario "Titan positions"
use titan
players Mover, Other

action put(kind: Creature kind, side: Player, land: Region in [{lands}], hex: Space in land) {{
  place kind for side at hex
}}
action wait {{ }}
phase Asking {{ allow active to wait, move, strike, rangestrike }}
play {{
  allow referee to put
  run Asking for Mover
}}
"""


class Land:
    """One map as a `board`, with the name that each of its hexes has there."""

    def __init__(self, name, data, several):
        self.name, self.data = name, data
        left = min(place["q"] for place in data["hexes"].values())
        cells = {
            label: (place["q"] - left, place["r"] + (place["q"] - left) // 2) for label, place in data["hexes"].items()
        }
        top = min(row for _, row in cells.values())
        self.cells = {label: (column, row - top) for label, (column, row) in cells.items()}
        self.local = {label: f"{column + 1:02}{row + 1:02}" for label, (column, row) in self.cells.items()}
        self.spaces = {label: f"{name}.{number}" if several else number for label, number in self.local.items()}
        self.labels = {space: label for label, space in self.spaces.items()}

    def grid(self, field):
        drawn = {self.cells[label]: str(place[field]) for label, place in self.data["hexes"].items()}
        columns, rows = (range(max(axis) + 1) for axis in zip(*drawn, strict=True))
        return "\n".join("    " + " ".join(drawn.get((column, row), "_") for column in columns) for row in rows)

    def source(self):
        terrains = sorted({place["terrain"] for place in self.data["hexes"].values()})
        legend = " ".join(f"{terrain} {terrain.title()}" for terrain in terrains)
        sides = "".join(
            f"  side {side['kind'].title()} between {self.local[side['atop']]} and {self.local[side['below']]}\n"
            for side in self.data["sides"]
        )
        return (
            f"board {self.name} hex flat numbered {{\n  legend {{ {legend} }}\n"
            f"  map {{\n{self.grid('terrain')}\n  }}\n  elevation {{\n{self.grid('elevation')}\n  }}\n{sides}}}\n"
        )


class Table:
    def __init__(self, maps, positions):
        self.lands = {
            name: Land(f"Land{number}", data, len(maps) > 1) for number, (name, data) in enumerate(maps.items())
        }
        # A made-up position may hold more of a creature than the box does.
        kinds = sorted({unit["creature"] for position in positions for unit in position["units"]})
        counters = (
            "extend Creature {\n| kind | counters |\n" + "".join(f"| {kind} | 1000 |\n" for kind in kinds) + "}\n"
        )
        boards = "".join(land.source() for land in self.lands.values())
        names = ", ".join(land.name for land in self.lands.values())
        self.empty = Game(compile_text(TABLE.format(lands=names) + counters + boards), seed=0)

    def lay_out(self, position):
        """The game at this position, and the name of each unit in it."""
        game, land, names = self.empty.clone(), self.lands[position["land"]], {}
        moving = next(unit["side"] for unit in position["units"] if unit["id"] == position["actor"])
        for unit in position["units"]:
            side = "Mover" if unit["side"] == moving else "Other"
            events = game.apply("referee", f"put {unit['creature']} {side} {land.name} {land.spaces[unit['hex']]}")
            names[unit["id"]] = next(event.data["piece"] for event in events if event.kind == "place")
        game.apply("referee", "done")
        return game, names

    def answer(self, position):
        game, names = self.lay_out(position)
        actor, ids = names[position["actor"]], {name: unit for unit, name in names.items()}
        outlook = game.outlook("Mover", actor)
        moves, strikes, rangestrikes = outlook.get("move", ()), odds(outlook, "strike"), odds(outlook, "rangestrike")
        carries = {
            target: game.value("Mover", f"carry_targets({actor}, {target}, {figures['dice']}, {figures['need']})")
            for target, figures in strikes.items()
        }
        return {
            "engaged": game.value("Mover", f"engaged({actor})"),
            "moves": sorted(self.lands[position["land"]].labels[space] for space in moves),
            "strikes": {ids[target]: figures for target, figures in strikes.items()},
            "rangestrikes": {ids[target]: figures for target, figures in rangestrikes.items()},
            "carries": {
                ids[target]: [unit for unit in names if names[unit] in others] for target, others in carries.items()
            },
        }


def odds(outlook, verb):
    targets = outlook.get(verb, {})
    return {
        target: {name: figures[f"{verb}_{name}"] for name in ("dice", "need")} for target, figures in targets.items()
    }


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    positions = [json.loads(line) for line in sys.stdin if line.strip()]
    table = Table(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")), positions)
    for position in positions:
        print(json.dumps({"id": position["id"], "answer": table.answer(position)}))


if __name__ == "__main__":
    main()
