"""Finds the labelled lines that refuse an action."""

import itertools
import math
from contextlib import suppress
from typing import cast

from scnc.runtime.engine.actions import Parameter
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.movement import Movement
from scnc.runtime.engine.state import State
from scnc.runtime.engine.tracing import Trace
from scnc.runtime.errors import MISFITS, Concealed, trusts_rules
from scnc.runtime.records import Reason
from scnc.runtime.seats.grounds import grounds_against, grounds_for
from scnc.runtime.stored.values import Spaces, Value, Values

_Objection = tuple[list[Reason], str]  # The scenario's own lines, and our words for what they do to a move.


def against_action(
    machine: Machine, state: State, index: int, scope: Values, arguments: Values, via: Spaces
) -> tuple[Reason, ...]:
    action, trace = machine.tracing.actions[index], Trace(state, cast("int", scope[0]))
    reasons = _against(trace, action.gate, *scope)
    for place, (parameter, value) in enumerate(zip(action.parameters, arguments, strict=False)):
        if reasons:
            break
        # The domain is searched at full speed; only what refuses a value is traced.
        fast = machine.playing.actions[index].parameters[place]
        reasons = _outside_domain(trace, fast, parameter, scope, value, via)
        scope += (value,)
        if not reasons or parameter.movement is not None:
            reasons += _against(trace, parameter.limit, *scope) + _against(trace, parameter.check, *scope)
    return tuple(dict.fromkeys(reasons)) or (Reason("The rules do not allow that now"),)


def against_declining(machine: Machine, state: State, seat: int) -> tuple[Reason, ...]:
    rule = machine.tracing.offers[machine.pending_offer(state).index].may_decline
    return tuple(_against(Trace(state, seat), rule, seat)) or (Reason("There is still something you must do"),)


def against_order(machine: Machine, state: State, seat: int, verb: str, piece: int) -> tuple[Reason, ...]:
    rule = machine.tracing.offers[machine.pending_offer(state).index].may_order[verb]
    return tuple(_against(Trace(state, seat), rule, seat, piece)) or (Reason("That piece must do something else"),)


def _against(trace: Trace, rule: Rule[bool] | None, *arguments: Value) -> list[Reason]:
    return _verdict(trace, rule, *arguments) or []


def _verdict(trace: Trace, rule: Rule[bool] | None, *arguments: Value) -> list[Reason] | None:
    """The reasons why a rule says no, which may be none; or None if it does not say no."""
    if rule is not None:
        # A rule may fail on a value from outside its domain, which is already a reason.
        with suppress(Concealed, *MISFITS):
            call = trace.call(rule, *arguments)
            return None if call.result else grounds_against(trace.state.rules, call)
    return None


@trusts_rules
def _outside_domain(
    trace: Trace, fast: Parameter, traced: Parameter, scope: Values, value: Value, via: Spaces
) -> list[Reason]:
    state = trace.state
    domain = fast.domain(state, *scope)
    if fast.movement is not None and traced.movement is not None:
        stops = (*via, cast("int", value))
        if fast.movement.plan(state, domain, stops):
            return []
        grounds, verdict = _against_route(trace, fast.movement, traced.movement, domain, stops)
        if verdict:
            grounds.append(state.rules.reason(fast.movement.clause, verdict))
        return grounds
    members = cast("Values", value) if fast.is_set else (value,)
    strays = [member for member in members if member not in domain]
    if not strays:
        return []
    spell = state.rules.notation.speller(state.pieces, fast.type)
    label = state.rules.tables.clauses[fast.clause].label
    return [state.rules.reason(fast.clause, label or f"{spell(strays[0])} cannot be the {fast.name} here")]


def _against_route(trace: Trace, fast: Movement, traced: Movement, mover: Values, stops: Spaces) -> _Objection:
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
    before = here
    for number, there in enumerate(_direct_way(state, here, stops)):
        if number and (fast.must_stop(state, *mover, here) or fast.is_last_step(state, mover, before, here)):
            grounds, asked = [], (before, here) if traced.stops_after else (here,)
            with suppress(Concealed):
                grounds = grounds_for(state.rules, trace.call(traced.stops_after or traced.must_stop, *mover, *asked))
            return grounds, f"The move must stop at {name[here]}"
        for rule, spaces in ((traced.may_cross, (here, there)), (traced.may_enter, (there,))):
            if (barred := _verdict(trace, rule, *mover, *spaces)) is not None:
                return barred, f"The way is barred from {name[here]} to {name[there]}, and no way round is short enough"
        spent += fast.step_cost(state, *mover, here, there)
        before, here = here, there
    if here != target:
        return [], f"No way leads to {name[target]}"
    cost = _points(spent + fast.end_cost(state, *mover, target), fast.point)
    allowance = _points(points, fast.point)
    return [], f"{name[target]} is too far: the direct way costs {cost}, and the allowance is {allowance}"


def _points(parts: int, point: int) -> str:
    whole, rest = divmod(parts, point)
    if not rest:
        return str(whole)
    common = math.gcd(rest, point)
    fraction = f"{rest // common}/{point // common}"
    return f"{whole} {fraction}" if whole else fraction


def _direct_way(state: State, here: int, stops: Spaces) -> list[int]:
    """The fewest steps through the stops, by breadth-first search: whatever the rules say, as far as the map allows."""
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
