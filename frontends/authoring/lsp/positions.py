"""Converts between an editor's positions and the compiler's offsets.

The compiler reads a file with its accents composed and its line ends made alike. An editor counts in the text as
it stands, and in the code units of an encoding that it chooses.
"""

import bisect
import functools
import re
import unicodedata
from typing import NamedTuple

from scnc.dsl.source import Source

_UNIT_BYTES = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Position(NamedTuple):
    """Both from 0."""

    line: int
    character: int


class Ruler:
    def __init__(self, text: str, source: Source, encoding: str) -> None:
        self.source = source
        self.lines = re.split("\r\n|\r|\n", text)
        self._codec, self._unit = _UNIT_BYTES[encoding]
        self._marks = functools.cache(self._measure)

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def _measure(self, number: int) -> tuple[list[int], list[int]]:
        """Matching columns of a line, the compiler's and the editor's, between characters that do not combine."""
        line = self.lines[number]
        mark = "\ufeff" if number == 0 and line.startswith("\ufeff") else ""
        ours = [0]
        theirs = [self._units(mark)]
        cluster = ""
        for char in line.removeprefix(mark) + "\n":
            if cluster and not _combines(cluster, char):
                ours.append(ours[-1] + len(unicodedata.normalize("NFC", cluster)))
                theirs.append(theirs[-1] + self._units(cluster))
                cluster = ""
            cluster += char
        return ours, theirs

    def position(self, offset: int) -> Position:
        line, column = self.source.locate(min(offset, len(self.source.text)))
        line, column = line - 1, column - 1  # The editor counts from 0.
        if line >= len(self.lines):  # The file has changed on disk since it was read.
            return Position(line, column)
        if not self.lines[line].isascii():
            ours, theirs = self._marks(line)
            column = theirs[min(bisect.bisect_left(ours, column), len(ours) - 1)]
        return Position(line, column)

    def offset(self, position: Position) -> int:
        if position.line >= len(self.lines):
            return len(self.source.text)
        column = min(position.character, len(self.lines[position.line]))
        if not self.lines[position.line].isascii():
            ours, theirs = self._marks(position.line)
            column = ours[max(0, bisect.bisect_right(theirs, position.character) - 1)]
        return self.source.line_starts[position.line] + column


def _combines(cluster: str, char: str) -> bool:
    if char.isascii():
        return False
    compose = functools.partial(unicodedata.normalize, "NFC")
    return bool(unicodedata.combining(char)) or compose(cluster + char) != compose(cluster) + compose(char)
