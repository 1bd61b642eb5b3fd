import itertools
import json
import os
import random
import subprocess
import sys

import pytest

from scnc.compiler.pipeline import build
from scnc.playtest.exploration.effort import Effort
from scnc.playtest.exploration.findings import Findings
from scnc.playtest.exploration.playing import simulated_games
from scnc.playtest.exploration.spoiling import look_for_a_trap
from scnc.playtest.exploration.steering import Attempt
from scnc.playtest.simulation.games import Match, play
from scnc.runtime import Game, RuleError
from support import ROOT, scnc, shipped, source
from support.playtest_games import FAULTY, VAULT, WELL


@pytest.fixture
def explored(tmp_path):
    def run(text, *arguments, status=0):
        path = tmp_path / "tried.scn"
        path.write_text(source(text), "utf-8")
        result = scnc("explore", path, "--out", tmp_path / "out", "--format", "json", "--work", 50_000, *arguments)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    return run


def played_again(path):
    """The save's actions, applied afresh from set-up."""
    with open(path, encoding="utf-8") as stream:
        saved = Game.restore(stream.read())
    game = saved.restarted()
    for player, action in saved.history:
        game.apply(player, action)
    return game


def test_it_finds_short_games_for_endings_and_triggers(explored, tmp_path):
    report = explored(VAULT, "--work", 5000)
    away = played_again(tmp_path / "out" / "Away.json")
    assert away.outcome.ending == "Away" and len(away.history) == report["endings"][0]["length"] <= 18
    assert played_again(tmp_path / "out" / "Dawn.json").outcome.ending == "Dawn"
    assert played_again(report["triggers"][0]["save"]).fired and report["triggers"][0]["length"] == 4


def test_it_loads_the_dice(explored):
    report = explored(
        """
        scenario "Luck"
        players Red
        var sixes: number
        play { repeat 12 times { make Red choose one of throw }; end Tired }
        action throw {
          roll 5d6 as total
          if total == 30 { add 1 to sixes }
        }
        ending Miracle "Ten perfect throws" if sixes >= 10: Red wins
        ending Tired "Enough": draw
        """
    )
    assert [(ending["status"], ending["length"]) for ending in report["endings"]] == [("found", 20), ("found", 24)]


def test_it_says_how_it_knows_that_an_ending_is_impossible(explored):
    report = explored(
        """
        scenario "Doubt"
        players Red
        var total: number
        var cursed: flag
        play { repeat 3 times { make Red choose one of count }; end Over }
        action count(more in [2, 4]) { add more to total }
        ending Odd "An odd total" if (total * total) mod 2 == 1: Red wins
        ending Cursed "Never set" if cursed: Red loses
        ending Over "Over": draw
        """,
        status=1,
    )
    statuses = {ending["name"]: ending["status"] for ending in report["endings"]}
    assert statuses == {"Cursed": "impossible", "Odd": "impossible", "Over": "found"} and report["every_position_tried"]
    assert [ending["proof"] for ending in report["endings"]] == ["search", "rules", None]


def test_it_names_the_option_that_a_missed_goal_reads(tmp_path):
    path = tmp_path / "calm.scn"
    path.write_text(
        source(WELL + 'option flood: flag = no "Rain"\nending Afloat "Up" if fallen and flood: draw'), "utf-8"
    )
    assert "It may need another value of flood: try --set." in scnc("explore", path).stdout
    assert "not found" not in scnc("explore", path, "--set", "flood=yes").stdout


def test_it_proves_a_dead_end(explored):
    (end,) = explored(WELL, status=1)["dead_ends"]
    assert "can never end" in end["message"]
    assert [str(action) for _, action in played_again(end["save"]).history] == ["jump"]


def test_a_failing_rule_is_a_dead_end_with_its_save(explored):
    (end,) = explored(FAULTY, status=1)["dead_ends"]
    with pytest.raises(RuleError, match=end["place"]):
        played_again(end["save"]).apply(end["player"], end["action"])


