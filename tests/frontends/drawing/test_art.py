"""Area maps, zones, and the designer's pictures."""

import itertools
import math
import re
from xml.etree import ElementTree

import pytest
import shapely

from scnc.compiler import compile_file
from scnc.frontends.drawing.counters import SIZE
from scnc.frontends.drawing.features import Features
from scnc.frontends.drawing.sheet import Drawing
from scnc.runtime import Game
from support import program, scnc
from support.art import compiled, raster, vector, write_painted


def texts(markup):
    return [element.text for element in ElementTree.fromstring(markup).findall(".//{*}text")]


def group(markup, name):
    return next((element for element in ElementTree.fromstring(markup).iter() if element.get("class") == name), None)


def points(path):
    return [(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+) (-?[\d.]+)", path)]


def land(boxes, links, words="", arrow="<->"):
    lines = [f"box {name} {place}" for name, place in boxes.items()] + [f"link Way: {a} {arrow} {b}" for a, b in links]
    return Drawing(
        program(f'scenario "Land"\npassage Way\nboard Land boxes {words} {{ {"; ".join(lines)} }}').describe()
    )


SQUARE = {"Nw": "at 0, 0", "Ne": "at 10, 1", "Sw": "at 1, 10", "Se": "at 12, 12"}
ROUND = [("Nw", "Ne"), ("Ne", "Se"), ("Se", "Sw"), ("Sw", "Nw")]


@pytest.mark.parametrize("links", [ROUND, [*ROUND, ("Ne", "Sw")], ROUND[:3]])
def test_territories_touch_exactly_where_a_link_joins_them(links):
    plan = land(SQUARE, links).plans["Land"]
    shapes = {name: shapely.Polygon(points(plan.outline([name]))) for name in SQUARE}
    for one, other in itertools.combinations(SQUARE, 2):
        gap = shapes[one].distance(shapes[other])
        assert gap < 1 if {one, other} in map(set, links) else gap > 8
    assert all(shapes[name].contains(shapely.Point(centre)) for name, centre in plan.centres.items())


@pytest.mark.parametrize(
    "settings",
    [
        {"links": [*ROUND, ("Ne", "Sw"), ("Nw", "Se")]},
        {"links": ROUND[:2]},
        {"links": ROUND, "arrow": "->"},
        {"links": ROUND, "words": "framed"},
    ],
    ids=["crossing", "a holding box", "one-way", "asked for"],
)
def test_boxes_stay_frames_where_territories_would_mislead(settings):
    assert land(SQUARE, **settings).plans["Land"].areas is None


def test_boxes_with_no_positions_are_placed_by_their_links():
    names = [f"Town{letter}" for letter in "hcjaekbgldif"]
    cells = dict(zip(itertools.product(range(4), range(3)), names, strict=True))
    links = [(cells[a], cells[b]) for a, b in itertools.combinations(cells, 2) if math.dist(a, b) == 1]
    centres = land(dict.fromkeys(sorted(names), ""), links, "framed").plans["Land"].centres
    lines = [shapely.LineString([centres[one], centres[other]]) for one, other in links]
    assert not any(one.crosses(other) for one, other in itertools.combinations(lines, 2))
    assert max(line.length for line in lines) < 2 * min(line.length for line in lines)


SHIRES = """
    scenario "Shires"
    players Red
    terrain Sea
    passage Border colour "#010203", Ferry colour "#040506"
    board Land boxes {
      legend { a Ash  b Birch  c Cove  ~ Sea }
      map {
        a a b b ~ c c
        a a b b ~ c c
      }
      box Ash "<Ash>"; box Birch; box Cove
      link Ferry: Birch -> Cove
    }
    action build { put Border between Ash and Birch }
    play { allow Red to build }
"""


def test_a_border_is_closed_until_a_link_crosses_it():
    game = Game(program(SHIRES))
    drawing = Drawing(game.program.describe())
    before = drawing.map(view=game.view(None))
    assert {"<Ash>", "No way across", "Ferry", "Sea (no entry)"} <= set(texts(before))
    game.apply("Red", "build")
    after = drawing.map(view=game.view(None))
    assert "No way across" not in texts(after)
    (border,) = (path for path in group(after, "links") if path.get("stroke") == "#010203")
    (left, _), (right, _) = (drawing.plans["Land"].centres[name] for name in ("Ash", "Birch"))
    assert all(left < x < right for x, _ in points(border.get("d")))


FRONT = """
    scenario "Front"
    players Red, Blue
    mark Well symbol "W"
    board Field hex flat {
      fill Open 6 by 5
      zone Minefield "The mines" = C2..D3
      zone Camp = A1..A3
      mark Well at F5, E1
    }
    piece Unit {
      | unit    | side | starts             |
      | "Foot"  | Red  | anywhere in Camp   |
      | "Horse" | Blue | anywhere in F1..F2 |
      | "Guns"  | Blue | F5                 |
      | "Late"  | Blue | turn 4, F3         |
      | "Later" | Blue | turn 6, F3         |
    }
    action wait { say "..." }
    play { allow Red to wait }
"""


@pytest.fixture(scope="module")
def front():
    game = Game(program(FRONT))
    return Drawing(game.program.describe()), game.view(None)


def test_zones_set_up_areas_and_entries_are_on_the_map_and_in_its_legend(front):
    drawing, _ = front
    assert {"The mines", "Camp", "Blue set-up", "4,6"} <= set(texts(drawing.map(key=False)))
    legend = {entry.words for entry in drawing.key(drawing.plans.values(), Features(drawing.description))}
    assert {"The mines", "Camp: Red set-up", "Blue set-up", "Blue reinforcements enter, on these turns"} <= legend


def test_a_zones_line_goes_round_its_hexes_and_no_others(front):
    drawing, _ = front
    line = next(path for path in group(drawing.map(), "zones") if path.get("stroke-dasharray")).get("d")
    sides = [shapely.LineString(points(side)) for side in line.split("M")[1:]]
    (inside,) = shapely.union_all([side.buffer(0.1) for side in sides]).interiors
    centres = drawing.plans["Field"].centres
    within = {name for name, centre in centres.items() if shapely.Polygon(inside).contains(shapely.Point(centre))}
    assert within == {"C2", "C3", "D2", "D3"}


def test_a_zone_that_names_a_player_has_that_players_colour():
    zones = 'zone Home "Blue\'s home" = A1; zone Bluebells = B1'
    drawing = Drawing(
        program(f'scenario "Z"\nplayers Red, Blue\nboard Map hex flat {{ fill Open 2 by 1; {zones} }}').describe()
    )
    home, bluebells = (path.get("stroke") for path in group(drawing.map(), "zones") if path.get("stroke-dasharray"))
    assert home == drawing.colour("Blue") != bluebells


def test_a_mark_shows_beside_the_counter_that_stands_on_it(front):
    drawing, view = front
    markup = drawing.map(view=view)
    (copy,) = group(markup, "marks-again")
    assert SIZE / 2 < abs(points(copy.get("transform"))[0][0] - drawing.plans["Field"].centres["F5"][0]) < 30
    assert markup.index("marks-again") > markup.index('"counters"')


@pytest.mark.parametrize(
    ("shape", "pins"),
    [
        ("flat", {"A1": (50, 40), "E4": (290, 250)}),
        ("flat odd", {"D3": (240, 180), "A1": (50, 70)}),
        ("pointy", {"B1": (100, 40), "E1": (300, 46)}),
        ("pointy odd", {"A1": (70, 40), "E1": (300, 48), "B4": (90, 200)}),
    ],
)
def test_the_named_pixels_lie_under_their_hexes(shape, pins, tmp_path):
    written = " and ".join(f"{name} at {x}, {y}" for name, (x, y) in pins.items())
    text = f'scenario "Field"\nboard Field hex {shape} {{ fill Open 5 by 4; picture "map.png" with {written} }}'
    made = compiled(tmp_path, text, {"map.png": raster()}).program
    plan = Drawing(made.describe(), made.pictures).plans["Field"]
    a, b, c, d, e, f = plan.backdrop.matrix
    for name, (x, y) in pins.items():
        assert plan.centres[name] == pytest.approx((a * x + c * y + e, b * x + d * y + f), abs=0.01)
    assert len([other for other, _, _ in plan.sides("C2") if other]) == 6


def test_boxes_stand_at_their_pixels(tmp_path):
    text = 'scenario "Map"\nboard Land boxes { picture "map.png"; box Port at 30, 200; box Fort at 250, 90 }'
    made = compiled(tmp_path, text, {"map.png": raster()}).program
    plan = Drawing(made.describe(), made.pictures).plans["Land"]
    a, _, _, d, e, f = plan.backdrop.matrix
    assert plan.centres["Fort"] == pytest.approx((a * 250 + e, d * 90 + f), abs=3)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_painted(tmp_path_factory.mktemp("painted"))


@pytest.fixture(scope="module")
def painted(file):
    return compile_file(file)


def pictures_in(markup, program):
    return {one["name"] for one in program.describe()["pictures"] if one["id"] in markup}


def test_only_those_who_know_a_piece_or_a_card_get_its_picture(painted):
    game, drawing = Game(painted), Drawing(painted.describe(), painted.pictures)
    seen = {seat: drawing.map(view=game.view(seat), standalone=True) for seat in (None, "Red", "Blue")}
    public = {"field.png", "art/scout.svg"}
    assert pictures_in(seen[None], painted) == public
    assert pictures_in(seen["Red"], painted) == public | {"art/ambush.png"}
    assert pictures_in(seen["Blue"], painted) == public | {"art/spy.jpg"}
    assert seen["Red"].count("<image") == 3


def test_over_a_picture_only_what_play_changed_is_drawn(painted):
    game, drawing = Game(painted), Drawing(painted.describe(), painted.pictures)
    assert not {"Wood", "Fence"} & set(texts(drawing.map(view=game.view(None))))
    assert {"Wood", "Fence"} <= set(texts(Drawing(painted.describe()).map()))
    game.apply("Red", "burn")
    after = drawing.map(view=game.view(None))
    assert {"Ash", "Ditch", "Gone"} <= set(texts(after))
    assert len(group(after, "sides")) == 1


def test_a_strangers_svg_is_made_safe_again(painted):
    (scout,) = (one["id"] for one in painted.describe()["pictures"] if one["format"] == "svg")
    tame, wild = (vector(f'<circle r="9"/>{more}') for more in ("", "<script>run()</script>"))
    stores = {Drawing(painted.describe(), {scout: data}).pictures.definitions() for data in (tame, wild)}
    assert len(stores) == 1 and "<image" in stores.pop()


def test_a_kit_holds_each_picture_once(file, tmp_path):
    assert scnc("rulebook", file, "-o", tmp_path / "kit.html").exit_code == 0
    kit = (tmp_path / "kit.html").read_text("utf-8")
    held = re.findall('<image id="(picture-[0-9a-f]+)"', kit)
    assert sorted(held) == sorted(set(re.findall('href="#(picture-[0-9a-f]+)"', kit)))
    assert len(held) == 4
