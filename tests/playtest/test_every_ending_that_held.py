"""When several endings hold at once, the outcome, the log and the reports give them all."""

import json

from scnc.compiler import compile_text
from scnc.runtime import Game
from support import scnc

SCENARIO = """scn 1
players Red, Blue
var hours: number
action wait { add 1 to hours }
play { repeat { make Red choose one of wait } }
ending Dusk "Night falls" if hours == 1: Red wins
ending Dawn "Day breaks" if hours == 9: draw
ending Relief "Help arrives" if hours > 0: Blue wins
"""


def test_the_outcome_and_the_log_have_each_and_a_save_keeps_them():
    game = Game(compile_text(SCENARIO), seed=0)
    told = [event.text for event in game.apply("Red", "wait") if event.kind == "ending"]
    outcome = Game.restore(game.save()).outcome
    assert told == ["Night falls", "Help arrives"]
    assert (outcome.ending, outcome.endings) == ("Dusk", {"Dusk": "Night falls", "Relief": "Help arrives"})


def test_a_report_and_an_exploration_count_one_that_never_comes_first(tmp_path):
    path = tmp_path / "relief.scn"
    path.write_text(SCENARIO.replace('ending Dawn "Day breaks" if hours == 9: draw\n', ""), "utf-8")
    report = scnc("simulate", path, "--games", "3", "--jobs", "1").output
    assert "such a game counts for each" in report and "Every ending, action and trigger occurred" in report
    explored = json.loads(scnc("explore", path, "--format", "json").stdout)
    assert [ending["status"] for ending in explored["endings"]] == ["found", "found"]
