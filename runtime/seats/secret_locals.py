"""Draws afresh, for a sample, what half-run rules hold that its seat does not know.

The compiler says which locals can be secret, labels each with the seats that do not know it, and gives recipes to
draw it by. They are followed on the sample, whose other secrets have been redrawn, and so owe nothing to the real ones.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from scnc.runtime.engine import dice
from scnc.runtime.engine.frames import Link, chained, unchained
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.state import QueuedEvent, State
from scnc.runtime.errors import MISFITS
from scnc.runtime.stored.tables import Procedure, Recipe, SecretLocal
from scnc.runtime.stored.values import Value, Values


def redraw_locals(machine: Machine, state: State, seat: int) -> None:
    if state.rules.has_secret_locals:
        _Redrawing(machine, state, seat).everything()


class _Redrawing:
    def __init__(self, machine: Machine, state: State, seat: int) -> None:
        self.functions, self.tables = machine.playing.functions, state.rules.tables
        self.state, self.seat = state, seat

    def everything(self) -> None:
        state = self.state
        links: list[Link] = []
        handed_on: Values | None = None
        has_handed_on = False
        for procedure, point, values in reversed(unchained(state.frame)):  # A caller comes before its callee.
            entry = self.tables.procedures[procedure]
            resume = next((resume for resume in entry.resumes if resume.point == point), None)
            values = self.frame(entry, values, resume.live if resume else range(len(values)), handed_on)
            links.append((procedure, point, values))
            function = resume.handed_on if resume else None
            has_handed_on = function is not None
            handed_on = None if function is None else self.attempt(function, values)
        state.frame = chained(links[::-1])
        if has_handed_on and self.seat not in (*state.asked, *state.waiting):
            state.context = self.blank_context() if handed_on is None else handed_on
        state.queue = list(self.queue(tuple(state.queue)))
        state.outer_queues = tuple(map(self.queue, state.outer_queues))

    def queue(self, events: tuple[QueuedEvent, ...]) -> tuple[QueuedEvent, ...]:
        return tuple(
            (procedure, self.frame(self.tables.procedures[procedure], arguments, range(len(arguments)), None))
            for procedure, arguments in events
        )

    def frame(self, procedure: Procedure, real: Values, live: Sequence[int], arguments: Values | None) -> Values:
        """`arguments` are what the caller would pass in the sample, if that is known."""
        values = [value if slot in live else None for slot, value in enumerate(real)]
        everyone = tuple(range(len(self.state.rules.seat_names)))
        unknown = []
        # Who else knows a secret can be one too, so each label is left saying only whether this seat does.
        for local in procedure.secret_locals:
            label = cast("Values | None", values[local.label]) if local.label in live else None
            if label and self.seat in label:
                values[local.label] = everyone
                unknown.append(local)
            elif label:
                values[local.label] = tuple(seat for seat in everyone if seat != self.seat)
        for local in unknown:
            if arguments is not None and local.label < procedure.arity:
                values[local.slot] = arguments[local.slot]
            else:
                values[local.slot] = self.drawn(local, procedure.locals[local.slot], values)
        return tuple(values)

    def drawn(self, local: SecretLocal, kind: str, values: Sequence[Value]) -> Value:
        for recipe in local.recipes:
            with suppress(*MISFITS):  # The sample may not suit it, as when it draws from a list that is now empty.
                value = self.follow(recipe, values)
                if value is not None or kind.startswith("maybe "):
                    return value
        return _blank(kind)

    def follow(self, recipe: Recipe, values: Sequence[Value]) -> Value:
        state = self.state
        if recipe.dice is not None:
            count, sides = cast("tuple[int, int]", self.call(recipe.dice, values))
            state.spend(10 * max(0, count))
            state.dice, state.answer = dice.roll_dice(state.dice, count, max(1, sides))
        return self.call(recipe.value, values)

    def call(self, index: int, values: Sequence[Value]) -> Value:
        function: Rule[Value] = self.functions.required(index)
        return function(self.state, *(values[slot] for slot in self.tables.functions[index].parameters))

    def attempt(self, function: int, values: Sequence[Value]) -> Values | None:
        with suppress(*MISFITS):
            return cast("Values", self.call(function, values))
        return None

    def blank_context(self) -> Values:
        assert self.state.offer is not None
        offer = self.tables.offers[self.state.offer]
        fields = tuple(_blank(field.type) for field in self.tables.messages[offer.prompt].fields)
        if self.state.rules.chance in self.state.waiting:
            return (1, 2, *fields)  # One die of two sides, the least that a host can be asked to roll.
        return (*map(_blank, offer.context), *fields)


def _blank(kind: str) -> Value:
    """A value of a type, for when no recipe works."""
    if kind.startswith("maybe "):
        return None
    if kind.startswith("list of "):
        return ()
    if kind == "flag":
        return False
    return "" if kind == "text" else 0
