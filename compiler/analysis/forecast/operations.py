"""The transfer functions of the nodes whose result depends only on the values of their operands."""

import functools
import math
import operator
from collections.abc import Callable, Iterable
from typing import TypeAlias, assert_never

from scnc.compiler import ir
from scnc.compiler.analysis.forecast import domain
from scnc.compiler.analysis.forecast.domain import (
    ABSENT,
    BOTTOM,
    TOP,
    AbstractList,
    AbstractValue,
    Interval,
    ValueSet,
    as_list,
    bounds,
    calculate,
    join,
    join_all,
    may_equal,
    one,
    truth,
)

BinaryNode: TypeAlias = (
    ir.Eq | ir.Ne | ir.Lt | ir.Le | ir.Gt | ir.Ge | ir.Mul | ir.Div | ir.Mod | ir.Larger | ir.Smaller | ir.Join
    | ir.Without
)  # fmt: skip
ListNode: TypeAlias = ir.Len | ir.Some | ir.First | ir.Last | ir.Distinct | ir.Reversed | ir.SortedBy | ir.Min | ir.Max
KeyPattern: TypeAlias = tuple[tuple[int | None, int | None], ...] | None
_MOST_TERMS = 20  # A longer sum is worked out as an interval.


def constant(code: ir.Expr) -> AbstractValue:
    """The value of a constant expression, such as a variable's first. The domain has no text, so that is TOP."""
    match code:
        case ir.Literal():
            return one(code.value)
        case ir.Named():
            return one(code.member.index)
        case ir.Absent():
            return ABSENT
        case ir.ListOf():
            return domain.exactly(map(constant, code.items))
        case ir.Distinct():
            item = as_list(constant(code.source)).item
            if isinstance(item, frozenset):
                return domain.exactly(map(one, sorted(domain.integers(item))))
            return AbstractList(item)
        case _:
            return TOP


def binary(code: BinaryNode, left: AbstractValue, right: AbstractValue) -> AbstractValue:
    match code:
        case ir.Eq():
            return _equal(left, right)
        case ir.Ne():
            return negation(_equal(left, right))
        case ir.Lt():
            return _less(left, right)
        case ir.Gt():
            return _less(right, left)
        case ir.Le():
            return negation(_less(right, left))
        case ir.Ge():
            return negation(_less(left, right))
        case ir.Mul():
            return calculate(operator.mul, left, right)
        case ir.Div():
            return calculate(_quotient, left, right, monotone=bounds(right).low > 0)
        case ir.Mod():
            return _modulo(left, right)
        case ir.Larger():
            return calculate(max, left, right)
        case ir.Smaller():
            return calculate(min, left, right)
        case ir.Join():
            return domain.concatenated(as_list(left), as_list(right))
        case ir.Without():
            return _without(as_list(left), as_list(right))
        case _:
            assert_never(code)


def of_number(code: ir.Neg | ir.Abs, number: AbstractValue) -> AbstractValue:
    negative = calculate(operator.mul, number, one(-1))
    match code:
        case ir.Neg():
            return negative
        case ir.Abs():
            return domain.clipped(join(number, negative), 0, math.inf)
        case _:
            assert_never(code)


def of_list(code: ListNode, items: AbstractList) -> AbstractValue:
    match code:
        case ir.Some():
            return truth(can_hold=bool(items.item), can_fail=not items.shortest)
        case ir.Len():
            return domain.between(items.shortest, items.longest)
        case ir.First():
            return first(items)
        case ir.Last():
            return items.parts[-1] if items.parts else _item_or_none(items)
        case ir.Distinct():
            return items._replace(shortest=min(1, items.shortest), parts=None, is_distinct=True)
        case ir.Reversed():
            return items._replace(parts=None)
        case ir.SortedBy():
            second_of_each_pair = item_at(as_list(items.item), one(2))
            return items._replace(item=second_of_each_pair, parts=None, is_distinct=False)
        case ir.Min():
            return _fold(min, items.parts) if items.parts else items.item
        case ir.Max():
            return _fold(max, items.parts) if items.parts else items.item
        case _:
            assert_never(code)


def item_in_list(code: ir.Among | ir.In | ir.Position, item: AbstractValue, items: AbstractList) -> AbstractValue:
    may_be_there = may_equal(item, items.item)
    match code:
        case ir.Among() | ir.In():
            is_surely_there = isinstance(item, frozenset) and item <= items.sure
            return truth(may_be_there, not is_surely_there)
        case ir.Position():
            return domain.between(0, items.longest if may_be_there else 0)
        case _:
            assert_never(code)


