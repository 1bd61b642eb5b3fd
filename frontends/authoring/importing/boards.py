"""A hex map as any reader gives it, and its writing as a `board` block."""

import itertools
import string
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import attrs

from scnc.frontends.authoring.importing.features import Features
from scnc.frontends.authoring.importing.job import Job, Unreadable, listed
from scnc.frontends.authoring.writing import folded, quoted, titled
from scnc.runtime.engine.geometry import Layer
from scnc.runtime.limits import DEFAULT_LIMITS

Cell = tuple[int, int]
Box = tuple[int, int, int, int]  # The first column and row, and how many there are of each.


@attrs.define
class HexMap:
    """Cells are (column, row), as the file counts them. `shifted` is the parity of those that sit half a hex on.

    Terrains, marks, regions, zones and lines go by the file's own words.
    """

    name: str
    pointy: bool
    shifted: int
    numbered: bool = False
    box: Box | None = None  # None to fit the hexes.
    is_layered: bool = False  # Whether a terrain that is drawn over another hides it.
    terrain: dict[Cell, str] = attrs.Factory(dict)
    elevation: dict[Cell, int] = attrs.Factory(dict)
    regions: dict[Cell, str] = attrs.Factory(dict)
    marks: dict[str, list[Cell]] = attrs.Factory(dict)
    zones: dict[str, list[Cell]] = attrs.Factory(dict)
    lines: list[tuple[str, list[Cell]]] = attrs.Factory(list)  # Each hex touches the next.
    sides: list[tuple[str, Cell, Cell]] = attrs.Factory(list)  # The upper hex, and then the lower.
    colours: dict[str, str] = attrs.Factory(dict)

    def neighbours(self, cell: Cell) -> list[Cell]:
        across, along = cell[::-1] if self.pointy else cell
        lean = 1 if across % 2 == self.shifted else -1
        steps = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, lean), (1, lean)]
        return [(along + b, across + a) if self.pointy else (across + a, along + b) for a, b in steps]

    def fitted(self) -> Box:
        columns, rows = zip(*self.terrain, strict=True)
        return min(columns), min(rows), max(columns) - min(columns) + 1, max(rows) - min(rows) + 1


def check_size(columns: int, rows: int) -> None:
    if columns * rows > DEFAULT_LIMITS.spaces:
        raise Unreadable(f"the map is {columns:,} by {rows:,} hexes, and the limit is {DEFAULT_LIMITS.spaces:,} in all")


def write_boards(maps: Sequence[HexMap], job: Job) -> str:
    if not all(drawn.terrain for drawn in maps) or not maps:
        raise Unreadable("the map has no hexes")
    features = Features(job)
    boards = [_Writer(drawn, job, features).board() for drawn in maps]
    return "\n\n".join(filter(None, [features.declarations(), *boards]))


