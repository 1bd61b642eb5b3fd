import random

import pytest
import shapely

from scnc.compiler.check.tracing import traced
from support import program, shipped
from support.art import compiled, raster, said, vector

LAND = """
    scenario "Land"
    terrain Sea
    passage Border, Ford
    board Land boxes {{
      {}
      box Alsace; box Baden; box Low "The Low Countries"; box Tyrol
      {}
    }}
"""
GRID = "legend { a Alsace  b Baden  l Low  t Tyrol  ~ Sea }\nmap {\n a b ~\n l t .\n}".replace("\n", "\n      ")
FROM_SVG = 'outlines from "map.svg"'
ACROSS = "link Border across borders"
RING = [("Alsace", "Baden"), ("Alsace", "Low"), ("Baden", "Tyrol"), ("Low", "Tyrol")]
SQUARES = {"Alsace": (0, 0), "Baden": (50, 0), "Low": (0, 50), "Tyrol": (50, 50)}


def square(name, naming=None, side=50):
    x, y = SQUARES[name]
    return f'<rect {f"id={name!r}" if naming is None else naming} x="{x}" y="{y}" width="{side}" height="{side}"/>'


def squares(**instead):
    return "".join(instead.get(name, square(name)) for name in SQUARES)


def links(compilation):
    return [(link["from"], link["to"]) for link in compilation.require_program().describe()["links"]]


def test_boxes_that_share_a_side_are_linked_and_those_that_share_a_corner_are_not(tmp_path):
    assert links(compiled(tmp_path, LAND.format(GRID, ACROSS))) == RING


def test_a_written_link_and_an_exception_take_the_place_of_a_border():
    lines = f"{ACROSS} except Tyrol <-> Low; link Ford: Baden -> Alsace"
    found = [
        (link["terrain"], link["from"], link["to"]) for link in program(LAND.format(GRID, lines)).describe()["links"]
    ]
    assert found == [("Ford", "Baden", "Alsace"), ("Border", "Alsace", "Low"), ("Border", "Baden", "Tyrol")]


@pytest.mark.parametrize(
    "body",
    [
        squares(),
        squares(Low=square("Low", 'id="The_x20_Low_x20_Countries"')),
        squares(Low=square("Low", 'id="rect7" xmlns:i="urn:inkscape" i:label="the low countries"')),
        squares(Low='<polygon points="0,50 50,50 50,100 0,100"><title>Low</title></polygon>'),
        squares(Low='<g id="low" style="display:none"><path d="M0 50h25v50H0z"/><path d="M25 50h25v50H25z"/></g>'),
        squares(
            Tyrol='<g transform="translate(100,50)"><path id="Tyrol" transform="scale(-2,2)" d="m0 0h25v25H0z"/></g>'
        ),
        squares(Tyrol='<path id="Tyrol" d="M50 50H100C100 80 80 100 50 100z"/>'),
        "".join(square(name, side=49.8) for name in SQUARES),
        squares(Alsace=square("Alsace", side=90)),
        '<rect id="Sea" width="100" height="100"/>' + squares() + '<text id="Tyrol">Tyrol</text>',
    ],
    ids=["ids", "illustrator", "inkscape", "title", "hidden group", "transforms", "curve", "gaps", "overlap", "sea"],
)
def test_an_svg_gives_the_same_neighbours_however_it_was_drawn(body, tmp_path):
    files = {"map.svg": vector(body, 'width="210mm" height="210mm" viewBox="0 0 100 100"')}
    assert links(compiled(tmp_path, LAND.format(FROM_SVG, ACROSS), files)) == RING


def test_an_enclave_borders_only_the_land_around_it(tmp_path):
    files = {"map.svg": vector(squares(Tyrol='<circle id="Tyrol" cx="75" cy="25" r="9"/>'))}
    assert links(compiled(tmp_path, LAND.format(FROM_SVG, ACROSS), files)) == RING[:3]


