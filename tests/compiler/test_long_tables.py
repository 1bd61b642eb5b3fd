"""A long table is searched, not walked: it still gives its first row that fits, and its overlaps are still found."""

import random

from scnc.compiler.pipeline import build
from scnc.runtime import Game

RULES = """scn 1
scenario "Long"
players Red, Blue
board Field hex flat numbered { fill Open 40 by 30 }
table worth(hex: Space, die: number): number "Worth" {
  | hex | die | worth |
ROWS
  | any | 6 or more | 7 |
  | any | any | 0 |
}
action wait "Wait" { }
play { allow Red to wait
end Over }
ending Over "Over": draw
"""
HEXES = [f"{column:02}{row:02}" for column in range(1, 41) for row in range(1, 31)]


def scenario(rows):
    return RULES.replace("ROWS", "\n".join(f"  | {space} | {die} | {worth} |" for space, die, worth in rows))


def test_every_key_finds_its_row():
    chosen = random.Random(1).sample(HEXES, 600)
    rows = [(space, "1..3" if number % 2 else "any", 10 + number) for number, space in enumerate(chosen)]
    game = Game(build(None, scenario(rows), analyse=False).require_program(), seed=1)
    listed = {space: (die, worth) for space, die, worth in rows}
    for space in HEXES:
        die, worth = listed.get(space, ("", 0))
        expected = [worth, worth, worth] if die == "any" else [worth, 0, 7]
        assert [game.value("Red", f"worth({space}, {face})") for face in (2, 5, 6)] == expected


def test_an_overlap_is_found_at_the_end_of_a_long_table():
    rows = [(space, 1, 1) for space in (*HEXES[:700], HEXES[698])]
    (problem,) = build(None, scenario(rows), optimise=False).diagnostics
    assert problem.message == f"worth has two rows for hex {HEXES[698]} with die 1"
