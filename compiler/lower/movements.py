"""Lowers a movement to the functions that the runtime's search calls."""

from scnc.compiler import ir
from scnc.compiler.check.movements import MOVEMENT_PARTS, STOPS_AFTER, default_parts
from scnc.compiler.model import Clause, Effect, Label, Movement, label_of
from scnc.compiler.units import RESULT, Function, MovementUnit, calling, function_of
from scnc.dsl import syntax
from scnc.runtime.engine.movement import NEVER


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
    written, arity = default_parts(movement) | movement.parts, len(movement.parameters)
    told = {name: len(extra_parameters) for name, (_, extra_parameters) in MOVEMENT_PARTS.items()}
    if STOPS_AFTER in written:
        told[STOPS_AFTER] = 2
    parts = {name: function_of(movement.span, range(arity + extra), written[name]) for name, extra in told.items()}
    exactly = parts.pop("exactly")
    lines = {line.name.text: line for line in movement.node.parts}
    if STOPS_AFTER in written:
        lines[STOPS_AFTER] = lines.pop("must_stop")
    for name, function in parts.items():
        if name in lines and lines[name].label is not None:
            _note(movement, function, written[name], lines[name], label_of(lines[name].label))
    if "exactly" in lines:
        line, slots = lines["exactly"], parts["may_end"].parameters
        far = ir.Distance(calling(parts["start"]), ir.Local(arity))
        is_right = ir.Eq(ir.Otherwise(calling(exactly), far), far)  # It is absent where it is waived.
        measuring = function_of(line.span, slots, is_right)
        _note(movement, measuring, is_right, line, label_of(line.label) if line.label else _so_far(written["exactly"]))
        parts["may_end"] = function_of(movement.span, slots, ir.all_of(calling(measuring), calling(parts["may_end"])))
    return parts


def _note(movement: Movement, function: Function, code: ir.Expr, line: syntax.Part, label: Label) -> None:
    """Have a part's words explain a refusal."""
    clause, result = Clause("", line.span, movement.module, Effect.SET, [], label=label), ir.Local(RESULT)
    function.meaning = code
    function.code = (ir.Let(RESULT, code), ir.Note(clause, result), ir.Return(result))


def _so_far(distance: ir.Expr) -> Label:
    if isinstance(distance, ir.Number):
        return Label(f"The move must end exactly {distance.value} away from its start")
    return Label("The move must end an exact distance from its start, and that is nearer or further")