@pytest.mark.parametrize(
    ("shapes", "lines", "body", "words"),
    [
        (GRID.replace("l t .", "l l ."), "", "", "Tyrol is not drawn on the map"),
        (GRID.replace("l t .", "l t x"), "", "", "The legend has no x"),
        (GRID.replace("l t .", "l t"), "", "", "Row 2 has 2 cells, but the map is 3 wide"),
        (GRID.replace("a Alsace", "a Alsase"), "", "", "Alsase"),
        ("map { a b }", "", "", "This map has no legend"),
        ("legend { a Alsace }", "", "", "This legend has no map"),
        (GRID, f"{ACROSS} except Alsace <-> Tyrol", "", "Alsace and Tyrol share no border"),
        (GRID, FROM_SVG, "", "This board has a drawn map already"),
        ("", ACROSS, "", "These boxes have no outlines"),
        ('outlines from "lost.svg"', ACROSS, "", "There is no picture lost.svg"),
        (FROM_SVG, ACROSS, squares(Tyrol=square("Tyrol", 'id="Tirol"')), "map.svg has no shape called Tyrol"),
        (FROM_SVG, "", squares(Tyrol='<path id="Tyrol" d="M0 0L9 9"/>'), "encloses nothing"),
        (FROM_SVG, ACROSS, squares(Tyrol='<path id="Tyrol" d="M0 0L1e999 9L5 5z"/>'), "damaged"),
        (FROM_SVG, ACROSS, "<g>", "cannot be read as an SVG"),
        ('picture "map.svg"', "", "", "Say where Alsace lies on the picture"),
    ],
)
def test_a_mistake_gets_one_error(shapes, lines, body, words, tmp_path):
    (problem,) = compiled(tmp_path, LAND.format(shapes, lines), {"map.svg": vector(body)}).diagnostics
    assert problem.severity == "error"
    assert words in problem.message


def test_outlines_that_are_only_a_look_can_be_done_without(tmp_path):
    made = compiled(tmp_path, LAND.format(FROM_SVG, 'picture "map.png"'), {"map.png": raster()})
    assert said(made, "picture") == [("warning", "There is no picture map.svg")]
    assert made.program.describe()["layers"][0]["picture"] is None


def test_outlines_take_the_proportions_of_their_picture(tmp_path):
    made = compiled(tmp_path, LAND.format(GRID, f'picture "map.png"; {ACROSS}'), {"map.png": raster((100, 400))})
    sheet = made.program.describe()["layers"][0]["sheet"]
    assert (said(made, "picture"), sheet["height"] / sheet["width"]) == ([], 4)
    assert max(y for _, y in sheet["outlines"]["Low"][0]) == sheet["height"]


@pytest.mark.parametrize("seed", range(5))
def test_traced_outlines_cover_the_grid_and_never_overlap(seed):
    pick = random.Random(seed).choice
    cells = {(x, y): pick("aaabbc") for x in range(9) for y in range(7)}
    shapes = [
        shapely.make_valid(shapely.MultiPolygon([shapely.Polygon([(p.real, p.imag) for p in ring]) for ring in rings]))
        for rings in traced(cells, 9, 7).values()
    ]
    assert shapely.union_all(shapes).area == pytest.approx(63)
    assert sum(shape.area for shape in shapes) == pytest.approx(63)


@pytest.mark.parametrize("name", ["border_lords", pytest.param("ran", marks=pytest.mark.slow)])
def test_a_shipped_maps_borders_are_exactly_its_links(name):
    description = shipped(name).describe()
    (sheet,) = (layer["sheet"] for layer in description["layers"] if layer["sheet"])
    assert set(map(frozenset, sheet["borders"])) == {
        frozenset((one["from"], one["to"])) for one in description["links"]
    }


def test_drawn_boxes_get_columns_and_rows_for_the_terminal():
    (layer,) = program(LAND.format(GRID, "")).describe()["layers"]
    assert [(box["column"], box["row"]) for box in layer["spaces"]] == [(0, 0), (1, 0), (0, 1), (1, 1)]
