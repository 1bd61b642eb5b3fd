"""The parts of a kit: what each holds, and that none gives a secret away."""

import re
from collections import Counter
from html.parser import HTMLParser

import pytest

from scnc.cli.commands import rulebook as command
from scnc.frontends.printing.kit import PARTS
from support import scnc, source
from support.kits import ARMIES, DECKS, FROM_THE_SHELF, WORLD, kit_of, prose, tokens

BLOCKS = """
secret piece Block {
  | kind | steps |
  | Levy | 3     |
}
setup { place hidden 2 Levy for Red at A1 }
"""
ARMY = "\nsetup { place Archer for Red at A1 }"
DIE = 'die Omens "The omens": Sun, Sun, Moon, Star, Blank, Blank\nwhen Day ends { roll 3 dice of Omens as shown }\n'


def counters(text):
    return [tokens(sheet) for sheet in kit_of(text, "counters").parts["counters"]]


def test_counters_without_backs_take_one_side_and_bear_the_names_of_the_set_up():
    (front,) = counters("setup { place 2 Archer for Red at A1; place Archer for Blue at D1 }")
    assert [token.split()[:3] for token in front if "Archer" in token] == [["Archer", "Ar", str(n)] for n in (1, 2, 3)]


def test_markers_are_only_for_what_can_change_and_no_more_than_the_pieces():
    (front,) = counters("setup { place 3 Archer for Red at A1 }")
    assert Counter(token for token in front if "Archer" not in token) == {"Tired": 3}
    (front,) = counters("setup { place Archer for Red at A1 }\nwhen Day ends { for u in Unit { add 1 to u.wounds } }")
    assert {"1 Wounds", "5 Wounds"} <= set(front)


def test_a_reduced_side_is_on_the_back():
    front, back = counters(ARMIES)
    assert [(one.split()[0], one.split()[2], other.split()[2]) for one, other in zip(front, back, strict=True)] == [
        ("Guards", "9", "4"),
        ("Rifles", "7", "3"),
        ("Horse", "8", "5"),
    ]


def test_face_down_counters_cannot_be_told_apart_by_their_backs():
    rules = "secret piece Spy { | kind |; | Mole |; | Decoy | }\nsetup { place hidden Mole, 2 Decoy for Red at A1 }"
    _, back = kit_of(rules, "counters").parts["counters"]
    faces = re.findall('clip-path="url\\(#trim\\)">(.*?)</g></g>', back)
    assert len(faces) == 3
    assert len(set(faces)) == 1


def test_a_players_own_counter_hides_among_those_of_the_common_supply():
    rules = """
    extend Chit {
      secret when held
      | kind | counters |
      | Flag | 2        |
    }
    setup { for player in players { place Flag for player at A1 } }
    when Day ends { if supply(Fort) > 0 { place Fort for active at A1 } }
    """
    _, back = kit_of(rules, "counters").parts["counters"]
    faces = re.findall('clip-path="url\\(#trim\\)">(.*?)</g></g>', back)
    assert len(faces) == 2 + 5
    assert len(set(faces)) == 1


def test_a_number_that_the_set_up_fixes_is_printed_on_the_counter():
    rules = 'extend Unit { var due: number "The turn of its arrival" }\n'
    rules += "setup { place Archer for Red with due = 7; place Archer for Red at A1 }"
    (sheet,) = kit_of(rules, "counters").parts["counters"]
    assert tokens(sheet)[0].endswith(" 7")
    assert "A circled number gives the turn of its arrival." in prose(sheet)


def test_secret_pieces_with_steps_are_blocks_with_a_strength_on_each_edge():
    kit = kit_of(BLOCKS)
    (sheet,) = kit.parts["blocks"]
    assert "Levy" not in "".join(kit.parts.get("counters", ()))
    assert [label.count('r="0.85"') for label in sheet.split('class="label"')[1:]] == [3 + 2 + 1] * 2


def test_there_is_a_card_for_each_copy_and_each_deck_has_one_back():
    sheets = kit_of(DECKS, "cards").parts["cards"]
    assert Counter(re.findall("<h4>(.*?)</h4>", "".join(sheets[::2]))) == {"Storm": 6, "Comet": 1, "Gift": 4}
    assert sorted(Counter(re.findall('<div class="back".*?</div>', "".join(sheets[1::2]))).values()) == [4, 7]


def test_there_are_labels_for_as_many_dice_as_are_rolled_together():
    (sheet,) = kit_of(DIE, "dice").parts["dice"]
    labels, nets = 3, 3
    assert (sheet.count(">Sun<"), sheet.count(">Moon<")) == (2 * (labels + nets), labels + nets)


def test_the_sheets_of_a_map_overlap_and_cover_it():
    sheets = kit_of("", "map", world=WORLD.replace("4 by 3", "20 by 20")).parts["map"]
    windows = [list(map(float, box.split())) for box in re.findall('viewBox="([^"]*)"[^>]*"tile"', "".join(sheets))]
    assert len(windows) == len(sheets) == 4
    (_, _, width, height), (left, top, _, _) = windows[0], windows[-1]
    assert (width - left, height - top) == pytest.approx((8, 8), abs=0.02)
    assert top + height > 20.5 * 19


