"""Whole games from set-up, one for each way that a scenario can end, and random play from their midst.

A record in recorded/SCENARIO/ is a seed, one action a line, and how the game ends. `#` starts a comment.
"""

import runpy

import pytest

from scnc.runtime import Game
from support import ROOT, shipped

RECORDS = sorted((ROOT / "tests" / "recorded").glob("*/*.txt"))
SCENARIOS = sorted({path.parent.name for path in RECORDS})
random_games = runpy.run_path(str(ROOT / "benchmarks" / "random_games.py"))
each_record = pytest.mark.parametrize("path", RECORDS, ids=lambda path: f"{path.parent.name}-{path.stem}")


def read(path):
    """A record's game at its set-up, its (player, action) pairs, and its last line."""
    lines = [line.partition("#")[0].strip() for line in path.read_text("utf-8").splitlines()]
    seed, *actions, end = filter(None, lines)
    game = Game(shipped(path.parent.name), seed=int(seed.removeprefix("seed ")))
    return game, [action.split(": ") for action in actions], end


@each_record
def test_a_recorded_game_ends_as_written(path):
    game, actions, end = read(path)
    for player, action in actions:
        game.apply(player, action)
    outcome = game.outcome
    points = ", ".join(f"{player} {score}" for player, score in outcome.points.items())
    assert end == f"end {outcome.ending}; winners {', '.join(outcome.winners) or 'nobody'}; points {points}"


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_ending_has_a_record(name):
    recorded = {read(path)[2].split(";")[0] for path in RECORDS if path.parent.name == name}
    assert recorded == {f"end {ending['name']}" for ending in shipped(name).describe()["endings"]}


@each_record
def test_random_play_from_the_midst_of_a_record_meets_no_fault(path):
    """Random games from set-up seldom get as far as an open door or a carried Cube."""
    game, actions, _ = read(path)
    for number, (player, action) in enumerate(actions):
        if number in (len(actions) // 2, len(actions) * 3 // 4, len(actions) - 3):
            assert random_games["play_on"](game.sample(player, number), number, 80).fault is None
        game.apply(player, action)


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("colossus", "guards_move=every_turn"),
        ("colossus", "guards_move=once_a_round"),
        ("dragon_island", "fireproof_cube=no"),
        ("dragon_island", "fireproof_cube=yes"),
    ],
)
def test_random_games_from_set_up_meet_no_fault(name, setting, capsys):
    scenario = ROOT / "scenarios" / f"{name}.scn"
    assert random_games["main"]([str(scenario), "--games", "3", "--cap", "600", "--set", setting]) == 0
    assert "3 games" in capsys.readouterr().out


def test_random_games_report_a_failed_rule(tmp_path, capsys):
    scenario = tmp_path / "faulty.scn"
    scenario.write_text(
        'scn 1\nscenario "Faulty"\nplayers Red\nvar share: number\n'
        'ending Over "Over": draw\n'
        'play {\n  ask Red to split(ways in 0..1) "How many ways?" { set share = 6 / ways }\n  end Over\n}\n'
    )
    assert random_games["main"]([str(scenario), "--games", "10"]) == 1
    report = capsys.readouterr().out
    assert "Over" in report
    assert "RuleError: faulty.scn:7" in report