@pytest.mark.slow
def test_two_towers_has_both_its_endings(tmp_path):
    result = scnc("explore", "two_towers.scn", "--out", tmp_path, "--work", 50_000)
    assert result.exit_code == 0 and "not found" not in result.stdout
    for ending in shipped("two_towers").describe()["endings"]:
        game = played_again(tmp_path / f"{ending['name']}.json")
        assert game.outcome.ending == ending["name"] and game.program.dumps() == shipped("two_towers").dumps()


def test_a_wrong_option_is_wrong_usage():
    result = scnc("explore", "two_towers.scn", "--set", "speed=2")
    assert result.exit_code == 2 and "no option called" in result.output


@pytest.mark.slow
def test_a_goal_whose_distance_is_slow_to_work_out_is_played_for_without_steering():
    model = build(ROOT / "scenarios" / "hedgerows.scn", analyse=False).model
    findings = Findings(model, {}, Effort())
    start = findings.start(1)
    findings.drop_costly_distances(start.game)
    goals = {goal.symbol.name: goal for goal in findings.goals}
    assert goals["OnPoints"].is_steered_for and not goals["SuddenDeath"].is_steered_for
    Attempt(findings, goals["SuddenDeath"], random.Random(1), 0).run(start)
    assert goals["SuddenDeath"].found or goals["OnPoints"].found


# Games that can no longer be won

SPY = """
scenario "Spy"
players Red, Blue
hexside Wall
board Town hex flat { fill Open 4 by 2; zone Offices = B1, B2 }
piece Unit {
  | kind  |
  | Spy   |
  | Rider |
}
place Spy, Rider for Red at A1
var turn: number
var plans: flag
movement walk(unit: Unit) {
  allowance = 2
  may_cross = not crosses(from, to, Wall)
}
action go(unit: Unit in Unit of actor, space by walk(unit)) { move unit along route }
sequence Turn {
  add 1 to turn
  allow Red to choose one of go
}
when a Spy stops in Offices {
  if space == B1 { set plans = yes }
  remove unit
}
ending Stolen "Stolen" if plans and any(Rider at D1): Red wins
"""
FOR_EVER = "play { repeat { run Turn } }\n"
BY_THE_CLOCK = 'play { repeat 3 times { run Turn }; end Dusk }\nending Dusk "Dusk": draw\n'
SAFE_SPY = SPY.replace("if space == B1 { set plans = yes }", "set plans = yes")


@pytest.fixture
def spoilt(explored):
    def run(text, work=1200):
        (end,) = explored(text, "--work", work, status=1)["dead_ends"]
        assert len(played_again(end["save"]).history) == end["length"] == len(end["play"])
        return end["kind"], end["length"], end["action"]

    return run


def test_a_wasted_piece_spoils_a_game_that_counts_its_turns_for_ever(spoilt):
    assert spoilt(SPY + FOR_EVER + 'ending Beaten "Beaten" if turn > 2 and no(Unit) : Blue wins') == (
        "endless",
        1,
        "go Spy1 B2",
    )


def test_a_draw_by_the_clock_does_not_hide_a_spoilt_game(spoilt):
    assert spoilt(SPY + BY_THE_CLOCK) == ("unwinnable", 1, "go Spy1 B2")


def test_running_out_of_time_is_no_fault(explored):
    report = explored(SAFE_SPY + BY_THE_CLOCK)
    assert report["every_position_tried"] and not report["dead_ends"] and report["too_late"]["length"] == 1


def test_a_loss_that_has_its_own_ending_is_no_fault(explored):
    answer = 'ending Caught "Caught" when Turn ends if no(Spy) and not plans: draw\n'
    text = SPY.replace("go }", "go\n  allow Red to choose one of go }").replace(
        "go\n}", "go\n  allow Red to choose one of go\n}"
    )
    assert not explored(text + FOR_EVER + answer, "--work", 1200)["dead_ends"]


