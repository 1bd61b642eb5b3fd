"""Checks the bodies of values, movements, actions, events, routines, `setup` and `play`."""

from scnc.compiler import ir, types
from scnc.compiler.check.actions import check_action
from scnc.compiler.check.blocks import Block
from scnc.compiler.check.fractions import in_parts, parts_of_a_point
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.tables import table_rows
from scnc.compiler.model import Clause, Effect, Model, Module, Movement, Routine, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related, unknown

_AMOUNTS = ("allowance", "step_cost", "end_cost")
_FINEST_FRACTION = 100
_STEP = [("from", types.SPACE), ("to", types.SPACE)]
_SPACE = [("space", types.SPACE)]
# Each part of a movement: its type, and what it is told besides the movement's own parameters.
MOVEMENT_PARTS = {
    "start": (types.SPACE, []),
    "allowance": (types.NUMBER, []),
    "step_cost": (types.NUMBER, _STEP),
    "may_cross": (types.FLAG, _STEP),
    "may_enter": (types.FLAG, _SPACE),
    "must_stop": (types.FLAG, _SPACE),
    "may_end": (types.FLAG, _SPACE),
    "end_cost": (types.NUMBER, _SPACE),
}


def check_definitions(model: Model) -> None:
    for value in model.values:
        if not value.broken:
            with model.reporting():
                _value(Scope.taking(model, value.module, value.parameters), value)
    for movement in model.movements:
        if not movement.broken:
            with model.reporting():
                _movement(model, movement)
    for action in [action for action in model.actions if not action.broken]:
        with model.reporting():
            check_action(Scope(model, action.module), action)
    for event in model.events:
        if event.node is not None and event.node.body is not None and not event.broken:
            block = Block(Scope.taking(model, event.module, event.parameters), event=event)
            event.body = block.body(event.node.body, event.span)
    for routine in model.routines:
        if not routine.broken:
            check_routine(model, routine.module, routine, routine.node.body)
    for module in model.modules:
        _main_blocks(model, module)


def _value(scope: Scope, value: Value) -> None:
    assert value.node is not None
    value.base = Clause("", value.span, value.module, Effect.BASE, value.parameters, node=value.node, label=value.label)
    if isinstance(value.node, syntax.Table):
        value.rows = []  # So that it is still a table after a mistake in its heading.
        value.rows = table_rows(scope, value, value.node.members, value.span)
    else:
        value.base.amount = scope.expect(value.node.base, value.type)


def _movement(model: Model, movement: Movement) -> None:
    written = set()
    amounts = [part.value for part in movement.node.parts if part.name.text in _AMOUNTS]
    movement.point = parts_of_a_point(amounts)
    if movement.point > _FINEST_FRACTION:
        message = f"These fractions need a point to be split in {movement.point}, but {_FINEST_FRACTION} is the most"
        raise Mistake("fraction", message, movement.span)
    for part in movement.node.parts:
        with model.reporting():
            name = part.name.text
            if name not in MOVEMENT_PARTS:
                written |= set(MOVEMENT_PARTS)
                raise unknown(
                    "part of a movement",
                    name,
                    part.name.span,
                    MOVEMENT_PARTS,
                    f"The parts are: {', '.join(MOVEMENT_PARTS)}.",
                )
            if name in movement.parts:
                raise Mistake("duplicate-name", f"This movement gives {name} twice", part.name.span)
            written.add(name)
            kind, extra = MOVEMENT_PARTS[name]
            value = in_parts(part.value, movement.point) if name in _AMOUNTS else part.value
            movement.parts[name] = Scope.taking(model, movement.module, movement.parameters + extra).expect(value, kind)
    movement.parts.setdefault("step_cost", ir.Number(movement.point))
    if "allowance" not in written:
        raise Mistake(
            "incomplete",
            "This movement does not say how far it goes",
            movement.span,
            "Add a line such as `allowance = 4`.",
        )
    if "start" not in written:
        first = movement.parameters[0][1] if movement.parameters else types.UNKNOWN
        if first.name not in ("piece", "space"):
            raise Mistake(
                "incomplete",
                "This movement does not say where it starts",
                movement.span,
                "Put a piece first in its brackets, or add `start = ...`.",
            )
        movement.parts["start"] = ir.Local(0) if first == types.SPACE else ir.space_of(ir.Local(0))


def check_routine(model: Model, module: Module, routine: Routine, statements: syntax.Block) -> None:
    routine.offers = []
    block = Block(Scope.taking(model, module, routine.parameters), directs=routine.role != "procedure", routine=routine)
    routine.body = block.body(statements, routine.span)


def _main_blocks(model: Model, module: Module) -> None:
    play: syntax.Main | None = None
    for node in module.declarations(syntax.Place, syntax.Main):
        if isinstance(node, syntax.Place):
            named = module.declared.get(node)
            if node.name is None or (named and not named.broken):
                names = {named.name: named} if isinstance(named, Variable) else {}
                model.placements.append(Block(Scope(model, module), named_pieces=names).body([node], node.span))
        elif node.role == "setup":
            model.setups.append(Block(Scope(model, module), directs=True).body(node.body, node.span))
        elif play is not None:
            twice = Mistake(
                "duplicate-name",
                "This file has two `play` blocks",
                node.span,
                related=[Related("the first", play.span)],
            )
            model.diagnostics.append(twice.diagnostic)
        else:
            play = node
            model.play = Block(Scope(model, module), directs=True).body(node.body, node.span)
