"""`scnc rulebook`: the kit says what the source says, in English, and gives no secret away."""

import functools
import html
import re
from collections import Counter
from html.parser import HTMLParser

from scnc.compiler.pipeline import build
from scnc.frontends.printing.kit import kit as rulebook
from scnc.runtime import Game
from support import ROOT, source

WORLD = """
scenario "The Ford"
players Red, Blue
terrain Meadow, Wood
hexside River
board Valley hex flat {
  fill Meadow 4 by 3
  terrain Wood at B2
  region Hamlet "The hamlet" = D1..D3
  side River between B1 and C1
}
piece Unit {
  attack: number
  flies: flag
  at_home: list of Terrain
  var wounds: number
  var tired: flag
  show attack, wounds
  | kind    | attack | at_home | counters |
  | Captain | 3      |         | 2        |
  | Archer  | 2      | Wood    | 4        |
}
action attack(unit: Unit in Unit of actor, target: Unit) "Attack" { set unit.tired = yes }
phase Fight "Fight it out" { allow active to attack }
play { repeat 3 times { for player in players { run Fight for player } }; end Dusk }
ending Dusk "Night falls": draw
"""


def kit_of(text, world=WORLD):
    return rulebook(build(None, source(world + text)))


compiled = functools.cache(build)


@functools.cache
def shipped_kit(path):
    return rulebook(compiled(path))


def prose(kit):
    """What a reader sees, without the drawings."""
    kit = re.sub(r"<(style|svg)\b.*?</\1>", "", kit, flags=re.DOTALL)
    kit = re.sub(r"</?(a|b)\b[^>]*>", "", kit)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", kit)).split())


def chapter(kit, title):
    (found,) = re.findall(rf"<section[^>]*><h2[^>]*>(?:<span>\d+</span> )?{title}</h2>(.*?)</section>", kit, re.DOTALL)
    return found


class Tags(HTMLParser):
    def __init__(self, kit):
        super().__init__()
        self.found, self.open = [], []
        self.feed(kit)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))
        self.open += [tag] * (tag != "meta")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


def test_counters_and_markers():
    sheet = chapter(kit_of("setup { place Captain, 3 Archer for Red; place Archer for Blue }"), "Counters")
    red, blue, markers = re.split("<h3>(?:Blue|Markers)</h3>", sheet)
    assert (red.count("<title>Captain"), red.count("<title>Archer")) == (1, 3)
    assert (blue.count("<title>Captain"), blue.count("<title>Archer")) == (0, 1)
    assert "tired" in markers
    assert "wounds" in markers


def test_the_counters_suffice_for_rans_default_army():
    sheet = chapter(shipped_kit(ROOT / "scenarios" / "ran.scn"), "Counters").split("<h3>")[1]
    game = Game(compiled(ROOT / "scenarios" / "ran.scn").program)
    game.apply("Tiro", "default_army")
    army = Counter(piece["kind"] for piece in game.view("Tiro")["pieces"] if piece["owner"] == "Tiro")
    assert army.total() > 15
    assert army <= Counter(re.findall(r"<title>(\w+)", sheet))


def test_a_secret_is_only_in_its_keepers_brief():
    kit = kit_of(
        """
secret var goal[player: Player]: number "What you must roll"
secret var fuse: number
secret piece Spy { | kind |; | Mole | }
setup {
  set goal[Red] = 4711
  set fuse = 8128
  tell Blue "The ford is mined"
  place hidden Mole for Blue at C3
}
"""
    )
    briefs = {seat: prose(chapter(kit, f"Brief for {seat}")) for seat in ("Red", "Blue", "the referee")}
    shared = prose(kit[: kit.index('<section class="sheet brief">')])
    for secret, keeper in (("4711", "Red"), ("is mined", "Blue"), ("at C3", "Blue"), ("8128", "the referee")):
        assert [seat for seat, brief in briefs.items() if secret in brief] == [keeper]
        assert secret not in shared
    assert "Blue follows note 2 of their brief" in shared
    assert ">Mole<" not in chapter(kit, "Maps")
    assert "Brief for" not in kit_of("")


def test_a_brief_lists_only_the_orders_that_its_player_gives():
    kit = kit_of('setup { ask Blue to lurk(s in Hamlet) "Where?" in secret { } }')
    assert "Name the space" in prose(chapter(kit, "Brief for Blue"))
    assert prose(kit).count("Your secret orders") == 1


def test_a_map_too_large_for_paper_is_named_and_not_cut_up():
    kit = kit_of("", WORLD.replace("4 by 3", "70 by 50"))
    assert re.search(r"would take \d+ sheets", chapter(kit, "Maps at playing size"))
    assert chapter(kit_of(""), "Maps at playing size").count("<use") == 1


def test_a_number_that_the_set_up_fixes_is_printed_on_the_counter():
    reinforced = """
extend Unit { var due: number "The turn of its arrival" }
setup {
  place 2 Archer for Red at [A1, A2]
  place Archer for Red with due = 3
  place Captain for Blue at D1 with wounds = 1
}
when Fight ends { for unit in Unit { set unit.wounds = 0 } }
"""
    kit = kit_of(reinforced)
    counters = chapter(kit, "Counters")
    assert re.findall("</svg><b>(.*?)</b>", counters) == ["3"]
    assert "A circled number gives “due” (the turn of its arrival)." in prose(counters)
    set_up = prose(chapter(kit, "Setting up"))
    assert "2 Archers spread evenly over A1 and A2" in set_up
    assert "Due. The turn of its arrival." in set_up
