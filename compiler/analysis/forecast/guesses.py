"""A guess is every value that an expression could have: a set, a range of numbers, a list, or ANYTHING."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

Guess = Any
ANYTHING: Guess = "anything"
NOTHING: frozenset[Any] = frozenset()
YES, NO, EITHER, ABSENT = frozenset([True]), frozenset([False]), frozenset([True, False]), frozenset([None])
_MOST_NUMBERS = 200


class Sort(int):
    """All pieces of one kind and first owner, or one named piece."""

    kind: int
    name: str | None
    is_one_piece: bool


class Rolled(frozenset[Any]):
    """Numbers that dice had a part in."""


class Between(NamedTuple):
    low: float
    high: float


class Listing(NamedTuple):
    """`sure` holds what is certainly in the list. `parts` has a guess for each item, if the length is known."""

    item: Guess
    shortest: float = 0
    longest: float = math.inf
    sure: frozenset[Any] = NOTHING
    parts: tuple[Guess, ...] | None = None


ANY_NUMBER = Between(-math.inf, math.inf)
EMPTY = Listing(NOTHING, 0, 0, NOTHING, ())


def one(value: Any) -> frozenset[Any]:
    return frozenset((value,))


def is_certain(guess: Guess) -> bool:
    """Whether the guess is one definite thing. Two pieces of one Sort need not be the same piece."""
    return isinstance(guess, frozenset) and len(guess) == 1 and getattr(next(iter(guess)), "is_one_piece", True)


def truth(can_hold: bool, can_fail: bool) -> frozenset[bool]:
    return (EITHER if can_fail else YES) if can_hold else NO if can_fail else NOTHING


def as_flag(guess: Guess) -> frozenset[Any]:
    return guess if isinstance(guess, frozenset) else EITHER


def as_list(guess: Guess) -> Listing:
    return guess if type(guess) is Listing else EMPTY if guess in (NOTHING, ABSENT) else Listing(ANYTHING)


def exactly(parts: Iterable[Guess]) -> Listing:
    listed = tuple(parts)
    sure = NOTHING.union(*filter(is_certain, listed))
    return Listing(either_of(listed), len(listed), len(listed), sure, listed)


def some_of(item: Guess, longest: float = math.inf) -> Listing:
    return Listing(item, 0, longest) if item and longest else EMPTY


def joined(first: Listing, second: Listing) -> Listing:
    if first.parts is not None and second.parts is not None and first.longest + second.longest <= _MOST_NUMBERS:
        return exactly(first.parts + second.parts)
    lengths = first.shortest + second.shortest, first.longest + second.longest
    return Listing(either(first.item, second.item), *lengths, first.sure | second.sure)


def either(first: Guess, second: Guess) -> Guess:
    if first is second or not second:
        return first
    if not first:
        return second
    if isinstance(first, frozenset) and isinstance(second, frozenset):
        if type(first) is frozenset is type(second):
            # Keeping a set that has not grown keeps its hash too.
            return first if second <= first else second if first <= second else first | second
        return like(first | second, first, second)
    if type(first) is Listing and type(second) is Listing:
        parts = None
        if first.parts is not None and second.parts is not None and len(first.parts) == len(second.parts):
            parts = tuple(map(either, first.parts, second.parts))
        lengths = min(first.shortest, second.shortest), max(first.longest, second.longest)
        return Listing(either(first.item, second.item), *lengths, first.sure & second.sure, parts)
    if all(type(guess) is Between or (isinstance(guess, frozenset) and None not in guess) for guess in (first, second)):
        (low, high), (other_low, other_high) = bounds(first), bounds(second)
        return Between(min(low, other_low), max(high, other_high))
    return ANYTHING


def either_of(guesses: Iterable[Guess]) -> Guess:
    listed = list(guesses)
    if len(listed) == 1:
        return listed[0]
    if set(map(type, listed)) == {frozenset}:
        largest = max(listed, key=len)
        whole = largest.union(*{guess for guess in listed if guess is not largest})
        return largest if len(whole) == len(largest) else whole
    result: Guess = NOTHING
    for guess in listed:
        result = either(result, guess)
    return result


def like(numbers: frozenset[Any], *sources: Guess) -> frozenset[Any]:
    return Rolled(numbers) if Rolled in map(type, sources) else numbers


def widened(old: Guess, new: Guess) -> Guess:
    """Numbers that keep growing are taken to grow for ever, so that the search ends."""
    if old == new or not old:
        return new
    if type(old) is Listing and type(new) is Listing:
        return Listing(widened(old.item, new.item))
    if new is ANYTHING or (isinstance(new, frozenset) and None in new):
        return ANYTHING
    (low, high), (new_low, new_high) = bounds(old), bounds(new)
    return Between(low if new_low >= low else -math.inf, high if new_high <= high else math.inf)


def bounds(guess: Guess) -> Between:
    if isinstance(guess, frozenset):
        numbers = guess - ABSENT if None in guess else guess
        return Between(min(numbers), max(numbers)) if numbers else ANY_NUMBER
    return guess if type(guess) is Between else ANY_NUMBER


def span_of(low: float, high: float) -> Guess:
    return frozenset(range(int(low), int(high) + 1)) if high - low < _MOST_NUMBERS else Between(low, high)


def calculate(operation: Callable[[Any, Any], Any], left: Guess, right: Guess, monotone: bool = True) -> Guess:
    """Both guesses combined. A `monotone` operation has its extremes where its operands have theirs."""
    if not left or not right:
        return NOTHING
    if isinstance(left, frozenset) and isinstance(right, frozenset) and len(left) * len(right) <= 10 * _MOST_NUMBERS:
        results = {operation(a, b) for a in left - ABSENT for b in right - ABSENT} - {None}
        if len(results) <= _MOST_NUMBERS and all(abs(result) < 2**53 for result in results):
            return like(frozenset(results), left, right)
    if not monotone:
        return ANY_NUMBER
    (low, high), (other_low, other_high) = bounds(left), bounds(right)
    if operation is operator.add:
        corners = [low + other_low, high + other_high]
    else:
        corners = [operation(a, b) for a in (low, high) for b in (other_low, other_high)]
    if any(math.isnan(corner) or 2**53 <= abs(corner) < math.inf for corner in corners):
        return ANY_NUMBER
    return Between(min(corners), max(corners))


def clipped(guess: Guess, low: float, high: float) -> Guess:
    if isinstance(guess, frozenset):
        return like(frozenset(n for n in guess if n is not None and low <= n <= high), guess)
    known = bounds(guess)
    low, high = max(low, known.low), min(high, known.high)
    return Between(low, high) if low <= high else NOTHING


def may_equal(left: Guess, right: Guess) -> bool:
    if isinstance(left, frozenset) and isinstance(right, frozenset):
        return not left.isdisjoint(right)
    if not left or not right:
        return False
    for ranged, other in ((left, right), (right, left)):
        if type(ranged) is Between and other is not ANYTHING:
            return bool(clipped(other, *ranged))
    return not (ABSENT in (left, right) and ANYTHING not in (left, right))


def keys_that_may_equal(guesses: Mapping[Any, Guess], wanted: Guess) -> frozenset[Any]:
    verdicts = {guess: may_equal(guess, wanted) for guess in set(guesses.values())}  # Many keys share a guess.
    return frozenset([key for key, guess in guesses.items() if verdicts[guess]])


def present(guess: Guess) -> Guess:
    return like(guess - ABSENT, guess) if isinstance(guess, frozenset) and None in guess else guess
