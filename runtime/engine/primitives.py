"""The helpers that generated code calls by name. Work that grows with a list is charged to the budget."""

from collections.abc import Iterator, Sequence
from itertools import chain
from operator import itemgetter
from typing import NoReturn, cast

from scnc.runtime.engine import dice
from scnc.runtime.engine.board import StepCounts
from scnc.runtime.engine.budget import WEIGHT_OF_A_RECORD, subject_of_type
from scnc.runtime.engine.frames import Frame
from scnc.runtime.engine.geometry import NOWHERE, OUT_OF_RANGE
from scnc.runtime.engine.placing import Vacancies
from scnc.runtime.engine.rounds import next_round
from scnc.runtime.engine.state import State
from scnc.runtime.errors import Fault, FaultCode, trusts_rules
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.stored.values import Items, Number, Space, Spaces, TerrainId, Value, Values

# The arguments of sealed orders: by seat, by action, and by an argument's place and value or else None.
_OrderIndex = dict[tuple[int, int, tuple[int, Value] | None], list[Values]]


def fail(state: State, message: int, values: Values) -> NoReturn:
    """The kind of the message is the fault's code."""
    event = state.rules.event_writers[message](state.pieces, values)
    raise Fault(event.kind, event.text, event.data, message)


def bounded(number: Number) -> int:
    if -LARGEST_NUMBER <= number <= LARGEST_NUMBER:
        return number
    raise Fault(FaultCode.OVERFLOW, f"a number grew past the largest allowed, {LARGEST_NUMBER:,}")


def charged(state: State, items: Items) -> Values:
    state.fuel -= len(items)
    if state.fuel < 0 or (items and type(items[0]) is not int):  # It may be a list of lists.
        _spend_on_every_item(state, items)
    return items


def weighed(state: State, items: Values | None) -> Values | None:
    """A list that goes into another is shared, not copied, but it costs its whole size to show or save."""
    size = _spend_on_every_item(state, items or ())
    state.weight += size
    return items


def gathered(state: State, items: Items) -> Values:
    """A list that is about to be copied onto the end of another."""
    state.weight += len(items)
    return charged(state, items)


@trusts_rules
def _spend_on_every_item(state: State, items: Values) -> int:
    size = len(items)
    state.spend(size)
    for inner in items:
        if isinstance(inner, tuple):
            size += _spend_on_every_item(state, inner)
    return size


def numbers(state: State, low: Number, high: Number) -> Values:
    state.spend(max(0, high - low))
    return tuple(range(low, high + 1))


def no_item(items: Items, place: Number) -> NoReturn:
    raise Fault(FaultCode.NO_SUCH_ITEM, f"there is no item {place} in a list of {len(items)}")


def without(state: State, items: Items, unwanted: Items) -> Values:
    dropped = set(charged(state, unwanted))
    return tuple(value for value in charged(state, items) if value not in dropped)


@trusts_rules
def sorted_by(pairs: Sequence[tuple[int, Value]]) -> Values:
    return tuple(value for _, value in sorted(pairs, key=itemgetter(0)))


def nearby(state: State, space: Space) -> Values:
    """The occupants of the neighbours, which rules ask for more than anything else."""
    around = state.board.neighbours[space]
    if len(around) > 8:
        return occupants_of(state, around)
    return sum(filter(None, map(state.occupants.get, around)), ())


def occupants_of(state: State, spaces: Spaces) -> Values:
    found = tuple(chain.from_iterable(filter(None, map(state.occupants.get, dict.fromkeys(spaces)))))
    state.fuel -= 6 + len(spaces) + len(found)
    return found


def named(state: State, name: str) -> int:
    piece = state.piece_named(name)
    if piece is None:
        raise Fault(FaultCode.NO_SUCH_PIECE, f"there is no piece called {name}", {"piece": name})
    return piece


def emptiest_first(state: State, area: Spaces, steps_each: int) -> Iterator[int]:
    """The spaces of an area by how many pieces are there, and then in their own order."""
    if state.vacancies is None or state.vacancies.area is not area:
        state.spend(3 * len(area))
        state.vacancies = Vacancies(area, state.occupants)
    for space in state.vacancies.emptiest_first(state.occupants):
        state.spend(steps_each)
        yield space


def distance(state: State, origin: Space, target: Space) -> int:
    state.fuel -= 8
    layer_of = state.board.geometry.layer_of
    if layer_of[origin].shape == "boxes" and layer_of[origin] is layer_of[target]:
        _step_counts(state, state.board.steps_from, origin)  # Pays for the search that boxes need.
    return state.board.distances[origin, target]


def within(state: State, centre: Space, reach: Number) -> Values:
    layer = state.board.geometry.layer_of[centre]
    if layer.shape == "boxes":
        state.spend(8 * len(layer.spaces))
        return tuple(space for space in layer.spaces if distance(state, centre, space) <= reach)
    state.spend(8 * min(len(layer.spaces), (2 * reach + 1) ** 2))
    return state.board.geometry.within(centre, reach)


def lines(state: State, origin: Space, target: Space) -> Values:
    length = distance(state, origin, target)
    state.spend(10 * length if length < OUT_OF_RANGE else 0)
    return state.board.lines[origin, target]


