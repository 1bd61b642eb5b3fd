"""What a seat may know of an action before taking it: what it would roll, what would follow, and if it can be undone.

All of it is worked out on a sample, so it tells nothing of any secret or of the dice to come.
"""

from contextlib import suppress
from typing import Literal

import attrs

from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.state import State
from scnc.runtime.errors import MISFITS
from scnc.runtime.forms import Usage
from scnc.runtime.records import Event
from scnc.runtime.seats import sampling, views
from scnc.runtime.seats.chances import Chance, chances
from scnc.runtime.seats.decisions import Question, Roll
from scnc.runtime.seats.positions import pending
from scnc.runtime.seats.trials import Trial, previewing_flag
from scnc.runtime.stored.values import PHASE


@attrs.frozen(kw_only=True)
class Foresight:
    """Whatever is not known is left at its default."""

    summary: str = ""  # The scenario's `preview` lines.
    roll: str = ""  # The dice that it would roll first, and what for.
    chances: tuple[Chance, ...] = ()
    exact: bool = False  # Whether the chances come from trying every throw.
    final: Literal["dice", "secret", "sealed"] | None = None  # Why it could not be undone.
    ends_phase: str | None = None
    ends_game: bool = False
    next_phase: str | None = None
    next_players: tuple[str, ...] = ()


def foresee(machine: Machine, real: State, seat: int, words: list[str]) -> Foresight:
    """For a legal action."""
    if seat == real.rules.chance:
        return Foresight()  # The dice have been rolled already.
    if machine.pending_offer(real).sealed:
        return Foresight(final="sealed")
    sample = sampling.sample(machine, real, seat, 0)
    sample.host_dice = True
    asked = pending(machine, sample, seat)
    if not isinstance(asked, Question):  # No redrawing of the secrets left this decision as it is.
        return Foresight()
    _, after = asked.take(words)
    foresight = _sequel(sample, after, seat)
    if previewing_flag(sample) is None and not after.exposed:
        return foresight
    with suppress(*MISFITS):  # Some throw makes a rule fail, which is left for play to meet.
        _, action, arguments = asked.judge(words)
        trial = Trial.of_action(machine, sample, seat, action.index if action else None, arguments)
        summary = ", ".join(event.text for event in _events(trial.state, seat) if event.kind == "preview")
        foresight = attrs.evolve(foresight, summary=summary)
        if trial.dice and not (roll := Roll(machine, trial.state).describe()).secret:
            foresight = attrs.evolve(foresight, roll=_called(roll.actions[0]))
            results, is_exact = chances(trial)
            foresight = attrs.evolve(foresight, chances=results, exact=is_exact)
    return foresight


def _called(roll: Usage) -> str:
    """Such as "2d6: the bribe", or "3 dice" if they have faces of their own."""
    count = roll["dice"]
    dice = f"{count} {'die' if count == 1 else 'dice'}" if "faces" in roll else f"{count}d{roll['sides']}"
    return f"{dice}: {roll['label']}" if roll["label"] else dice


def _events(state: State, seat: int) -> list[Event]:
    seen = ((message, values) for message, seats, values in state.log if seats is None or seat in seats)
    return [state.rules.event_writers[message](state.pieces, values) for message, values in seen]


def _sequel(before: State, after: State, seat: int) -> Foresight:
    rules = after.rules
    phase, next_phase = (rules.notation.plain((), "Phase", one.value_of(PHASE) or None) for one in (before, after))
    has_begun_one = any(event.kind == "phase" for event in _events(after, seat))
    is_over = after.outcome is not None
    is_inside = views.outer_phase(after) == phase != views.outer_phase(before)
    has_ended = is_over or ((has_begun_one or next_phase != phase) and not is_inside)
    ended = str(phase) if phase and has_ended else None
    if after.exposed:  # What comes next may turn on the dice, or on what the sample made up.
        return Foresight(final="dice" if rules.chance in after.waiting else "secret", ends_phase=ended)
    return Foresight(
        ends_phase=ended,
        ends_game=is_over,
        next_phase=str(next_phase) if next_phase and has_ended and not is_over else None,
        next_players=tuple(rules.seat_names[other] for other in after.waiting),
    )
