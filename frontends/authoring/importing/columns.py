"""A sheet's columns of values, with the back of each counter joined to its front."""

import re

import attrs

from scnc.frontends.authoring.importing.cells import BLANK, flag, number
from scnc.frontends.authoring.importing.job import Job
from scnc.frontends.authoring.importing.sheets import BACK_WORDS, Sheet
from scnc.frontends.authoring.writing import folded, words_of

_FRONT_WORDS = ("front", "full")
_TWO_SIDES = re.compile(r"([0-9]+) ?(?:/ ?([0-9]+)|\(([0-9]+)\))")
_BETWEEN_FACTORS = re.compile(r" ?[-/–] ?")


@attrs.define
class Column:
    """`fronts` and `backs` hold the cells that are not empty, by their lines."""

    title: str
    fronts: dict[int, str]
    backs: dict[int, str] = attrs.Factory(dict)

    @property
    def values(self) -> dict[int, str]:
        return {line: cell for line, cell in self.fronts.items() if cell.casefold() not in BLANK}


def columns_of(sheet: Sheet) -> list[Column]:
    return [
        Column(title, {row.line: row.cells[place] for row in sheet.rows if row.cells[place]})
        for place, title in enumerate(sheet.heading.cells)
    ]


def take(columns: list[Column], titles: tuple[str, ...]) -> Column | None:
    """Removes and gives the column with the first of these headings that there is."""
    found = next((column for title in titles for column in columns if folded(column.title) == title), None)
    if found:
        columns[:] = [column for column in columns if column is not found]
    return found


def with_backs(columns: list[Column], job: Job) -> list[Column]:
    columns = [part for column in _join_backs(columns) for part in _factors(column)]
    columns = _join_backs(columns)  # A back may be that of one factor alone.
    for column in columns:
        _split_sides(column, job)
    if backed := [column.title for column in columns if column.backs]:
        job.notes.append(f"The backs of the counters are a second step, with their own {', '.join(backed)}")
    return columns


def _join_backs(columns: list[Column]) -> list[Column]:
    """A back's column says so in its heading, or repeats a heading after a column that is only called `back`."""
    fronts: dict[str, Column] = {}
    kept: list[Column] = []
    divider: Column | None = None
    for column in columns:
        words = [word.casefold() for word in words_of(re.sub("(?<=[a-z])(?=[A-Z])", " ", column.title))]
        plain = [word for word in words if word not in (*BACK_WORDS, *_FRONT_WORDS, "side")]
        is_back = any(word in BACK_WORDS for word in words)
        front = fronts.get("".join(plain))
        if is_back and not plain:
            divider = column
        if front is None or not (is_back or divider) or not plain:
            fronts.setdefault("".join(plain), column)
            kept.append(column)
            continue
        one_sided = [line for line, cell in divider.fronts.items() if flag(cell) == "no"] if divider else []
        front.backs = {line: cell for line, cell in column.values.items() if line not in one_sided}
        front.title = " ".join(word for word in front.title.split() if folded(word) not in _FRONT_WORDS) or front.title
        kept = [other for other in kept if other is not divider]
    return kept


def _factors(column: Column) -> list[Column]:
    """`4-3-6` under `attack-defence-move` is three columns."""
    titles = _BETWEEN_FACTORS.split(column.title)
    fronts, backs = (
        {line: _BETWEEN_FACTORS.split(cell) for line, cell in cells.items()} for cells in (column.values, column.backs)
    )
    factors = [*fronts.values(), *backs.values()]
    if (
        len(titles) < 2
        or not fronts
        or not all(len(each) == len(titles) and all(map(number, each)) for each in factors)
    ):
        return [column]
    return [
        Column(title, *({line: each[place] for line, each in side.items()} for side in (fronts, backs)))
        for place, title in enumerate(titles)
    ]


def _split_sides(column: Column, job: Job) -> None:
    """`8/4` and `8 (4)` among numbers are a front and a lower back. `1/2` is not."""
    pairs = {line: match for line, cell in column.values.items() if (match := _TWO_SIDES.fullmatch(cell))}
    sides = {line: (match[1], match[2] or match[3]) for line, match in pairs.items()}
    are_numbers = all(number(cell) for line, cell in column.values.items() if line not in sides)
    if sides and are_numbers and all(int(front[:15]) >= int(back[:15]) for front, back in sides.values()):
        line, match = next(iter(pairs.items()))
        job.notes.append(f"In the column {column.title}, {match[0]} in line {line} is taken as a front and a back")
        for line, (front, back) in sides.items():
            column.fronts[line], column.backs[line] = front, back


def fold_back_rows(columns: list[Column], names: Column) -> None:
    """Where a column says `front` or `back`, a back's row joins the front above it of the same name."""
    faces = next((column for column in columns if _says_faces(column)), None)
    if faces is None:
        return
    columns[:] = [column for column in columns if column is not faces]
    front_of: dict[str, int] = {}
    for line, name in list(names.fronts.items()):
        if folded(faces.fronts.get(line, "")) not in BACK_WORDS or name not in front_of:
            front_of[name] = line
            continue
        del names.fronts[line]
        for column in columns:
            back = column.fronts.pop(line, "")
            if number(back) or flag(back):
                column.backs[front_of[name]] = back


def _says_faces(column: Column) -> bool:
    words = set(map(folded, column.fronts.values()))
    return words <= {*BACK_WORDS, *_FRONT_WORDS} and not words.isdisjoint(BACK_WORDS)
