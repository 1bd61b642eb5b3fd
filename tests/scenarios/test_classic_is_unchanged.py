"""`classic` is a choice from the shelf, and plays as the one lump of release 1.0 did."""

import random
import shutil

import pytest

from scnc.compiler import compile_file
from scnc.runtime import Game, Program
from support import ROOT

RELEASED = ROOT / "tests" / "released"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    source = shutil.copy(RELEASED / "scn" / "shipped" / "river_crossing.scn", tmp_path_factory.mktemp("own"))
    return Program.load(RELEASED / "river_crossing.program.json"), compile_file(source)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_the_same_actions_are_offered_and_lead_to_the_same_game(programs, seed):
    then, now = (Game(program, seed) for program in programs)
    chance = random.Random(seed)
    while not then.over:
        assert now.to_act == then.to_act
        (player,) = then.to_act
        actions = list(then.legal_actions(player))
        assert list(now.legal_actions(player)) == actions
        # Bots' advice brings the armies together, which chance alone seldom does.
        advised = max(then.advised(player), key=lambda pair: pair[1] or 0)[0]
        action = advised if chance.random() < 0.7 else chance.choice(actions)
        figures = [[(one.question, one.value) for one in game.preview(player, action)] for game in (then, now)]
        assert figures[0] == figures[1]
        assert now.apply(player, action) == then.apply(player, action)
    assert now.outcome == then.outcome
