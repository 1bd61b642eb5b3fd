"""Lowers the duties that hold over a whole phase to refusals.

An action's *loss* is how many fewer duties can be met in all once it is taken. It is refused if it has a loss, and
some *rival* has a smaller one: an action that meets one of the duties that it touches. Where the look-ahead is exact,
a rival without loss always exists. Where it is not, the action with the least loss is still legal, so a player who
may not say `done` always has something to do.
"""

from collections.abc import Callable, Iterator, Sequence

import attrs

from scnc.compiler import ir, types
from scnc.compiler.check import quotas, tallies
from scnc.compiler.check.tallies import ACTOR
from scnc.compiler.model import Action, Clause, Effect, Model, Offer, Parameter
from scnc.compiler.model.usage import Duty, Role
from scnc.compiler.modifiers import applies
from scnc.compiler.units import ActionUnit, Function, calling, function_of

# Makes the legality of an action from some of its rules.
Legality = Callable[[Action, Sequence[Clause]], ActionUnit]

_BOUND, _PLAY = ir.Local(40_000), ir.Local(40_001)  # Above the slots of checked code.
_CHECKS = (Effect.FORBID, Effect.REQUIRE, Effect.LIMIT)


@attrs.frozen
class _Stake:
    """What an action does to one rule's duties. It matters only `when` they are on offer together."""

    duty: Duty
    when: ir.Expr
    met: ir.Expr
    spent: ir.Expr


@attrs.frozen
class _Ration:
    """What one limit means for one action: whether it `binds` a subject, has uses `left`, and `counts` this use."""

    limit: ir.Number
    role: Role
    binds: ir.Expr
    left: ir.Expr
    counts: ir.Expr


