"""Reads a hex map written for Text Mapper. Its even columns lie half a hex lower, unless an option says otherwise."""

import re

from scnc.frontends.authoring.importing.boards import Cell, HexMap, check_size
from scnc.frontends.authoring.importing.job import Job, Unreadable
from scnc.frontends.authoring.importing.looks import is_ground
from scnc.frontends.authoring.writing import folded

# A hex is CCRR, with a level LL if there are several, or the same with dots between longer numbers.
_HEX = r"(?:(-?[0-9]{2,6})\.(-?[0-9]{2,6})(?:\.([0-9]{2,3}))?|(-?[0-9]{2})(-?[0-9]{2})([0-9]{2})?)"
_HEX_LINE = re.compile(rf"{_HEX}(?:\s+(?P<rest>.*))?")
_PATH_LINE = re.compile(rf"(?P<hexes>{_HEX}(?:-{_HEX})+)\s+(?P<sort>[^\s\"“]+)(?P<rest>.*)")
_LABEL = re.compile(r"(?:\b([a-z]{1,20})=)?[\"“]([^\"”]*)[\"”]((?:\s*[0-9]+\b)?(?:\s*[a-z]{1,20}\([^)]{0,80}\))*)")
_FILL = re.compile(r"(\S+)\s+attributes\s.*?\bfill=[\"']#([0-9a-fA-F]{6}|[0-9a-fA-F]{3})[\"']")
_DRAWING = re.compile(r"<|(text|glow|label|other|url|option)\s|\S+\s+(attributes|path|lib|xml)\s")
# In the usual library of pictures, a hex names a background of this sort and then what stands on it.
_BACKGROUND = re.compile(r"((light|dark|blue)-)?(green|grey|gray|soil)|white|dust|shadow|empty")
# These are backgrounds under a picture of the country, as in `sand desert`, but the terrain under a town or a ship.
_GROUND_COLOURS = ("sand", "rock", "water", "ocean", "poisoned")
_CLIFF = re.compile("cliff([0-5])")  # Clockwise from the north-west.
_POINTY, _SWAPPED = "option horizontal", "option swap-even-odd"
_WIDEST_MARGIN, _LONGEST_LINE, _MOST_STEPS = 10, 20_000, 500_000


def looks_like_text_mapper(text: str) -> bool:
    return re.search(rf"^[^\S\n]*{_HEX}(-{_HEX})* +[^\s,;|]", text, re.MULTILINE) is not None


def read_text_mapper(text: str, name: str, job: Job) -> list[HexMap]:
    """One map for each level."""
    lines = [" ".join(line.split()) for line in text.split("\n")]
    reader = _Reader(name, job, pointy=_POINTY in lines, shifted=int(_SWAPPED in lines))
    for number, line in enumerate(lines, 1):
        reader.read(number, line)
    levels = [drawn for _, drawn in sorted(reader.levels.items())]
    if any(drawn.lines and not drawn.terrain for drawn in levels):
        job.leave_out("lines on a level that has no hexes")
    levels = [drawn for drawn in levels if drawn.terrain]
    for drawn in levels:
        left, top, columns, rows = drawn.fitted()
        if 1 <= min(left, top) <= max(left, top) <= _WIDEST_MARGIN:
            drawn.box = (1, 1, left + columns - 1, top + rows - 1)
        else:
            job.notes.append(f"The hexes of {drawn.name} are numbered afresh, from column {left} and row {top}")
    return levels


def _place(match: re.Match[str]) -> tuple[Cell, int]:
    column, row, level = match.groups()[:3] if match[1] else match.groups()[3:6]
    return (int(column), int(row)), int(level or 0)


def _clockwise(drawn: HexMap, cell: Cell) -> list[Cell]:
    """The neighbours of a flat hex from the north-west. Those of a pointy one come in the mirrored order."""
    north, south, *sides = drawn.neighbours(cell)
    north_west, south_west, north_east, south_east = sorted(sides, key=lambda at: at[::-1] if drawn.pointy else at)
    return [north_west, north, north_east, south_east, south, south_west]


