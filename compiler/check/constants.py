"""What is fixed before play: starting values, options, colours, and the tables of kinds."""

import re
from typing import Any

from scnc.compiler import ir, types
from scnc.compiler.check.names import BUILT_IN_COLUMNS
from scnc.compiler.check.scope import Scope, quoted
from scnc.compiler.model import Attribute, Box, Family, Member, Model, Variable
from scnc.compiler.types import Type, counted
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, unknown
from scnc.dsl.source import Span

STYLES = ("colour", "symbol", "sloping")
_NO_DEFAULT = object()


def plain(code: ir.Expr) -> Any:
    """A constant as a Program stores it. Raises ValueError for anything that depends on play."""
    if isinstance(code, Member | Box):
        return code.index if isinstance(code, Member) else code.space
    if not isinstance(code, tuple):
        return code
    match code:
        case ("text", words):
            return words
        case ("distinct", listed):
            return sorted(set(plain(listed)))
        case ("list", *items):
            return [*map(plain, items)]
    raise ValueError(code[0])


def constant(scope: Scope, node: syntax.Expr, kind: Type) -> ir.Expr:
    code = scope.expect(node, kind)
    try:
        plain(code)
    except ValueError:
        help = "Write the number or name itself. What must be worked out belongs in `setup` or in a `value`."
        raise Mistake("not-fixed", "This must be known before play begins", node.span, help) from None
    return code


def cell_expression(cell: tuple[syntax.Expr, ...], kind: Type, row: Span) -> syntax.Expr | None:
    """A cell as one expression. In a column of lists, `A, B` needs no brackets."""
    if not cell:
        return None
    span = Span(row.source, cell[0].span.start, cell[-1].span.end)
    if kind.is_list and not (len(cell) == 1 and isinstance(cell[0], syntax.ListOf)):
        return syntax.ListOf(span, cell)
    if len(cell) > 1:
        raise Mistake("table-shape", f"This cell holds {len(cell)} things, but its column takes one", span)
    return cell[0]


def blank(model: Model, kind: Type) -> Any:
    """What a variable or a cell holds when nothing is said."""
    if kind.item is not None:
        return ("list",) if kind.is_list else None
    simple = {types.NUMBER: 0, types.FLAG: False, types.TEXT: ("text", ""), types.SPACE: 0, types.PLAYER: model.nobody}
    enum = model.enums.get(kind.name)
    return simple.get(kind, enum.members[0] if enum and enum.members and enum.node else _NO_DEFAULT)


def required(model: Model, kind: Type, what: str, span: Span) -> ir.Expr:
    value = blank(model, kind)
    if value is _NO_DEFAULT:
        raise Mistake(
            "may-be-absent",
            f"{what} has no value to start with",
            span,
            f"Give it one, or make its type `maybe {kind}`.",
        )
    return value


def check_width(row: syntax.Row, header: syntax.Row) -> None:
    if len(row.cells) != len(header.cells):
        message = f"This row has {counted(len(row.cells), 'cell')}, and the heading has {len(header.cells)}"
        raise Mistake("table-shape", message, row.span, "Leave a cell blank if you like, but keep its | marks.")


def fix_constants(model: Model) -> None:
    for member in model.players + model.enums["Terrain"].members:
        for style in member.node.styles if member.node else ():
            with model.reporting():
                _style(member, style)
    stored: list[Variable | Attribute] = [
        *model.variables,
        *(entry for family in model.families for entry in family.attributes),
    ]
    for symbol in stored:
        if symbol.node is not None and not symbol.broken and not isinstance(symbol.node, syntax.Place):
            with model.reporting():
                _initial(Scope(model, symbol.module), symbol)
    for module in model.modules:
        for node in module.declarations(syntax.Family, syntax.Extend):
            family = module.visible.get(node.name.text)
            if isinstance(family, Family):
                _kind_table(Scope(model, module), family, node.members)
    for column in model.columns:
        for kind in column.family.kinds:
            if (
                column.initial is _NO_DEFAULT
                and kind.index not in column.values
                and not column.broken
                and not model.has_errors
            ):
                with model.reporting():
                    required(model, column.type, f"The {column.name} of {kind.name}", kind.span)


