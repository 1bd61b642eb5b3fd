"""Lowers a movement to the functions that the runtime's search calls."""

from scnc.compiler import ir
from scnc.compiler.check.definitions import MOVEMENT_PARTS
from scnc.compiler.model import Clause, Effect, Movement, label_of
from scnc.compiler.units import RESULT, Function, MovementUnit, calling, function_of
from scnc.runtime.engine.movement import NEVER

_DEFAULTS: dict[str, ir.Expr] = {
    "may_cross": ir.YES,
    "may_enter": ir.YES,
    "must_stop": ir.NO,
    "may_end": ir.YES,
    "end_cost": ir.Number(0),
}


def lower_movement(movement: Movement) -> MovementUnit:
    arity, span = len(movement.parameters), movement.span
    parts = _parts(movement)
    call = {name: calling(function) for name, function in parts.items()}
    cost_to_end = ir.If(call["may_end"], call["end_cost"], ir.Number(NEVER))
    terms = ir.If(call["may_enter"], ir.list_of(call["must_stop"], cost_to_end), ir.EMPTY)
    return MovementUnit(
        movement,
        parts,
        terms=function_of(span, range(arity + 1), terms),
        empty_terms=function_of(span, range(arity + 1), terms),
        step=function_of(span, range(arity + 2), ir.If(call["may_cross"], call["step_cost"], ir.NONE)),
        clause=Clause("", span, movement.module, Effect.REQUIRE, [], label=movement.label),
    )


def _parts(movement: Movement) -> dict[str, Function]:
    written = _DEFAULTS | movement.parts
    parts = {}
    for name, (_, extra_parameters) in MOVEMENT_PARTS.items():
        slots = range(len(movement.parameters) + len(extra_parameters))
        parts[name] = function_of(movement.span, slots, written[name])
    result = ir.Local(RESULT)
    for line in movement.node.parts:
        if line.label is not None:  # Its words explain a refusal.
            clause = Clause("", line.span, movement.module, Effect.SET, [], label=label_of(line.label))
            function = parts[line.name.text]
            function.meaning = written[line.name.text]
            function.code = (ir.Let(RESULT, function.meaning), ir.Note(clause, result), ir.Return(result))
    return parts
