"""The calls of the map panel."""

import pytest

from scnc.frontends.studio.calls import Refusal
from support.art import raster
from support.painted_maps import MAPS
from support.studio import FORD, Caller, edited

CHARTED = """scn 1
scenario "Charted"
use terrain
players Red, Blue
board Vale hex flat { fill Clear 4 by 3 }
extend Column with horse "What a rider pays"
extend terrain_chart {
  | terrain | horse |
  | Woods   | 4     |
}
"""
WOOD = {"sort": "Terrain", "stroke": {"board": "Valley", "terrain": "Wood", "spaces": ["A3"]}}


@pytest.fixture
def call(tmp_path):
    caller = Caller(tmp_path)
    return lambda name, text=FORD, **fields: caller(f"paint.{name}", scenario="a.scn", texts={"a.scn": text}, **fields)


def test_a_stroke_edits_only_its_own_line_and_the_map_follows_the_text(call):
    (edit,) = call("stroke", **WOOD)["edits"]
    assert edit["text"] == "    T . . .\n"
    assert call("map", edited(FORD, [edit]))["board"]["hexes"]["terrain"][:3] == ["Meadow", "Meadow", "Wood"]
    assert call("map")["board"]["hexes"]["terrain"][:3] == ["Meadow"] * 3  # As after an undo.


def test_an_edit_at_the_end_of_a_file_with_no_last_line_end(call):
    text = 'scn 1\nscenario "🏰"'
    edits = call("stroke", text, sort="NewBoard", stroke={"words": "Rear", "shape": "boxes"})["edits"]
    assert edits[-1]["end"] == {"line": 1, "character": 13}


def test_counters_come_with_the_full_map_and_stay_while_strokes_follow(call):
    assert call("map")["board"]["pieces"] == {}
    assert set(call("map", in_full=True)["board"]["pieces"]) == {"A1", "D3"}
    assert set(call("map", edited(FORD, call("stroke", **WOOD)["edits"]))["board"]["pieces"]) == {"A1", "D3"}
    assert [(tray["owner"], len(tray["kinds"])) for tray in call("kinds")["trays"]] == [
        ("Red", 1),
        ("Blue", 1),
        (None, 1),
    ]


def test_a_broken_map_shows_as_it_last_was_even_to_a_new_service(call, tmp_path):
    broken = FORD.replace(". T . .", ". T .")
    good = call("map", in_full=True)["board"]
    for answer in (call("map", broken), Caller(tmp_path)("paint.map", scenario="a.scn", texts={"a.scn": broken})):
        assert answer["board"]["land"] == good["land"] and answer["mistake"]["place"]["start"]["line"] == 11
    assert "mended" in call("stroke", broken, **WOOD)["refusal"]["words"]


def test_a_mistake_in_a_rule_leaves_the_map_up_to_date(call):
    answer = call("map", FORD.replace("= 2", "= many").replace(". . T .", "T . T ."), in_full=True)
    assert answer["mistake"] is None and answer["board"]["hexes"]["terrain"][0] == "Wood"


def test_a_space_leads_to_its_lines(call):
    call("map", in_full=True)
    lines = call("lines", board="Valley", space="A1")["lines"]
    assert [(line["words"], line["place"]["start"]["line"]) for line in lines] == [("Red Scout", 22), ("Meadow", 10)]


def test_a_map_from_the_shelf_is_shown_and_says_so(call):
    text = 'scn 1\nscenario "S"\nuse sixty_lands\n'
    assert call("map", text)["shelved"]["file"] == "shelf:rules/sixty_lands.scn"


@pytest.mark.parametrize(("name", "board", "kind"), [("areas", "Land", "cells"), ("every_way", "Rear", "slots")])
def test_a_board_of_boxes_says_where_more_can_go(call, name, board, kind):
    drawn = call("map", (MAPS / f"{name}.scn").read_text("utf-8"), board=board)["board"]
    x, y = (drawn["lattice"][axis] for axis in "xy")
    assert drawn["lattice"]["kind"] == kind
    if kind == "cells":
        assert (x["count"], y["count"]) == (8, 3)
    else:  # The Loft is written at 1, 1.
        loft = drawn["boxes"][2]
        assert [axis["start"] + (1 - axis["first"]) * axis["pitch"] for axis in (x, y)] == pytest.approx(
            [loft["x"], loft["y"]]
        )


