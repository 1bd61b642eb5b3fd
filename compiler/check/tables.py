"""Checks lookup tables. The last key may run across the heading, as on a combat results table."""

from scnc.compiler import ir, types
from scnc.compiler.check.constants import cell_expression, check_width, constant, plain, required
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Model, Row, Value
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.formatter import on_one_line
from scnc.dsl.source import Span

Cell = tuple[syntax.Expr, ...]
Pattern = tuple[tuple[int | None, int | None], ...] | None


def _word(cell: Cell) -> str | None:
    return cell[0].text if len(cell) == 1 and isinstance(cell[0], syntax.Name) else None


def _pattern(scope: Scope, cell: Cell, kind: Type, row: Span) -> Pattern:
    if not cell:
        raise Mistake("table-shape", "This row leaves a key blank", row, "Write `any` to match everything.")
    if _word(cell) == "any":
        return None
    ranges: list[tuple[int | None, int | None]] = []
    for entry in (part.key if isinstance(part, syntax.Titled) else part for part in cell):
        if isinstance(entry, syntax.Range | syntax.OpenRange) and kind != types.NUMBER:
            raise Mistake("wrong-type", f"This column holds {kind.spoken()}, which has no ranges", entry.span)
        if isinstance(entry, syntax.Range):
            ranges.append((constant(scope, entry.low, kind), constant(scope, entry.high, kind)))
        elif isinstance(entry, syntax.OpenRange):
            bound = constant(scope, entry.bound, kind)
            ranges.append((bound, None) if entry.direction == "more" else (None, bound))
        else:
            value = plain(constant(scope, entry, kind))
            ranges.append((value, value))
    return tuple(ranges)


def _layout(table: Value, members: tuple[syntax.Node, ...], blame: Span) -> tuple[syntax.Row, list[syntax.Row], int]:
    """The heading, the other rows, and how many of the keys run down the side."""
    rows = [member for member in members if isinstance(member, syntax.Row)]
    stray = next((member for member in members if member not in rows), None)
    if stray or not rows or not table.parameters:
        raise Mistake(
            "table-shape",
            "A table has keys in brackets, then a heading and rows between | marks",
            stray.span if stray else blame,
        )
    for name, kind in table.parameters:
        if not kind.is_single or kind.name == "piece":
            raise Mistake(
                "wrong-type",
                f"The key {name} cannot be {kind.spoken()}",
                blame,
                "Use a number, a kind, or another thing with a name.",
            )
    header, names = rows[0], [name for name, _ in table.parameters]
    words = [_word(cell) for cell in header.cells]
    down = len(names) if words[: len(names)] == names else len(names) - 1
    if words[:down] != names[:down] or len(words) <= down or (down == len(names) and len(words) != down + 1):
        help = f"Write | {' | '.join(names)} | result |, or put the values of {names[-1]} across the top."
        raise Mistake("table-shape", "The heading must name the table's keys, in order", header.span, help)
    return header, rows[1:], down


def table_rows(scope: Scope, table: Value, members: tuple[syntax.Node, ...], blame: Span) -> list[Row]:
    header, rows, down = _layout(table, members, blame)
    kinds = [kind for _, kind in table.parameters]
    across = (
        [(_pattern(scope, cell, kinds[-1], header.span),) for cell in header.cells[down:]]
        if down < len(kinds)
        else [()]
    )
    checked = []
    for row in rows:
        with scope.model.reporting():
            check_width(row, header)
            keys = tuple(
                _pattern(scope, cell, kind, row.span) for cell, kind in zip(row.cells[:down], kinds, strict=False)
            )
            for last, cell in zip(across, row.cells[down:], strict=True):
                node = cell_expression(cell, table.type, row.span)
                result = (
                    scope.expect(node, table.type)
                    if node
                    else required(scope.model, table.type, "A blank cell", row.span)
                )
                checked.append(Row(keys + last, result, row.span))
    return checked


def _fits(key: ir.Expr, pattern: Pattern) -> ir.Expr:
    def within(low: int | None, high: int | None) -> ir.Expr:
        if low == high:
            return ("eq", key, low)
        return ir.all_of(True if low is None else ("ge", key, low), True if high is None else ("le", key, high))

    return True if pattern is None else ir.any_of(*(within(*bounds) for bounds in pattern))


def matches(row: Row) -> ir.Expr:
    return ir.all_of(*(_fits(ir.local(slot), pattern) for slot, pattern in enumerate(row.keys)))


def heading(model: Model, table: Value, place: int, key: ir.Expr) -> ir.Expr:
    """The words at the head of the first row or column that one key fits. They are empty if it fits none."""
    parts = [
        (module, node)
        for module in model.modules
        for node in module.declarations(syntax.Extend)
        if module.visible.get(node.name.text) is table
    ]
    found: dict[Pattern, str] = {}
    titles: dict[Pattern, str] = {}  # A key keeps its title where another row repeats it without one.
    for module, node in (*reversed(parts), (table.module, table.node)):
        header, rows, down = _layout(table, node.members, node.name.span)
        cells = (
            header.cells[down:] if place >= down else [cell for row in rows for cell in row.cells[place : place + 1]]
        )
        for entry in (entry for cell in cells for entry in cell):
            pattern = _pattern(Scope(model, module), (entry,), table.parameters[place][1], node.span)
            if isinstance(entry, syntax.Titled):
                found[pattern] = titles.setdefault(pattern, entry.title.text)
            found.setdefault(pattern, on_one_line(entry))
    fitting = ir.items((*(_fits(key, pattern) for pattern in found), True))
    return ("item", ir.items(("text", words) for words in (*found.values(), "")), ("position", True, fitting))
