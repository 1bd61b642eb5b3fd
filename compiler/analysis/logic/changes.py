"""What a term reads, and whether a step can make a test false."""

from typing import NamedTuple

from scnc.compiler import ir
from scnc.compiler.analysis.inspection import Store
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.solver import can_hold, implies, linear
from scnc.compiler.analysis.logic.steps import Cell, Rule, Source, Step, Write, key_of, store_of
from scnc.compiler.analysis.logic.terms import literals, mentions, opposite, parameters_in, unknowns_in, unnegated
from scnc.runtime.stored.instructions import Part

_WHEREABOUTS = frozenset([ir.PieceField.SPACE, ir.PieceField.STATUS, ir.PieceField.HOLDER])
_FIXED = frozenset([ir.PieceField.KIND, ir.PieceField.NAME])


class Reading(NamedTuple):
    """`parts` has those that no one variable or field stands for."""

    stores: frozenset[Store]
    parts: Part

    @property
    def has_whereabouts(self) -> bool:
        return Part.PIECES in self.parts or not self.stores.isdisjoint(_WHEREABOUTS)

    @property
    def has_everything(self) -> bool:
        return Part.POSITION in self.parts


def reading(rules: Rules, *terms: ir.Node) -> Reading:
    rules.budget.spend(1 + len(terms))
    stores, parts = frozenset[Store](), Part.NOTHING
    for its_stores, its_parts in map(rules.read_by, terms):
        stores, parts = stores | its_stores, parts | its_parts
    return Reading(stores - _FIXED, parts)


def terms_of(rule: Rule) -> list[ir.Node]:
    """All that a rule tests, goes through or works out."""
    found: list[ir.Node] = [*rule.conditions, *rule.domains.values()]
    for step in rule.steps:
        found += (*step.conditions, *step.loops, *step.statement.children())
    return list(dict.fromkeys(found))


def cells_in(*terms: ir.Node) -> list[Cell]:
    return list(dict.fromkeys(part for part in ir.walk(terms) if isinstance(part, Cell)))


def gain(write: Write) -> ir.Expr | None:
    """What a write adds to a number, if that is all that it does."""
    parts, constant = linear(write.value)
    if parts.pop(write.cell, 0) != 1 or any(mentions(part, write.cell) for part in parts):
        return None
    terms = [part if by == 1 else ir.Mul(ir.Number(by), part) for part, by in parts.items()]
    return ir.Add((*terms, ir.Number(constant))) if terms else ir.Number(constant)


def sign(amount: ir.Expr) -> int:
    """1 if all of it is added, -1 if all is taken, and otherwise 0. What is not a figure is taken to be positive."""
    parts, constant = linear(amount)
    signs = {1 if number > 0 else -1 for number in (*parts.values(), constant) if number}
    return signs.pop() if len(signs) == 1 else 0


def direction(write: Write) -> int:
    """Whether a write raises a number, lowers it, or (0) does anything else."""
    amount = gain(write)
    return 0 if amount is None else sign(amount)


def accumulates(write: Write) -> bool:
    """Whether it adds to a number or a list, or takes from one."""
    value = write.value.source if isinstance(write.value, ir.Distinct) else write.value
    return gain(write) is not None or (isinstance(value, ir.Join | ir.Without) and value.left == write.cell)


def _are_apart(first: ir.Expr, second: ir.Expr) -> bool:
    """Two constants, or two parameters of one rule, are taken to name different things."""
    are_parameters = all(isinstance(key, ir.Local) and parameters_in(key) for key in (first, second))
    return first != second and (are_parameters or (ir.is_constant(first) and ir.is_constant(second)))


def after(rules: Rules, write: Write, term: ir.Expr) -> ir.Expr:
    """The weakest precondition: what must hold before a write for a term to hold after it.

    A cell that may be the same one under another key is taken to be.
    """
    rules.budget.spend(30)
    for cell in cells_in(term):
        if store_of(cell) is write.store and not _are_apart(key_of(cell), key_of(write.cell)):
            term = rules.normaliser.replacing(term, cell, ir.replaced(write.value, write.cell, cell))
    return term


def can_undo(rules: Rules, step: Step, term: ir.Expr) -> bool:
    """Whether a step can make false a term that held. Where that cannot be told, it can."""
    return step.is_change and any(_can_undo_literal(rules, step, part) for part in literals(term))


def can_meet(rules: Rules, step: Step, term: ir.Expr) -> bool:
    return can_undo(rules, step, opposite(term))


def _can_undo_literal(rules: Rules, step: Step, test: ir.Expr) -> bool:
    read = reading(rules, test)
    if read.has_everything:
        return True
    if step.write:
        if step.write.store is ir.PieceField.CONTROLLER and Part.PIECES in read.parts:
            return True
        if step.write.store not in read.stores:
            return False
        unknowns = map(ir.Local, unknowns_in(test))
        if step.write.store in reading(rules, *_calls_in(test), *unknowns).stores and not mentions(
            test, step.write.cell
        ):
            return True
        return _is_undone_by(rules, step.write, test)
    if isinstance(step.statement, ir.Change):
        return Part.MAP in read.parts
    if isinstance(step.statement, ir.Create) and Part.MIX in read.parts:
        return True
    return read.has_whereabouts and _upsets_whereabouts(rules, step, test)


def _calls_in(term: ir.Expr) -> list[ir.Call]:
    return [part for part in ir.walk(term) if isinstance(part, ir.Call)]


def _is_undone_by(rules: Rules, write: Write, test: ir.Expr) -> bool:
    listed = write.value.source if isinstance(write.value, ir.Distinct) else write.value
    asked = unnegated(test)
    if isinstance(listed, ir.Join | ir.Without) and accumulates(write) and isinstance(asked, ir.In):
        return isinstance(listed, ir.Join) == isinstance(test, ir.Not)
    amount = gain(write)
    if amount is not None and sign(amount):
        write = Write(write.cell, ir.Add((write.cell, ir.Number(sign(amount)))))  # Only its direction matters.
    return can_hold([test, opposite(after(rules, write, test))])


def _upsets_whereabouts(rules: Rules, step: Step, test: ir.Expr) -> bool:
    """A new piece cannot undo "there is one", and a removal cannot undo "there is none"."""
    if rules.removed_by(step) is not None:
        return not (isinstance(test, ir.Not) and _is_simple_search(test.operand))
    if isinstance(step.statement, ir.Put) and is_new(rules, step.statement.piece):
        return not _is_simple_search(test) and Part.PIECES in reading(rules, test).parts
    if not isinstance(step.statement, ir.Put | ir.Travel):
        return False
    match test:
        case ir.Call(function=rules.model.built_in.may_stand, arguments=[piece, _]):
            # A piece does not stand in its own way, and what sets one rule off is taken to set off the next.
            moved = step.statement.piece
            return piece != moved and not (isinstance(piece, ir.Local) and isinstance(moved, ir.Local))
    return True


def _is_simple_search(test: ir.Expr) -> bool:
    return isinstance(test, ir.Exists) and not any(isinstance(part, ir.Search) for part in ir.walk(test.condition))


def is_new(rules: Rules, piece: ir.Expr) -> bool:
    unknown = rules.unknowns.get(piece.slot) if isinstance(piece, ir.Local) else None
    return unknown is not None and unknown.source is Source.NEW_PIECE


def surely_undoes(rules: Rules, write: Write, term: ir.Expr) -> bool:
    return mentions(term, write.cell) and implies([term], opposite(after(rules, write, term)))
