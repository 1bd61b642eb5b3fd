"""The kit's words for limits, steps, decks, dice, places, settings and waivers."""

import functools
import html
import re

import pytest

from scnc.compiler.pipeline import build
from scnc.frontends.printing.kit import kit as rulebook
from support import ROOT, source

LANGUAGE = ROOT / "tests" / "language"
SHELF = """
scenario "Shelf"
use hex_movement
use zones_of_control{}
players Red, Blue
board Map hex flat {{ fill Open 3 by 3 }}
{}
play {{ run GameTurn; end Dusk }}
ending Dusk "Night falls": draw
"""


@functools.cache
def kit(name):
    return rulebook(build(LANGUAGE / f"{name}.scn"))


def prose(page):
    page = re.sub(r"<(style|svg)\b.*?</\1>|</?(a|b)\b[^>]*>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def written(text):
    return rulebook(build(None, source(text)))


@pytest.mark.parametrize("name", [path.stem for path in sorted(LANGUAGE.glob("*.scn"))])
def test_every_word_of_the_language_can_be_printed_and_the_compilers_own_names_never_are(name):
    assert re.findall(r"\w#|steps_lost|[\x02-\x04]", prose(kit(name))) == []


@pytest.mark.parametrize(
    ("name", "english"),
    [
        ("limits", "The same unit may be chosen for march or rail only once per phase in all"),
        ("limits", "Each player may recruit only twice per Turn"),
        ("limits", "only once per game. This applies if the unit is a Foot"),
        ("limits", "Supplies. It goes back to its starting value at the end of each Turn"),
        ("limits", "that have not been chosen for march in this phase"),
        ("duties", "Each target that can be chosen for attack must be, before the phase ends"),
        ("steps", "16th Army At 0304, reduced, with ammunition set to 1"),
        ("steps", "Guards In reserve, due on turn 4, entering on the east edge"),
        ("steps", "Guards 9 / 6 / 3 4 3"),
        ("steps", "Restore the piece to full strength"),
        ("cards", "A deck of 6 cards"),
        ("cards", "Tax 3 2 Raise taxes"),
        ("cards", "a command card in the acting player’s hand"),
        ("cards", "Show the top 2 cards of the Command deck"),
        ("cards", "shuffle the discards to make a new deck"),
        ("places", "Shows Soldier Soldier Tank Grenade Star Flag"),
        ("places", "Allerbridge (0102) 1 Blue Capital (0503) 5 Blue"),
        ("places", "The player that holds Capital wins"),
        ("places", "It never goes below 0 or above 20"),
        ("places", "Game turn 123Mud 4Mud 567"),
        ("moves", "When a unit leaves the map"),
        ("settings", "A hex holds at most 1 units"),
        ("settings", "The first turn of fog. Normally 4"),
        ("settings", "The limit holds at all times. Normally yes"),
        ("waivers", "The rule “A unit moves once” does not apply if the unit is a Horse"),
    ],
)
def test_a_newer_word_is_put_into_english(name, english):
    assert english.replace(" ", "") in prose(kit(name)).replace(" ", "")


def test_there_is_a_card_for_each_copy_and_a_counter_for_each_side_of_a_named_unit():
    assert kit("cards").count("<div><b>Tax</b>") == 3
    sheet = kit("steps").partition("<h2>Counters</h2>")[2].partition("<h3>Markers")[0]
    assert sheet.count("<svg") == 2 + 2 + 3 + 1


def test_a_rule_that_a_setting_switches_off_is_not_printed():
    rule = "A unit must stop when it enters an enemy zone"
    assert rule in prose(written(SHELF.format("", "")))
    assert rule not in prose(written(SHELF.format(" with stopping = no", "")))


def test_a_rule_that_is_waived_outright_is_named_only_as_waived():
    rule = "A unit must stop when it enters an enemy zone of control"
    text = prose(written(SHELF.format("", f'waive "{rule}"')))
    assert text.count(rule) == text.count(f"The rule “{rule}” does not apply in this game") == 1


def test_the_start_of_a_secret_unit_is_only_in_its_brief_and_titles_stay_text():
    page = written("""
players Red, Blue
board Land boxes { box Camp; box Lair }
secret piece Block {
  | unit        | side | starts |
  | "<i>Wolves" | Red  | Lair   |
}
deck News { card "<i>Rain": "<i>It pours" }
""")
    public, _, private = prose(page).rpartition("Brief for Red")
    assert "<i>Wolves starts at Lair" in private
    assert "at Lair" not in public
    assert "<i>" not in page


def test_a_game_on_classic_is_not_given_the_charts_that_classic_puts_out_of_use():
    text = prose(rulebook(build(ROOT / "scenarios" / "river_crossing.scn", analyse=False)))
    assert text.count("The combat results table") == 1
    assert "Each side loses one unit, and any other defenders retreat" in text
    idle = ("See the table", "The terrain chart", "Moves as", "eclared", "The attackers are eliminated", "Die modifier")
    assert [words for words in idle if words in text] == []


CHARTED = """
use hex_movement
use odds_combat
use command_cards with cards_in_hand = 1
players Red, Blue
terrain Ice
board Map hex flat { legend { . Clear  T Woods  * Ice }; map { . T * } }
extend Unit {
  | kind | attack | movement |
  | Foot | 2      | 3        |
}
extend Card { card Push x2 "Order a unit" with orders = 1 }
extend terrain_chart {
  | terrain | foot |
  | Ice     | 4    |
  | Woods   | 3    |
}
extend results_table {
  | die       | 1 or less "poor" | 2 or more "good" |
  | 2 or more | AR               | DR               |
}
play { run GameTurn; end Dusk }
ending Dusk "Night falls": draw
"""


def test_an_extended_table_is_one_table_of_the_cells_that_play_would_read():
    text = prose(written(CHARTED))
    assert "Terrain Foot Columns Woods 3 −1 Ice 4 0 any other 0 0" in text
    assert "1 or less AE ALR ALR AR NR DR DR DLR 2 or more AR AR AR DR DR DR DR DR" in text
    assert "Each side loses a step" not in text


def test_a_step_of_the_turn_that_has_no_phase_is_not_played():
    text = prose(written(CHARTED))
    assert "Activation sequence" in text
    assert "Upkeep" not in text
