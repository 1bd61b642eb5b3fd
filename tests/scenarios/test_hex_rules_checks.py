"""The shelf's hex rules say what a scenario has left out."""

import pytest

from scnc.compiler.pipeline import build
from support import source

GAME = """
scenario "Bare"
use victory
use {choice}
players Red, Blue
board Map hex flat numbered {{ fill Open 4 by 4 }}
extend Unit {{
  | unit    | side | attack | movement | starts |
  | "Left"  | Red  | 2      | 2        | 0101   |
  | "Right" | Blue | 2      | 2        | 0202   |
}}
"""


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ("railways", "The map has no railway"),
        ("odds_combat with compulsory", "Add `use zones_of_control`"),
        ("odds_combat with all_must_attack", "Add `use zones_of_control`"),
        ("odds_combat with lowest_column = 4, highest_column = 2", "The first column, 4, is above the last, 2"),
        ("bombardment", "No unit can bombard"),
        ("retreats with toward_home", "Red has no home to retreat toward"),
        ("retreats with never_forward", "Red has no home to retreat toward"),
        ("supply", "all of that side's units will be out of supply"),
        ("replacements", "Red has no home at which to rebuild units"),
    ],
)
def test_check_names_what_is_missing(choice, words):
    problems = build(None, source(GAME.format(choice=choice))).diagnostics
    assert any(words in problem.message for problem in problems), [problem.message for problem in problems]


def test_a_pit_with_no_shaft_is_reported():
    text = """
    use tactical_titan
    use caves
    players Red, Blue
    board Hill hex flat { fill Plain 3 by 3; mark Pit at B2 }
    place Titan for Red at A1
    place Titan for Blue at C3
    play { repeat { for player in players { run Turn for player } } }
    ending Slain "A Titan is slain" if count(Titan) < 2: draw
    """
    [problem] = build(None, source(text)).diagnostics
    assert problem.message.startswith("The pit at B2 has no bottom")
