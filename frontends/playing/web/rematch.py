"""Begins a game again, under the same rules or new ones."""

from scnc.runtime import Game, IllegalAction, Program, RuleError


def afresh(old: Game, program: Program, seed: int | None) -> Game:
    """A game with the old one's dice, and with those of its options that were changed from their defaults."""
    start = old if old.seed is None else old.restarted()
    offered = program.describe()["options"]
    defaults = {option["name"]: option["default"] for option in old.program.describe()["options"]}
    changed = {name: value for name, value in start.view(None)["options"].items() if value != defaults[name]}
    options = {option["name"]: changed[option["name"]] for option in offered if option["name"] in changed}
    return Game(program, seed, options, old.dice)


def replayed(old: Game, program: Program) -> tuple[Game, str | None]:
    """The old game under new rules as far as they allow it, and which action they refuse and why, if any."""
    game, history = afresh(old, program, old.seed), old.history
    for number, (seat, action) in enumerate(history, 1):
        try:
            game.apply(seat, action)
        except IllegalAction as refusal:
            why = "\n".join(f"No: {reason}" for reason in refusal.reasons)
        except RuleError as error:
            why = f"A rule failed at {error}"
        else:
            continue
        return game, f"Action {number} of {len(history)}, by {seat}: {action}\n{why}"
    return game, None
