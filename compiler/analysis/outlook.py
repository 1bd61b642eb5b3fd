"""One forecast of a scenario, as the analyses read it."""

import functools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.budget import Budget, GaveUp
from scnc.compiler.analysis.forecast.domain import PieceClass
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.record import Record
from scnc.compiler.analysis.forecast.review import Review, review
from scnc.compiler.analysis.inspection import pieces_named
from scnc.compiler.analysis.survey import Survey, is_ending
from scnc.compiler.model import Ending, Member, Model, Trigger, Variable

Goal = Ending | Trigger
# The work allowed to a forecast, and to one question put to it afterwards. Past it, nothing is proved.
STEPS, QUESTION_STEPS = 400_000, 100_000


@attrs.frozen
class Outlook:
    """In `free`, every move leads anywhere. `stuck` has followed each piece to its limits without meeting `barred`.

    `review` goes over `free` again, with time and quantities in mind.
    """

    survey: Survey
    free: Interpreter
    stuck: Interpreter | None = None
    barred: tuple[Goal, ...] = ()
    cut_short: bool = False
    review: Review | None = None
    unproved: frozenset[Goal] = frozenset()  # Those of `barred` that a rule set's retreats might lead to.

    @property
    def record(self) -> Record:
        """The closest account of what can be reached, and of which ways each `if` can go."""
        return self.review.record if self.review else self.free.record

    def is_possible(self, goal: Goal) -> bool:
        return goal in self.record.reached and (goal not in self.barred or goal in self.unproved)

    @functools.cached_property
    def roughly(self) -> "Outlook | None":
        """What release 1.0 foresaw. Its files must still compile, so only what this rules out may be an error."""
        return _forecast(self.survey, is_rough=True, heeds_pushes=True)

    @contextmanager
    def questioning(self) -> Iterator[None]:
        """Give `free` a fresh budget, and leave the block quietly when that is spent."""
        self.free.budget = Budget(QUESTION_STEPS)
        with suppress(GaveUp):
            yield


def goals_of(survey: Survey) -> list[Goal]:
    own = [trigger for trigger in survey.model.triggers if survey.owns(trigger.span) and not is_ending(trigger)]
    return [*survey.model.endings, *own]


def ways_to(model: Model, goal: Goal) -> list[ir.Expr]:
    """A goal's own condition, if it has one."""
    if isinstance(goal, Trigger):
        return [goal.clause.condition]
    if goal.cases is not None:
        return [goal.cases]
    return [trigger.clause.condition for trigger in model.triggers if trigger.clause.node is goal.node]


def is_among(named: Iterable[Member | Variable]) -> Callable[[PieceClass], bool]:
    keys = {symbol.index if isinstance(symbol, Member) else symbol.name for symbol in named}
    return lambda piece: piece.kind in keys or piece.name in keys


def leading_pieces(survey: Survey) -> Callable[[PieceClass], bool]:
    """Those that triggers and endings speak of are the likeliest to matter."""
    conditions = [trigger.clause.condition for trigger in survey.model.triggers]
    conditions += [ending.cases for ending in survey.model.endings if ending.cases is not None]
    return is_among(pieces_named(conditions))


def glance(survey: Survey) -> Outlook | None:
    """A quick forecast, which does not follow pieces over the map."""
    free = Interpreter(survey, Budget(QUESTION_STEPS))
    try:
        free.begin()
        free.finish()
    except GaveUp:
        return None
    return Outlook(survey, free)


def look_ahead(survey: Survey) -> Outlook | None:
    """None if the scenario is too much to forecast."""
    if (seen := _forecast(survey, is_rough=False, heeds_pushes=False)) is None:
        return None
    if seen.stuck and seen.stuck.has_ignored_a_push:
        proof = _forecast(survey, is_rough=False, heeds_pushes=True)
        seen = attrs.evolve(seen, unproved=frozenset(seen.barred).difference(proof.barred if proof else ()))
    try:
        return attrs.evolve(seen, review=review(seen.free, Budget(STEPS)))
    except GaveUp:
        return attrs.evolve(seen, cut_short=True)


def _forecast(survey: Survey, is_rough: bool, heeds_pushes: bool) -> Outlook | None:
    goals = goals_of(survey)
    following = Interpreter(survey, Budget(STEPS), is_rough)
    following.heeds_pushes = heeds_pushes
    try:
        following.begin()
        following.stabilise()
        if following.record.reached.issuperset(goals) or not following.moves_due:
            following.finish()
            return Outlook(survey, following)
        free = following.fork()
        free.finish()
    except GaveUp:
        return None
    goals = [goal for goal in goals if goal in free.record.reached]
    following.budget = Budget(STEPS)
    try:
        if following.follow(goals, leading_pieces(survey)) or following.follow(goals):
            return Outlook(survey, free)
    except GaveUp:
        return Outlook(survey, free, cut_short=True)
    barred = tuple(goal for goal in goals if goal not in following.record.reached)
    return Outlook(survey, free, following, barred)
