"""The normal form of an expression, in which two wordings of one thought are mostly equal.

Names and small values are replaced by what they stand for. A condition is in negation normal form, its only ordering
is `<`, a constant stands on the right of `==`, and every way to ask whether a list is empty is an `Exists`.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeAlias

from scnc.compiler import ir, types
from scnc.compiler.model import Effect, Value
from scnc.compiler.modifiers import applies
from scnc.dsl.source import Span

Names: TypeAlias = Mapping[int, ir.Expr]

# A rule's parameters keep their slots. A search's slot is numbered by its depth, so that equal searches are equal.
_FIRST_BOUND, _FIRST_UNKNOWN = 1_000, 2_000
_LARGEST = 120  # In nodes. Names that are made of names could otherwise double in size with each line.
_CALLS_IN_A_TERM = 24
_LONGEST_SPELT_OUT = 6


def search_in(test: ir.Expr) -> ir.Exists | None:
    """What a test needs to find, if it asks for one or for some number of them."""
    match test:
        case ir.Exists():
            return test
        case ir.Lt(left=ir.Number(), right=ir.Len(source=source)) | ir.Eq(left=ir.Len(source=source)):
            found = has_items(source)
        case ir.Not(operand=ir.Lt(left=ir.Len(source=source), right=ir.Number())):
            found = has_items(source)
        case _:
            return None
    return found if isinstance(found, ir.Exists) else None


def is_small(code: ir.Node | Iterable[ir.Node]) -> bool:
    return next(itertools.islice(ir.walk(code), _LARGEST, None), None) is None


def unknowns_in(term: ir.Node) -> set[int]:
    """The slots that stand for what only play can tell: a roll, an answer, the item of a loop."""
    return {slot for slot in ir.slots_read(term) if slot >= _FIRST_UNKNOWN}


def parameters_in(term: ir.Node) -> set[int]:
    return {slot for slot in ir.slots_read(term) if slot < _FIRST_BOUND}


def is_closed(term: ir.Node) -> bool:
    """Whether it speaks only of the game, and not of what set its rule off or of what came of it."""
    return all(_FIRST_BOUND <= slot < _FIRST_UNKNOWN for slot in ir.slots_read(term))


def mentions(term: ir.Node, part: ir.Expr) -> bool:
    return part in ir.walk(term)


def conjunction(terms: Iterable[ir.Expr]) -> ir.Expr:
    parts = dict.fromkeys(part for term in terms for part in ir.conjuncts(term))
    return ir.NO if ir.NO in parts else ir.all_of(*parts)


def disjunction(terms: Iterable[ir.Expr]) -> ir.Expr:
    parts = dict.fromkeys(part for term in terms for part in ir.disjuncts(term))
    return ir.YES if ir.YES in parts else ir.any_of(*parts)


def opposite(term: ir.Expr) -> ir.Expr:
    """The negation of a condition, by De Morgan's laws."""
    match term:
        case ir.And(terms=terms):
            return disjunction(map(opposite, terms))
        case ir.Or(terms=terms):
            return conjunction(map(opposite, terms))
    return ir.negate(term)


def literals(term: ir.Expr) -> Iterator[ir.Expr]:
    """The simple tests that a condition joins with `and` and `or`."""
    if isinstance(term, ir.And | ir.Or):
        for part in term.terms:
            yield from literals(part)
    else:
        yield term


def unnegated(test: ir.Expr) -> ir.Expr:
    return test.operand if isinstance(test, ir.Not) else test


def equal(left: ir.Expr, right: ir.Expr) -> ir.Expr:
    if ir.is_constant(left):
        left, right = right, left
    if ir.is_constant(left) or left == right:
        return ir.Flag(left == right)
    if isinstance(right, ir.Flag):
        return left if right.value else opposite(left)
    if isinstance(left, ir.Len) and right == ir.Number(0):
        return opposite(has_items(left.source))
    if isinstance(left, ir.First) and right == ir.NONE:
        return opposite(has_items(left.source))
    return ir.Eq(left, right)


def less(left: ir.Expr, right: ir.Expr) -> ir.Expr:
    match left, right:
        case ir.Number(value=small), ir.Number(value=large):
            return ir.Flag(small < large)
        case ir.Number(value=0), ir.Len(source=source):
            return has_items(source)
        case ir.Len(source=source), ir.Number(value=1):
            return opposite(has_items(source))
    return ir.Lt(left, right)


def has_items(source: ir.Expr) -> ir.Expr:
    match source:
        case ir.ListOf(items=items):
            return ir.Flag(bool(items))
        case ir.Collect():
            return ir.Exists(source.slot, source.source, source.condition)
        case ir.If(condition=condition, then=then, otherwise=otherwise):
            return _choice(condition, has_items(then), has_items(otherwise))
    return ir.Exists(_FIRST_BOUND, source, ir.YES)


