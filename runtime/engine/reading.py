"""Reads a word that a seat has typed. Which pieces it can name depends on what that seat sees."""

from scnc.runtime.engine.notation import look_up
from scnc.runtime.engine.secrecy import sees_piece
from scnc.runtime.engine.state import State
from scnc.runtime.stored.values import HIDDEN, NAME, Value


def read_word(state: State, seat: int, kind: str, word: str) -> Value:
    """The value of this type that the word names. Raises IllegalAction if there is none."""
    if kind == "piece":
        return read_piece(state, seat, word)
    if kind.startswith("maybe "):
        return None if word == "none" else read_word(state, seat, kind.removeprefix("maybe "), word)
    return state.rules.notation.read(kind, word)


def read_piece(state: State, seat: int, word: str) -> int:
    piece = state.names.get(word)
    if piece is not None and not state.pieces[piece][HIDDEN]:
        return piece
    seen = {fields[NAME]: piece for piece, fields in enumerate(state.pieces) if sees_piece(state, seat, piece)}
    return look_up(word, seen, "piece")
