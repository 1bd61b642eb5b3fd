"""The pieces that shuffles have done away with, of which a long game has thousands.

A shuffle makes each piece anew, and leaves the old one gone and controlled by `chance`. The log still needs its kind.
A sample has no log, so there all such pieces are blank.
"""

from collections.abc import Iterable, Sequence
from typing import cast

from scnc.runtime.engine.archive import ArchivedPieces, Page
from scnc.runtime.engine.geometry import NOWHERE
from scnc.runtime.engine.rules import Rules
from scnc.runtime.engine.state import State
from scnc.runtime.stored.values import CONTROLLER, GONE, HIDDEN, KIND, NAME, STATUS, Piece


def blank_the_remade(state: State) -> Sequence[int]:
    """Returns all the other pieces, oldest first."""
    if not state.rules.tables.piles:
        return range(len(state.pieces))
    blanks, others = _sorted_out(state.rules, state.unarchived())
    if isinstance(state.pieces, ArchivedPieces):
        pages = {}
        for number, page in state.pieces.pages.items():
            if page.for_samples is None:
                blanked, rest = _sorted_out(state.rules, page.items())
                page.for_samples = Page(page | blanked), rest
            pages[number], rest = page.for_samples
            others += rest
        state.pieces = ArchivedPieces(state.pieces.recent, pages, len(state.pieces))
    for piece, fields in blanks.items():
        state.pieces[piece] = fields
    return sorted(set(others))


def _sorted_out(rules: Rules, pieces: Iterable[tuple[int, Piece]]) -> tuple[dict[int, Piece], list[int]]:
    """A blank for each remade piece, and a list of the pieces that were not remade."""
    first_kinds = {
        pile.family: rules.family_of.index(pile.family) for pile in rules.tables.piles if pile.family in rules.family_of
    }
    blanks, others = {}, []
    for piece, fields in pieces:
        family = rules.family_of[fields[KIND]]
        if fields[STATUS] != GONE or fields[CONTROLLER] != rules.chance or family not in first_kinds:
            others.append(piece)
            continue
        kind = first_kinds[family] if fields[HIDDEN] else fields[KIND]
        blank = (kind, fields[NAME], rules.nobody, rules.chance, NOWHERE, None, GONE, 0, fields[HIDDEN])
        blanks[piece] = cast("Piece", (*blank, *rules.initial_attributes[family]))
    return blanks, others
