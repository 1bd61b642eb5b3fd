"""Finds the labelled lines that refuse an action."""

import itertools
import math
from contextlib import suppress
from typing import Any

from scnc.runtime.engine.actions import Parameter
from scnc.runtime.engine.movement import Movement, Rule
from scnc.runtime.engine.state import State, Values
from scnc.runtime.errors import MISFITS, Concealed
from scnc.runtime.records import Reason
from scnc.runtime.seats.trace import Trace

_Objection = tuple[list[Reason], str]  # The scenario's own lines, and our words for what they do to a move.


def against_action(state: State, seat: int, index: int, arguments: Values, via: Values) -> tuple[Reason, ...]:
    action, trace = state.rules.tracing.actions[index], Trace(state, seat)
    assert state.offer is not None
    scope = state.rules.offers[state.offer].scope(seat, state.context)
    reasons = _against(trace, action.gate, *scope)
    for place, (parameter, value) in enumerate(zip(action.parameters, arguments, strict=False)):
        if reasons:
            break
        # The domain is searched at full speed; only what refuses a value is traced.
        reasons = _outside_domain(trace, state.rules.actions[index].parameters[place], parameter, scope, value, via)
        scope += (value,)
        if not reasons or parameter.movement is not None:
            reasons += _against(trace, parameter.limit, *scope) + _against(trace, parameter.check, *scope)
    return tuple(dict.fromkeys(reasons)) or (Reason("The rules do not allow that now"),)


def against_declining(state: State, seat: int) -> tuple[Reason, ...]:
    assert state.offer is not None
    rule = state.rules.tracing.offers[state.offer].may_decline
    return tuple(_against(Trace(state, seat), rule, seat)) or (Reason("There is still something you must do"),)


def _against(trace: Trace, rule: Rule | None, *arguments: Any) -> list[Reason]:
    return _verdict(trace, rule, *arguments) or []


def _verdict(trace: Trace, rule: Rule | None, *arguments: Any) -> list[Reason] | None:
    """The reasons why a rule says no, which may be none; or None if it does not say no."""
    if rule is not None:
        # A rule may fail on a value from outside its domain, which is already a reason.
        with suppress(Concealed, *MISFITS):
            call = trace.call(rule, *arguments)
            return None if call.result else trace.refusals(call)
    return None


def _outside_domain(
    trace: Trace, fast: Parameter, traced: Parameter, scope: Values, value: Any, via: Values
) -> list[Reason]:
    state = trace.state
    domain = fast.domain(state, *scope)
    if fast.movement is not None and traced.movement is not None:
        stops = (*via, value)
        if fast.movement.plan(state, domain, stops):
            return []
        grounds, verdict = _against_route(trace, fast.movement, traced.movement, domain, stops)
        return grounds + [state.rules.reason(fast.movement.clause, verdict)] * bool(verdict)
    strays = [member for member in (value if fast.is_set else (value,)) if member not in domain]
    if not strays:
        return []
    spell = state.rules.notation.speller(state, fast.type)
    label = state.rules.data["clauses"][fast.clause]["label"]
    return [state.rules.reason(fast.clause, label or f"{spell(strays[0])} cannot be the {fast.name} here")]


def _against_route(trace: Trace, fast: Movement, traced: Movement, mover: Values, stops: Values) -> _Objection:
    """Why the move cannot end there or, failing that, what bars the most direct way."""
    state, name = trace.state, trace.state.rules.notation.space_names
    here, target = fast.start(state, *mover), stops[-1]
    if here == target:
        return [], f"The move starts at {name[here]}, so it cannot end there"
    for before, stop in itertools.pairwise((here, *stops)):
        if before == stop:
            return [], f"The move is already at {name[stop]}. After 'via', name only other spaces"
    if (ending := _verdict(trace, traced.may_end, *mover, target)) is not None:
        return ending, "" if ending else f"The move may not end at {name[target]}"
    points, spent = fast.allowance(state, *mover), 0
    for number, there in enumerate(_direct_way(state, here, stops)):
        if number and fast.must_stop(state, *mover, here):
            grounds = []
            with suppress(Concealed):
                grounds = trace.grounds(trace.call(traced.must_stop, *mover, here))
            return grounds, f"The move must stop at {name[here]}"
        for rule, spaces in ((traced.may_cross, (here, there)), (traced.may_enter, (there,))):
            if (barred := _verdict(trace, rule, *mover, *spaces)) is not None:
                return barred, f"The way is barred from {name[here]} to {name[there]}, and no way round is short enough"
        spent += fast.step_cost(state, *mover, here, there)
        here = there
    if here != target:
        return [], f"No way leads to {name[target]}"
    cost, allowance = (_points(parts, fast.point) for parts in (spent + fast.end_cost(state, *mover, target), points))
    return [], f"{name[target]} is too far: the direct way costs {cost}, and the allowance is {allowance}"


def _points(parts: int, point: int) -> str:
    whole, rest = divmod(parts, point)
    common = math.gcd(rest, point)
    return f"{whole or ''} {rest // common}/{point // common}".strip() if rest else str(whole)


def _direct_way(state: State, here: int, stops: Values) -> list[int]:
    """The fewest steps through the stops, whatever the rules say, as far as the map allows."""
    way: list[int] = []
    for stop in stops:
        came_from, frontier = {here: here}, [here]
        for space in frontier:
            if stop in came_from:
                break
            fresh = [other for other in state.board.neighbours[space] if other not in came_from]
            came_from |= dict.fromkeys(fresh, space)
            frontier += fresh
        state.spend(len(came_from))
        if stop not in came_from:
            break
        leg, space = [], stop
        while space != here:
            leg.append(space)
            space = came_from[space]
        way += reversed(leg)
        here = stop
    return way
