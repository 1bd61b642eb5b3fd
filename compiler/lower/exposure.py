"""Marks the steps of play that look at a secret. Undo stops there, or a player could probe and take it back."""

from collections.abc import Iterable
from typing import Any

from scnc.compiler import ir
from scnc.compiler.lower.graph import callees
from scnc.compiler.lower.units import Function, Procedure, Unit
from scnc.compiler.model import Model
from scnc.runtime import state


def mark_exposures(callees_first: Iterable[Unit], units: dict[Any, Unit], model: Model) -> None:
    hides_kinds = any(family.secret for family in model.families)
    hides_contents = any(family.is_secret_inside for family in model.families)
    prying: set[Unit] = set()

    def looks(part: ir.Expr) -> bool:
        if part[0] in ("variable", "entry", "field"):
            return getattr(part[1], "secret", False) or (hides_kinds and part[:2] == ("field", state.KIND))
        return (hides_contents and part[0] == "contents") or (
            part[0] == "call" and units.get(part[1], part[1]) in prying
        )

    for unit in callees_first:
        if isinstance(unit, Procedure):
            unit.blocks = [(("expose",), *block) if any(map(looks, ir.walk(block))) else block for block in unit.blocks]
        elif not prying.isdisjoint(callees(unit, units)) or (
            isinstance(unit, Function) and any(map(looks, ir.walk(unit.code)))
        ):
            prying.add(unit)
