"""Reach, routes and journeys on random maps, against networkx's own search."""

import random

import networkx
import pytest

from scnc.runtime import Game
from support import program

COSTS = {".": 1, "w": 3, "r": 0, "x": 1, "s": 1, "t": 1}
RULES = """
scenario "Paths"
players Red
terrain Grass, Wood, Rail, Wall, Swamp, Toll
board Field hex flat {{
  legend {{ . Grass  w Wood  r Rail  x Wall  s Swamp  t Toll }}
  map {{
{grid}
  }}
}}
piece Pawn {{ | kind |
  | Runner | }}
movement running(unit: Pawn) {{
  allowance = 4
  step_cost = if to has Wood then 3 else if to has Rail then {rail} else 1
  may_cross = {may_cross}
  may_enter = not space has Wall and no(Pawn at space)
  must_stop = space has Swamp
  end_cost = if space has Toll then 2 else 0
}}
value cost(unit: Pawn, goal: Space): maybe number = path_cost(running(unit), goal)
value trek(unit: Pawn, goal: Space): number = journey(running(unit), unit.space, goal)
value near(space: Space): list of Space = neighbours(space)
action go(unit in Pawn, space by running(unit)) {{ move unit along route }}
play {{
  for space in [{starts}] {{ place Runner for Red at space }}
  repeat {{ always allow Red to go }}
}}
"""


def cheapest(game, cells, costs, start, closed, stopping):
    graph = networkx.DiGraph()
    graph.add_node(start)
    for here in cells:
        if here == start or cells[here] not in stopping:
            ends = (there for there in game.value("Red", f"near({here})") if there not in closed)
            graph.add_weighted_edges_from((here, there, costs[cells[there]]) for there in ends)
    return networkx.single_source_dijkstra_path_length(graph, start)


@pytest.mark.parametrize("seed", range(12))
def test_the_search_agrees_with_dijkstra(seed):
    chance, costs = random.Random(seed), COSTS | {"r": seed % 2}
    cells = {f"{column}{row}": chance.choice("....wrrxst") for column in "ABCDEF" for row in range(1, 6)}
    starts = chance.sample([name for name, cell in cells.items() if cell != "x"], 5)
    grid = "\n".join("    " + " ".join(cells[f"{column}{row}"] for column in "ABCDEF") for row in range(1, 6))
    # A rule that looks at other pieces, though it always holds, keeps steps from being remembered.
    may_cross = "count(Pawn at from) < 9" if seed % 3 == 0 else "yes"
    game = Game(program(RULES.format(grid=grid, rail=costs["r"], may_cross=may_cross, starts=", ".join(starts))), 1)
    walls = {name for name, cell in cells.items() if cell == "x"}
    for _ in range(4):
        places = {piece["name"]: piece["space"] for piece in game.view("Red")["pieces"]}
        for unit, start in places.items():
            spent = cheapest(game, cells, costs, start, walls | set(places.values()), "s")
            totals = {goal: cost + 2 * (cells[goal] == "t") for goal, cost in spent.items() if goal != start}
            assert set(game.choices("Red", f"go {unit}")) == {goal for goal, total in totals.items() if total <= 4}
            for goal in game.choices("Red", f"go {unit}"):
                route = game.route("Red", f"go {unit} {goal}")
                assert game.value("Red", f"cost({unit}, {goal})") == totals[goal]
                assert sum(costs[cells[space]] for space in route) == spent[goal]
                assert all(b in game.value("Red", f"near({a})") for a, b in zip((start, *route), route, strict=False))
                assert not {cells[space] for space in route[:-1]} & {"s", "x"}
            for goal, cost in cheapest(game, cells, costs, start, walls, "").items():
                assert game.value("Red", f"trek({unit}, {goal})") == cost
        game.apply("Red", chance.choice(list(game.legal_actions("Red"))))
