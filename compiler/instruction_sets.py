"""Groups of instructions, drawn from the table, for the passes that still work on bare tuples."""

from scnc.runtime.stored.instructions import INSTRUCTIONS, Operand, Usage

LOOPS = tuple(name for name, row in INSTRUCTIONS.items() if row.is_loop)
# Expressions that run other rules: those of the function, action or movement that is their first operand.
CALLS = tuple(name for name, row in INSTRUCTIONS.items() if row.calls and row.usage is Usage.EXPRESSION)
# How many resume points each jump starts with.
JUMPS = {
    name: list(row.operands.values()).count(Operand.POINT)
    for name, row in INSTRUCTIONS.items()
    if row.usage is Usage.JUMP
}
