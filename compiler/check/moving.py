"""Checks the statements that move pieces."""

from scnc.compiler import ir
from scnc.compiler.check.attributes import DERIVED_ATTRIBUTES
from scnc.compiler.check.blocks import Block, check_statement, log, message
from scnc.compiler.check.pieces import must_stand
from scnc.compiler.check.whereabouts import WHEREABOUTS
from scnc.compiler.types import PIECE, SPACE, list_of
from scnc.dsl import syntax

_EXITED = message("exit", "{piece} leaves the map from {space}", piece=PIECE, space=SPACE)
_EXITED_TOGETHER = message("exit_stack", "{pieces} leave the map", pieces=list_of(PIECE))

DERIVED_ATTRIBUTES.update(WHEREABOUTS)


@check_statement.register
def _move(node: syntax.Move, block: Block) -> ir.Code:
    scope = block.scope
    given = scope.check(node.piece)  # Not `one_or_many`, since a kind alone is more likely a slip than a stack.
    moved = scope.fit(given, list_of(PIECE) if given.type.is_list else PIECE, node.piece.span)
    where = scope.expect(node.where, list_of(SPACE) if node.way == "along" else SPACE)
    raw = block.replacing is scope.model.built_in.step
    block.forget()
    if given.type.is_list:
        return _moving_together(block, node, moved, where, raw)
    if node.way == "along":
        return (ir.Travel(moved, where, raw, together=False),)
    return (*must_stand(scope.model, moved, where), ir.Travel(moved, ir.list_of(where), raw, together=False))


def _moving_together(block: Block, node: syntax.Move, pieces: ir.Expr, where: ir.Expr, raw: bool) -> ir.Code:
    scope = block.scope
    code: list[ir.Statement] = []
    stack, each = block.keep(list_of(PIECE), ir.Distinct(pieces), code), ir.Local(scope.slot(PIECE))
    if node.way == "along":
        route = block.keep(list_of(SPACE), where, code)
    else:
        space = block.keep(SPACE, where, code)
        code.append(ir.For(each.slot, stack, must_stand(scope.model, each, space)))
        route = ir.list_of(space)
    return (*code, ir.For(each.slot, stack, (ir.Travel(each, route, raw, together=True),)))


@check_statement.register
def _exit(node: syntax.Exit, block: Block) -> ir.Code:
    scope, model = block.scope, block.scope.model
    assert model.exited is not None
    named = scope.one_or_many(node.pieces, PIECE)
    block.forget()
    code: list[ir.Statement] = []
    on_the_map = scope.filtered(named, lambda piece: ir.has_status(piece, ir.Status.IN_PLAY))
    leaving = block.keep(list_of(PIECE), ir.Distinct(on_the_map.code), code)
    each, last_space = ir.Local(scope.slot(PIECE)), ir.Local(scope.slot(SPACE))
    alone = log(_EXITED, ir.Witnesses(each), each, ir.space_of(each))
    code += told_together(each, leaving, alone, log(_EXITED_TOGETHER, ir.NONE, leaving))
    going = (
        ir.Let(last_space.slot, ir.space_of(each)),
        ir.Put(each, ir.NOWHERE, ir.NONE),
        ir.SetEntry(model.exited, each, ir.YES),
        block.raising(model.built_in.exits, each, last_space),
    )
    return (*code, ir.For(each.slot, leaving, going))


def told_together(each: ir.Local, pieces: ir.Expr, alone: ir.Log, together: ir.Log) -> ir.Code:
    """One line for several pieces that all can see. Otherwise a line for each, for those who can see it."""
    one_is_unseen = ir.Exists(each.slot, pieces, ir.Ne(ir.Witnesses(each), ir.NONE))
    is_one_line = ir.all_of(ir.Gt(ir.Len(pieces), ir.Number(1)), ir.Not(one_is_unseen))
    return ir.when(is_one_line, [together], [ir.For(each.slot, pieces, (alone,))])
