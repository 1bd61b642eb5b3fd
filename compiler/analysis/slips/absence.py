"""A piece that may have been removed, and that a rule moves, or measures from, without asking."""

from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.world import Pieces
from scnc.compiler.analysis.inspection import heading, through_values
from scnc.compiler.analysis.logic.changes import cells_in, is_new
from scnc.compiler.analysis.logic.steps import Rule, Step, store_of
from scnc.compiler.analysis.logic.terms import is_closed, literals, mentions
from scnc.compiler.analysis.slips import mending
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.outcomes import SUBJECT
from scnc.compiler.model import Action, Effect, Trigger, Value
from scnc.compiler.modifiers import applies
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Edit, Related, warning
from scnc.dsl.source import Span

_MEASURES = (ir.Distance, ir.Steps, ir.Neighbours, ir.Within)
_FAULT, _STALE = "Play would stop here", "The rule would go by the space where it was lost"


def absent_pieces(inquiry: Inquiry) -> Iterator[Diagnostic]:
    if not inquiry.free.record.removals:
        return
    for rule in inquiry.rules.own:
        asked: set[ir.Expr] = set()
        read: set[ir.Expr] = set()
        for step in rule.changes if inquiry.has_run(rule) else ():
            fresh = [term for term in (*step.conditions, *step.loops) if term not in read]
            read.update(fresh)
            for piece, harm in _uses(inquiry, step, fresh) if inquiry.survey.owns(step.line) else ():
                if piece not in asked and (cause := _loss(inquiry, rule, step, piece)):
                    asked.add(piece)
                    yield _absent(inquiry, piece, harm, step.line, cause)
    yield from _in_amendments(inquiry)


def _uses(inquiry: Inquiry, step: Step, tests: list[ir.Expr]) -> Iterator[tuple[ir.Expr, str]]:
    """The pieces that a step needs to be in the game, each with what happens if it is not."""
    match step.statement:
        case ir.Travel(piece=piece, route=where) | ir.Put(piece=piece, space=where):
            if not is_new(inquiry.rules, piece):
                yield piece, _FAULT
            if isinstance(step.statement, ir.Put) and step.statement.holder != ir.NONE:
                yield step.statement.holder, _FAULT
            yield from ((one, _STALE) for one in _located_in([where, *_behind(inquiry, where)]))
    yield from ((one, _STALE) for one in _measured_from(tests))


def _behind(inquiry: Inquiry, term: ir.Expr) -> list[ir.Expr]:
    return [part for slot in inquiry.rules.behind(term) for part in inquiry.rules.unknowns[slot].terms]


def _located_in(terms: list[ir.Expr]) -> list[ir.Expr]:
    """The pieces, kept in variables, whose spaces some terms read."""
    fields = (part for part in ir.walk(terms) if isinstance(part, ir.Field) and part.field is ir.PieceField.SPACE)
    return list(dict.fromkeys(field.piece for field in fields if isinstance(field.piece, ir.Var | ir.Entry)))


def _measured_from(terms: list[ir.Expr]) -> list[ir.Expr]:
    measures = (part for part in ir.walk(terms) if isinstance(part, _MEASURES))
    return _located_in([operand for measure in measures for operand in ir.subexpressions(measure)])


def _loss(inquiry: Inquiry, rule: Rule, step: Step, piece: ir.Expr) -> Span | None:
    """A line that can have removed a piece by the time of a step."""
    is_moved = isinstance(step.statement, ir.Travel | ir.Put) and step.statement.piece == piece
    is_moved = is_moved and not any(mentions(term, ir.Field(ir.PieceField.STATUS, piece)) for term in step.conditions)
    for earlier in rule.steps[: rule.steps.index(step)]:
        is_removed = inquiry.rules.removed_by(earlier) == piece and set(earlier.loops) <= set(step.loops)
        if is_removed and set(earlier.tests[:-1]) <= set(step.tests):
            return earlier.line if is_moved else None
    if isinstance(piece, ir.Local | ir.Var) and inquiry.answers_loss_of(rule, step, piece):
        is_replaced = isinstance(rule.owner, Trigger) and rule.owner.instead
        return rule.span if is_moved and not is_replaced and (piece == SUBJECT or is_closed(piece)) else None
    cause = _unguarded_loss(inquiry, piece, [test.term for test in step.tests])
    return cause if cause and inquiry.can_happen(rule, step.conditions) else None


def _unguarded_loss(inquiry: Inquiry, piece: ir.Expr, conditions: list[ir.Expr]) -> Span | None:
    if not isinstance(piece, ir.Var | ir.Entry) or piece.variable.role == "internal":
        return None
    pieces = inquiry.free.world.pieces(inquiry.free.evaluate(piece, {}))
    lines = [site.line for site, removed in inquiry.free.record.removals.items() if removed & pieces]
    if (
        not lines
        or _is_asked_after(inquiry, piece, pieces, conditions)
        or _is_seen_to(inquiry, piece, pieces, conditions)
    ):
        return None
    return min(lines, key=lambda line: not inquiry.survey.owns(line))


