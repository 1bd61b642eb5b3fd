"""No game may refute what `explore` says is impossible, or can no longer be won."""

import contextlib
import random

import pytest

from scnc.compiler.pipeline import build
from scnc.compiler.tools.exploring import Prospects
from scnc.playtest.bots import random_action
from scnc.playtest.exploration.explorer import explore
from scnc.playtest.exploration.findings import goals_of
from scnc.runtime import Game, RuleError
from scnc.runtime.limits import Limits
from scnc.runtime.position import PositionFacts
from support import slow_except
from support.generated.observing import built
from support.generated.word_scenarios import WORD_ROUND, word_scenario

GAME = """scn 1
players Red, Blue
hexside Wall
mark Key
board Field hex flat {{ fill Open 3 by 2; mark Key at {hex}; side Wall between {side} }}
piece Unit {{
  var tired: flag until Turn ends
  var hurt: flag
  | kind   |
  | King   |
  | Knight |
}}
place King as Arthur for Red at A1
place {kind} for Blue at C2
var lit: flag = yes
var gold: number = 1
var turn: number
var debt[player: Player]: number
movement walk(unit: Unit) {{ allowance = 2; may_cross = not crosses(from, to, Wall) }}
action go(unit: Unit in Unit of actor, space by walk(unit)) {{ move unit along route }}
action act(unit: Unit in Unit of actor) {{ require "No": {test}; {effect} }}
phase Turn {{ allow active to choose one of go, act }}
sequence Round {{ add 1 to turn; for player in players {{ run Turn for player }} }}
ending Won "Won": Red wins
ending Dusk "Dusk": draw
ending Goal "Goal" for unit in Unit where ({test}) and ({test}) and turn > 1: unit.owner wins
"""
PARTS = {
    "hex": ["A1", "A2", "B1", "B2", "C1", "C2"],
    "side": ["A1 and B1", "B1 and C1", "B2 and C2", "B1 and C2"],
    "kind": ["King", "Knight"],
    "player": ["Red", "Blue"],
    "n": ["0", "1", "2"],
    "state": [
        *("lit", "not lit", "gold > {n}", "gold == {n}", "debt[{player}] == {n}", "Arthur is gone", "no({kind})"),
        *("no(Unit of {player})", "count(Unit) < 2", "any({kind} at {hex})", "{hex} has Key", "turn < 2"),
    ],
    "test": ["{state}", "{state}", "unit has Key", "unit.hurt", "not unit.tired", "unit is {kind}", "unit == {hex}"],
    "effect": [
        *("set lit = no", "set lit = not lit", "set gold = {n}", "set debt[unit.owner] = {n}", "remove unit"),
        *("remove {kind}", "put Wall between {side}", "clear Wall between {side}", "clear Key at {hex}", "end Won"),
        *("set unit.hurt = yes", "set unit.tired = yes", "give unit to {player}", "place unit at reserve"),
        *("roll 1d2 as die; set gold = die", "shuffle [0, 1, 2] as cut; set gold = first(cut) otherwise 0"),
        "if count(Unit) < 2 {{ place {kind} for {player} at {hex} }}",
        "let kept = lit; set lit = no; roll 1d2 as die; if die == 1 {{ set lit = kept }}",
    ],
    "rule": [
        "when a Unit unit enters {hex} if {test} {{ {effect} }}",
        "when a Unit unit stops if {test} {{ {effect} }}",
        "once when a Unit unit stops in {hex} {{ {effect} }}",
        'forbid go "No" if {test}',
        'ending Lost{n}{hex} "Lost" if turn > 0 and {state} and {state}: Red loses',
    ],
    "play": [
        "repeat {{ run Round }}",
        "run Round; run Round; end Dusk",
        "let before = gold; run Round; if before > gold {{ end Won }}; run Round; end Dusk",
        "if lit {{ run Round; if not lit {{ run Round; end Won }} }}; repeat {{ run Round }}",
        "while {state} and turn < 3 {{ run Round }}; if {state} {{ end Won }}; end Dusk",
    ],
}


class Parts:
    """A random choice for each hole, filled in its turn."""

    def __init__(self, chance):
        self.chance = chance

    def __getitem__(self, name):
        return self.chance.choice(PARTS[name]).format_map(self)


def small_scenario(seed):
    text = (GAME + "play {{ {play} }}\n{rule}\n{rule}\n").format_map(Parts(random.Random(seed)))
    return build(None, text, analyse=False, limits=Limits(steps=5000))


def positions_after(game, chance, decisions):
    """A random game, with a detour now and then."""
    yield game
    with contextlib.suppress(RuleError):
        while not game.over and (decisions := decisions - 1):
            game, seat = game.clone(), game.to_act[0]
            action = random_action(game, seat, chance)
            detour = f"{action} via {chance.choice(PARTS['hex'])}"
            game.apply(seat, detour if action.startswith("go ") and not game.why_not(seat, detour) else action)
            yield game


def last(games):
    return list(games)[-1]


@pytest.mark.parametrize("seed", slow_except(range(16), *range(6)))
def test_no_random_game_refutes_an_exploration(seed):
    compilation, chance = small_scenario(seed), random.Random(seed)
    findings = explore(compilation, {}, seed, work=900).findings
    impossible = [goal for goal in findings.goals if goal.proof]
    spoilt = [end for end in (*findings.dead_ends.values(), findings.too_late) if end and end.kind != "failure"]
    for number in range(30):
        game = last(positions_after(Game(compilation.program, number), chance, 15))
        assert not [goal.symbol for goal in impossible if goal.is_met(game)]
        for end in spoilt:
            outcome = last(positions_after(end.line.game, chance, 15)).outcome
            assert outcome is None or (end.kind == "unwinnable" and not outcome.winners)


def assert_forecasts_hold(compilation, games, decisions, every):
    """Gives how many times a forecast ruled a goal out."""
    prospects, goals, claims = Prospects(compilation.model, 10**9), goals_of(compilation.model), 0
    for seed in range(games):
        with contextlib.suppress(RuleError):
            played = list(positions_after(Game(compilation.program, seed), random.Random(seed), decisions))
            for game in played[::every]:
                open_goals = [goal for goal in goals if not goal.is_met(game)]
                beyond = prospects.out_of_reach(PositionFacts(game), [goal.symbol for goal in open_goals])
                assert not [goal.symbol for goal in open_goals if goal.symbol in beyond and goal.is_met(played[-1])]
                claims += len(beyond)
    return claims


@pytest.mark.parametrize("first", slow_except(range(0, 25, 5), 0))
def test_the_rest_of_a_game_stays_within_the_forecast_from_each_position(first):
    assert sum(assert_forecasts_hold(small_scenario(seed), 4, 12, 2) for seed in range(first, first + 5))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(WORD_ROUND))
def test_the_same_holds_with_the_words_for_components_and_turns(seed):
    assert_forecasts_hold(built(word_scenario(seed), analyse=False), 1, 40, 10)
