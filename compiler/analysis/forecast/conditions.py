"""Narrows a frame to the cases in which a condition holds, by working back from the condition to its operands.

To narrow less than one could is always sound, so the nodes that are not named here are left as they are.
"""

import math
from collections.abc import Iterable, Mapping

from scnc.compiler import ir
from scnc.compiler.analysis.chart import Aspect, Spaces
from scnc.compiler.analysis.forecast import domain, ground
from scnc.compiler.analysis.forecast.domain import BOTTOM, AbstractValue, Interval, ValueSet, as_list, bounds, join, one
from scnc.compiler.analysis.forecast.evaluator import AspectNode, Evaluator, Frame, aspect_read_by, frame_of
from scnc.compiler.analysis.forecast.record import Arguments
from scnc.compiler.model import Effect, Value

_DEEPEST_CALL = 2
# The nodes of which a frame can hold a fact, and all those from which one can be worked back.
_Stored = ir.Local | ir.Var | ir.Entry | ir.Field
_Narrowable = _Stored | AspectNode | ir.Column | ir.FamilyOf | ir.RegionTerrain


def join_frames(first: Frame | None, second: Frame | None) -> Frame | None:
    """The locals after either of two ways through some code. None is a way that is never taken."""
    if first is None:
        return second
    if second is None:
        return first
    return {slot: join(value, second[slot]) for slot, value in first.items() if slot in second}


def _learn(code: _Stored, value: AbstractValue, frame: Frame) -> None:
    frame[code.slot if isinstance(code, ir.Local) else code] = value


