import json
import random

import pytest

from scnc.compiler.pipeline import build
from scnc.playtest.exploration.findings import Findings
from scnc.playtest.exploration.steering import Attempt
from scnc.runtime import Game, RuleError
from support import ROOT, scnc, shipped, source
from support.playtest_games import FAULTY, VAULT, WELL


@pytest.fixture
def explored(tmp_path):
    def run(text, *arguments, status=0):
        path = tmp_path / "tried.scn"
        path.write_text(source(text), "utf-8")
        result = scnc("explore", path, "--out", tmp_path / "out", "--format", "json", *arguments)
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
    report = explored(VAULT, "--seconds", 300)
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
        """,
        "--seconds",
        300,
    )
    assert [(ending["status"], ending["length"]) for ending in report["endings"]] == [("found", 20), ("found", 24)]


def test_it_tells_impossible_from_not_found(explored):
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
        "--seconds",
        300,
        status=1,
    )
    statuses = {ending["name"]: ending["status"] for ending in report["endings"]}
    assert statuses["Cursed"] == "impossible" and statuses["Odd"] == "not found" and report["every_position_tried"]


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
    result = scnc("explore", "two_towers.scn", "--out", tmp_path, "--seconds", 600)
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
    findings = Findings(model, {}, seconds=300)
    start = findings.start(1)
    findings.drop_costly_distances(start.game)
    goals = {goal.symbol.name: goal for goal in findings.goals}
    assert goals["OnPoints"].is_steered_for and not goals["SuddenDeath"].is_steered_for
    Attempt(findings, goals["SuddenDeath"], random.Random(1), 0).run(start)
    assert goals["SuddenDeath"].found or goals["OnPoints"].found