def steps(state: State, origin: Space, target: Space) -> int:
    """One search serves for many origins with one target, as it does for many targets with one origin."""
    board = state.board
    if board.is_open_country and origin and target:
        return distance(state, origin, target)
    if origin not in board.steps_from:
        if target in board.steps_to or target == board.last_target:
            return _step_counts(state, board.steps_to, target).get(origin, OUT_OF_RANGE)
        board.last_target = target
        _step_counts(state, board.steps_from, origin)
    return board.steps_from[origin].get(target, OUT_OF_RANGE)


def _step_counts(state: State, searches: StepCounts, space: int) -> dict[int, int]:
    if space not in searches:
        fuel_before, learnt = state.fuel, state.board.learnt()
        spaces = len(searches[space])
        state.fuel -= 30 * (state.board.learnt() - learnt)  # Finding neighbours takes longer than the search.
        state.spare_search(spaces, fuel_before)
        state.spend(0)
    return searches[space]


def change_board(state: State, what: str, present: bool, feature: TerrainId, here: Space, there: Space) -> None:
    board = state.board
    state.spend(50 + (len(board.terrain) + len(board.sides)) // 16 + 4 * len(board.changes))
    if here == NOWHERE or (what in ("side", "link") and there in (NOWHERE, here)):
        raise Fault(FaultCode.BAD_MAP_CHANGE, "the map can change only on a real space, or between two different ones")
    if what == "side" and there not in board.geometry.touching(here) + board.neighbours[here]:
        one, other = board.geometry.name(here), board.geometry.name(there)
        raise Fault(FaultCode.BAD_MAP_CHANGE, f"{one} and {other} share no hexside", {"space": one, "other": other})
    progress = state.accounts()
    progress.first_board = progress.first_board or board
    state.board = board.changed((what, present, feature, here, there))


def shuffled(state: State, items: Items) -> Values:
    state.spend(10 * len(items))
    state.dice, deck = dice.shuffle(state.dice, items)
    return deck


def enqueue(state: State, procedure: int, arguments: Values) -> None:
    state.fuel -= 5
    state.weight += WEIGHT_OF_A_RECORD
    state.queue.append((procedure, arguments))


def open_queue(state: State) -> None:
    state.fuel -= len(state.queue) // 16
    state.outer_queues += (tuple(state.queue),)
    state.queue = []


def close_queue(state: State) -> None:
    state.queue[:0] = state.outer_queues[-1]
    state.outer_queues = state.outer_queues[:-1]
    state.fuel -= len(state.queue) // 16


def next_event(state: State, then: Frame) -> Frame:
    state.fuel -= len(state.queue) // 512
    procedure, arguments = state.queue.pop(0)
    if len(state.queue) > state.rules.rates.short_loop and arguments:  # A long queue is a loop over what it is about.
        subject = subject_of_type(state.rules.tables.procedures[procedure].locals[0])
        next_round(state, procedure, subject, arguments[0])
    return procedure, 0, arguments, then


def clear(state: State, variable: int, last: Value) -> None:
    """Put entries back to their starting value: those whose last key is `last`, or with None all of them."""
    entries = state.entries(variable)
    state.spend(1 + len(entries) // 8)
    state.goal_searches.clear()
    if last is not None:
        state.variables[variable] = {key: value for key, value in entries.items() if not _ends_with(key, last)}
        return
    state.variables[variable] = {}
    if state.rules.tables.variables[variable].secret:
        state.spend(len(state.revealed) // 8)
        state.revealed = {(secret, key): seats for (secret, key), seats in state.revealed.items() if secret != variable}


def _ends_with(key: Value, last: Value) -> bool:
    return isinstance(key, tuple) and key[-1] == last


def ordered(state: State, action: int, seat: int, pattern: Items) -> bool:
    """Whether a seat has sealed an order like this. None matches anything, and a member matches its set."""
    return bool(orders(state, action, seat, pattern))


def orders(state: State, action: int, seat: int, pattern: Items) -> Values:
    """The arguments of each such order."""
    if not state.orders:
        return ()
    wanted = [(place, value) for place, value in enumerate(pattern) if value is not None]
    candidates = _order_index(state).get((seat, action, wanted[0] if wanted else None), [])
    if len(wanted) <= 1:
        state.spend(4 + len(candidates) // 16)
        return tuple(candidates)
    state.spend(4 * len(candidates))
    return tuple(
        arguments
        for arguments in candidates
        if all(place < len(arguments) and value in _ways_to_match(arguments[place]) for place, value in wanted)
    )


def _ways_to_match(argument: Value) -> Values:
    return (argument, *argument) if isinstance(argument, tuple) else (argument,)


def _order_index(state: State) -> _OrderIndex:
    """Made once for each lot of orders, since every piece's legality may ask about them."""
    indexed, index = cast("tuple[object, _OrderIndex]", state.goal_searches.get("orders", (None, {})))
    if indexed is not state.orders:
        index = {}
        for seat, action, arguments, _ in state.orders:
            parts = {(place, value) for place, given in enumerate(arguments) for value in _ways_to_match(given)}
            for part in (None, *parts):
                index.setdefault((seat, action, part), []).append(arguments)
        state.goal_searches["orders"] = (state.orders, index)
    return index
