"""The helpers that generated code calls by name. Work that grows with a list is charged to the budget."""

from itertools import chain
from operator import itemgetter
from typing import NoReturn

from scnc.runtime.engine import dice
from scnc.runtime.engine.geometry import NOWHERE, OUT_OF_RANGE
from scnc.runtime.engine.state import Frame, State, Values
from scnc.runtime.errors import Fault
from scnc.runtime.limits import LARGEST_NUMBER


def fail(message: str) -> NoReturn:
    raise Fault(message)


def bounded(number: int) -> int:
    if -LARGEST_NUMBER <= number <= LARGEST_NUMBER:
        return number
    raise Fault(f"a number grew past the largest allowed, {LARGEST_NUMBER:,}")


def charged(state: State, items: Values) -> Values:
    state.fuel -= len(items)
    if state.fuel < 0 or (items and type(items[0]) is not int):  # It may be a list of lists.
        weighed(state, items)
    return items


def weighed(state: State, items: Values | None) -> Values | None:
    """A list that goes into another is shared, not copied, but it costs its whole size to show or save."""
    state.spend(len(items or ()))
    for inner in items or ():
        if isinstance(inner, tuple):
            weighed(state, inner)
    return items


def numbers(state: State, low: int, high: int) -> Values:
    state.spend(max(0, high - low))
    return tuple(range(low, high + 1))


def no_item(items: Values, place: int) -> NoReturn:
    raise Fault(f"there is no item {place} in a list of {len(items)}")


def without(state: State, items: Values, unwanted: Values) -> Values:
    dropped = set(charged(state, unwanted))
    return tuple(value for value in charged(state, items) if value not in dropped)


def sorted_by(items: Values) -> Values:
    return tuple(value for _, value in sorted(items, key=itemgetter(0)))


def nearby(state: State, space: int) -> Values:
    """The occupants of the neighbours, which rules ask for more than anything else."""
    around = state.board.neighbours[space]
    if len(around) > 8:
        return occupants_of(state, around)
    return sum(filter(None, map(state.occupants.get, around)), ())


def occupants_of(state: State, spaces: Values) -> Values:
    found = tuple(chain.from_iterable(filter(None, map(state.occupants.get, dict.fromkeys(spaces)))))
    state.fuel -= len(spaces) + len(found)
    return found


def named(state: State, name: str) -> int:
    if name not in state.names:
        raise Fault(f"there is no piece called {name}")
    return state.names[name]


def distance(state: State, origin: int, target: int) -> int:
    layer_of = state.board.geometry.layer_of
    if layer_of[origin].shape == "boxes" and layer_of[origin] is layer_of[target]:
        steps(state, origin, target)  # Pays for the search that boxes need.
    return state.board.distances[origin, target]


def within(state: State, centre: int, reach: int) -> Values:
    layer = state.board.geometry.layer_of[centre]
    if layer.shape == "boxes":
        state.spend(8 * len(layer.spaces))
        return tuple(space for space in layer.spaces if distance(state, centre, space) <= reach)
    state.spend(8 * min(len(layer.spaces), (2 * reach + 1) ** 2))
    return state.board.geometry.within(centre, reach)


def lines(state: State, origin: int, target: int) -> Values:
    length = distance(state, origin, target)
    state.spend(10 * length if length < OUT_OF_RANGE else 0)
    found: Values = state.board.lines[origin, target]
    return found


def steps(state: State, origin: int, target: int) -> int:
    if origin not in state.board.steps_from:
        state.spend(8 * len(state.board.steps_from[origin]))
    return state.board.steps_from[origin].get(target, OUT_OF_RANGE)


def change_board(state: State, what: str, present: bool, feature: int, here: int, there: int) -> None:
    board = state.board
    state.spend(50 + (len(board.terrain) + len(board.sides)) // 16 + 4 * len(board.changes))
    if here == NOWHERE or (what in ("side", "link") and there in (NOWHERE, here)):
        raise Fault("the map can change only on a real space, or between two different ones")
    if what == "side" and there not in board.geometry.touching(here) + board.neighbours[here]:
        names = map(board.geometry.name, (here, there))
        raise Fault("{} and {} share no hexside".format(*names))
    state.board = board.changed((what, present, feature, here, there))


def shuffled(state: State, items: Values) -> Values:
    state.spend(10 * len(items))
    state.dice, deck = dice.shuffle(state.dice, items)
    return deck


def enqueue(state: State, procedure: int, arguments: Values) -> None:
    state.spend(1 + len(state.queue) // 16)
    state.queue += ((procedure, arguments),)


def next_event(state: State, then: Frame) -> Frame:
    state.spend(len(state.queue) // 16)
    procedure, arguments = state.queue[0]
    state.queue = state.queue[1:]
    return procedure, 0, arguments, then


def ordered(state: State, action: int, seat: int, pattern: Values) -> bool:
    """Whether a seat has sealed an order like this. None matches anything, and a member matches its set."""
    state.spend(4 * len(state.orders))
    return any(
        (by, what) == (seat, action)
        and all(
            wanted is None or wanted == given or (isinstance(given, tuple) and wanted in given)
            for wanted, given in zip(pattern, arguments, strict=False)
        )
        for by, what, arguments, _ in state.orders
    )
