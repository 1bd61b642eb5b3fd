"""The rules text: the designer's words as numbered cases, sure sentences for the rest, and honest gaps."""

import functools
import html
import re
from html.parser import HTMLParser

import pytest

from scnc.compiler.pipeline import build
from scnc.dsl import syntax
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.notes import Notes
from scnc.frontends.printing.rulebook.text import RulesText
from scnc.frontends.printing.rulebook.voice import Book
from support import PLAYABLE, ROOT, scnc, slow_except, source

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


def text_of(compilation):
    program = compilation.require_program()
    return RulesText(Book(compilation.model, program), Drawing(program.describe()))


def rules(text, world=WORLD):
    return text_of(build(None, source(world + text), analyse=False, optimise=False))


def prose(markup):
    """What a reader sees, without the drawings."""
    markup = re.sub(r"<svg\b.*?</svg>|</?(a|b)\b[^>]*>", "", markup, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def said(text, world=WORLD):
    return prose("".join(chapter.html for chapter in rules(text, world).chapters))


def lacks(text):
    return [str(gap).partition("gap: ")[2] for gap in rules(text).gaps]


def unprinted(text):
    """The rules in force that are in no note, and whose labels are nowhere in the text."""
    book, noted, page = text.book, Notes(text.reach).on, prose(text.html()).casefold()
    sorts = (syntax.Forbid, syntax.Oblige, syntax.Duty, syntax.Modify, syntax.Trigger, syntax.Action, syntax.Ending)
    standing = (node for node in book.declarations if isinstance(node, sorts) and text.reach.is_in_force(node))
    labels = (" ".join(book.filled(node.label.words.text).split()) for node in standing if node not in noted)
    return [label for label in labels if label.casefold() not in page]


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


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers", "hedgerows"), ids=lambda path: path.stem)
def test_a_shipped_game_has_no_gap_no_code_and_no_dead_reference(path):
    text = text_of(build(path, analyse=False, optimise=False))
    assert [str(gap) for gap in text.gaps] == []
    assert re.findall(r"\w+_\w+|==|!=|[<>]=|\.\.|[{}…]|no words", prose(text.html())) == []
    assert unprinted(text) == []
    tags = Tags(text.html())
    ids = [attributes["id"] for _, attributes in tags.found if "id" in attributes]
    assert not tags.open
    assert len(ids) == len(set(ids))
    assert {attributes["href"] for _, attributes in tags.found if "href" in attributes} <= {f"#{name}" for name in ids}


@pytest.mark.slow
def test_no_shipped_rule_set_has_a_gap():
    """By itself a rule set prints all that it offers, even what no shipped game uses."""
    paths = [path for path in sorted((ROOT / "scenarios" / "rules").glob("*.scn")) if "." not in path.stem]
    assert [str(gap) for path in paths for gap in text_of(build(path, analyse=False, optimise=False)).gaps] == []


# Notes

BRIDGES = """
rules "Bridges"
public Dawn, pay, pay_up
setting toll: number = 2 "The toll"
var purse: number
note on pay "To pay, take {toll} gold." see dues
note "Nothing is free." if toll > 0
procedure pay { take dues from purse }
note on dues "The dues are what the toll says."
value dues: number = toll
note on levy, pay_up "The levy comes at dawn."
phase Dawn "Dawn" { run pay }
when Dawn ends as levy "A levy is raised" { run pay_up }
procedure pay_up { take 1 from purse }
"""


def on_bridges(tmp_path, text, settings=""):
    (tmp_path / "bridges.scn").write_text(source(BRIDGES))
    game = f'scenario "S"\nuse bridges{settings}\nplayers Red\n'
    game += 'play { run Dawn; end Over }\nending Over "Over": draw\n'
    (tmp_path / "game.scn").write_text(source(game + text))
    return text_of(build(tmp_path / "game.scn", analyse=False, optimise=False))


def test_a_note_is_a_numbered_case_with_its_figures_and_references(tmp_path):
    text = on_bridges(tmp_path, "", " with toll = 5")
    assert "3.1 To pay, take 5 gold. (3.3) 3.2 Nothing is free. 3.3 The dues are" in prose(text.html())
    assert text.gaps == []


@pytest.mark.parametrize(
    ("change", "settings", "gone", "instead"),
    [
        ('replace pay "Crossing is free" { }', "", "To pay|The dues", "Crossing is free"),
        ('waive "A levy is raised"', "", "comes at dawn", "The rule “A levy is raised” does not apply in this game"),
        ("", " with toll = 0", "Nothing is free", "take 0 gold"),
    ],
)
def test_a_note_falls_with_its_rule(tmp_path, change, settings, gone, instead):
    text = prose(on_bridges(tmp_path, change, settings).html())
    assert (re.findall(gone, text), instead in text) == ([], True)


def test_a_note_says_when_a_lesser_part_of_it_is_replaced(tmp_path):
    text = prose(on_bridges(tmp_path, 'replace pay_up "Nobody pays" { }').html())
    assert "3.1 Pay up. Nobody pays." in text
    assert "The levy comes at dawn. Another rule overrules part of this case. (3.1)" in text


@pytest.mark.parametrize(
    ("note", "code"),
    [
        ('note on atack "x"', "unknown-name"),
        ('note "x" see Fite', "unknown-name"),
        ('note on setup "x"', "unknown-name"),
        ('note "x" if any(Unit)', "not-constant"),
        ('section on attack "x"', "syntax"),
    ],
)
def test_what_a_note_names_is_checked(note, code):
    assert [found.code for found in build(None, source(WORLD + note), analyse=False, optimise=False).diagnostics] == [
        code
    ]


# Gaps

DUEL = """
action duel(unit: Unit in Unit of actor, foe: Unit in Unit) {label} {{
  roll 1d6 as die
  if die + unit.attack >= 7 {{ remove foe }} else if unit.flies {{ add 1 to unit.wounds }} else {{ remove unit }}
}}
extend Fight with duel
"""
TOLD = "Roll a die and add the unit's attack. On {} or more the foe is lost. If not, the unit is, unless it flies."


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (DUEL.format(label=""), ["`action duel` has no words"]),
        (DUEL.format(label='"Duel"'), ["`action duel` has too few words for all that it does"]),
        (DUEL.format(label="") + f'note "{TOLD.format(7)}"', ["`action duel` has no words"]),
        (DUEL.format(label="") + f'note on duel "{TOLD.format(7)}"', []),
        (
            DUEL.format(label="") + f'note on duel "{TOLD.format(9)}"',
            ["`action duel` has the figure 7, which its words leave out"],
        ),
        (
            'forbid attack "Too far" if distance(unit, target) > 3',
            ["`forbid attack` has the figure 3, which its words leave out"],
        ),
        ('forbid attack "No attack reaches four hexes" if distance(unit, target) > 3', []),
        (
            'action go(unit: Unit) "Go" { require unit.attack > 4 }\nextend Fight with go',
            ["`action go` has the figure 4, which its words leave out"],
        ),
        ("when a Unit is removed { award 1 to unit.owner }", ["`when a Unit is removed` has no words"]),
        ("setup { for unit in Unit { set unit.tired = yes } }", ["`for unit in Unit` has no words"]),
        (
            'ending Last "One is left" for u in Unit if count(Unit) == 1: u.owner wins',
            ["`ending Last` does not say in words who wins"],
        ),
        (
            "value far: number = 99\ntable reach(die: number): number { | die | hexes |; | any | far | }\n"
            'forbid attack "Too far" if distance(unit, target) > reach(1)',
            ["`value far: number = 99` has no words"],
        ),
        ("value unused: number = 7 * count(Unit)", []),
    ],
)
def test_gaps(text, wanted):
    assert lacks(text) == wanted