class DutyLowering:
    def __init__(self, model: Model, legality: Legality) -> None:
        self._model, self._legality = model, legality
        self._duties = model.usage.duties
        self._rations = [*_limits_on_use(model), *_single_orders(model)] if self._duties else []
        self._offers_by_phase = list(tallies.offers_by_phase(model)) if self._duties else []
        self._lengths = {duty: self._length_of_a_play(duty) for duty in self._duties}
        self._options = {duty: self._ways_to_meet(duty) for duty in self._duties}
        self._rivals = {duty.role.action: self._rival(duty.role.action) for duty in self._duties}

    def against_declining(self, offer: Offer) -> list[Clause]:
        duties = [duty for duty in self._duties if duty.role.action in offer.actions]
        return [_refusal(duty, Effect.FORBID, ir.Some(calling(self._options[duty]))) for duty in duties]

    def against_shirking(self, action: Action) -> list[Clause]:
        stakes = list(self._stakes(action))
        refusals = [_refusal(one.duty, Effect.FORBID, self._shirks(one, stakes)) for one in stakes]
        lasting = _lasting(action, stakes)
        return refusals + [_refusal(one.duty, Effect.LIMIT, self._shirks(one, lasting)) for one in lasting]

    # The ways to meet a duty

    def _rations_of(self, action: Action) -> list[_Ration]:
        return [ration for ration in self._rations if ration.role.action is action]

    def _checks(self, duty: Duty) -> list[Clause]:
        """The action's own rules. To change a piece's one order is no way to meet a further duty."""
        action = duty.role.action
        checks = [clause for clause in action.clauses if clause.effect in _CHECKS]
        taken = (ir.Le(one.left, ir.Number(0)) for one in _single_orders(self._model) if one.role.action is action)
        return checks + [_refusal(duty, Effect.FORBID, condition) for condition in taken]

    def _needs(self, duty: Duty) -> Iterator[tuple[Role, ir.Expr]]:
        """For each limit on the action, a list of what a play needs of it: one thing, or none if it does not bind."""
        for ration in self._rations_of(duty.role.action):
            need = ir.list_of(ration.limit, ration.role.subject, ration.left, ir.Flag(duty.role.in_set))
            yield ration.role, ir.If(ir.all_of(_is_given(ration.role), ration.binds), ir.list_of(need), ir.EMPTY)

    def _length_of_a_play(self, duty: Duty) -> int:
        """Later parameters bear on no limit, so one way to fill them is as good as another."""
        slots = {duty.role.slot}
        for role, need in self._needs(duty):
            slots |= {role.slot, *ir.slots_read(need)}
        return max(slot for slot in slots if slot < len(duty.role.action.signature))

    def _is_outstanding(self, duty: Duty) -> ir.Expr:
        is_due = tallies.in_terms_of(duty.role, duty.subject, duty.clause, applies(duty.clause))
        return ir.all_of(ir.Eq(tallies.uses_so_far(self._model, duty.tally, duty.role), ir.Number(0)), is_due)

    def _ways_to_meet(self, duty: Duty) -> Function:
        """Lists each play that meets an outstanding duty: the duty, what it needs, and the play."""
        role, action, outstanding = duty.role, duty.role.action, self._is_outstanding(duty)
        checks = self._checks(duty)
        if role.in_set:
            condition = _of_the_play(role, ir.all_of(_is_given(role), outstanding))
        else:  # This spares the search all the subjects that are under no duty.
            checks.append(_refusal(duty, Effect.FORBID, ir.negate(outstanding)))
            condition = ir.YES
        needs: ir.Expr = ir.EMPTY
        for limited, need in self._needs(duty):
            needs = ir.Join(needs, _of_the_play(limited, need))
        plays = ir.Plays(self._legality(action, checks), ACTOR, ir.Number(self._lengths[duty]))
        option = ir.list_of(_of_the_play(role, role.subject), needs, _PLAY)
        return function_of(duty.clause.span, [ACTOR.slot], ir.Collect(_PLAY.slot, plays, condition, option))

    # What an action loses

    def _stakes(self, action: Action) -> Iterator[_Stake]:
        for duty in self._duties:
            obliged = duty.role.action
            limits = [ration.limit for ration in self._rations_of(obliged)]
            shared = [ration for ration in self._rations_of(action) if ration.limit in limits]
            when = ir.YES if action is obliged else self._on_offer_together(action, obliged)
            if not shared or when == ir.NO:
                continue
            spent: ir.Expr = ir.EMPTY
            for one in shared:
                spent = ir.Join(spent, _for_each(one.role, one.counts, ir.list_of(one.limit, one.role.subject)))
            met = _for_each(duty.role, ir.YES, duty.role.subject) if action is obliged else ir.EMPTY
            yield _Stake(duty, when, met, spent)

    def _on_offer_together(self, one: Action, other: Action) -> ir.Expr:
        running = ir.Var(self._model.built_in.phase)
        return ir.any_of(
            *(
                ir.Eq(running, phase)
                for phase, offers in self._offers_by_phase
                if any(one in offer.actions and other in offer.actions for offer in offers)
            )
        )

    def _shortfall(self, stake: _Stake) -> ir.Expr:
        return ir.If(stake.when, ir.Shortfall(self._options[stake.duty], ACTOR, stake.met, stake.spent), ir.Number(0))

    def _loss(self, stakes: Sequence[_Stake]) -> ir.Expr:
        return ir.Add((ir.Number(0), *map(self._shortfall, stakes)))

    def _shirks(self, stake: _Stake, stakes: Sequence[_Stake]) -> ir.Expr:
        rivals = []
        for other in stakes:
            plays = ir.Contested(self._options[other.duty], ACTOR, other.met, other.spent)
            arguments = (ir.Item(_PLAY, ir.Number(place + 1)) for place in range(self._lengths[other.duty]))
            pattern = ir.list_of(self._loss(stakes), *arguments)
            does_better = ir.CanMeet(self._rivals[other.duty.role.action], ACTOR, pattern)
            rivals.append(ir.all_of(other.when, ir.Exists(_PLAY.slot, plays, does_better)))
        return ir.all_of(ir.Gt(self._shortfall(stake), ir.Number(0)), ir.any_of(*rivals))

    def _rival(self, action: Action) -> ActionUnit:
        """The action with a number before its own parameters. It is legal only if its loss is below that number."""
        stakes = list(self._stakes(action))
        duty = next(duty for duty in self._duties if duty.role.action is action)
        checks = [*self._checks(duty), _refusal(duty, Effect.FORBID, ir.Ge(self._loss(stakes), _BOUND))]
        if lasting := _lasting(action, stakes):
            checks.append(_refusal(duty, Effect.LIMIT, ir.Ge(self._loss(lasting), _BOUND)))
        bound = Parameter("bound", types.NUMBER, _BOUND.slot, checks[-1], ir.EMPTY)
        unit = self._legality(attrs.evolve(action, parameters=[bound, *action.parameters]), checks)
        # Any number will do, and a play's arguments are known to be in their domains, which may be long.
        given = min(self._lengths[duty] for duty in self._duties if duty.role.action is action)
        for part in unit.parameters[: 1 + given]:
            if part.parameter.type.name == "set":
                break
            part.accepts = function_of(action.span, part.accepts.parameters, calling(part.check))
        return unit


