"""A second look at a finished forecast, which takes account of time and of quantities.

1. `MainLine` walks through the game in order. That gives the moments at which loose tasks can run, and a ledger.
2. `Totals` adds the ledgers up, which puts ceilings on numbers and on how many pieces there can be.
3. With both known, each loose task is run once more, and so is the main line if it read anything that has a ceiling.

Every step only leaves out what cannot happen, so whatever the record of these runs lacks is impossible too.
"""

from typing import NamedTuple

from scnc.compiler.analysis.forecast.bookkeeper import Bookkeeper
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.main_line import MainLine
from scnc.compiler.analysis.forecast.record import Record
from scnc.compiler.analysis.forecast.sequels import Sequels
from scnc.compiler.analysis.forecast.totals import Totals
from scnc.compiler.analysis.forecast.world import General, Moment


class Review(NamedTuple):
    """`last_moment` has the plain variables as the game finishes, if it can."""

    record: Record
    totals: Totals
    keeper: Bookkeeper
    loose: Interpreter
    last_moment: Moment | None

    def at_any_time(self, budget: Budget) -> Interpreter:
        """An interpreter that knows the ceilings, to put further questions to."""
        self.loose.budget = self.keeper.budget = budget
        return self.loose


def review(finished: Interpreter, budget: Budget) -> Review:
    """Raises GaveUp if that takes too long."""
    sequels = Sequels(finished)
    walk = MainLine(finished, sequels, budget, counts_rounds=True)
    walk.walk()
    keeper = Bookkeeper(finished, sequels, budget)
    totals, moments = Totals(walk, keeper), walk.loose_moments()
    started = walk.tasks
    if walk.world.read & walk.world.bit(General.TOTALS):
        again = MainLine(finished, sequels, budget, counts_rounds=False)
        again.ceilings, again.moments = totals, moments
        again.walk()
        walk.record.narrow(again.record)
        started = {task: read for task, read in started.items() if task in again.tasks}

    loose = Interpreter(finished.survey, budget)
    loose.take_over(finished)
    loose.ceilings, loose.moments, loose.record, loose.compared = totals, moments, walk.record, {}
    # To work out the parameters of the rule sets' bodies afresh would take longer, and show little.
    loose.world.forget([*finished.survey.own_bodies, finished.model.built_in.played.body])
    for body, arguments in walk.calls:
        if body in started:
            loose.call(body, arguments)
    for task in started:
        loose.start(task)
    loose.stabilise()
    walk.record.reached &= finished.record.reached
    return Review(walk.record, totals, keeper, loose, walk.last_moment)
