"""The map panel in real Chromium: by mouse and by keyboard, served and exported."""

import pytest

from scnc.compiler import compile_text
from support.art import raster
from support.easel import Easel
from support.painted_maps import MAPS
from support.studio import FORD, browsing, served

pytestmark = pytest.mark.slow

NO_MAP = (MAPS / "bare.scn").read_text("utf-8")
OUTLINED = (MAPS / "areas.scn").read_text("utf-8")
ON_THE_SHELF = """scn 1
scenario "Shelved"
use terrain
use victory
players Red, Blue
board Vale hex flat { fill Clear 4 by 3 }
"""
WITH_LINES = FORD.replace("terrain Meadow, Wood\n", 'terrain Meadow, Wood\nhexside River symbol "-", Road symbol "="\n')


@pytest.fixture(scope="module")
def easel(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    (folder / "start.scn").write_text(FORD)
    with served(folder) as server, browsing(browser) as context, Easel(context, server.link("start.scn")) as window:
        yield window


def begin(easel, text):
    """In a file of its own."""
    name = easel.page.evaluate("text => studio.addFile('game.scn', text)", text)
    easel.page.evaluate("file => studio.goTo({ file, line: 1 })", name)
    easel.show_panel("Map")
    easel.wait_for("studio.scenario === argument && studio.painter.map?.version === studio.version", name)


def lines(text):
    return [line.strip() for line in text.splitlines()]


def test_a_map_is_painted_from_nothing_by_mouse(easel):
    begin(easel, NO_MAP)
    easel.press("Start a map…")
    easel.answer(words="Vale", columns=6, rows=5)
    easel.choose("New terrain…")
    easel.answer(words="dark wood", symbol="T")
    easel.sees('.paint-palette [aria-pressed="true"]', "Dark Wood")
    easel.drag("A1 A3", release=False)
    assert easel.page.locator(".paint-cursor .paint-tile").count() == 1 and "T . ." not in easel.text()
    easel.page.mouse.up()
    easel.click("A2", "right")
    easel.choose("Rivers", "New river or wall…")
    easel.answer(words="Brook")
    easel.sees(".paint-palette", "Brook")
    easel.drag("C1/D1/C2 C2/D2/C3 C3/D3/C4")
    easel.choose("Regions", "New region…")
    easel.answer(words="East bank")
    easel.drag("E1 E2")
    easel.drag("F1 F2")  # Before Python has said what the region is called.
    easel.choose("Pieces", "Blue")
    easel.click("E4")
    easel.drag("E4 F5")
    text = easel.written()
    assert lines(text)[lines(text).index("map {") + 1 :][:3] == ["T . . . . .", ". . . . . .", "T . . . . ."]
    assert {
        'terrain DarkWood colour "#a9c48a" symbol "T"',
        "side Brook between D1..D3 and C2, C3",
        "region EastBank = E1..F2",
        "place Unit for Blue at F5",
    } <= set(lines(text))
    compile_text(text)


def paint_by_keyboard(easel):
    begin(easel, WITH_LINES)
    easel.page.focus(".paint-stage")
    easel.keys("t ArrowLeft ArrowLeft ArrowLeft ArrowUp ArrowUp ArrowDown Space ArrowDown Space")
    assert easel.page.inner_text(".paint-where").startswith("A3")
    easel.keys("h Enter d Enter ArrowRight ArrowRight Shift+ArrowRight Enter")
    easel.keys("Space ArrowUp Escape")
    easel.keys("ArrowLeft w Enter ArrowDown ArrowDown Enter")
    text = easel.written()
    assert "    . . T .\n    T T . .\n    T . . .\n" in text and "    1 . . .\n  }" in text
    road, river = (line for line in lines(text) if line.startswith("side"))
    assert road == "side Road along A3, B3, C3, D2" and river.startswith("side River between")
    easel.keys("Control+z")
    assert "River between" not in easel.written()
    easel.keys("t ArrowLeft ArrowLeft ArrowLeft ArrowUp ArrowUp ArrowUp ArrowDown Delete f Enter")
    easel.sees(".paint-palette", "line 13")
    assert easel.line_at_the_cursor() == "    . T . ."


def test_a_map_is_painted_by_keyboard(easel):
    paint_by_keyboard(easel)


def test_the_exported_page_paints_by_keyboard_and_by_mouse(context, exported_page):
    with Easel(context, exported_page) as easel:
        easel.page.keyboard.press("Escape")  # The gallery.
        paint_by_keyboard(easel)
        easel.choose("Pieces", "Blue")
        easel.click("B1")
        easel.drag("B1 D1")
        assert "place 2 Scout for Blue at D3, D1" in easel.written()


def test_strokes_and_typing_that_overtake_one_another_are_all_kept_and_undone_in_turn(easel):
    begin(easel, FORD)
    held = []
    easel.page.route("**/paint.stroke", held.append)
    easel.choose("Terrain", "Wood")
    for label in ("A1", "A2", "A3", "B3"):
        easel.click(label)
    easel.keys("Control+z")
    assert easel.page.locator(".paint-wet > *").count() == 3 and easel.text() == FORD
    easel.page.evaluate("studio.focusText()")
    easel.keys("Control+Home End Enter")
    easel.page.keyboard.type("# Every line moves down.")
    easel.page.unroute("**/paint.stroke")
    typed = FORD.replace("scn 1\n", "scn 1\n# Every line moves down.\n")
    assert easel.written() == typed.replace(". . T .\n    . T . .\n    . . . .", "T . T .\n    T T . .\n    T . . .")
    easel.keys("Control+z")  # In the editor.
    easel.choose("Undo", "Undo")
    assert easel.text() == typed
    easel.wait_for("studio.painter.sheet.spaces.byKey.get('A1').terrain === 'Meadow'")


def test_a_refusal_and_a_broken_file_lead_to_their_lines(easel):
    begin(easel, FORD)
    easel.choose("Terrain", "No hex")
    easel.click("D3")
    easel.sees(".paint-refused", "D3 is a hole")
    easel.choose("Line 24")
    easel.wait_for("studio.workspace.view.hasFocus")
    assert easel.line_at_the_cursor() == "  place Scout for Blue at D3" and easel.written() == FORD
    easel.type_at_the_end("board {")
    easel.sees(".paint-notice", "last good map")
    assert easel.page.locator(".paint-land .terrain path").count() > 1


def test_boxes_links_between_maps_outlines_and_a_new_size(easel):
    begin(easel, OUTLINED)
    easel.choose("Areas", "Lake")
    easel.page.mouse.click(*easel.point("Lorraine"))
    easel.choose("Size…")
    easel.answer(columns=9)
    easel.choose("Links", "Ford")
    easel.written()
    easel.click("Swabia")
    easel.choose("Sea")
    easel.wait_for("studio.painter.sheet.board.name === 'Sea'")
    easel.click("Deep")
    easel.choose("Boxes")
    easel.written()
    (x, y), (next_x, _) = easel.point("Gulf"), easel.point("Deep")
    easel.page.mouse.click(2 * x - next_x, y)
    easel.answer(words="Strait")
    easel.holds("Strait")
    text = easel.written()
    assert {"link Ford: Swabia <-> Deep", "box Strait at 0, 0", "box Deep at 2, 0"} <= set(lines(text))
    assert ". . a a b ~ ~ s ." in lines(text) and text.count("~") == OUTLINED.count("~") + 1


def test_a_picture_is_lined_up_by_two_clicks(easel):
    begin(easel, FORD)
    easel.choose("Picture")
    with easel.page.expect_file_chooser() as chooser:
        easel.choose("Choose a picture…")
    chooser.value.set_files({"name": "scan.png", "mimeType": "image/png", "buffer": raster((300, 300))})
    easel.sees(".paint-words", "middle of hex A1")
    picture = easel.page.locator(".paint-picture use").bounding_box()
    for x, y in ((60, 50), (240, 225)):
        easel.page.mouse.click(picture["x"] + picture["width"] * x / 300, picture["y"] + picture["height"] * y / 300)
    easel.holds("A1 at 60, 50 and D3 at 240, 225")


def test_a_terrain_an_objective_and_a_piece_are_made_by_forms_and_the_map_grows_leftward(easel):
    begin(easel, ON_THE_SHELF)
    easel.choose("Terrain", "New terrain…")
    easel.sees("dialog[open] .paint-hint", "You can also type barred")
    easel.answer(words="Orchard", **{"terrain_chart.foot": "slow"})
    easel.sees("dialog[open] .objection", "slow")
    assert easel.page.evaluate("document.activeElement.name") == "terrain_chart.foot"
    easel.answer(**{"terrain_chart.foot": 3})
    easel.sees('.paint-palette [aria-pressed="true"]', "Orchard")
    easel.choose("Places")
    easel.click("B2")
    easel.page.get_by_label("It is one of the Objectives").check()
    easel.answer(words="Ashby", **{"Objectives.points": 4})
    easel.sees(".paint-land .places", "Ashby")
    easel.choose("Pieces", "New piece…")
    easel.sees("dialog[open] .paint-hint", "artillery. Anything else is shown as letters")
    easel.answer(words="Field gun", **{"kind.attack": 5})
    easel.sees('[aria-label="Kind"] [aria-pressed="true"]', "Field gun")
    easel.choose("Red")
    easel.click("A1")
    easel.choose("Size…")
    easel.page.get_by_label("Add or cut off columns").select_option(label="On the left")
    easel.answer(columns=5)
    easel.holds("place FieldGun for Red at B1")
    rows = {" ".join(line.split()) for line in easel.written().splitlines()}
    assert {"| Orchard | 3 | 0 |", '| C2 "Ashby" | 4 |', '| "Field gun" | 5 | | | | |'} <= rows


def test_a_click_while_a_form_is_on_its_way_paints_nothing(easel):
    begin(easel, FORD)
    easel.choose("Pieces", "Blue")
    held = []
    easel.page.route("**/paint.kind_form", held.append)
    easel.choose("New piece…")
    easel.click("B1")
    easel.page.unroute("**/paint.kind_form")
    easel.press("Cancel")
    easel.wait_for("document.activeElement.matches('.paint-stage')")
    assert easel.written() == FORD


def test_a_new_size_quotes_the_edge_that_has_moved(easel):
    begin(easel, FORD.replace("  legend {", "  region Far = east edge\n  legend {"))
    easel.choose("Size…")
    easel.answer(columns=5)
    easel.sees(".paint-words", "east edge follows the map")
