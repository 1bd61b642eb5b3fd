import itertools
import math
from xml.etree import ElementTree

import pytest

from scnc.frontends.drawing.counters import SIZE
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.layout import BOX_HEIGHT, BOX_WIDTH
from scnc.frontends.drawing.sheet import Drawing
from scnc.frontends.drawing.styles import SIDE_SYMBOLS
from scnc.runtime import Game
from support import PLAYABLE, program, scnc, shipped, slow_except, source

FORD = """
    scenario "The <b>Ford</b> & co"
    players Red, Blue
    terrain Wood, Marsh
    hexside River, Fence
    passage Tunnel
    mark Well symbol "<"
    board Valley "</svg><script>alert(1)</script>" hex flat {
      fill Open 4 by 3
      terrain Wood at A1
      terrain Marsh at A2
      region Hamlet "<i>Hamlet" = D1, D2
      side River between B1 and C1
    }
    board Rear boxes { box Cellar "a \\"cellar\\"" }
    link Tunnel: Cellar -> D3
    secret piece Unit {
      attack: number
      var wounds: number
      show attack, wounds, facing
      | kind  | attack |
      | Scout | 7      |
      | Spy   | 9      |
    }
    setup {
      place Scout for Red at B2 with wounds = 5
      place hidden Spy for Blue at C3
    }
    action dig "Dig" {
      clear River between B1 and C1
      put Fence between A1 and A2
      put Well at A3
    }
    play { allow Red to dig }
"""


def texts(markup):
    return [element.text for element in ElementTree.fromstring(markup).iter() if element.tag.endswith("}text")]


def group(markup, name):
    return next(element for element in ElementTree.fromstring(markup).iter() if element.get("class") == name)


@pytest.fixture(scope="module")
def ford():
    return program(FORD)


@pytest.mark.parametrize("path", slow_except(PLAYABLE, "two_towers"), ids=lambda path: path.stem)
def test_every_shipped_map_shows_each_space(path):
    scenario = shipped(path.stem)
    drawing = Drawing(scenario.describe())
    for layer in scenario.describe()["layers"]:
        shown = set(texts(drawing.map(layer["name"], Game(scenario, 1).view(None))))
        if layer["shape"] != "boxes":
            assert {space["label"] for space in layer["spaces"]} <= shown
        assert len(set(drawing.plans[layer["name"]].centres.values())) == len(layer["spaces"])


@pytest.mark.parametrize("shape", ["flat", "flat odd", "pointy", "pointy odd"])
def test_hexes_touch_on_paper_exactly_when_they_are_neighbours(shape):
    scenario = program(f"""
        scenario "Grid"
        players Red
        board Field hex {shape} {{ fill Open 5 by 4 }}
        value around(space: Space): list of Space = neighbours(space)
        action wait {{ say "Waiting" }}
        play {{ allow Red to wait }}
    """)
    game, plan = Game(scenario), Drawing(scenario.describe()).plans["Field"]
    for space in plan.spaces:
        expected = set(game.value(None, f"around({space})"))
        assert {other for other in plan.spaces if plan.touch(space, other)} == expected
        assert {other for other, _, _ in plan.sides(space) if other} == expected


@pytest.mark.parametrize(
    "places",
    [
        [""] * 2,
        [""] * 7,
        [""] * 30,
        ["at 0, 0", "at 0, 0", ""],
        ["at 10, 10", "at 40, 15", "at 9000000, 3", "at 20, 50"],
    ],
)
def test_boxes_never_overlap(places):
    boxes = "; ".join(f"box Place{index}x {place}" for index, place in enumerate(places))
    plan = Drawing(program(f'scenario "Boxes"\nboard Land boxes {{ {boxes} }}').describe()).plans["Land"]
    for (a, b), (c, d) in itertools.combinations(plan.centres.values(), 2):
        assert abs(a - c) > BOX_WIDTH or abs(b - d) > BOX_HEIGHT
    assert plan.width < 70 * BOX_WIDTH


def test_links_between_the_same_boxes_run_side_by_side():
    boxes = "box West at 0, 0; box East at 1, 0; link Arch: West -> East; link Gate: East -> West"
    markup = Drawing(program(f'scenario "Lanes"\npassage Arch, Gate\nboard Land boxes {{ {boxes} }}').describe()).map()
    heights = {float(line.get("d").split()[-1]) for line in group(markup, "links") if line.get("d")}
    assert max(heights) - min(heights) > 10


