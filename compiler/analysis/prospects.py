"""What is left to happen from a position of a real game, for `scnc explore`."""

import copy
import functools
from collections.abc import Hashable, Sequence

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.budget import Budget, GaveUp
from scnc.compiler.analysis.forecast.resumed import Resumed, waits_for
from scnc.compiler.analysis.inspection import code_in
from scnc.compiler.analysis.outlook import STEPS, Goal, ways_to
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Ending, Model, Routine
from scnc.dsl import syntax
from scnc.dsl.source import Span
from scnc.runtime.engine.board import Change
from scnc.runtime.engine.geometry import Geometry
from scnc.runtime.position import PositionFacts
from scnc.runtime.stored import tables
from scnc.runtime.stored.values import CONTROLLER, GONE, HOLDER, KIND, STATUS

Outline = frozenset[Hashable]
_STEPS_TO_BEGIN = 1000  # What a forecast is charged for being set going, so that small ones are not free.


class Prospects:
    """All its forecasts draw on one budget of steps. Once that is spent, nothing more is proved."""

    def __init__(self, model: Model, steps: int) -> None:
        self.model, self.steps_left = model, steps
        self.victories = [ending for ending in model.endings if _can_name_a_winner(model, ending)]
        self._surveys: dict[tuple[Change, ...], Survey] = {}
        self._routines: dict[tuple[tables.Position, ...], list[Routine] | None] = {}

    def out_of_reach(self, position: PositionFacts, goals: Sequence[Goal]) -> list[Goal]:
        """The goals that no play can bring about from here on."""
        forecast = self._forecast(position, [goals])
        return [goal for goal in goals if goal not in forecast.record.reached] if forecast else []

    def endings_without_a_victory(self, position: PositionFacts) -> list[Ending] | None:
        """Those that may be left, if it is proved that no victory is. Otherwise None."""
        forecast = self._forecast(position, [[victory] for victory in self.victories])
        return [ending for ending in self.model.endings if ending in forecast.record.reached] if forecast else None

    def _forecast(self, position: PositionFacts, enough: Sequence[Sequence[Goal]]) -> Resumed | None:
        """A forecast at its fixed point. None if it reaches all of any one group of goals, or cannot be made."""
        running = self._running(position)
        if running is None or self.steps_left <= 0:
            return None
        allowed = min(STEPS, self.steps_left)
        forecast = Resumed(self._survey(position.changes), position, Budget(allowed))
        try:
            forecast.resume(running)
            forecast.stabilise()
            if any(map(forecast.record.reached.issuperset, enough)) or any(map(forecast.follow, enough)):
                return None
        except GaveUp:
            return None
        finally:
            self.steps_left -= allowed - forecast.budget.left + _STEPS_TO_BEGIN
        return forecast

    def is_switched_off(self, goal: Goal, position: PositionFacts) -> bool:
        """Whether its own condition has a part that the options and the settings alone make false."""
        survey = self._survey(())
        if any(isinstance(part, ir.End) and part.ending is goal for part in survey.instructions):
            return False  # An `end` line leads to an ending whatever its condition.
        forecast = Resumed(survey, position, Budget(STEPS))
        fixed = [[term for term in _terms(way) if _is_fixed(term)] for way in ways_to(self.model, goal)]
        try:
            return bool(fixed) and all(forecast.assume(ir.all_of(*terms), True, {}) is None for terms in fixed)
        except GaveUp:
            return False

    # Where play has paused

    def can_forecast(self, position: PositionFacts) -> bool:
        """Only between actions, when `play` and the routines that it runs are all that is under way."""
        return self._running(position) is not None

    def _running(self, position: PositionFacts) -> list[Routine] | None:
        places = position.paused_in
        if places not in self._routines:
            self._routines[places] = self._routines_at(places)
        return self._routines[places]

    def _routines_at(self, places: tuple[tables.Position, ...]) -> list[Routine] | None:
        """The Program's outermost procedure calls `play`. A phase or a sequence has one procedure round its body."""
        model, running = self.model, []
        if model.play is None or places[1:2] != (self._place(model.play.span),):
            return None
        caller, rest = model.play, places[2:]
        while rest:
            matches = [one for one in model.routines if self._places_of(one) == rest[: len(self._places_of(one))]]
            if len(matches) != 1 or not waits_for(code_in(caller), matches[0]) or matches[0].body is None:
                return None
            running.append(matches[0])
            caller, rest = matches[0].body, rest[len(self._places_of(matches[0])) :]
        return running if waits_for(caller.code, None) else None

    def _places_of(self, routine: Routine) -> tuple[tables.Position, ...]:
        assert routine.body is not None
        spans = [routine.body.span] if routine.role == "procedure" else [routine.span, routine.body.span]
        return tuple(map(self._place, spans))

    def _place(self, span: Span) -> tables.Position:
        file = next(index for index, module in enumerate(self.model.modules) if module.parsed.source is span.source)
        return tables.Position(file, *span.source.locate(span.start))

    # The position in brief

    def outline(self, position: PositionFacts) -> Outline:
        """What tends to decide whether a victory is left: the sorts of piece, the flags, what is used up, the map."""
        pieces = position.pieces
        left = (piece for piece in pieces if piece[STATUS] != GONE)
        facts: set[Hashable] = {(one[KIND], one[CONTROLLER], one[STATUS], one[HOLDER] is None) for one in left}
        for index, kind in self._outlined:
            stored = position.variables[index]
            for key, value in stored.items() if isinstance(stored, dict) else [(None, stored)]:
                if kind == "piece" and isinstance(value, int):
                    value = pieces[value][STATUS]
                facts.add((index, key, value == 0 if kind == "number" else value))
        return frozenset((*facts, *position.changes))

    @functools.cached_property
    def _outlined(self) -> list[tuple[int, str]]:
        """The place and the type of each variable that an outline shows."""
        model = self.model
        own = {variable for variable in model.variables if variable.role == "variable"}
        shown = {variable for variable in own if variable.type.name in ("flag", "number", *model.enums)}
        shown -= {lasting.stored for lasting in model.usage.lasting}
        shown |= {trigger.fired for trigger in model.triggers if trigger.once}
        return [
            (index, variable.type.name if variable in shown else "piece")
            for index, variable in enumerate(model.variables)
            if variable in shown or variable.role == "named piece"
        ]

    def _survey(self, changes: tuple[Change, ...]) -> Survey:
        if changes not in self._surveys:
            self._surveys[changes] = Survey(_with_map_changed(self.model, changes))
        return self._surveys[changes]


