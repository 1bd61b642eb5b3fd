"""The two instructions at which play may stop and wait: a question, and a roll."""

from scnc.runtime.engine import dice
from scnc.runtime.engine.actions import Offer
from scnc.runtime.engine.frames import Frame, resumed_at
from scnc.runtime.engine.state import NO_CACHE, State
from scnc.runtime.errors import Fault, FaultCode, trusts_rules
from scnc.runtime.stored.values import MOST_DICE, Items, Seats


def ask(state: State, taken: Frame, declined: int, offer: Offer, seats: Seats, context: Items) -> Frame | None:
    """Wait for the seats that have something to do, or go straight on if none has."""
    rules = state.rules
    state.fuel -= 10 * len(seats)
    state.position_cache = {}
    asked = sorted({*seats} - {rules.nobody, rules.chance})
    waiting = tuple([seat for seat in asked if offer.index == state.horizon or offer.has_work(state, seat, context)])
    if offer.sealed or offer.secret:
        state.exposed = True  # Whether undo were still open would show who has acted behind a screen.
    if offer.skips_by_secrets and any(seat != state.actor for seat in asked):
        state.exposed = True  # The actor sees whether the other seat is passed over.
    if not waiting:
        state.position_cache = NO_CACHE
        state.passed_over(offer, asked, context)
        return resumed_at(taken, declined)
    if not all(type(seat) is int and 0 <= seat <= rules.referee for seat in waiting):
        raise Fault(FaultCode.NOT_A_PLAYER, "a question was put to something that is not a player")
    state.frame, state.declined = taken, declined
    state.offer, state.context = offer.index, context
    state.asked, state.waiting = tuple(asked), waiting
    return None


@trusts_rules
def roll(state: State, then: Frame, offer: int, context: tuple[int, ...]) -> Frame | None:
    """Roll, or wait for the host's dice. The context starts with their number and their sides."""
    count, sides = context[:2]
    if sides < 1:
        raise Fault(FaultCode.NOTHING_TO_ROLL, "there is nothing to roll or draw from")
    if count > MOST_DICE:
        raise Fault(FaultCode.TOO_MANY_DICE, f"at most {MOST_DICE:,} dice can be rolled at once")
    if state.host_dice and count > 0 and sides > 1:
        state.frame, state.offer, state.context = then, offer, context
        state.waiting = (state.rules.chance,)
        return None
    state.spend(10 * max(0, count))
    state.dice, state.answer = dice.roll_dice(state.dice, count, sides)
    return then
