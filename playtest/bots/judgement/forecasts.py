"""The expected result of an action, found by playing it out over the dice.

Play goes on through the questions that the action raises, each of which gets its first answer. The first roll is
tried on every face of one die, or on a Latin hypercube sample of several. An action that does nothing yet, such as the
declaration of an attack, is followed further: to the end of the phase, and through whatever the player must then do.
"""

import functools
import random
from collections.abc import Sequence

import attrs

from scnc.playtest.bots.judgement.ground import Ground
from scnc.playtest.bots.judgement.ledger import ABSENT, Unit
from scnc.runtime.inspection import Position

_MOST_FACES = 12
_SAMPLES = 6
_GUESSES = 4  # At what others have sealed.
_MOST_DECISIONS = 12
_MOST_WORDS = 50
_NEGLIGIBLE = 1e-6
_STRANDED = 0.1  # The share of its worth that such a recruit has.


@attrs.frozen
class Forecast:
    end: Position  # One of the ways in which it turned out.
    gain: float = 0  # In units, cards and the lead.
    ground: float = 0  # In where pieces come to stand.
    is_rolled: bool = False
    is_deferred: bool = False  # Whether all this comes about only later.
    has_other_effects: bool = False  # That judgement can't price.

    @property
    def total(self) -> float:
        return self.gain + self.ground

    @property
    def is_idle(self) -> bool:
        return not self.is_rolled and abs(self.gain) + abs(self.ground) < _NEGLIGIBLE


