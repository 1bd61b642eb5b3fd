"""The usual ways in which rules keep down the number of pieces, as they look in checked code."""

from collections.abc import Collection, Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.inspection import code_in
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Body, Model, Variable


def removed_by(node: ir.Node, model: Model) -> ir.Expr | None:
    """The list that a `remove` or `recycle` statement takes."""
    match node:
        case ir.For(body=(ir.When(condition=ir.Ne(right=ir.StatusLiteral(value=ir.Status.GONE))) as step,)):
            raised = (one.event for one in ir.statements(step.then) if isinstance(one, ir.Raise))
            return node.source if model.built_in.removed in raised else None
    return None


def is_put_back(kind: ir.Expr, owner: ir.Expr, body: Body, model: Model) -> bool:
    """`recycle unit`, then `place unit.kind for unit.owner`: the same counter serves again."""
    if not isinstance(kind, ir.Field) or owner != ir.Field(ir.PieceField.OWNER, kind.piece):
        return False
    return any(removed_by(statement, model) == ir.list_of(kind.piece) for statement in ir.statements(body.code))


def lost_parameter(body: Body, model: Model) -> int | None:
    """The slot of a piece that is gone before a body makes any, so that it runs only once for that piece."""
    if any(trigger.body is body and not trigger.instead for trigger in model.built_in.removed.triggers):
        return 0
    for statement in body.code:
        if isinstance(statement, ir.Create):
            break
        match removed_by(statement, model):
            case ir.ListOf(items=(ir.Local(slot),)):
                return slot
    return None


def ceilings(condition: ir.Expr, holds: bool = True) -> Iterator[tuple[ir.Expr, ir.Expr, int]]:
    """`count(Fort) < 3` and the like: a list, a number, and by how much the list's length is under it."""
    match condition, holds:
        case ir.Not(operand), _:
            yield from ceilings(operand, not holds)
        case (ir.And(terms), True) | (ir.Or(terms), False):
            for term in terms:
                yield from ceilings(term, holds)
        case (ir.Some(pieces), False) | (ir.Exists() as pieces, False):
            yield pieces, ir.Number(0), 0
        case (ir.Lt(count, limit), True) | (ir.Ge(count, limit), False):
            yield from ((pieces, limit, 1) for pieces in _counted(count))
        case (ir.Le(count, limit) | ir.Eq(count, limit), True) | (ir.Gt(count, limit), False):
            yield from ((pieces, limit, 0) for pieces in _counted(count))


def _counted(number: ir.Expr) -> list[ir.Expr]:
    if isinstance(number, ir.Len):
        return [number.source]
    return [number] if isinstance(number, ir.Sum) and number.item == ir.Number(1) else []


def clocks(survey: Survey) -> set[Variable]:
    """The variables that play only ever adds 1 to, as it does to the turn."""
    first = {node for body in survey.model.setups for node in ir.statements(code_in(body))}
    changes = [node for node in survey.instructions if isinstance(node, ir.Set) and node not in first]
    others = {one.variable for one in changes if one.value != ir.Add((ir.Var(one.variable), ir.Number(1)))}
    return {one.variable for one in changes} - others - {one.stored for one in survey.model.usage.lasting}


def moments(condition: ir.Expr, clocks: Collection[Variable]) -> int:
    """`turn == 3` or `turn in [3, 5]`: at how many times a condition can hold. 0 if it names no time."""
    for term in ir.conjuncts(condition):
        match term:
            case ir.Eq(ir.Var(clock), ir.Number() | ir.Var(Variable(role="option"))) if clock in clocks:
                return 1
            case ir.In(ir.Var(clock), ir.ListOf(times)) | ir.Among(ir.Var(clock), ir.ListOf(times)) if clock in clocks:
                return len(times) if all(map(ir.is_constant, times)) else 0
    return 0
