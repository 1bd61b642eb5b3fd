"""The abstract domain. A value stands for all that an expression could give: a set, an interval, a list or TOP.

Flags, members, spaces and classes of pieces are all integers in a set, and `none` is None. The empty set, BOTTOM, is
the only value that is false. It says that play never gets here.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Never, TypeAlias, TypeVar, cast, final

from scnc.compiler import types
from scnc.dsl.source import Span

Key = TypeVar("Key", bound=int)
ValueSet: TypeAlias = frozenset[int | None]

BOTTOM: frozenset[Never] = frozenset()
YES: ValueSet = frozenset([True])
NO: ValueSet = frozenset([False])
EITHER = YES | NO
ABSENT: ValueSet = frozenset([None])
_MOST_NUMBERS = 200  # More numbers than this are kept as an interval.
_MOST_PAIRS = 10 * _MOST_NUMBERS
_INEXACT = 2**53  # From here on, a float cannot hold every whole number.


class PieceClass(int):
    """All pieces of one kind and first owner, or one named piece. Those that one line leaves waiting are apart."""

    kind: int
    owner: int
    name: str | None
    is_one_piece: bool
    waiting_at: Span | None  # The line that puts them in reserve with a number, such as the turn of their arrival.


class Rolled(frozenset[int | None]):
    """Numbers that dice had a part in."""


@final
class Top:
    """Any value at all."""


@final
class Interval(NamedTuple):
    low: float
    high: float


@final
class AbstractList(NamedTuple):
    """`item` covers every item, and `sure` holds those certainly there. With a known length, `parts` has each item."""

    item: AbstractValue
    shortest: float = 0
    longest: float = math.inf
    sure: ValueSet = BOTTOM
    parts: tuple[AbstractValue, ...] | None = None
    is_distinct: bool = False  # Whether nothing can be in it twice.


AbstractValue: TypeAlias = ValueSet | Interval | AbstractList | Top

TOP = Top()
ANY_NUMBER = Interval(-math.inf, math.inf)
ANY_COUNT = Interval(0, math.inf)
EMPTY_LIST = AbstractList(BOTTOM, shortest=0, longest=0, parts=(), is_distinct=True)


# Sets


def one(value: int | None) -> ValueSet:
    return frozenset((value,))


def union(sets: Iterable[frozenset[int]]) -> frozenset[int]:
    return frozenset[int]().union(*sets)


def integers(values: ValueSet) -> frozenset[int]:
    """The set without `none`."""
    return cast("frozenset[int]", values - ABSENT if None in values else values)


def present(value: AbstractValue) -> AbstractValue:
    if isinstance(value, frozenset) and None in value:
        return derived(value - ABSENT, value)
    return value


def derived(numbers: ValueSet, *sources: AbstractValue) -> ValueSet:
    """The numbers, marked as rolled if any of their sources is."""
    return Rolled(numbers) if Rolled in map(type, sources) else numbers


def is_certain(value: AbstractValue) -> bool:
    """Whether the value is one definite thing. Two pieces of one class need not be the same piece."""
    if not isinstance(value, frozenset) or len(value) != 1:
        return False
    (only,) = value
    return not isinstance(only, PieceClass) or only.is_one_piece


def truth(can_hold: bool, can_fail: bool) -> ValueSet:
    if can_hold:
        return EITHER if can_fail else YES
    return NO if can_fail else BOTTOM


def as_flag(value: AbstractValue) -> ValueSet:
    return value if isinstance(value, frozenset) else EITHER


def may_equal(left: AbstractValue, right: AbstractValue) -> bool:
    if isinstance(left, frozenset) and isinstance(right, frozenset):
        return not left.isdisjoint(right)
    if not left or not right:
        return False
    if left is TOP or right is TOP:
        return True
    if isinstance(left, Interval):
        return bool(clipped(right, left.low, left.high))
    if isinstance(right, Interval):
        return bool(clipped(left, right.low, right.high))
    return ABSENT not in (left, right)  # One of them is a list.


def keys_that_may_equal(values: Mapping[Key, AbstractValue], wanted: AbstractValue) -> frozenset[Key]:
    verdicts = {value: may_equal(value, wanted) for value in set(values.values())}  # Many keys share a value.
    return frozenset([key for key, value in values.items() if verdicts[value]])


# Lists


def as_list(value: AbstractValue) -> AbstractList:
    if isinstance(value, AbstractList):
        return value
    return EMPTY_LIST if value in (BOTTOM, ABSENT) else AbstractList(TOP)


def exactly(items: Iterable[AbstractValue]) -> AbstractList:
    parts = tuple(items)
    certain = [part for part in parts if isinstance(part, frozenset) and is_certain(part)]
    sure = BOTTOM.union(*certain)
    return AbstractList(join_all(parts), len(parts), len(parts), sure, parts, is_distinct=len(sure) == len(parts))


def some_of(item: AbstractValue, longest: float = math.inf, is_distinct: bool = False) -> AbstractList:
    return AbstractList(item, 0, longest, is_distinct=is_distinct) if item and longest else EMPTY_LIST


def concatenated(first: AbstractList, second: AbstractList) -> AbstractList:
    longest = first.longest + second.longest
    if first.parts is not None and second.parts is not None and longest <= _MOST_NUMBERS:
        return exactly(first.parts + second.parts)
    shortest = first.shortest + second.shortest
    return AbstractList(join(first.item, second.item), shortest, longest, first.sure | second.sure)


# Numbers


def bounds(value: AbstractValue) -> Interval:
    if isinstance(value, Interval):
        return value
    if isinstance(value, frozenset) and (numbers := integers(value)):
        return Interval(min(numbers), max(numbers))
    return ANY_NUMBER


def between(low: float, high: float) -> ValueSet | Interval:
    if high - low < _MOST_NUMBERS:
        return frozenset(range(int(low), int(high) + 1))
    return Interval(low, high)


def clipped(value: AbstractValue, low: float, high: float) -> AbstractValue:
    if isinstance(value, frozenset) and high - low < len(value) and math.isfinite(high - low):
        return derived(value.intersection(range(math.ceil(low), math.floor(high) + 1)), value)
    if isinstance(value, frozenset):
        return derived(frozenset(number for number in integers(value) if low <= number <= high), value)
    known = bounds(value)
    low, high = max(low, known.low), min(high, known.high)
    return Interval(low, high) if low <= high else BOTTOM


def calculate(
    operation: Callable[[float, float], float | None], left: AbstractValue, right: AbstractValue, monotone: bool = True
) -> AbstractValue:
    """The operation gives None where it fails. A `monotone` one has its extremes where its operands have theirs."""
    if not left or not right:
        return BOTTOM
    if isinstance(left, frozenset) and isinstance(right, frozenset) and len(left) * len(right) <= _MOST_PAIRS:
        outcomes = {operation(a, b) for a in integers(left) for b in integers(right)}
        results = frozenset([int(outcome) for outcome in outcomes if outcome is not None])
        if len(results) <= _MOST_NUMBERS and all(abs(result) < _INEXACT for result in results):
            return derived(results, left, right)
    if not monotone:
        return ANY_NUMBER
    first, second = bounds(left), bounds(right)
    if operation is operator.add:  # Its other two corners could be infinity minus infinity.
        corners = [first.low + second.low, first.high + second.high]
    else:
        corners = [corner for a in first for b in second if (corner := operation(a, b)) is not None]
    if any(math.isnan(corner) or _INEXACT <= abs(corner) < math.inf for corner in corners):
        return ANY_NUMBER
    return Interval(min(corners), max(corners))


# The lattice


def join(first: AbstractValue, second: AbstractValue) -> AbstractValue:
    """A value that covers both."""
    if first is second or not second:
        return first
    if not first:
        return second
    if isinstance(first, frozenset) and isinstance(second, frozenset):
        if type(first) is not frozenset or type(second) is not frozenset:
            return derived(first | second, first, second)
        # Keeping a set that has not grown keeps its hash too.
        if second <= first:
            return first
        return second if first <= second else first | second
    if isinstance(first, AbstractList) and isinstance(second, AbstractList):
        return _join_lists(first, second)
    if _is_number(first) and _is_number(second):
        one_range, other_range = bounds(first), bounds(second)
        return Interval(min(one_range.low, other_range.low), max(one_range.high, other_range.high))
    return TOP


def _is_number(value: AbstractValue) -> bool:
    return isinstance(value, Interval) or (isinstance(value, frozenset) and None not in value)


def _join_lists(first: AbstractList, second: AbstractList) -> AbstractList:
    parts = None
    if first.parts is not None and second.parts is not None and len(first.parts) == len(second.parts):
        parts = tuple(map(join, first.parts, second.parts))
    return AbstractList(
        item=join(first.item, second.item),
        shortest=min(first.shortest, second.shortest),
        longest=max(first.longest, second.longest),
        sure=first.sure & second.sure,
        parts=parts,
        is_distinct=first.is_distinct and second.is_distinct,
    )


def join_all(values: Iterable[AbstractValue]) -> AbstractValue:
    listed = list(values)
    if len(listed) == 1:
        return listed[0]
    if set(map(type, listed)) == {frozenset}:
        # One union is much quicker than many, and the largest set often holds the rest.
        sets = cast("list[ValueSet]", listed)
        largest = max(sets, key=len)
        whole = largest.union(*{other for other in sets if other is not largest})
        return largest if len(whole) == len(largest) else whole
    result: AbstractValue = BOTTOM
    for value in listed:
        result = join(result, value)
    return result


def widen(old: AbstractValue, new: AbstractValue, kind: types.Type) -> AbstractValue:
    """A value that covers `new`, in which what has grown since `old` is taken to grow for ever.

    Only numbers and the lengths of lists need it: every other type has finitely many values.
    """
    if kind.name == "maybe":
        return widen(old, new, kind.inner)
    if isinstance(old, AbstractList) and isinstance(new, AbstractList):
        return AbstractList(widen(old.item, new.item, kind.item or types.UNKNOWN))
    is_numeric = kind == types.NUMBER or isinstance(new, Interval)
    if not is_numeric or old == new or not old:
        return new
    if new is TOP or (isinstance(new, frozenset) and None in new):
        return TOP
    before, after = bounds(old), bounds(new)
    low = before.low if after.low >= before.low else -math.inf
    high = before.high if after.high <= before.high else math.inf
    return Interval(low, high)
