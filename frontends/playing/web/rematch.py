"""Begins a game again, under the same rules or new ones."""

from collections.abc import Mapping, Sequence
from typing import Literal

from scnc.runtime import Game, IllegalAction, Program, RuleError


def changed_options(game: Game) -> dict[str, object]:
    """Those that it began with, if they were not the defaults."""
    start = game if game.seed is None else game.restarted()
    defaults = {option["name"]: option["default"] for option in game.program.describe()["options"]}
    return {name: value for name, value in start.view(None)["options"].items() if value != defaults[name]}


def begun(program: Program, seed: int | None, options: Mapping[str, object], dice: Literal["seed", "host"]) -> Game:
    """A game with as many of these options as the Program still has."""
    offered = (option["name"] for option in program.describe()["options"])
    return Game(program, seed, {name: options[name] for name in offered if name in options}, dice)


def afresh(old: Game, program: Program, seed: int | None) -> Game:
    """A game with the old one's dice, and with those of its options that were changed from their defaults."""
    return begun(program, seed, changed_options(old), old.dice)


def replayed(old: Game, program: Program) -> tuple[Game, str | None]:
    """The old game under new rules as far as they allow it, and which action they refuse and why, if any."""
    return played_again(afresh(old, program, old.seed), old.history)


def played_again(game: Game, history: Sequence[tuple[str, str]]) -> tuple[Game, str | None]:
    """Like `replayed`, for a game at its start and the actions of another."""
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
