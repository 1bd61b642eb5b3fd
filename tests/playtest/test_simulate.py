import csv
import gc
import io
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
import tracemalloc
from html.parser import HTMLParser

import pytest

from scnc.playtest.simulation.estimates import rate_change, spread, wilson
from scnc.playtest.simulation.games import Match
from scnc.playtest.simulation.processes import WorkersLost
from scnc.playtest.simulation.study import simulate
from scnc.playtest.simulation.sweeps import sweep
from scnc.playtest.simulation.workers import local
from scnc.runtime import Game, RuleError
from support import ROOT, program, scnc, source
from support.playtest_games import FAULTY, RACE, VAULT, WELL


@pytest.fixture(autouse=True)
def scenarios(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    for name, text in {"race": RACE, "faulty": FAULTY, "well": WELL, "vault": VAULT}.items():
        (tmp_path / f"{name}.scn").write_text(source(text), "utf-8")


def simulated(*arguments, status=0):
    jobs = () if {"--jobs", "--scheduler"} & set(arguments) else ("--jobs", 1)
    result = scnc("simulate", *arguments, *jobs, "--format", "json")
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def timeless(report):
    return {key: value for key, value in report.items() if key not in ("seconds", "interrupted")}


def test_intervals_match_published_examples():
    # Newcombe, Statistics in Medicine 17 (1998): 81 of 263, 0 of 20, and 56 of 70 against 48 of 80.
    assert wilson(81, 263, 1.96) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20, 1.96) == pytest.approx((0, 0.1611), abs=1e-4)
    change = rate_change({"count": 48, "of": 80}, {"count": 56, "of": 70}, 1.96)
    assert change == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_spread():
    found = spread({1: 1, 2: 8, 13: 1})
    assert [found[key] for key in ("mean", "least", "tenth", "median", "ninetieth", "most")] == [3, 1, 1, 2, 2, 13]


def test_the_report_finds_odds_that_are_known():
    report = simulated("race.scn", "-n", 900)
    first = report["rates"]["order"]["first"]
    assert first["low"] < 2 / 3 < first["high"] < first["low"] + 0.07
    assert report["games"] == report["decisions"] == report["endings"]["Won"] == sum(report["wins"].values()) == 900
    assert report["points"]["Red"]["mean"] == pytest.approx(2 * report["wins"]["Red"] / 900, abs=1e-3)
    assert sum(rates[player]["count"] for player, rates in report["by_first_player"].items()) == first["count"]
    assert report["never"]["actions"] == ["sulk"]
    assert [trigger["label"] for trigger in report["never"]["triggers"]] == ["Nobody sulks"]
    assert (report["seed"], report["bots"]) == (1, {"Red": "greedy", "Blue": "greedy"})
    assert "Going first is a real advantage" in scnc("simulate", "race.scn", "-j", 1).stdout


def test_a_side_that_always_goes_first_shows_nothing_about_going_first(tmp_path):
    (tmp_path / "fixed.scn").write_text(source(RACE.replace("from players", "from [Red]")), "utf-8")
    text = scnc("simulate", "fixed.scn", "-j", 1).stdout
    assert "Red always went first." in text and "advantage" not in text and "Going first" not in text
    report = simulated("fixed.scn", "-n", 50, "--against", "race.scn")
    assert report["rates"]["order"] == {}
    assert not [entry for entry in report["comparison"]["measures"] if "player" in entry["measure"]]


def test_a_strong_side_that_mostly_goes_first_is_not_taken_for_an_advantage():
    text = RACE.replace("from players", "from [Red, Red, Red, Red, Blue]")
    text = text.replace("if die > 2 + handicap { end Won(actor) }", "end Won(if die > 1 then Red else Blue)")
    order = simulate([Match(program(text))], 300).report["rates"]["order"]
    assert order["first"]["low"] > 0.6 and order["edge"]["low"] < 0.5 < order["edge"]["high"]


