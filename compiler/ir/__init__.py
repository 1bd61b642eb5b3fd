"""The typed IR: checked code, and what lowering and the optimiser make of it.

There is a class for each instruction of the runtime's table, whose fields are that instruction's operands. Until
linking, an operand is the model's own object (a Variable, a Value, a Span) and not yet its index.

A pass that gives each node a meaning is a `match` that ends in `assert_never`, so mypy lists every pass that a new
node needs. A pass that looks for a few nodes uses `walk`, and asks `node.instruction` about the rest.

`Expr` is a base class, so such a `match` on an expression begins with `variant`, which gives the union `AnyExpr`.
Annotate no field or parameter with that union: to capture one in a pattern takes mypy time cubic in its size.
"""

from scnc.compiler.ir.base import Node as Node
from scnc.compiler.ir.base import walk as walk
from scnc.compiler.ir.building import *  # noqa: F403
from scnc.compiler.ir.expressions import *  # noqa: F403
from scnc.compiler.ir.statements import *  # noqa: F403
