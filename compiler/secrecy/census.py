"""Finds where pieces come and go in secret. Which pieces there are, and which are in play, no label can hide."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from scnc.compiler import ir
from scnc.compiler.model import Action, Family, Model
from scnc.compiler.secrecy.reading import SecretReader
from scnc.compiler.secrecy.steps import Step, flattened
from scnc.compiler.secrecy.taint import Taint
from scnc.compiler.units import Procedure


class UnseenChange(NamedTuple):
    step: Step
    family: Family
    fate: Literal["is made", "is removed", "goes into or out of play"]


def follow_secrets(model: Model, procedures: Sequence[Procedure], effects: Mapping[Action, Procedure]) -> Taint:
    """If pieces come and go in secret, to count them is to read a secret too, which takes a second analysis."""
    taint = Taint(SecretReader(model), procedures, effects)
    uncounted = frozenset(change.family for change in unseen_changes(taint))
    return Taint(SecretReader(model, uncounted), procedures, effects) if uncounted else taint


def unseen_changes(taint: Taint) -> Iterator[UnseenChange]:
    removals = {step.procedure for step in taint.steps if isinstance(step.statement, ir.Remove)}
    in_reserve = set(_sent_to_the_reserve(taint))
    for step in taint.steps:
        match step.statement:
            case ir.Create(slot=slot):
                family = step.procedure.locals[slot].family
                if family and not is_remade(step) and _makes_unseen(taint, step, step.statement, family):
                    yield UnseenChange(step, family, "is made")
            case ir.CallProcedure(arguments=ir.ListOf(items=(piece, _))) if step.callee in removals:
                family = taint.family_of(step, piece)
                if family and family.is_secret_inside and taint.is_behind_a_screen(step):
                    yield UnseenChange(step, family, "is removed")
            case ir.Put(piece=piece, holder=holder) if holder != ir.NONE and taint.is_behind_a_screen(step):
                family = taint.family_of(step, piece)
                if family and family.secret_when_held and _holders_family(taint, step, holder) in in_reserve:
                    yield UnseenChange(step, family, "goes into or out of play")


def is_remade(creation: Step) -> bool:
    """Whether a shuffle makes this piece in place of another, so that there are as many as before."""
    match creation.statement, creation.following and creation.following.statement:
        case ir.Create(slot=slot, kind=ir.Field()), ir.SetField(field=ir.PieceField.CONTROLLER, piece=piece):
            return piece == ir.Local(slot)
    return False


def _holders_family(taint: Taint, put: Step, holder: ir.Expr) -> Family | None:
    """`place` keeps its holder in a slot that could take any piece, so the family is that of what is put there."""
    for step in flattened(taint.trees[put.procedure]):
        if step.line is put.line and isinstance(step.statement, ir.Let) and ir.Local(step.statement.slot) == holder:
            return taint.family_of(step, step.statement.value)
    return taint.family_of(put, holder)


def _sent_to_the_reserve(taint: Taint) -> Iterator[Family]:
    for step in taint.steps:
        family = None
        match step.statement:
            case ir.Put(piece=piece, space=ir.NOWHERE, holder=ir.NONE):
                family = taint.family_of(step, piece)
            case ir.Create(slot=slot) if _first_put(step, slot) is None:
                family = step.procedure.locals[slot].family
        if family:
            yield family


def _first_put(creation: Step, slot: int) -> ir.Put | None:
    """Where the line that makes a piece puts it. Without one it stays in reserve."""
    line = itertools.takewhile(lambda step: step.line is creation.line, creation.later())
    statements = (step.statement for step in flattened(line))
    return next((one for one in statements if isinstance(one, ir.Put) and one.piece == ir.Local(slot)), None)


def _makes_unseen(taint: Taint, step: Step, creation: ir.Create, family: Family) -> bool:
    put = _first_put(step, creation.slot)
    if creation.hidden:
        return put is None and taint.runs_in_secret(step)  # On the board, or in a holder, it can be counted.
    # One that is secret only while held is named after its kind, so it is meant to be known that it exists.
    is_covered = family.secret_when_held and put is not None and put.holder != ir.NONE
    return is_covered and (taint.is_behind_a_screen(step) or taint.is_secret(step, creation.kind))
