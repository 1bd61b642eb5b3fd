import base64
import gzip
import json
import math
import random
import struct
import zlib
from pathlib import Path

import pytest

from scnc.compiler.pipeline import build
from scnc.frontends.drawing.styles import looks
from support import scnc
from support.importing import Result, refusal


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


# Tiled

STAGGERS = [(axis, index) for axis in "xy" for index in ("odd", "even")]
TILES = (
    '<tile id="0" type="plain"/><tile id="1" class="deep wood"/><tile id="2"><image source="art/old_well.png"/></tile>'
)


def tile_size(axis):
    return (60, 52) if axis == "x" else (52, 60)


def centre(axis, index, x, y):
    """Where Tiled draws a regular hex of side 30."""
    shift = 26 * ((x if axis == "x" else y) % 2 == (index == "odd"))
    return (30 + 45 * x, 26 + 52 * y + shift) if axis == "x" else (26 + 52 * x + shift, 30 + 45 * y)


def tmx(layers, axis="x", index="odd", size=(3, 2), tileset=f'<tileset firstgid="1">{TILES}</tileset>', infinite=0):
    width, height = tile_size(axis)
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<map orientation="hexagonal" width="{size[0]}" height="{size[1]}"'
        f' tilewidth="{width}" tileheight="{height}" hexsidelength="30" staggeraxis="{axis}" staggerindex="{index}"'
        f' infinite="{infinite}">{tileset}{layers}</map>'
    )


def layer(tiles, name="Ground", extra=""):
    return f'<layer name="{name}" {extra}><data encoding="csv">\n{",".join(map(str, tiles))}\n</data></layer>'


def touching_by_distance(centres):
    return {
        name: {other for other, there in centres.items() if 0 < math.dist(here, there) < 55}
        for name, here in centres.items()
    }