def _choice(condition: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
    if isinstance(condition, ir.Flag):
        return then if condition.value else otherwise
    if otherwise == ir.NO:
        return conjunction([condition, then])
    if otherwise == ir.YES:
        return disjunction([opposite(condition), then])
    if isinstance(then, ir.Flag):
        return _choice(opposite(condition), otherwise, then)
    return ir.If(condition, then, otherwise)


def _simplified(term: ir.Expr) -> ir.Expr:
    """The normal form of a node whose operands are in it."""
    match term:
        case ir.Not(operand=operand):
            return opposite(operand)
        case ir.And(terms=terms):
            return conjunction(terms)
        case ir.Or(terms=terms):
            return disjunction(terms)
        case ir.If():
            return _choice(term.condition, term.then, term.otherwise)
        case ir.Eq():
            return equal(term.left, term.right)
        case ir.Ne():
            return opposite(equal(term.left, term.right))
        case ir.Lt():
            return less(term.left, term.right)
        case ir.Gt():
            return less(term.right, term.left)
        case ir.Le():
            return opposite(less(term.right, term.left))
        case ir.Ge():
            return opposite(less(term.left, term.right))
        case ir.Some(source=source):
            return has_items(source)
        case ir.Neg(number=ir.Number(value=value)):
            return ir.Number(-value)
        case ir.Among(source=ir.ListOf(items=items)) | ir.In(source=ir.ListOf(items=items)):
            if len(items) <= _LONGEST_SPELT_OUT:
                return disjunction(equal(term.item, item) for item in items)
    return term


class Normaliser:
    """`work` counts the nodes that it has read. `is_own` says whether the designer wrote something."""

    def __init__(self, is_own: Callable[[Span], bool]) -> None:
        self._is_own = is_own
        self.work = 0
        self._unknowns = itertools.count(_FIRST_UNKNOWN)
        self._formulas: dict[Value, ir.Expr | None] = {}
        self._calls_left = 0

    def unknown(self) -> ir.Local:
        """A slot that equals nothing else."""
        return ir.Local(next(self._unknowns))

    def term(self, code: ir.Expr, names: Names) -> ir.Expr:
        """A slot that has no entry in `names` stays as it is."""
        self._calls_left = _CALLS_IN_A_TERM
        return self._term(code, names, depth=0)

    def replacing(self, term: ir.Expr, old: ir.Expr, new: ir.Expr) -> ir.Expr:
        return self.term(ir.replaced(term, old, new), {})

    def _term(self, code: ir.Expr, names: Names, depth: int) -> ir.Expr:
        self.work += 1
        match code:
            case ir.Local():
                return names.get(code.slot, code)
            case ir.Literal() | ir.Named() | ir.Absent() | ir.Var():
                return code
            case ir.At(inner=inner) | ir.Weighed(source=inner):
                return self._term(inner, names, depth)
            case ir.Search():
                return self._search(code, names, depth)
        term = ir.map_expressions(code, lambda part: self._term(part, names, depth))
        return self._inlined(term, depth) if isinstance(term, ir.Call) else _simplified(term)

    def _search(self, code: ir.Search, names: Names, depth: int) -> ir.Expr:
        source = self._term(code.source, names, depth)
        if isinstance(source, ir.ListOf) and len(source.items) == 1 and is_small(source):
            named = {**names, code.slot: source.items[0]}
            if isinstance(code, ir.Exists):
                return self._term(code.condition, named, depth)
            if isinstance(code, ir.Find) and code.condition == ir.YES:
                return self._term(code.item, named, depth)
        slot = _FIRST_BOUND + depth
        inside = {**names, code.slot: ir.Local(slot)}
        condition = self._term(code.condition, inside, depth + 1)
        if isinstance(source, ir.Collect) and ir.is_selection(source) and source.slot == slot:
            condition = conjunction([source.condition, condition])
            source = source.source
        if not isinstance(code, ir.Gathering):
            return type(code)(slot, source, condition)
        item = self._term(code.item, inside, depth + 1)
        if isinstance(code, ir.Sum) and item == ir.Number(1):
            return ir.Len(source if condition == ir.YES else ir.Collect(slot, source, condition, ir.Local(slot)))
        if isinstance(code, ir.Collect) and condition == ir.YES and item == ir.Local(slot):
            return source
        return type(code)(slot, source, condition, item)

    def _inlined(self, call: ir.Call, depth: int) -> ir.Expr:
        if call.function not in self._formulas:
            self._formulas[call.function] = _formula(call.function, self._is_own(call.function.span))
        formula = self._formulas[call.function]
        if formula is None or self._calls_left <= 0 or not is_small(call):
            return call
        self._calls_left -= 1
        meaning = self._term(formula, dict(enumerate(call.arguments)), depth)
        return meaning if is_small(meaning) else call


def _is_plain(code: ir.Expr) -> bool:
    return not any(isinstance(part, ir.Call | ir.Search) for part in ir.walk(code))


def _formula(value: Value, is_own: bool) -> ir.Expr | None:
    """What a small value stands for. A rule set's keeps its name, unless it is no more than another word for a test."""
    if value.base is None or value.rows is not None:
        return None
    if not is_own and (value.clauses or ir.is_constant(value.base.amount) or not _is_plain(value.base.amount)):
        return None
    if value.clauses and (value.type != types.FLAG or any(one.effect is not Effect.FORBID for one in value.clauses)):
        return None
    formula = value.base.amount
    if value.clauses:
        formula = ir.all_of(formula, *(ir.negate(applies(clause)) for clause in value.clauses))
    return formula if is_small(formula) else None
