"""Each excess gets one clear refusal. benchmarks/checking.py measures how soon."""

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime import Game, RuleError
from scnc.runtime.limits import Limits
from support.excesses import EXCESSES, GAME, VALUES, write_excess

SMALL = Limits(steps=200_000, pieces=500)


@pytest.mark.parametrize("name", EXCESSES)
def test_an_excess_is_refused(name, tmp_path):
    found = build(write_excess(name, tmp_path), limits=SMALL).diagnostics
    assert [(problem.severity, problem.code) for problem in found] == [("error", EXCESSES[name][0])]
    assert len(str(found[0])) < 2000


def test_values_that_double_only_in_play_stop_the_action_and_spoil_nothing():
    text = GAME + VALUES + "when wait is done { set hours = v60(hours) }"
    game = Game(build(None, text, limits=SMALL, analyse=False).require_program(), seed=1)
    with pytest.raises(RuleError, match="200,000 steps"):
        game.apply("Red", "wait")
    assert game.history == ()


def test_a_game_that_starts_only_with_its_short_cuts_is_no_runaway():
    text = """scn 1
use classic with supply_range = 20
players Red, Blue
replace home "Homes" = if player == Red then [0101] else [2012]
board Field hex flat numbered { fill Clear 20 by 12 }
extend Unit {
  | kind | attack | defence | movement |
  | Foot | 4      | 4       | 3        |
}
place 60 Foot for Red at 0901..1212
play { run GameTurn; end Over }
ending Over "It is over": draw
"""
    limits = Limits(steps=90_000)
    with pytest.raises(RuleError, match="steps"):
        Game(build(None, text, limits=limits, optimise=False, analyse=False).program)
    assert build(None, text, limits=limits, optimise=False).diagnostics == ()
