"""One forecast of a scenario, as the analyses read it."""

from collections.abc import Callable, Iterable

import attrs

from scnc.compiler.analysis.forecast.guesses import Sort
from scnc.compiler.analysis.forecast.search import Search
from scnc.compiler.analysis.forecast.world import Budget, GaveUp
from scnc.compiler.analysis.survey import Survey, is_ending, pieces_named
from scnc.compiler.model import Ending, Member, Trigger, Variable

Goal = Ending | Trigger
# The work allowed to a forecast, and to one question put to it afterwards. Past it, nothing is proved.
STEPS, QUESTION_STEPS = 400_000, 100_000


@attrs.frozen
class Outlook:
    """In `free`, every move leads anywhere. `stuck` has followed each piece to its limits without meeting `barred`."""

    survey: Survey
    free: Search
    stuck: Search | None = None
    barred: tuple[Goal, ...] = ()
    cut_short: bool = False

    def is_possible(self, goal: Goal) -> bool:
        return goal in self.free.reached and goal not in self.barred


def goals_of(survey: Survey) -> list[Goal]:
    own = [trigger for trigger in survey.model.triggers if survey.owns(trigger.span) and not is_ending(trigger)]
    return [*survey.model.endings, *own]


def is_among(named: Iterable[Member | Variable]) -> Callable[[Sort], bool]:
    keys = {symbol.index if isinstance(symbol, Member) else symbol.name for symbol in named}
    return lambda sort: sort.kind in keys or sort.name in keys


def leading_pieces(survey: Survey) -> Callable[[Sort], bool]:
    """Those that triggers and endings speak of are the likeliest to matter."""
    model = survey.model
    conditions = [*(trigger.clause.condition for trigger in model.triggers), *(end.cases for end in model.endings)]
    return is_among(pieces_named(tuple(conditions)))


def glance(survey: Survey) -> Outlook | None:
    """A quick forecast, which does not follow pieces over the map."""
    search = Search(survey, Budget(QUESTION_STEPS))
    try:
        search.begin()
        search.finish()
    except GaveUp:
        return None
    return Outlook(survey, search)


def look_ahead(survey: Survey) -> Outlook | None:
    """None if the scenario is too much to forecast."""
    try:
        search = Search(survey, Budget(STEPS))
        search.begin()
        search.settle()
        goals = goals_of(survey)
        if search.reached.issuperset(goals) or not search.moves_due:
            search.finish()
            return Outlook(survey, search)
        free = search.fork()
        free.finish()
    except GaveUp:
        return None
    goals = [goal for goal in goals if goal in free.reached]
    search.budget = Budget(STEPS)
    try:
        if search.follow(goals, leading_pieces(survey)) or search.follow(goals):
            return Outlook(survey, free)
    except GaveUp:
        return Outlook(survey, free, cut_short=True)
    return Outlook(survey, free, search, tuple(goal for goal in goals if goal not in search.reached))
