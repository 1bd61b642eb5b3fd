"""The main commands and the browser table, on Windows."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import httpx
import openpyxl

from scnc.compiler import compile_file
from scnc.runtime import Game
from support import ROOT, shipped, source
from support.web import Client
from support.wine import piped, windows


def test_a_new_scenario_is_checked_tested_and_tidied():
    assert 'scnc play "la forêt.scn" --bot Blue' in windows("scnc", "new", "la forêt")
    assert json.loads(windows("scnc", "check", "la*.scn", "--strict", "--format", "json"))["diagnostics"] == []
    assert "1 passed, 0 failed" in windows("scnc", "test", "la forêt.scn")
    file = Path("la forêt.scn")
    tidy = file.read_text("utf-8")
    file.write_text(tidy.replace("\nplayers ", "\nplayers    "), "utf-8", newline="\r\n")
    assert "tidied" in windows("scnc", "fmt", ".")
    assert file.read_bytes() == tidy.replace("\n", "\r\n").encode()


def test_a_program_is_the_same_as_on_linux():
    windows("scnc", "build", "two_towers.scn", "-o", "towers.json")
    assert json.loads(Path("towers.json").read_bytes()) == json.loads(shipped("two_towers").dumps())


def test_a_script_plays_and_another_resumes():
    windows("scnc", "play", "race.scn", "--save", "game.json", typed="step\r\nstep\r\n")
    assert "Zoé wins" in windows("scnc", "play", "game.json", typed="step\r\n" * 3)
    assert "Pace 5 is taken" in windows("scnc", "replay", "game.json")


def test_two_jobs_simulate():
    windows("scnc", "simulate", "race.scn", "--games", 6, "--jobs", 2, "-o", "report.json", "-o", "report.html")
    assert json.loads(Path("report.json").read_bytes())["wins"] == {"Zoé": 6, "武田": 0}
    assert "関ヶ原" in Path("report.html").read_text("utf-8")


def test_explore_saves_a_game_for_the_ending():
    assert r"found games\Home.json" in windows("scnc", "explore", "race.scn", "-o", "found games")
    assert Game.restore(Path("found games/Home.json").read_bytes()).outcome.ending == "Home"


def test_a_map_and_a_rulebook_are_printed():
    windows("scnc", "render", "two_towers.scn", "-o", r"maps\towers.svg")
    assert ElementTree.parse("maps/towers.svg").getroot().tag.endswith("svg")
    windows("scnc", "rulebook", "race.scn", "-o", "kit.html")
    assert "Course à 関ヶ原" in Path("kit.html").read_text("utf-8")


def test_areas_and_pictures_are_the_same_as_on_linux():
    shutil.copytree(ROOT / "tests" / "released" / "own_2", "art")
    for name in ("isles", "harbour"):
        windows("scnc", "build", rf"art\{name}.scn", "-o", "built.json")
        assert json.loads(Path("built.json").read_bytes()) == json.loads(compile_file(f"art/{name}.scn").dumps())
    windows("scnc", "render", "built.json", "-o", "harbour.svg")
    assert "The Old Fort" in Path("harbour.svg").read_text("utf-8")


def test_a_workbook_is_imported():
    book = openpyxl.Workbook()
    for row in (["unit", "side", "attack"], ["1re Légion", "West", 4], ["Gardes", "East", 6]):
        book.active.append(row)
    book.save("armée.xlsx")
    windows("scnc", "import", "armée.xlsx", "-o", "army.scn")
    assert '"1re Légion"' in Path("army.scn").read_text("utf-8")


def test_a_campaign_is_played_recorded_and_corrected():
    war = 'campaign "War"\nplayers Zoé, 武田\nchapter One plays race\nchapter Two plays race\n'
    Path("war.scn").write_text(source(war), "utf-8")
    Path("records").mkdir()
    record = r"records\club.json"
    assert rf"scnc campaign play {record} One" in windows("scnc", "campaign", "start", "war.scn", record)
    assert "Zoé: 3 earned" in windows("scnc", "campaign", "play", record, typed="step\n" * 5)
    assert "Zoé: 0 earned" in windows("scnc", "campaign", "undo", record)
    assert "Zoé: 3 earned" in windows("scnc", "campaign", "record", record, "Two", "Home")
    assert json.loads(Path("records/club.json").read_bytes())["source"] == "../war.scn"


def test_powershell_gets_its_script_and_its_answers():
    assert "Register-ArgumentCompleter" in windows("scnc", "completion", "powershell")
    asking = "set _SCNC_COMPLETE=powershell_complete&set COMP_WORDS=scnc check two_&set COMP_CWORD=2&scnc"
    assert windows("cmd", "/c", asking).splitlines()[:2] == ["plain", "two_towers.scn"]


def test_the_table_serves_its_page_and_saves_each_action():
    with piped("scnc", "play", "race.scn", "--web", "--no-open", "--port", 0, "--save", "game.json") as table:
        table.shows("Table:")
        client = Client(table.shows("\n").strip(), "Zoé")
        # Python takes a file's type from the registry there, and a browser runs a module only of the right one.
        script = httpx.get(f"{client.origin}/main.js", timeout=120, trust_env=False)
        assert script.headers["content-type"].startswith("text/javascript")
        client.act("step").raise_for_status()
    assert len(Game.restore(Path("game.json").read_bytes()).history) == 1


def test_a_game_is_exported(packages):
    windows("scnc", "export", "race.scn", "--packages", packages)
    assert "Course à 関ヶ原" in Path("race.html").read_text("utf-8")


def test_the_studio_saves_plays_tests_and_playtests(packages):
    with piped("scnc", "studio", "race.scn", "--no-open", "--port", 0, "--packages", packages) as studio:
        studio.shows("is at:")
        studio.shows("\n")
        link = studio.shows("\n").strip()
        client = Client(link.replace("?file=race.scn", ""))
        before = Path("race.scn").read_text("utf-8")
        after = before + 'test "Zoé begins" { expect waiting for Zoé }\n'
        client.post("files.save", name="race.scn", text=after, over=[before]).raise_for_status()
        assert Path("race.scn").read_bytes() == after.replace("\n", "\r\n").encode()

        def call(name, /, **fields):
            return client.post(name, scenario="race.scn", texts={}, **fields).raise_for_status().json()["answer"]

        assert call("play.follow")["cause"] is None
        for job in ({"kind": "testing", "matching": ""}, {"kind": "playtesting", "bot": "random", "games": 4}):
            ticket = call("jobs.start", **job)
            while not (reply := call("jobs.news", **ticket)["reply"]):
                pass  # Each call waits a while.
            assert "answer" in reply, reply
