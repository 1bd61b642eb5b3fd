"""Movers that share one backward search get the answers that each would find for itself."""

import random

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime import Game
from scnc.runtime.engine.goal_search import GoalSearch

RULES = """scn 1
scenario "Lines"
players Red, Blue
terrain Wood, Lake, Town
hexside Ridge sloping
board Field hex flat {
  legend { . Open   T Wood   ~ Lake   # Town }
  map { DRAWING }
  side Ridge around C3, F6, H2
  zone West = west edge
}
piece Unit {
  heavy: flag
  var cut_off: flag
  | kind | heavy |
  | Foot |       |
  | Gun  | yes   |
}
var toll: number = 1
var blocked[space: Space]: flag
value depots(player: Player): list of Space = if player == Red then [A1, A5, B8] else [J2, J7]
movement line(unit: Unit) {
  allowance = 5
  step_cost = if climbs(from, to, Ridge) then 3 else if to has Town then 0 else toll
  may_cross = not (unit.heavy and to has Wood) and not blocked[to]
  may_enter = not space has Lake and no(other in Unit at space where other.owner != unit.owner)
  must_stop = any(other in Unit at neighbours(space) where other.owner != unit.owner and STOPS)
  may_end = not space has Wood
  end_cost = if any(Unit at space) then 2 else 0
}
value shared(unit: Unit): flag = any(space in reach(line(unit)) where GOAL)
value alone(unit: Unit): flag = count(space in reach(line(unit)) where GOAL) * 2 > 0
action wait "Wait" { }
setup { PLACES }
play {
  for unit in Unit {
    say "{shared(unit)} {alone(unit)}"
    CHANGE
  }
  allow Red to wait
  end Over
}
ending Over "Over": draw
"""
GOALS = (
    "space in depots(unit.owner)",
    "space in West",
    "space has Town and distance(space, A1) > 6",
    "any(Gun of unit.owner at space)",
    "distance(space, unit) == 4",
)
# What the loop changes as it goes, and which enemies stop a line.
CHANGES = (
    ("set unit.cut_off = not shared(unit)", "other.heavy"),
    ("set unit.cut_off = not shared(unit)", "not other.cut_off and other.heavy"),
    ("if unit has Town { set toll = 3 - toll }", "other.heavy"),
    ("if unit has Wood { set blocked[unit.space] = yes }", "other.heavy"),
    ("if unit has Wood { remove unit }", "other.heavy"),
    ("if unit has Wood { place Gun for opponent(unit.owner) at unit.space }", "other.heavy"),
    ("if unit has Wood { put Lake at unit.space }", "other.heavy"),
)


def answers(seed, goal, change, stops):
    chance = random.Random(seed)
    grid = [chance.choices(".T~#", (12, 3, 1, 2), k=10) for _ in range(8)]
    places = []
    for _ in range(50):
        player, columns = chance.choice((("Red", "ABCDEFG"), ("Blue", "EFGHIJ")))
        kind = chance.choice(("Foot", "Foot", "Foot", "Foot", "Gun"))
        places.append(f"place {kind} for {player} at {chance.choice(columns)}{chance.randint(1, 8)}")
    parts = {"DRAWING": "\n".join(map(" ".join, grid)), "PLACES": "\n".join(places)}
    text = RULES
    for hole, filling in (parts | {"GOAL": goal, "CHANGE": change, "STOPS": stops}).items():
        text = text.replace(hole, filling)
    return said(text)


def said(text):
    program = build(None, text, analyse=False).require_program()
    return [event.text for event in Game(program, seed=1).events(None) if event.kind == "say"]


@pytest.fixture
def backward_searches(monkeypatch):
    done, backward = [], GoalSearch.backward

    def counted(search, *arguments):
        backward(search, *arguments)
        done.append(search)

    monkeypatch.setattr(GoalSearch, "backward", counted)
    return done


@pytest.mark.parametrize("goal", GOALS[:-1])
def test_like_movers_share_a_search_whatever_the_goal(goal, backward_searches):
    assert set(answers(1, goal, *CHANGES[0])) == {"yes yes", "no no"}
    assert 1 <= len(backward_searches) <= 4  # Two sides, each with two weights of unit.


def test_a_goal_that_depends_on_the_mover_is_its_own():
    assert set(answers(1, GOALS[-1], *CHANGES[0])) == {"yes yes", "no no"}


@pytest.mark.parametrize(("change", "stops"), CHANGES[1:])
def test_a_shared_search_is_dropped_when_what_it_read_changes(change, stops, backward_searches):
    for seed in range(3):
        assert set(answers(seed, GOALS[0], change, stops)) == {"yes yes", "no no"}
    assert backward_searches


def test_a_rule_that_fails_where_no_mover_comes_does_no_harm():
    goal = "10 / distance(space, J8) == 1"
    text = RULES.replace("DRAWING", ". . . . . . . ~ . .\n" * 8).replace("GOAL", goal).replace("STOPS", "yes")
    text = text.replace("PLACES", "repeat 9 times { place Foot for Red at B2 }").replace("CHANGE", "")
    assert said(text) == ["yes yes"] * 9
