"""Runs procedures from one decision to the next."""

from collections.abc import Sequence

from scnc.runtime.engine import dice
from scnc.runtime.engine.state import UNSETTLED, Frame, Order, State, Values
from scnc.runtime.errors import Fault

ACTION_MESSAGE = 0
MOST_DICE = 10_000


def run(state: State, frame: Frame | None) -> None:
    procedures = state.rules.procedures
    state.asked = state.waiting = state.context = ()
    state.frame, state.offer, state.declined, state.settled = None, None, 0, UNSETTLED
    while frame is not None:
        procedure, point, values, parent = frame
        frame = procedures[procedure](state, point, values, parent)
    if not state.waiting and state.outcome is None:
        raise Fault("play stopped without reaching an ending")


def ask(state: State, taken: Frame, declined: int, offer: int, seats: Values, context: Values) -> Frame | None:
    """Wait for the seats that have something to do, or go straight on if none has."""
    rules = state.rules
    state.fuel -= 10 * len(seats)
    state.settled = {}
    asked, has_work = sorted({*seats} - {rules.nobody, rules.chance}), rules.offers[offer].has_work
    waiting = tuple([seat for seat in asked if has_work(state, seat, context)])
    # Whether undo were still open would show who has acted behind a screen.
    state.exposed |= rules.offers[offer].sealed or rules.offers[offer].secret
    if waiting and not all(type(seat) is int and 0 <= seat <= rules.referee for seat in waiting):
        raise Fault("a question was put to something that is not a player")
    if not waiting:
        state.settled = UNSETTLED
        return _resumed_at(taken, declined)
    state.frame, state.declined, state.offer, state.context = taken, declined, offer, context
    state.asked, state.waiting = tuple(asked), waiting
    return None


def roll(state: State, then: Frame, offer: int, context: Values) -> Frame | None:
    """Roll, or wait for the host's dice. The context starts with their number and their sides."""
    count, sides = context[:2]
    if sides < 1:
        raise Fault("there is nothing to roll or draw from")
    if count > MOST_DICE:
        raise Fault(f"at most {MOST_DICE:,} dice can be rolled at once")
    if state.host_dice and count > 0 and sides > 1:
        state.frame, state.offer, state.context = then, offer, context
        state.waiting = (state.rules.chance,)
        return None
    state.spend(10 * max(0, count))
    faces = []
    for _ in range(count):
        state.dice, face = dice.roll_die(state.dice, sides)
        faces.append(face)
    state.answer = tuple(faces)
    return then


def take_roll(state: State, faces: Values) -> None:
    state.answer, state.exposed = faces, True
    run(state, state.frame)


def take(state: State, seat: int, text: str, action: int | None, arguments: Values) -> None:
    """Carry out a legal action, or a refusal to act if `action` is None."""
    assert state.offer is not None
    offer = state.rules.offers[state.offer]
    state.log.append((ACTION_MESSAGE, (seat,) if offer.sealed or offer.secret else None, (seat, text)))
    if action is not None:
        state.orders += ((seat, action, arguments, text),)
    if offer.sealed:
        state.orders = tuple(sorted(state.orders, key=lambda order: order[0]))
        if action is None or offer.once or not offer.has_work(state, seat, state.context):
            state.waiting = tuple(other for other in state.waiting if other != seat)
        state.exposed = True
        if state.waiting:
            return
    resolve(state)


def resolve(state: State) -> None:
    """Run the orders that have been handed in: by action as the offer lists them, then by seat."""
    assert state.offer is not None and state.frame is not None
    offer = state.rules.offers[state.offer]
    orders: list[Order] = sorted(state.orders, key=lambda order: offer.rank[order[1]])
    frame = state.frame if orders else _resumed_at(state.frame, state.declined)
    state.orders = ()
    if offer.sealed and not offer.secret:
        everyone = range(len(state.rules.members["Player"]))
        for seat, _, _, text in orders:
            state.log.append((ACTION_MESSAGE, tuple(other for other in everyone if other != seat), (seat, text)))
    for seat, action, arguments, _ in reversed(orders):
        effect = state.rules.actions[action].effect
        if effect is None:
            state.answer = arguments
        else:
            frame = (effect, 0, (seat, *arguments), frame)
    run(state, frame)


def unchained(frame: Frame | None) -> list[Values]:
    """A continuation as a list of (procedure, resume point, locals), innermost first."""
    links: list[Values] = []
    while frame is not None:
        links.append(frame[:3])
        frame = frame[3]
    return links


def chained(links: Sequence[Values]) -> Frame | None:
    frame: Frame | None = None
    for procedure, point, values in reversed(links):
        frame = (procedure, point, values, frame)
    return frame


def _resumed_at(frame: Frame, point: int) -> Frame:
    return frame[0], point, frame[2], frame[3]
