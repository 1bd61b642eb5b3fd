import json
import random
import statistics

import pytest

from scnc.compiler.tools.building import build
from scnc.playtest.bots.terms import TERMS, USUAL, weighted
from scnc.playtest.simulation.games import Match, play
from scnc.playtest.simulation.study import Watcher
from scnc.playtest.simulation.workers import Workers
from scnc.playtest.tuning.margins import blended
from scnc.playtest.tuning.proof import Duel, Proof
from scnc.playtest.tuning.trials import Trial, scattered, starting_weights
from scnc.playtest.tuning.tuner import Budget, Learner, round_after, tune
from support import scnc, source
from support.playtest_games import FAULTY

# A sale earns a point and costs a unit. Only points win, so the usual bot, which is fond of its units, sells too few.
MARKET = """
scenario "Market"
players PLAYERS
board Square hex flat { fill Open 3 by 1 }
piece Unit {
  attack: number
  | kind | attack |
  | Ox   | 1      |
}
setup { for player in players { place 2 Ox for player at A1 } }
action sell(unit: Unit in Unit of actor) {
  remove unit
  award 2 to actor
}
phase Fair { for player in players { allow player to sell } }
play {
  run Fair
  draw lucky from players
  award 1 to lucky
  end Dusk
}
ending Dusk "The fair closes": most points wins
"""
TWO = MARKET.replace("PLAYERS", "Red, Blue")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "market.scn").write_text(source(TWO), "utf-8")


