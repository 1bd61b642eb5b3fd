"""The goals of an exploration, and the shortest game met so far for each goal and each dead end."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

import attrs

from scnc.compiler.tools.exploring import Outline, Prospects, distance_name, program_with_distances
from scnc.compiler.tools.model import Ending, Model, Trigger
from scnc.dsl import syntax
from scnc.playtest.exploration.effort import Effort
from scnc.playtest.replaying import Step, place_of
from scnc.runtime import Game, RuleError
from scnc.runtime.inspection import peek, steps_to_peek
from scnc.runtime.position import PositionFacts
from scnc.runtime.stored.tables import is_internal

FAR = 10**15
_MOST_DEAD_ENDS = 20
_MOST_OUTLINES = 2000
_MOST_GAMES_KEPT = 8
_MOST_STEPS_FOR_A_DISTANCE = 50_000  # Steering works one out for every action that it tries.
_STEPS_FOR_FORECASTS = 1_500_000


@attrs.frozen(eq=False, repr=False)
class Line:
    """A game, how many actions led to it, and the last of them with the position in which it was taken."""

    game: Game
    length: int = 0
    earlier: Line | None = None
    step: Step | None = None

    def is_better_than(self, other: Line | None) -> bool:
        """Shorter. But a game of `simulate`'s rolls its own dice, and only seems short, so any other beats it."""
        return other is None or (self.game.dice != "host", self.length) < (other.game.dice != "host", other.length)

    @property
    def is_won(self) -> bool:
        outcome = self.game.outcome
        return outcome is not None and bool(outcome.winners)

    def from_the_start(self) -> list[Line]:
        lines = [self]
        while earlier := lines[-1].earlier:
            lines.append(earlier)
        return lines[::-1]


@attrs.define(eq=False)
class Goal:
    """`index` is a trigger's place in the Program. `proof` says how it is known to be impossible, if it is."""

    number: int
    symbol: Ending | Trigger
    index: int | None
    proof: Literal["rules", "start", "search"] | None = None
    is_switched_off: bool = False
    is_steered_for: bool = True
    found: Line | None = None

    @property
    def is_ruled_out(self) -> bool:
        return self.proof is not None or self.is_switched_off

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
    """`line` stops just before a "failure", and is None if that is in set-up. For the rest it ends where all is lost.

    `action` is the one that fails or that spoils the game, and `before` the position in which it is taken.
    """

    kind: Literal["failure", "endless", "unwinnable"]
    message: str
    line: Line | None
    before: Line | None = None
    player: str | None = None
    action: str | None = None
    place: str | None = None

    @property
    def rank(self) -> tuple[int, bool]:
        """The shortest is best, and then one that names its action."""
        return self.line.length if self.line else -1, self.action is None


class Findings:
    """Every action that exploring tries goes through `after`, so nothing that is met in passing is lost."""

    def __init__(self, model: Model, options: Mapping[str, object], effort: Effort) -> None:
        self.model, self.options, self.effort = model, options, effort
        self.goals = goals_of(model)
        self.program = program_with_distances(model, [goal.symbol for goal in self.goals])
        self.prospects = Prospects(model, _STEPS_FOR_FORECASTS)
        self.dead_ends: dict[str, DeadEnd] = {}
        self.too_late: DeadEnd | None = None  # Where the clock alone has left no victory, which is no fault.
        self.exhausted = False
        self.outlines: dict[Outline, Line] = {}  # The shortest way to each.
        self.won: deque[Line] = deque(maxlen=_MOST_GAMES_KEPT)
        self.unwon: deque[Line] = deque(maxlen=_MOST_GAMES_KEPT)

    def wanted(self) -> list[Goal]:
        return [goal for goal in self.goals if not goal.found and not goal.is_ruled_out]

    def start(self, seed: int, dice: Literal["seed", "host"] = "host") -> Line | None:
        self.effort.spend()
        try:
            return self._noted(Line(Game(self.program, seed, self.options, dice)))
        except RuleError as error:
            self.failed(error, None)
            return None

    def after(self, line: Line, player: str, action: str) -> Line | None:
        """None if a rule fails."""
        self.effort.spend()
        game = line.game.clone()
        try:
            game.apply(player, action)
        except RuleError as error:
            self.failed(error, line, player, action)
            return None
        return self._noted(Line(game, line.length + 1, line, (player, action)))

    def left_off(self, line: Line) -> None:
        """A game has been played as far as it will be."""
        (self.won if line.is_won else self.unwon).append(line)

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
        self.dead_end(DeadEnd("failure", error.message, line, line, player, action, place_of(error)))

    def dead_end(self, new: DeadEnd) -> None:
        key = new.place or new.kind
        known = self.dead_ends.get(key)
        if known is None and len(self.dead_ends) >= _MOST_DEAD_ENDS:
            return
        if known is None or new.rank < known.rank:
            self.dead_ends[key] = new

    def _noted(self, line: Line) -> Line:
        fired, over = line.game.fired, line.game.over
        for goal in self.goals:
            if (goal.index in fired or (over and goal.is_met(line.game))) and line.is_better_than(goal.found):
                goal.found = line
        position = PositionFacts(line.game)
        outline = self.prospects.outline(position)
        known = self.outlines.get(outline)
        is_news = line.is_better_than(known) if known else len(self.outlines) < _MOST_OUTLINES
        if is_news and self.prospects.can_forecast(position):
            self.outlines[outline] = line
        return line
