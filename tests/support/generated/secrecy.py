"""The property that two games which differ only in a secret are alike to the other seats.

The rules may tell a secret on purpose, in answer to an action. What they may not do is tell it for free: by an action
that can be undone or that fails, or by any channel while the view, the events and the decision say nothing.
"""

import json

from scnc.compiler.pipeline import build
from scnc.runtime import Game, IllegalAction, RuleError, guidance
from support.generated.observing import attempt, legal_actions, require_same

PROBER = "Red"
_READERS = (PROBER, None)
_KEEPERS = ("Blue", "chance")
_MOST_ACTIONS = 6
_WRONG_ACTIONS = ("probe 3", "rest", "respond", "done")


def check_secret_is_kept(text, dice="host"):
    """Compile a scenario, and raise AssertionError if it leaks its secret with no warning that it might.

    Returns whether it has such a warning.
    """
    compilation = build(None, text)
    program = compilation.require_program()
    if any(problem.code.startswith("secret-") for problem in compilation.diagnostics):
        return True
    _compare(*twin_games(program, dice), ())
    return False


def twin_games(program, dice="host"):
    """Two games that part at the first real choice of Blue or the dice."""
    game = Game(program, seed=1, dice=dice)
    while True:
        if PROBER in game.to_act and not game.history and dice == "seed" and "Blue" not in game.to_act:
            return game, _with_other_dice(game)
        keeper = next(seat for seat in game.to_act if seat in _KEEPERS)
        first, *others = legal_actions(game, keeper)
        twin = game.clone()
        game.apply(keeper, first)
        if others:
            twin.apply(keeper, others[0])
            return game, twin


def _with_other_dice(game):
    """The first game whose seeded dice, which were rolled before anyone acted, told Blue something else."""
    twins = (Game(game.program, seed=seed) for seed in range(2, 30))
    return next(twin for twin in twins if twin.events("Blue") != game.events("Blue"))


def _compare(game, twin, played):
    """The games must be alike now, and after each action unless it pays for what it learns."""
    where = f"after {list(played)}, the two games"
    require_same(_told(game), _told(twin), where)
    require_same(_asked(game), _asked(twin), where)
    if game.over or len(played) == _MOST_ACTIONS:
        return
    seat = PROBER if PROBER in game.to_act else game.to_act[0]
    possible = legal_actions(twin, seat)
    for action in legal_actions(game, seat):
        if action not in possible:  # Blue's own choices may depend on the secret.
            continue
        after, twin_after = game.clone(), twin.clone()
        cursors = {reader: after.news(reader)["cursor"] for reader in _READERS}
        assert cursors == {reader: twin_after.news(reader)["cursor"] for reader in _READERS}, (
            f"{where} differ in cursor"
        )
        failure, twin_failure = _failure(after, seat, action), _failure(twin_after, seat, action)
        if seat == PROBER:
            require_same({f"how {action} fails": failure}, {f"how {action} fails": twin_failure}, where)
        if failure or twin_failure:
            continue
        is_free = after.can_undo(PROBER) or twin_after.can_undo(PROBER)
        if is_free or _told(after) == _told(twin_after):
            require_same(_news(after, cursors), _news(twin_after, cursors), f"{where}, by {action},")
            _compare(after, twin_after, (*played, action))


def _failure(game, seat, action):
    try:
        game.apply(seat, action)
    except (IllegalAction, RuleError) as failure:
        return f"{type(failure).__name__}: {failure}"
    return None


def _news(game, cursors):
    return {f"news of {reader}": json.dumps(game.news(reader, cursor)) for reader, cursor in cursors.items()}


def _told(game):
    """The channels by which the rules tell a player things."""
    decision = game.decision(PROBER)
    told = {"decision": decision and decision.to_json(), "legal actions": legal_actions(game, PROBER)}
    for seat in _READERS:
        told[f"view of {seat}"] = game.view(seat)
        told[f"events of {seat}"] = [event.to_json() for event in game.events(seat)]
    return {name: json.dumps(seen) for name, seen in told.items()}


def _asked(game):
    """All else that the prober can ask for."""
    actions = legal_actions(game, PROBER)
    seen = {"can_undo": game.can_undo(PROBER), "choices": attempt(game.choices, PROBER)}
    seen["menu"] = attempt(game.menu, PROBER)
    seen |= {f"foresight of {action}": repr(guidance.foresee(game, PROBER, action)) for action in actions}
    for action in (*actions, *_WRONG_ACTIONS):
        seen[f"choices after {action}"] = attempt(game.choices, PROBER, action.split()[0])
        seen[f"menu after {action}"] = attempt(game.menu, PROBER, action.split()[0])
        seen[f"why_not {action}"] = attempt(game.why_not, PROBER, action)
        seen[f"preview {action}"] = attempt(game.preview, PROBER, action)
    for question in _questions(game.program):
        seen[f"explain {question}"] = attempt(game.explain, PROBER, question)
        seen[f"value {question}"] = attempt(game.value, PROBER, question)
    for seed in range(2):
        seen[f"sample {seed}"] = attempt(_sample, game, seed)
    return seen


def _questions(program):
    plain = [value["name"] for value in program.describe()["values"] if not value["parameters"]]
    return [*plain, "may_stand(Runner, B1)"]


def _sample(game, seed):
    """A sample's save, less the Program that ends it."""
    return game.sample(PROBER, seed).save().replace(game.program.dumps(), "")