def test_one_note_does_not_excuse_many_rules():
    names = [f"duel{number}" for number in range(9)]
    duels = "".join(DUEL.format(label="").replace("duel", name) for name in names)
    assert len(lacks(f'{duels}note on {", ".join(names)} "{TOLD.format(7)}"')) == len(names)


def test_the_appendix_has_the_source_of_a_gap_and_of_its_helpers():
    text = rules('value far(a: Unit, b: Unit): flag = distance(a, b) > 3\nforbid attack "No" if far(unit, target)')
    assert "(A.1)" in prose(text.own[0].body)
    assert 'forbid attack "No" if far(unit, target) value far(a: Unit, b: Unit)' in prose(text.appendix)


def test_the_appendix_gives_no_secret_away():
    text = rules('when a Unit is removed { tell Red "The gold is at B2"; award 1 to unit.owner }')
    assert "The gold" not in text.html()
    assert "[see note 1 of the brief for Red]" in text.appendix
    assert text.confided == {"Red": ['tell Red "The gold is at B2"']}


def test_a_secret_step_reaches_its_brief_from_a_set_up_that_has_a_note():
    text = rules('note on setup "Remove every unit."\nsetup { tell Red "Dig at B2"; remove Unit }')
    assert (text.confided, "Dig" in text.html()) == ({"Red": ["only Red may read this: “Dig at B2”"]}, False)


