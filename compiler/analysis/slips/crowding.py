"""Rules that in mid-game put a piece on a space that may be taken, or bad ground under a piece."""

import copy
from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Aspect, Spaces
from scnc.compiler.analysis.forecast.domain import BOTTOM, NO, one
from scnc.compiler.analysis.forecast.evaluator import Frame, frame_of
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.inspection import through_values, values_called
from scnc.compiler.analysis.logic.changes import reading
from scnc.compiler.analysis.logic.steps import Rule, Step
from scnc.compiler.analysis.logic.terms import mentions
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.outcomes import SUBJECT, places_in
from scnc.compiler.model import Action, Trigger
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.runtime.errors import FaultCode


def illegal_spaces(inquiry: Inquiry) -> Iterator[Diagnostic]:
    inquiry.free.thorough = True
    for rule in inquiry.rules.own:
        for step in rule.steps if inquiry.has_run(rule) else ():
            if not inquiry.survey.owns(step.line):
                continue
            if isinstance(step.statement, ir.Change) and step.statement.what == "terrain":
                yield from _bad_ground(inquiry, rule, step, step.statement)
            elif arrival := _arrival(inquiry, step):
                yield from _taken_space(inquiry, rule, step, *arrival)
    inquiry.free.thorough = False


def _arrival(inquiry: Inquiry, step: Step) -> tuple[ir.Expr, ir.Expr] | None:
    """The piece and the space, if this is the language's check that the one may stand on the other."""
    kind = step.statement.message.kind if isinstance(step.statement, ir.Fail) else None
    if kind not in (FaultCode.MAY_NOT_STAND.value, FaultCode.NO_ROOM.value):
        return None
    parts = list(ir.walk(step.tests[-1].term))
    may_stand = inquiry.model.built_in.may_stand
    asked = next((part for part in parts if isinstance(part, ir.Call) and part.function is may_stand), None)
    if asked is None:
        return None
    piece, space = asked.arguments
    if kind == FaultCode.NO_ROOM.value:  # An area of one space leaves no more choice than a space does.
        area = next((part.source for part in parts if isinstance(part, ir.Find)), None)
        spaces = _spaces_of(inquiry, area.region if isinstance(area, ir.RegionSpaces) else area)
        return (piece, ir.Space(min(spaces))) if len(spaces) == 1 else None
    return piece, space


def _spaces_of(inquiry: Inquiry, place: ir.Expr | None) -> Spaces:
    match place:
        case ir.Space(value=space) | ir.ListOf(items=[ir.Space(value=space)]):
            return Spaces([space])
        case ir.Named(member=member) if member.type == types.REGION:
            return inquiry.survey.chart.regions[member.index]
    return Spaces()


def _looks_first(inquiry: Inquiry, rule: Rule, step: Step, space: ir.Expr) -> bool:
    """Whether a test on the way, or a step that goes before, asks what stands on a space or may do so."""
    earlier = rule.steps[: rule.steps.index(step)]
    others = [other for other in (rule.steps if isinstance(step.statement, ir.Change) else earlier) if other.is_change]
    others = [other for other in others if other.line != step.line]
    for term in {term for other in (step, *others) for term in (*other.conditions, *other.loops)}:
        if not reading(inquiry.rules, term).has_whereabouts or _asks_only_who_is_left(inquiry, term):
            continue
        places = places_in(term)
        if mentions(term, space) or not places or not isinstance(space, ir.Space):
            return True
        areas = [_spaces_of(inquiry, place) for place in places]
        is_worked_out = any(isinstance(part, ir.Within | ir.Neighbours | ir.Distance) for part in ir.walk(term))
        if is_worked_out or any(not area or space.value in area for area in areas):
            return True
    return False


def _asks_only_who_is_left(inquiry: Inquiry, term: ir.Expr) -> bool:
    nodes = inquiry.rules.nodes_behind([term])
    return not any(map(_asks_what_stands_where, nodes))


def _asks_what_stands_where(node: ir.Node) -> bool:
    if isinstance(node, ir.Field):
        return node.field is ir.PieceField.SPACE
    return isinstance(node, ir.Occupants | ir.OccupantsOf)


