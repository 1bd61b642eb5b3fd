"""The meaning of every expression: an abstract value that covers all that it could give."""

import abc
import math
from collections.abc import Iterable, Iterator
from typing import TypeAlias, assert_never

from scnc.compiler import ir, modifiers, types
from scnc.compiler.analysis.chart import Aspect
from scnc.compiler.analysis.forecast import domain, operations
from scnc.compiler.analysis.forecast.budget import Budget, GaveUp
from scnc.compiler.analysis.forecast.domain import (
    BOTTOM,
    EITHER,
    NO,
    TOP,
    YES,
    AbstractList,
    AbstractValue,
    Interval,
    PieceClass,
    ValueSet,
    as_flag,
    as_list,
    join,
    join_all,
    one,
    some_of,
)
from scnc.compiler.analysis.forecast.queries import Queries
from scnc.compiler.analysis.forecast.record import Arguments, Record, Sides
from scnc.compiler.analysis.forecast.rows import RowIndex
from scnc.compiler.analysis.forecast.world import General, Pieces, World
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Clause, Row, Value, Variable
from scnc.dsl.source import Span

# A value for each slot. Within one condition it also holds facts: what earlier terms have shown about an expression.
Frame: TypeAlias = dict[int | ir.Expr, AbstractValue]
AspectNode: TypeAlias = ir.Terrain | ir.Elevation | ir.Region | ir.Layer
ANSWER = -1  # The slot for the last roll, or the reply to the last question.
FEW = 12  # A list this short is gone through item by item.
_MOST_TERMS = 60  # A sum over this many different things is added up one by one.
_SHALLOW = 1  # From this depth of calls on, a rule set's yes-or-no value is taken to say either.
_FIRST, _SECOND, _THIRD = ir.local_values(range(3))


def frame_of(arguments: Iterable[AbstractValue]) -> Frame:
    return dict(enumerate(arguments))


def aspect_read_by(code: AspectNode) -> Aspect:
    return Aspect(code.instruction.name)


def compares_numbers(code: ir.Comparison) -> bool:
    """Going by its shape. A test of equality between two things that might be anything is passed over."""
    if not isinstance(code, ir.Eq | ir.Ne):
        return True
    return any(_is_a_number(side) for side in (code.left, code.right))


def _is_a_number(code: ir.Expr) -> bool:
    if isinstance(code, ir.Var | ir.Entry):
        return code.variable.type == types.NUMBER
    return isinstance(code, ir.Number | ir.Add) or (isinstance(code, ir.Call) and code.function.type == types.NUMBER)


def rounds(frame: Frame, slot: int, items: AbstractList) -> Iterator[Frame]:
    """The frames in which the body of a loop runs: one for each item of a short list, or else one for them all."""
    cases = items.parts
    if cases is None or len(cases) > FEW:
        cases = (items.item,)
    for item in cases:
        if item:
            yield {**frame, slot: item}


