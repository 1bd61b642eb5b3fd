"""Marks the steps of play that look at a secret. Undo stops there, or a player could probe and take it back."""

from collections.abc import Iterable
from typing import Any

from scnc.compiler import ir
from scnc.compiler.lower.graph import CALLED, callees
from scnc.compiler.lower.units import Function, Procedure, Unit
from scnc.compiler.model import Attribute, Model
from scnc.runtime.engine import state


def mark_exposures(callees_first: Iterable[Unit], units: dict[Any, Unit], model: Model) -> None:
    hides_kinds = any(family.secret for family in model.families)
    hides_contents = any(family.is_secret_inside for family in model.families)
    attributes = (attribute for family in model.families for attribute in family.attributes)
    has_secret_pieces = hides_kinds or hides_contents or any(attribute.secret for attribute in attributes)
    prying: set[Unit] = set()

    def looks(part: ir.Expr) -> bool:
        if part[0] == "field" and isinstance(part[1], Attribute):
            return part[1].secret or part[1].family.secret
        if part[0] in ("variable", "entry"):
            return bool(part[1].secret)
        if part[:2] == ("set_field", state.CONTROLLER):  # Its new controller learns a piece's secrets.
            return has_secret_pieces
        if part[0] == "supply" or part[:2] == ("field", state.KIND):
            return hides_kinds
        if part[0] == "contents" or part[:2] == ("field", state.HOLDER):
            return hides_contents
        return part[0] in CALLED and units.get(callee := part[CALLED[part[0]]], callee) in prying

    for unit in callees_first:
        if isinstance(unit, Procedure):
            unit.blocks = [(("expose",), *block) if any(map(looks, ir.walk(block))) else block for block in unit.blocks]
        elif not prying.isdisjoint(callees(unit, units)) or (
            isinstance(unit, Function) and any(map(looks, ir.walk(unit.code)))
        ):
            prying.add(unit)
