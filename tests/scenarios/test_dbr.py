"""rules/dbr.scn gives the odds that it was designed to give."""

import collections
import functools
import itertools
import runpy

import pytest

from scnc.compiler import compile_file
from scnc.runtime import Game
from support import ROOT, program

BENCHMARK = runpy.run_path(str(ROOT / "benchmarks" / "battles.py"))

DUEL = """
    scenario "A duel"
    use dbr
    players Red, Blue
    option ours: Element kind = Blades "Red's element, which has just moved"
    option theirs: Element kind = Blades "Blue's element"
    option overlapped: flag = no "Whether Red has an overlap"
    option shooting: flag = no "Whether Red shoots from three hexes away"
    play {
      place ours as First for Red at O10 with facing = N, moved
      place theirs as Second for Blue at (if shooting then O7 else O9) with facing = S
      if overlapped { place Blades for Red at P10 with facing = N }
      run form_armies(Red, Element of Red, Blue, Element of Blue)
      set bound = 1
      if shooting { run Shooting(Attackers) for Red } else { run CloseCombat for Red }
      end Over
    }
    ending Over "The dice are rolled": draw
"""
RESULTS = ("Second destroyed", "Second recoils", "Tie", "First recoils", "First destroyed")


@functools.cache
def duel():
    return program(DUEL)


def all_36_rolls(action, **options):
    """How often each of RESULTS comes up, judged by where the pieces stand afterwards."""
    start, found = Game(duel(), dice="host", options=options), collections.Counter()
    before = {piece["name"]: piece["space"] for piece in start.view(None)["pieces"]}
    start.apply("Red", action)
    for faces in itertools.product(range(1, 7), repeat=2):
        game = start.clone()
        game.apply("chance", "roll {} {}".format(*faces))
        assert game.over
        after = {piece["name"]: piece["space"] for piece in game.view(None)["pieces"]}
        destroyed = [f"{name} destroyed" for name in before if name not in after]
        recoiled = [
            f"{name} recoils"
            for name, step in (("First", 1), ("Second", -1))
            if after.get(name) == f"O{int(before[name][1:]) + step}"
        ]
        (result,) = destroyed + recoiled or ["Tie"]
        found[result] += 1
    return tuple(found[result] for result in RESULTS)


@pytest.mark.parametrize(
    ("ours", "theirs", "overlapped", "expected"),
    [
        ("Blades", "Blades", False, (0, 15, 6, 15, 0)),
        ("Blades", "FastBlades", True, (6, 15, 5, 10, 0)),
        ("Blades", "EliteBlades", False, (0, 10, 11, 15, 0)),
        ("Blades", "Bows", False, (18, 15, 0, 3, 0)),
        ("Lancers", "Blades", False, (15, 0, 6, 13, 2)),
        ("Lancers", "Bows", False, (15, 0, 0, 0, 21)),
    ],
)
def test_close_combat_over_all_36_rolls(ours, theirs, overlapped, expected):
    assert all_36_rolls("fight First", ours=ours, theirs=theirs, overlapped=overlapped) == expected


@pytest.mark.parametrize(("target", "destroyed"), [("Blades", 1), ("FastBlades", 4), ("Lancers", 9)])
def test_shooting_over_all_36_rolls(target, destroyed):
    results = all_36_rolls("shoot First Second", ours="Shot", theirs=target, shooting=True)
    assert (results[0], results[3:]) == (destroyed, (0, 0))


def test_an_owner_of_the_book_can_correct_the_tables():
    corrections = """
    extend Element {
      | kind   | against_foot |
      | Blades | 4            |
    }
    extend modifier {
      | name        | modifier |
      | EachFlanker | -2       |
    }
    """
    game = Game(program(DUEL + corrections), options={"overlapped": True})
    assert game.value(None, "combat_bonus(Second, First)") == 4 - 2


@functools.cache
def one_battle():
    return compile_file(BENCHMARK["SCENARIO"])


@pytest.mark.slow
@pytest.mark.parametrize("match", BENCHMARK["MATCHES"], ids=lambda match: f"{match.attacker}-{match.defender}")
def test_quick_battles_are_won_about_as_often_as_designed(match):
    rate = BENCHMARK["win_rate"](one_battle(), match, 100)
    assert BENCHMARK["standard_errors"](rate, 100, match.quick) < BENCHMARK["TOLERANCE"]


def test_the_advice_fights_a_field_battle_to_a_decision():
    game = BENCHMARK["fight"](one_battle(), BENCHMARK["MATCHES"][0], 0, "field")
    assert game.value(None, "beaten(Attackers)") or game.value(None, "beaten(Defenders)")
    assert {"form_up", "advance", "manoeuvre", "shoot", "fight"} <= {action.name for _, action in game.history}
    assert {piece["space"] for piece in game.view(None)["pieces"]} == {"Camp"}