class Narrower(Evaluator):
    def without_facts(self, frame: Frame) -> Frame:
        """Only what is known of the locals, since a statement may change anything else."""
        return {slot: value for slot, value in frame.items() if isinstance(slot, int)}

    def assume(self, code: ir.Expr, holds: bool, frame: Frame) -> Frame | None:
        match code:
            case ir.Flag():
                return frame if code.value == holds else None
            case ir.Not():
                return self.assume(code.operand, not holds, frame)
            case ir.And() if holds:
                return self._assume_all(code.terms, holds, frame)
            case ir.Or() if not holds:
                return self._assume_all(code.terms, holds, frame)
            case ir.And() | ir.Or():
                return self._assume_any(code.terms, holds, frame)
            # A test and its opposite share one fact.
            case ir.Ne():
                return self._assume_test(ir.Eq(code.left, code.right), not holds, frame)
            case ir.Ge():
                return self._assume_test(ir.Lt(code.left, code.right), not holds, frame)
            case ir.Le():
                return self._assume_test(ir.Gt(code.left, code.right), not holds, frame)
            case _:
                return self._assume_test(code, holds, frame)

    def _assume_all(self, terms: Iterable[ir.Expr], holds: bool, frame: Frame) -> Frame | None:
        for term in terms:
            narrowed = self.assume(term, holds, frame)
            if narrowed is None:
                return None
            frame = narrowed
        return frame

    def _assume_any(self, terms: Iterable[ir.Expr], holds: bool, frame: Frame) -> Frame | None:
        ways = [way for term in terms if (way := self.assume(term, holds, frame)) is not None]
        if len(ways) > 1:
            return {key: domain.join_all(way[key] for way in ways) for key in frame}
        return ways[0] if ways else None

    def _assume_test(self, code: ir.Expr, holds: bool, frame: Frame) -> Frame | None:
        fact = None if isinstance(code, ir.Local) else frame.get(code)
        outcomes = domain.as_flag(fact) if fact else self.flag(code, frame)
        if holds not in outcomes:
            return None
        if len(outcomes) == 1:
            return frame
        narrowed = dict(frame)
        self._narrow(code, holds, narrowed)
        if narrowed.get(code) != BOTTOM:
            narrowed[code] = one(holds)
        return narrowed if all(narrowed.values()) else None

    def _narrow(self, code: ir.Expr, holds: bool, frame: Frame) -> None:
        match code:
            case ir.Eq():
                self._narrow_equal(code.left, code.right, holds, frame)
                self._narrow_equal(code.right, code.left, holds, frame)
            case ir.Call():
                self._narrow_call(code, holds, frame)
            case ir.Lt() if holds:
                self._narrow_order(code.left, code.right, frame, gap=1)
            case ir.Lt():
                self._narrow_order(code.right, code.left, frame, gap=0)
            case ir.Gt() if holds:
                self._narrow_order(code.right, code.left, frame, gap=1)
            case ir.Gt():
                self._narrow_order(code.left, code.right, frame, gap=0)
            case ir.Among() | ir.In():
                self._narrow_member(code.item, code.source, holds, frame)
            case ir.InRegion():
                self._narrow_member(code.space, ir.RegionSpaces(code.region), holds, frame)
            case _:
                self._restrict(code, one(holds), frame)

    def _narrow_equal(self, code: ir.Expr, other: ir.Expr, holds: bool, frame: Frame) -> None:
        if isinstance(code, _Narrowable):
            wanted = self.evaluate(other, frame)
            if isinstance(wanted, frozenset) and (holds or domain.is_certain(wanted)):
                self._restrict(code, wanted, frame, inside=holds)

    def _narrow_order(self, small: ir.Expr, large: ir.Expr, frame: Frame, gap: int) -> None:
        """Keep the cases in which `small + gap <= large`."""
        lowest = bounds(self.evaluate(small, frame)).low
        highest = bounds(self.evaluate(large, frame)).high
        self._clip(small, Interval(-math.inf, highest - gap), frame)
        self._clip(large, Interval(lowest + gap, math.inf), frame)

    def _clip(self, code: ir.Expr, limits: Interval, frame: Frame) -> None:
        if isinstance(code, _Stored | ir.Column):
            kept = domain.clipped(self.evaluate(code, frame), *limits)
            if isinstance(code, ir.Field | ir.Column) and isinstance(kept, frozenset) and not self.world.is_rough:
                self._restrict(code, kept, frame)
            if isinstance(code, _Stored):
                _learn(code, kept, frame)

    def _narrow_member(self, item: ir.Expr, source: ir.Expr, holds: bool, frame: Frame) -> None:
        items = as_list(self.evaluate(source, frame))
        values = items.item if holds else items.sure
        if isinstance(values, frozenset):
            self._restrict(item, values, frame, inside=holds)
        if holds and isinstance(source, ir.Marks):
            marks = self.evaluate(item, frame)
            if isinstance(marks, frozenset):
                self._restrict(source.space, self._spaces_with(Aspect.MARKS, marks), frame)

    def _narrow_call(self, code: ir.Call, holds: bool, frame: Frame) -> None:
        """A yes-or-no value that no modifier sets says yes only where its base does."""
        value = code.function
        effects = {clause.effect for clause in value.clauses}
        if self.depth >= _DEEPEST_CALL or value.rows is not None or Effect.SET in effects or (effects and not holds):
            return
        given = self.evaluate_all(code.arguments, frame)
        inner = self.remembered(Narrower._parameters_if, value, given, holds)
        if inner is None:
            if not self.world.is_rough:
                frame[code] = BOTTOM  # Its parts clash.
            return
        for slot, argument in enumerate(code.arguments):
            narrowed = inner[slot]
            if isinstance(narrowed, frozenset) and narrowed is not given[slot]:
                self._restrict(argument, narrowed, frame)

    def _parameters_if(self, value: Value, given: Arguments, holds: bool) -> Frame | None:
        assert value.base is not None
        not_forbidden = [ir.negate(clause.condition) for clause in value.clauses if not clause.waivers]
        self.depth += 1
        inner = self.assume(ir.all_of(value.base.amount, *not_forbidden), holds, frame_of(given))
        self.depth -= 1
        return inner

    def _spaces_with(self, aspect: Aspect, values: ValueSet) -> Spaces:
        return domain.union(spaces for value, spaces in ground.having(self.world, aspect).items() if value in values)

    def _restrict(self, code: ir.Expr, values: ValueSet, frame: Frame, inside: bool = True) -> None:
        """Keep the cases in which an expression is one of these values, or if not `inside`, none of them."""
        if not isinstance(code, _Narrowable):
            return
        known = self.evaluate(code, frame)
        if not isinstance(known, frozenset):
            if inside and isinstance(code, ir.Local):
                is_ranged = isinstance(known, Interval)
                frame[code.slot] = domain.clipped(values, *bounds(known)) if is_ranged else values
            return
        self.budget.spend(len(known) // 64)
        is_no_news = known <= values if inside else known.isdisjoint(values)
        if is_no_news:
            return
        kept = domain.derived(known & values if inside else known - values, known)
        self._restrict_operand(code, kept, frame)
        if isinstance(code, _Stored):
            _learn(code, kept, frame)

    def _restrict_operand(self, code: ir.Expr, kept: ValueSet, frame: Frame) -> None:
        """Keep the pieces, kinds, regions or spaces for which a look-up could give one of these values."""

        def keep(operand: ir.Expr, results: Mapping[domain.Key, AbstractValue]) -> None:
            self._restrict(operand, domain.keys_that_may_equal(results, kept), frame)

        match code:
            case ir.Field():
                pieces = self.world.pieces(self.evaluate(code.piece, frame))
                keep(code.piece, self.field_by_piece(code.field, pieces))
            case ir.Column():
                keep(code.kind, self.column_by_kind(code.column, self.evaluate(code.kind, frame)))
            case ir.FamilyOf():
                keep(code.kind, {kind.index: one(self.family_index(kind.index)) for kind in self.kinds})
            case ir.RegionTerrain():
                keep(code.region, self.terrain_by_region())
            case ir.Terrain() | ir.Elevation() | ir.Region() | ir.Layer():
                self._restrict(code.space, self._spaces_with(aspect_read_by(code), kept), frame)
