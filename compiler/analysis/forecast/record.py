"""What the interpreter saw on its way to the fixed point. Findings are read off this."""

from __future__ import annotations

import enum
from typing import NamedTuple, TypeAlias

import attrs

from scnc.compiler.analysis.chart import Spaces
from scnc.compiler.analysis.forecast.domain import AbstractValue, PieceClass, ValueSet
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


class Site(NamedTuple):
    """A statement, and the task that ran it. What an analysis itself sets going has no task."""

    task: Task | None
    line: Span


@attrs.define
class Record:
    """A dictionary whose values are None is a set that keeps its order."""

    reached: set[Reachable] = attrs.Factory(set)
    made: set[PieceClass] = attrs.Factory(set)
    branches: dict[Span, ValueSet] = attrs.Factory(dict)  # The ways that each `if` can go.
    causes: dict[tuple[Task | None, Body], Span] = attrs.Factory(dict)  # Which code sets which going, and where.
    raised: dict[Event, dict[Arguments, None]] = attrs.Factory(dict)
    lookups: dict[tuple[Value, Span, Arguments], None] = attrs.Factory(dict)  # The keys that tables are asked for.
    removals: dict[Site, Pieces] = attrs.Factory(dict)
    sweeps: set[Site] = attrs.Factory(set)  # The removals that stand in a loop over several items.
    arrivals: dict[Site, tuple[AbstractValue, int]] = attrs.Factory(dict)  # Pieces sent to a space that is named.
    paintings: dict[Site, tuple[int, Spaces]] = attrs.Factory(dict)  # Terrain that is put on spaces.

    def copy(self) -> Record:
        return Record(
            reached=self.reached.copy(),
            made=self.made.copy(),
            branches=self.branches.copy(),
            causes=self.causes.copy(),
            raised={event: cases.copy() for event, cases in self.raised.items()},
            lookups=self.lookups.copy(),
            removals=self.removals.copy(),
            sweeps=self.sweeps.copy(),
            arrivals=self.arrivals.copy(),
            paintings=self.paintings.copy(),
        )
