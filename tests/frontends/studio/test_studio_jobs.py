"""Each job gives what its command gives, and one in a process of its own can be stopped."""

import asyncio
import base64
import json
import re

import pytest

from scnc.compiler.tools.building import build
from scnc.frontends.studio.calls import Refusal
from scnc.frontends.studio.jobs import processes
from scnc.frontends.studio.service import Service
from scnc.runtime import Game
from support import scnc
from support.duel import DUEL
from support.studio import edited

TESTS = """scn 1

test "A step" {
  do Red: step Fencer1 B1
}

test "A long step" {
  do Red: step Fencer1 B1
  expect Fencer1 == C1
}
"""
TILED = """<map orientation="hexagonal" width="2" height="1" tilewidth="32" tileheight="28" hexsidelength="16"
  staggeraxis="x" staggerindex="odd"><tileset firstgid="1" source="{}"/>
  <layer name="Terrain" width="2" height="1"><data encoding="csv">1,2</data></layer></map>"""
TILESET = '<tileset name="land" tilecount="2"><tile id="0" type="lawn"/><tile id="1" type="pond"/></tileset>'


class Bench:
    """Does jobs as a page's second Worker would, and keeps their news."""

    def __init__(self, folder):
        self.folder, self.text, self.news = folder, DUEL, []
        (folder / "duel.scn").write_text(DUEL)
        self.service = Service(folder, lambda news: self.news.append(json.loads(json.dumps(news))))

    async def call(self, name, /, **fields):
        return await self.service.call(name, {"scenario": "duel.scn", "texts": {"duel.scn": self.text}} | fields)

    def __call__(self, kind, **fields):
        return json.loads(json.dumps(asyncio.run(self.call("jobs.run", kind=kind, **fields))))

    def imported(self, files, **wishes):
        files = {name: base64.b64encode(text.encode()).decode() for name, text in files.items()}
        return self("importing", files=files, wishes=wishes)["ways"]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setattr("scnc.frontends.studio.jobs.playtesting.cores", lambda: 1)
    return Bench(tmp_path)


def untimed(page):
    return re.sub(r"in [\d.,]+ s\b", "", page)


def test_a_failure_has_its_line(bench):
    (bench.folder / "duel.test.scn").write_text(TESTS)
    passed, failed = bench("testing", matching="")["tests"]
    assert (passed["failure"], passed["place"]["start"]["line"]) == (None, 2)
    place = failed["failure"]["place"]
    assert (place["file"], place["start"]["line"]) == ("duel.test.scn", 8)
    assert [(news["done"], news["total"]) for news in bench.news[1:]] == [(0, 2), (1, 2), (2, 2)]
    assert [test["name"] for test in bench("testing", matching="LONG")["tests"]] == ["A long step"]


@pytest.mark.parametrize("kind", ["testing", "playtesting", "printing", "exporting"])
def test_a_job_takes_the_editors_text_and_names_its_mistakes(bench, kind):
    bench.text = DUEL.replace("Red at A1", "Rde at A1")
    [mistake] = bench(kind, matching="", bot="greedy", games=1)["mistakes"]
    assert "Rde" in mistake["message"] and "Rde" in bench.text.split("\n")[mistake["place"]["start"]["line"]]


def test_a_playtest_is_the_commands_with_no_command_to_type(bench):
    result = bench("playtesting", bot="random", games=6, options={"reach": "2"})
    words = ("-n", "6", "--bots", "random", "--set", "reach=2", "--jobs", "1", "--format", "html")
    page = scnc("simulate", str(bench.folder / "duel.scn"), *words).stdout
    assert untimed(result["html"]) == untimed(re.sub("<section><h2>To save a game.*?</section>", "", page))


def test_any_news_of_a_playtest_gives_the_report_of_the_games_so_far(bench):
    bench("playtesting", bot="random", games=5)
    news = next(news for news in bench.news if "report" in news)
    so_far = asyncio.run(bench.call("jobs.report", report=news["report"]))["html"]
    shorter = bench("playtesting", bot="random", games=news["done"])["html"]
    assert untimed(so_far).replace(" (stopped early)", "") == untimed(shorter) != untimed(so_far)


def test_a_game_in_which_a_rule_failed_can_be_put_on_the_table(bench):
    bench.text = DUEL.replace("add 1 to blows[actor]", "add 1 + 0 / (blows[actor] - 1) to blows[actor]")
    [failure] = bench("playtesting", bot="random", games=3)["failures"]
    assert failure["message"].startswith("duel.scn:")

    async def put_on_the_table():
        await bench.call("play.resume", game=failure["game"])
        standing = (await bench.call("play.follow"))["standing"]
        assert (standing["actions"], standing["seed"]) == (len(failure["game"]["steps"]), failure["game"]["seed"])

    asyncio.run(put_on_the_table())