def test_a_picture_lies_beneath_the_painted_terrain(call, tmp_path):
    (tmp_path / "scan.png").write_bytes(raster())
    text = edited(FORD, call("stroke", sort="Picture", stroke={"board": "Valley", "file": "scan.png"})["edits"])
    answer = call("map", text)
    assert (
        'class="terrain"' in answer["board"]["land"] and answer["pictures"][0] in answer["board"]["picture"]["markup"]
    )
    assert "data:image/png" in call("pictures", text)["markup"]


@pytest.mark.parametrize(
    ("sort", "stroke"),
    [
        ("Spill", {}),
        ("Terrain", None),
        ("Terrain", {"board": "Valley"}),
        ("Resize", {"board": "V", "columns": "9", "rows": 2}),
    ],
)
def test_a_stroke_that_makes_no_sense_is_refused(call, sort, stroke):
    with pytest.raises(Refusal, match="stroke"):
        call("stroke", sort=sort, stroke=stroke)


def test_a_board_that_hides_another_of_its_name_is_the_one_drawn(call, tmp_path):
    (tmp_path / "old.scn").write_text('scn 1\nrules "Old"\nboard Valley boxes { box Farm }\n')
    assert call("map", FORD.replace("players", "use old\nplayers", 1))["board"]["shape"] == "flat"


def test_the_languages_own_ground_is_offered_only_where_it_is_used(call):
    def terrains(text):
        return [feature["name"] for feature in call("map", text)["board"]["features"]]

    assert terrains(FORD) == ["Meadow", "Wood"]
    assert terrains(FORD.replace("T Wood", "T Open")) == ["Meadow", "Wood", "Open"]


def test_a_place_is_asked_about_as_it_stands(call):
    form = call("place_form", (MAPS / "every_way.scn").read_text("utf-8"), board="Valley", space="E3")
    (towns,) = form["tables"]
    assert (form["title"], towns["is_listed"]) == ("Hightop", True)
    assert [(field["value"], field["choices"]) for field in towns["fields"]] == [("3", []), ("", ["Red", "Blue"])]


def test_the_hexes_of_a_map_that_another_scenario_uses_keep_their_labels(call, tmp_path):
    (tmp_path / "b.scn").write_text('scn 1\nscenario "B"\nuse a\nplace Scout at B2\n')
    wider = {"board": "Valley", "columns": 5, "rows": 3}
    assert "b.scn uses this map" in call("stroke", sort="Resize", stroke=wider | {"left": 1})["refusal"]["words"]
    assert call("stroke", sort="Resize", stroke=wider)["edits"]


def test_a_charts_form_has_the_labels_of_its_columns_and_the_values_that_its_cells_name(call):
    (chart,) = call("chart_forms", CHARTED, like="Clear")["charts"]
    horse, (named,) = chart["fields"][-1], chart["named"]
    assert (horse["label"], horse["example"]) == ("What a rider pays", "Woods: 4")
    assert named["name"] == "barred" and "may enter" in named["words"]


@pytest.mark.parametrize(
    ("words", "typed", "field"),
    [("Bog", "no", "tracked"), ("Bog", "no way", "tracked"), ("Bog", "1 | 2", "tracked"), ("Woods", "2", "words")],
)
def test_a_refused_form_is_told_which_answer_is_at_fault(call, words, typed, field):
    rows = [{"table": "terrain_chart", "cells": [["foot", "2"], ["tracked", typed]]}]
    stroke = {"board": "Vale", "role": "terrain", "words": words, "colour": "#aabbcc", "symbol": ".", "rows": rows}
    assert call("stroke", CHARTED, sort="NewFeature", stroke=stroke)["refusal"]["field"] == field
