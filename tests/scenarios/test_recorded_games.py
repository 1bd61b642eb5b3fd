"""Whole games from set-up, one for each way that a scenario can end, and random play from their midst.

A record in recorded/SCENARIO/ is a seed, one action a line, and how the game ends. `#` starts a comment.
"""

import json
import random

import pytest

from scnc.playtest.bots import random_action
from scnc.runtime import Game
from support import ROOT, scnc, shipped

RECORDS = sorted((ROOT / "tests" / "scenarios" / "recorded").glob("*/*.txt"))
SCENARIOS = sorted({path.parent.name for path in RECORDS})
each_record = pytest.mark.parametrize("path", RECORDS, ids=lambda path: f"{path.parent.name}-{path.stem}")


def read(path):
    """A record's game at its set-up, its (player, action) pairs, and its last line."""
    lines = [line.partition("#")[0].strip() for line in path.read_text("utf-8").splitlines()]
    seed, *actions, end = filter(None, lines)
    game = Game(shipped(path.parent.name), seed=int(seed.removeprefix("seed ")))
    return game, [action.split(": ") for action in actions], end


def play_on(game, chance):
    for _ in range(80):
        if not game.over:
            game.apply(game.to_act[0], random_action(game, game.to_act[0], chance))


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
            play_on(game.sample(player, number), random.Random(number))
        game.apply(player, action)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("colossus", "guards_move=every_turn"),
        ("colossus", "guards_move=once_a_round"),
        ("dragon_island", "fireproof_cube=no"),
        ("dragon_island", "fireproof_cube=yes"),
    ],
)
def test_random_games_from_set_up_meet_no_fault(name, setting):
    arguments = f"--bots random --games 3 --max-decisions 600 --jobs 1 --format json --set {setting}"
    report = json.loads(scnc("simulate", ROOT / "scenarios" / f"{name}.scn", *arguments.split()).stdout)
    assert (report["games"], report["errors"]) == (3, [])
