"""The pieces of a game in which thousands have come and gone.

A piece's number is for ever: it orders rosters, and variables, frames and the log may hold it. So a piece that has gone
keeps its fields, on a page that all later states share and that neither a copy nor a roster goes through.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import overload

from scnc.runtime.stored.values import GONE, STATUS, Piece

_PAGE = 1024


class Page(dict[int, Piece]):
    """It never changes, so samples need to go through it only once: see seats/remade.py."""

    for_samples: tuple[Page, list[int]] | None = None


class ArchivedPieces(Sequence[Piece]):
    """Stands in for the list of pieces. `recent` has all that are in the game, oldest first, and some that are not."""

    __slots__ = ("_count", "pages", "recent")

    def __init__(self, recent: dict[int, Piece], pages: dict[int, Page], count: int) -> None:
        self.recent, self.pages, self._count = recent, pages, count

    @classmethod
    def of(cls, pieces: list[Piece] | ArchivedPieces) -> ArchivedPieces:
        """The same pieces, with all that have gone put away."""
        if isinstance(pieces, list):
            pieces = cls(dict(enumerate(pieces)), {}, len(pieces))
        staying: dict[int, Piece] = {}
        rewritten: dict[int, Page] = {}
        for piece, fields in pieces.recent.items():
            if fields[STATUS] != GONE:
                staying[piece] = fields
                continue
            page = piece // _PAGE
            if page not in rewritten:
                rewritten[page] = Page(pieces.pages.get(page, {}))
            rewritten[page][piece] = fields
        return cls(staying, pieces.pages | rewritten, len(pieces))

    @overload
    def __getitem__(self, piece: int) -> Piece: ...
    @overload
    def __getitem__(self, piece: slice) -> Sequence[Piece]: ...
    def __getitem__(self, piece: int | slice) -> Piece | Sequence[Piece]:
        if isinstance(piece, slice):
            return list(self)[piece]
        return self.recent.get(piece) or self.pages[piece // _PAGE][piece]

    def __setitem__(self, piece: int, fields: Piece) -> None:
        self.recent[piece] = fields

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Piece]:
        return map(self.__getitem__, range(self._count))

    def append(self, fields: Piece) -> None:
        self.recent[self._count] = fields
        self._count += 1

    def copy(self) -> ArchivedPieces:
        return ArchivedPieces(self.recent.copy(), self.pages, self._count)
