"""Each finding of a report, on a game with a planted answer, and on a fair game in which it must stay silent."""

import csv
import io
import json
import random

import pytest

from scnc.frontends.printing.report import fairness
from scnc.playtest.simulation.estimates import wilson, z_score
from scnc.playtest.simulation.findings.openings import Openings
from scnc.playtest.simulation.games import Match
from scnc.playtest.simulation.precision import games_for
from scnc.playtest.simulation.study import simulate
from support import program, scnc, source
from support.kits import FROM_THE_SHELF
from support.playtest_games import RACE

# Red picks one of twelve doors. The game is then a toss, unless ODDS says otherwise.
DOORS = """
scenario "Doors"
players Red, Blue
option edge: number = 0 in 0..40 "What Red starts with"
option paint: number = 1 in 1..9 "It changes nothing"
var door: number
play {
  make Red choose one of open
  make Blue choose one of watch
  roll 1d100 as luck
  end Won(if luck <= ODDS then Red else Blue)
}
action open(pick: number in 1..12) { set door = pick }
action watch { }
ending Won(winner: Player) "Somebody wins": winner wins
"""
FAIR = DOORS.replace("ODDS", "50")

# Ten turns. In those for which STAKES is not 0, a toss gives somebody so many points.
TURNS = """
scenario "Turns"
players Red, Blue
var day: number
phase Day {
  add 1 to day
  make Red choose one of toss
}
action toss {
  roll 1d2 as coin
  award STAKES to (if coin == 1 then Red else Blue)
}
play {
  repeat 10 times { run Day }
  roll 1d4 as fate
  end Won(WINNER)
}
ending Won(winner: Player) "Somebody wins": winner wins
"""
ON_POINTS = "if points[Red] > points[Blue] then Red else Blue"

SKIRMISH = """
scenario "Skirmish"
players Red, Blue
board Field hex flat { fill Open 6 by 3 }
piece Unit {
  speed: number
  punch: number
  | kind            | speed | punch |
  | Spear           | 1     | 1     |
  | Cook "Old cook" | 1     | 0     |
  | Statue          | 0     | 0     |
  | Dummy           | 0     | 0     |
}
place Spear for Red at A1
place Cook for Red at A2
place Statue for Red at A3
place Dummy for Blue at F1
deck Card {
  | card  | copies |
  | Rally | 2      |
  | Dud   | 2      |
}
setup { deal 4 from Card to Red }
movement walk(unit: Unit) { allowance = unit.speed }
action go(unit: Unit in Unit of actor, space by walk(unit)) { move unit along route }
value force(unit: Unit): number = unit.punch
modify force by +1 "Spears are sharp" if unit is Spear
modify force by +5 "Dummies hit hard" if unit is Dummy
action shoot(unit: Unit in Unit of actor, target: Unit in Dummy) {
  require as armed "It needs a weapon": unit.punch > 0
  require "It must be near": distance(unit, target) < 30
  roll force(unit) dice as faces
  award sum(faces) to actor
}
action use_card(card: Card in Card of actor) {
  require "A dud is no use": card is Rally
  play card
}
play {
  repeat 4 times { make Red choose one of go, shoot }
  make Red choose one of use_card
  end Over
}
ending Over "Over": Red wins
"""

CHOICE = """
scenario "Choice"
players Red, Blue
var picks[player: Player]: number
action pick(amount: number in 1..6) { set picks[actor] = amount }
play {
  for player in players { make player choose one of pick }
  roll 1d2 as coin
  end Won(if picks[Red] * 2 + coin > picks[Blue] * 2 + 1 then Red else Blue)
}
ending Won(winner: Player) "Somebody wins": winner wins
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Simulates a scenario's text, and gives the report in the form that is asked for."""
    monkeypatch.chdir(tmp_path)

    def run(text, arguments, form="json"):
        (tmp_path / "game.scn").write_text(source(text), "utf-8")
        result = scnc("simulate", "game.scn", "-j", 1, "--format", form, *arguments.split())
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if form == "json" else result.stdout

    return run


def report(text, games, bots="random", **match):
    return simulate([Match(program(text), (bots,), **match)], games).report


def signs(found):
    return [(entry["sign"], entry["player"]) for entry in found["aimless"]]