def _is_asked_after(inquiry: Inquiry, piece: ir.Expr, pieces: Pieces, conditions: list[ir.Expr]) -> bool:
    """Whether some test shows that the piece is there, or may."""
    for node in through_values(conditions):
        if isinstance(node, ir.Field) and node.field is ir.PieceField.STATUS and not _is_another(node.piece, piece):
            return True
        if isinstance(node, ir.Eq | ir.In) and piece in node.children() and ir.NONE not in node.children():
            return True
    searches = (node for node in ir.walk(conditions) if isinstance(node, ir.Exists) and is_closed(node))
    return any(found and found <= pieces for found in map(inquiry.sought, searches))


def _is_another(named: ir.Expr, piece: ir.Expr) -> bool:
    return isinstance(named, ir.Var) and named != piece


def _is_seen_to(inquiry: Inquiry, piece: ir.Expr, pieces: Pieces, conditions: list[ir.Expr]) -> bool:
    """Whether its loss ends the game, is replaced, or changes a variable that holds it or that is tested first."""
    cells = cells_in(piece, *conditions)
    stores = {store_of(cell) for cell in cells}
    for trigger in inquiry.model.built_in.removed.triggers:
        rule = inquiry.rules.of(trigger)
        for step in rule.steps:
            if (trigger.instead or step.ending or (step.write and step.write.store in stores)) and (
                pieces & inquiry.pieces(rule, step.conditions, SUBJECT)
            ):
                return True
    for rule in (inquiry.rules.of(ending) for ending in inquiry.model.endings if ending.cases is not None):
        for test in (test for term in rule.conditions for test in literals(term)):
            victims = inquiry.victims(test)
            is_counted = isinstance(test, ir.Exists | ir.Eq | ir.Lt) and _counts_kind_of(inquiry, test, pieces)
            if is_counted or (victims and victims <= pieces) or (victims >= pieces and _is_one_kind(victims)):
                return True
    return False


def _is_one_kind(pieces: Pieces) -> bool:
    return len({piece.kind for piece in pieces}) == 1


def _counts_kind_of(inquiry: Inquiry, test: ir.Expr, pieces: Pieces) -> bool:
    """`count(King) == 1` and `for player in players where no(King of player)` wait for such a loss too."""
    kinds = {piece.kind for piece in pieces}
    searches = [part.source for part in ir.walk(test) if isinstance(part, ir.Len)]
    searches += (part.operand for part in ir.walk(test) if isinstance(part, ir.Not))
    named = (part.member for part in ir.walk(searches) if isinstance(part, ir.Named))
    return any(member.role == "kind" and member.index in kinds for member in named)


def _in_amendments(inquiry: Inquiry) -> Iterator[Diagnostic]:
    """A leader's reach that outlives him."""
    model, normaliser = inquiry.model, inquiry.rules.normaliser
    targets: list[Value | Action] = [*model.values, *model.actions]
    for clause in (clause for target in targets for clause in target.clauses):
        if clause.effect is Effect.ADVICE or not isinstance(clause.node, syntax.Modify | syntax.Forbid):
            continue
        if not inquiry.survey.owns(clause.span):
            continue
        condition = normaliser.term(applies(clause), {})
        for piece in _measured_from([condition]):
            if cause := _unguarded_loss(inquiry, piece, [condition]):
                test = clause.node.condition.when or clause.node.condition.unless or clause.node
                yield _absent(inquiry, piece, _STALE, test.span, cause)


def _absent(inquiry: Inquiry, piece: ir.Expr, harm: str, line: Span, cause: Span) -> Diagnostic:
    related = [Related("this can remove it", heading(cause))]
    if not isinstance(piece, ir.Var | ir.Entry):
        help = "A piece that is removed cannot come back. To keep it, use `instead`, or `place` a new one."
        return warning("absent-piece", "This piece has been removed by now. Play would stop here", line, help, related)
    name, cure = piece.variable.name, None
    test = f"{name} is in_play"
    node = mending.ancestry(inquiry.survey, line)[-1]
    if isinstance(piece, ir.Var) and name in mending.names_in(node):
        if isinstance(node, syntax.Expr):
            cure = mending.mend(f"Test that {test}", Edit(line, f"{test} and {mending.as_term(node)}"))
        elif isinstance(node, syntax.Move) or (isinstance(node, syntax.Place) and not node.name):
            cure = mending.mend(f"Test that {test}", Edit(line, f"if {test} {{ {line.text} }}"))
    return warning(
        "absent-piece", f"What happens if {name} is gone? {harm}", line, f"Test it first: if {test}", related, cure
    )
