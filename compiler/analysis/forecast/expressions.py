"""Guesses what an expression gives, and what must be true of its parts if a condition holds."""

import math
import operator
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast import ground, operations
from scnc.compiler.analysis.forecast import guesses as g
from scnc.compiler.analysis.forecast.guesses import (
    ANYTHING,
    NOTHING,
    Guess,
    Listing,
    Sort,
    as_flag,
    as_list,
    either,
    one,
)
from scnc.compiler.analysis.forecast.memo import Memo
from scnc.compiler.analysis.forecast.operations import OPERATIONS
from scnc.compiler.analysis.forecast.world import DETAIL, Budget, GaveUp, World, constant
from scnc.compiler.lower.rules import applies
from scnc.compiler.model import Attribute, Clause, Member, Row, Value
from scnc.dsl.source import Span
from scnc.runtime.engine import state

T = TypeVar("T")
# A guess for each slot. Within one condition it also holds, by their code, what earlier parts have shown.
Frame = dict[Any, Guess]
ANSWER = -1
_FEW = 12
_SHALLOW = 1
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {"add": operator.add, "at least": max, "at most": min}
_SURELY = {True: g.YES, False: g.NO}
_ON_MAP = {*ground.ASPECTS, "marks", "sides", "neighbours", "in_region", "region_spaces", "region_terrain"}
_STAGES = ("set", "times", "add", "at least", "at most", "forbid")