def test_narrow_layers_share_a_row():
    def height(count):
        small = "".join(f"board Small{index}x hex flat {{ fill Open 3 by 3 }}\n" for index in range(count))
        scenario = program(f'scenario "Rows"\nboard Wide hex flat {{ fill Open 20 by 2 }}\n{small}')
        return float(ElementTree.fromstring(Drawing(scenario.describe()).map()).get("height"))

    assert height(1) == height(4) < height(8)


def test_a_designers_words_stay_text(ford):
    markup = Drawing(ford.describe()).map()
    assert {"The <b>Ford</b> & co", "</svg><script>alert(1)</script>", "<i>Hamlet"} <= set(texts(markup))
    assert "<script" not in markup


def test_defaults_differ_by_more_than_colour(ford):
    drawing = Drawing(ford.describe())
    assert len({drawing.looks[name].symbol for name in ("Open", "Wood", "Marsh")}) == 3
    assert drawing.looks["River"].symbol != drawing.looks["Fence"].symbol
    assert len({livery.emblem for livery in drawing.counters.liveries.values()}) == 2


def test_a_counter_shows_values_and_damage_but_no_secret(ford):
    drawing, game = Drawing(ford.describe()), Game(ford)
    for_red, for_blue = (texts(drawing.map(view=game.view(player))) for player in game.players)
    assert {"Scout", "7", "5", "?"} <= set(for_red)
    assert not {"Spy", "9"} & set(for_red)
    assert "9" in for_blue


def test_facing_and_controller_change_a_counter(ford):
    counters = Drawing(ford.describe()).counters
    piece = counters.fresh("Scout", "Red")
    changes = [{}, {"facing": "N"}, {"facing": "SE"}, {"controller": "Blue"}, {"controller": "Blue", "owner": "Blue"}]
    assert len({counters.face(piece | change) for change in changes}) == len(changes)


def test_the_map_follows_changes_in_play(ford):
    drawing, game = Drawing(ford.describe()), Game(ford)
    assert {"River", "Tunnel: Cellar → D3"} <= set(texts(drawing.map(view=game.view(None))))
    game.apply("Red", "dig")
    after = set(texts(drawing.map(view=game.view(None))))
    assert {"Fence", "Well", "<"} <= after
    assert "River" not in after
    assert list(Features(ford.describe(), game.view(None)["changes"]).sides) == [("Fence", "A1", "A2")]


def test_heat_is_shown_by_area(ford):
    heat = {"A1": 8, "B1": 2, "C1": 0, "D1": math.nan, "Elsewhere": 1}
    markup = Drawing(ford.describe()).map("Valley", heat=heat, heat_label="visits")
    assert [float(disc.get("r")) for disc in group(markup, "heat").iter() if disc.get("r")] == [24, 12]
    assert texts(markup)[-3:] == ["1", "4", "8 visits"]


def test_render_writes_one_sheet_or_a_file_for_each_layer(tmp_path):
    file = tmp_path / "ford.scn"
    file.write_text(source(FORD), "utf-8")
    assert scnc("render", file, "-o", tmp_path / "all.svg").exit_code == 0
    assert {"A1", 'a "cellar"', "Scout"} <= set(texts((tmp_path / "all.svg").read_text("utf-8")))
    assert scnc("render", file, "-o", tmp_path / "maps", "--no-pieces").exit_code == 0
    assert sorted(path.name for path in (tmp_path / "maps").iterdir()) == ["Rear.svg", "Valley.svg"]
    assert "Scout" not in texts((tmp_path / "maps" / "Valley.svg").read_text("utf-8"))


