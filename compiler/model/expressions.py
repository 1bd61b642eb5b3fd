"""What the checker learns of an expression."""

from __future__ import annotations

import attrs

from scnc.compiler import ir
from scnc.compiler.types import Type

Facts = dict[ir.Expr, Type]


@attrs.frozen
class Typed:
    """A checked expression. A condition also knows which types narrow if it holds, and if it fails."""

    type: Type
    code: ir.Expr
    if_yes: Facts | None = None
    if_no: Facts | None = None