# Logic


def negation(flag: ValueSet) -> ValueSet:
    return truth(False in flag, True in flag)


def _equal(left: AbstractValue, right: AbstractValue) -> ValueSet:
    return truth(may_equal(left, right), not (left == right and domain.is_certain(left)))


def _less(left: AbstractValue, right: AbstractValue) -> ValueSet:
    small, large = bounds(left), bounds(right)
    return truth(small.low < large.high, small.high >= large.low)


def otherwise(preferred: AbstractValue, fallback: AbstractValue) -> AbstractValue:
    return join(domain.present(preferred), fallback if may_equal(preferred, ABSENT) else BOTTOM)


# Numbers


def _fold(operation: Callable[[float, float], float], values: Iterable[AbstractValue]) -> AbstractValue:
    return functools.reduce(lambda left, right: calculate(operation, left, right), values)


def add(terms: Iterable[AbstractValue]) -> AbstractValue:
    return _fold(operator.add, terms)


def total(terms: AbstractList) -> AbstractValue:
    fewest, most = terms.shortest, terms.longest
    if not terms.item or not most:
        return one(0)
    if fewest == most <= _MOST_TERMS:
        return add([terms.item] * int(most))

    def times(count: float, term: float) -> float:
        return count * term if count else 0  # Even if the term is infinite.

    low, high = bounds(terms.item)
    return Interval(times(most if low < 0 else fewest, low), times(most if high > 0 else fewest, high))


def _quotient(dividend: float, divisor: float) -> float | None:
    if not divisor:
        return None
    if math.isinf(dividend):
        return dividend
    if math.isinf(divisor) and dividend >= 0:
        return 0
    return dividend // divisor


def _remainder(dividend: float, divisor: float) -> float | None:
    return dividend % divisor if divisor else None


def _modulo(left: AbstractValue, right: AbstractValue) -> AbstractValue:
    exact, divisors = calculate(_remainder, left, right, monotone=False), bounds(right)
    if exact is domain.ANY_NUMBER and divisors.low > 0:
        return domain.between(0, divisors.high - 1)
    return exact


# Lists


def numbers(low: AbstractValue, high: AbstractValue) -> AbstractList:
    start, end = bounds(low), bounds(high)
    if start.low > end.high:
        return domain.EMPTY_LIST
    shortest, longest = max(0, end.low - start.high + 1), end.high - start.low + 1
    return AbstractList(domain.between(start.low, end.high), shortest, longest)


def item_at(items: AbstractList, place: AbstractValue) -> AbstractValue:
    if items.parts is None or not isinstance(place, frozenset):
        return items.item
    return join_all(part for number, part in enumerate(items.parts, 1) if number in place)


def places_of(item: ValueSet, parts: tuple[AbstractValue, ...]) -> ValueSet:
    """Where each of these things comes in a list of different, definite ones, or 0 if it is not there."""
    places = {part: place for place, part in enumerate(parts, 1)}
    return frozenset(places.get(one(each), 0) for each in item)


def first(items: AbstractList) -> AbstractValue:
    return items.parts[0] if items.parts else _item_or_none(items)


def _item_or_none(items: AbstractList) -> AbstractValue:
    return items.item if items.shortest else join(items.item, ABSENT)


def _without(items: AbstractList, unwanted: AbstractList) -> AbstractList:
    kept = items.item - unwanted.sure if isinstance(items.item, frozenset) else items.item
    return domain.some_of(kept, items.longest, items.is_distinct)


# Tables


def ranges_of(pattern: KeyPattern) -> list[Interval]:
    """The numbers that a key cell of a table matches."""
    if pattern is None:
        return [domain.ANY_NUMBER]
    return [Interval(-math.inf if low is None else low, math.inf if high is None else high) for low, high in pattern]


def fitting(pattern: KeyPattern, key: AbstractValue) -> AbstractValue:
    """What a key cell matches of a key. An interval is returned whole only if one of the cell's ranges covers it."""
    if pattern is None:
        return key
    matched = [part for low, high in ranges_of(pattern) if (part := domain.clipped(key, low, high))]
    if isinstance(key, frozenset):
        return join_all(matched)
    return matched[0] if matched else BOTTOM
