import base64
import gzip
import json
import math
import random
import struct
import zlib
from pathlib import Path

import pytest

from scnc.compiler.check.constants import plain
from scnc.compiler.pipeline import build
from support import scnc


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Result:
    """An imported file, compiled."""

    def __init__(self, name, content, *options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        run = scnc("import", name, "-o", "out.scn", "--force", *options)
        assert run.exit_code == 0, run.output
        self.notes, self.text, self.model = run.stderr, Path("out.scn").read_text("utf-8"), build("out.scn").model
        assert scnc("fmt", "--check", "out.scn").exit_code == 0
        self.board, self.geometry = self.model.board, self.model.geometry
        self.features = [member.name for member in self.model.enums["Terrain"].members]

    def label(self, space):
        return self.geometry.layer_of[space].label(space)

    @property
    def terrain(self):
        return {self.label(space): self.features[kind] for space, kind in enumerate(self.board.terrain) if kind}

    @property
    def marks(self):
        return sorted((self.features[mark], self.label(space)) for space, mark in self.board.marks)

    @property
    def sides(self):
        return [(self.features[side], self.label(a), self.label(b)) for a, b, side in self.board.sides]

    def area(self, name):
        return [self.label(space) for space in self.board.regions[self.model.main.visible[name].index].spaces]

    @property
    def neighbours(self):
        """By terrain, for maps in which each hex has its own."""
        name = {space: self.features[kind] for space, kind in enumerate(self.board.terrain) if kind}
        return {name[space]: {name[other] for other in self.geometry.touching(space)} for space in name}

    @property
    def kinds(self):
        (family,) = self.model.families
        return {
            kind.name: kind.details
            | {entry.name: plain(entry.values[kind.index]) for entry in family.attributes if kind.index in entry.values}
            for kind in family.kinds
        }


def refusal(name, content, *options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    run = scnc("import", name, "-o", "out.scn", *options)
    assert run.exit_code == 1
    assert not Path("out.scn").exists()
    return run.output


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
        (b"PK\x03\x04", "Save As"),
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
        ("a.txt", '0101 green hill "A"\n0102 lake\n0202 bog\n0101-0202 road\n'),
        ("a.tmx", tmx(layer([1, 2, 3, 1, 2, 3]) + '<objectgroup><object name="a" x="9" y="9"/></objectgroup>')),
    ],
    ids=["csv", "text-mapper", "tiled"],
)
def test_a_damaged_file_is_imported_or_refused_in_its_own_terms(name, sample):
    chance = random.Random(name)
    for _ in range(120):
        text = sample
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(len(text))
            junk = chance.choice(['"', ",", "\n", "-", "9", "if", "²", "ß", "#", "}", "\\", "\u0301", "山", " ", ""])
            text = text[:place] + junk + text[place + chance.randrange(3) :]
        Path(name).write_text(text, "utf-8")
        run = scnc("import", name)
        assert run.exit_code == 0 or run.stderr.startswith(f"Error: {name}: "), (text, run.stderr)
