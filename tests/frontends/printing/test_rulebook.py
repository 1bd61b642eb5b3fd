"""`scnc rulebook`: the kit says what the source says, in English, and gives no secret away."""

import functools
import html
import re
from html.parser import HTMLParser

import pytest

from scnc.compiler.pipeline import build
from scnc.dsl import syntax
from scnc.frontends.printing.kit import kit as rulebook
from scnc.frontends.printing.rulebook import words
from scnc.frontends.printing.rulebook.steps import say_step
from scnc.frontends.printing.rulebook.voice import say_claim, say_noun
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
    (found,) = re.findall(rf"<section[^>]*><h2[^>]*><span>\d+</span> {title}</h2>(.*?)</section>", kit, re.DOTALL)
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


@pytest.mark.parametrize(
    "path",
    slow_except([*PLAYABLE, ROOT / "scenarios" / "rules" / "caves.scn"], "two_towers"),
    ids=lambda path: path.stem,
)
def test_a_shipped_kit_is_whole_and_self_contained(path):
    tags = Tags(shipped_kit(path))
    ids = [attributes["id"] for _, attributes in tags.found if "id" in attributes]
    targets = {attributes["href"] for _, attributes in tags.found if "href" in attributes}
    assert not tags.open
    assert len(ids) == len(set(ids))
    assert targets <= {f"#{name}" for name in ids}
    assert not [tag for tag, attributes in tags.found if tag in ("script", "link") or "src" in attributes]


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers", "hedgerows"), ids=lambda path: path.stem)
def test_a_shipped_kit_has_no_code_and_leaves_no_term_undefined(path):
    kit = shipped_kit(path)
    assert re.findall(r"\w+_\w+|\w\(|==|!=|[<>]=|\.\.|[{}\x02-\x04]", re.sub(r"\w\w\([SOFI]\)", "", prose(kit))) == []
    assert re.findall("<a>([^<]*)", kit) == []


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers", "hedgerows"), ids=lambda path: path.stem)
def test_a_shipped_kit_has_every_amendment_ending_and_note_outside_the_fine_print(path):
    kit = shipped_kit(path)
    proper = prose(kit[: re.search("</span> (Our rulings|The fine print)</h2>", kit).start()]).casefold()
    sorts = (syntax.Forbid, syntax.Oblige, syntax.Waive, syntax.Trigger, syntax.Ending, syntax.Note, syntax.Option)
    nodes = [node for node in compiled(path).model.main.declarations(*sorts) if getattr(node, "role", "") != "section"]
    bots = [node.span.start for node in compiled(path).model.main.declarations(syntax.Note) if "bots" in node.span.text]
    nodes = [node for node in nodes if node.span.start < min(bots, default=10**9)]
    labels = [" ".join(compiled(path).program.fill(node.label.words.text).split()) for node in nodes if node.label]
    assert labels
    assert [label for label in labels if label.casefold() not in proper] == []


def test_every_expression_and_statement_has_english():
    grammar = (ROOT / "grammar" / "scn.lark").read_text("utf-8")
    statements = re.findall(r"-> (\w+)$", grammar[grammar.index("?statement") : grammar.index("\nif:")], re.MULTILINE)
    classes = {getattr(syntax, name.title().replace("_", "")) for name in statements} | {syntax.If, syntax.Place}
    assert classes - set(say_step.registry) == {syntax.Require, syntax.Only, syntax.Prefer, syntax.Skip}
    assert set(syntax.Expr.__subclasses__()) - set(say_noun.registry) - set(say_claim.registry) == set()


