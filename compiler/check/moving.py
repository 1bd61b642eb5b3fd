"""Checks the statements that move pieces."""

from scnc.compiler import ir
from scnc.compiler.check.blocks import Block, check_statement
from scnc.compiler.check.pieces import must_stand
from scnc.compiler.types import PIECE, SPACE, list_of
from scnc.dsl import syntax


@check_statement.register
def _move(node: syntax.Move, block: Block) -> ir.Code:
    scope = block.scope
    piece = scope.expect(node.piece, PIECE)
    raw = block.replacing is scope.model.built_in.step
    if node.way == "along":
        code: ir.Code = (ir.Travel(piece, scope.expect(node.where, list_of(SPACE)), raw),)
    else:
        space = scope.expect(node.where, SPACE)
        code = (*must_stand(scope.model, piece, space), ir.Travel(piece, ir.list_of(space), raw))
    block.forget()
    return code
