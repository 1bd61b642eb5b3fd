"""The two uses of the heuristic: a distance to each goal for `explore`, and a heading for bots."""

import copy
from collections.abc import Callable, Sequence

import attrs

from scnc.compiler import ir, types
from scnc.compiler.goals.causes import Causes, Way
from scnc.compiler.goals.dependencies import Dependencies
from scnc.compiler.goals.distance import HOPELESS, Estimator, Subgoals
from scnc.compiler.goals.stakes import ways_to_win
from scnc.compiler.goals.terms import Rewriter, TooLarge
from scnc.compiler.goals.travel import Travel
from scnc.compiler.model import Clause, Effect, Ending, Model, Trigger, Value
from scnc.compiler.units import Function
from scnc.dsl.source import Span

# Work is counted in instructions written. A goal that needs more is given fewer steps of foresight.
_WORK_FOR_CAUSES = 300_000
_WORK_FOR_A_GOAL = 30_000
_DEPTHS = (6, 3, 0)
_MOST_WAYS = 12
_STEP = 10  # What a step toward an ending is worth, beside a scenario's own advice.


def distance_name(number: int) -> str:
    return f"distance_to_goal_{number}"


def with_distances(model: Model, goals: Sequence[Ending | Trigger]) -> Model:
    """A copy with a value `distance_name(N)` for each goal. It is always 0 where the rules are too tangled."""
    try:
        builder = Estimates(model)
    except TooLarge:
        builder = None
    extended = copy.copy(model)
    extended.values = list(model.values)
    extended.variables = list(model.variables)  # Lowering adds its own.
    for number, goal in enumerate(goals):
        function = builder.distance_to(goal) if builder else None
        amount = ir.CallFunction(function, ()) if function else ir.Number(0)
        base = Clause("", goal.span, goal.module, Effect.BASE, [], amount=amount)
        extended.values.append(Value(distance_name(number), goal.span, goal.module, [], types.NUMBER, base))
    return extended


class Estimates:
    """What all the goals of one scenario share."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.rewriter = Rewriter(_WORK_FOR_CAUSES)
        self.dependencies = Dependencies()
        self.causes = Causes(model, self.rewriter)
        self.travel = Travel(model)
        self.subgoals: Subgoals = {}

    def distance_to(self, goal: Ending | Trigger) -> Function | None:
        ways = [cause.way for cause in self.causes.of(goal)][:_MOST_WAYS]
        return self._within_budget(goal.span, lambda estimator: estimator.function(estimator.nearest(ways)))

    def heading(self) -> Function | None:
        """A score that rises as a player nears a victory and as rivals do not."""
        players = self.model.players
        player, rival = ir.Local(self.rewriter.fresh_slot()), ir.Local(self.rewriter.fresh_slot())
        ways = self._ways_to_win(player)
        if not ways:
            return None

        def build(estimator: Estimator) -> Function:
            distance = estimator.function(attrs.evolve(estimator, player=player).nearest(ways), [player.slot])
            own = ir.CallFunction(distance, (player,))
            # A rival with no hope has no less as the chain of causes grows, or shortening it would seem to help them.
            theirs = ir.Min(ir.list_of(ir.CallFunction(distance, (rival,)), ir.Number(HOPELESS)))
            rivals = ir.Sum(rival.slot, ir.members(players), ir.Ne(rival, player), theirs)
            progress = ir.Mul(own, ir.Number(-_STEP))
            # The average rival's distance counts half as much as the player's own.
            hindrance = ir.Div(ir.Mul(rivals, ir.Number(_STEP // 2)), ir.Number(max(1, len(players) - 1)))
            return estimator.function(ir.Add((progress, hindrance)), [player.slot])

        return self._within_budget(self.model.endings[0].span, build)

    def _ways_to_win(self, player: ir.Local) -> list[Way]:
        """Those to an outright victory if there are any, and otherwise those to points."""
        ways = [self._once_claimed(way, player) for way in ways_to_win(self.model, self.causes, player)]
        # An ending that comes by itself, such as nightfall, gives nothing to head for.
        ways = [way for way in ways if not self.dependencies.is_static(*way.expressions())]
        if not ways and any(ending.most_points for ending in self.model.endings):
            scoring = self.causes.of(self.model.built_in.points)
            ways = [cause.way.given(ir.Eq(player, cause.subject)) for cause in scoring]
        return [way for way in ways if not self.dependencies.is_static(*way.expressions())][:_MOST_WAYS]

    def _once_claimed(self, way: Way, player: ir.Local) -> Way:
        """Where a piece's owner wins and owners change, a neutral piece is taken to be anyone's."""
        *conditions, is_winner = way.conditions
        if not self.causes.of(ir.PieceField.OWNER):
            return way
        for part in ir.walk(is_winner):
            if isinstance(part, ir.Field) and part.field == ir.PieceField.OWNER:
                claimant = ir.If(ir.Eq(part, ir.Named(self.model.nobody)), player, part)
                return attrs.evolve(way, conditions=(*conditions, ir.replaced(is_winner, part, claimant)))
        return way

    def _within_budget(self, span: Span, build: Callable[[Estimator], Function]) -> Function | None:
        """What `build` makes at the greatest depth that the budget allows."""
        for depth in _DEPTHS:
            self.rewriter.work_left = _WORK_FOR_A_GOAL
            estimator = Estimator(
                self.rewriter, self.dependencies, self.causes, self.travel, self.subgoals, span, depth
            )
            try:
                return build(estimator)
            except TooLarge:
                continue
        return None