@pytest.mark.parametrize("form", ["tmx", "tmj"])
@pytest.mark.parametrize("corner", [None, (-3, -2), (-2, -1), (1, 1)])
@pytest.mark.parametrize(("axis", "index"), STAGGERS)
def test_hexes_touch_as_they_do_in_tiled(axis, index, corner, form):
    """A corner makes the map an infinite one, of one chunk there."""
    tiles, (left, top) = [*range(1, 8), 0, *range(9, 21)], corner or (0, 0)
    chunk = {"x": left, "y": top, "width": 5, "height": 4}
    if form == "tmj":
        ground = {"chunks": [chunk | {"data": tiles}]} if corner else chunk | {"data": tiles}
        content = json.dumps(
            {"orientation": "hexagonal", "staggeraxis": axis, "staggerindex": index, "width": 5, "height": 4}
            | {"infinite": bool(corner), "layers": [{"type": "tilelayer", **ground}], "tilesets": [{"firstgid": 1}]}
        )
    else:
        place = " ".join(f'{key}="{value}"' for key, value in chunk.items())
        chunked = f'<layer><data encoding="csv"><chunk {place}>{str(tiles)[1:-1]}</chunk></data></layer>'
        content = tmx(chunked if corner else layer(tiles), axis, index, (5, 4), "", int(bool(corner)))
    centres = {f"Tile{n}": centre(axis, index, left + (n - 1) % 5, top + (n - 1) // 5) for n in tiles if n}
    result = Result(f"m.{form}", content)
    assert result.neighbours == touching_by_distance(centres)
    assert "These tiles have no name: Tile1, Tile2" in result.notes


@pytest.mark.parametrize(("axis", "index"), STAGGERS)
def test_objects_land_on_the_hexes_under_them(axis, index):
    (x, y), (end_x, end_y) = centre(axis, index, 1, 1), centre(axis, index, *((1, 3) if axis == "x" else (3, 1)))
    width, height = tile_size(axis)
    objects = f"""<group offsetx="100"><objectgroup name="Places" offsetx="-100">
        <object name="The Ford" class="crossing" x="{x + 20}" y="{y - 10}"><point/></object>
        <object gid="3" x="{x - width / 2}" y="{y + height / 2}" width="{width}" height="{height}"/>
        <object name="Lake" x="{x - 60}" y="{y - 60}" width="120" height="120"><ellipse/></object>
        <object name="road" x="{x}" y="{y}"><polyline points="0,0 {end_x - x},{end_y - y}"/></object>
        <object id="9" x="1" y="1"/><object name="Atlantis" x="-900" y="0"/></objectgroup></group>"""
    result = Result("m.tmx", tmx(layer([1] * 16) + objects, axis, index, (4, 4)))
    assert (result.area("TheFord"), result.marks) == (["B2"], [("Crossing", "B2"), ("OldWell", "B2")])
    middle = result.geometry.layers[0].find("B2")
    assert set(result.area("Lake")) == {result.label(space) for space in (middle, *result.geometry.touching(middle))}
    chain = ("B2", "B3", "B4") if axis == "x" else ("B2", "C2", "D2")
    assert result.sides == [("Road", *chain[:2]), ("Road", *chain[1:])]
    assert "(object 9 of Places)" in result.notes
    assert "no hex (Atlantis)" in result.notes


@pytest.mark.parametrize("compression", ["", "zlib", "gzip", "xml"])
def test_every_way_of_storing_tiles_and_every_flag(compression):
    tiles = [1, 0x80000002, 0x40000001, 0x20000002, 0x10000002, 0]
    packed = {"zlib": zlib.compress, "gzip": gzip.compress}.get(compression, bytes)(struct.pack("<6I", *tiles))
    data = f'<data encoding="base64" compression="{compression}">\n {base64.b64encode(packed).decode()}\n</data>'
    if compression == "xml":
        data = "<data>" + "".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in tiles) + "</data>"
    result = Result("m.tmx", tmx(f"<layer>{data}</layer>"))
    assert result.terrain == {"A1": "Plain", "B1": "DeepWood", "C1": "Plain", "A2": "DeepWood", "B2": "DeepWood"}
    assert "flipping" in result.notes


def test_layers_and_tilesets_are_carried_over_or_named():
    Path("high.tsj").write_text(
        json.dumps({"tiles": [{"id": 1, "type": "Hill", "properties": [
            {"name": "elevation", "value": 2}, {"name": "color", "value": "#ffaa8800"}, {"name": "cost", "value": 3}
        ]}]})
    )  # fmt: skip
    tilesets = f'<tileset firstgid="1">{TILES}</tileset><tileset firstgid="10" source="high.tsj"/>'
    layers = [
        layer([1, 1, 11, 2, 20, 0]),
        layer([3, 2, 0, 0, 0, 1], "Above"),
        layer([0, 0, 0, 3, 3, 0], "Regions"),
        layer([2] * 6, "Draft", 'visible="0"'),
        '<imagelayer name="Scan"/><properties><property name="author" value="me"/></properties>',
    ]
    result = Result("m.tmx", tmx("".join(layers), tileset=tilesets + '<tileset firstgid="20" source="lost.tsx"/>'))
    assert list(result.terrain.values()) == ["Plain", "DeepWood", "DeepWood", "Tile20", "Hill", "Plain"]
    assert (result.marks, result.area("OldWell")) == ([("OldWellMark", "A1")], ["A2", "B2"])
    assert result.board.elevation[1:] == [0, 0, 0, 0, 2, 0]
    assert 'terrain Hill colour "#aa8800"' in result.text
    for loss in ("(Draft)", "(Scan)", "(author)", "(cost)", "lost.tsx", "plain where deep wood covers it (B1)"):
        assert loss in result.notes
        assert loss in result.text


def test_a_rule_sets_terrains_are_used_and_not_declared_again():
    tiles = '<tileset firstgid="1"><tile id="0" type="PLAIN"/><tile id="1" type="ogre"/></tileset>'
    result = Result("m.tmx", tmx(layer([1, 1, 1, 1, 1, 2]), tileset=tiles), "--use", "titan")
    assert set(result.terrain.values()) == {"Plain", "OgreTerrain"}
    assert result.model.main.visible["Plain"].module.stored_name == "rules/titan.scn"


def one_picture_tilesets(*names):
    return "".join(f'<tileset firstgid="{gid}" source="../art/{name}.tsx"/>' for gid, name in enumerate(names, 1))


# As a wargame's maps may be kept: every layer is full, each tile has a tileset, and those are somewhere else.
LAYERED = tmx(
    layer([3, 3, 3, 3, 3, 4], "objective red")
    + layer([4, 3, 3, 3, 3, 3], "objective blue")
    + layer([5, 5, 6, 6, 6, 6], "railway", 'visible="0"')
    + layer([1, 1, 2, 2, 1, 1], "terrain", 'visible="0"'),
    tileset=one_picture_tilesets("terrain_grass", "terrain_water", "goal_0", "goal_1", "rail", "no_rail"),
)


def test_the_layer_called_terrain_is_taken_even_if_hidden_and_fillers_are_no_marks():
    result = Result("m.tmx", LAYERED)
    assert list(result.terrain.values()) == ["Grass", "Water", "Grass", "Grass", "Water", "Grass"]
    assert result.marks == [("ObjectiveBlue", "A1"), ("ObjectiveRed", "C2")]
    for note in ("from the layer terrain", "--hidden would take in (railway)", "(goal_0)"):
        assert note in result.notes


def test_options_name_the_layer_and_take_in_hidden_ones():
    assert {("Rail", "A1"), ("Rail", "B1")} < set(Result("m.tmx", LAYERED, "--hidden").marks)
    assert set(Result("m.tmx", LAYERED, "--layer", "Railway").terrain.values()) == {"Rail", "NoRail"}
    Path("out.scn").unlink()
    assert "no layer of tiles called sea" in refusal("m.tmx", LAYERED, "--layer", "sea")


def test_a_sparse_layer_of_terrain_lies_over_the_ground():
    result = Result("m.tmx", tmx(layer([1] * 6) + layer([0, 2, 0, 0, 0, 0], "Terrain")))
    assert (result.terrain["A1"], result.terrain["B1"], result.marks) == ("Plain", "DeepWood", [])


@pytest.mark.parametrize(
    ("alignment", "across", "down"), [("center", 0, 0), ("topleft", -1, -1), ("right", 1, 0), ("unspecified", -1, 1)]
)
def test_a_tile_object_hangs_from_its_tilesets_anchor(alignment, across, down):
    x, y = centre("x", "odd", 2, 2)
    keep = f'<object name="Keep" gid="1" x="{x + 60 * across}" y="{y + 52 * down}" width="120" height="104"/>'
    tileset = f'<tileset firstgid="1" objectalignment="{alignment}">{TILES}</tileset>'
    content = tmx(layer([1] * 25) + f"<objectgroup>{keep}</objectgroup>", size=(5, 5), tileset=tileset)
    assert Result("m.tmx", content).area("Keep") == ["C3"]


def test_columns_are_whole_pixels_wide_and_objects_are_named_by_a_property_or_their_words():
    objects = """<objectgroup>
        <object x="2640" y="52"><properties><property name="name" value="Far Ford"/></properties></object>
        <object x="20" y="20" width="20" height="9"><text>Home</text></object></objectgroup>"""
    content = tmx(layer([1] * 62) + objects, size=(62, 1)).replace('hexsidelength="30"', 'hexsidelength="27"')
    result = Result("m.tmx", content)
    assert (result.area("FarFord"), result.area("Home")) == (["BJ1"], ["A1"])  # 61 columns of 43, and half a hex.


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (tmx(layer([1] * 6)).replace("hexagonal", "isometric"), "this map is isometric"),
        (tmx(layer([1] * 5)), "should have 6 tiles, and has 5"),
        (tmx(layer([1, "x"])), "the tiles of the layer Ground are damaged"),
        (tmx(layer([0] * 6)), "no hexes"),
        (tmx(layer([1] * 6))[:-9], "line 4: its XML is damaged"),
        (tmx(layer([1]), size=(9000, 9000)), "the limit is 250,000"),
        (tmx('<layer><data encoding="base64" compression="zstd">AAAA</data></layer>'), "Tile Layer Format to CSV"),
        ('<!DOCTYPE m [<!ENTITY a "b">]><map/>', "entities"),
        ("[" * 100_000, "nests too deeply"),
        ('{"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd"}', "the width is missing"),
        ("", "the file is empty"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_bad_tiled_map_gets_its_cause(content, says):
    assert says in refusal("m.tmx", content)


# Text Mapper


@pytest.mark.parametrize("corner", [(1, 1), (0, 0), (2, 3), (-3, -2), (98, 1)])
def test_hexes_touch_as_they_do_in_text_mapper(corner):
    cells = [(corner[0] + x, corner[1] + y) for x in range(4) for y in range(3)]
    lines = [
        f"{'-' * (x < 0)}{abs(x):02}{'.' * (x > 98)}{'-' * (y < 0)}{abs(y):02} land{n}"
        for n, (x, y) in enumerate(cells)
    ]
    centres = {f"Land{n}": (45 * x, 52 * y - 26 * (x % 2)) for n, (x, y) in enumerate(cells)}
    result = Result("m.txt", "\n".join(lines))
    assert result.neighbours == touching_by_distance(centres)
    assert ("numbered afresh" in result.notes) == (corner not in [(1, 1), (2, 3)])


def test_a_text_mapper_file_is_carried_over_or_named():
    result = Result(
        "m.txt",
        """# The valley
        0101 light-green fir-forest “Ærø's Wood” 30
        0102 water
        0103 hill tower "hill" note="haunted"
        0202 green
        0303 water
        010101 cave
        0001-0303 trail "Old road"
        0101-010101 stairs
        water attributes fill="#48e"
        include gnomeyland.txt
        nonsense""",
    )
    assert [layer.name for layer in result.geometry.layers] == ["M", "MLevel1"]
    assert result.terrain == {"0101": "Cave", "0102": "Water", "0103": "Hill", "0202": "Green", "0303": "Water"}
    assert (result.area("ÆrøsWood"), result.marks) == (["0101"], [("Tower", "0103")])
    assert result.sides == [("Trail", "0102", "0202"), ("Trail", "0202", "0303")]
    assert 'terrain Water colour "#4488ee"' in result.text
    for loss in ("light-green", "haunted", "Old road", "part of trail", "(line 9)", "gnomeyland", "line 12: nonsense"):
        assert loss in result.notes


@pytest.mark.parametrize("is_swapped", [False, True])
@pytest.mark.parametrize("is_pointy", [False, True])
def test_text_mappers_options_turn_and_shift_the_hexes(is_pointy, is_swapped):
    cells = [(x, y) for x in range(1, 5) for y in range(1, 5)]
    lines = [f"{x:02}{y:02} land{n}" for n, (x, y) in enumerate(cells)] + ["0101-0404 road"]
    lines += ["option horizontal"] * is_pointy + ["option swap-even-odd"] * is_swapped
    across = [cell[::-1] if is_pointy else cell for cell in cells]
    centres = {f"Land{n}": (45 * x, 52 * y - 26 * ((x + is_swapped) % 2)) for n, (x, y) in enumerate(across)}
    result = Result("m.txt", "\n".join(lines))
    assert result.neighbours == touching_by_distance(centres)
    assert (result.geometry.layers[0].shape == "pointy", result.sides[-1][2]) == (is_pointy, "0404")


def test_backgrounds_cliffs_and_things_that_are_terrain_elsewhere():
    text = """0101 sand desert
        0102 water shrine
        0201 rock mountain cliff1 cliff4 cliff5
        0202 grass desert
        0101-0202 trail"""
    result = Result("m.txt", text)
    assert result.terrain == {"0101": "Desert", "0102": "Water", "0201": "Mountain", "0202": "Grass"}
    assert result.marks == [("DesertMark", "0202"), ("Shrine", "0102")]
    assert [side for side in result.sides if side[0] == "Cliff"] == [
        ("Cliff", "0201", "0202"),
        ("Cliff", "0201", "0102"),
    ]
    assert "a cliff on the edge of the map (0201)" in result.notes
    assert 'terrain Water colour "#8dbbe0" symbol "~"' in result.text
    assert 'hexside Trail colour "#a8743f" symbol "="' in result.text


def test_many_marks_all_look_different():
    Result("m.txt", "\n".join(f"01{row:02} grass thing{row}" for row in range(1, 21)))
    marks = [look for look in looks(build("out.scn").program.describe()).values() if look.role == "mark"]
    assert len({(look.colour, look.symbol) for look in marks}) == len(marks) == 20


# Spreadsheets

SHEET = 'kind,attack,flies,motto,counters\nHeavy Cavalry,3,,"Ride, now",4\nÆther Drake,-1,yes,,12\n'
KINDS = {
    "HeavyCavalry": {"attack": 3, "motto": "Ride, now", "counters": 4},
    "ÆtherDrake": {"attack": -1, "flies": True, "counters": 12},
}
SEMICOLONS = SHEET.replace(",", ";").replace("Ride;", "Ride,")
SHEETS = {
    "plain": SHEET,
    "semicolons": SEMICOLONS.replace('"', ""),
    "declared separator": "sep=;\n" + SEMICOLONS,
    "tabs in UTF-16": SEMICOLONS.replace(";", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows": SHEET.replace("\n", "\r\n").encode("cp1252"),
    "capitals": ("\ufeff" + SHEET.upper().replace("RIDE, NOW", "Ride, now")),
    "title and empty rows": "Order of battle, 1066;;;;\n\nBy me;today\n;;;;\n" + SEMICOLONS.replace("\n", "\n;;;;\n\n"),
    "margins": "".join(f",{line},,\n" for line in SHEET.splitlines()),
    "spellings": SHEET.replace("kind", " Name ").replace(",3,,", ",+3.0,-,").replace("-1,yes", "−1,TRUE"),
    "exponents and wide digits": SHEET.replace(",3,", ",3.00E+00,").replace("12", "１２"),
    "total": SHEET + "Total,2,,,16\n",
}


@pytest.mark.parametrize("content", SHEETS.values(), ids=SHEETS)
def test_a_sheet_reads_the_same_however_it_was_saved(content):
    assert Result("army.csv", content).kinds == KINDS


def test_what_a_sheet_loses_is_named():
    sheet = 'Armies\nType,Move,Owner,Move,\nFoot\n101,2.5,"a ""b"" \\ \x1b",1,stray\n,1,,,\nOgre,3,,2\nogre,4,,3\n'
    result = Result("army.csv", sheet)
    assert result.kinds == {
        "Kind101": {"move": "2.5", "its_owner": 'a "b" \\ \ufffd', "move_2": 1},
        "Ogre": {"move": "3", "move_2": 2},
        "OgreB": {"move": "4", "move_2": 3},
    }
    for note in ("line 1: Armies", "line 3: Foot", "2.5 in line 4", "line 4: stray", "line 5: 1", "OgreB", "its_owner"):
        assert note in result.notes


def test_a_sheet_can_extend_a_rule_sets_family():
    sheet = "Name;Power;Skill;Rank;Native;Lore\nYeti;7;3;demilord;drift, SLOPE;old\nogre;7;;;;\n"
    result = Result("more.csv", sheet, "--use", "titan", "--name", "creature")
    native = [result.features.index(name) for name in ("Drift", "Slope")]
    assert result.kinds["Yeti"] == {"power": 7, "skill": 3, "rank": 1, "native": native, "lore": "old"}
    assert (result.kinds["Ogre"]["power"], result.kinds["Ogre"]["skill"]) == (7, 2)


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "empty"),
        ("kind,attack\n", "no rows under the heading"),
        ("Ogre,6\nTroll,8\n", "line 1: the table needs a heading"),
        ("kind;cost\nOgre;1.000\n", "line 2: the cost is 1.000, which could be thousands or a fraction"),
        ("kind,counters\nOgre,many\n", "line 2: the counters is many, but a whole number is needed"),
        ('kind,a\nOgre,"1\nTroll,2\n', "line 2: a quotation mark is never closed"),
        ('kind,a\nOgre,"1\nTroll,2', "line 2: a quotation mark is never closed"),
        (b"PK\x03\x04", "Save As again"),
    ],
)
def test_a_bad_sheet_gets_its_cause(content, says):
    assert says in refusal("army.csv", content)