def _style(member: Member, style: syntax.Style) -> None:
    name, value = style.name.text, style.value
    known = {"player": ("colour",), "hexside": STYLES}.get(member.role, ("colour", "symbol"))
    if name not in known:
        raise unknown(
            "setting",
            name,
            style.name.span,
            known,
            f"Put a comma between names. After a name may come: {', '.join(known)}.",
        )
    if (value is None) != (name == "sloping"):
        raise Mistake("bad-setting", f"{name} takes {'nothing after it' if value else 'a value in quotes'}", style.span)
    if name == "colour" and value and not re.fullmatch("#[0-9a-fA-F]{6}", value.text):
        raise Mistake(
            "bad-setting",
            "This is not a colour",
            value.span,
            'Write red, green and blue in hexadecimal, as in "#c83c32".',
        )
    member.details[name] = value.text if value else True


def _initial(scope: Scope, symbol: Variable | Attribute) -> None:
    node, model = symbol.node, scope.model
    given = node.initial if isinstance(node, syntax.Variable) else node.default
    if given is not None:
        symbol.initial = constant(scope, given, symbol.type)
    elif isinstance(node, syntax.Column):
        symbol.initial = blank(model, symbol.type)
    else:
        symbol.initial = required(model, symbol.type, symbol.name, symbol.span)
    if isinstance(symbol, Variable) and isinstance(node, syntax.Option) and node.allowed is not None:
        _bound_option(scope, symbol, node.allowed)


def _bound_option(scope: Scope, option: Variable, allowed: syntax.Expr) -> None:
    default = plain(option.initial)
    if not isinstance(allowed, syntax.Range):
        choices = plain(constant(scope, allowed, types.list_of(option.type.item or option.type)))
        option.choices = list(dict.fromkeys(choices))
        fits = set(default if option.type.is_list else [default]) <= set(choices)
    elif option.type == types.NUMBER:
        low, high = option.range = (
            constant(scope, allowed.low, types.NUMBER),
            constant(scope, allowed.high, types.NUMBER),
        )
        fits = low <= default <= high
    else:
        help = "List what it may be, between [ and ]."
        raise Mistake("bad-setting", "Only a number can be given a range, such as `in 1..20`", allowed.span, help)
    if not fits:
        raise Mistake("bad-setting", f"The default lies outside {quoted(allowed.span)}", option.node.default.span)


def _kind_table(scope: Scope, family: Family, members: tuple[syntax.Node, ...]) -> None:
    model, attributes = scope.model, scope.attributes(family)
    for name in (name for member in members if isinstance(member, syntax.Show) for name in member.names):
        with model.reporting():
            if name.text not in attributes and name.text != "facing":
                raise scope.unknown(f"attribute of {family.name}", name, [*attributes, "facing"])
            model.references += [(name.span, attributes[name.text])] if name.text in attributes else []
            family.show.append(name.text)
    rows = [member for member in members if isinstance(member, syntax.Row)]
    with model.reporting():
        headings = _headings(scope, family, rows[0]) if rows else []
        for row in rows[1:]:
            with model.reporting():
                check_width(row, rows[0])
                kind = scope.module.visible.get(getattr(row.cells[0][0], "text", "")) if row.cells[0] else None
                if isinstance(kind, Member) and kind in family.kinds:
                    model.references.append((row.cells[0][0].span, kind))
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
        scope.model.references += [(name.span, heading)] if isinstance(heading, Attribute) else []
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
            if isinstance(heading, str):
                kind.details[heading] = plain(value)
            elif wanted.is_list and kind.index in heading.values:
                # A later row for the same kind adds to a list, so that a scenario can give it one more trait.
                joined = ir.items(plain(heading.values[kind.index]) + plain(value))
                heading.values[kind.index] = ("distinct", joined) if wanted.name == "set" else joined
            else:
                heading.values[kind.index] = value
