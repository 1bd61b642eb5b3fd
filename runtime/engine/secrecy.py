"""Who knows what. A secret is keyed by (variable, key), or by (~field, piece) for a piece's."""

from scnc.runtime.engine.state import State
from scnc.runtime.engine.titles import is_opaque
from scnc.runtime.stored.values import CONTROLLER, HIDDEN, HOLDER, IN_PLAY, NAME, STATUS, PieceId, Seats, Value


def reveal(state: State, secret: int, key: Value, seats: Seats) -> None:
    state.spend(3)
    known = state.revealed.get((secret, key), ())
    state.revealed = state.unshared(state.revealed)
    state.revealed[secret, key] = tuple(sorted({*known, *seats}))


def conceal(state: State, secret: int, key: Value) -> None:
    if (secret, key) in state.revealed:
        state.spend(3)
        state.revealed = state.unshared(state.revealed)
        del state.revealed[secret, key]


def key_parts(key: Value, types: tuple[str, ...]) -> tuple[Value, ...]:
    """The key of an entry is a tuple only if the variable has several."""
    return key if len(types) > 1 and isinstance(key, tuple) else (key,)


def knows_variable(state: State, seat: int, variable: int, key: Value = None) -> bool:
    """An entry of a secret variable is known to the players that its keys name."""
    entry = state.rules.tables.variables[variable]
    if not entry.secret or seat in state.revealed.get((variable, key), ()):
        return True
    named = (part for part, kind in zip(key_parts(key, entry.keys), entry.keys, strict=False) if kind == "Player")
    return seat < state.rules.nobody and seat == next(named, None)


def knows_field(state: State, seat: int, piece: int, field: int) -> bool:
    """Whether a seat knows a secret attribute or, for HIDDEN, what a hidden piece is."""
    controls = seat < state.rules.nobody and state.pieces[piece][CONTROLLER] == seat
    return controls or seat in state.revealed.get((~field, piece), ())


def knows_kind(state: State, seat: int, piece: int) -> bool:
    """A player also knows what their own pieces hold."""
    fields = state.pieces[piece]
    if not fields[HIDDEN] or knows_field(state, seat, piece, HIDDEN):
        return True
    holder = fields[HOLDER]
    carries = holder is not None and state.pieces[holder][CONTROLLER] == seat
    return carries and seat < state.rules.nobody


def is_unknown(state: State, seat: int, piece: int) -> bool:
    """A piece that was named in the open keeps its kind: only where it is can be a secret."""
    return not knows_kind(state, seat, piece) and is_opaque(state.pieces[piece][NAME])


def sees_piece(state: State, seat: int, piece: int) -> bool:
    """A hidden piece shows as a blank counter on a space, and not at all elsewhere."""
    fields = state.pieces[piece]
    return knows_kind(state, seat, piece) or (fields[HOLDER] is None and fields[STATUS] == IN_PLAY)


def witnesses(state: State, piece: PieceId) -> tuple[int, ...] | None:
    """The seats that may be told what happens to a piece, or None for all."""
    if not state.pieces[piece][HIDDEN]:
        return None
    seats = range(len(state.rules.members["Player"]))
    return tuple(seat for seat in seats if sees_piece(state, seat, piece))
