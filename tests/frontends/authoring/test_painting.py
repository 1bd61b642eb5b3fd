"""What strokes come to as text, and what is said of those that cannot be written."""

import difflib

import pytest

from scnc.compiler.tools.building import build
from scnc.frontends.authoring.painting import Refusal, paint
from scnc.frontends.authoring.painting import strokes as s
from scnc.frontends.authoring.painting.canvas import boards_of
from scnc.frontends.authoring.painting.set_up import read_set_up
from scnc.frontends.authoring.painting.sources import written_at
from support.art import raster
from support.painted_maps import MAPS

PLAIN = """scn 1
scenario "Plain"
players Red, Blue
terrain Meadow symbol ".", Wood symbol "T"
hexside River symbol "-", Road symbol "=", Wall symbol "#"
passage Tunnel

board Map hex flat {
  legend { . Meadow }

  map {
    . . . . . .
    . . . . . .
    . . . . . .
    . . . . . .
    . . . . . .
  }
}

piece Unit {
  | kind |
  | Foot |
}

play { end Dusk }
ending Dusk "Night falls": draw
"""
EVERY_WAY = (MAPS / "every_way.scn").read_text("utf-8")
AREAS = (MAPS / "areas.scn").read_text("utf-8")
UNITS = PLAIN.replace("| kind |\n  | Foot |", '| unit  | side |\n  | "1st" | Red  |\n  | "2nd" | Blue |')


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.scn"


def painted(path, text, *strokes):
    for stroke in strokes:
        text = paint(path, {path: text}, stroke).texts.get(path, text)
    return text


def changes(path, text, *strokes):
    """The lines that go and come."""
    lines = difflib.ndiff(text.splitlines(), painted(path, text, *strokes).splitlines())
    return [f"{line[0]} {line[1:].strip()}" for line in lines if line[0] in "+-" and line[1:].strip()]


def refusal(path, text, stroke):
    with pytest.raises(Refusal) as caught:
        paint(path, {path: text}, stroke)
    span = caught.value.span
    return caught.value.message, span and span.source.line(span.line).strip()


def pairs(text):
    return tuple(tuple(pair.split("/")) for pair in text.split())


def at(label, board="Map"):
    return s.Spot(board, label)


def test_a_terrain_is_one_symbol_and_one_entry_of_the_legend(path):
    assert sorted(changes(path, PLAIN, s.Terrain("Map", "Wood", ("B2",)))) == [
        "+ . T . . . .",
        "+ legend { . Meadow   T Wood }",
        "- . . . . . .",
        "- legend { . Meadow }",
    ]


def test_a_river_drawn_in_three_goes_from_either_end_is_one_line(path):
    goes = ("C1/D1 C2/D1 C2/D2", "C4/D4 C4/D3", "C3/D2 C3/D3")
    rivers = [s.Sides("Map", "River", pairs(go)) for go in goes]
    assert changes(path, PLAIN, *rivers) == ["+ side River between C1..C4 and D1..D4"]
    upstream = s.Sides("Map", "River", pairs("D3/C3 D2/C3"))
    assert changes(path, PLAIN, rivers[0], upstream) == ["+ side River between C1..C3 and D1..D3"]


def test_a_gap_cuts_a_river_in_two_and_a_ring_is_around(path):
    river = s.Sides("Map", "River", pairs("C1/D1 C2/D1 C2/D2 C3/D2 C3/D3"))
    assert changes(path, PLAIN, river, s.EraseSides("Map", ("River",), pairs("D2/C2"))) == [
        "+ side River between C1, C2 and D1",
        "+ side River between C3 and D2, D3",
    ]
    ring = s.Sides("Map", "Wall", pairs("C3/C2 C3/D2 C3/D3 C3/C4 C3/B3 C3/B2"))
    assert changes(path, PLAIN, ring) == ["+ side Wall around C3"]


def test_a_river_that_is_worked_out_stays_so_around_a_gap(path):
    assert changes(path, EVERY_WAY, s.EraseSides("Valley", ("River",), pairs("C2/D2"))) == [
        '- side River between "w" and "e"',
        '+ side River between "w" except C2 and "e"',
        "+ side River between C2 and D1",
    ]


def test_a_road_grows_at_its_ends_and_branches_on_a_new_line(path):
    roads = [s.Road("Map", "Road", pairs(go)) for go in ("B2/C2 C2/D2", "A2/B2", "E2/D2", "C2/C3 C3/C4")]
    assert changes(path, PLAIN, *roads) == ["+ side Road along A2, B2, C2, D2, E2", "+ side Road along C2, C3, C4"]


