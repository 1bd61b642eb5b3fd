"""The property that any save opens in a fresh process, and plays on as it would have.

Run as a module, this is that process: it reads cases from standard input, and writes what it finds in each.
"""

import json
import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from scnc.playtest.bots import random_action
from scnc.runtime import FormatError, Game, Limits, Program, RuleError
from scnc.runtime.program import _last_checked

_SEQUEL = 3
_FEWEST_STEPS = 500


class Case(NamedTuple):
    save: str
    steps: int
    sequel: list


def tight_cases(stored, seed, decisions, every):
    """Saves of a random game, each with about the least budget that plays it warm, and what should be found in it."""
    program = Program.loads(stored)
    game, chance = Game(program, seed=seed), random.Random(seed)
    positions = [game.clone()]
    while len(positions) <= decisions and not game.over:
        seat = chance.choice(game.to_act)
        try:
            game.apply(seat, random_action(game, seat, chance))
        except RuleError:
            break
        positions.append(game.clone())
    history = [(seat, str(action)) for seat, action in game.history]
    for played in range(every, len(history) + 1, every):
        position, sequel = positions[played], history[played : played + _SEQUEL]
        steps = _least_steps(position, history[:played], sequel)
        yield Case(position.save(), steps, sequel), observe(position.clone(), sequel)


def _least_steps(position, past, sequel):
    """What the dearest action is charged, of those that the save holds and those that follow it."""
    game, undone = position.clone(), 0
    while undone < len(past) and game.can_undo(past[-1 - undone][0]):
        game.undo(past[-1 - undone][0])
        undone += 1
    budget, dearest = Limits().steps, _FEWEST_STEPS
    for seat, action in past[len(past) - undone :] + sequel:
        before = game._state
        game.apply(seat, action)
        dearest = max(dearest, budget - before.fuel, budget - game._state.fuel)
    return dearest


def observe(game, sequel):
    """The views now, after each undo that is allowed, and after each action of the sequel."""

    def views(game):
        return [game.view(player) for player in game.players]

    seen, undoing = [views(game)], game.clone()
    while undoers := [player for player in game.players if undoing.can_undo(player)]:
        undoing.undo(undoers[0])
        seen.append(["undo", undoers, views(undoing)])
    for seat, action in sequel:
        seen.append([[event.text for event in game.apply(seat, action)], views(game)])
    return json.loads(json.dumps(seen))


def found_in_a_fresh_process(cases, python=sys.executable):
    command = [python, str(Path(__file__))]
    done = subprocess.run(command, input=json.dumps(cases), stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


def _open(case):
    _last_checked.clear()  # So that each save has a Program that remembers nothing.
    try:
        return observe(Game.restore(case.save, limits=Limits(steps=case.steps)), case.sequel)
    except (FormatError, RuleError) as error:
        return str(error)


if __name__ == "__main__":
    json.dump([_open(Case(*case)) for case in json.load(sys.stdin)], sys.stdout)
