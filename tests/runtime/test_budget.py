"""No scenario can hang its host, and none is refused for being large or for starting with cold caches."""

import json
import pickle
import re
from collections import Counter
from pathlib import Path

import pytest

from scnc.runtime import FormatError, Game, Limits, RuleError
from support import program
from support.runaways import ARMY, RUNAWAYS, runaway

FIELD = """
players Red
passage Way
board Field hex flat { fill Open 20 by 20 }
ending Over "Over": draw
piece Unit { | kind |
  | Foot | }
place Foot as Walker for Red at Field.A1
movement go(unit: Unit) { allowance = 50 }
action wait { }
"""
BOXES = "board Rear boxes {\n" + "".join(f"  box Room{number}\n" for number in range(200)) + "}\n"
GAPPED = "board Strip hex flat {\n  legend { . Open }\n  map {\n    . _" + " ." * 300 + "\n  }\n}\n"


def start(declarations, statements="", actions="wait"):
    text = f"{FIELD}{declarations}\nplay {{\n  {statements}\n  allow Red to {actions}\n  end Over\n}}"
    return Game(program(text, limits=Limits(steps=50_000)), seed=1)


@pytest.mark.parametrize(
    ("declarations", "statements"),
    [
        ("", "let a = 1..1000; let b = 1..1000; let n = count(i in a where a == b)"),
        ("", 'let a = 1..1000; for i in a { say "{a}" }'),
        ("var notes[page: number]: list of number", "let a = 1..1000; for i in 1..100 { set notes[i] = a }"),
        (BOXES, "let n = sum(count(within(0, Room1)) for i in 1..500)"),
        (BOXES + "link Way: Rear -> Field.A1", "let n = sum(distance(room, Room1) for room in Rear)"),
        (GAPPED, "let n = sum(count(lines(Strip.A1, space)) for space in Strip)"),
        ("", "let a = 1..1000; let b = [a, a]; let n = count(i in a where a in b)"),
        (
            "value total(xs: list of number): number = sum(x * x + x / 2 for x in xs where x > 0)\n"
            "value many(xs: list of number): number = sum(total(xs) + i for i in 1..200)",
            "let n = many(1..1000)",
        ),
    ],
    ids=[
        "comparing",
        "saying",
        "storing",
        "boxes within",
        "boxes apart",
        "lines over a hole",
        "searching",
        "remembering",
    ],
)
def test_hidden_work_is_charged(declarations, statements):
    with pytest.raises(RuleError, match="more than 50,000 steps"):
        start(declarations, statements)


def test_each_route_is_charged_though_one_search_serves_all():
    game = start("value cost: number = sum(path_cost(go(Walker), A2) otherwise 0 for i in 1..500)")
    with pytest.raises(RuleError, match="steps"):
        game.value("Red", "cost")


def test_a_fruitless_listing_gets_one_budget():
    game = start('action sift(a in 1..50, b in 1..50, c in 1..50) { require "No": a + b + c < 0 }', "", "wait, sift")
    with pytest.raises(RuleError, match="steps"):
        list(game.legal_actions("Red"))


def test_a_restored_game_needs_no_more_steps_than_the_original():
    game = start("value spread: number = sum(count(reach(go(Walker))) for i in 1..100)")
    restored = Game.restore(game.save(), limits=Limits(steps=50_000))
    assert restored.value("Red", "spread") == game.value("Red", "spread") == 39_900


def test_a_pickled_game_keeps_its_limits():
    game = pickle.loads(pickle.dumps(start("value long: number = count(1..60000)")))
    with pytest.raises(RuleError, match="more than 50,000 steps"):
        game.value("Red", "long")


