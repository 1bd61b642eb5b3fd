"""Checks `preview`: lines that run only while a player looks at what an action would do."""

from scnc.compiler import ir
from scnc.compiler.check.blocks import Block, check_statement, log, worded
from scnc.compiler.types import FLAG
from scnc.dsl import syntax
from scnc.runtime.stored.values import PREVIEWING


def _in_a_preview(block: Block, code: ir.Code) -> ir.Code:
    """No rule sets the variable. The runtime does, in a copy of the game that it throws away."""
    model = block.scope.model
    if model.previewing is None:
        model.previewing = model.internal(PREVIEWING, FLAG, ir.NO)
    return ir.when(ir.Var(model.previewing), code)


@check_statement.register
def _preview(node: syntax.Preview, block: Block) -> ir.Code:
    if isinstance(node.content, syntax.Label):
        entry, values = worded(block.scope, "preview", node.content)
        return _in_a_preview(block, (log(entry, ir.NONE, *values),))
    return _in_a_preview(block, block.nested().code(node.content))
