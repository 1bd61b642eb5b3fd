"""Whether it makes a difference by which route a piece gets to a space."""

from scnc.compiler import ir
from scnc.compiler.analysis.inspection import code_in
from scnc.compiler.check.whereabouts import ENTERED_FROM
from scnc.compiler.model import Action, Model


def moves_whose_route_matters(model: Model) -> set[str]:
    """The actions and questions that a player may give `via` with another result."""
    steps_matter = bool(model.built_in.step.triggers) or ENTERED_FROM in model.trails
    return {action.name for action in model.actions if action.route and (steps_matter or _reads_its_route(action))}


def moves_judged_by_route(model: Model) -> set[str]:
    """The moves that may be legal by some route and not by the cheapest, and so be in no list of legal actions."""
    return {
        action.name
        for action in model.actions
        if action.route and action.route in ir.walk(clause.condition for clause in action.clauses)
    }


def _reads_its_route(action: Action) -> bool:
    """Other than to move along it."""
    if action.done is None:
        return True
    route, triggers = ir.Local(len(action.signature)), action.done.triggers
    parts = list(ir.walk(code_in(action.done.body)))
    for trigger in triggers:
        parts += ir.walk((trigger.clause.condition, *code_in(trigger.body)))
    return parts.count(route) > sum(isinstance(part, ir.Travel) and part.route == route for part in parts)