def test_any_game_of_a_playtest_can_be_watched(bench):
    game = bench("playtesting", bot="random", games=3, number=2)["game"]
    words = ("--bots", "random", "--game", "2", "--saves", str(bench.folder))
    scnc("simulate", str(bench.folder / "duel.scn"), *words)
    saved = Game.restore((bench.folder / "duel-seed1-game2.json").read_bytes())
    assert (game["seed"], game["steps"]) == (str(saved.seed), [list(step) for step in saved.history])


@pytest.mark.parametrize(
    ("fields", "words"), [({"bot": "os:system"}, "one of the bots"), ({"options": {"reach": "9"}}, "from 1 to 3")]
)
def test_a_wrong_playtest_is_refused(bench, fields, words):
    with pytest.raises(Refusal, match=words):
        bench("playtesting", **{"bot": "greedy", "games": 1} | fields)


def test_the_kit_is_the_commands(bench):
    kit = bench("printing")
    scnc("rulebook", str(bench.folder / "duel.scn"), "-o", str(bench.folder / "kit.html"))
    assert kit["html"] == (bench.folder / "kit.html").read_text("utf-8")
    assert all(f'<article id="{part["id"]}"' in kit["html"] for part in kit["parts"])


def test_a_map_can_replace_the_board_or_join_it(bench):
    replacing, joining = bench.imported({"far.tmx": TILED.format("../tiles/land.tsx"), "land.tsx": TILESET})
    assert (replacing["replaces"], joining["replaces"]) == ("Garden", None)
    replaced = edited(DUEL, replacing["edits"])
    assert replaced.count("board ") == 1 and "terrain Pond" in replaced and replaced.count("terrain Lawn") == 1
    assert "C1" in replacing["mistakes"][0]
    assert edited(DUEL, joining["edits"]).startswith(DUEL) and "board Far" in joining["edits"][0]["text"]


def test_an_import_reads_no_file_that_was_not_picked(bench):
    (bench.folder / "land.tsx").write_text(TILESET)
    way, _ = bench.imported({"far.tmx": TILED.format(bench.folder / "land.tsx")})
    assert "Pond" not in way["edits"][0]["text"] and any("no such tileset" in note for note in way["notes"])


def test_a_list_of_units_joins_the_family_that_is_there(bench):
    [way] = bench.imported({"army.csv": "Name;Attack\nHeavy cavalry;4\n"})
    kinds = build(None, edited(DUEL, way["edits"]), analyse=False).require_program().describe()["kinds"]
    assert [(kind["name"], kind["family"]) for kind in kinds] == [("Fencer", "Unit"), ("HeavyCavalry", "Unit")]


def test_no_note_names_an_option_of_the_command(bench):
    [way] = bench.imported({"army.csv": "Name;Side;Hex\nPike man;Red;0909\n"})
    assert "its map first" in way["notes"][-1] and "--" not in way["edits"][0]["text"]


def test_spaces_and_edges_are_told_apart_by_their_files(bench):
    way, _ = bench.imported({"borders.csv": "from,to\nAsh,Elm\n", "towns.csv": "name,x,y\nAsh,0,0\nElm,1,1\n"})
    assert "Ash" in way["edits"][0]["text"] and "Border" in way["edits"][0]["text"]


def test_an_unreadable_file_is_named_with_no_option_to_type(bench):
    with pytest.raises(Refusal, match=r"notes.txt: this is no format.*save it as a \.csv file"):
        bench.imported({"notes.txt": "Dear diary"})


def test_a_process_tells_its_news_and_ends_when_it_is_stopped_or_forgotten(bench, monkeypatch):
    (bench.folder / "json.py").write_text("raise SystemExit")
    monkeypatch.chdir(bench.folder)

    async def start_and_stop():
        ticket = await bench.call("jobs.start", kind="playtesting", bot="random", games=10**9)
        while "report" not in ((standing := await bench.call("jobs.news", **ticket))["news"] or {}):
            assert standing["reply"] is None
        await bench.call("jobs.stop", **ticket)
        with pytest.raises(Refusal, match="Start it again"):
            await bench.call("jobs.news", **ticket)
        monkeypatch.setattr(processes, "_PATIENCE", 0.05)
        await bench.call("jobs.start", kind="playtesting", bot="random", games=10**9)
        await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()})

    asyncio.run(start_and_stop())
