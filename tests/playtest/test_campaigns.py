"""Campaigns: the checker, the record, the commands and the bots."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from scnc.compiler.pipeline import build
from scnc.frontends.campaigns import CampaignError, CampaignRecord
from scnc.frontends.playing.sitting.saving import SaveFile
from scnc.runtime import FormatError, Game
from support import scnc, shipped, source

DUEL = """
scenario "Duel"
players Red, Blue
enum Weather: Fair, Foul
option favourite: Player = nobody "Who is favoured"
option armed: set of Player = [] "Who is armed"
option sky: Weather = Fair "The weather"
option stakes: number = 1 in 1..5 "The stakes"
var blows: number
var rounds: number = 1
action win { add 3 to blows; end Won(actor) }
action flee { end Fled }
play { make (if favourite is a player then favourite else Red) choose one of win, flee }
ending Won(victor: Player) "Won": victor wins scoring 2
ending Fled "Fled": draw
advice win by 1
"""
HEAD = 'campaign "War <b>"\nplayers Red, Blue\n'
WAR = """
carried victor: Player "The victor"
carried scars: number = 1 "Scars"
chapter One plays duel { carry victor = winner; carry scars = blows if One.ending == Won; points at most 2 }
chapter Side plays duel { points at most 2 }
chapter Two plays duel { require "Win one": One.ending == Won; option favourite = victor; option stakes = scars }
advantage Sword "A sword" costs 2 in Two sets armed
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.scn").write_text(source(DUEL))
    (tmp_path / "war.scn").write_text(source(HEAD + WAR))
    return tmp_path


@pytest.fixture
def record():
    return CampaignRecord.start("war.scn", "club.json")


def chapter(name, requirement="", lines=""):
    gate = f'require "x": {requirement}; ' if requirement else ""
    return f"chapter {name} plays duel {{ {gate}points at most 2; {lines} }}\n"


VICTOR = 'carried v: Player "v"\n'
USES = "option favourite = v"
STAKES, RAISES = 'carried s: number = 1 "s"\n', "option stakes = s"
TWO_CARRIES = STAKES + chapter("A", "", "carry s = blows") + chapter("B", "A is done", "carry s = 2")


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (chapter("A", "B is done") + chapter("B", "A is done") + chapter("C", "A is done"), ["campaign-cycle"]),
        (chapter("A", "A is done"), ["campaign-cycle"]),
        (chapter("A", "B is done or C is done") + chapter("B", "A is done") + chapter("C"), []),
        (
            chapter("A") + chapter("B", "A.ending == Won") + chapter("C", "B is done and A.ending != Won"),
            ["never-unlocked"],
        ),
        (chapter("A") + chapter("B", "points[Red] > 2"), ["points-out-of-reach"]),
        (chapter("A") + chapter("B", "sum(points) >= 4"), []),
        (chapter("A") + chapter("B", "max(points) >= 3") + chapter("C", "B is done"), ["points-out-of-reach"]),
        ("chapter A plays duel\n" + chapter("B", "max(points) >= 30"), []),
        (
            VICTOR + chapter("A", "", "carry v = winner") + chapter("B") + chapter("C", "A is done or B is done", USES),
            ["carried-unset"],
        ),
        (
            VICTOR + chapter("A", "", "carry v = winner if A.ending == Won") + chapter("B", "A is done", USES),
            ["carried-unset"],
        ),
        (VICTOR + chapter("A", "", "carry v = winner") + chapter("B", "max(points) >= 1", USES), []),
        (VICTOR + chapter("A", "", "carry v = winner; " + USES), ["carried-unset"]),
        (VICTOR + chapter("A", "", "carry v = blows"), ["wrong-type"]),
        (VICTOR + chapter("A", "", "option stakes = v"), ["wrong-type"]),
        ('enum W: Foul, Snow\ncarried w: W = Foul "w"\n' + chapter("A", "", "option sky = w"), ["wrong-type"]),
        ('enum W: Foul\ncarried w: W = Foul "w"\n' + chapter("A", "", "option sky = w"), ["never-set"]),
        (STAKES + chapter("A", "", "carry s = blows") + chapter("B", "A is done", RAISES), []),
        (STAKES + chapter("A", "", "carry s = rounds") + chapter("B", "A is done", RAISES), ["idle-carry"]),
        (STAKES + chapter("A", "B is done", "carry s = blows") + chapter("B", "", RAISES), ["idle-carry"]),
        (TWO_CARRIES + chapter("C", "B is done", RAISES), ["idle-carry"]),
        (TWO_CARRIES + chapter("C", "A is done", RAISES), []),
        (TWO_CARRIES.replace("s = 2", "s = 2 if B.ending == Won") + chapter("C", "B is done", RAISES), []),
        (chapter("A", "", "option stakes = 9"), ["bad-setting"]),
        (chapter("A") + chapter("B", "A.ending == Wonn"), ["unknown-name"]),
        (chapter("A") + chapter("B", "not A is done"), ["misplaced"]),
        (chapter("A") + 'advantage X "x" costs 1 in A sets stakes', ["wrong-type"]),
        ("chapter A plays dual\n" + chapter("B", "A is done"), ["missing-file"]),
        ("chapter A plays war", ["wrong-sort"]),
        ("chapter A plays ran", ["wrong-sort"]),
        (chapter("A") * 2, ["duplicate-name"]),
        ("", ["incomplete"]),
    ],
)
def test_the_checker(text, codes, folder):
    (folder / "other.scn").write_text(source(HEAD + text))
    assert [problem.code for problem in build("other.scn").diagnostics] == codes


