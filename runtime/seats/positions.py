"""A game without its past, its log or its screens: the cheap form in which a bot tries actions out on its sample."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar, cast

from scnc.runtime.engine.actions import Offer
from scnc.runtime.engine.blame import blame
from scnc.runtime.engine.board import Board
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import State
from scnc.runtime.errors import FAILURES, IllegalAction, RuleError
from scnc.runtime.records import words_of
from scnc.runtime.seats.decisions import Question, Roll
from scnc.runtime.seats.order_sheets import OrderSheet
from scnc.runtime.stored.values import ACTIVE, CONTROLLER, KIND, Piece, Spaces, Value

T = TypeVar("T")


def pending(machine: Machine, state: State, seat: int) -> Question | Roll | None:
    """What a seat is asked."""
    if seat in state.asked and machine.pending_offer(state).one_order_each:
        return OrderSheet(machine, state, seat)
    if seat not in state.waiting:
        return None
    return Roll(machine, state) if seat == state.rules.chance else Question(machine, state, seat)


class Position:
    """It never changes. A rule that fails here gives None, and is left for the real game to meet."""

    def __init__(self, machine: Machine, state: State) -> None:
        self._machine, self._state = machine, state

    @property
    def rules(self) -> Rules:
        return self._state.rules

    @property
    def board(self) -> Board:
        return self._state.board

    @functools.cached_property
    def pieces(self) -> Mapping[int, Piece]:
        """All that are in the game, and some that have gone."""
        return dict(self._state.unarchived())

    @property
    def variables(self) -> Sequence[Value | dict[Value, Value]]:
        return self._state.variables

    @property
    def waiting(self) -> tuple[int, ...]:
        return self._state.waiting

    @property
    def outcome(self) -> tuple[int, tuple[int, ...]] | None:
        """The ending and the winners."""
        return self._state.outcome

    @property
    def offer(self) -> Offer | None:
        """What the seats that are waiting have been offered."""
        return None if self._state.outcome else self._machine.pending_offer(self._state)

    @property
    def occasion(self) -> Hashable:
        """It stays the same while one `allow` goes on, and as a rule differs when that comes round again."""
        state = self._state
        callers = state.frame[-1] if state.frame and not state.rules.has_secret_locals else None
        return state.offer, state.value_of(ACTIVE), callers

    @property
    def dice(self) -> tuple[int, int] | None:
        """The number and the sides of the dice that are waited for."""
        state = self._state
        return cast("tuple[int, int]", state.context[:2]) if state.waiting == (state.rules.chance,) else None

    def entries(self, variable: int) -> Mapping[int, int]:
        """Those that differ from the starting value, of a variable whose key and value are each stored as a number."""
        return cast("Mapping[int, int]", self._state.entries(variable))

    def piece_named(self, name: str) -> int | None:
        return self._state.names.get(name)

    def evaluate(self, function: int, *arguments: Value) -> Value:
        rule: Rule[Value] = self._machine.playing.functions.required(function)
        return self._tried(lambda: rule(self._state, *arguments))

    def surveyor(self, movement: int, piece: int) -> Callable[[Spaces], Mapping[int, int]]:
        """What gives a piece's journeys to some targets from each space of an empty board, in parts of a point."""
        emptied = self._emptied()
        survey = self._machine.playing.movements[movement].surveyor(emptied._state, (piece,))
        return lambda targets: emptied._tried(lambda: survey(targets)) or {}

    def gait(self, movement: int, piece: int) -> Hashable:
        """It is equal for pieces that a movement treats alike."""
        profile = self.rules.tables.movements[movement].profile
        return movement, self.pieces[piece][KIND] if profile is None else self.evaluate(profile, piece)

    def trial_steps(self, movement: int, piece: int, steps: Sequence[tuple[int, int]]) -> Hashable:
        """What a movement makes of each of some steps, and of where it leads, for a piece on an empty board."""
        emptied, rule = self._emptied(), self._machine.playing.movements[movement]
        state = emptied._state
        results = ((rule.step(state, piece, here, there), rule.terms(state, piece, there)) for here, there in steps)
        return emptied._tried(lambda: tuple(results))

    def _emptied(self) -> Position:
        state = self._state.copy()
        state.occupants = {}
        return Position(self._machine, state)

    def barred_to(self, movement: int, piece: int, spaces: Iterable[int]) -> set[int]:
        """Those of the spaces where its move could not end, even on an empty board."""
        emptied, may_end = self._emptied(), self._machine.playing.movements[movement].may_end
        return emptied._tried(lambda: {one for one in spaces if not may_end(emptied._state, piece, one)}) or set()

    def with_piece_at(self, piece: int, space: int) -> Position:
        """The same position but for that, with no rule asked or told."""
        state = self._state.copy()
        state.put(piece, space)
        return Position(self._machine, state)

    def could_act(self, action: int, piece: int) -> bool:
        """Whether the piece could be the action's first argument, if that were on offer."""
        state, rule = self._state, self._machine.playing.actions[action]
        return bool(self._tried(lambda: rule.possible(state, (state.pieces[piece][CONTROLLER],), (piece,))))

    def choices(self, seat: int, begun: str = "") -> Sequence[str]:
        asked = pending(self._machine, self._state, seat)
        return (asked and self._tried(lambda: asked.choices(words_of(begun)))) or ()

    def first_action(self, seat: int) -> str | None:
        """It declines only if nothing else is legal."""
        asked = pending(self._machine, self._state, seat)
        if asked is None:
            return None
        actions: Iterator[str] = (action for batch, _ in asked.batches([]) for action in batch)
        return self._tried(lambda: next(actions, None))

    def after(self, seat: int, action: str) -> Position | None:
        """Play goes on to the next decision. None too if the action is not legal."""
        asked = pending(self._machine, self._state, seat)
        taken = asked and self._tried(lambda: asked.take(words_of(action)))
        return Position(self._machine, taken[1]) if taken else None

    def after_rolling(self, faces: Sequence[int], seed: int) -> Position | None:
        """Later dice fall by themselves, from this seed."""
        later = self.rolling_from(seed)

        def roll() -> Position:
            self._machine.take_roll(later._state, tuple(faces))
            return later

        return self._tried(roll)

    def rolling_from(self, seed: int) -> Position:
        """The same position, with dice that fall by themselves."""
        state = self._state.copy()
        state.host_dice, state.dice = False, seed
        return Position(self._machine, state)

    def waiting_for_dice(self) -> Position:
        """The same position, from which play will stop at the next roll, and never pass the end of this `allow`."""
        state, offer = self._state.copy(), self.offer
        state.horizon = offer.index if offer and not (offer.once or offer.sealed) else None
        state.host_dice, state.position_cache = True, self._state.position_cache
        return Position(self._machine, state)

    def _tried(self, work: Callable[[], T]) -> T | None:
        self._state.refuel()
        try:
            return work()
        except IllegalAction:
            return None
        except FAILURES as failure:
            if isinstance(error := blame(self._state, failure), RuleError):
                return None
            raise error from failure
