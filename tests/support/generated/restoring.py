"""The property that any save opens in a fresh process, and plays on as it would have.

Run as a module, this is that process: it reads cases from standard input, and writes what it finds in each.
"""

import contextlib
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
_ATTEMPTS = 20
_FEWEST_STEPS = 500


class Case(NamedTuple):
    save: str
    steps: int
    sequel: list


def tight_cases(stored, seed, decisions, every, spare=0):
    """Saves of a random game, played with about the least budget that will do, and what should be found in each."""
    history, steps = _rehearsal(Program.loads(stored), seed, decisions)
    while True:
        try:
            positions = _played(Program.loads(stored, limits=Limits(steps=steps)), seed, history)
            sequels = [(positions[at], history[at : at + _SEQUEL]) for at in range(len(history), -1, -every)]
            return [
                (Case(position.save(), steps + spare, sequel), _persevere(observe, position, sequel))
                for position, sequel in sequels
            ]
        except RuleError as error:  # The game that was never saved must get through its sequels too.
            assert error.code == "out-of-steps"
            steps += steps // 4  # What goes uncounted shrinks with the budget.


def _played(program, seed, history):
    """The game before each action and after the last."""
    game = _persevere(Game, program, seed)
    positions = [game.clone()]
    for seat, action in history:
        _persevere(game.apply, seat, action)
        positions.append(game.clone())
    return positions


def _persevere(call, *arguments):
    """A call that runs out of steps leaves the caches warmer, so it may do better the next time."""
    for _ in range(_ATTEMPTS):
        with contextlib.suppress(RuleError):
            return call(*arguments)
    return call(*arguments)


def _rehearsal(program, seed, decisions):
    """The actions of a random game, and the most that any is charged when it is played a second time."""
    game, chance = Game(program, seed=seed), random.Random(seed)
    least_left = Game(program, seed=seed)._state.fuel
    with contextlib.suppress(RuleError):
        while len(game.history) < decisions and not game.over:
            seat = chance.choice(game.to_act)
            action, before = random_action(game, seat, chance), game._state
            game.clone().apply(seat, action)
            game.apply(seat, action)
            least_left = min(least_left, before.fuel, game._state.fuel)
    return [(seat, str(action)) for seat, action in game.history], max(Limits().steps - least_left, _FEWEST_STEPS)


def observe(game, sequel):
    """The views now, after each undo that is allowed, and after each action of the sequel."""

    def views(game):
        return [game.view(player) for player in game.players]

    seen, undoing, game = [views(game)], game.clone(), game.clone()
    while undoers := [player for player in game.players if undoing.can_undo(player)]:
        undoing.undo(undoers[0])
        seen.append(["undo", undoers, views(undoing)])
    for seat, action in sequel:
        seen.append([[event.text for event in game.apply(seat, action)], views(game)])
    return json.loads(json.dumps(seen))


def found_in_a_fresh_process(cases):
    command = [sys.executable, str(Path(__file__))]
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