def test_a_long_road_is_broken_at_the_margin(path):
    wide = painted(path, PLAIN, s.Resize("Map", 3, 60))
    text = painted(path, wide, s.Road("Map", "Road", tuple((f"B{row}", f"B{row + 1}") for row in range(1, 60))))
    assert max(map(len, text.splitlines())) <= 120 and text.count("side Road") == 1


def test_a_region_is_a_list_until_that_would_be_long(path):
    block = s.NewArea("Map", "region", "The downs", ("A1", "A2", "B1", "B2"))
    assert changes(path, PLAIN, block) == ["+ region TheDowns = A1..B2"]
    scattered = s.Area("Map", "TheDowns", ("D1", "F1", "D3", "F3", "A4", "C5", "E5", "C3"))
    text = painted(path, PLAIN, block, scattered)
    assert 'region TheDowns = "t"' in text and "regions {\n    t t . t . t\n" in text
    erased = s.EraseAreas("Map", ("TheDowns",), block.spaces + scattered.spaces)
    assert painted(path, text, erased) == PLAIN


def test_what_is_painted_and_erased_leaves_no_trace(path):
    there = (s.Heights("Map", 2, ("B2",)), s.Road("Map", "Road", pairs("B2/C2")), s.Link("Tunnel", at("A1"), at("F5")))
    back = (
        s.Heights("Map", 0, ("B2",)),
        s.EraseSides("Map", ("Road",), pairs("C2/B2")),
        s.EraseLinks(at("F5"), at("A1")),
    )
    assert painted(path, PLAIN, *there) != PLAIN == painted(path, PLAIN, *there, *back)


def test_a_comment_inside_a_line_that_is_rewritten_goes_above_it(path):
    text = painted(path, (MAPS / "untidy.scn").read_text("utf-8"), s.Road("Home", "Lane", pairs("D4/E4")))
    assert "\t# one\n\t# two\n\tside Lane along A4, B4, C4, D4, E4\n" in text


def test_a_second_map_of_hexes_has_the_first_named_in_the_rules_and_their_tests(path):
    rules = "setup { place Foot for Red at east edge }\naction go(u in Unit, to in [B2, C3]) { move u to to }\n"
    tests = path.with_name("a.test.scn")
    tests.write_text('scn 1\ntest "Goes" {\n  do Red: go Foot1 B2\n  expect Foot1.space == B2\n}\n')
    texts = paint(path, {path: PLAIN + rules}, s.NewBoard("Caves", "pointy", 3, 2)).texts
    assert "at east edge of Map }" in texts[path] and "[Map.B2, Map.C3]" in texts[path]
    assert "go Foot1 Map.B2\n  expect Foot1.space == Map.B2" in texts[tests]
    link = s.Link("Tunnel", at("C3"), at("A1", "Caves"), start_through="NE")
    assert changes(path, texts[path], link) == ["+ link Tunnel: Map.C3 through NE <-> Caves.A1"]


def test_a_hundredth_column_renumbers_the_hexes_that_are_named(path):
    text = painted(path, (MAPS / "in_lists.scn").read_text("utf-8"), s.Resize("Desert", 100, 6))
    assert "fill Sand 100 by 6" in text and "Palm at 002002..003003, 005005" in text and "at 007006, 006006" in text


def test_pieces_share_a_line_and_keep_their_places_when_one_goes(path):
    placed = [s.Piece("Foot", "Red", at(label)) for label in ("A1", "A2", "A3")]
    assert changes(path, PLAIN, *placed) == ["+ setup {", "+ place 3 Foot for Red at A1, A2, A3", "+ }"]
    assert changes(path, EVERY_WAY, s.ErasePiece(at("B1", "Valley"))) == [
        "- place 2 Foot, Horse for Red at B1..B4  # They take the first three.",
        "+ place Foot, Horse for Red at B2, B3  # They take the first three.",
    ]


def test_a_named_unit_is_placed_in_its_own_row(path):
    text = painted(path, UNITS, s.Piece("1st", "Red", at("B2")), s.Piece("2nd", "Blue", at("E2")))
    text = painted(path, text, s.MovePiece(at("B2"), at("C3")), s.ErasePiece(at("E2")))
    assert '| unit  | side | starts  |\n  | "1st" | Red  | C3      |\n  | "2nd" | Blue | reserve |' in text


