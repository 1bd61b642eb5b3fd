"""Why a player was passed over: the phases that an action ends or skips because nothing could be done in them."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import attrs

from scnc.runtime.engine.actions import ActionRule, Offer
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.state import State
from scnc.runtime.errors import MISFITS
from scnc.runtime.records import Reason
from scnc.runtime.seats import refusals
from scnc.runtime.seats.positions import pending
from scnc.runtime.stored.values import PHASE, Items, Value, Values

_MOST_TRIED = 6  # Of the values of one parameter.
_MOST_REASONS = 2
_MOST_PASSES = 40


@attrs.frozen
class Idle:
    """A phase in which a player could do nothing. If it `had_begun`, they could do no more."""

    player: str
    phase: str
    had_begun: bool
    reasons: tuple[Reason, ...]


@attrs.frozen
class _Pass:
    state: State
    offer: Offer
    seat: int
    context: Items
    phases_begun: int


class _Watched(State):
    """It and its copies keep the position each time that one player is allowed to act, and cannot."""

    __slots__ = ("passes",)

    def __init__(self, state: State, passes: list[_Pass]) -> None:
        self._copy_from(state)
        self.passes = passes

    def copy(self) -> State:
        return _Watched(self, self.passes)

    def passed_over(self, offer: object, seats: list[int], context: Items) -> None:
        assert isinstance(offer, Offer)
        if len(seats) == 1 and not _is_question(offer) and len(self.passes) < _MOST_PASSES:
            self.passes.append(_Pass(super().copy(), offer, seats[0], context, _phases_begun(self)))


def _is_question(offer: Offer) -> bool:
    return all(action.effect is None for action in offer.actions.values())


def _phases_begun(state: State) -> int:
    return sum(state.rules.tables.messages[message].kind == "phase" for message, _, _ in state.log)


def idle_phases(machine: Machine, state: State, seat: int, words: list[str]) -> list[Idle]:
    """What this legal action leads to, with the real dice and secrets."""
    watched, offer = _Watched(state, []), machine.pending_offer(state)
    asked = pending(machine, watched, seat)
    assert asked is not None
    text, after = asked.take(words)
    has_stopped = text == offer.decline_word and not _is_question(offer)
    still_on = _phases_begun(after), after.value_of(PHASE)
    found = []
    for (begun, phase), passes in itertools.groupby(watched.passes, _occasion):
        if phase and (begun, phase) != still_on and (begun or not has_stopped):
            first, name = next(passes), str(state.rules.notation.plain((), "Phase", phase))
            found.append(Idle(state.rules.seat_names[first.seat], name, not begun, _reasons(machine, first)))
    return found


def _occasion(passed: _Pass) -> tuple[int, Value]:
    return passed.phases_begun, passed.state.value_of(PHASE)


def _reasons(machine: Machine, passed: _Pass) -> tuple[Reason, ...]:
    """For the attempts that got furthest, the lines that most often stopped them."""
    passed.state.refuel()
    scope, found = passed.offer.scope(passed.seat, passed.context), list[Reason]()
    for action in passed.offer.actions.values():
        with suppress(*MISFITS):
            stops = list(_stops(machine, passed.state, action, scope, ()))
            furthest = max((depth for depth, _ in stops), default=0)
            counts = Counter(reason for depth, reason in stops if depth == furthest)
            found += (reason for reason, _ in counts.most_common(1 if len(passed.offer.actions) > 1 else _MOST_REASONS))
    return tuple({reason.label: reason for reason in found}.values())[:_MOST_REASONS]


def _stops(
    machine: Machine, state: State, action: ActionRule, scope: Values, given: Values
) -> Iterator[tuple[int, Reason]]:
    """What stops the attempts that start with these arguments, each with the number of arguments that it got to."""
    if action.admit(state, scope, given) is None:
        *_, most_particular = refusals.against_action(machine, state, action.index, scope, given, ())
        yield 2 * len(given), most_particular
    elif len(given) < len(action.parameters):
        parameter = action.parameters[len(given)]
        domain = parameter.domain(state, *scope, *given)
        values = list(parameter.movement.whole_search(state, domain)[0] if parameter.movement else domain)
        if not values:
            # The label of a first parameter only refuses a wrong click: "That is not your unit".
            written = given and state.rules.tables.clauses[parameter.clause].label
            words = f"No {parameter.name.replace('_', ' ')} to choose"
            yield (
                2 * len(given) + 1,
                state.rules.reason(parameter.clause, f"{words}: “{written}”" if written else words),
            )
        for value in values[:: max(1, len(values) // _MOST_TRIED)]:
            yield from _stops(machine, state, action, scope, (*given, (value,) if parameter.is_set else value))