@pytest.mark.parametrize(
    ("rung", "start_climbing"),
    [
        ('action rung{0} {{ require "Both": actor can rung{1} and actor can rung{1} }}', "Red can rung0"),
        (
            "movement rung{0}(u: Unit) {{ allowance = count(reach(rung{1}(u))) + count(reach(rung{1}(u))) }}",
            "any(reach(rung0(Walker)))",
        ),
    ],
    ids=["actions", "movements"],
)
def test_rules_that_double_at_each_level_are_charged(rung, start_climbing):
    last = "action rung16 { }" if "action" in rung else "movement rung16(u: Unit) { allowance = 0 }"
    with pytest.raises(RuleError, match="steps"):
        start("\n".join([*(rung.format(level, level + 1) for level in range(16)), last]), f"let up = {start_climbing}")


@pytest.mark.parametrize("test", ["adjacent(centre, {})", "({}) in neighbours(centre)"])
def test_adjacency_is_charged_by_the_number_of_links(test):
    spokes = "\n".join(f"box Far{n} at {n % 30}, {1 + n // 30}\nlink Spoke: Hub <-> Far{n}" for n in range(600))
    game = start(
        f"passage Spoke\nboard Wheel boxes {{\nbox Hub at 0, 0\n{spokes}\n}}\n"
        "value beside(centre: Space): number = "
        f"count(i in 1..200 where {test.format('if i > 0 then Far599 else Hub')})"
    )
    assert game.value("Red", "beside(Far1)") == 0
    with pytest.raises(RuleError, match="more than 50,000 steps"):
        game.value("Red", "beside(Hub)")


TIGHT = Limits(steps=100_000)


def started(text, limits):
    return Game(program(text.removeprefix("scn 1\n"), limits=limits), seed=1)


@pytest.mark.parametrize("name", RUNAWAYS)
@pytest.mark.parametrize(("side", "pieces"), [(10, 5), (40, 300)])
def test_a_runaway_is_stopped_with_its_place(name, side, pieces):
    text = runaway(name, side, pieces)
    game = started(text, TIGHT)
    with pytest.raises(RuleError, match="more than 100,000 steps") as caught:
        game.apply("Red", "fall")
    line = text.split("\n")[caught.value.line - 1]
    assert re.match("action|when|phase|value|movement|  step_cost|play", line)


def army(statements, declarations="", side=50, pieces=1000):
    text = ARMY.format(side=side, pieces=pieces, declarations=declarations, statements=statements)
    return started(text, Limits(steps=1_000_000))


@pytest.mark.parametrize(
    ("declarations", "statements", "total"),
    [
        ("", "for unit in Unit { add count(reach(roam(unit))) to n }", 201 * 2499),
        ("", "set n = sum(count(reach(roam(unit))) for unit in Unit)", 201 * 2499),
        ("", "for unit in Unit { add count(reach(roam(unit))) to n; remove unit }", 201 * 2499),
        ("when a Unit is removed { add count(reach(roam(Scout))) to n }", "remove Unit of Blue", 200 * 2499),
        ("", "for player in players { for unit in Unit of player { add count(reach(roam(unit))) to n } }", 201 * 2499),
    ],
    ids=["a loop", "a query", "a loop that may wait", "a trigger", "side by side"],
)
def test_each_piece_may_search_the_whole_map(declarations, statements, total):
    game = army(statements, declarations + "\nvalue total: number = n", pieces=200)
    game.apply("Red", "fall")
    assert game.value("Red", "total") == total


def test_each_piece_may_look_at_every_other():
    game = army("", "value pairs: number = sum(count(b in Unit where b.space != a.space) for a in Unit)")
    assert game.value("Red", "pairs") == 1001 * 1000


def test_a_second_pass_of_one_loop_is_counted():
    game = army("repeat 2 times { for unit in Unit { set n = count(reach(roam(unit))) } }", pieces=200)
    with pytest.raises(RuleError, match="steps"):
        game.apply("Red", "fall")