def _taken_space(inquiry: Inquiry, rule: Rule, step: Step, piece: ir.Expr, space: ir.Expr) -> Iterator[Diagnostic]:
    if not _may_be_taken(inquiry, rule, step, piece, space) or _looks_first(inquiry, rule, step, space):
        return
    if (frame := inquiry.frame(rule, step.conditions, piece, space)) is None:
        return
    free = inquiry.free
    if not free.flag(inquiry.survey.may_stand, frame_of(free.evaluate_all((piece, space), frame))) >= NO:
        return
    if isinstance(space, ir.Space):
        name = inquiry.model.geometry.name(space.value)
        help = f"Test it first, as in `if no(Piece at {name})`, or name several spaces to choose from."
    elif not isinstance(space, ir.Field) or not isinstance(space.piece, ir.Var):
        name, help = "that space", "Test it first with `may_stand`, or name several spaces to choose from."
    else:
        beside = space.piece.variable.name
        name, help = f"{beside}'s space", f"Give it a choice of spaces, as in `at within 1 of {beside}`."
    message = f"What happens if {name} is taken, or does not suit the piece? Play would stop here"
    yield warning("illegal-space", message, step.line, help)


def _may_be_taken(inquiry: Inquiry, rule: Rule, step: Step, piece: ir.Expr, space: ir.Expr) -> bool:
    """A space that is named, chosen or another piece's may be. One that is worked out otherwise is taken on trust."""
    earlier = rule.steps[: rule.steps.index(step)]
    removed = {inquiry.rules.removed_by(one) for one in earlier}
    moved = {one.statement.piece for one in earlier if isinstance(one.statement, ir.Put | ir.Travel)}
    built_in, event = inquiry.model.built_in, rule.owner.event if isinstance(rule.owner, Trigger) else None
    match space:
        case ir.Space():
            return True
        case ir.Field(field=ir.PieceField.SPACE, piece=other):
            return other not in (piece, *removed, *moved) and not inquiry.answers_loss_of(rule, step, other)
        case ir.Local(slot=1) if event in (built_in.step, built_in.stops):
            return SUBJECT not in (piece, *removed, *moved)
        case ir.Local(slot=slot) if isinstance(rule.owner, Action) and slot in rule.domains:
            is_by_a_move = any(one.slot == slot and one.movement for one in rule.owner.parameters)
            listed = rule.domains[slot]
            return not is_by_a_move and isinstance(listed, ir.ListOf | ir.RegionSpaces | ir.Neighbours | ir.Within)
    return False


def _bad_ground(inquiry: Inquiry, rule: Rule, step: Step, change: ir.Change) -> Iterator[Diagnostic]:
    survey, free = inquiry.survey, inquiry.free
    painted = [spaces for site, (_, spaces) in free.record.paintings.items() if site.line == step.line]
    if not painted or _looks_first(inquiry, rule, step, change.here) or _minds_the_stranded(inquiry):
        return
    spaces = painted[0]
    before, after = (_painted(free, change.feature.index, where) for where in (Spaces(), spaces))
    for piece in sorted(free.pieces_with(ir.PieceField.SPACE, spaces)):
        standing: Frame = {0: one(piece), 1: spaces}
        if after.flag(survey.may_stand, standing) == NO and before.flag(survey.may_stand, standing) != NO:
            who, example = piece.name or f"any {free.kinds[piece.kind].name}", min(spaces)
            yield warning(
                "illegal-space",
                f"What happens if {who} is there? It may not stand in {change.feature.name}",
                step.line,
                "Remove or move the pieces that are there, or test that there are none.",
                [Related(f"{survey.model.geometry.name(example)} is here", survey.chart.span(example))],
            )
            return


def _minds_the_stranded(inquiry: Inquiry) -> bool:
    """Whether some block of the scenario goes through the pieces and asks how their ground suits them."""
    standing = {value for value in values_called(through_values(inquiry.survey.may_stand)) if value.type == types.FLAG}
    code = ir.walk(statement for body in inquiry.survey.own_bodies for statement in body.code)
    selections = [node for node in code if isinstance(node, ir.Collect) and ir.is_selection(node)]
    return not standing.isdisjoint(values_called(through_values(selections)))


def _painted(free: Interpreter, terrain: int, spaces: Spaces) -> Interpreter:
    """The same pieces, on a map where these spaces surely have this terrain."""
    chart = copy.copy(free.world.chart)
    terrains = {other: holders - spaces for other, holders in chart.having[Aspect.TERRAIN].items()}
    terrains[terrain] = terrains.get(terrain, BOTTOM) | spaces
    chart.having = chart.having | {Aspect.TERRAIN: terrains}
    after = free.supposing_gone(BOTTOM)
    after.world.chart = chart
    after.world.changes = {}
    after.thorough = True
    return after
