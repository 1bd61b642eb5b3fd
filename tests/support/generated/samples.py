"""The property that a seat cannot tell a game from its own sample of it, whose secrets are all different.

That tests both ways at once. A channel that reads a secret answers differently in the sample, and so does one that
the sample has got wrong.
"""

import json
import random

from scnc.playtest.bots import random_action
from scnc.runtime import Game
from support.generated.observing import attempt, legal_actions, require_same

_ACTIONS_TRIED = 3


def positions(program, seed, decisions):
    """Each position of a random game."""
    game, chance = Game(program, seed=seed), random.Random(seed)
    while len(game.history) < decisions and not game.over:
        yield game.clone()
        seat = chance.choice(game.to_act)
        game.apply(seat, random_action(game, seat, chance))


def check_samples_are_alike(program, seed, decisions, every=1):
    """Raises AssertionError if a seat can tell, now or after anything that it can undo, or if a sample fails."""
    chance = random.Random(seed)
    for game in list(positions(program, seed, decisions))[::every]:
        for seat in game.players:
            twin = game.sample(seat, chance.getrandbits(32))
            where = f"to {seat}, after {[str(action) for _, action in game.history]}, a game and its sample"
            require_same(asked(game, seat), asked(twin, seat), where)
            actions = legal_actions(game, seat)
            for action in chance.sample(actions, min(_ACTIONS_TRIED, len(actions))):
                require_same(_for_free(game, seat, action), _for_free(twin, seat, action), f"{where}, by {action},")
            _play_on(Game.restore(twin.save()), chance)


def _for_free(game, seat, action):
    game = game.clone()
    cursor = game.news(seat)["cursor"]
    events = game.apply(seat, action)
    if not game.can_undo(seat):
        return {"can undo": False}
    seen = {"events": [event.to_json() for event in events], "view": game.view(seat)}
    return {"can undo": True, **seen, "changes": game.news(seat, cursor)["changes"]}


def _play_on(game, chance):
    for _ in range(4):
        if not game.over:
            game.apply(game.to_act[0], random_action(game, game.to_act[0], chance))


def asked(game, seat):
    """All that a seat can ask for but the log. It tries every kind, and the latest names of hidden pieces."""
    decision, described = game.decision(seat), game.program.describe()
    seen = {"view": game.view(seat), "decision": decision and decision.to_json(), "actions": legal_actions(game, seat)}
    words = [f"Hidden{number + 1}" for number in range(game._state.named.get("Hidden", 0))[-12:]]
    words += [*game.program._rules.members["Kind"], *game.players]
    verbs = game.choices(seat)
    for begun in ("", *verbs, *seen["actions"][:3]):
        seen[f"menu {begun}"] = attempt(game.menu, seat, begun)
    for word in words:
        for verb in verbs:
            seen[f"why not {verb} {word}"] = attempt(game.why_not, seat, f"{verb} {word}")
        for value in described["values"]:
            if len(value["parameters"]) == 1:
                seen[f"{value['name']}({word})"] = attempt(game.explain, seat, f"{value['name']}({word})")
    saved = json.loads(game.sample(seat, 0).save())
    del saved["program"]
    return seen | {"sample": saved}