def test_a_set_up_that_fails_is_named():
    kit = kit_of("setup { place Archer for Red at A1; award 6 / count(Archer of Blue) to Red }")
    assert any("the set-up fails at" in notice for notice in kit.notices)


def test_a_map_too_large_for_paper_is_named_and_not_cut_up():
    kit = kit_of("", "map", world=WORLD.replace("4 by 3", "70 by 60"))
    assert not kit.parts
    assert re.search(r"would take \d+ sheets", kit.notices[0])


def test_the_diagram_has_nothing_that_a_shuffle_decides():
    rules = """
    setup {
      place Captain for Red at A1
      shuffle Hamlet as mixed
      for hex in first(1, mixed) { place Archer for Blue at hex }
    }
    """
    (sheet,) = kit_of(rules, "setup").parts["setup"]
    assert ">Captain</text>" in sheet
    assert ">Archer</text>" not in sheet


def test_the_record_sheet_has_a_column_for_each_player_and_boxes_for_a_track():
    (sheet,) = kit_of(
        'var gold[player: Player]: number "Your purse"\ntrack turn in 1..8 "Day"' + ARMY, "records"
    ).parts["records"]
    assert "Day 1 2 3 4 5 6 7 8 Red Blue Gold Your purse." in prose(sheet)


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
    briefs = dict(zip(("Red", "Blue", "the referee"), map(prose, kit.parts["briefs"]), strict=True))
    shared = prose(kit.html().partition('id="part-briefs"')[0])
    for secret, keeper in (("4711", "Red"), ("is mined", "Blue"), ("at C3", "Blue"), ("8128", "the referee")):
        assert [seat for seat, brief in briefs.items() if secret in brief] == [keeper]
        assert secret not in shared
    assert ">Mole</text>" not in "".join(kit.parts["setup"])


def test_only_a_player_with_something_to_write_has_a_brief():
    (brief,) = kit_of('setup { ask Blue to lurk(hex in Hamlet) "Where?" in secret { } }').parts["briefs"]
    assert prose(brief).startswith("Brief for Blue")
    assert "Write down the hex." in prose(brief)
    assert "briefs" not in kit_of(DECKS).parts


def test_special_rules_too_long_for_the_card_are_left_to_the_rules():
    kit = kit_of(
        'section "Weather"\n' + "".join(f'note "{n}. {"It rains all day. " * 20}"\n' for n in range(60)), "scenario"
    )
    (card,) = map(prose, kit.parts["scenario"])
    assert "It rains" not in card
    assert re.search(r"Weather: \d+\.\d+ to \d+\.\d+", card)
    assert "It rains" in prose(kit_of('section "Weather"\nnote "It rains."', "scenario").parts["scenario"][0])


def test_the_card_has_the_charts_that_the_scenario_extends_and_no_others():
    (card,) = map(prose, kit_of(FROM_THE_SHELF, "scenario", world="").parts["scenario"])
    assert "Hops 3" in card and "The mill (F5) 2 Church (H3) 3" in card and "Tank 8 / 4" in card
    assert "Results table" not in card


def test_a_chart_among_the_special_rules_is_on_the_card_once():
    table = (
        'table toll(die: number): number "Tolls" {\n | die | toll |\n | any | 7 |\n}\nsetup { award toll(1) to Red }'
    )
    assert prose(kit_of(FROM_THE_SHELF + table, "scenario", world="").parts["scenario"][0]).count("Tolls") == 1


def test_a_chart_too_long_for_the_card_is_named_there():
    rows = "".join(f"  | Kind{n} | 1 | 1 |\n" for n in range(250))
    game = f"{FROM_THE_SHELF}extend Unit {{\n  | kind | attack | movement |\n{rows}}}"
    (card,) = map(prose, kit_of(game, "scenario", world="").parts["scenario"])
    assert "See the rules for: Unit." in card and "The mill (F5) 2" in card


def test_a_place_that_never_changes_hands_has_no_marker():
    places = "places Villages {\n held by nobody\n | place |\n | A1 |\n}" + ARMY
    assert "holds" in str(counters(places.replace("nobody", "the last Unit to enter")))
    assert "holds" not in str(counters(places))


def test_a_card_of_a_few_lines_is_printed_only_when_asked_for():
    assert "scenario" not in kit_of("").parts
    assert "scenario" in kit_of("", "scenario").parts


class Tags(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.found, self.open = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))
        self.open += [tag] * (tag not in ("meta", "hr"))

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


