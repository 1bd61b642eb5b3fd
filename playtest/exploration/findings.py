"""The goals of an exploration, and the shortest game met so far for each goal and each dead end."""

import time
from collections.abc import Mapping
from contextlib import suppress

import attrs

from scnc.compiler.tools.exploring import distance_name, has_shuffles, program_with_distances
from scnc.compiler.tools.model import Ending, Model, Trigger
from scnc.dsl import syntax
from scnc.playtest.replaying import place_of
from scnc.runtime import Game, RuleError
from scnc.runtime.inspection import peek, steps_to_peek
from scnc.runtime.stored.tables import is_internal

FAR = 10**15
_MOST_DEAD_ENDS = 20
_MOST_STEPS_FOR_A_DISTANCE = 50_000  # Steering works one out for every action that it tries.


class OutOfTime(Exception):
    pass


@attrs.frozen
class Line:
    """A game, and how many actions led to it."""

    game: Game
    length: int = 0


@attrs.define(eq=False)
class Goal:
    """`index` is a trigger's place in the Program."""

    number: int
    symbol: Ending | Trigger
    index: int | None
    impossible: bool = False
    is_steered_for: bool = True
    found: Line | None = None

    def is_met(self, game: Game) -> bool:
        if self.index is not None:
            return self.index in game.fired
        return game.outcome is not None and self.symbol.name in game.outcome.endings


def goals_of(model: Model) -> list[Goal]:
    symbols: list[tuple[Ending | Trigger, int | None]] = [(ending, None) for ending in model.endings]
    for index, trigger in enumerate(model.triggers):
        if isinstance(trigger.node, syntax.Trigger) and not is_internal(trigger.name):
            symbols.append((trigger, index))
    return [Goal(number, *entry) for number, entry in enumerate(symbols)]


@attrs.frozen
class DeadEnd:
    """Where a rule fails on `action`, or from where no ending can be reached. `line` is None in set-up."""

    message: str
    line: Line | None
    place: str | None = None
    player: str | None = None
    action: str | None = None


class Findings:
    """Every action that exploring tries goes through `after`, so nothing that is met in passing is lost."""

    def __init__(self, model: Model, options: Mapping[str, object], seconds: float) -> None:
        self.deadline, self.options = time.monotonic() + seconds, options
        self.goals = goals_of(model)
        self.program = program_with_distances(model, [goal.symbol for goal in self.goals])
        self.dead_ends: dict[str, DeadEnd] = {}
        self.tried = 0
        self.exhausted = False
        self.has_shuffles = has_shuffles(model)

    def wanted(self) -> list[Goal]:
        return [goal for goal in self.goals if not goal.found and not goal.impossible]

    def start(self, seed: int) -> Line | None:
        try:
            return self._noted(Line(Game(self.program, seed, self.options, "host")))
        except RuleError as error:
            self.failed(error, None)
            return None

    def after(self, line: Line, player: str, action: str) -> Line | None:
        """None if a rule fails."""
        if time.monotonic() > self.deadline:
            raise OutOfTime
        self.tried += 1
        game = line.game.clone()
        try:
            game.apply(player, action)
        except RuleError as error:
            self.failed(error, line, player, action)
            return None
        return self._noted(Line(game, line.length + 1))

    def drop_costly_distances(self, game: Game) -> None:
        """Where every unit could score off every other, whole games take less time than a few steered moves."""
        for goal in self.goals:
            with suppress(RuleError):
                name = distance_name(goal.number)
                peek(game, name)  # The first time also pays for searches of the map that are then remembered.
                goal.is_steered_for = steps_to_peek(game, name) <= _MOST_STEPS_FOR_A_DISTANCE

    def distance(self, game: Game, goal: Goal) -> int:
        if goal.is_met(game):
            return -1
        if not goal.is_steered_for:
            return FAR if game.over else 0
        try:
            return FAR if game.over else int(peek(game, distance_name(goal.number)))
        except RuleError:
            return FAR - 1  # The estimate tried a rule out of turn, which is no fault of the scenario's.

    def failed(self, error: RuleError, line: Line | None, player: str | None = None, action: str | None = None) -> None:
        self.dead_end(DeadEnd(error.message, line, place_of(error), player, action))

    def dead_end(self, new: DeadEnd) -> None:
        key = new.place or new.message
        known = self.dead_ends.get(key)
        if known is None and len(self.dead_ends) >= _MOST_DEAD_ENDS:
            return
        if known is None or (known.line and new.line and new.line.length < known.line.length):
            self.dead_ends[key] = new

    def _noted(self, line: Line) -> Line:
        fired, over = line.game.fired, line.game.over
        for goal in self.goals:
            shorter = goal.found is None or line.length < goal.found.length
            if shorter and (goal.index in fired or (over and goal.is_met(line.game))):
                goal.found = line
        return line
