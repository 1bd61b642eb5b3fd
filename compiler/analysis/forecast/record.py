"""What the interpreter saw on its way to the fixed point. Findings are read off this."""

from __future__ import annotations

import enum
from typing import NamedTuple, TypeAlias

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.chart import Spaces
from scnc.compiler.analysis.forecast.domain import BOTTOM, AbstractValue, Interval, PieceClass, ValueSet
from scnc.compiler.analysis.forecast.world import Pieces
from scnc.compiler.model import Action, Body, Ending, Event, Offer, Routine, Trigger, Value
from scnc.dsl.source import Span


class Move(NamedTuple):
    """An action that moves a piece, taken with pieces of one class."""

    action: Action
    piece: PieceClass


class Chore(enum.Enum):
    """Work that the runtime does, and no rule spells out."""

    CARRYING = enum.auto()


Task: TypeAlias = Body | Ending | Action | Move | Chore
Reachable: TypeAlias = Trigger | Ending | Routine | Action | Offer
Arguments: TypeAlias = tuple[AbstractValue, ...]
Sides: TypeAlias = tuple[ir.Expr, ir.Expr]  # Of a comparison.


class Site(NamedTuple):
    """A statement, and the task that ran it. What an analysis itself sets going has no task."""

    task: Task | None
    line: Span


class Landing(NamedTuple):
    """Pieces that a task puts down, or moves."""

    task: Task | None
    pieces: Pieces
    spaces: Spaces
    is_a_move: bool


@attrs.define
class Record:
    """A dictionary whose values are None is a set that keeps its order."""

    reached: set[Reachable] = attrs.Factory(set)
    made: set[PieceClass] = attrs.Factory(set)
    branches: dict[Span, ValueSet] = attrs.Factory(dict)  # The ways that each `if` can go.
    empty_loops: dict[ir.For, bool] = attrs.Factory(dict)  # Whether each of the designer's never has an item.
    longest: dict[ir.Item, float] = attrs.Factory(dict)  # The most items in a list from which a figure picks one.
    causes: dict[tuple[Task | None, Body], Span] = attrs.Factory(dict)  # Which code sets which going, and where.
    offered: dict[tuple[Task | None, Action], None] = attrs.Factory(dict)
    raised: dict[Event, dict[Arguments, None]] = attrs.Factory(dict)
    lookups: dict[tuple[Value, Span, Arguments], None] = attrs.Factory(dict)  # The keys that tables are asked for.
    removals: dict[Site, Pieces] = attrs.Factory(dict)
    sweeps: set[Site] = attrs.Factory(set)  # The removals that stand in a loop over several items.
    arrivals: dict[Site, tuple[AbstractValue, int]] = attrs.Factory(dict)  # Pieces sent to a space that is named.
    paintings: dict[Site, tuple[int, Spaces]] = attrs.Factory(dict)  # Terrain that is put on spaces.
    landings: dict[Landing, None] = attrs.Factory(dict)
    figures: dict[Sides, tuple[Interval, Interval]] = attrs.Factory(dict)  # All that compared numbers can be.

    def note_figures(self, sides: Sides, figures: tuple[Interval, Interval]) -> None:
        pairs = zip(figures, self.figures.get(sides, figures), strict=True)
        left, right = (Interval(min(new.low, old.low), max(new.high, old.high)) for new, old in pairs)
        self.figures[sides] = left, right

    def narrow(self, other: Record) -> None:
        """Keep only what another look at the same code saw too."""
        self.reached &= other.reached
        self.branches = {line: ways & other.branches.get(line, BOTTOM) for line, ways in self.branches.items()}
        for sides in self.figures.keys() & other.figures.keys():
            pairs = zip(self.figures[sides], other.figures[sides], strict=True)
            left, right = (Interval(max(one.low, two.low), min(one.high, two.high)) for one, two in pairs)
            self.figures[sides] = left, right

    def copy(self) -> Record:
        return Record(
            reached=self.reached.copy(),
            made=self.made.copy(),
            branches=self.branches.copy(),
            empty_loops=self.empty_loops.copy(),
            longest=self.longest.copy(),
            causes=self.causes.copy(),
            offered=self.offered.copy(),
            raised={event: cases.copy() for event, cases in self.raised.items()},
            lookups=self.lookups.copy(),
            removals=self.removals.copy(),
            sweeps=self.sweeps.copy(),
            arrivals=self.arrivals.copy(),
            paintings=self.paintings.copy(),
            landings=self.landings.copy(),
            figures=self.figures.copy(),
        )