@pytest.mark.parametrize(
    "turn",
    [
        "for player in players { run March for player; run Fight for player }",
        "for player in players { run March for player; run Fight for opponent(player); run Fight for player }",
        "for player in players where player == Blue or day < 2 { run March for player }",
        "run March; run Fight",
    ],
)
def test_length_is_in_game_turns(turn):
    text = f"""
        players Red, Blue
        var day: number
        phase Deploy {{ say "Ready" }}
        phase March {{ make Red choose one of wait }}
        phase Fight {{ say "Clash" }}
        action wait {{ }}
        play {{ for player in players {{ run Deploy for player }}; repeat 5 times {{ add 1 to day; {turn} }}; end Up }}
        ending Up "Time is up": draw
    """
    assert simulate([Match(program(text))], 1).report["length"]["turns"]["most"] == 5


@pytest.mark.slow
def test_one_seed_gives_one_report_however_the_work_is_split():
    alone = simulated("two_towers.scn", "-n", 4, "--max-decisions", 90)
    shared = simulated("two_towers.scn", "-n", 4, "--max-decisions", 90, "--jobs", 2)
    assert json.dumps(timeless(alone)) == json.dumps(timeless(shared))
    assert simulated("two_towers.scn", "-n", 4, "--max-decisions", 90, "--seed", 2)["heat"] != alone["heat"]


def test_unfinished_games_say_where_they_stall():
    report = simulated("well.scn", "-n", 3, "--max-decisions", 300)
    assert (report["unfinished"], report["draws"], report["wins"]) == (3, 0, {"Red": 0})
    assert report["stalls"]["doing"] == [{"actions": ["pace"], "games": 3, "examples": [1, 2, 3]}]


def test_a_rule_error_comes_with_the_save_that_shows_it(tmp_path):
    report = simulated("faulty.scn", "-n", 30, "--saves", "found", status=1)
    (error,) = report["errors"]
    assert 0 < error["games"] == report["failed"] == 30 - report["wins"]["Red"] < 30
    game = Game.restore((tmp_path / error["save"]).read_text("utf-8"))
    with pytest.raises(RuleError, match=error["place"]):
        game.apply(error["player"], error["action"])


def test_a_rule_error_in_set_up_is_reported(tmp_path):
    (tmp_path / "bad.scn").write_text(source(FAULTY + "setup { roll 1d2 as die; award 1 / (die - 1) to Red }"), "utf-8")
    assert "fails during set-up" in scnc("simulate", "bad.scn", "-n", 20, "-j", 1).stdout


def test_any_game_can_be_replayed(tmp_path):
    text = scnc(
        "simulate", "race.scn", "-n", 8, "-j", 1, "--seed", 9, "--set", "handicap=1", "--each", "each.csv"
    ).stdout
    again = shlex.split(text.strip().split("\n")[-1])[1:-1]
    rows = list(csv.DictReader((tmp_path / "each.csv").read_text("utf-8").splitlines()))
    assert {row["winners"] for row in rows} == {"Red", "Blue"}
    for row in rows:
        replay = shlex.split(scnc(*again, row["game"]).stdout.split("\n")[1])
        assert Game.restore((tmp_path / replay[-1]).read_text("utf-8")).outcome.winners == (row["winners"],)
        assert scnc(*replay[1:]).exit_code == 0


def test_a_sweep_compares_each_setting_with_the_first():
    runs = simulated("race.scn", "-n", 150, "--set", "handicap=0,3..4")["sweep"]
    assert [run["options"]["handicap"] for run in runs] == ["0", "3", "4"]
    assert runs[2]["rates"]["order"]["first"]["count"] == 0 and runs[2]["comparison"]["changed"]
    assert len(sweep({"a": "1..3", "b": "x,y"})) == 6


@pytest.mark.parametrize(("edit", "changed"), [("die > 5 +", True), ("7 - die > 2 +", False)])
def test_against_tells_a_real_change_from_chance(tmp_path, edit, changed):
    (tmp_path / "new.scn").write_text(source(RACE.replace("die > 2 +", edit)), "utf-8")
    report = simulated("new.scn", "-n", 200, "--against", "race.scn")
    assert report["wins"] != report["against"]["wins"]
    assert report["comparison"]["changed"] is changed


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_keeps_text_as_text(tmp_path):
    title = "<script>alert(1)</script> & co"
    text = VAULT.replace('"Vault"', f'"{title}"') + f'when Move ends "{title}" if points[Guard] > 0 {{ say "x" }}'
    (tmp_path / "odd.scn").write_text(source(text), "utf-8")
    report = simulated("odd.scn", "-n", 2, "-o", "report.html", "-o", "report.csv", "-o", "report.txt")
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert page.text.count(title) >= 3 and "script" not in page.tags and not {"src", "href"} & page.attributes
    assert "figure" in page.tags and report["heat"]["moves"]["P2"] == 2
    rows = list(csv.DictReader(io.StringIO((tmp_path / "report.csv").read_text("utf-8"))))
    assert [row["count"] for row in rows if row["measure"] == "wins"] == ["2", "0"]


