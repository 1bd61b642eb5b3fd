"""The short cuts that only a game of many pieces takes give the same answers as the long way, for less work."""

import random

import pytest

from scnc.compiler.pipeline import build
from scnc.runtime import Game, RuleError
from scnc.runtime.engine import actions
from scnc.runtime.engine.movement import Movement

RULES = """scn 1
scenario "Crowd"
players Red, Blue
board Field hex flat {
  fill Open 30 by 20
  zone West = A1..M20
  zone East = N1..Z20
}
piece Unit {
  reach: number
  var done: flag
  | kind | reach |
  | Bow  | 3     |
  | Gun  | 12    |
  | Pike | 0     |
}
movement walk(unit: Unit) {
  allowance = 3
  step_cost = 1
  may_enter = no(other in Unit at space where other.owner != unit.owner)
}
value in_range(unit: Unit, target: Unit): flag = target.owner != unit.owner and distance(unit, target) < unit.reach
action march(unit: Unit in Unit of actor, space by walk(unit)) "March" {
  require "Once": not unit.done and unit.reach / DIVISOR >= 0
  set unit.done = yes
  move unit along route
}
action shoot(unit: Unit in Unit of actor, target: Unit in Unit) "Shoot" {
  require "Once": not unit.done
  require "In range": in_range(unit, target)
  set unit.done = yes
  remove target
}
action storm(target: Space in distinct(unit.space for unit in Unit where unit.owner != actor)) "Storm" {
  require "Beside": any(unit in Unit of actor at neighbours(target) where not unit.done)
  for unit in Unit of actor at neighbours(target) { set unit.done = yes }
  remove Unit at target
}
procedure deploy(player: Player, area: list of Space) {
  repeat 170 times {
    draw arm from [Bow, Bow, Gun, Pike]
    draw space from area
    place arm for player at space
  }
}
setup {
  run deploy(Red, West)
  run deploy(Blue, East)
}
play {
  repeat {
    for player in players { allow player to VERBS }
    for unit in Unit { set unit.done = no }
    add 1 to rounds
    if rounds == 3 { end Over }
  }
}
var rounds: number
ending Over "Over": draw
"""


def crowd(verbs, divisor="1", optimise=True):
    text = RULES.replace("VERBS", verbs).replace("DIVISOR", divisor)
    return build(None, text, analyse=False, optimise=optimise).require_program()


def story(program, decisions):
    game, chance, told = Game(program, seed=1), random.Random(1), []
    while len(told) < decisions and not game.over:
        player = game.to_act[0]
        verbs = [verb for verb in game.choices(player) if verb != "done"]
        action = chance.choice(verbs)
        while words := game.choices(player, action):
            told.append((player, verbs, words))
            action += f" {chance.choice(words)}"
        game.apply(player, action)
    return told


@pytest.mark.parametrize("verbs", ["storm", "shoot, storm"])
def test_a_crowd_plays_as_it_would_by_the_long_way(verbs, monkeypatch):
    quick = story(crowd(verbs), 20)
    monkeypatch.setattr(actions, "MANY_PIECES", 10**6)
    assert quick == story(crowd(verbs, optimise=False), 20)
    assert len(quick) > 5


def test_to_ask_who_can_move_searches_for_nobody(monkeypatch):
    program = crowd("march")
    monkeypatch.setattr(Movement, "whole_search", lambda *_: pytest.fail("a search was made"))
    assert len(Game(program, seed=1).choices("Red", "march")) == 170


def test_a_phase_tries_each_piece_only_a_few_times(monkeypatch):
    program = crowd("march")
    game, chance, tried = Game(program, seed=1), random.Random(1), []
    (march,) = (action for action in program._machine.playing.actions if action.name == "march")
    check = march.parameters[0].check
    monkeypatch.setattr(march.parameters[0], "check", lambda *arguments: tried.append(1) or check(*arguments))
    for unit in game.choices("Red", "march"):
        game.apply("Red", f"march {unit} {chance.choice(game.choices('Red', f'march {unit}'))}")
    assert game.to_act == ("Blue",)
    assert 170 <= len(tried) < 5 * 170


def test_a_failing_rule_is_reported_when_nothing_else_is_legal():
    game = Game(crowd("march", divisor="unit.reach"), seed=1)  # It fails for a Pike.
    with pytest.raises(RuleError):
        game.choices("Red", "march")
    with pytest.raises(RuleError):
        Game(crowd("march", divisor="rounds"), seed=1)
