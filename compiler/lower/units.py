"""The pieces of a Program before they are numbered."""

from __future__ import annotations

from typing import Any

import attrs

from scnc.compiler import ir
from scnc.compiler.types import Type
from scnc.dsl.source import Span

# Lowering takes its own slots from above any that checked code uses, each stage from a range of its own.
FIRST_INLINED, FIRST_LASTING, FIRST_ROW, FIRST_KEPT = 50_000, 70_000, 80_000, 90_000
RESULT, AMOUNT, ALREADY_SET, NUMERATOR, DENOMINATOR = range(99_000, 99_005)


@attrs.define(eq=False, repr=False)
class Function:
    """`name` is for messages. It is empty when the compiler made the function up.

    `code` notes each line that it applies. `meaning`, where there is one, is the same as a single expression,
    and `fast` is what the optimiser makes of either.
    """

    name: str
    span: Span
    parameters: tuple[int, ...]
    code: ir.Code = ()
    meaning: ir.Expr = None
    fast: ir.Code | None = None
    types: tuple[Type, ...] | None = None  # Of its parameters. Without them, its results are not remembered.
    memo: int | None = None  # Tells its remembered results from other functions'.


@attrs.define(eq=False, repr=False)
class Procedure:
    name: str
    span: Span
    arity: int
    locals: list[Type]
    blocks: list[ir.Code] = attrs.Factory(list)


@attrs.define(eq=False, repr=False)
class Entry:
    """A row of the Program's `table` of actions, offers or movements."""

    table: str
    name: str
    span: Span
    fields: dict[str, Any] = attrs.Factory(dict)


Unit = Function | Procedure | Entry