class Forecaster:
    """For the actions of one seat in one position. All of them meet the same dice."""

    def __init__(self, now: Position, ground: Ground, decline: str | None, chance: random.Random) -> None:
        self.now, self.ground, self.decline, self.chance = now, ground, decline, chance
        self.ledger, self.seat, self.home = ground.ledger, ground.ledger.seat, now.offer
        self._rolls: dict[tuple[int, int], list[tuple[Sequence[int], int]]] = {}
        self._baselines: dict[bool, Forecast] = {}

    @functools.cached_property
    def _start(self) -> Position:
        return self.now.waiting_for_dice()

    @functools.cached_property
    def _heading(self) -> int | None:
        return self.ledger.heading(self.now)

    def of_a_move(self, action: str, mover: int) -> Forecast | None:
        """Without what the mover gains by its new place, which the caller knows better."""
        near = self._expected(self._start.after(self.seat, action), is_far=False, mover=mover)
        return near and self._beside_declining(near, is_far=False)

    def of(self, action: str) -> Forecast | None:
        """None if it is not legal here, or if a rule fails."""
        near = self._expected(self._start.after(self.seat, action), is_far=False)
        if near is None:
            return None
        if near.is_idle:
            far = self._expected(self._closed(near.end), is_far=True)
            if far and not far.is_idle:
                is_rolled = far.is_rolled and not (self.decline and self._baseline(is_far=True).is_rolled)
                far = attrs.evolve(self._beside_declining(far, is_far=True), is_rolled=is_rolled)
                if not far.is_idle:
                    return attrs.evolve(far, is_deferred=True)
        usual = self.now if self._is_home(near.end) or not self.decline else self._baseline(is_far=False).end
        if not near.is_rolled and self._differ(usual, near.end):
            near = attrs.evolve(near, has_other_effects=True)
        return self._beside_declining(near, is_far=False)

    def _is_home(self, end: Position) -> bool:
        return end.offer is self.home

    def _closed(self, end: Position) -> Position | None:
        """The position once the player has said `done`, if that is what it waits for."""
        if self._is_home(end) and self.home and not self.home.once:
            return end.after(self.seat, "done") if self.decline else None
        return end

    def _beside_declining(self, forecast: Forecast, is_far: bool) -> Forecast:
        """Where play has gone on to something else, whatever would have happened anyway is taken off."""
        if not self.decline or (self.decline == "done" and not is_far and self._is_home(forecast.end)):
            return forecast
        anyway = self._baseline(is_far)
        return attrs.evolve(forecast, gain=forecast.gain - anyway.gain, ground=forecast.ground - anyway.ground)

    def _baseline(self, is_far: bool) -> Forecast:
        if is_far not in self._baselines:
            declined = self._start.after(self.seat, str(self.decline))
            self._baselines[is_far] = self._expected(declined, is_far) or Forecast(self.now)
        return self._baselines[is_far]

    def _differ(self, one: Position, other: Position) -> bool:
        gauges = self.ledger.gauges
        return (
            one.board is not other.board
            or one.offer is not other.offer
            or any(one.variables[index] != other.variables[index] for index in gauges.variables)
            or any(
                not (was.is_card or now.is_card) and one.pieces.get(piece) != other.pieces.get(piece)
                for piece, was, now in self.ledger.changes(one, other)
            )
        )

    # Playing on

    def _expected(self, started: Position | None, is_far: bool, mover: int | None = None) -> Forecast | None:
        fork = started and self._played_on(started, is_far, None)
        if fork is None:
            return None
        is_rolled = False
        outcomes: list[Position | None] = [fork]
        if dice := fork.dice:
            is_rolled = True
            rolled = [(fork.after_rolling(faces, seed), seed) for faces, seed in self._faces(*dice)]
            outcomes = [one and self._played_on(one, is_far, seed) for one, seed in rolled]
        elif self._awaits_sealed_orders(fork):
            outcomes = [self._played_on(fork.rolling_from(seed), is_far, seed) for seed in self._guesses]
        ends = [end for end in outcomes if end is not None]
        if not ends:
            return None
        gains, grounds = zip(*[self._priced(end, is_rolled, mover) for end in ends], strict=True)
        # Dice that change something, though nothing that has a price, are worth a throw.
        is_a_mystery = not any(gains + grounds) and any(self._differ(ends[0], end) for end in ends[1:])
        gain, ground = sum(gains) / len(ends), sum(grounds) / len(ends)
        return Forecast(ends[0], gain, ground, is_rolled, has_other_effects=is_a_mystery)

    @functools.cached_property
    def _guesses(self) -> list[int]:
        return [self.chance.getrandbits(53) for _ in range(_GUESSES)]

    def _faces(self, count: int, sides: int) -> list[tuple[Sequence[int], int]]:
        """Rolls in which each die shows each face about equally often, and a seed for what follows each."""
        if (count, sides) not in self._rolls:
            size = sides if count == 1 and sides <= _MOST_FACES else _SAMPLES * (2 if count <= 2 else 1)
            faces = [1 + (2 * place + 1) * sides // (2 * size) for place in range(size)]
            rolls = zip(*[self.chance.sample(faces, size) for _ in range(count)], strict=True)
            self._rolls[count, sides] = [(roll, self.chance.getrandbits(53)) for roll in rolls]
        return self._rolls[count, sides]

    def _awaits_sealed_orders(self, at: Position) -> bool:
        return at.offer is not None and self._is_home(at) and at.offer.sealed and self.seat not in at.waiting

    def _played_on(self, at: Position, is_far: bool, seed: int | None) -> Position | None:
        """Up to the next decision that is not part of the action. With no seed, it also stops for dice and guesses."""
        for _ in range(_MOST_DECISIONS):
            offer = at.offer
            if offer is None or at.dice:
                break
            seat, action = at.waiting[0], None
            if self._awaits_sealed_orders(at):
                if seed is None:
                    break
                action = _guess(at, seat, random.Random(seed + seat))
            else:
                is_question = all(rule.effect is None for rule in offer.actions.values())
                is_duty = is_far and seat == self.seat and offer.decline_word is None
                if offer is self.home or not (is_question or is_duty):
                    break
                action = at.first_action(seat)
            later = at.after(seat, action) if action else None
            if later and seat == self.seat and offer.decline_word == "pass" and not later.dice:
                is_harmful = sum(self._priced(later, True, None)) < sum(self._priced(at, True, None))
                later = (at.after(seat, "pass") or later) if is_harmful else later
            if later is None:
                return None
            at = later
        return at

    def _priced(self, end: Position, is_rolled: bool, mover: int | None) -> tuple[float, float]:
        """The gain, and the ground. After a fight the enemy is not where it was, so only the footing counts."""
        ledger, front = self.ledger, self.ground.front
        if end.outcome:
            return ledger.for_result(end), 0
        gain = ledger.for_lead(ledger.lead(end) - front.lead) + ledger.troops(end) - ledger.troops(self.now)
        gain += self._for_errands(end, ABSENT if mover is None else ledger.unit(self.now, mover))
        ground = 0.0
        for piece, was, now in ledger.changes(self.now, end):
            gain += ledger.for_a_change(was, now) * (_STRANDED if self._is_stranded(end, was, now) else 1)
            if was.space is None or now.space is None or was.space == now.space or piece == mover:
                continue
            if was.side == self.seat:
                pricing = self.ground.pricing(was)
                price = pricing.footing if is_rolled else pricing.value
                ground += price(now.space) - price(was.space)
            elif was.side is not None:
                ground += front.for_dislodging(was.space, now.space)
        return gain, ground

    def _for_errands(self, end: Position, mover: Unit) -> float:
        zeal = 1 if mover is ABSENT else self.ground.escort.zeal(mover)
        if not zeal or self._heading is None or (heading := self.ledger.heading(end)) in (None, self._heading):
            return 0
        self.ground.front.lore.runners.add(mover.kind)
        return self.ledger.for_heading(heading - self._heading) * zeal

    def _is_stranded(self, end: Position, was: Unit, now: Unit) -> bool:
        """Whether it is a recruit that could never get at anything, as a swimmer in a pond."""
        if was is not ABSENT or now.side != self.seat or now.space is None or not now.force:
            return False
        front = self.ground.front
        return bool(front.spaces) and not front.objectives and not front.atlas.can_reach(end, now, front.spaces)


def _guess(at: Position, seat: int, chance: random.Random) -> str:
    """What another player may have sealed: nothing if that is allowed, or else anything."""
    words = at.choices(seat)
    if "done" in words:
        return "done"
    action = ""
    for _ in range(_MOST_WORDS):
        if not words:
            break
        action += f" {chance.choice([word for word in words if word != 'cancel'] or words)}"
        words = at.choices(seat, action)
    return action
