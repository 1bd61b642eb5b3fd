"""What the bots and `explore` share: the starts of actions, trying one out, and judging the position."""

import random
import weakref
from collections.abc import Iterable
from contextlib import suppress

import attrs

from scnc.playtest.bots.judgement import Ledger, gauges_of
from scnc.runtime import Game, Program, RuleError
from scnc.runtime.inspection import position

VICTORY = 10**9
_POINT = 100


@attrs.frozen
class Verbs:
    """The names of the actions that give one piece an order, and of those that take a set."""

    orders: frozenset[str]
    sets: frozenset[str]


_verbs: weakref.WeakKeyDictionary[Program, Verbs] = weakref.WeakKeyDictionary()


def verbs(program: Program) -> Verbs:
    if program not in _verbs:
        actions = [(action["name"], action["parameters"]) for action in program.describe()["actions"]]
        _verbs[program] = Verbs(
            frozenset(name for name, parts in actions if len(parts) > 1 and parts[0]["type"] == "piece"),
            frozenset(name for name, parts in actions if any(part["set"] for part in parts)),
        )
    return _verbs[program]


def orders_among(game: Game, player: str, words: Iterable[str]) -> list[str]:
    """Each verb that gives a piece an order, with each piece that can take it."""
    orders = verbs(game.program).orders
    return [f"{word} {piece}" for word in words if word in orders for piece in game.choices(player, word)]


def heading(game: Game, player: str) -> int | None:
    try:
        return game.heading(player)
    except RuleError:
        return None  # The estimate tried a rule out of turn, which is no fault of the scenario's.


def worth(game: Game, player: str) -> float:
    """How well things stand for a player: the result, or else judgement, or else the advice and the heading."""
    if outcome := game.outcome:
        points = _POINT * outcome.points.get(player, 0)
        if player in outcome.winners:
            return points + VICTORY
        return points if outcome.result == "draw" else points - VICTORY
    if (gauges := gauges_of(game)) and gauges.is_in_use:
        now, seat = position(game), game.players.index(player)
        return Ledger(gauges, seat, gauges.weights(now, seat, {})).standing(now)
    return (game.advice(player) or 0) + (heading(game, player) or 0)


def can_judge(game: Game, player: str) -> bool:
    """Whether `worth` tells positions apart well before the end."""
    gauges = gauges_of(game)
    return (gauges is not None and gauges.is_in_use) or game.advice(player) is not None


def after(game: Game, player: str, action: str) -> Game:
    """A rule that fails is left for the real game to meet, where a save can show it."""
    twin = game.clone()
    with suppress(RuleError):
        twin.apply(player, action)
    return twin


def completed(game: Game, player: str, begun: str, chance: random.Random, haste: float) -> str:
    """Some legal action that starts so. `haste` is the chance of closing a set whenever it may be closed."""
    while words := game.choices(player, begun):
        others = [word for word in words if word != "]"]
        closing = not others or (len(others) < len(words) and chance.random() < haste)
        begun += " ]" if closing else f" {chance.choice(others)}"
    return begun
