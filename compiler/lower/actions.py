"""Lowers the legality of actions, their obligations, and the offers that put them to players."""

from collections.abc import Iterable, Sequence

import attrs

from scnc.compiler import ir, types
from scnc.compiler.lower.advice import action_advice
from scnc.compiler.lower.clauses import none_applies, refusing
from scnc.compiler.lower.duties import DutyLowering
from scnc.compiler.model import Action, Clause, Effect, Model, Offer, Parameter
from scnc.compiler.modifiers import applies
from scnc.compiler.units import ActionUnit, Function, OfferUnit, ParameterUnit, Procedure, calling, function_of


@attrs.frozen
class _Duty:
    """An obligation. `meeting` is the action with `refusals` added, so it is legal just where it would meet it."""

    clause: Clause
    refusals: list[Clause]
    meeting: ActionUnit


class ActionLowering:
    def __init__(self, model: Model) -> None:
        self._over_a_phase = DutyLowering(model, _legality)
        self._duties: dict[Action, list[_Duty]] = {}

    def action(self, action: Action, effect: Procedure | None) -> ActionUnit:
        checks = [clause for clause in action.clauses if clause.effect in (Effect.FORBID, Effect.REQUIRE, Effect.LIMIT)]
        checks += self._over_a_phase.against_shirking(action)
        obligations = [clause for clause in action.clauses if clause.effect is Effect.OBLIGE]
        duties = [_duty(action, clause, checks) for clause in obligations]
        shirking = {duty.clause: _shirking(action, duty) for duty in duties if duty.clause.amount != ir.YES}
        # An obligation holds a player back only while the others leave some way to meet it.
        for place, duty in enumerate(duties):
            rivals = [refusal for other, refusal in shirking.items() if other is not duty.clause]
            if rivals:
                duties[place] = attrs.evolve(duty, meeting=_legality(action, checks + duty.refusals + rivals))
        self._duties[action] = duties
        unit = _legality(action, [*checks, *shirking.values()])
        unit.effect = effect
        unit.advice = action_advice(action, _slots(action, max(0, len(action.parameters) - 1)))
        unit.previews = _previews(action)
        return unit

    def offer(self, offer: Offer) -> OfferUnit:
        """A player may decline only when no obligation can be met."""
        unmet = [
            _refusal(duty.clause, ir.CanMeet(duty.meeting, ir.Local(0), ir.EMPTY))
            for action in offer.actions
            for duty in self._duties[action]
        ]
        return OfferUnit(offer, _check(unmet + self._over_a_phase.against_declining(offer), [0]))


def _duty(action: Action, obligation: Clause, checks: list[Clause]) -> _Duty:
    due = applies(obligation)
    refusals = [_refusal(obligation, ir.negate(due)), _refusal(obligation, due, ir.negate(obligation.amount))]
    return _Duty(obligation, refusals, _legality(action, checks + refusals))


def _shirking(action: Action, duty: _Duty) -> Clause:
    """Refuses what misses an obligation's goal while its subject could still meet it."""
    due = applies(duty.clause)
    subject = [parameter for parameter in action.parameters[: _level(action, due)] if not _is_set(parameter)]
    pattern = ir.ListOf(ir.local_values(parameter.slot for parameter in subject))
    can_meet = ir.CanMeet(duty.meeting, ir.Local(action.actor), pattern)
    return _refusal(duty.clause, due, ir.negate(duty.clause.amount), can_meet)


def _refusal(clause: Clause, *conditions: ir.Expr) -> Clause:
    """A refusal in the words of another clause."""
    condition = ir.all_of(*conditions)
    return Clause("", clause.span, clause.module, Effect.FORBID, clause.parameters, condition, label=clause.label)


def _is_set(parameter: Parameter) -> bool:
    return parameter.type.name == "set"


def _slots(action: Action, level: int) -> tuple[int, ...]:
    """What is known once `level` parameters have been chosen."""
    return (action.actor, *action.captured, *(parameter.slot for parameter in action.parameters[:level]))


def _level(action: Action, code: ir.Expr) -> int:
    """How many parameters must be chosen before this can be worked out."""
    read = ir.slots_read(code)
    return max((place for place, parameter in enumerate(action.parameters, 1) if parameter.slot in read), default=0)


def _check(clauses: Sequence[Clause], slots: Iterable[int]) -> Function | None:
    if not clauses:
        return None
    return Function("", clauses[0].span, tuple(slots), (*refusing(clauses), ir.Return(ir.YES)), none_applies(clauses))


def _legality(action: Action, clauses: Sequence[Clause]) -> ActionUnit:
    """Each check runs as soon as the parameters that it reads are known."""
    limits = [clause for clause in clauses if clause.effect is Effect.LIMIT]
    levels: list[list[Clause]] = [[] for _ in range(len(action.parameters) + 1)]
    for clause in clauses:
        if clause.effect is not Effect.LIMIT:
            levels[_level(action, applies(clause))].append(clause)
    parameters = [_parameter(action, place, levels[place + 1], limits) for place in range(len(action.parameters))]
    # The runtime searches a set by itself, and so also whatever comes before one.
    if not any(map(_is_set, action.parameters)):
        _add_searches(parameters)
    return ActionUnit(action, _check(levels[0], _slots(action, 0)), parameters)


def _parameter(action: Action, place: int, checks: list[Clause], limits: list[Clause]) -> ParameterUnit:
    parameter = action.parameters[place]
    before, after, span = _slots(action, place), _slots(action, place + 1), parameter.clause.span
    domain = function_of(span, before, parameter.domain)
    check = _check(checks, after)
    value, candidates = ir.Local(parameter.slot), _candidates(parameter, domain)
    if _is_set(parameter):
        limit = _check(limits, after)
        in_domain = ir.Not(ir.Some(ir.Without(value, candidates)))
        accepts = function_of(span, after, ir.all_of(in_domain, calling(limit), calling(check)))
        return ParameterUnit(parameter, domain, check, limit, accepts)
    accepts = function_of(span, after, ir.all_of(ir.In(value, candidates), calling(check)))
    options = function_of(span, before, ir.Collect(parameter.slot, candidates, calling(check), value))
    return ParameterUnit(parameter, domain, check, None, accepts, options)


def _candidates(parameter: Parameter, domain: Function) -> ir.Expr:
    return ir.Reach(parameter.movement, calling(domain)) if parameter.movement else calling(domain)


def _add_searches(parameters: list[ParameterUnit]) -> None:
    rest: ir.Expr = ir.YES
    for unit in reversed(parameters):
        parameter = unit.parameter
        sources = [_candidates(parameter, unit.domain)]
        if parameter.movement:  # Most pieces that can move can take one plain step, which spares the search.
            sources.insert(0, ir.EasyEnd(parameter.movement, calling(unit.domain)))
        condition = ir.all_of(calling(unit.check), rest)
        found = ir.any_of(*(ir.Exists(parameter.slot, source, condition) for source in sources))
        unit.search = function_of(parameter.clause.span, unit.domain.parameters, found)
        rest = calling(unit.search)


def _previews(action: Action) -> list[tuple[str, Function]]:
    """The numbers that the effects work out from the action's own parameters."""
    if action.done is None or action.done.body is None:
        return []
    slots = _slots(action, len(action.parameters))
    calls = {}
    for part in ir.walk(action.done.body.code):
        if not isinstance(part, ir.Call) or part.function.type != types.NUMBER:
            continue
        if part.arguments and ir.slots_read(part) <= set(slots):
            calls[part.function] = part
    return [(value.name, function_of(action.span, slots, call)) for value, call in calls.items()]
