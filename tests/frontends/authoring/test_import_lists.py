"""Lists of units and of spaces, workbooks, encodings, and files that cannot be imported."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from scnc.compiler import compile_file
from scnc.runtime import Game
from support.importing import Result, refusal


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def game(players=""):
    """A game on what was last imported."""
    rules = 'action wait { }\nplay { allow players to wait; end Over }\nending Over "Over": draw\n'
    Path("game.scn").write_text(f'scn 1\nscenario "A game"\nuse "out.scn"\n{players}\n{rules}')
    return Game(compile_file("game.scn"), seed=1)


def units():
    return [(kind["title"], kind["side"], kind["steps"]) for kind in game().program.describe()["kinds"]]


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def archive(*parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as packed:
        for part in parts:
            packed.writestr(part, "<a")
    return stream.getvalue()


# Units

ARMIES = {
    "named backs": "Nation,Name,Attack,Move,Attack (reduced)\nNorth,1 Corps,5,3,2\nNorth,Guard,4,3,\n"
    "South,1 Corps,3,4,1",
    "one factor's back": "Side,Name,Attack-Move,Reduced attack\nNorth,1 Corps,5-3,2\nNorth,Guard,4-3,\n"
    "South,1 Corps,3-4,1",
    "a divider": "side,unit,attack,move,BACK,attack\nNorth,1 Corps,5,3,yes,2\nNORTH,Guard,4,3,no,0\n"
    "South,1 Corps,3,4,yes,1",
    "two headings": ",,Front,,Back\nSide,Model,attack,move,attack\nNorth,1 Corps,5,3,2\n,Guard,4,3,\n"
    "South,1 Corps,3,4,1",
    "in one cell": "Side,Formation,attack,move\nNorth,1 Corps,5/2,3\nNorth,Guard,4,3\nSouth,1 Corps,3 (1),4",
    "a row each": "army,name,side,attack,move\nNorth,1 Corps,front,5,3\nNorth,1 Corps,back,2,\nNorth,Guard,front,4,3\n"
    "South,1 Corps,front,3,4\nSouth,1 Corps,back,1,",
    "a workbook": workbook(
        Units=[["Forces"], [], ["Side", "Name", "Front attack", "Move", "Back attack"], ["North", "1 Corps", 5.0, 3, 2]]
        + [[None, "Guard", 4, 3], ["South", "1 Corps", 3, 4, 1]]
    ),
}


@pytest.mark.parametrize("content", ARMIES.values(), ids=ARMIES)
def test_an_order_of_battle_has_titles_sides_and_backs_however_it_is_laid_out(content):
    result = Result("army.csv", content)
    assert units() == [
        ("1 Corps", "North", [{"attack": 5}, {"attack": 2}]),
        ("Guard", "North", [{"attack": 4}]),
        ("1 Corps", "South", [{"attack": 3}, {"attack": 1}]),
    ]
    assert {name: kind["move"] for name, kind in result.kinds.items()} == {
        "North1Corps": 3,
        "Guard": 3,
        "South1Corps": 4,
    }


def test_factors_copies_and_the_letters_of_flags():
    result = Result("army.csv", "Side,Name,Attack-Move,Flies,Class,Qty\nRed,Owl,4-3,T,F,2\nBlue,Ox,2-1,F,F,\n")
    assert [title for title, _, _ in units()] == ["Owl 1", "Owl 2", "Ox"]
    assert {"attack": 4, "move": 3, "flies": True, "class": "F"}.items() <= result.kinds["Owl2"].items()


def test_the_map_and_the_rules_may_be_named_apart():
    Path("map.scn").write_text('scn 1\nrules "Map"\nboard Map hex flat numbered { fill Open 4 by 4 }\n')
    result = Result("army.csv", "Side,Name,Att,Hex\nRed,Guard,4,0304\n", "--use", "map.scn", "--use", "units")
    assert 'use "map.scn"\nuse units\n' in result.text and "on no map" not in result.notes


def test_units_start_on_the_map_that_is_named_and_fill_the_rule_sets_columns():
    Path("map.scn").write_text('scn 1\nrules "Map"\nuse units\nboard Map hex flat numbered { fill Open 4 by 4 }\n')
    sheet = "Side,Name,Att,Defense,MP,Hex,Turn\nRed,Guard,4,5,3,304,1\nBlue,Horse,2,1,6,0101,3\n"
    assert "304 in line 2 is on no map" in Result("army.csv", sheet).notes
    result = Result("army.csv", sheet, "--use", "map.scn")
    assert {"attack": 4, "defence": 5, "movement": 3}.items() <= result.kinds["Guard"].items()
    assert {piece["name"]: piece["space"] for piece in game().view(None)["pieces"]} == {"Guard": "0304", "Horse": None}
    assert "turn 3, 0101" in result.text


def test_a_list_with_sides_can_be_asked_for_as_kinds():
    assert Result("a.csv", "name,nation\nOx,Red\n", "--as", "kinds").kinds == {"Ox": {"nation": "Red"}}


def test_a_workbooks_sheet_is_named_and_what_is_left_is_told():
    content = workbook(Old=[["name", "attack"], ["Ox", "=1+1"]], New=[["name", "flies"], ["Owl", True]])
    assert Result("a.xlsx", content, "--sheet", "new").kinds == {"Owl": {"flies": True}}
    notes = Result("a.xlsx", content).notes
    assert "from the workbook: Old" in notes and "can name (New)" in notes and "result stored (Old, line 2)" in notes
    Path("out.scn").unlink()
    assert "It has: Old, New" in refusal("a.xlsx", content, "--sheet", "Newer")


def test_an_encoding_that_was_assumed_is_told_and_another_can_be_named():
    content = "Name;Attack\nПушка;4\n".encode("cp1251")
    assert "read as Windows-1252" in Result("a.csv", content).notes
    assert Result("a.csv", content, "--encoding", "cp1251").kinds == {"Пушка": {"attack": 4}}
    Path("out.scn").unlink()
    assert "line 2: it is not in the encoding utf-8" in refusal("a.csv", content, "--encoding", "utf-8")
    assert "base64 is not an encoding" in refusal("a.csv", content, "--encoding", "base64")


# Spaces and edges

EDGES = [["From", "To"], ["Old Town", "Fen"], ["Fen", "Moor"], ["moor", "Fen"]]
NODES = [{"id": 7, "name": "Old Town"}, {"id": 8, "name": "Fen"}, {"id": 9, "name": "Moor"}]
MAPS = {
    "edges.csv": "\n".join(map(",".join, EDGES)),
    "neighbours.txt": 'Area,Adjacent\nOld Town,Fen\nFen,"Old Town, Moor"\nMoor,Fen',
    "both.xlsx": workbook(Edges=EDGES, Areas=[["Name"], ["Old Town"], ["Fen"], ["Moor"]]),
    "graph.json": json.dumps({"nodes": NODES, "links": [{"source": 7, "target": 8}, {"source": 8, "target": 9}]}),
    "lists.json": json.dumps({"spaces": {"Old Town": ["Fen"], "Fen": ["Moor"], "Moor": []}}),
}


def links():
    return [(link["from"], link["to"]) for link in game("players Red").program.describe()["links"]]


@pytest.mark.parametrize("name", MAPS)
def test_spaces_and_edges_become_a_board_of_boxes(name):
    assert 'box OldTown "Old Town"' in Result(name, MAPS[name]).text
    assert {frozenset(link) for link in links()} == {frozenset(["OldTown", "Fen"]), frozenset(["Fen", "Moor"])}


def test_spaces_keep_their_terrain_places_and_values_and_edges_their_sort():
    Path("edges.csv").write_text("from,to,type,one way,miles\nRome,Ostia,River,yes,19\nRome,Ostia,ｒｉｖｅｒ.,yes,\n")
    text = Result(
        "m.csv", "city,terrain,lon,lat,gold\nRome,Hills,12.5,41.9,3\nOstia,,12.3,41.8,1\n", "--edges", "edges.csv"
    ).text
    for part in ("box Rome: Hills at 1000, 0", "box Ostia at 0, 500", "link River: Rome -> Ostia", "| Rome  | 3    |"):
        assert part in text
    assert "columns of the edges (miles)" in text and text.count("link ") == 1


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("name,borders\nKent,Essex\nSussex,Kent\n", "line 2: Essex is not in the list of spaces"),
        ("name,borders\nKent,\nkent,\n", "line 3: the space kent is listed twice"),
    ],
)
def test_a_bad_list_of_spaces_gets_its_cause(content, says):
    assert says in refusal("m.csv", content)


# Other formats

OTHERS = {
    "game.vmod": (archive("buildFile.xml", "moduledata"), "a VASSAL module"),
    "buildFile": ('<?xml version="1.0"?>\n<!-- a, b -->\n<VASSAL.build.GameModule name="a"/>', "a VASSAL module"),
    "land.wxx": (gzip.compress(b"<map/>", mtime=0), "Worldographer"),
    "map.csv": (b"\x89PNG\r\n\x1a\n", "a picture"),
    "map.svg": ("<svg></svg>", "an SVG drawing"),
    "rules.pdf": ("%PDF-1.7", "a PDF"),
    "army.ods": (archive("mimetype", "content.xml"), "save it as .xlsx"),
    "army.xls": (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
    "army.docx": (archive("word/document.xml"), "a Word document"),
    "army.xlsx": (archive("xl/workbook.xml"), "this workbook is damaged"),
    "army.cat": ("<catalogue/>", "XML that starts with <catalogue>"),
    "army.json": ('{"units": []}', "neither a Tiled map nor"),
    "isle.map": ("border_size=1\n\nWo, Wo, Wo\nWo, 1 Ke, Gg^Vh\n", "Wesnoth"),
    "isle.csv": ("sea,sea,sea\nsea,forest,sea\n", "a cell for each hex"),
    "city.board": ('size 2 2\nhex 0101 0 "" ""\nend\n', "a MegaMek board"),
    "letter.txt": ("Dear Anne, I hope you are well\nand that the game, such as it is, goes on\n", "no format that"),
    "data.bin": (bytes(range(256)), "not a text file"),
}


@pytest.mark.parametrize("name", OTHERS)
def test_another_format_is_named_for_what_it_is(name):
    content, says = OTHERS[name]
    assert says in refusal(name, content)