def test_a_game_carries_its_result_forward(record):
    game = record.game("One")
    with pytest.raises(CampaignError, match="not over"):
        record.finish("One", game)
    with pytest.raises(CampaignError, match="not a game of One"):
        record.finish("One", Game(shipped("two_towers")))
    game.apply("Red", "win")
    assert record.finish("One", game).earned == {"Red": 2, "Blue": 0}
    with pytest.raises(CampaignError, match="counts only once"):
        record.finish("One", game)
    record.buy("red", "sword")
    assert record.game("Two").view(None)["options"] == {
        "favourite": "Red",
        "armed": ["Red"],
        "sky": "Fair",
        "stakes": 3,
    }
    record.record("Side", "Won", winners=["Blue"], points={"Blue": 2})
    with pytest.raises(CampaignError, match="has begun"):
        record.buy("Blue", "Sword")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["Two", "Won"], "not open yet: Win one"),
        (["One", "Wan"], "Did you mean Won"),
        (["One", "Fled", "--winner", "Red"], "Nobody wins"),
        (["One", "Won", "--points", "Red=3"], "at most 2"),
        (["One", "Won", "--points", "Green=1"], "no player called Green"),
        (["One", "Won", "--winner", "Red"], "what blows was"),
        (["One", "Won", "--winner", "Red", "--value", "blows=many"], "whole number"),
    ],
)
def test_an_impossible_result_changes_nothing(record, arguments, words):
    before = record.path.read_bytes()
    result = scnc("campaign", "record", "club.json", *arguments)
    assert (result.exit_code, words in result.output) == (1, True), result.output
    assert record.path.read_bytes() == before


def test_writers_at_once_lose_nothing_and_count_once(folder):
    (folder / "long.scn").write_text(source(HEAD + "".join(chapter(f"C{n}") for n in range(8))))
    record = CampaignRecord.start("long.scn", "club.json")

    def enter(number):
        try:
            return bool(record.record(f"C{number // 2}", "Won", winners=["Red"]))
        except CampaignError:
            return False

    with ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(enter, range(16))) == 8
    assert record.progress.earned["Red"] == 16


