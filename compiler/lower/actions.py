"""Lowers the legality of actions, their obligations, and the offers that put them to players."""

from collections.abc import Iterable, Sequence

import attrs

from scnc.compiler import ir, types
from scnc.compiler.lower.advice import action_advice
from scnc.compiler.lower.clauses import none_applies, refusing
from scnc.compiler.lower.duties import DutyLowering
from scnc.compiler.lower.trends import Trend, trend
from scnc.compiler.model import Action, Clause, Effect, Model, Offer, Parameter, Value, Variable
from scnc.compiler.modifiers import applies
from scnc.compiler.units import ROUTE, ActionUnit, Function, OfferUnit, ParameterUnit, Procedure, calling, function_of


@attrs.frozen
class _Duty:
    """An obligation. `meeting` is the action with `refusals` added, so it is legal just where it would meet it."""

    clause: Clause
    refusals: list[Clause]
    meeting: ActionUnit


class ActionLowering:
    def __init__(self, model: Model, is_advised: bool) -> None:
        self._is_advised = is_advised
        self._over_a_phase = DutyLowering(model, _legality)
        self._previewing = model.previewing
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
        refusals = [*checks, *shirking.values()]
        unit = _legality(action, refusals)
        unit.by_route = _by_route(action, refusals)
        unit.effect = effect
        if self._is_advised:
            unit.advice = action_advice(action, _slots(action, max(0, len(action.parameters) - 1)))
        unit.previews = _previews(action, self._previewing)
        return unit

    def offer(self, offer: Offer) -> OfferUnit:
        """A player may decline only when no obligation can be met."""
        unmet = [
            _refusal(duty.clause, _can_be_met(offer, action, duty))
            for action in offer.actions
            for duty in self._duties[action]
        ]
        unit = OfferUnit(offer, _check(unmet + self._over_a_phase.against_declining(offer), [0]))
        if offer.one_order_for is not None:
            unit.may_order = [self._may_order(offer, action) for action in offer.actions]
        return unit

    def _may_order(self, offer: Offer, action: Action) -> Function | None:
        """A piece has one order, so one that is obliged can be given only an order that it is obliged to."""
        player, piece = ir.Local(0), ir.list_of(ir.Local(1))
        is_obliged = ir.any_of(*(ir.CanMeet(duty.meeting, player, piece) for duty in self._duties[action]))
        refusals = [
            _refusal(duty.clause, ir.negate(is_obliged), ir.CanMeet(duty.meeting, player, piece))
            for other in offer.actions
            if other is not action
            for duty in self._duties[other]
        ]
        return _check(refusals, [0, 1])


def _can_be_met(offer: Offer, action: Action, duty: _Duty) -> ir.Expr:
    player = ir.Local(0)
    if offer.one_order_for is None:
        return ir.CanMeet(duty.meeting, player, ir.EMPTY)
    # An order can always be given again, so only a piece that has none still owes one.
    subject = action.parameters[0]
    piece = ir.list_of(ir.Local(subject.slot))
    has_an_order = ir.any_of(*(ir.Ordered(other, player, piece) for other in offer.actions))
    is_owing = ir.all_of(ir.Not(has_an_order), ir.CanMeet(duty.meeting, player, piece))
    return ir.Exists(subject.slot, subject.domain, is_owing)


def _duty(action: Action, obligation: Clause, checks: list[Clause]) -> _Duty:
    due = applies(obligation)
    refusals = [_refusal(obligation, ir.negate(due)), _refusal(obligation, due, ir.negate(obligation.amount))]
    return _Duty(obligation, refusals, _legality(action, checks + refusals))


def _shirking(action: Action, duty: _Duty) -> Clause:
    """Refuses what misses an obligation's goal while its subject could still meet it."""
    due = applies(duty.clause)
    subject = action.parameters[: _level(action, due)]
    while subject and _is_set(subject[-1]):
        subject.pop()
    pattern = ir.list_of(*(ir.NONE if _is_set(parameter) else ir.Local(parameter.slot) for parameter in subject))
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


def _by_route(action: Action, clauses: Sequence[Clause]) -> ActionUnit | None:
    """The same rules, reading a route that they are given in place of the cheapest."""
    cheapest = action.route
    if cheapest is None or cheapest not in ir.walk(clause.condition for clause in clauses):
        return None
    given = [
        attrs.evolve(clause, condition=ir.replaced(clause.condition, cheapest, ir.Local(ROUTE))) for clause in clauses
    ]
    return _checked(attrs.evolve(action, captured=[*action.captured, ROUTE]), given)


def _legality(action: Action, clauses: Sequence[Clause]) -> ActionUnit:
    unit = _checked(action, clauses)
    if any(map(_is_set, action.parameters[:-1])):
        for level, part in enumerate(unit.parameters, 1):
            if _is_set(part.parameter):
                part.prospect = _prospect(action, level, clauses)
    return unit


