"""Reads the tables of kinds: which columns they have, and what each kind holds in them."""

from scnc.compiler import ir
from scnc.compiler.check.constants import cell_expression, check_width, constant, plain_number, required
from scnc.compiler.check.names import BUILT_IN_COLUMNS
from scnc.compiler.check.scope import Scope
from scnc.compiler.model import Attribute, Family, Member, Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake


def fill_kind_tables(model: Model) -> None:
    for module in model.modules:
        for node in module.declarations(syntax.Family, syntax.Extend):
            family = module.visible.get(node.name.text)
            if isinstance(family, Family):
                _shown(Scope(model, module), family, node.members)
                _kind_table(Scope(model, module), family, node.members)
    for column in model.columns:
        if column.broken or not isinstance(column.initial, ir.Unknown):
            continue
        for kind in column.family.kinds:
            if kind.index not in column.values and not model.has_errors:
                with model.reporting():
                    required(model, column.type, f"The {column.name} of {kind.name}", kind.span)


def _shown(scope: Scope, family: Family, members: tuple[syntax.Node, ...]) -> None:
    attributes = scope.attributes(family)
    names = [name for member in members if isinstance(member, syntax.Show) for name in member.names]
    for name in names:
        with scope.model.reporting():
            if name.text in attributes:
                scope.model.references.append((name.span, attributes[name.text]))
            elif name.text != "facing":
                raise scope.unknown(f"attribute of {family.name}", name, [*attributes, "facing"])
            family.show.append(name.text)


def _kind_table(scope: Scope, family: Family, members: tuple[syntax.Node, ...]) -> None:
    model = scope.model
    table = [member for member in members if isinstance(member, syntax.Row)]
    if not table:
        return
    header, *rows = table
    with model.reporting():
        headings = _headings(scope, family, header)
        for row in rows:
            with model.reporting():
                check_width(row, header)
                name = next(iter(row.cells[0]), None)
                if not isinstance(name, syntax.Name):
                    continue
                kind = scope.module.visible.get(name.text)
                if isinstance(kind, Member) and kind in family.kinds:
                    model.references.append((name.span, kind))
                    _kind_row(scope, kind, headings, row)


def _headings(scope: Scope, family: Family, header: syntax.Row) -> list[Attribute | str]:
    columns = {name: entry for name, entry in scope.attributes(family).items() if entry.is_column}
    names = [cell[0] for cell in header.cells if len(cell) == 1 and isinstance(cell[0], syntax.Name)]
    if len(names) != len(header.cells) or names[0].text != "kind":
        raise Mistake(
            "table-shape",
            "A table of pieces starts with a heading that names its columns",
            header.span,
            "For example: | kind | attack | defence |",
        )
    headings: list[Attribute | str] = []
    for name in names[1:]:
        if name.text not in columns and name.text not in BUILT_IN_COLUMNS:
            raise scope.unknown(
                "column",
                name,
                [*columns, *BUILT_IN_COLUMNS],
                f"Declare it above the table, as in `{name.text}: number`.",
            )
        heading = columns.get(name.text, name.text)
        if heading in headings:
            raise Mistake("duplicate-name", f"This table has two columns called {name.text}", name.span)
        if isinstance(heading, Attribute):
            scope.model.references.append((name.span, heading))
        headings.append(heading)
    return headings


def _kind_row(scope: Scope, kind: Member, headings: list[Attribute | str], row: syntax.Row) -> None:
    for heading, cell in zip(headings, row.cells[1:], strict=True):
        if isinstance(heading, Attribute) and heading.broken:
            continue
        wanted = BUILT_IN_COLUMNS[heading] if isinstance(heading, str) else heading.type
        with scope.model.reporting():
            node = cell_expression(cell, wanted, row.span)
            if node is None:
                continue
            value = constant(scope, node, wanted)
            if isinstance(heading, Attribute):
                _fill_cell(heading, kind, value)
            elif isinstance(value, ir.Text):
                kind.details["symbol"] = value.text
            else:
                kind.details["counters"] = plain_number(value)


def _fill_cell(column: Attribute, kind: Member, value: ir.Expr) -> None:
    if column.type.is_list and kind.index in column.values:
        # A later row for the same kind adds to a list, so that a scenario can give it one more trait.
        joined = ir.ListOf(_items_of(column.values[kind.index]) + _items_of(value))
        value = ir.Distinct(joined) if column.type.name == "set" else joined
    column.values[kind.index] = value


def _items_of(listed: ir.Expr) -> tuple[ir.Expr, ...]:
    """The items of a constant list or set, as they are written."""
    if isinstance(listed, ir.Distinct):
        return _items_of(listed.source)
    assert isinstance(listed, ir.ListOf)
    return listed.items