def test_a_kill_in_mid_write_loses_nothing(record):
    record.record("Side", "Fled")
    script = (
        "import os; from scnc.frontends.campaigns import CampaignRecord\n"
        "os.fsync = lambda descriptor: os._exit(9)\n"
        "CampaignRecord('club.json').record('One', 'Fled')"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert list(record.progress.results) == ["Side"]
    assert list(record.record("One", "Fled").results) == ["Side", "One"]


def test_editing_or_moving_the_source_loses_nothing(record, folder):
    record.record("One", "Won", winners=["Red"], points={"Red": 2}, variables={"blows": 4})
    record.buy("Red", "Sword")
    (folder / "war.scn").write_text("scn 1\ncampaign")
    assert scnc("campaign", "status", "club.json").exit_code == 1
    (folder / "new.scn").write_text(source(HEAD + chapter("Side")))
    assert scnc("campaign", "record", "club.json", "Side", "Fled", "--source", "new.scn").exit_code == 0
    assert "no longer in the campaign" in scnc("campaign", "status", "club.json").output
    (folder / "new.scn").write_text(source(HEAD + WAR))
    progress = CampaignRecord("club.json").progress
    assert (progress.earned["Red"], progress.unspent["Red"], progress.options("Two")["stakes"]) == (2, 0, 4)


def test_a_record_is_never_overwritten_and_damage_is_named(record):
    assert scnc("campaign", "start", "war.scn", "club.json").exit_code == 1
    stored = json.loads(record.path.read_text())
    for change, words in (({"format": 2}, "newer release"), ({"entries": [{"chapter": "One"}]}, "ending is missing")):
        record.path.write_text(json.dumps(stored | change))
        with pytest.raises(FormatError, match=words):
            CampaignRecord("club.json")


def test_playing_in_the_terminal_goes_on_and_records(record):
    assert "go on: scnc campaign play club.json Side" in scnc("campaign", "play", "club.json", "Side", input="").output
    assert scnc("campaign", "play", "club.json", "--seed", "1", input="").exit_code == 2
    status = json.loads(scnc("campaign", "status", "club.json", "--format", "json").stdout)
    assert [chapter["state"] for chapter in status["chapters"]] == ["open", "begun", "locked"]
    assert "Red scored 2" in scnc("campaign", "play", "club.json", input="win\n").output
    assert "The campaign is over" in scnc("campaign", "play", "club.json", input="flee\n").output
    assert list(record.progress.results) == ["Side", "One"]


def test_a_record_is_known_however_it_was_saved_and_is_not_taken_for_a_game(record):
    record.record("One", "Won", winners=["Red"], points={"Red": 2}, variables={"blows": 4})
    record.path.write_text(json.dumps(json.loads(record.path.read_text()), indent=4, sort_keys=True), "utf-16")
    assert scnc("render", "club.json", "-o", "war.svg").exit_code == 0
    for file in ("club.json", "war.scn"):
        result = scnc("play", file)
        assert (result.exit_code, "`scnc campaign " in result.output) == (2, True)


def test_the_status_says_what_to_type_next(record):
    record.record("One", "Won", winners=["Red"], points={"Red": 2}, variables={"blows": 4})
    steps = scnc("campaign", "status", "club.json").output.partition("next\n")[2].replace("  scnc campaign ", "")
    assert steps.splitlines() == ["buy club.json Red Sword", "play club.json Side", "play club.json Two"]


@pytest.mark.parametrize("file", ["war.scn", "club.json"])
def test_the_graph_keeps_words_as_text(record, file):
    assert scnc("render", file, "-o", "war.svg").exit_code == 0
    words = list(ElementTree.parse("war.svg").getroot().itertext())
    assert {"War <b>", "Two · locked", "Won"} <= set(words)


def test_bots_play_it_through():
    report = json.loads(scnc("simulate", "war.scn", "--games", "3", "--jobs", 1, "--format", "json").stdout)
    assert (report["games"], report["unfinished"], report["wins"]) == (3, 0, {"Red": 3, "Blue": 0})
    assert (report["chapters"]["Two"]["played"], report["advantages"]) == (3, {"Sword": 3})
    shared = json.loads(scnc("simulate", "war.scn", "--games", "3", "--jobs", 2, "--format", "json").stdout)
    assert shared | {"seconds": 0} == report | {"seconds": 0}


def test_a_carried_value_that_a_chapter_refuses_is_reported(folder):
    (folder / "duel.scn").write_text(source(DUEL.replace("add 3 to", "add 9 to")))
    result = scnc("simulate", "war.scn", "--games", "2", "--jobs", 1)
    assert result.exit_code == 1 and "Two: it cannot start with what has been carried" in result.stdout


@pytest.mark.slow
def test_bots_play_the_shipped_campaign_to_its_finale():
    report = json.loads(scnc("simulate", "cloak_and_crown.scn", "--games", "1", "--format", "json").stdout)
    assert (report["unfinished"], report["errors"], report["chapters"]["Finale"]["played"]) == (0, [], 1)


def test_bots_go_on_from_a_record(record):
    record.record("One", "Fled")
    text = scnc("simulate", "club.json", "--games", "3", "--jobs", 1).stdout
    assert "3 campaigns" in text and "Two, played 0 times" in text


@pytest.mark.parametrize(
    "step",
    [
        "expect Two is open",
        "expect points[Red] == 1",
        'refuse referee: record Side Fled nobody because "x"',
        "do Red: buy Sword",
        "dice 3",
    ],
)
def test_a_campaigns_test_can_fail(step, folder):
    (folder / "war.test.scn").write_text(source(f'test "t" {{ {step} }}'))
    assert "0 passed, 1 failed" in scnc("test", "war.scn").output


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--web --no-open --port BUSY", "already in use"),
        ("--bot Bleu", "Bleu"),
        ("--bot Blue=gredy", "gredy"),
        ("--port 1", "go with --web"),
    ],
)
def test_a_chapter_that_fails_to_start_has_not_begun(record, folder, flags, words):
    record.record("One", "Won", winners=["Red"], points={"Red": 2}, variables={"blows": 4})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = flags.replace("BUSY", str(taken.getsockname()[1])).split()
        result = scnc("campaign", "play", "club.json", "Two", *flags)
        assert (result.exit_code, words in result.output) == (2, True), result.output
        assert list(folder.glob("*club.Two*")) == []
        record.buy("Red", "Sword")
        # One that had begun before is left as it is.
        record.game("Two")
        assert scnc("campaign", "play", "club.json", "Two", *flags).exit_code == 2
        assert record.game_path("Two").exists()


