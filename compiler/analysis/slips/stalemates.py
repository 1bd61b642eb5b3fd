"""A loss of pieces after which nobody could win, and that no ending covers."""

from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.domain import may_equal, one
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.world import Pieces
from scnc.compiler.analysis.inspection import code_in, pieces_named, through_procedures
from scnc.compiler.analysis.logic.terms import is_closed
from scnc.compiler.analysis.outlook import is_among
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.model import Ending, Member, Trigger, Variable
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.source import Span

_MOST_ENDINGS = 30


def _flags_needed(inquiry: Inquiry, ending: Ending) -> list[Variable]:
    """The designer's flags that must have been set for an ending, and that only triggers set."""
    tests = (term for _, step in inquiry.ways_to(ending) for term in step.conditions)
    flags = (term.variable for term in tests if isinstance(term, ir.Var) and term.variable.initial == ir.NO)
    setters = {flag: [rule.owner for rule, _, _ in inquiry.rules.writers(flag)] for flag in flags}
    return [flag for flag, owners in setters.items() if owners and all(isinstance(one, Trigger) for one in owners)]


def _pieces_needed(inquiry: Inquiry, ending: Ending) -> list[Member | Variable]:
    """The pieces that the conditions on the ways to an ending speak of."""
    ways = [step for rule, step in inquiry.ways_to(ending) if isinstance(rule.owner, Trigger | Ending)]
    ways += (step for flag in _flags_needed(inquiry, ending) for _, step, _ in inquiry.rules.writers(flag))
    terms = [term for step in ways for term in (*step.conditions, *step.loops)]
    return pieces_named(terms if ways or ending.cases is None else ending.cases)


def open_questions(inquiry: Inquiry) -> Iterator[Diagnostic]:
    survey, free = inquiry.survey, inquiry.free
    wins = [ending for ending in survey.model.endings[:_MOST_ENDINGS] if ending.result == "victory"]
    needed = {named: ending for ending in reversed(wins) for named in _pieces_needed(inquiry, ending)}
    asked: set[Ending] = set()
    for named, ending in needed.items():
        pieces = frozenset(filter(is_among([named]), free.world.pieces()))
        if ending in asked or not pieces or not survey.owns(ending.span):
            continue
        if (removal := _removal(free, pieces)) and not _ends_without(inquiry, named, pieces):
            asked.add(ending)
            who = named.name if isinstance(named, Variable) else f"every {named.name}"
            test = f"{named.name} is gone" if isinstance(named, Variable) else f"no({named.name})"
            yield warning(
                "no-ending-left",
                f"What happens if {who} is gone? Nobody could win after that, and no ending covers it",
                ending.span,
                f'Add an ending for that case, such as:\nending Stalemate "..." if {test}: draw',
                [Related("this can remove it", removal)],
            )


def _removal(free: Interpreter, pieces: Pieces) -> Span | None:
    """A line that removes such pieces, if all of them can be removed. The designer's own is preferred."""
    statuses = free.field_by_piece(ir.PieceField.STATUS, pieces).values()
    if not all(may_equal(status, one(ir.Status.GONE)) for status in statuses):
        return None
    lines = [site.line for site, removed in free.record.removals.items() if not removed.isdisjoint(pieces)]
    return min(lines, key=lambda line: not free.survey.owns(line), default=None)


def _ends_without(inquiry: Inquiry, named: Member | Variable, pieces: Pieces) -> bool:
    """Whether, with these pieces gone, an ending could still name a winner or answer to their loss."""
    model, built_in = inquiry.model, inquiry.model.built_in
    for _, rule, step in inquiry.ways():
        event = rule.owner.event if isinstance(rule.owner, Trigger) else None
        asked = pieces_named(filter(is_closed, step.conditions))  # Those that it goes through must be there.
        if event not in (None, built_in.step, built_in.stops, built_in.removed) and named in asked:
            return True
    after = inquiry.free.supposing_gone(pieces)
    answers = [ending for ending in model.endings if named in _pieces_needed(inquiry, ending)]
    for flag in (flag for ending in answers for flag in _flags_needed(inquiry, ending)):
        after.world.cells.pop(flag, None)  # They may be lost before it is set.
    if any(after.cases_of(ending) for ending in answers):
        return True
    after.begin(with_setup=False)
    after.announce(built_in.removed, (pieces,))
    after.stabilise()
    can_be_replaced = not pieces.isdisjoint(after.record.made)
    is_timed = any(isinstance(node, ir.End) for node in through_procedures(code_in(model.play)))
    left = [ending for ending in model.endings if ending in after.record.reached]
    return can_be_replaced or is_timed or any(ending.result != "defeat" or ending in answers for ending in left)