def test_a_bot_with_no_preference_is_said_to_guess(run):
    assert signs(report(FAIR + "advice open by 1", 40, "greedy")) == [("guessing", "Red")]
    assert signs(report(FAIR + "advice open by pick", 40, "greedy")) == []
    text = run(FAIR + "advice open by 1", "-n 40", "text")
    assert "Warning: Red's bot seems to guess" in text and "Play looks aimless" in text


def test_only_a_seat_with_something_to_choose_is_said_to_play_at_random():
    assert signs(report(FAIR, 3)) == [("random", "Red")]


def test_pieces_that_shuffle_and_games_that_never_end_are_aimless():
    text = """
        players Red
        board Lane hex flat { fill Open 2 by 1 }
        piece Unit {
          | kind   |
          | Sentry |
        }
        place Sentry for Red at A1
        movement walk(unit: Unit) { allowance = 1 }
        action go(unit: Unit in Unit of actor, space by walk(unit)) { move unit along route }
        advice go by 1
        play { repeat { make Red choose one of go } }
        ending Never "Never" if no(Unit): Red wins
    """
    assert signs(report(text, 5, "greedy", max_decisions=20)) == [("to_and_fro", "Red"), ("unfinished", None)]


def test_a_side_that_only_passes_is_aimless():
    text = FAIR.replace("make Red choose one of open", "allow Red to open") + "advice open by -1"
    assert signs(report(text, 10, "greedy")) == [("idle", "Red")]


@pytest.mark.parametrize(("advice", "beats"), [("amount", "clearly"), ("-amount", "not shown")])
def test_the_bot_is_checked_against_random(run, advice, beats):
    checks = run(CHOICE + f"advice pick by {advice}", "-n 30 --stronger greedy")["checks"]
    assert (checks["random"]["beats"], checks["stronger"]["changed"]) == (beats, False)
    assert checks["random"]["seats"]["Blue"]["bot"]["of"] == 40


def test_a_balance_that_depends_on_the_bot_is_a_warning(run):
    game = DOORS.replace("ODDS", "(if door == 7 then 100 else 0)") + "advice open by if pick == 7 then 1 else 0"
    text = run(game, "-n 30 --bots random --stronger greedy --check-games 20", "text")
    assert "Warning: The balance depends on who plays" in text and "not shown to beat" in text


def test_one_count_is_given_one_interval(run):
    assert "Going first is a real advantage.\n" in run(RACE, "-n 200", "text")
    drawn = RACE.replace("if die >", "if die == 1 { end Tie }\n  if die >") + 'ending Tie "Nobody wins": draw'
    assert "that somebody won" in run(drawn, "-n 200", "text")


@pytest.mark.parametrize("share", [0, 0.1, 0.5])
def test_the_games_needed_are_the_fewest_that_do(share):
    def margin(games):
        low, high = wilson(share * games, games, z_score())
        return (high - low) / 2

    needed = games_for(share, 0.03)
    assert margin(needed) <= 0.03 < margin(needed - 1)


def test_it_stops_once_the_rates_are_known_well_enough(run):
    lopsided = DOORS.replace("ODDS", "90")
    found = run(lopsided, "--within 6 --bots random")
    assert found["margin"]["reached"] and 0.05 < found["margin"]["widest"] <= 0.06
    assert found["games"] < 0.6 * games_for(0.5, 0.06)
    assert found["wins"] == run(lopsided, f"-n {found['games']} --bots random")["wins"]
    assert "known only to within" in run(lopsided, "--within 1 -n 20 --bots random", "text")


@pytest.mark.slow
def test_it_stops_at_the_same_game_with_several_jobs(run):
    alone, shared = (run(DOORS.replace("ODDS", "90"), f"--within 6 --bots random --jobs {jobs}") for jobs in (1, 2))
    assert alone["margin"]["reached"] and alone | {"seconds": 0} == shared | {"seconds": 0}


def test_idle_units_and_cards_are_named(run):
    never = run(SKIRMISH, "-n 12 --bots random")["never"]
    found = [[entry["kind"] for entry in never[key]] for key in ("cards", "units", "only_moved")]
    assert found == [["Dud"], ["Statue"], ["Cook"]]
    assert "anything else: Red's Old cook" in run(SKIRMISH, "-n 12 --bots random", "text")


