"""Runs procedures from one decision to the next."""

import functools
from typing import cast

from scnc.runtime.engine.actions import ActionRule, Offer
from scnc.runtime.engine.evaluator import Evaluator
from scnc.runtime.engine.frames import Frame, resumed_at
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import NO_CACHE, Order, State
from scnc.runtime.engine.telling import tell
from scnc.runtime.errors import Fault, FaultCode, trusts_rules
from scnc.runtime.stored.code import names_used
from scnc.runtime.stored.instructions import INSTRUCTIONS, Secret
from scnc.runtime.stored.values import ACTION_MESSAGE, Spaces, Value, Values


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

    @functools.cached_property
    def reads_orders(self) -> bool:
        """Whether any rule asks about the sealed orders that have been given."""
        used = names_used(self.rules.tables.bodies())
        return any(Secret.ORDERS in INSTRUCTIONS[name].reveals for name in used)

    def pending_offer(self, state: State) -> Offer:
        assert state.offer is not None
        return self.playing.offers[state.offer]

    @trusts_rules
    def judge_of(
        self, state: State, action: ActionRule, scope: Values, arguments: Values, via: Spaces
    ) -> tuple[ActionRule, Values]:
        """The rule that decides on an action, and its scope. An action's own rule speaks of the cheapest route."""
        if not via or action.by_route is None:
            return action, scope
        for place, (parameter, target) in enumerate(zip(action.parameters, arguments, strict=False)):
            earlier = arguments[:place]
            if parameter.movement is None or action.admit(state, scope, earlier) is None:
                continue
            mover = parameter.domain(state, *scope, *earlier)
            if (plan := parameter.movement.plan(state, mover, (*via, cast("int", target)))) is not None:
                route, _ = plan
                return self.playing.actions[action.by_route], (*scope, route)
        return action, scope

    def run(self, state: State, frame: Frame | None) -> None:
        procedures = self.playing.procedures
        state.asked = state.waiting = state.context = ()
        state.frame = state.offer = None
        state.declined = 0
        state.position_cache = NO_CACHE
        while frame is not None:
            procedure, point, values, parent = frame
            frame = procedures[procedure](state, point, values, parent)
        state.progress = state.vacancies = state.last_search = None  # Or undo would keep them.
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
        tell(state, ACTION_MESSAGE, audience, (seat, text))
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

    def revise(self, state: State, seat: int, text: str, action: int | None, arguments: Values) -> None:
        """Give the first argument its one sealed order, or take that back if `action` is None."""
        offer, piece = self.pending_offer(state), arguments[0]
        state.actor, state.exposed = seat, True
        tell(state, ACTION_MESSAGE, (seat,), (seat, text))
        others = orders_but(state.orders, seat, piece)
        had_an_order = len(others) < len(state.orders)
        given = () if action is None else ((seat, action, arguments, text),)
        # By piece, so that how a player came to their orders has no say in how they resolve.
        state.orders = tuple(sorted((*others, *given), key=_seat_and_piece))
        if had_an_order and self.reads_orders:
            while lapsed := self._unsupported(state, seat):
                _, _, (subject, *_), _ = lapsed
                state.orders = orders_but(state.orders, seat, subject)
                name = self.rules.notation.speller(state.pieces, "piece")(subject)
                tell(state, ACTION_MESSAGE, (seat,), (seat, f"cancel {name}"))
        state.position_cache = {}
        if seat not in state.waiting and not offer.can_decline(state, seat):
            state.waiting = tuple(sorted((*state.waiting, seat)))

    def _unsupported(self, state: State, seat: int) -> Order | None:
        """An order that could not be given now, since one that it relied on has gone."""
        scope = self.pending_offer(state).scope(seat, state.context)
        trial = state.copy()
        for order in state.orders:
            by, index, given, _ = order
            if by != seat:
                continue
            trial.orders, trial.position_cache = orders_but(state.orders, seat, given[0]), {}
            trial.refuel()  # Each had a budget of its own when it was given.
            action = self.playing.actions[index]
            arguments, routes = given[: len(action.parameters)], given[len(action.parameters) :]
            via = cast("Spaces", routes[0])[:-1] if routes else ()
            rule, its_scope = self.judge_of(trial, action, scope, arguments, via)
            if rule.admit(trial, its_scope, arguments, via) is None:
                return order
        return None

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
                tell(state, ACTION_MESSAGE, tuple(other for other in everyone if other != seat), (seat, text))
        for seat, action, arguments, _ in reversed(orders):
            effect = self.playing.actions[action].effect
            if effect is None:
                state.answer = arguments
            else:
                frame = (effect, 0, (seat, *arguments), frame)
        self.run(state, frame)


def orders_but(orders: tuple[Order, ...], seat: int, piece: Value) -> tuple[Order, ...]:
    """All but the order that a seat has given to a piece."""
    return tuple(order for order in orders if _seat_and_piece(order) != (seat, piece))


def _seat_and_piece(order: Order) -> tuple[int, int]:
    seat, _, arguments, _ = order
    return seat, cast("int", arguments[0])


def _seat_of(order: Order) -> int:
    seat, _, _, _ = order
    return seat
