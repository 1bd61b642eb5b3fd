"""A loop over a large roster that wants only the pieces near some space looks at the spaces around that one instead."""

from collections.abc import Iterator, Mapping

from scnc.compiler import ir
from scnc.compiler.optimise.binders import Binder
from scnc.compiler.optimise.folding import may_fail, membership
from scnc.compiler.units import Function

_LARGE_ROSTER = 200
_FURTHEST = 8  # Within this lie about as many hexes as that has pieces.
_DEEPEST_CALL = 4


def narrowed(loop: ir.Search, bodies: Mapping[Function, ir.Expr]) -> ir.Search:
    """Only for scenarios in which no piece holds another, since a held piece is not among a space's occupants."""
    roster = loop.source
    if not isinstance(roster, ir.Roster) or roster.status is not ir.Status.IN_PLAY:
        return loop
    guards: list[ir.Expr] = []
    for test in _requirements(loop.condition, bodies, _DEEPEST_CALL):
        if may_fail(test):
            break  # To pass over a far piece would hide its failure.
        if circle := _circle(test, loop.slot):
            piece = ir.Local(loop.slot)
            # Pieces are numbered in the roster's order, so `Distinct` restores it.
            near = ir.Collect(loop.slot, ir.Distinct(ir.OccupantsOf(circle)), membership(piece, roster), piece)
            is_large = ir.Gt(ir.Len(roster), ir.Number(_LARGE_ROSTER))
            is_tight = ir.Le(circle.reach, ir.Number(_FURTHEST))
            return loop.over(ir.If(ir.all_of(is_large, *guards, is_tight), near, roster), loop.condition)
        if loop.slot not in ir.slots_read(test) and _is_plain(test):
            guards.append(test)
    return loop


def _requirements(condition: ir.Expr, bodies: Mapping[Function, ir.Expr], depth: int) -> Iterator[ir.Expr]:
    """The tests that a condition makes one after another, with those in the functions that it calls."""
    match condition:
        case ir.And(terms=terms):
            for term in terms:
                yield from _requirements(term, bodies, depth)
        case ir.At(inner=inner) | ir.Settled(inner=inner) | ir.Remembered(inner=inner):
            yield from _requirements(inner, bodies, depth)
        case ir.CallFunction(function=callee, arguments=arguments) if (
            depth and callee in bodies and all(map(_is_plain, arguments)) and not any(map(may_fail, arguments))
        ):
            given = dict(zip(ir.local_values(callee.parameters), arguments, strict=True))
            for test in _requirements(bodies[callee], bodies, depth - 1):
                if not _is_plain(test):
                    yield condition  # Its slots are the callee's own. A call counts as able to fail.
                    return
                yield _substituted(test, given)
        case _:
            yield condition


def _is_plain(code: ir.Expr) -> bool:
    return not any(isinstance(part, Binder | ir.Kept) for part in ir.walk(code))


def _substituted(code: ir.Expr, given: Mapping[ir.Local, ir.Expr]) -> ir.Expr:
    if isinstance(code, ir.Local):
        return given[code]
    return ir.map_expressions(code, lambda part: _substituted(part, given))


def _circle(test: ir.Expr, slot: int) -> ir.Within | None:
    """The spaces that a test such as `distance(centre, piece) < 4` confines the piece in `slot` to."""
    if not isinstance(test, ir.Lt | ir.Le) or not isinstance(test.left, ir.Distance) or not _is_plain(test):
        return None
    centre, far_end, limit = test.left.here, test.left.there, test.right
    if far_end != ir.space_of(ir.Local(slot)) or slot in ir.slots_read([centre, limit]):
        return None
    return ir.Within(centre, limit if isinstance(test, ir.Le) else ir.Add((limit, ir.Number(-1))))
