"""Writes lists of spaces and of the edges between them as a board of boxes."""

import json
import re
from typing import NamedTuple

from scnc.compiler.tools.words import PIECE_FIELDS
from scnc.frontends.authoring.importing.cells import flag
from scnc.frontends.authoring.importing.columns import Column, columns_of, take
from scnc.frontends.authoring.importing.features import Features
from scnc.frontends.authoring.importing.job import Job, Unreadable, listed
from scnc.frontends.authoring.importing.sheets import Row, Sheet, tidy_row
from scnc.frontends.authoring.importing.tables import Table
from scnc.frontends.authoring.writing import folded, titled, words_of
from scnc.runtime.records import Json

_NOUNS = ("space", "area", "territory", "province", "city", "place", "location", "node", "region")
_NAMES = ("name", "label", "title", *_NOUNS, *(f"{noun}name" for noun in _NOUNS), "id")
_NEIGHBOURS = ("neighbours", "neighbors", "adjacent", "adjacentto", "adjacency", "connections", "borders", "links")
_ENDS = [("from", "to"), ("source", "target"), ("origin", "destination"), ("a", "b")]
_ENDS += [(noun + one, noun + other) for noun in _NOUNS for one, other in ("12", "ab")]
_SORTS = ("terrain", "type", "kind", "class")
_LISTS_OF_SPACES = ("spaces", "nodes", "areas", "territories", "provinces", "cities", "locations")
_LISTS_OF_EDGES = ("edges", "links", "connections", "routes", "borders")
_PLACES_OWN = {*PIECE_FIELDS, "place", "terrain", "elevation", "region", "layer", "column", "row"}
_WIDEST = 1000


class _Edge(NamedTuple):
    start: str
    end: str
    sort: str
    is_one_way: bool


def lists_edges(sheet: Sheet) -> bool:
    return _ends(sheet) is not None


def lists_neighbours(sheet: Sheet) -> bool:
    return sheet.place_of(_NEIGHBOURS) is not None


def _ends(sheet: Sheet) -> tuple[str, str] | None:
    """`A` and `B` are ends only as the first two columns, since a unit may have such factors."""
    titles = [folded(title) for title in sheet.heading.filled]
    fitting = (ends for ends in _ENDS if set(ends) <= set(titles[:2] if ends == ("a", "b") else titles))
    return next(fitting, None)


def sheets_of_json(document: Json) -> list[Sheet]:
    """The spaces and the edges of a graph such as {"nodes": [...], "links": [...]}, or nothing if it is none."""
    sheets = []
    for keys in (_LISTS_OF_SPACES, _LISTS_OF_EDGES):
        items: list[object] | Json = next(
            (document[key] for key in keys if isinstance(document.get(key), list | dict)), []
        )
        if isinstance(items, dict):
            items = [
                {"id": key} | (item if isinstance(item, dict) else {"neighbours": item}) for key, item in items.items()
            ]
        if records := list(map(_record, items)):
            titles = list(dict.fromkeys(title for record in records for title in record))
            rows = [
                tidy_row(line, (_text(record.get(title)) for title in titles)) for line, record in enumerate(records, 1)
            ]
            sheets.append(Sheet(Row(0, titles), rows))
    return sheets if any(lists_edges(sheet) or lists_neighbours(sheet) for sheet in sheets) else []


def _record(item: object) -> dict[str, object]:
    if isinstance(item, list):
        return dict(zip(("from", "to", "type"), item, strict=False))
    return item if isinstance(item, dict) else {"name": item}


def _text(value: object) -> str:
    if isinstance(value, list):
        return ";".join(map(_text, value))
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def write_boxes(spaces: Sheet | None, edges: Sheet | None, name: str, job: Job) -> str:
    board = _Board(job)
    if spaces:
        board.read_spaces(spaces)
    if edges:
        board.read_edges(edges)
    return board.text(name)


