"""Rewrites checked expressions: substitution, inlining, negation normal form and the renumbering of slots."""

import itertools
from collections.abc import Mapping, Sequence

from scnc.compiler import ir
from scnc.compiler.model import Value
from scnc.compiler.modifiers import applies, stages_of

# What cannot be known beforehand, such as a roll. A condition that mentions it is taken to hold.
UNKNOWN = ir.Unknown()
ALL_PIECES = ir.Roster(None, ir.NONE, ir.Status.IN_PLAY)
_DEEPEST_CALLS = 5


class TooLarge(Exception):
    """The work that one scenario is allowed has run out."""


def mentions_unknown(term: ir.Expr) -> bool:
    return any(isinstance(part, ir.Unknown) for part in ir.walk(term))


def renumbered(term: ir.Expr, parameters: Sequence[int]) -> ir.Expr:
    """The same with its slots counted from 0, as a Program wants them: the parameters, then the rest as they come."""
    numbers = {slot: place for place, slot in enumerate(parameters)}

    def number_of(slot: int) -> int:
        return numbers.setdefault(slot, len(numbers))

    def visit(part: ir.Expr) -> ir.Expr:
        match part:
            case ir.Local(slot=slot):
                return ir.Local(number_of(slot))
            case ir.Exists(slot=slot, source=source, condition=condition):
                return ir.Exists(number_of(slot), visit(source), visit(condition))
            case ir.Gathering(slot=slot, source=source, condition=condition, item=item):
                return type(part)(number_of(slot), visit(source), visit(condition), visit(item))
        return ir.map_expressions(part, visit)

    return visit(term)


def _size(term: ir.Expr) -> int:
    return sum(1 for part in ir.walk(term) if not isinstance(part, ir.Constant))


def _formula(value: Value, base: ir.Expr) -> ir.Expr:
    """A flag with its modifiers folded in. Those of numbers and lists are left out."""
    if value.type.name != "flag":
        return base
    stages = stages_of(value)
    formula = base
    for clause in stages.sets:
        if clause.amount == ir.YES:
            formula = ir.any_of(formula, applies(clause))
        else:
            formula = ir.all_of(formula, ir.negate(applies(clause)))
    return ir.all_of(formula, *(ir.negate(applies(clause)) for clause in stages.forbids))


class Rewriter:
    """Hands out fresh slots, and charges each instruction that it writes to `work_left`. Constants are free."""

    def __init__(self, work: int) -> None:
        self.work_left = work
        self._slots = itertools.count()

    def fresh_slot(self) -> int:
        return next(self._slots)

    def instantiate(self, term: ir.Expr, values: Mapping[int, ir.Expr]) -> ir.Expr:
        """A term taken out of its own code: a slot that is given no value is unknown."""
        return self._substitute(term, values, keep_others=False)

    def substitute(self, term: ir.Expr, slot: int, value: ir.Expr) -> ir.Expr:
        """A term with one slot filled in, and the others as they are."""
        return self._substitute(term, {slot: value}, keep_others=True)

    def _substitute(self, term: ir.Expr, values: Mapping[int, ir.Expr], keep_others: bool) -> ir.Expr:
        """Each loop is given a fresh slot, so that it captures nothing in the values."""
        if ir.is_constant(term):
            return term
        self.work_left -= 1
        if self.work_left < 0:
            raise TooLarge
        match term:
            case ir.Local(slot=slot):
                value = values.get(slot, term if keep_others else UNKNOWN)
                self.work_left -= _size(value)  # It is copied wherever it is used.
                return value
            case ir.Answer():
                return UNKNOWN
            case ir.At(inner=inner):
                return self._substitute(inner, values, keep_others)
            case ir.Search():
                slot = self.fresh_slot()
                inside = {**values, term.slot: ir.Local(slot)}
                source = self._substitute(term.source, values, keep_others)
                condition = self._substitute(term.condition, inside, keep_others)
                if isinstance(term, ir.Gathering):
                    return type(term)(slot, source, condition, self._substitute(term.item, inside, keep_others))
                return type(term)(slot, source, condition)
        return ir.map_expressions(term, lambda part: self._substitute(part, values, keep_others))

    def inlined(self, term: ir.Expr) -> ir.Expr:
        """What a call stands for, or a loop that only gives one value a name. Anything else is returned itself."""
        match term:
            case ir.Find(slot=slot, source=ir.ListOf(items=[only]), condition=ir.YES, item=item):
                return self.substitute(item, slot, only)
            case ir.Call(function=value, arguments=arguments) if value.base is not None and value.rows is None:
                return self.instantiate(_formula(value, value.base.amount), dict(enumerate(arguments)))
        return term

    def normal_form(self, condition: ir.Expr, holds: bool = True, calls: int = _DEEPEST_CALLS) -> ir.Expr:
        """The negation normal form: `and` and `or` over simple tests, each perhaps under one `not`.

        Unless it `holds`, that of its negation. Calls are inlined on the way, to a depth of `calls`.
        """
        match condition:
            case ir.Not(operand=operand):
                return self.normal_form(operand, not holds, calls)
            case ir.And(terms=terms) | ir.Or(terms=terms):
                parts = [self.normal_form(term, holds, calls) for term in terms]
                is_conjunction = isinstance(condition, ir.And) == holds  # De Morgan's laws.
                if is_conjunction:
                    return ir.NO if ir.NO in parts else ir.all_of(*parts)
                return ir.YES if ir.YES in parts else ir.any_of(*parts)
            case ir.Eq(left=ir.Named() as left, right=ir.Named() as right):
                return ir.Flag((left == right) == holds)
            case ir.Ne(left=ir.Named() as left, right=ir.Named() as right):
                return ir.Flag((left != right) == holds)
            case ir.If(condition=test, then=then, otherwise=otherwise):
                decided = self.normal_form(test, calls=0)
                if isinstance(decided, ir.Flag):
                    return self.normal_form(then if decided.value else otherwise, holds, calls)
        if calls:
            meaning = self.inlined(condition)
            if meaning is not condition:
                return self.normal_form(meaning, holds, calls - 1)
        return condition if holds else ir.negate(condition)

    def widened(self, slot: int, items: ir.Expr, calls: int = _DEEPEST_CALLS) -> tuple[ir.Expr, ir.Expr]:
        """A wider list that seldom changes, and the test of `slot` that narrows it to `items`.

        A list says nothing of what is missing from it, but a test can be given a distance.
        """
        member = ir.Local(slot)
        match items:
            case ir.Collect() if ir.is_selection(items):
                wider, test = self.widened(slot, items.source, calls)
                return wider, ir.all_of(test, self.substitute(items.condition, items.slot, member))
            case ir.If(condition=condition, then=then, otherwise=ir.EMPTY):
                wider, test = self.widened(slot, then, calls)
                return wider, ir.all_of(condition, test)
            case ir.Occupants(space=space):
                return ALL_PIECES, ir.Eq(space, ir.space_of(member))
            case ir.OccupantsOf(spaces=spaces):
                return ALL_PIECES, ir.Among(ir.space_of(member), spaces)
            case ir.Contents(holder=holder):
                return ALL_PIECES, ir.Eq(ir.holder_of(member), holder)
            case ir.Call(function=value) if calls and not value.clauses:
                return self.widened(slot, self.inlined(items), calls - 1)
        return items, ir.YES
