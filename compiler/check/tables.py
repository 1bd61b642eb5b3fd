"""Checks lookup tables. The last key may run across the heading, as on a combat results table."""

from scnc.compiler import ir, types
from scnc.compiler.check.constants import cell_expression, check_width, constant_number, required
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Model, Module, Row, Value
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
            ranges.append((constant_number(scope, entry.low), constant_number(scope, entry.high)))
        elif isinstance(entry, syntax.OpenRange):
            bound = constant_number(scope, entry.bound)
            ranges.append((bound, None) if entry.direction == "more" else (None, bound))
        else:
            value = constant_number(scope, entry, kind)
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
    if words[: len(names)] == names:
        down = len(names)
        is_sound = len(words) == down + 1
    else:
        down = len(names) - 1
        is_sound = words[:down] == names[:down] and len(words) > down
    if not is_sound:
        help = f"Write | {' | '.join(names)} | result |, or put the values of {names[-1]} across the top."
        raise Mistake("table-shape", "The heading must name the table's keys, in order", header.span, help)
    return header, rows[1:], down


def table_rows(scope: Scope, table: Value, members: tuple[syntax.Node, ...], blame: Span) -> list[Row]:
    header, rows, down = _layout(table, members, blame)
    kinds = [kind for _, kind in table.parameters]
    # For each column of results, the key that its heading adds to those down the side.
    across: list[tuple[Pattern, ...]] = [()]
    if down < len(kinds):
        across = [(_pattern(scope, cell, kinds[-1], header.span),) for cell in header.cells[down:]]
    checked = []
    for row in rows:
        with scope.model.reporting():
            check_width(row, header)
            side = tuple(_pattern(scope, row.cells[place], kinds[place], row.span) for place in range(down))
            for top, cell in zip(across, row.cells[down:], strict=True):
                keys = side + top
                tests = [_fits(scope.model, ir.Local(slot), kinds[slot], key) for slot, key in enumerate(keys)]
                checked.append(Row(keys, _result(scope, table, cell, row.span), row.span, ir.all_of(*tests)))
    return checked


def _result(scope: Scope, table: Value, cell: Cell, row: Span) -> ir.Expr:
    node = cell_expression(cell, table.type, row)
    if node is None:
        return required(scope.model, table.type, "A blank cell", row)
    return scope.expect(node, table.type)


def _key_constant(model: Model, kind: Type, value: int) -> ir.Expr:
    if kind == types.NUMBER:
        return ir.Number(value)
    if kind == types.FLAG:
        return ir.Flag(bool(value))
    if kind == types.SPACE:
        return ir.Space(value)
    return ir.Named(model.enums[kind.name].members[value])


def _fits(model: Model, key: ir.Expr, kind: Type, pattern: Pattern) -> ir.Expr:
    def within(low: int | None, high: int | None) -> ir.Expr:
        if low is not None and low == high:
            return ir.Eq(key, _key_constant(model, kind, low))
        from_low = ir.YES if low is None else ir.Ge(key, ir.Number(low))
        up_to_high = ir.YES if high is None else ir.Le(key, ir.Number(high))
        return ir.all_of(from_low, up_to_high)

    if pattern is None:
        return ir.YES
    return ir.any_of(*(within(low, high) for low, high in pattern))


def _keys_written(table: Value, node: syntax.Table | syntax.Extend, place: int) -> list[syntax.Expr]:
    """What one part of a table has down its side, or across its top, for one key."""
    header, rows, down = _layout(table, node.members, node.name.span)
    if place >= down:
        return [entry for cell in header.cells[down:] for entry in cell]
    return [entry for row in rows if place < len(row.cells) for entry in row.cells[place]]


def heading(model: Model, table: Value, place: int, key: ir.Expr) -> ir.Expr:
    """The words at the head of the first row or column that one key fits. They are empty if it fits none."""
    assert isinstance(table.node, syntax.Table)
    parts: list[tuple[Module, syntax.Table | syntax.Extend]] = [(table.module, table.node)]
    for module in model.modules:
        for extension in module.declarations(syntax.Extend):
            if module.visible.get(extension.name.text) is table:
                parts.append((module, extension))
    _, kind = table.parameters[place]
    found: dict[Pattern, str] = {}
    titles: dict[Pattern, str] = {}  # A key keeps its title where another row repeats it without one.
    for module, node in reversed(parts):
        for entry in _keys_written(table, node, place):
            pattern = _pattern(Scope(model, module), (entry,), kind, node.span)
            if isinstance(entry, syntax.Titled):
                found[pattern] = titles.setdefault(pattern, entry.title.text)
            found.setdefault(pattern, on_one_line(entry))
    fitting = ir.list_of(*(_fits(model, key, kind, pattern) for pattern in found), ir.YES)
    words = ir.list_of(*map(ir.Text, found.values()), ir.Text(""))
    return ir.Item(words, ir.Position(ir.YES, fitting))
