"""Runs procedures from one decision to the next."""

import functools

from scnc.runtime.engine.actions import Offer
from scnc.runtime.engine.evaluator import Evaluator
from scnc.runtime.engine.frames import Frame, resumed_at
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import NO_CACHE, Order, State
from scnc.runtime.errors import Fault, FaultCode
from scnc.runtime.stored.values import ACTION_MESSAGE, Value, Values


class Machine:
    """A Program made ready to play. It holds no game: each method is given the State to work on."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.playing = Evaluator(rules, tracing=False, traced_function=self._traced_function)

    @functools.cached_property
    def tracing(self) -> Evaluator:
        return Evaluator(self.rules, tracing=True, traced_function=self._traced_function)

    def _traced_function(self, index: int) -> Rule[Value]:
        return self.tracing.functions.required(index)

    def pending_offer(self, state: State) -> Offer:
        assert state.offer is not None
        return self.playing.offers[state.offer]

    def run(self, state: State, frame: Frame | None) -> None:
        procedures = self.playing.procedures
        state.asked = state.waiting = state.context = ()
        state.frame = state.offer = None
        state.declined = 0
        state.position_cache = NO_CACHE
        while frame is not None:
            procedure, point, values, parent = frame
            frame = procedures[procedure](state, point, values, parent)
        state.progress = state.vacancies = None  # Or undo would keep them.
        if not state.waiting and state.outcome is None:
            raise Fault(FaultCode.NO_ENDING, "play stopped without reaching an ending")

    def take_roll(self, state: State, faces: Values) -> None:
        """Go on with the dice that the host has rolled."""
        state.answer = faces
        state.exposed = True
        self.run(state, state.frame)

    def take(self, state: State, seat: int, text: str, action: int | None, arguments: Values) -> None:
        """Carry out a legal action, or a refusal to act if `action` is None."""
        offer = self.pending_offer(state)
        state.actor = seat
        audience = (seat,) if offer.sealed or offer.secret else None
        state.log.append((ACTION_MESSAGE, audience, (seat, text)))
        if action is not None:
            state.orders += ((seat, action, arguments, text),)
        if offer.sealed:
            state.orders = tuple(sorted(state.orders, key=_seat_of))
            if action is None or offer.once or not offer.has_work(state, seat, state.context):
                state.waiting = tuple(other for other in state.waiting if other != seat)
            state.exposed = True
            if state.waiting:
                return
        self.resolve(state)

    def resolve(self, state: State) -> None:
        """Run the orders that have been handed in: by action as the offer lists them, then by seat."""
        assert state.frame is not None
        offer = self.pending_offer(state)
        orders = sorted(state.orders, key=offer.rank)
        frame = state.frame if orders else resumed_at(state.frame, state.declined)
        state.orders = ()
        if offer.sealed and not offer.secret:
            everyone = range(len(self.rules.seat_names))
            for seat, _, _, text in orders:
                state.log.append((ACTION_MESSAGE, tuple(other for other in everyone if other != seat), (seat, text)))
        for seat, action, arguments, _ in reversed(orders):
            effect = self.playing.actions[action].effect
            if effect is None:
                state.answer = arguments
            else:
                frame = (effect, 0, (seat, *arguments), frame)
        self.run(state, frame)


def _seat_of(order: Order) -> int:
    seat, _, _, _ = order
    return seat