# Labels, and the sentences that are always right


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('forbid attack "Capturing is compulsory" if unit.flies', "Attack. Attack. Capturing is compulsory."),
        ('forbid attack "That unit is tired" if unit.tired', "Not allowed: “That unit is tired.”"),
        ('forbid attack "A flier must fight one that is" if unit.flies', "Attack. A flier must fight one that is."),
        ('forbid attack "No flier fights, unless it began there" if unit.flies', "Attack. No flier fights, unless"),
        ('forbid attack ruling "Fliers stay out" if unit.flies', "our ruling Fliers stay out."),
        ('option calm: flag = no "Calm"\nforbid attack "Nobody fights" if calm', "Only if the option “calm” is on."),
        ('option side: Player = Red in [Red, Blue] "Who attacks"', "Normally Red; you may agree on Blue."),
        (
            'value reach: number "How far a bow shoots" = 3\nforbid attack "Too far" if distance(unit, target) > reach',
            "How far a bow shoots: 3.",
        ),
        ('option ally: Player = nobody "Who has the ally"', "Normally nobody; you may agree on Red or Blue."),
        ("limit attack to twice per phase for each unit", "At most twice per phase for each unit."),
        (
            "setup { place Captain, Archer for Red at [A1, A2] }",
            "1 × Captain and 1 × Archer for Red at A1 and A2, in that order",
        ),
        ("setup { place 2 Captain, Archer for Red at [A1, A2] }", "spread evenly over A1 and A2"),
        (
            "secret piece Spy { | kind |; | Mole |; | Decoy | }\nsetup { place hidden Mole, Decoy }",
            "face down and shuffled",
        ),
        ('enum Result: DR "Defender retreats", NE', "DR. Defender retreats."),
        (
            "",
            "Repeat 3 times: For each player in turn (Red and Blue): Fight phase, played by that player. Fight it out.",
        ),
    ],
)
def test_lines(text, wanted):
    assert wanted in said(text)


def test_a_run_of_placements_is_a_table_by_side():
    text = rules(
        "setup { place Captain for Red at Valley.A1; place 2 Archer for Blue at B2\n"
        "place Archer for Red with wounds = 2 }"
    )
    assert "Red 1 × Captain A1 1 × Archer in reserve, off the map 2 Blue 2 × Archer B2" in prose(text.setup.body)


def test_a_replaced_rule_is_not_printed_and_advice_is_no_rule():
    text = said("""
procedure reward "Red gains 7 points" { award 7 to Red }
setup { run reward }
replace reward "Red gains 5 points" { award 5 to Red }
value temptation(unit: Unit): number "What bots like" = unit.attack
modify temptation by 9 "More that bots like" if unit.flies
advice attack by temptation(target)
""")
    assert ("5 points" in text, "7 points" in text, "bots like" in text) == (True, False, False)


def test_a_victory_section_stays_whole_and_in_order():
    text = rules("""
section "Winning"
note "Towns are worth points."
table worth(die: number): number "What they are worth" { | die | points |; | any | 7 | }
when a Unit enters Hamlet "Taking the hamlet" { award worth(1) to Red }
ending Held "The hamlet is held" if any(Unit at Hamlet): Red wins
""")
    parts = "Towns are worth points|What they are worth|Taking the hamlet|The hamlet is held|Night falls"
    assert re.findall(parts, text.victory.body) == parts.split("|")
    assert "Taking the hamlet" not in text.own[0].body
    assert ("hamlet is held" in text.goals("Red"), "hamlet is held" in text.goals("Blue")) == (True, False)


def test_a_table_says_what_runs_across_its_top():
    text = said("""
table loss(die: number, odds: number): number { | die | 1 | 2 or more |; | 1..3 | 0 | 1 |; | any | 1 | 2 | }
table limit(die: number): number { | die | most |; | 1 "low" | 5 |; | any | 7 | }
forbid attack "No" if loss(1, 1) > limit(1)
""")
    assert "Loss. Across the top: odds. Die 1 2 or more 1 to 3 0 1 any 1 2" in text
    assert "Limit. Die Most low 5 any other 7" in text


