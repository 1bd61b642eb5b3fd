"""The instructions whose result depends only on their operands."""

import functools
import math
import operator
from collections.abc import Callable

from scnc.compiler.analysis.forecast import guesses as g
from scnc.compiler.analysis.forecast.guesses import ABSENT, NOTHING, Guess, Listing, as_list, bounds, calculate, either


def _equal(left: Guess, right: Guess) -> Guess:
    return g.truth(g.may_equal(left, right), not (g.is_certain(left) and left == right))


def _not(flag: Guess) -> Guess:
    return g.truth(False in g.as_flag(flag), True in g.as_flag(flag))


def _less(left: Guess, right: Guess) -> Guess:
    (low, high), (other_low, other_high) = bounds(left), bounds(right)
    return g.truth(low < other_high, high >= other_low)


def _among(item: Guess, items: Guess) -> Guess:
    listing = as_list(items)
    return g.truth(g.may_equal(item, listing.item), not (isinstance(item, frozenset) and item <= listing.sure))


def _divide(left: Guess, right: Guess) -> Guess:
    def quotient(a: float, b: float) -> float | None:
        return None if not b else a if math.isinf(a) else 0 if math.isinf(b) and a >= 0 else a // b

    return calculate(quotient, left, right, monotone=bounds(right).low > 0)


def _modulo(left: Guess, right: Guess) -> Guess:
    exact = calculate(lambda a, b: a % b if b else None, left, right, monotone=False)
    low, high = bounds(right)
    return g.span_of(0, high - 1) if exact is g.ANY_NUMBER and low > 0 else exact


def _negative(number: Guess) -> Guess:
    return calculate(operator.mul, number, g.one(-1))


def _item(items: Guess, place: Guess) -> Guess:
    listing = as_list(items)
    if listing.parts is None or not isinstance(place, frozenset):
        return listing.item
    return g.either_of(part for number, part in enumerate(listing.parts, 1) if number in place)


def _end(items: Guess, place: int) -> Guess:
    listing = as_list(items)
    return listing.parts[place] if listing.parts else either(listing.item, NOTHING if listing.shortest else ABSENT)


def _position(item: Guess, items: Guess) -> Guess:
    return g.span_of(0, as_list(items).longest if g.may_equal(item, as_list(items).item) else 0)


def _without(items: Guess, unwanted: Guess) -> Guess:
    item, longest = as_list(items).item, as_list(items).longest
    return g.some_of(item - as_list(unwanted).sure if isinstance(item, frozenset) else item, longest)


def _extreme(choose: Callable[[float, float], float], items: Guess) -> Guess:
    listing = as_list(items)
    return functools.reduce(functools.partial(calculate, choose), listing.parts) if listing.parts else listing.item


def _numbers(low: Guess, high: Guess) -> Guess:
    (first, latest), (earliest, last) = bounds(low), bounds(high)
    if first > last:
        return g.EMPTY
    return Listing(g.span_of(first, last), max(0, earliest - latest + 1), last - first + 1)


def otherwise(preferred: Guess, fallback: Guess) -> Guess:
    return either(g.present(preferred), fallback if g.may_equal(preferred, ABSENT) else NOTHING)


def add(*terms: Guess) -> Guess:
    return functools.reduce(functools.partial(calculate, operator.add), terms)


def total(term: Guess, fewest: float, most: float) -> Guess:
    """The sum of some number of terms."""
    if not term or not most:
        return g.one(0)
    if fewest == most <= 20:
        return add(*[term] * int(most))
    low, high = bounds(term)
    return g.Between(
        most * low if low < 0 else fewest * low if fewest else 0,
        most * high if high > 0 else fewest * high if fewest else 0,
    )


OPERATIONS: dict[str, Callable[..., Guess]] = {
    "not": _not,
    "eq": _equal,
    "ne": lambda left, right: _not(_equal(left, right)),
    "lt": _less,
    "gt": lambda left, right: _less(right, left),
    "le": lambda left, right: _not(_less(right, left)),
    "ge": lambda left, right: _not(_less(left, right)),
    "add": add,
    "neg": _negative,
    "mul": lambda left, right: calculate(operator.mul, left, right),
    "div": _divide,
    "mod": _modulo,
    "abs": lambda number: g.clipped(either(number, _negative(number)), 0, math.inf),
    "among": _among,
    "in": _among,
    "list": lambda *parts: g.exactly(parts),
    "len": lambda items: g.span_of(as_list(items).shortest, as_list(items).longest),
    "some": lambda items: g.truth(bool(as_list(items).item), not as_list(items).shortest),
    "item": _item,
    "first": lambda items: _end(items, 0),
    "last": lambda items: _end(items, -1),
    "position": _position,
    "slice": lambda items, start, end: g.some_of(as_list(items).item, as_list(items).longest),
    "join": lambda first, second: g.joined(as_list(first), as_list(second)),
    "without": _without,
    "distinct": lambda items: as_list(items)._replace(shortest=min(1, as_list(items).shortest), parts=None),
    "reversed": lambda items: as_list(items)._replace(parts=None),
    "sorted_by": lambda pairs: as_list(pairs)._replace(item=_item(as_list(pairs).item, g.one(2)), parts=None),
    "min": lambda items: _extreme(min, items),
    "max": lambda items: _extreme(max, items),
    "numbers": _numbers,
    "distance": lambda here, there: g.Between(0, math.inf),
    "steps": lambda here, there: g.Between(0, math.inf),
    "supply": lambda kind: g.Between(0, math.inf),
}