def _terms(condition: ir.Expr) -> tuple[ir.Expr, ...]:
    """What must all hold for a condition to, or for an ending to have any cases."""
    match condition:
        case ir.If(condition=test, then=then, otherwise=ir.EMPTY):
            return (*ir.conjuncts(test), *_terms(then))
        case ir.Collect(condition=test):
            return ir.conjuncts(test)
        case ir.ListOf():
            return ()
    return ir.conjuncts(condition)


def _is_fixed(term: ir.Expr) -> bool:
    """Whether it is made of options and constants."""
    plain = ir.Literal | ir.Named | ir.Absent | ir.Not | ir.Binary | ir.Variadic | ir.ItemInList | ir.ListOf | ir.At
    return all(
        part.variable.role == "option" if isinstance(part, ir.Var) else isinstance(part, plain)
        for part in ir.walk(term)
    )


def _can_name_a_winner(model: Model, ending: Ending) -> bool:
    outcome = ending.node.outcome
    names_losers = not isinstance(outcome, syntax.SharedOutcome) and outcome.fate == "loses"
    return ending.result == "victory" and not (names_losers and len(model.players) == 1)


def _with_map_changed(model: Model, changes: Sequence[Change]) -> Model:
    """A copy whose printed terrain, marks and hexsides are as play has left them."""
    if not changes:
        return model
    terrain, marks, sides = list(model.board.terrain), list(model.board.marks), list(model.board.sides)
    for what, is_present, feature, here, there in changes:
        if what == "terrain":
            terrain[here] = feature
        elif what == "mark":
            marks = [mark for mark in marks if mark != (here, feature)] + [tables.Mark(here, feature)] * is_present
        elif what == "side":
            others = [side for side in sides if side not in ((here, there, feature), (there, here, feature))]
            sides = others + [tables.Side(here, there, feature)] * is_present
    changed = copy.copy(model)
    changed.board = attrs.evolve(model.board, terrain=terrain, marks=marks, sides=sides)
    changed.geometry = Geometry(model.board.layers, terrain)
    return changed
