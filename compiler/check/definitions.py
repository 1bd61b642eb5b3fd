"""Checks the bodies of values, movements, actions, events, routines, `setup` and `play`."""

from scnc.compiler.check.actions import check_action
from scnc.compiler.check.blocks import Block
from scnc.compiler.check.movements import check_movement
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.tables import table_rows
from scnc.compiler.model import Clause, Effect, Model, Module, Routine, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, Related


def check_definitions(model: Model) -> None:
    for value in model.values:
        if value.node is not None and not value.broken:
            with model.reporting():
                _value(Scope.taking(model, value.module, value.parameters), value)
    for movement in model.movements:
        if not movement.broken:
            with model.reporting():
                check_movement(model, movement)
    for action in [action for action in model.actions if action.done and not action.broken]:  # Cards may have asked.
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