def test_a_piece_may_search_the_whole_map_to_be_offered():
    action = 'action flee(unit: Unit in Unit) { require "Room": count(reach(roam(unit))) > 2499 or unit.tired }'
    phase = "phase Flight { make Red choose one of flee }"
    game = army("let all = Unit; set all[201].tired = yes; run Flight", f"{action}\n{phase}", pieces=200)
    game.apply("Red", "fall")
    assert game.choices("Red", "flee") == ("Foot200",)
    assert [str(action) for action in game.legal_actions("Red")] == ["flee Foot200"]


def spaces_taken(game):
    return [piece["space"] for piece in game.view("Red")["pieces"]]


def test_an_area_fills_evenly_and_in_order():
    rule = 'forbid may_stand(unit, space) "Smoke keeps off" if unit is a Smoke and space == C2'
    statements = "place 5 Smoke, 3 Foot at [C1, C2, C3]; let all = Unit; place all[3], all[5] at [C1, C3]"
    game = army(statements, rule, side=3, pieces=1)
    game.apply("Red", "fall")
    # Smoke1 leaves the fuller C1, which is then the emptier, so Smoke3 stays there.
    assert spaces_taken(game)[2:] == ["C3", "C3", "C1", "C3", "C1", "C2", "C2", "C2"]


def test_a_crowd_is_placed_without_a_look_at_every_space_for_each():
    game = started(ARMY.format(side=50, pieces=4999, declarations="", statements=""), Limits(steps=200_000))
    assert set(Counter(spaces_taken(game)).values()) == {2}


def test_a_save_with_one_tall_stack_opens():
    game = army("place 6000 Smoke at B2", pieces=1)
    game.apply("Red", "fall")
    assert Game.restore(game.sample("Red", 1).save(), limits=TIGHT).view("Red") == game.view("Red")


def test_a_save_that_release_1_0_refused_opens():
    """Each of its 150 actions added one slow value to those that were remembered."""
    game = Game.restore((Path(__file__).parent / "saves" / "cold_ledger.json").read_text("utf-8"))
    days = [sum((day + i) % 7 for i in range(1, 60001)) for day in range(7)]
    assert game.view("Red")["variables"] == {"turn": 150, "total": sum(days[day % 7] for day in range(1, 151))}
    for _ in range(100):
        game.undo("Red")
    assert not game.can_undo("Red")


@pytest.mark.parametrize("name", ["counting", "a remembered value", "searching the map", "a journey on a changing map"])
def test_a_save_forged_to_replay_a_runaway_is_refused(name):
    saved = json.loads(started(runaway(name, 10, 5), TIGHT).save())
    with pytest.raises(FormatError, match="steps"):
        Game.restore(json.dumps(saved | {"since": [[0, "fall"]]}), limits=TIGHT)


def test_pieces_that_have_gone_do_not_count_and_keep_their_meaning():
    declarations = "var kept: maybe Unit\nvalue oldest: maybe Unit = kept\nvalue newest: maybe Unit = last(Unit)"
    statements = "recycle Smoke; place 400 Smoke at Field; set kept = kept otherwise first(Smoke)"
    text = ARMY.format(side=20, pieces=1, declarations=declarations, statements=statements)
    limits = Limits(pieces=402)
    game = started(text, limits)
    for _ in range(25):
        game.apply("Red", "fall")
    assert len(game._state.pieces.recent) < 5000
    restored = Game.restore(game.save(), limits=limits)
    for each in (game, restored):
        each.apply("Red", "fall")
        assert [each.value("Red", name) for name in ("oldest", "newest")] == ["Smoke1", "Smoke10400"]
        names = [piece["name"] for piece in each.view("Red")["pieces"]]
        assert names == ["Scout", "Foot1", *(f"Smoke{number}" for number in range(10001, 10401))]
        assert "Smoke7 is removed" in [event.text for event in each.events("Red")]
    assert restored.save() == game.save()
    with pytest.raises(RuleError, match="at most 401 pieces"):
        started(text, Limits(pieces=401)).apply("Red", "fall")
