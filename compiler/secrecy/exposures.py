"""Finds where undo must stop, or a player could try an action, learn a secret from it, and take it back."""

from collections.abc import Container, Iterable, Iterator

from scnc.compiler import ir
from scnc.compiler.model import Model, Trigger, Variable
from scnc.compiler.secrecy.branches import is_seen
from scnc.compiler.secrecy.leaks import Leak
from scnc.compiler.secrecy.legality import private_legality
from scnc.compiler.secrecy.reading import SecretReader
from scnc.compiler.secrecy.steps import Step
from scnc.compiler.secrecy.taint import Taint
from scnc.compiler.units import Units
from scnc.runtime.stored.instructions import Secret


def exposing(taint: Taint, step: Step, unseen: Container[Variable]) -> ir.Expr:
    """The condition, just before a step, under which it looks at a secret of the game or hands one over.

    `unseen` has the `unseen_firings`, which are secrets too.
    """
    if any(isinstance(part, ir.Var) and part.variable in unseen for part in ir.walk(step.operands)):
        return ir.YES
    statement, reader, facts = step.statement, taint.reader, taint.facts[step.procedure]
    leaks = list(step.leaks)
    if not isinstance(statement, ir.Create) or _has_few_counters(taint.model, step, statement):
        leaks += reader.leaks.of(statement, reader.operands(statement, facts))
    conditions = [may_leak(leaks)]
    if Secret.HANDOVER in statement.instruction.reveals:
        conditions += _handing_over(taint.model, statement)
    return ir.YES if ir.YES in conditions else ir.any_of(*conditions)


def may_leak(leaks: Iterable[Leak]) -> ir.Expr:
    """Where a piece is can be a secret only while it is face down inside another, which play can test for."""
    slots = set()
    for leak in leaks:
        if leak.sort is not Secret.WHEREABOUTS or leak.slot is None:
            return ir.YES
        slots.add(leak.slot)
    return ir.any_of(*map(_is_hidden_inside, ir.local_values(sorted(slots))))


def _is_hidden_inside(piece: ir.Expr) -> ir.Expr:
    is_hidden = ir.Field(ir.PieceField.HIDDEN, piece)
    return ir.all_of(ir.Ne(piece, ir.NONE), is_hidden, ir.Ne(ir.holder_of(piece), ir.NONE))


def _has_few_counters(model: Model, step: Step, creation: ir.Create) -> bool:
    """Whether to get a counter out of the mix shows that no face-down piece is that one."""
    family = step.procedure.locals[creation.slot].family
    families = [family] if family else model.families
    return any("counters" in kind.details for one in families if one.secret for kind in one.kinds)


def _handing_over(model: Model, statement: ir.Statement) -> Iterator[ir.Expr]:
    """A player knows all about the pieces that they control, and the kinds of those that their pieces hold."""
    match statement:
        case ir.SetField(field=ir.PieceField.CONTROLLER):
            yield ir.Flag(any(family.keeps_secrets for family in model.families))
        case ir.Put(piece=piece, holder=holder) if holder != ir.NONE and any(one.secret for one in model.families):
            changes_hands = ir.Ne(ir.controller_of(piece), ir.controller_of(holder))
            yield ir.all_of(ir.Field(ir.PieceField.HIDDEN, piece), changes_hands)
        case ir.SetField() | ir.Put():
            pass
        case _:
            yield ir.YES  # Without a case that says when, it is safe to take it that it always does.


def mark_skips(reader: SecretReader, units: Units) -> None:
    """Only play knows whether the seat that may be passed over is the one that has just acted."""
    for offer, unit in units.offers.items():
        unit.skips_by_secrets = bool(private_legality(reader, offer))


def unseen_firings(taint: Taint) -> set[Variable]:
    """The records of having fired that a sample must forget, since a secret had a say in them."""
    in_secret = {
        step.statement.variable
        for step in taint.steps
        if isinstance(step.statement, ir.Set) and taint.runs_in_secret(step)
    }
    # To forget that a `once` trigger has fired changes the rules, and there is no need if all saw it fire.
    triggers = [trigger for trigger in taint.model.triggers if trigger.fired in in_secret]
    return {trigger.fired for trigger in triggers if not (trigger.once and _is_seen_to_fire(trigger))}


def _is_seen_to_fire(trigger: Trigger) -> bool:
    return trigger.body is not None and is_seen(trigger.body.code)
