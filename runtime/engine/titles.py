"""What players call pieces in sentences: "3rd Armoured" and "Panzer corps 3", where actions have one word."""

import re
from collections.abc import Container, Sequence

from scnc.runtime.stored.tables import Tables
from scnc.runtime.stored.values import KIND, NAME, OPAQUE_STEM, Piece


class Titles:
    def __init__(self, tables: Tables) -> None:
        names = tables.enums["Kind"]
        self._of_kinds = [kind.title or name for name, kind in zip(names, tables.kinds, strict=True)]
        self._by_stem = {name: kind.title for name, kind in zip(names, tables.kinds, strict=True) if kind.title}
        self.are_used = bool(self._by_stem or tables.piles)

    def of_name(self, name: str) -> str:
        """For a piece whose name says what it is. Any other word is left as it is."""
        if name in self._by_stem:
            return self._by_stem[name]
        numbered = re.fullmatch("(.*?)_?([0-9]+)", name)
        if numbered and numbered[1] in self._by_stem:
            return f"{self._by_stem[numbered[1]]} {numbered[2]}"
        return name

    def of_known(self, fields: Piece) -> str:
        """For someone who knows what the piece is."""
        return self._of_kinds[fields[KIND]] if is_opaque(fields[NAME]) else self.of_name(fields[NAME])

    def of(self, pieces: Sequence[Piece], piece: int, known: Container[int]) -> str:
        return self.of_known(pieces[piece]) if piece in known else self.of_name(pieces[piece][NAME])

    def in_action(self, pieces: Sequence[Piece], text: str, known: Sequence[int]) -> str:
        shown = {pieces[piece][NAME]: self.of_known(pieces[piece]) for piece in known}
        verb, space, rest = text.partition(" ")

        def called(word: re.Match[str]) -> str:
            return shown.get(word[0]) or self.of_name(word[0])

        def parted(pair: re.Match[str]) -> str:
            is_titled = all(
                word in shown or word in self._by_stem or self.of_name(word) != word for word in pair.groups()
            )
            return f"{pair[1]}, " if is_titled else pair[0]

        # Titles have spaces of their own, so commas part the members of a set, and two titles in a row.
        rest = re.sub(r"\[[^\]]*\]", lambda members: members[0].replace(" ", ", "), rest)
        rest = re.sub(r"([^\s,\[\]]+) (?=([^\s,\[\]]+))", parted, rest)
        return verb + space + re.sub(r"[^\s,\[\]]+", called, rest)


def is_opaque(name: str) -> bool:
    """Whether a piece was made face down, under a name that does not say what it is."""
    return name.rstrip("0123456789") == OPAQUE_STEM
