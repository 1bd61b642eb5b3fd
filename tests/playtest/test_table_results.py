"""A result from a table is completed from what its ending says, and refused if no game could give it."""

import json

import pytest

from scnc.frontends.campaigns import CampaignError, CampaignRecord
from support import scnc, source

GAME = """
scenario "Duel"
players Red, Blue, Green
option champion: Player = Red "The champion"
option allies: set of Player = [Red, Green] "The allies"
option stakes: number = 1 "The stakes"
value host: Player = opponent(champion)
var leader: Player
var blows: number
action hit {{ add 1 to blows; set leader = actor; {hit} }}
play {{ repeat 3 times {{ make Red choose one of hit }}; end {last} }}
{endings}
"""
WAR = """
campaign "War"
players Red, Blue, Green
chapter One plays duel {{ option champion = Blue; option stakes = 5; {limit} }}
"""
AT_ONCE = 'Red wins scoring 3\nending Later "Later" if blows > 2: Blue wins scoring 2'


@pytest.fixture
def begin(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def begin(outcome, hit="", limit="", condition=""):
        endings = f'ending End "End" {condition}: {outcome}\nending Rest "Rest": draw'
        game = GAME.format(hit=hit, endings=endings, last="Rest" if condition else "End")
        (tmp_path / "duel.scn").write_text(source(game))
        (tmp_path / "war.scn").write_text(source(WAR.format(limit=limit)))
        return CampaignRecord.start("war.scn", "club.json")

    return begin


def entered(record, winners="", **points):
    result = record.record("One", "End", winners=winners.split(), points=points).results["One"]
    record.undo()
    return " ".join(result.winners), result.points


@pytest.mark.parametrize(
    ("outcome", "said", "winners", "points"),
    [
        ("Red wins scoring 3", "", "Red", {"Red": 3}),
        ("[Red, Blue] wins scoring 1", "", "Red Blue", {"Red": 1, "Blue": 1}),
        ("Red loses scoring -2", "", "Blue Green", {"Red": -2}),
        ("champion wins scoring stakes", "", "Blue", {"Blue": 5}),
        ("host wins", "", "Green", {}),
        ("allies wins", "", "Red Green", {}),
        ("leader wins scoring 3", "blue", "Blue", {"Blue": 3}),
        ("leader loses scoring 1", "Red Blue", "Red Blue", {"Green": 1}),
        ("[player for player in players where blows > 9] wins", "nobody", "", {}),
        ("draw", "", "", {}),
    ],
)
def test_the_ending_fills_in_what_it_fixes(begin, outcome, said, winners, points):
    assert entered(begin(outcome), said) == (winners, points)


@pytest.mark.parametrize(
    ("outcome", "said", "points", "words"),
    [
        ("leader wins", "", {}, "End is a victory, so say who won"),
        ("leader wins", "nobody", {}, "End is a victory, so say who won"),
        ("leader wins", "Red Blue", {}, "just one player wins"),
        ("leader loses", "Red", {}, "just one player loses"),
        ("draw", "Red", {}, "Nobody wins by End"),
        ("everyone loses", "Red", {}, "Nobody wins by End"),
        ("Red wins", "Blue", {}, "End is won by Red, not by Blue"),
        ("Red wins", "Red Blue", {}, "End is won by Red, not by Red and Blue"),
        ("champion wins", "Red", {}, "won by Blue, not by Red"),
        ("Red wins scoring 3", "", {"Red": 0}, "End gives Red 3 points, and no rule of Duel makes that 0"),
        ("Red wins scoring 3", "", {"Red": -3}, "makes that -3"),
        ("Red wins scoring 3", "", {"Red": 6}, "makes that 6"),
        ("Red wins scoring 3", "", {"Blue": 3}, "gives Blue no points"),
        ("Red wins scoring blows", "", {}, "say what Red scored"),
    ],
)
def test_what_the_ending_rules_out_is_refused(begin, outcome, said, points, words):
    record = begin(outcome)
    with pytest.raises(CampaignError, match=words):
        entered(record, said, **points)
    assert record.progress.results == {}


def test_points_from_play_add_to_the_endings(begin):
    record = begin("Red wins scoring 3", hit="award 2 to actor")
    assert entered(record, Red=7, Blue=2) == ("Red", {"Red": 7, "Blue": 2})
    for points in ({"Red": 1}, {"Red": 4}, {"Blue": -2}):
        with pytest.raises(CampaignError, match="no rule of Duel"):
            entered(record, **points)


def test_a_scenario_with_penalties_may_give_less(begin):
    assert entered(begin("Red wins scoring 3", hit="award -2 to actor"), Red=-1) == ("Red", {"Red": -1})


def test_the_chapters_limit_holds_for_the_default_too(begin):
    record = begin("Red wins scoring 3", limit="points at most 2")
    assert entered(record) == entered(record, Red=2) == ("Red", {"Red": 2})


def test_most_points_wins(begin):
    record = begin("most points wins", hit="award 1 to actor", limit="points at most 3")
    assert entered(record, Blue=2, Red=1)[0] == "Blue"
    assert entered(record, Blue=2, Red=2)[0] == ""
    assert entered(record, "Red", Blue=3, Red=3)[0] == "Red"
    with pytest.raises(CampaignError, match="that is Blue, not Red"):
        entered(record, "Red", Blue=2, Red=1)


def test_a_real_game_with_two_endings_at_once_can_be_entered(begin):
    record = begin(AT_ONCE, condition="if blows > 2")
    game = record.game("One")
    while not game.over:
        game.apply("Red", "hit")
    assert entered(record, "Red Blue") == (" ".join(game.outcome.winners), {"Red": 3, "Blue": 2})
    assert game.outcome.points == {"Red": 3, "Blue": 2, "Green": 0}
    with pytest.raises(CampaignError, match="not by Red and Green"):
        entered(record, "Red Green")


def test_a_record_that_holds_such_a_result_opens_and_can_be_mended(begin):
    record = begin("Red wins scoring 3")
    wrong = {"chapter": "One", "ending": "End", "winners": [], "points": {"Red": -3}, "carried": {}}
    record.path.write_text(json.dumps(json.loads(record.path.read_text()) | {"entries": [wrong]}))
    assert "End: nobody won, Red scored -3" in scnc("campaign", "status", "club.json").output
    scnc("campaign", "undo", "club.json")
    assert "End: Red won, Red scored 3" in scnc("campaign", "record", "club.json", "One", "End").output
