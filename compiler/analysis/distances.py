"""Goals that lie too far away for the turns that there are."""

import bisect
import functools
from collections.abc import Iterator
from contextlib import suppress

from scnc.compiler.analysis.forecast.budget import Budget, GaveUp
from scnc.compiler.analysis.forecast.marches import Confined, Marches
from scnc.compiler.analysis.forecast.record import Reachable
from scnc.compiler.analysis.outlook import STEPS, Goal, Outlook, goals_of, leading_pieces
from scnc.compiler.model import Ending
from scnc.compiler.types import counted
from scnc.dsl.diagnostics import Diagnostic

_MORE_MOVES = (1, 2, 3, 4, 6, 10, 20)  # Those that are tried, to say how far out of reach a goal is.


def too_far(seen: Outlook) -> list[Diagnostic]:
    with suppress(GaveUp):
        return list(_too_far(seen))
    return []


def _too_far(seen: Outlook) -> Iterator[Diagnostic]:
    goals = [goal for goal in goals_of(seen.survey) if seen.is_possible(goal) and seen.survey.owns(goal.span)]
    if seen.review is None or not goals:
        return
    budget = Budget(STEPS)
    marches = Marches(seen.review, budget)
    if not _may_matter(seen, marches):
        return

    @functools.cache
    def reached_with(more_moves: int) -> set[Reachable]:
        confined = Confined(seen.free, marches.ranges(more_moves), budget)
        confined.begin()
        confined.finish()
        return confined.record.reached

    def is_reached(goal: Goal, more_moves: int) -> bool:
        return goal in reached_with(more_moves)

    missed = [goal for goal in goals if goal not in reached_with(0)]
    led_to = {ending for goal in missed if not isinstance(goal, Ending) for ending in seen.survey.endings_in(goal.body)}
    for goal in missed:
        if goal not in led_to and goal in reached_with(_MORE_MOVES[-1] * 10):
            failed = bisect.bisect_left(_MORE_MOVES, True, key=functools.partial(is_reached, goal))
            yield _report(goal, marches, short_by=_MORE_MOVES[failed - 1] + 1 if failed else 1)


def _may_matter(seen: Outlook, marches: Marches) -> bool:
    """Whether time is short for a piece that a goal names, or for all of one side's that can move."""
    slow = [piece for piece, moves in marches.moves.items() if moves]
    swift = {piece.owner for piece in seen.free.world.pieces() if piece not in marches.moves}
    leading = leading_pieces(seen.survey)
    return any(leading(piece) or piece.owner not in swift for piece in slow)


def _report(goal: Goal, marches: Marches, short_by: int) -> Diagnostic:
    what = goal.name if isinstance(goal, Ending) else "This trigger"
    most = max(sum(moves.values()) for moves in marches.moves.values())
    lack = f"A piece has at most {counted(int(most), 'move')} in a game, and this takes at least {short_by} more."
    help = f"{lack}\nAllow more turns, or start a piece nearer."
    if any(map(marches.is_pushed, marches.moves)):
        help += " Advances and retreats were not counted."
        if short_by == 1:
            return Diagnostic("note", "too-far", "Can any piece get here before time is up?", goal.span, help)
    return Diagnostic("warning", "too-far", f"{what} is too far away for the turns that there are", goal.span, help)