def test_nothing_is_called_idle_where_all_is_used_or_the_games_are_few():
    busy = SKIRMISH.replace("unit.punch > 0", "unit.punch >= 0").replace("card is Rally", "card in [Rally, Dud]")
    for found in (report(busy, 20), report(SKIRMISH, 3)):
        assert [found["never"][key] for key in ("cards", "units", "only_moved")] == [[], [], []]


def test_rules_that_change_nothing_are_named(run):
    rules = run(SKIRMISH, "-n 1 --bots random --check-rules --check-games 6")["rules"]
    assert rules["tried"] == 5
    assert [rule["label"] for rule in rules["idle"]] == ["Dummies hit hard", "It must be near"]
    waived = SKIRMISH + 'waive armed "Cooks throw pans" if unit is Cook\n'
    waived += 'option few: number = 2 "Few"\nwaive armed "Dummies need none of the {few}" if unit is Dummy'
    text = run(waived, "-n 1 --bots random --check-rules --check-games 6 --set few=3", "text")
    assert "Dummies need none of the 3" in text and "Cooks throw pans" not in text


def test_an_opening_that_decides_the_game_is_found(run):
    game = DOORS.replace("ODDS", "(if door == 7 then 95 else 30)") + "advice open by pick"
    assert run(game, "-n 30")["openings"] == {"compared": 0, "decisive": []}
    (found,) = run(game, "-n 300 --random-openings")["openings"]["decisive"]
    assert (found["player"], found["opening"]) == ("Red", "open 7") and found["change"] > 0.5


def test_openings_are_not_found_in_noise():
    false = 0
    for seed in range(100):
        chance, openings = random.Random(seed), Openings()
        for _ in range(300):
            words = {player: (chance.choice("abc"), chance.choice("uvwxyz")) for player in ("Red", "Blue")}
            openings.add(words, "Red", ("Red" if chance.random() < 0.7 else "Blue",))
        assert openings.report()["compared"] > 20
        false += bool(openings.report()["decisive"])
    assert false <= 3


def test_going_first_does_not_pass_for_a_good_opening():
    text = """
        players Red, Blue
        action lead(pick: number in 1..2) { }
        action follow(pick: number in 1..2) { }
        phase Lead { make active choose one of lead; make opponent(active) choose one of follow }
        play { draw starter from players; run Lead for starter; end Won(starter) }
        ending Won(winner: Player) "Somebody wins": winner wins
    """
    found = report(text, 100)["openings"]
    assert found["compared"] and not found["decisive"]


@pytest.mark.parametrize("turn", [3, 9])
def test_the_turn_in_which_the_lead_becomes_final_is_found(turn):
    lead = report(TURNS.replace("STAKES", f"(if day == {turn} then 20 else 1)").replace("WINNER", ON_POINTS), 20)[
        "lead"
    ]
    assert lead["measure"] == "points" and lead["turn"]["most"] == turn
    assert (lead["final_by_percent"]["50"]["count"] == 20) is (turn == 3)


def test_a_lead_that_does_not_win_is_not_reported():
    always_ahead = TURNS.replace("STAKES", "1").replace("coin == 1", "coin > 0")
    assert report(always_ahead.replace("WINNER", "if fate > 1 then Red else Blue"), 60)["lead"] is None
    assert report(TURNS.replace("STAKES", "1").replace("WINNER", "if fate > 2 then Red else Blue"), 60)["lead"] is None


def test_the_value_nearest_to_even_is_found(run):
    game = DOORS.replace("ODDS", "50 + 25 * (edge - 27)")
    found = run(game, "-n 40 --bots random --even EDGE")
    assert (found["even"]["value"], len(found["sweep"]) < 10) == (27, True)
    assert "edge=27: Red" in run(game, "-n 40 --bots random --set edge=25..29", "text")
    rows = csv.DictReader(io.StringIO(run(game, "-n 40 --bots random --set edge=26..28", "csv")))
    assert [row["value"] for row in rows if row["measure"] == "nearest to even"] == ["27"]


