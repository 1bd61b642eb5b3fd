"""What moves.scn cannot ask: the log, the place of a failure, and what a scenario pays for."""

import json

import pytest

from scnc.compiler.pipeline import build, compile_text
from scnc.runtime import Game, RuleError

BOARD = """scn 1
players Red
board Map hex flat { fill Open 4 by 4 }
piece Unit {
  | kind |
  | Foot |
}
place Foot as Ann for Red at A1
place Foot as Bob for Red at A1
play { always allow Red to go; end Over }
ending Over "Over": draw
"""


def game_of(text):
    return Game(build(None, BOARD + text, analyse=False).require_program(), 1)


@pytest.mark.parametrize(
    ("effect", "lines"),
    [
        ("move Unit along [A2, A3]", ["Ann, Bob move to A3"]),
        ("move [Ann] to A3", ["Ann moves from A1 to A3"]),
        ("move Unit at D4 to A3", []),
        ("move Unit along []", []),
        ("move Unit off the map", ["Ann, Bob leave the map"]),
        ("move Ann off the map; move Ann off the map", ["Ann leaves the map from A1"]),
    ],
)
def test_a_move_is_one_line_of_the_log(effect, lines):
    events = game_of(f"action go {{ {effect} }}").apply("Red", "go")
    assert [event.text for event in events[1:]] == lines


@pytest.mark.parametrize("mover", ["Ann", "[Ann, Bob]"])
def test_trails_are_kept_where_no_trigger_waits_for_a_step(mover):
    game = game_of(
        f"action go {{ move {mover} along [A2, A3] }}\nvalue trail: list of Space = [Ann.came_from, Ann.entered_from]"
    )
    assert game.value("Red", "trail") == ["nowhere", "nowhere"]
    game.apply("Red", "go")
    assert Game.restore(game.save()).value("Red", "trail") == ["A1", "A2"]


def test_a_scenario_that_asks_for_no_trail_keeps_none():
    stored = json.loads(compile_text(BOARD + "action go { move Ann to A2 }").dumps())
    assert not {"came_from", "entered_from", "off_map"} & {variable["name"] for variable in stored["variables"]}
    assert stored["format"] == 1


def test_a_scenarios_own_names_come_first():
    game = game_of("""
var from: Space = A2
value came_from(unit: Unit): number = 7
value off_map: list of Space = [A1]
movement walking(unit: Unit) { allowance = 2; must_stop = space == from }
value found: number = Ann.came_from + count(Unit at off_map)
action go(space by walking(Ann)) { move Ann along route }""")
    assert game.value("Red", "found") == 9
    assert game.why_not("Red", "go A3")


@pytest.mark.parametrize("mover", ["Ann", "[Bob, Ann]"])
def test_moving_a_piece_that_is_gone_fails_at_that_line(mover):
    with pytest.raises(RuleError, match=r":14:3: Ann has been removed from the game"):
        game_of(f"action go {{\n  remove Ann\n  move {mover} to A2\n}}").apply("Red", "go")


def test_moving_a_piece_that_is_gone_fails_at_that_line_unless_its_step_is_replaced():
    rules = 'action go {{\n  remove Ann\n  move Ann to A2\n}}\ninstead when a Unit enters {} {{ say "Barred" }}'
    with pytest.raises(RuleError, match=r":14:3: Ann has been removed from the game"):
        game_of(rules.format("A3")).apply("Red", "go")
    assert "Barred" in [event.text for event in game_of(rules.format("A2")).apply("Red", "go")]


def test_a_long_rule_is_explained_in_full():
    rule = " and ".join(f"Ann.column < {number}" for number in range(2, 14))
    (step,) = game_of(f"action go {{ }}\nvalue ready: flag = {rule}").explain("Red", "ready").steps
    assert step.reason.label == rule