class _Writer:
    def __init__(self, drawn: HexMap, job: Job, features: Features) -> None:
        self.drawn, self.job, self.features = drawn, job, features
        self.left, self.top, columns, rows = drawn.box or drawn.fitted()
        check_size(columns, rows)
        self.layer = Layer("", "flat", 1, columns, rows, numbered=drawn.numbered)

    def label(self, cell: Cell) -> str:
        return self.layer.label(self.layer.space_at(cell[0] - self.left, cell[1] - self.top))

    def feature(self, role: str, words: str) -> str:
        return self.features.named(role, words, self.drawn.colours.get(words, ""))

    def board(self) -> str:
        drawn = self.drawn
        self._paint_over()
        # Cutting off an odd number of columns or rows changes which of them are shifted.
        is_odd = (drawn.shifted - (self.top if drawn.pointy else self.left)) % 2 == 0
        names = {words: self.feature("terrain", words) for words, _ in Counter(drawn.terrain.values()).most_common()}
        symbols = _symbols(names.values(), first=".")
        pairs = [f"{symbol} {name}" for name, symbol in symbols.items()]
        legend = [" ".join(pairs[place : place + 6]) for place in range(0, len(pairs), 6)]
        parts = [
            "legend { " + "\n".join(legend) + " }",
            self._grid("map", {cell: symbols[names[words]] for cell, words in drawn.terrain.items()}),
            self._grid("elevation", {cell: str(height) for cell, height in drawn.elevation.items() if height}),
            *self._regions(),
            "\n".join([*self._places(), *self._lines(), *self._sides()]),
        ]
        sort = "pointy" if drawn.pointy else "flat"
        if is_odd:
            sort += " odd"
        if drawn.numbered:
            sort += " numbered"
        body = "\n\n".join(filter(None, parts))
        return f"board {self.job.new_name('board', drawn.name)} hex {sort} {{\n{body}\n}}"

    def _paint_over(self) -> None:
        """A mark that is one of the rule set's terrains, or a layered map's own, replaces the terrain under it."""
        own = dict.fromkeys(self.drawn.terrain.values()) if self.drawn.is_layered else {}
        terrains = {folded(words): words for words in own}
        for words in [
            words for words in self.drawn.marks if folded(words) in terrains or self.job.existing(words, "terrain")
        ]:
            for cell in self._on_map(words, self.drawn.marks.pop(words)):
                if folded(under := self.drawn.terrain[cell]) != folded(words):
                    self.job.leave_out(f"{under} where {words} covers it", self.label(cell))
                self.drawn.terrain[cell] = terrains.get(folded(words), words)

    def _on_map(self, words: str, cells: Iterable[Cell]) -> list[Cell]:
        wanted = dict.fromkeys(cells)
        kept = sorted(cell for cell in wanted if cell in self.drawn.terrain)
        if len(kept) < len(wanted) or not kept:
            self.job.leave_out("what lies where the map has no hex", words)
        return kept

    def _grid(self, role: str, symbols: dict[Cell, str]) -> str:
        if not symbols:
            return ""
        rows = (
            " ".join(
                symbols.get((column, row), ".") if (column, row) in self.drawn.terrain else "_"
                for column in range(self.left, self.left + self.layer.columns)
            )
            for row in range(self.top, self.top + self.layer.rows)
        )
        return "\n".join([f"{role} {{", *rows, "}"])

    def _regions(self) -> list[str]:
        for cell, words in self.drawn.regions.items():
            self._on_map(words, [cell])
        inside = {cell: words for cell, words in self.drawn.regions.items() if cell in self.drawn.terrain}
        symbols = _symbols(inside.values())
        lines = [f"region {self._titled('region', words)} = {quoted(symbol)}" for words, symbol in symbols.items()]
        return [self._grid("regions", {cell: symbols[words] for cell, words in inside.items()}), "\n".join(lines)]

    def _titled(self, role: str, words: str) -> str:
        return titled(self.job.new_name(role, words), words)

    def _places(self) -> Iterator[str]:
        for words, cells in self.drawn.zones.items():
            if kept := self._on_map(words, cells):
                yield self._listing(f"zone {self._titled('zone', words)} =", kept)
        for words, cells in self.drawn.marks.items():
            if kept := self._on_map(words, cells):
                yield self._listing(f"mark {self.feature('mark', words)} at", kept)

    def _lines(self) -> Iterator[str]:
        drawn: dict[str, None] = {}
        for words, cells in self.drawn.lines:
            self._on_map(f"part of {words}", cells)
            runs = [list(run) for inside, run in itertools.groupby(cells, self.drawn.terrain.__contains__) if inside]
            if all(len(run) < 2 for run in runs):
                self.job.leave_out("lines that cross no hexside", words)
            for run in (run for run in runs if len(run) > 1):
                name = self.feature("hexside", words)
                drawn[name] = None
                yield self._listing(f"side {name} along", run)
        if drawn:
            self.job.notes.append(f"Lines run from hex to hex, and mark the hexsides that they cross: {listed(drawn)}")

    def _sides(self) -> Iterator[str]:
        for words, upper, lower in dict.fromkeys(self.drawn.sides):
            if upper in self.drawn.terrain and lower in self.drawn.terrain:
                yield f"side {self.feature('hexside', words)} between {self.label(upper)} and {self.label(lower)}"
            else:
                self.job.leave_out(f"a {words} on the edge of the map", self.label(upper))

    def _listing(self, start: str, cells: list[Cell]) -> str:
        margin = " " * (len(start) + 3)
        labels = textwrap.wrap(", ".join(map(self.label, cells)), 116, initial_indent=margin[:100])
        return f"{start} " + "\n  ".join(line.lstrip() for line in labels)


def _symbols(names: Iterable[str], first: str = "") -> dict[str, str]:
    """A cell for each name: one of its own letters where one is free. The first gets `first`."""
    chosen: dict[str, str] = {}
    taken: set[str] = set()
    spare = itertools.chain(
        "*%~^+=:@&$" + string.ascii_letters + string.digits, (f"t{number}" for number in itertools.count())
    )
    for name in dict.fromkeys(names):
        own = [case for char in name if char in string.ascii_letters for case in (char, char.swapcase())]
        chosen[name] = next(cell for cell in itertools.chain(first, own, spare) if cell not in taken)
        taken.add(chosen[name])
    return chosen
