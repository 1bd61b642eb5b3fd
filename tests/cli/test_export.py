"""`scnc export`, with stand-ins for the outside packages."""

import base64
import gzip
import json
import re

import platformdirs
import pytest

from scnc.frontends.browser.packages import Packages, Store
from scnc.frontends.browser.pinned import read_pins
from scnc.runtime import Game, Program
from support import scnc
from support.exported import write_race


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_race(tmp_path)
    (tmp_path / "empty").mkdir()
    monkeypatch.setenv("SCNC_PACKAGES", str(tmp_path / "empty"))
    return tmp_path


@pytest.fixture
def stand_ins(monkeypatch):
    files = {f"{pin.name}/{file}": b"" for pin in read_pins("pyodide") for file in pin.files}
    monkeypatch.setattr(Store, "get", lambda *_: Packages(files, {}, []))


def packed(page, name):
    return gzip.decompress(base64.b64decode(re.search(f'data-file="{name}">([^<]*)', page.read_text("utf-8"))[1]))


def test_a_program_is_exported_with_its_options_and_pictures(folder, stand_ins):
    scnc("build", "race.scn", "-o", "built.json")
    result = scnc("export", "built.json", "--bot", "all=random", "--bot", "red=none", "--set", "stride=2", "--seed", 4)
    assert result.exit_code == 0 and "holds every secret" in result.output
    opening = json.loads(packed(folder / "built.html", "opening.json"))
    assert opening["bots"] == {"Blue": "random", "referee": "random"}
    assert (opening["seed"], opening["options"], opening["name"]) == (4, {"stride": "2"}, "built.save.json")
    assert Program.loads(opening["program"]).pictures
    assert "<img" not in (folder / "built.html").read_text("utf-8")


def test_a_scenario_is_exported_with_its_rules(folder, stand_ins):
    assert scnc("export", "race.scn").exit_code == 0
    assert "The race is run" in json.loads(packed(folder / "race.html", "opening.json"))["rules"]["rules"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("race.scn -o race.scn", "is a web page"),
        ("race.scn --bot Green", "no seat called 'Green'"),
        ("race.scn --bot Red=mine:Bot", "A page has no bot called 'mine:Bot'"),
        ("race.scn --bot Red=search:9x", "no bot called"),
        ("race.scn --set strid=2", "strid"),
        ("save.json", "is a saved game"),
        ("race.scn -o nowhere/race.html", "No such file"),
    ],
)
def test_wrong_usage_is_explained_and_writes_nothing(folder, stand_ins, arguments, words):
    scnc("build", "race.scn", "-o", "built.json")
    (folder / "save.json").write_text(Game(Program.load("built.json")).save())
    before = set(folder.iterdir())
    result = scnc("export", *arguments.split())
    assert result.exit_code == 2 and words in result.output
    assert set(folder.iterdir()) == before


def test_without_the_packages_the_old_page_is_left(folder, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name: folder / "cache")
    (folder / "race.html").write_text("old")
    result = scnc("export", "race.scn", "--packages", "empty")
    assert result.exit_code == 2 and "from the folder empty" in result.output
    assert any(line.startswith("  npm pack pyodide@") for line in result.output.splitlines())
    assert (folder / "race.html").read_text() == "old"