def test_the_terrain_chart_gathers_tables_rules_and_natives():
    text = rules("""
table toll(ground: Terrain): number { | ground | points |; | Wood | 3 |; | any | 1 | }
value hidden_away(unit: Unit): flag = unit has Wood
value might(unit: Unit): number = unit.attack
modify might by -1 "Trees get in the way" if unit is hidden_away
forbid attack "Too weak" if might(unit) < toll(target.terrain)
""")
    (chart,) = (re.sub(r" \(\d.*?\)", "", prose(chart.html)) for chart in text.charts if chart.sort == "terrain")
    assert "Meadow Toll: 1. Wood Toll: 3. Might. Trees get in the way: −1. At home: Archer." in chart
    assert "No rule singles out River." in chart


@pytest.mark.parametrize(
    ("secret", "wanted"),
    [
        ("secret var plan[player: Player]: number", []),
        ("secret var fate: number", ["fate"]),
        ('secret var fate: number\nnote on fate "Put a card face down for it, unseen."', []),
    ],
)
def test_a_referee_is_needed_only_for_a_secret_that_nobody_keeps_and_no_note_explains(secret, wanted):
    assert rules(secret).refereed == wanted


def test_a_designers_words_stay_words():
    nasty = "</style></title><script>x</script><b onclick='x'>&amp;"
    extra = """
credit "c"
note "n"
section "s"
option pace: number = 1 ruling "o"
table odds(die: number): text "l" { | die | word |; | any | "w" | }
forbid attack ruling "f" if odds(pace) == "e" and target has Wood
setup { tell Red "z"; ask Red to go "q" { say "y"; award 1 to Red "a" } }
"""
    page = rules("", re.sub('"[^"]*"', lambda label: f'"{label[0][1:-1]}{nasty}"', WORLD + extra)).html()
    tags = Tags(page)
    assert not tags.open
    assert not [tag for tag, attributes in tags.found if tag == "script" or "onclick" in attributes]
    assert f"Night falls{nasty}" in prose(page)


@pytest.mark.parametrize(
    ("one", "many"), [("Ogre", "Ogres"), ("Harpy", "Harpies"), ("Colossus", "Colossuses"), ("Spearman", "Spearmen")]
)
def test_plurals(one, many):
    assert words.plural(one) == many


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ford.scn").write_text(source(WORLD), "utf-8")
    (tmp_path / "bad.scn").write_text(source(WORLD + "setup { run Nothing }"), "utf-8")
    assert scnc("rulebook", "ford.scn", "-o", "kit.html").exit_code == 0
    written = (tmp_path / "kit.html").read_text("utf-8")
    assert "<h1>The Ford</h1>" in written
    for arguments, status, message in (
        (("bad.scn", "-o", "kit.html"), 1, "Nothing"),
        (("absent.scn", "-o", "kit.html"), 2, "no file"),
        (("ford.scn", "-o", "ford.scn"), 2, ".html"),
        (("ford.scn", "-o", "kit.pdf"), 2, "print it"),
        (("ford.scn", "-o", "absent/kit.html"), 2, "absent/kit.html"),
    ):
        result = scnc("rulebook", *arguments)
        assert (result.exit_code, message in result.output) == (status, True)
    assert (tmp_path / "kit.html").read_text("utf-8") == written
    assert (tmp_path / "ford.scn").read_text("utf-8") == source(WORLD)


def test_a_campaign_has_no_kit(tmp_path):
    saga = tmp_path / "saga.scn"
    (tmp_path / "ford.scn").write_text(source(WORLD), "utf-8")
    saga.write_text('scn 1\ncampaign "Saga"\nplayers Red, Blue\nchapter One plays ford { points at most 2 }\n', "utf-8")
    result = scnc("rulebook", str(saga), "-o", str(tmp_path / "kit.html"))
    assert (result.exit_code, "is a campaign" in result.output) == (2, True)
    assert not (tmp_path / "kit.html").exists()


# The box, and the shelf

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
def printed(name):
    return prose(
        "".join(
            chapter.html for chapter in text_of(build(LANGUAGE / f"{name}.scn", analyse=False, optimise=False)).chapters
        )
    )


@pytest.mark.parametrize("name", [path.stem for path in sorted(LANGUAGE.glob("*.scn"))])
def test_every_word_of_the_language_can_be_printed_and_the_compilers_own_names_never_are(name):
    assert re.findall(r"\w#|steps_lost", printed(name)) == []