class Evaluator(Queries, abc.ABC):
    def __init__(self, survey: Survey, world: World, budget: Budget) -> None:
        super().__init__(world, budget)
        self.survey = survey
        # If it is kept, the two sides of each comparison of numbers, as they last were.
        self.compared: dict[Sides, tuple[Interval, Interval]] | None = None
        self.record = Record()
        self.line = Span(world.model.main.parsed.source, 0, 0)
        self.depth = 0
        self.thorough = False  # Whether to follow yes-or-no values however deep they lie.
        self._stages: dict[Value, modifiers.Stages] = {}
        self._indexes: dict[Value, RowIndex] = {}
        self._conditions: dict[Clause, ir.Expr] = {}

    @abc.abstractmethod
    def assume(self, code: ir.Expr, holds: bool, frame: Frame) -> Frame | None:
        """The frame in which a condition holds, or fails. None if it cannot."""

    def evaluate(self, code: ir.Expr, frame: Frame) -> AbstractValue:
        """Most of a check's time is spent here, and cases are tried in turn, so the commonest come first."""
        code = ir.variant(code)
        match code:
            case ir.Local():
                return frame.get(code.slot, TOP)
            case ir.Literal():
                return frozenset((code.value,))
            case ir.Named():
                return frozenset((code.member.index,))
            case ir.Absent():
                return domain.ABSENT
        self.budget.left -= 1  # This is `spend`, without the cost of a call.
        if self.budget.left < 0:
            raise GaveUp
        match code:
            case ir.Field():
                if fact := frame.get(code):
                    return fact
                return self.remembered(Queries.field_of, code.field, self.evaluate(code.piece, frame))
            case ir.Binary():
                left, right = self.evaluate(code.left, frame), self.evaluate(code.right, frame)
                if self.compared is not None and isinstance(code, ir.Comparison):
                    self.note_comparison(code, left, right)
                return operations.binary(code, left, right) if left and right else BOTTOM
            case ir.Call():
                return self._call(code, frame)
            case ir.Variadic():
                return self._variadic(code, frame)
            case ir.Not():
                return operations.negation(self.flag(code.operand, frame))
            case ir.Column():
                return self.remembered(Queries.column_of, code.column, self.evaluate(code.kind, frame))
            case ir.Var():
                return frame.get(code) or self.stored(code.variable)
            case ir.Entry():
                return frame.get(code) or self.stored(code.variable, self.key_of(code.variable, code.key, frame))
            case ir.ItemInList():
                item, source = self.evaluate(code.item, frame), self.evaluate(code.source, frame)
                return self._item_in_list(code, item, as_list(source)) if item and source else BOTTOM
            case ir.OfSpace():
                return self._of_space(code, frame)
            case ir.ListOf():
                items = self.evaluate_all(code.items, frame)
                return domain.exactly(items) if all(items) else BOTTOM
            case ir.Search():
                return self._search(code, frame)
            case ir.If():
                return self._if(code, frame)
            case ir.At():
                return self.evaluate(code.inner, frame)
            case ir.Weighed():
                return TOP
            case ir.OfList():
                source = self.evaluate(code.source, frame)
                listed = self.counted(as_list(source)) if isinstance(code, ir.Len) else as_list(source)
                return operations.of_list(code, listed) if source else BOTTOM
            case ir.Sides():
                here, there = self.evaluate(code.here, frame), self.evaluate(code.there, frame)
                return self.remembered(Queries.sides_between, here, there) if here and there else BOTTOM
            case ir.InRegion():
                space, region = self.evaluate(code.space, frame), self.evaluate(code.region, frame)
                return self.remembered(Queries.is_in_region, space, region) if space and region else BOTTOM
            case ir.Roster():
                return self._roster(code, frame)
            case ir.Contents():
                holders = self.world.pieces(self.evaluate(code.holder, frame))
                return some_of(self.pieces_with(ir.PieceField.HOLDER, holders), is_distinct=True)
            case ir.OccupantsOf():
                spaces = as_list(self.evaluate(code.spaces, frame)).item
                return some_of(self.pieces_with(ir.PieceField.SPACE, spaces))
            case ir.FamilyOf():
                kinds = self.evaluate(code.kind, frame)
                if isinstance(kinds, frozenset):
                    return frozenset(map(self.family_index, domain.integers(kinds)))
                return TOP
            case ir.OfNumber():
                number = self.evaluate(code.number, frame)
                return operations.of_number(code, number) if number else BOTTOM
            case ir.Otherwise():
                return operations.otherwise(self.evaluate(code.preferred, frame), self.evaluate(code.fallback, frame))
            case ir.RegionSpaces():
                region = self.evaluate(code.region, frame)
                return self.remembered(Queries.spaces_of_region, region) if region else BOTTOM
            case ir.RegionTerrain():
                region = self.evaluate(code.region, frame)
                return self.remembered(Queries.terrain_of_region, region) if region else BOTTOM
            case ir.Numbers():
                low, high = self.evaluate(code.low, frame), self.evaluate(code.high, frame)
                return operations.numbers(low, high) if low and high else BOTTOM
            case ir.Item():
                return self._item(code, frame)
            case ir.Slice():
                source, start, stop = self.evaluate_all((code.source, code.start, code.stop), frame)
                whole = as_list(source)
                return some_of(whole.item, whole.longest) if source and start and stop else BOTTOM
            case ir.Answer():
                return frame.get(ANSWER, TOP)
            case ir.Distance() | ir.Steps() | ir.Supply():
                return domain.ANY_COUNT if all(self.evaluate_all(ir.subexpressions(code), frame)) else BOTTOM
            case ir.AllSpaces() | ir.Within() | ir.Reach() | ir.Route():
                return AbstractList(self.world.chart.everywhere, is_distinct=isinstance(code, ir.AllSpaces))
            # The rest are not followed.
            case ir.Lines() | ir.Direction() | ir.Beyond() | ir.Turned() | ir.RouteCost() | ir.Journey():
                return TOP
            case ir.Deed() | ir.Witnesses() | ir.PieceCalled() | ir.Text() | ir.Unknown():
                return TOP
            case ir.Lowered():
                raise TypeError(f"checked code holds no {type(code).__name__}")
            case _:
                assert_never(code)

    def evaluate_all(self, codes: Iterable[ir.Expr], frame: Frame) -> Arguments:
        return tuple([self.evaluate(code, frame) for code in codes])

    def flag(self, code: ir.Expr, frame: Frame) -> ValueSet:
        value = self.evaluate(code, frame)
        return value if isinstance(value, frozenset) else EITHER

    def key_of(self, variable: Variable, key: ir.Expr, frame: Frame) -> AbstractValue:
        return (self.evaluate(key, frame) or TOP) if len(self.world.entries(variable)) > 1 else TOP

    def note_comparison(self, code: ir.Comparison, left: AbstractValue, right: AbstractValue) -> None:
        if self.compared is not None and left and right and compares_numbers(code):
            self.compared[code.left, code.right] = sides = domain.bounds(left), domain.bounds(right)
            self.record.note_figures((code.left, code.right), sides)

    def _item_in_list(
        self, code: ir.Among | ir.In | ir.Position, item: AbstractValue, items: AbstractList
    ) -> AbstractValue:
        is_spelt_out = items.parts is not None and items.is_distinct and not self.world.is_rough
        if isinstance(code, ir.Position) and is_spelt_out and isinstance(item, frozenset) and len(item) <= _MOST_TERMS:
            return operations.places_of(item, items.parts or ())
        return operations.item_in_list(code, item, items)

    def _variadic(self, code: ir.And | ir.Or | ir.Add, frame: Frame) -> AbstractValue:
        match code:
            case ir.And():
                return self._short_circuit(code.terms, frame, decisive=False)
            case ir.Or():
                return self._short_circuit(code.terms, frame, decisive=True)
            case ir.Add():
                return operations.add(self.evaluate_all(code.terms, frame))
            case _:
                assert_never(code)

    def _short_circuit(self, terms: Iterable[ir.Expr], frame: Frame, decisive: bool) -> ValueSet:
        """The first term that is `decisive` gives the result, and those after it do not run."""
        neutral, may_be_decided = not decisive, False
        for term in terms:
            outcomes = self.flag(term, frame)
            if decisive in outcomes:
                may_be_decided = True
            if neutral not in outcomes:
                return one(decisive) if may_be_decided else BOTTOM
        return EITHER if may_be_decided else one(neutral)

    def _if(self, code: ir.If, frame: Frame) -> AbstractValue:
        outcomes = self.flag(code.condition, frame)
        if len(outcomes) == 1:
            return self.evaluate(code.then if True in outcomes else code.otherwise, frame)
        results = []
        for holds, branch in ((True, code.then), (False, code.otherwise)):
            if (narrowed := self.assume(code.condition, holds, frame)) is not None:
                results.append(self.evaluate(branch, narrowed))
        return join_all(results)

    def _of_space(
        self, code: AspectNode | ir.Marks | ir.Neighbours | ir.Occupants | ir.Cell | ir.Directions, frame: Frame
    ) -> AbstractValue:
        if isinstance(code, ir.Cell | ir.Directions):
            return TOP
        spaces = self.evaluate(code.space, frame)
        match code:
            case ir.Terrain() | ir.Elevation() | ir.Region() | ir.Layer():
                return self.remembered(Queries.aspect_of, aspect_read_by(code), spaces) if spaces else BOTTOM
            case ir.Occupants():
                return some_of(self.pieces_with(ir.PieceField.SPACE, spaces), is_distinct=True)
            case ir.Marks():
                return self.remembered(Queries.marks_of, spaces) if spaces else BOTTOM
            case ir.Neighbours():
                return self.remembered(Queries.neighbours_of, spaces) if spaces else BOTTOM
            case _:
                assert_never(code)

    def _item(self, code: ir.Item, frame: Frame) -> AbstractValue:
        source, place = self.evaluate(code.source, frame), self.evaluate(code.place, frame)
        if not source or not place:
            return BOTTOM
        if isinstance(code.place, ir.Number) and code.place.value != 1:
            self.record.longest[code] = max(as_list(source).longest, self.record.longest.get(code, 0))
        return operations.item_at(as_list(source), place)

    def _roster(self, code: ir.Roster, frame: Frame) -> AbstractList:
        pieces = self.pieces_with(ir.PieceField.STATUS, one(code.status))
        if not isinstance(code.controller, ir.Absent):
            pieces &= self.pieces_with(ir.PieceField.CONTROLLER, self.evaluate(code.controller, frame))
        listed = some_of(self.of_family(pieces, code.family), is_distinct=True)
        return listed._replace(shortest=len(sure)) if (sure := self._surely_in(code, frame)) else listed

    def _surely_in(self, code: ir.Expr, frame: Frame) -> Pieces:
        """Classes of which a roster has at least one piece: the set-up always makes one, and nothing takes it away."""
        if not isinstance(code, ir.Roster) or self.world.is_rough:
            return BOTTOM
        if self.world.variable(self.model.built_in.started) != YES:
            return BOTTOM
        side = None if isinstance(code.controller, ir.Absent) else self.evaluate(code.controller, frame)
        status, control = self.world.cell(ir.PieceField.STATUS), self.world.cell(ir.PieceField.CONTROLLER)
        return frozenset(
            piece
            for piece in self.of_family(self.world.pieces(), code.family) - self.gone
            if status.get(piece) == one(code.status)
            and piece.waiting_at is None
            and (side is None or (domain.is_certain(side) and control.get(piece) == side))
            and (piece.kind, piece.owner, piece.name) in self.survey.first_pieces
        )

    # Loops

    def _search(self, code: ir.Exists | ir.Collect | ir.Find | ir.Sum | ir.Flatten, frame: Frame) -> AbstractValue:
        source = as_list(self.evaluate(code.source, frame))
        match code:
            case ir.Exists():
                outcomes = [self._test(code.condition, inner) for inner in rounds(frame, code.slot, source)]
                surely_holds = source.shortest > 0 and (YES in outcomes or self._surely_kept(code, frame) > 0)
                return domain.truth(any(True in outcome for outcome in outcomes), not surely_holds)
            case ir.Collect():
                return self._gather(code, source, frame)
            case ir.Find():
                return operations.first(self._gather(code, source, frame))
            case ir.Sum():
                return self._sum(code, source, frame)
            case ir.Flatten():
                return some_of(as_list(self._gather(code, source, frame).item).item)
            case _:
                assert_never(code)

    def _test(self, condition: ir.Expr, frame: Frame) -> ValueSet:
        """In the designer's own lines it is worth asking whether one item can pass all parts of a test at once."""
        outcomes = self.flag(condition, frame)
        may_clash = outcomes == EITHER and isinstance(condition, ir.And) and not self.world.is_rough
        if may_clash and self.survey.owns(self.line) and self.assume(condition, True, frame) is None:
            return NO
        return outcomes

    def _gather(self, code: ir.Gathering, source: AbstractList, frame: Frame) -> AbstractList:
        items = []
        for inner in rounds(frame, code.slot, source):
            if (kept := self.assume(code.condition, True, inner)) is not None:
                items.append(self.evaluate(code.item, kept))
        is_distinct = source.is_distinct and code.item == ir.Local(code.slot)
        if code.condition == ir.YES:
            return AbstractList(join_all(items), source.shortest, source.longest, is_distinct=is_distinct)
        gathered = some_of(join_all(items), source.longest, is_distinct)
        return gathered._replace(shortest=self._surely_kept(code, frame)) if source.shortest and items else gathered

    def _surely_kept(self, code: ir.Search, frame: Frame) -> int:
        sure = self._surely_in(code.source, frame)
        return sum(self.flag(code.condition, {**frame, code.slot: one(piece)}) == YES for piece in sure)

    def _sum(self, code: ir.Sum, source: AbstractList, frame: Frame) -> AbstractValue:
        """Each of some different things can add its own term just once."""
        if source.parts and len(source.parts) <= _MOST_TERMS and not self.world.is_rough:
            total = operations.add(self._term(code, part, frame) for part in source.parts)
            if source.is_distinct and code.item == ir.Number(1):
                return domain.clipped(total, 0, self._most_occupied(code, source.item, frame)) or total
            return total
        terms = self._gather(code, source, frame)
        total = operations.total(terms)
        if not source.is_distinct or not terms.item or self.world.is_rough:
            return total
        kept = self.assume(code.condition, True, {**frame, code.slot: source.item})
        things = kept[code.slot] if kept else BOTTOM
        count = min(self.how_many(things), self._most_occupied(code, things, frame))
        largest = max(0, domain.bounds(terms.item).high)
        if math.isinf(count) or not isinstance(things, frozenset):
            return total
        most = count * largest if count else 0
        are_alike = isinstance(min(domain.integers(things), default=0), PieceClass) and domain.is_certain(terms.item)
        if len(things) <= _MOST_TERMS and not are_alike:
            most = min(most, sum(self._most_added(code, one(thing), frame) for thing in things))
        return domain.clipped(total, -math.inf, most) or total

    def _most_occupied(self, code: ir.Sum, spaces: AbstractValue, frame: Frame) -> float:
        """Spaces that count only if some piece stands there are no more than those pieces."""
        for test in ir.conjuncts(code.condition):
            if isinstance(test, ir.Exists) and test.source == ir.Occupants(ir.Local(code.slot)):
                standing = ir.Collect(test.slot, test.source, test.condition, ir.Local(test.slot))
                return self.how_many(as_list(self.evaluate(standing, {**frame, code.slot: spaces})).item)
        return math.inf

    def _most_added(self, code: ir.Sum, thing: ValueSet, frame: Frame) -> float:
        count, largest = self.how_many(thing), domain.bounds(self._term(code, thing, frame)).high
        return count * largest if count and largest > 0 else 0

    def _term(self, code: ir.Sum, thing: AbstractValue, frame: Frame) -> AbstractValue:
        inner = {**frame, code.slot: thing}
        kept = self.assume(code.condition, True, inner)
        term = BOTTOM if kept is None else self.evaluate(code.item, kept)
        return term if term and False not in self.flag(code.condition, inner) else join(term, one(0))

    # Values and tables

    def applies(self, clause: Clause) -> ir.Expr:
        if clause not in self._conditions:
            self._conditions[clause] = modifiers.applies(clause)
        return self._conditions[clause]

    def _call(self, code: ir.Call, frame: Frame) -> AbstractValue:
        value = code.function
        is_deep = self.depth >= _SHALLOW and not self.thorough and value.type is types.FLAG
        if is_deep and (self.world.is_rough or not self.survey.owns(value.span)):
            return EITHER
        arguments = self.evaluate_all(code.arguments, frame)
        if not all(arguments):
            return BOTTOM
        if value.rows is not None:
            self.record.lookups[value, self.line, arguments] = None
            if self.survey.owns(value.span):
                self.world.note_read(General.TOTALS)  # So that a review does not find this in the memo.
        return self.remembered(Evaluator._result_of, value, arguments, self.thorough)

    def _result_of(self, value: Value, arguments: Arguments, thorough: bool) -> AbstractValue:
        """`thorough` is given only so that the two answers are remembered apart."""
        assert value.base is not None
        frame = frame_of(arguments)
        self.depth += 1
        result = self.evaluate(value.base.amount, frame) if value.rows is None else self._look_up(value, frame)
        if value.clauses:
            result = self._modified(value, result, frame)
        self.depth -= 1
        return result

    def _look_up(self, table: Value, frame: Frame) -> AbstractValue:
        rows = self._rows_to_try(table, frame)
        self.budget.spend(len(rows))
        results = []
        for row in rows:
            fits = [operations.fitting(pattern, frame[slot]) for slot, pattern in enumerate(row.keys)]
            if all(fits):
                results.append(self.evaluate(row.result, frame))
                if all(fit == frame[slot] for slot, fit in enumerate(fits)):
                    break
        # A key with no row is reported as that, and not also through all that would have followed.
        return join_all(results) or TOP

    def _rows_to_try(self, table: Value, frame: Frame) -> list[Row]:
        rows = table.rows or []
        if not rows or not table.parameters:
            return rows
        if table not in self._indexes:
            self._indexes[table] = RowIndex.best(rows)
        index = self._indexes[table]
        key = frame[index.key]
        return [rows[place] for place in index.candidates(key if isinstance(key, frozenset) else None)]

    def _modified(self, value: Value, result: AbstractValue, frame: Frame) -> AbstractValue:
        """A modifier that surely applies replaces the result so far. One that only may is joined to it."""
        if value not in self._stages:
            self._stages[value] = modifiers.stages_of(value)
        stages = self._stages[value]

        def amount_of(clause: Clause) -> AbstractValue:
            narrowed = self.assume(clause.condition, True, frame) if value.type is types.NUMBER else frame
            return BOTTOM if narrowed is None else self.evaluate(clause.amount, narrowed)

        for clause in stages.sets:
            if True in (applying := self.flag(self.applies(clause), frame)):
                result = _after(applying, amount_of(clause), result)
        is_scaled = False
        for clause in stages.factors:
            if True in (applying := self.flag(self.applies(clause), frame)):
                # Several fractions are rounded only once, which is not worth following.
                factor = amount_of(clause)
                result = _after(applying, TOP if is_scaled else self._scaled(result, factor), result)
                is_scaled = True
        for adjustment in stages.adjustments:
            if True in (applying := self.flag(self.applies(adjustment.clause), frame)):
                operands = frame_of([result, amount_of(adjustment.clause)])
                result = _after(applying, self.evaluate(adjustment.combine(_FIRST, _SECOND), operands), result)
        for clause in stages.forbids:
            if True not in as_flag(result):
                break
            if True in (applying := self.flag(self.applies(clause), frame)):
                result = _after(applying, NO, result)
        return result

    def _scaled(self, result: AbstractValue, factor: AbstractValue) -> AbstractValue:
        if not factor:
            return BOTTOM
        numerator, denominator = as_list(factor).parts or (TOP, TOP)
        return self.evaluate(modifiers.scaled(_FIRST, _SECOND, _THIRD), frame_of([result, numerator, denominator]))


def _after(applying: ValueSet, changed: AbstractValue, unchanged: AbstractValue) -> AbstractValue:
    return join(changed, unchanged) if False in applying else changed