def test_the_last_entry_is_taken_back_and_then_the_one_before(record):
    untouched = record.path.read_bytes()
    record.record("One", "Won", winners=["Red"], points={"Red": 2}, variables={"blows": 4})
    record.buy("Red", "Sword")
    assert scnc("campaign", "undo", "club.json").output.startswith("Taken back: Red bought Sword for 2\n")
    assert (record.progress.unspent["Red"], record.progress.open) == (2, ("Side", "Two"))
    assert record.undo().carried == {"victor": None, "scars": 1}
    assert record.path.read_bytes() == untouched
    with pytest.raises(CampaignError, match="nothing to take back"):
        record.undo()


@pytest.mark.parametrize("has_bought", [False, True])
def test_an_entry_that_a_game_depends_on_stays(record, has_bought):
    record.record("One", "Won", winners=["Red"], points={"Red": 2}, variables={"blows": 4})
    if has_bought:
        record.buy("Red", "Sword")
    record.game("Two")
    before = record.path.read_bytes()
    with pytest.raises(CampaignError, match="Two has begun.*move or delete club.Two.save.json"):
        record.undo()
    assert record.path.read_bytes() == before
    record.record("Side", "Fled")
    assert "Side" in record.undo().open


def test_a_game_whose_result_is_taken_back_is_kept_and_not_counted_again(record, folder):
    for typed in ("win", "flee"):
        scnc("campaign", "play", "club.json", "Side", input=typed)
        assert "Taken back: Side" in scnc("campaign", "undo", "club.json").output
        assert record.collect().results == {}
    kept = [folder / "club.Side.undone-1.save.json", folder / "club.Side.undone-2.save.json"]
    assert [Game.restore(path.read_bytes()).outcome.ending for path in kept] == ["Won", "Fled"]


def test_a_result_stays_while_its_table_is_open(record):
    scnc("campaign", "play", "club.json", "Side", input="win")
    path = record.game_path("Side")
    with SaveFile(Game.restore(path.read_bytes()), path), pytest.raises(CampaignError, match="is being played"):
        record.undo()
    assert list(record.progress.results) == ["Side"]


def test_wide_names_line_up(folder):
    (folder / "wide.scn").write_text(source(HEAD + chapter("合戦") + chapter("Siege")), "utf-8")
    lines = scnc("campaign", "start", "wide.scn", "wide.json").output.splitlines()
    assert lines[2:4] == ["  open   合戦   Duel", "  open   Siege  Duel"]