class _Reader:
    def __init__(self, name: str, job: Job, pointy: bool, shifted: int) -> None:
        self.name, self.job, self.steps = name, job, 0
        self.pointy, self.shifted = pointy, shifted
        self.levels: dict[int, HexMap] = {}
        self.colours: dict[str, str] = {}

    def level(self, number: int) -> HexMap:
        if number not in self.levels:
            name = f"{self.name} level {number}" if number else self.name
            self.levels[number] = HexMap(name, self.pointy, self.shifted, numbered=True, colours=self.colours)
        return self.levels[number]

    def read(self, number: int, line: str) -> None:
        word, _, rest = line.partition(" ")
        if line in ("", _POINTY, _SWAPPED) or line.startswith("#"):
            return
        if len(line) <= _LONGEST_LINE and (match := _HEX_LINE.fullmatch(line)):
            self._hex(*_place(match), match["rest"] or "")
        elif len(line) <= _LONGEST_LINE and (match := _PATH_LINE.fullmatch(line)):
            self._path(number, match["hexes"], match["sort"].lower(), match["rest"])
        elif match := _FILL.match(line):
            digits = match[2].lower()
            self.colours[match[1].lower()] = "#" + (digits if len(digits) == 6 else "".join(d * 2 for d in digits))
        elif word == "include":
            self.job.leave_out("the pictures, and any hexes, of included files", rest)
        elif word == "license":
            self.job.notes.append(f"The map's licence: {re.sub('<[^<>]*>', '', rest)}")
        elif _DRAWING.match(line):
            self.job.leave_out("drawing instructions", f"line {number}")
        else:
            self.job.leave_out("lines that are neither a hex nor a path", f"line {number}: {line}")

    def _hex(self, cell: Cell, level: int, text: str) -> None:
        drawn = self.level(level)
        sorts = [sort for sort in _LABEL.sub(" ", text).lower().split() if not self._is_cliff(drawn, cell, sort)]
        things = [sort for sort in sorts if not _BACKGROUND.fullmatch(sort)]
        if things[1:] and things[0] in _GROUND_COLOURS and is_ground(things[1]):
            self.job.leave_out("background colours", things.pop(0))
        # A later line for a hex draws on top of it.
        if cell not in drawn.terrain or (things and _BACKGROUND.fullmatch(drawn.terrain[cell])):
            if under := drawn.terrain.get(cell):
                sorts.append(under)
            if things:
                drawn.terrain[cell] = things.pop(0)
            else:
                drawn.terrain[cell] = sorts[0] if sorts else "empty"
        for sort in things:
            drawn.marks.setdefault(sort, []).append(cell)
        if hidden := [sort for sort in sorts if _BACKGROUND.fullmatch(sort) and sort != drawn.terrain[cell]]:
            self.job.leave_out("background colours", *hidden)
        for key, label, style in _LABEL.findall(text):
            if key not in ("", "name"):
                self.job.leave_out("details of hexes", f'{key}="{label}"')
            elif label.strip() and folded(label) not in map(folded, sorts):
                drawn.zones.setdefault(label.strip(), []).append(cell)
            if style.strip():
                self.job.leave_out("the sizes and angles of labels")

    def _is_cliff(self, drawn: HexMap, cell: Cell, sort: str) -> bool:
        """Records it, if it is one."""
        match = _CLIFF.fullmatch(sort)
        if match and drawn.pointy:
            self.job.leave_out("cliffs, which are drawn for flat hexes")
        elif match:
            drawn.sides.append(("cliff", cell, _clockwise(drawn, cell)[int(match[1])]))
        return match is not None

    def _path(self, number: int, hexes: str, sort: str, rest: str) -> None:
        places = [_place(match) for match in re.finditer(f"{_HEX}(?:-|$)", hexes)]
        if len({level for _, level in places}) > 1:
            self.job.leave_out("paths between levels, which can be written as a `link`", f"line {number}")
            return
        drawn, cells = self.level(places[0][1]), [places[0][0]]
        for (column, row), _ in places[1:]:
            check_size(abs(column - cells[-1][0]) + 1, abs(row - cells[-1][1]) + 1)
            while cells[-1] != (column, row):
                # Of equally near hexes, Text Mapper takes the first, clockwise from the north-west.
                nearby = _clockwise(drawn, cells[-1])
                cells.append(min(nearby, key=lambda cell: (cell[0] - column) ** 2 + (cell[1] - row) ** 2))
                self.steps += 1
                if self.steps > _MOST_STEPS:
                    raise Unreadable(f"line {number}: the paths are longer than {_MOST_STEPS:,} hexes between them")
        drawn.lines.append((sort, cells))
        if rest.strip():
            self.job.leave_out("the labels of paths", rest.strip())