@pytest.mark.parametrize(
    ("condition", "english"),
    [
        ("unit.attack >= 3", "the unit’s attack is at least 3"),
        ("not (unit.wounds < 2)", "the unit’s wounds are at least 2"),
        ("unit is Archer and not unit.flies", "the unit is an Archer and does not fly"),
        ("not (unit.tired or unit in Hamlet)", "the unit is not marked “tired” and is not in the hamlet"),
        ("unit.flies and (unit.tired or target.tired)", "flies, and (the unit is marked “tired”, or the target is"),
        ("target has Wood", "the target stands in Wood"),
        ("target.space has Wood", "the target’s space is Wood"),
        ("unit not in [Captain, Archer]", "the unit is not a Captain or an Archer"),
        ("target == B2", "the target is at B2"),
        ("crosses(unit, target, River)", "the way from the unit to the target crosses a River"),
        ("no(Captain of actor)", "there is no Captain controlled by the acting player"),
        ("any(u in Unit at neighbours(target) where u.tired)", "there is a unit next to the target that is marked"),
        ("not all(u.flies for u in Archer)", "there is an Archer that does not fly"),
        ("count(Archer at Hamlet) > 1", "the number of Archers in the hamlet is more than 1"),
        ("distance(unit, target) > (unit.attack + 1) / 2", "is more than (the unit’s attack + 1) ÷ 2, rounded down"),
        ("distance(unit, target) > 7 / 2", "is more than 7 ÷ 2, rounded down"),
        ("not unit.wounds mod 2 == 0", "the unit’s wounds are odd"),
        ("unit.flies != target.flies", "just one of these is so: the unit flies; the target flies"),
    ],
)
def test_conditions(condition, english):
    assert english in prose(kit_of(f'forbid attack "No" if {condition}'))


@pytest.mark.parametrize(
    ("statements", "english"),
    [
        ("place Captain, 2 Archer for Red at Hamlet", "Place 1 Captain and 2 Archers for Red in the hamlet."),
        ("for u in Unit { set u.tired = no }", "Take the “tired” marker off every unit."),
        ("for u in Archer of Red { add 1 to u.wounds }", "For each Archer controlled by Red, add 1 to that Archer’s"),
        ("roll 2d6 as luck; if luck > 9 { award 2 to Red }", "If the luck is more than 9, Red scores 2 points."),
        ("roll 1d10 as luck; award luck to Red", "Roll one 10-sided die: this is the luck."),
        ("if any(Archer) { } else { remove Captain of Red }", "If there is no Archer in play, remove from the game"),
        ("always allow Red to attack", "as the rules allow (wait for them even if they have no choice"),
        ("clear River between B1 and C1", "The River between B1 and C1 is gone."),
        ('offer Red to hire "Hire one?" { place Archer for Red }', "Red is asked, and may pass: “Hire one?”"),
    ],
)
def test_statements(statements, english):
    assert english in prose(chapter(kit_of(f"setup {{ {statements} }}"), "Setting up"))


def test_a_label_that_has_drifted_is_corrected_beside_it():
    rule = 'forbid attack "A unit with two wounds cannot attack" if unit.wounds >= {}'
    assert "at least 2" not in prose(chapter(kit_of(rule.format(2)), "Rules"))
    assert "the unit’s wounds are at least 3" in prose(chapter(kit_of(rule.format(3)), "Rules"))


def test_an_intricate_rule_is_given_whole_in_the_fine_print():
    kit = kit_of(
        'forbid attack "No attack on a guarded unit"'
        " if any(distance(u, target) < distance(unit, target) for u in Unit of target.owner)"
    )
    assert "No attack on a guarded unit." in prose(chapter(kit, "Rules"))
    assert "†" in chapter(kit, "Rules")
    assert "distance" not in chapter(kit, "Rules")
    assert "is less than the distance from the unit to the target" in prose(chapter(kit, "The fine print"))


def test_an_ending_names_the_survivor_and_not_the_piece_in_its_label():
    kit = kit_of('ending Won "The enemy Captain falls" for c in Captain if count(Captain) == 1: c.owner wins')
    assert "The enemy Captain falls. The owner of a Captain that is still in play wins." in prose(kit)


