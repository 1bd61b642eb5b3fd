"""The helpers with which generated code looks ahead to the duties that a player has still to meet.

A `play` is the leading arguments of a legal action, with one member, or None for none, in place of each set.
"""

from collections.abc import Iterator
from typing import cast

from scnc.runtime.engine.actions import ActionRule, Parameter
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.matching import Duty, Matching, Means, Problem, Way
from scnc.runtime.engine.state import State
from scnc.runtime.engine.tracing import TracedState
from scnc.runtime.errors import trusts_rules
from scnc.runtime.stored.values import Items, Number, Seat, Value, Values

# A limit, what it counts for, how many uses are left, and whether one use can meet many duties.
_Need = tuple[Value, Value, int, bool]
_Option = tuple[Duty, tuple[_Need, ...], Values]  # The last is a play.


@trusts_rules
def plays(state: State, action: ActionRule, seat: Seat, length: Number) -> Values:
    return tuple(_plays(state, action, (seat,), 0, length)) if action.is_open(state, (seat,)) else ()


def _plays(state: State, action: ActionRule, scope: Values, place: int, length: int) -> list[Values]:
    state.spend(5)
    if place >= length:
        return [()] if action.completes(state, scope, place) else []
    parameter = action.parameters[place]
    if parameter.is_set:
        choices = _sets(state, action, parameter, scope, place)
    else:
        choices = ((value, value) for value in parameter.tried(state, scope))
    return [
        (shown, *rest) for shown, value in choices for rest in _plays(state, action, (*scope, value), place + 1, length)
    ]


def _sets(
    state: State, action: ActionRule, parameter: Parameter, scope: Values, place: int
) -> Iterator[tuple[Value, Value]]:
    """Each member that some legal action has, with the first set in which it does."""
    if parameter.accepts(state, *scope, ()):
        yield None, ()
    for member in dict.fromkeys(parameter.domain(state, *scope)):
        for members in parameter.values(state, scope, (member,)):
            if action.completes(state, (*scope, members), place + 1):
                yield member, members
                break


@trusts_rules
class _Outlook:
    """The outstanding duties of one rule, and every way to meet each."""

    def __init__(self, state: State, options: tuple[_Option, ...]) -> None:
        state.spend(10 * len(options))
        self.plays: dict[Duty, list[Values]] = {}
        self.wanted_by: dict[Means, dict[Duty, None]] = {}
        self._shortfalls: dict[tuple[Values, Values], int] = {}
        ways: dict[Duty, list[Way]] = {}
        left: dict[Means, int] = {}
        rationing: dict[Value, None] = {}
        for duty, needs, play in options:
            self.plays.setdefault(duty, []).append(play)
            ways.setdefault(duty, []).append(tuple((limit, subject) for limit, subject, _, _ in needs))
            for limit, subject, uses, is_shared in needs:
                left[limit, subject] = max(uses, left.get((limit, subject), 0))
                self.wanted_by.setdefault((limit, subject), {})[duty] = None
                if not is_shared:
                    rationing[limit] = None
        problem = Problem(ways, left, self.wanted_by)
        self._matchings = [Matching(state, problem, limit) for limit in rationing or [None]]
        self._most = min(matching.size for matching in self._matchings)

    def concerned(self, met: Values, spent: Values) -> tuple[list[Duty], list[Means]]:
        """Those that matter here."""
        means = cast("tuple[Means, ...]", spent)
        return [duty for duty in met if duty in self.plays], [one for one in means if one in self.wanted_by]

    def shortfall(self, state: State, met: Values, spent: Values) -> int:
        state.spend(10 * (1 + len(met) + len(spent)))
        if (met, spent) not in self._shortfalls:
            duties, means = self.concerned(met, spent)
            enough = self._most - len(duties)
            after = min(matching.size_after(state, duties, means, enough) for matching in self._matchings)
            self._shortfalls[met, spent] = max(0, enough - after)
        return self._shortfalls[met, spent]


def _outlook(state: State, options: Rule[Values], seat: int) -> _Outlook:
    # An explanation runs on a copy that never changes, and keeps nothing else so that every line is traced.
    cache = state.goal_searches if isinstance(state, TracedState) else state.position_cache
    key = ("duties", id(options), seat)
    outlook = cast("_Outlook | None", cache.get(key))
    if outlook is None:
        outlook = cache[key] = _Outlook(state, cast("tuple[_Option, ...]", options(state, seat)))
    return outlook


@trusts_rules
def shortfall(state: State, options: Rule[Values], seat: Seat, met: Items, spent: Items) -> int:
    """How many fewer duties can be met in all, after an action that meets some and spends some means."""
    return _outlook(state, options, seat).shortfall(state, met, spent)


@trusts_rules
def contested(state: State, options: Rule[Values], seat: Seat, met: Items, spent: Items) -> Values:
    """The plays that meet the same duties as that action, or others that want the same means."""
    outlook = _outlook(state, options, seat)
    duties, means = outlook.concerned(met, spent)
    duties += (duty for one in means for duty in outlook.wanted_by[one])
    found = tuple(play for duty in dict.fromkeys(duties) for play in outlook.plays[duty])
    state.spend(len(found))
    return found
