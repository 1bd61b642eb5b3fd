"""The promises that release 1.1 adds. test_released.py opens its Programs and its saves."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pytest
from released.measures_2 import json_outputs, position
from released.test_released import assert_kept, each, read

from scnc.frontends.campaigns import CampaignRecord
from scnc.runtime import Game
from support import promised, scnc

HERE = Path(__file__).parent
KEY = "this-key-opens-nothing"
# Where things lie, how they look, the inside of a cursor, and what is said to people.
UNPINNED = (
    *("centre", "outline", "outlines", "line", "width", "height", "size", "matrix", "colour", "ink", "emblem"),
    *("symbol", "cursor", "message", "help", "diagnostics"),
)


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def actions_of(save):
    return [str(action) for _, action in Game.restore(save).history]


@pytest.mark.parametrize("part", ["python", "records", "commands", "language", "codes", "protocol", "javascript"])
def test_every_public_name_is_kept(part):
    if part == "javascript" and not shutil.which("node"):
        pytest.skip("needs node")
    assert_kept(read(HERE / "2-names" / f"{part}.json"), promised.PARTS[part](), part)


@pytest.mark.slow
def test_every_name_setting_and_label_of_a_rule_set_is_kept():
    then, now = read(HERE / "2-names" / "rule_sets.json"), json.loads(json.dumps(promised.rule_sets()))
    for rules, kept in then.items():
        for name, setting in kept["settings"].items():
            least, most = setting.pop("least and most") or (None, None)
            if bounds := now[rules]["settings"][name]["least and most"]:
                assert least is not None and bounds[0] <= least and most <= bounds[1], f"{rules}.{name} allows less"
    assert_kept(then, now, "the shelf")


@pytest.mark.slow
@each("2-sources/*/*.scn")
def test_a_source_compiles_and_passes_its_tests(path):
    promised.compiled(path)


def test_outlines_and_a_seed_give_what_they_did():
    promised.compiled(HERE / "own_2" / "isles.scn")


def test_the_frozen_sources_use_every_keyword():
    texts = (re.sub('#.*|"[^"\n]*"', "", path.read_text("utf-8")) for path in HERE.rglob("*.scn"))
    used = set(re.findall(r"\w+", " ".join(texts)))
    assert read(HERE / "2-names" / "language.json")["keywords"].keys() - used == set()


def test_a_host_that_uses_all_the_new_names_still_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(HERE / "host_2.py"))
    words = set(
        re.findall(r"\w+", (HERE / "host_2.py").read_text("utf-8") + (HERE / "public_api.py").read_text("utf-8"))
    )
    for name, members in read(HERE / "2-names" / "python.json").items():
        used_by_name = {member for member in members if not member.isupper()} - {"__init__", "settings"}
        assert {name.rpartition(".")[2], *used_by_name} <= words, name


def test_each_command_prints_the_fields_that_it_did(tmp_path):
    assert_kept(read(HERE / "2-outputs.json"), json_outputs(tmp_path), "the output")


def test_a_host_gets_the_same_answers(monkeypatch):
    monkeypatch.chdir(HERE)
    pairs = lines_of(HERE / "2-calls.jsonl")
    for pair, now in zip(pairs, promised.answers(pair["request"] for pair in pairs), strict=True):
        method = pair["request"]["method"]
        assert_kept(pair["response"], now, method, ("result",) if method in ("svg", "counter") else UNPINNED)
    called = {pair["request"]["method"] for pair in pairs + lines_of(HERE / "exchange.jsonl")}
    methods = {name.removesuffix(".params") for name in read(HERE / "2-names" / "protocol.json") if ".params" in name}
    assert methods <= called


@pytest.mark.slow
@each("2-shelf/*.scn")
def test_a_scenario_passes_its_tests_on_todays_shelf(path):
    assert "\ntest " in path.read_text("utf-8")
    promised.compiled(path)


@pytest.mark.slow
@each("2-games/*.scn")
def test_a_game_goes_as_it_did_on_todays_shelf(path):
    game = Game(promised.compiled(path), seed=1)
    for number, step in enumerate(lines_of(path.with_suffix(".jsonl")), 1):
        game.apply(step["seat"], step["action"])
        assert position(game) == step["then"], f"{number}: {step['action']}"


def test_a_campaign_goes_on_in_mid_chapter_with_its_pictures_and_links(tmp_path):
    folder = shutil.copytree(HERE / "2-campaign", tmp_path / "club")
    record = CampaignRecord(folder / "club.json")
    assert (record.progress.open, record.progress.earned["Blue"]) == (("Home",), 2)
    game, save = record.game("Home"), record.game_path("Home")
    assert actions_of(game.save()) == ["sail SeaLark 0201"]
    assert game.program.pictures
    (folder / "seats.json").rename(f"{save}.seats")
    assert promised.seats_of_link(save, KEY, game.players) == (["Red"], {"Blue": "random"})
    while not game.over:
        game.apply(game.to_act[0], "done")
    assert record.finish("Home", game).earned == {"Red": 2, "Blue": 2}


def test_a_studio_project_has_its_games_its_last_good_text_and_its_link(tmp_path):
    for name, text in read(HERE / "2-project.json").items():
        (tmp_path / name).parent.mkdir(mode=0o700, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    assert promised.studio_link(tmp_path) == (23456, KEY)
    with promised.studio(tmp_path, "harbour.scn") as studio:
        assert studio.files() == [["harbour.scn", "harbour.svg"], ["toss.scn"]]
        assert studio.view()["holders"] == {"0201": "Red"}
        assert studio.earlier_games() == [["sail SeaLark 0102"]]


def test_a_downloaded_project_opens_whole(tmp_path):
    with promised.studio(tmp_path, "harbour.scn") as studio:
        studio.take_in("harbour.zip", (HERE / "2-project.zip").read_bytes())
        assert studio.files() == [["harbour.scn", "harbour.svg"], ["toss.scn"]]


def test_a_save_from_an_exported_page_holds_its_pictures():
    game = Game.restore((HERE / "2-downloaded.json").read_bytes())
    assert game.program.pictures and game.choices("Red") == ("carry",)


@pytest.mark.slow
@pytest.mark.skipif(not promised.HAS_CHROMIUM, reason="needs chromium")
def test_new_pages_find_what_a_browser_kept_for_the_old_ones(tmp_path):
    page, source = tmp_path / "harbour.html", HERE / "own_2" / "harbour.scn"
    assert scnc("export", source, "-o", page).exit_code == 0
    with promised.browser(tmp_path) as browser:
        browser.write_storage((HERE / "2-browser.json").read_text("utf-8"))
        assert actions_of(browser.game(page)) == actions_of((HERE / "2-mid-card.save.json").read_bytes())
        assert browser.studio() == (["harbour.scn", "harbour.svg"], source.read_text("utf-8") + "# Not saved yet\n")
