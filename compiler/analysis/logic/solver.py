"""Whether conditions in normal form can hold together.

Each simple test bounds a sum of terms, as in difference logic, and an `or` is split into cases. A term is taken to be
free to have any value, so "no" is a proof and "yes" is not.
"""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from scnc.compiler import ir
from scnc.compiler.analysis.logic.terms import opposite, unnegated

_Sum: TypeAlias = frozenset[tuple[ir.Expr, int]]  # Terms, each with its coefficient.
_MOST_CASES = 200
_NONE = -(2**60)  # No number of the language is as large.


class _Range(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    holes: frozenset[float] = frozenset()

    def meet(self, other: "_Range") -> "_Range":
        low, high, holes = max(self.low, other.low), min(self.high, other.high), self.holes | other.holes
        while low in holes:
            low += 1
        while high in holes:
            high -= 1
        return _Range(low, high, holes)

    def times(self, factor: int) -> "_Range":
        low, high = sorted((self.low * factor, self.high * factor))
        return _Range(low, high, frozenset(hole * factor for hole in self.holes))


def linear(term: ir.Expr) -> tuple[dict[ir.Expr, int], int]:
    """A term as a sum of other terms, by their coefficients, and a constant."""
    parts: Counter[ir.Expr] = Counter()
    constant, pending = 0, [(term, 1)]
    while pending:
        part, factor = pending.pop()
        match part:
            case ir.Literal(value=value):
                constant += factor * value
            case ir.Named(member=member):
                constant += factor * member.index
            case ir.Absent():
                constant += factor * _NONE
            case ir.Add(terms=terms):
                pending += ((each, factor) for each in terms)
            case ir.Neg(number=number):
                pending.append((number, -factor))
            case ir.Mul(left=ir.Number(value=by), right=other) | ir.Mul(left=other, right=ir.Number(value=by)):
                pending.append((other, factor * by))
            case _:
                parts[part] += factor
    return {part: factor for part, factor in parts.items() if factor}, constant


def _bound(test: ir.Expr) -> tuple[dict[ir.Expr, int], _Range]:
    """What a simple test says that a sum lies in."""
    holds = not isinstance(test, ir.Not)
    atom = unnegated(test)
    if not isinstance(atom, ir.Eq | ir.Ne | ir.Lt):
        return {atom: 1}, _Range(holds, holds)
    parts, constant = linear(ir.Add((atom.left, ir.Neg(atom.right))))
    if isinstance(atom, ir.Lt):
        return parts, _Range(high=-constant - 1) if holds else _Range(low=-constant)
    if isinstance(atom, ir.Eq) == holds:
        return parts, _Range(-constant, -constant)
    return parts, _Range(holes=frozenset([-constant]))


def _natural_range(term: ir.Expr) -> _Range:
    match term:
        case ir.Len() | ir.Abs() | ir.Distance() | ir.Steps():
            return _Range(low=0)
        case ir.Column(column=column) if not column.later:
            cells = [column.values.get(kind.index, column.initial) for kind in column.family.kinds]
            numbers = [cell.value for cell in cells if isinstance(cell, ir.Number)]
            if numbers and len(numbers) == len(cells):
                return _Range(min(numbers), max(numbers))
    return _Range()


def _negated(total: _Sum) -> _Sum:
    return frozenset((term, -factor) for term, factor in total)


def _range_of(total: _Sum, known: dict[_Sum, _Range]) -> _Range:
    """What follows for a sum from what is known of its terms."""
    low: float = 0  # Whole numbers stay whole, since a float as large as _NONE has no next number.
    high: float = 0
    for term, factor in total:
        part = known.get(frozenset([(term, 1)]), _Range()).meet(_natural_range(term)).times(factor)
        low, high = low + part.low, high + part.high
    return _Range(low, high)


def _is_consistent(known: dict[_Sum, _Range]) -> bool:
    met = (allowed.meet(_range_of(total, known)) for total, allowed in known.items())
    return all(allowed.low <= allowed.high for allowed in met)


def can_hold(terms: Iterable[ir.Expr]) -> bool:
    cases: list[tuple[list[ir.Expr], dict[_Sum, _Range]]] = [(list(terms), {})]
    for _ in range(_MOST_CASES):
        if not cases:
            return False
        pending, known = cases.pop()
        choices: list[ir.Or] = []
        while pending:
            match pending.pop():
                case ir.And(terms=parts):
                    pending += parts
                case ir.Or() as choice:
                    choices.append(choice)
                case test:
                    _learn(test, known)
        if _is_consistent(known):
            if not choices:
                return True
            cases += (([*choices[1:], part], known.copy()) for part in choices[0].terms)
    return True


def _learn(test: ir.Expr, known: dict[_Sum, _Range]) -> None:
    parts, allowed = ({}, _Range(0, 0 if test.value else -1)) if isinstance(test, ir.Flag) else _bound(test)
    total = frozenset(parts.items())
    for each, its_range in ((total, allowed), (_negated(total), allowed.times(-1)))[: 2 if total else 1]:
        known[each] = known.get(each, _Range()).meet(its_range)


def implies(given: Iterable[ir.Expr], conclusion: ir.Expr) -> bool:
    return not can_hold([*given, opposite(conclusion)])
