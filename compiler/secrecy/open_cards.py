"""Finds the locals that hold a card which everyone has just seen: one that is played, discarded or drawn face up.

What such a card is, is no secret, and nor is anything that it decides.
"""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from scnc.compiler import ir
from scnc.compiler.model import Model
from scnc.compiler.units import Procedure

Slot = tuple[Procedure, int]
_MAY_INTERRUPT = (ir.Question, ir.Dice, ir.CallProcedure, ir.RunQueue, ir.Leave, ir.Stop)


def open_cards(model: Model, procedures: Sequence[Procedure], effects: Container[Procedure]) -> set[Slot]:
    """`effects` are those of actions, whose arguments come from the players."""
    if not any(family.is_deck for family in model.families):
        return set()
    found: set[Slot] = set()
    sources: dict[Slot, list[Slot | None]] = {}  # The local that each assignment or call copies, if it is one.
    for procedure in procedures:
        statements = list(ir.statements(procedure.code))
        for target, value in _copies(procedure, statements):
            sources.setdefault(target, []).append((procedure, value.slot) if isinstance(value, ir.Local) else None)
        assignments = Counter(one.slot for one in statements if isinstance(one, ir.Let | ir.For))
        assignments.update(range(procedure.arity))
        for slot, rest in (*((slot, procedure.code) for slot in range(procedure.arity)), *_scopes(procedure.code)):
            if assignments[slot] == 1 and model.box.deck_of(procedure.locals[slot].family) and _turns_up(slot, rest):
                found.add((procedure, slot))
    copies = {slot: given for slot, given in sources.items() if slot[0] not in effects or slot[1] >= slot[0].arity}
    while more := {slot for slot, given in copies.items() if slot not in found and found.issuperset(given)}:
        found |= more
    return found


def _copies(procedure: Procedure, statements: list[ir.Statement]) -> Iterator[tuple[Slot, ir.Expr]]:
    for statement in statements:
        match statement:
            case ir.Let(slot=slot, value=value) | ir.For(slot=slot, source=ir.ListOf(items=(value,))):
                yield (procedure, slot), value
            case ir.For(slot=slot) | ir.Create(slot=slot):
                yield (procedure, slot), ir.NONE
            case ir.CallProcedure(procedure=callee, arguments=given) | ir.Enqueue(procedure=callee, arguments=given):
                yield from (((callee, slot), value) for slot, value in enumerate(given.items))


def _scopes(code: ir.Code) -> Iterator[tuple[int, ir.Code]]:
    """Each slot that is assigned, and the code that runs next."""
    for place, statement in enumerate(code):
        match statement:
            case ir.Let(slot=slot):
                yield slot, code[place + 1 :]
            case ir.For(slot=slot, body=body):
                yield slot, body
                yield from _scopes(body)
            case ir.Loop(body=body):
                yield from _scopes(body)
            case ir.When(then=one, otherwise=other) | ir.Question(taken=one, declined=other):
                yield from _scopes(one)
                yield from _scopes(other)


def _turns_up(slot: int, code: ir.Code) -> bool:
    """Whether the card is surely turned face up before the game can wait."""
    card = ir.Local(slot)
    for statement in code:
        if statement == ir.SetField(ir.PieceField.HIDDEN, card, ir.NO):
            return True
        if isinstance(statement, ir.For) and statement.source == ir.list_of(card):
            return _turns_up(statement.slot, statement.body)
        if any(isinstance(part, _MAY_INTERRUPT) for part in ir.statements((statement,))):
            return False
    return False
