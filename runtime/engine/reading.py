"""Reads a word that a seat has typed. Which pieces it can name depends on what that seat sees."""

from scnc.runtime.engine.notation import look_up
from scnc.runtime.engine.secrecy import knows_kind, sees_piece
from scnc.runtime.engine.state import State
from scnc.runtime.engine.titles import is_opaque
from scnc.runtime.stored.values import CONTROLLER, GONE, KIND, NAME, STATUS, Value


def read_word(state: State, seat: int, kind: str, word: str) -> Value:
    """The value of this type that the word names. Raises IllegalAction if there is none."""
    if kind == "piece":
        return read_piece(state, seat, word)
    if kind.startswith("maybe "):
        return None if word == "none" else read_word(state, seat, kind.removeprefix("maybe "), word)
    return state.rules.notation.read(kind, word)


def read_piece(state: State, seat: int, word: str) -> int:
    piece = state.names.get(word)
    if piece is not None and sees_piece(state, seat, piece):
        return piece
    # A game that shuffles has thousands of pieces in its archive, and they have lost their names.
    pieces = state.unarchived() if state.rules.tables.piles else enumerate(state.pieces)
    seen = {fields[NAME]: piece for piece, fields in pieces if sees_piece(state, seat, piece)}
    return look_up(word, _by_kind(state, seat) | seen if state.rules.titles.are_used else seen, "piece")


def _by_kind(state: State, seat: int) -> dict[str, int]:
    """A card or a block can be named by what it is. A seat's own comes first, and then the oldest."""
    known = [
        (fields[CONTROLLER] == seat, -piece, state.rules.members["Kind"][fields[KIND]])
        for piece, fields in state.unarchived()
        if fields[STATUS] != GONE and is_opaque(fields[NAME]) and knows_kind(state, seat, piece)
    ]
    return {kind: -piece for _, piece, kind in sorted(known)}
