"""The accounts that let a large game do more work in one call than a small one, and an endless loop no more.

"The budget of steps" in docs/architecture.md gives the reasoning. `rounds.py` applies these accounts to loops.
"""

from __future__ import annotations

import enum
from collections.abc import Hashable
from typing import NamedTuple

import attrs

from scnc.runtime.engine.board import Board
from scnc.runtime.limits import DEFAULT_LIMITS, Limits

# Each of these is the number of steps that go uncounted under the default `Limits.steps`, and scales with it.
_FOR_A_ROUND = 400
_FOR_A_LOOK = 40  # A piece's round may look at every space and piece, for this much each.
_FOR_A_SPACE_SEARCHED = 1000

_SEARCHES_OF_THE_MAP = 2  # For a call, and again for each piece's round.
_SPACES_SEARCHED_ON_ANY_MAP = 20_000
_PASSES = 8  # Over all the pieces, or all the spaces, in one call.
_LEAST_FOR_A_ROUND = 50  # To note a round takes time and memory, however little it does.
_LONGEST_SHORT_LOOP = 128
_BUDGETS_TO_REWARM = 20

WEIGHT_OF_A_RECORD = 10  # A line of the log, an event or an entry, where an item of a list weighs 1.


class Subject(enum.IntEnum):
    """What a loop goes through, as far as its code tells."""

    PIECES = enum.auto()  # Or what may be pieces.
    NEW_PIECES = enum.auto()  # Each round makes one.
    OTHER = enum.auto()


def subject_of_type(item: str) -> Subject:
    return Subject.PIECES if item == "piece" else Subject.OTHER


class Rates:
    """What goes uncounted on one map, under one host's limits."""

    def __init__(self, limits: Limits, spaces: int) -> None:
        self.steps, self.spaces = limits.steps, spaces
        self.heaviest = limits.steps // 2  # A call that has filled this much memory is counted in full.
        self.round = self._scaled(_FOR_A_ROUND)
        self.space_searched = self._scaled(_FOR_A_SPACE_SEARCHED)
        self.free_spaces = _SEARCHES_OF_THE_MAP * spaces + _SPACES_SEARCHED_ON_ANY_MAP
        # With this much left, a round has about all that it could be given, so it keeps no accounts.
        self.ample_fuel = limits.steps - limits.steps // 50
        self.ample_spaces = self.free_spaces - _SPACES_SEARCHED_ON_ANY_MAP // 2
        # A loop this short can search the map in every round without help, so it keeps no accounts.
        self.short_loop = min(_LONGEST_SHORT_LOOP, _SPACES_SEARCHED_ON_ANY_MAP // spaces)

    def piece_round(self, pieces: int) -> int:
        return self._scaled(_FOR_A_ROUND + _FOR_A_LOOK * (self.spaces + pieces))

    def _scaled(self, steps: int) -> int:
        return steps * self.steps // DEFAULT_LIMITS.steps


class Visits(NamedTuple):
    """What one loop has come to in this call. Pieces that are made after it first ran are not its progress."""

    pieces: int
    items: set[int]


class Round(NamedTuple):
    """A round in progress: what it was given, and what there was before."""

    progress: Progress
    steps: int
    is_for_a_piece: bool
    fuel: int
    free_spaces: int


@attrs.define
class Progress:
    """The accounts of one call. Most calls are too small to need any."""

    visits: dict[Hashable, Visits] = attrs.Factory(dict)
    open_round: Round | None = None  # Of a loop that may wait, whose end nothing marks.
    long_rounds: int = 0
    short_work: int = 0
    cached: int = 0  # About how many items the rounds may have left in the position's cache.
    lent: int = 0  # By `Rewarming`.
    first_board: Board | None = None  # If the call has changed the map.
    owned: dict[int, object] = attrs.Factory(dict)  # By id, the dictionaries that no other State shares.

    def has_long_rounds_left(self, pieces: int) -> bool:
        return self.long_rounds < _PASSES * pieces

    def has_short_work_left(self, rates: Rates, pieces: int) -> bool:
        return self.short_work < _PASSES * (rates.spaces + pieces) * _FOR_A_ROUND

    def note_round(self, rates: Rates, steps: int, spaces_searched: int) -> None:
        self.cached += steps // 8 + spaces_searched
        if steps > rates.round or spaces_searched:
            self.long_rounds += 1
        else:
            self.short_work += max(steps, _LEAST_FOR_A_ROUND)


class Rewarming:
    """What a restored game may spend on working out again all that its map's caches held when it was saved."""

    def __init__(self, limits: Limits, board: Board) -> None:
        self._steps = limits.steps
        self._left = _BUDGETS_TO_REWARM * max(limits.steps, DEFAULT_LIMITS.steps)
        self._full_at = board.learnt() + 4 * board.memo_room
        self.is_replaying = True
        self._has_grace = False
        self._learnt = self._cached = 0

    def begin_call(self, board: Board, cached: int) -> None:
        """`cached` is the size of the position's cache."""
        self._learnt, self._cached = board.learnt(), cached
        self._has_grace = self.is_replaying  # An earlier release may have charged a little less.

    def lend(self, board: Board, cached: int | None) -> int:
        """Another budget, if the last went at least partly on something that the caches could have held.

        `cached` is None while procedures run, since no earlier call can have seen their positions.
        """
        learnt = board.learnt()
        if learnt + (cached or 0) > self._full_at or self._left <= 0:
            return 0
        if learnt == self._learnt and cached in (None, self._cached):
            if not self._has_grace:
                return 0
            self._has_grace = False
        self._learnt, self._cached = learnt, cached or 0
        self._left -= self._steps
        return self._steps