@pytest.mark.parametrize(
    ("happening", "english"),
    [
        ("a Unit stops", "a unit ends a move in a space"),
        ("an Archer stops in Wood", "an Archer ends a move in Wood"),
        ("a Unit leaves Hamlet", "a unit leaves the hamlet"),
        ("a Captain is removed", "a Captain is removed"),
        ("Fight ends", "the Fight phase ends"),
        ("attack is done", "a player has carried out an attack"),
    ],
)
def test_triggers(happening, english):
    assert f"When {english}: Red scores 1 point." in prose(kit_of(f"when {happening} {{ award 1 to Red }}"))


def test_rulings_are_marked_and_gathered():
    kit = kit_of('forbid attack ruling "Ours" if unit.tired\nforbid attack "Theirs" if unit.flies')
    assert "our ruling Ours" in prose(kit)
    assert "our ruling Theirs" not in prose(kit)
    assert "Ours" in chapter(kit, "Our rulings")
    assert "Theirs" not in chapter(kit, "Our rulings")


def test_the_terrain_chart_gathers_effects_and_natives():
    kit = kit_of(
        """
value hidden_away(unit: Unit): flag = unit has Wood
value might(unit: Unit): number = unit.attack
modify might by -1 "Trees get in the way" if unit is hidden_away
forbid attack "Too weak" if might(unit) < 1
"""
    )
    chart = prose(chapter(kit, "Terrain chart"))
    assert "Wood Trees get in the way: might −1. At home: Archer." in chart
    assert "No rule singles out Meadow or River." in chart


def test_a_table_says_what_runs_across_its_top():
    kit = kit_of(
        """
table loss(die: number, odds: number): number { | die | 1 | 2 or more |; | 1..3 | 0 | 1 |; | any | 1 | 2 | }
table limit(die: number): number { | die | most |; | 1 | 5 |; | any | 7 | }
forbid attack "No" if loss(1, 1) > limit(1)
"""
    )
    assert "Loss. Across the top: the odds. Die 1 2 or more 1 to 3 0 1 any 1 2" in prose(kit)
    assert "Limit. Die Most 1 5 any other 7" in prose(kit)


def test_a_replaced_rule_is_not_printed_and_advice_is_no_rule():
    kit = prose(
        kit_of(
            """
procedure reward { award 7 to Red }
setup { run reward }
replace reward "A smaller reward" { award 5 to Red }
value temptation(unit: Unit): number "What bots like" = unit.attack
modify temptation by 9 "More that bots like" if unit.flies
advice attack by temptation(target)
"""
        )
    )
    assert "Red scores 5 points" in kit
    assert "7 points" not in kit
    assert "bots like" not in kit


def test_replacing_a_value_that_only_advises_bots_is_no_rule():
    rules = 'value goal(unit: Unit): Space = A1\nsection "For bots"\nreplace goal "The far corner" = D3\n{}'
    advised = prose(kit_of(rules.format("advice attack by distance(unit, goal(unit))")))
    assert "far corner" not in advised
    assert "For bots" not in advised
    assert "far corner" in prose(kit_of(rules.format('forbid attack "No" if unit == goal(unit)')))


def test_a_victory_section_stays_whole_and_in_order():
    kit = kit_of(
        """
section "Winning"
note "Towns are worth points."
table worth(die: number): number "What they are worth" { | die | points |; | any | 7 | }
when a Unit enters Hamlet "Taking the hamlet" { award worth(1) to Red }
ending Held "The hamlet is held" if any(Unit at Hamlet): Red wins
"""
    )
    parts = "Towns are worth points|What they are worth|Taking the hamlet|The hamlet is held|Night falls"
    assert re.findall(parts, chapter(kit, "Victory")) == parts.split("|")
    assert "Taking the hamlet" not in chapter(kit, "Rules")


def test_a_run_of_placements_is_an_order_of_battle_by_side():
    kit = kit_of(
        "setup { place Captain for Red at Valley.A1; place 2 Archer for Blue at B2\n"
        "place Archer for Red with wounds = 2; award 1 to Red }"
    )
    assert prose(chapter(kit, "Setting up")) == (
        "Place these pieces: Side Pieces Where Wounds Red 1 Captain A1 1 Archer in reserve 2 Blue 2 Archers B2 "
        "Red scores 1 point."
    )


