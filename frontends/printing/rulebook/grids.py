"""Merges a table with its extensions, so that each place on it shows the one cell that play would read."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import attrs

from scnc.compiler.tools import types
from scnc.compiler.tools.model import Symbol, Value
from scnc.dsl import syntax
from scnc.frontends.printing.rulebook.voice import Book

Stretch: TypeAlias = tuple[int | None, int | None]  # From low to high. An open end is None.
ANY: Stretch = (None, None)


class Key(NamedTuple):
    """`written` is None for `any`, and for the part of a range of numbers that an extension leaves over."""

    stretch: Stretch
    written: syntax.Expr | None


@attrs.frozen(eq=False)
class Cell:
    down: tuple[Key, ...]
    across: tuple[Key, ...]
    entries: tuple[syntax.Expr, ...]


class Grid(NamedTuple):
    """Each row and column is headed by the keys that share it. A place that no cell fits is None."""

    rows: list[list[Key]]
    columns: list[list[Key]]
    cells: list[list[Cell | None]]


def parts_of(table: Value, book: Book) -> list[list[syntax.Row]]:
    """The heading and rows of each extension and then of the table, in the order in which they are tried."""
    assert isinstance(table.node, syntax.Table)
    nodes: list[syntax.Extend | syntax.Table] = [*reversed(book.extensions(table)), table.node]
    return [[member for member in node.members if isinstance(member, syntax.Row)] for node in nodes]


def keys_down(table: Value, heading: syntax.Row) -> int:
    count = len(table.parameters)
    return count if heading.cells[count - 1][0].span.text == table.parameters[-1][0] else count - 1


def results(table: Value, book: Book) -> Iterator[syntax.Expr]:
    """What is written in the cells that are not overruled."""
    if grid := merged(table, book, lambda _: True):
        yield from (entry for row in grid.cells for cell in row if cell for entry in cell.entries)
    else:
        for heading, *rows in parts_of(table, book):
            yield from (entry for row in rows for cell in row.cells[keys_down(table, heading) :] for entry in cell)


def merged(table: Value, book: Book, can_occur: Callable[[Symbol], bool]) -> Grid | None:
    """None if the table is best printed as it is written, or has more keys than one down and one across."""
    parts = parts_of(table, book)
    if any(keys_down(table, heading) != 1 for heading, *_ in parts):
        return None
    by_part = [list(_cells(table, part)) for part in parts]
    cells, as_declared = ([cell for part in order for cell in part] for order in (by_part, reversed(by_part)))
    down, across = ([key for cell in as_declared for key in getattr(cell, side)] for side in ("down", "across"))
    named = (book.symbols.get(key.written.span) for key in (*down, *across) if key.written)
    if len(parts) == 1 and all(can_occur(symbol) for symbol in named if symbol):
        return None
    kinds = [kind for _, kind in table.parameters]
    rows = _axis(down, kinds[0], book, can_occur)
    columns = _axis(across, kinds[1], book, can_occur) if len(kinds) > 1 else [Key(ANY, None)]
    read = {}
    for row in rows:
        fitting = [cell for cell in cells if _fits(row, cell.down)]
        read[row] = [next((cell for cell in fitting if _fits(column, cell.across)), None) for column in columns]
    places = {column: place for place, column in enumerate(columns)}
    row_groups = _grouped(read, down, kinds[0])
    column_groups = _grouped({one: [read[row][places[one]] for row in rows] for one in columns}, across, kinds[-1])
    if len(column_groups) > 1 and column_groups[-1][0].stretch == ANY and len({read[row][-1] for row in rows}) == 1:
        column_groups.pop()  # It would only repeat, in every row, what the table gives for anything unlisted.
    return Grid(
        [heading for _, heading in row_groups],
        [heading for _, heading in column_groups],
        [[read[row][places[column]] for column, _ in column_groups] for row, _ in row_groups],
    )


def _cells(table: Value, part: list[syntax.Row]) -> Iterator[Cell]:
    heading, *rows = part
    for row in rows:
        checked = (one for one in table.rows or () if one.span == row.span)
        for one, top, entries in zip(checked, heading.cells[1:], row.cells[1:], strict=True):
            down, across = (*one.keys, None)[:2]
            yield Cell(_keys(down, row.cells[0]), _keys(across, top), entries)


def _keys(stretches: tuple[Stretch, ...] | None, written: tuple[syntax.Expr, ...]) -> tuple[Key, ...]:
    return (Key(ANY, None),) if stretches is None else tuple(map(Key, stretches, written))


def _fits(place: Key, keys: tuple[Key, ...]) -> bool:
    low, high = place.stretch
    return any(
        (start is None or (low is not None and start <= low)) and (end is None or (high is not None and high <= end))
        for (start, end), _ in keys
    )


def _axis(keys: list[Key], kind: types.Type, book: Book, can_occur: Callable[[Symbol], bool]) -> list[Key]:
    """Every case that the keys tell apart. For numbers, these are the stretches between their ends."""
    if kind == types.NUMBER:
        starts = {low for (low, _), _ in keys if low is not None}
        starts |= {high + 1 for (_, high), _ in keys if high is not None}
        pairs = itertools.pairwise([None, *sorted(starts), None])
        return [Key((low, None if after is None else after - 1), None) for low, after in pairs]
    listed = {key.stretch: key for key in keys if key.stretch != ANY}
    if kind.name not in book.model.enums:
        return [*listed.values(), Key(ANY, None)]
    occurring = {(one.index, one.index) for one in book.model.enums[kind.name].members if can_occur(one)}
    others = [Key(ANY, None)] if occurring - listed.keys() else []
    return [key for stretch, key in listed.items() if stretch in occurring] + others


def _grouped(lines: dict[Key, list[Cell | None]], written: list[Key], kind: types.Type) -> list[tuple[Key, list[Key]]]:
    """Neighbours that read the very same cells are one row or column: the first of them, and their heading."""
    found = []
    for cells, group in itertools.groupby(lines, lines.__getitem__):
        keys = list(group)
        first = keys[0]
        if kind == types.NUMBER:
            stretch = (first.stretch[0], keys[-1].stretch[1])
            alike = [key for key in reversed(written) if key.stretch == stretch]
            titled = [key for key in alike if isinstance(key.written, syntax.Titled)]
            keys = (titled or alike or [Key(stretch, None)])[:1]
        if any(cells):
            found.append((first, keys))
    return found
