"""The property that optimised and plain code agree, whatever the optimised code has remembered."""

import itertools
import json
import random

from scnc.runtime import Game, Program
from support.generated.observing import attempt, built, legal_actions, require_same

GAMES = 2
DECISIONS = 24
_COLD_EVERY = 12


def check_optimised_and_plain_agree(text, games=GAMES, decisions=DECISIONS):
    """Compile a scenario both ways, and play the same random games with each. Raises AssertionError if they differ.

    The optimised Program is shared by all the games, so it is warm. Now and then it is also loaded afresh, and
    given the position with nothing remembered. Returns the actions that were played.
    """
    optimised, plain = built(text, analyse=False).require_program(), plain_program(text)
    played = []
    for seed in range(games):
        chance = random.Random(seed)
        warm, reference = Game(optimised, seed=seed), Game(plain, seed=seed)
        for number in range(1, decisions + 1):
            if reference.over:
                break
            rivals = {"warm": warm}
            if number % _COLD_EVERY == 0:
                rivals["cold"] = _cold_copy(warm, plain)
            seat = chance.choice(reference.to_act)
            actions = legal_actions(reference, seat)
            action = _pick(actions, chance)
            attempts = [action, *chance.sample(played, min(2, len(played)))]
            questions = _questions(plain, reference, chance)
            expected = _turn(reference, seat, attempts, questions)
            for name, rival in rivals.items():
                found = _turn(rival, seat, attempts, questions)
                require_same(expected, found, f"plain and {name} code, game {seed}, decision {number} ({action})")
            played.append(action)
    return played


def plain_program(text):
    """With no fast bodies, no profiles for movements, and no short cuts in the search for a legal action."""
    stored = json.loads(built(text, analyse=False, optimise=False).require_program().dumps())
    assert not any(function["fast"] for function in stored["functions"])
    for movement in stored["movements"]:
        movement |= {"profile": None, "free_steps": True}
    for action in stored["actions"]:
        for parameter in action["parameters"]:
            parameter["search"] = None
    return Program.loads(json.dumps(stored))


def _cold_copy(game, other_program):
    Program.loads(other_program.dumps())  # The runtime keeps the Program that it loaded last, with all it remembers.
    return Game.restore(game.save())


def _pick(actions, chance):
    """Each verb is as likely as any other, so that the many moves do not crowd out the rest."""
    if "done" in actions and chance.random() < 0.25:
        return "done"
    by_verb = [list(group) for _, group in itertools.groupby(actions, lambda action: action.split()[0])]
    return chance.choice(chance.choice(by_verb)) if by_verb else "done"


def _questions(program, game, chance):
    """Every value of a unit, or of a unit and a space. Half are asked of the same two, to meet what is remembered."""
    units = [piece["name"] for piece in game.view(None)["pieces"] if piece["family"] == "Unit"]
    subjects = [{"Unit": "Chief", "Space": "B2"}, {"Unit": chance.choice(units), "Space": chance.choice(["C2", "D1"])}]
    questions = []
    for value, words in itertools.product(program.describe()["values"], subjects):
        types = [parameter["type"] for parameter in value["parameters"]]
        if all(kind in words for kind in types):
            questions.append(f"{value['name']}({', '.join(words[kind] for kind in types)})")
    return questions


def _turn(game, seat, attempts, questions):
    """All that can be learnt at a decision, and from then making the first attempt."""
    action = attempts[0]
    seen = {
        "choices": attempt(game.choices, seat),
        "next choices": attempt(game.choices, seat, action.split()[0]),
        "legal actions": attempt(lambda: list(game.legal_actions(seat))),
    }
    seen |= {f"why not {text}": attempt(game.why_not, seat, text) for text in attempts}
    seen |= {question: attempt(game.value, seat, question) for question in questions}
    seen["apply"] = attempt(game.apply, seat, action)
    seen["to act"] = game.to_act
    seen |= {f"view of {player}": game.view(player) for player in game.players}
    return seen
