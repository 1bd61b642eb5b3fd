"""Lowers the keeping of counts: each use adds to them, and each period clears them and the variables that run out."""

from scnc.compiler import ir, types
from scnc.compiler.check.tallies import ACTOR, entry
from scnc.compiler.lower.procedures import Procedures, own_arguments
from scnc.compiler.model import Action, Attribute, Model, Routine, Variable
from scnc.compiler.model.usage import Role, Tally
from scnc.compiler.units import Procedure, function_of


def counting(model: Model, procedures: Procedures, action: Action, effect: Procedure) -> Procedure:
    """The effect, after the use has been counted. So it counts even if something happens instead."""
    uses = [(tally, role) for tally in model.usage.tallies for role in tally.uses if role.action is action]
    if not uses:
        return effect

    def build(procedure: Procedure) -> ir.Code:
        deciding: ir.Code = ()
        adding: ir.Code = ()
        # A limit's condition may ask what has been done, so all are worked out before any count changes.
        for tally, role in uses:
            counted = ir.Local(procedure.new_slot(types.list_of(role.type)))
            deciding += (ir.Let(counted.slot, _counted(tally, role)),)
            subject = ir.Local(procedure.new_slot(role.type))
            count = entry(model, tally, ACTOR, subject)
            one_more = ir.SetEntry(count.variable, count.key, ir.Add((count, ir.Number(1))))
            adding += (ir.For(subject.slot, counted, (one_more,)),)
        return (*deciding, *adding, ir.CallProcedure(effect, own_arguments(effect.arity)))

    return procedures.get(("counting", action), "", action.span, effect.locals[: effect.arity], build)


def _counted(tally: Tally, role: Role) -> ir.Expr:
    """The subjects that this use counts for."""
    subjects = ir.Local(role.slot) if role.in_set else ir.list_of(role.subject)
    condition = tally.uses[role]
    if condition == ir.YES:
        return subjects
    if role.in_set:
        chosen: ir.Expr = ir.Collect(role.subject.slot, subjects, condition, role.subject)
    else:
        chosen = ir.If(condition, subjects, ir.EMPTY)
    slots = range(len(role.action.signature))
    return ir.CallFunction(function_of(role.action.span, slots, chosen), ir.local_values(slots))


def starting_afresh(model: Model, routine: Routine) -> ir.Code:
    """What happens as a phase or a sequence starts, before its triggers."""
    usage = model.usage
    code: ir.Code = tuple(ir.Clear(tally.variable, ir.NONE) for tally in usage.tallies if tally.period is routine)
    if routine.member and usage.depth:
        code += (ir.Set(usage.depth, ir.Add((ir.Var(usage.depth), ir.Number(1)))),)
    return code


def running_out(model: Model, routine: Routine, procedure: Procedure) -> ir.Code:
    """Resets the variables that last until now. Triggers on the end come later, so they can set one for next time."""
    usage = model.usage
    code: list[ir.Statement] = []
    for lasting in usage.lasting:
        if lasting.period is routine:
            code += _resetting(lasting.stored, procedure)
    if routine.member is None or usage.depth is None:
        return tuple(code)
    depth = ir.Var(usage.depth)
    outside = ir.Add((depth, ir.Number(-1)))
    for lasting in usage.lasting:
        if lasting.changed:
            outer = ir.Local(procedure.new_slot(types.NUMBER))
            is_in_use = ir.Exists(outer.slot, ir.Numbers(ir.Number(1), outside), ir.Entry(lasting.changed, outer))
            code += ir.when(ir.Not(is_in_use), _resetting(lasting.stored, procedure))
            code.append(ir.SetEntry(lasting.changed, depth, ir.NO))
    return tuple(code)


def closing_counts(model: Model, routine: Routine) -> ir.Code:
    """What happens as a phase ends, after its triggers, which can still ask what was done in it."""
    usage = model.usage
    if routine.member is None or usage.depth is None:
        return ()
    depth = ir.Var(usage.depth)
    cleared = (ir.Clear(tally.variable, depth) for tally in usage.tallies if tally.period == "phase")
    return (*cleared, ir.Set(usage.depth, ir.Add((depth, ir.Number(-1)))))


def noting_change(model: Model, stored: Variable | Attribute, value: ir.Expr) -> ir.Code:
    """Marks that this phase has set a variable which lasts `until phase ends`."""
    for lasting in model.usage.lasting:
        if lasting.stored is stored and lasting.changed and model.usage.depth and value != stored.initial:
            return (ir.SetEntry(lasting.changed, ir.Var(model.usage.depth), ir.YES),)
    return ()


def _resetting(stored: Variable | Attribute, procedure: Procedure) -> ir.Code:
    if isinstance(stored, Variable):
        if stored.keys:
            return (ir.Clear(stored, ir.NONE),)
        return (*_concealing(stored, ir.NONE), ir.Set(stored, stored.initial))
    piece = ir.Local(procedure.new_slot(types.piece_of(stored.family)))
    reset = (*_concealing(stored, piece), ir.SetField(stored, piece, stored.initial))
    rosters: list[ir.Expr] = [
        ir.Roster(stored.family, ir.NONE, status) for status in (ir.Status.IN_PLAY, ir.Status.RESERVE)
    ]
    if not stored.secret:  # Most pieces have not changed, and it is quicker to pick out the others than to set all.
        has_changed = ir.Not(ir.Eq(ir.Field(stored, piece), stored.initial))
        rosters = [ir.Collect(piece.slot, roster, has_changed, piece) for roster in rosters]
    return tuple(ir.For(piece.slot, roster, reset) for roster in rosters)


def _concealing(stored: Variable | Attribute, key: ir.Expr) -> ir.Code:
    return (ir.Conceal(stored, key),) if stored.secret else ()