@pytest.mark.parametrize(
    ("name", "english"),
    [
        ("limits", "Supplies. It goes back to its starting value at the end of each Turn"),
        ("steps", "16th Army At 0304, reduced, with ammunition set to 1"),
        ("steps", "Guards In reserve, due on turn 4, entering on the east edge"),
        ("steps", "Guards 9 / 6 / 3 4 3"),
        ("cards", "A deck of 6 cards"),
        ("cards", "Tax 3 2 Raise taxes"),
        ("cards", "shuffle the discards to make a new deck"),
        ("places", "Shows Soldier Soldier Tank Grenade Star Flag"),
        ("places", "Allerbridge (0102) 1 Blue Capital (0503) 5 Blue"),
        ("places", "It never goes below 0 or above 20"),
        ("settings", "A hex holds at most 1 units"),
        ("settings", "The first turn of fog. Normally 4"),
        ("waivers", "an exception to the rule “A unit moves once”"),
    ],
)
def test_what_is_in_the_box(name, english):
    assert english in printed(name)


def test_a_rule_that_a_setting_switches_off_is_not_printed():
    rule = "A unit must stop when it enters an enemy zone"
    assert rule in said(SHELF.format("", ""), "")
    assert rule not in said(SHELF.format(" with stopping = no", ""), "")


def test_a_rule_that_is_waived_outright_is_named_only_as_waived():
    rule = "A unit must stop when it enters an enemy zone of control"
    text = said(SHELF.format("", f'waive "{rule}"'), "")
    assert text.count(rule) == text.count(f"The rule “{rule}” does not apply in this game") == 1


def test_the_start_of_a_secret_unit_is_only_in_its_brief():
    text = rules(
        """
players Red, Blue
board Land boxes { box Camp; box Lair }
secret piece Block {
  | unit     | side | starts |
  | "Wolves" | Red  | Lair   |
}
""",
        "",
    )
    assert text.confided == {"Red": ["Wolves starts at Lair"]}
    assert "Lair" not in text.html()


def test_a_game_on_classic_is_not_given_the_charts_that_classic_puts_out_of_use():
    text = prose(text_of(build(ROOT / "scenarios" / "river_crossing.scn", analyse=False, optimise=False)).html())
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
    text = said(CHARTED, "")
    assert "Terrain Foot Columns Woods 3 −1 Ice 4 – any other – –" in text
    assert "1 or less AE ALR ALR AR NR DR DR DLR 2 or more AR AR AR DR DR DR DR DR" in text
    assert "Each side loses a step" not in text


def test_a_zero_that_the_designer_wrote_is_no_dash():
    text = said(CHARTED.replace("| Ice     | 4    |", "| Ice     | 0    |"), "")
    assert "Ice 0 – any other – –" in text
    assert "A dash adds nothing, but a hex always costs at least 1 to enter" in text


def test_a_table_that_only_names_places_is_printed_as_names():
    names = 'places Villages {\n held by nobody\n | place |\n | A1 "Ashby" |\n | C2 "Wallop" |\n}'
    assert lacks(names) == []
    assert said(names).endswith("Villages. Ashby (A1) and Wallop (C2).")


@pytest.mark.parametrize(
    ("holder", "sentence", "is_a_gap"),
    [
        ("nobody", "Towns. Place Worth A1 2", False),
        ("Red", "Each place is always held by Red.", False),
        ("the last Unit to enter", "Each place is held by the last side", False),
        ("first(unit.owner for unit in Unit at place) otherwise nobody", "This rule has no words", True),
    ],
)
def test_only_a_formula_for_who_holds_a_place_needs_words(holder, sentence, is_a_gap):
    towns = f"places Towns {{\n worth: number\n held by {holder}\n | place | worth |\n | A1 | 2 |\n}}"
    assert sentence in said(towns)
    assert bool(lacks(towns)) == is_a_gap
    assert lacks(f'{towns}\nnote on Towns "A town belongs to whoever stands in it."') == []


def test_a_step_of_the_turn_that_has_no_phase_is_not_played():
    text = said(CHARTED, "")
    assert "Movement phase" in text
    assert "Upkeep" not in text


def test_a_shipped_rule_about_terrain_that_is_on_no_map_is_left_out():
    rule = "Supply does not cross a lake"
    game = SHELF.format("\nuse supply", "")
    assert rule not in said(game, "")
    assert rule in said(game.replace("fill Open 3 by 3", "fill Open 3 by 3; terrain Lake at B2"), "")


def test_sequences_within_sequences_do_not_multiply_the_work():
    chain = "".join(f"sequence S{n} {{ run S{n + 1}; run S{n + 1}; remove Unit }}\n" for n in range(60))
    assert len(rules(chain + "sequence S60 { remove Unit }\nsetup { run S0 }").gaps) == 61
