"""Charges loops. A loop's first round for each piece or space goes uncounted, up to a point."""

from collections.abc import Hashable, Iterable, Iterator

from scnc.runtime.engine.budget import WEIGHT_OF_A_RECORD, Round, Subject, Visits
from scnc.runtime.engine.state import State
from scnc.runtime.stored.values import Items, Value, Values

_MOST_CACHED = 3_000_000


def rounds(state: State, loop: Hashable, subject: Subject, items: Items, steps_each: int) -> Iterable[Value]:
    """The items of a loop that runs to its end within this call, charged for as they are taken."""
    visits = _visits(state, loop)
    if subject == Subject.NEW_PIECES:
        if visits.items or len(items) > state.rules.limits.pieces:
            return _revisiting(state, items, steps_each)
        return _making(state, visits, items, steps_each)
    if type(items[0]) is not int or visits.items.issuperset(items):
        return _revisiting(state, items, steps_each)
    are_pieces = subject == Subject.PIECES and len(items) <= visits.pieces
    return _visiting(state, visits, are_pieces, items, steps_each)


def light_rounds(state: State, loop: Hashable, count: int, steps_each: int) -> None:
    """Pay for a loop whose rounds all cost the same. Its first long run is uncounted."""
    progress, rates = state.accounts(), state.rules.rates
    steps = count * steps_each
    if loop not in progress.visits and _may_be_spared(state):
        _visits(state, loop)
        spared = min(count, rates.spaces + len(state.pieces)) * min(steps_each, rates.round)
        progress.short_work += spared
        steps -= spared
    state.spend(steps)


def next_round(state: State, loop: Hashable, subject: Subject, item: Value) -> None:
    """Begin a round of a loop that may wait. It lasts until another begins, of any such loop."""
    progress, visits = state.accounts(), _visits(state, loop)
    if not _is_new(state, visits, item):
        return
    if progress.open_round is not None:
        _end(state, progress.open_round)
    progress.open_round = _begin(state, subject == Subject.PIECES and _is_among(item, visits.pieces))


def _visits(state: State, loop: Hashable) -> Visits:
    visits = state.accounts().visits
    if loop not in visits:
        visits[loop] = Visits(len(state.pieces), set())
    return visits[loop]


def _revisiting(state: State, items: Values, steps_each: int) -> Values:
    state.spend(len(items) * steps_each)
    return items


def _visiting(state: State, visits: Visits, are_pieces: bool, items: Values, steps_each: int) -> Iterator[Value]:
    rates = state.rules.rates
    for item in items:
        if state.fuel > rates.ample_fuel and state.free_spaces > rates.ample_spaces:
            state.fuel -= steps_each
            yield item
            continue
        if not _is_new(state, visits, item):
            state.spend(steps_each)
            yield item
            continue
        begun = _begin(state, are_pieces and _is_among(item, visits.pieces))
        try:
            state.spend(steps_each)
            yield item
        finally:  # The loop may stop early, which closes this generator.
            _end(state, begun)


def _making(state: State, visits: Visits, items: Values, steps_each: int) -> Iterator[Value]:
    for place, item in enumerate(items):
        visits.items.add(place)
        begun = _begin(state, is_for_a_piece=True)
        try:
            state.spend(steps_each)
            yield item
        finally:
            _end(state, begun)


def _is_among(item: Value, count: int) -> bool:
    return type(item) is int and 0 <= item < count


def _is_new(state: State, visits: Visits, item: Value) -> bool:
    """Whether it could be a piece or a space that this loop has not come to. It is noted if so."""
    if type(item) is not int or item in visits.items or not 0 <= item < max(visits.pieces, state.rules.rates.spaces):
        return False
    if not _may_be_spared(state):
        return False
    visits.items.add(item)
    return True


def _may_be_spared(state: State) -> bool:
    """Work that has already filled much memory is always counted."""
    rates = state.rules.rates
    weight = state.weight + WEIGHT_OF_A_RECORD * len(state.log)
    return weight < rates.heaviest and state.accounts().has_short_work_left(rates, len(state.pieces))


def _begin(state: State, is_for_a_piece: bool) -> Round:
    progress, rates, pieces = state.accounts(), state.rules.rates, len(state.pieces)
    is_long = is_for_a_piece and progress.has_long_rounds_left(pieces + 1)
    steps = rates.piece_round(pieces - state.gone) if is_long else rates.round
    if not _may_be_spared(state):
        is_long, steps = False, 0
    begun = Round(progress, steps, is_long, state.fuel - progress.lent, state.free_spaces)
    state.fuel += steps
    if is_long:
        state.free_spaces = rates.free_spaces
    return begun


def _end(state: State, begun: Round) -> None:
    """Take back what the round did not use."""
    progress, rates = begun.progress, state.rules.rates
    if state.progress is not progress:  # The call failed, and its traceback kept the loop until now.
        return
    unused = max(0, state.fuel - progress.lent - begun.fuel)
    state.fuel -= unused
    searched = 0
    if begun.is_for_a_piece:
        searched = rates.free_spaces - state.free_spaces
        state.free_spaces = begun.free_spaces
    progress.note_round(rates, max(0, begun.steps - unused), searched)
    if progress.cached > _MOST_CACHED:
        progress.cached = 0
        state.position_cache.clear()