def test_an_option_that_does_not_matter_has_no_best_value(run):
    game = FAIR.replace("roll 1d100", "roll paint dice as colours\n  set door = sum(colours)\n  roll 1d100")
    even = run(game, "-n 40 --bots random --even paint")["even"]
    assert (even["matters"], even["value"]) == (False, None)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--even speed", "These have one: edge, paint"),
        ("--even edge --set edge=1", "chooses the values"),
        ("--stronger clever", "no bot called"),
        ("--within 0", "--within"),
        ("--within nan", "--within"),
        ("--game 1 --check-bots", "saves one game"),
    ],
)
def test_wrong_usage(tmp_path, arguments, words):
    (tmp_path / "game.scn").write_text(source(FAIR), "utf-8")
    result = scnc("simulate", tmp_path / "game.scn", *arguments.split())
    assert result.exit_code == 2 and words in result.output


def test_the_report_gives_mean_scores_and_the_words_of_each_ending(tmp_path):
    path = tmp_path / "tally.scn"
    path.write_text("""scn 1
players Red, Blue
value score(player: Player): number = points[player] + (if player == Red then 5 else 0)
action wait "Wait" { award 1 to actor }
action give_up "Lay down your arms" { require "Never": points[actor] > 5 }
play {
  make Red choose one of wait, give_up
  end OnPoints
}
ending OnPoints "Time is up": Red wins
""")
    text = scnc("simulate", str(path), "--games", "2", "--jobs", "1", "--seed", "7").output
    assert "mean score 6.0" in text and "mean score 0.0" in text
    assert "On Points: Time is up" in text and "OnPoints" not in text and "the seed, here 7" in text
    assert "Action give up: Lay down your arms" in text


def test_never_seen_leaves_out_the_machinery_of_the_shelf(run):
    game = (
        FROM_THE_SHELF
        + """
when a Unit is lost "A loss is mourned" { ask Red to mourn(unit in Unit) "Who mourns?" { } }
"""
    )
    never = run(game, "-n 1")["never"]
    assert {"fight", "push"} <= set(never["shelf_questions"]) < set(never["actions"])
    assert any(trigger["file"].startswith("rules/") for trigger in never["triggers"])
    text = run(game, "-n 1", "text")
    assert "Action attack: Attack a hex" in text and "Action mourn" in text and "A loss is mourned" in text
    assert "Action fight" not in text and "Action push" not in text and "Rule at rules/" not in text
    assert "Otherwise, only some details of the shelf's rule sets" in text


@pytest.mark.parametrize(
    ("wins", "answer"),
    [
        ((0, 0), "There is no telling: in 400 games, nobody won."),
        ((5, 0), "Too few games were won to tell: in 400 games, Red won 5 and Blue won 0."),
        ((4, 6), "Too few games to tell: in 400 games, Red won 4 and Blue won 6, so Blue's true share"),
        ((205, 195), "It looks so, as these bots play it: in 400 games, Red won 205 and Blue won 195, so Red's"),
        ((240, 160), "Probably not, as these bots play it: in 400 games, Red won 240 and Blue won 160, a wider gap"),
        ((130, 140, 130), "It looks so"),
        ((170, 170, 60), "Probably not"),
    ],
)
def test_the_verdict_on_fairness_claims_no_more_than_the_games_show(wins, answer):
    found = report(FAIR, 1) | {"games": 400, "wins": dict(zip(("Red", "Blue", "Green"), wins, strict=False))}
    assert fairness.verdict(found | {"aimless": []}).startswith(f"Is it fair? {answer}")


def test_even_wins_are_not_called_fair_if_the_bots_differ_or_going_first_matters():
    even = report(FAIR, 1) | {"games": 400, "wins": {"Red": 200, "Blue": 200}}
    assert "different bots" in fairness.verdict(even | {"bots": {"Red": "greedy", "Blue": "random"}})
    first = {"order": {"edge": {"low": 0.55, "high": 0.65}}}
    assert "whoever goes first wins more often" in fairness.verdict(even | {"rates": first})


def test_a_report_opens_with_whether_the_game_is_fair(run):
    unfair = DOORS.replace("ODDS", "100")
    opening = run(unfair, "-n 20 --bots random", "text").splitlines()[1]
    assert opening.startswith("Is it fair? Probably not") and "How far to trust this" in opening
    assert "Is it fair? Probably not" in run(unfair, "-n 20 --bots random", "html")
    assert "Is it fair?" not in run(unfair, "-n 2 --bots random --set paint=1,2", "text")