def test_a_map_that_grows_at_the_left_and_top_takes_its_rules_and_their_tests_along(path):
    companion = path.with_name("a.test.scn")
    tests = 'scn 1\ntest "T" {\n  given { place Foot at B2 }\n  expect distance(A1, B2) == 2\n}\n'
    text = f'{PLAIN}setup {{ say "Meet at {{C3}}" }}\nnote "They come by F5."\n'
    result = paint(path, {path: text, companion: tests}, s.Resize("Map", 7, 7, left=1, top=2))
    assert result.texts[companion] == tests.replace("B2", "C4").replace("A1", "B3")
    assert "board Map hex flat odd {" in result.texts[path] and "{D5}" in result.texts[path]
    assert [span.text for span in result.outdated] == ['"They come by F5."']
    assert painted(path, result.texts[path], s.Resize("Map", 6, 5, left=-1, top=-2)) == text


def test_new_labels_reach_a_tests_options_and_spare_the_pieces_that_are_named_like_hexes(path):
    rules = """
piece Tank { | kind |; | B2 |; | C | }
option landing: Space = A1 "The beach"
action buy(model in [B2], escort: set of Tank in Tank, sites: set of Space in [B2, C1]) { }
test "Buys" {
  option landing = B2
  do Red: buy B2 [C1, C2] [C1, B2]
}
"""
    text = painted(path, PLAIN + rules, s.Resize("Map", 8, 5, left=2))
    assert "option landing = D2\n  do Red: buy B2 [C1, C2] [E1, D2]" in text


def test_a_new_size_names_the_edges_that_have_moved(path):
    def edges(stroke):
        return [span.text for span in paint(path, {path: EVERY_WAY}, stroke).followers if span.text.endswith("edge")]

    assert edges(s.Resize("Valley", 9, 6, left=1)) == ["west edge"] and edges(s.Resize("Valley", 9, 6)) == []


def test_a_drawn_area_map_grows_at_the_left(path):
    assert "+ . l l a a b b s s" in changes(path, AREAS, s.Resize("Land", 9, 3, left=1))


def test_a_village_is_named_then_made_an_objective_then_erased(path):
    text = PLAIN.replace("players", "use victory\nplayers").replace("piece Unit", "extend Unit").split("\nplay {")[0]
    named = painted(path, text, s.Place(at("C2"), "Ashby"))
    assert 'places PlaceNames {\n  held by nobody\n\n  | place      |\n  | C2 "Ashby" |\n}' in named
    objective = painted(path, named, s.Place(at("C2"), "Ashby", (s.Row("Objectives", (("holder", "Red"),)),)))
    assert changes(path, objective, s.Place(at("C2"))) == [
        "- extend Objectives {",
        "- | place      | points | holder |",
        '- | C2 "Ashby" | 1      | Red    |',
        "- }",
    ]
    assert painted(path, objective, s.Place(at("C2"))) == text


def test_a_named_space_can_be_held_once_it_is_typed_into_another_table(path):
    text = painted(path, PLAIN, s.Place(at("C2"), "Ashby")) + "places Towns {\n| place | holder |\n| C2 | Red |\n}\n"
    assert read_set_up(build(path, text, analyse=False)).view["holders"] == {"C2": "Red"}


def test_a_place_keeps_its_name_when_the_row_that_gave_it_goes(path):
    text = painted(path, PLAIN, s.Place(at("C2"), "Ashby")) + "places Towns {\n  | place |\n  | C2    |\n}\n"
    text = painted(path, text, s.Place(at("C2"), "Ashby", (s.Row("Towns"),)))
    assert '| C2 "Ashby" |' in text and "PlaceNames" not in text


def test_a_name_is_cleared_from_every_row_that_gives_it(path):
    rows = 'places Towns {\n  | place |\n  | C2 "Ashby" |\n}\nextend Towns {\n  | place |\n  | C2 |\n}\n'
    assert "Ashby" not in painted(path, PLAIN + rows, s.Place(at("C2"), "", (s.Row("Towns"),)))


def test_a_place_that_shares_a_row_gets_its_own(path):
    stroke = s.Place(at("B2", "Valley"), "", (s.Row("Towns", (("points", "5"),)),))
    assert '| G2 "Shore"   |        |\n  | B2           | 5      |' in painted(path, EVERY_WAY, stroke)


def test_a_new_kind_is_a_copy_of_a_row_or_else_starts_a_table_or_a_family(path):
    shelved = 'scn 1\nscenario "S"\nuse units\nplayers Red\n'
    text = painted(path, shelved, s.NewKind("Field gun", cells=(("attack", "4 then 2"), ("symbol", "artillery"))))
    assert changes(path, text, s.NewKind("mortar", "FieldGun", (("movement", "1"),))) == [
        '+ | Mortar      | 4 then 2 |         | 1        | "artillery" |'
    ]
    assert changes(path, UNITS, s.NewKind("3rd", "2nd")) == ['+ | "3rd" | Blue |']
    assert changes(path, AREAS, s.NewKind("Fleet", "Unit")) == ["+ piece Fleet { }"]


