"""A grid of character cells to draw maps on, and the colours for them."""

import colorsys
import itertools
import re

from scnc.dsl.diagnostics import display_width, printable
from scnc.frontends.playing.terminal.text import Line


class Canvas:
    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], tuple[str, str]] = {}

    def put(self, x: int, y: int, text: str, style: str = "") -> None:
        """Write from (x, y) rightwards. A wide character leaves an empty cell after it."""
        cells, last = self._cells, None
        for char in printable(text):
            width = display_width(char)
            if width == 0:
                if last:
                    cells[last] = (style, cells[last][1] + char)
                continue
            for half, rest in ((x, x - 1), (x + width, x + width)):
                if cells.get((half, y), ("", " "))[1] == "":
                    cells[rest, y] = (cells[half, y][0], " ")
            last = (x, y)
            cells[last] = (style, char)
            if width == 2:
                cells[x + 1, y] = (style, "")
            x += width

    def centre(self, x: int, y: int, width: int, text: str, style: str = "") -> None:
        self.put(x + (width - display_width(text)) // 2, y, text, style)

    def lines(self) -> list[Line]:
        ends: dict[int, int] = {}
        for x, y in self._cells:
            ends[y] = max(x, ends.get(y, x))
        left = min((x for x, _ in self._cells), default=0)
        lines = []
        for y in range(min(ends, default=0), max(ends, default=-1) + 1):
            row = [self._cells.get((x, y), ("", " ")) for x in range(left, ends.get(y, left) + 1)]
            runs = itertools.groupby(row, key=lambda cell: cell[0])
            lines.append([(style, "".join(char for _, char in run)) for style, run in runs])
        return lines


def colour_of(given: str | None, index: int, lightness: float) -> str:
    """The designer's colour as #rrggbb or, failing that, one that differs well from those of other indexes."""
    if given and re.fullmatch("#[0-9a-fA-F]{6}", given):
        return given
    if given and re.fullmatch("#[0-9a-fA-F]{3}", given):
        return "#" + "".join(digit * 2 for digit in given[1:])
    return "#" + "".join(f"{int(part * 255):02x}" for part in colorsys.hls_to_rgb(index * 0.382 % 1, lightness, 0.55))


def _parts(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def on(ground: str, strength: float = 1) -> str:
    """A style for writing on this colour: black or white, whichever shows, and fainter at less strength."""
    red, green, blue = _parts(ground)
    ink = 0 if 0.3 * red + 0.59 * green + 0.11 * blue > 135 else 255
    return f"bg:{ground} #" + "".join(f"{int(part + (ink - part) * strength):02x}" for part in _parts(ground))
