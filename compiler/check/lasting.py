"""Checks the variables that last only until a phase or a sequence ends, or are shown only during one."""

from scnc.compiler import ir
from scnc.compiler.check.functions import is_running
from scnc.compiler.check.scope import Scope
from scnc.compiler.check.tallies import depth_of_phases, period_named
from scnc.compiler.model import Attribute, Model, Variable
from scnc.compiler.model.usage import Lasting
from scnc.compiler.types import FLAG, NUMBER
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.runtime.stored.values import SHOWN_SUFFIX


def check_lasting(model: Model) -> None:
    attributes = [attribute for family in model.families for attribute in family.attributes]
    stores: list[Variable | Attribute] = [*model.variables, *attributes]
    for stored in stores:
        if isinstance(stored.node, syntax.Variable) and stored.node.until and not stored.broken:
            with model.reporting():
                period = period_named(Scope(model, stored.written_in), stored.node.until)
                changed = _record_of_changes(model, stored) if period == "phase" else None
                model.usage.lasting.append(Lasting(stored, period, changed))
        if isinstance(stored.node, syntax.Variable) and stored.node.shown_during and not stored.broken:
            with model.reporting():
                _show_during(model, stored, stored.node.shown_during)


def _show_during(model: Model, stored: Variable | Attribute, period: syntax.Name) -> None:
    if not isinstance(stored, Variable) or stored.keys or stored.type != NUMBER:
        problem = "`shown during` is for a number that stands above the map: one with no keys, and not a piece's"
        raise Mistake("misplaced", problem, period.span)
    running = is_running(Scope(model, stored.written_in), period)
    model.internal_value(stored.name + SHOWN_SUFFIX.removesuffix("#"), stored, [], running)


def _record_of_changes(model: Model, stored: Variable | Attribute) -> Variable:
    """So that a phase which runs inside another does not wipe what the outer one has set."""
    changed = model.internal(f"changes_to_{stored.name}", FLAG, ir.NO)
    changed.keys = [("depth", depth_of_phases(model).type)]
    changed.secret = stored.secret or (isinstance(stored, Attribute) and stored.family.hides_pieces)
    return changed