def test_a_new_terrain_joins_the_chart_and_leaves_the_other_rows_as_they_play(path):
    def orchard(board, table, **cells):
        return s.NewFeature(board, "terrain", "Orchard", "#000000", rows=(s.Row(table, tuple(cells.items())),))

    assert "| Orchard | 3    |\n  | any " in painted(path, EVERY_WAY, orchard("Valley", "going", cost="3"))
    own = "extend terrain_chart {\n  | terrain | foot |\n  | Woods   | 3    |\n}\n"
    text = f'scn 1\nscenario "S"\nuse terrain\nboard Map hex flat {{ fill Clear 2 by 2 }}\n\n{own}'
    assert changes(path, text, orchard("Map", "terrain_chart", foot="2"))[1:] == ["+ | Orchard | 2    |"]
    both = painted(path, text, orchard("Map", "terrain_chart", tracked="barred"))
    assert own in both and "| terrain | foot | tracked |\n  | Orchard | 0    | barred  |" in both


def test_areas_are_drawn_and_their_borders_closed_and_opened(path):
    text = painted(path, AREAS, s.NewOutline("Land", "Jura", ((0, 2), (1, 2))), s.Outline("Land", "Lake", ((7, 2),)))
    assert "J J a a b ~ ~ ~" in text and "~ Lake   J Jura }" in text and "  box Jura\n" in text
    ends = at("Lorraine", "Land"), at("Alsace", "Land")
    closed = painted(path, AREAS, s.EraseLinks(*ends))
    assert "except Baden <-> Swabia, Lorraine <-> Alsace" in closed
    assert painted(path, closed, s.Link("Border", *ends)) == AREAS


def test_a_box_to_the_left_of_all_moves_the_others_over(path):
    text = painted(path, EVERY_WAY, s.NewBox("Rear", "King's yard", (-1, 0), "Wood"))
    assert "box Cellar at 2, 0" in text and """box KingsYard "King's yard": Wood at 0, 0""" in text


def test_a_picture_is_fitted_then_pinned_and_stays_put_when_its_corner_is_cut_off(path):
    path.with_name("scan.png").write_bytes(raster((400, 400)))
    fitted = painted(path, PLAIN, s.Picture("Map", "scan.png"))
    assert not build(path, fitted).diagnostics
    pinned = painted(path, fitted, s.Picture("Map", "scan.png", (s.Pin("A1", 50, 40), s.Pin("F5", 350, 355))))
    assert 'picture "scan.png" with A1 at 50, 40 and F5 at 350, 355' in pinned
    assert "with A1 at 50, 40 and D4 at 230, 285" in painted(path, pinned, s.Resize("Map", 4, 4))
    assert painted(path, pinned, s.ErasePicture("Map")) == PLAIN
    assert refusal(path, PLAIN, s.Picture("Map", "scam.png"))[0] == "There is no picture scam.png"


def test_a_map_in_another_file_is_painted_there(path):
    start, end = PLAIN.index("terrain"), PLAIN.index("piece Unit")
    other = path.with_name("land.scn")
    other.write_bytes(f'scn 1\nrules "Land"\n{PLAIN[start:end]}'.replace("\n", "\r\n").encode("utf-16"))
    texts = paint(path, {path: f"{PLAIN[:start]}use land\n{PLAIN[end:]}"}, s.Heights("Map", 1, ("A1",))).texts
    assert list(texts) == [other] and "elevation {\r\n    1 . . . . .\r\n" in texts[other]


def test_a_mistake_in_a_rule_does_not_stop_the_painting(path):
    broken = f"{PLAIN}value odd: number = missing\n"
    assert changes(path, broken, s.Road("Map", "Road", pairs("A1/A2"))) == ["+ side Road along A1, A2"]


def test_a_line_that_follows_from_the_stroke_is_named(path):
    followers = paint(path, {path: EVERY_WAY}, s.Terrain("Valley", "Lake", ("G1",))).followers
    assert [span.text for span in followers] == ["region Mere = Lake"]


