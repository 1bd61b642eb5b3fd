"""Checks the variables that last only until a phase or a sequence ends."""

from scnc.compiler import ir
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.tallies import depth_of_phases, period_named
from scnc.compiler.model import Attribute, Model, Variable
from scnc.compiler.model.usage import Lasting
from scnc.compiler.types import FLAG
from scnc.dsl import syntax


def check_lasting(model: Model) -> None:
    attributes = [attribute for family in model.families for attribute in family.attributes]
    stores: list[Variable | Attribute] = [*model.variables, *attributes]
    for stored in stores:
        if isinstance(stored.node, syntax.Variable) and stored.node.until and not stored.broken:
            with model.reporting():
                period = period_named(Scope(model, stored.written_in), stored.node.until)
                changed = _record_of_changes(model, stored) if period == "phase" else None
                model.usage.lasting.append(Lasting(stored, period, changed))


def _record_of_changes(model: Model, stored: Variable | Attribute) -> Variable:
    """So that a phase which runs inside another does not wipe what the outer one has set."""
    changed = model.internal(f"changes_to_{stored.name}", FLAG, ir.NO)
    changed.keys = [("depth", depth_of_phases(model).type)]
    changed.secret = stored.secret or (isinstance(stored, Attribute) and stored.family.hides_pieces)
    return changed
