"""Who wins by an ending, and what in play can make its tests true."""

from scnc.compiler import ir
from scnc.compiler.analysis.logic.changes import can_meet, reading
from scnc.compiler.analysis.logic.steps import Rule, Step
from scnc.compiler.analysis.logic.terms import literals, search_in
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.model import Ending, Member, Model, Trigger
from scnc.dsl import syntax

SUBJECT, SPACE, ORIGIN = ir.local_values(range(3))  # The parameters of a step, in their slots.


def winners(model: Model, ending: Ending) -> frozenset[Member] | None:
    """None if they are worked out in play."""
    outcome = ending.node.outcome
    if isinstance(outcome, syntax.SharedOutcome):
        return None if ending.most_points else frozenset()
    items = ending.subject.items if isinstance(ending.subject, ir.ListOf) else (ir.NONE,)
    named = frozenset(item.member for item in items if isinstance(item, ir.Named))
    if len(named) < len(items):
        return None
    return frozenset(model.players) - named if outcome.fate == "loses" else named


def sole_winner(model: Model, ending: Ending) -> Member | None:
    found = winners(model, ending)
    return next(iter(found)) if found and len(found) == 1 else None


def places_in(term: ir.Expr) -> set[ir.Expr]:
    """The spaces, regions and terrains that a term names."""
    named = (part for part in ir.walk(term) if isinstance(part, ir.Space | ir.Named) and part != ir.NOWHERE)
    return {part for part in named if isinstance(part, ir.Space) or part.member.type.name in ("Region", "Terrain")}


def arriving(test: ir.Expr) -> ir.Expr | None:
    """In a test that some piece is in a named place: the piece, or the search for it."""
    if not places_in(test):
        return None
    if search := search_in(test):
        return search if isinstance(search.source, ir.Roster | ir.Occupants | ir.OccupantsOf) else None
    if isinstance(test, ir.Not | ir.Ne):
        return None
    fields = (part for part in ir.walk(test) if isinstance(part, ir.Field) and part.field is ir.PieceField.SPACE)
    return next((field.piece for field in fields if isinstance(field.piece, ir.Var)), None)


def event_meets(inquiry: Inquiry, rule: Rule, conditions: list[ir.Expr], term: ir.Expr) -> bool:
    """Whether the very thing that sets a trigger off can make a term true."""
    built_in = inquiry.model.built_in
    event = rule.owner.event if isinstance(rule.owner, Trigger) else None
    if event not in (built_in.removed, built_in.step, built_in.stops):
        return False
    subjects = inquiry.pieces(rule, conditions, SUBJECT)
    if event is built_in.removed:
        return any(subjects & inquiry.dwindling(test) for test in literals(term))
    entered = {place for test in conditions if SPACE in ir.walk(test) for place in places_in(test)}
    for test in literals(term):
        if (piece := arriving(test)) and (not entered or entered & places_in(test)):
            wanted = inquiry.sought(piece) if isinstance(piece, ir.Exists) else inquiry.pieces(rule, [], piece)
            if subjects & wanted:
                return True
    return False


def step_meets(inquiry: Inquiry, rule: Rule, step: Step, term: ir.Expr) -> bool:
    """Whether a removal, or a change to a variable, can make a term true."""
    rules = inquiry.rules
    if (piece := rules.removed_by(step)) is not None:
        victims = frozenset().union(*map(inquiry.dwindling, literals(term)))
        return bool(victims and victims & inquiry.pieces(rule, step.conditions, piece))
    return step.write is not None and step.write.store in reading(rules, term).stores and can_meet(rules, step, term)