ONE_TO_A_HEX = 'forbid may_stand(unit, space) "One" if any(other in Unit at space where other != unit)\n'
NOT_ON_B2 = 'forbid may_stand(unit, space) "Too wet" if space == B2\n'
REFUSALS = [
    (EVERY_WAY, s.Area("Valley", "Open_ground", ("C1",)), "`except Wood` keeps C1 out", "zone Open_ground"),
    (EVERY_WAY, s.Remove("Valley", ("D1",)), "D1 is a hole", "place Horse as Leader"),
    (EVERY_WAY, s.Resize("Valley", 4, 6), "There is no hex E5", "place 2 Foot for Blue"),
    (EVERY_WAY, s.EraseAreas("Valley", ("Acres",), ("A5", "A6", "B5", "B6", "C6")), "nothing of Acres", "mark Well"),
    (EVERY_WAY, s.NewFeature("Valley", "mark", "wood", "#000000"), "Wood is taken by this terrain", "terrain Meadow"),
    (EVERY_WAY, s.NewArea("Valley", "zone", "c4", ("A1",)), "label of a hex", None),
    (EVERY_WAY, s.NewArea("Valley", "zone", "?!", ("A1",)), "needs at least one letter", None),
    (EVERY_WAY, s.Terrain("Valley", "Wood", ("Z9",)), "has no hex Z9", "board Valley"),
    (f"{PLAIN}place Foot at A2\n", s.Resize("Map", 5, 5, left=-1), "cut off A2", "place Foot"),
    (f"{PLAIN}value far: flag = C3.row > 2\n", s.Resize("Map", 6, 6, top=1), "a hex's row", "value far"),
    (f"{PLAIN}value far: flag = huh and C3\n", s.Resize("Map", 6, 6, top=1), "new labels until", "value far"),
    (EVERY_WAY.replace("B2, G2", "Mere  "), s.Place(at("H1", "Valley")), "all of `Mere`", "| Mere"),
    (EVERY_WAY, s.Place(at("A1", "Valley"), "", (s.Row("Towns", (("points", "1 | 2"),)),)), "can't be 1 | 2", None),
    (EVERY_WAY, s.NewKind("horse", "Foot"), "Horse is taken", "| Horse"),
    (EVERY_WAY, s.Resize("Valley", 999, 999), "at most", None),
    (f"{AREAS}place Unit at Gulf\n", s.Remove("Sea", ("Gulf",)), "nothing of Gulf", "place Unit"),
    (EVERY_WAY, s.Heights("Rear", 1, ("Loft",)), "Only a board of hexes", "board Rear"),
    (PLAIN.replace("    . . . . . .", "    . . ? . . .", 1), s.Heights("Map", 1, ("A1",)), "legend has no ?", ". . ?"),
    (
        f"{PLAIN}setup {{\nfor p in players {{\nplace Foot for p at A1\n}}\n}}",
        s.ErasePiece(at("A1")),
        "work out",
        "place",
    ),
    (f"{PLAIN}{ONE_TO_A_HEX}place Foot at A1\n", s.Piece("Foot", "Red", at("A1")), "stand at A1", None),
    (f"{PLAIN}{NOT_ON_B2}setup {{ place Foot at A1 }}", s.Piece("Foot", None, at("B2")), "stand at B2", None),
    ('scn 1\nscenario "S"\nuse sixty_lands\n', s.Remove("Realm", ("Tower1",)), "from the shelf", ""),
]


@pytest.mark.parametrize(("text", "stroke", "words", "line"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_what_a_stroke_cannot_edit_it_says_with_the_line(path, text, stroke, words, line):
    message, written = refusal(path, text, stroke)
    assert words in message
    assert written is None if line is None else written.startswith(line)


def test_everything_on_a_hex_leads_to_its_line(path):
    compilation = build(path, EVERY_WAY, analyse=False, optimise=False)
    board = boards_of(compilation.model)[0]

    def found(label, beside=""):
        spaces = board.layer.find(label), board.layer.find(beside)
        entries = written_at(compilation.model, board, *spaces, read_set_up(compilation))
        return [(entry.words, entry.span.text[:16]) for entry in entries]

    assert found("E2") == [
        ("Well", "mark Well at E2,"),
        ("Hill", "terrain Hill at "),
        ("Height 1", "1"),
        ("Zone: Open ground", "zone Open_ground"),
    ]
    assert found("C4", "D4")[:2] == [("River beside D4", "side River betwe"), ("Meadow", ".")]
    assert found("B4")[0] == ("Blue Foot", "place Foot for B")


def test_no_test_stands_in_the_way_of_a_stroke(path):
    tested = PLAIN + 'test "Far corner" { expect F5 has Meadow }\n'
    path.with_name("a.test.scn").write_text('scn 1\ntest "Half written" { expect\n')
    assert "    . .\n  }" in painted(path, tested, s.Resize("Map", 2, 2))


def test_a_first_map_in_an_empty_file(path):
    assert painted(path, "", s.NewBoard("Rear", "boxes")) == "scn 1\n\nboard Rear boxes {\n  box Rear1 at 0, 0\n}\n"
