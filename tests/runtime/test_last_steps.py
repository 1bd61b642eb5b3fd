"""Searches for a movement whose `must_stop` asks where the step came from, against a search by brute force."""

import random

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime import Game

BOXES, POINTS, UNITS = 12, 5, 12
COSTS = {"Free": 0, "Near": 1, "Far": 3, "Wall": 1}
RULES = f"""
piece Unit {{
  | kind |
  | Foot |
}}
var walled: flag = yes
movement walking(unit: Unit) {{
  allowance = {POINTS}
  step_cost = if crosses(from, to, Free) then 0 else if crosses(from, to, Far) then 3 else 1
  must_stop = walled and crosses(from, to, Wall)
}}
value ends(unit: Unit): list of Space = reach(walking(unit))
value way(unit: Unit, space: Space): list of Space = path(walking(unit), space)
value supplied(unit: Unit): flag = any(space in reach(walking(unit)) where space == P0 or space == P1)
var before: list of Space
var after: list of Space
play {{
  set before = unit.space for unit in Unit where supplied(unit)
  set walled = no
  set after = unit.space for unit in Unit where supplied(unit)
  set walled = yes
  end Over
}}
ending Over "Over": draw
"""


def scenario(links):
    lines = [f"box P{box}" for box in range(BOXES)] + [f"link {kind}: P{a} -> P{b}" for (a, b), kind in links.items()]
    places = "\n".join(f"place Foot for Red at P{box}" for box in range(UNITS))
    board = "\n".join(lines)
    return f"scn 1\nplayers Red\npassage {', '.join(COSTS)}\nboard Map boxes {{\n{board}\n}}\n{places}\n{RULES}"


def cheapest(links, start, walled=True):
    """The cost of each end, by trying every path that visits no box twice."""
    found, paths = {}, [((start,), 0)]
    for path, spent in paths:
        for (here, there), kind in links.items():
            cost = spent + COSTS[kind]
            if here == path[-1] and there not in path and cost <= POINTS:
                found[there] = min(cost, found.get(there, cost))
                if not (walled and kind == "Wall"):
                    paths.append(((*path, there), cost))
    return found


@pytest.mark.parametrize("seed", range(12))
def test_reach_routes_and_shared_searches_agree_with_brute_force(seed):
    chance = random.Random(seed)
    links = {}
    for _ in range(34):
        here, there = chance.sample(range(BOXES), 2)
        links[here, there] = links.get((there, here)) or chance.choice([*COSTS, "Wall"])  # `crosses` sees both ways.
    game = Game(build(None, scenario(links), analyse=False).require_program(), 1)
    for start in range(UNITS):
        costs, unit = cheapest(links, start), f"Foot{start + 1}"
        assert game.value("Red", f"ends({unit})") == [f"P{end}" for end in sorted(costs)]
        for end, cost in costs.items():
            way = [int(box[1:]) for box in game.value("Red", f"way({unit}, P{end})")]
            kinds = [links[step] for step in zip([start, *way], way, strict=False)]
            assert (way[-1], sum(map(COSTS.get, kinds)), "Wall" in kinds[:-1]) == (end, cost, False)
    for name, walled in (("before", True), ("after", False)):
        supplied = [f"P{start}" for start in range(UNITS) if cheapest(links, start, walled).keys() & {0, 1}]
        assert game.view("Red")["variables"][name] == supplied
