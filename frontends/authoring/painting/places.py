"""Names a space, and lists it in tables of places, such as the objectives."""

import itertools
from collections.abc import Iterable, Iterator

import attrs

from scnc.compiler.tools.maps import fixed_spaces, only_names
from scnc.compiler.tools.model import Model, Places
from scnc.compiler.tools.types import PLAYER
from scnc.dsl import syntax
from scnc.frontends.authoring.painting import lines, strokes, tables
from scnc.frontends.authoring.painting.canvas import Canvas, Refusal, is_shipped
from scnc.frontends.authoring.painting.tables import Field, Part
from scnc.frontends.authoring.writing import quoted
from scnc.frontends.drawing.svg import spaced
from scnc.runtime.records import Json


@attrs.frozen
class _Listing:
    """An entry in the first cell of a row, which covers a space."""

    part: Part
    row: syntax.Row
    entry: syntax.Expr
    key: syntax.Expr
    is_alone: bool  # Whether it covers no other.

    @property
    def others(self) -> list[syntax.Expr]:
        return [entry for entry in self.row.cells[0] if entry is not self.entry]


def _listings(model: Model, places: Places, space: int) -> Iterator[_Listing]:
    for part in tables.parts_of(model, places) if space in places.titles else ():
        for row in part.table[1:]:
            for entry in row.cells[0]:
                key = entry.key if isinstance(entry, syntax.Titled) else entry
                if space in (spaces := fixed_spaces(model, part.module, key) or []):
                    yield _Listing(part, row, entry, key, len(spaces) == 1)


def rows_listing(model: Model, space: int) -> Iterator[tuple[Places, syntax.Row]]:
    return ((places, one.row) for places in model.box.places for one in _listings(model, places, space))


def _tables(model: Model) -> list[Places]:
    return [places for places in model.box.places if model.main.visible.get(places.name) is places]


def title_of(places: Places) -> str:
    return places.label.text or spaced(places.name)


def _title(listed_in: Iterable[Places], space: int) -> str:
    return next(filter(None, (places.titles.get(space) for places in listed_in)), "")


def _fields(model: Model, places: Places, space: int) -> list[Field]:
    """With what the space has in the table, or else with what it would have."""
    declared = (member for part in tables.blocks_of(model, places) for member in part.node.members)
    columns = {column.name.text: column for column in declared if isinstance(column, syntax.Column)}
    fields = {}
    for name, column in places.columns.items():
        label, default = columns[name].label, columns[name].default
        fields[name] = Field(name, column.value.type, label.words.text if label else "")
        fields[name] = fields[name].holding([default] if default else [])
    if places.rule is None:
        fields["holder"] = Field("holder", PLAYER, "Who holds it at the start")
    for listing in _listings(model, places, space):
        cells = listing.part.cells(listing.row)
        fields |= {name: field.holding(cells[name]) for name, field in fields.items() if cells.get(name)}
    return list(fields.values())


def place_form(model: Model, space: int) -> Json:
    """What a designer is asked about a space, with the answers as they stand."""
    return {
        "title": _title(_tables(model), space),
        "tables": [
            {
                "name": places.name,
                "title": title_of(places),
                "is_listed": space in places.titles,
                "fields": [field.to_json(model) for field in _fields(model, places, space)],
            }
            for places in _tables(model)
            if not only_names(model, places)
        ],
    }


def set_place(canvas: Canvas, stroke: strokes.Place) -> None:
    model, space, title = canvas.model, canvas.space(stroke.at), " ".join(stroke.title.split())
    wanted = {row.table: row.cells for row in stroke.rows}
    if unknown := wanted.keys() - {places.name for places in _tables(model)}:
        raise Refusal(f"There is no table of places called {min(unknown)}")
    if title and not wanted:
        names = [places for places in _tables(model) if only_names(model, places)]
        if names:
            wanted[next((places for places in names if space in places.titles), names[-1]).name] = ()
        else:
            _start_names(canvas, f"{model.geometry.name(space)} {quoted(title)}")
    # If the title goes with a row that is struck out, those that stay must take it up.
    is_renamed = title != _title((places for places in _tables(model) if places.name in wanted), space)
    for places in _tables(model):
        if places.name in wanted:
            _list(canvas, places, space, title, wanted[places.name], is_renamed)
        else:
            for listing in _listings(model, places, space):
                _strike_out(canvas, places, listing, space)


def _start_names(canvas: Canvas, place: str) -> None:
    names = itertools.chain(["PlaceNames"], (f"PlaceNames_{number}" for number in itertools.count(2)))
    name = next(name for name in names if name not in canvas.model.main.visible)
    tables.add_table(canvas, f"places {name}", {"place": place}, first=["held by nobody", ""])


def _list(canvas: Canvas, places: Places, space: int, title: str, typed: strokes.Cells, is_renamed: bool) -> None:
    model, listings = canvas.model, list(_listings(canvas.model, places, space))
    fields = _fields(model, places, space)
    changed = tables.changed_cells(fields, typed)
    key = lines.words(listings[-1].key) if listings else model.geometry.name(space)
    place = f"{key} {quoted(title)}" if title else key
    if listings:
        for earlier in listings[:-1]:
            if is_renamed and isinstance(earlier.entry, syntax.Titled):
                _relist(canvas, earlier, space, {"place": place})
        if is_renamed or changed:
            place = place if is_renamed else lines.words(listings[-1].entry)
            _relist(canvas, listings[-1], space, {"place": place} | changed)
        return
    cells = {"place": place} | {field.name: field.text for field in fields} | changed
    parts = tables.parts_of(model, places)
    if own := [part for part in parts if part.module is model.main]:
        needed = {name: cells[name] for name in cells if name in own[-1].headings or name in changed}
        tables.add_row(canvas, own[-1], needed)
    else:
        tables.add_table(canvas, f"extend {places.name}", {name: words for name, words in cells.items() if words})


def _relist(canvas: Canvas, listing: _Listing, space: int, cells: tables.Cells) -> None:
    """A space that shares its row gets one of its own."""
    part, row = listing.part, listing.row
    _insist_alone(canvas.model, listing, space)
    if listing.others:
        tables.set_cells(canvas, part, row, {"place": tables.words_in(listing.others)})
        as_it_was = {heading: tables.words_in(cell) for heading, cell in part.cells(row).items()}
        tables.add_row(canvas, part, as_it_was | dict(cells), below=row)
    else:
        tables.set_cells(canvas, part, row, cells)


def _insist_alone(model: Model, listing: _Listing, space: int) -> None:
    if not listing.is_alone:
        name, area = model.geometry.name(space), lines.words(listing.key)
        raise Refusal(f"This place is worked out: {name} is listed with all of `{area}`", listing.entry.span)


def _strike_out(canvas: Canvas, places: Places, listing: _Listing, space: int) -> None:
    model, part = canvas.model, listing.part
    _insist_alone(model, listing, space)
    if listing.others:
        tables.set_cells(canvas, part, listing.row, {"place": tables.words_in(listing.others)})
    elif len(part.table) == 2 and _is_only_for_its_rows(model, places, part):
        canvas.edit(*lines.rewritten(part.node, []))
    else:
        canvas.edit(*lines.rewritten(listing.row, []))


def _is_only_for_its_rows(model: Model, places: Places, part: Part) -> bool:
    if is_shipped(part.module) or lines.has_comment_above(part.node):
        return False
    if isinstance(part.node, syntax.Extend):
        return len(part.node.members) == len(part.table)
    is_named = any(named is places and span != part.node.name.span for span, named in model.references)
    return only_names(model, places) and not is_named and len(list(tables.blocks_of(model, places))) == 1
