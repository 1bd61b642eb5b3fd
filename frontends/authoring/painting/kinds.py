"""Makes a new kind of piece, as a row in the table of one that it is like."""

import attrs

from scnc.compiler.tools.model import Family, Member, Model
from scnc.compiler.tools.types import NUMBER, PLAYER, TEXT, UNKNOWN
from scnc.dsl import syntax
from scnc.frontends.authoring.painting import lines, strokes, tables
from scnc.frontends.authoring.painting.canvas import Canvas, Refusal, is_shipped
from scnc.frontends.authoring.painting.links import end_of_the_maps
from scnc.frontends.authoring.painting.tables import Field, Part
from scnc.frontends.authoring.writing import capitalised, is_name, quoted
from scnc.frontends.drawing.counters import ARMS
from scnc.runtime.records import Json

_BUILT_IN = {"symbol": TEXT, "picture": TEXT, "side": PLAYER, "steps": NUMBER, "figures": NUMBER, "counters": NUMBER}


@attrs.frozen
class _Pattern:
    """The row that a new kind starts from. A family with no table yet has none."""

    family: Family
    part: Part | None = None
    row: syntax.Row | None = None

    @property
    def fields(self) -> list[Field]:
        """Where a named unit starts is left for the map to say."""
        declared = {one.name: Field(one.name, one.type, one.label.text) for one in self.family.attributes}
        if self.part is None or self.row is None:
            columns = (one.name for one in self.family.attributes if one.is_column and one.node)
            return list(({name: declared[name] for name in columns} | {"symbol": Field("symbol", TEXT)}).values())
        cells = list(self.part.cells(self.row).items())[1:]
        return [
            (declared.get(name) or Field(name, _BUILT_IN.get(name, UNKNOWN))).holding(cell)
            for name, cell in cells
            if name != "starts" or name in declared
        ]


def _pattern(model: Model, like: str) -> _Pattern | None:
    """None if the kind must be a family of its own, since no table could take it."""
    families = [one for one in model.families if model.main.visible.get(one.name) is one and not one.is_deck]
    rows = [
        (kind.name, _Pattern(family, part, row))
        for family in families
        for part in tables.parts_of(model, family)
        for row in part.table[1:]
        if isinstance(kind := part.module.declared.get(row), Member) and part.module is not model.companion
    ]
    alike = [pattern for name, pattern in rows if name == like]
    if alike or any(family.name == like for family in families):
        return next(iter(alike), None)
    unused = (family for family in families if not (family.kinds or family.sole_kind))
    with_columns = [_Pattern(family) for family in unused if any(one.is_column for one in family.attributes)]
    return next(iter(with_columns or [pattern for _, pattern in rows]), None)


def kind_form(model: Model, like: str) -> Json:
    pattern = _pattern(model, like)
    fields = [field.to_json(model) for field in pattern.fields] if pattern else []
    return {"fields": [field | {"suggestions": list(ARMS)} if field["name"] == "symbol" else field for field in fields]}


def add_kind(canvas: Canvas, stroke: strokes.NewKind) -> None:
    model, pattern = canvas.model, _pattern(canvas.model, stroke.like)
    if pattern is None:
        above = [end_of_the_maps(model.main), *model.main.declarations(syntax.Family)][-1]
        canvas.edit(lines.after(above, f"piece {canvas.new_name(stroke.words)} {{ }}", apart=True))
        return
    part, fields = pattern.part, pattern.fields
    cells = {part.headings[0] if part else "kind": _first_cell(canvas, stroke.words)}
    cells |= {field.name: field.text for field in fields} | tables.changed_cells(fields, stroke.cells)
    if part and not is_shipped(part.module):
        tables.add_row(canvas, part, cells)
    else:
        tables.add_table(canvas, f"extend {pattern.family.name}", cells, tables.parts_of(model, pattern.family))


def _first_cell(canvas: Canvas, words: str) -> str:
    """The checker makes a name of a title in quotes. A second row for a name would amend the first."""
    words, name = " ".join(words.split()), capitalised(words)
    if not name:
        raise Refusal("A name needs at least one letter", field="words")
    canvas.insist_free(name)
    return name if is_name(name) and name.isalpha() and name.casefold() == words.casefold() else quoted(words)