def tuned(arguments, status=0):
    jobs = () if "-j" in arguments or "--scheduler" in arguments else ("-j", 1)
    result = scnc("tune", *arguments.split(), *jobs, "--format", "json")
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def learnt(players, effect, games):
    """The octaves that are learnt where `effect(player, octaves)` and noise make each seat's score."""
    chance, learner, played = random.Random(1), Learner(players, "wxyz"), 0
    while played < games:
        centre = learner.best()
        for number in range(played, played := played + round_after(played)):
            octaves = scattered(centre, number // 2, mirrored=number % 2 == 1)
            scores = {player: effect(player, octaves[player]) + chance.gauss(0, 0.7) for player in players}
            mean = statistics.fmean(scores.values())
            learner.add(Trial(octaves, {player: (score - mean,) for player, score in scores.items()}, set("wxyz"), 0))
    return learner.best()


@pytest.mark.parametrize("players", [("A", "B"), ("A", "B", "C")])
def test_the_tops_of_a_known_surface_are_found(players):
    def effect(player, octaves):
        first, second, third, _ = octaves
        own = -0.1 * (third - (1.5 if player == "A" else -1.5)) ** 2
        return 3 * (player == "A") - 0.1 * (first - 1) ** 2 - 0.1 * (second + 1.5) ** 2 + own

    best = learnt(players, effect, 500)
    assert best["A"][:3] == pytest.approx([1, -1.5, 1.5], abs=0.6)
    assert best["B"][:3] == pytest.approx([1, -1.5, -1.5], abs=0.6)


def test_only_the_lead_that_goes_best_with_winning_counts():
    chance = random.Random(1)
    scores, caution = ([chance.gauss(0, 1) for _ in range(400)] for _ in range(2))
    results = [(score > 0, score > 0, 50 * (score + care), score) for score, care in zip(scores, caution, strict=True)]
    found = blended(results, "A" * 400)
    assert statistics.correlation(found, scores) > 0.85 > 0.1 > abs(statistics.correlation(found, caution))


@pytest.mark.parametrize(
    ("players", "wins", "verdict"), [(2, 40, "stronger"), (2, 33, "not shown"), (2, 20, "weaker"), (3, 30, "stronger")]
)
def test_a_proof_is_against_what_an_equal_would_win(players, wins, verdict):
    proof = Proof(tuple("ABC"[:players]))
    for number in range(70):
        proof.add(Duel("A", number < wins if number < 60 else None, 1 / players, False, 0))
    assert (proof.report()["verdict"], proof.report()["wins"]["of"]) == (verdict, 60)


@pytest.mark.parametrize("players", ["Red, Blue", "Red, Blue, Green"])
def test_the_advice_is_stronger_and_plays_as_it_was_proved(tmp_path, players):
    text = source(MARKET.replace("PLAYERS", players))
    (tmp_path / "market.scn").write_text(text, "utf-8")
    found = tuned("market.scn -n 96 --proof-games 18")
    assert found["proof"]["verdict"] == "stronger"
    moved = {term for own in found["weights"].values() for term, weight in own.items() if weight != USUAL}
    assert "own_units" in moved and moved.isdisjoint({"capturing", "key_units", "written_advice"})
    assert "The tuned bot is stronger" in (tmp_path / "market_tuned.scn").read_text("utf-8")
    (tmp_path / "market.scn").write_text(text + "use market_tuned\n", "utf-8")
    assert (
        scnc("check", "market.scn", "--strict").exit_code == scnc("fmt", "--check", "market_tuned.scn").exit_code == 0
    )
    using = Match(build("market.scn").require_program())
    assert starting_weights(using) == found["weights"]
    plain = Match(build(None, text).require_program(), tuple(map(weighted, found["weights"].values())))
    assert play(using, 1)[1].history == play(plain, 1)[1].history


def test_a_scenario_with_advice_of_its_own_is_tuned(tmp_path):
    (tmp_path / "market.scn").write_text(source(TWO + "advice sell by -1"), "utf-8")
    assert tuned("market.scn -n 96 --proof-games 12")["proof"]["verdict"] == "stronger"


def test_the_advice_adds_to_the_scenario_s_own_weights_and_is_learnt_afresh(tmp_path):
    text = source(TWO + "advice scoring by -20\nadvice cards by -100\n")
    (tmp_path / "market.scn").write_text(text, "utf-8")
    found = tuned("market.scn -n 32 --proof-games 0")
    assert (found["start"]["Red"]["scoring"], found["weights"]["Red"]["cards"]) == (USUAL - 20, 0)
    (tmp_path / "market.scn").write_text(text + "use market_tuned\n", "utf-8")
    assert starting_weights(Match(build("market.scn").require_program())) == found["weights"] != found["start"]
    assert tuned("market.scn -n 32 --proof-games 0 --force")["weights"] == found["weights"]


def test_it_says_plainly_when_nothing_was_gained(tmp_path):
    (tmp_path / "toss.scn").write_text(source(TWO.replace("award 2", "award 0")), "utf-8")
    text = scnc("tune", "toss.scn", "-n", 8, "--proof-games", 20, "-j", 1).stdout
    assert "did NOT prove stronger" in text and "use toss_tuned" in text
    assert "did NOT prove" in (tmp_path / "toss_tuned.scn").read_text("utf-8")


def test_a_file_that_exists_is_kept(tmp_path, monkeypatch):
    mine = tmp_path / "market_tuned.scn"
    mine.write_text("my edits", "utf-8")
    result = scnc("tune", "market.scn")
    assert result.exit_code == 2 and "--force" in result.output and mine.read_text("utf-8") == "my edits"
    mine.unlink()
    monkeypatch.setattr(Learner, "add", lambda *_: mine.write_text("saved meanwhile", "utf-8"))
    assert tuned("market.scn -n 2 --proof-games 0")["file"] == "market_tuned_new.scn"
    assert mine.read_text("utf-8") == "saved meanwhile"


def test_ctrl_c_keeps_what_a_shorter_run_would_have_learnt(tmp_path, monkeypatch):
    shorter = tuned("market.scn -n 40 --proof-games 0 -o shorter.scn")

    def play_until_stopped(match, number, **how):
        if number > 20:
            raise KeyboardInterrupt
        return play(match, number, **how)

    monkeypatch.setattr("scnc.playtest.tuning.trials.play", play_until_stopped)
    found = tuned("market.scn", status=130)
    assert (found["games"], found["proof"], found["weights"]) == (40, None, shorter["weights"])
    assert (tmp_path / "market_tuned.scn").read_text("utf-8") == (tmp_path / "shorter.scn").read_text("utf-8")


def test_a_budget_of_time_is_kept(monkeypatch):
    clock = iter(range(10**6))
    monkeypatch.setattr("time.thread_time", lambda: next(clock))  # Each game takes a second.
    match = Match(build("market.scn").require_program())
    found = tune(match, starting_weights(match), Budget(1000, 1000, seconds=48), Workers(), Watcher()).report
    assert (found["games"], found["proof"]["games"], found["seconds"]) == (36, 12, 48)
    assert found["weights"] == tune(match, found["start"], Budget(36, 0), Workers(), Watcher()).report["weights"]


@pytest.mark.slow
def test_one_seed_gives_one_file_however_the_work_is_split(tmp_path):
    for name, more in {"one": "-j 1", "two": "-j 2", "other": "--seed 2"}.items():
        tuned(f"market.scn -n 50 --proof-games 10 -o {name}.scn {more}")
    one, two, other = ((tmp_path / f"{name}.scn").read_text("utf-8") for name in ("one", "two", "other"))
    assert one == two and one.partition("\nadvice")[2] != other.partition("\nadvice")[2]
    assert all(f"advice {term.name} by" in one for term in TERMS)


def test_games_in_which_a_rule_fails_are_counted(tmp_path):
    (tmp_path / "faulty.scn").write_text(source(FAULTY), "utf-8")
    assert 0 < tuned("faulty.scn -n 20 --proof-games 4", status=1)["failed"] < 24


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("market.scn -o market.scn --force", "the scenario itself"),
        ("market.scn -o advice.txt", "ends in .scn"),
        ("market.scn -o nowhere/advice.scn", "no folder"),
        ("market.scn --set speed=1", "no option called"),
        ("market.scn --minutes 0", "--minutes"),
        ("market.scn --minutes nan", "--minutes"),
        ("market.scn -j 1 --scheduler unused", "not both"),
        ("units.scn", "cannot be played"),
    ],
)
def test_wrong_usage(arguments, words):
    result = scnc("tune", *arguments.split())
    assert result.exit_code == 2 and words in result.output
