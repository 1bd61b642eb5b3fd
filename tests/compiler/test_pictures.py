import json

import pytest
from PIL import Image

from scnc.compiler import compile_file
from scnc.compiler.pipeline import build
from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.runtime import FormatError, Game, Limits, Program
from scnc.runtime.stored.inert_svg import inert_svg
from support import program, scnc
from support.art import PAINTED, compiled, raster, said, vector, write_painted

FIELD = 'scenario "Field"\nboard Field hex flat {{ fill Open 5 by 4; picture "{}" with {} }}'
PINS = "A1 at 50, 40 and E4 at 290, 250"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("other.png", None, "There is no picture other.png"),
        ("../secret.png", None, "lies outside the scenario's folder"),
        ("file://map.png", None, "lies outside the scenario's folder"),
        ("", None, "not the name of a file"),
        ("map.png", b"", "cannot be read as a picture"),
        ("map.png", raster()[:-40], "is damaged"),
        ("map.jpg", raster(format="JPEG")[:-400], "is damaged"),
        ("map.png", raster()[:60] + b"wrong" + raster()[65:], "is damaged"),
        ("map.jpg", raster(format="JPEG", comment=raster((8, 8), format="JPEG"))[:-400], "is damaged"),
        ("map.png", raster(format="GIF"), "is a GIF picture"),
        ("map.svg", b"<html/>", "does not begin with <svg>"),
        ("map.svg", vector(root=""), "does not give its size"),
        ("map.svg", b'<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + vector(), "is not a short text"),
        ("map.svg", vector("<g>" * 500 + "</g>" * 500), "nest more than"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_picture_that_cannot_be_used_is_a_warning(name, data, words, tmp_path):
    (tmp_path / "secret.png").write_bytes(raster())
    (folder := tmp_path / "game").mkdir()
    made = compiled(folder, FIELD.format(name, PINS), {} if data is None else {name: data})
    ((severity, message),) = said(made, "picture")
    assert (severity, made.program.pictures) == ("warning", {})
    assert words in message


def test_a_link_out_of_the_folder_is_not_followed_unless_that_is_a_path(tmp_path):
    (tmp_path / "secret.png").write_bytes(raster())
    (folder := tmp_path / "game").mkdir()
    (folder / "map.png").symlink_to(tmp_path / "secret.png")
    assert not compiled(folder, FIELD.format("map.png", PINS)).program.pictures
    assert compiled(folder, FIELD.format("map.png", PINS), paths=[tmp_path]).program.pictures


def test_the_limit_is_on_all_the_pictures_together(tmp_path):
    made = build(write_painted(tmp_path), limits=Limits(picture_bytes=len(raster()) + 200))
    assert [one["name"] for one in made.program.describe()["pictures"]][0] == "field.png"
    assert 1 <= len(made.program.pictures) < 4
    assert "larger than the limit" in said(made, "picture")[0][1]


@pytest.mark.parametrize(
    "data",
    [
        raster(format="JPEG", progressive=True),
        raster(format="JPEG") + b"a phone's film",
        raster(format="MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))]),
        raster(save_all=True, append_images=[Image.new("RGB", (340, 330))]),
    ],
    ids=["progressive", "with a trailer", "MPO", "animated"],
)
def test_pictures_as_cameras_and_editors_save_them_are_taken(data, tmp_path):
    (picture,) = compiled(tmp_path, FIELD.format("map", PINS), {"map": data}).program.describe()["pictures"]
    assert (picture["width"], picture["height"]) == (340, 330)


def test_a_photograph_is_as_large_as_it_is_shown(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    files = {"map.jpg": raster((330, 340), format="JPEG", exif=exif)}
    (picture,) = compiled(tmp_path, FIELD.format("map.jpg", PINS), files).program.describe()["pictures"]
    assert (picture["width"], picture["height"]) == (340, 330)


@pytest.mark.parametrize(
    ("pins", "severity", "words"),
    [
        ("A1 at 50, 40", "error", "Say where two hexes lie"),
        ("A1 at 50, 40 and A1 at 90, 90", "error", "must differ"),
        ("A1 at 290, 40 and E4 at 50, 250", "error", "mirror"),
        ("A1 at 5, 5 and A2 at 5, 50 and A3 at 5, 95", "error", "in one line"),
        ("A1 at 50, 40 and E4 at 590, 510", "warning", "falls outside map.png, which is 340 by 330"),
        ("A1 at 50, 40 and E4 at 290, 150", "warning", "stretched by 89%"),
    ],
)
def test_hexes_that_do_not_fit_the_picture(pins, severity, words, tmp_path):
    (found,) = said(compiled(tmp_path, FIELD.format("map.png", pins), {"map.png": raster()}), "picture-grid")
    assert found[0] == severity
    assert words in found[1]


@pytest.mark.parametrize(
    "body",
    [
        "<script>elsewhere()</script>",
        '<g onclick="elsewhere()"/>',
        '<a href="javascript:elsewhere()"><circle r="1"/></a>',
        '<image xmlns:x="http://www.w3.org/1999/xlink" x:href="elsewhere.png"/>',
        '<image href="data:image/svg+xml,elsewhere"/>',
        '<use href="elsewhere.svg#a"/>',
        '<foreignObject><p xmlns="http://www.w3.org/1999/xhtml">elsewhere</p></foreignObject>',
        '<image><set attributeName="href" to="elsewhere.png"/></image>',
        '<style>@import "elsewhere.css"; g { fill: URL( "elsewhere.svg#a") }</style>',
        "<style>g { fill: ur<g/>l(elsewhere.svg#a) }</style>",
        '<g style="fill: u\\rl(elsewhere.svg#a)"/>',
    ],
)
def test_an_svg_keeps_nothing_that_could_run_or_fetch(body):
    kept = '<g fill="url(#shade)"><use href="#a"/><image href="data:image/png;base64,AAAA"/></g>'
    data = inert_svg(vector(body + kept)).data.decode()
    assert "elsewhere" not in data
    assert all(part in data for part in ("url(#shade)", '"#a"', "base64,AAAA"))


def test_the_designer_is_told_what_an_svg_loses(tmp_path):
    files = {"map.svg": vector('<image href="scan.jpg"/>', 'width="340" height="330"')}
    made = compiled(tmp_path, FIELD.format("map.svg", PINS), files)
    assert said(made, "picture") == [("warning", "map.svg holds a link to scan.jpg, which is left out")]
    assert b"scan" not in next(iter(made.program.pictures.values()))


def test_a_family_keeps_its_own_column_called_picture():
    old = program('scenario "Old"\npiece Unit {\n picture: text\n | kind | picture |\n | Foot | "a man" |\n}')
    assert old.describe()["kinds"][0]["attributes"] == {"picture": "a man"}
    assert json.loads(old.dumps())["format"] == 1


@pytest.fixture(scope="module")
def painted(tmp_path_factory):
    return compile_file(write_painted(tmp_path_factory.mktemp("painted")))


def test_pictures_travel_with_a_program_and_not_with_a_save(painted):
    assert Program.loads(painted.dumps()).pictures == painted.pictures != {}
    save = Game(painted).save()
    assert "picture_data" not in save
    assert Game.restore(save).program.pictures == {}


@pytest.mark.parametrize("damage", [None, 7, "not base 64", "AAAA", "é"])
def test_a_program_opens_without_a_damaged_picture(painted, damage):
    stored, (first, *others) = json.loads(painted.dumps()), painted.pictures
    stored["picture_data"][first] = damage
    assert list(Program.loads(json.dumps(stored)).pictures) == others


def test_a_program_cannot_choose_where_its_pictures_are_written(painted):
    stored = json.loads(painted.dumps())
    stored["pictures"][0]["digest"] = "../elsewhere"
    with pytest.raises(FormatError, match=r"pictures\[0\].digest"):
        Program.loads(json.dumps(stored))


def test_a_sitting_writes_its_pictures_once_and_its_save_opens_without_them(painted, tmp_path):
    game, save, out = Game(painted), tmp_path / "game.json", tmp_path / "map.svg"
    with SaveFile(game, tmp_path / "painted.scn", save) as saves:
        saves.keep()
        files = {path: path.stat().st_ino for path in (tmp_path / "scnc-pictures").iterdir()}
        game.apply("Red", "burn")
        saves.keep()
    with SaveFile(Game.restore(save.read_bytes(), pictures=tmp_path / "scnc-pictures"), save) as saves:
        saves.keep()
        assert saves.restored(save.read_bytes()).program.pictures == painted.pictures
    assert {path: path.stat().st_ino for path in files} == files
    assert (len(files), scnc("render", save, "-o", out).output) == (4, f"Wrote {out}\n")
    for path in files:
        path.write_bytes(b"spoilt")
    result = scnc("render", save, "-o", out)
    assert (result.exit_code, "field.png is missing or damaged" in result.output) == (0, True)
    assert "<image" not in out.read_text("utf-8")


def test_a_watcher_is_told_of_each_picture_even_one_that_is_yet_to_come(tmp_path):
    file = write_painted(tmp_path)
    (tmp_path / "field.png").unlink()
    assert {file, tmp_path / "field.png", tmp_path / "art/spy.jpg"} <= build(file, runnable=False).files


def test_a_build_says_once_which_picture_it_lacks(tmp_path):
    file = write_painted(tmp_path, PAINTED.replace("art/scout.svg", "art/spy.jpg"))
    (tmp_path / "art/spy.jpg").unlink()
    result = scnc("build", file, "-o", tmp_path / "painted.json")
    assert (result.exit_code, result.output.count("There is no picture art/spy.jpg")) == (0, 1)
