"""Work that grows with a list or a map is charged, so that no scenario can hang its host."""

import pickle

import pytest

from scnc.runtime import Game, Limits, RuleError
from support import program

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
