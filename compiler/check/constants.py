"""What is fixed before play: constants, starting values, options and colours."""

import re

from scnc.compiler import ir, types
from scnc.compiler.check.scope import Scope, quoted
from scnc.compiler.model import Attribute, Bounds, Member, Model, Variable
from scnc.compiler.types import Type, counted
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit, Mend, Mistake, unknown
from scnc.dsl.source import Span
from scnc.runtime.stored.values import Plain

STYLES = ("colour", "symbol", "sloping")


def plain_number(code: ir.Expr) -> int:
    """A number, a flag, a space or a member as a Program stores it."""
    if isinstance(code, ir.Named):
        return code.member.index
    if isinstance(code, ir.Literal):
        return code.value
    raise ValueError(f"{code.instruction.name} is not a constant")


def _plain_numbers(code: ir.Expr) -> list[int]:
    if isinstance(code, ir.Distinct):
        return sorted(set(_plain_numbers(code.source)))
    if isinstance(code, ir.ListOf):
        return [plain_number(item) for item in code.items]
    raise ValueError(f"{code.instruction.name} is not a constant")


def plain(code: ir.Expr) -> Plain:
    """A constant as a Program stores it. Raises ValueError for anything that depends on play."""
    if isinstance(code, ir.Absent):
        return None
    if isinstance(code, ir.Text):
        return code.text
    if isinstance(code, ir.ListOf):
        return [plain(item) for item in code.items]
    if isinstance(code, ir.Distinct):
        return [*_plain_numbers(code)]
    return plain_number(code)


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


def constant_number(scope: Scope, node: syntax.Expr, kind: Type = types.NUMBER) -> int:
    return plain_number(constant(scope, node, kind))


def blank(model: Model, kind: Type) -> ir.Expr | None:
    """What a variable or a cell holds when nothing is said, if its type has such a value."""
    if kind.item is not None:
        return ir.EMPTY if kind.is_list else ir.NONE
    simple: dict[Type, ir.Expr] = {
        types.NUMBER: ir.Number(0),
        types.FLAG: ir.NO,
        types.TEXT: ir.Text(""),
        types.SPACE: ir.NOWHERE,
        types.PLAYER: ir.Named(model.nobody),
    }
    enum = model.enums.get(kind.name)
    if enum and enum.members and enum.node:
        return ir.Named(enum.members[0])
    return simple.get(kind)


def required(model: Model, kind: Type, what: str, span: Span) -> ir.Expr:
    value = blank(model, kind)
    if value is None:
        help = f"Give it one, or make its type `maybe {kind}`."
        raise Mistake("may-be-absent", f"{what} has no value to start with", span, help)
    return value


def check_width(row: syntax.Row, header: syntax.Row) -> None:
    if len(row.cells) != len(header.cells):
        message = f"This row has {counted(len(row.cells), 'cell')}, and the heading has {len(header.cells)}"
        help = "Leave a cell blank if you like, but keep its | marks."
        raise Mistake("table-shape", message, row.span, help, mend=_padding(row, len(header.cells) - len(row.cells)))


def _padding(row: syntax.Row, missing: int) -> Mend | None:
    if missing < 0:
        return None
    end = Span(row.span.source, row.span.end, row.span.end)
    return Mend(f"Add {counted(missing, 'blank cell')} at the end", (Edit(end, " |" * missing),))


def fix_options(model: Model) -> None:
    """Options and settings come first, since other constants can be worked out from them."""
    for variable in model.variables:
        if isinstance(variable.node, syntax.Option) and not variable.broken:
            with model.reporting():
                _initial(Scope(model, variable.module), variable)


def fix_constants(model: Model) -> None:
    for member in model.players + model.enums["Terrain"].members:
        if isinstance(member.node, syntax.Styled):
            for style in member.node.styles:
                with model.reporting():
                    _style(member, style)
    attributes = [attribute for family in model.families for attribute in family.attributes]
    stored: list[Variable | Attribute] = [*model.variables, *attributes]
    for symbol in stored:
        if not symbol.broken and not isinstance(symbol.node, syntax.Option):
            with model.reporting():
                _initial(Scope(model, symbol.written_in), symbol)