class Guesser:
    """`absent` holds the pieces that are supposed gone, and `lookups` the keys that each table is asked for.

    A method named `_NAME` guesses the instruction NAME.
    """

    def __init__(self, world: World, budget: Budget) -> None:
        self.world, self.budget, self.chart = world, budget, world.chart
        self.kinds = world.model.enums["Kind"].members
        self.absent: frozenset[Sort] = NOTHING
        self.lookups: dict[tuple[Value, Span, tuple[Guess, ...]], None] = {}
        self.line = Span(world.model.main.parsed.source, 0, 0)
        self.depth = 0
        self.thorough = False  # Whether to follow yes-or-no values however deep they lie.
        self._stages: dict[Value, list[tuple[Clause, ir.Expr]]] = {}
        self._memo = Memo()

    def remembered(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """The result of `work(self, *arguments)`, kept until anything that it read has grown."""
        world, memo, key = self.world, self._memo, (work, arguments)
        if world.stale:
            self.budget.spend(memo.forget(world.stale) // 16)
            world.stale = 0
        if (entry := memo.entries.get(key)) is None:
            outer, world.read = world.read, 0
            entry = (work(self, *arguments), world.read)
            memo.keep(key, entry)
            world.read = outer
        world.read |= entry[1]
        result: T = entry[0]
        return result

    def guess(self, code: ir.Expr, frame: Frame) -> Guess:
        """Most of a check's time is spent here, so the commonest cases make no call that they can do without."""
        if type(code) is not tuple:
            return frozenset((code.index if type(code) is Member else code,))
        name = code[0]
        if name == "local":
            return frame.get(code[1], ANYTHING)
        budget = self.budget
        budget.left -= 1
        if budget.left < 0:
            raise GaveUp
        if name in _METHODS:
            return _METHODS[name](self, frame, *code[1:])
        if name not in OPERATIONS:
            return self.about_spaces(code, frame)
        if len(code) == 3:
            left, right = self.guess(code[1], frame), self.guess(code[2], frame)
            return OPERATIONS[name](left, right) if left and right else NOTHING
        operands = self.arguments(code, frame)
        return OPERATIONS[name](*operands) if all(operands) else NOTHING

    def arguments(self, code: ir.Expr, frame: Frame) -> tuple[Guess, ...]:
        """The guess for each operand of an instruction."""
        if len(code) == 2:
            return (self.guess(code[1], frame),)
        return tuple([self.guess(part, frame) for part in code[1:]])

    def flag(self, code: ir.Expr, frame: Frame) -> frozenset[Any]:
        found = self.guess(code, frame)
        return found if isinstance(found, frozenset) else g.EITHER

    def assume(self, code: ir.Expr, holds: bool, frame: Frame) -> Frame | None:
        """The frame in which a condition holds, or fails. None if it cannot."""
        raise NotImplementedError

    # Logic

    def _and(self, frame: Frame, *terms: ir.Expr, decisive: bool = False) -> Guess:
        decided = False
        for term in terms:
            found = self.flag(term, frame)
            decided |= decisive in found
            if (not decisive) not in found:
                return _SURELY[decisive] if decided else NOTHING
        return g.EITHER if decided else _SURELY[not decisive]

    def _or(self, frame: Frame, *terms: ir.Expr) -> Guess:
        return self._and(frame, *terms, decisive=True)

    def _if(self, frame: Frame, condition: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> Guess:
        found = self.flag(condition, frame)
        if len(found) == 1:
            return self.guess(then if True in found else otherwise, frame)
        branches = ((self.assume(condition, holds, frame), code) for holds, code in ((True, then), (False, otherwise)))
        return g.either_of(self.guess(code, inner) for inner, code in branches if inner is not None)

    def _otherwise(self, frame: Frame, preferred: ir.Expr, fallback: ir.Expr) -> Guess:
        return operations.otherwise(self.guess(preferred, frame), self.guess(fallback, frame))

    def _at(self, frame: Frame, span: Span, code: ir.Expr) -> Guess:
        return self.guess(code, frame)

    def _answer(self, frame: Frame) -> Guess:
        return frame.get(ANSWER, ANYTHING)

    # Loops

    def rounds(self, frame: Frame, slot: int, source: Listing) -> Iterator[Frame]:
        """A short list is gone through item by item, and any other all at once."""
        parts = source.parts if source.parts is not None and len(source.parts) <= _FEW else (source.item,)
        return ({**frame, slot: part} for part in parts if part)

    def _any(self, frame: Frame, slot: int, source: ir.Expr, condition: ir.Expr) -> Guess:
        listing = as_list(self.guess(source, frame))
        found = [self.flag(condition, inner) for inner in self.rounds(frame, slot, listing)]
        return g.truth(any(True in each for each in found), not (listing.shortest and g.YES in found))

    def _collect(self, frame: Frame, slot: int, source: ir.Expr, condition: ir.Expr, item: ir.Expr) -> Listing:
        listing = as_list(self.guess(source, frame))
        kept = (self.assume(condition, True, inner) for inner in self.rounds(frame, slot, listing))
        found = g.either_of(self.guess(item, inner) for inner in kept if inner is not None)
        return Listing(found, *listing[1:3]) if condition is True else g.some_of(found, listing.longest)

    def _find(self, frame: Frame, *loop: Any) -> Guess:
        return OPERATIONS["first"](self._collect(frame, *loop))

    def _sum(self, frame: Frame, *loop: Any) -> Guess:
        return operations.total(*self._collect(frame, *loop)[:3])

    def _flatten(self, frame: Frame, *loop: Any) -> Guess:
        return g.some_of(as_list(self._collect(frame, *loop).item).item)

    # Variables and pieces

    def _variable(self, frame: Frame, variable: Any) -> Guess:
        return frame.get(("variable", variable)) or self.world.variable(variable)

    def _entry(self, frame: Frame, variable: Any, key: ir.Expr) -> Guess:
        return frame.get(("entry", variable, key)) or self.world.variable(variable)

    def _field(self, frame: Frame, field: Any, piece: ir.Expr) -> Guess:
        if shown := frame.get(("field", field, piece)):
            return shown
        return self.remembered(Guesser.field_of, field, self.guess(piece, frame))

    def field_of(self, field: Any, pieces: Guess) -> Guess:
        return g.either_of(self.fields(field, self.world.pieces(pieces)).values())

    def fields(self, field: Any, pieces: frozenset[Sort]) -> dict[Sort, Guess]:
        self.budget.spend(len(pieces) // 4)
        if field == state.KIND:
            return {sort: one(sort.kind) for sort in pieces}
        cell = self.world.cell(field)
        gone = self.absent if field == state.STATUS else ()
        return {sort: one(state.GONE) if sort in gone else cell.get(sort, NOTHING) for sort in pieces}

    def _column(self, frame: Frame, column: Attribute, kind: ir.Expr) -> Guess:
        return self.remembered(Guesser.column_of, column, self.guess(kind, frame))

    def column_of(self, column: Attribute, kinds: Guess) -> Guess:
        return g.either_of(self.column(column, kinds).values())

    def column(self, column: Attribute, kinds: Guess) -> dict[int, Guess]:
        wanted = (kind.index for kind in column.family.kinds if kinds is ANYTHING or kind.index in kinds)
        return {kind: constant(column.values.get(kind, column.initial)) for kind in wanted}

    def family(self, kind: int) -> int:
        family = self.kinds[kind].type.family
        return family.index if family else state.ANY_FAMILY

    def _family(self, frame: Frame, kind: ir.Expr) -> Guess:
        kinds = self.guess(kind, frame)
        return frozenset(map(self.family, kinds)) if isinstance(kinds, frozenset) else ANYTHING

    def having(self, field: int, wanted: Guess) -> frozenset[Sort]:
        """The pieces whose field could have one of these values."""
        return self.remembered(Guesser.sought, field, wanted)

    def sought(self, field: int, wanted: Guess) -> frozenset[Sort]:
        found = self.fields(field, self.world.pieces())
        return g.keys_that_may_equal(found, wanted) - self.absent

    def _roster(self, frame: Frame, family: int, controller: ir.Expr, status: int) -> Guess:
        pieces = self.having(state.STATUS, one(status))
        if controller is not None:
            pieces &= self.having(state.CONTROLLER, self.guess(controller, frame))
        if family != state.ANY_FAMILY and len(self.world.model.families) > 1:
            pieces = frozenset(sort for sort in pieces if self.family(sort.kind) == family)
        return g.some_of(pieces)

    def _occupants(self, frame: Frame, space: ir.Expr) -> Guess:
        return g.some_of(self.having(state.SPACE, self.guess(space, frame)))

    def _occupants_of(self, frame: Frame, spaces: ir.Expr) -> Guess:
        return g.some_of(self.having(state.SPACE, as_list(self.guess(spaces, frame)).item))

    def _contents(self, frame: Frame, holder: ir.Expr) -> Guess:
        return g.some_of(self.having(state.HOLDER, self.world.pieces(self.guess(holder, frame))))

    # The map

    def around(self, spaces: frozenset[int]) -> Listing:
        return ground.neighbours(self.world, min(spaces)) if len(spaces) == 1 else Listing(self.chart.everywhere)

    def region_spaces(self, regions: Guess) -> list[frozenset[int]]:
        known = self.chart.regions
        return [known[region] for region in regions if region is not None] if isinstance(regions, frozenset) else known

    def about_spaces(self, code: ir.Expr, frame: Frame) -> Guess:
        name = code[0]
        if name in ("all_spaces", "within", "reach", "route"):
            return Listing(self.chart.everywhere)
        if name not in _ON_MAP:
            return ANYTHING
        operands = self.arguments(code, frame)
        return self.remembered(Guesser.on_map, name, *operands) if all(operands) else NOTHING

    def on_map(self, name: str, subject: Guess, other: Guess = None) -> Guess:
        world = self.world
        if name == "region_spaces":
            regions = self.region_spaces(subject)
            return Listing(NOTHING.union(*regions), sure=regions[0] if len(regions) == 1 else NOTHING)
        if name == "region_terrain":
            entries = enumerate(world.model.board["regions"])
            return frozenset(entry["terrain"] for index, entry in entries if subject is ANYTHING or index in subject)
        spaces = world.spaces(subject)
        if name not in ("terrain", "marks", "sides"):
            world.read |= world.bit(DETAIL)
        self.budget.spend(5 + len(spaces) // 64)
        if name == "in_region":
            regions = self.region_spaces(other)
            inside = any(not spaces.isdisjoint(region) for region in regions)
            return g.truth(inside, not all(spaces <= region for region in regions))
        if name == "sides":
            self.budget.spend(0 if type(spaces) is ground.StepEnd else len(self.chart.board.sides) // 32)
            return ground.sides(world, spaces, world.spaces(other))
        if name == "neighbours":
            return self.around(spaces)
        return ground.marks(world, spaces) if name == "marks" else ground.aspect_of(world, name, spaces)

    # Values

    def _call(self, frame: Frame, value: Value, *arguments: ir.Expr) -> Guess:
        if self.depth >= _SHALLOW and not self.thorough and value.type is types.FLAG:
            return g.EITHER
        given = tuple([self.guess(argument, frame) for argument in arguments])
        if not all(given):
            return NOTHING
        if value.rows is not None:
            self.lookups[value, self.line, given] = None
        return self.remembered(Guesser.worked_out, value, given, self.thorough)

    def stages(self, value: Value) -> list[tuple[Clause, ir.Expr]]:
        """A value's modifiers in the order in which they apply, each with its whole condition."""
        if value not in self._stages:
            clauses = sorted(value.clauses, key=lambda clause: _STAGES.index(clause.effect))
            self._stages[value] = [(clause, applies(clause)) for clause in clauses]
        return self._stages[value]

    def worked_out(self, value: Value, given: tuple[Guess, ...], thorough: bool) -> Guess:
        """`thorough` is given only so that the two answers are remembered apart."""
        assert value.base is not None
        frame = dict(enumerate(given))
        self.depth += 1
        result = self.guess(value.base.amount, frame) if value.rows is None else self.looked_up(value.rows, frame)
        scaled = False
        for clause, condition in self.stages(value):
            effect = clause.effect
            if effect == "forbid" and True not in as_flag(result):
                break
            applying = self.flag(condition, frame)
            if True not in applying:
                continue
            changed: Guess = g.NO
            if effect != "forbid":
                inner = self.assume(clause.condition, True, frame) if value.type is types.NUMBER else frame
                amount = NOTHING if inner is None else self.guess(clause.amount, inner)
                # Several fractions are rounded only once, which is not worth following.
                changed = ANYTHING if scaled and effect == "times" else _modified(effect, result, amount, value)
                scaled |= effect == "times"
            result = either(changed, result) if False in applying else changed
        self.depth -= 1
        return result

    def looked_up(self, rows: list[Row], frame: Frame) -> Guess:
        self.budget.spend(len(rows))
        results = []
        for row in rows:
            fits = [fitting(pattern, frame[slot]) for slot, pattern in enumerate(row.keys)]
            if all(fits):
                results.append(self.guess(row.result, frame))
                if all(fit == frame[slot] for slot, fit in enumerate(fits)):
                    break
        # A key with no row is reported as that, and not also through all that would have followed.
        return g.either_of(results) or ANYTHING


# The method for each instruction that needs more than its operands' guesses.
_METHODS = {name[1:]: method for name, method in vars(Guesser).items() if name[0] == "_" != name[1]}


def fitting(pattern: tuple[tuple[int | None, int | None], ...] | None, key: Guess) -> Guess:
    """What a table's key cell matches of a guess. A range is returned whole only if one entry covers it."""
    if pattern is None:
        return key
    ranges = ((-math.inf if low is None else low, math.inf if high is None else high) for low, high in pattern)
    parts = [part for limits in ranges if (part := g.clipped(key, *limits))]
    return g.either_of(parts) if isinstance(key, frozenset) else parts[0] if parts else NOTHING


def _modified(effect: str, result: Guess, amount: Guess, value: Value) -> Guess:
    if effect == "set" or not amount:
        return amount
    if effect == "times":
        numerator, denominator = as_list(amount).parts or (ANYTHING, ANYTHING)
        return OPERATIONS["div"](OPERATIONS["mul"](result, numerator), denominator)
    if value.type.is_list:
        return OPERATIONS["join"](result, amount)
    return g.calculate(_ARITHMETIC[effect], result, amount)