def _limits_on_use(model: Model) -> Iterator[_Ration]:
    for number, quota in enumerate(model.usage.quotas):
        for role in quota.roles:
            binds, left = quotas.binds(quota, role), quotas.uses_left(model, quota, role)
            yield _Ration(ir.Number(number), role, binds, left, quota.tally.uses[role])


def _single_orders(model: Model) -> Iterator[_Ration]:
    """`with one sealed order for each unit` rations the units, as a limit would."""
    for number, offer in enumerate(model.offers, len(model.usage.quotas)):
        for action in offer.actions if offer.one_order_for is not None else ():
            piece = Role(action, 1)
            has_one = ir.any_of(*(ir.Ordered(other, ACTOR, ir.list_of(piece.subject)) for other in offer.actions))
            yield _Ration(ir.Number(number), piece, ir.YES, ir.If(has_one, ir.Number(0), ir.Number(1)), ir.YES)


def _refusal(duty: Duty, effect: Effect, condition: ir.Expr) -> Clause:
    clause = duty.clause
    return Clause("", clause.span, clause.module, effect, [], condition, label=clause.label)


def _lasting(action: Action, stakes: Sequence[_Stake]) -> list[_Stake]:
    """The stakes in which no new member of a set can make up for a loss. They cut the search for sets short."""
    has_a_set = any(parameter.type.name == "set" for parameter in action.parameters)
    return [stake for stake in stakes if has_a_set and not stake.duty.role.in_set]


def _is_given(role: Role) -> ir.Expr:
    """A play has none for a set that is empty."""
    return ir.Ne(role.subject, ir.NONE) if role.in_set else ir.YES


def _for_each(role: Role, condition: ir.Expr, item: ir.Expr) -> ir.Expr:
    """A list with an item for the subject, or for each member, that passes."""
    if role.in_set:
        return ir.Collect(role.subject.slot, ir.Local(role.slot), condition, item)
    return ir.If(condition, ir.list_of(item), ir.EMPTY)


def _of_the_play(role: Role, code: ir.Expr) -> ir.Expr:
    """Code about an action that is being chosen, as code about a play."""
    given: dict[int, ir.Expr] = {ACTOR.slot: ACTOR}
    for slot in range(1, len(role.action.signature)):
        argument: ir.Expr = ir.Item(_PLAY, ir.Number(slot))
        if Role(role.action, slot).in_set:
            argument = ir.If(ir.Eq(argument, ir.NONE), ir.EMPTY, ir.list_of(argument))
        given[slot] = argument
    if role.in_set:
        given[role.subject.slot] = ir.Item(_PLAY, ir.Number(role.slot))
    return tallies.filled_in(code, given, _PLAY.slot + 1)
