"""Writes a spreadsheet's rows as a family of pieces: its kinds, or an order of battle."""

import re
from collections import Counter

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Family
from scnc.compiler.tools.words import BUILT_IN_COLUMNS, PIECE_FIELDS
from scnc.frontends.authoring.importing.cells import number
from scnc.frontends.authoring.importing.columns import Column, columns_of, fold_back_rows, take, with_backs
from scnc.frontends.authoring.importing.deployment import take_sides, take_starts
from scnc.frontends.authoring.importing.job import Job, Unreadable
from scnc.frontends.authoring.importing.sheets import KIND_HEADINGS, Row, Sheet
from scnc.frontends.authoring.importing.tables import Table
from scnc.frontends.authoring.writing import folded, quoted, titled, words_of

_COUNT_HEADINGS = ("counters", "count", "copies", "quantity", "qty")
_MOST_COPIES, _MOST_SHOWN = 200, 3


def write_pieces(sheet: Sheet, name: str, as_units: bool | None, job: Job) -> str:
    """Unless `as_units` says, a sheet that gives sides is an order of battle."""
    key = _naming_place(sheet, job)
    sheet = Sheet(sheet.heading, [row for row in sheet.rows if _is_a_piece(row, sheet.heading, key, job)])
    if not sheet.rows:
        raise Unreadable(f"no row under the heading names a kind of piece ({sheet.heading.shown[:80]})")
    columns = columns_of(sheet)
    names = columns.pop(key)
    fold_back_rows(columns, names)
    sides = take_sides(columns, list(names.fronts), job) if as_units is not False else {}
    family = job.existing(name, Family.role)
    family = family if isinstance(family, Family) else None
    if family:
        opening = f"extend {family.name}"
    else:
        job.shared.append(job.name(Family.role, name))
        opening = f"piece {job.shared[-1]}"
    if sides or as_units:
        return _order_of_battle(opening, family, names, sides, columns, job)
    table = _table(family, names, job)
    table.columns["kind"] = _kinds(family, names, job)
    table.add_all(with_backs(columns, job))
    return table.text(opening)


def _naming_place(sheet: Sheet, job: Job) -> int:
    place = sheet.place_of(KIND_HEADINGS)
    if place is not None:
        return place
    columns = columns_of(sheet)
    others = list(columns)
    take_sides(others, [row.line for row in sheet.rows], Job(job.model))
    place = next((place for place, column in enumerate(columns) if column.fronts and column in others), 0)
    job.notes.append(f"The pieces are named from the column {columns[place].title or 'that has no heading'}")
    return place


def _is_a_piece(row: Row, heading: Row, key: int, job: Job) -> bool:
    if list(map(folded, row.cells)) == list(map(folded, heading.cells)):
        job.leave_out("the heading, where it is repeated", f"line {row.line}")
    elif not words_of(row.cells[key]):
        job.leave_out("rows that name no kind", row.shown)
    elif folded(row.cells[key]) in ("total", "totals", "sum", "grandtotal"):
        job.leave_out("totals", row.shown)
    elif len(row.filled) == 1 and len(heading.filled) > 2:
        job.leave_out("rows with a name and no values", row.shown)
    else:
        return True
    return False


def _table(family: Family | None, names: Column, job: Job) -> Table:
    attributes = family.attributes if family else []
    known = BUILT_IN_COLUMNS | {entry.name: entry.type for entry in attributes if entry.is_column}
    stored = {entry.name for entry in attributes if not entry.is_column}
    return Table(list(names.fronts), known, {*PIECE_FIELDS, *stored}, job)


def _kinds(family: Family | None, names: Column, job: Job) -> dict[int, str]:
    known = {folded(kind.name): kind.name for kind in family.kinds} if family else {}
    return {
        line: known.pop(folded(words), "") or _with_title(job.new_name("kind", words), words)
        for line, words in names.fronts.items()
    }


def _with_title(name: str, words: str) -> str:
    """Players see `HeavyCavalry` with its space, so a title is needed only for what the name has lost."""
    return name if folded(name) == folded(words) and re.fullmatch(r"[\w ]+", words) else titled(name, words)


def _order_of_battle(
    opening: str, family: Family | None, names: Column, sides: dict[int, str], columns: list[Column], job: Job
) -> str:
    counts = _counts(take(columns, _COUNT_HEADINGS), names)
    starts = take_starts(columns, list(names.fronts), job)
    table = _table(family, names, job)
    table.barred |= {"unit", "side", "starts"}
    table.columns = {"unit": names.fronts} | ({"side": sides} if sides else {})
    table.add_all(with_backs(columns, job))
    if starts:
        table.columns["starts"] = starts
    # A row for each counter. From here on they go by their places, since copies share a line.
    lines = [line for line in table.lines for _ in range(counts[line])]
    table.lines = list(range(len(lines)))
    table.columns = {
        name: {at: cells.get(lines[at], "") for at in table.lines} for name, cells in table.columns.items()
    }
    table.columns["unit"] = dict(enumerate(_units([(sides.get(line, ""), names.fronts[line]) for line in lines], job)))
    shown = [name for name, kind in table.declared.items() if kind == types.NUMBER][:_MOST_SHOWN]
    text = table.text(opening, *([f"show {', '.join(shown)}"] if shown and not family else []))
    players = [side for side in dict.fromkeys(sides.values()) if side not in job.known]
    return f"players {', '.join(players)}\n\n{text}" if players else text


def _counts(column: Column | None, names: Column) -> dict[int, int]:
    counts = dict.fromkeys(names.fronts, 1)
    for line, cell in column.values.items() if column else ():
        counts[line] = int(number(cell) or -1)
        if not 0 <= counts[line] <= _MOST_COPIES:
            raise Unreadable(f"line {line}: the count is {cell}, but a whole number up to {_MOST_COPIES} is needed")
    return counts


def _units(units: list[tuple[str, str]], job: Job) -> list[str]:
    """The first cell of each. Copies are numbered, and a title that two sides share gets a name to be typed by."""
    copies, seen = Counter(units), Counter[tuple[str, str]]()
    numbered = []
    for side, title in units:
        seen[side, title] += 1
        numbered.append((side, f"{title} {seen[side, title]}" if copies[side, title] > 1 else title))
    shared = Counter(folded(title) for _, title in numbered)
    return [
        titled(job.new_name("kind", f"{side} {title}"), title) if shared[folded(title)] > 1 else quoted(title)
        for side, title in numbered
    ]
