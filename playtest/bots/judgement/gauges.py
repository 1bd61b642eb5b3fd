"""What one Program tells a bot: the derived values, and the shapes of its actions."""

import statistics
import weakref
from collections.abc import Mapping
from typing import cast

import attrs

from scnc.runtime import Game, Program
from scnc.runtime.inspection import Position, position
from scnc.runtime.stored import tables
from scnc.runtime.stored.judgement import TERMS, USUAL, Gauge, weight_name
from scnc.runtime.stored.values import Value

Weights = Mapping[str, float]  # By term. The usual weight is 1.


@attrs.frozen
class Verb:
    name: str
    is_order: bool  # Whether it names a piece, and then something for it to do.
    has_set: bool
    ends_in_space: bool
    movement: int | None  # The one that takes the piece to that space.
    is_advised: bool


class Gauges:
    """Nothing here depends on the position that it was made from."""

    def __init__(self, start: Position) -> None:
        program = start.rules.tables
        self._functions = {value.name: value.function for value in program.values}
        self.is_in_use = bool(self.number(start, Gauge.IN_USE))
        self.named_terms = [term.name for term in TERMS if weight_name(term.name) in self._functions]
        self.heading = program.heading if self.number(start, Gauge.ERRANDS) else None
        self.verbs = [_verb(program, action) for action in program.actions]
        self.movements = list(dict.fromkeys(verb.movement for verb in self.verbs if verb.movement is not None))
        names = cast("tuple[str, ...]", start.evaluate(self._functions[Gauge.RECRUITING]))
        # The actions with which a piece raises another.
        self.recruiting = [index for index, verb in enumerate(self.verbs) if verb.is_order and verb.name in names]
        decks = {pile.family for pile in program.piles if pile.discards is not None}
        self.cards = {index for index, kind in enumerate(program.kinds) if kind.family in decks}
        kinds = range(len(program.kinds))
        strengths = [0 if kind in self.cards else self.number(start, Gauge.STRENGTH, kind) for kind in kinds]
        average = statistics.fmean([strength for strength in strengths if strength] or [1])
        self.strengths = [strength / average for strength in strengths]
        self.variables = [index for index, variable in enumerate(program.variables) if variable.role == "variable"]
        self.stocks = self._variables_like(program, "number", "Player")
        self.troops = self._variables_like(program, "number", "space")
        self.rulers = next(iter(self._variables_like(program, "Player", "space")), None)

    def _variables_like(self, program: tables.Tables, kind: str, key: str) -> list[int]:
        variables = program.variables
        return [index for index in self.variables if (variables[index].type, variables[index].keys) == (kind, (key,))]

    def number(self, at: Position, gauge: str, *arguments: Value) -> int:
        """0 if a rule fails, as one may when it is tried out of turn."""
        return cast("int | None", at.evaluate(self._functions[gauge], *arguments)) or 0

    def objectives(self, at: Position) -> tuple[int, ...]:
        return cast("tuple[int, ...] | None", at.evaluate(self._functions[Gauge.OBJECTIVES])) or ()

    def weights(self, at: Position, seat: int, given: Mapping[str, int]) -> Weights:
        written = {term: self.number(at, weight_name(term), seat) for term in self.named_terms}
        percentages = {term.name: USUAL for term in TERMS} | written | dict(given)
        return {term: max(0, percentage) / USUAL for term, percentage in percentages.items()}


def _verb(program: tables.Tables, action: tables.Action) -> Verb:
    parameters = action.parameters
    is_order = len(parameters) > 1 and parameters[0].type == "piece"
    movement = parameters[-1].movement if is_order else None
    return Verb(
        action.name,
        is_order,
        has_set=any(parameter.is_set for parameter in parameters),
        ends_in_space=bool(parameters) and parameters[-1].type == "space",
        movement=movement if movement is not None and program.movements[movement].arity == 1 else None,
        is_advised=action.advice is not None,
    )


_gauges: weakref.WeakKeyDictionary[Program, Gauges | None] = weakref.WeakKeyDictionary()


def gauges_of(game: Game) -> Gauges | None:
    """None for a Program that was built to be played on its advice, or by release 1.0."""
    if game.program not in _gauges:
        start = position(game)
        has_them = {value.name for value in start.rules.tables.values}.issuperset(Gauge)
        _gauges[game.program] = Gauges(start) if has_them else None
    return _gauges[game.program]
