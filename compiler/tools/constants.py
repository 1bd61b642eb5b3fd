"""The figures that a scenario's tables hold, as plain values."""

from typing import TypeAlias

from scnc.compiler import ir
from scnc.compiler.check.constants import plain
from scnc.compiler.model import Attribute, Member, Places, Row

# As a Program stores a value. A member or a space is its number.
Constant: TypeAlias = "bool | int | str | list[Constant] | None"


def column_values(kind: Member) -> dict[Attribute, Constant]:
    """A kind's row in its family's table, less any cell that is missing or has a mistake."""
    if kind.type.family is None:
        return {}
    values: dict[Attribute, Constant] = {}
    for column in kind.type.family.declared_attributes:
        cell = column.values.get(kind.index, column.initial)
        is_missing = isinstance(cell, ir.Unknown)
        if column.is_column and not column.broken and not is_missing:
            values[column] = plain(cell)
    return values


def figure_of(row: Row) -> int | None:
    """What a row of a table of numbers or flags gives, unless that has to be worked out."""
    return row.result.value if isinstance(row.result, ir.Number | ir.Flag) else None


def first_holder(places: Places, space: int) -> Member | None:
    """Who holds a place as the game begins, if its row says."""
    holder = places.first_holders.get(space)
    return holder.member if isinstance(holder, ir.Named) else None


def later_values(column: Attribute, kind: Member) -> list[Constant]:
    """What a column holds on a kind's second step, third step and so on. Empty if it never changes."""
    sides = column.later[: kind.details.get("steps", 1) - 1]
    cells = [side.values[kind.index] for side in sides if kind.index in side.values]
    changes = any(cell != column.values.get(kind.index, column.initial) for cell in cells)
    return [plain(cell) for cell in cells if changes and not isinstance(cell, ir.Unknown)]