def test_csv_holds_no_formula():
    from scnc.frontends.printing.report.sheets import csv_line

    assert csv_line(["=1+1", " @x", -3, "a,b"]) == "'=1+1,' @x,-3,\"a,b\"\n"


def test_what_a_bot_prints_stays_out_of_the_report():
    assert simulated("race.scn", "-n", 3, "--bots", "support.playtest_games:First,random")["games"] == 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--bots greedy,greedy,greedy", "one each for Red, Blue"),
        ("--bots clever", "no bot called"),
        ("--set handicap=0..9", "from 0 to 6"),
        ("--set handicap=3..1", "smaller number first"),
        ("--set handicap=0..999999999999", "at most 200"),
        ("--set speed=1", "no option called"),
        ("-o report.pdf", "ends in .html"),
        ("-o nowhere/report.html", "no folder"),
        ("--each race.scn", "would be overwritten"),
        ("--game 1 --set handicap=0,1", "saves one game"),
        ("--games 0", "--games"),
    ],
)
def test_wrong_usage(arguments, words):
    result = scnc("simulate", "race.scn", *arguments.split())
    assert result.exit_code == 2 and words in result.output


@pytest.mark.slow
def test_memory_stays_flat():
    match = Match(program(RACE), ("random",))

    def peak(games):
        gc.collect()  # Empties Python's own store of spare tuples, which fills in the first thousand games.
        tracemalloc.start()
        try:
            simulate([match], games)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(5)
    assert peak(3500) < peak(1500) + 20_000


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
def test_ctrl_c_keeps_the_games_so_far(tmp_path):
    command = [sys.executable, "-m", "scnc.cli", "simulate", "race.scn", "-n", "100000000", "-j", "2"]
    process = subprocess.Popen(
        [*command, "--format", "json", "--each", "each.csv"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        rows, deadline = tmp_path / "each.csv", time.monotonic() + 120
        while process.poll() is None and not (rows.exists() and rows.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate(timeout=120)
    finally:
        process.kill()
    report = json.loads(output)
    assert (process.returncode, errors, report["interrupted"]) == (130, b"", True)
    assert report["games"] == len(rows.read_text("utf-8").splitlines()) - 1 > 0
    assert timeless(report) == timeless(simulated("race.scn", "-n", report["games"]))


@pytest.fixture
def fatal_flag(tmp_path, monkeypatch):
    flag = tmp_path / "flag"
    flag.touch()
    monkeypatch.setenv("FATAL_FLAG", str(flag))
    return flag


def test_a_local_worker_that_dies_stops_the_run_without_a_hang(fatal_flag):
    with local(2) as workers:
        study = simulate([Match(program(RACE), ("support.playtest_games:Fatal",))], 500, workers)
    assert isinstance(study.stopped, WorkersLost) and study.report["games"] < 500


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_report_though_a_worker_dies(fatal_flag):
    distributed = pytest.importorskip("distributed")
    arguments = ("race.scn", "-n", 60, "--bots", "support.playtest_games:Fatal")
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **settings) as cluster:
        before = set(cluster.scheduler.workers)
        remote = simulated(*arguments, "--scheduler", cluster.scheduler_address)
        assert not fatal_flag.exists() and before - set(cluster.scheduler.workers)
    assert timeless(remote) == timeless(simulated(*arguments))


def test_a_cluster_needs_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = scnc("simulate", "race.scn", "--scheduler", "unused")
    assert result.exit_code == 2 and "scnc[cluster]" in result.output


def test_a_scheduler_that_cannot_be_reached_is_explained(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("scnc.playtest.simulation.cluster._CONNECT_SECONDS", 1)
    assert "not a scheduler's address" in scnc("simulate", "race.scn", "--scheduler", "bogus://").output
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        result = scnc("simulate", "race.scn", "--scheduler", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert result.exit_code == 2 and "No Dask scheduler answers" in result.output
