"""Small games to print, and ways to read their kits."""

import html
import re
import textwrap

from scnc.compiler.pipeline import build
from scnc.frontends.printing.kit import Kit
from support import source

WORLD = """
scenario "The Ford"
players Red, Blue
terrain Meadow, Wood
board Valley hex flat {
  fill Meadow 4 by 3
  terrain Wood at B2
  region Hamlet "The hamlet" = D1..D3
}
piece Unit {
  attack: number
  var wounds: number
  var tired: flag
  show attack, wounds
  | kind    | attack |
  | Captain | 3      |
  | Archer  | 2      |
}
piece Chit {
  | kind | counters |
  | Fort | 5        |
}
var turn: number
action rest(unit: Unit in Unit of actor) "Rest" { set unit.tired = yes }
phase Day "Rest your units" { allow active to rest }
play { repeat 8 times { add 1 to turn; for player in players { run Day for player } }; end Dusk }
ending Dusk "Night falls": draw
"""

ARMIES = """
piece Corps {
  attack: number
  show attack
  | unit     | side | attack    | starts |
  | "Guards" | Red  | 9 then 4  | A1     |
  | "Rifles" | Red  | 7 then 3  | A2     |
  | "Horse"  | Blue | 8 then 5  | D1     |
}
"""

DECKS = """
deck Omen "Omens" {
  | card  | copies | text              |
  | Storm | 6      | "Nobody moves"    |
  | Comet | 1      | "Everybody flees" |
}
deck Favour "Favours" {
  | card | copies | text        |
  | Gift | 4      | "Take heart" |
}
"""

# A whole game on the shelf's rule sets, with rows of its own in their tables.
FROM_THE_SHELF = """
scenario "The Mill"
use hex_movement
use stacking with limit = 2
use odds_combat
use victory with turns = 2
players Red, Blue
terrain Hops
board Country hex flat {
  fill Clear 10 by 8
  terrain Woods at B2
  terrain Hills at C2
  terrain Town at D2
  terrain Hops at E2
}
extend Unit {
  | kind | attack   | movement |
  | Foot | 4 then 2 | 1        |
  | Tank | 8 then 4 | 1        |
}
setup {
  place 3 Foot for Red at A1, A2, A3
  place Tank for Red at A4
  place 3 Foot for Blue at J1, J2, J3
  place Tank for Blue at J4
}
extend terrain_chart {
  | terrain | foot |
  | Hops    | 3    |
}
extend Objectives {
  | place         | points |
  | F5 "The mill" | 2      |
  | H3 "Church"   | 3      |
}
"""


def compiled(text, world=WORLD):
    return build(None, source(world + textwrap.dedent(text)), analyse=False)


def kit_of(text, *parts, world=WORLD):
    return Kit(compiled(text, world), parts)


def prose(markup):
    """What a reader sees."""
    markup = re.sub(r"<(style|title)\b.*?</\1>|</?(a|b)\b[^>]*>", "", markup, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def tokens(sheet):
    """The words on each counter of a sheet."""
    return [prose(token) for token in sheet.split('<g class="token">')[1:]]
