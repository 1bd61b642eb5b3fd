"""Gives a new terrain, hexside or mark a row in each chart that lists them down its side."""

import itertools
from collections.abc import Iterator

import attrs

from scnc.compiler.tools.model import Model, Value
from scnc.compiler.tools.types import TERRAIN
from scnc.dsl import syntax
from scnc.frontends.authoring.painting import strokes, tables
from scnc.frontends.authoring.painting.canvas import Canvas, Refusal
from scnc.frontends.authoring.painting.tables import Field, Part
from scnc.frontends.drawing.svg import spaced
from scnc.runtime.records import Json

_ANY = "any"


@attrs.frozen
class _Chart:
    table: Value
    parts: list[Part]

    @property
    def key(self) -> str:
        return self.table.parameters[0][0]

    @property
    def is_one_column(self) -> bool:
        return len(self.table.parameters) == 1

    def columns(self, part: Part) -> list[list[str]]:
        """What each heading covers, as in `| foot, horse |`. A lone column is the same one, whatever it is headed."""
        if self.is_one_column:
            return [self.parts[0].headings[1:]]
        return [[tables.words_in([entry]) for entry in cell] for cell in part.table[0].cells[1:]]

    def fields(self, like: str) -> list[Field]:
        """With the figures of another terrain, or else those for any."""
        names = dict.fromkeys(name for part in self.parts for column in self.columns(part) for name in column)
        named = [name for name in names if name != _ANY] or [_ANY]
        return [Field(name, self.table.type).holding(next(self._cells(like, name), ())) for name in named]

    def labels(self, model: Model) -> dict[str, str]:
        """Of the columns, where they are the members of an enumeration."""
        enum = None if self.is_one_column else model.enums.get(self.table.parameters[1][1].name)
        return {member.name: member.label.text for member in enum.members} if enum else {}

    def named_values(self, model: Model) -> list[Value]:
        """Those that its cells give in place of a figure, and that the scenario can name too."""
        cells = (cell for part in self.parts for row in part.table[1:] for cell in row.cells[1:])
        named = map(model.main.visible.get, dict.fromkeys(map(tables.words_in, cells)))
        return [value for value in named if isinstance(value, Value)]

    def example(self, field: Field) -> str:
        """A heading alone may not tell what its figures mean."""
        terrains = (key for part in self.parts for row in part.table[1:] for key in _keys(row) if key != _ANY)
        cells = ((terrain, tables.words_in(next(self._cells(terrain, field.name), ()))) for terrain in terrains)
        return next((f"{spaced(terrain)}: {words}" for terrain, words in cells if words not in ("", field.text)), "")

    def _cells(self, terrain: str, column: str) -> Iterator[tuple[syntax.Expr, ...]]:
        for part in reversed(self.parts):
            for row in part.table[1:]:
                if not {terrain, _ANY}.isdisjoint(_keys(row)):
                    cells = zip(self.columns(part), row.cells[1:], strict=False)
                    yield from (cell for names, cell in cells if column in names or _ANY in names)


def _keys(row: syntax.Row) -> list[str]:
    return [(entry.key if isinstance(entry, syntax.Titled) else entry).span.text for entry in row.cells[0]]


def _charts(model: Model) -> Iterator[_Chart]:
    """Those with no other key down the side."""
    for table in model.values:
        if isinstance(table.node, syntax.Table) and model.main.visible.get(table.name) is table:
            names, types = [name for name, _ in table.parameters], [kind for _, kind in table.parameters]
            parts = [part for part in tables.parts_of(model, table) if part.module is not model.companion]
            is_across = len(names) == 2 and all(part.headings[:2] != names for part in parts)
            if parts and types[:1] == [TERRAIN] and (len(names) == 1 or is_across):
                yield _Chart(table, parts)


def chart_forms(model: Model, like: str) -> list[Json]:
    return [_form(model, chart, like) for chart in _charts(model)]


def _form(model: Model, chart: _Chart, like: str) -> Json:
    labels = chart.labels(model)
    return {
        "name": chart.table.name,
        "title": chart.table.label.text or spaced(chart.table.name),
        "fields": [
            field.to_json(model) | {"label": labels.get(field.name, ""), "example": chart.example(field)}
            for field in chart.fields(like)
        ],
        "named": [{"name": value.name, "words": _explained(value)} for value in chart.named_values(model)],
    }


def _explained(value: Value) -> str:
    """By its label, or else by a note on it."""
    notes = value.module.declarations(syntax.Note)
    about = (note for note in notes if any(subject.text == value.name for subject in note.subjects or ()))
    return value.label.text or next((note.label.words.text for note in about), "")


def add_to_chart(canvas: Canvas, name: str, row: strokes.Row) -> None:
    """The chart gains no column, since its blanks would overrule the rows of the rule sets."""
    chart = next((chart for chart in _charts(canvas.model) if chart.table.name == row.table), None)
    if chart is None:
        raise Refusal(f"There is no chart called {row.table}")
    fields = chart.fields(name)
    changed = tables.changed_cells(fields, row.cells)
    cells = {field.name: field.text for field in fields} | changed
    last = chart.parts[-1]
    columns = [column[0] for column in chart.columns(last) if len(column) == 1]
    is_room = len(columns) == len(last.headings) - 1 and changed.keys() <= set(columns) <= cells.keys()
    if last.module is canvas.model.main and is_room:
        heading, *rows = last.table
        above = [heading, *itertools.takewhile(lambda row: _ANY not in _keys(row), rows)][-1]
        own = dict(zip(last.headings, [name, *map(cells.__getitem__, columns)], strict=True))
        tables.add_row(canvas, last, own, below=above)
    else:
        tables.add_table(canvas, f"extend {row.table}", {chart.key: name} | cells, chart.parts)