@pytest.mark.parametrize("parts", [(), ("scenario",), ("map", "counters")])
def test_a_kit_is_whole_in_itself_and_a_designers_text_stays_text(parts):
    rules = (WORLD + ARMIES + DECKS + BLOCKS + DIE + 'track turn in 1..8 "Day"').replace("hex flat", '"Vale" hex flat')
    kit = kit_of("", *parts, world=re.sub(r'"([^"\n]+)"', r'"<i>\1&lt;"', rules)).html()
    tags = Tags(kit)
    ids = [attributes["id"] for _, attributes in tags.found if "id" in attributes]
    assert not tags.open
    assert "<i>The Ford&lt;" in prose(kit) or "scenario" not in parts
    assert not {"i", "script"} & {tag for tag, _ in tags.found}
    assert len(ids) == len(set(ids))
    assert {attributes["href"] for _, attributes in tags.found if "href" in attributes} <= {f"#{one}" for one in ids}


def test_the_command_prints_the_parts_that_are_asked_for(tmp_path):
    file, page = tmp_path / "ford.scn", tmp_path / "ford.html"
    file.write_text(source(WORLD + ARMIES + "when Day ends { remove Corps }"), "utf-8")
    result = scnc("rulebook", file, "-o", page, "--part", "map", "--part", "scenario", "--part", "dice")
    assert re.findall('id="part-(.*?)"', page.read_text("utf-8")) == ["scenario", "map"]
    assert re.search(r"ford.scn:\d+: gap", result.stderr)
    assert "nothing to print for dice" in result.stderr
    page.unlink()
    result = scnc("rulebook", file, "-o", page, "--part", "cards")
    assert (result.exit_code, page.exists()) == (2, False)
    assert "nothing to print for cards" in result.stderr
    assert tuple(PARTS) == command.PARTS


def test_a_rule_sets_unused_kinds_records_and_rules_are_left_out():
    desert = """
scenario "Dry"
use tactical_titan with towers_muster = no
players Red, Blue
board Waste hex flat { fill Plain 4 by 3; region Keep: Tower = A1..A3; region Scrub: Brush = B1..D3 }
setup { for player in players { place Titan, Gargoyle for player } }
ending Over "Both Titans are slain" if no(Titan): draw
"""
    said = prose(kit_of("", "rules", "records", world=desert).html())
    assert "Gargoyle 4 3" in said
    assert not re.findall("Merfolk|swimmer|Archangel|musters a Warlock|Points won|Suits|May stand", said)


def test_bans_on_a_value_without_words_are_cases_with_no_heading():
    bans = """
        value fit(unit: Unit): flag = yes
        forbid fit "A tired unit cannot drill" if unit.tired
        forbid fit "A wounded unit cannot drill" if unit.wounds > 0
        forbid rest "Only those who can drill may rest" unless unit is fit
    """
    said = prose(kit_of(bans, "rules").html())
    assert re.search(r"\d A tired unit cannot drill.*\d A wounded unit cannot drill", said) and "Fit." not in said


@pytest.mark.parametrize(("label", "is_named"), [("The hero wins at dawn", False), ("Dawn comes", True)])
def test_a_winner_that_an_option_names_is_given_only_if_the_words_do_not(label, is_named):
    ending = f'option hero: Player = Red "Who leads"\nending Dawn "{label}" if turn > 1: hero wins scoring 4'
    said = prose(kit_of(ending, "rules").html())
    assert "Points scored: 4" in said and ("Victory for Red" in said) == is_named


def test_a_value_that_is_text_is_printed_as_it_was_written():
    rules = """
    enum Arm: LightHorse
    deck Omen { who: text; arm: Arm; | card | who | arm |; | Nuts | "McAuliffe" | LightHorse | }
    piece Staff { head: text; show head; | kind | head |; | Corps | "McClellan" | }
    places Towns { lord: text; | place | lord |; | B1 | "McDuff" | }
    var chief: text = "MacArthur"
    value is_led: flag = chief != ""
    setup { place Corps for Red at A1 }
    """
    kit = kit_of(rules, "cards", "records", "rules")
    assert "Who McAuliffe Arm Light Horse" in prose(kit.parts["cards"][0])
    assert "At first: MacArthur." in prose(kit.parts["records"][0])
    assert set(re.findall(r"Mc\w*", prose(kit.parts["rules"][0]))) == {"McAuliffe", "McClellan", "McDuff"}


def test_markers_whose_names_begin_alike_can_be_told_apart():
    rules = """
    extend Unit { var heavy_casualties: number; var heavy_disruption: number; show heavy_casualties, heavy_disruption }
    when Day ends { for u in Unit { add 1 to u.heavy_casualties; add 1 to u.heavy_disruption } }
    setup { place Archer for Red at A1 }
    """
    (front,) = counters(rules)
    assert {"1 Heavy casualties", "1 Heavy disruption"} <= set(front)


def test_a_long_title_with_no_spaces_is_on_the_backs_of_the_cards():
    backs = kit_of(DECKS, "cards", world=WORLD.replace("The Ford", "川中島" * 22)).parts["cards"][1]
    assert "川中島" in prose(backs)


def test_the_cover_counts_sheets_and_not_their_backs():
    cover = prose(kit_of(DECKS + ARMY).html())
    assert "Cards On card. 2 sheets, with backs." in cover and "markers On card. 1 sheet. " in cover