# The command


def test_the_result_can_be_used_or_pasted_and_overwrites_nothing():
    Path("army.csv").write_text(SHEET, "utf-8")
    assert scnc("import", "army.csv", "-o", "army.scn").exit_code == 0
    setup = "\nvalue best: number = sum(unit.attack for unit in Unit)\n"
    assert build("a.scn", 'scn 1\nuse "army.scn"' + setup).program
    assert build("a.scn", "scn 1\n" + scnc("import", "army.csv").stdout + setup).program
    Path("army.scn").write_text("my work")
    assert scnc("import", "army.csv", "-o", "army.scn").exit_code == 2
    assert scnc("import", "army.csv", "-o", "army.csv", "--force").exit_code == 2
    assert (Path("army.scn").read_text(), Path("army.csv").read_text("utf-8")) == ("my work", SHEET)


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("a.csv", SHEET),
        ("b.csv", "side,name,attack,back attack,turn,count\nRed,1 Corps,5,2,,2\nBlue,1 Corps,4/3,,3,\n"),
        ("c.csv", "name,terrain,x,y,value,borders\nKent,hill,1,2,3,Essex;York\nEssex,,2,2,,Kent\nYork,,0,0,1,\n"),
        ("a.txt", '0101 green hill "A"\n0102 lake\n0202 bog\n0101-0202 road\n'),
        ("a.tmx", tmx(layer([1, 2, 3, 1, 2, 3]) + '<objectgroup><object name="a" x="9" y="9"/></objectgroup>')),
    ],
    ids=["csv", "units", "spaces", "text-mapper", "tiled"],
)
def test_a_damaged_file_is_imported_or_refused_in_its_own_terms(name, sample):
    chance = random.Random(name)
    for _ in range(60 if name[0] != "a" else 120):
        text = sample
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(len(text))
            junk = chance.choice(['"', ",", "\n", "-", "9", "if", "²", "ß", "#", "}", "\\", "\u0301", "山", " ", ""])
            text = text[:place] + junk + text[place + chance.randrange(3) :]
        Path(name).write_text(text, "utf-8")
        run = scnc("import", name)
        assert run.exit_code == 0 or run.stderr.startswith(f"Error: {name}: "), (text, run.stderr)
