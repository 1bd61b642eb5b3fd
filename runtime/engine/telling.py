"""Writes a line in the log. A face-down piece has its title there only for the seats that know it at that moment.

Their line has one more value than its message has fields: the list of such pieces.
"""

from collections.abc import Iterator
from typing import cast

from scnc.runtime.engine.secrecy import knows_kind
from scnc.runtime.engine.state import State
from scnc.runtime.engine.titles import is_opaque
from scnc.runtime.errors import trusts_rules
from scnc.runtime.records import words_of
from scnc.runtime.stored.values import ACTION_MESSAGE, HIDDEN, NAME, Value, Values

_OF_STEPS = frozenset(("reduce", "restore", "flip"))  # To count these lines would be to know how strong a block is.


@trusts_rules
def tell(state: State, message: int, audience: tuple[int, ...] | None, values: Values) -> None:
    if state.rules.tables.messages[message].kind in _OF_STEPS:
        audience = _who_know(state, cast("int", values[0]), audience)
    mentioned = _opaque_pieces(state, message, values) if state.rules.titles.are_used else ()
    if not mentioned:
        state.log.append((message, audience, values))
        return
    seats = range(len(state.rules.seat_names)) if audience is None else audience
    state.spend(len(seats) * len(mentioned))
    alike: dict[tuple[int, ...], list[int]] = {}
    for seat in dict.fromkeys(seats):
        alike.setdefault(_known(state, seat, mentioned), []).append(seat)
    for known, readers in alike.items():
        state.log.append((message, tuple(readers), (*values, known) if known else values))


def _who_know(state: State, piece: int, audience: tuple[int, ...] | None) -> tuple[int, ...] | None:
    if not state.pieces[piece][HIDDEN]:
        return audience
    seats = range(len(state.rules.seat_names)) if audience is None else audience
    return tuple(seat for seat in seats if knows_kind(state, seat, piece))


def sentence(state: State, seat: int, message: int, values: Values) -> str:
    """A message's text for one seat, now."""
    if state.rules.titles.are_used:
        values = (*values, _known(state, seat, _opaque_pieces(state, message, values)))
    return state.rules.event_writers[message](state.pieces, values).text


def _known(state: State, seat: int, pieces: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(piece for piece in pieces if knows_kind(state, seat, piece))


def _opaque_pieces(state: State, message: int, values: Values) -> tuple[int, ...]:
    pieces: Iterator[int]
    if message == ACTION_MESSAGE:
        _, text = values
        pieces = (state.names[word] for word in words_of(str(text)) if word in state.names)
    else:
        fields = zip(state.rules.tables.messages[message].fields, values, strict=True)
        pieces = _flattened(tuple(value for field, value in fields if field.type.endswith("piece")))
    return tuple(piece for piece in pieces if is_opaque(state.pieces[piece][NAME]))


def _flattened(value: Value) -> Iterator[int]:
    if isinstance(value, tuple):
        for item in value:
            yield from _flattened(item)
    elif value is not None:
        yield cast("int", value)