def _checked(action: Action, clauses: Sequence[Clause]) -> ActionUnit:
    """Each check runs as soon as the parameters that it reads are known. A limit bounds the first set from there on."""
    sets = [level for level, parameter in enumerate(action.parameters, 1) if _is_set(parameter)]
    checks: list[list[Clause]] = [[] for _ in range(len(action.parameters) + 1)]
    limits: list[list[Clause]] = [[] for _ in checks]
    for clause in clauses:
        level = _level(action, applies(clause))
        later_sets = [other for other in sets if other >= level]
        if clause.effect is Effect.LIMIT and later_sets:
            limits[later_sets[0]].append(clause)
        else:
            checks[level].append(clause)
    places = range(len(action.parameters))
    parameters = [_parameter(action, place, checks[place + 1], limits[place + 1]) for place in places]
    # The runtime searches a set by itself, and so also whatever comes before one.
    _add_searches(parameters[max(sets, default=0) :])
    return ActionUnit(action, _check(checks[0], _slots(action, 0)), parameters)


def _prospect(action: Action, level: int, clauses: Sequence[Clause]) -> Function:
    """Whether the action could be finished after the set at `level`, by just the rules that no new member can satisfy.

    If not, the search need try no larger set. Without this it would try every group of attackers that has no target.
    """
    chosen = action.parameters[level - 1]
    later: list[Parameter] = []
    ignored: set[int] = set()
    for parameter in action.parameters[level:]:
        may_widen = Trend.RISES in trend(parameter.domain, chosen.slot)
        if may_widen or ignored & ir.slots_read(parameter.domain):
            ignored.add(parameter.slot)
        else:
            later.append(parameter)
    lasting = [
        _as_limit(action, part)
        for clause in clauses
        if _level(action, applies(clause)) >= level
        for part in _parts(clause)
        if Trend.FALLS not in trend(applies(part), chosen.slot) and ignored.isdisjoint(ir.slots_read(applies(part)))
    ]
    known = _slots(action, level)
    rest = _checked(attrs.evolve(action, captured=list(known[1:]), parameters=later), lasting)
    return function_of(chosen.clause.span, known, ir.all_of(calling(rest.gate), _can_finish(rest, chosen.clause)))


def _as_limit(action: Action, clause: Clause) -> Clause:
    """A rule that no new member of its own set can satisfy bounds that set, whatever the designer called it."""
    last = action.parameters[_level(action, applies(clause)) - 1]
    bounds = _is_set(last) and trend(applies(clause), last.slot) == Trend.RISES
    return attrs.evolve(clause, effect=Effect.LIMIT) if bounds else clause


def _parts(clause: Clause) -> list[Clause]:
    """A rule, and those of its terms that are safe to try alone, as in `require any(these) and any(those)`."""
    match clause.condition:
        case ir.Not(operand=ir.And(terms=terms)):
            return [clause, *(attrs.evolve(clause, condition=ir.negate(term)) for term in terms if _only_counts(term))]
    return [clause]


def _only_counts(term: ir.Expr) -> bool:
    return all(isinstance(part, ir.Local | ir.Constant | ir.Len | ir.Some | ir.Comparison) for part in ir.walk(term))


def _can_finish(rest: ActionUnit, clause: Clause) -> ir.Expr:
    """`can` hands an action no context, so what `rest` has captured becomes leading parameters that take anything."""
    if not rest.parameters:
        return ir.YES
    action, given = rest.action, []
    known = _slots(action, 0)
    for place, slot in enumerate(action.captured, 1):
        parameter = Parameter("given", types.UNKNOWN, slot, clause, ir.list_of(ir.NONE))
        domain = function_of(clause.span, known[:place], parameter.domain)
        accepts = function_of(clause.span, known[: place + 1], ir.YES)
        given.append(ParameterUnit(parameter, domain, None, None, accepts, options=domain))
    whole = ActionUnit(attrs.evolve(action, captured=[]), None, [*given, *rest.parameters])
    return ir.CanMeet(whole, ir.Local(action.actor), ir.ListOf(ir.local_values(action.captured)))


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


def _numbers_asked(code: ir.Code, slots: dict[int, int]) -> dict[Value, ir.Call]:
    """The calls that need only these slots, with each slot under its number in the action."""
    calls = (part for part in ir.walk(code) if isinstance(part, ir.Call) and part.function.type == types.NUMBER)
    usable = (call for call in calls if call.arguments and ir.slots_read(call) <= slots.keys())
    return {call.function: ir.renumbered(call, _kept_apart(call, slots)) for call in usable}


def _kept_apart(call: ir.Call, slots: dict[int, int]) -> dict[int, int]:
    """A loop's slot that nothing reads must still not land on one of the action's."""
    unread = {part.slot for part in ir.walk(call) if isinstance(part, ir.Search)}
    return {slot: slot + max(slots.values(), default=0) + 1 for slot in unread} | slots


def _previews(action: Action, previewing: Variable | None) -> list[tuple[str, Function]]:
    """The numbers that the effects work out from the action's own parameters."""
    if action.done is None or action.done.body is None:
        return []
    slots = _slots(action, len(action.parameters))
    given, in_a_preview = {slot: slot for slot in slots}, previewing and ir.Var(previewing)
    code = tuple(
        one for one in action.done.body.code if not (isinstance(one, ir.When) and one.condition == in_a_preview)
    )
    calls = _numbers_asked(code, given)
    for run in () if calls else ir.statements(code):  # An action may leave all the work to a procedure.
        if isinstance(run, ir.RunRoutine) and run.routine.role == "procedure" and run.routine.body:
            handed = enumerate(run.arguments.items)
            passed = {place: one.slot for place, one in handed if isinstance(one, ir.Local) and one.slot in given}
            calls |= _numbers_asked(run.routine.body.code, passed)
    return [(value.name, function_of(action.span, slots, call)) for value, call in calls.items()]
