"""The designer's look-up tables."""

from scnc.compiler.tools.model import Value
from scnc.compiler.tools.types import TEXT, Type
from scnc.dsl import syntax
from scnc.frontends.drawing.svg import spaced
from scnc.frontends.printing.rulebook import grids, page, words
from scnc.frontends.printing.rulebook.page import markup
from scnc.frontends.printing.rulebook.phrases import NeedsWords, Phrases
from scnc.frontends.printing.rulebook.reach import Reach
from scnc.frontends.printing.rulebook.voice import Book
from scnc.runtime.records import Json

_Chart = tuple[list[str], list[list[str]]]  # A heading, and the text of each row.
_NOTHING = ("", "–", "0", "no")


def shown(value: object, sort: Type) -> str:
    """A value as `Program.describe()` gives it. A name is spaced out, but a text stays as it was written."""
    if isinstance(value, list):
        return ", ".join(shown(item, sort.item or sort) for item in value)
    if isinstance(value, bool) or value is None:
        return "yes" if value else ""
    if isinstance(value, str):
        return words.quoted(value if TEXT in (sort, sort.item) else spaced(value))
    return str(value)


def title(kind: Json) -> str:
    return words.quoted(kind["title"] or spaced(kind["name"]))


def _as_written(table: Value, phrases: Phrases) -> list[_Chart]:
    """With the rows that other files add. Those under another heading stand apart."""
    parts: list[_Chart] = []
    for top, *rows in grids.parts_of(table, phrases.book):
        heading = [_cell(cell, phrases, "") for cell in top.cells]
        if not parts or parts[-1][0] != heading:
            parts.append((heading, []))
        parts[-1][1].extend([_cell(cell, phrases, "–") for cell in row.cells] for row in rows)
    last = parts[-1][1][-1] if parts[-1][1] else []
    if last[:1] == ["any"] and len(table.parameters) == 1:
        last[0] = "any other"
    return parts


def _as_merged(grid: grids.Grid, top: syntax.Row, across: bool, phrases: Phrases) -> _Chart:
    heading = [_cell(cell, phrases, "") for cell in top.cells]
    if across:
        heading[1:] = (_headed(keys, phrases) for keys in grid.columns)
    rows = [
        [_headed(keys, phrases), *(_merged_cell(cell, phrases) if cell else "" for cell in cells)]
        for keys, cells in zip(grid.rows, grid.cells, strict=True)
    ]
    return heading, rows


def _merged_cell(cell: grids.Cell, phrases: Phrases) -> str:
    """The 0 that a shipped table gives for all that nobody listed means "no effect", and would be read as a figure."""
    text = _cell(cell.entries, phrases, "–")
    is_default = all(key.stretch == grids.ANY for key in (*cell.down, *cell.across))
    return "–" if text == "0" and is_default and phrases.book.settings.is_shipped(cell.entries[0].span) else text


def _without_idle_columns(heading: list[str], rows: list[list[str]]) -> _Chart:
    kept = [0, *(place for place in range(1, len(heading)) if any(row[place] not in _NOTHING for row in rows))]
    return ([heading[at] for at in kept], [[row[at] for at in kept] for row in rows]) if kept[1:] else (heading, rows)


def _headed(keys: list[grids.Key], phrases: Phrases) -> str:
    return ", ".join(phrases.as_written(key.written) if key.written else _stretch(*key.stretch) for key in keys)


def _stretch(low: int | None, high: int | None) -> str:
    if low is None:
        return "any other" if high is None else f"{high} or less".replace("-", "−")
    return (f"{low} or more" if high is None else str(low) if low == high else f"{low} to {high}").replace("-", "−")


def _is_across(table: Value, book: Book) -> bool:
    return grids.keys_down(table, grids.parts_of(table, book)[-1][0]) < len(table.parameters)


def lookup(table: Value, reach: Reach) -> tuple[str, bool]:
    """A table's markup, and whether every cell is a name or a figure."""
    book, phrases = reach.book, Phrases(reach.book)
    top, grid = grids.parts_of(table, book)[-1][0], grids.merged(table, book, reach.can_occur)
    parts = [_as_merged(grid, top, _is_across(table, book), phrases)] if grid else _as_written(table, phrases)
    if book.settings.is_shipped(table.span):
        parts = [_without_idle_columns(*part) for part in parts]
    found = "".join(
        page.table([*map(_heading, heading)], ([*map(markup, row)] for row in rows), style="lookup")
        for heading, rows in parts
    )
    if any(cell == "any" for _, rows in parts for row in rows[:-1] for cell in row):
        found += page.paragraph("Use the first row that fits.", "aside")
    return found, all(_is_plain(entry, phrases) for entry in grids.results(table, book))


def _heading(text: str) -> str:
    return spaced(text.removeprefix("the ")) if "_" in text else text.removeprefix("the ")


def _is_plain(entry: syntax.Expr, phrases: Phrases) -> bool:
    try:
        return isinstance(phrases.book.symbol(entry), Value) or bool(phrases.noun(entry))
    except NeedsWords:
        return False


def caption(table: Value, book: Book) -> str:
    text, key = book.filled(table.label.text), table.parameters[-1][0]
    if text.casefold().removeprefix("the ") == words.common(table.name):
        text = ""
    across = f" Across the top: {words.common(key)}" * (_is_across(table, book) and key != "column")
    return (words.sentence(text) + across).strip()


def _cell(entries: tuple[syntax.Expr, ...], phrases: Phrases, blank: str) -> str:
    return ", ".join(map(phrases.as_written, entries)) or blank
