"""The expressions that give a slot a value for the expressions inside them."""

from collections.abc import Sequence
from typing import TypeAlias

from scnc.compiler import ir

Binder: TypeAlias = ir.Search | ir.With


def source_and_scope(binder: Binder) -> tuple[ir.Expr, list[ir.Expr]]:
    """What the slot is filled from, and the expressions that can read it."""
    source, *scope = ir.subexpressions(binder)
    return source, scope


def rebound(binder: Binder, slot: int, source: ir.Expr, scope: Sequence[ir.Expr]) -> Binder:
    return type(binder)(slot, source, *scope)
