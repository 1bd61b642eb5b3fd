"""Checks a `movement`: the parts that say how far a piece goes, and by what steps."""

from scnc.compiler import ir, types
from scnc.compiler.check.fractions import in_parts, parts_of_a_point
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.waivers import cannot_waive, is_waived, unless_waived
from scnc.compiler.model import Model, Movement, Signature
from scnc.compiler.types import FLAG, NUMBER, SPACE, Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, unknown

_AMOUNTS = ("allowance", "step_cost", "end_cost")
_FINEST_FRACTION = 100
_STEP = [("from", SPACE), ("to", SPACE)]
_SPACE = [("space", SPACE)]
# Each part of a movement: its type, and what it is told besides the movement's own parameters.
MOVEMENT_PARTS: dict[str, tuple[Type, Signature]] = {
    "start": (SPACE, []),
    "allowance": (NUMBER, []),
    "exactly": (NUMBER, []),
    "step_cost": (NUMBER, _STEP),
    "may_cross": (FLAG, _STEP),
    "may_enter": (FLAG, _SPACE),
    "must_stop": (FLAG, _SPACE),
    "may_end": (FLAG, _SPACE),
    "end_cost": (NUMBER, _SPACE),
}
# A `must_stop` that asks where the step came from is kept under this name, and is told both ends of the step.
STOPS_AFTER = "stops_after"


def default_parts(movement: Movement) -> dict[str, ir.Expr]:
    """What each part is when it is left out, or waived."""
    return {
        "exactly": ir.NONE,
        "step_cost": ir.Number(movement.point),
        "may_cross": ir.YES,
        "may_enter": ir.YES,
        "must_stop": ir.NO,
        "may_end": ir.YES,
        "end_cost": ir.Number(0),
    }


def check_movement(model: Model, movement: Movement) -> None:
    amounts = [part.value for part in movement.node.parts if part.name.text in _AMOUNTS]
    movement.point = parts_of_a_point(amounts)
    if movement.point > _FINEST_FRACTION:
        message = f"These fractions need a point to be split in {movement.point}, but {_FINEST_FRACTION} is the most"
        raise Mistake("fraction", message, movement.span)
    written: set[str] = set()
    for part in movement.node.parts:
        with model.reporting():
            name = part.name.text
            if name not in MOVEMENT_PARTS:
                hint = f"The parts are: {', '.join(MOVEMENT_PARTS)}."
                raise unknown("part of a movement", name, part.name.span, MOVEMENT_PARTS, hint)
            if name in written:
                raise Mistake("duplicate-name", f"This movement gives {name} twice", part.name.span)
            written.add(name)
            _part(Scope.taking(model, movement.module, movement.parameters), movement, part)
    movement.parts.setdefault("step_cost", ir.Number(movement.point))
    if any(part.name.text not in MOVEMENT_PARTS for part in movement.node.parts):
        return  # It may be a slip for what is missing.
    if "allowance" not in written and ("exactly" not in written or written & set(_AMOUNTS)):
        help = "Add a line such as `allowance = 4`."
        if "exactly" in written:
            help = f"`exactly` does without an allowance only when the movement gives no costs. {help}"
        raise Mistake("incomplete", "This movement does not say how far it goes", movement.span, help)
    if "start" not in written:
        movement.parts["start"] = _start(movement)


def _part(scope: Scope, movement: Movement, part: syntax.Part) -> None:
    name = stored_as = part.name.text
    kind, told = MOVEMENT_PARTS[name]
    if name == "must_stop":
        stored_as = _bind_for_stopping(scope, part)
    else:
        for word, told_type in told:
            scope.bind(word, told_type)
    code = scope.expect(in_parts(part.value, movement.point) if name in _AMOUNTS else part.value, kind)
    if name == "exactly" and not any(other.name.text == "allowance" for other in movement.node.parts):
        movement.parts["allowance"] = code
    default = default_parts(movement).get(name)
    if default is None:
        cannot_waive(scope.model, part, f"a movement needs its {name}", "Change what it reads, with `modify`.")
    else:
        code = unless_waived(is_waived(scope, part), code, default)
    movement.parts[stored_as] = code


def _bind_for_stopping(scope: Scope, part: syntax.Part) -> str:
    """`must_stop` knows `space`, and `from` and `to` unless the scenario has its own. Returns the part's name."""
    lines = (part, *(waiver.node for waiver in scope.model.waived.get(part, ())))
    words = {node.text for line in lines for node in syntax.walk(line) if isinstance(node, syntax.Name)}
    free = words - scope.names.keys() - scope.module.visible.keys()
    if "from" in free:
        scope.bind("from", SPACE)
    scope.bind("space", SPACE)
    if "to" in free:
        scope.names["to"] = scope.names["space"]
    return STOPS_AFTER if "from" in free else "must_stop"


def _start(movement: Movement) -> ir.Expr:
    first, mover = movement.parameters[0][1] if movement.parameters else types.UNKNOWN, ir.Local(0)
    if first == SPACE:
        return mover
    if first.name == "piece":
        return ir.space_of(mover)
    if first.is_list and first.inner.name == "piece":
        return ir.If(ir.Some(mover), ir.space_of(ir.Item(mover, ir.Number(1))), ir.NOWHERE)
    help = "Put a piece first in its brackets, or add `start = ...`."
    raise Mistake("incomplete", "This movement does not say where it starts", movement.span, help)