def _style(member: Member, style: syntax.Style) -> None:
    name, value = style.name.text, style.value
    known = {"player": ("colour",), "hexside": STYLES}.get(member.role, ("colour", "symbol"))
    if name not in known:
        help = f"Put a comma between names. After a name may come: {', '.join(known)}."
        raise unknown("setting", name, style.name.span, known, help)
    if name == "sloping":
        if value is not None:
            raise Mistake("bad-setting", "sloping takes nothing after it", style.span)
        member.details["sloping"] = True
    elif value is None:
        raise Mistake("bad-setting", f"{name} takes a value in quotes", style.span)
    elif name == "symbol":
        member.details["symbol"] = value.text
    elif re.fullmatch("#[0-9a-fA-F]{6}", value.text):
        member.details["colour"] = value.text
    else:
        help = 'Write red, green and blue in hexadecimal, as in "#c83c32".'
        raise Mistake("bad-setting", "This is not a colour", value.span, help)


def _initial(scope: Scope, symbol: Variable | Attribute) -> None:
    node, kind = symbol.node, symbol.type
    if isinstance(node, syntax.Variable):
        initial, written = node.initial, node.bounds
        if kind == types.NUMBER and isinstance(initial, syntax.Compare) and initial.operator == "in":
            written, initial = initial.right, initial.left  # As an option has them.
        if initial is None:
            symbol.initial = required(scope.model, kind, symbol.name, symbol.span)
        else:
            symbol.initial = constant(scope, initial, kind)
        if written is not None:
            _bound_variable(scope, symbol, written, is_given=initial is not None)
    elif isinstance(node, syntax.Column):
        if node.default is None:
            symbol.initial = blank(scope.model, kind) or ir.Unknown()
        else:
            symbol.initial = constant(scope, node.default, kind)
    elif isinstance(node, syntax.Option) and isinstance(symbol, Variable):
        symbol.initial = constant(scope, node.default, kind)
        if node.allowed is not None and not _bound_option(scope, symbol, node.allowed):
            raise Mistake("bad-setting", f"The default lies outside {quoted(node.allowed.span)}", node.default.span)


def read_bounds(scope: Scope, node: syntax.Expr) -> Bounds:
    """Each end is a number, or is worked out from options."""

    def end(written: syntax.Expr) -> ir.Expr:
        code = scope.expect(written, types.NUMBER)
        for part in ir.walk(code):
            is_an_option = isinstance(part, ir.Var) and part.variable.role == "option"
            if (part.instruction.reads or part.instruction.calls) and not is_an_option:
                raise Mistake("not-fixed", "This must be a number or an option", written.span)
        return code

    if isinstance(node, syntax.OpenRange):
        return Bounds(end(node.bound), None) if node.direction == "more" else Bounds(None, end(node.bound))
    if not isinstance(node, syntax.Range):
        raise Mistake("bad-setting", "These are not bounds", node.span, "Write `in 0..20`, or `in 0 or more`.")
    low, high = end(node.low), end(node.high)
    if isinstance(low, ir.Number) and isinstance(high, ir.Number) and low.value > high.value:
        raise Mistake("bad-setting", "These bounds leave no number between them", node.span, "Put the lower first.")
    return Bounds(low, high)


def _bound_variable(scope: Scope, symbol: Variable | Attribute, written: syntax.Expr, is_given: bool) -> None:
    """One that is given no starting value starts as near to 0 as it can."""
    if symbol.type != types.NUMBER:
        raise Mistake("bad-setting", "Only a number can be given bounds", written.span)
    bounds = symbol.bounds = read_bounds(scope, written)
    start = given = plain_number(symbol.initial)
    start = min(start, bounds.high.value) if isinstance(bounds.high, ir.Number) else start
    start = max(start, bounds.low.value) if isinstance(bounds.low, ir.Number) else start
    if is_given and start != given:
        raise Mistake("bad-setting", f"{symbol.name} starts outside {quoted(written.span)}", written.span)
    symbol.initial = ir.Number(start)
    if isinstance(symbol, Variable) and isinstance(bounds.low, ir.Number) and isinstance(bounds.high, ir.Number):
        symbol.range = (bounds.low.value, bounds.high.value)


def _bound_option(scope: Scope, option: Variable, allowed: syntax.Expr) -> bool:
    """Record what an option may be. Returns whether its default is among that."""
    defaults = _plain_numbers(option.initial) if option.type.is_list else [plain_number(option.initial)]
    if not isinstance(allowed, syntax.Range):
        choices = _plain_numbers(constant(scope, allowed, types.list_of(option.type.item or option.type)))
        option.choices = list(dict.fromkeys(choices))
        return set(defaults) <= set(choices)
    if option.type != types.NUMBER:
        help = "List what it may be, between [ and ]."
        raise Mistake("bad-setting", "Only a number can be given a range, such as `in 1..20`", allowed.span, help)
    low, high = constant_number(scope, allowed.low), constant_number(scope, allowed.high)
    option.range = (low, high)
    return low <= defaults[0] <= high