MARCH = """
table toll(ground: Terrain): number { | ground | points |; | Wood | 3 |; | any | 1 | }
value wet(from: Space, to: Space): flag "There is water in the way" = crosses(from, to, River)
value price(from: Space, to: Space): number = toll(to.terrain)
modify price by +2 "Wading" if wet(from, to)
movement marching(unit: Unit) {
  allowance = 4
  step_cost = price(from, to)
  must_stop "Trees halt a march" = space has Wood
}
action march(unit: Unit in Unit of actor, space by marching(unit)) { move unit along route }
extend Fight with march
"""


def test_the_terrain_chart_has_costs_from_tables_helpers_and_movements():
    assert prose(chapter(kit_of(MARCH), "Terrain chart")) == (
        "Terrain Effects Meadow Toll: 1. Wood Toll: 3. Marching: Trees halt a march. At home: Archer. "
        "River hexside Wading: price +2."
    )


def test_half_a_movement_point_is_not_rounded_down():
    kit = kit_of(MARCH.replace("step_cost = price(from, to)", "step_cost = if wet(from, to) then 1/2 else 1"))
    assert "Each step costs 1/2 if" in prose(chapter(kit, "Rules"))


def test_a_movement_part_and_a_table_key_are_printed_in_the_designers_words():
    table = 'table loss(odds: number): number { | odds | lost |; | 0 "1:2" | 5 |; | any | 7 | }\n'
    rules = prose(chapter(kit_of(MARCH + table + 'forbid attack "No" if loss(1) > 6'), "Rules"))
    assert "Trees halt a march. The move must end in a space if the space is Wood." in rules
    assert "Odds Lost 1:2 5 any other 7" in rules


@pytest.mark.parametrize(
    ("condition", "english"),
    [
        ("may_retreat(unit, B2)", "the unit may retreat to B2"),
        ("may_cross(unit, unit, B2)", "the unit may cross from the unit’s space to B2"),
        ("may_cross(unit, A1, B2)", "a unit may cross from one space to the next"),
        ("count(enemies_at(B2, actor)) > 2", "the enemies at the space for the player are the units at the space"),
    ],
)
def test_values_about_spaces(condition, english):
    values = """
value may_retreat(unit: Unit, space: Space): flag "Retreats" = not unit.tired
value may_cross(unit: Unit, from: Space, to: Space): flag = yes
forbid may_cross "Tired units stay" if unit.tired
value enemies_at(space: Space, player: Player): list of Unit = u in Unit at space where u.owner != player
"""
    assert english.casefold() in prose(kit_of(f'{values}forbid attack "No" if {condition}')).casefold()


def test_a_value_that_is_usually_yes_keeps_its_label():
    rules = 'value fit(unit: Unit): flag "Anyone may fight" = yes\nforbid fit "Not the weary" if unit.tired\n'
    assert "Anyone may fight, except as follows: Not the weary." in prose(
        kit_of(rules + 'forbid attack "No" unless fit(unit)')
    )


def test_a_campaign_has_no_kit(tmp_path):
    saga = tmp_path / "saga.scn"
    (tmp_path / "ford.scn").write_text(source(WORLD), "utf-8")
    saga.write_text('scn 1\ncampaign "Saga"\nplayers Red, Blue\nchapter One plays ford { points at most 2 }\n', "utf-8")
    result = scnc("rulebook", str(saga), "-o", str(tmp_path / "kit.html"))
    assert (result.exit_code, "is a campaign" in result.output) == (2, True)
    assert not (tmp_path / "kit.html").exists()


