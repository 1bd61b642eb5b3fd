"""What the world says about pieces and about the map, remembered until it grows."""

import math
from collections.abc import Callable
from typing import Protocol, Self, TypeVar, TypeVarTuple, cast

from scnc.compiler import ir, types
from scnc.compiler.analysis.chart import Aspect, Spaces
from scnc.compiler.analysis.forecast import domain, ground
from scnc.compiler.analysis.forecast.budget import Budget
from scnc.compiler.analysis.forecast.domain import (
    BOTTOM,
    TOP,
    AbstractList,
    AbstractValue,
    Interval,
    PieceClass,
    join_all,
    one,
)
from scnc.compiler.analysis.forecast.memo import Memo
from scnc.compiler.analysis.forecast.operations import constant
from scnc.compiler.analysis.forecast.world import Field, General, Pieces, World
from scnc.compiler.model import Attribute, Family, Variable
from scnc.runtime.stored.values import ANY_FAMILY

Answer = TypeVar("Answer")
Given = TypeVarTuple("Given")


class Ceilings(Protocol):
    """What holds of a whole game, once it is known how often each rule can run."""

    def range_of(self, variable: Variable, entries: frozenset[int]) -> Interval: ...

    def most_at_once(self, pieces: Pieces) -> float: ...


class Queries:
    def __init__(self, world: World, budget: Budget) -> None:
        self.world = world
        self.budget = budget
        self.model = world.model
        self.kinds = world.model.enums["Kind"].members
        self.gone: Pieces = BOTTOM  # The pieces that an analysis supposes to be gone.
        self.ceilings: Ceilings | None = None
        self.memo = Memo()

    def remembered(self, work: Callable[[Self, *Given], Answer], *arguments: *Given) -> Answer:
        """The result of `work(self, *arguments)`, kept until anything that it read has grown."""
        world, key = self.world, (work, arguments)
        if world.stale:
            self.budget.spend(self.memo.forget(world.stale) // 16)
            world.stale = 0
        if entry := self.memo.entries.get(key):
            known, read = entry
            world.read |= read
            return cast("Answer", known)
        read_before, world.read = world.read, 0
        answer = work(self, *arguments)
        self.memo.keep(key, answer, world.read)
        world.read |= read_before
        return answer

    # Quantities

    def stored(self, variable: Variable, key: AbstractValue = TOP) -> AbstractValue:
        value = self.world.variable(variable, key)
        return self.capped(variable, value, key)

    def capped(self, variable: Variable, value: AbstractValue, key: AbstractValue = TOP) -> AbstractValue:
        if variable.type != types.NUMBER or not isinstance(value, Interval) or variable.role == "option":
            return value
        if variable.role == "internal" and variable is not self.model.built_in.points:
            return value
        self.world.note_read(General.TOTALS)
        if self.ceilings is None:
            return value
        return domain.clipped(value, *self.ceilings.range_of(variable, self.world.entries(variable, key)))

    def how_many(self, things: AbstractValue) -> float:
        """The most different things that a value can stand for at one time."""
        if self.world.is_rough or not isinstance(things, frozenset):
            return math.inf
        if not isinstance(next((thing for thing in things if thing is not None), None), PieceClass):
            return len(things)
        pieces = self.world.pieces(things)
        if all(piece.is_one_piece for piece in pieces):
            return len(things)
        self.world.note_read(General.TOTALS)
        return self.ceilings.most_at_once(pieces) + (None in things) if self.ceilings else math.inf

    def counted(self, items: AbstractList) -> AbstractList:
        """The same list, no longer than there are things to fill it."""
        if not items.is_distinct or items.parts is not None:
            return items
        return items._replace(longest=max(items.shortest, min(items.longest, self.how_many(items.item))))

    # Pieces

    def field_by_piece(self, field: Field, pieces: Pieces) -> dict[PieceClass, AbstractValue]:
        self.budget.spend(len(pieces) // 4)
        if field is ir.PieceField.KIND:
            return {piece: one(piece.kind) for piece in pieces}
        cell = self.world.cell(field)
        values = {piece: cell.get(piece, BOTTOM) for piece in pieces}
        if self.gone and field is ir.PieceField.STATUS:
            values |= dict.fromkeys(pieces & self.gone, one(ir.Status.GONE))
        return values

    def field_of(self, field: Field, pieces: AbstractValue) -> AbstractValue:
        return join_all(self.field_by_piece(field, self.world.pieces(pieces)).values())

    def column_by_kind(self, column: Attribute, kinds: AbstractValue) -> dict[int, AbstractValue]:
        wanted = [kind.index for kind in column.family.kinds]
        if isinstance(kinds, frozenset):
            wanted = [kind for kind in wanted if kind in kinds]
        return {kind: constant(column.values.get(kind, column.initial)) for kind in wanted}

    def column_of(self, column: Attribute, kinds: AbstractValue) -> AbstractValue:
        return join_all(self.column_by_kind(column, kinds).values())

    def family_index(self, kind: int) -> int:
        family = self.kinds[kind].type.family
        return family.index if family else ANY_FAMILY

    def pieces_with(self, field: ir.PieceField, wanted: AbstractValue) -> Pieces:
        """The pieces whose field could have one of these values."""
        return self.remembered(Queries._pieces_with, field, wanted)

    def _pieces_with(self, field: ir.PieceField, wanted: AbstractValue) -> Pieces:
        values = self.field_by_piece(field, self.world.pieces())
        return domain.keys_that_may_equal(values, wanted) - self.gone

    def of_family(self, pieces: Pieces, family: Family | None) -> Pieces:
        if family is None or len(self.model.families) == 1:
            return pieces
        return frozenset(piece for piece in pieces if self.kinds[piece.kind].type.family is family)

    # The map

    def _look_at(self, spaces: AbstractValue, in_detail: bool) -> Spaces:
        """Pay for a question about some spaces. One `in_detail` is about more than terrain, marks and hexsides."""
        if in_detail:
            self.world.note_read(General.DETAIL)
        found = self.world.spaces(spaces)
        self.budget.spend(5 + len(found) // 64)
        return found

    def aspect_of(self, aspect: Aspect, spaces: AbstractValue) -> AbstractValue:
        return ground.aspect_of(self.world, aspect, self._look_at(spaces, in_detail=aspect != Aspect.TERRAIN))

    def marks_of(self, spaces: AbstractValue) -> AbstractValue:
        return ground.marks(self.world, self._look_at(spaces, in_detail=False))

    def sides_between(self, here: AbstractValue, there: AbstractValue) -> AbstractValue:
        starts = self._look_at(here, in_detail=False)
        if not isinstance(starts, ground.StepEnd):
            self.budget.spend(len(self.world.chart.board.sides) // 32)
        return ground.sides(self.world, starts, self.world.spaces(there))

    def neighbours_of(self, spaces: AbstractValue) -> AbstractValue:
        centres = self._look_at(spaces, in_detail=True)
        if len(centres) == 1:
            return ground.neighbours(self.world, min(centres))
        return AbstractList(self.spaces_around(centres))

    def spaces_around(self, centres: Spaces) -> Spaces:
        """A set that holds every neighbour of several spaces."""
        return self.world.chart.everywhere

    def _regions(self, regions: AbstractValue) -> list[Spaces]:
        known = self.world.chart.regions
        if isinstance(regions, frozenset):
            return [known[region] for region in domain.integers(regions)]
        return known

    def is_in_region(self, spaces: AbstractValue, regions: AbstractValue) -> AbstractValue:
        found, areas = self._look_at(spaces, in_detail=True), self._regions(regions)
        may_be_inside = any(not found.isdisjoint(area) for area in areas)
        is_surely_inside = all(found <= area for area in areas)
        return domain.truth(may_be_inside, not is_surely_inside)

    def spaces_of_region(self, regions: AbstractValue) -> AbstractValue:
        areas = self._regions(regions)
        return AbstractList(domain.union(areas), sure=areas[0] if len(areas) == 1 else BOTTOM, is_distinct=True)

    def terrain_by_region(self) -> dict[int, AbstractValue]:
        return {index: one(region.terrain) for index, region in enumerate(self.model.board.regions)}

    def terrain_of_region(self, regions: AbstractValue) -> AbstractValue:
        terrains = self.terrain_by_region()
        return join_all(terrain for index, terrain in terrains.items() if domain.may_equal(one(index), regions))
