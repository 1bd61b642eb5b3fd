"""Each case has a figure or a word in square brackets: the first is a mistake, and the second mends it."""

import re

import pytest

from scnc.compiler.analysis import proved_impossible
from scnc.compiler.pipeline import build

BOARD = """scn 1
players Red, Blue
terrain Town, Lake
board Field hex flat { fill Open 18 by 2; terrain Town at C1, D1, E1; terrain Lake at A2; zone Far = L1 }
piece Unit {
  var due: number
  | kind |
  | Foot |
  | Hero |
}
forbid may_stand(space) "Nobody stands in a lake" if space has Lake
place Hero as King for Red at A1
place 3 Foot for Blue at [K1, K2, J1]
var turn: number
movement walk(unit: Unit) { allowance = 2; may_enter = may_stand(unit, space) }
action march(unit: Unit in Unit of actor, space by walk(unit)) "March" {
  only once per phase for each unit
  move unit along route
}
action shoot(target: Unit in Unit of opponent(actor)) "Shoot" { only once per phase; remove target }
phase Move { allow active to march, shoot }
sequence Round { add 1 to turn; for player in players { run Move for player } }
"""
CLASSIC = """scn 1
use classic
players Red, Blue
replace home "Homes" = if player == Red then [0101] else [0604]
board Field hex flat numbered { fill Clear 12 by 4; terrain Lake at 0303 }
extend Unit {
  | kind | attack | defence | movement |
  | Foot | 4      | 4       | 3        |
}
setup { place Foot for Red at 0102; place Foot for Blue at 0603 }
play { repeat 2 times { run GameTurn }; end Dusk }
ending Dusk "Dusk": Blue wins
ending Won "Won" if any(Unit of Red at GOAL): Red wins
"""
DUSK = 'ending Dusk "Dusk": draw\n'
FIVE_TURNS = DUSK + "play { repeat 5 times { run Round }; end Dusk }\n"
CLOCKS = {
    "repeat": FIVE_TURNS,
    "a value": DUSK + "value last: number = 5\nplay { repeat last times { run Round }; end Dusk }\n",
    "an option": DUSK + 'option last: number = 4 in 3..5 "Turns"\nplay { repeat last times { run Round }; end Dusk }\n',
    "while": DUSK + "play { while turn < 5 { run Round }; end Dusk }\n",
    "an if": DUSK + "play { repeat { run Round; if turn == 5 { end Dusk } } }\n",
    "a local": DUSK + "play { repeat { run Round; let now = turn; if now >= 5 { stop repeating } }; end Dusk }\n",
    "a state": 'ending Dusk "Dusk" if turn > 5: draw\nplay { repeat { run Round } }\n',
    "an event": 'ending Dusk "Dusk" when Round ends if turn >= 5: draw\nplay { repeat { run Round } }\n',
    "a trigger": DUSK + "once when Round ends if turn == 5 { end Dusk }\nplay { repeat { run Round } }\n",
    "a flag": 'var late: flag\nwhen Round ends if turn == 5 { set late = yes }\nending Dusk "Dusk" if late: draw\n'
    "play { repeat { run Round } }\n",
    "a countdown": 'var left: number = 5\nending Dusk "Dusk" if left == 0: draw\n'
    "play { repeat { run Round; take 1 from left } }\n",
}
WINS = ": Red wins\n"
CASES = {
    "dead-trigger": [
        'when Move starts if turn == [0|1] { say "Dawn" }',
        'when march is done if turn > [5|4] { say "Late" }',
        'value is_late: flag = turn >= [6|5]\nvalue is_dark: flag = is_late\nwhen Move ends if is_dark { say "Dark" }',
        'instead when a [Hero|Foot] is removed { say "He escapes" }\nwhen King is removed { award 5 to Blue }',
        "var rain: flag\nwhen Round starts { set rain = yes }\nwhen Move [starts|ends] { set rain = no }\n"
        'when march is done if rain { say "Mud" }',
        "var rain: flag until [Move|Round] ends\nwhen Round starts { set rain = yes }\n"
        'when Move starts if rain and active == Blue { say "Mud" }',
    ],
    "dead-condition": [
        'when Round ends { if turn <= [5|4] { say "Day" } else { say "Night" } }',
        'when Round ends { if turn == [6|5] { say "Late" } }',
        'forbid march "Night" if turn > [5|4]',
    ],
    "dead-ending": [
        "var mill: flag\nvar ford: flag\nwhen King enters C1 if not mill { set mill = yes; award 2 to Red }\n"
        "when King enters D1 { if not ford { award 3 to Red; set ford = yes } }\n"
        'ending Won "Won" if points[Red] >= [6|5]' + WINS,
        'ending Won "Won" if count(space in Space where space has Town and any(Unit of Red at space)) > [1|0]' + WINS,
        'var rage: number in 0..3\nwhen march is done { add 1 to rage }\nending Won "Won" if rage > [3|2]: draw',
        'ending Won "Won" if count(space in Space where space has Town and any(Unit at space)) >= [4|3]' + WINS,
        'ending Won "Won" if count(Unit of Blue at Town) > [3|2]' + WINS,
        'when Round ends { award 1 to Red; award 2 to Blue }\nending Won "Won" if points[Red] >= [6|5]' + WINS,
        'when Move ends { award 1 to active }\nending Won "Won" if points[Red] >= [6|5]' + WINS,
        'when a Unit is removed { award 2 to opponent(unit.owner) }\nending Won "Won" if points[Red] > [6|5]' + WINS,
        "var kills: number\nwhen a Unit is removed if unit.owner == Blue { add 1 to kills }\n"
        'ending Won "Won" if kills >= [4|3]' + WINS,
        "once when King enters C1 { award 2 to Red }\nonce when King enters D1 { award 3 to Red }\n"
        'ending Won "Won" if points[Red] >= [6|5]' + WINS,
        'var shots: number\nwhen shoot is done { add 1 to shots }\nending Won "Won" if shots > [10|9]' + WINS,
        "places Towns {\n  worth: number\n  held by the last Unit to enter\n  | place | worth |\n  | C1 | 1 |\n"
        '  | D1 | 4 |\n}\nending Won "Won" if sum(town.worth for town in Towns of Red) >= [6|5]' + WINS,
        'forbid shoot "Safe" if target.owner == [Blue|Red]\nending Won "Won" if no(Unit of Blue)' + WINS,
    ],
    "too-far": [
        'when King enters [Far|G1] { say "There" }',
        'ending Won "Won" if any(Unit of Red at [Far|K1])' + WINS,
        'action ride(unit: Unit in Unit of actor, space: Space in neighbours(unit)) "Ride" {\n'
        "  only once per phase\n  require may_stand(unit, space)\n  move unit to space\n}\n"
        'extend Move with ride\nforbid march "Ride" if unit is Hero\n'
        'ending Won "Won" if King == [G1|F1]' + WINS,
    ],
    "table-gap": [
        "table rain(hour: number): flag {\n  | hour | rain |\n  | 1..2 | no |\n  | 3..[4|5] | yes |\n}\n"
        'when Move starts if rain(turn) { say "Rain" }'
    ],
    "illegal-space": ['option wet: flag = no "Wet"\nsetup { if wet { place Foot for Red at [A2|B2] } }'],
    "over-at-once": ['ending Won "Won" if count(Unit of Red) < [2|1]: Blue wins'],
    "dead-action": [
        'action rest "Rest" { require "Too early": turn >= [6|5]; only once per game }\nextend Move with rest'
    ],
    "does-nothing": [
        'when Move starts if turn == 2 { [|say "Rain"] }',
        "when Move starts { if turn == 2 {\n[;|# To be written.]\n} }",
        'when Move starts { if turn == 2 { say "Rain" } else { [|say "Sun"] } }',
        'when Round ends { for unit in Hero { [|say "{unit} rests"] } }',
        'action salute(unit in Hero) "Salute" { }\nextend Move with salute\n[|when salute is done { say "Hail" }]',
        'action aim(unit in Hero) "Aim" { require "Late": turn < 3[|; say "Ready"] }\nextend Move with aim',
        "when Round ends { for unit in Hero { if unit.space [==|!=] B1 { move unit to B1 } } }",
        "var leader: Player = Red\nwhen Move starts { if active [==|!=] leader {\n set leader = active\n} }",
        'action pray "Pray" { only once per game; [roll 1d6 as die; preview "Amen"|preview "Amen"; roll 1d6 as die]\n'
        'say "{die}" }\nextend Move with pray',
    ],
    "no-limit": [
        'action levy "Levy" { [|require "Too many": count(Unit of actor) < 9;] place Foot for actor at A1 }\n'
        "extend Move with levy"
    ],
    "no-such-item": [
        "when a Foot is removed { award 1 to (player in players where player != active)[[3|1]] }",
        "procedure pay(sides: list of Player) { award 1 to sides[[0|2]] }\nwhen a Foot is removed { run pay(players) }",
    ],
    "off-track": ["var day: number\ntrack day in 1..5\nwhen Round starts { add [10|1] to day }"],
    "island": [
        "passage Road\nboard Rear boxes { box Camp }\nplace Hero for Blue at Camp\n[|link Road: Camp -> Field.R1]",
        "board Rear boxes { box Camp }\nplace Hero as Duke for Blue at Camp\n"
        'when Round ends if turn == 2 { [say "Duke waits"|for unit in Unit of Blue { place unit at R1 }] }',
    ],
    "dead-duty": [
        'forbid march "Heroes stay" if unit is [Hero|Foot]\noblige march "Heroes ride" if unit is Hero',
        'oblige march for each unit "Ride at once" if turn == [0|1]',
        'oblige march "Swim" if unit is Hero so that space has [Lake|Town]',
    ],
    "dead-arrival": [
        "place Foot for Blue with due = [6|5]\nwhen Round ends { for unit in Unit at reserve where unit.due == turn "
        "{ if may_stand(unit, L2) { place unit at L2 } } }",
        "place Foot for Red with due = 2\nextend Move with enter\n"
        'action enter(unit: Unit in Unit of actor at reserve, space: Space in [[A2|B2]]) "Enter" {\n'
        '  require "Not yet": turn >= unit.due\n  require "No room": may_stand(unit, space)\n  place unit at space\n}',
    ],
    "dead-step": [
        "piece Gun {\n  power: number\n  | kind | power |\n  | Heavy | 4 then 2 |\n}\nplace Heavy for Red at B1\n"
        "when Round ends { [remove|reduce] Gun }"
    ],
    "dead-card": [
        'deck Plans { card Raid { require "Late": turn > [5|4]; say "Raid" }; card Rest { say "Rest" } }\n'
        'setup { deal 1 from Plans to each player }\naction use_plan(card in Plans of actor) "Use" { play card }\n'
        "extend Move with use_plan",
        'deck Plans { card Raid { say "Raid" }; card Rest { say "Rest" } }\n'
        "setup { deal 1 from Plans to each player }\n"
        'action use_plan(card in Plans of actor) "Use" { [discard|play] card }\nextend Move with use_plan',
        'deck Plans { card Raid x3 }\nsetup { [say "Ready"|deal 1 from Plans to Red] }',
    ],
    "small-deck": [
        "deck Plans { reshuffle when empty; card Raid x[5|6] }\nsetup { deal 3 from Plans to each player }",
        "deck Plans { card Raid x[9|10] }\nwhen Move starts { deal 1 from Plans to active }",
        "bag Cup of Unit\nsetup { place [4|5] Foot inside Cup }\nwhen Round starts { draw chit from Cup }",
    ],
}