def test_render_draws_a_save_as_one_player_knows_it(ford, tmp_path):
    game, save, out = Game(ford), tmp_path / "save.json", tmp_path / "map.svg"
    game.apply("Red", "dig")
    save.write_text(game.save(), "utf-8")
    scnc("render", save, "-o", out)
    assert "Well" in texts(out.read_text("utf-8"))
    assert "9" not in texts(out.read_text("utf-8"))
    scnc("render", save, "-o", out, "--player", "Blue")
    assert "9" in texts(out.read_text("utf-8"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-o", "ford.scn"], "neither a .svg file nor a folder"),
        (["-o", "map.png"], "neither a .svg file nor a folder"),
        (["-o", "map.svg", "--layer", "Moon"], "Valley, Rear"),
        (["-o", "map.svg", "--player", "Green"], "Red, Blue"),
        (["-o", "map.svg", "--set", "speed=3"], "no option"),
    ],
)
def test_render_refuses_wrong_usage_and_writes_nothing(arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ford.scn").write_text(source(FORD), "utf-8")
    result = scnc("render", "ford.scn", *arguments)
    assert (result.exit_code, words in result.output) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["ford.scn"]


ARMY = """
    scenario "Army"
    players Red
    hexside Bridge symbol "H" colour "#010203", River symbol "-" colour "#040506"
    board Field hex flat {
      fill Open 3 by 3
      region Town = B2
      side Bridge between A1 and A2
      side River between A1 and A2
    }
    piece Unit {
      attack: number
      defence: number
      pace: number
      show attack, defence, pace
      | kind  | attack | defence | pace | symbol      |
      | Foot  | 3      | 2       | 10   | "infantry"  |
      | Horse | 3      | 2       | 10   | "cavalry"   |
      | Tank  | 3      | 2       | 10   | "armour"    |
      | Gun   | 3      | 2       | 10   | "artillery" |
    }
    action wait { say "..." }
    play { allow Red to wait }
"""


def test_each_arm_has_its_own_picture_and_three_ratings_are_joined():
    drawing, pictures = Drawing(program(ARMY).describe()), set()
    for kind in ("Foot", "Horse", "Tank", "Gun"):
        counter = ElementTree.fromstring(drawing.counter(kind, "Red"))
        assert [text.text for text in counter.findall(".//{*}text")] == [kind, "3-2-10"]
        pictures.add(counter.findall(".//{*}path")[-1].get("d"))
    assert len(pictures) == 4


def test_a_towns_name_is_clear_of_its_counter_and_a_bridge_lies_over_its_river():
    drawing = Drawing(program(ARMY).describe())
    markup = drawing.map(key=False)
    name = next(text for text in ElementTree.fromstring(markup).findall(".//{*}text") if text.text == "Town")
    top = float(name.get("y")) - float(name.get("font-size"))
    assert top >= drawing.plans["Field"].centres["B2"][1] + SIZE / 2
    assert markup.index("#040506") < markup.index("#010203")


@pytest.mark.parametrize("symbol", SIDE_SYMBOLS)
def test_a_sloping_hexside_shows_its_lower_side_whatever_its_symbol(symbol):
    drawing = Drawing(program(FORD.replace("hexside River", f'hexside River sloping symbol "{symbol}"')).describe())
    markup = drawing.map("Valley")
    assert any(shape.get("fill") == drawing.looks["River"].colour for shape in group(markup, "sides").iter())
    assert {"high", "low"} <= set(texts(markup))


def test_a_links_letter_is_not_that_of_a_flag_or_a_mark():
    text = FORD.replace("show attack,", "var asleep: flag\n      show asleep, attack,").replace(
        'symbol "<"', 'symbol "B"'
    )
    assert [portal.letter for portal in Features(program(text).describe()).portals] == ["C"]


def test_a_stacks_number_keeps_clear_of_the_name_below_it():
    text = FORD.replace("= D1, D2", "= D1").replace("place Scout", "place 2 Scout for Red at D1\n      place 2 Scout")
    scenario = program(text)
    drawing = Drawing(scenario.describe())
    stacks = drawing.counters.stacks(drawing.plans["Valley"], Game(scenario, 1).view("Red")["pieces"])
    named, bare, *_ = (one.markup for one in stacks)
    below = f"translate({SIZE / 2 - 1:g} {SIZE / 2 + 4:g})"
    assert "×2" in named and below not in named and below in bare


def test_a_regions_name_keeps_out_of_the_line_of_a_places_title():
    text = """
        players Red, Blue
        board Map hex flat {
          fill Open 3 by 5
          region Bank = B2..B4
        }
        places Towns {
          | place               |
          | A3 "The crossroads" |
        }
    """
    drawing = Drawing(program(text).describe())
    names = [one for one in ElementTree.fromstring(drawing.map()).iter() if one.text == "Bank"]
    [plan] = drawing.plans.values()
    assert names and all(abs(float(one.get("y")) - plan.centres["B3"][1]) > 30 for one in names)


def test_no_two_of_the_most_players_look_alike():
    seats = ", ".join(f"Clan{number}" for number in range(64))
    liveries = Drawing(program(f'scenario "Clans"\nplayers {seats}').describe()).counters.liveries
    assert len(set(liveries.values())) == 64