class _Board:
    def __init__(self, job: Job) -> None:
        self.job, self.features = job, Features(job)
        self.names: dict[str, str] = {}  # By the folded words or the id that the lists use.
        self.boxes: dict[str, str] = {}  # Each one's line.
        self.edges: list[_Edge] = []
        self.places = ""
        self.are_listed = False

    def read_spaces(self, sheet: Sheet) -> None:
        columns = columns_of(sheet)
        titles = take(columns, _NAMES) or columns.pop(0)
        ids, neighbours, terrains = (take(columns, titles) for titles in (("id", "key", "code"), _NEIGHBOURS, _SORTS))
        positions = _positions(columns)
        names = {}
        for line, words in titles.fronts.items():
            own_id = ids.fronts.get(line, words) if ids else words
            if folded(own_id) in self.names:
                raise Unreadable(f"line {line}: the space {own_id} is listed twice")
            names[line] = name = self._add(words)
            self.names[folded(own_id)] = name
            if terrains and line in terrains.values:
                self.boxes[name] += f": {self._feature('terrain', terrains.fronts[line])}"
            if line in positions:
                self.boxes[name] += " at {}, {}".format(*positions[line])
        self.are_listed = True
        if neighbours:
            self._read_neighbours(neighbours, names)
        if columns := [column for column in columns if column.values]:
            table = Table(list(names), {}, _PLACES_OWN, self.job)
            table.columns["place"] = names
            table.add_all(columns)
            self.job.shared.append(self.job.new_name("list", "Places"))
            self.places = table.text(f"places {self.job.shared[-1]}")

    def _feature(self, role: str, words: str) -> str:
        """Cells are typed by hand, so `Road.` and `road` are one thing."""
        return self.features.named(role, " ".join(words_of(words)).lower())

    def _add(self, words: str) -> str:
        name = self.job.new_name("box", words)
        self.names.setdefault(folded(words), name)
        self.boxes[name] = f"box {titled(name, words)}"
        return name

    def _find(self, words: str, line: int) -> str:
        if folded(words) in self.names:
            return self.names[folded(words)]
        if self.are_listed:
            raise Unreadable(f"line {line}: {words} is not in the list of spaces")
        return self._add(words)

    def _read_neighbours(self, column: Column, names: dict[int, str]) -> None:
        pairs = [
            (names[line], self._find(words, line))
            for line, cell in column.values.items()
            for words in self._parts(cell)
            if line in names
        ]
        self.edges += (_Edge(start, end, "", False) for start, end in pairs)
        known = set(pairs)
        unanswered = [f"{start} and {end}" for start, end in pairs if (end, start) not in known]
        if unanswered and len(unanswered) < len(pairs):
            self.job.notes.append(f"These are joined both ways, though only one lists the other: {listed(unanswered)}")

    def _parts(self, cell: str) -> list[str]:
        parts = [cell] if folded(cell) in self.names else re.split("[;|]" if re.search("[;|]", cell) else "[,/]", cell)
        if (
            len(parts) == 1
            and folded(cell) not in self.names
            and all(folded(word) in self.names for word in cell.split())
        ):
            parts = cell.split()
        return [part.strip() for part in parts if folded(part)]

    def read_edges(self, sheet: Sheet) -> None:
        columns = columns_of(sheet)
        starts, ends = (take(columns, (title,)) for title in _ends(sheet) or ("", ""))
        if starts is None or ends is None:
            raise Unreadable(f"the list of edges needs the headings from and to ({sheet.heading.shown[:80]})")
        sorts, one_way = (take(columns, titles) or Column("", {}) for titles in (_SORTS, ("oneway", "directed")))
        for row in sheet.rows:
            if row.line not in starts.fronts or row.line not in ends.fronts:
                self.job.leave_out("edges with only one end", row.shown)
                continue
            start, end = (self._find(column.fronts[row.line], row.line) for column in (starts, ends))
            is_one_way = flag(one_way.fronts.get(row.line, "")) == "yes"
            self.edges.append(_Edge(start, end, sorts.values.get(row.line, ""), is_one_way))
        if unused := [column.title or "one with no heading" for column in columns if column.values]:
            self.job.leave_out("columns of the edges", *unused)

    def text(self, name: str) -> str:
        if not self.boxes:
            raise Unreadable("it lists no spaces")
        links: dict[object, str] = {}
        for start, end, sort, is_one_way in self.edges:
            if start == end:
                self.job.leave_out("edges from a space to itself", start)
                continue
            passage = self._feature("passage", sort or "border")
            same = (passage, (start, end) if is_one_way else frozenset((start, end)))
            links.setdefault(same, f"link {passage}: {start} {'->' if is_one_way else '<->'} {end}")
        board = [f"board {self.job.new_name('board', name)} boxes {{", *self.boxes.values(), "", *links.values(), "}"]
        return "\n\n".join(filter(None, [self.features.declarations(), "\n".join(board), self.places]))


def _positions(columns: list[Column]) -> dict[int, tuple[int, int]]:
    """Takes the columns that place the spaces, if it can read them. They are scaled to whole numbers from 0."""
    across, down = (take(list(columns), titles) for titles in (("x", "longitude", "lon"), ("y", "latitude", "lat")))
    if across is None or down is None:
        return {}
    southward = 1 if folded(down.title) == "y" else -1
    try:
        points = {
            line: (float(x.replace(",", ".")), southward * float(down.values[line].replace(",", ".")))
            for line, x in across.values.items()
        }
        left, top = (min(axis) for axis in zip(*points.values(), strict=True))
        spread = max(max(x - left, y - top) for x, y in points.values())
        are_whole = all(value.is_integer() for point in points.values() for value in point)
        scale = 1 if (are_whole and spread <= _WIDEST) or not spread else _WIDEST / spread
        positions = {line: (round((x - left) * scale), round((y - top) * scale)) for line, (x, y) in points.items()}
    except (KeyError, ValueError, OverflowError):
        return {}
    columns[:] = [column for column in columns if column is not across and column is not down]
    return positions
