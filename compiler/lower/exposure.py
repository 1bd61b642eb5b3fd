"""Marks the steps of play that look at a secret. Undo stops there, or a player could probe and take it back."""

from collections.abc import Iterable

from scnc.compiler import ir
from scnc.compiler.lower.graph import CallGraph
from scnc.compiler.model import Attribute, Model
from scnc.compiler.units import Function, Procedure, Unit, Units


def mark_exposures(callees_first: Iterable[Unit], graph: CallGraph, units: Units, model: Model) -> None:
    hides_kinds = any(family.secret for family in model.families)
    hides_contents = any(family.is_secret_inside for family in model.families)
    attributes = (attribute for family in model.families for attribute in family.attributes)
    has_secret_pieces = hides_kinds or hides_contents or any(attribute.secret for attribute in attributes)
    prying: set[Unit] = set()

    def looks(part: ir.Node) -> bool:
        match part:
            case ir.Field(field=Attribute() as attribute):
                return attribute.secret or attribute.family.secret
            case ir.Var(variable=variable) | ir.Entry(variable=variable):
                return variable.secret
            case ir.SetField(field=ir.PieceField.CONTROLLER):
                return has_secret_pieces
            case ir.Supply() | ir.Field(field=ir.PieceField.KIND):
                return hides_kinds
            case ir.Contents() | ir.Field(field=ir.PieceField.HOLDER):
                return hides_contents
        return units.called_by(part) in prying and not isinstance(part, ir.Ask)

    for unit in callees_first:
        if isinstance(unit, Procedure):
            unit.blocks = [(ir.Expose(), *block) if any(map(looks, ir.walk(block))) else block for block in unit.blocks]
        elif not prying.isdisjoint(graph[unit]) or (isinstance(unit, Function) and any(map(looks, ir.walk(unit.code)))):
            prying.add(unit)