@pytest.mark.parametrize(
    ("rule", "action"),
    [
        ("action burn { put Wall between C1 and D1; put Wall between C2 and D1; put Wall between D2 and D1 }", "burn"),
        (
            'var coins: number = 1\naction burn { set coins = 0 }\nforbid go(space) "No" if space == D1 and coins < 1',
            "burn",
        ),
        ("action burn { remove Rider }", "burn"),
    ],
    ids=["a wall", "a number", "a piece"],
)
def test_whatever_an_action_takes_away_for_good_can_spoil_a_game(spoilt, rule, action):
    kind, _, culprit = spoilt(SAFE_SPY.replace("one of go", "one of go, burn") + FOR_EVER + rule)
    assert (kind, culprit) == ("endless", action)


def test_a_trap_that_is_met_late_is_traced_to_the_action_that_led_in():
    findings = Findings(build(None, source(WELL), analyse=False).model, {}, Effort())
    line = findings.start(1)
    for action in ("pace", "pace", "jump", "pace", "pace", "pace"):
        line = findings.after(line, "Red", action)
    look_for_a_trap(findings, line)
    (end,) = findings.dead_ends.values()
    assert (end.action, end.line.length) == ("jump", 3)


def test_the_text_names_the_action_that_spoilt_the_game(tmp_path):
    path = tmp_path / "spy.scn"
    path.write_text(source(SPY + BY_THE_CLOCK), "utf-8")
    text = scnc("explore", path, "--work", 1200).stdout
    assert "can no longer be won" in text and "only in Dusk" in text and "spoilt when Red does 'go Spy1 B2'" in text


# What is proved


def test_an_ending_that_only_a_detour_reaches_is_found(explored):
    text = SAFE_SPY.replace("place Spy, Rider", "place Rider").replace(
        "plans and any(Rider at D1)", "plans and any(Rider at B1)"
    )
    text += "when a Rider enters A2 { set plans = yes }\n" + BY_THE_CLOCK.replace("repeat 3", "repeat 1")
    report = explored(text)
    assert str(played_again(report["endings"][0]["save"]).history[0][1]) == "go Rider1 B1 via A2"


def test_one_order_of_a_deck_proves_nothing(explored):
    text = """
        scenario "Cut"
        players Red
        var top: number
        setup { shuffle 1..40 as cards; set top = first(cards) otherwise 0 }
        action look { if top == 7 { end Seven } }
        play { make Red choose one of look; end Other }
        ending Seven "Seven": Red wins
        ending Other "Other": draw
        """
    report = explored(text, "--work", 30)
    assert not report["every_position_tried"] and report["endings"][0]["status"] == "not found"


@pytest.mark.slow
def test_a_trigger_that_a_rule_set_has_switched_off_is_not_listed():
    report = json.loads(scnc("explore", "river_crossing.scn", "--work", 1, "--format", "json").stdout)
    assert [trigger["text"] for trigger in report["triggers"]] == ["a Unit is removed", "Movement starts"]


# Effort


def test_it_plays_the_games_that_simulate_plays():
    compilation = build(None, source(VAULT), analyse=False)
    positions = simulated_games(Findings(compilation.model, {}, Effort()), seed=5)
    for number in (1, 2):
        *_, last = itertools.takewhile(bool, positions)
        assert last.game.history == play(Match(compilation.program, seed=5), number)[1].history


@pytest.mark.slow
def test_a_bound_on_work_gives_one_answer_in_any_process(tmp_path):
    path = tmp_path / "spy.scn"
    path.write_text(source(SPY + FOR_EVER + 'ending Late "Late" if turn > 9999: draw'), "utf-8")

    def answer(hash_seed):
        command = [sys.executable, "-m", "scnc.cli", "explore", path, "--work", "3000", "--format", "json"]
        output = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": hash_seed}).stdout
        return json.loads(output) | {"seconds": None}

    first = answer("1")
    assert first == answer("2") and 2000 < first["actions_tried"] <= 3000
