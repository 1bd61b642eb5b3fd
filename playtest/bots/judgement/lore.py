"""What a bot finds out about its kinds of unit in the course of a game, mostly by trying the rules on a copy."""

import itertools
from collections import Counter
from collections.abc import Iterable

from scnc.playtest.bots.judgement.atlas import Goal
from scnc.playtest.bots.judgement.ledger import Ledger, Unit
from scnc.runtime.inspection import Position

_MOST_SPACES_TRIED = 600  # The nearest first.
_FIRST_CHANCES, _THEN_ONE_IN = 4, 12


class Lore:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.ranges: dict[int, int] = {}  # The most steps over which each kind has been seen to attack.
        self.runners: set[int] = set()  # The kinds whose moves have been seen to change the heading.
        self.moves_weighed: Counter[int] = Counter()
        self._takes: dict[tuple[int, int], bool] = {}
        self._recruiting_grounds: dict[int, Goal] = {}

    def may_run_errands(self, unit: Unit) -> bool:
        """The heading is slow to work out, so a kind that has never had a part in it is tried only now and then."""
        chances = self.moves_weighed[unit.kind]
        return unit.is_key or unit.kind in self.runners or chances < _FIRST_CHANCES or chances % _THEN_ONE_IN == 0

    def recruiting_grounds(self, now: Position, unit: Unit) -> Goal:
        """The spaces where it could raise another unit."""
        actions, piece = self.ledger.gauges.recruiting, unit.piece
        if actions and unit.kind not in self._recruiting_grounds and unit.space is not None:
            near = itertools.islice(now.board.steps_from[unit.space], _MOST_SPACES_TRIED)
            self._recruiting_grounds[unit.kind] = tuple(
                space for space in near if any(now.with_piece_at(piece, space).could_act(one, piece) for one in actions)
            )
        return self._recruiting_grounds.get(unit.kind, ())

    def takes(self, unit: Unit, thing: Unit) -> bool:
        """Whether it is known to pick the thing up, or do away with it, by moving there and at no loss."""
        return self._takes.get((unit.kind, thing.kind), False)

    def try_taking(self, now: Position, move: str, unit: Unit, things: Iterable[Unit]) -> None:
        """`move` is all but the last word of an order that the unit can be given now."""
        for thing in things:
            if (unit.kind, thing.kind) not in self._takes and thing.space is not None and unit.space is not None:
                self._takes[unit.kind, thing.kind] = self._is_taken(now, move, unit, thing.piece, thing.space)

    def _is_taken(self, now: Position, move: str, unit: Unit, thing: int, space: int) -> bool:
        ledger, order = self.ledger, f"{move} {now.rules.notation.space_names[space]}"
        starts = (now.with_piece_at(unit.piece, beside) for beside in now.board.entrances[space])
        end = next(filter(None, (start.after(ledger.seat, order) for start in starts)), None)
        if end is None or end.pieces.get(thing) == now.pieces[thing]:
            return False
        return ledger.for_result(end) > 0 if end.outcome else ledger.standing(end) >= ledger.standing(now)
