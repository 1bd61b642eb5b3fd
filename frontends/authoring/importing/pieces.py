"""Writes a spreadsheet's rows as a family of pieces."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Family, Member
from scnc.compiler.tools.types import Type
from scnc.compiler.tools.words import BUILT_IN_COLUMNS, PIECE_FIELDS
from scnc.dsl.parser import RESERVED
from scnc.frontends.authoring.importing.job import Job, Unreadable
from scnc.frontends.authoring.importing.sheets import KIND_HEADINGS, Row, read_sheet
from scnc.frontends.authoring.writing import folded, is_name, quoted, words_of

_YES = ("yes", "y", "true", "x", "✓", "✔", "ja", "wahr", "oui", "vrai", "sí", "si", "verdadero")
_NO = ("no", "n", "false", "nein", "falsch", "non", "faux", "falso")
_BLANK = ("", "-", "--", "–", "—", "n/a", "#n/a", "na", "null")
_WHOLE = re.compile(r"([-+]?) ?([0-9]{1,15}|[0-9]{1,3}(?:[ '’][0-9]{3}){1,4})(?:[.,]0+)?")
_WITH_EXPONENT = re.compile(r"[-+]?[0-9]{1,15}(?:[.,][0-9]{1,15})?[eE][-+]?[0-9]{1,2}")
_AMBIGUOUS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_NOT_A_COLUMN = {*RESERVED, *PIECE_FIELDS, "var", "show", "secret"}


def write_pieces(text: str, name: str, job: Job) -> str:
    heading, rows = read_sheet(text, job)
    titles = list(map(folded, heading.cells))
    key = next((titles.index(title) for title in KIND_HEADINGS if title in titles), None)
    if key is None:
        key = next(place for place in range(len(titles)) if any(row.cells[place] for row in rows))
        job.notes.append(f"The kinds are named from the first column, {heading.cells[key] or 'which has no heading'}")
    rows = [row for row in rows if _is_a_piece(row, heading, key, job)]
    if not rows:
        raise Unreadable(f"no row under the heading names a kind of piece ({heading.shown[:80]})")
    family = job.existing(name, Family.role)
    family = family if isinstance(family, Family) else None
    table = _PieceTable(family, rows, job)
    if family:
        opening = f"extend {family.name}"
    else:
        family_name = job.name(Family.role, name)
        job.shared.append(family_name)
        opening = f"piece {family_name}"
    table.add_kinds(key)
    for place, title in enumerate(heading.cells):
        if place != key:
            table.add_column(place, title)
    lines = ["| " + " | ".join(cells) + " |" for cells in zip(*table.columns, strict=True)]
    return "\n".join([f"{opening} {{", *table.declarations, "", *lines, "}"])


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


def _number(cell: str) -> str | None:
    cell = unicodedata.normalize("NFKC", cell) if cell.lstrip("+-−").isdecimal() else cell
    cell = re.sub("^'|^=", "", cell).replace("−", "-").replace("–", "-")
    if _WITH_EXPONENT.fullmatch(cell):
        cell = f"{Decimal(cell.replace(',', '.')):f}"
        cell = cell.rstrip("0").rstrip(".") if "." in cell else cell
    match = _WHOLE.fullmatch(cell)
    return str(int(match[1] + re.sub("[^0-9]", "", match[2]))) if match else None


def _flag(cell: str) -> str | None:
    if cell.casefold() in (*_YES, "1"):
        return "yes"
    return "no" if cell.casefold() in (*_NO, "0") else None


class _PieceTable:
    def __init__(self, family: Family | None, rows: list[Row], job: Job) -> None:
        self.family, self.rows, self.job = family, rows, job
        self.columns: list[list[str]] = []  # Each with its heading first.
        self.declarations: list[str] = []
        self.known = dict(BUILT_IN_COLUMNS)
        if family:
            self.known |= {entry.name: entry.type for entry in family.attributes if entry.is_column}

    def add_kinds(self, key: int) -> None:
        known = {folded(kind.name): kind.name for kind in self.family.kinds} if self.family else {}
        names = [
            known.pop(folded(row.cells[key]), "") or self.job.new_name("kind", row.cells[key]) for row in self.rows
        ]
        self.columns.append(["kind", *names])
        for row in (row for row in self.rows if re.search(r"[^\w\s'’\u0300-\u1fff-]", row.cells[key])):
            self.job.leave_out("signs that a name cannot hold", f"line {row.line}: {row.cells[key]}")

    def add_column(self, place: int, title: str) -> None:
        cells = {row.line: row.cells[place] for row in self.rows if row.cells[place].casefold() not in _BLANK}
        if not words_of(title):
            for line, cell in cells.items():
                self.job.leave_out("cells in a column with no heading", f"line {line}: {cell}")
            return
        name = self._column_name(title)
        for row in (row for row in self.rows if row.line not in cells and words_of(row.cells[place])):
            self.job.leave_out("cells that say there is no value", f"line {row.line}: {row.cells[place]}")
        kind = self.known.get(name) or self._guess_type(name, cells)
        if name not in self.known:
            self.declarations.append(f"{name}: {kind}")
        if name == "symbol":  # A dash may be meant.
            cells = {row.line: row.cells[place] for row in self.rows if row.cells[place]}
        written = {
            line: self._written(cell, kind, f"line {line}: the {name} is {cell}") for line, cell in cells.items()
        }
        self.columns.append([name, *(written.get(row.line, "") for row in self.rows)])

    def _column_name(self, title: str) -> str:
        name = wanted = "_".join(words_of(title)).lower()
        name = next((known for known in self.known if folded(known) == folded(name)), name)
        stored = {entry.name for entry in self.family.attributes if not entry.is_column} if self.family else set()
        if not is_name(name) or name in _NOT_A_COLUMN or name in stored:
            name = f"its_{name}"
        stem, taken, count = name, {column[0] for column in self.columns}, 1
        while name in taken:
            count += 1
            name = f"{stem}_{count}"
        if folded(name) != folded(wanted):
            self.job.notes.append(f"The column {title} is called {name}, since {wanted} cannot be used")
        return name

    def _guess_type(self, name: str, cells: dict[int, str]) -> Type:
        others = {line: cell for line, cell in cells.items() if _number(cell) is None}
        if not others:
            return types.NUMBER
        if all(map(_flag, cells.values())) and not any(cell.isdigit() for cell in cells.values()):
            return types.FLAG
        if len(others) < len(cells) or any(re.fullmatch(r"[-+]?[0-9]*[.,][0-9]+", cell) for cell in others.values()):
            line, cell = next(iter(others.items()))
            self.job.notes.append(
                f"The column {name} is kept as text, since {cell} in line {line} is not a whole number"
            )
        return types.TEXT

    def _written(self, cell: str, kind: Type, fact: str) -> str:
        if kind.item is not None:
            parts = filter(None, re.split(r"\s*[,;/]\s*", cell)) if kind.is_list else [cell]
            return ", ".join(self._written(part, kind.item, fact) for part in parts)
        if kind == types.NUMBER and _AMBIGUOUS.fullmatch(cell):
            raise Unreadable(f"{fact}, which could be thousands or a fraction. Write it with digits alone")
        writers: dict[Type, Callable[[str], str | None]] = {
            types.NUMBER: _number,
            types.FLAG: _flag,
            types.TEXT: quoted,
        }
        written = writers[kind](cell) if kind in writers else self._member(cell, kind)
        if written is None:
            raise Unreadable(f"{fact}, but {'a whole number' if kind == types.NUMBER else kind.spoken()} is needed")
        return written

    def _member(self, cell: str, kind: Type) -> str | None:
        members = (known for known in self.job.known.values() if isinstance(known, Member))
        return next((m.name for m in members if types.accepts(kind, m.type) and folded(m.name) == folded(cell)), None)
