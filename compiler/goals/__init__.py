"""Works out from the rules alone how far a position is from each ending and trigger, for bots and `explore`."""

from collections.abc import Callable, Hashable, Sequence

import attrs

from scnc.compiler import ir, types
from scnc.compiler.goals.causes import Causes
from scnc.compiler.goals.distance import HOPELESS, Distance
from scnc.compiler.goals.terms import Terms, TooLarge, unknown_in
from scnc.compiler.goals.travel import Travel
from scnc.compiler.lower.units import Function
from scnc.compiler.model import Clause, Ending, Model, Trigger, Value
from scnc.dsl.source import Span

__all__ = ["HOPELESS", "distance_name", "heading_of", "with_distances"]

# Work is counted in nodes written. A goal that needs more is given fewer steps of foresight.
_WORK_FOR_CAUSES = 300_000
_WORK_FOR_A_GOAL = 30_000
_DEPTHS = (6, 3, 0)
_MOST_WAYS = 12
_STEP = 10  # What a step toward an ending is worth, beside a scenario's own advice.


class _Builder:
    def __init__(self, model: Model) -> None:
        self.terms = Terms(_WORK_FOR_CAUSES)
        self.made: dict[Hashable, Function | int] = {}
        self.causes, self.travel = Causes(model, self.terms), Travel(model)

    def function(self, span: Span, build: Callable[[Distance], Function]) -> Function | None:
        for depth in _DEPTHS:
            self.terms.work = _WORK_FOR_A_GOAL
            try:
                return build(Distance(self.causes, self.travel, span, depth, self.made))
            except TooLarge:
                continue
        return None

    def distance_to(self, goal: Ending | Trigger) -> Function | None:
        ways = [cause.way for cause in self.causes.of.get(goal, ())][:_MOST_WAYS]
        return self.function(goal.span, lambda far: far.function(far.nearest(ways)))


def _builder(model: Model) -> _Builder | None:
    try:
        return _Builder(model)
    except TooLarge:
        return None


def distance_name(number: int) -> str:
    return f"distance_to_goal_{number}"


def with_distances(model: Model, goals: Sequence[Ending | Trigger]) -> Model:
    """A copy with a value `distance_name(N)` for each goal. It is always 0 where the rules are too tangled."""
    builder, values = _builder(model), []
    for number, goal in enumerate(goals):
        made = builder and builder.distance_to(goal)
        base = Clause("", goal.span, goal.module, "base", [], amount=("call", made) if made else 0)
        values.append(Value(distance_name(number), goal.span, goal.module, [], types.NUMBER, base))
    return attrs.evolve(model, values=[*model.values, *values], variables=list(model.variables))


def heading_of(model: Model) -> Function | None:
    """A score that rises as a player nears a victory and as rivals do not.

    There is none if the last file with an ending, or a later one, gives advice of its own.
    """
    clauses = [*model.standing, *(clause for action in model.actions for clause in action.clauses)]
    advising = {clause.module for clause in clauses if clause.effect == "advice"}
    last = max((model.modules.index(ending.module) for ending in model.endings), default=None)
    if last is None or not model.play or advising.intersection(model.modules[last:]):
        return None
    builder = _builder(model)
    if builder is None:
        return None
    player, rival = builder.terms.fresh(), builder.terms.fresh()
    me = ir.local(player)
    won = builder.causes.of.get(model.built_in["winners"], ())
    ways = [cause.way.given(("in", me, cause.value[2])) for cause in won if not unknown_in(cause.value)]
    if any(ending.most_points for ending in model.endings):
        scoring = builder.causes.of.get(model.built_in["points"], ())
        ways += [cause.way.given(("eq", me, cause.subject)) for cause in scoring]
    # An ending that comes by itself, such as nightfall, gives nothing to head for.
    ways = [way for way in ways if not builder.terms.is_fixed((way.choices, way.conditions))][:_MOST_WAYS]

    def build(far: Distance) -> Function:
        own = far.function(attrs.evolve(far, player=me).nearest(ways), [player])
        other = ir.local(rival)
        rivals = ("sum", rival, ir.items(model.players), ("ne", other, me), ("call", own, other))
        hindered = ("div", ("mul", rivals, _STEP // 2), max(1, len(model.players) - 1))
        return far.function(("add", ("mul", ("call", own, me), -_STEP), hindered), [player])

    return builder.function(model.endings[0].span, build) if ways else None