def codes(text, which):
    chosen = re.sub(r"\[([^][|\n]*)\|([^][|\n]*)\]", rf"\{which}", text)
    found = build(None, BOARD + chosen + "\n", optimise=False).diagnostics
    return [(problem.code, problem.severity) for problem in found if problem.code != "secret-skip"]


@pytest.mark.parametrize("clock", CLOCKS)
def test_an_event_after_the_last_turn_is_found_however_the_limit_is_worded(clock):
    text = CLOCKS[clock] + 'when Move starts if turn == [6|5] { say "Help arrives" }'
    assert (codes(text, 1), codes(text, 2)) == ([("dead-trigger", "warning")], [])


@pytest.mark.parametrize(("place", "code"), [("1202", "too-far"), ("0303", "unreachable-ending"), ("0602", None)])
def test_a_rule_sets_retreats_hide_neither_a_long_way_nor_a_lake_and_make_it_no_proof(place, code):
    compilation = build(None, CLASSIC.replace("GOAL", place), optimise=False)
    assert [(problem.code, problem.severity) for problem in compilation.diagnostics] == [(code, "warning")] * bool(code)
    assert not proved_impossible(compilation.model).endings


@pytest.mark.parametrize(("code", "text"), [(code, text) for code, texts in CASES.items() for text in texts])
def test_what_is_just_out_of_reach_is_reported_and_what_is_just_in_reach_is_not(code, text):
    assert (codes(FIVE_TURNS + text, 1), codes(FIVE_TURNS + text, 2)) == ([(code, "warning")], [])


def test_a_game_that_only_a_variant_lets_anyone_win_is_reported():
    text = FIVE_TURNS + (
        'option raid: flag = [no|yes] "Red has foot"\nsetup { if raid { place Foot for Red at B1 } }\n'
        'ending Taken "Foot take the town" if any(Foot of Red at C1): Red wins'
    )
    assert (codes(text, 1), codes(text, 2)) == ([("dead-ending", "warning")], [])


def test_a_game_that_outlasts_its_track_is_asked_about():
    text = FIVE_TURNS + "track turn in 1..[4|5]"
    assert (codes(text, 1), codes(text, 2)) == ([("off-track", "note")], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('when a Unit stops in Far if unit.space == nowhere or unit.space == A1 { say "Here" }', []),
        ('ending Won "FİVE are left" if count(Unit) > 4: Red wins', ["dead-ending"]),
        ('when Round ends { say "Late"; if\tturn < 0 { say "Early" } }', ["dead-condition"]),
    ],
)
def test_an_odd_name_letter_or_space_changes_no_finding(text, expected):
    assert [code for code, _ in codes(FIVE_TURNS + text, 1)] == expected