def test_a_designers_own_rule_set_is_printed_with_what_it_requires(tmp_path):
    rules = """
value sees(a: Unit, b: Unit): flag = any(line in lines(a, b) where no(s in between(line) where s has Wood))
action shoot(u in Unit of actor, target: Unit) "Shoot" {
  require "Out of range": distance(u, target) <= u.attack
  require "No line of sight": sees(u, target)
  remove target
}
extend Fight with shoot
"""
    (tmp_path / "squad.scn").write_text(source(WORLD.replace("scenario", "rules") + rules))
    (tmp_path / "raid.scn").write_text('scn 1\nscenario "Raid"\nuse squad\n')
    said = prose(rulebook(build(tmp_path / "raid.scn")))
    assert "Not allowed if out of range. Allowed only if the distance from the unit to the target is at most" in said
    assert "No line of sight. Allowed only if" in said
    assert "that is Wood" in said


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("var first: Player\nsetup { remove first(1, Unit) }", "the first unit, if any"),
        ("setup { place Captain, Archer for Red at [A1, A2] }", "at A1 and A2, in that order"),
        ("setup { place 2 Captain, Archer for Red at [A1, A2] }", "spread evenly over A1 and A2"),
        ("secret piece Spy { | kind |; | Mole |; | Decoy | }\nsetup { place hidden Mole, Decoy }", "and shuffled"),
        ("setup { shuffle Unit as units; remove first(1, units) }", "Shuffle the units. "),
        ("setup { for u in Unit { set u.facing = turned(u, N, -1) } }", "N turned 1 side anticlockwise"),
        ("setup { ask Red to pick(s in Space where no(Piece at s)) { } }", "no piece at the space"),
        (
            'value gap(a: Unit, b: Unit): number "Gap" = a.attack - b.attack\n'
            'forbid attack "No" if gap(unit, target) > 1',
            "the first unit’s attack − the second unit’s attack",
        ),
    ],
)
def test_rules_read_as_they_are_meant(text, wanted):
    assert wanted in prose(kit_of(text))


def test_a_designers_words_stay_words():
    nasty = "</style></title><script>x</script><b onclick='x'>&amp;"
    extra = """
credit "c"
note "n"
section "s"
option pace: number = 1 ruling "o"
secret var plan[player: Player]: text = "t" "v"
table odds(die: number): text "l" { | die | word |; | any | "w" | }
forbid attack ruling "f" if odds(pace) == "e" and target has Wood
setup { tell Red "z"; ask Red to go "q" { say "y"; award 1 to Red "a" } }
"""
    kit = kit_of("", re.sub('"[^"]*"', lambda label: f'"{label[0][1:-1]}{nasty}"', WORLD + extra))
    tags = Tags(kit)
    assert not tags.open
    assert not [tag for tag, attributes in tags.found if tag == "script" or "onclick" in attributes]
    assert f"Night falls{nasty}" in prose(kit)


def test_deep_nesting_does_not_multiply_the_work():
    same, item, call = "unit.flies", "3", "unit.flies"
    for _ in range(24):
        same, item, call = f"({same} == target.flies)", f"[{item}][1]", f"both({call}, yes)"
    kit = kit_of(
        f'value both(a: flag, b: flag): flag = a and a and b\nforbid attack "No" if {same} and {item} > 2 and {call}'
    )
    assert len(prose(kit)) < 20_000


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


def test_labels_of_members_lists_of_options_and_bare_requirements():
    text = prose(
        kit_of("""
enum Result: DR "Defender retreats", NE
option side: Player = Red in [Red, Blue] "Who attacks"
table odds(column: number): Result { | column | result |; | 1 "1:1" | DR | }
action rest(unit in Unit of actor) {
  require unit.wounds > 0
  let name = heading(odds(unit.wounds))
  set unit.tired = unit.wounds > 1
}
extend Fight with rest
""")
    )
    for wanted in (
        "DR. Defender retreats.",
        "Normally Red; you may agree on Red or Blue.",
        "Allowed only if the unit’s wounds are more than 0.",
        "Choose a unit controlled by the acting player.",
        "the heading that the table odds gives to the unit’s wounds",
        "Mark the unit “tired” if the unit’s wounds are more than 1, and otherwise take that marker off.",
    ):
        assert wanted in text
