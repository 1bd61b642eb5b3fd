"""A step may cost a fraction, such as 1/2 along a road. The whole movement is then counted in such parts of a point."""

import math
from collections.abc import Iterable, Iterator

from scnc.dsl import syntax
from scnc.dsl.reading import written_fraction


def _results(cost: syntax.Expr) -> Iterator[syntax.Expr]:
    if isinstance(cost, syntax.Choice):
        yield from (*_results(cost.then), *_results(cost.otherwise))
    else:
        yield cost


def parts_of_a_point(amounts: Iterable[syntax.Expr]) -> int:
    fractions = (written_fraction(result) for amount in amounts for result in _results(amount))
    return math.lcm(*(fraction.denominator for fraction in fractions if fraction))


def in_parts(amount: syntax.Expr, parts: int) -> syntax.Expr:
    """A cost or an allowance as a whole number of parts."""
    span = amount.span
    if parts == 1:
        return amount
    if isinstance(amount, syntax.Choice):
        return syntax.Choice(span, amount.condition, in_parts(amount.then, parts), in_parts(amount.otherwise, parts))
    if fraction := written_fraction(amount):
        return syntax.Number(span, str(fraction * parts))
    return syntax.Chain(span, amount, (syntax.Term(span, "*", syntax.Number(span, str(parts))),))
